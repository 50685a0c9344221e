"""The memory that machine code works in. It is mapped, so only the pages that a game touches are ever taken."""

import ctypes
import mmap
from array import array
from collections.abc import Sequence
from typing import Any

from dsl import limits
from interpreter.backends.native import context
from interpreter.backends.native.symbols import Symbols

WORDS = 1 << 22


class Buffer:
    def __init__(self, words: int = WORDS) -> None:
        private: dict[str, Any] = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
        self._memory = mmap.mmap(-1, 8 * words, **private)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        self.end = self.address + 8 * words
        self.words = memoryview(self._memory).cast("q")

    def write(self, values: Sequence[int]) -> None:
        self.words[: len(values)] = array("q", values)


class Workspace:
    def __init__(self) -> None:
        self.state, self.moves, self.lists, self.spare, self.record = (Buffer() for _ in range(5))
        self.context = Buffer(context.WINS + 2 * limits.PLAYERS)

    def prepare(self, module: Symbols, slots: Sequence[int], moves: Sequence[tuple[int, ...]]) -> bool:
        """Lay a position out, if it fits."""
        stride = module.stride
        if len(slots) > module.stack_end or module.capacity > WORDS // 2 or (len(moves) + 1) * stride > WORDS // 2:
            return False
        self.state.write(slots)
        padding = (0,) * stride
        self.moves.write([word for move in moves for word in (move + padding)[:stride]])
        entries = [0] * (context.WINS + 2 * module.layout.binding.players)
        entries[context.TOP], entries[context.MOVE_COUNT] = len(slots), len(moves)
        entries[context.MOVES_AT], entries[context.MOVES_END] = self.moves.address, self.moves.end - 8 * stride
        entries[context.LISTS_AT], entries[context.LISTS_END] = self.lists.address, self.lists.end
        self.context.write(entries)
        return True

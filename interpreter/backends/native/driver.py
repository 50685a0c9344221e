"""Call a compiled game from Python. Calls release the GIL, and each thread has its own buffers.

A method gives None when native code stopped short of its task, which Python then does instead.
"""

from __future__ import annotations

import ctypes
import mmap
import threading
from array import array
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from dsl import limits
from interpreter.backends.native import context
from interpreter.backends.native.jit import LoadedCode
from interpreter.backends.native.module import Module

if TYPE_CHECKING:
    from interpreter.engine import MoveCode, Position

# Memory is mapped, so only the pages that a game touches are ever taken.
_BUFFER_WORDS = 1 << 22
_DEEPEST_PERFT = 200
_SECONDS_BETWEEN_SIGNALS = 0.1
_MASK = 2**64 - 1
_MOST_GAMES = 2**62


class _Buffer:
    def __init__(self, words: int = _BUFFER_WORDS) -> None:
        private: dict[str, Any] = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
        self._memory = mmap.mmap(-1, 8 * words, **private)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        self.end = self.address + 8 * words
        self.words = memoryview(self._memory).cast("q")

    def write(self, values: Sequence[int], start: int = 0) -> None:
        self.words[start : start + len(values)] = array("q", values)


class _Workspace(threading.local):
    def __init__(self) -> None:
        self.state, self.moves, self.lists, self.spare, self.record = (_Buffer() for _ in range(5))
        self.context = _Buffer(context.WINS + 2 * limits.PLAYERS)


_workspace = _Workspace()


class Native:
    def __init__(self, module: Module, players: int) -> None:
        self._widths, self._stride, self._capacity = module.widths, module.stride, module.capacity
        self._players, self._most_slots = players, module.stack_end
        self._library = LoadedCode(module.text())
        self.address = self._library.address  # of a function of runtime.ll, for other compiled code to call
        self._advance, self._rollout = self._entry("advance", 3), self._entry("rollout", 5)
        self._playouts, self._perft = self._entry("playouts", 9), self._entry("perft", 4)

    def _entry(self, name: str, parameters: int) -> Callable[..., int]:
        return ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_uint64] * parameters)(self._library.address(name))

    def _prepare(self, slots: list[int], moves: Sequence[MoveCode]) -> memoryview | None:
        """Lay a position out in this thread's buffers, and give the context."""
        space = _workspace
        if len(slots) > self._most_slots or (len(moves) + 1) * self._stride > _BUFFER_WORDS // 2:
            return None
        space.state.write(slots)
        padding = (0,) * self._stride
        space.moves.write([word for move in moves for word in (move + padding)[: self._stride]])
        entries = [0] * (context.WINS + 2 * self._players)
        entries[context.TOP], entries[context.MOVE_COUNT] = len(slots), len(moves)
        entries[context.MOVES_AT], entries[context.MOVES_END] = space.moves.address, space.moves.end - 8 * self._stride
        entries[context.LISTS_AT], entries[context.LISTS_END] = space.lists.address, space.lists.end
        space.context.write(entries)
        return space.context.words

    def _move(self, words: memoryview, start: int) -> MoveCode:
        return tuple(words[start : start + self._widths[words[start]]])

    def advance(self, slots: list[int], move: MoveCode) -> list[MoveCode] | None:
        """Make a move in `slots`, and give the next moves."""
        space, found = _workspace, self._prepare(slots, [move])
        if found is None:
            return None
        status = self._advance(space.state.address, space.context.address, space.moves.address)
        if status not in (context.ASKS, context.GAME_OVER):
            return None
        slots[:] = space.state.words[: found[context.TOP]].tolist()
        count = found[context.MOVE_COUNT] if status == context.ASKS else 0
        return [self._move(space.moves.words, index * self._stride) for index in range(count)]

    def rollout(
        self, start: Position, seed: int, most: int, record: bool
    ) -> tuple[list[int], int, list[tuple[int, MoveCode]]] | None:
        space, found = _workspace, self._prepare(start.slots, start.moves)
        if found is None or not start.moves:
            return None
        if record:
            found[context.RECORD_AT], found[context.RECORD_END] = space.record.address, space.record.end
        status = self._rollout(
            space.state.address, space.context.address, seed & _MASK, min(most, _MOST_GAMES), start.steps
        )
        if status not in (context.ASKS, context.GAME_OVER):
            return None
        moves, place, widths = [], 0, self._widths
        recorded = tuple(space.record.words[: (found[context.RECORD_AT] - space.record.address) // 8]) if record else ()
        while place < len(recorded):
            seat, first = recorded[place], place + 1
            place = first + widths[recorded[first]]
            moves.append((seat, recorded[first:place]))
        return space.state.words[: found[context.TOP]].tolist(), found[context.DECISIONS], moves

    def playouts(
        self, start: Position, first: int, last: int, seed: int, most: int, invariants: bool
    ) -> list[int] | None:
        """The context's counters, from `GAMES` on, up to the first game that Python must play."""
        space, found = _workspace, self._prepare(start.slots, start.moves)
        if found is None or not start.moves:
            return None
        found[context.CHECKS] = invariants
        size, words = len(start.slots), len(start.moves) * self._stride
        space.spare.write([*start.slots, *space.moves.words[:words]])
        places = (space.state.address, space.context.address, space.spare.address, space.spare.address + 8 * size)
        numbers = (first, min(last, _MOST_GAMES), seed & _MASK, min(most, _MOST_GAMES), start.steps)
        _interruptibly(lambda: self._playouts(*places, *numbers), found)
        return found[context.GAMES : context.WINS + 2 * self._players].tolist()

    def perft(self, start: Position, depth: int) -> list[int] | None:
        space, found = _workspace, self._prepare(start.slots, start.moves)
        if found is None or not start.moves or not 0 < depth <= min(_DEEPEST_PERFT, _BUFFER_WORDS // self._capacity):
            return None
        space.spare.write([0] * depth)
        places = (space.state.address, space.context.address, space.spare.address)
        status = _interruptibly(lambda: self._perft(*places, depth), found)
        return space.spare.words[:depth].tolist() if status == context.FINISHED else None


def _interruptibly(work: Callable[[], int], found: memoryview) -> int:
    """Python hears Ctrl-C only between its own instructions, so long work runs in another thread."""
    statuses: list[int] = []
    done = threading.Event()

    def run() -> None:
        statuses.append(work())
        done.set()

    worker = threading.Thread(target=run)
    try:
        worker.start()
        while not done.wait(_SECONDS_BETWEEN_SIGNALS):
            pass
    finally:
        found[context.STOP] = 1
        if worker.ident:
            worker.join()
    return statuses[0]

"""Call a compiled game from Python. Calls release the GIL, and each thread has its own buffers.

A method gives None when native code stopped short of its task, which Python then does instead.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from interpreter.backends.native import context
from interpreter.backends.native.buffers import WORDS, Workspace
from interpreter.backends.native.counted_games import MOST_SEATS, CountedGames
from interpreter.backends.native.jit import LoadedCode
from interpreter.backends.native.module import Module

if TYPE_CHECKING:
    from interpreter.engine import MoveCode, Position

_DEEPEST_PERFT = 200
_SECONDS_BETWEEN_SIGNALS = 0.1
_MASK = 2**64 - 1
_MOST_GAMES = 2**62


class _OwnWorkspace(Workspace, threading.local):
    pass


_workspace = _OwnWorkspace()


class Native:
    def __init__(self, module: Module, library: LoadedCode) -> None:
        self._module, self._library = module, library
        self._widths, self._stride, self._capacity = module.widths, module.stride, module.capacity
        self._players = module.layout.binding.players
        self.address = library.address  # of a function of runtime.ll, for other compiled code to call
        self._advance, self._rollout = self._entry("advance", 3), self._entry("rollout", 5)
        self._playouts, self._perft = self._entry("playouts", 9), self._entry("perft", 4)

    def _entry(self, name: str, parameters: int) -> Callable[..., int]:
        return ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_uint64] * parameters)(self._library.address(name))

    def _prepare(self, slots: list[int], moves: Sequence[MoveCode]) -> memoryview | None:
        """Lay a position out in this thread's buffers, and give the context."""
        return _workspace.context.words if _workspace.prepare(self._module, slots, moves) else None

    def counted_games(self, start: Position, most: int, plans: Sequence[int]) -> CountedGames | None:
        if self._players > MOST_SEATS:
            return None
        position = start.slots, start.moves, start.steps
        return CountedGames(self._module, self._entry("counted_game", 4), position, min(most, _MOST_GAMES), plans)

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
            seat, first = recorded[place], place + 2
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
        if found is None or not start.moves or not 0 < depth <= min(_DEEPEST_PERFT, WORDS // self._capacity):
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

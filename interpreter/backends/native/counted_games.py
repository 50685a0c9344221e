"""Play random games in machine code, and have it count what their moves use. uses.ll tells the formats."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from interpreter.backends.native import context
from interpreter.backends.native.buffers import Buffer, Workspace
from interpreter.backends.native.module import Module

MOST_SEATS = 62
"""Each has a bit in a word."""
_SLOTS_AT_A_TIME, _SLOTS_BESIDES = 32_000, 200  # the second is what a game's result takes, apart from its state


class Counted(NamedTuple):
    """`keys` are those of `rank by`, as Python's snippet gives them."""

    slots: memoryview
    keys: list[int]
    decisions: int
    length: int
    deciders: list[int]
    uses: bytes


class CountedGames:
    """It has buffers of its own, in which all stays ready for the next game."""

    def __init__(
        self,
        module: Module,
        play: Callable[..., int],
        start: tuple[Sequence[int], Sequence[tuple[int, ...]], int],
        most_decisions: int,
        plans: Sequence[int],
    ) -> None:
        """`start` has the slots, the moves and the steps of a position."""
        (slots, moves, steps), binding, space = start, module.layout.binding, Workspace()
        self._play, self._space, self._size = play, space, module.layout.size
        self._is_ready = space.prepare(module, slots, moves) and bool(moves)
        self._keys = (len(binding.rules.rank) + bool(binding.rules.team)) * binding.players
        self._head = module.constants["ALL_KEYS"]
        self._rows = self._head + module.constants["USES_AT"]
        # There are fewer uses than words in the plans.
        self._plans, self._sums = Buffer(len(plans) + 1), Buffer(3 * len(plans) + 1)
        self._out = Buffer(self._rows + 4 * len(plans) + 4)
        self._plans.write(plans)
        space.spare.write([*slots, *space.moves.words[: len(moves) * module.stride]] if self._is_ready else [])
        space.context.words[context.RECORD_END] = space.record.end
        places = (space.record, self._plans, self._sums, self._out)
        job = [space.spare.address, len(slots), len(moves), most_decisions, steps, *(each.address for each in places)]
        self._job = (ctypes.c_int64 * len(job))(*job)
        self._arguments = space.state.address, space.context.address, ctypes.addressof(self._job)

    def play_all(self, seeds: Sequence[int]) -> Iterator[Counted | None]:
        """None for a game that did not end well."""
        # Taking turns at every game would keep both the caller and the machine code out of the processor's cache.
        step = max(1, _SLOTS_AT_A_TIME // (self._size + _SLOTS_BESIDES))
        for first in range(0, len(seeds), step):
            yield from [self._one(seed) for seed in seeds[first : first + step]]

    def _one(self, seed: int) -> Counted | None:
        if not self._is_ready or self._play(*self._arguments, seed) != context.FINISHED:
            return None
        space, out, head, rows = self._space, self._out.words, self._head, self._rows
        words = out[:rows].tolist()
        length, used, deciders = words[head : head + 3]
        return Counted(
            memoryview(space.state.words[: self._size].tobytes()).cast("q"),
            words[: self._keys],
            space.context.words[context.DECISIONS],
            length,
            words[head + 3 : head + 3 + deciders],
            out[rows : rows + 4 * used].tobytes(),
        )

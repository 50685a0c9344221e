"""Count the copies of each card and tile, by setting the game up and playing it once."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from bailli.core.errors import PlayError
from bailli.core.inner_state import InnerState
from bailli.documents.cards.sorts import sort_in
from bailli.scene.palette import Palette
from dsl import limits, model
from dsl.types import NUMBER, Domain, Type, kind_of
from interpreter import layout
from interpreter.secrecy import is_public

COPY_FIELDS = ("copies", "exemplaires")
_MOST_DECISIONS = 3000
_MOST_WORK = 2_000_000  # cards counted and moves listed, once play has begun

Tally = dict[Type, Counter[int]]


class Census:
    """`start` is the game at the first decision of play. Raises `PlayError` if the rules fail before it."""

    def __init__(self, palette: Palette, places: Sequence[model.Storage]) -> None:
        self._palette, self._chance = palette, random.Random(0)
        self._holders = [*(storage for storage in palette.rules.storages if storage.is_zone), *places]
        self.at_the_start: Tally = defaultdict(Counter)
        self.at_most: Tally = defaultdict(Counter)
        self._when_first_seen: Tally = defaultdict(Counter)
        self.start = self._set_up()
        # A failure later on is for `check --deep` to find, and is no reason not to print.
        with suppress(PlayError):
            self._play_on(self.start.copy())

    def _set_up(self) -> InnerState:
        state = InnerState.begin(self._palette.game, manual=True)
        for _ in range(limits.DECISIONS):
            for sort, counts in self._count(state).items():
                self.at_the_start[sort] |= counts
            position = state.position
            if state.is_over or not (position.waits_for_chance or position.slots[layout.STAGE] == layout.SETUP):
                break
            self._move(state)
        return state

    def _play_on(self, state: InnerState) -> None:
        work = 0
        for _ in range(_MOST_DECISIONS):
            if state.is_over or work > _MOST_WORK:
                return
            work += len(state.position.moves)
            self._move(state)
            for sort, counts in self._count(state, is_in_play=True).items():
                work += len(counts)
                self.at_most[sort] |= counts
                first = self._when_first_seen[sort]
                first.update({value: counts[value] for value in counts.keys() - first.keys()})

    def _move(self, state: InnerState) -> None:
        state.take(self._chance.choice(state.position.moves))
        state.run_on()

    def _count(self, state: InnerState, *, is_in_play: bool = False) -> Tally:
        """One thing may be named in several places: if it has vars, or in play, while it goes from one to another.

        Such places are not added up, so the count is never too high.
        """
        added: Tally = defaultdict(Counter)
        apart: Tally = defaultdict(Counter)
        for storage in self._holders:
            sort = sort_in(storage)
            may_name_again = _has_vars(sort) or (is_in_play and is_public(storage))
            for held in _contents(state, storage):
                if may_name_again:
                    apart[sort] |= Counter(held)
                else:
                    added[sort].update(held)
        return {sort: added[sort] | apart[sort] for sort in {**added, **apart} if added[sort] or apart[sort]}

    def copies(self, sort: Type) -> dict[int, int]:
        """By the member's number, or by the number on the card."""
        seen = self._when_first_seen[sort]
        at_start = self.at_the_start.get(sort, Counter[int]())
        if not isinstance(sort, Domain):
            return dict(sorted({**seen, **at_start}.items()))
        numbers = self._palette.numbers(sort).values()
        stated = {number: self._stated(sort, number) for number in numbers}
        return {
            n: copies if (copies := stated[n]) is not None else at_start[n] or self._field(sort, n) or seen[n] or 1
            for n in numbers
        }

    def _stated(self, sort: Domain, number: int) -> int | None:
        """What `looks` says: by `copies`, or by the var that is its `supply`."""
        palette = self._palette
        hinted = palette.hint(palette.member_name(number, sort), "copies", palette.hint(sort.name, "copies"))
        if hinted is not None:
            return hinted if isinstance(hinted, int) else self._field(sort, number, [hinted])
        for var in sort.fields.values():
            if isinstance(var, model.Storage) and palette.hint(var.name, "supply") and sort_in(var) is NUMBER:
                return max(1, palette.binding.first_value(var, number))
        return None

    def _field(self, sort: Domain, number: int, names: Sequence[str] = COPY_FIELDS) -> int | None:
        constants = self._palette.constants(number, sort)
        return next((max(0, value) for name, value, type in constants if name in names and type is NUMBER), None)


def _has_vars(sort: Type) -> bool:
    kind = kind_of(sort)
    return kind is not None and any(isinstance(part, model.Storage) for part in kind.fields.values())


def _contents(state: InnerState, storage: model.Storage) -> Iterator[Sequence[int]]:
    """Of each zone of that name, or of all the vars together."""
    region, slots = state.game.engine.layout.regions[storage], state.position.slots
    if not storage.is_zone:
        yield [value for value in slots[region.start : region.start + region.size] if value]
        return
    for address in range(region.start, region.start + region.size, region.width):
        yield slots[address + 1 : address + 1 + slots[address]]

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
from dsl.types import Type, kind_of
from interpreter import layout
from interpreter.secrecy import is_public

_SET_UPS = 3
_MOST_DECISIONS = 3000
_MOST_WORK = 2_000_000  # cards counted and moves listed, once play has begun

Tally = defaultdict[Type, Counter[int]]


class Census:
    """`start` is the game at the first decision of play. Raises `PlayError` if the rules fail before it.

    Each tally is by sort, and then by a member's number or by the number on the card. `by_chance` has the sorts whose
    counts differ from one set-up to another.
    """

    def __init__(self, palette: Palette, places: Sequence[model.Storage]) -> None:
        self._palette, self._chance, rules = palette, random.Random(0), palette.rules
        dealt = (s for s in rules.storages if s.owner is rules.player and kind_of(s.type) and not is_public(s))
        self._holders = [*dict.fromkeys([*(s for s in rules.storages if s.is_zone), *places, *dealt])]
        self._places = places
        self.at_the_start: Tally = defaultdict(Counter)
        self.at_most: Tally = defaultdict(Counter)
        self.when_first_seen: Tally = defaultdict(Counter)
        set_ups = [self._set_up() for _ in range(_SET_UPS)]
        self.start, tallies = set_ups[0][0], [tally for _, tally in set_ups]
        for tally in tallies:
            _keep_highest(self.at_the_start, tally)
        self.by_chance = {
            sort
            for sort, most in self.at_the_start.items()
            if any(most[value] > max(1, tally[sort][value]) for tally in tallies for value in most)
        }
        # A failure later on is for `check --deep` to find, and is no reason not to print.
        with suppress(PlayError):
            self._play_on(self.start.copy())

    def _set_up(self) -> tuple[InnerState, Tally]:
        state = InnerState.begin(self._palette.game, manual=True)
        highest: Tally = defaultdict(Counter)
        for _ in range(limits.DECISIONS):
            _keep_highest(highest, self._count(state))
            position = state.position
            if state.is_over or not (position.waits_for_chance or position.slots[layout.STAGE] == layout.SETUP):
                break
            self._move(state)
        return state, highest

    def _play_on(self, state: InnerState) -> None:
        work = 0
        for _ in range(_MOST_DECISIONS):
            if state.is_over or work > _MOST_WORK:
                return
            work += len(state.position.moves)
            self._move(state)
            _keep_highest(self.at_most, tally := self._count(state, is_in_play=True))
            for sort, counts in tally.items():
                work += len(counts)
                first = self.when_first_seen[sort]
                first.update({value: counts[value] for value in counts.keys() - first.keys()})

    def _move(self, state: InnerState) -> None:
        state.take(self._chance.choice(state.position.moves))
        state.run_on()

    def _count(self, state: InnerState, *, is_in_play: bool = False) -> Tally:
        """A player's var may name a card that lies elsewhere. In play, so may any place that all can see.

        Such a place is not added to the others, so that no card counts twice.
        """
        added: Tally = defaultdict(Counter)
        apart: Tally = defaultdict(Counter)
        for storage in self._holders:
            held, sort = Counter(_contents(state, storage)), sort_in(storage)
            if (is_in_play and is_public(storage)) or not (storage.is_zone or storage in self._places):
                apart[sort] |= held
            else:
                added[sort].update(held)
        _keep_highest(added, apart)
        return added


def _keep_highest(highest: Tally, tally: Tally) -> None:
    for sort, counts in tally.items():
        if counts:
            highest[sort] |= counts


def _contents(state: InnerState, storage: model.Storage) -> Iterator[int]:
    """Of all the zones or the vars of that name."""
    region, slots = state.game.engine.layout.regions[storage], state.position.slots
    if not storage.is_zone:
        yield from filter(None, slots[region.start : region.start + region.size])
        return
    for address in range(region.start, region.start + region.size, region.width):
        yield from slots[address + 1 : address + 1 + slots[address]]

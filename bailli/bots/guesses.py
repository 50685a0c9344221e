"""Find a whole game that fits a seat's record, by guessing the moves that it did not see.

A guess is replayed until it contradicts the record. One earlier guess is then changed, with the contradiction
as a clue, and the change is kept unless the replay fares worse.

A replay is dear, so most changes are first tried where the contradiction is: two unseen cards trade places there, and
that one step is taken again. Only if it then fits better do they trade places in the whole guess.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import Any, NamedTuple

from bailli.bots.sightings import SeatRecord, SeatView, Sighting
from bailli.core.history import Entry, Link, Moved
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from dsl.diagnostics import Faulty
from dsl.types import Collection, Type, as_read, item_type
from interpreter.chance import Picker
from interpreter.engine import MoveCode, Position

# The budget of one guess, in replayed moves: a fixed amount, plus some for each step that is still unexplained.
_EFFORT = 4000
_EFFORT_PER_STEP = 80
# After this many changes with no progress, a worse guess is taken, to get out of a dead end.
_PATIENCE = 300
_SWAPS_TRIED = 60
_ILLEGAL = 10**9

Clue = tuple[int | None, int | None]
"""A value that was guessed and the value that was seen in its place. None stands for any."""


class _Fork(NamedTuple):
    """A move that the seat did not see: where it was made, and what it is taken to be."""

    before: Link
    position: Position
    move: MoveCode

    @property
    def arguments(self) -> list[tuple[Any, Type]]:
        return self.position.program.layout.decode_each(self.move[1:], self.position.offer(self.move).types)

    def cards(self, type: Type) -> Iterator[int]:
        """The values of that type among its arguments."""
        for value, own in self.arguments:
            if _card_type(own) == type:
                yield from value if isinstance(own, Collection) else [value]


class _Swap(NamedTuple):
    type: Type
    cards: dict[int, int]

    def move(self, fork: _Fork) -> MoveCode:
        words = [fork.move[0]]
        for value, type in fork.arguments:
            words += fork.position.program.layout.encode(self._value(value, type), type)
        return tuple(words)

    def _value(self, value: Any, type: Type) -> Any:
        if _card_type(type) != self.type:
            return value
        if not isinstance(type, Collection):
            return self.cards.get(value, value)
        items = tuple(self.cards.get(item, item) for item in value)
        return value if items == value else tuple(sorted(items))  # as `3 of …` lists them


def _card_type(type: Type) -> Type:
    return as_read(item_type(type))


class _Replay(NamedTuple):
    """How far a guess got. `errors` is 0 if that is the end of the record."""

    history: Link
    position: Position
    forks: list[_Fork]
    errors: int = 0
    clues: tuple[Clue, ...] = ()

    @property
    def merit(self) -> tuple[int, int]:
        return self.history.length, -self.errors


class Guess:
    """It is given the record and never the true game. It lasts from turn to turn, as the record grows."""

    def __init__(self, game: InnerGame, seat_view: SeatView, record: SeatRecord, picker: Picker) -> None:
        self._game, self._seat_view, self._picker = game, seat_view, picker
        self._start = InnerState.begin(game, 0, manual=True, opening=record.opening, traced=True)
        self._best = _Replay(self._start.history, self._start.position, [])
        self._effort = 0
        self._guessed_types: set[Type] = set()

    def explain(self, record: SeatRecord) -> InnerState | None:
        """A traced state that fits the record, or None if the budget ran out first."""
        sightings, best = record.sightings, self._best
        self._effort = _EFFORT + _EFFORT_PER_STEP * (len(sightings) - best.history.length)
        if not best.errors:
            best = self._replay(sightings, best.history, best.position, best.forks[:], {})
        stalled = 0
        while best.errors and best.forks and self._effort > 0:
            tried = (self._picker.pick(8) and self._swapped(sightings, best)) or self._changed(sightings, best)
            stalled = 0 if tried.merit > best.merit else stalled + 1
            if tried.merit >= best.merit or stalled > _PATIENCE:
                best, stalled = tried, stalled % (_PATIENCE + 1)
        self._best = best
        if best.errors:
            return None
        world = self._start.copy()
        world.history, world.position = best.history, best.position
        return world

    def _swapped(self, sightings: list[Sighting], replay: _Replay) -> _Replay | None:
        """None if no trade of two cards was found that helps."""
        position, forks, pick = replay.position, replay.forks, self._picker.pick
        unseen = [each for each in self._seat_view.unseen_cards(position).items() if each[0] in self._guessed_types]
        if not unseen or not position.moves:
            return None
        type, places = unseen[pick(len(unseen))]
        cards = sorted({position.slots[place] for place in places})
        if len(cards) < len(places):
            return None  # equal cards cannot be told apart in the guess
        guessed = {card for fork in forks for card in fork.cards(type)}
        # A card may have left the zones with only its face shown, and be taken for the wrong copy.
        cards += sorted(guessed.intersection(seen for _, seen in replay.clues).difference(cards))
        # The likeliest to be wrong are those that the clues name, and those that the guess would let the mover use.
        wrong = [card for card in cards if card in guessed]
        named = [{word or 0 for word, _ in replay.clues}, {word for move in position.moves for word in move[1:]}]
        suspects = [own for own in (wrong, *([card for card in wrong if card in words] for words in named)) if own]
        wanted = [card for card in cards if any(card == seen for _, seen in replay.clues)]
        for _ in range(_SWAPS_TRIED if wrong else 0):
            ones, others = suspects[pick(len(suspects))], wanted if wanted and pick(2) else cards
            one, other = ones[pick(len(ones))], others[pick(len(others))]
            swap = _Swap(type, {one: other, other: one})
            if one != other and self._errors_after(swap, places, sightings, replay) < replay.errors:
                index = next(i for i, fork in enumerate(forks) if swap.move(fork) != fork.move)
                kept = {fork.before.length: swap.move(fork) for fork in forks[index:]}
                return self._replay(sightings, forks[index].before, forks[index].position, forks[:index], kept)
        return None

    def _errors_after(self, swap: _Swap, places: list[int], sightings: list[Sighting], replay: _Replay) -> int:
        """At the step where the replay failed, if the cards had lain the other way round."""
        machine, slots, last = self._game.machine, replay.position.slots, replay.forks[-1]
        changes = {place: swap.cards[slots[place]] for place in places if slots[place] in swap.cards}
        wanted = sightings[replay.history.length]
        self._effort -= 1
        try:
            position = machine.ask_again(machine.with_slots(replay.position, changes))
        except Faulty:
            return replay.errors
        if position.is_over or position.site is not replay.position.site:
            return replay.errors
        entry = wanted.entry or self._entry(position, self._guessed(position, swap.move(last), ()))
        return self._step(position, entry, wanted)[1]

    def _changed(self, sightings: list[Sighting], replay: _Replay) -> _Replay:
        index, move = self._proposal(replay)
        fork = replay.forks[index]
        kept = {later.before.length: later.move for later in replay.forks[index:]} | {fork.before.length: move}
        return self._replay(sightings, fork.before, fork.position, replay.forks[:index], kept, spare=fork.move)

    def _proposal(self, replay: _Replay) -> tuple[int, MoveCode]:
        """Which fork to change, and to what. One time in five it ignores the clues, which may mislead."""
        pick, forks = self._picker.pick, replay.forks
        if replay.clues and pick(5):
            guessed, seen = replay.clues[pick(len(replay.clues))]
            suspects = [index for index, fork in enumerate(forks) if guessed is None or guessed in fork.move[1:]]
            for _ in suspects[:8]:
                index = suspects[self._recent(len(suspects))]
                fork = forks[index]
                moves = [m for m in fork.position.moves if m != fork.move and (seen is None or seen in m[1:])]
                if moves:
                    return index, moves[pick(len(moves))]
        index = self._recent(len(forks))
        moves = forks[index].position.moves
        return index, moves[pick(len(moves))]

    def _recent(self, count: int) -> int:
        """An index, more often a late one: late guesses are likelier to be wrong, and cheaper to change."""
        reach = 4
        while reach < count and self._picker.pick(2):
            reach *= 2
        return count - 1 - self._picker.pick(min(reach, count))

    def _replay(
        self,
        sightings: list[Sighting],
        link: Link,
        position: Position,
        forks: list[_Fork],
        kept: dict[int, MoveCode],
        spare: MoveCode = (),
    ) -> _Replay:
        """A kept guess that is no longer possible gives way to `spare`, so that two cards trade places."""
        for wanted in sightings[link.length :]:
            self._effort -= 1
            entry = wanted.entry
            if entry is None and position.moves:
                move = self._guessed(position, kept.get(link.length), spare)
                forks.append(_Fork(link, position, move))
                self._guessed_types.update(map(_card_type, position.offer(move).types))
                entry = self._entry(position, move)
            after, errors, clues = self._step(position, entry, wanted)
            if entry is None or errors:
                return _Replay(link, position, forks, errors, clues)
            link, position = link.then(entry, after), after
        return _Replay(link, position, forks)

    def _entry(self, position: Position, move: MoveCode) -> Moved:
        made = self._game.notation.move(position, move)
        return Moved(position.seat, made.action, move[1:], str(made))

    def _step(
        self, position: Position, entry: Entry | None, wanted: Sighting
    ) -> tuple[Position, int, tuple[Clue, ...]]:
        """Where it leads, how far it is from what was seen, and the clues."""
        if entry is None or not _is_possible(entry, position):
            words = entry.words if isinstance(entry, Moved) else ()
            # A move may be barred because others must come first, so fewer of those is progress.
            errors = _ILLEGAL + len(position.moves)
            return position, errors, (*((None, word) for word in words), *((word, None) for word in words))
        try:
            got, after = self._seat_view.watch(position, entry)
        except Faulty:
            return position, _ILLEGAL, ()
        return (after, 0, ()) if got == wanted else (after, *_differences(got, wanted))

    def _guessed(self, position: Position, kept: MoveCode | None, spare: MoveCode) -> MoveCode:
        if kept:
            for move in (kept, (kept[0], *spare[1:])):
                if move in position.moves:
                    return move
        return position.moves[self._picker.pick(len(position.moves))]


def _is_possible(entry: Entry, position: Position) -> bool:
    if not isinstance(entry, Moved):
        return True
    return entry.action in position.site.offers and entry.code(position) in position.moves


def _differences(got: Sighting, wanted: Sighting) -> tuple[int, tuple[Clue, ...]]:
    pairs = zip((*got.visible, *got.revealed), (*wanted.visible, *wanted.revealed), strict=False)
    clues = tuple((guessed, seen) for guessed, seen in pairs if guessed != seen)
    return 1 + len(clues) + sum(map(operator.ne, got.told, wanted.told)), clues

"""Find a whole game that fits a seat's record, by guessing the moves that it did not see.

A guess is replayed until it contradicts the record. One earlier guess is then changed, with the contradiction
as a clue, and the change is kept unless the replay fares worse.
"""

from __future__ import annotations

import operator
from typing import NamedTuple

from bailli.bots.sightings import SeatRecord, SeatView, Sighting
from bailli.core.history import Entry, Link, Moved
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from dsl.diagnostics import Faulty
from interpreter.chance import Picker
from interpreter.engine import MoveCode, Position

# The budget of one guess, in replayed moves: a fixed amount, plus some for each step that is still unexplained.
_EFFORT = 2000
_EFFORT_PER_STEP = 40
# After this many changes with no progress, a worse guess is taken, to get out of a dead end.
_PATIENCE = 300
_ILLEGAL = 10**9

Clue = tuple[int | None, int | None]
"""A value that was guessed and the value that was seen in its place. None stands for any."""


class _Fork(NamedTuple):
    """A move that the seat did not see: where it was made, and what it is taken to be."""

    before: Link
    position: Position
    move: MoveCode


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

    def explain(self, record: SeatRecord) -> InnerState | None:
        """A traced state that fits the record, or None if the budget ran out first."""
        sightings, best = record.sightings, self._best
        self._effort = _EFFORT + _EFFORT_PER_STEP * (len(sightings) - best.history.length)
        if not best.errors:
            best = self._replay(sightings, best.history, best.position, best.forks[:], {})
        stalled = 0
        while best.errors and best.forks and self._effort > 0:
            tried = self._changed(sightings, best)
            stalled = 0 if tried.merit > best.merit else stalled + 1
            if tried.merit >= best.merit or stalled > _PATIENCE:
                best, stalled = tried, stalled % (_PATIENCE + 1)
        self._best = best
        if best.errors:
            return None
        world = self._start.copy()
        world.history, world.position = best.history, best.position
        return world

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
                made = self._game.notation.move(position, move)
                entry = Moved(position.seat, made.action, move[1:], str(made))
            elif entry is None or not _is_possible(entry, position):
                words = entry.words if isinstance(entry, Moved) else ()
                clues = (*((None, word) for word in words), *((word, None) for word in words))
                return _Replay(link, position, forks, _ILLEGAL, clues)
            try:
                got, after = self._seat_view.watch(position, entry)
            except Faulty:
                return _Replay(link, position, forks, _ILLEGAL)
            if got != wanted:
                return _Replay(link, position, forks, *_differences(got, wanted))
            link, position = link.then(entry, after), after
        return _Replay(link, position, forks)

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

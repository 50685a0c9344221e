"""The states that a bot may look into: whole games that its seat cannot tell from the true one."""

from __future__ import annotations

import copy
from collections.abc import Iterator

from bailli.bots.guesses import Guess
from bailli.bots.sightings import SeatRecord, Witness, entries_since, keeps_secrets
from bailli.core.game import Game
from bailli.core.history import Given, Link, Moved
from bailli.core.state import State
from interpreter.chance import Picker

_MOST_FAILURES = 3


class Worlds:
    """Keeps its guesses from turn to turn, so that each has only the latest moves to explain."""

    def __init__(self, game: Game, picker: Picker) -> None:
        self._game, self._picker = game, picker
        self.are_guessed = keeps_secrets(game)
        self._witness: Witness | None = None
        self._record: SeatRecord | None = None
        self._guesses: list[tuple[Guess, _Untracer]] = []
        self._untracer = _Untracer()

    def sample(self, state: State, most: int) -> Iterator[State]:
        """Up to so many worlds for the seat to move, or the only one if the game has no secrets.

        Their seeds are 0: the true seed would foretell chance.
        """
        if not self.are_guessed:
            yield self._untracer.plain(state)
            return
        viewer = state._position.seat
        if self._witness is None or self._witness.seat_view.viewer != viewer:
            self._witness = Witness(self._game, viewer)
        with state._running():
            record = self._witness.record(state)
        if record is None:
            return
        if self._record is None or not record.follows(self._record):
            self._guesses = []
        self._record = record
        failures, fitting = 0, None
        for index in range(most):
            if index == len(self._guesses):
                self._guesses.append((Guess(self._game, self._witness.seat_view, record, self._picker), _Untracer()))
            guess, untracer = self._guesses[index]
            if world := guess.explain(record):
                fitting = guess
                yield untracer.plain(world)
                continue
            if fitting:
                self._guesses[index] = copy.copy(fitting), untracer
            failures += 1
            if failures == _MOST_FAILURES:
                return


class _Untracer:
    """Replays a traced state on the plain program, the only one that back ends play quickly."""

    def __init__(self) -> None:
        self._latest: tuple[Link, State] | None = None

    def plain(self, state: State) -> State:
        """A copy with the seed 0. It stays traced if it comes of `start at` or a `given`."""
        world = state.copy()
        world._seed = 0
        if not state._position.program.traced or state._opening.phase:
            return world
        entries = self._latest and entries_since(self._latest[0], state._history)
        if self._latest and entries is not None:
            plain = self._latest[1].copy()
        else:
            entries, plain = state._history.entries(), State._begin(state.game, 0, manual=True)
        if any(isinstance(entry, Given) for entry in entries):
            return world
        for entry in entries:
            if isinstance(entry, Moved):
                plain._apply(entry)
        self._latest = state._history, plain
        return plain.copy()

"""The states that a bot may look into: whole games that its seat cannot tell from the true one."""

from __future__ import annotations

import copy
from collections.abc import Iterator

from bailli.bots.guesses import Guess
from bailli.bots.sightings import SeatRecord, SeatRecorder
from bailli.core.history import Given, Link, Moved
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from interpreter.chance import Picker
from interpreter.secrecy import has_secrets

_MOST_FAILURES = 3


class Worlds:
    """Keeps its guesses from turn to turn, so that each has only the latest moves to explain."""

    def __init__(self, game: InnerGame, picker: Picker) -> None:
        self._game, self._picker = game, picker
        self.are_guessed = has_secrets(game.engine)
        self._recorder: SeatRecorder | None = None
        self._record: SeatRecord | None = None
        self._guesses: list[tuple[Guess, _Untracer]] = []
        self._untracer = _Untracer()

    def sample(self, state: InnerState, most: int) -> Iterator[InnerState]:
        """Up to `most` worlds for the seat to move, or the true one if the game has no secrets.

        Their seeds are 0, since the true seed would reveal the chance to come.
        """
        if not self.are_guessed:
            yield self._untracer.plain(state)
            return
        viewer = state.position.seat
        if self._recorder is None or self._recorder.seat_view.viewer != viewer:
            self._recorder = SeatRecorder(self._game, viewer)
        with state.running():
            record = self._recorder.record(state)
        if record is None:
            return
        if self._record is None or not record.follows(self._record):
            self._guesses = []
        self._record = record
        failures, fitting = 0, None
        for index in range(most):
            if index == len(self._guesses):
                self._guesses.append((Guess(self._game, self._recorder.seat_view, record, self._picker), _Untracer()))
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
        self._latest: tuple[Link, InnerState] | None = None

    def plain(self, state: InnerState) -> InnerState:
        """A copy with the seed 0. It stays traced if it comes of `start at` or a `given`."""
        world = state.copy()
        world.seed = 0
        if not state.position.program.traced or state.opening.phase:
            return world
        entries = self._latest and state.history.entries_since(self._latest[0])
        if self._latest and entries is not None:
            plain = self._latest[1].copy()
        else:
            entries, plain = state.history.entries(), InnerState.begin(state.game, 0, manual=True)
        if any(isinstance(entry, Given) for entry in entries):
            return world
        for entry in entries:
            if isinstance(entry, Moved):
                plain.apply(entry)
        self._latest = state.history, plain
        return plain.copy()

"""A game in progress, as the tools see it. Users get `public.State`, which wraps it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from bailli.core import history, saves
from bailli.core.errors import PlayError
from bailli.core.history import Entry, Link, Moved, Opening
from bailli.core.inner_game import InnerGame
from bailli.core.moves import Move
from dsl.diagnostics import Faulty
from interpreter import chance, layout, secrecy, views
from interpreter.engine import MoveCode, Position
from interpreter.outcome import Outcome
from interpreter.records import Observer

CHANCE = -1
"""`State.to_move` when chance is to move."""


@dataclass(slots=True, eq=False)
class InnerState:
    """Its history always leads to its position. A method that runs the rules raises `PlayError` if they fail.

    With `manual`, chance waits for its moves like a player; otherwise they follow from `seed`.
    The methods that share a name with one of `public.State` are documented there.
    """

    game: InnerGame
    seed: int
    manual: bool
    opening: Opening
    history: Link
    position: Position

    @staticmethod
    def begin(
        game: InnerGame,
        seed: int = 0,
        *,
        manual: bool = False,
        opening: Opening | None = None,
        traced: bool = False,
        observer: Observer | None = None,
    ) -> InnerState:
        seed, opening = operator.index(seed) % 2**64, opening or Opening()
        try:
            position = history.begin(game.machine, opening, traced, observer)
        except Faulty as error:
            raise PlayError(error.diagnostics, saves.dump(game, seed, manual, opening, [])) from None
        state = InnerState(game, seed, manual, opening, Link(None, None, 0, 0, position), position)
        if not manual:
            state.settle_chance()
        return state

    # Looking

    @property
    def is_over(self) -> bool:
        return self.position.is_over

    @property
    def to_move(self) -> int | None:
        return None if self.position.is_over else self.position.seat - 1

    @property
    def phase(self) -> str | None:
        number = self.position.slots[layout.PHASE]
        return self.game.rules.routine(number).name if number else None

    def moves(self) -> list[Move]:
        return self.game.notation.moves(self.position)

    def outcome(self) -> Outcome:
        with self.running():
            return self.game.machine.outcome(self.position)

    def scores(self) -> list[int]:
        return self.outcome().scores

    def ranks(self) -> list[int]:
        return self.outcome().ranks

    def view(self, seat: int | None = None) -> dict[str, Any]:
        viewer = self.viewer(seat)
        seen = views.view(self.game.machine, self.position, viewer)
        index = None if seat is None else viewer - 1
        return {"seat": index, "to_move": self.to_move, "phase": self.phase, "is_over": self.is_over, **seen}

    def viewer(self, seat: int | None) -> int:
        """The interpreter's number for a seat that counts from 0, or for a spectator."""
        if seat is not None and not 0 <= operator.index(seat) < self.game.players:
            raise ValueError(f"there is no seat {seat}: the seats go from 0 to {self.game.players - 1}")
        return secrecy.SPECTATOR if seat is None else operator.index(seat) + 1

    # Changing

    def play(self, move: Move | str) -> None:
        before = self.history, self.position
        try:
            self.take(self.game.notation.code(self.position, move))
            self.run_on()
        except BaseException as error:
            self.history, self.position = before
            if isinstance(error, Faulty):
                raise PlayError(error.diagnostics, self.dump()) from None
            raise

    def undo(self) -> None:
        for link in self.history.backwards():
            if isinstance(link.entry, Moved) and (link.entry.seat or self.manual) and link.earlier:
                self.history, self.position = link.earlier, link.earlier.position(self.game.machine)
                return
        raise ValueError("there is no move to undo")

    def take(self, code: MoveCode, observer: Observer | None = None) -> None:
        """Make one legal move, and leave any chance that follows it waiting."""
        position = self.position
        move = self.game.notation.move(position, code)
        entry = Moved(position.seat, move.action, code[1:], str(move))
        try:
            self.position = self.game.machine.play(position, code, observer)
        except Faulty as error:
            raise PlayError(error.diagnostics, self.dump(entry)) from None
        self.history = self.history.then(entry, self.position)

    def apply(self, entry: Entry, observer: Observer | None = None) -> None:
        with self.running():
            self.position = history.apply(self.game.machine, self.position, entry, observer)
        self.history = self.history.then(entry, self.position)

    def run_on(self) -> None:
        """Go on to the next decision that is the caller's: past chance unless it is manual, and past `stop after`."""
        while self.position.is_paused or (self.position.waits_for_chance and not self.manual):
            if self.position.is_paused:
                self.apply(history.Resumed())
            else:
                self.settle_chance()

    def waits_for_chance(self, until: int) -> bool:
        return self.position.waits_for_chance and not (until and self.position.automa == until)

    def settle_chance(self, observer: Observer | None = None, *, invariants: bool = False, until: int = 0) -> None:
        """It stops early where the automa in the seat `until` is to choose."""
        first = self.history.chance_moves
        while self.waits_for_chance(until):
            with self.running():
                self.game.machine.check_chance_run(self.position, self.history.chance_moves - first)
            moves = self.position.moves
            self.take(moves[chance.outcome(self.seed, self.history.chance_moves, len(moves))], observer)
            if invariants:
                self.check_invariants()

    def check_invariants(self) -> None:
        with self.running():
            self.game.machine.check_invariants(self.position)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Turn a failure of the rules into a `PlayError` that carries this game."""
        try:
            yield
        except Faulty as error:
            raise PlayError(error.diagnostics, self.dump()) from None

    # Keeping

    def copy(self) -> InnerState:
        return InnerState(self.game, self.seed, self.manual, self.opening, self.history, self.position)

    def back_to(self, length: int) -> InnerState:
        """A copy of the state as it was when its history had this length."""
        link = next(link for link in self.history.backwards() if link.length == length)
        position = self.position if link is self.history else link.position(self.game.machine)
        return replace(self, history=link, position=position)

    def dump(self, *pending: Entry, path_of: Callable[[str], str] | None = None) -> str:
        """`pending` steps follow the history. `path_of` is as in `saves.dump`."""
        return saves.dump(self.game, self.seed, self.manual, self.opening, [*self.history.entries(), *pending], path_of)

    def __reduce__(self) -> tuple[Any, ...]:
        start = (self.game, self.seed, self.manual, self.opening, self.position.program.traced)
        return _unpickle, (*start, self.history.entries())


def _unpickle(
    game: InnerGame, seed: int, manual: bool, opening: Opening, traced: bool, entries: list[Entry]
) -> InnerState:
    state = InnerState.begin(game, seed, manual=True, opening=opening, traced=traced)
    for entry in entries:
        state.apply(entry)
    state.manual = manual
    return state

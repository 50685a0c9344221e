"""A game in progress."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from bailli.core import history, information, log, saves
from bailli.core.errors import IllegalMove, PlayError, as_text, raising
from bailli.core.history import Entry, Link, Moved, Opening
from bailli.core.moves import Move
from dsl.diagnostics import Faulty
from interpreter import chance, layout, views
from interpreter.engine import MoveCode, Position
from interpreter.records import Observer

if TYPE_CHECKING:
    from bailli.core.game import Game

CHANCE = -1
"""`State.to_move` when chance is to move."""


class State:
    """Made by `Game.start` or `Game.restore`. Seats count from 0."""

    __slots__ = ("_game", "_history", "_manual", "_opening", "_position", "_seed")

    _game: Game
    _seed: int
    _manual: bool
    _opening: Opening
    _history: Link
    _position: Position

    @staticmethod
    def _begin(
        game: Game,
        seed: int,
        *,
        manual: bool,
        opening: Opening | None = None,
        traced: bool = False,
        observer: Observer | None = None,
    ) -> State:
        state = State()
        state._game, state._seed, state._manual = game, operator.index(seed) % 2**64, manual
        state._opening, state._history = opening or Opening(), Link(None, None, 0, 0, None)
        with state._running():
            state._position = history.begin(game._machine, state._opening, traced, observer)
        state._history = Link(None, None, 0, 0, state._position)
        if not manual:
            state._settle_chance()
        return state

    # Looking

    @property
    def game(self) -> Game:
        return self._game

    @property
    def is_over(self) -> bool:
        return self._position.is_over

    @property
    def to_move(self) -> int | None:
        """A seat, `CHANCE`, or None once the game is over."""
        return None if self._position.is_over else self._position.seat - 1

    @property
    def phase(self) -> str | None:
        """The name of the innermost phase that is running."""
        number = self._position.slots[layout.PHASE]
        return self._game._machine.rules.routine(number).name if number else None

    def moves(self) -> list[Move]:
        """The legal moves, always in the same order."""
        return self._game._notation.moves(self._position)

    def why_not(self, move: Move | str) -> str | None:
        """The reason why a move is refused, or None if it is legal."""
        try:
            with self._running():
                self._game._notation.code(self._position, move)
        except IllegalMove as refusal:
            return refusal.reason
        return None

    def scores(self) -> list[int]:
        """By seat. Before the end, as they stand, without the final scoring."""
        with self._running():
            return self._game._machine.results(self._position)[0]

    def ranks(self) -> list[int]:
        """By seat: 1 is best, and equals share a rank."""
        with self._running():
            return self._game._machine.results(self._position)[1]

    def evaluate(self, expression: str) -> Any:
        """The value of an expression of the language, as plain data. It sees every secret."""
        with raising():
            query = self._game._notation.typed_query(as_text(expression, "an expression"))
        with raising(running=not query.needs_me or self._position.seat > 0):
            value = query.ask(self._position)
        return self._game._machine.wording.data(*value)

    def view(self, seat: int | None = None) -> dict[str, Any]:
        """What a seat may see, as JSON data. With no seat, what a spectator may."""
        seen = views.view(self._game._machine, self._position, self._viewer(seat))
        index = self._viewer(seat) - 1 if seat is not None else None
        return {"seat": index, "to_move": self.to_move, "phase": self.phase, "is_over": self.is_over, **seen}

    def log(self, seat: int | None = None, language: str = "en") -> list[str]:
        """The game so far, in words, as a seat saw it. With no seat, as a spectator did."""
        if language not in (known := log.languages(self._game)):
            raise ValueError(f"{self._game.name} has no labels for {language!r}, only for {', '.join(known)}")
        with self._running():
            return [line.text for line in log.narrate(self, self._viewer(seat), language)]

    def information(self, seat: int | None = None) -> str:
        """All that a seat has seen, in order. It is equal for two states exactly if the seat cannot tell them apart.

        Compare it and use it as a key, but do not parse it. With no seat, it is a spectator's.
        """
        with self._running():
            return information.Recall(self, self._viewer(seat)).up_to(self).text

    def _viewer(self, seat: int | None) -> int:
        if seat is not None and not 0 <= operator.index(seat) < self._game.players:
            raise ValueError(f"there is no seat {seat}: the seats go from 0 to {self._game.players - 1}")
        return views.SPECTATOR if seat is None else operator.index(seat) + 1

    def __repr__(self) -> str:
        waiting = "over" if self.is_over else f"{self._game._machine.wording.seat(self._position.seat)} to move"
        return f"<bailli.State of {self._game.name}, {waiting}>"

    # Changing

    def play(self, move: Move | str) -> None:
        """Raises `IllegalMove`, or `PlayError` if the rules fail. Either way the state stays as it was."""
        before = self._history, self._position
        try:
            self._take(self._game._notation.code(self._position, move))
            self._run_on()
        except BaseException as error:
            self._history, self._position = before
            if isinstance(error, Faulty):
                raise PlayError(error.diagnostics, self.dump()) from None
            raise

    def _run_on(self) -> None:
        """To the next decision that is the caller's. A restored playthrough may have left a `stop after` pending."""
        while self._position.is_paused or (self._position.waits_for_chance and not self._manual):
            if self._position.is_paused:
                self._apply(history.Resumed())
            else:
                self._settle_chance()

    def undo(self) -> None:
        """Take back the latest `play`, with the chance that followed it. Raises `ValueError` at the start."""
        for link in self._history.backwards():
            if isinstance(link.entry, Moved) and (link.entry.seat or self._manual) and link.earlier:
                earlier = link.earlier
                self._history, self._position = earlier, earlier.position(self._game._machine)
                return
        raise ValueError("there is no move to undo")

    def _take(self, code: MoveCode, observer: Observer | None = None) -> None:
        position = self._position
        move = self._game._notation.move(position, code)
        entry = Moved(position.seat, move.action, code[1:], str(move))
        try:
            self._position = self._game._machine.play(position, code, observer)
        except Faulty as error:
            raise PlayError(error.diagnostics, saves.dump(self, entry)) from None
        self._history = self._history.then(entry, self._position)

    def _apply(self, entry: Entry, observer: Observer | None = None) -> None:
        with self._running():
            self._position = history.apply(self._game._machine, self._position, entry, observer)
        self._history = self._history.then(entry, self._position)

    def _settle_chance(self, observer: Observer | None = None, *, invariants: bool = False) -> None:
        first = self._history.chance_moves
        while self._position.waits_for_chance:
            with self._running():
                self._game._machine.check_chance_run(self._position, self._history.chance_moves - first)
            moves = self._position.moves
            self._take(moves[chance.outcome(self._seed, self._history.chance_moves, len(moves))], observer)
            if invariants:
                self._check_invariants()

    def _check_invariants(self) -> None:
        with self._running():
            self._game._machine.check_invariants(self._position)

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            yield
        except Faulty as error:
            raise PlayError(error.diagnostics, self.dump()) from None

    # Keeping

    def copy(self) -> State:
        """An independent state, with the same history and the same chance to come."""
        twin = State()
        twin._game, twin._seed, twin._manual = self._game, self._seed, self._manual
        twin._opening, twin._history, twin._position = self._opening, self._history, self._position
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> State:
        return self.copy()

    def dump(self) -> str:
        """The text of a playthrough that leads here. It holds every secret."""
        return saves.dump(self)

    def __reduce__(self) -> tuple[Any, ...]:
        start = (self._game, self._seed, self._manual, self._opening, self._position.program.traced)
        return _unpickle, (*start, self._history.entries())


def _unpickle(game: Game, seed: int, manual: bool, opening: Opening, traced: bool, entries: list[Entry]) -> State:
    state = State._begin(game, seed, manual=True, opening=opening, traced=traced)
    for entry in entries:
        state._apply(entry)
    state._manual = manual
    return state

"""A loaded game."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NoReturn

from bailli.core.errors import raising
from bailli.core.moves import Notation
from bailli.core.rulebook import Rulebook, typed_setting
from bailli.core.state import State
from dsl import limits
from dsl.diagnostics import Diagnostic, Report
from dsl.finder import Finder
from dsl.source import Stored
from interpreter import bulk, chance
from interpreter.engine import Engine, Machine

# Compiling takes seconds, which smaller jobs would not win back.
_FEWEST_NATIVE_GAMES = 500
_FEWEST_NATIVE_MOVES = 50_000


@dataclass
class Playouts:
    """`decisions` counts every move, chance included. `wins` lists, by seat, the games won alone."""

    games: int
    decisions: int
    wins: list[int]
    unfinished: int
    backend: str = field(default="python", compare=False)


class Game:
    """Rules with their players and options set. It never changes, so threads may share it. Made by `load`."""

    def __init__(
        self, rulebook: Rulebook, engine: Engine, warnings: Sequence[Diagnostic], seats: tuple[str, ...], backend: str
    ) -> None:
        self._rulebook, self._warnings, self._seats, self._backend = rulebook, warnings, seats, backend
        self._machine = Machine(engine, seats, is_native=backend == "native")
        self._notation = Notation(self._machine)

    @property
    def name(self) -> str:
        return self._rulebook.rules.name

    @property
    def title(self) -> str:
        return self._rulebook.rules.title

    @property
    def players(self) -> int:
        return len(self._seats)

    @property
    def seats(self) -> tuple[str, ...]:
        """The players' names, by seat."""
        return self._seats

    @property
    def options(self) -> dict[str, Any]:
        binding, wording = self._machine.engine.binding, self._machine.wording
        return {option.name: wording.data(binding.option(option), option.type) for option in binding.rules.options}

    @property
    def warnings(self) -> list[Diagnostic]:
        report = Report(self._rulebook.rules.texts)
        report.extend([*self._warnings, *self._machine.engine.program(traced=False).warnings])
        return report.diagnostics

    def __repr__(self) -> str:
        return f"<bailli.Game {self.name}, {self.players} players>"

    def start(self, seed: int = 0, chance: Literal["auto", "manual"] = "auto") -> State:
        """A new game, run up to its first decision. With `chance="manual"`, chance moves are decisions too."""
        if chance not in ("auto", "manual"):
            raise ValueError(f'chance must be "auto" or "manual", not {chance!r}')
        return State._begin(self, seed, manual=chance == "manual")

    def restore(self, text: str, *, allow_changed_rules: bool = False) -> State:
        """The state at the end of a playthrough, such as `State.dump` gives. Its players and options apply.

        A save opens under the rules that it was played with, and `allow_changed_rules=True` replays it under this
        game's instead. Raises `RulesError` if a move is illegal, or if those rules are lost.
        """
        from bailli.core.playthroughs import restore

        with raising():
            return restore.resumed(restore.read_text(text), self, current_rules=allow_changed_rules)

    def playouts(
        self, games: int, seed: int = 0, *, invariants: bool = False, most_decisions: int = limits.DECISIONS
    ) -> Playouts:
        """Play games at random. `invariants=True` checks them at every decision, which is slower.

        Raises `PlayError` for the first game in which the rules fail.
        """
        if min(operator.index(games), operator.index(most_decisions)) < 0:
            raise ValueError("the number of games or of decisions cannot be negative")
        seed, tally = operator.index(seed), bulk.Tally(0, 0, [0] * self.players, 0)
        runner = self._bulk(is_worth_it=games >= _FEWEST_NATIVE_GAMES, invariants=invariants)
        start = self.start(chance="manual")
        if invariants:
            start._check_invariants()
        try:
            runner.playouts(start._position, tally, games, seed, most_decisions)
        except bulk.Failed:
            self._fail_again(start, chance.Picker(chance.number(seed, tally.games)), invariants)
        return Playouts(**vars(tally), backend=runner.name)

    def _bulk(self, *, is_worth_it: bool = True, invariants: bool = False) -> bulk.Bulk:
        """The back end for many games. Under "auto" it is native if that is installed and the job is large."""
        is_native = self._backend == "native" or (
            self._backend == "auto" and is_worth_it and bulk.native_is_installed()
        )
        with raising():
            return (bulk.NativeBulk if is_native else bulk.Bulk)(self._machine, invariants=invariants)

    @staticmethod
    def _fail_again(state: State, picker: chance.Picker, invariants: bool) -> NoReturn:
        """Replay a random game that failed in the back end, this time with a history for the error to carry."""
        while not state.is_over:
            moves = state._position.moves
            state._take(moves[picker.pick(len(moves))])
            if invariants:
                state._check_invariants()
        state.ranks()
        raise AssertionError("a game failed in the back end, but not when it was replayed")

    def perft(self, depth: int) -> list[int]:
        """How many sequences of moves there are of length 1, 2… `depth`, chance moves included."""
        return self._perft(depth)[0]

    def _perft(self, depth: int) -> tuple[list[int], str]:
        if not 0 <= depth <= limits.DECISIONS:
            raise ValueError(f"the depth must be from 0 to {limits.DECISIONS:,}")
        start = self.start(chance="manual")._position
        with raising(running=True):
            runner = self._bulk(is_worth_it=False)
            if (counts := runner.perft(start, depth, _FEWEST_NATIVE_MOVES)) is None:
                runner = self._bulk()
                counts = runner.perft(start, depth)
        return counts or [], runner.name

    def _written_options(self) -> list[tuple[str, str]]:
        binding, wording = self._machine.engine.binding, self._machine.wording
        return [(option.name, wording.written(binding.option(option), option.type)) for option in binding.rules.options]

    def __deepcopy__(self, memo: dict[int, Any]) -> Game:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """The rules travel as text, so a pickle does not need their files."""
        book = self._rulebook
        texts = tuple(book.rules.texts.files.items())
        sources = (book.paths, book.absolute_paths, texts, tuple(book.shipped.items()), tuple(book.names.items()))
        return _unpickle, (sources, self._seats, tuple(self._written_options()), self._backend)


@functools.lru_cache(maxsize=8)
def _unpickle(
    sources: tuple[Any, ...], seats: tuple[str, ...], options: tuple[tuple[str, str], ...], backend: str
) -> Game:
    paths, absolute_paths, texts, shipped, names = sources
    with raising():
        book = Rulebook.read(paths, Finder(Stored(dict(texts)), dict(shipped)))
        book.absolute_paths, book.names = absolute_paths, dict(names)
        return book.game(seats, [typed_setting(name, value) for name, value in options], backend=backend)

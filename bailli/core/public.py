"""`Game` and `State`, as users get them: every name here is promised to later versions.

Each wraps the inner object that the tools work on, which is free to change. `inner_game` and `inner_state` unwrap them.
"""

from __future__ import annotations

import functools
from typing import Any, Literal

from bailli.core import information, log, playouts
from bailli.core.errors import IllegalMove, as_text, raising
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.moves import Move
from bailli.core.playouts import Playouts
from bailli.core.playthroughs import restore
from bailli.core.playthroughs.runner import Autoplayer
from dsl import limits
from dsl.diagnostics import Diagnostic


class Game:
    """Rules with their players and options set. It never changes, so threads may share it. Made by `load`."""

    def __init__(self, inner: InnerGame, bots: type[Autoplayer]) -> None:
        self._inner, self._bots = inner, bots

    @property
    def name(self) -> str:
        return self._inner.name

    @property
    def title(self) -> str:
        return self._inner.title

    @property
    def players(self) -> int:
        return self._inner.players

    @property
    def seats(self) -> tuple[str, ...]:
        """The players' names, by seat."""
        return self._inner.seats

    @property
    def automas(self) -> tuple[str, ...]:
        """The names of the seats that the rules play. In every result by seat, they follow the players."""
        return tuple(self._inner.wording.seats[self.players :])

    @property
    def options(self) -> dict[str, Any]:
        return self._inner.options

    @property
    def warnings(self) -> list[Diagnostic]:
        return self._inner.warnings

    def start(self, seed: int = 0, chance: Literal["auto", "manual"] = "auto") -> State:
        """A new game, run up to its first decision. With `chance="manual"`, chance moves are decisions too."""
        if chance not in ("auto", "manual"):
            raise ValueError(f'chance must be "auto" or "manual", not {chance!r}')
        return State(self, InnerState.begin(self._inner, seed, manual=chance == "manual"))

    def restore(self, text: str, *, allow_changed_rules: bool = False) -> State:
        """The state at the end of a playthrough, such as `State.dump` gives. Its players and options apply.

        A save opens under the rules that it was played with, and `allow_changed_rules=True` replays it under this
        game's instead. Raises `RulesError` if a move is illegal, or if those rules are lost.
        """
        with raising():
            state = restore.resumed(restore.read_text(text), self._inner, self._bots, current_rules=allow_changed_rules)
        return State(self if state.game is self._inner else Game(state.game, self._bots), state)

    def playouts(
        self, games: int, seed: int = 0, *, invariants: bool = False, most_decisions: int = limits.DECISIONS
    ) -> Playouts:
        """Play games at random. `invariants=True` checks them at every decision, which is slower.

        Raises `PlayError` for the first game in which the rules fail.
        """
        return playouts.playouts(self._inner, games, seed, most_decisions, invariants=invariants)

    def perft(self, depth: int) -> list[int]:
        """How many sequences of moves there are of length 1, 2… `depth`, chance moves included."""
        return playouts.perft(self._inner, depth)[0]

    def __repr__(self) -> str:
        return f"<bailli.Game {self.name}, {self.players} players>"

    def __deepcopy__(self, memo: dict[int, Any]) -> Game:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_game, (self._inner, self._bots)


@functools.lru_cache(maxsize=8)
def _unpickle_game(inner: InnerGame, bots: type[Autoplayer]) -> Game:
    """States of one game that are unpickled apart share their `Game` again."""
    return Game(inner, bots)


class State:
    """A game in progress. Made by `Game.start` or `Game.restore`. Seats count from 0."""

    __slots__ = ("_game", "_inner")

    def __init__(self, game: Game, inner: InnerState) -> None:
        self._game, self._inner = game, inner

    @property
    def game(self) -> Game:
        return self._game

    @property
    def is_over(self) -> bool:
        return self._inner.position.is_over

    @property
    def to_move(self) -> int | None:
        """A seat, `CHANCE`, or None once the game is over."""
        return self._inner.to_move

    @property
    def phase(self) -> str | None:
        """The name of the innermost phase that is running."""
        return self._inner.phase

    def moves(self) -> list[Move]:
        """The legal moves, always in the same order."""
        return self._inner.moves()

    def why_not(self, move: Move | str) -> str | None:
        """The reason why a move is refused, or None if it is legal."""
        state = self._inner
        try:
            with state.running():
                state.game.notation.code(state.position, move)
        except IllegalMove as refusal:
            return refusal.reason
        return None

    def scores(self) -> list[int]:
        """By seat. Before the end, as they stand, without the final scoring."""
        return self._inner.scores()

    def ranks(self) -> list[int]:
        """By seat: 1 is best, and equals share a rank."""
        return self._inner.ranks()

    def winners(self) -> list[int]:
        """The seats that have won, alone, as a team or in a tie. Empty before the end, and if nobody has."""
        return self._inner.outcome().winners if self.is_over else []

    @property
    def is_lost(self) -> bool:
        """Whether the game is over, and everybody has lost."""
        return self.is_over and self._inner.outcome().is_lost

    def teams(self) -> list[list[int]]:
        """The seats of each team, as they stand. It sees every secret. A player with no partner is a team of one."""
        teams = self._inner.outcome().teams
        return [[seat for seat, own in enumerate(teams) if own == team] for team in dict.fromkeys(teams)]

    def evaluate(self, expression: str) -> Any:
        """The value of an expression of the language, as plain data. It sees every secret."""
        game, position = self._inner.game, self._inner.position
        with raising():
            query = game.notation.typed_query(as_text(expression, "an expression"))
        with raising(running=not query.needs_me or position.seat > 0):
            return game.wording.data(*query.ask(position))

    def view(self, seat: int | None = None) -> dict[str, Any]:
        """What a seat may see, as JSON data. With no seat, what a spectator may."""
        return self._inner.view(seat)

    def log(self, seat: int | None = None, language: str = "en") -> list[str]:
        """The game so far, in words, as a seat saw it. With no seat, as a spectator did."""
        state = self._inner
        if language not in (known := log.labelled_languages(state.game)):
            raise ValueError(f"{state.game.name} has no labels for {language!r}, only for {', '.join(known)}")
        with state.running():
            return [line.text for line in log.narrate(state, state.viewer(seat), language)]

    def information(self, seat: int | None = None) -> str:
        """All that a seat has seen, in order. It is equal for two states exactly if the seat cannot tell them apart.

        Compare it and use it as a key, but do not parse it. With no seat, it is a spectator's.
        """
        state = self._inner
        with state.running():
            return information.Recall(state, state.viewer(seat)).up_to(state).text

    def play(self, move: Move | str) -> None:
        """Raises `IllegalMove`, or `PlayError` if the rules fail. Either way the state stays as it was."""
        self._inner.play(move)

    def undo(self) -> None:
        """Take back the latest `play`, with the chance that followed it. Raises `ValueError` at the start."""
        self._inner.undo()

    def copy(self) -> State:
        """An independent state, with the same history and the same chance to come."""
        return State(self._game, self._inner.copy())

    def dump(self) -> str:
        """The text of a playthrough that leads here. It holds every secret."""
        return self._inner.dump()

    def __repr__(self) -> str:
        waiting = "over" if self.is_over else f"{self._inner.game.wording.seat(self._inner.position.seat)} to move"
        return f"<bailli.State of {self._game.name}, {waiting}>"

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self._game, self._inner)


def inner_game(game: Game) -> InnerGame:
    return game._inner  # noqa: SLF001


def inner_state(state: State) -> InnerState:
    return state._inner  # noqa: SLF001

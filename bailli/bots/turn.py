"""What a bot is given, and what it must answer."""

from __future__ import annotations

import copy
import operator
import time
from typing import Any, Protocol

from bailli.bots.worlds import Worlds
from bailli.core.errors import IllegalMove
from bailli.core.inner_state import CHANCE, InnerState
from bailli.core.moves import Move
from bailli.core.public import Game, State, inner_game, inner_state
from dsl import model
from dsl.diagnostics import suggestion
from interpreter import chance
from interpreter.engine import Position


class Turn:
    """One decision, as the seat that must make it knows it. Made by `decide`."""

    def __init__(self, state: State, seat: int) -> None:
        self._state, self._seat = state.copy(), seat
        self._kept: list[int] | None = None  # the places of the moves that strategies have left

    @property
    def game(self) -> Game:
        return self._state.game

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def moves(self) -> list[Move]:
        """The legal moves, of which there is at least one. Under a strategy, only those that it leaves."""
        moves = self._state.moves()
        return moves if self._kept is None else [moves[index] for index in self._kept]

    def view(self) -> dict[str, Any]:
        """As `State.view` gives it for this seat."""
        return self._state.view(self._seat)

    def information(self) -> str:
        """As `State.information` gives it for this seat."""
        return self._state.information(self._seat)

    def sample(self, seed: int) -> State | None:
        """A state that this seat cannot tell from the true one. Its secrets and its chance come from the seed.

        It is None if no such state was found within the budget, which only happens in a game with secrets.
        """
        seed = operator.index(seed)
        worlds = Worlds(inner_game(self.game), chance.Picker(chance.number(~seed, 0)))
        if (world := next(worlds.sample(true_state(self), 1), None)) is None:
            return None
        world.seed, world.manual = chance.number(~seed, 1), False
        return State(self.game, world)


def true_state(turn: Turn) -> InnerState:
    """With every secret. A built-in bot hands it to `Worlds`, and looks only at what comes back."""
    return inner_state(turn._state)  # noqa: SLF001


def with_moves_of(turn: Turn, position: Position) -> Position:
    """A world's position, with the moves of `turn.moves` and no others."""
    kept = turn._kept  # noqa: SLF001
    return position if kept is None else position._replace(moves=[position.moves[index] for index in kept])


def guessed(turn: Turn, worlds: Worlds, most: int, began: float, seconds: float | None) -> list[Position]:
    """The positions to search. Guessing them takes at most about half of the seconds."""
    positions = []
    for world in worlds.sample(true_state(turn), most):
        positions.append(with_moves_of(turn, world.position))
        if seconds and time.monotonic() - began > seconds / 2:
            break
    return positions


def is_narrowed(turn: Turn) -> bool:
    """Whether the seat follows a strategy, even if that leaves every move this time."""
    return turn._kept is not None  # noqa: SLF001


def narrowed(turn: Turn, strategy: model.Strategy) -> Turn:
    """This gives nothing away: the checker has made sure that a strategy reads only what its player sees."""
    state, narrower = true_state(turn), copy.copy(turn)
    with state.running():
        left = set(state.game.machine.narrowed(with_moves_of(turn, state.position), strategy))
    narrower._kept = [index for index, code in enumerate(state.position.moves) if code in left]  # noqa: SLF001
    return narrower


class Bot(Protocol):
    def choose(self, turn: Turn) -> Move | str:
        """One of `turn.moves`, or its text."""


def decide(bot: Bot, state: State) -> Move:
    """The bot's move for the seat whose turn it is. The state stays as it was.

    Raises `IllegalMove` if the bot answers with anything but a listed move, and `ValueError` if no player is to move.
    """
    seat = state.to_move
    if seat is None or seat == CHANCE:
        raise ValueError(f"no player is to move: {'the game is over' if seat is None else 'it is up to chance'}")
    return ask(bot, Turn(state, seat))


def ask(bot: Bot, turn: Turn) -> Move:
    answer = bot.choose(turn)
    if not isinstance(answer, Move | str):
        raise IllegalMove(repr(answer), f"a bot answers with a bailli.Move or its text, not {type(answer).__name__}")
    # Not through `State.play`, which would work out an argument such as `deck[1]` from the true secrets.
    listed = {str(move): move for move in turn.moves}
    if (text := str(answer)) not in listed:
        raise IllegalMove(text, f"it is not one of `turn.moves`: {suggestion(text, listed, 'these are')}")
    return listed[text]

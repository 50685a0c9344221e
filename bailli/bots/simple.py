"""The bots that do not search."""

from bailli.bots.turn import Turn
from bailli.core.moves import Move
from bailli.core.public import Game
from interpreter.chance import Picker


class RandomBot:
    def __init__(self, game: Game, seed: int) -> None:
        self._picker = Picker(seed)

    def choose(self, turn: Turn) -> Move:
        moves = turn.moves
        return moves[self._picker.pick(len(moves))]


class FirstBot:
    def __init__(self, game: Game, seed: int) -> None:
        pass

    def choose(self, turn: Turn) -> Move:
        return turn.moves[0]


class LastBot(FirstBot):
    def choose(self, turn: Turn) -> Move:
        return turn.moves[-1]

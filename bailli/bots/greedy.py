"""The bot that looks one move ahead."""

import math

from bailli.bots.judging import leads, standings
from bailli.bots.turn import Turn
from bailli.bots.worlds import Worlds
from bailli.game import Game
from bailli.moves import Move
from dsl.diagnostics import Faulty
from interpreter.chance import Picker
from interpreter.engine import MoveCode, Position

_MOST_CHANCE_MOVES = 100


class GreedyBot:
    """It takes a win, avoids a loss, and otherwise takes the best lead. With secrets, it trusts one sampled world."""

    def __init__(self, game: Game, seed: int) -> None:
        self._machine, self._picker = game._machine, Picker(seed)
        self._worlds = Worlds(game, self._picker)

    def choose(self, turn: Turn) -> Move:
        moves = turn.moves
        if len(moves) > 1 and (world := next(self._worlds.sample(turn._state, 1), None)):
            values = [self._value(world._position, code) for code in world._position.moves]
            best = max(values)
            moves = [move for move, value in zip(moves, values, strict=True) if value == best]
        return moves[self._picker.pick(len(moves))]

    def _value(self, before: Position, move: MoveCode) -> tuple[float, float]:
        seat = before.seat - 1
        try:
            position = self._machine.play(before, move)
            for _ in range(_MOST_CHANCE_MOVES):
                if position.seat or position.is_over:
                    break
                position = self._machine.play(position, position.moves[self._picker.pick(len(position.moves))])
            scores, ranks = self._machine.results(position)
        except Faulty:
            return 0.5, -math.inf
        standing = standings([(-rank,) for rank in ranks])[seat] if position.is_over and len(ranks) > 1 else 0.5
        return standing, leads(scores)[seat]

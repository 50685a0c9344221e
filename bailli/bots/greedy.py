"""The bot that looks one move ahead."""

import math
import statistics
from collections.abc import Mapping
from contextlib import suppress

from bailli.bots.evaluation import leads, standings
from bailli.bots.lookahead import Lookahead
from bailli.bots.turn import Turn, true_state, with_moves_of
from bailli.bots.worlds import Worlds
from bailli.core.moves import Move
from bailli.core.public import Game, inner_game
from dsl.diagnostics import Faulty
from interpreter.chance import Picker
from interpreter.engine import MoveCode, Position

_MOST_CHANCE_MOVES = 100
# Moves that score alike are compared by glances: short random playouts of `_HORIZON` moves each.
_GLANCES = 24
_MOST_GLANCES_A_MOVE = 4
_HORIZON = 40


class GreedyBot:
    """It takes a win, avoids a loss, and otherwise takes the best lead. With secrets, it trusts one sampled world.

    In most games most moves score nothing at once, so it breaks ties by the lead after a little random play.
    """

    def __init__(self, game: Game, seed: int) -> None:
        inner = inner_game(game)
        self._machine, self._picker = inner.machine, Picker(seed)
        self._worlds, self._lookahead = Worlds(inner, self._picker), Lookahead(inner, self._picker, _HORIZON)

    def choose(self, turn: Turn) -> Move:
        moves = turn.moves
        if len(moves) > 1 and (world := next(self._worlds.sample(true_state(turn), 1), None)):
            moves = [moves[index] for index in self._best(with_moves_of(turn, world.position))]
        return moves[self._picker.pick(len(moves))]

    def _best(self, position: Position) -> list[int]:
        seat, indexes = position.seat - 1, range(len(position.moves))
        tied = _greatest({index: self._value_now(position, position.moves[index]) for index in indexes})
        if len(tied) == 1:
            return tied
        while len(tied) > _GLANCES:
            tied.pop(self._picker.pick(len(tied)))
        glances, later = min(_MOST_GLANCES_A_MOVE, _GLANCES // len(tied)), dict.fromkeys(tied, (0.0, -math.inf))
        for index in tied:
            with suppress(Faulty):
                after = self._machine.play(position, position.moves[index])
                if outcomes := [*filter(None, (self._lookahead.outcome(after) for _ in range(glances)))]:
                    survival = statistics.fmean(not outcome.is_lost for outcome in outcomes)
                    later[index] = survival, statistics.fmean(leads(outcome)[seat] for outcome in outcomes)
        return _greatest(later)

    def _value_now(self, before: Position, move: MoveCode) -> tuple[float, float]:
        seat = before.seat - 1
        try:
            position = self._machine.play(before, move)
            for _ in range(_MOST_CHANCE_MOVES):
                if position.mover or position.is_over:
                    break
                position = self._machine.play(position, position.moves[self._picker.pick(len(position.moves))])
            outcome = self._lookahead.outcome_now(position)
        except Faulty:
            return 0.5, -math.inf
        is_settled = position.is_over or outcome.is_declared
        return standings(outcome)[seat] if is_settled else 0.5, leads(outcome)[seat]


def _greatest(values: Mapping[int, tuple[float, float]]) -> list[int]:
    best = max(values.values())
    return [index for index, value in values.items() if value == best]

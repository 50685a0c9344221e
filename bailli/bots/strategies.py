"""A bot that keeps to the strategies of its game's rules."""

from collections.abc import Sequence

from bailli.bots.turn import Bot, Turn, ask, narrowed
from bailli.core.moves import Move
from dsl import model


class StrategyBot:
    """The strategies narrow the moves in turn, and the other bot chooses among those that are left."""

    def __init__(self, bot: Bot, strategies: Sequence[model.Strategy]) -> None:
        self._bot, self._strategies = bot, strategies

    def choose(self, turn: Turn) -> Move:
        for strategy in self._strategies:
            turn = narrowed(turn, strategy)
        return ask(self._bot, turn)

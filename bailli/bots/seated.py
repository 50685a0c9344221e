"""A bot at a seat of an inner game. The tools need this because bots are written for the public classes."""

from bailli.bots import specs
from bailli.bots.turn import decide
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.moves import Move
from bailli.core.public import Game, State


class SeatedBot:
    """Raises `ValueError` for an unknown bot or a bad setting."""

    def __init__(self, spec: str, game: InnerGame, seed: int = 0) -> None:
        self._game = public_game(game)
        self._bot = specs.make(spec, self._game, seed)

    def move(self, state: InnerState) -> Move:
        """Raises `IllegalMove` if the bot answers with anything but a listed move."""
        return decide(self._bot, State(self._game, state))

    @staticmethod
    def names(game: InnerGame) -> list[str]:
        return specs.names(game.rules.strategies)


def public_game(game: InnerGame) -> Game:
    """`Game.restore` runs a playthrough, which may name a bot, so a public game is made here, above the core."""
    return Game(game, SeatedBot)

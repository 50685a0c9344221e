"""The two ways for a user to get a game: `load` and `restore`."""

from collections.abc import Mapping, Sequence

from bailli.bots.seated import SeatedBot, public_game
from bailli.core.errors import raising
from bailli.core.inner_game import load_game
from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.playthroughs.restore import read_text, resumed
from bailli.core.public import Game, State
from bailli.core.rulebook import GameName, OptionValue


def load(
    game: GameName,
    players: int | Sequence[str] | None = None,
    options: Mapping[str, OptionValue] | None = None,
    variants: Sequence[GameName] = (),
    backend: str = "auto",
) -> Game:
    """Load a shipped game by name, or any game by path. Raises `RulesError` with every fault found.

    `players` is a number or the names of the seats; by default, the fewest that the game allows.
    An option's value is a number, a boolean, or text in the language, such as a member's name.
    """
    return public_game(load_game(game, players, options, variants, backend))


def restore(text: str) -> State:
    """The state at the end of a saved game, under the rules that it was played with. Raises `RulesError`."""
    with raising():
        saved = read_text(text)
        state = resumed(saved, ScenarioLoader().game(saved), SeatedBot)
    return State(public_game(state.game), state)

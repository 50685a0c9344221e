"""bailli runs board games from rule files. The public interface is what this module names, `bots` and `adapters`."""

from bailli import shadowing  # noqa: F401 (it must run before anything imports `dsl`)
from bailli.errors import Diagnostic, IllegalMove, PlayError, RulesError
from bailli.game import Game, Playouts
from bailli.loading import load
from bailli.moves import Move
from bailli.playthroughs.restoring import restore
from bailli.state import CHANCE, State

__version__ = "0.1.0"

__all__ = [
    "CHANCE",
    "Diagnostic",
    "Game",
    "IllegalMove",
    "Move",
    "PlayError",
    "Playouts",
    "RulesError",
    "State",
    "load",
    "restore",
]

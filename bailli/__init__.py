"""bailli runs board games from rule files. The public interface is what this module names, `bots` and `adapters`."""

from bailli.core import import_check  # noqa: F401 (it must run before anything imports `dsl`)
from bailli.core.errors import Diagnostic, IllegalMove, PlayError, RulesError
from bailli.core.game import Game, Playouts
from bailli.core.moves import Move
from bailli.core.playthroughs.restore import restore
from bailli.core.rulebook import load
from bailli.core.state import CHANCE, State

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

"""bailli runs board games from rule files. The public interface is what this module names, `bots` and `adapters`."""

from bailli.core import import_check  # noqa: F401 (it must run before anything imports `dsl`)

# isort: split
from bailli.core.errors import Diagnostic, IllegalMove, PlayError, RulesError
from bailli.core.inner_state import CHANCE
from bailli.core.moves import Move
from bailli.core.playouts import Playouts
from bailli.core.public import Game, State
from bailli.core.version import VERSION
from bailli.loading import load, restore

__version__ = VERSION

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

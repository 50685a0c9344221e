"""bailli runs board games from rule files. The public interface is what this module names, `bots` and `adapters`."""

import importlib as _importlib
import typing as _typing

from bailli.core import import_check  # noqa: F401 (it must run before anything imports `dsl`)
from bailli.core.version import VERSION

if _typing.TYPE_CHECKING:
    from bailli.core.errors import Diagnostic, IllegalMove, PlayError, RulesError
    from bailli.core.inner_state import CHANCE
    from bailli.core.moves import Move
    from bailli.core.playouts import Playouts
    from bailli.core.public import Game, State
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

# Each is imported on first use, so that a command starts with only what it needs.
_HOMES = {
    **dict.fromkeys(["Diagnostic", "IllegalMove", "PlayError", "RulesError"], "core.errors"),
    "CHANCE": "core.inner_state",
    "Move": "core.moves",
    "Playouts": "core.playouts",
    **dict.fromkeys(["Game", "State"], "core.public"),
    **dict.fromkeys(["load", "restore"], "loading"),
}

if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "bots":
            return _importlib.import_module("bailli.bots")
        if name not in _HOMES:
            raise AttributeError(f"module 'bailli' has no attribute {name!r}")
        return globals().setdefault(name, getattr(_importlib.import_module(f"bailli.{_HOMES[name]}"), name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__, "bots"})

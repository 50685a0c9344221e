"""From the text that names a bot, such as `mcts:iterations=500`, to the bot."""

import functools
import hashlib
import importlib
import inspect
import operator
from collections.abc import Callable, Collection
from contextlib import suppress
from importlib import metadata
from typing import Any

from bailli.bots.greedy import GreedyBot
from bailli.bots.ismcts import IsmctsBot
from bailli.bots.learners import expert, learned
from bailli.bots.mcts import MctsBot
from bailli.bots.search import Searcher
from bailli.bots.simple import FirstBot, LastBot, RandomBot
from bailli.bots.strategies import StrategyBot
from bailli.bots.turn import Bot
from bailli.core.errors import as_text
from bailli.core.inner_game import InnerGame
from bailli.core.public import Game, inner_game
from dsl import model
from dsl.diagnostics import suggestion
from dsl.source import printable
from interpreter import chance

ENTRY_POINTS = "bailli.bots"

Maker = Callable[..., Bot]

BUILT_IN: dict[str, Maker] = {
    "random": RandomBot,
    "first": FirstBot,
    "last": LastBot,
    "greedy": GreedyBot,
    "mcts": MctsBot,
    "ismcts": IsmctsBot,
    "learned": learned,
    "expert": expert,
}
LEARNERS = ["learned", "expert"]

SEARCHERS = [name for name, maker in BUILT_IN.items() if isinstance(maker, type) and issubclass(maker, Searcher)]
THINKERS = ["greedy", *SEARCHERS]

# Raise a bot's number when the same seed gives it other moves: a stored study must not mix the two.
REVISIONS = {"random": 1, "first": 1, "last": 1, "greedy": 2, "mcts": 2, "ismcts": 2, "learned": 1, "expert": 1}

# Keeps a bot's numbers apart from those of a game that was given the same seed.
_STREAM = 0x626F7473


def names(strategies: Collection[str] = ()) -> list[str]:
    """The built-in bots, a game's strategies, then the bots that installed packages add."""
    return list(dict.fromkeys([*BUILT_IN, *strategies, *sorted(metadata.entry_points(group=ENTRY_POINTS).names)]))


def with_strategies(strategies: Collection[str]) -> list[str]:
    """What a table offers beside `names()`: each strategy alone, and under each bot that looks ahead."""
    return [
        spec
        for name in strategies
        for spec in (f"random+{name}" if _is_taken(name) else name, *(f"{bot}+{name}" for bot in THINKERS))
    ]


def _is_taken(name: str) -> bool:
    """The learners came late, so they give their names up to a strategy, a module or an installed bot."""
    return name in BUILT_IN and name not in LEARNERS


@functools.cache
def _is_free_for_a_learner(name: str) -> bool:
    return name in LEARNERS and not metadata.entry_points(group=ENTRY_POINTS, name=name)


def split(spec: str, strategies: Collection[str]) -> tuple[str, list[str]]:
    """The spec of the bot that chooses, and the names of the strategies that it keeps to.

    These follow the bot's name or its settings. A setting of a user's bot may have a `+` of its own.
    """
    head, colon, rest = spec.partition(":")
    name, *followed = (part.strip() for part in head.split("+"))
    if name in strategies and not _is_taken(name) and not (rest and "=" not in rest):
        name, followed = "random", [name, *followed]
    last: list[str] = []
    while (parts := rest.rpartition("+"))[1] and (word := parts[2].strip()).isidentifier():
        if word not in strategies and name not in BUILT_IN and "=" in rest:
            break
        rest, last = parts[0], [word, *last]
    return name + colon + rest, [*followed, *last]


def make(spec: str, game: Game, seed: int = 0) -> Bot:
    """A bot for one seat of one game. `spec` is a name or `module:callable`, then any `:setting=value`.

    It may also be a strategy of the game, or end in `+STRATEGY` to keep to one.
    Raises `ValueError` for an unknown bot or a bad setting.
    """
    name, maker, settings, followed = check(spec, inner_game(game))
    bot = maker(game, own_seed(seed), **settings)
    if not callable(getattr(bot, "choose", None)):
        raise ValueError(printable(f"`{name}` is not a bot: what it gives has no method `choose`"))
    return StrategyBot(bot, followed) if followed else bot


def check(spec: str, game: InnerGame) -> tuple[str, Maker, dict[str, int | float | str], list[model.Strategy]]:
    """The bot's name, maker, settings and strategies. Raises `ValueError`."""
    strategies = game.rules.strategies
    try:
        chooser, followed = split(as_text(spec, "the name of a bot"), strategies)
        name, maker, parts = _found(chooser, strategies)
        for unknown in (each for each in followed if each not in strategies):
            hint = suggestion(unknown, strategies, "the strategies are") or "declare one with `strategy NAME:`"
            raise ValueError(f"{game.name} has no strategy `{unknown}`: {hint}")
        settings = _settings(name, parts)
        _check_call(name, maker, settings)
    except ValueError as error:
        raise ValueError(printable(str(error))) from error.__cause__
    return name, maker, settings, [strategies[each] for each in followed]


def own_seed(seed: int) -> int:
    return chance.number(operator.index(seed) ^ _STREAM, 0)


def learner_settings(spec: str, strategies: Collection[str]) -> dict[str, int | float | str] | None:
    """None unless the spec is for a bot that needs training. Raises `ValueError`."""
    name, *parts = (part.strip() for part in split(spec, strategies)[0].split(":"))
    is_learner = _is_free_for_a_learner(name) and not (parts and "=" not in parts[0])
    return _settings(name, parts) if is_learner else None


def with_setting(spec: str, strategies: Collection[str], setting: str) -> str:
    chooser, followed = split(spec, strategies)
    return "+".join([f"{chooser}:{setting}", *followed])


def revision(spec: str, strategies: Collection[str] = ()) -> int | str:
    """It differs when the bot may play differently. For a user's bot, it is a digest of the file that defines it."""
    name, maker, _ = _found(split(spec, strategies)[0], strategies)
    if name in REVISIONS and maker is BUILT_IN[name]:
        return REVISIONS[name]
    try:
        return hashlib.sha256(inspect.getsource(inspect.getmodule(maker) or maker).encode()).hexdigest()[:16]
    except (OSError, TypeError):
        return "unknown"


def _found(spec: str, strategies: Collection[str]) -> tuple[str, Maker, list[str]]:
    """Its name, its maker and its settings as written."""
    name, *parts = (part.strip() for part in spec.split(":"))
    if parts and "=" not in parts[0] and not _is_taken(name):
        return f"{name}:{parts[0]}", _imported(name, parts[0]), parts[1:]
    is_built_in = _is_taken(name) or _is_free_for_a_learner(name)
    return name, BUILT_IN[name] if is_built_in else _installed(name, strategies), parts


def _installed(name: str, strategies: Collection[str]) -> Maker:
    for entry in metadata.entry_points(group=ENTRY_POINTS, name=name):
        return _imported(entry.module, entry.attr or "")
    raise ValueError(f"unknown bot `{name}`: {suggestion(name, names(strategies), 'the bots are')}")


def _imported(module: str, path: str) -> Maker:
    try:
        found: Any = importlib.import_module(module)
    except Exception as error:  # importing runs the user's code, which may fail in any way
        is_missing = isinstance(error, ModuleNotFoundError) and error.name == module.partition(".")[0]
        problem = "install it, or put its folder on PYTHONPATH" if is_missing else error
        raise ValueError(f"cannot import `{module}` for the bot `{module}:{path}`: {problem}") from error
    for attribute in path.split("."):
        if not hasattr(found, attribute):
            hint = suggestion(attribute, dir(found))
            raise ValueError(f"`{module}` has no `{path}`" + (f": {hint}" if hint else ""))
        found = getattr(found, attribute)
    maker: Maker = found
    return maker


def _settings(name: str, parts: list[str]) -> dict[str, int | float | str]:
    settings: dict[str, int | float | str] = {}
    for part in parts:
        key, _, value = (side.strip() for side in part.partition("="))
        if not key or not value:
            raise ValueError(f"a setting of `{name}` is written `{name}:NAME=VALUE`, not `{name}:{part}`")
        if key in settings:
            raise ValueError(f"`{key}` is set twice for `{name}`")
        settings[key] = _value(value)
    return settings


def _value(text: str) -> int | float | str:
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return text


def _check_call(name: str, maker: Maker, settings: dict[str, int | float | str]) -> None:
    try:
        signature = inspect.signature(maker)
        signature.bind_partial("game", "seed")
    except (TypeError, ValueError):
        raise ValueError(f"`{name}` is not a bot: it must be a class or function that takes (game, seed)") from None
    parameters = list(signature.parameters.values())
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        known = [parameter.name for parameter in parameters[2:]]
        for key in settings:
            if key not in known:
                hint = suggestion(key, known, "its settings are") or "it has none"
                raise ValueError(f"`{name}` has no setting `{key}`: {hint}")
    try:
        signature.bind("game", "seed", **settings)
    except TypeError as error:
        raise ValueError(f"cannot make `{name}`: {error}") from None

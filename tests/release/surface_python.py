"""The Python surface: exported names, the objects that calls return, what calls give, and the entry points.

A class that is not exported is known only by the call that leads to it, so it may be moved or renamed.
"""

import copy
import dataclasses
import enum
import importlib
import inspect
import os
import pickle
import re
import sys
import typing
from pathlib import Path

import pytest
from surface_packaging import PROJECT, ROOT, entry_points
from surface_shapes import shape

_MODULES = ("bailli", "bailli.bots", "bailli.adapters", "bailli.adapters.openspiel", "bailli.adapters.pettingzoo")
_LIBRARIES = {"gymnasium", "numpy", "pettingzoo", "pybind11_builtins", "pyspiel"}
_OPERATORS = "bool call contains enter eq exit ge getitem gt iter le len lt repr str".split()
_BOTS = ("random", "first", "last", "greedy", "mcts", "ismcts")
_VIEW_MAPS = r"\.(resources|kinds|kinds\.\*)$"

# A user's program. The expressions below are worked out after it.
_PROGRAM = """
import bailli, own_bots, pyspiel
from bailli import bots
from bailli.adapters.openspiel import wrap
from bailli.adapters.pettingzoo import env

def raised(call, *arguments, **keywords):
    try:
        call(*arguments, **keywords)
    except Exception as error:
        return error

game = bailli.load("fair.rules", backend="python")
state = game.start()
state.play("buy bakery")
move = state.moves()[0]
ended = game.restore('game "fair.rules"\\nautoplay first\\n')
poker = bailli.load("kuhn_poker", backend="python")
rules_error = raised(bailli.load, "typo.rules")
play_error = raised(bailli.load("crash.rules").start().play, "divide")
illegal_move = raised(state.play, "buy bakery")
diagnostic = rules_error.diagnostics[0]
playouts = game.playouts(2)
own_bot = bots.make("own_bots:Eager:whole=1:part=0.5:word=yes", game)
bots.decide(own_bot, state)
turn = own_bot.turn
table = env(poker, render_mode="ansi")
table.reset(seed=0)
spiel = wrap(poker)
dealt = spiel.new_initial_state()
dealt.apply_action(0)
dealt.apply_action(1)
"""

# Their members are recorded.
_OBJECTS = """
game
state
move
playouts
rules_error
play_error
illegal_move
diagnostic
diagnostic.code
diagnostic.span
turn
table.unwrapped
spiel
dealt
spiel.make_py_observer()
""".strip().splitlines()

# The types of their values are recorded.
_CALLS = """
bailli.__version__
bailli.load("idle.rules").warnings
bailli.load("fair.rules", 3, {"rounds": 1}, ["long_fair.rules"], "auto")
bailli.load(__import__("pathlib").Path("fair.rules"), ["ann", "bob"], {"rounds": "1"})
game.perft(2)
game.restore(state.dump())
game.start(1, "manual")
state.copy()
state.copy().play(move)
state.copy().undo()
state.dump()
state.evaluate("bakery.cost")
state.evaluate("forge.keeper")
state.evaluate("mayor")
state.evaluate("queue")
state.evaluate("round")
state.evaluate("round == 1")
state.information(0)
state.log(0, "fr")
state.moves()
state.ranks()
state.scores()
state.view()
state.view(0)
state.why_not("buy bakery")
state.why_not(move)
ended.to_move
poker.start().view(0)["players"]
diagnostic.to_json()
bots.decide(bots.make("first", game), state)
bots.make("packaged", game).given[0]
own_bot.given[0]
own_bot.given[1]
own_bot.given[2]
turn.information()
turn.sample(0)
turn.view()
table
table.action_names
table.action_space("player_0")
table.bailli_state()
table.observation_parts(table.observe("player_0")["observation"])
table.observation_space("player_0")
table.observe("player_0")
table.render()
spiel.get_type().parameter_specification
spiel.new_initial_state().chance_outcomes()
dealt.bailli_state()
dealt.information_state_string(0)
dealt.observation_string(0)
dealt.observation_tensor(0)
dealt.resample_from_infostate(0, lambda: 0.5)
dealt.returns()
pyspiel.load_game("bailli(game=fair.rules,players=3,options=rounds:1)")
pyspiel.load_game("bailli(game=kuhn_poker,highest_score=2,lowest_score=-2,players=2,rewards=score,score_sum=0)")
env(poker, rewards="score", score_range=(-2, 2), render_mode="human")
raised(game.start().undo)
raised(game.start, chance="other")
raised(game.restore, "nonsense")
raised(state.evaluate, "nonsense")
raised(state.log, language="xx")
raised(state.view, 9)
raised(bots.make, "nobody", game)
raised(bots.make, "mcts:iterations=0", game)
raised(bots.decide, own_bot, ended)
raised(table.step, 99)
""".strip().splitlines()


def take():
    _install_a_bot()
    modules = {name: importlib.import_module(name) for name in _MODULES}
    exported = {
        f"{path}.{name}": getattr(module, name)
        for path, module in modules.items()
        for name in getattr(module, "__all__", ())
    }
    public = {value: name for name, value in exported.items() if inspect.isclass(value)}
    scope = {}
    exec(_PROGRAM, scope)
    bots = {name: scope["bots"].make(name, scope["game"]) for name in _BOTS}
    return {
        "names": {name: _exported(value, public) for name, value in exported.items()},
        "objects": {source: _object(eval(source, scope), public) for source in _OBJECTS},
        "calls": {source: _call(source, scope, public) for source in _CALLS},
        "bots": {name: {"members": _members(type(bot)), "settings": _settings(bot)} for name, bot in bots.items()},
        "packaging": _packaging(),
    }


def _install_a_bot():
    """As a package would, in the working directory, which is on the path."""
    folder = Path("own_bots-1.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_text("Name: own_bots\nVersion: 1\n")
    (folder / "entry_points.txt").write_text("[bailli.bots]\npackaged = own_bots:Eager\n")
    importlib.invalidate_caches()


# Functions and classes


def _exported(value, public):
    if inspect.isclass(value):
        facts = {"kind": "class", "bases": _public_names(value.__mro__[1:], public), "members": _members(value)}
        can_be_made = inspect.isfunction(value.__init__) and typing.Protocol not in value.__bases__
        # These two take private objects, so no user can call them.
        can_be_made &= value.__name__ not in ("Game", "State")
        return facts | ({"parameters": _parameters(value)} if can_be_made else {})
    if callable(value):
        return {"kind": "function", "parameters": _parameters(value)}
    return {"kind": "constant", "value": repr(value)}


def _parameters(function, skip=0):
    found = {}
    for position, parameter in enumerate(list(inspect.signature(function).parameters.values())[skip:]):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            found["*" if parameter.kind is parameter.VAR_POSITIONAL else "**"] = {}
            continue
        facts = {"required": True} if parameter.default is parameter.empty else {"default": repr(parameter.default)}
        if parameter.kind is not parameter.KEYWORD_ONLY:
            facts["position"] = position
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            facts["by name"] = True
        found[parameter.name] = facts
    return found


def _settings(bot):
    """A spec gives settings only by name, after the game and the seed."""
    settings = _parameters(type(bot), skip=2)
    return {name: {key: facts[key] for key in facts if key != "position"} for name, facts in settings.items()}


def _package(cls):
    return cls.__module__.partition(".")[0]


def _own_classes(cls):
    """What a class inherits from a library is that library's to keep."""
    return [base for base in cls.__mro__ if _package(base) not in _LIBRARIES | sys.stdlib_module_names]


def _public_names(classes, public):
    names = []
    for cls in classes:
        if cls in public:
            names.append(public[cls])
        elif _package(cls) == "builtins" and cls is not object:
            names.append("None" if cls is type(None) else cls.__name__)
        elif _package(cls) in _LIBRARIES - {"pybind11_builtins"} or cls.__name__ in ("Enum", "Protocol"):
            names.append(f"{_package(cls)}.{cls.__name__}")
    return names


def _members(cls):
    """Fields and properties are both attributes, since a caller cannot tell them apart."""
    names = {name for base in _own_classes(cls) for name in (*vars(base), *inspect.get_annotations(base))}
    found = {}
    for name in names:
        if name.startswith("_"):
            continue
        if callable(member := getattr(cls, name, None)):
            takes_self = not isinstance(inspect.getattr_static(cls, name), staticmethod | classmethod)
            found[name] = {"kind": "method", "parameters": _parameters(member, skip=int(takes_self))}
        else:
            found[name] = {"kind": "attribute"}
    return found


# Objects and values


def _object(value, public):
    cls = type(value)
    facts = {"is a": _public_names(cls.__mro__, public)}
    if isinstance(value, enum.Enum):
        return facts | {"values": {name: member.value for name, member in cls.__members__.items()}}
    members = _members(cls)
    methods = {name: member for name, member in members.items() if member["kind"] == "method"}
    names = {*members, *getattr(value, "__dict__", ())} - set(methods)
    attributes = {name: getattr(value, name) for name in names if not name.startswith("_")}
    facts |= {"shape": _shape(attributes, public, maps=r"^\$\.options$"), "supports": _protocols(value)}
    # Those of an exported class are under its name.
    return facts if cls in public else facts | {"methods": methods}


def _protocols(value):
    own = _own_classes(type(value))
    found = [f"__{name}__" for name in _OPERATORS if any(f"__{name}__" in vars(base) for base in own)]
    # These can be had in several ways, so they are tried.
    trials = {
        "copy": copy.copy,
        "dataclass": dataclasses.asdict,
        "deepcopy": copy.deepcopy,
        "hash": hash,
        "pickle": lambda value: pickle.loads(pickle.dumps(value)),
    }
    for name, trial in trials.items():
        try:
            trial(value)
        except (TypeError, AttributeError, pickle.PickleError):
            continue
        found.append(name)
    return found


def _shape(value, public, maps):
    def name(value):
        if isinstance(value, enum.Enum):
            return "enum"
        return next(iter(_public_names(type(value).__mro__, public)), "object")

    return shape(value, maps=maps, name=name)


def _call(source, scope, public):
    try:
        value = eval(source, scope)
    except Exception as error:  # The comparison then names the call, and goes on to the others.
        return {"outcome": f"raises {error!r}"}
    if isinstance(value, Exception):
        # A narrower exception is still caught.
        return {"outcome": "returns", "is a": _public_names(type(value).__mro__, public)}
    return {"outcome": "returns", "shape": _shape(value, public, _VIEW_MAPS)}


# Packaging


def _packaging():
    hooks = (ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
    return {
        "distribution": PROJECT["name"],
        "extras": sorted(PROJECT["optional-dependencies"]),
        "scripts": sorted(entry_points("console_scripts")),
        "pre-commit hooks": re.findall(r"^- id: (\S+)", hooks, re.MULTILINE),
        "lexers": {name: _lexer(lexer) for name, lexer in entry_points("pygments.lexers").items()},
        "pytest plugins": {name: _pytest_plugin(plugin) for name, plugin in entry_points("pytest11").items()},
    }


def _lexer(lexer):
    tokens = {text: str(sort) for sort, text in lexer().get_tokens("gain 2 wood # why") if text.strip()}
    return {"name": lexer.name, "aliases": list(lexer.aliases), "filenames": list(lexer.filenames), "tokens": tokens}


def _pytest_plugin(plugin):
    """The options that it adds, and what pytest makes of a user's playthroughs with it."""
    options, outcomes = [], {}

    class Parser:
        def getgroup(self, *_, **__):
            return self

        def addoption(self, *names, **_):
            options.extend(names)

        def addini(self, name, *_, **__):
            options.append(name)

    class Watcher:
        def pytest_runtest_logreport(self, report):
            if report.when == "call":
                outcomes[report.nodeid] = report.outcome

    if hasattr(plugin, "pytest_addoption"):
        plugin.pytest_addoption(Parser())
    # The installed plugin may be another checkout's, and the run that started this one has options of its own.
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="")
    Path("pytest.ini").touch()
    status = pytest.main(["fair.play", "wrong.play"], plugins=[plugin, Watcher()])
    return {"options": options, "outcomes": outcomes, "status": int(status)}

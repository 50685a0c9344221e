"""What the tests share."""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import typer.testing

import bailli
from bailli.bots.seated import public_game
from bailli.cli.app import make_app
from bailli.core.public import inner_state
from bailli.core.rulebook import Rulebook
from bailli.core.shipped import disk_finder, shipped_games

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
BAZAAR = DATA / "bazaar.rules"
HARVEST = """
    game harvest
    players 2
    resource points
    action farm: gain 3 points
    action fish: gain 2 points
    play:
      repeat 2 times:
        each player: choose farm, fish
    rank by me.points
    """

# For slow tests of the engine. Most variants use no form that their base does not, but this one has an automa.
BASE_GAMES = [name for name, path in shipped_games().items() if Path(path).parent.name == name]
GAMES_OF_EVERY_FORM = [*BASE_GAMES, "caylus_solo"]

app = make_app()
# Typer's runner would build all the commands again for each of thousands of calls.
typer.testing._get_command = functools.cache(typer.testing._get_command)
load = functools.cache(bailli.load)


def player_counts(name):
    rules = Rulebook.read([shipped_games()[name]], disk_finder()).rules
    return range(rules.fewest_players, rules.most_players + 1)


def texts(state):
    return [str(move) for move in state.moves()]


def played(state, *moves):
    for move in moves:
        state.play(move)
    return state


def finished(state, most_decisions=10_000):
    """A copy, played on with moves that vary but depend only on the lists of moves."""
    state = state.copy()
    for decision in range(most_decisions):
        if state.is_over:
            break
        moves = state.moves()
        state.play(moves[decision * 7 % len(moves)])
    return state


def whole(state):
    """All that a state is: its history, its array and its moves."""
    return state.dump(), list(inner_state(state).position.slots), texts(state)


def oracle(game):
    cases = json.loads((DATA / "classics.json").read_text(encoding="utf-8"))["cases"]
    return next(case for case in cases if case["game"] == game)


def python(*arguments, env=None, **options):
    """Start a new interpreter that imports this checkout."""
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | (env or {})
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, *map(str, arguments)], env=environment, encoding="utf-8", **options)


def public(state):
    """An inner state, such as a table's, with the methods that users have."""
    return bailli.State(public_game(state.game), state)

"""The commands about a game's rules: `list` and `perft`."""

import sys
from typing import Annotated

import typer

from bailli.cli.common import (
    Backend,
    GameArgument,
    Json,
    Options,
    Players,
    Variants,
    print_json,
    reporting,
    say,
    settings,
)
from bailli.core import playouts
from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import read_rulebook
from bailli.core.shipped import listing_of, shipped_games
from dsl import limits
from dsl.diagnostics import counted


def list_games(wants_json: Json = False) -> None:
    """List the shipped games and variants."""
    found = [listing_of(name) for name in shipped_games()]
    if wants_json:
        print_json([{"name": r.name, "title": r.title, "players": [r.fewest_players, r.most_players]} for r in found])
        return
    names, titles = max(len(r.name) for r in found), max(len(r.title) for r in found)
    for rules in found:
        fewest = f"{rules.fewest_players} to " if rules.fewest_players < rules.most_players else ""
        say(f"{rules.name:{names}}  {rules.title:{titles}}  {fewest}{counted(rules.most_players, 'player')}")


def perft(
    game: GameArgument,
    depth: Annotated[int, typer.Argument(min=0, max=limits.DECISIONS, help="The longest sequences to count.")],
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    backend: Backend = "auto",
    wants_json: Json = False,
) -> None:
    """Count the sequences of moves of each length, chance included, to compare with another engine."""
    with reporting(wants_json):
        chosen = settings(options)
        counts, ran_on = playouts.perft(
            InnerGame(read_rulebook(game, variants), players, chosen, backend=backend), depth
        )
    if wants_json:
        print_json({"counts": counts, "backend": ran_on})
    else:
        for length, count in enumerate(counts, 1):
            say(f"{length:3}  {count}")
        say(f"Counted by the {ran_on} back end.", "dim", sys.stderr)

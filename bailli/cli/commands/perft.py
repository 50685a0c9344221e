"""`bailli perft`."""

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
    chosen_game,
    print_json,
    reporting,
)
from bailli.core import playouts
from bailli.terminal.console import say
from dsl import limits


def command(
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
        counts, ran_on = playouts.perft(chosen_game(game, variants, players, options, backend), depth)
    if wants_json:
        print_json({"counts": counts, "backend": ran_on})
    else:
        for length, count in enumerate(counts, 1):
            say(f"{length:3}  {count}")
        say(f"Counted by the {ran_on} back end.", "dim", sys.stderr)

"""`bailli graph`."""

from typing import Annotated

import typer

from bailli.cli.common import (
    Force,
    GameArgument,
    Json,
    Language,
    Options,
    Players,
    Variants,
    check_language,
    checked_suffix,
    chosen_game,
    deliver,
    reporting,
)
from bailli.documents.graph.build import graph_as_svg
from dsl.limits import room_to_recurse


def command(
    game: GameArgument,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="An .svg file.")] = None,
    language: Language = "en",
    force: Force = False,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Draw the boards and the flow of play as SVG, on standard output or in a file."""
    if output is not None:
        checked_suffix(output, (".svg",))
    with reporting(wants_json), room_to_recurse():
        loaded = chosen_game(game, variants, players, options, "python")
        check_language(language, loaded)
        deliver(graph_as_svg(loaded, language), output, force, wants_json)

"""`bailli aid`."""

import sys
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
from bailli.documents.aid.as_html import as_html
from bailli.documents.aid.as_markdown import as_markdown
from bailli.documents.aid.build import make_aid, unused_glosses
from bailli.terminal.console import show
from dsl.limits import room_to_recurse


def command(
    game: GameArgument,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="An .html or .md file.")] = None,
    language: Language = "en",
    force: Force = False,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Write the player aid from the rules: Markdown on standard output, or a file to print."""
    is_html = output is not None and checked_suffix(output, (".html", ".md")) == ".html"
    with reporting(wants_json), room_to_recurse():
        loaded = chosen_game(game, variants, players, options, "python")
        check_language(language, loaded)
        show(unused_glosses(loaded, language), sys.stderr)
        made = make_aid(loaded, language, any_count=players is None)
        deliver(as_html(made) if is_html else as_markdown(made), output, force, wants_json)

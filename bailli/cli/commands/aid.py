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
from bailli.documents.aid.build import make_aid, unused_glosses, wanted_descriptions
from bailli.documents.aid.rulebook import as_rulebook
from bailli.terminal.console import say, show
from dsl.diagnostics import counted
from dsl.limits import room_to_recurse

_MOST_OFFERED = 10


def command(
    game: GameArgument,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="An .html or .md file.")] = None,
    language: Language = "en",
    changes_only: Annotated[bool, typer.Option("--changed", help="Only what a variant changes.")] = False,
    full: Annotated[bool, typer.Option("--full", help="A rulebook, with components, a picture and examples.")] = False,
    force: Force = False,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Write the player aid from the rules: Markdown on standard output, or a file to print."""
    is_html = output is not None and checked_suffix(output, (".html", ".md")) == ".html"
    if full and changes_only:
        raise typer.BadParameter("choose either --full or --changed")
    with reporting(wants_json), room_to_recurse():
        loaded = chosen_game(game, variants, players, options, "python")
        check_language(language, loaded)
        show(unused_glosses(loaded, language), sys.stderr)
        made = make_aid(loaded, language, any_count=players is None, changes_only=changes_only)
        made = as_rulebook(made, loaded) if full else made
        deliver(as_html(made) if is_html else as_markdown(made), output, force, wants_json)
        if wanted := wanted_descriptions(made, loaded.rules):
            _offer_descriptions(wanted)


def _offer_descriptions(wanted: list[str]) -> None:
    lines = [
        f"The aid shows part of {counted(len(wanted), 'rule')} as you wrote it, for want of a plain sentence:",
        *(f"  {line}" for line in wanted[:_MOST_OFFERED]),
        *[f"  and {len(wanted) - _MOST_OFFERED} more"] * (len(wanted) > _MOST_OFFERED),
        'To use your own words, make a text the first line under one, as in "Take a card, and score it."',
    ]
    for line in lines:
        say(line, stream=sys.stderr)

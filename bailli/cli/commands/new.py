"""`bailli new`."""

from typing import Annotated

import typer

from bailli.authoring.new_game import Draft, game_files, variant_files
from bailli.authoring.starters import files_like
from bailli.cli.common import Json, Options, Players, Variants, chosen_rules, print_json, reporting, settings
from bailli.core.inner_game import InnerGame
from bailli.core.platforms import shell_argument
from bailli.terminal.console import say
from dsl.diagnostics import listing


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The game's name, which is also its new folder.")],
    base: Annotated[
        str | None, typer.Option("--from", metavar="GAME", help="Make a variant of this game: a name or a path.")
    ] = None,
    like: Annotated[
        str | None,
        typer.Option(metavar="KIND", help="Start from a copy of a shipped game: its name, or a kind such as tiles."),
    ] = None,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Make a folder with a small working game, or a variant, and scenarios that pass."""
    if base is None and (players is not None or options or variants):
        raise typer.BadParameter("--players, --option and --with are for a variant: add --from GAME")
    if base is not None and like is not None:
        raise typer.BadParameter("--from makes a variant and --like makes a copy: use one of them")
    with reporting(wants_json):
        draft = Draft.named(name)
        if like is not None:
            files = files_like(draft, like)
        elif base is None:
            files = game_files(draft)
        else:
            chosen = settings(options)
            files = variant_files(draft, InnerGame(chosen_rules(base, variants), players, chosen), chosen)
        draft.write(files)
    folder = shell_argument(draft.folder)
    watch = f"bailli run {shell_argument(draft.play_file)}" if like is None else f"bailli play {folder}"
    steps = [f"bailli test {folder}", watch, f"bailli check {folder}"]
    if base is not None:
        steps.append(f"bailli diff {shell_argument(base)} {folder}")
    steps.append(f"bailli test {folder} --coverage --data")
    if wants_json:
        print_json({"name": draft.name, "folder": draft.folder, "files": list(files), "next": steps})
        return
    say(f"Made {listing(list(files), most=4)}.", "green")
    say("Edit them, and try:")
    for step in steps:
        say(f"  {step}")

"""`bailli new`."""

from typing import Annotated

import typer

from bailli.authoring.new_game import Draft, game_files, variant_files
from bailli.cli.common import Json, Options, Players, Variants, chosen_rules, print_json, reporting, settings
from bailli.core.inner_game import InnerGame
from bailli.core.platforms import shell_argument
from bailli.terminal.console import say


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The game's name, which is also its new folder.")],
    base: Annotated[
        str | None, typer.Option("--from", metavar="GAME", help="Make a variant of this game: a name or a path.")
    ] = None,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Make a folder with a small working game, or a variant, and scenarios that pass."""
    if base is None and (players is not None or options or variants):
        raise typer.BadParameter("--players, --option and --with are for a variant: add --from GAME")
    with reporting(wants_json):
        draft = Draft.named(name)
        if base is None:
            files = game_files(draft)
        else:
            chosen = settings(options)
            files = variant_files(draft, InnerGame(chosen_rules(base, variants), players, chosen), chosen)
        draft.write(files)
    folder = shell_argument(draft.folder)
    steps = [f"bailli test {folder}", f"bailli run {shell_argument(draft.play_file)}", f"bailli check {folder}"]
    if base is not None:
        steps.append(f"bailli diff {shell_argument(base)} {folder}")
    steps.append(f"bailli test {folder} --coverage --data")
    if wants_json:
        print_json({"name": draft.name, "folder": draft.folder, "files": list(files), "next": steps})
        return
    say(f"Made {draft.rules_file} and {draft.play_file}.", "green")
    say("Edit them, and try:")
    for step in steps:
        say(f"  {step}")

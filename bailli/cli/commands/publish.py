"""`bailli publish`."""

import sys
from typing import Annotated

import typer

from bailli.cli.common import (
    GameArgument,
    Json,
    Options,
    Players,
    Variants,
    as_json,
    chosen_rules,
    print_json,
    reporting,
    settings,
)
from bailli.core.files import check_folder, write_folder
from bailli.core.inner_game import InnerGame
from bailli.site.publishing import site_files
from bailli.site.runtime import PYODIDE_ADDRESS, PYODIDE_VERSION
from bailli.terminal.console import say, show
from dsl.pictures import unusable
from interpreter.secrecy import has_secrets


def command(
    game: GameArgument,
    output: Annotated[str, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write the site.")],
    editor: Annotated[bool, typer.Option("--editor", help="Put the rules beside the table, to edit.")] = False,
    pyodide: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Copy Pyodide in from here, so that no other host is asked.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Write a static site on which anyone can play the game in a browser."""
    chosen = settings(options)
    with reporting(wants_json):
        check_folder(output, overwrite=force)
        loaded = InnerGame(chosen_rules(game, variants), players, chosen, backend="python")
        keeps_secrets, warnings = has_secrets(loaded.engine), unusable(loaded.rules, in_sheets=True)
        typed = {setting.name.text: setting.written for setting in chosen}
        if sys.stderr.isatty():
            say("Getting the libraries with pip…", stream=sys.stderr)
        files = site_files(loaded, players, typed, pyodide, has_editor=editor)
        write_folder(output, files.items(), overwrite=force)
    size = sum(map(len, files.values()))
    if wants_json:
        site = {"folder": output, "bytes": size, "pyodide": None if pyodide is not None else PYODIDE_ADDRESS}
        print_json({**site, "has_secrets": keeps_secrets, "diagnostics": as_json(warnings)})
        return
    show(warnings, sys.stderr)
    say(f"Wrote {output} ({size / 1e6:.1f} MB). Put it on any file host.", "green")
    say(f"To try it, run `python -m http.server` in {output}, and open http://localhost:8000/")
    if pyodide is None:
        say(f"The page loads Pyodide {PYODIDE_VERSION} from {PYODIDE_ADDRESS}. To copy it in instead, use --pyodide.")
    say(f"Visitors can read the rule files{', each CSV sheet whole, and the scenarios' * editor}.")
    if keeps_secrets:
        say("This game has secrets, and a static site cannot keep them from a determined player.", "yellow")
        say("To play from several places with secrets that hold, use `bailli serve`.", "yellow")

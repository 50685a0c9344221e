"""`bailli check`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bailli.authoring.sarif import sarif
from bailli.cli.checking import Check
from bailli.cli.common import Json, Options, Players, Variants, as_json, print_json, settings

_SECONDS = 10.0
_MOST_SECONDS = 7 * 24 * 3600


def command(
    games: Annotated[list[str], typer.Argument(metavar="GAME...", help="Shipped games' names, files or folders.")],
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    fix: Annotated[bool, typer.Option("--fix", help="Apply the hints that have only one reading.")] = False,
    deep: Annotated[bool, typer.Option("--deep", help="Also play the game, in search of faults.")] = False,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help=f"How long --deep plays each game; {_SECONDS:g} by default.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where --deep saves a playthrough of each finding.")
    ] = None,
    skip_unused_sheets: Annotated[
        bool, typer.Option("--skip-unused-sheets", help="Pass over a sheet that no game reads.")
    ] = False,
    wants_json: Json = False,
    wants_sarif: Annotated[bool, typer.Option("--sarif", help="Print one SARIF document, and nothing else.")] = False,
) -> None:
    """Find the mistakes in a game's rules, at every number of players that it allows."""
    if wants_json and wants_sarif:
        raise typer.BadParameter("choose either --json or --sarif")
    if not deep and (seconds is not None or out is not None):
        raise typer.BadParameter("--seconds and --out go with --deep")
    if seconds is not None and not 0 < seconds <= _MOST_SECONDS:
        raise typer.BadParameter(f"give a time above 0 and up to {_MOST_SECONDS:,}", param_hint="--seconds")
    check = Check(players, lambda: settings(options), variants or (), fix, (seconds or _SECONDS) if deep else None, out)
    found = check.run(games, is_text=not wants_json and not wants_sarif, skip_unused_sheets=skip_unused_sheets)
    if wants_json:
        extras = ({"deep": found.searches} if deep else {}) | ({"fixed": [*map(asdict, found.fixed)]} if fix else {})
        print_json({"diagnostics": as_json(found.diagnostics)} | extras)
    elif wants_sarif:
        print_json(sarif(list(dict.fromkeys(found.diagnostics))))
    raise typer.Exit(found.status)

"""`bailli check`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from bailli.analysis.deep.check import run_deep
from bailli.authoring.diagnosis import diagnose
from bailli.authoring.fixing import Change, Outcome, fix_game
from bailli.authoring.included_files import games_of
from bailli.authoring.sarif import sarif
from bailli.cli.common import Json, Options, Players, Variants, as_json, print_json, settings
from bailli.core.errors import RulesError
from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import read_with_tried_hints
from bailli.core.shipped import disk_finder
from bailli.terminal.console import say, show
from dsl.diagnostics import Diagnostic, Faulty, counted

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
    is_text = not wants_json and not wants_sarif
    found: list[Diagnostic] = []
    searches: list[object] = []
    fixed: list[Change] = []
    wholes = (whole for given in games for whole in games_of(given, skip_unused_sheets=skip_unused_sheets))
    for game in dict.fromkeys(wholes):
        outcome, loaded = Outcome(), list[InnerGame]()
        try:
            chosen = settings(options)
            paths = [disk_finder().typed(name) for name in (game, *(variants or ()))]
            outcome = fix_game(paths) if fix else outcome
            diagnostics, loaded = diagnose(read_with_tried_hints(paths, disk_finder()), players, chosen)
        except Faulty as error:
            diagnostics = error.diagnostics
        diagnostics = [*outcome.problems, *map(outcome.explained, diagnostics)]
        fixed += outcome.changes
        summary: list[str] = []
        if deep and not _errors(diagnostics):
            try:
                result = run_deep(loaded, seconds or _SECONDS, out, is_text and sys.stderr.isatty())
            except (Faulty, RulesError) as error:
                diagnostics += error.diagnostics
            else:
                texts = loaded[0].rules.texts
                diagnostics += [finding for finding in result.diagnostics if not finding.is_allowed(texts)]
                summary = result.summary
                searches.append(result.to_json())
        diagnostics = [d if d.hint else replace(d, hint=f"`bailli explain {d.code}` says more") for d in diagnostics]
        found += diagnostics
        if is_text:
            _tell(game, outcome.changes, diagnostics, summary)
    if wants_json:
        extras = ({"deep": searches} if deep else {}) | ({"fixed": [*map(asdict, fixed)]} if fix else {})
        print_json({"diagnostics": as_json(found)} | extras)
    elif wants_sarif:
        print_json(sarif(list(dict.fromkeys(found))))
    raise typer.Exit(int(_errors(found) > 0))


def _errors(diagnostics: Sequence[Diagnostic]) -> int:
    return sum(diagnostic.severity == "error" for diagnostic in diagnostics)


def _tell(game: str, changes: Sequence[Change], diagnostics: Sequence[Diagnostic], summary: Sequence[str]) -> None:
    for change in changes:
        say(f"{change.file}:{change.line}: fixed {change.code}", "bold")
        say(f"  - {change.old}", "red")
        say(f"  + {change.new}", "green")
        say()
    show(diagnostics)
    for line in summary:
        say(line)
    errors = _errors(diagnostics)
    counts = [counted(n, noun) for n, noun in ((errors, "error"), (len(diagnostics) - errors, "warning")) if n]
    lines = len({(change.file, change.line) for change in changes})
    told = ", ".join(counts) or "no problems found"
    told = f"{counted(lines, 'line')} fixed; {told}" if changes else told
    say(f"{game}: {told}", "red" if errors else "yellow" if counts else "green")

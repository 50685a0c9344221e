"""The `check` and `explain` commands."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bailli.authoring.codes import explanations
from bailli.authoring.included_files import games_of
from bailli.authoring.sarif import sarif
from bailli.cli.common import (
    Json,
    Options,
    Players,
    Variants,
    as_json,
    print_json,
    say,
    settings,
    show,
)
from bailli.core.errors import RulesError
from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import read_rulebook
from dsl.diagnostics import Code, Diagnostic, Faulty, counted, listing
from dsl.lint.failing_constants import some_constant_fails

_SECONDS = 10.0
_MOST_SECONDS = 7 * 24 * 3600


def check(
    games: Annotated[list[str], typer.Argument(metavar="GAME...", help="Shipped games' names, files or folders.")],
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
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
    wholes = (whole for given in games for whole in games_of(given, skip_unused_sheets=skip_unused_sheets))
    for game in dict.fromkeys(wholes):
        diagnostics, loaded = _diagnose(game, players, options, variants)
        summary: list[str] = []
        if deep and not _errors(diagnostics):
            from bailli.analysis.deep.check import run_deep

            try:
                result = run_deep(loaded, seconds or _SECONDS, out, is_text and sys.stderr.isatty())
            except (Faulty, RulesError) as error:
                diagnostics += error.diagnostics
            else:
                texts = loaded[0].rulebook.rules.texts
                diagnostics += [finding for finding in result.diagnostics if not finding.is_allowed(texts)]
                summary = result.summary
                searches.append(result.to_json())
        diagnostics = [d if d.hint else replace(d, hint=f"`bailli explain {d.code}` says more") for d in diagnostics]
        found += diagnostics
        if is_text:
            _tell(game, diagnostics, summary)
    if wants_json:
        print_json({"diagnostics": as_json(found)} | ({"deep": searches} if deep else {}))
    elif wants_sarif:
        print_json(sarif(list(dict.fromkeys(found))))
    raise typer.Exit(int(_errors(found) > 0))


def _errors(diagnostics: Sequence[Diagnostic]) -> int:
    return sum(diagnostic.severity == "error" for diagnostic in diagnostics)


def _tell(game: str, diagnostics: Sequence[Diagnostic], summary: Sequence[str]) -> None:
    show(diagnostics)
    for line in summary:
        say(line)
    errors = _errors(diagnostics)
    counts = [counted(n, noun) for n, noun in ((errors, "error"), (len(diagnostics) - errors, "warning")) if n]
    say(f"{game}: {', '.join(counts) or 'no problems found'}", "red" if errors else "yellow" if counts else "green")


def _diagnose(
    game: str, players: int | None, options: list[str] | None, variants: list[str] | None
) -> tuple[list[Diagnostic], list[InnerGame]]:
    """Also gives the game at each number of players for which it loads."""
    try:
        chosen, book = settings(options), read_rulebook(game, variants)
    except Faulty as error:
        return error.diagnostics, []
    counts = range(book.rules.fewest_players, book.rules.most_players + 1) if players is None else [players]
    found: dict[object, tuple[Diagnostic, list[int]]] = {}
    loaded = []
    for count in counts:
        try:
            bound = InnerGame(book, count, chosen)
            # Compiling finds only what is too large, which shows with the most players, and constants that fail.
            compiles = count == counts[-1] or some_constant_fails(bound.machine.engine.binding)
            diagnostics = bound.warnings if compiles else list(bound.binding_warnings)
            loaded.append(bound)
        except Faulty as error:
            diagnostics = error.diagnostics
        for diagnostic in diagnostics:
            found.setdefault((diagnostic.span, diagnostic.code), (diagnostic, []))[1].append(count)
    return [
        diagnostic if len(seen) == len(counts) or diagnostic in book.rules.warnings else diagnostic.noting(_with(seen))
        for diagnostic, seen in found.values()
    ], loaded


def _with(counts: list[int]) -> str:
    first, *others = counts
    return f"this is with {counted(first, 'player')}" + (f", and with {listing([*map(str, others)])}" if others else "")


def explain(
    code: Annotated[str | None, typer.Argument(metavar="[CODE]", help="Such as E0201; none lists them all.")] = None,
) -> None:
    """Say what a diagnostic's code means, with a wrong and a right example."""
    if code is None:
        lines = [f"{entry.code}  {entry.title}" for entry in explanations().values()]
    elif wanted := _codes_like(code):
        lines = [line for each in wanted for line in explanations()[each].lines()][:-1]
    else:
        raise typer.BadParameter(f"there is no code {code!r}: `bailli explain` lists them all", param_hint="CODE")
    for line in lines:
        say(line)


def _codes_like(typed: str) -> list[Code]:
    """As in a message, in small letters, or without its letter or its first zero."""
    found = re.fullmatch(r"(?:ERROR|WARNING)?\[?([EW]?)0?([0-9]{3,4})\]?:?", typed.strip().upper())
    return [code for code in Code if found and code.startswith(found[1]) and int(code[1:]) == int(found[2])]


def register(app: typer.Typer) -> None:
    app.command()(check)
    app.command()(explain)

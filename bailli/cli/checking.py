"""The `check` command."""

from typing import Annotated

import typer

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
from bailli.cli.games import read_rulebook
from dsl.diagnostics import Diagnostic, Faulty, counted


def check(
    games: Annotated[list[str], typer.Argument(metavar="GAME...", help="Shipped games' names, or paths.")],
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Find the mistakes in a game's rules, at every number of players that it allows."""
    found: list[Diagnostic] = []
    for game in games:
        diagnostics = _diagnose(game, players, options, variants)
        found += diagnostics
        if not wants_json:
            show(diagnostics)
            errors = sum(diagnostic.severity == "error" for diagnostic in diagnostics)
            counts = [counted(n, noun) for n, noun in ((errors, "error"), (len(diagnostics) - errors, "warning")) if n]
            say(f"{game}: {', '.join(counts) or 'no problems found'}", "red" if errors else "green")
    if wants_json:
        print_json({"diagnostics": as_json(found)})
    raise typer.Exit(int(any(diagnostic.severity == "error" for diagnostic in found)))


def _diagnose(
    game: str, players: int | None, options: list[str] | None, variants: list[str] | None
) -> list[Diagnostic]:
    try:
        chosen, book = settings(options), read_rulebook(game, variants)
    except Faulty as error:
        return error.diagnostics
    counts = range(book.rules.fewest_players, book.rules.most_players + 1) if players is None else [players]
    found: dict[object, tuple[Diagnostic, list[int]]] = {}
    for count in counts:
        try:
            bound = book.game(count, chosen)
            # Only sizes depend on the players beyond the constants, and sizes are largest at an end.
            diagnostics = bound.warnings if count == counts[-1] else list(bound._warnings)
        except Faulty as error:
            diagnostics = error.diagnostics
        for diagnostic in diagnostics:
            found.setdefault((diagnostic.span, diagnostic.code), (diagnostic, []))[1].append(count)
    return [
        diagnostic if len(seen) == len(counts) else diagnostic.noting(f"this is with {counted(seen[0], 'player')}")
        for diagnostic, seen in found.values()
    ]


def register(app: typer.Typer) -> None:
    app.command()(check)

"""The commands about a game's rules: `list`, `check` and `perft`."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from bailli.cli.common import (
    Backend,
    GameArgument,
    Json,
    Options,
    Players,
    Variants,
    as_json,
    print_json,
    reporting,
    say,
    settings,
    show,
)
from bailli.loading import Rulebook
from bailli.shipped import disk_finder, shipped_games, summary
from dsl import limits
from dsl.diagnostics import Diagnostic, Faulty, counted


def read_rulebook(game: str, variants: Sequence[str] | None) -> Rulebook:
    finder = disk_finder()
    return Rulebook.read([finder.typed(name) for name in (game, *(variants or ()))], finder)


def list_games(wants_json: Json = False) -> None:
    """List the shipped games and variants."""
    found = [summary(name) for name in shipped_games()]
    if wants_json:
        print_json([{"name": r.name, "title": r.title, "players": [r.fewest_players, r.most_players]} for r in found])
        return
    names, titles = max(len(r.name) for r in found), max(len(r.title) for r in found)
    for rules in found:
        fewest = f"{rules.fewest_players} to " if rules.fewest_players < rules.most_players else ""
        say(f"{rules.name:{names}}  {rules.title:{titles}}  {fewest}{counted(rules.most_players, 'player')}")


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


def perft(
    game: GameArgument,
    depth: Annotated[int, typer.Argument(min=0, max=limits.DECISIONS, help="The longest sequences to count.")],
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    backend: Backend = "auto",
    wants_json: Json = False,
) -> None:
    """Count the sequences of moves of each length, chance included, to compare with another engine."""
    with reporting(wants_json):
        chosen = settings(options)
        counts, ran_on = read_rulebook(game, variants).game(players, chosen, backend=backend)._perft(depth)
    if wants_json:
        print_json({"counts": counts, "backend": ran_on})
    else:
        for length, count in enumerate(counts, 1):
            say(f"{length:3}  {count}")
        say(f"Counted by the {ran_on} back end.", "dim", sys.stderr)

"""What `check` finds beyond loading a game: the faults at each number of players."""

from collections.abc import Sequence

from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import Rulebook
from dsl import pictures
from dsl.diagnostics import Diagnostic, Faulty, counted, listing
from dsl.front_end import Setting
from dsl.lint.failing_constants import some_constant_fails


def diagnose(
    book: Rulebook, players: int | None, chosen: Sequence[Setting]
) -> tuple[list[Diagnostic], list[InnerGame]]:
    """At every number of players, unless one is given. Also gives the game at each number for which it loads."""
    counts = range(book.rules.fewest_players, book.rules.most_players + 1) if players is None else [players]
    found: dict[object, tuple[Diagnostic, list[int]]] = {}
    loaded = []
    for count in counts:
        try:
            bound = InnerGame(book, count, chosen)
            # Compiling is slow, and finds only two things: a game too large at the most players, and failing constants.
            compiles = count == counts[-1] or some_constant_fails(bound.engine.binding)
            diagnostics = bound.warnings if compiles else list(bound.binding_warnings)
            loaded.append(bound)
        except Faulty as error:
            diagnostics = error.diagnostics
        for diagnostic in diagnostics:
            found.setdefault((diagnostic.span, diagnostic.code), (diagnostic, []))[1].append(count)
    by_count = [
        diagnostic if len(seen) == len(counts) or diagnostic in book.rules.warnings else diagnostic.noting(_with(seen))
        for diagnostic, seen in found.values()
    ]
    return [*by_count, *pictures.unusable(book.rules, in_sheets=False)], loaded


def _with(counts: list[int]) -> str:
    first, *others = counts
    return f"this is with {counted(first, 'player')}" + (f", and with {listing([*map(str, others)])}" if others else "")

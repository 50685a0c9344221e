"""Warn of what is legal but suspect. Takes rules that have no error, and changes nothing in them.

A warning that is often wrong gets ignored, so each of these stays silent when in doubt.
"""

from collections.abc import Collection, Iterator

from dsl import model
from dsl.diagnostics import Diagnostic
from dsl.lint import labels, leaks, unused
from dsl.lint.changing_loops import changing_loops
from dsl.lint.economy import Economy
from dsl.lint.exits import Exits
from dsl.lint.pile_order import PileOrder


def warnings(rules: model.Rules, top_files: Collection[str]) -> Iterator[Diagnostic]:
    """`top_files` are those of the last layer: what a variant leaves idle in its base is nobody's mistake."""
    exits, economy = Exits(), Economy(rules)
    idle = [*unused.declarations(rules, economy.gained), *unused.routines(rules), *exits.unreachable(rules)]
    yield from (found for found in idle if found.file in top_files)
    yield from economy.never_gained()
    yield from labels.missing(rules)
    yield from leaks.leaks(rules, exits)
    yield from PileOrder(rules).warnings()
    yield from changing_loops(rules)

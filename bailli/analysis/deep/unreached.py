"""Warn of the actions and the thresholds rows that no search reached."""

from collections.abc import Iterator, Sequence

from bailli.analysis.deep.search import Search
from dsl import model
from dsl.diagnostics import Code, Diagnostic, listing
from interpreter.codebook import Point, PointKind


def unreached(searches: Sequence[Search]) -> list[Diagnostic]:
    """A rule counts as reached if it was at any number of players. For a variant, only its own files count."""
    referees = [search.referee for search in searches if search.referee]
    if not referees:
        return []
    rules = referees[0].machine.rules
    reached = set().union(*(referee.reached() for referee in referees))
    notes = ["a fault may be what bars the way to it"] if any(referee.findings for referee in referees) else []
    if all(search.is_exhaustive for search in searches):
        counts = [str(search.game.players) for search in searches]
        players = f"{listing(counts, 'or')} player{'' if counts == ['1'] else 's'}"
        verb, hint = "is never", "check the conditions that lead to it, or remove it"
        notes.insert(0, f"every position was searched, with {players} and these options")
    else:
        verb, hint = "was never", "search for longer with `--seconds`, or write a scenario that reaches it"
        notes.insert(0, "not every position was searched, so it may only be rare")
    return [
        Diagnostic(point.span, Code.NEVER_REACHED, message.format(verb), hint, tuple(notes)).quoting(rules.texts)
        for point, message in sorted(dict(_rules(rules)).items(), key=lambda item: item[0].span)
        if point not in reached and point.span.file in rules.own_files
    ]


def _rules(rules: model.Rules) -> Iterator[tuple[Point, str]]:
    for routine in rules.all_routines:
        if routine.word == "action" and not routine.implied:
            yield Point("action", routine.span), f"the action `{routine.name}` {{}} played"
    for formula in rules.formulas:
        if isinstance(formula, model.Thresholds):
            yield from ((Point(PointKind.ROW, row.span), "this thresholds row {} reached") for row in formula.rows)

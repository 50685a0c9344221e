"""Results as lines for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from bailli.simulation import contrasting, telling
from bailli.simulation.comparing import Comparison
from bailli.simulation.summary import Summary
from dsl.diagnostics import counted
from dsl.source import printable

_WIDTH = 100
_MOST_COLUMNS = 3
_MOST_ACTIONS = 25
_MOST_MEMBERS = 6
_MOST_PROBLEMS = 3


def summary_lines(summary: Summary) -> Iterator[str]:
    yield f"{summary.title}: {telling.conditions(summary)}"
    yield ""
    for finding in telling.findings(summary):
        yield from _wrapped(finding)
    if summary.finished:
        for table in (*telling.standings(summary), telling.spreads(summary)):
            yield from _table(table)
        for title, used in telling.usages(summary):
            most = _MOST_MEMBERS if used[0].kind else _MOST_ACTIONS
            yield from _table(telling.usage_table(summary, title, used[:most]))
            if len(used) > most:
                yield f"and {len(used) - most} more, which --report and --json list"
        for sentence in telling.never_used(summary, _MOST_ACTIONS):
            yield from ("", *_wrapped(sentence))
    yield from _saved(summary)
    yield from _footer(summary)


def comparison_lines(summaries: Sequence[Summary], comparisons: Sequence[Comparison]) -> Iterator[str]:
    yield f"Each version: {telling.conditions(summaries[0])}"
    head, rows = contrasting.side_by_side(summaries)
    for first in range(1, len(head), _MOST_COLUMNS):
        shown, *below = ([cells[0], *cells[first : first + _MOST_COLUMNS]] for cells in (head, *rows))
        yield from _table(telling.Table(shown, below))
    for comparison in comparisons:
        yield from ("", contrasting.verdict(comparison))
        for sentence in (*contrasting.change_sentences(comparison), *contrasting.noise_sentences(comparison)):
            yield from _wrapped(sentence, "  ")
    if fairness := list(contrasting.fairness(summaries)):
        yield from ("", "Is each version fair?")
        for sentence in fairness:
            yield from _wrapped(sentence, "  ")
    for summary in summaries:
        if trouble := telling.troubles(summary):
            yield from ("", *_wrapped(f"{summary.name}: {trouble}"))
            yield from _saved(summary)
    yield from _footer(summaries[0], contrasting.correction(comparisons))


def _saved(summary: Summary) -> Iterator[str]:
    if not summary.saved:
        return
    problems: dict[str, str] = {}
    for saved in summary.saved:
        problems.setdefault(saved.problem, saved.path)
    yield ""
    yield f"Saved as playthroughs: {len(summary.saved):,} of {counted(summary.unfinished + summary.errors, 'game')}."
    for problem, path in list(problems.items())[:_MOST_PROBLEMS]:
        yield f"{path}:"
        yield from (f"  {line}" for line in problem.split("\n"))


def _footer(summary: Summary, *notes: str) -> Iterator[str]:
    yield ""
    yield f"Brackets hold {telling.CONFIDENCE} confidence intervals."
    yield from notes
    if set(summary.bots) == {"random"}:
        yield telling.RANDOM_PLAY
    yield f"Played in {summary.seconds:,.1f} seconds by the {summary.backend} back end."


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=2 * indent, break_on_hyphens=False)


def _table(table: telling.Table) -> Iterator[str]:
    """Widths are in the terminal's cells, of which some letters take two."""
    rows = [[printable(cell) for cell in row] for row in (table.head, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    yield ""
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        yield "  ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])])

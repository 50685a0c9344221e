"""Results as lines for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from bailli.analysis.simulation import answers, comparison_text, summary_text, verdicts
from bailli.analysis.simulation.comparison import Comparison
from bailli.analysis.simulation.findings import findings_of, news
from bailli.analysis.simulation.summary import Summary
from dsl.diagnostics import counted
from dsl.source import printable

_WIDTH = 100
_MOST_COLUMNS = 3
_MOST_ACTIONS = 25
_MOST_MEMBERS = 6
_MOST_PROBLEMS = 3
_MOST_SOURCES = 8


def summary_lines(summary: Summary) -> Iterator[str]:
    yield f"{summary.title}: {summary_text.conditions(summary)}"
    yield from _section("How far to trust this", answers.trust([summary]))
    yield from _left_out(summary)
    ranked = [f"{rank}. {finding.text}" for rank, finding in enumerate(findings_of(summary), 1)]
    yield from _section("Is anything broken?", [*ranked, *answers.what_was_sought(summary, has_findings=bool(ranked))])
    yield ""
    for sentence in (*summary_text.outcomes(summary), *answers.story(summary)):
        yield from _wrapped(sentence)
    if summary.finished:
        for table in (*summary_text.standings(summary), summary_text.spreads(summary), *answers.own_measures(summary)):
            yield from _table(table)
        for title, sources in answers.point_sources(summary):
            yield from _table(answers.source_table(title, sources, _MOST_SOURCES))
        if answers.measured_worths(summary):
            yield from _table(answers.worth_table(summary, _MOST_SOURCES))
        for title, used in summary_text.usages(summary):
            most = _MOST_MEMBERS if used[0].kind else _MOST_ACTIONS
            yield from _table(summary_text.usage_table(summary, title, used[:most]))
            if len(used) > most:
                yield f"and {len(used) - most} more, which --report and --json list"
        for sentence in summary_text.never_used(summary, _MOST_ACTIONS):
            yield from ("", *_wrapped(sentence))
    yield from _saved(summary)
    yield from _footer(summary)


def comparison_lines(
    summaries: Sequence[Summary], comparisons: Sequence[Comparison], settled: verdicts.Verdicts
) -> Iterator[str]:
    yield f"Each version: {summary_text.conditions(summaries[0])}"
    yield from _section("How far to trust this", answers.trust(summaries))
    yield from _section("The answer", settled.sentences())
    if settled.fair_price and settled.fair_price.prices:
        yield from _table(verdicts.price_table(settled.fair_price))
    yield from _section("Is anything broken?", news(summaries))
    head, rows = comparison_text.side_by_side(summaries)
    for first in range(1, len(head), _MOST_COLUMNS):
        shown, *below = ([cells[0], *cells[first : first + _MOST_COLUMNS]] for cells in (head, *rows))
        yield from _table(summary_text.TextTable(shown, below))
    for sentence in comparison_text.caveats(summaries, comparisons):
        yield from ("", *_wrapped(sentence))
    for comparison in comparisons:
        yield from ("", comparison_text.verdict(comparison))
        for sentence in (*comparison_text.change_sentences(comparison), *comparison_text.noise_sentences(comparison)):
            yield from _wrapped(sentence, "  ")
    if fairness := list(comparison_text.fairness(summaries)):
        yield from ("", "Is each version fair?")
        for sentence in fairness:
            yield from _wrapped(sentence, "  ")
    for summary in summaries:
        if trouble := summary_text.troubles(summary):
            yield from ("", *_wrapped(f"{summary.name}: {trouble}"))
            yield from _saved(summary)
    yield from _footer(summaries[0], comparison_text.correction(comparisons))


def _section(title: str, sentences: Iterable[str]) -> Iterator[str]:
    if lines := [line for sentence in sentences for line in _wrapped(sentence, "  ")]:
        yield from ("", title, *lines)


def _left_out(summary: Summary) -> Iterator[str]:
    yield from _section(
        f"Left out: {counted(len(summary.left_out), 'file')}",
        (f"{each.file}: {each.reason}" for each in summary.left_out),
    )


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
    yield f"Brackets hold {summary_text.CONFIDENCE} confidence intervals."
    yield from notes
    if 0 < summary.story.games < summary.finished:
        yield f"Turns, endings, leads and the sources of points are of the first {summary.story.games:,} games."
    yield f"Played in {summary.seconds:,.1f} seconds by the {summary.backend} back end."


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=2 * indent, break_on_hyphens=False)


def _table(table: summary_text.TextTable) -> Iterator[str]:
    """Widths are in the terminal's cells, of which some letters take two."""
    rows = [[printable(cell) for cell in row] for row in (table.head, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    yield ""
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        yield "  ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])])

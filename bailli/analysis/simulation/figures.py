"""Which plots the report shows of a study, and their captions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from bailli.analysis.simulation import comparison_text, plots, summary_text
from bailli.analysis.simulation.comparison import RATE, USES, Comparison
from bailli.analysis.simulation.summary import Standing, Summary, Usage

_MOST_PLOTTED = 20
_FEWEST_USES_PLOTTED = 0.25  # a game, of all the rows of a plot together


class Figure(NamedTuple):
    caption: str
    svg: Markup


def has_scores(summaries: Sequence[Summary]) -> bool:
    return any(map(summary_text.is_scored, summaries))


def wins(summaries: Sequence[Summary], even: float | None) -> Iterator[Figure]:
    groupings = _groupings(summaries)
    rates = (standing.win_rate for series in groupings.values() for row in series for standing in row)
    top = max((rate.high or 0 for rate in rates), default=0)
    for grouping, series in groupings.items():
        names, bars = [standing.name for standing in series[0]], [[s.win_rate for s in row] for row in series]
        yield Figure(f"By {grouping}", plots.bars(names, bars, is_rate=True, top=top, even=even))
    # Figures stand in pairs, so this one fills a gap.
    if len(groupings) % 2 and has_scores(summaries):
        names = [place.name for place in summaries[0].by_position]
        scores = [[place.mean_score for place in summary.by_position] for summary in summaries]
        yield Figure("Mean score by starting position", plots.bars(names, scores, is_rate=False))


def _groupings(summaries: Sequence[Summary]) -> dict[str, list[list[Standing]]]:
    """The informative ways to group the wins, each with a row for each version."""
    groupings = {"starting position in the turn order": [summary.by_position for summary in summaries]}
    if not all(map(summary_text.follows_seats, summaries)):
        groupings["seat"] = [summary.by_seat for summary in summaries]
    if len(summaries[0].by_bot) > 1:
        groupings["bot, for each seat held"] = [summary.by_bot for summary in summaries]
    return groupings if any(map(summary_text.has_wins, summaries)) else {}


def spreads(summaries: Sequence[Summary]) -> list[Figure]:
    scored = has_scores(summaries)
    wanted = [("Final scores", "a player's score", [s.scores for s in summaries])] if scored else []
    if scored and len(summaries) == 1 and summaries[0].players > 1:
        wanted.append(("Winning scores", "the top score", [summaries[0].top_score]))
        wanted.append(("How close it is", "lead over the runner-up", [summaries[0].margin]))
    wanted.append(("Length of a game", "decisions by the players", [s.length for s in summaries]))
    return [
        Figure(caption, plots.histograms(series, unit))
        for caption, unit, series in wanted
        if len({value for spread in series for value, _ in spread.histogram}) > 1
    ]


def trends(summaries: Sequence[Summary]) -> Iterator[Figure]:
    """For more versions than bars and histograms can show."""
    names = [summary.name for summary in summaries]
    for grouping, standings in _groupings(summaries).items():
        lines = {line[0].name: [standing.win_rate for standing in line] for line in zip(*standings, strict=True)}
        yield Figure(f"Wins by {grouping}" if len(lines) > 1 else "Wins", plots.trends(names, lines, is_rate=True))
    if has_scores(summaries):
        lines = {"top": [s.top_score.mean for s in summaries], "average": [s.scores.mean for s in summaries]}
        lines = lines if summaries[0].players > 1 else {"average": lines["average"]}
        yield Figure("Scores", plots.trends(names, lines, is_rate=False))
    yield Figure("Decisions in a game", plots.trends(names, {"": [s.length.mean for s in summaries]}, is_rate=False))


def changes(comparison: Comparison) -> Iterator[Figure]:
    judged = [difference for difference in comparison_text.distinct(comparison) if difference.change.low is not None]
    if rates := {d.label: d.change for d in judged if d.unit == RATE and (d.before or d.after)}:
        yield Figure("Outcomes", plots.changes(rates, "change, in percentage points", is_rate=True))
    moved = sorted((d for d in judged if d.unit == USES), key=lambda d: (not d.changed, -abs(d.change.value or 0)))
    if shown := sorted(moved[:_MOST_PLOTTED], key=lambda d: d.change.value or 0):
        rows = {d.label.removeprefix("uses of ").replace('"', ""): d.change for d in shown}
        yield Figure("The uses that moved most", plots.changes(rows, "change, in uses a game", is_rate=False))


def is_seldom_used(summary: Summary, used: Sequence[Usage]) -> bool:
    return sum(usage.uses for usage in used) < _FEWEST_USES_PLOTTED * summary.finished


def uses(summary: Summary, title: str, used: Sequence[Usage]) -> Figure:
    caption = f"{title} (the {_MOST_PLOTTED} most used)" if len(used) > _MOST_PLOTTED else title
    return Figure(caption, plots.uses(summary, used[:_MOST_PLOTTED]))

"""Which plots the report shows of a study, and their captions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from bailli.analysis.simulation import answers, comparison_text, plots, summary_text
from bailli.analysis.simulation.comparison import RATE, USES, Comparison
from bailli.analysis.simulation.intervals import Estimate
from bailli.analysis.simulation.summary import Summary, Usage
from bailli.analysis.simulation.verdicts import Verdicts

_GROUPINGS = {
    "team": "team",
    "position": "starting position in the turn order",
    "seat": "seat",
    "bot": "bot, for each seat held",
}
_MOST_PLOTTED = 20
_FEWEST_USES_PLOTTED = 0.25  # a game, of all the rows of a plot together


class Figure(NamedTuple):
    caption: str
    svg: Markup


def has_scores(summaries: Sequence[Summary]) -> bool:
    return any(summary.has_scores for summary in summaries)


def wins(summaries: Sequence[Summary], even: float | None) -> Iterator[Figure]:
    groupings = comparison_text.win_rates(summaries)
    top = max((rate.high or 0 for rates in groupings.values() for row in rates.values() for rate in row), default=0)
    for grouping, rates in groupings.items():
        bars, line = list(zip(*rates.values(), strict=True)), None if grouping == "team" else even
        yield Figure(f"By {_GROUPINGS[grouping]}", plots.bars(list(rates), bars, is_rate=True, top=top, even=line))
    # Figures stand in pairs, so this one fills a gap.
    if len(groupings) % 2 and "position" in groupings and has_scores(summaries):
        known = [{place.name: place.mean_score for place in s.by_position if s.declares.score} for s in summaries]
        scores = [[side.get(name, Estimate()) for name in groupings["position"]] for side in known]
        yield Figure("Mean score by starting position", plots.bars(list(groupings["position"]), scores, is_rate=False))


def spreads(summaries: Sequence[Summary]) -> list[Figure]:
    scored = has_scores(summaries) and all(summary.declares.score for summary in summaries)
    wanted = [("Final scores", "a player's score", [s.scores for s in summaries])] if scored else []
    if scored and len(summaries) == 1 and summary_text.has_rivals(summaries[0]):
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
    for grouping, lines in comparison_text.win_rates(summaries).items():
        yield Figure(f"Wins by {_GROUPINGS[grouping]}", plots.trends(names, lines, is_rate=True))
    for caption, rates in (
        ("Wins", comparison_text.table_wins(summaries)),
        ("Games lost", comparison_text.losses(summaries)),
    ):
        if rates:
            yield Figure(caption, plots.trends(names, {"": rates}, is_rate=True))
    if has_scores(summaries):
        lines = {"top": comparison_text.top_scores(summaries), "average": comparison_text.average_scores(summaries)}
        lines = {name: line for name, line in lines.items() if line}
        yield Figure("Scores", plots.trends(names, lines, is_rate=False))
    yield Figure("Decisions in a game", plots.trends(names, {"": [s.length.mean for s in summaries]}, is_rate=False))
    for text, own in summaries[0].measures.items():
        yield Figure(text, plots.trends(names, {"": [s.measures[text].mean for s in summaries]}, is_rate=own.is_flag))


def story(summary: Summary) -> Iterator[Figure]:
    if (leads := summary.story.leads) and summary_text.has_rivals(summary):
        names = [f"share of the game played={lead.share_played:.0%}" for lead in leads]
        lines = {
            "the leader": [lead.leader_win_rate for lead in leads],
            "the last": [lead.last_win_rate for lead in leads],
        }
        yield Figure("Who goes on to win", plots.trends(names, lines, is_rate=True))
    if len(endings := summary.story.endings[:_MOST_PLOTTED]) > 1:
        yield Figure(
            "Endings", plots.amounts({each.ending: each.rate for each in endings}, "", is_rate=True, is_wide=False)
        )
    if phases := {phase.name: phase.times for phase in summary.story.phases[:_MOST_PLOTTED]}:
        yield Figure("Phases", plots.amounts(phases, "times in a game", is_rate=False, is_wide=False))


def sources(title: str, points: dict[str, Estimate]) -> Figure:
    shown = dict([each for each in points.items() if each[0] != answers.unnamed("member")][:_MOST_PLOTTED])
    return Figure(title, plots.amounts(shown, "points for a player", is_rate=False, is_wide=True))


def worths(summary: Summary) -> Figure:
    shown, by_lead = answers.measured_worths(summary)[:_MOST_PLOTTED], summary.has_scores
    rows = {answers.worth_name(each): each.lead_gained if by_lead else each.wins_gained for each in shown}
    unit = "points gained on the rivals" if by_lead else "wins gained, in percentage points"
    return Figure("The most valuable, to those who take them", plots.changes(rows, unit, is_rate=not by_lead))


def settled(verdicts: Verdicts, summaries: Sequence[Summary]) -> Iterator[Figure]:
    if verdicts.strategies:
        tested = {summary.name: summary.tested for summary in summaries if summary.tested}
        if summary_text.has_wins(summaries[0]):
            rates = [each.shared_win_rate for each in tested.values()]
            top = max(rate.high or 0 for rate in rates)
            yield Figure("Wins of the player under test", plots.bars(list(tested), [rates], is_rate=True, top=top))
        if has_scores(summaries):
            scores = [each.mean_score for each in tested.values()]
            yield Figure("Score of the player under test", plots.bars(list(tested), [scores], is_rate=False))
    if (fair := verdicts.fair_price) and fair.prices:
        names = [f"{fair.field}={price.value}" for price in fair.prices]
        lines = {
            "games with a use": [p.games_used for p in fair.prices],
            "wins gained": [p.wins_gained for p in fair.prices],
        }
        yield Figure("Used, or deciding?", plots.trends(names, lines, is_rate=True))


def changes(comparison: Comparison) -> Iterator[Figure]:
    judged = [difference for difference in comparison_text.distinct(comparison) if difference.change.low is not None]
    if rates := {d.label: d.change for d in judged if d.unit == RATE and (d.before or d.after)}:
        yield Figure("Outcomes", plots.changes(rates, "change, in percentage points", is_rate=True))
    moved = sorted(
        (d for d in judged if d.unit == USES and not d.is_new), key=lambda d: (not d.changed, -abs(d.change.value or 0))
    )
    if shown := sorted(moved[:_MOST_PLOTTED], key=lambda d: d.change.value or 0):
        rows = {d.label.removeprefix("uses of ").replace('"', ""): d.change for d in shown}
        yield Figure("The uses that moved most", plots.changes(rows, "change, in uses a game", is_rate=False))


def is_seldom_used(summary: Summary, used: Sequence[Usage]) -> bool:
    return sum(usage.uses for usage in used) < _FEWEST_USES_PLOTTED * summary.finished


def uses(summary: Summary, title: str, used: Sequence[Usage]) -> Figure:
    caption = f"{title} (the {_MOST_PLOTTED} most used)" if len(used) > _MOST_PLOTTED else title
    return Figure(caption, plots.uses(summary, used[:_MOST_PLOTTED]))

"""A study as one page of HTML, with no script and nothing to fetch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import resources

from bailli.analysis.simulation import comparison_text, plots, summary_text
from bailli.analysis.simulation.comparison import RATE, USES, Comparison
from bailli.analysis.simulation.elements import bullets, escaped, figure, folded, key, key_figure, tabled, tag
from bailli.analysis.simulation.plan import Plan
from bailli.analysis.simulation.summary import Standing, Summary
from bailli.core.version import VERSION
from bailli.text.differences import differences
from bailli.text.outline import outline
from dsl.diagnostics import counted
from dsl.limits import room_to_recurse

_MOST_PLOTTED = 20
_MOST_FINDINGS = 8
_MOST_OVERLAID = 3
_MOST_RULE_LINES = 40
_FEWEST_USES_PLOTTED = 0.25  # a game, of all the rows of a plot together


def page(plan: Plan, summaries: Sequence[Summary], comparisons: Sequence[Comparison]) -> str:
    first = summaries[0]
    title = first.title
    if len({summary.title for summary in summaries}) == len(summaries):
        # A reader knows the titles better than the files' names.
        summaries = [replace(summary, name=summary.title) for summary in summaries]
        comparisons = [replace(c, name=s.title, against=title) for c, s in zip(comparisons, summaries[1:], strict=True)]
        title = f"{summaries[1].title}, against {title}" if len(summaries) == 2 else title
    body = _comparison(summaries, comparisons) if comparisons else _single(first)
    conditions = f"{'Each version: ' if comparisons else ''}{summary_text.conditions(first)}."
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
            tag("title", f"{title}: balance study"),
            f"<style>\n{resources.files('bailli.analysis.simulation').joinpath('report.css').read_text('utf-8')}</style>",
            "</head>\n<body>\n<main>",
            tag("p", "Balance study", "kicker"),
            tag("h1", title),
            tag("p", conditions, "note"),
            *body,
            *_rules(plan, summaries),
            *_troubles(summaries),
            *_method(summaries, comparisons),
            "</main>\n</body>\n</html>\n",
        ]
    )


def _single(summary: Summary) -> Iterator[str]:
    yield f'<div class="findings">{bullets(summary_text.findings(summary))}</div>'
    if not summary.finished:
        return
    scored = summary_text.is_scored(summary)
    yield '<div class="figures">'
    if summary_text.has_wins(summary):
        name = "won by the starter" if summary.players > 1 else "of games won"
        yield key_figure(name, summary.by_position[0].win_rate, is_rate=True)
    yield key_figure("decisions in a game", summary.length.mean)
    if summary.players == 1:
        yield key_figure("average score", summary.scores.mean) if scored else ""
    elif scored:
        yield key_figure("top score", summary.top_score.mean)
        yield key_figure("winning margin", summary.margin.mean)
    else:
        yield key_figure("games with no lone winner", summary.tie_rate, is_rate=True)
    yield "</div>"
    yield from _who_wins([summary])
    if tables := list(summary_text.standings(summary)):
        yield folded("The figures", *map(tabled, tables))
    yield from _spreads([summary])
    yield tabled(summary_text.spreads(summary))
    yield from _uses(summary, "What gets used")


def _comparison(summaries: Sequence[Summary], comparisons: Sequence[Comparison]) -> Iterator[str]:
    is_long = len(summaries) > _MOST_OVERLAID
    if is_long:
        yield from _trends(summaries)
        yield bullets(comparison_text.fairness(summaries))
        yield tabled(comparison_text.side_by_side(summaries))
        yield tag("h2", "What changed")
    for comparison in comparisons:
        changes = list(comparison_text.change_sentences(comparison))
        if len(changes) > _MOST_FINDINGS:
            changes[_MOST_FINDINGS:] = ["The rest are listed below."]
        yield '<div class="findings">'
        yield tag("h3", comparison_text.verdict(comparison))
        yield bullets(changes)
        yield tag("p", " ".join(comparison_text.noise_sentences(comparison)), "note")
        yield "</div>"
    if not is_long:
        yield from _who_wins(summaries)
        yield bullets(comparison_text.fairness(summaries))
        yield from _spreads(summaries)
        yield tabled(comparison_text.side_by_side(summaries))
    for comparison in comparisons:
        heading = f"From {comparison.against} to {comparison.name}"
        table = comparison_text.difference_table(comparison.differences)
        if is_long:
            yield folded(heading, tabled(table))
        else:
            yield from (tag("h2", heading), *_changes(comparison))
            yield folded(f"All {counted(len(comparison.differences), 'comparison')}", tabled(table))
    for summary in summaries:
        if summary.finished:
            yield from _uses(summary, f"What gets used in {summary.name}", is_folded=True)


def _who_wins(summaries: Sequence[Summary]) -> Iterator[str]:
    if summaries[0].players == 1:
        return
    even = summaries[0].even_win_rate if len(summaries) == 1 else None
    yield tag("h2", "Who wins")
    dashes = " The dashed line is an even share." if even else ""
    yield tag(
        "p", f"Games won alone. Each black line is a {summary_text.CONFIDENCE} confidence interval.{dashes}", "note"
    )
    yield key(summaries)
    yield '<div class="pair">'
    groupings = _groupings(summaries)
    top = max(standing.win_rate.high or 0 for series in groupings.values() for row in series for standing in row)
    for grouping, series in groupings.items():
        names, rates = [standing.name for standing in series[0]], [[s.win_rate for s in row] for row in series]
        yield figure(f"By {grouping}", plots.bars(names, rates, is_rate=True, top=top, even=even))
    if len(groupings) % 2 and any(map(summary_text.is_scored, summaries)):
        names = [place.name for place in summaries[0].by_position]
        scores = [[place.mean_score for place in summary.by_position] for summary in summaries]
        yield figure("Mean score by starting position", plots.bars(names, scores, is_rate=False))
    yield "</div>"


def _groupings(summaries: Sequence[Summary]) -> dict[str, list[list[Standing]]]:
    """The ways to share out the wins that tell something, each with a row for each version."""
    groupings = {"starting position in the turn order": [summary.by_position for summary in summaries]}
    if not all(map(summary_text.follows_seats, summaries)):
        groupings["seat"] = [summary.by_seat for summary in summaries]
    if len(summaries[0].by_bot) > 1:
        groupings["bot, for each seat held"] = [summary.by_bot for summary in summaries]
    return groupings if any(map(summary_text.has_wins, summaries)) else {}


def _spreads(summaries: Sequence[Summary]) -> Iterator[str]:
    scored = any(map(summary_text.is_scored, summaries))
    wanted = [("Final scores", "a player's score", [s.scores for s in summaries])] if scored else []
    if scored and len(summaries) == 1 and summaries[0].players > 1:
        wanted.append(("Winning scores", "the top score", [summaries[0].top_score]))
        wanted.append(("How close it is", "lead over the runner-up", [summaries[0].margin]))
    wanted.append(("Length of a game", "decisions by the players", [s.length for s in summaries]))
    yield tag("h2", "Scores and length" if scored else "Length")
    figures = [
        figure(caption, plots.histograms(spreads, unit))
        for caption, unit, spreads in wanted
        if len({value for spread in spreads for value, _ in spread.histogram}) > 1
    ]
    if figures:
        yield from (key(summaries), '<div class="pair">', *figures, "</div>")


def _trends(summaries: Sequence[Summary]) -> Iterator[str]:
    """For more versions than bars and histograms can show."""
    names = [summary.name for summary in summaries]
    yield tag("h2", "From version to version")
    yield tag("p", f"Each upright line is a {summary_text.CONFIDENCE} confidence interval.", "note")
    yield '<div class="pair">'
    for grouping, standings in _groupings(summaries).items():
        lines = {line[0].name: [standing.win_rate for standing in line] for line in zip(*standings, strict=True)}
        yield figure(f"Wins by {grouping}" if len(lines) > 1 else "Wins", plots.trends(names, lines, is_rate=True))
    if any(map(summary_text.is_scored, summaries)):
        lines = {"top": [s.top_score.mean for s in summaries], "average": [s.scores.mean for s in summaries]}
        lines = lines if summaries[0].players > 1 else {"average": lines["average"]}
        yield figure("Scores", plots.trends(names, lines, is_rate=False))
    yield figure("Decisions in a game", plots.trends(names, {"": [s.length.mean for s in summaries]}, is_rate=False))
    yield "</div>"


def _changes(comparison: Comparison) -> Iterator[str]:
    yield tag("p", "A change is beyond noise, and orange, when its interval does not reach zero.", "note")
    judged = [difference for difference in comparison_text.distinct(comparison) if difference.change.low is not None]
    if rates := {d.label: d.change for d in judged if d.unit == RATE and (d.before or d.after)}:
        yield figure("Outcomes", plots.changes(rates, "change, in percentage points", is_rate=True))
    moved = sorted((d for d in judged if d.unit == USES), key=lambda d: (not d.changed, -abs(d.change.value or 0)))
    if shown := sorted(moved[:_MOST_PLOTTED], key=lambda d: d.change.value or 0):
        uses = {d.label.removeprefix("uses of ").replace('"', ""): d.change for d in shown}
        yield figure("The uses that moved most", plots.changes(uses, "change, in uses a game", is_rate=False))


def _uses(summary: Summary, heading: str, *, is_folded: bool = False) -> Iterator[str]:
    if not summary.actions:
        return
    if not is_folded:
        yield tag("h2", heading)
        note = (
            "Orange marks what is beyond noise of an even share of the wins, allowing for the length of these lists. "
            "Take it as a lead to follow: a player who is already ahead can afford more."
        )
        yield tag("p", note, "note") if summary.players > 1 else ""
    parts, rare = [], []
    for title, used in summary_text.usages(summary):
        table, shown = tabled(summary_text.usage_table(summary, title, used)), used[:_MOST_PLOTTED]
        if is_folded:
            parts.append(table)
        elif sum(usage.uses for usage in used) < _FEWEST_USES_PLOTTED * summary.finished:
            rare.append(folded(f"{title} (seldom used)", table))
        else:
            caption = title if shown == used else f"{title} (the {len(shown)} most used)"
            parts += [figure(caption, plots.uses(summary, shown)), folded("The figures", table)]
    parts += [*rare, *(tag("p", sentence) for sentence in summary_text.never_used(summary, most=200))]
    yield from [folded(heading, *parts)] if is_folded else parts


def _rules(plan: Plan, summaries: Sequence[Summary]) -> Iterator[str]:
    """What `bailli diff` tells, so that the page says what was studied."""
    base, *others = (version.game.rules for version in plan.versions)
    for rules, summary in zip(others, summaries[1:], strict=True):
        with room_to_recurse():
            changes = differences(outline(base), outline(rules)) if rules.fingerprint != base.fingerprint else []
        if lines := [line for change in changes for line in change.lines()]:
            yield tag("h2", f"How the rules of {summary.name} differ")
            listed = "<pre>" + "\n".join(map(escaped, lines)) + "</pre>"
            yield listed if len(lines) <= _MOST_RULE_LINES else folded(counted(len(changes), "change"), listed)


def _troubles(summaries: Sequence[Summary]) -> Iterator[str]:
    for summary in summaries:
        if trouble := summary_text.troubles(summary):
            yield tag("h2", f"Games of {summary.name} that did not end")
            yield tag("p", trouble)
            for problem in dict.fromkeys(saved.problem.split("\n")[0] for saved in summary.saved):
                yield tag("pre", problem)


def _method(summaries: Sequence[Summary], comparisons: Sequence[Comparison]) -> Iterator[str]:
    first = summaries[0]
    yield tag("h2", "How this was measured")
    notes = [
        f"Bots played every game by its rules: {summary_text.players(first)}. "
        + (
            summary_text.RANDOM_PLAY
            if set(first.bots) == {"random"}
            else "People may find strategies that they missed."
        ),
        *["A starting position is a player's place in the order of first decisions after setup."] * (first.players > 1),
        f"Brackets and lines are {summary_text.CONFIDENCE} confidence intervals. "
        "They allow for luck, not for weak play.",
    ]
    if comparisons:
        notes.append(f"Every version played the same seeds. {comparison_text.correction(comparisons)}")
    for summary in summaries:
        if summary.options:
            options = ", ".join(f"{name} = {value}" for name, value in summary.options.items())
            notes.append(f"Options of {summary.name}: {options}.")
    yield bullets(notes)
    yield tag("footer", f"Made with bailli {VERSION}, on the {first.backend} back end, seed {first.seed}.")

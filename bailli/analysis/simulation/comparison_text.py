"""What differs between versions, as sentences and tables of plain text."""

from collections.abc import Callable, Iterator, Sequence

from bailli.analysis.simulation import summary_text
from bailli.analysis.simulation.comparison import RATE, USES, Comparison, Difference, losses_label, ties_label
from bailli.analysis.simulation.contest import Contest, common
from bailli.analysis.simulation.intervals import RISK, Estimate
from bailli.analysis.simulation.summary import Standing, Summary
from bailli.analysis.simulation.summary_text import TextTable, estimated, follows_seats, has_rivals, number
from dsl.diagnostics import counted, listing

_ROWS = {
    "team": "games won by team {}",
    "position": "wins from {} in turn order",
    "seat": "wins of seat {}",
    "bot": "wins of {}, a seat",
}


def side_by_side(summaries: Sequence[Summary]) -> TextTable:
    """A version has a dash for a figure that it lacks."""
    contest = common([summary.contest for summary in summaries])
    rows = [["finished games", *(f"{summary.finished:,}" for summary in summaries)]]

    def add(name: str, estimates: Sequence[Estimate], *, is_rate: bool = False) -> None:
        if estimates:
            rows.append([name, *(estimated(estimate, is_rate=is_rate) for estimate in estimates)])

    add("games won", table_wins(summaries), is_rate=True)
    shared = "" if contest is Contest.ALONE else ", alone or shared"
    for grouping, rates in win_rates(summaries).items():
        for name, estimates in rates.items():
            add(_ROWS[grouping].format(name) + ("" if grouping == "team" else shared), estimates, is_rate=True)
    if contest is Contest.ALONE:
        ties = _where(summaries, has_rivals, lambda s: s.tie_rate)
        add(ties_label(has_losses=bool(losses(summaries))), ties, is_rate=True)
    add(losses_label(max(len(s.by_seat) for s in summaries)), losses(summaries), is_rate=True)
    add("decisions in a game", [s.length.mean for s in summaries])
    for text, own in summaries[0].measures.items():
        add(text, [s.measures[text].mean for s in summaries], is_rate=own.is_flag)
    endings = [{each.ending: each.rate for each in s.story.endings} for s in summaries]
    for ending in names if len(names := dict.fromkeys(name for own in endings for name in own)) > 1 else ():
        add(f"ended by {ending}", [own.get(ending, Estimate()) for own in endings], is_rate=True)
    if any(summary.has_scores for summary in summaries):
        add("average score", average_scores(summaries))
        add("top score", top_scores(summaries))
        leads = _where(summaries, lambda s: s.declares.score and summary_text.has_margin(s), lambda s: s.margin.mean)
        add("lead over the runner-up", leads)
    return TextTable(["", *(summary.name for summary in summaries)], rows)


def _where(
    summaries: Sequence[Summary], has_it: Callable[[Summary], bool], figure: Callable[[Summary], Estimate]
) -> list[Estimate]:
    """One for each version, or none at all if no version has the figure."""
    return [figure(s) if has_it(s) else Estimate() for s in summaries] if any(map(has_it, summaries)) else []


def table_wins(summaries: Sequence[Summary]) -> list[Estimate]:
    return _where(summaries, summary_text.wins_together, lambda s: s.by_seat[0].shared_win_rate)


def losses(summaries: Sequence[Summary]) -> list[Estimate]:
    if not any(summary.losses for summary in summaries):
        return []
    are_rivals = all(map(has_rivals, summaries))
    return _where(summaries, lambda s: are_rivals or s.declares.losses, lambda s: s.loss_rate)


def average_scores(summaries: Sequence[Summary]) -> list[Estimate]:
    return _where(summaries, lambda s: s.declares.score, lambda s: s.scores.mean)


def top_scores(summaries: Sequence[Summary]) -> list[Estimate]:
    return _where(summaries, lambda s: s.declares.score and has_rivals(s), lambda s: s.top_score.mean)


def caveats(summaries: Sequence[Summary], comparisons: Sequence[Comparison]) -> Iterator[str]:
    if left_out := list(dict.fromkeys(name for comparison in comparisons for name in comparison.left_out)):
        figures = listing(left_out, "or") + (" where they differ" if len(comparisons) > 1 else "")
        yield f"The versions count their outcomes differently, so this does not compare {figures}."
    if any(map(summary_text.absent_teams, summaries)):
        yield summary_text.SHARE_OF_ALL


def win_rates(summaries: Sequence[Summary]) -> dict[str, dict[str, list[Estimate]]]:
    """The informative ways to group the wins of rivals. Each has, by name, a rate for each version."""
    contest = common([summary.contest for summary in summaries])
    if not contest.has_rivals:
        return {}

    def rates(series: Sequence[Sequence[Standing]], counted_as: Contest) -> dict[str, list[Estimate]]:
        sides = [{each.name: summary_text.win_rate(each, counted_as) for each in row} for row in series]
        sides = [side if has_rivals(summary) else {} for summary, side in zip(summaries, sides, strict=True)]
        return {name: [side.get(name, Estimate()) for side in sides] for side in sides for name in side}

    groupings = {
        "team": rates([summary.by_team for summary in summaries], Contest.ALONE),
        "position": rates([summary.by_position for summary in summaries], contest),
        "seat": rates([summary.by_seat for summary in summaries], contest),
        "bot": rates([summary.by_bot for summary in summaries], contest),
    }
    if all(map(follows_seats, summaries)):
        del groupings["seat" if len(groupings["position"]) == len(groupings["seat"]) else "position"]
    return {grouping: found for grouping, found in groupings.items() if len(found) > 1}


def fairness(summaries: Sequence[Summary]) -> Iterator[str]:
    """Say whether each version is fair: two versions that do not differ may both be unfair."""
    for summary in summaries:
        if sentences := list(summary_text.fairness(summary, RISK / len(summaries))):
            yield f"{summary.name}: {' '.join(sentences)}"


def meaningful(comparison: Comparison) -> list[Difference]:
    """Without what says nothing of players who tie because they are partners."""
    if comparison.contest in (Contest.ALONE, Contest.ONE_TEAM):
        return comparison.differences
    idle = ["seat", "position", "bot", "tied", *(["top_score"] if comparison.contest is Contest.LEVEL else [])]
    kept = [d for d in comparison.differences if d.measure[0] not in idle]
    return [d for d in kept if d.measure[0] != "margin" or d.before or d.after]


def distinct(comparison: Comparison) -> list[Difference]:
    """Also without the seats or the starting positions, if they only repeat each other or the teams."""
    differences = meaningful(comparison)
    teams, seats, places = (
        [(d.before, d.after, d.change) for d in differences if _word(d) == word]
        for word in ("team_wins", "seat", "position")
    )
    repeated = {
        "seat": seats == places or set(seats) <= set(teams),
        "position": set(places) <= set(teams) or (places == seats[: len(places)] != seats),
    }
    return [d for d in differences if not repeated.get(_word(d))]


def _word(difference: Difference) -> str:
    """What it measures, whether wins are alone or shared."""
    return str(difference.measure[difference.measure[0] == "shared"])


def change_sentences(comparison: Comparison) -> Iterator[str]:
    """The outcomes, then the uses, largest change first. What is no longer used is seldom news, so it comes last."""
    changed = [difference for difference in distinct(comparison) if difference.changed]
    uses = sorted((d for d in changed if d.unit == USES), key=lambda d: -abs(d.change.value or 0))
    yield from (_change_sentence(d) for d in changed if d.unit != USES)
    yield from (_change_sentence(d) for d in uses if d.after)
    actions = {d.measure[1] for d in uses if not d.after and d.measure[0] == "action"}
    gone = [d for d in uses if not d.after and (d.measure[0] == "action" or d.measure[-1] not in actions)]
    if gone:
        names = [f"{d.label.removeprefix('uses of ')} from {number(d.before)}" for d in gone]
        yield f"No longer used at all: {listing(names)} a game."
    new = [d for d in comparison.differences if d.is_new and d.after]
    if names := [
        f"{d.label.removeprefix('uses of ')} {number(d.after)}" for d in sorted(new, key=lambda d: -(d.after or 0))
    ]:
        yield f"What is new is used: {listing(names)} times a game."


def verdict(comparison: Comparison) -> str:
    count = sum(difference.changed for difference in distinct(comparison))
    found = f"{counted(count, 'change') if count else 'no change'} beyond noise"
    if not count and any(difference.change.low is None for difference in comparison.differences):
        found = "too few games to tell"
    return f"{comparison.name} against {comparison.against}: {found}"


def _change_sentence(difference: Difference) -> str:
    is_rate, label = difference.unit == RATE, difference.label
    before, after = (number(value, is_rate=is_rate) for value in (difference.before, difference.after))
    verb = "rose" if (difference.change.value or 0) > 0 else "fell"
    each = " a game" if difference.unit == USES else ""
    return f"{label[0].upper()}{label[1:]} {verb} from {before} to {after}{each}: {_change(difference)}."


def _change(difference: Difference) -> str:
    if difference.unit != RATE:
        return estimated(difference.change, sign="+")
    # A bare "+5%" would read as a relative change, not as five points.
    return estimated(difference.change.scaled(100), sign="+").replace(" (", " percentage points (")


def noise_sentences(comparison: Comparison) -> Iterator[str]:
    steady = [d for d in distinct(comparison) if not d.changed and not d.is_new and d.change.low is not None]
    if unknown := sum(d.change.low is None for d in distinct(comparison)):
        yield f"Too few games finished under both versions to judge {counted(unknown, 'measure')}."
    words = {"position": "wins by starting position", "seat": "wins by seat", "bot": "wins by bot"}
    split = {_word(d) for d in comparison.differences if d.changed or comparison.contest is Contest.ONE_TEAM}
    names = [d.label if _word(d) in split else words.get(_word(d), d.label) for d in steady if d.unit != USES]
    if uses := sum(d.unit == USES for d in steady):
        names.append(f"{counted(uses, 'use')} of actions and members")
    if names:
        yield f"Within noise: {listing(list(dict.fromkeys(names)), most=30)}."
    if wins := [d.change for d in steady if _word(d) in ("seat", "position", "team_wins")]:
        reach = min(1, max(abs(end or 0) for change in wins for end in (change.low, change.high)))
        yield f"A win rate may still have moved by up to {100 * reach:.1f} percentage points; more games narrow that."


def difference_table(differences: Sequence[Difference]) -> TextTable:
    def row(d: Difference) -> list[str]:
        levels = (number(value, is_rate=d.unit == RATE) for value in (d.before, d.after))
        finding = "changed" if d.changed else "too few games" if d.change.low is None else "within noise"
        return [d.label, *levels, _change(d), "new" if d.is_new else finding]

    return TextTable(["Measure", "Before", "After", "Change", "Verdict"], [row(d) for d in differences])


def correction(comparisons: Sequence[Comparison]) -> str:
    tests = counted(sum(len(comparison.differences) for comparison in comparisons), "comparison")
    return f"The intervals of the changes allow for {tests}: the chance of any false alarm is at most {RISK:.0%}."

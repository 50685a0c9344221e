"""What differs between versions, as sentences and tables of plain text."""

from collections.abc import Iterator, Sequence

from bailli.analysis.simulation import summary_text
from bailli.analysis.simulation.comparison import RATE, USES, Comparison, Difference
from bailli.analysis.simulation.intervals import RISK, Estimate
from bailli.analysis.simulation.summary import Summary
from bailli.analysis.simulation.summary_text import TextTable, estimated, follows_seats, has_wins, is_scored, number
from dsl.diagnostics import counted, listing


def side_by_side(summaries: Sequence[Summary]) -> TextTable:
    first = summaries[0]
    rows = [["finished games", *(f"{summary.finished:,}" for summary in summaries)]]

    def add(name: str, estimates: Sequence[Estimate], *, is_rate: bool = False) -> None:
        rows.append([name, *(estimated(estimate, is_rate=is_rate) for estimate in estimates)])

    is_contest = first.players > 1
    if not is_contest and any(map(has_wins, summaries)):
        add("games won", [s.by_seat[0].win_rate for s in summaries], is_rate=True)
    for index, place in enumerate(first.by_position if is_contest else ()):
        add(f"wins from {place.name} in turn order", [s.by_position[index].win_rate for s in summaries], is_rate=True)
    for index, seat in enumerate(() if all(map(follows_seats, summaries)) else first.by_seat):
        add(f"wins of seat {seat.name}", [s.by_seat[index].win_rate for s in summaries], is_rate=True)
    for index, bot in enumerate(first.by_bot if len(first.by_bot) > 1 else ()):
        add(f"wins of {bot.name}, a seat", [s.by_bot[index].win_rate for s in summaries], is_rate=True)
    if is_contest:
        add("games with no lone winner", [s.tie_rate for s in summaries], is_rate=True)
    add("decisions in a game", [s.length.mean for s in summaries])
    if any(map(is_scored, summaries)):
        add("average score", [s.scores.mean for s in summaries])
        if is_contest:
            add("top score", [s.top_score.mean for s in summaries])
            add("lead over the runner-up", [s.margin.mean for s in summaries])
    return TextTable(["", *(summary.name for summary in summaries)], rows)


def fairness(summaries: Sequence[Summary]) -> Iterator[str]:
    """Say whether each version is fair: two versions that do not differ may both be unfair."""
    for summary in summaries:
        if sentences := list(summary_text.fairness(summary, RISK / len(summaries))):
            yield f"{summary.name}: {' '.join(sentences)}"


def distinct(comparison: Comparison) -> list[Difference]:
    """Without the seats, if they only repeat the starting positions."""
    seats, places = (
        [(d.before, d.after, d.change) for d in comparison.differences if d.measure[0] == word]
        for word in ("seat", "position")
    )
    return [d for d in comparison.differences if d.measure[0] != "seat" or seats != places]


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
    steady = [d for d in distinct(comparison) if not d.changed and d.change.low is not None]
    if unknown := sum(d.change.low is None for d in distinct(comparison)):
        yield f"Too few games finished under both versions to judge {counted(unknown, 'measure')}."
    words = {"position": "wins by starting position", "seat": "wins by seat", "bot": "wins by bot"}
    split = {d.measure[0] for d in comparison.differences if d.changed}
    names = [d.label if d.measure[0] in split else words.get(d.measure[0], d.label) for d in steady if d.unit != USES]
    if uses := sum(d.unit == USES for d in steady):
        names.append(f"{counted(uses, 'use')} of actions and members")
    if names:
        yield f"Within noise: {listing(list(dict.fromkeys(names)), most=30)}."
    if wins := [d.change for d in steady if d.measure[0] in ("seat", "position")]:
        reach = min(1, max(abs(end or 0) for change in wins for end in (change.low, change.high)))
        yield f"A win rate may still have moved by up to {100 * reach:.1f} percentage points; more games narrow that."


def difference_table(differences: Sequence[Difference]) -> TextTable:
    def row(d: Difference) -> list[str]:
        levels = (number(value, is_rate=d.unit == RATE) for value in (d.before, d.after))
        finding = "changed" if d.changed else "too few games" if d.change.low is None else "within noise"
        return [d.label, *levels, _change(d), finding]

    return TextTable(["Measure", "Before", "After", "Change", "Verdict"], [row(d) for d in differences])


def correction(comparisons: Sequence[Comparison]) -> str:
    tests = counted(sum(len(comparison.differences) for comparison in comparisons), "comparison")
    return f"The intervals of the changes allow for {tests}: the chance of any false alarm is at most {RISK:.0%}."

"""Separate real differences between versions from noise. Each version plays the same seeds.

`RISK` is the chance of any false alarm at all. Half of it is divided among the outcomes and half among the uses (a
Bonferroni correction), so that a game with hundreds of cards does not hide a change in who wins.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bailli.analysis.simulation import intervals
from bailli.analysis.simulation.batches import Batch
from bailli.analysis.simulation.contest import Contest, common, contest_of, team_names
from bailli.analysis.simulation.counts import Histograms, Measure
from bailli.analysis.simulation.intervals import RISK, Estimate, Histogram, total
from bailli.analysis.simulation.plan import Plan
from bailli.analysis.simulation.summary import ordinal, positions
from bailli.analysis.simulation.uses import Uses

RATE, MEAN, USES = "rate", "mean", "uses"


@dataclass(frozen=True)
class Difference:
    """`before` and `after` are over each version's own games. `change` is over the pairs, with a corrected interval."""

    measure: Measure
    label: str
    unit: str
    before: float | None
    after: float | None
    change: Estimate
    changed: bool


@dataclass(frozen=True)
class Comparison:
    """`pairs` counts the seeds on which both versions finished."""

    name: str
    against: str
    pairs: int
    contest: Contest
    differences: list[Difference]


class _Question(NamedTuple):
    measure: Measure
    label: str
    unit: str
    scale: float = 1


def compare(plan: Plan, done: Batch) -> list[Comparison]:
    found = [counts.histograms() for counts in done.counts]
    paired = [counts.histograms() for counts in done.differences]
    contest = common([contest_of(version.game, side) for version, side in zip(plan.versions, found, strict=True)])
    outcomes = [*_wins(plan, found, contest), *_other_outcomes(plan, contest)]
    asked = [[*outcomes, *_uses(plan, index, seen)] for index, seen in enumerate(paired, 1)]
    sizes = Counter(question.unit == USES for questions in asked for question in questions)
    comparisons = []
    for index, (questions, seen) in enumerate(zip(asked, paired, strict=True), 1):
        pairs, differences = total(seen["pairs",]), []
        for measure, label, unit, scale in questions:
            is_ending = measure[0] in ("unfinished", "failed")
            risk = RISK / len(sizes) / sizes[unit == USES]
            change = intervals.difference(seen[measure], done.games if is_ending else pairs, risk).scaled(scale)
            if unit == RATE and change.low is not None and change.high is not None:
                change = Estimate(change.value, max(-1, change.low), min(1, change.high))
            before, after = (
                intervals.mean(side[measure], done.games if is_ending else total(side["finished",])).scaled(scale).value
                for side in (found[0], found[index])
            )
            differences.append(Difference(measure, label, unit, before, after, change, change.excludes(0)))
        comparisons.append(Comparison(plan.versions[index].name, plan.versions[0].name, pairs, contest, differences))
    return comparisons


def _wins(plan: Plan, found: Sequence[Histograms], contest: Contest) -> Iterator[_Question]:
    teams: dict[str, str] = {}
    for version, side in zip(plan.versions, found, strict=True):
        for label, name in team_names(version.game, side).items():
            teams[label] = name if teams.get(label, name) == name else label
    if contest is Contest.ONE_TEAM:
        # It may be playing only for a score.
        if any(side["shared", "seat", 0] for side in found):
            is_solo = len(plan.seats) == 1
            yield from _by_standing(plan, found) if is_solo else [_Question(("shared", "seat", 0), "games won", RATE)]
    elif not teams:
        yield from _by_standing(plan, found)
        has_losses = any(side["lost",] for side in found)
        yield _Question(("tied",), ties_label(has_losses=has_losses), RATE)
    if contest is Contest.TEAMS:
        yield from (_Question(("team_wins", label), f"games won by team {name}", RATE) for label, name in teams.items())
        for measure, label, *_ in _by_standing(plan, found):
            yield _Question(("shared", *measure), f"{label}, alone or shared", RATE)
    if any(side["lost",] for side in found):
        yield _Question(("lost",), losses_label(len(plan.seats)), RATE)


def _by_standing(plan: Plan, found: Sequence[Histograms]) -> Iterator[_Question]:
    places = max((positions(side, plan.players) for side in found), key=len)
    for place in places if len(places) > 1 else ():
        yield _Question(("position", place), f"wins from {ordinal(place + 1)} in turn order", RATE)
    for seat, name in enumerate(plan.seats):
        yield _Question(("seat", seat), f"wins of seat {name}", RATE)
    for bot in plan.distinct_bots if len(plan.distinct_bots) > 1 else ():
        yield _Question(("bot", bot), f"games won by {bot}", RATE)


def ties_label(*, has_losses: bool) -> str:
    return "games with a shared first place" if has_losses else "games with no lone winner"


def losses_label(seats: int) -> str:
    return "games lost" if seats == 1 else "games that everybody lost"


def _other_outcomes(plan: Plan, contest: Contest) -> Iterator[_Question]:
    yield _Question(("unfinished",), "unfinished games", RATE)
    yield _Question(("failed",), "failed games", RATE)
    yield _Question(("length",), "decisions in a game", MEAN)
    if any(version.game.rules.rank for version in plan.versions):
        yield _Question(("total_score",), "average score", MEAN, 1 / plan.players)
        if contest is not Contest.ONE_TEAM:
            yield _Question(("top_score",), "top score", MEAN)
            yield _Question(("margin",), "lead over the runner-up", MEAN)


def _uses(plan: Plan, index: int, seen: Mapping[Measure, Histogram]) -> Iterator[_Question]:
    """Whatever was used under either version."""
    base, other = (Uses(plan.versions[side].game, occupants=plan.occupants).members() for side in (0, index))
    labels = base | other
    for measure in sorted(measure for measure in seen if measure[0] in ("action", "member")):
        member = f" ({labels[measure[1], measure[2]]})" if measure[0] == "member" else ""
        yield _Question(measure, spaced(f'uses of "{measure[-1]}"{member}'), USES)


def spaced(name: str) -> str:
    return name.replace("_", " ")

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
from bailli.analysis.simulation.contest import Contest, common, contest_of, declared, team_names
from bailli.analysis.simulation.counts import Histograms, Measure
from bailli.analysis.simulation.intervals import RISK, Estimate, Histogram, total
from bailli.analysis.simulation.own_measures import OwnMeasures
from bailli.analysis.simulation.plan import Plan
from bailli.analysis.simulation.summary import ordinal, positions
from bailli.analysis.simulation.trust import widened
from bailli.analysis.simulation.uses import Uses, spaced
from bailli.core.inner_game import InnerGame

RATE, MEAN, USES = "rate", "mean", "uses"


@dataclass(frozen=True)
class Difference:
    """`before` and `after` are over each version's own games. `change` is over the pairs, with a corrected interval.

    A use that `is_new` is of something that the first version lacks, so its rise is no finding.
    """

    measure: Measure
    label: str
    unit: str
    before: float | None
    after: float | None
    change: Estimate
    changed: bool
    is_new: bool


@dataclass(frozen=True)
class Comparison:
    """`pairs` counts the seeds on which both versions finished.

    `left_out` names the figures that only one of them has, or that mean something else in the other.
    """

    name: str
    against: str
    pairs: int
    contest: Contest
    differences: list[Difference]
    left_out: list[str]


class _Question(NamedTuple):
    measure: Measure
    label: str
    unit: str
    scale: float = 1
    is_new: bool = False


class _Side:
    """One version, and what its figures mean."""

    def __init__(self, game: InnerGame, found: Histograms) -> None:
        self.game, self.found, self.declares = game, found, declared(game.rules)
        self.contest, self.teams = contest_of(game, found), team_names(game, found)


def compare(plan: Plan, done: Batch) -> list[Comparison]:
    found = [counts.histograms() for counts in done.counts]
    paired = [counts.histograms() for counts in done.differences]
    base, *others = sides = [_Side(version.game, side) for version, side in zip(plan.versions, found, strict=True)]
    shown = common([side.contest for side in sides])
    outcomes = [_Outcomes(plan, base, other, shown) for other in others]
    asked = [[*outcomes[index].questions, *_uses(plan, index + 1, seen)] for index, seen in enumerate(paired)]
    sizes = Counter(question.unit == USES for questions in asked for question in questions)
    comparisons = []
    for index, (questions, seen) in enumerate(zip(asked, paired, strict=True), 1):
        pairs, differences = total(seen["pairs",]), []
        by_run = [done.differences[index - 1].histograms(run) for run in range(plan.runs if plan.runs > 1 else 0)]
        for measure, label, unit, scale, is_new in questions:
            is_ending = measure[0] in ("unfinished", "failed")
            risk = RISK / len(sizes) / sizes[unit == USES]
            change = intervals.difference(seen[measure], done.games if is_ending else pairs, risk)
            runs = [intervals.difference(run[measure], total(run["pairs",]), RISK) for run in by_run if not is_ending]
            change = widened(change, runs).scaled(scale)
            if unit == RATE:
                change = intervals.within(intervals.RateChange, change)
            before, after = (
                intervals.mean(side[measure], done.games if is_ending else total(side["finished",])).scaled(scale).value
                for side in (found[0], found[index])
            )
            changed = change.excludes(0) and not is_new
            differences.append(Difference(measure, label, unit, before, after, change, changed, is_new))
        names, own = (plan.versions[index].name, plan.versions[0].name), outcomes[index - 1]
        comparisons.append(Comparison(*names, pairs, own.contest, differences, own.left_out))
    return comparisons


class _Outcomes:
    """The questions about how games end that mean the same in two versions. `shown` is the contest of them all."""

    def __init__(self, plan: Plan, base: _Side, other: _Side, shown: Contest) -> None:
        self._plan, self._sides = plan, (base, other)
        self._are_rivals = base.contest.has_rivals and other.contest.has_rivals
        self._group_alike = base.declares.teams == other.declares.teams
        self.contest = shown if self._are_rivals else common([base.contest, other.contest])
        self.left_out: list[str] = []
        self.questions = [
            *self._wins(),
            *self._losses(),
            _Question(("unfinished",), "unfinished games", RATE),
            _Question(("failed",), "failed games", RATE),
            _Question(("length",), "decisions in a game", MEAN),
            *self._scores(),
        ]
        own = OwnMeasures(base.game, plan.measures)
        for text, scale in own.scales.items():
            self.questions.append(_Question(("measure", text), f"`{text}`", RATE if text in own.flags else MEAN, scale))
        if plan.tests_a_strategy:
            tested = [_Question(("tested_wins",), "wins of the player under test", RATE)]
            tested += [_Question(("tested_score",), "score of the player under test", MEAN)] * base.declares.score
            self.questions[:0] = tested

    def _in_both(self, name: str, present: Sequence[bool], *, is_alike: bool = True) -> bool:
        if any(present) and not (all(present) and is_alike):
            self.left_out.append(name)
        return all(present) and is_alike

    def _wins(self) -> Iterator[_Question]:
        base, other = self._sides
        if not self._are_rivals and base.contest is not other.contest:
            self.left_out.append("wins")
        elif self.contest is Contest.ONE_TEAM:
            if self._in_both("wins", [side.declares.wins for side in self._sides]):
                is_solo = len(self._plan.seats) == 1
                yield from self._by_standing() if is_solo else [_Question(("shared", "seat", 0), "games won", RATE)]
        else:
            standings = list(self._by_standing())
            if not (base.declares.teams or other.declares.teams):
                yield from standings
                has_losses = any(side.found["lost",] for side in self._sides)
                yield _Question(("tied",), ties_label(has_losses=has_losses), RATE)
            if self.contest is Contest.TEAMS:
                yield from self._by_team()
                for measure, label, *_ in standings:
                    yield _Question(("shared", *measure), f"{label}, alone or shared", RATE)

    def _by_team(self) -> Iterator[_Question]:
        ours, theirs = (side.teams for side in self._sides)
        for label, name in ours.items():
            if label in theirs:
                shown = name if theirs[label] == name else label
                yield _Question(("team_wins", label), f"games won by team {shown}", RATE)
        if ours.keys() != theirs.keys():
            self.left_out.append("the wins of a team that one lacks" if ours.keys() & theirs else "wins by team")

    def _by_standing(self) -> Iterator[_Question]:
        plan = self._plan
        places = min((positions(side.found, plan.players) for side in self._sides), key=len)
        for place in places if len(places) > 1 else ():
            yield _Question(("position", place), f"wins from {ordinal(place + 1)} in turn order", RATE)
        ours, theirs = (side.game.wording.seats for side in self._sides)
        for seat, (name, other) in enumerate(zip(ours, theirs, strict=False)):
            if seat < plan.players or name == other:
                yield _Question(("seat", seat), f"wins of seat {name}", RATE)
        if ours[plan.players :] != theirs[plan.players :]:
            self.left_out.append("the wins of an automa that one lacks")
        for bot in plan.distinct_bots if len(plan.distinct_bots) > 1 else ():
            yield _Question(("bot", bot), f"games won by {bot}", RATE)

    def _losses(self) -> Iterator[_Question]:
        """Rivals whose rules have no loss for all do avoid it. A table may only have left it unsaid."""
        base, other = self._sides
        present = [self._are_rivals or side.declares.losses for side in self._sides]
        is_alike = self._are_rivals or base.contest is other.contest
        if (base.found["lost",] or other.found["lost",]) and self._in_both("losses", present, is_alike=is_alike):
            yield _Question(("lost",), losses_label(len(self._plan.seats)), RATE)

    def _scores(self) -> Iterator[_Question]:
        """A declared team has the score of its best player, which is everybody's if they always tie."""
        base, other = self._sides
        is_alike = self._group_alike
        if base.contest is not other.contest and Contest.ONE_TEAM in (base.contest, other.contest):
            is_alike = Contest.LEVEL in (base.contest, other.contest)
        if self._in_both("scores", [side.declares.score for side in self._sides], is_alike=is_alike):
            yield _Question(("total_score",), "average score", MEAN, 1 / self._plan.players)
            if self.contest is not Contest.ONE_TEAM:
                yield _Question(("top_score",), "top score", MEAN)
                yield _Question(("margin",), "lead over the runner-up", MEAN)


def ties_label(*, has_losses: bool) -> str:
    return "games with a shared first place" if has_losses else "games with no lone winner"


def losses_label(seats: int) -> str:
    return "games lost" if seats == 1 else "games that everybody lost"


def _uses(plan: Plan, index: int, seen: Mapping[Measure, Histogram]) -> Iterator[_Question]:
    """Whatever was used under either version."""
    base, other = (Uses(plan.versions[side].game, occupants=plan.occupants) for side in (0, index))
    known, actions = base.members(), base.actions()
    labels = known | other.members()
    for measure in sorted(measure for measure in seen if measure[0] in ("action", "member")):
        member = f" ({labels[measure[1], measure[2]]})" if measure[0] == "member" else ""
        is_new = measure[-1] not in actions or (bool(member) and measure[1:3] not in known)
        yield _Question(measure, spaced(f'uses of "{measure[-1]}"{member}'), USES, is_new=is_new)

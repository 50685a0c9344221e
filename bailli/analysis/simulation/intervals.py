"""Estimates with confidence intervals, from histograms of whole numbers.

Sums are exact, so a result does not depend on the order in which games were counted.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import ClassVar

RISK = 0.05
"""How often an interval may miss the truth, and a whole comparison raise a false alarm."""

Z = NormalDist().inv_cdf(1 - RISK / 2)

Histogram = Mapping[int, int]


@dataclass(frozen=True)
class Estimate:
    """A part is None if there were too few games to give it."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    limits: ClassVar[tuple[float, float]] = -math.inf, math.inf

    def excludes(self, value: float) -> bool:
        return self.low is not None and self.high is not None and not self.low <= value <= self.high

    def scaled(self, factor: float) -> "Estimate":
        return Estimate(*(None if part is None else part * factor for part in (self.value, self.low, self.high)))


class Rate(Estimate):
    limits = 0, 1


class Count(Estimate):
    limits = 0, math.inf


class RateChange(Estimate):
    limits = -1, 1


def within(sort: type[Estimate], estimate: Estimate) -> Estimate:
    """As an estimate of that sort, whose interval keeps to its limits."""
    least, most = sort.limits
    ends = (None if end is None else min(max(end, least), most) for end in (estimate.low, estimate.high))
    return sort(estimate.value, *ends)


def total(histogram: Histogram) -> int:
    return sum(value * times for value, times in histogram.items())


def rate(successes: float, trials: float, risk: float = RISK) -> Estimate:
    """Wilson's interval, which holds near 0 and 1 too."""
    if not trials:
        return Estimate()
    share, z = successes / trials, _z(risk)
    centre = (successes + z * z / 2) / (trials + z * z)
    reach = z * math.sqrt(trials * share * (1 - share) + z * z / 4) / (trials + z * z)
    return Rate(share, centre - reach if successes else 0.0, centre + reach if share < 1 else 1.0)


def group_rate(groups: Mapping[tuple[int, int], int]) -> Estimate:
    """Wins per player, from the number of games with each (players, wins).

    Players of one game are not independent, so the variance is taken between games. Wilson's interval then gets
    the number of independent players that would vary as much.
    """
    if not groups:
        return Estimate()
    share, independent = _as_independent(groups)
    interval = rate(share * independent, independent)
    return Rate(share, interval.low, interval.high)


def is_unlikely(successes: int, trials: int, share: float, risk: float) -> bool:
    """Whether this many successes are too many, or too few, for the true rate to be `share`.

    The test is exact, because with few trials Wilson's interval is too narrow in the far tails.
    """
    if successes < share * trials:
        successes, share = trials - successes, 1 - share
    if not 0 < share < 1:
        return share == 0 < successes
    failures = trials - successes
    ways = math.lgamma(trials + 1) - math.lgamma(successes + 1) - math.lgamma(failures + 1)
    tail = term = math.exp(ways + successes * math.log(share) + failures * math.log1p(-share))
    for count in range(successes, trials):
        term *= (trials - count) / (count + 1) * share / (1 - share)
        if tail + term == tail:
            break
        tail += term
    return 2 * tail < risk


def is_unlikely_for_group(groups: Mapping[tuple[int, int], int], share: float, risk: float) -> bool:
    """The same, for the players of `group_rate`. It rounds towards the share."""
    if not groups:
        return False
    found, independent = _as_independent(groups)
    trials = int(independent)
    if found > share:
        return is_unlikely(wins := math.floor(found * trials), trials, share, risk) and wins > share * trials
    return is_unlikely(wins := math.ceil(found * trials), trials, share, risk) and wins < share * trials


def _as_independent(groups: Mapping[tuple[int, int], int]) -> tuple[float, float]:
    """The wins per player, and the number of independent players that would vary as much."""
    players = sum(size * games for (size, _), games in groups.items())
    wins = sum(won * games for (_, won), games in groups.items())
    scatter = sum(games * (won * players - wins * size) ** 2 for (size, won), games in groups.items())
    # One player's variance is added, so that a few games which happen to agree do not look certain.
    variance = wins * (players - wins)
    independent = variance * players**2 / (scatter + variance) if variance else sum(groups.values())
    return wins / players, independent


def mean(histogram: Histogram, count: int, risk: float = RISK, *, least_scatter: int = 0) -> Estimate:
    """The mean of `count` values, of which those that the histogram lacks are 0.

    The interval holds each m for which sum(x - m) / sqrt(sum((x - m)²)) is within the normal quantile. It is a
    little wider than Student's, and stays cautious far out in the tails, where corrected tests look.
    """
    if not count:
        return Estimate()
    centre, z = total(histogram) / count, _z(risk)
    if count <= z * z:
        return Estimate(centre)
    reach = z * math.sqrt((_scatter(histogram, count) + least_scatter) / (count * (count - z * z)))
    return Estimate(centre, centre - reach, centre + reach)


def difference(histogram: Histogram, pairs: int, risk: float) -> Estimate:
    """The mean of paired differences.

    Half a pair is added in each direction, since seeing no difference in a few games does not prove that there is none.
    """
    return mean(histogram, pairs, risk, least_scatter=1)


def deviation(histogram: Histogram) -> float | None:
    count = sum(histogram.values())
    return math.sqrt(_scatter(histogram, count) / (count - 1)) if count > 1 else None


def quantile(histogram: Histogram, share: float) -> int | None:
    """The least value that this share of the values do not exceed."""
    wanted, seen = share * sum(histogram.values()), 0
    for value in sorted(histogram):
        seen += histogram[value]
        if seen >= wanted:
            return value
    return None


def _scatter(histogram: Histogram, count: int) -> float:
    return (count * sum(value * value * times for value, times in histogram.items()) - total(histogram) ** 2) / count


def _z(risk: float) -> float:
    return NormalDist().inv_cdf(1 - risk / 2)

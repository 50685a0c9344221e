"""How far a study can be trusted: how strong its bots are, and whether those that were trained apart agree."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from bailli.analysis.simulation import intervals
from bailli.analysis.simulation.counts import Histograms
from bailli.analysis.simulation.intervals import Estimate, total
from bailli.analysis.simulation.story import Source

T = TypeVar("T")
# Student's t at `RISK`, by the number of runs.
_STUDENT = {2: 12.71, 3: 4.3, 4: 3.18, 5: 2.78, 6: 2.57, 7: 2.45, 8: 2.36}


@dataclass(frozen=True)
class Yardstick:
    """One seat of the study's bot, with its partners, against weaker rivals. With no rival in the game, the rates and
    scores are those of a table of the weaker bot."""

    rival: str
    games: int
    win_rate: Estimate
    mean_score: Estimate
    rival_score: Estimate


@dataclass(frozen=True)
class Disagreement:
    """A choice that one run's bots make in most games, and another's seldom do."""

    use: str
    games_used: list[float]


@dataclass(frozen=True)
class Trust:
    """The lists by run have an entry for each network that was trained apart. With fewer than two, `runs_agree` is
    None."""

    players: str  # "random", "bots", "trained bots" or "saves"
    yardsticks: list[Yardstick]
    games_trained: list[int]
    is_undertrained: bool
    scores_by_run: list[float | None]
    disagreements: list[Disagreement]
    runs_agree: bool | None


def yardsticks(found: Histograms, *, declares_teams: bool) -> list[Yardstick]:
    """A tie is no win, unless most wins are ties: the rules then make partners without declaring them."""

    def against(rival: str, games: int) -> Yardstick:
        alone, shared = (total(found[word, rival]) for word in ("yardstick", "yardstick_shared"))
        wins = shared if shared > 2 * alone and not declares_teams else alone
        scores = (intervals.mean(found[word, rival], games) for word in ("yardstick_score", "yardstick_rival"))
        return Yardstick(rival, games, intervals.rate(wins, games), *scores)

    played = {rival: sum(found["yardstick", rival].values()) for rival in ("random", "greedy")}
    return [against(rival, games) for rival, games in played.items() if games]


def widened(pooled: T, by_run: Sequence[Any]) -> T:
    """The same results, with each interval also covering how much its figure depends on the training."""
    if isinstance(pooled, Estimate):
        return cast(T, _widened(pooled, by_run))
    if isinstance(pooled, Source):
        wide = _widened(pooled.estimate, [run.estimate for run in by_run])
        return cast(T, replace(pooled, low=wide.low, high=wide.high))
    if is_dataclass(pooled) and not isinstance(pooled, type):
        parts = {f.name: widened(getattr(pooled, f.name), [getattr(r, f.name) for r in by_run]) for f in fields(pooled)}
        return replace(pooled, **parts)
    if isinstance(pooled, dict):
        return cast(
            T, {key: widened(value, [run[key] for run in by_run if key in run]) for key, value in pooled.items()}
        )
    if isinstance(pooled, list) and pooled and is_dataclass(pooled[0]):
        known = [{_identity(item): item for item in run} for run in by_run]
        return cast(
            T, [widened(item, [run[key] for run in known if (key := _identity(item)) in run]) for item in pooled]
        )
    return pooled


def is_beyond_training(wide: Estimate, by_luck: Estimate, usual: float, trust: Trust, risk: float) -> bool:
    """Whether a figure differs from the usual by more than the runs do from each other, at a smaller risk than `RISK`.

    With few runs, Student's t has a tail that falls as the power of their number less one.
    """
    if (runs := len(trust.scores_by_run)) < 2 or wide.value is None:
        return True
    end, own_end = (wide.low, by_luck.low) if wide.value > usual else (wide.high, by_luck.high)
    reach = math.sqrt(max(0, (wide.value - (end or 0)) ** 2 - (wide.value - (own_end or 0)) ** 2))
    return bool(abs(wide.value - usual) > reach * (intervals.RISK / risk) ** (1 / (runs - 1)))


def _identity(item: object) -> tuple[object, ...]:
    return tuple(value for key, value in vars(item).items() if isinstance(value, str | tuple) or key == "share_played")


def _widened(pooled: Estimate, by_run: Sequence[Estimate]) -> Estimate:
    """A model of random effects: what the runs differ by, beyond their own luck, is the noise of training."""
    known = [
        (run.value, run.low, run.high)
        for run in by_run
        if run.value is not None and run.low is not None and run.high is not None
    ]
    if len(known) < 2 or pooled.value is None or pooled.low is None or pooled.high is None:
        return pooled
    luck = statistics.fmean(((high - low) / 2 / intervals.Z) ** 2 for _, low, high in known)
    beyond = max(0, statistics.variance(value for value, _, _ in known) - luck)
    reach = _STUDENT.get(len(known), 2.3) * math.sqrt(beyond / len(known))
    low, high = (
        pooled.value - math.hypot(pooled.value - pooled.low, reach),
        pooled.value + math.hypot(pooled.high - pooled.value, reach),
    )
    return intervals.within(type(pooled), Estimate(pooled.value, low, high)) if reach else pooled

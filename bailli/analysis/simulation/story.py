"""What the stories of a study's first games add up to."""

from dataclasses import dataclass

from bailli.analysis.simulation import intervals
from bailli.analysis.simulation.counts import Histograms
from bailli.analysis.simulation.intervals import Count, Estimate, Histogram, total
from bailli.analysis.simulation.narrator import STAGES
from bailli.analysis.simulation.uses import spaced


@dataclass(frozen=True)
class Source:
    """`mean` is in points for a player in a game."""

    source: str
    mean: float
    low: float | None
    high: float | None

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.mean, self.low, self.high)


@dataclass(frozen=True)
class Phase:
    name: str
    times: Estimate


@dataclass(frozen=True)
class Ending:
    ending: str
    rate: Estimate


@dataclass(frozen=True)
class Lead:
    """After this share of a game's decisions: how often a lone leader goes on to win, and a lone last."""

    share_played: float
    leader_win_rate: Estimate
    last_win_rate: Estimate


@dataclass(frozen=True)
class Story:
    """Of the `games` that were replayed. A turn is a run of decisions by one player. The sources by phase, and those
    by member, each add up to the mean score; the one with no name has all the rest."""

    games: int
    turns: Estimate
    phases: list[Phase]
    endings: list[Ending]
    points_by_phase: list[Source]
    points_by_member: list[Source]
    leads: list[Lead]
    lead_changes: Estimate


def story_of(found: Histograms, players: int) -> Story:
    games = total(found["story",])

    def named(word: str) -> list[tuple[str, Histogram]]:
        return sorted(
            (measure[1], histogram) for measure, histogram in found.items() if measure[0] == word and histogram
        )

    def count(histogram: Histogram) -> Estimate:
        return intervals.within(Count, intervals.mean(histogram, games))

    def won(word: str, stage: int) -> Estimate:
        return intervals.rate(total(found[word, stage]), sum(found[word, stage].values()))

    endings = [Ending(name, intervals.rate(total(times), games)) for name, times in named("ending")]
    leads = [Lead(stage / STAGES, won("ahead", stage), won("behind", stage)) for stage in range(1, STAGES)]
    return Story(
        games,
        count(found["turns",]),
        [Phase(spaced(name), count(times)) for name, times in named("phase")],
        sorted(endings, key=lambda ending: -(ending.rate.value or 0)),
        sources(found, "phase", players),
        sources(found, "member", players),
        leads if any(lead.leader_win_rate.value is not None for lead in leads) else [],
        count(found["lead_changes",]),
    )


def sources(found: Histograms, way: str, players: int) -> list[Source]:
    """The greatest first. If only some games were replayed, each source takes its share of the gap between their mean
    score and that of all the games. That share is its slope against the score, and the slopes add up to 1."""
    games, scores = total(found["story",]), found["story_score",]
    if not scores:
        return []
    gap = total(found["total_score",]) / total(found["finished",]) - total(scores) / games
    scatter = games * sum(score * score * times for score, times in scores.items()) - total(scores) ** 2
    listed, names = [], sorted(m[2] for m, histogram in found.items() if m[:2] == ("source", way) and any(histogram))
    for name in names:
        points = found["source", way, name]
        together = games * total(found["source_by_score", way, name]) - total(points) * total(scores)
        mean, shift = intervals.mean(points, games), gap * (together / scatter if scatter else 1 / len(names))
        value, low, high = (
            None if end is None else (end + shift) / players for end in (mean.value, mean.low, mean.high)
        )
        listed.append(Source(name, value or 0, low, high))
    return sorted(listed, key=lambda source: -abs(source.mean))

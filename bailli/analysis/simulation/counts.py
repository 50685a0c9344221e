"""Turn games into histograms of whole numbers. These are small, and their sum does not depend on the batching."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from bailli.analysis.simulation.one_game import FINISHED, Played

Measure = tuple[Any, ...]
"""A word, such as "seat" or "action", and what it applies to."""


class Counts:
    """For each measure, the number of games in which it took each value. Most measures leave out their zeros."""

    def __init__(self) -> None:
        self.games: Counter[tuple[Measure, int]] = Counter()

    def count(self, values: Mapping[Measure, int]) -> None:
        self.games.update(values.items())

    def add(self, other: "Counts") -> None:
        self.games.update(other.games)

    def histograms(self) -> defaultdict[Measure, dict[int, int]]:
        found: defaultdict[Measure, dict[int, int]] = defaultdict(dict)
        for (measure, value), games in self.games.items():
            found[measure][value] = games
        return found

    def to_json(self) -> list[Any]:
        return [[measure, list(histogram.items())] for measure, histogram in self.histograms().items()]

    @staticmethod
    def from_json(data: list[Any]) -> "Counts":
        counts = Counts()
        counts.games.update({(tuple(measure), int(v)): int(games) for measure, pairs in data for v, games in pairs})
        return counts


def measures(played: Played, seating: Sequence[str]) -> dict[Measure, int]:
    """What `compare` looks at in one game."""
    values: dict[Measure, int] = {(played.status,): 1}
    if played.status != FINISHED:
        return values
    scores = sorted(played.scores, reverse=True)
    values[("length",)] = played.length
    values[("total_score",)] = sum(scores)
    values[("top_score",)] = scores[0]
    values[("margin",)] = scores[0] - scores[:2][-1]
    if played.winner is None:
        values[("tied",)] = 1
    else:
        values["seat", played.winner] = 1
        values["position", played.order.index(played.winner)] = 1
        values["bot", seating[played.winner]] = 1
    values.update(played.times)
    return values


def details(played: Played, seating: Sequence[str]) -> dict[Measure, int]:
    """What only the summary of one version needs. `groups` reads the measures "bot_seats" and "users"."""
    values: dict[Measure, int] = {("decisions",): played.decisions}
    if played.status != FINISHED:
        return values
    for place, seat in enumerate(played.order):
        values["seat_score", seat] = values["position_score", place] = played.scores[seat]
    winner = played.winner
    for bot in set(seating):
        values["bot_score", bot] = sum(
            score for score, sitter in zip(played.scores, seating, strict=True) if sitter == bot
        )
        values["bot_seats", bot] = 2 * seating.count(bot) + (winner is not None and seating[winner] == bot)
    winning = 0 if winner is None else 2 << winner
    for use, seats in played.users.items():
        values["users", *use] = 2 * seats.bit_count() + bool(seats & winning)
        if len(seating) == 1:
            values["users_score", *use] = played.scores[0]
    return values


def groups(histogram: Mapping[int, int]) -> dict[tuple[int, int], int]:
    """The number of games by the size of a group of players, and by whether the winner was among them."""
    return {divmod(value, 2): games for value, games in histogram.items()}


def differences(base: Mapping[Measure, int], other: Mapping[Measure, int]) -> dict[Measure, int]:
    """Between two games on one seed. Unless both finished, only the way in which they ended is compared."""
    if (FINISHED,) in base and (FINISHED,) in other:
        return {("pairs",): 1} | {measure: other.get(measure, 0) - base.get(measure, 0) for measure in {*base, *other}}
    return {ending: other.get(ending, 0) - base.get(ending, 0) for ending in (("unfinished",), ("failed",))}

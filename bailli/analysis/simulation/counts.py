"""Histograms of whole numbers. These are small, and their sum does not depend on the batching."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from dsl import limits

Measure = tuple[Any, ...]
"""A word, such as "seat" or "action", and what it applies to. After "shared", a win need not be alone."""

Histograms = defaultdict[Measure, dict[int, int]]

# A group of players and the winners among them are counted as one number: its size times this, plus the winners.
SHARED_BASE = limits.PLAYERS + 1


class Counts:
    """For each measure, the number of games in which it took each value. Most measures leave out their zeros."""

    def __init__(self) -> None:
        self.games: Counter[tuple[Measure, int]] = Counter()

    def count(self, values: Mapping[Measure, int], run: int | None = None, games: int = 1) -> None:
        """The games of networks that were trained apart are counted apart."""
        for measure, value in values.items():
            self.games[measure if run is None else (run, *measure), value] += games

    def add(self, other: "Counts") -> None:
        self.games.update(other.games)

    def histograms(self, run: int | None = None) -> Histograms:
        """Of one run's games, or of all."""
        found: Histograms = defaultdict(dict)
        for (measure, value), games in self.games.items():
            own, measure = (measure[0], measure[1:]) if isinstance(measure[0], int) else (None, measure)
            if run in (None, own):
                found[measure][value] = found[measure].get(value, 0) + games
        return found

    def to_json(self) -> list[Any]:
        found: defaultdict[Measure, list[tuple[int, int]]] = defaultdict(list)
        for (measure, value), games in self.games.items():
            found[measure].append((value, games))
        return list(found.items())

    @staticmethod
    def from_json(data: list[Any]) -> "Counts":
        counts = Counts()
        counts.games.update({(tuple(measure), int(v)): int(games) for measure, pairs in data for v, games in pairs})
        return counts


def as_bits(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in seats)


def groups(found: Histograms, *measure: object) -> dict[tuple[int, int], int]:
    """The number of games by the size of a group of players, and by how many of them won."""
    base = SHARED_BASE if measure[0] == "shared" else 2
    return {divmod(value, base): games for value, games in found[measure].items()}

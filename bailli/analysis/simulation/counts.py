"""Turn games into histograms of whole numbers. These are small, and their sum does not depend on the batching."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from bailli.analysis.simulation.one_game import FINISHED, Played
from dsl import limits

Measure = tuple[Any, ...]
"""A word, such as "seat" or "action", and what it applies to. After "shared", a win need not be alone."""

Histograms = defaultdict[Measure, dict[int, int]]

# A group of players and the winners among them are counted as one number: its size times this, plus the winners.
_SHARED_BASE = limits.PLAYERS + 1


class Counts:
    """For each measure, the number of games in which it took each value. Most measures leave out their zeros."""

    def __init__(self) -> None:
        self.games: Counter[tuple[Measure, int]] = Counter()

    def count(self, values: Mapping[Measure, int], run: int | None = None) -> None:
        """The games of networks that were trained apart are counted apart."""
        self.games.update(values.items() if run is None else (((run, *key), v) for key, v in values.items()))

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


class _End(NamedTuple):
    """How a game ended, as in `Played`. Small games end in a few ways, so what follows from each is remembered."""

    scores: tuple[int, ...]
    order: tuple[int, ...]
    winner: int | None
    winners: tuple[int, ...]
    teams: tuple[str, ...]
    is_lost: bool
    seating: tuple[str, ...]


def _end(played: Played, seating: Sequence[str]) -> _End:
    scores, order, winners, teams = (
        tuple(played.scores),
        tuple(played.order),
        tuple(played.winners),
        tuple(played.teams),
    )
    return _End(scores, order, played.winner, winners, teams, played.is_lost, tuple(seating))


def measures(played: Played, seating: Sequence[str]) -> dict[Measure, int]:
    """What `compare` looks at in one game. `seating` has no automas, and nor has the total score."""
    if played.status != FINISHED:
        return {(played.status,): 1}
    return {
        (FINISHED,): 1,
        ("length",): played.length,
        **_measures_of(_end(played, seating)),
        **played.times,
        **played.compared,
    }


@functools.lru_cache(maxsize=256)
def _measures_of(end: _End) -> Mapping[Measure, int]:
    values: dict[Measure, int] = {}
    scores = sorted(end.scores, reverse=True)
    values[("total_score",)] = sum(end.scores[: len(end.seating)])
    values[("top_score",)] = scores[0]
    values[("margin",)] = _margin(end) if end.teams else scores[0] - scores[:2][-1]
    if end.winner is not None:
        values.update(dict.fromkeys(_standings(end, end.winner), 1))
    else:
        values[("lost" if end.is_lost else "tied",)] = 1
    for seat in end.winners:
        values.update({("shared", *measure): 1 for measure in _standings(end, seat)})
    if end.teams and len(labels := {end.teams[seat] for seat in end.winners}) == 1:
        values["team_wins", *labels] = 1
    return values


def _standings(end: _End, seat: int) -> list[Measure]:
    """What a win of this seat counts for."""
    position = [("position", end.order.index(seat))] if seat in end.order else []
    bot = [("bot", end.seating[seat])] if seat < len(end.seating) else []
    return [("seat", seat), *bot, *position]


def _margin(end: _End) -> int:
    best = sorted(_team_scores(end).values(), reverse=True)
    return best[0] - best[:2][-1]


def _team_scores(end: _End) -> dict[str, int]:
    return {label: score for score, label in sorted(zip(end.scores, end.teams, strict=False))}


@functools.lru_cache(maxsize=256)
def _details_of(end: _End) -> Mapping[Measure, int]:
    values: dict[Measure, int] = {}
    for seat, score in enumerate(end.scores):
        values["seat_score", seat] = score
    for place, seat in enumerate(end.order):
        values["position_score", place] = end.scores[seat]
    winners = values["shared", "winners"] = as_bits(end.winners)
    for label, score in _team_scores(end).items():
        values["team", label] = as_bits(seat for seat, own in enumerate(end.teams) if own == label)
        values["team_score", label] = score
        values["team_firsts", label] = int(bool(values["team", label] & winners))
    for bot in set(end.seating):
        held = [seat for seat, sitter in enumerate(end.seating) if sitter == bot]
        values["bot_score", bot] = sum(end.scores[seat] for seat in held)
        values["bot_seats", bot] = 2 * len(held) + (end.winner in held)
        values["shared", "bot_seats", bot] = _SHARED_BASE * len(held) + (as_bits(held) & winners).bit_count()
    return values


def details(played: Played, seating: Sequence[str]) -> dict[Measure, int]:
    """What only the summary of one version needs. `groups` reads the measures "bot_seats" and "users"."""
    values: dict[Measure, int] = {("decisions",): played.decisions, **played.told}
    if played.status != FINISHED:
        return values
    values.update(_details_of(_end(played, seating)))
    winner, winners = played.winner, values["shared", "winners"]
    winning = 0 if winner is None else 2 << winner
    is_level = len(set(played.ranks)) == 1
    for use, seats in played.users.items():
        lone, shared, score = _measures_of_users(use)
        users = seats.bit_count()
        values[lone] = 2 * users + bool(seats & winning)
        values[shared] = _SHARED_BASE * users + (seats >> 1 & winners).bit_count()
        if is_level:
            values[score] = max(played.scores)
    return values


@functools.lru_cache(maxsize=4096)
def _measures_of_users(use: Measure) -> tuple[Measure, Measure, Measure]:
    return ("users", *use), ("shared", "users", *use), ("users_score", *use)


def as_bits(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in seats)


def groups(found: Histograms, *measure: object) -> dict[tuple[int, int], int]:
    """The number of games by the size of a group of players, and by how many of them won."""
    base = _SHARED_BASE if measure[0] == "shared" else 2
    return {divmod(value, base): games for value, games in found[measure].items()}


def differences(base: Mapping[Measure, int], other: Mapping[Measure, int]) -> dict[Measure, int]:
    """Between two games on one seed. Unless both finished, only the way in which they ended is compared."""
    if (FINISHED,) in base and (FINISHED,) in other:
        return {("pairs",): 1} | {measure: other.get(measure, 0) - base.get(measure, 0) for measure in {*base, *other}}
    return {ending: other.get(ending, 0) - base.get(ending, 0) for ending in (("unfinished",), ("failed",))}

"""Turn games into histograms of whole numbers. These are small, and their sum does not depend on the batching."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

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

    def count(self, values: Mapping[Measure, int]) -> None:
        self.games.update(values.items())

    def add(self, other: "Counts") -> None:
        self.games.update(other.games)

    def histograms(self) -> Histograms:
        found: Histograms = defaultdict(dict)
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
    """What `compare` looks at in one game. `seating` has no automas, and nor has the total score."""
    values: dict[Measure, int] = {(played.status,): 1}
    if played.status != FINISHED:
        return values
    scores = sorted(played.scores, reverse=True)
    values[("length",)] = played.length
    values[("total_score",)] = sum(played.scores[: len(seating)])
    values[("top_score",)] = scores[0]
    values[("margin",)] = _margin(played) if played.teams else scores[0] - scores[:2][-1]
    if played.winner is not None:
        values.update(dict.fromkeys(_standings(played, played.winner, seating), 1))
    else:
        values[("lost" if played.is_lost else "tied",)] = 1
    for seat in played.winners:
        values.update({("shared", *measure): 1 for measure in _standings(played, seat, seating)})
    if played.teams and len(labels := {played.teams[seat] for seat in played.winners}) == 1:
        values["team_wins", *labels] = 1
    values.update(played.times)
    return values


def _standings(played: Played, seat: int, seating: Sequence[str]) -> list[Measure]:
    """What a win of this seat counts for."""
    position = [("position", played.order.index(seat))] if seat in played.order else []
    bot = [("bot", seating[seat])] if seat < len(seating) else []
    return [("seat", seat), *bot, *position]


def _margin(played: Played) -> int:
    best = sorted(_team_scores(played).values(), reverse=True)
    return best[0] - best[:2][-1]


def _team_scores(played: Played) -> dict[str, int]:
    return {label: score for score, label in sorted(zip(played.scores, played.teams, strict=False))}


def details(played: Played, seating: Sequence[str]) -> dict[Measure, int]:
    """What only the summary of one version needs. `groups` reads the measures "bot_seats" and "users"."""
    values: dict[Measure, int] = {("decisions",): played.decisions}
    if played.status != FINISHED:
        return values
    for seat, score in enumerate(played.scores):
        values["seat_score", seat] = score
    for place, seat in enumerate(played.order):
        values["position_score", place] = played.scores[seat]
    winners = values["shared", "winners"] = as_bits(played.winners)
    for label, score in _team_scores(played).items():
        values["team", label] = as_bits(seat for seat, own in enumerate(played.teams) if own == label)
        values["team_score", label] = score
        values["team_firsts", label] = int(bool(values["team", label] & winners))
    winner = played.winner
    for bot in set(seating):
        held = [seat for seat, sitter in enumerate(seating) if sitter == bot]
        values["bot_score", bot] = sum(played.scores[seat] for seat in held)
        values["bot_seats", bot] = 2 * len(held) + (winner in held)
        values["shared", "bot_seats", bot] = _SHARED_BASE * len(held) + (as_bits(held) & winners).bit_count()
    winning = 0 if winner is None else 2 << winner
    is_level = len(set(played.ranks)) == 1
    for use, seats in played.users.items():
        values["users", *use] = 2 * seats.bit_count() + bool(seats & winning)
        values["shared", "users", *use] = _SHARED_BASE * seats.bit_count() + (seats >> 1 & winners).bit_count()
        if is_level:
            values["users_score", *use] = max(played.scores)
    return values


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

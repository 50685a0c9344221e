"""The unit of work: a run of consecutive games, played under every version."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bailli.analysis.simulation.counts import Counts, details, differences, measures
from bailli.analysis.simulation.one_game import FAILED, FINISHED, UNFINISHED, GamePlayer, Played
from bailli.analysis.simulation.plan import Plan


class Row(NamedTuple):
    """One game. Its number and its seats count from 0."""

    number: int
    version: int
    status: str
    decisions: int
    length: int
    winner: int | None
    scores: list[int]
    ranks: list[int]
    order: list[int]


@dataclass
class UnfinishedGame:
    """A game that did not finish. Its playthrough travels as text until it has a `path`."""

    number: int
    version: int
    status: str
    problem: str
    playthrough: str = ""
    path: str = ""


class BatchRequest(NamedTuple):
    """A request for one batch. `room` is how many more playthroughs to save, of unfinished games and of failed ones."""

    numbers: range
    room: Mapping[str, int]


@dataclass
class Batch:
    """`counts` has an entry for each version, and `differences` for each after the first."""

    games: int
    counts: list[Counts]
    differences: list[Counts]
    rows: list[Row] = field(default_factory=list)
    kept: list[UnfinishedGame] = field(default_factory=list)
    backends: list[str] = field(default_factory=list)
    seconds: float = 0

    @staticmethod
    def empty(plan: Plan) -> "Batch":
        return Batch(0, [Counts() for _ in plan.versions], [Counts() for _ in plan.versions[1:]])


def adds_up(batch: Batch, plan: Plan) -> bool:
    """Whether a stored batch could have been played: its counts are those of its rows, and each use has its users."""
    for version, counts in enumerate(batch.counts):
        recount, stored = Counts(), counts.histograms()
        for row in batch.rows[version :: len(plan.versions)]:
            game = Played(row.status, row.decisions, row.length, "", "", row.scores, row.ranks, row.order, row.winner)
            recount.count(measures(game, plan.seating(row.number)))
            recount.count(details(game, plan.seating(row.number)))
        for use in [measure for measure in stored if measure[0] in ("action", "member")]:
            times, users = stored.pop(use), stored.pop(("users", *use), {})
            stored.pop(("users_score", *use), None)
            are_seats = all(2 <= value <= 2 * plan.players + 1 for value in users)
            if not (are_seats and sum(times.values()) == sum(users.values()) <= batch.games):
                return False
        if stored != recount.histograms():
            return False
    paired = (histogram for counts in batch.differences for histogram in counts.histograms().values())
    are_pairs = all(min(each.values()) > 0 and sum(each.values()) <= batch.games for each in paired)
    return are_pairs and all(kept.status in (UNFINISHED, FAILED) for kept in batch.kept)


class Worker:
    """Making one compiles the games, and raises `RulesError` if one cannot even start."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._players = [GamePlayer(plan, version.game) for version in plan.versions]

    def play(self, order: BatchRequest) -> Batch:
        began, batch, room = time.perf_counter(), Batch.empty(self._plan), dict(order.room)
        for number in order.numbers:
            seating, measured = self._plan.seating(number), []
            for version, player in enumerate(self._players):
                game = player.play(number, keep_unfinished=room[UNFINISHED] > 0)
                measured.append(measures(game, seating))
                batch.counts[version].count(measured[-1])
                batch.counts[version].count(details(game, seating))
                results = game.winner, game.scores, game.ranks, game.order
                batch.rows.append(Row(number, version, game.status, game.decisions, game.length, *results))
                if game.status != FINISHED and room[game.status] > 0:
                    room[game.status] -= 1
                    batch.kept.append(UnfinishedGame(number, version, game.status, game.problem, game.playthrough))
            for counts, other in zip(batch.differences, measured[1:], strict=True):
                counts.count(differences(measured[0], other))
        batch.games, batch.seconds = len(order.numbers), time.perf_counter() - began
        batch.backends = sorted({player.backend for player in self._players})
        return batch

"""The unit of work: a run of consecutive games, played under every version."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bailli.analysis.simulation.counts import Counts, details, differences, measures
from bailli.analysis.simulation.one_game import FINISHED, UNFINISHED, GamePlayer, Played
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
    winners: Sequence[int] = ()
    teams: Sequence[str] = ()
    is_lost: bool = False

    def played(self) -> Played:
        results = self.scores, self.ranks, self.order, self.winner, list(self.winners), list(self.teams), self.is_lost
        return Played(self.status, self.decisions, self.length, "", "", *results)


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

    def count(self, number: int, games: Sequence[Played], plan: Plan) -> None:
        """The games of one seed, by version."""
        seating, run = plan.seating(number), plan.run_of(number) if plan.runs > 1 else None
        measured = [measures(game, seating) for game in games]
        for version, game in enumerate(games):
            self.counts[version].count(measured[version], run)
            self.counts[version].count(details(game, seating), run)
            results = game.winner, game.scores, game.ranks, game.order, game.winners, game.teams, game.is_lost
            self.rows.append(Row(number, version, game.status, game.decisions, game.length, *results))
        for counts, other in zip(self.differences, measured[1:], strict=True):
            counts.count(differences(measured[0], other), run)
        self.games += 1


class Worker:
    """Making one compiles the games, and raises `RulesError` if one cannot even start."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._players = [GamePlayer(plan, version) for version in plan.versions]

    def play(self, order: BatchRequest) -> Batch:
        began, batch, room = time.perf_counter(), Batch.empty(self._plan), dict(order.room)
        for number in order.numbers:
            games = []
            for version, player in enumerate(self._players):
                games.append(game := player.play(number, keep_unfinished=room[UNFINISHED] > 0))
                if game.status != FINISHED and room[game.status] > 0 and not self._plan.playtests:
                    room[game.status] -= 1
                    batch.kept.append(UnfinishedGame(number, version, game.status, game.problem, game.playthrough))
            batch.count(number, games, self._plan)
        batch.seconds = time.perf_counter() - began
        batch.backends = sorted({player.backend for player in self._players})
        return batch

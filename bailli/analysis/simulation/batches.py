"""The unit of work: a run of consecutive games, played under every version."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bailli.analysis.simulation.counts import Counts
from bailli.analysis.simulation.one_game import FINISHED, UNFINISHED, GamePlayer, Played
from bailli.analysis.simulation.plan import Plan
from bailli.analysis.simulation.uses import Use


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

    @staticmethod
    def of(
        numbers: Sequence[int], played: Sequence[Sequence[Played]], uses: Sequence[Sequence[Use]], plan: Plan
    ) -> "Batch":
        """`played` has the games of each version, and `uses` what their numbers stand for."""
        from bailli.analysis.simulation.tallies import Tallies  # noqa: PLC0415 (NumPy is slow to import)

        batch, rotations = Batch.empty(plan), [tuple(plan.seating(number)) for number in range(plan.players)]
        seatings = [rotations[number % len(rotations)] for number in numbers]
        runs = [*map(plan.run_of, numbers)] if plan.runs > 1 else [None] * len(numbers)
        tallies = [Tallies(games, seatings, runs, names) for games, names in zip(played, uses, strict=True)]
        for own, counts in zip(tallies, batch.counts, strict=True):
            own.add_to(counts)
        for own, counts in zip(tallies[1:], batch.differences, strict=True):
            own.add_changes_to(counts, tallies[0])
        batch.games = len(numbers)
        batch.rows = [
            Row(
                number,
                version,
                g.status,
                g.decisions,
                g.length,
                g.winner,
                g.scores,
                g.ranks,
                g.order,
                g.winners,
                g.teams,
                g.is_lost,
            )
            for number, games in zip(numbers, zip(*played, strict=True), strict=True)
            for version, g in enumerate(games)
        ]
        return batch


class Worker:
    """Making one compiles the games, and raises `RulesError` if one cannot even start."""

    def __init__(self, plan: Plan, jobs: int = 1) -> None:
        self._plan = plan
        self._players = [GamePlayer(plan, version, jobs) for version in plan.versions]

    def play(self, order: BatchRequest) -> Batch:
        began, room, kept = time.perf_counter(), dict(order.room), []
        played: list[list[Played]] = [[] for _ in self._players]
        ready = [player.play_natively(order.numbers) for player in self._players]
        for number in order.numbers:
            for version, player in enumerate(self._players):
                game = ready[version].get(number) or player.play(number, keep_unfinished=room[UNFINISHED] > 0)
                played[version].append(game)
                if game.status != FINISHED and room[game.status] > 0 and not self._plan.playtests:
                    room[game.status] -= 1
                    kept.append(UnfinishedGame(number, version, game.status, game.problem, game.playthrough))
        batch = Batch.of(order.numbers, played, [player.uses for player in self._players], self._plan)
        batch.kept, batch.backends = kept, sorted({player.backend for player in self._players})
        batch.seconds = time.perf_counter() - began
        return batch

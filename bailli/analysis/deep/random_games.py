"""Many random games inside a back end. Only one that goes wrong is played again, with every check on."""

from bailli.analysis.deep.clock import Clock
from bailli.analysis.deep.endless import EndlessGameSearch
from bailli.analysis.deep.referee import Referee, Trail
from dsl import limits
from dsl.diagnostics import Faulty
from interpreter import bulk, chance
from interpreter.engine import Position

# A back end cannot look at the clock, so a game is cut here until longer ones are known to end.
_FIRST_CUT = 2000
_SECONDS_A_BATCH = 0.03
_LARGEST_BATCH = 10_000
_SEED = 0


class RandomGames:
    def __init__(self, referee: Referee, start: Position, follower: EndlessGameSearch, affordable: int) -> None:
        """`affordable` is a number of moves that is known to fit in the time."""
        self._referee, self._start, self._follower = referee, start, follower
        self._cut = max(1, min(_FIRST_CUT, affordable))
        self.games = 0
        self.backend: str | None = None

    def run(self, clock: Clock) -> None:
        if not clock.is_running():
            return
        try:
            start = self._referee.machine.start(traced=False)
        except Faulty:
            return  # the traced program did not fail here, so no playthrough could reproduce this
        runner = self._referee.game.bulk(clock.left / 2, invariants=True)  # so that half is left to play
        self.backend, batch = runner.name, 1
        while clock.is_running():
            began = clock.spent
            self._play(runner, start, batch, clock)
            batch = min(2 * batch, _LARGEST_BATCH) if clock.spent - began < _SECONDS_A_BATCH else max(1, batch // 2)

    def _play(self, runner: bulk.Bulk, start: Position, games: int, clock: Clock) -> None:
        first, failed = self.games, []
        tally = bulk.Tally.empty(self._referee.game.engine.binding.players)
        tally.games = first
        try:
            runner.playouts(start, tally, first + games, _SEED, self._cut)
        except bulk.Failed:
            failed.append(chance.number(_SEED, tally.games))
        self.games = tally.games + len(failed)
        if tally.unfinished and not self._referee.has_found_endless:
            seeds = (chance.number(_SEED, game) for game in range(first, tally.games))
            failed.append(next(seed for seed in seeds if not runner.rollout(start, seed, self._cut).is_over))
        for seed in failed:
            self._replay(seed, clock)

    def _replay(self, seed: int, clock: Clock) -> None:
        position, picker = self._start, chance.Picker(seed)
        trail: Trail = None
        for _ in range(self._cut):
            move = position.moves[picker.pick(len(position.moves))]
            reached = self._referee.advance(position, trail, move)
            if reached is None or reached.is_over or not clock.is_running():
                return
            position, trail = reached, (trail, move)
        if (more := self._follower.follow(trail)) is not None:
            self._cut = min(limits.DECISIONS, 2 * (self._cut + more))

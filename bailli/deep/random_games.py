"""Many random games inside a back end. Only one that goes wrong is played again, with every check on."""

from bailli.deep.clock import Clock
from bailli.deep.endless import Follower
from bailli.deep.referee import Referee, Trail
from dsl import limits
from dsl.diagnostics import Faulty
from interpreter import bulk, chance
from interpreter.engine import Position

# A back end cannot look at the clock, so a game is cut here until longer ones are known to end.
_FIRST_CUT = 2000


class RandomGames:
    def __init__(self, referee: Referee, start: Position, follower: Follower) -> None:
        self._referee, self._start, self._follower = referee, start, follower
        self._cut = _FIRST_CUT
        self.games = 0
        self.backend: str | None = None

    def run(self, clock: Clock, *, native_is_worth_it: bool) -> None:
        if not clock.is_running():
            return
        try:
            start = self._referee.machine.start(traced=False)
        except Faulty:
            return  # the referee has passed this way, and what only the plain program meets cannot be replayed
        runner = self._referee.game._bulk(is_worth_it=native_is_worth_it)
        self.backend = runner.name
        while clock.is_running():
            seed = chance.number(0, self.games)
            if not self._ends_well(runner, start, seed):
                self._replay(seed, clock)
            self.games += 1

    def _ends_well(self, runner: bulk.Bulk, start: Position, seed: int) -> bool:
        machine = self._referee.machine
        try:
            rollout = runner.rollout(start, seed, self._cut)
            if rollout.is_over:
                end = Position(start.program, rollout.slots, [])
                machine.check_invariants(end)
                machine.results(end)
        except (bulk.Failed, Faulty):
            return False
        return rollout.is_over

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

"""Play a study's games with `learned` in native code, and try on each what a correlation cannot tell.

A member's worth is found by playing a game again with the same luck, where one player who took it may not. The two
games are alike up to the moment when that player first wanted it. A stall is sought by giving players a fixed habit,
or by putting them in a rut, where they always make the same choice among the same moves.
"""

from collections.abc import Sequence

import numpy as np

from bailli.analysis.simulation.uses import Moves, Values
from bailli.bots.evaluation import leads_of
from bailli.bots.learning import arena, stepping
from bailli.bots.learning.compiling import signed
from bailli.bots.learning.network import new_tape
from bailli.bots.learning.trained import Trained
from bailli.bots.learning.venue import Venue
from bailli.bots.learning.vocabulary import Vocabulary
from bailli.core.inner_game import InnerGame
from dsl import limits
from interpreter import chance
from interpreter.backends.native import context
from interpreter.engine import Position

_REPLAYS_A_GAME = 8
_TRIES_OF_A_HABIT, _TRIES_OF_A_RUT = 6, 40
_LAST_MOVES_OF_A_RUT = 500
STALL_FACTOR, _SHORTEST_STALL = 20, 2000
"""A game is stalled once it is this many times as long as it was without the habit, and has this many decisions."""


class Trials:
    def __init__(self, game: InnerGame, trained: Trained, strategy: str | None, most_decisions: int) -> None:
        vocabulary = Vocabulary()
        self._venue = venue = Venue(game, vocabulary, strategy)
        self._networks = [trained.weights(run, vocabulary) for run in range(len(trained.about.runs))]
        self._uses, self._seating = venue.uses, venue.seating()
        self._stepper, self._tape = venue.stepper(), new_tape(venue.eyes, 1)
        self._most, desk = min(most_decisions, limits.DECISIONS), self._stepper.desk
        self._minutes = arena.new_minutes(desk, moves=self._most, uses=len(self._uses))
        self._has_whole_limit = self._most == most_decisions
        self._no_minutes, self._rut_minutes = arena.new_minutes(desk), arena.new_minutes(desk, moves=self._most)
        self._program = game.engine.program(traced=False)
        actions = dict.fromkeys(offer.name for offer in self._program.codebook.offers)
        self._habits = [(action, vocabulary.rows[action]) for action in actions if action in vocabulary.rows]
        self._run = self._seed = 0

    def play(self, run: int, seed: int, seeds: Sequence[int], bound: Sequence[bool]) -> tuple[Position, Moves] | None:
        """None if the rules fail, or the game is too long to tell.

        `seeds` are the bots', and `bound` says who follows the strategy.
        """
        self._run, self._seed, seats = run, signed(seed), self._seating.seats
        seats[:, arena.SEED], seats[:, arena.IS_BOUND] = list(map(signed, seeds)), bound
        self._minutes.offered[:] = self._minutes.taken[:] = 0
        status = self._play(self._minutes, self._most)
        if status > context.GAME_OVER or (status == context.ASKS and not self._has_whole_limit):
            return None
        desk, made = self._stepper.desk, self._minutes.moves[: self._minutes.counts[arena.MADE]]
        end = Position(self._program, desk.slots[: desk.context[context.TOP]].tolist(), [])
        self._results = self._standings(self._minutes)
        return end, [(line[0], tuple(line[1 : 1 + self._stepper.widths[line[1]]])) for line in made.tolist()]

    def _play(self, minutes: arena.Minutes, most: int) -> int:
        weights, venue = self._networks[self._run], self._venue
        setting = self._stepper.desk, venue.start, venue.eyes, weights, weights, self._seating, self._tape
        return arena.play(*setting, minutes, self._seed, most)

    def _standings(self, minutes: arena.Minutes) -> list[tuple[int, float]]:
        """For each seat of the game just played: whether it won, and its lead over its rivals' mean score."""
        desk, scores = self._stepper.desk, minutes.scores[0].tolist()
        teams = [stepping.team_of(desk, seat) for seat in range(desk.players)]
        return [(int(stepping.has_won(desk, seat)), lead) for seat, lead in enumerate(leads_of(scores, teams))]

    def probe(self, number: int, focus: tuple[str, str] | None) -> Values:
        """Of the game just played. The member in `focus` is always tried."""
        values: Values = {("probed",): 1}
        offered, taken, picker = self._minutes.offered, self._minutes.taken > 0, chance.Picker(~self._seed)
        for word, seats in (("offered", offered.sum(axis=0)), ("taken", taken.sum(axis=0))):
            values |= {(word, *self._uses[use]): int(seats[use]) for use in np.flatnonzero(seats)}
        used = sorted(np.flatnonzero(taken.any(axis=0)).tolist(), key=lambda _: picker.pick(2**20))
        for use in sorted(used, key=lambda use: self._uses[use][:2] != focus)[:_REPLAYS_A_GAME]:
            takers = np.flatnonzero(taken[:, use]).tolist()
            values |= self._without(use, takers[picker.pick(len(takers))])
        if number < 2 * _TRIES_OF_A_HABIT * len(self._habits):
            values |= self._with_habit(number)
        if number < _TRIES_OF_A_RUT:
            values |= self._in_a_rut()
        return values

    def _without(self, use: int, seat: int) -> Values:
        seats = self._seating.seats
        seats[seats[:, arena.TEAM] == seats[seat, arena.TEAM], arena.FORBIDDEN] = use
        status = self._play(self._no_minutes, self._most)
        seats[:, arena.FORBIDDEN] = arena.NO_USE
        if status != context.GAME_OVER:
            return {}
        (won, lead), (won_without, lead_without) = self._results[seat], self._standings(self._no_minutes)[seat]
        changes = {"worth_with": won, "worth_wins": won - won_without, "worth_lead": round(lead - lead_without)}
        return {(word, *self._uses[use]): change for word, change in changes.items()}

    def _with_habit(self, number: int) -> Values:
        (action, row), seats = self._habits[number % len(self._habits)], self._seating.seats
        turn = number // len(self._habits)
        is_alone = turn % 2 == 0 and len(seats) > 1
        seats[turn // 2 % len(seats) if is_alone else slice(None), arena.HABIT] = row
        is_stalled = self._stalls(self._no_minutes)
        seats[:, arena.HABIT] = arena.NO_USE
        return {("stall", action, is_alone): int(is_stalled)}

    def _in_a_rut(self) -> Values:
        seats, minutes = self._seating.seats, self._rut_minutes
        seats[:, arena.ROLE] = arena.Role.IN_A_RUT
        is_stalled = self._stalls(minutes)
        seats[:, arena.ROLE] = arena.Role.PLAYER
        last = minutes.moves[: minutes.counts[arena.MADE]][-_LAST_MOVES_OF_A_RUT:, :2].tolist()
        actions = {self._program.codebook.offers[offer].name for seat, offer in last if seat}
        return {("ruts",): 1} | ({("rut", *sorted(actions)): 1} if is_stalled else {})

    def _stalls(self, minutes: arena.Minutes) -> bool:
        most = max(_SHORTEST_STALL, STALL_FACTOR * self._minutes.counts[arena.MADE])
        return self._play(minutes, most) == context.ASKS

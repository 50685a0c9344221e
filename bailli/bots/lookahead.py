"""Play on at random from a position, and see who is then ahead."""

from __future__ import annotations

import functools
import itertools
import time
from collections.abc import Iterator
from contextlib import suppress

from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from dsl.diagnostics import Faulty
from interpreter import bulk, layout
from interpreter.backends.python import Trap
from interpreter.chance import Picker
from interpreter.engine import Engine, Position
from interpreter.outcome import Outcome

_TRIAL_GAMES = 24
_TRIAL_DECISIONS = 2000


@functools.lru_cache(maxsize=32)
def shares_score(game: InnerGame) -> bool:
    """Whether the players are partners though the rules do not say so: they always tie, on a score that can vary."""
    rules = game.rules
    if rules.has_teams or not rules.rank or game.engine.binding.players == 1:
        return False
    if not any(rules.me in key.free for key in rules.rank):
        return True
    start, scores = InnerState.begin(game, manual=True).position, set()
    for seed in range(_TRIAL_GAMES):
        with suppress(bulk.Failed, Trap):
            outcome = game.engine.outcome(game.bulk().rollout(start, seed, _TRIAL_DECISIONS).slots)
            if len(set(outcome.keys)) > 1:
                return False
            scores.add(outcome.scores[0])
    return len(scores) > 1


def declared_partners(engine: Engine, seat: int) -> set[int]:
    """With the seat itself, all from 1. Partners that can change during a game are left out."""
    rules, seats = engine.rules, range(1, engine.binding.players + 1)
    if rules.first_partner is None:
        return set(seats) if rules.one_team else {seat}
    if rules.first_partner.reads_state:
        return {seat}
    firsts = {other: engine.binding.evaluate(rules.first_partner, {rules.me: other}) for other in seats}
    return {other for other in seats if firsts[other] == firsts[seat]}


@functools.lru_cache(maxsize=256)
def lasting_partners(game: InnerGame, seat: int) -> set[int]:
    """Also those who only share a score."""
    return (
        set(range(1, game.engine.binding.players + 1)) if shares_score(game) else declared_partners(game.engine, seat)
    )


def runner_for_bots(game: InnerGame) -> bulk.Bulk:
    """Nothing tells how long they will go on. So the game is compiled once they have spent that long in Python."""
    return game.bulk(game.engine.seconds_imagining)


class Lookahead:
    """`decisions` counts the moves that it has imagined."""

    def __init__(self, game: InnerGame, picker: Picker, horizon: int) -> None:
        self._game, self._machine, self._picker = game, game.machine, picker
        self.horizons: Iterator[int] = itertools.repeat(horizon)
        self.is_timed = False  # then it cannot stop to compile
        self._scores_early = "scoring" in game.rules.stages
        self.decisions = 0

    @functools.cached_property
    def _bulk(self) -> bulk.Bulk:
        return self._game.bulk()

    def outcome(self, position: Position) -> Outcome | None:
        """At the end of the game, or at the horizon as if the game ended there. None if the rules fail on the way."""
        try:
            slots = self._played_on(position)
            if self._scores_early and slots[layout.STAGE] == layout.PLAY:
                slots = self._scored(position._replace(slots=slots))
            return self.outcome_now(position._replace(slots=slots))
        except (bulk.Failed, Faulty):
            return None

    def outcome_now(self, position: Position) -> Outcome:
        """Players who share a score count as one team. Raises `Faulty`."""
        outcome = self._machine.outcome(position)
        if shares_score(self._game) and len(set(outcome.keys)) == 1:
            return outcome._replace(teams=[0] * len(outcome.teams), is_for_score=not outcome.is_declared)
        return outcome

    def _played_on(self, position: Position) -> list[int]:
        if position.is_over:
            return position.slots
        if not position.program.traced:
            seed, engine, began = self._picker.pick(2**31), self._game.engine, time.perf_counter()
            slots, decisions, _ = self._bulk.rollout(position, seed, next(self.horizons))
            if self._game.may_compile and self._bulk.name == "python":
                engine.seconds_imagining += time.perf_counter() - began
                self._bulk = self._bulk if self.is_timed else runner_for_bots(self._game)
            self.decisions += decisions
            return slots
        for _ in range(next(self.horizons)):
            position = self._machine.play(position, position.moves[self._picker.pick(len(position.moves))])
            self.decisions += 1
            if position.is_over:
                break
        return position.slots

    def _scored(self, position: Position) -> list[int]:
        try:
            return self._machine.scored(position).slots
        except Faulty:
            self._scores_early = False  # it counts on something that holds only at the true end
            return position.slots

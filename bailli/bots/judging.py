"""What a position is worth to each seat, judged by playing on at random."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from contextlib import suppress

from bailli.game import Game
from dsl.diagnostics import Faulty
from interpreter import bulk
from interpreter.backends.python import Trap
from interpreter.chance import Picker
from interpreter.engine import Position

_TRIAL_GAMES = 12
# A lead of this many standard deviations is worth as much as going from last place to first.
_DEVIATIONS = 2


def leads(scores: Sequence[int]) -> list[float]:
    """Each score, less the mean of the others."""
    total, others = sum(scores), max(1, len(scores) - 1)
    return [score - (total - score) / others for score in scores]


def standings(keys: Sequence[tuple[int, ...]]) -> list[float]:
    """The share of the others that each seat is ahead of, where a tie counts half. Alone, whether it has won."""
    if len(keys) == 1:
        return [float(keys[0][0])]
    order, others = sorted(keys), len(keys) - 1
    return [(order.index(key) + (order.count(key) - 1) / 2) / others for key in keys]


class Judge:
    """For one decision. A reward is the seat's standing, mixed with its lead if the game has scores.

    Standing alone says too little when random play nearly always wins or nearly always loses.
    """

    def __init__(self, game: Game, worlds: Sequence[Position], picker: Picker, horizon: int) -> None:
        self._machine, self._picker, self._horizon = game._machine, picker, horizon
        self._bulk = None if worlds[0].program.traced else game._bulk()
        self.decisions = 0
        self.neutral = [0.5] * game.players
        self.has_scores = bool(game._machine.rules.rank)
        self._usual, self._weight = [0.0] * game.players, 0.0
        if self.has_scores:
            self._calibrate(worlds)

    def _calibrate(self, worlds: Sequence[Position]) -> None:
        """Learn what leads are usual from here, so that the size of a game's scores does not matter."""
        trials = []
        for trial in range(_TRIAL_GAMES):
            with suppress(bulk.Failed, Faulty, Trap):
                trials.append(leads(self._machine.engine.ranking(self._played_on(worlds[trial % len(worlds)]))[0]))
        if trials:
            self._usual = [statistics.fmean(column) for column in zip(*trials, strict=True)]
        squares = [(lead - usual) ** 2 for trial in trials for lead, usual in zip(trial, self._usual, strict=True)]
        self._weight = 1 / (_DEVIATIONS * max(1.0, statistics.fmean(squares or [0]) ** 0.5))

    def rewards(self, position: Position) -> list[float]:
        """By seat, mostly from 0 to 1. A line of play on which the rules fail is neither good nor bad."""
        try:
            scores, keys = self._machine.engine.ranking(self._played_on(position))
        except (bulk.Failed, Faulty, Trap):
            return self.neutral
        if not self.has_scores:
            return standings(keys)
        terms = zip(standings(keys), leads(scores), self._usual, strict=True)
        return [(standing + 0.5 + (lead - usual) * self._weight) / 2 for standing, lead, usual in terms]

    def _played_on(self, position: Position) -> list[int]:
        if position.is_over:
            return position.slots
        if self._bulk:
            slots, decisions, _ = self._bulk.rollout(position, self._picker.pick(2**31), self._horizon)
            self.decisions += decisions
            return slots
        for _ in range(self._horizon):
            position = self._machine.play(position, position.moves[self._picker.pick(len(position.moves))])
            self.decisions += 1
            if position.is_over:
                break
        return position.slots

"""What a position is worth to each seat, judged by playing on at random."""

from __future__ import annotations

import statistics
from collections.abc import Sequence

from bailli.bots.lookahead import Lookahead
from bailli.core.inner_game import InnerGame
from interpreter.chance import Picker
from interpreter.engine import Position

_TRIAL_GAMES = 12
# A lead of this many standard deviations is worth as much as going from last place to first.
_DEVIATIONS = 2
# Where the rules name the winner, no lead in points may make up for losing.
_MOST_BESIDE_A_WINNER = 0.25


def leads(scores: Sequence[int]) -> list[float]:
    """Each score, less the mean of the others."""
    total, others = sum(scores), max(1, len(scores) - 1)
    return [score - (total - score) / others for score in scores]


def standings(keys: Sequence[tuple[int, ...]]) -> list[float]:
    """For each seat, the fraction of the others that it is ahead of. A tie counts half, and a lone winner gets 1."""
    if len(keys) == 1:
        return [float(keys[0][0])]
    order, others = sorted(keys), len(keys) - 1
    return [(order.index(key) + (order.count(key) - 1) / 2) / others for key in keys]


class Evaluator(Lookahead):
    """For one decision. A reward is the seat's standing, mixed with its lead if the game has scores.

    Standing alone says too little when random play nearly always wins or nearly always loses.
    """

    def __init__(self, game: InnerGame, worlds: Sequence[Position], picker: Picker, horizon: int) -> None:
        super().__init__(game, picker, horizon)
        self.neutral = [0.5] * game.players
        self.has_scores = bool(game.rules.rank)
        self._usual, self._scale = [0.0] * game.players, 1.0
        if self.has_scores:
            self._calibrate(worlds)

    def _calibrate(self, worlds: Sequence[Position]) -> None:
        """Learn what leads are usual from here, so that the size of a game's scores does not matter."""
        rankings = (self.ranking(worlds[trial % len(worlds)]) for trial in range(_TRIAL_GAMES))
        trials = [leads(ranking[0]) for ranking in rankings if ranking]
        if trials:
            self._usual = [statistics.fmean(column) for column in zip(*trials, strict=True)]
        squares = [(lead - usual) ** 2 for trial in trials for lead, usual in zip(trial, self._usual, strict=True)]
        self._scale = _DEVIATIONS * max(1.0, statistics.fmean(squares or [0]) ** 0.5)

    def rewards(self, position: Position) -> list[float]:
        """By seat, mostly from 0 to 1. A line of play on which the rules fail is neither good nor bad."""
        if (ranking := self.ranking(position)) is None:
            return self.neutral
        scores, keys = ranking
        if not self.has_scores:
            return standings(keys)
        gains = [(lead - usual) / self._scale for lead, usual in zip(leads(scores), self._usual, strict=True)]
        if any(key[0] for key in keys):
            gains = [max(-_MOST_BESIDE_A_WINNER, min(gain, _MOST_BESIDE_A_WINNER)) for gain in gains]
        return [(standing + 0.5 + gain) / 2 for standing, gain in zip(standings(keys), gains, strict=True)]

"""What a position is worth to each seat, judged by playing on at random."""

from __future__ import annotations

import itertools
import math
import statistics
from collections.abc import Sequence

from bailli.bots.lookahead import Lookahead
from bailli.core.inner_game import InnerGame
from interpreter.chance import Picker
from interpreter.engine import Position
from interpreter.outcome import Outcome, can_be_lost

_TRIAL_GAMES = 12
_MOST_TRIALS_LOST = 6
# A lead of this many standard deviations is worth as much as going from last place to first.
_DEVIATIONS = 2
# Where the rules name the winner, no lead in points may make up for losing.
_MOST_BESIDE_A_WINNER = 0.25
# Below last place, so that a player who is behind does not spoil the game for everybody.
_ALL_LOSE = -0.25
# A late loss leaves more room to avoid it. One that is `_LONG_ENOUGH` moves away earns half of this.
_MOST_FOR_LASTING = 0.1
_LONG_ENOUGH = 20


def leads(outcome: Outcome) -> list[float]:
    return leads_of(outcome.scores, outcome.teams)


def leads_of(scores: Sequence[float], teams: Sequence[int]) -> list[float]:
    """Each score, less the mean of its rivals'. With no rival, it is the score itself."""
    total, partners = sum(scores), map(teams.count, teams)
    return [s - (total - s * size) / max(1, len(scores) - size) for s, size in zip(scores, partners, strict=True)]


def standings(outcome: Outcome) -> list[float]:
    """For each seat, the fraction of its rivals that it is ahead of. A tie counts half, and a clear winner gets 1."""
    keys, teams = outcome.keys, outcome.teams
    if not any(teams):
        return [0.0 if outcome.is_lost else 1.0 if outcome.is_declared else 0.5] * len(keys)
    if outcome.is_lost:
        return [_ALL_LOSE] * len(keys)
    order, partners = sorted(keys), map(teams.count, teams)
    return [
        (order.index(key) + (order.count(key) - size) / 2) / (len(keys) - size)
        for key, size in zip(keys, partners, strict=True)
    ]


class Evaluator(Lookahead):
    """For one decision. A reward is the seat's standing, mixed with its lead if the game has scores.

    Standing alone says too little when random play nearly always wins or nearly always loses.
    """

    def __init__(self, game: InnerGame, worlds: Sequence[Position], picker: Picker, horizon: int) -> None:
        super().__init__(game, picker, horizon)
        seats = game.engine.binding.players
        self.neutral = [0.5] * seats
        self.has_scores = bool(game.rules.rank)
        self._least = 0.0 if can_be_lost(game.rules) else -math.inf
        self._usual, self._scale = [0.0] * seats, 1.0
        if can_be_lost(game.rules):
            self._stop_short_of_defeat(worlds)
        if self.has_scores:
            self._calibrate(worlds)

    def _trials(self, worlds: Sequence[Position]) -> list[Outcome]:
        return [*filter(None, (self.outcome(worlds[trial % len(worlds)]) for trial in range(_TRIAL_GAMES)))]

    def _stop_short_of_defeat(self, worlds: Sequence[Position]) -> None:
        """If random play always ends in the same loss, it tells no move from another. So cut half of it short."""
        trials = self._trials(worlds)
        if all(trial.is_lost and trial.scores == trials[0].scores for trial in trials):
            short = full = next(self.horizons)
            while short > 1 and sum(trial.is_lost for trial in trials) > _MOST_TRIALS_LOST:
                self.horizons = itertools.repeat(short := short // 2)
                trials = self._trials(worlds)
            self.horizons = itertools.cycle([short, full])

    def _calibrate(self, worlds: Sequence[Position]) -> None:
        """Learn what leads are usual from here, so that the size of a game's scores does not matter."""
        trials = [leads(outcome) for outcome in self._trials(worlds)]
        if trials:
            self._usual = [statistics.fmean(column) for column in zip(*trials, strict=True)]
        squares = [(lead - usual) ** 2 for trial in trials for lead, usual in zip(trial, self._usual, strict=True)]
        self._scale = _DEVIATIONS * max(1.0, statistics.fmean(squares or [0]) ** 0.5)

    def rewards(self, position: Position, depth: int) -> list[float]:
        """By seat, mostly from 0 to 1, for a position that is `depth` moves away.

        A line of play on which the rules fail is neither good nor bad.
        """
        before = self.decisions
        if (outcome := self.outcome(position)) is None:
            return self.neutral
        places, has_rivals = standings(outcome), any(outcome.teams)
        if outcome.is_lost:
            moves = depth + self.decisions - before
            places = [place + _MOST_FOR_LASTING * moves / (moves + _LONG_ENOUGH) for place in places]
        if not self.has_scores or (has_rivals and outcome.is_lost):
            return places
        gains = [(lead - usual) / self._scale for lead, usual in zip(leads(outcome), self._usual, strict=True)]
        if not has_rivals:
            # The score still guides a team that always loses, and never outweighs the verdict.
            return [place + gain / (2 + 5 * abs(gain)) for place, gain in zip(places, gains, strict=True)]
        if outcome.is_declared:
            gains = [max(-_MOST_BESIDE_A_WINNER, min(gain, _MOST_BESIDE_A_WINNER)) for gain in gains]
        return [max(self._least, (place + 0.5 + gain) / 2) for place, gain in zip(places, gains, strict=True)]

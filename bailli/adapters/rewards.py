"""What each seat is paid at the end of a game."""

from __future__ import annotations

import operator
from typing import Literal

from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.public import Game, inner_game
from dsl import model
from dsl.types import Bounded
from interpreter import layout

Basis = Literal["rank", "score"]


class Rewards:
    """`total` is what the rewards of a game add up to, if that is always the same."""

    def __init__(self, game: Game, basis: Basis, score_range: tuple[int, int] | None, score_sum: int | None) -> None:
        if basis not in ("rank", "score"):
            raise ValueError(f'rewards go by "rank" or by "score", not by {basis!r}')
        self.basis, self._players = basis, game.players
        self.total: int | None
        if basis == "rank":
            if score_range is not None or score_sum is not None:
                raise ValueError('score_range and score_sum need rewards="score"')
            self.low, self.high, self.total = (-1, 1, 0) if game.players > 1 else (0, 1, None)
            return
        self.low, self.high = _declared_range(inner_game(game)) if score_range is None else _checked_range(score_range)
        self.total = None if score_sum is None else operator.index(score_sum)
        if self.low >= self.high:
            raise ValueError(f"the lowest score, {self.low}, must be less than the highest, {self.high}")
        if self.total is not None and not self.low * game.players <= self.total <= self.high * game.players:
            raise ValueError(f"{game.players} scores from {self.low} to {self.high} cannot add up to {self.total}")

    def of_finished(self, state: InnerState) -> list[float]:
        if self.basis == "score":
            return self._scores(state)
        if self._players == 1:
            return [float(state.position.slots[layout.WINNER] == 1)]
        ranks = state.ranks()
        return [sum((rank < other) - (rank > other) for other in ranks) / (self._players - 1) for rank in ranks]

    def of_unfinished(self) -> list[float]:
        """A draw: the standings of a game that was cut short mean little, and may be secret."""
        share = min(max(0, self.low), self.high) if self.total is None else self.total / self._players
        return [float(share)] * self._players

    def _scores(self, state: InnerState) -> list[float]:
        scores = state.scores()
        if not self.low <= min(scores) <= max(scores) <= self.high:
            raise ValueError(f"the scores {scores} are not all from {self.low} to {self.high}: widen score_range")
        if self.total is not None and sum(scores) != self.total:
            raise ValueError(f"the scores {scores} do not add up to {self.total}: correct score_sum or leave it out")
        return list(map(float, scores))


def _checked_range(score_range: tuple[int, int]) -> tuple[int, int]:
    try:
        low, high = map(operator.index, score_range)
    except (TypeError, ValueError):
        raise TypeError(f"score_range is two whole numbers, the lowest and the highest, not {score_range!r}") from None
    return low, high


def _declared_range(game: InnerGame) -> tuple[int, int]:
    engine = game.engine
    if not engine.rules.rank:
        return 0, 1
    key = engine.rules.rank[0]
    if isinstance(key, model.Read) and isinstance(key.storage.type, Bounded):
        return engine.binding.interval(key.storage.type)
    raise ValueError(
        f"the rules of {game.name} give no range for the score `{engine.rules.texts.quote(key.span)}`: "
        "pass score_range=(lowest, highest), or rank by a var that has a range"
    )

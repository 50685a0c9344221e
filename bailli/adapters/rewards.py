"""What each person is paid at the end of a game. An automa is a rival or a partner, but is paid nothing."""

from __future__ import annotations

import operator
from collections import Counter
from typing import Literal

from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.public import Game, inner_game
from dsl import limits, model
from dsl.lint.exits import NO_EXIT, Exit, Exits
from dsl.types import Bounded
from interpreter.backends.python import Trap
from interpreter.ir import statements as ir
from interpreter.outcome import Outcome, can_be_lost, endings
from interpreter.program import compile_query

Basis = Literal["rank", "score"]


class Rewards:
    """`total` is what the rewards of a game add up to, if that is always the same. `is_common` if all get the same."""

    def __init__(self, game: Game, basis: Basis, score_range: tuple[int, int] | None, score_sum: int | None) -> None:
        if basis not in ("rank", "score"):
            raise ValueError(f'rewards go by "rank" or by "score", not by {basis!r}')
        self.basis, self._players = basis, game.players
        inner = inner_game(game)
        self.is_common = inner.rules.one_team and game.players > 1
        self._pays_scores = _may_end_with_only_a_score(inner.rules)
        self.total: int | None
        if basis == "rank":
            if score_range is not None or score_sum is not None:
                raise ValueError('score_range and score_sum need rewards="score"')
            self.low, self.high = self._range_by_rank(inner)
            self.total = 0 if _is_zero_sum(inner) else None
            return
        self.low, self.high = _declared_range(inner) if score_range is None else _checked_range(score_range)
        self.total = None if score_sum is None else operator.index(score_sum)
        if self.low >= self.high:
            raise ValueError(f"the lowest score, {self.low}, must be less than the highest, {self.high}")
        if self.total is not None and not self.low * game.players <= self.total <= self.high * game.players:
            raise ValueError(f"{game.players} scores from {self.low} to {self.high} cannot add up to {self.total}")

    def _range_by_rank(self, game: InnerGame) -> tuple[int, int]:
        if not self._pays_scores:
            return -1 if game.engine.binding.players > 1 or can_be_lost(game.rules) else 0, 1
        low, high = _score_range(game) or _computed_range(game)
        return min(low, -1) if can_be_lost(game.rules) else low, max(high, 1)

    def of_finished(self, state: InnerState) -> list[float]:
        if self.basis == "score":
            return self._scores(state)
        outcome = state.outcome()
        if not any(outcome.teams):
            return [float(self._of_one_team(outcome))] * self._players
        if outcome.is_lost:
            return [-1.0] * self._players
        ranks = outcome.ranks
        return [
            sum((rank < other) - (rank > other) for other in ranks) / (len(ranks) - outcome.teams.count(team))
            for rank, team in zip(ranks[: self._players], outcome.teams, strict=False)
        ]

    def _of_one_team(self, outcome: Outcome) -> int:
        """Where other games are paid their score, a win is never worth less than its own, nor a loss more."""
        score = outcome.scores[0] if self._pays_scores else 0
        return min(-1, score) if outcome.is_lost else max(1, score) if outcome.winners else score

    def of_unfinished(self) -> list[float]:
        """A draw: the standings of a game that was cut short mean little, and may be secret."""
        share = min(max(0, self.low), self.high) if self.total is None else self.total / self._players
        return [float(share)] * self._players

    def _scores(self, state: InnerState) -> list[float]:
        scores = state.scores()[: self._players]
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


def _score_range(game: InnerGame) -> tuple[int, int] | None:
    if not game.rules.rank:
        return 0, 1
    key = game.rules.rank[0]
    if isinstance(key, model.Read) and isinstance(key.storage.type, Bounded):
        return game.engine.binding.interval(key.storage.type)
    return None


def _computed_range(game: InnerGame) -> tuple[int, int]:
    """The bounds that the compiler finds for the score. They may be loose."""
    query = compile_query(game.engine.layout, game.rules.rank[:1])
    scores = [step.value for step in ir.walk(query.function.body) if isinstance(step, ir.Output)]
    low, high = (scores[-1].low, scores[-1].high) if scores else (0, 0)
    return max(low, -limits.LARGEST_NUMBER), min(high, limits.LARGEST_NUMBER)


def _declared_range(game: InnerGame) -> tuple[int, int]:
    if found := _score_range(game):
        return found
    raise ValueError(
        f"the rules of {game.name} give no range for the score `{game.rules.texts.quote(game.rules.rank[0].span)}`: "
        "pass score_range=(lowest, highest), or rank by a var that has a range"
    )


def _is_zero_sum(game: InnerGame) -> bool:
    """Teams must be fixed and of one size, so that what one wins the others lose."""
    rules, engine = game.rules, game.engine
    if rules.automas or can_be_lost(rules) or (rules.team and rules.team.value and rules.team.value.reads_state):
        return False
    try:
        sizes = Counter(engine.teams(engine.first_slots)).values()
    except Trap:  # `rank by` is worked out too, and may make no sense before setup
        return False
    return len(sizes) > 1 and len(set(sizes)) == 1


def _may_end_with_only_a_score(rules: model.Rules) -> bool:
    """For a game of one team: whether some way through its rules gives no verdict."""
    if not (rules.one_team and rules.rank):
        return False
    stages = ([*map(Exits().of, stage.body)] for stage in rules.stages.values())
    must_be_ended = any(NO_EXIT in exits and not any(Exit.STOP in each for each in exits) for exits in stages)
    return not (must_be_ended and all(ending.verdict or ending.winner for ending in endings(rules)))

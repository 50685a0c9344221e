"""What the searching bots share: their settings, their budget, and how they weigh the moves of one decision."""

from __future__ import annotations

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping

from bailli.bots.evaluation import Evaluator
from bailli.bots.lookahead import runner_for_bots
from bailli.bots.turn import Turn, guessed
from bailli.bots.worlds import Worlds
from bailli.core.moves import Move
from bailli.core.public import Game, inner_game
from interpreter.chance import Picker
from interpreter.engine import Position

# With no budget given, a search stops at whichever comes first, so that long games cost little more than short ones.
_USUAL_ITERATIONS = 2000
_USUAL_DECISIONS = 60_000
# Random play is cut here. Scores tell who is ahead before the end, and what happens far ahead is mostly noise.
_HORIZON_WITH_SCORES = 200
_HORIZON = 2000
_MOST_WORLDS = 1000


def check_settings(counts: Mapping[str, int | None], amounts: Mapping[str, float | None]) -> None:
    """Raises `ValueError`."""
    for name, count in counts.items():
        if count is not None and (not isinstance(count, int) or count < 1):
            raise ValueError(f"`{name}` must be a whole number, 1 or more, not {count!r}")
    for name, amount in amounts.items():
        if amount is not None and not (isinstance(amount, int | float) and 0 < amount <= 10**6):
            raise ValueError(f"`{name}` must be a number above 0 and at most 1,000,000, not {amount!r}")
    if (worlds := counts.get("worlds") or 0) > _MOST_WORLDS:
        raise ValueError(f"`worlds` must be at most {_MOST_WORLDS:,}, not {worlds:,}")


class Tally:
    """How often each move of a decision was tried, and what it gave the mover."""

    __slots__ = ("count", "totals", "untried", "visits")

    def __init__(self, moves: int) -> None:
        self.count, self.visits, self.totals = 0, [0] * moves, [0.0] * moves
        self.untried = list(range(moves))

    def select(self, picker: Picker, exploration: float) -> int:
        """Each move once, in random order, and then by the UCB1 rule."""
        if self.untried:
            return self.untried.pop(picker.pick(len(self.untried)))
        doubt = exploration * math.sqrt(math.log(self.count))
        bounds = [total / n + doubt / math.sqrt(n) for total, n in zip(self.totals, self.visits, strict=True)]
        return bounds.index(max(bounds))

    def add(self, move: int, reward: float) -> None:
        self.count += 1
        self.visits[move] += 1
        self.totals[move] += reward

    def mean(self, move: int) -> float:
        return self.totals[move] / self.visits[move]

    def standing(self, move: int) -> tuple[int, float]:
        return self.visits[move], self.totals[move]


class Searcher(ABC):
    def __init__(
        self,
        game: Game,
        seed: int,
        *,
        iterations: int | None = None,
        seconds: float | None = None,
        exploration: float = 0.7,
        horizon: int | None = None,
        worlds: int = 12,
    ) -> None:
        check_settings(
            {"iterations": iterations, "horizon": horizon, "worlds": worlds},
            {"seconds": seconds, "exploration": exploration},
        )
        self._game = inner_game(game)
        self._machine, self._picker = self._game.machine, Picker(seed)
        self._iterations, self._seconds, self._exploration = iterations, seconds, exploration
        self._horizon = horizon or (_HORIZON_WITH_SCORES if self._game.rules.rank else _HORIZON)
        self._worlds, self._most_worlds = Worlds(self._game, self._picker), min(worlds, iterations or worlds)

    def choose(self, turn: Turn) -> Move:
        moves = turn.moves
        if len(moves) == 1:
            return moves[0]
        if self._seconds:
            runner_for_bots(self._game)  # it may compile, which is not time spent thinking
        began = time.monotonic()
        worlds = guessed(turn, self._worlds, self._most_worlds, began, self._seconds)
        if not worlds:
            return moves[self._picker.pick(len(moves))]
        evaluator = Evaluator(self._game, worlds, self._picker, self._horizon)
        evaluator.is_timed = bool(self._seconds)
        return moves[self._search(worlds, evaluator, self._budget(evaluator, began))]

    def _budget(self, evaluator: Evaluator, began: float) -> Iterator[int]:
        """Counts the iterations, of which there is at least one."""
        done = 0
        while True:
            yield done
            done += 1
            if self._iterations is None and self._seconds is None:
                if done >= _USUAL_ITERATIONS or evaluator.decisions >= _USUAL_DECISIONS:
                    return
            elif done == self._iterations or (self._seconds and time.monotonic() - began >= self._seconds):
                return

    @abstractmethod
    def _search(self, worlds: list[Position], evaluator: Evaluator, budget: Iterator[int]) -> int:
        """The index of the best move. Every world lists the same moves in the same order."""

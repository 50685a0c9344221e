"""One game, made ready for networks to play it."""

import threading
from typing import NamedTuple

import numpy as np

from bailli.bots.learning import arena, lessons
from bailli.bots.learning.arena import Minutes, Role, Seating
from bailli.bots.learning.compiling import Floats
from bailli.bots.learning.features import eyes_for
from bailli.bots.learning.lessons import Gradient, Lesson
from bailli.bots.learning.network import Tape, new_tape
from bailli.bots.learning.stepping import Stepper, start_at
from bailli.bots.learning.vocabulary import Vocabulary
from bailli.bots.lookahead import lasting_partners, shares_score
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from interpreter.backends.native.symbols import Symbols
from interpreter.secrecy import has_secrets

SHARPNESS = 2.0
"""Of a trained bot's choices. It keeps enough variety for a study of a game that has no luck."""
_MOST_DECISIONS, _MOST_MOVES = 4000, 20_000  # of a game in training: by pupils, and in all


class Result(NamedTuple):
    """Means over a match: one seat's share of the win and its score, and the moves in a game."""

    share: float
    score: float
    moves: float


class _Bench(NamedTuple):
    stepper: Stepper
    tape: Tape
    minutes: Minutes


class Venue:
    """Threads may share it."""

    def __init__(self, game: InnerGame, vocabulary: Vocabulary, strategy: str | None = None) -> None:
        self.game, self._program = game, game.engine.program(traced=False)
        self._strategy = game.rules.strategies[strategy] if strategy else None
        self.eyes = eyes_for(game.engine, self._program, vocabulary)
        self.uses, self._use_by_row = vocabulary.numbered_uses()
        self.start = start_at(InnerState.begin(game, manual=True).position, Symbols(self._program).stride)
        self._shares_score = shares_score(game)
        self.teams = [min(lasting_partners(game, seat)) for seat in range(1, game.players + 1)]
        self.has_rivals = len(set(self.teams)) > 1
        self.has_secrets = has_secrets(game.engine)
        self._own = threading.local()
        game.engine.native(self._strategy)  # now, while its progress shows and Ctrl-C can stop it

    def stepper(self) -> Stepper:
        return Stepper(self.game.machine, self._program, self._strategy, is_native=True, is_one_team=self._shares_score)

    def seating(self, sharpness: float = SHARPNESS) -> Seating:
        return arena.new_seating(self.teams, self._use_by_row, sharpness)

    def _bench(self) -> _Bench:
        if not hasattr(self._own, "bench"):
            stepper = self.stepper()
            minutes = arena.new_minutes(stepper.desk, choices=_MOST_DECISIONS + 2)
            self._own.bench = _Bench(stepper, new_tape(self.eyes, _MOST_DECISIONS), minutes)
        bench: _Bench = self._own.bench
        return bench

    def practise(self, weights: Floats, earlier: Floats, lesson: Lesson, part: Gradient, seed: int, games: int) -> None:
        stepper, tape, minutes = self._bench()
        setting = stepper.desk, self.start, self.eyes, weights, earlier, self.seating(1.0), tape, minutes
        lessons.practise(*setting, lesson, part, seed, games, _MOST_MOVES)

    def match(self, weights: Floats, others: Floats | None, seed: int, games: int) -> Result:
        """Without `others`, its rivals play at random."""
        stepper, tape, minutes = self._bench()
        role, results = Role.RANDOM if others is None else Role.RIVAL, np.zeros((games, 3), np.float32)
        setting = stepper.desk, self.start, self.eyes, weights, weights if others is None else others, self.seating()
        lessons.match(*setting, tape, minutes, int(role), seed, results, _MOST_MOVES)
        return Result(*results.mean(axis=0, dtype=np.float64).tolist())

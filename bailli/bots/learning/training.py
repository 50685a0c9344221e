"""Train several networks apart, by self-play, on all the cores. This needs the extra `native`."""

import functools
import math
import operator
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Executor, ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from bailli.bots.learning import schedule
from bailli.bots.learning.compiling import watching_numba
from bailli.bots.learning.mechanics import mechanics
from bailli.bots.learning.network import new_weights
from bailli.bots.learning.pupil import PARTS, Pupil
from bailli.bots.learning.trained import About, Run, Trained, packed
from bailli.bots.learning.venue import Venue
from bailli.bots.learning.vocabulary import Vocabulary
from bailli.core.inner_game import InnerGame
from bailli.core.processes import uninterrupted
from interpreter import chance

RUNS = 3
_SECONDS_BETWEEN_LOOKS = 0.05
# A row that came up in fewer than one of this many decisions has learnt little but noise, and is not kept.
_RAREST = 20_000


class Budget(NamedTuple):
    """With neither, a training takes as long as its game usually needs. `games` counts those of all the runs."""

    seconds: float | None = None
    games: int | None = None


class Training:
    """The games differ only in their numbers of players. With a strategy, both sides learn to play with it in force."""

    def __init__(
        self,
        games: Sequence[InnerGame],
        seed: int = 0,
        runs: int | None = None,
        start: Trained | None = None,
        strategy: str | None = None,
    ) -> None:
        self._games, self._seed, self._vocabulary = games, seed, Vocabulary()
        self._venues = [Venue(game, self._vocabulary, strategy) for game in games]
        self.start = start = start if start and self._is_related(start) else None
        self.has_rivals = self._venues[0].has_rivals
        self._inherited = set(start.about.names if start else ())
        known = min(run.progress for run in start.about.runs) if start else 0
        self._usual = schedule.FOR_A_STRATEGY if strategy else schedule.usual_progress(known)
        count = runs or (len(start.about.runs) if start else RUNS)
        self.pupils = [self._pupil(number, is_bound=bool(strategy)) for number in range(count)]
        self.seconds = 0.0

    def _is_related(self, start: Trained) -> bool:
        """Another game may have had this one's name."""
        return 2 * sum(name in self._vocabulary.rows for name in start.about.names) >= len(start.about.names)

    @property
    def goes_on(self) -> bool:
        about, players = self.start and self.start.about, {game.players for game in self._games}
        return bool(about and about.mechanics == mechanics(self._games[0]) and players <= set(about.players))

    def _pupil(self, number: int, *, is_bound: bool) -> Pupil:
        seed = chance.number(self._seed, number)
        run, weights = Run(), new_weights(len(self._vocabulary), seed)
        if self.start and number < len(self.start.about.runs):
            run = self.start.about.runs[number].model_copy(deep=True)
            weights = self.start.weights(number, self._vocabulary)
            if not self.goes_on:
                run.games, run.curve, run.progress = 0, [], min(run.progress, schedule.NEW_RULES)
        choices = np.array(sorted(row for row in self._vocabulary.choices if row >= 0), np.int64)
        return Pupil(self._venues, choices, run, weights, seed, is_bound=is_bound)

    def share_done(self, budget: Budget) -> float:
        if budget.seconds is not None:
            return self.seconds / budget.seconds
        if budget.games is not None:
            return self.games / budget.games
        return min(pupil.gained for pupil in self.pupils) / self._usual

    def _compile(self) -> None:
        """One game of a pupil that is thrown away has numba compile all, in the only thread that Ctrl-C can stop."""
        pupil = self._pupil(0, is_bound=False)
        with watching_numba():
            for step in (*pupil.lesson([1] + [0] * (PARTS - 1)), pupil.learn):
                step()
            self._venues[0].match(new_weights(len(self._vocabulary), 0), None, 0, 1)

    def run(self, budget: Budget, jobs: int, on_progress: Callable[[], None]) -> None:
        """After Ctrl-C, the lessons in hand are finished, so that `result` can follow. The clock starts after the
        first lessons."""
        self._compile()
        count, stop = len(self.pupils), threading.Event()
        quotas = [None if budget.games is None else (budget.games + count - 1 - n) // count for n in range(count)]
        with ThreadPoolExecutor(jobs) as pool, ThreadPoolExecutor(count) as teachers:
            with uninterrupted():
                list(teachers.map(functools.partial(_lesson, pool), self.pupils, quotas))
            began = time.monotonic()

            def teach(pupil: Pupil, quota: int | None) -> None:
                while not stop.is_set() and pupil.played != quota:
                    if budget == Budget() and pupil.gained >= self._usual:
                        return
                    _lesson(pool, pupil, quota)

            try:
                teaching = [teachers.submit(teach, *each) for each in zip(self.pupils, quotas, strict=True)]
                while wait(teaching, _SECONDS_BETWEEN_LOOKS, FIRST_EXCEPTION).not_done and not stop.is_set():
                    self.seconds = time.monotonic() - began
                    if self.seconds >= (budget.seconds or math.inf) or any(
                        t.done() and t.exception() for t in teaching
                    ):
                        stop.set()
                    on_progress()
            finally:
                stop.set()
                with uninterrupted():
                    teachers.shutdown()
                self.seconds = time.monotonic() - began
            for each in teaching:
                each.result()

    @property
    def games(self) -> int:
        return sum(pupil.played for pupil in self.pupils)

    def result(self, jobs: int) -> Trained:
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(Pupil.check, self.pupils))
            strengths = dict(zip(self.pupils, pool.map(self._strength, self.pupils), strict=True))
        pupils = sorted(self.pupils, key=strengths.__getitem__, reverse=True)
        decisions, seen = self.games * pupils[0].run.length, np.sum([pupil.seen for pupil in pupils], axis=0)
        is_common = seen * _RAREST > decisions
        names = [name for name, row in self._vocabulary.rows.items() if is_common[row] or name in self._inherited]
        rows = np.array([self._vocabulary.rows[name] for name in names], np.int64)
        first = self._games[0]
        about = About(
            lineage=first.rules.lineage,
            mechanics=mechanics(first),
            players=[game.players for game in self._games],
            seed=self._seed,
            runs=[pupil.run for pupil in pupils],
            names=names,
        )
        return packed(about, [pupil.kept(rows) for pupil in pupils])

    def _strength(self, pupil: Pupil) -> tuple[float, ...]:
        """Against each of the others. With no rivals in the game, that is simply how well it plays."""
        assert pupil.best is not None
        results = [
            pupil.match(pupil.best, other.best, pupil.games_a_match) for other in self.pupils if other is not pupil
        ]
        return tuple(map(sum, zip(*results, strict=True)))


def _lesson(pool: Executor, pupil: Pupil, quota: int | None) -> None:
    games = min(PARTS * pupil.games_a_part, math.inf if quota is None else quota - pupil.played)
    list(pool.map(operator.call, pupil.lesson([(int(games) + part) // PARTS for part in range(PARTS)])))
    pool.submit(pupil.learn).result()

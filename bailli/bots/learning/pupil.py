"""One network in training: its weights, its earlier selves, and the best that it has been."""

import functools
import math
from collections.abc import Callable, Sequence

import numpy as np

from bailli.bots.learning import lessons, schedule
from bailli.bots.learning.compiling import Floats, Words, signed
from bailli.bots.learning.network import FIXED_ROWS, new_table
from bailli.bots.learning.trained import Checkpoint, Run
from bailli.bots.learning.venue import Result, Venue
from interpreter import chance

PARTS = 4
"""A lesson's games are played in this many parts, however many cores there are, so that the sums come out the same."""
_DECISIONS_A_PART, _MOST_GAMES_A_PART = 500, 8
_LAYERS_RATE = 0.2
_LESSONS_BETWEEN_AVERAGES = 8
_FIRST_CHECKPOINT, _CHECKPOINT_GROWTH = 0.03, 1.5
_DECISIONS_A_MATCH, _FEWEST_GAMES_A_MATCH, _MOST_GAMES_A_MATCH = 30_000, 24, 400
_MOST_EARLIER = 12


class Pupil:
    """`best` is what it would leave behind. A run that goes on has that from the start."""

    def __init__(
        self, venues: Sequence[Venue], choices: Words, run: Run, weights: Floats, seed: int, *, is_bound: bool
    ) -> None:
        self._venues, self._choices, self.run, self._seed, self._is_bound = venues, choices, run, seed, is_bound
        rows, players = len(weights), max(venue.game.engine.binding.players for venue in venues)
        self._weights, self._average, self._means, self._squares = weights, *(new_table(rows) for _ in range(3))
        self._average[:] = weights
        self.best: Floats | None = weights.copy() if run.curve and not is_bound else None
        self._earlier: list[Floats] = []
        self._parts = [lessons.new_gradient(rows, players) for _ in range(PARTS)]
        self._steps, self.seen = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
        self._uses, self._bonuses = np.zeros(len(choices)), np.zeros(rows, np.float32)
        self._moments = np.zeros((len(venues), 3))  # by venue: the weight of the scores, their sum and their squares
        self._lessons, self._first_progress, self._next_checkpoint = 0, run.progress, _FIRST_CHECKPOINT
        self.played = self.faults = self.unfinished = 0

    @property
    def gained(self) -> float:
        return self.run.progress - self._first_progress

    @property
    def games_a_part(self) -> int:
        return min(_MOST_GAMES_A_PART, max(1, round(_DECISIONS_A_PART / self.run.length)))

    def lesson(self, games: Sequence[int]) -> list[Callable[[], None]]:
        """The parts of the next lesson, with these numbers of games. They may run at once, and then `learn` must."""
        run, venue = self.run, self._venues[self._lessons % len(self._venues)]
        self._bonuses[self._choices] = schedule.bonuses(run, self._uses / venue.game.players)
        length = run.length / venue.game.players
        lesson = lessons.Lesson(
            schedule.aim(run, venue.game.rules),
            *schedule.patience(length, has_secrets=venue.has_secrets),
            schedule.foresight(run),
            run.surprise,
            schedule.CRITIC,
            run.entropy,
            run.entropy * schedule.OPENNESS,
            self._bonuses,
            schedule.mixed_games(run),
            schedule.BOUND_GAMES * self._is_bound,
            length,
        )
        seed, rivals = chance.number(self._seed, run.games), self._earlier or [self._average]
        earlier = [rivals[chance.outcome(~seed, part, len(rivals))] for part in range(PARTS)]
        return [
            functools.partial(venue.practise, self._weights, rival, lesson, part, signed(chance.number(seed, n)), count)
            for n, (rival, part, count) in enumerate(zip(earlier, self._parts, games, strict=True))
            if count
        ]

    def learn(self) -> None:
        total = self._parts[0]
        for part in self._parts[1:]:
            lessons.absorb(total, part)
        if total.totals[lessons.GAMES]:
            rate = schedule.rate(self.run)
            lessons.improve(self._weights, self._means, self._squares, self._steps, total, rate, _LAYERS_RATE)
            self._measure(total)
            total.totals[:] = total.seen[:] = total.chosen[:] = 0
            if self._lessons % _LESSONS_BETWEEN_AVERAGES == 0:
                self._follow_weights()
            if self.gained >= self._next_checkpoint:
                self._next_checkpoint *= _CHECKPOINT_GROWTH
                self.check()

    def _measure(self, gradient: lessons.Gradient) -> None:
        run, totals = self.run, gradient.totals.tolist()
        games, decisions = totals[lessons.GAMES], max(1, totals[lessons.DECISIONS])
        moments = self._moments[self._lessons % len(self._venues)]
        self._lessons += 1
        weight = max(0.02, 1 / self._lessons)
        run.games += round(games)
        self.played += round(games)
        run.progress += max(int(gradient.seen.sum()) / schedule.ROWS, games / schedule.GAMES)
        run.length += weight * (decisions / games - run.length)
        square = run.surprise**2 + max(0.1, weight) * (totals[lessons.SURPRISE] / decisions - run.surprise**2)
        run.surprise = max(0.01, math.sqrt(square))
        lacking = schedule.doubt(run) - totals[lessons.DOUBT] / decisions
        run.entropy = min(2.0, max(0.002, run.entropy * math.exp(0.2 * lacking)))
        moments += weight * (np.array([totals[lessons.SELF_PLAYED], *totals[lessons.SCORE :]]) - moments)
        if variances := [squares / n - (scores / n) ** 2 for n, scores, squares in self._moments.tolist() if n]:
            spread = math.sqrt(max(1, sum(variances) / len(variances)))
            run.spread += (0.02 if self._first_progress else max(0.1, weight)) * (spread - run.spread)
        self._uses += weight * (gradient.chosen[self._choices] / games - self._uses)
        self.seen += gradient.seen
        self.faults += round(totals[lessons.FAULTS])
        self.unfinished += round(totals[lessons.UNFINISHED])

    def _follow_weights(self) -> None:
        """A moving average of the weights plays better than the weights, which always jitter."""
        rows = np.flatnonzero(self._steps)
        weight = min(1, max(0.08, _LESSONS_BETWEEN_AVERAGES / max(1, self._lessons)))
        self._average[rows] += np.float32(weight) * (self._weights[rows] - self._average[rows])

    def check(self) -> None:
        """Add a point to the curve, and keep the present network unless it is clearly worse than the best."""
        if self.run.curve and self.run.curve[-1].games == self.run.games:
            return
        self._follow_weights()
        now = self._average.copy()
        best, games = now if self.best is None else self.best, self.games_a_match
        has_rivals, has_scores = self._venues[0].has_rivals, bool(self._venues[0].game.rules.rank)
        alike = self.match(now, now, games // 2)
        with_random = self.match(now, None, games // 2) if has_rivals else alike
        ours, theirs = self.match(now, best, games), self.match(best, now, games)
        self.run.drags |= has_scores and alike.moves > schedule.DRAGGING * with_random.moves
        if has_rivals or not has_scores:
            is_worse = theirs.share - ours.share > 1.5 / math.sqrt(games)
        else:
            is_worse = theirs.score - ours.score > 3 * self.run.spread / math.sqrt(games)
        if self._is_bound or not is_worse:
            self.best = now
        self._earlier = [*self._earlier, now]
        if len(self._earlier) > _MOST_EARLIER:
            del self._earlier[len(self._earlier) // 2]
        point = Checkpoint(
            games=self.run.games, score=alike.score, against_random=with_random.share, against_best=ours.share
        )
        self.run.curve.append(point)

    @property
    def games_a_match(self) -> int:
        return min(_MOST_GAMES_A_MATCH, max(_FEWEST_GAMES_A_MATCH, round(_DECISIONS_A_MATCH / self.run.length)))

    def match(self, weights: Floats, others: Floats | None, games: int) -> Result:
        seed, each = signed(chance.number(~self._seed, self.run.games)), math.ceil(games / len(self._venues))
        return Result(*np.mean([venue.match(weights, others, seed, each) for venue in self._venues], axis=0).tolist())

    def kept(self, rows: Words) -> Floats:
        assert self.best is not None
        return np.concatenate([self.best[:FIXED_ROWS], self.best[rows]])

"""How the lessons change as a run goes on. They depend on its games alone, so a run can stop or go on at any point.

A purely competitive reward never finds long plans, and a selfish one breeds collusion. So a pupil first plays mostly
for its own score, with a bonus for what it seldom tries, and later mostly against its rivals.
"""

import numpy as np
from numpy.typing import NDArray

from bailli.bots.learning.rewards import Aim
from bailli.bots.learning.trained import Run
from dsl import model
from interpreter.outcome import endings

# A run's progress grows by 1 when it has read this many rows, or played this many games, whichever is sooner.
ROWS, GAMES = 1_400_000_000, 50_000
NEW_RULES = 0.5
"""The progress at which a run starts from a bot for other rules."""
FOR_A_STRATEGY = 0.5
"""The progress that both sides make with a strategy in force."""

_PATIENCE = 0.98
CRITIC = 0.5
BOUND_GAMES = 0.6
OPENNESS = 0.15  # as a share of the weight of entropy
DRAGGING = 1.8
"""Copies whose games last this many times as long as those with random rivals are farming points together."""
_BONUS, _MOST_BONUS = 0.6, 1.5  # for one choice, and for a seat in a game
_SELDOM = 0.025


def _between(progress: float, start: float, end: float, first: float, last: float) -> float:
    return first + (last - first) * min(1, max(0, (progress - start) / (end - start)))


def usual_progress(known: float) -> float:
    """What a training adds to the progress of the bot that it starts from, if nobody says how long it is to be."""
    return 2 - known if known < 1 else 0.7


def aim(run: Run, rules: model.Rules) -> Aim:
    """If the rules name the winner, the score is only a guide."""
    if not rules.rank:
        return Aim(0.0, 1.0, 2.0)
    keenness, names_winner = _between(run.progress, 0.25, 1, 0, 1), any(end.winner for end in endings(rules))
    point = (1 - 0.7 * keenness * names_winner) / run.spread
    return Aim(point, 1.0 if run.drags else 0.3 + 0.5 * keenness, 2.0 if names_winner else 0.1 + 0.3 * keenness)


def foresight(run: Run) -> float:
    """Any discount discourages long plans, so there is none unless the games drag on, and then only for a time."""
    return _between(run.progress, 0.8, 1.6, 0.996, 1) if run.drags else 1.0


def patience(length: float, *, has_secrets: bool) -> tuple[float, float]:
    """At a seat's own decisions, of which it makes `length` in a game, and at the others'.

    Another seat cannot see its hand, and so would misjudge what it has kept. With secrets only its own view counts.
    """
    return (min(_PATIENCE, max(0.8, 1 - 2.5 / length)), 1.0) if has_secrets else (_PATIENCE, _PATIENCE)


def mixed_games(run: Run) -> float:
    """Fewer in a long training, or it would go on polishing its play against blunders."""
    return _between(run.progress, 2, 3, 0.5, 0.2)


def rate(run: Run) -> float:
    return float(0.005 * (1 + 2 * run.progress) ** -0.5)


def bonuses(run: Run, uses: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each choice, by how often a seat makes it in a game. Their sum is limited, or in a game with hundreds of
    cards it would pay to go on trying them for ever."""
    each = _BONUS / np.hypot(1, uses / _SELDOM)
    return each * _between(run.progress, 0, 1, 0.1 if run.drags else 1, 0) / max(1, float(each @ uses) / _MOST_BONUS)


def doubt(run: Run) -> float:
    """The entropy to aim for in a pupil's choices, as a share of the most that it could be. It starts high, so
    that the last steps of a plan are learnt before the first are given up."""
    return _between(run.progress, 0, 0.15, 0.45, 0) + _between(run.progress, 0, 1.5, 0.45, 0.33)

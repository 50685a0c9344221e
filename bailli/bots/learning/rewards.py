"""What a seat plays for. Scores give a reward at every step, and the result gives one at the end."""

from typing import NamedTuple

from bailli.bots.learning.compiling import Floats, compiled
from bailli.bots.learning.stepping import Desk, has_won, team_of
from interpreter.backends.native import context

# Below last place, so that a player who is behind neither spoils the game nor stalls it.
_NO_END = -0.25


class Aim(NamedTuple):
    """The reward for a point and for a win. `rivalry` is the share of the rivals' mean score that counts against."""

    point: float
    rivalry: float
    win: float


@compiled
def merit(desk: Desk, aim: Aim, scores: Floats, seat: int) -> float:
    """Of the scores alone, with the teams as they were last judged."""
    total, rivals = 0.0, 0
    for other in range(desk.players):
        if team_of(desk, other) != team_of(desk, seat):
            total, rivals = total + scores[other], rivals + 1
    return float(aim.point * (scores[seat] - aim.rivalry * total / max(1, rivals)))


@compiled
def share_of_win(desk: Desk, seat: int) -> float:
    """Teams that tie divide it."""
    teams = 0
    for other in range(desk.players):
        teams += int(has_won(desk, other) and team_of(desk, other) == other)
    return int(has_won(desk, seat)) / max(1, teams)


@compiled
def result(desk: Desk, aim: Aim, status: int, seat: int) -> float:
    if status != context.GAME_OVER or desk.context[context.LOSSES]:
        return aim.win * _NO_END
    return aim.win * share_of_win(desk, seat)

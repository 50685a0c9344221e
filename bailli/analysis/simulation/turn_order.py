"""Starting positions: the order in which the seats first decide, once setup is over."""

import functools
from collections.abc import Collection
from contextlib import suppress

from bailli.analysis.simulation.uses import Moves
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from dsl.diagnostics import Faulty
from interpreter import bulk, layout
from interpreter.engine import Position

_TRIAL_GAMES = 40
_TRIAL_DECISIONS = 1000


def turn_order(game: InnerGame, start: Position, moves: Moves) -> list[int]:
    """Seats count from 0. One whose turn had not come when the game ended is last, but an idle one is left out."""
    order = _deciders(game, start, moves)
    if len(order) < game.players:
        order += [seat for seat in range(game.players) if seat not in order and seat not in idle_seats(game)]
    return order


@functools.lru_cache(maxsize=32)
def idle_seats(game: InnerGame) -> Collection[int]:
    """The seats that the rules play by themselves: they decide nothing in any of a few random games."""
    idle, start = set(range(game.players)), InnerState.begin(game, manual=True).position
    runner = game.bulk(is_large_job=False)
    for seed in range(_TRIAL_GAMES):
        with suppress(bulk.Failed, Faulty):
            idle -= set(_deciders(game, start, runner.rollout(start, seed, _TRIAL_DECISIONS, record=True).moves))
        if not idle:
            break
    return idle


def _deciders(game: InnerGame, position: Position, moves: Moves) -> list[int]:
    order: dict[int, None] = {}
    for seat, code in moves:
        if position.slots[layout.STAGE] == layout.SETUP:
            position = game.machine.play(position, code)
        elif seat:
            order[seat - 1] = None
            if len(order) == game.players:
                break
    return list(order)

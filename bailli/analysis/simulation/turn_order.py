"""Starting positions: the order in which the seats first decide, once setup is over."""

import functools
from collections.abc import Collection, Iterator
from contextlib import suppress

from bailli.analysis.simulation.uses import Moves
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from interpreter import bulk, layout
from interpreter.engine import Position

_TRIAL_GAMES = 40
_TRIAL_DECISIONS = 500


def turn_order(game: InnerGame, order: list[int]) -> list[int]:
    """From `deciders`. One whose turn had not come when the game ended is last, but an idle one is left out."""
    if len(order) < game.players:
        order += [seat for seat in range(game.players) if seat not in order and seat not in idle_seats(game)]
    return settled(game, order)


def settled(game: InnerGame, order: list[int]) -> list[int]:
    """Where a move can let a player cut in, that player's place is a result of the game, and not its cause."""
    if len(order) > 2 and _lets_players_cut_in(game):
        return sorted(order, key=lambda seat: (seat - order[0]) % game.players)
    return order


@functools.lru_cache(maxsize=32)
def idle_seats(game: InnerGame) -> Collection[int]:
    """The seats that the rules play by themselves: they decide nothing in any of a few random games."""
    idle, start = set(range(game.players)), InnerState.begin(game, manual=True).position
    for moves in _trials(game, start):
        if not (idle := idle - set(deciders(game, start, moves))):
            break
    return idle


@functools.lru_cache(maxsize=32)
def _lets_players_cut_in(game: InnerGame) -> bool:
    """Whether random games that are alike up to their first decision go on in different orders."""
    position = InnerState.begin(game, manual=True).position
    for seat, code in next(_trials(game, position), ()):
        if seat and position.slots[layout.STAGE] != layout.SETUP:
            break
        position = game.machine.play(position, code)
    orders = [deciders(game, position, moves) for moves in _trials(game, position)]
    longest = max(orders, key=len, default=[])
    return any(order != longest[: len(order)] for order in orders)


def _trials(game: InnerGame, start: Position) -> Iterator[Moves]:
    runner = game.bulk()
    for seed in range(_TRIAL_GAMES):
        with suppress(bulk.Failed):
            yield runner.rollout(start, seed, _TRIAL_DECISIONS, record=True).moves


def deciders(game: InnerGame, position: Position, moves: Moves) -> list[int]:
    """The seats, from 0, in the order of their first decisions after the setup."""
    order: dict[int, None] = {}
    for seat, code in moves:
        if position.slots[layout.STAGE] == layout.SETUP:
            position = game.machine.play(position, code)
        elif seat:
            order[seat - 1] = None
            if len(order) == game.players:
                break
    return list(order)

"""Work on many games at once, inside a back end: random playouts, and counts of move sequences (perft)."""

import operator
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn

from bailli.core.errors import raising
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from dsl import limits
from interpreter import bulk, chance

# Timing stops once both of the first two are reached, or else the third.
_TIMED_GAMES, _TIMED_SECONDS, _MOST_TIMED_SECONDS = 5, 0.03, 0.5


@dataclass
class Playouts:
    """`decisions` counts every move, chance included. `wins` lists, by seat, the games won alone.

    `shared_wins` lists those won alone or not, and `losses` counts those that everybody lost.
    """

    games: int
    decisions: int
    wins: list[int]
    unfinished: int
    backend: str = field(default="python", compare=False)
    # Equality ignores these, so that a result still equals one made with only the first four fields.
    shared_wins: list[int] = field(default_factory=list, compare=False)
    losses: int = field(default=0, compare=False)


def playouts(game: InnerGame, games: int, seed: int, most_decisions: int, *, invariants: bool = False) -> Playouts:
    if min(operator.index(games), operator.index(most_decisions)) < 0:
        raise ValueError("the number of games or of decisions cannot be negative")
    seed, tally = operator.index(seed), bulk.Tally.empty(game.engine.binding.players)
    runner = game.bulk(invariants=invariants)
    start = InnerState.begin(game, manual=True)
    if invariants:
        start.check_invariants()
    try:
        if game.may_compile and runner.name == "python":
            each = seconds_a_game(lambda n: runner.playouts(start.position, tally, n + 1, seed, most_decisions), games)
            runner = game.bulk(each * (games - tally.games), invariants=invariants)
        runner.playouts(start.position, tally, games, seed, most_decisions)
    except bulk.Failed:
        _fail_again(start, chance.Picker(chance.number(seed, tally.games)), invariants)
    if len(tally.wins) == 1 and not game.rules.one_team:
        # The first release counted these as won, and programs may rely on that.
        tally.wins = [tally.games - tally.unfinished - tally.losses]
    return Playouts(**vars(tally), backend=runner.name)


def seconds_a_game(play: Callable[[int], object], games: int) -> float:
    """Play the first few of these games. The median leaves out the first, which also compiles the rules to Python."""
    times, began = [0.0], time.monotonic()
    for number in range(games):
        before = time.monotonic()
        play(number)
        times.append((now := time.monotonic()) - before)
        if now - began > (_TIMED_SECONDS if number + 1 >= _TIMED_GAMES else _MOST_TIMED_SECONDS):
            break
    return sorted(times)[len(times) // 2]


def _fail_again(state: InnerState, picker: chance.Picker, invariants: bool) -> NoReturn:
    """Replay a random game that failed in the back end, this time with a history for the error to carry."""
    while not state.is_over:
        moves = state.position.moves
        state.take(moves[picker.pick(len(moves))])
        if invariants:
            state.check_invariants()
    state.ranks()
    raise AssertionError("a game failed in the back end, but not when it was replayed")


def perft(game: InnerGame, depth: int) -> tuple[list[int], str]:
    """The count for each length, and the name of the back end that counted."""
    if not 0 <= depth <= limits.DECISIONS:
        raise ValueError(f"the depth must be from 0 to {limits.DECISIONS:,}")
    start = InnerState.begin(game, manual=True).position
    with raising(running=True):
        # Nothing tells how long it will take, so Python gives way once it has run for as long as compiling would.
        runner, began = game.bulk(), time.monotonic()
        if (
            counts := runner.perft(start, depth, lambda: game.bulk(time.monotonic() - began).name != runner.name)
        ) is None:
            runner = game.bulk()
            counts = runner.perft(start, depth)
    return counts or [], runner.name

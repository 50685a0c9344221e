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
_LEAST_TRUSTED_SHARE = 0.1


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
    """Play the first few of these games. The very first does not count, since it also compiles the rules to Python."""
    times, spent = list[float](), 0.0
    for number in range(games):
        began = time.monotonic()
        play(number)
        if number:
            times.append(time.monotonic() - began)
            spent += times[-1]
        if spent > (_TIMED_SECONDS if len(times) >= _TIMED_GAMES else _MOST_TIMED_SECONDS):
            break
    return sorted(times or [0.0])[(len(times) - 1) // 2]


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
        runner = game.bulk()
        if (
            counts := runner.perft(
                start, depth, _giving_way(game) if game.may_compile and runner.name == "python" else None
            )
        ) is None:
            runner = game.bulk()
            counts = runner.perft(start, depth)
    return counts or [], runner.name


def _giving_way(game: InnerGame) -> Callable[[float], bool]:
    """Says whether Python should leave a count to machine code, given the share that it has done."""
    spent, since = 0.0, time.monotonic()

    def gives_up(done: float) -> bool:
        nonlocal spent, since
        spent += time.monotonic() - since
        # The first branches of a tree may be far larger than the rest, so a small share is not trusted.
        is_native = game.bulk(spent * (1 - done) / max(done, _LEAST_TRUSTED_SHARE)).name == "native"
        since = time.monotonic()
        return is_native

    return gives_up

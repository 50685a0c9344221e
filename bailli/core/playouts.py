"""Work on many games at once, inside a back end: random playouts, and counts of move sequences (perft)."""

import operator
from dataclasses import dataclass, field
from typing import NoReturn

from bailli.core.errors import raising
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from dsl import limits
from interpreter import bulk, chance

# Compiling takes seconds, which smaller jobs would not win back.
FEWEST_NATIVE_GAMES = 500
_FEWEST_NATIVE_MOVES = 50_000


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
    runner = game.bulk(is_large_job=games >= FEWEST_NATIVE_GAMES, invariants=invariants)
    start = InnerState.begin(game, manual=True)
    if invariants:
        start.check_invariants()
    try:
        runner.playouts(start.position, tally, games, seed, most_decisions)
    except bulk.Failed:
        _fail_again(start, chance.Picker(chance.number(seed, tally.games)), invariants)
    if len(tally.wins) == 1 and not game.rules.one_team:
        # The first release counted these as won, and programs may rely on that.
        tally.wins = [tally.games - tally.unfinished - tally.losses]
    return Playouts(**vars(tally), backend=runner.name)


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
        runner = game.bulk(is_large_job=False)
        if (counts := runner.perft(start, depth, _FEWEST_NATIVE_MOVES)) is None:
            runner = game.bulk()
            counts = runner.perft(start, depth)
    return counts or [], runner.name

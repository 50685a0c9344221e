"""Tic-tac-toe and Kuhn poker against the figures that OpenSpiel gives."""

from fractions import Fraction

import pytest

from bailli.core.public import inner_state
from tests.support import load, oracle, played

GAMES = ["tic_tac_toe", "kuhn_poker"]


def outcomes(state, known):
    """Wins, losses and draws of the first player below a state, and the expected payoff of random play."""
    array = tuple(inner_state(state).position.slots)
    if array not in known:
        if state.is_over:
            first, second = state.ranks()
            payoff = state.scores()[0] if state.game.name == "kuhn_poker" else second - first
            known[array] = first < second, first > second, first == second, Fraction(payoff)
        else:
            moves = state.moves()
            wins, losses, draws, values = zip(*(outcomes(played(state.copy(), m), known) for m in moves), strict=True)
            weighted = sum(move.weight * value for move, value in zip(moves, values, strict=True))
            known[array] = sum(wins), sum(losses), sum(draws), weighted / sum(move.weight for move in moves)
    return known[array]


@pytest.mark.parametrize("name", GAMES)
def test_perft(name):
    case = oracle(name)
    assert load(name, backend="python").perft(case["depth"] + 1) == [*case["perft"], 0]


@pytest.mark.parametrize("name", GAMES)
def test_the_whole_tree(name):
    tree = oracle(name)["tree"]
    wins, losses, draws, value = outcomes(load(name).start(chance="manual"), {})
    assert (wins, losses, draws) == (tree["wins"], tree["losses"], tree["draws"])
    assert wins + losses + draws == tree["games"]
    assert value == Fraction(tree["random_value"])


def test_playouts_agree_with_the_exact_value_of_random_play():
    games = 20_000
    first, second = load("tic_tac_toe", backend="python").playouts(games, seed=1).wins
    exact = Fraction(oracle("tic_tac_toe")["tree"]["random_value"])
    assert (first - second) / games == pytest.approx(exact, abs=0.025)  # four standard errors

"""`N of hand` gives what itertools does, on both back ends."""

import random
from itertools import combinations

import pytest

from tests.rule_cases import load

RULES = """zone hand: 1 to 4 up to 7
var low: -1 to 8
var high: -1 to 8
action add(n: 1 to 4): put n in hand
action sizes(a: -1 to 8, b: -1 to 8):
  low = a
  high = b
action take(cards in low to high of hand): remove cards from hand
play:
  as players[1]:
    repeat until chose(sizes): choose add, sizes
    may choose take
"""


@pytest.mark.parametrize("backend", ["python", "native"])
def test_the_moves_are_the_distinct_combinations(backend):
    game, chance = load(RULES, backend=backend), random.Random(1)
    for _ in range(150):
        hand, low, high = (
            chance.choices([1, 2, 3, 4], k=chance.randint(0, 7)),
            chance.randint(-1, 4),
            chance.randint(0, 8),
        )
        state = game.start()
        for move in [*(f"add {n}" for n in hand), f"sizes {low}, {high}"]:
            state.play(move)
        sizes = range(max(0, low), high + 1)
        wanted = [list(each) for size in sizes for each in sorted(set(combinations(sorted(hand), size)))]
        assert [move.arguments[0] for move in state.moves()[:-1]] == wanted
        every = [list(each) for size in sizes for each in combinations(sorted(hand), size)]
        assert state.evaluate("low to high of hand") == every
        assert state.evaluate(f"{low} to {high} of {hand or '(1 to 0)'}") == every


@pytest.mark.parametrize(
    "written", ["lay queen, ace", "lay Ace and queen", "poser la dame et l'as", "lay [ace, queen]"]
)
def test_a_person_may_write_a_list_loosely(written, cli, write):
    rules = "enum card: jack, queen, ace\nzone table: card\naction lay(cards in 2 of card): put cards in table\n"
    labels = 'labels fr:\n  lay = "poser"\n  queen = "la dame"\n  ace = "l\'as"\n'
    write("g.rules", f"game g\nplayers 1\n{rules}play:\n  each player: choose lay\n{labels}")
    ran = cli("test", write("t.play", f"game g\np1: {written}\nexpect queen in table and ace in table\n"))
    assert ran.status == 0, ran.out

"""The classics agree with OpenSpiel, and the deck-builder keeps its cards."""

from itertools import takewhile

import pytest

import bailli
from benchmarks.classics import CLASSICS, ROOT, perft, title, whole_tree
from benchmarks.matches import MATCHES, Match, play

DECK_BUILDER = ROOT / "examples/deck_builder/deck_builder.rules"
QUICK_COUNT = 20_000
# Each position of chess takes a second to compile, so the tests count from only one: the benchmarks have the others.
POSITIONS = [case for case in CLASSICS if "fen" in case]


@pytest.mark.parametrize("case", [case for case in CLASSICS if case not in POSITIONS[1:]], ids=title)
def test_move_counts(case):
    expected = list(takewhile(lambda count: count <= QUICK_COUNT, case["perft"]))
    assert perft(case, len(expected)) == expected


@pytest.mark.parametrize("case", [c for c in CLASSICS if c["game"] in ("kuhn_poker", "pig") and "tree" in c], ids=title)
def test_whole_trees(case):
    assert whole_tree(case) == case["tree"]


@pytest.mark.parametrize("match", [match for match in MATCHES if match.quick], ids=str)
def test_random_games_match_open_spiel_move_by_move(match):
    assert len(play(match, match.quick)) == match.quick


def test_a_match_fails_where_the_engines_differ():
    with pytest.raises(AssertionError, match=r"only one engine has \['drop 7'\]"):
        play(Match("connect_four", 2, {"columns": 6}, "connect_four", 1), 1)


def test_hex_on_one_cell_is_won_at_once():
    state = bailli.load("hex", options={"size": 1}).start()
    state.play("place a1")
    assert state.is_over
    assert state.ranks() == [1, 2]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_deck_builder_keeps_its_cards_in_random_games(players):
    game = bailli.load(DECK_BUILDER, players)
    assert game.warnings == []
    assert game.playouts(5, invariants=True).unfinished == 0

"""The classics agree with OpenSpiel, and the deck-builder keeps its cards."""

import random
from itertools import takewhile
from string import ascii_lowercase

import pyspiel
import pytest

import bailli
from benchmarks.classics import CLASSICS, ROOT, payoffs, perft, title, whole_tree

DECK_BUILDER = ROOT / "examples/deck_builder/deck_builder.rules"
QUICK_COUNT = 20_000


@pytest.mark.parametrize("case", CLASSICS, ids=title)
def test_move_counts(case):
    expected = list(takewhile(lambda count: count <= QUICK_COUNT, case["perft"]))
    assert perft(case, len(expected)) == expected


@pytest.mark.parametrize("case", [c for c in CLASSICS if c["game"] in ("kuhn_poker", "pig") and "tree" in c], ids=title)
def test_whole_trees(case):
    assert whole_tree(case) == case["tree"]


def cell(number, columns):
    return f"{ascii_lowercase[number % columns]}{number // columns + 1}"


def our_move(game, theirs, action):
    """OpenSpiel's action, as we write it."""
    text = theirs.action_to_string(action)
    match game.name:
        case "tic_tac_toe":
            return f"mark {cell(action, 3)}"
        case "connect_four":
            return f"drop {action + 1}"
        case "breakthrough":
            # Its first player starts at the top, and ours at the bottom.
            start, end = (f"{text[at]}{game.options['rows'] + 1 - int(text[at + 1])}" for at in (0, 2))
            return f"step {start}, {end}"
        case "othello":
            return text if text == "pass" else f"place {text}"
        case "hex":
            return f"place {cell(action, game.options['size'])}"
        case "kuhn_poker" if theirs.is_chance_node():
            return f"draw {['jack', 'queen', 'king'][action]}"
        case "kuhn_poker":
            return (["fold", "call"] if 1 in theirs.history()[2:] else ["check", "bet"])[action]
        case _ if theirs.is_chance_node():
            return f"pick {action + 1}"
        case "pig":
            return ["roll", "hold"][action]
        case "goofspiel":
            return f"bid {action + 1}"


def in_turn(game):
    return f"turn_based_simultaneous_game(game={game})"


# With no options, both sides use their defaults.
MATCHES = [
    ("tic_tac_toe", 2, {}, "tic_tac_toe", 60),
    ("connect_four", 2, {}, "connect_four", 40),
    ("connect_four", 2, {"rows": 4, "columns": 5}, "connect_four(rows=4,columns=5)", 40),
    ("connect_four", 2, {"rows": 1, "columns": 1}, "connect_four(rows=1,columns=1)", 1),
    ("breakthrough", 2, {}, "breakthrough", 15),
    ("breakthrough", 2, {"rows": 6, "columns": 3}, "breakthrough(rows=6,columns=3)", 20),
    ("breakthrough", 2, {"rows": 5, "columns": 2}, "breakthrough(rows=5,columns=2)", 40),
    ("breakthrough", 2, {"rows": 2, "columns": 2}, "breakthrough(rows=2,columns=2)", 5),
    ("othello", 2, {}, "othello", 25),
    ("hex", 2, {}, "hex", 4),
    ("hex", 2, {"size": 4}, "hex(board_size=4)", 40),
    ("hex", 2, {"size": 2}, "hex(board_size=2)", 20),
    ("kuhn_poker", 2, {}, "kuhn_poker", 100),
    ("pig", 2, {}, "pig", 10),
    ("pig", 2, {"target": 10, "horizon": 12}, "pig(winscore=10,horizon=12)", 100),
    ("pig", 3, {"target": 20}, "pig(players=3,winscore=20)", 20),
    ("pig", 2, {"target": 1, "horizon": 1}, "pig(winscore=1,horizon=1)", 5),
    ("goofspiel", 2, {}, in_turn("goofspiel()"), 20),
    ("goofspiel", 4, {"cards": 5}, in_turn("goofspiel(players=4,num_cards=5)"), 30),
    ("goofspiel", 2, {"cards": 2}, in_turn("goofspiel(num_cards=2)"), 20),
]


@pytest.mark.parametrize(("name", "players", "options", "peer", "games"), MATCHES, ids=[row[3] for row in MATCHES])
def test_random_games_match_open_spiel_move_by_move(name, players, options, peer, games):
    game, peer, choose = bailli.load(name, players, options), pyspiel.load_game(peer), random.Random(0).choice
    for _ in range(games):
        ours, theirs = game.start(chance="manual"), peer.new_initial_state()
        while not theirs.is_terminal():
            assert ours.to_move == (bailli.CHANCE if theirs.is_chance_node() else theirs.current_player())
            actions = {our_move(game, theirs, action): action for action in theirs.legal_actions()}
            moves = ours.moves()
            assert sorted(map(str, moves)) == sorted(actions), ours.dump()
            move = choose(moves)
            ours.play(move)
            theirs.apply_action(actions[str(move)])
        assert ours.is_over, ours.dump()
        returns = theirs.returns()
        assert [rank == 1 for rank in ours.ranks()] == [value == max(returns) for value in returns], ours.dump()
        if players == 2:
            assert payoffs(ours) == returns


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

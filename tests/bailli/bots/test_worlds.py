"""Deep in a card game, a guessed world looks to its seat just like the true one, and gets the same move."""

import random

import pytest

import bailli
from bailli import bots
from bailli.adapters.observations import Encoder
from bailli.core.public import inner_game, inner_state
from tests.support import load, played, texts


def reached(game, decisions):
    """Random play, on to the first player's next real choice. Playing a card blind would soon lose at Hanabi."""
    state, generator = game.start(1), random.Random(1)
    while decisions > 0 or state.to_move or len(state.moves()) < 2:
        moves, decisions = state.moves(), decisions - 1
        state.play(generator.choice([move for move in moves if move.action != "play"] or moves))
    return state


def everything(state):
    encoder = Encoder(inner_game(state.game).engine, 0, has_secrets=True, local_names=True)
    observation = encoder.encode(inner_state(state).position, 1, ()).tolist()
    refusals = [state.why_not(move) for move in ("play 6", "discard 1", "play spade_ace", "play heart_ten")]
    move = bots.decide(bots.make("ismcts:iterations=8:worlds=2", state.game, 0), state)
    return state.view(0), state.log(0), state.information(0), texts(state), observation, refusals, move


@pytest.mark.parametrize(
    ("name", "decisions", "unseen"), [("hanabi", 30, "p1.hand"), ("euchre", 6, "p2.hand"), ("hearts", 30, "p3.hand")]
)
def test_twins(name, decisions, unseen):
    state = reached(load(name, backend="python"), decisions)
    twin = bots.Turn(state, 0).sample(0)
    assert set(twin.evaluate(unseen)) != set(state.evaluate(unseen))
    assert everything(twin) == everything(state)


def test_a_guess_at_ones_own_hand_fits_the_hints_and_the_cards_in_sight():
    own = ["red_1[1]", "red_2[1]", "blue_1[1]", "green_3[1]", "white_5"]
    other = ["red_1[2]", "red_1[3]", "red_5", "yellow_1[1]", "yellow_1[2]"]
    state = played(load("hanabi", 2).start(chance="manual"), *(f"draw {card}" for card in own + other))
    played(state, "tell_value p2, 1", "tell_colour p1, red", "tell_value p2, 5", "tell_value p1, 1")
    hands = [bots.Turn(state, 0).sample(seed).evaluate("p1.hand") for seed in range(12)]
    for first, second, third, *others in hands:
        assert first == "red_1[1]"  # the last of its three copies
        assert second[:5] in ("red_2", "red_3", "red_4") and "_1" in third and "red" not in third
        assert not any("red" in card or "_1" in card for card in others)
    assert len(set(map(tuple, hands))) > 6


def test_a_player_knows_the_hand_that_they_gave_away(write):
    rules = """
        game draft
        players 3
        hidden zone deck: 1 to 9
        each player has:
          private zone hand: 1 to 9
        play:
          deck = 1 to 9
          each player: draw 2 from deck into me.hand
          all at once: clear me.hand into next(me).hand
          each player: secretly pick card from me.hand
        """
    game = bailli.load(write("draft.rules", rules), backend="python")
    state = played(game.start(chance="manual"), *(f"draw {card}" for card in range(1, 7)))
    worlds = [bots.Turn(state, 0).sample(seed) for seed in range(8)]
    assert {(*world.evaluate("p1.hand"), *world.evaluate("p2.hand")) for world in worlds} == {(5, 6, 1, 2)}
    assert len({tuple(world.evaluate("p3.hand")) for world in worlds}) > 3
    assert state.view(0)["players"][1]["state"]["hand"] == {"size": 2, "items": None}


def test_a_guess_uses_only_the_messages_that_its_seat_was_told(write):
    rules = """
        game told
        players 2
        hidden var code: 1 to 4
        play:
          secretly pick n from 1 to 4 at random
          code = n
          say "It is {code}." to players[1]
          each player: secretly pick guess from 1 to 4
        """
    state = played(bailli.load(write("told.rules", rules), backend="python").start(chance="manual"), "pick 3")
    for seat, possible in enumerate([{3}, {1, 2, 3, 4}]):
        assert {bots.Turn(state, seat).sample(seed).evaluate("code") for seed in range(24)} == possible
        state.play("pick 1")

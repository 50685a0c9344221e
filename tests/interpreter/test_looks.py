"""A look shows cards to one seat, which remembers them, and tells the others nothing of them."""

import functools
import json

import pyspiel
import pytest

import bailli
from bailli import bots
from bailli.adapters.observations import Encoder
from bailli.adapters.openspiel import wrap
from bailli.bots.worlds import Worlds
from bailli.core.public import inner_game, inner_state
from bailli.scene.palette import Palette
from bailli.scene.panels import Scene
from interpreter import secrecy
from interpreter.chance import Picker
from tests.bailli.adapters.test_views import twins
from tests.bailli.bots.test_secrets import SPECS, assert_twins_get_one_answer
from tests.rule_cases import load, load_files
from tests.support import played, public, whole

RULES = """
game seers
players 3
resource points
enum card: ace, king, queen, jack
hidden zone deck: card
zone table: card
each player has:
  private zone hand: card
action peek: look at top 2 of deck
action take: draw 1 from deck into me.hand
action mix: shuffle deck
action lift:
  look at top 2 of deck
  secretly pick c from [deck[1], deck[2]]
  remove c from deck
  put c on top of deck
action call(c: card):
  draw 1 from deck into table
  if c in table: gain 1 points
  end game
setup: deck = card
play:
  repeat 3 times:
    each player: choose peek, take, mix, lift, call
rank by me.points
labels fr:
  deck = "la pioche"
  ace = "as"
"""


@functools.cache
def game():
    return load(RULES, backend="python")


def after(*moves):
    return played(game().start(chance="manual"), *moves)


def observation(state, seat):
    encoder = Encoder(inner_game(state.game).engine, 0, has_secrets=True, local_names=True)
    return encoder.named(encoder.encode(inner_state(state).position, seat + 1, ()))


def everything(state, seat):
    arrays = {name: array.tolist() for name, array in observation(state, seat).items()} if seat is not None else None
    return state.view(seat), state.log(seat), state.information(seat), arrays


def seen(state, seat):
    return {card["place"]: card["item"] for card in state.view(seat)["state"]["deck"]["seen"]}


ACE_KING, JACK_ACE = ("peek", "draw ace", "draw king"), ("peek", "draw jack", "draw ace")


@pytest.mark.parametrize("later", [(), ("mix",), ("take",), ("take", "mix", "mix")])
def test_only_the_seat_that_looked_can_tell_what_it_saw(later):
    states = [after(*look, *later) for look in (ACE_KING, JACK_ACE)]
    for seat in (None, 2):
        assert everything(states[0], seat) == everything(states[1], seat)
    assert states[0].information(0) != states[1].information(0)


def test_the_cards_stay_in_view_until_they_are_drawn_or_shuffled():
    assert [seen(after(*ACE_KING), seat) for seat in (0, 1, None)] == [{1: "ace", 2: "king"}, {}, {}]
    assert seen(after(*ACE_KING, "take"), 0) == {1: "king"}
    assert seen(after(*ACE_KING, "mix"), 0) == {}
    assert seen(after(*ACE_KING, "take", "peek", "draw jack"), 2) == {1: "king", 2: "jack"}
    assert seen(after(*ACE_KING, "take", "peek", "draw jack"), 0) == {1: "king"}


def test_an_observation_has_the_cards_that_its_seat_has_seen():
    arrays = observation(after(*JACK_ACE, "peek"), 1)
    assert arrays["deck.seen"].tolist() == [[0, 0, 0, 0], [4, 1, 0, 0], [0, 0, 0, 0]]
    assert arrays["deck.is_seen"].tolist() == [[0, 0, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0]]


def test_the_log_names_the_cards_only_to_the_seat_that_looks():
    state = after(*ACE_KING)
    assert state.log(0)[1:] == ["p1 looks at card 1 of deck: ace", "p1 looks at card 2 of deck: king"]
    assert state.log(1)[1:] == ["p1 looks at card 1 of deck", "p1 looks at card 2 of deck"]
    assert state.log(0, "fr")[1] == "p1 regarde la carte n° 1 de la pioche : as"


def test_the_table_draws_the_cards_that_its_seat_has_seen():
    def names(state, seat):
        panels = Scene(Palette(inner_game(state.game), "en"), state.view(seat)).drawn()["panels"]
        (pile,) = next(panel for panel in panels if panel["title"].lower() == "deck")["piles"]
        return [card["name"].lower() for card in pile["cards"]]

    assert [names(after(*ACE_KING), seat) for seat in (0, 1)] == [["ace", "king", "2 unseen"], []]
    assert names(after(*ACE_KING, "lift", "pick king"), 1) == ["1 unseen", "ace", "2 unseen"]


def test_openspiel_plays_it_and_keeps_the_look_to_one_seat():
    wrapped = wrap(game())
    pyspiel.random_sim_test(wrapped, num_sims=5, serialize=False, verbose=False)
    one, other = twins(wrapped, "peek; draw ace|draw jack; draw king")
    for view in ("observation_tensor", "observation_string", "information_state_string"):
        assert [getattr(one, view)(seat) != getattr(other, view)(seat) for seat in range(3)] == [True, False, False]


def test_a_secret_reordering_does_not_show_to_a_seat_that_looked_before():
    states = [after(*ACE_KING, "lift", f"pick {card}") for card in ("ace", "king")]
    assert everything(states[0], 0) == everything(states[1], 0)
    assert seen(states[1], 1) == {2: "ace"}


def test_whoever_acts_keeps_the_other_cards_in_view_when_a_procedure_removes_one():
    state = load("""
hidden zone deck: 1 to 4
procedure note: nothing
procedure burn:
  do note
  remove deck[1] from deck
action peek: look at top 3 of deck
action wait: nothing
play:
  deck = 1 to 4
  each player: choose peek
  as players[2]: do burn
  as players[2]: choose wait
  do burn
""").start(chance="manual")
    played(state, "peek", "draw 4", "draw 2", "draw 1", "peek")
    assert (seen(state, 0), seen(state, 1)) == ({}, {1: 2, 2: 1})
    assert seen(played(state, "wait"), 1) == {}


def test_the_log_says_which_of_several_piles_is_looked_at():
    state = load("""
enum suit: hearts, spades
each player has:
  hidden zone pile[suit]: 1 to 2
play:
  put 2 on top of players[2].pile[spades]
  as players[1]: look at top 1 of next(me).pile[spades]
""").start()
    assert state.log(0) == ["p1 looks at card 1 of pile (p2, spades): 2"]


def test_a_given_may_change_the_pile_while_chance_is_to_move(cli, write):
    write("seers.rules", RULES)
    steps = "p1: peek\nchance: draw ace\ngiven: deck = [king]\nexpect p2 to move"
    assert cli("test", write("a.play", f"game seers\nchance manual\n{steps}")).status == 0


def test_a_refusal_may_rest_on_a_card_that_the_mover_has_seen():
    rules = RULES.replace("action mix: shuffle deck", 'action mix: require deck[1] == ace else "it is no ace"')

    def refusal(*moves):
        state = inner_state(played(load(rules).start(chance="manual"), *moves))
        return secrecy.refusal_for_mover(
            state.game.machine, state.position, (state.position.site.offers["mix"].number,)
        )

    assert refusal(*JACK_ACE) is None
    assert refusal(*JACK_ACE, "peek", "peek") == "it is no ace"


@pytest.mark.parametrize("spec", SPECS)
def test_a_bot_that_did_not_look_plays_alike_whatever_lies_on_top(spec):
    assert_twins_get_one_answer(spec, [after("peek", "draw king", "draw jack"), after(*JACK_ACE)])


def tops(state):
    worlds = list(Worlds(inner_game(state.game), Picker(1)).sample(inner_state(state), 20))
    assert len(worlds) == 20
    return {public(world).evaluate("deck[1]") for world in worlds}


def test_the_worlds_of_a_bot_hold_what_it_has_seen_and_no_more():
    assert tops(after(*JACK_ACE)) == {"ace", "king", "queen", "jack"}
    assert tops(after(*JACK_ACE, "peek", "peek")) == {"jack"}
    assert tops(after("mix", *JACK_ACE, "peek", "peek", "peek")) == {"jack"}  # another seat's look fixed them


@pytest.mark.parametrize("spec", ["mcts:iterations=300:worlds=4", "ismcts:iterations=300:worlds=4"])
def test_a_bot_calls_the_card_that_it_has_seen(spec):
    state = after(*JACK_ACE, "peek", "peek")
    assert str(bots.decide(bots.make(spec, state.game, 0), state)) == "call jack"


def test_a_save_keeps_the_order_and_who_has_seen_it():
    state = after(*ACE_KING, "lift", "pick king", "peek")
    assert whole(game().restore(state.dump())) == whole(state)


def test_many_seats_each_remember_their_own_look():
    state = load(
        "players 70\nhidden zone deck: 1 to 3\n"
        "play:\n  deck = 1 to 3\n  each player where me.seat % 30 == 1: look at top 1 + me.seat / 30 of deck\n"
        "  put 1 on top of spare\n  as players[61]: remove deck[3] from deck\nzone spare: 1 to 3"
    ).start(chance="manual")
    played(state, "draw 3", "draw 1")
    assert [seen(state, seat) for seat in (0, 1, 30, 31)] == [{1: 3}, {}, {1: 3, 2: 1}, {}]
    played(state, "draw 2")
    assert [seen(state, seat) for seat in (0, 30, 60)] == [{}, {}, {1: 3, 2: 1}]


def test_a_variant_gives_its_base_an_order():
    variant = "variant scry of kuhn_poker\nafter setup:\n  as players[1]: look at top 1 of deck"
    state = played(load_files({"scry.rules": variant}).start(chance="manual"), "draw jack", "draw king", "draw queen")
    assert (seen(state, 0), seen(state, 1)) == ({1: "queen"}, {})
    assert "seen" not in json.dumps(bailli.load("kuhn_poker").start().view(0))


@pytest.mark.parametrize(
    ("line", "problem"),
    [("put jack under deck", "no pile has a bottom"), ("look at top 1 of deck", "`given` asks nothing")],
)
def test_a_given_cannot_bring_an_order_to_a_game_that_has_none(cli, write, line, problem):
    outcome = cli("test", write("a.play", f"game kuhn_poker\np1: check\ngiven: {line}"))
    assert outcome.status == 1 and problem in outcome.out

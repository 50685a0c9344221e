"""A bot knows what its seat knows, and its thinking leaves no trace."""

import pytest

import bailli
from bailli import bots
from bailli.bots import guesses
from tests.support import ROOT

DECK_BUILDER = ROOT / "examples" / "deck_builder" / "deck_builder.rules"
SPECS = ["random", "greedy", "mcts:iterations=40:worlds=4", "ismcts:iterations=40:worlds=4"]

# Whoever could see the card, or foresee the roll, would always name it.
GUESS = """
game guess "Guess"
players 2
option late: flag = no
resource points
hidden zone deck: 1 to 6
hidden zone face_down: 1 to 6
var named: 0 to 6 = 0
setup:
  deck = 1 to 6
play:
  if not late: draw 1 from deck into face_down
  as players[1]: choose name
  if late: draw 1 from deck into face_down
  if named == face_down[1]:
    as players[1]: gain 1 points
action name(n in 1 to 6): named = n
rank by me.points
"""

PEEK = """
game peek "Peek"
players 2
hidden zone deck: 1 to 9
hidden zone face_down: 1 to 9
setup:
  deck = 1 to 9
  draw 1 from deck into face_down
  say "It is {face_down[1]}."
play:
  as players[1]:
    pick n from 1 to 9
    if n == face_down[1]: end game won by me
  end game won by players[2]
"""


def load(name, **settings):
    return bailli.load(name, backend="python", **settings)


def played(game, *moves):
    state = game.start(chance="manual")
    for move in moves:
        state.play(move)
    return state


def answers(spec, state, seeds=4):
    return [bots.decide(bots.make(spec, state.game, seed), state) for seed in range(seeds)]


def assert_twins_get_one_answer(spec, twins):
    seat = twins[0].to_move
    assert len({twin.information(seat) for twin in twins}) == 1
    assert len({twin.dump() for twin in twins}) == len(twins)
    first, *others = (answers(spec, twin) for twin in twins)
    assert all(other == first for other in others)


@pytest.fixture(scope="module")
def kuhn():
    return load("kuhn_poker")


@pytest.fixture(scope="module")
def harbour():
    return load(DECK_BUILDER, options={"rounds": 3})


def eagerly(state):
    """Playing and buying cards mixes the decks far more than random moves do."""
    moves = state.moves()
    return next((move for action in ("play", "buy") for move in moves[::-1] if move.action == action), moves[-1])


@pytest.mark.parametrize("spec", SPECS)
def test_twins_at_kuhn_poker(kuhn, spec):
    assert_twins_get_one_answer(spec, [played(kuhn, f"draw {c}", "draw queen", "bet") for c in ("jack", "king")])


@pytest.mark.parametrize("spec", SPECS)
def test_twins_at_goofspiel(spec):
    game = load("goofspiel", options={"cards": 4})
    assert_twins_get_one_answer(spec, [played(game, "pick 1", "bid 1", "bid 2", "pick 4", f"bid {n}") for n in (2, 4)])


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize("late", [False, True], ids=["hidden card", "chance to come"])
def test_twins_with_a_hidden_deck(write, spec, late):
    game = load(write("guess.rules", GUESS), options={"late": late})
    assert_twins_get_one_answer(spec, [game.start(seed=seed) for seed in range(5)])


@pytest.mark.parametrize("spec", SPECS[1:])
def test_twins_by_seed_in_a_game_with_no_secrets(write, spec):
    game = load(write("guess.rules", GUESS.replace("hidden ", "")), options={"late": True})
    assert_twins_get_one_answer(spec, [game.start(seed=seed) for seed in range(5)])


@pytest.mark.parametrize("spec", SPECS[1:])
def test_twins_made_by_given(write, spec):
    game = load(write("guess.rules", GUESS))
    twins = [game.restore(f"game guess\ngiven: face_down = [{n}]") for n in (1, 5)]
    assert_twins_get_one_answer(spec, twins)


@pytest.mark.parametrize("spec", SPECS[1:])
def test_twins_deep_in_a_card_game(harbour, spec):
    state = harbour.start(seed=3)
    while state.evaluate("round") < 3 or len(state.moves()) < 3:
        state.play(eagerly(state))
    worlds = [bots.Turn(state, state.to_move).sample(seed) for seed in range(6)]
    rival = f"p{2 - state.to_move}.hand"
    twin = next(world for world in worlds if world.evaluate(rival) != state.evaluate(rival))
    assert_twins_get_one_answer(spec, [state, twin])


def test_an_answer_cannot_name_a_secret(write):
    class Sly:
        def choose(self, turn):
            return "name face_down[1]"

    with pytest.raises(bailli.IllegalMove, match=r"not one of `turn\.moves`"):
        bots.decide(Sly(), load(write("guess.rules", GUESS)).start())


def test_samples_fit_all_that_the_seat_saw(harbour):
    state, checked = harbour.start(seed=1), 0
    for step in range(1000):
        if state.is_over:
            break
        if step % 6 == 0:
            seat = state.to_move
            world = bots.Turn(state, seat).sample(step)
            assert world.information(seat) == state.information(seat)
            assert harbour.restore(world.dump()).view(1 - seat) == world.view(1 - seat)
            checked += 1
        state.play(eagerly(state))
    assert checked >= 5


def test_samples_cover_the_possible_cards_evenly(kuhn):
    turn = bots.Turn(played(kuhn, "draw jack", "draw queen", "bet"), 1)
    cards = [turn.sample(seed).evaluate("p1.hand[1]") for seed in range(200)]
    assert set(cards) == {"jack", "king"}
    assert 72 <= cards.count("jack") <= 128  # four standard deviations


def test_a_sample_has_chance_of_its_own(write):
    game = load(write("guess.rules", GUESS.replace("hidden ", "")), options={"late": True})

    def cards(state):
        worlds = [bots.Turn(state, 0).sample(seed) for seed in range(12)]
        for world in worlds:
            world.play("name 1")
        return [world.evaluate("face_down[1]") for world in worlds]

    assert cards(game.start(seed=1)) == cards(game.start(seed=2))
    assert len(set(cards(game.start(seed=1)))) > 2


@pytest.mark.parametrize("spec", SPECS[1:])
def test_what_the_rules_say_is_used(write, spec):
    game = load(write("peek.rules", PEEK))
    for card in (2, 7):
        assert {str(move) for move in answers(spec, played(game, f"draw {card}"))} == {f"pick {card}"}


@pytest.mark.parametrize("spec", SPECS[1:])
def test_with_no_world_found_a_bot_plays_blind(write, monkeypatch, spec):
    monkeypatch.setattr(guesses, "_EFFORT", 0)
    monkeypatch.setattr(guesses, "_EFFORT_PER_STEP", 0)
    game = load(
        write(
            "peek.rules",
            PEEK.replace("deck: 1 to 9", "deck: 1 to 900")
            .replace("down: 1 to 9", "down: 1 to 900")
            .replace("= 1 to 9", "= 1 to 900"),
        )
    )
    states = [played(game, f"draw {card}") for card in (2, 7)]
    assert bots.Turn(states[0], 0).sample(0) is None
    assert answers(spec, states[0]) == answers(spec, states[1])
    assert len(set(answers(spec, states[0]))) > 1


@pytest.mark.parametrize("spec", SPECS)
def test_thinking_leaves_the_game_and_its_chance_alone(harbour, spec):
    watched, left_alone = harbour.start(seed=5), harbour.start(seed=5)
    bot = bots.make(spec, harbour, 0)
    for _ in range(20):
        if watched.to_move == 0:
            bots.decide(bot, watched)
        for state in (watched, left_alone):
            state.play(eagerly(state))
    assert watched.dump() == left_alone.dump()
    assert watched.view(0) == left_alone.view(0)


def test_a_bot_forgets_what_it_saw_in_another_game_or_seat(write, kuhn):
    game = load(write("peek.rules", PEEK))
    bot = bots.make("ismcts:iterations=40", game, 0)
    assert [str(bots.decide(bot, played(game, f"draw {n}"))) for n in (2, 7, 4)] == ["pick 2", "pick 7", "pick 4"]
    bot, state = bots.make("ismcts:iterations=100", kuhn, 0), played(kuhn, "draw king", "draw jack")
    bots.decide(bot, state)
    state.play("bet")
    assert str(bots.decide(bot, state)) == "fold"

"""Rewards, the cap, chance, loading, and what a solver makes of them."""

import copy
import importlib
import os
import pickle
import sys

import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability

import bailli
from bailli.adapters import game_strings
from bailli.adapters.openspiel import wrap
from bailli.adapters.pettingzoo import env

RACE = """
    game race "Race"
    players 1 to 4
    each player has:
      var distance: -3 to 5 = 0
    play:
      each player:
        choose:
          run(n: -3 to 5): me.distance = n
          dash: end game won by me
    rank by me.distance
    """


def results(game, moves, **settings):
    """Both adapters must agree."""
    table, state = env(game, **settings), wrap(game, **settings).new_initial_state()
    table.reset()
    for move in moves:
        assert not any(table.rewards.values()) and not any(state.returns())
        table.step(table.action_names.index(move))
        state.apply_action(state.string_to_action(move))
    paid = []
    for _ in table.agent_iter():
        paid.append(table.last()[1])
        table.step(None)
    assert state.is_terminal() and paid == state.returns()
    return paid


@pytest.fixture
def race(write):
    path = write("race.rules", RACE)
    return lambda players: bailli.load(path, players)


def test_cfr_finds_the_value_of_kuhn_poker():
    game = wrap(bailli.load("kuhn_poker"), rewards="score", score_range=(-2, 2), score_sum=0)
    solver = cfr.CFRPlusSolver(game)
    for _ in range(60):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    values = expected_game_score.policy_value(game.new_initial_state(), [policy, policy])
    assert values == pytest.approx([-1 / 18, 1 / 18], abs=1e-3)
    assert exploitability.exploitability(game, policy) < 5e-3


def test_rewards_by_rank(race):
    assert results(race(2), ["run 1", "run 2"]) == [-1, 1]
    assert results(race(2), ["run 2", "run 2"]) == [0, 0]
    assert results(race(3), ["run 5", "run -3", "run 0"]) == [1, -1, 0]
    assert results(race(3), ["run 5", "run 5", "dash"]) == [-0.5, -0.5, 1]
    assert (results(race(1), ["dash"]), results(race(1), ["run 5"])) == ([1], [0])


def test_scores_in_a_declared_range(race):
    game = wrap(race(2), rewards="score")
    assert (game.min_utility(), game.max_utility(), game.utility_sum()) == (-3, 5, None)
    assert results(race(2), ["run -3", "run 4"], rewards="score") == [-3, 4]


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"score_range": (0, 3)}, r"the scores \[4\] are not all from 0 to 3"), ({"score_sum": 0}, "do not add up to 0")],
)
def test_a_broken_promise_about_scores_is_an_error(race, settings, message):
    state = wrap(race(1), rewards="score", **settings).new_initial_state()
    with pytest.raises(ValueError, match=message):
        state.apply_action(state.string_to_action("run 4"))
    assert state.history() == [] and not state.is_terminal()


@pytest.mark.parametrize("adapter", [env, wrap])
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rewards": "score"}, "no range for the score `me.points`"),
        ({"rewards": "points"}, 'by "rank" or by "score"'),
        ({"score_range": (0, 9)}, 'need rewards="score"'),
        ({"rewards": "score", "score_range": (3, 3)}, "must be less than the highest"),
        ({"rewards": "score", "score_range": 9}, "two whole numbers"),
        ({"most_decisions": 0}, "most_decisions must be from 1"),
    ],
)
def test_bad_settings(adapter, settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        adapter(bailli.load("goofspiel"), **settings)


@pytest.mark.parametrize("adapter", [env, wrap])
def test_a_name_is_not_a_game(adapter):
    with pytest.raises(TypeError, match=r"takes a game from bailli\.load, not str"):
        adapter("pig")


def test_the_cap_truncates_in_a_draw(race):
    assert results(race(3), ["run 5", "run 1"], most_decisions=2) == [0, 0, 0]
    for cap, flags in ((1, (False, True)), (2, (True, False))):
        table = env(race(2), most_decisions=cap)
        table.reset()
        for _ in range(cap):
            table.step(table.action_names.index("run 1"))
        observation, _, *ending, _ = table.last()
        assert tuple(ending) == flags and not observation["action_mask"].any()


def test_a_game_with_no_decision(write):
    game = bailli.load(write("gift.rules", 'game gift "Gift"\nplayers 2\nplay:\n  each player: end game won by me\n'))
    assert results(game, []) == [1, -1]


def test_a_seed_gives_the_games_own_chance_and_the_seeds_to_come():
    game = bailli.load("hamlet")
    one, other, games = env(game), env(game), set()
    for table in (one, other):
        table.reset(seed=0)
        assert table.bailli_state().dump() == game.start(seed=0).dump()
    for _ in range(3):
        one.reset()
        other.reset()
        assert one.bailli_state().dump() == other.bailli_state().dump()
        games.add(one.bailli_state().dump())
    assert len(games) == 3


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))])
def test_an_environment_can_be_copied_in_the_middle_of_a_move(market, duplicate):
    table = env(market)
    table.reset(seed=1)
    table.step(table.action_names.index("bid ?"))
    twin = duplicate(table)
    twin.step(twin.action_names.index("? is negative"))
    assert (table.bailli_state().evaluate("last"), twin.bailli_state().evaluate("last")) == (None, -100)


def test_a_game_string_loads(write):
    game = pyspiel.load_game("bailli(game=goofspiel,players=3,options=cards:4)")
    assert (game.num_players(), game.num_distinct_actions(), game.max_chance_outcomes()) == (3, 4, 4)
    with pytest.raises(ValueError, match="say which game to load"):
        pyspiel.load_game("bailli")
    path = write("odd (a=1, b+c)/race.rules", RACE)
    text = str(wrap(bailli.load(path, ["red", "green"]), rewards="score", most_decisions=9))
    game_strings._in_use.clear()
    again = pyspiel.load_game(text)
    assert (str(again), again.max_utility(), again.max_game_length()) == (text, 5, 9)
    assert again.new_initial_state().bailli_state().game.seats == ("red", "green")
    game_strings._in_use.clear()
    write(path, RACE.replace("to 5", "to 6"))
    with pytest.raises(ValueError, match="the rules of race have changed"):
        pyspiel.load_game(text)


def test_a_pickled_game_needs_no_file(race):
    saved = pickle.dumps(wrap(race(3), rewards="score"))
    os.remove("race.rules")
    game_strings._in_use.clear()
    game = pickle.loads(saved)
    assert (game.num_players(), game.max_utility(), len(game.new_initial_state().legal_actions())) == (3, 5, 10)


@pytest.mark.parametrize(("adapter", "library"), [("pettingzoo", "pettingzoo"), ("openspiel", "pyspiel")])
def test_a_missing_extra_is_named(monkeypatch, adapter, library):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"bailli.adapters.{adapter}")
    with pytest.raises(ImportError, match=rf'needs the extra `{adapter}`: .* run pip install "\.\[{adapter}\]"'):
        importlib.import_module(f"bailli.adapters.{adapter}")


def test_a_score_that_is_worked_out_from_bounded_vars_has_their_bounds():
    game = wrap(bailli.load("hanabi", backend="python"))
    assert (game.min_utility(), game.max_utility()) == (-1, 5 * 5)

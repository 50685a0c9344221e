"""The table of ids: fixed, small, and a way to make each legal move and no other."""

import os
import pickle
import random
import subprocess
import sys

import pytest

import bailli
from bailli.adapters.openspiel import wrap
from bailli.adapters.pettingzoo import env
from tests.support import DATA


def offered(state):
    return {state.action_to_string(action): action for action in state.legal_actions()}


def played(state, *names):
    state = state.clone()
    for name in names:
        state.apply_action(offered(state)[name])
    return state


def whole_moves(state, odds=1.0):
    """The text and the odds of the move at the end of each path of ids."""
    moves_made = str(state).partition("begun: ")[0].splitlines()
    for action, chance in (
        state.chance_outcomes() if state.is_chance_node() else ((a, 1) for a in offered(state).values())
    ):
        child = state.child(action)
        last = str(child).splitlines()[len(moves_made)]
        if last.startswith("begun: "):
            yield from whole_moves(child, odds * chance)
        else:
            yield last.partition(": ")[2], odds * chance


def test_small_moves_have_an_id_each():
    cells = [f"mark {column}{row}" for column in "abc" for row in "123"]
    assert sorted(env(bailli.load("tic_tac_toe")).action_names) == cells
    assert env(bailli.load("connect_four")).action_names == tuple(f"drop {column}" for column in range(1, 8))
    assert env(bailli.load("kuhn_poker")).action_names == ("bet", "call", "check", "fold")


def test_an_id_keeps_its_meaning_as_moves_run_out():
    start = wrap(bailli.load("tic_tac_toe")).new_initial_state()
    left = {name: action for name, action in offered(start).items() if name not in ("mark a1", "mark b2")}
    assert offered(played(start, "mark a1", "mark b2")) == left


def test_several_arguments_add_up_and_do_not_multiply():
    game = wrap(bailli.load("breakthrough"))
    assert game.num_distinct_actions() == 64 + 64
    begun = played(game.new_initial_state(), "step a2, _")
    assert begun.current_player() == 0 and set(offered(begun)) == {"step _, a3", "step _, b3"}
    assert str(played(begun, "step _, b3")) == "p1: step a2, b3"


def test_steps_that_leave_no_choice_are_taken(market):
    start = wrap(market).new_initial_state()
    assert str(played(start, "haul 2 wood")) == "p1: haul 2 wood"
    assert set(offered(played(start, "haul 1 wood"))) == {"haul 1 stone", "haul nothing more"}
    assert str(played(start, "bid ?", "? is negative")) == "p1: bid -100"
    assert str(played(start, "bid ?", "? has 100", "? has 5")) == "p1: bid 125"


def assert_ids_make_the_legal_moves(game, steps, seed):
    state, generator = wrap(game).new_initial_state(), random.Random(seed)
    while not state.is_terminal() and len(state.history()) < steps:
        if "begun: " not in str(state):
            moves = state.bailli_state().moves()
            total = sum(move.weight for move in moves) if state.is_chance_node() else 1
            wanted = sorted((str(move), pytest.approx(move.weight / total)) for move in moves)
            assert sorted(whole_moves(state)) == wanted
        state.apply_action(generator.choice(state.legal_actions()))


@pytest.mark.parametrize("seed", range(3))
def test_each_legal_move_has_one_path(market, seed):
    assert_ids_make_the_legal_moves(market, 100, seed)


@pytest.mark.parametrize("name", ["caylus", "princes"])
def test_each_legal_move_has_one_path_in_a_large_game(name):
    assert_ids_make_the_legal_moves(bailli.load(name, backend="python"), 100, 1)


def test_chance_keeps_its_weights(market):
    state = played(wrap(market).new_initial_state(), "rest", "rest")
    assert dict(whole_moves(state)) == pytest.approx(
        {"pick 1 wood": 1 / 2, "pick 1 wood + 2 stone": 1 / 4, "pick 30 stone": 1 / 4}
    )


def test_another_process_has_the_same_ids_and_reads_a_saved_state(market):
    state = played(wrap(market).new_initial_state(), "haul 2 wood", "bid ?")
    script = (
        "import pickle, sys, bailli.adapters.openspiel\n"
        "state = pickle.load(sys.stdin.buffer)\n"
        "print([state.action_to_string(0, a) for a in range(state.num_distinct_actions())])\n"
        "print(state.observation_tensor(1), state.information_state_string(1))\n"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps(state),
        capture_output=True,
        env=os.environ | {"PYTHONHASHSEED": "12345", "PYTHONUTF8": "1"},
    )
    wanted = f"{list(env(market).action_names)}\n{state.observation_tensor(1)} {state.information_state_string(1)}"
    assert done.stdout.decode().splitlines() == wanted.splitlines(), done.stderr.decode()


def test_an_illegal_id_is_refused_and_changes_nothing():
    game = bailli.load("tic_tac_toe")
    table, state = env(game), wrap(game).new_initial_state()
    table.reset()
    taken = table.action_names.index("mark b2")
    for play in (table.step, state.apply_action):
        play(taken)
        with pytest.raises(bailli.IllegalMove, match=f"cannot play `mark b2`: action {taken} is not legal now"):
            play(taken)
        with pytest.raises(bailli.IllegalMove, match="the ids go from 0 to 8"):
            play(9)
    with pytest.raises(ValueError, match="player_1 is still playing"):
        table.step(None)
    assert (table.agent_selection, state.history()) == ("player_1", [taken])
    assert table.bailli_state().dump().count("mark") == 1


def test_a_list_takes_an_id_for_each_item():
    game = bailli.load(DATA / "gift.rules", backend="python")
    assert sum(name.startswith("pass") for name in env(game).action_names) == 14 + 1
    state = played(wrap(game).new_initial_state(), "pass hearts_two", "pass spades_one", "pass spades_six")
    assert str(played(state, "season salt", "season nothing more")).endswith("spades_six]\np1: season [salt]")
    assert_ids_make_the_legal_moves(game, 100, 0)


def test_a_pair_and_a_space_of_a_growing_board_are_spelled_in_halves(write):
    rules = """
        game trial
        players 1
        board cell: grid growing up to 9:
          var mark: (flag, number)?
        action mark(c: cell, m in [(yes, -1), (no, 400), none]): c.mark = m
        play:
          take turns: choose mark
        """
    state = wrap(bailli.load(write("trial.rules", rules)), most_decisions=9).new_initial_state()
    state = played(state, "mark cell[0, _], _", "mark _, (yes, _)")
    assert sorted(offered(state)) == ["mark cell[-1, _], _", "mark cell[0, _], _", "mark cell[1, _], _"]
    assert len(dict(whole_moves(state))) == 5 * 3
    table = env(bailli.load("trial.rules"))
    table.reset()
    for name in ("cell[0, _], _", "_, (yes, _)", "cell[-1, _], _", "_, (no, _)"):
        table.step(table.action_names.index(f"mark {name}"))
    parts = table.observation_parts(table.observe("player_0")["observation"])
    assert parts["cell.spaces.is_used"][:4].tolist() == [0, 1, 1, 0]
    assert parts["cell.spaces.place"][1:3].tolist() == [[-1, 0], [0, 0]]
    assert parts["cell.mark"][:3].tolist() == [[0, 0, 0], [1, 0, 400], [1, 1, -1]]

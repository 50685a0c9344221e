"""Observations show what a seat may see, and nothing else."""

import itertools
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

import bailli
from bailli.adapters.openspiel import wrap
from bailli.adapters.pettingzoo import env

# The ids of both twins, with `a|b` where they differ, and the seats that can tell them apart.
TWINS = {
    "a private resource": ("mine; pick 1|pick 3", {0}),
    "a private var": ("mine; pick 1; scheme; pick ace|pick two", {1}),
    "a hidden var": ("lock; pick 1|pick 3", set()),
    "a card in a hand": ("take; draw ace|draw two", {0}),
    "two hands": ("take; draw ace|draw two; take; draw two|draw ace", {0, 1}),
    "a card that nobody sees": ("bury; draw ace|draw two", set()),
    "the line that asks": ("lock; pick 1|pick 2; probe", set()),
    "half a move": ("hoard; stash 1, _|stash 2, _", {0}),
}


def played(game, names):
    state = game.new_initial_state()
    for name in names:
        state.apply_action(state.string_to_action(name))
    return state


def twins(game, script):
    steps = [step.split("|") for step in script.split("; ")]
    return [played(game, [step[side] for step in steps]) for side in (0, -1)]


@pytest.mark.parametrize(("script", "knowing"), TWINS.values(), ids=TWINS)
def test_twins_differ_only_for_those_who_know(vault, script, knowing):
    game = wrap(vault, recalled_moves=5, local_names=True)
    one, other = twins(game, script)
    for view in ("observation_tensor", "observation_string", "information_state_string", "information_state_tensor"):
        assert {seat for seat in range(3) if getattr(one, view)(seat) != getattr(other, view)(seat)} == knowing, view
    for recalls in (False, True):
        public = pyspiel.IIGObservationType(perfect_recall=recalls, private_info=pyspiel.PrivateInfoType.NONE)
        spectator = make_observation(game, public)
        assert spectator.string_from(one, 0) == spectator.string_from(other, 0)


def test_a_sealed_choice_is_recalled_by_its_maker_alone(vault):
    one, other = twins(wrap(vault), "meet; vote 1|vote 2")
    differ = [one.information_state_string(seat) != other.information_state_string(seat) for seat in range(3)]
    assert differ == [True, False, False]
    assert [one.observation_tensor(seat) for seat in (1, 2)] == [other.observation_tensor(seat) for seat in (1, 2)]


def test_pettingzoo_shows_a_hand_to_its_holder_alone():
    table, seen = env(bailli.load("kuhn_poker")), {}
    for seed in range(40):
        table.reset(seed)
        hands = tuple(table.bailli_state().evaluate(f"{seat}.hand[1]") for seat in ("p1", "p2"))
        for agent, hand in zip(table.agents, hands, strict=True):
            seen.setdefault((agent, hand), set()).add(table.observe(agent)["observation"].tobytes())
        assert not table.observe("player_1")["action_mask"].any()
    assert [len(observations) for observations in seen.values()] == [1] * 6
    assert len(set.union(*seen.values())) == 6


def test_the_parts_of_an_observation(vault):
    game = wrap(vault)
    observer = make_observation(game)
    observer.set_from(
        played(game, ["take", "draw three", "take", "draw two", "mine", "pick 2", "scheme", "pick two"]), 0
    )
    parts = {name: part.tolist() for name, part in observer.dict.items() if name != "game.spelled"}
    nothing = [0, 0, 0]
    assert parts == {
        "game.seat": [1, 0, 0],
        "game.to_move": [0, 1, 0],
        "game.is_over": [0],
        "gold": nothing,
        "code": [0],
        "deck.size": [1],
        "player.plan": [[0, 1, 0], nothing, nothing],
        "player.hand.size": [1, 1, 0],
        "player.hand.order": [[3, 0, 0], nothing, nothing],
        "player.hand": [[0, 0, 1], nothing, nothing],
        "player.blind.size": nothing,
    }


def test_a_number_that_may_be_none_and_half_a_move(market):
    table = env(market)
    table.reset(0)

    def parts():
        return table.observation_parts(table.observe(table.agent_selection)["observation"])

    assert (parts()["last"], parts()["last.is_set"]) == (0, 0)
    table.step(table.action_names.index("bid ?"))
    assert [table.action_names[action] for action in np.flatnonzero(parts()["game.spelled"])] == ["bid ?"]
    table.step(table.action_names.index("? is negative"))
    assert (parts()["last"], parts()["last.is_set"], parts()["game.spelled"].sum()) == (-100, 1, 0)
    assert parts()["game.decision"].tolist() == [1, 0]


def test_the_private_part_alone(vault):
    game = wrap(vault)
    private = make_observation(game, pyspiel.IIGObservationType(public_info=False, perfect_recall=False))
    state = played(game, ["mine", "pick 2"])
    assert "gold = [2]" in private.string_from(state, 0) and "gold = [0]" in private.string_from(state, 1)
    private.set_from(state, 0)
    assert private.tensor.sum() == 2


def assert_recall_is_exact(game, steps):
    state, generator = wrap(game).new_initial_state(), random.Random(1)
    while not state.is_terminal() and len(state.history()) < steps:
        seat = generator.randrange(game.players)
        # A side branch shares what is cached, and must leave it alone.
        state.child(generator.choice(state.legal_actions())).information_state_string(seat)
        state.apply_action(generator.choice(state.legal_actions()))
        recalled = state.information_state_string(seat).partition("\nbegun: ")[0]
        assert recalled == state.bailli_state().information(seat)


@pytest.mark.parametrize("room", [300, 500_000], ids=["past the kept nodes", "within them"])
def test_an_information_state_is_the_seats_information(vault, monkeypatch, room):
    monkeypatch.setattr("bailli.adapters.openspiel._ROOM", room)
    assert_recall_is_exact(vault, 40)
    assert_recall_is_exact(bailli.load("hamlet"), 40)
    assert_recall_is_exact(bailli.load("kuhn_poker"), 40)


def test_resampling_keeps_what_the_player_knows_and_varies_the_rest(vault):
    state = played(wrap(vault), ["take", "draw ace", "take", "draw two", "mine", "pick 1", "hoard", "stash 4, _"])
    generator = random.Random(1)
    worlds = [state.resample_from_infostate(0, generator.random) for _ in range(12)]
    assert {world.information_state_string(0) for world in worlds} == {state.information_state_string(0)}
    assert {world.bailli_state().evaluate("p2.hand[1]") for world in worlds} == {"two", "three"}
    with pytest.raises(ValueError, match="only the player to move"):
        state.resample_from_infostate(1, generator.random)


DICE = """
game dice
players 2
resource points
action keep: nothing
play:
  each player:
    {}pick roll from 1 to 6{}
    choose keep
    gain roll points
"""


@pytest.mark.parametrize(
    ("words", "counts"),
    [(("", " at random"), [6, 6]), (("secretly ", ""), [6, 1]), (("secretly ", " at random"), [1, 1])],
)
def test_a_pick_that_is_held_in_a_local_name(write, words, counts):
    game = wrap(bailli.load(write("dice.rules", DICE.format(*words)), backend="python"), local_names=True)
    states = [played(game, [f"pick {roll}"]) for roll in range(1, 7)]
    for view in ("observation_tensor", "observation_string"):
        assert [len({str(getattr(state, view)(seat)) for state in states}) for seat in (0, 1)] == counts


def test_local_names_come_last_and_can_be_left_out(write):
    game = bailli.load(write("dice.rules", DICE.format("", " at random")), backend="python")
    table, without = env(game), env(game, local_names=False)
    table.reset(seed=3)
    without.reset(seed=3)
    seen, roll = table.observe("player_1")["observation"], int(table.bailli_state().log()[0][-1])
    assert seen.tolist() == [*without.observe("player_1")["observation"], roll, 1]
    assert table.observation_parts(seen)["locals.play.roll"] == roll
    assert pyspiel.load_game(str(wrap(game, local_names=False))).observation_tensor_size() == len(seen) - 2


def test_local_names_that_hold_no_pick_are_an_option():
    game = bailli.load("hamlet")
    parts = [set(make_observation(wrap(game, local_names=wanted)).dict) for wanted in (None, False, True)]
    assert parts[0] == parts[1] and parts[2] - parts[0] == {"locals.activation.site"}


@pytest.mark.parametrize(
    ("pick", "step", "is_shown"),
    [
        (" at random", "choose keep", True),
        (" at random", "pick n from 1 to 2 at random", False),
        ("", "choose keep", False),
    ],
)
def test_local_names_come_unasked_only_if_a_player_decides_on_a_roll(write, pick, step, is_shown):
    rules = (
        DICE.format("", pick).replace("choose keep", "do pause")
        + f"procedure pause:\n  {step}\n  if me.points > 99: do pause\n"
    )
    parts = make_observation(wrap(bailli.load(write("dice.rules", rules), backend="python"))).dict
    assert ("locals.play.roll" in parts) == is_shown


def test_hands_that_others_or_partners_see(write):
    rules = """
        game shared
        players 4
        teams by me.seat % 2
        each player has:
          var brow: 1 to 4 = me.seat seen by others
          var rack: 1 to 4 = me.seat seen by partners
        play:
          each player: pick n from 1 to 2
        """
    table = env(bailli.load(write("shared.rules", rules), backend="python"))
    table.reset(0)
    parts = table.observation_parts(table.observe("player_1")["observation"])
    assert (parts["player.brow"].tolist(), parts["player.rack"].tolist()) == ([1, 0, 3, 4], [0, 2, 0, 4])


def decisions(state):
    if state.current_player() >= 0:
        yield state
    for action in state.legal_actions():
        yield from decisions(state.child(action))


def test_kuhn_pokers_tensors_group_its_states_as_openspiels_own_do():
    groups = []
    for game in (wrap(bailli.load("kuhn_poker")), pyspiel.load_game("kuhn_poker")):
        found = {}
        for state in decisions(game.new_initial_state()):
            # Ours has `check` and `fold` where theirs has `Pass`, and `bet` and `call` where it has `Bet`.
            names = [state.action_to_string(step.player, step.action) for step in state.full_history()[2:]]
            line = (*state.history()[:2], *(name.lower() in ("bet", "call") for name in names))
            found.setdefault(tuple(state.information_state_tensor()), set()).add(line)
        groups.append(sorted(map(sorted, found.values())))
    assert len(groups[0]) == 12 and groups[0] == groups[1]


def test_the_information_state_tensor_is_announced_only_if_it_is_asked_for():
    games = [wrap(bailli.load("kuhn_poker"), recalled_moves=moves) for moves in (None, 5)]
    sizes = [rl_environment.Environment(game).observation_spec()["info_state"] for game in games]
    assert sizes == [(24,), (games[0].information_state_tensor_size(),)]  # 24 is the first release's


def test_the_rows_of_an_information_state():
    game = wrap(bailli.load("kuhn_poker"))
    observer = make_observation(game, INFO_STATE_OBS_TYPE)
    state = played(game, ["draw king", "draw jack", "bet"])
    observer.set_from(state, 1)
    ones = {name: np.argwhere(observer.dict[f"history.{name}"]).tolist() for name in ("mover", "action", "outcome")}
    assert ones == {"mover": [[0, 0], [1, 0], [2, 1]], "action": [[2, state.history()[2]]], "outcome": [[1, 0]]}


def test_a_tensor_recalls_what_was_only_said(write):
    rules = """
        game told
        players 2
        play:
          secretly pick n from 1 to 3 at random
          say "{n}" to players[1]
          each player: pick guess from 1 to 3
        """
    game = wrap(bailli.load(write("told.rules", rules), backend="python"))
    for one, other in itertools.combinations([played(game, [f"pick {n}"]) for n in (1, 2, 3)], 2):
        assert [one.information_state_tensor(p) == other.information_state_tensor(p) for p in (0, 1)] == [False, True]


def test_a_large_game_must_be_told_how_much_to_recall():
    game = wrap(bailli.load("pig"))
    assert not game.get_type().provides_information_state_tensor
    for ask in (game.information_state_tensor_size, game.new_initial_state().information_state_tensor):
        with pytest.raises(ValueError, match="give `recalled_moves`"):
            ask()
    game = pyspiel.load_game(str(wrap(bailli.load("pig"), recalled_moves=2)))
    assert any(played(game, ["roll", "pick 2"]).information_state_tensor())
    with pytest.raises(ValueError, match="has had 3 moves, but recalled_moves is 2"):
        played(game, ["roll", "pick 2", "hold"]).information_state_tensor()
    for moves in (-1, 10**9):
        with pytest.raises(ValueError, match="recalled_moves must be from 0 to"):
            wrap(bailli.load("pig"), recalled_moves=moves)


RIVAL = """
game rival
players 2
resource points
each player has:
  private var bid: 0 to 3
action offer(n: 1 to 3): me.bid = n
strategy bold:
  never offer(n) where n == 1
automa baron plays bold
play:
  each player in players from baron: secretly choose offer
scoring:
  each player: gain me.bid points
rank by me.points
"""


def test_an_automas_secret_move_is_chance_that_nobody_sees(write):
    rules = bailli.load(write("rival.rules", RIVAL), backend="python")
    game = wrap(rules)
    start = game.new_initial_state()
    assert [(start.action_to_string(a), odds) for a, odds in start.chance_outcomes()] == [
        ("offer 2", 0.5),
        ("offer 3", 0.5),
    ]
    one, other = twins(game, "offer 2|offer 3; offer 1")
    for view in ("observation_tensor", "observation_string", "information_state_string", "information_state_tensor"):
        assert [getattr(one, view)(seat) == getattr(other, view)(seat) for seat in (0, 1)] == [True, True], view
    assert one.bailli_state().log(1) == ["baron makes a secret move", "p1 makes a secret move"]
    generator = random.Random(1)
    worlds = [one.resample_from_infostate(1, generator.random) for _ in range(12)]
    assert {world.bailli_state().evaluate("baron.bid") for world in worlds} == {2, 3}

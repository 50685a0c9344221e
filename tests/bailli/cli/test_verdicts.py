"""Every tool tells the same end of a game: who won together, and whether everybody lost."""

import json
from pathlib import Path

import pyspiel
import pytest

import bailli
from bailli.adapters.openspiel import wrap
from bailli.adapters.pettingzoo import env
from bailli.core.public import inner_state
from bailli.web.logic.table import Table
from tests.support import DATA

# The first player ends the game in one of several ways. Seat n has n points.
ENDINGS = """
    game endings
    players 1 to 4
    {teams}
    resource points
    play:
      each player: gain me.seat points
      as players[1]:
        choose:
          claim: end game won by me
          share: end game won by (p for p in players where p.seat < 3)
          level:
            each player: lose me.points points
          ruin: end game lost
          wait: nothing
    rank by me.points
"""
PAIRS, TABLE = "teams by me.seat % 2", "one team"
CASES = [
    (PAIRS, 4, "claim", [0, 2], [1, -1, 1, -1], "p1 and p3 win together.", "p1 et p3 l'emportent ensemble."),
    (PAIRS, 4, "wait", [1, 3], [-1, 1, -1, 1], "p2 and p4 win together.", "p2 et p4 l'emportent ensemble."),
    (PAIRS, 3, "share", [0, 2], [1, -1, 1], "p1 and p3 win together.", "p1 et p3 l'emportent ensemble."),
    (PAIRS, 3, "level", [0, 1, 2], [0] * 3, "p1, p2 and p3 share first place.", "p1, p2 et p3 se partagent"),
    (PAIRS, 4, "ruin", [], [-1] * 4, "Everybody loses.", "Tout le monde perd."),
    (TABLE, 2, "claim", [0, 1], [2, 2], "Everybody wins.", "Tout le monde gagne."),
    (TABLE, 3, "wait", [], [3] * 3, "The final score is 3.", "Le score final est de 3."),
    (TABLE, 2, "ruin", [], [-1] * 2, "Everybody loses.", "Tout le monde perd."),
    ("", 3, "share", [1], [0, 1, -1], "p2 wins.", "p2 l'emporte."),
    ("", 1, "ruin", [], [-1], "p1 loses.", "p1 perd."),
]


@pytest.fixture
def endings(write):
    return lambda teams: write("endings.rules", ENDINGS.format(teams=teams))


@pytest.mark.parametrize("case", CASES, ids=lambda case: "-".join(map(str, case[:3])))
def test_the_state_the_adapters_and_the_commands_agree(endings, write, cli, case):
    teams, players, move, winners, rewards, english, french = case
    game = bailli.load(endings(teams), players, backend="python")
    state = game.start()
    assert (state.winners(), state.is_lost) == ([], False)
    state.play(move)
    assert (state.winners(), state.is_lost) == (winners, move == "ruin")

    table, spiel = env(game), wrap(game).new_initial_state()
    table.reset()
    table.step(table.action_names.index(move))
    spiel.apply_action(spiel.string_to_action(move))
    assert list(table.rewards.values()) == spiel.returns() == rewards
    assert spiel.get_game().min_utility() <= min(rewards) <= max(rewards) <= spiel.get_game().max_utility()

    write("a.play", f"game endings\nplayers {players}\np1: {move}\n")
    kept = Table(None, inner_state(state), None).expectations()
    assert cli("test", write("b.play", Path("a.play").read_text() + kept)).status == 0
    assert ("expect game lost" in kept, " win" in kept) == (move == "ruin", bool(winners))
    found = json.loads(cli("run", "a.play", "--json").out)
    assert (found["winners"], found["lost"]) == ([f"p{seat + 1}" for seat in winners], move == "ruin")
    told = cli("run", "a.play").out
    assert english in told and ("1. p" in told) == (move != "ruin" and teams != TABLE)
    assert french in cli("run", "a.play", "--language", "fr").out


@pytest.mark.parametrize(("teams", "seats"), [(PAIRS, [[0, 2], [1]]), (TABLE, [[0, 1, 2]]), ("", [[0], [1], [2]])])
def test_a_state_lists_its_teams(endings, teams, seats):
    assert bailli.load(endings(teams), 3, backend="python").start().teams() == seats


@pytest.mark.parametrize(
    ("teams", "players", "endings", "utility"),
    [
        (PAIRS, 4, "won by me", "ZERO_SUM"),
        (PAIRS, 3, "won by me", "GENERAL_SUM"),
        ("", 2, "lost", "GENERAL_SUM"),
        (TABLE, 2, "won", "IDENTICAL"),
    ],
)
def test_openspiel_is_told_what_the_rewards_add_up_to(write, teams, players, endings, utility):
    rules = f"game g\nplayers {players}\n{teams}\naction go: end game {endings}\nplay:\n  take turns: choose go\n"
    game = wrap(bailli.load(write("g.rules", rules + "rank by 7\n"), backend="python"))
    assert game.get_type().utility == getattr(pyspiel.GameType.Utility, utility)
    # These games always end in a verdict, so their score is never the reward.
    assert game.max_utility() == 1
    pyspiel.random_sim_test(game, 2, False, False)


# Chance sets each player's side and two keys, and then the way in which the game ends.
LOTTERY = """
    game lottery
    players 1 to 4
    {teams}
    each player has:
      var side: 0 to 2 = 0
      var merit: 0 to 3 = 0
    play:
      each player:
        pick roll from 0 to 11 at random
        me.side = roll % 3
        me.merit = roll / 3
      pick way from 1 to 5 at random
      if way == 1: end game lost
      if way == 2: end game won by players[count(players)]
      if way == 3: end game won by (p for p in players where p.side + p.merit > 2)
    {rank}
"""


@pytest.mark.parametrize(
    ("teams", "rank", "players"),
    [
        ("teams by me.side", "rank by me.merit / 2, me.merit", 4),
        ("teams by me.side", "", 3),
        ("one team", "rank by me.merit", 2),
        ("", "rank by me.merit", 3),
        ("", "", 1),
        ("", "", 3),
    ],
)
def test_playouts_count_the_same_outcomes_in_both_back_ends(write, teams, rank, players):
    path = write("lottery.rules", LOTTERY.format(teams=teams, rank=rank))
    python, native = (bailli.load(path, players, backend=backend).playouts(300) for backend in ("python", "native"))
    assert vars(python) | {"backend": "native"} == vars(native)
    assert python.losses > 40 and all(python.shared_wins)
    if players == 1:
        assert python.shared_wins < python.wins == [300 - python.losses]
    else:
        assert all(alone <= shared for alone, shared in zip(python.wins, python.shared_wins, strict=True))


def test_an_automa_is_in_the_results_but_is_no_agent(cli, write):
    game = bailli.load(DATA / "auction.rules", 2, backend="python")
    assert (game.players, game.automas, game.playouts(20).shared_wins[2] > 0) == (2, ("baron",), True)
    table = env(game)
    table.reset(seed=0)
    for bid in (1, 2):
        table.step(table.action_names.index(f"bid {bid}"))
    assert table.rewards == {"player_0": -1, "player_1": 0}
    pyspiel.random_sim_test(wrap(game), 3, False, False)
    pyspiel.random_sim_test(wrap(game, rewards="score", score_range=(1, 6)), 3, False, False)
    write("a.play", f'game "{(DATA / "auction.rules").as_posix()}"\np1: bid 3\nbaron: bid 4\n')
    found = json.loads(cli("run", "a.play", "--json").out)
    assert (found["players"], found["scores"], found["winners"]) == (["p1", "baron"], [3, 4], ["baron"])
    assert "baron wins." in cli("run", "a.play").out

"""Studies of games that partners win together, that everybody may lose, or in which a seat never decides."""

import json
from pathlib import Path

import pytest

from tests.support import ROOT

# Odd seats win `odds` games in ten. Nothing says that they are partners, but they always tie.
TIED = """
    game tied
    players 4
    option odds: 0 to 10 = 9
    var side: number
    action pass: nothing
    play:
      each player: choose pass
      pick die from 1 to 10 at random
      side = if die <= odds then 1 else 0
    rank by (if me.seat % 2 == side then 1 else 0)
"""

# The rules play one seat, which always wins. The others decide, unless the first of them resigns for all.
IDLE = """
    game idle
    players 3
    resource points
    action work: gain 1 points
    action resign: end game
    setup:
      as players[1]: gain 5 points
    play:
      each player where me.seat > 1: choose work, resign
    rank by me.points
"""


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


@pytest.fixture
def told(cli):
    return lambda *arguments: " ".join(cli(*arguments, "--games", 200, "--jobs", 1).out.split())


def test_partners_who_only_tie_get_their_shared_wins(study, told, write):
    found = study("simulate", write("tied.rules", TIED), "--games", 200)
    won = found["shared_wins"][0]
    assert (found["wins"], found["ties"], found["shared_wins"]) == ([0] * 4, 200, [won, 200 - won] * 2)
    assert [(team["name"], team["wins"]) for team in found["by_team"]] == [("p1 + p3", won), ("p2 + p4", 200 - won)]
    assert covers(found["by_seat"][2]["shared_win_rate"], 0.9)
    assert found["actions"][0]["users_shared_win_rate"]["value"] == 0.5
    words = told("simulate", "tied.rules", "--report", "r.html")
    assert f"Team p1 + p3 wins {won / 200:.1%}" in words and "Mean score" in words and " 0.0%" not in words
    assert "won by team p1 + p3" in Path("r.html").read_text(encoding="utf-8")


def test_a_comparison_of_partners_who_only_tie_tells_their_shared_wins(told, write):
    words = told("compare", write("tied.rules", TIED), "--sweep", "odds=0,10")
    assert "Wins from 1st in turn order, alone or shared rose from 0.0% to 100.0%" in words
    assert "lone winner" not in words and "may still have moved" not in words


def test_a_table_that_always_ties_is_told_its_score(told, write):
    write("level.rules", TIED.replace("(if me.seat % 2 == side then 1 else 0)", "side"))
    assert "The table scores 1.00" in told("simulate", "level.rules", "--option", "odds=10")
    words = told("compare", "level.rules", "--sweep", "odds=0,10")
    assert "Average score rose from 0.00 to 1.00" in words and "win" not in words


def test_a_draw_is_a_shared_win_for_each_but_makes_no_team(study):
    found = study("simulate", "tic_tac_toe", "--games", 100)
    assert found["shared_wins"] == [wins + found["ties"] for wins in found["wins"]]
    assert found["ties"] > 0 and (found["contest"], found["by_team"]) == ("each alone", [])


def test_a_seat_that_never_decides_has_no_starting_position(study, told, write):
    found = study("simulate", write("idle.rules", IDLE), "--games", 40, "--rows", "r.jsonl")
    assert (found["wins"], [place["wins"] for place in found["by_position"]]) == ([40, 0, 0], [0, 0])
    # The last seat keeps its place in the games that end before its turn.
    assert {tuple(json.loads(row)["positions"]) for row in Path("r.jsonl").read_text().splitlines()} == {(None, 1, 2)}
    words = told("simulate", "idle.rules")
    assert "The seat matters: p1 wins 100.0%" in words and "position" not in words


def test_a_study_of_the_first_release_gains_its_shared_wins(study):
    Path("j").write_bytes((ROOT / "tests/release/5c7505f/studies/hamlet_winter.resume").read_bytes())
    arguments = "compare", "hamlet", "hamlet_winter", "--games", 12
    assert study(*arguments, "--resume", "j") == study(*arguments)

"""`simulate`, on games whose odds are known."""

import csv
import json
from collections import Counter
from pathlib import Path

import pytest

import bailli
from tests.support import DATA


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def test_tic_tac_toe_has_its_known_odds(study):
    found = study("simulate", "tic_tac_toe", "--games", 2000)
    assert covers(found["by_seat"][0]["win_rate"], 737 / 1260)
    assert covers(found["by_seat"][1]["win_rate"], 121 / 420)
    assert covers(found["tie_rate"], 8 / 63)
    assert (found["length"]["least"], found["length"]["most"]) == (5, 9)
    assert sum(found["wins"]) + found["ties"] == found["games"] == 2000


def test_random_games_are_those_of_playouts(study):
    found = study("simulate", "dice.rules", "--games", 300, "--seed", 5, "--players", 3)
    playouts = bailli.load("dice.rules", 3, backend="python").playouts(300, 5)
    assert (found["wins"], found["decisions"]) == (playouts.wins, playouts.decisions)
    assert covers(found["scores"]["mean"], (3.5 + 2) / 2)
    assert found["wins"] != study("simulate", "dice.rules", "--games", 300, "--seed", 0, "--players", 3)["wins"]


def test_both_back_ends_give_one_result(study):
    python, native = (study("simulate", "crown.rules", "--games", 50, "--backend", b) for b in ("python", "native"))
    assert (python.pop("backend"), native.pop("backend")) == ("python", "native")
    assert python == native


def test_any_number_of_jobs_gives_one_result(study):
    bots = "mcts:iterations=5,random"
    results = [
        study("simulate", "dice.rules", "--games", 120, "--bots", bots, "--jobs", jobs, "--rows", f"{jobs}.csv")
        for jobs in (1, 3)
    ]
    assert results[0] == results[1]
    assert Path("1.csv").read_bytes() == Path("3.csv").read_bytes()


@pytest.mark.parametrize("bots", ["random", "first"])
def test_the_turn_order_is_found_after_setup(study, bots):
    found = study("simulate", "crown.rules", "--games", 90, "--bots", bots)
    assert [place["wins"] for place in found["by_position"]] == [90, 0, 0]
    assert [place["mean_score"]["value"] for place in found["by_position"]] == [1, 0, 0]
    assert min(found["wins"]) > 15


def test_uses_are_counted_with_how_their_users_fare(study):
    found = study("simulate", "crown.rules", "--games", 30, "--occupants")
    uses = {
        (use["action"], use["member"]): (use["uses"], use["games_used"]["value"], use["users_win_rate"]["value"])
        for use in found["actions"] + found["members"]
    }
    assert uses == {
        ("bow", None): (90, 1, 1 / 3),
        ("take", None): (90, 1, 1 / 3),
        ("dust", None): (30, 1, 0),
        ("take", "crown"): (30, 1, 1),
        ("take", "pebble"): (60, 1, 0),
        ("dust", "pebble"): (30, 1, 0),
        (None, "relic"): (0, 0, None),
    }
    assert [use["member"] for use in found["members"] if use["stands_out"]] == ["crown", "pebble", "pebble"]
    # Never seen in 30 games is not never.
    assert found["members"][-1]["uses_per_game"]["high"] > 0.1
    assert "dust" not in [use["action"] for use in study("simulate", "crown.rules", "--games", 5)["members"]]


def test_a_lone_player_wins_only_when_the_rules_say_so(study, write):
    write(
        "solo.rules",
        """
        game solo
        players 1
        action go: nothing
        play:
          each player:
            choose go
            pick die from 1 to 4 at random
            if die == 1: end game won by me
        """,
    )
    assert covers(study("simulate", "solo.rules", "--games", 200)["by_seat"][0]["win_rate"], 1 / 4)


def test_a_lone_player_with_a_score_is_told_of_scores_not_wins(study, cli, write):
    write("alone.rules", "variant alone of dice\nchange players 1\n")
    found = study("simulate", "alone.rules", "--games", 200)
    assert found["wins"] == [0]
    throw, dawdle = (action["users_mean_score"] for action in found["actions"])
    assert covers(throw, 3.5) and covers(dawdle, 2)
    for command in (["simulate"], ["compare", "--sweep", "bonus=0,1"]):
        told = cli(*command, "alone.rules", "--games", 50, "--jobs", 1).out
        assert "score" in told and "win" not in told.lower() and "runner-up" not in told


def test_unequal_bots_give_no_seat_an_advantage(study):
    found = study("simulate", "dice.rules", "--players", 3, "--games", 6, "--bots", "first,last", "--rows", "r.jsonl")
    seatings = [json.loads(line)["bots"] for line in Path("r.jsonl").read_text().splitlines()]
    assert seatings == [["first", "last", "last"], ["last", "first", "last"], ["last", "last", "first"]] * 2
    assert found["by_bot"][1]["win_rate"]["value"] == found["by_bot"][1]["wins"] / 12


def test_bots_rotate_through_the_seats(study):
    found = study(
        "simulate", "dice.rules", "--players", 3, "--games", 300, "--bots", "first,last,last", "--rows", "r.jsonl"
    )
    rows = [json.loads(line) for line in Path("r.jsonl").read_text().splitlines()]
    assert Counter(row["bots"].index("first") for row in rows) == {0: 100, 1: 100, 2: 100}
    assert [row["game"] for row in rows] == list(range(1, 301))
    # A throw of 4 to 6 beats two dawdlers; a 3 does so 4 times in 9, and a 2 once.
    first, last = found["by_bot"]
    assert covers(first["win_rate"], (3 + 4 / 9 + 1 / 9) / 6)
    assert last["win_rate"]["value"] == last["wins"] / 600
    assert covers(first["mean_score"], 3.5) and covers(last["mean_score"], 2)


def test_the_words_name_an_advantage_only_where_there_is_one(cli):
    def told(*arguments):
        return " ".join(cli("simulate", *arguments, "--games", 300, "--jobs", 1).out.split())

    assert "No starting position stands out" in told("dice.rules")
    assert "The starting position matters: whoever starts 1st wins" in told("dice.rules", "--option", "bonus=2")
    crown = told("crown.rules")
    assert (
        "No seat stands out" in crown and 'users of "take" (<b>$\\frac$ & crown</b>) win 100.0%, where 33.3%' in crown
    )


def test_two_wins_in_two_games_show_no_advantage(cli, write):
    write("five.rules", "variant five of dice\nchange players 5\n")
    assert "matters" not in cli("simulate", "five.rules", "--option", "bonus=9", "--games", 2, "--jobs", 1).out


def test_columns_line_up_under_wide_letters(cli, write):
    write("wide.rules", Path("crown.rules").read_text().replace("prize pebble:", 'prize pebble "小石":'))
    lines = cli("simulate", "wide.rules", "--games", 5, "--jobs", 1).out.splitlines()
    head, wide = (next(line for line in lines if line.startswith(start)) for start in ("Take, by prize", "小石"))
    assert len(wide) + 2 == len(head)


@pytest.mark.parametrize("bots", ["random", "first"])
def test_unfinished_and_failed_games_are_counted_and_saved(study, cli, bots):
    arguments = "simulate", "fickle.rules", "--games", 24, "--most-decisions", 20, "--bots", bots
    found = study(*arguments, "--rows", "r.csv", status=1)
    counts = {"finished": found["finished"], "unfinished": found["unfinished"], "failed": found["errors"]}
    assert min(counts.values()) > 0 and sum(counts.values()) == 24
    assert (found["ties"], found["by_seat"][0]["win_rate"]["value"]) == (0, 1)
    assert Counter(row["status"] for row in csv.DictReader(Path("r.csv").read_text().splitlines())) == counts

    assert len(list(Path("saved_games").iterdir())) == len(found["saved"]) == 24 - found["finished"]
    paths = {saved["status"]: saved["path"] for saved in found["saved"]}
    failed, unfinished = cli("run", paths["failed"]), cli("run", paths["unfinished"], "--json")
    assert failed.status == 1 and "`6 / fate` divides by" in failed.err
    assert (json.loads(unfinished.out)["over"], json.loads(unfinished.out)["moves"]) == (False, 20)


def test_saved_games_are_limited_and_replace_nothing(study):
    arguments = "simulate", "fickle.rules", "--games", 30, "--most-decisions", 9, "--most-saved", 2
    found = study(*arguments, status=1)
    assert Counter(saved["status"] for saved in found["saved"]) == {"failed": 2, "unfinished": 2}
    edited = Path(found["saved"][0]["path"])
    edited.write_text("mine")
    study(*arguments, status=1)
    assert edited.read_text() == "mine" and len(list(edited.parent.iterdir())) == 5


def test_a_bot_that_fails_costs_only_its_game(study, write, monkeypatch):
    write(
        "clumsy_bot.py",
        """
        class Bot:
            def __init__(self, game, seed): pass
            def choose(self, turn):
                print("this must not reach the JSON")
                return "throw" if turn.seat else "cheat"
        """,
    )
    monkeypatch.syspath_prepend(".")
    found = study("simulate", "dice.rules", "--games", 6, "--bots", "clumsy_bot:Bot,random", status=1)
    assert (found["errors"], found["finished"]) == (3, 3)
    assert "the bot `clumsy_bot:Bot` failed" in found["saved"][0]["problem"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("simulate dice.rules --bots gredy", 2, "greedy"),
        ("simulate dice.rules --bots mcts:iterations=x", 2, "iterations"),
        ("simulate dice.rules --bots random,random,first", 2, "3 bots for 2 seats"),
        ("simulate dice.rules --bots mcts:iterations=5,worlds=2", 2, "is a setting, not a bot"),
        ("simulate dice.rules --bots mine:Bot", 2, "PYTHONPATH"),
        ("simulate dice.rules --save-to dice.rules", 2, "is not a folder"),
        ("simulate dice.rules --games 0", 2, "--games"),
        ("simulate dice.rules --option bonus=10", 1, "bonus"),
        ("simulate dice.rules --scheduler nowhere", 2, "HOST:PORT"),
        ("simulate dice.rules --report dice.rules --force", 2, ".html"),
        ("simulate dice.rules --report missing/r.html", 1, "cannot write"),
        ("simulate dice.rules --resume dice.rules", 1, "is not a study"),
        ("simulate dice.rules --resume r.csv", 2, "their own"),
        ("compare dice.rules", 2, "second game"),
        ("compare dice.rules --sweep bonus=3..1", 2, "two values"),
        ("compare dice.rules --sweep bonus=0..9999999999", 2, "at most 30"),
        ("compare dice.rules --sweep bonus=8..10", 1, "bonus"),
        ("compare dice.rules --sweep bonsu=1,2", 1, "bonus"),
        ("compare dice.rules --sweep bonus=1,2 --option bonus=1", 2, "also set"),
    ],
)
def test_a_mistake_is_told_before_any_work(cli, arguments, status, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    command, *rest = arguments.split()
    outcome = cli(command, "--games", 10**9, "--rows", "r.csv", *rest)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in " ".join(outcome.err.split())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_each_card_of_a_list_is_a_use(study):
    uses = {use["member"]: use["uses"] for use in study("simulate", DATA / "gift.rules", "--games", 20)["members"]}
    assert (sum(uses.values()), uses["hearts_one"]) == (3 * 20, 0)

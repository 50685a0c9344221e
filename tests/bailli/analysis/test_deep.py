"""Planted faults are found, shrunk and reproduced, and sound games are proved or left in peace."""

import io
import itertools
import json
import os
import sys
from pathlib import Path

import pytest

from bailli.analysis.deep import clock, exhaustive, guided, random_games
from bailli.analysis.deep.check import run_deep
from bailli.core.inner_game import load_game
from dsl import limits

COUNTING = """
game trial
players 2
var n: number
action add(k: 1 to 3): n += k
"""
# Notes make the tree far too large to search, and have nothing to do with the fault.
NOISY = """
game trial
players 2
var n: number
var noise: number
action note(k: 1 to 50): noise = (noise * 50 + k) % 1000003
action add: n += 1
action drop: n = 0
play:
  repeat 30 times:
    each player: choose note, add, drop
"""


@pytest.fixture(autouse=True)
def counted_time(monkeypatch):
    """A second is 5,000 looks at the clock, or ten batches of random games, so every machine does the same work."""
    ticks, play = itertools.count(), random_games.RandomGames._play

    def timed_play(*arguments):
        next(itertools.islice(ticks, 500, None))
        play(*arguments)

    monkeypatch.setattr(clock, "monotonic", lambda: next(ticks) / 5000)
    monkeypatch.setattr(random_games.RandomGames, "_play", timed_play)


@pytest.fixture
def deep(write):
    def run(text, seconds=2, counts=(2,), out=None, backend="python", progress=False):
        path = write("trial.rules", text)
        return run_deep([load_game(path, count, backend=backend) for count in counts], seconds, out, progress)

    return run


@pytest.fixture
def reproduced(cli):
    """The only finding, and its moves, once `bailli run` has failed on its file in the same way."""

    def check(result, code):
        (finding,) = result.to_json()["findings"]
        (error,) = [diagnostic for diagnostic in result.diagnostics if diagnostic.severity == "error"]
        assert error.code == finding["code"] == code and finding["playthrough"] in str(error)
        assert not result.to_json()["proved"] and not any("proved" in line for line in result.summary)
        status, out, _ = cli("run", finding["playthrough"], "--json")
        assert status == 1
        assert ("E0901" if code == "E1004" else error.message.replace('"', '\\"')) in out
        moves = Path(finding["playthrough"]).read_text().partition("\n\n")[2].splitlines()
        return error, moves

    return check


def test_a_small_game_is_proved_in_its_known_number_of_positions():
    result = run_deep([load_game("tic_tac_toe")], 60, None, False)
    assert result.diagnostics == [] and result.to_json()["proved"]
    assert "proved" in result.summary[0] and result.to_json()["searches"][0]["positions"] == 5478


def test_a_dead_end_comes_with_a_shortest_way_to_it(deep, reproduced):
    text = COUNTING.replace("n += k", "\n  require n != 7\n  n += k") + "play:\n  take turns until n > 9: choose add"
    error, moves = reproduced(deep(text), "E1002")
    assert error.line == 8 and len(moves) == 3 and sum(int(move[-1]) for move in moves) == 7


@pytest.mark.parametrize(
    ("rules", "code", "length"),
    [
        ('invariant "never five": n != 5', "E1003", 2),
        ("after add: n += 0 * (1 / (n - 4))", "E1001", 2),
        ("rank by 1 / (n - 12)", "E1001", 4),
        ("scoring: n = 1 / (n - 12)", "E1001", 4),
        ("setup: n = 1 / n", "E1001", 0),
        ('invariant "never nought": n != 0', "E1003", 0),
        ("after add if n == 2:\n  repeat until n != 2: nothing", "E0901", 1),
    ],
)
def test_each_kind_of_fault(deep, reproduced, monkeypatch, rules, code, length):
    monkeypatch.setattr(limits, "STEPS_BETWEEN_DECISIONS", 10_000)
    text = f"{COUNTING}play:\n  take turns until n > 9 or n == 2: choose add\n{rules}"
    assert len(reproduced(deep(text), code)[1]) == length


def test_a_rare_outcome_of_chance_is_written_down(deep, reproduced):
    text = "game trial\nplayers 2\nvar n: number\nplay:\n  pick k from 1 to 300 at random\n  n = 1 / (k - 277)"
    assert reproduced(deep(text), "E1001")[1] == ["chance: pick 277"]


def test_positions_that_differ_only_in_their_moves_are_both_searched(deep, reproduced):
    text = """
        game trial
        players 2
        var n: number
        play:
          pick top from 1 to 3 at random
          pick k from 1 to top at random
          n = 1 / (k - 3)
    """
    assert reproduced(deep(text), "E1001")[1] == ["chance: pick 3", "chance: pick 3"]


def test_steering_finds_what_uniform_play_would_not_and_it_is_shrunk(deep, reproduced):
    # Uniform play adds about once in a whole game.
    result = deep(NOISY + 'invariant "few": n < 12', seconds=4)
    assert [move.split(": ")[1] for move in reproduced(result, "E1003")[1]] == ["add"] * 12


@pytest.mark.parametrize("backend", ["python", "native"])
def test_random_games_check_invariants_and_name_their_back_end(deep, reproduced, monkeypatch, backend):
    monkeypatch.setattr(guided.GuidedSearch, "run", lambda self, clock: setattr(self, "moves", 1000))
    monkeypatch.setattr(exhaustive, "_MOST_POSITIONS", 1)
    result = deep(NOISY + 'invariant "few": n < 3', seconds=10, backend=backend)
    assert len(reproduced(result, "E1003")[1]) == 3
    assert f"({backend} back end)" in result.summary[0]


def test_a_trap_is_proved_endless(deep, reproduced, monkeypatch):
    monkeypatch.setattr(limits, "DECISIONS", 300)
    text = COUNTING + "after add if n > 5: n = 6\nplay:\n  take turns until n == 5: choose add"
    error, moves = reproduced(deep(text), "E1004")
    assert "proved" in error.notes[0] and error.line == 7
    assert moves == ["p1: add 3", "p2: add 3", "autoplay random"]


def test_a_game_that_may_go_round_but_can_always_end_is_proved(deep):
    result = deep(COUNTING + "after add: n = n % 7\nplay:\n  take turns until n == 5: choose add")
    assert result.diagnostics == [] and result.to_json()["proved"]


@pytest.mark.parametrize("step", ["each player: choose add", "pick k from [1, 2] at random\n    n += k"])
def test_a_game_that_grows_for_ever(deep, reproduced, monkeypatch, step):
    monkeypatch.setattr(limits, "DECISIONS", 300)
    error, moves = reproduced(deep(f"{COUNTING}play:\n  repeat until n < 0:\n    {step}"), "E1004")
    assert "does not prove" in error.notes[0] and moves == ["autoplay random"]


def test_a_long_game_is_not_called_endless(deep):
    result = deep(COUNTING + "play:\n  take turns until n > 9000: choose add", seconds=3)
    assert result.diagnostics == [] and not result.to_json()["proved"]


def test_a_game_still_going_when_the_time_is_up_is_mentioned(deep):
    result = deep(COUNTING + "play:\n  take turns: choose add")
    assert result.diagnostics == [] and "still going" in result.summary[0]


ROWS = """
action boast: require n > 100
thresholds prize:
  0 to 11 -> 1
  12 to 13 -> 2
  14+ -> 3
"""


@pytest.mark.parametrize("use", ["rank by prize(n)", 'invariant "paid": prize(n) > 0', "scoring: n = prize(n)"])
def test_what_can_never_be_reached(deep, use):
    result = deep(f"{COUNTING}play:\n  take turns until n > 10: choose add, boast{ROWS}{use}")
    assert [(found.code, found.line, found.message) for found in result.diagnostics] == [
        ("W1001", 7, "the action `boast` is never played"),
        ("W1001", 11, "this thresholds row is never reached"),
    ]
    assert result.to_json()["proved"] and os.listdir() == ["trial.rules"]


def test_a_search_that_was_cut_claims_no_proof(deep):
    result = deep(NOISY + "action boast alongside add: require n > 100", seconds=0.5)
    (warning,) = result.diagnostics
    assert warning.message == "the action `boast` was never played" and "may only be rare" in warning.notes[0]
    assert "proved" not in result.summary[0] and not result.to_json()["proved"]


def test_every_number_of_players_counts(deep, reproduced):
    text = """
        game trial
        players 2 to 4
        var n: number
        action wait: nothing
        action crowd: require count(players) == 4
        play:
          each player: choose wait, crowd
          if n == 0: n = 1 / (count(players) - 3 + n)
    """
    result = deep(text, counts=(2, 3, 4))
    assert [entry["proved"] for entry in result.to_json()["searches"]] == [True, False, True]
    assert [found.code for found in result.diagnostics] == ["E1001"]
    assert result.to_json()["findings"][0]["players"] == 3


FAULTY = COUNTING + 'play:\n  take turns until n > 9: choose add\ninvariant "never five": n != 5'


@pytest.mark.parametrize("has_links", [True, False])
def test_nothing_is_overwritten_and_a_second_run_adds_nothing(deep, write, monkeypatch, has_links):
    def refuse(*_):
        raise PermissionError

    if not has_links:
        monkeypatch.setattr(os, "link", refuse)
    write("found/trial_invariant.play", "mine")
    Path("found/trial_invariant_2.play").symlink_to("../elsewhere")
    for _ in range(2):
        (finding,) = deep(FAULTY, out=Path("found")).to_json()["findings"]
        assert Path(finding["playthrough"]) == Path("found/trial_invariant_3.play")
    assert len(os.listdir("found")) == 3 and not Path("elsewhere").exists()
    assert Path("found/trial_invariant.play").read_text() == "mine"


def test_the_finding_outlives_a_folder_that_cannot_be_written(deep):
    result = deep(FAULTY, out=Path("trial.rules/found"))
    assert [found.code for found in result.diagnostics] == ["E0106", "E1003"]
    assert result.to_json()["findings"][0]["playthrough"] is None


def test_ctrl_c_reports_what_was_found(deep, reproduced, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(random_games.RandomGames, "run", interrupt)
    result = deep(NOISY + 'invariant "few": n < 2', seconds=0.5)
    assert result.interrupted and "interrupted" in result.summary[-1]
    reproduced(result, "E1003")


@pytest.mark.parametrize(("is_terminal", "wanted"), [(True, True), (True, False), (False, True)])
def test_the_bar_is_drawn_only_on_a_terminal(deep, monkeypatch, capsys, is_terminal, wanted):
    class Stream(io.StringIO):
        def isatty(self):
            return is_terminal

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream := Stream())
    deep(NOISY, seconds=0.3, progress=wanted)
    drawn = stream.getvalue()
    assert "playing with 2 players" in drawn if is_terminal and wanted else not drawn
    assert capsys.readouterr().out == ""


def test_the_command(cli, write):
    status, out, _ = cli("check", write("trial.rules", FAULTY), "--deep", "--seconds", 5, "--out", "found", "--json")
    document = json.loads(out)
    assert status == 1 and [found["code"] for found in document["diagnostics"]] == ["E1003"]
    assert os.listdir("found") == ["trial_invariant.play"] and "trial_invariant.play" in out

"""The outputs of `check`, and its use as a pre-commit hook."""

import json
import re
import shlex
from pathlib import Path

import pytest

HOOKS = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
DEAD_END = "game a\nplayers 2\naction go: require no\nplay:\n  each player: choose go\n"


@pytest.fixture
def split_game(write):
    write("my game/a.rules", 'game a\nplayers 2\ninclude "parts/turn.rules"\n')
    write("my game/parts/turn.rules", 'include "words.rules"\nplay: say "{greeting}"\n')
    return write("my game/parts/words.rules", "define greeting = 1\n")


def test_sarif_places_each_finding(cli, write):
    write("é b/a.rules", "game a\nplayers 2\nresource wood\nplay:\n  each player: gain 1 wod\n")
    write("b.rules", "game b\nplayers 2\nvar idle: flag\nplay: nothing\n")
    status, out, _ = cli("check", "é b/a.rules", "b.rules", "--sarif")
    document = json.loads(out)
    (run,) = document["runs"]
    assert (status, document["version"]) == (1, "2.1.0")
    assert [(r["ruleId"], r["level"]) for r in run["results"]] == [("E0201", "error"), ("W0201", "warning")]
    assert all(run["tool"]["driver"]["rules"][r["ruleIndex"]]["id"] == r["ruleId"] for r in run["results"])
    assert "did you mean `wood`?" in run["results"][0]["message"]["text"]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%C3%A9%20b/a.rules"},
        "region": {"startLine": 5, "startColumn": 23, "endLine": 5, "endColumn": 26},
    }


@pytest.mark.parametrize(
    "flags", ["--json --sarif", "--seconds 1", "--out x", "--deep --seconds 0", "--deep --seconds nan"]
)
def test_options_that_do_not_fit_are_wrong_usage(flags, cli):
    assert cli("check", "tic_tac_toe", *flags.split()).status == 2


def test_deep_findings_join_the_others(cli, write):
    status, out, _ = cli("check", write("a.rules", DEAD_END), "--deep", "--out", "found", "--json")
    document = json.loads(out)
    assert (status, document["diagnostics"][0]["code"]) == (1, "E1002")
    assert Path(document["deep"][0]["findings"][0]["playthrough"]).parent == Path("found")


def test_a_note_lists_the_player_counts_that_fail(check):
    (found,) = check('players 2 to 5\nvar last: player = players[4]\nplay: say "{last}"')
    assert found["notes"] == ["this is with 2 players, and with 3"]


def test_a_part_is_checked_through_its_game_and_only_once(cli, split_game):
    assert cli("check", split_game, "my game/parts/turn.rules", "my game/a.rules")[:2] == (
        0,
        f"{Path('my game/a.rules')}: no problems found\n",
    )


def test_a_fault_in_a_part_is_found(cli, write, split_game):
    status, out, _ = cli("check", write(split_game, "define greeting = = 1\n"))
    assert status == 1
    assert "words.rules:1:19: error[E0101]" in out


def test_a_part_of_no_game_is_an_error(cli, write, split_game):
    assert "the rules have no `game`" in cli("check", write("my game/stray.rules", "define n = 1\n")).out


@pytest.mark.parametrize(("entry", "pattern"), re.findall(r"entry: bailli (.*)\n.*\n  files: (.*)", HOOKS))
def test_each_hook_passes_sound_files_and_refuses_a_faulty_one(entry, pattern, cli, write, split_game):
    assert re.search(pattern, split_game)
    assert cli(*shlex.split(entry), split_game).status == 0
    assert cli(*shlex.split(entry), write(split_game, "define greeting   = = 1\n")).status == 1


def test_a_folder_of_games_is_checked_game_by_game(cli, write, split_game):
    write("other/b.rules", "game b\nplayers 2\nplay: gain 1 wood\n")
    status, out, _ = cli("check", ".")
    assert status == 1 and "a.rules: no problems found" in out and out.endswith("b.rules: 1 error\n")


def test_a_sheet_is_checked_through_its_game(cli, write):
    write("a.rules", 'game a\nplayers 2\nkind card: cost: number\ncard from "cards.csv"\nplay: nothing\n')
    assert "cards.csv:2:2: error[E0301]" in cli("check", write("cards.csv", "name,cost\nace,yes\n")).out


def test_a_playthrough_is_not_taken_for_a_game(cli, write):
    status, out, _ = cli("check", write("a.play", "game a\np1: rest\n"))
    assert status == 1 and "this is a playthrough" in out and out.endswith("1 error\n")


@pytest.mark.parametrize("typed", ["e0301", "E301", "error[E0301]:", "0301"])
def test_a_code_may_be_typed_loosely(typed, cli):
    assert cli("explain", typed).out.startswith("E0301: ")

"""The outputs of `check`, and its use as a pre-commit hook."""

import json
import re
import shlex
from pathlib import Path

import pytest

from bailli.authoring.codes import explanations
from bailli.authoring.sarif import sarif
from dsl.diagnostics import Code, Diagnostic
from dsl.sheets.sheet_file import SHEET_SUFFIXES
from dsl.source import Span
from tests.support import ROOT

HOOKS = (ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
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


def test_sarif_doubles_braces(cli, write):
    file = write("a.rules", 'game a\nplayers 2\nplay: say "{1"\n')
    (found,) = json.loads(cli("check", file, "--json").out)["diagnostics"]
    (result,) = json.loads(cli("check", file, "--sarif").out)["runs"][0]["results"]
    assert "{" in found["message"]
    assert result["message"]["text"].format().startswith(found["message"])


def test_sarif_doubles_braces_in_the_help_too():
    rules = sarif([Diagnostic(Span("a.rules"), code, "wrong") for code in Code])["runs"][0]["tool"]["driver"]["rules"]
    texts = [explanations()[code].text for code in sorted(Code)]
    assert any("{" in text for text in texts)
    assert [rule["help"]["text"].format() for rule in rules] == texts


@pytest.mark.parametrize(
    ("flag", "name"),
    [("--option=rounds=(", "<option rounds>"), ("--with=nowhere", "nowhere")],
)
def test_sarif_invents_no_uri_for_an_option(cli, flag, name):
    (result,) = json.loads(cli("check", "hamlet", flag, "--sarif").out)["runs"][0]["results"]
    assert result["locations"] == [{"logicalLocations": [{"name": name}]}]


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


def hook(cli, *files):
    """As pre-commit runs `bailli-check`."""
    entry, pattern = re.search(r"entry: bailli (check.*)\n.*\n  files: (.*)", HOOKS).groups()
    assert all(re.search(pattern, file) for file in files)
    return cli(*shlex.split(entry), *files)


def test_the_hook_checks_every_game_that_reads_a_sheet(cli, write):
    rules = 'game {}\nplayers 2\nkind card: cost: number\ncard from "{}"\nplay: nothing\n'
    write("a.rules", rules.format("a", "data/cartés.tsv"))
    write("data/b.rules", rules.format("b", "cartés.tsv"))
    # A Mac may store the accent apart, and a row may start like a rule file.
    status, out, _ = hook(cli, write("data/carte\u0301s.tsv", "name\tcost\ngame\tyes\n"))
    assert (status, re.findall(r"(\S+): 1 error", out)) == (1, [str(Path("data/b.rules")), "a.rules"])


def test_only_the_hook_passes_over_a_sheet_of_no_game(cli, write):
    files = [write(f"results{suffix.upper()}", "game\twinner\n1\tred\n") for suffix in SHEET_SUFFIXES]
    assert hook(cli, *files) == (0, "", "")
    assert cli("check", files[0]).status == 1
    assert hook(cli, write("stray.rules", "define n = 1\n")).status == 1


def test_a_playthrough_is_not_taken_for_a_game(cli, write):
    status, out, _ = cli("check", write("a.play", "game a\np1: rest\n"))
    assert status == 1 and "this is a playthrough" in out and out.endswith("1 error\n")


@pytest.mark.parametrize("typed", ["e0301", "E301", "error[E0301]:", "0301"])
def test_a_code_may_be_typed_loosely(typed, cli):
    assert cli("explain", typed).out.startswith("E0301: ")

import json
import re
from pathlib import Path

import pytest

import bailli


@pytest.fixture(autouse=True)
def fresh_folder(write):
    pass


def passed(cli, *arguments):
    outcome = cli("test", *arguments, "--json")
    assert outcome.status == 0, outcome.out
    return json.loads(outcome.out)["passed"]


def everything():
    return sorted(path.as_posix() for path in Path().rglob("*"))


@pytest.mark.parametrize("name", ["forêt", "play", "deep/down/market"])
def test_new_game_works(cli, name):
    made = json.loads(cli("new", name, "--json").out)
    assert made["files"] == [f"{name}/{Path(name).name}{suffix}" for suffix in (".rules", ".play")]
    assert passed(cli, name) == 5
    assert cli("check", name).out == f"{name}: no problems found\n"
    assert bailli.load(name).name == Path(name).name


def test_new_game_is_fully_covered(cli):
    cli("new", "mine")
    assert passed(cli, "mine", "--data", "--fail-under", 100) == 5


def test_suggested_commands_work(cli):
    steps = re.findall(r"^  bailli (.*)", cli("new", "mine", "--from", "hamlet").out, re.MULTILINE)
    assert [cli(*step.split()).status for step in steps] == [0, 0, 0, 0, 0]


@pytest.mark.parametrize("base", ["hamlet_winter", "kuhn_poker", "tic_tac_toe"])
def test_new_variant_changes_nothing_and_its_examples_check(cli, base):
    assert cli("new", "mine", "--from", base).status == 0
    assert passed(cli, "mine") == 2
    assert cli("diff", base, "mine").out == "no changes\n"
    rules = Path("mine/mine.rules")
    rules.write_text(re.sub(r"^# (?=change|after|  )", "", rules.read_text(), flags=re.MULTILINE))
    assert "added after setup" in cli("diff", base, "mine").out


@pytest.mark.parametrize(
    ("play", "scenario"),
    [
        ("nothing", "the game runs to its end"),
        ("take turns: choose wait", "the game opens"),
        ("each player: choose fail", "the game opens"),
    ],
)
def test_variant_of_an_odd_game(cli, write, monkeypatch, play, scenario):
    rules = f"game odd\nplayers 1\nvar n: number\naction wait: nothing\naction fail: n = 1 / n\nplay:\n  {play}\n"
    assert cli("new", "mine", "--from", write("my games/odd.rules", rules)).status == 0
    assert re.findall(r'scenario "(.*)"', Path("mine/mine.play").read_text()) == [scenario]
    monkeypatch.chdir("mine")
    assert passed(cli, ".") == 1


def test_variant_takes_settings(cli):
    cli("new", "mine", "--from", "hamlet", "--with", "hamlet_winter", "--option", "rounds=2", "--players", 3)
    assert cli("diff", "hamlet_winter", "mine").out == "changed option rounds: 4 -> 2\n1 change\n"
    assert "players 3" in Path("mine/mine.play").read_text()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["my game"], "try `my_game`"),
        (["7-wonders"], "try `game_7_wonders`"),
        ([""], "one word"),
        ([".."], "one word"),
        (["where"], "reserved"),
        (["caylus"], "--from caylus"),
        (["NUL"], "Windows"),
        (["x" * 300], "longer than"),
        (["mine", "--from", "hamlt"], "did you mean `hamlet`"),
    ],
)
def test_refusal_leaves_nothing(cli, arguments, said):
    outcome = cli("new", *arguments)
    assert outcome.status == 1 and said in outcome.err
    assert everything() == []


def test_nothing_is_overwritten(cli, write):
    write("mine/mine.rules", "precious")
    write("file", "precious")
    for name in ("mine", "file", "file/below"):
        assert [d["code"] for d in json.loads(cli("new", name, "--json").out)["diagnostics"]] == ["E0106"]
    assert everything() == ["file", "mine", "mine/mine.rules"]
    assert Path("mine/mine.rules").read_text() == Path("file").read_text() == "precious"

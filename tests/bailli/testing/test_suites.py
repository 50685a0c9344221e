"""Coverage, `test --with`, `run --explain`, `run --step`, saves under changed rules and the pytest plugin."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import bailli
from tests.support import ROOT, app

RULES = """
game shop
players 1
resource coins
var days: number = 0
thresholds wage:
  0 -> 1
  1+ -> 3
action work:
  gain wage(days) coins
action buy:
  require me.coins > 1 else "too poor"
  if me.coins > 3: lose 2 coins
  else: lose 1 coins
play:
  repeat 3 times:
    each player: choose work, buy
    days += 1
rank by me.coins
"""


@pytest.fixture(autouse=True)
def shop(write):
    write("shop.rules", RULES)
    write("day.play", "game shop\np1: work\np1: work\np1: buy\n")


def missed(outcome):
    return [(rule["line"], rule["kind"]) for rule in json.loads(outcome.out)["coverage"]["missed"]]


def test_coverage_lists_what_no_scenario_reached(cli):
    # Two actions, two rows, two branches and a refusal: the game buys once, with 4 coins.
    outcome = cli("test", "day.play", "--coverage", "--json")
    assert missed(outcome) == [(11, "refusal"), (13, "branch")]
    assert (outcome.status, json.loads(outcome.out)["coverage"]["percent"]) == (0, 71.4)
    assert "shop.rules:13: branch not reached: else: lose 1 coins" in cli("test", ".", "--coverage").out


def test_scenarios_add_up_and_fail_under_gates(cli, write):
    assert [cli("test", ".", "--fail-under", percent).status for percent in (71, 72)] == [0, 1]
    write("poor.play", 'game shop\nrefuse p1: buy because "poor"\ngiven: p1.coins = 2\np1: buy\n')
    assert cli("test", ".", "--fail-under", 100).status == 0


def test_autoplay_and_expectations_reach_nothing(cli, write):
    write("bot.play", "game shop\nexpect wage(days) == 1\nautoplay last\n")
    assert json.loads(cli("test", "bot.play", "--coverage", "--json").out)["coverage"]["percent"] == 0


def test_a_variants_coverage_leaves_its_base_out(cli, write):
    write("v/tips.rules", 'variant tips of "../shop.rules"\nafter work: gain 1 coins\nafter buy: gain 1 coins\n')
    write("v/tips.play", "game tips\np1: work\n")
    assert missed(cli("test", "v", "--coverage", "--json")) == [(3, "trigger")]


def test_with_shows_the_outcomes_that_a_variant_changes(cli, write):
    write("tips.rules", "variant tips of shop\nafter work: gain 1 coins\n")
    write(
        "two.play",
        'game shop\nscenario "same":\n  expect p1.coins == 0\nscenario "paid":\n  p1: work\n  expect p1.coins == 1\n',
    )
    outcome = cli("test", ".", "--with", "tips", "--json")
    assert [(change["scenario"], change["change"]) for change in json.loads(outcome.out)["changed"]] == [
        (None, "it still passes, but the game ends 4; without the variant it ends 2"),
        ("paid", "it passed, and now fails"),
    ]
    assert outcome.status == 1


def test_explain_gives_each_change_with_its_move_and_line(cli):
    changes = json.loads(cli("run", "day.play", "--explain", "p1.coins", "--json").out)["changes"]
    assert [(c["before"], c["after"], c["move"], c["line"]) for c in changes] == [
        ("0", "1", "p1: work", 9),
        ("1", "4", "p1: work", 9),
        ("4", "2", "p1: buy", 12),
    ]
    assert "did you mean `coins`" in cli("run", "day.play", "--explain", "p1.coin").err


def test_step_waits_before_each_move_and_shows_values():
    out = CliRunner().invoke(app, ["run", "day.play", "--step"], input="\np1.coins * 100\n\nquit\n").stdout
    assert [line for line in out.split("\n") if line.startswith(("p1:", "100"))] == ["p1: work", "100", "p1: work"]
    assert "over" not in out


@pytest.mark.parametrize(("least", "status"), [("3", 0), ("4", 1)])
def test_a_save_under_changed_rules_says_so_and_names_the_first_illegal_move(cli, write, least, status):
    state = bailli.load("shop.rules").restore(Path("day.play").read_text())
    write("saved.play", state.dump())
    write("shop.rules", RULES.replace("me.coins > 1", f"me.coins > {least}"))
    outcome = cli("run", "saved.play", "--current-rules")
    assert (outcome.status, "have changed" in outcome.err, outcome.out.count("p1: work")) == (status, True, 2)
    assert ("p1 cannot play `buy`: too poor" in outcome.err) == bool(status)
    assert bailli.load("shop.rules").restore(state.dump()).dump() == state.dump()
    if not status:
        assert bailli.load("shop.rules").restore(state.dump(), allow_changed_rules=True).scores() == [2]


def test_pytest_collects_scenarios(write):
    write("two.play", 'game shop\nscenario "right":\n  expect days == 0\nscenario "wrong":\n  expect days == 1\n')
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "bailli.testing.pytest_plugin", "."]
    out = subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout
    assert "1 failed, 2 passed" in out
    assert "two.play::wrong" in out
    assert "`days` is 0" in out


def test_a_save_opens_after_it_has_moved_with_its_rules(cli, write):
    write("old/saved.play", bailli.load(write("old/shop.rules", RULES)).start().dump())
    Path("old").rename("new")
    assert cli("test", "new").out == "1 passed, 0 failed\n"


def test_a_games_options_load_it_again(write):
    path = write("fee.rules", RULES + "option fee: bundle = 2 coins\n")
    options = bailli.load(path, options={"fee": "3 coins"}).options
    assert bailli.load(path, options=options).options == {"fee": {"coins": 3}}

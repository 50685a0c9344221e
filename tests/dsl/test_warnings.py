"""What is legal but suspect draws a warning, and what is sound draws none."""

import re
from pathlib import Path

import pytest

from bailli.core.rulebook import Rulebook
from bailli.core.shipped import disk_finder, shipped_games
from dsl.front_end import bind
from tests.support import ROOT

_, *BLOCKS = re.split(r"(?m)^# case: ", Path(__file__).with_name("warnings.cases").read_text(encoding="utf-8"))
CASES = dict(block.split("\n", 1) for block in BLOCKS)
EXAMPLES = [path for path in ROOT.glob("examples/**/*.rules") if re.search("(?m)^(game|variant) ", path.read_text())]
MARKS = re.compile(r"#((?: W\d{4})+)$", re.MULTILINE)


@pytest.mark.parametrize("title", CASES)
def test_warnings_are_those_marked(title, check):
    lines = enumerate(CASES[title].split("\n"), 1)
    marked = [(number, code) for number, line in lines for marks in MARKS.findall(line) for code in marks.split()]
    found = check(MARKS.sub("", CASES[title]))
    assert sorted((d["line"], d["code"]) for d in found) == marked, found


def test_a_variant_answers_only_for_what_it_declares(cli, write):
    write("a.rules", 'game a\nplayers 2\ndefine n = 2\nphase turn: say "{n}"\nplay: do turn')
    write("b.rules", "variant b of a\nreplace play: nothing\ndefine spare = 1")
    for arguments in (["b.rules"], ["a.rules", "--with", "b.rules"]):
        assert re.findall(r"(?m)^(\S+) warning", cli("check", *arguments).out) == ["b.rules:3:8:"]


def test_revealed_gives_its_argument(cli, write):
    write("a.rules", "game a\nplayers 2\nhidden var code: number = 6\nvar n: number\nplay: n = revealed(code) + 1")
    assert cli("test", write("a.play", "game a\nexpect n == 7")).status == 0


@pytest.mark.parametrize("path", [*shipped_games().values(), *map(str, sorted(EXAMPLES))], ids=lambda p: Path(p).stem)
def test_shipped_games_and_examples_draw_no_warning(path):
    rules = Rulebook.read([path], disk_finder()).rules
    for players in range(rules.fewest_players, rules.most_players + 1):
        assert [str(warning) for warning in bind(rules, players, [])[1]] == []


def test_what_one_stacked_variant_leaves_unused_in_another_draws_no_warning(cli, write):
    write("a.rules", 'game a\nplayers 2\ndefine bonus = 1\nplay: say "{bonus}"')
    write("plain.rules", "variant plain of a\nreplace play: nothing")
    write("rich.rules", "variant rich of a\ndefine extra = 2\nreplace define bonus = extra")
    assert cli("check", "plain.rules", "--with", "rich.rules").out == "plain.rules: no problems found\n"
    idle = write("idle.rules", "variant idle of plain\nreplace define bonus = 2")
    assert "idle.rules:2:16: warning[W0201]" in cli("check", idle).out


def test_rules_in_french_want_their_english_labels_whole(check):
    (found,) = check("""
        resource vin, écus
        setup:
          each player: gain 1 vin + 1 écus
        labels fr:
          écus = "écu", "écus"
        labels en:
          vin = "wine"
    """)
    assert found["message"] == "`écus` has a label in `fr`, but none in `en`"

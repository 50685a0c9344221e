"""Each case of checker/ gives the diagnostics that its lines are marked with, and no other."""

import re

import pytest

import bailli
from dsl.diagnostics import Code
from tests.rule_cases import diagnostics_of, load, load_files, read_cases

CASES = read_cases("dsl/checker")
RUN_TIME_CASES = [
    case for case in read_cases("interpreter/behaviour") if case.marks("fails") and "# play:" not in case.text
]
# The others come from variants, playthroughs, the command line, the tests below, or test_warnings.py.
CODES = [code.value for code in Code if not re.match("E0105|E0106|E0306|E0505|.07|.08|.1|W0[125]", code)]


def marks_of(case):
    return sorted(case.marks("error") + case.marks("warning"))


def rendered(diagnostic):
    """Without the folder, the marks, and the line numbers that an added case would shift."""
    text = re.sub(r" +# (error|warning|fails): .*", "", str(diagnostic))
    text = re.sub(r"\S*/(trial|tiles)\.rules", r"\1.rules", text)
    return re.sub(r"(?m)^[\d ]+ \|", "  |", re.sub(r"\.rules:\d+", ".rules:LINE", text))


@pytest.mark.parametrize("case", CASES, ids=str)
def test_diagnostics_are_those_marked(case):
    found, marks = diagnostics_of(case.text), marks_of(case)
    shown = "\n".join(map(str, found))
    assert sorted((d.line, d.code.value) for d in found) == [(line, code) for line, code, _ in marks], shown
    for diagnostic, (_, _, text) in zip(found, marks, strict=True):
        assert text in f"{diagnostic.message} {diagnostic.hint}", shown


@pytest.mark.parametrize("code", CODES)
def test_text_of_each_code(code, snapshot):
    cases = [case for case in CASES if any(mark[1] == code for mark in marks_of(case))]
    texts = [rendered(d) for case in cases[:3] for d in diagnostics_of(case.text) if d.code == code]
    assert texts, f"no case in checker/ gives {code}"
    assert "\n\n".join(texts) == snapshot


@pytest.mark.parametrize(
    "title",
    ["above a declared range", "a dead end names its phase", "triggers that fire each other"],
)
def test_text_of_a_run_time_error(title, snapshot):
    (case,) = (case for case in RUN_TIME_CASES if case.title == title)
    with pytest.raises(bailli.PlayError) as caught:
        load(case.text).start()
    assert rendered(caught.value.diagnostics[0]) == snapshot


def test_a_broken_invariant_names_its_line_and_text(snapshot):
    game = load('var n: number\ninvariant "n stays small": n < 2\naction add: n += 1\nplay:\n  take turns: choose add')
    with pytest.raises(bailli.PlayError) as caught:
        game.playouts(1, invariants=True)
    (found,) = caught.value.diagnostics
    assert (found.code, found.line) == ("E1003", 2)
    assert rendered(found) == snapshot


def test_settings_that_the_rules_do_not_allow(snapshot):
    found = diagnostics_of("option rounds: number = 3", players=6, options={"round": 2})
    assert [d.code for d in found] == ["E0306", "E0306"]
    assert "\n\n".join(map(rendered, found)) == snapshot


def test_constants_are_checked_for_the_options_and_players_asked_for():
    text = "option length: number = 6\nboard road: track length\nvar mark: road = road[count(players) + 3]"
    assert not diagnostics_of(text, players=3)
    for settings in ({"players": 4}, {"options": {"length": 4}}):
        assert [(d.line, d.code) for d in diagnostics_of(text, **settings)] == [(3, "E0305")]


@pytest.mark.parametrize("word", ["game", "players", "play"])
def test_what_every_game_needs(word):
    lines = {"game": "game trial", "players": "players 2", "play": "play: nothing"}
    del lines[word]
    with pytest.raises(bailli.RulesError) as caught:
        load_files({"trial.rules": "\n".join(lines.values())})
    (found,) = caught.value.diagnostics
    assert found.code == "E0204"
    assert f"`{word}" in found.message


def test_an_error_in_an_included_file_names_that_file():
    files = {
        "trial.rules": 'game trial\nplayers 2\ninclude "parts/tiles.rules"\nplay: say "{size} {oops}"',
        "parts/tiles.rules": 'include "sizes.rules"\n\ndefine size = base + typo',
        "parts/sizes.rules": "define base = 1",
    }
    with pytest.raises(bailli.RulesError) as caught:
        load_files(files)
    places = [(d.file.rpartition("/")[2], d.line, d.column) for d in caught.value.diagnostics]
    assert places == [("trial.rules", 4, 20), ("tiles.rules", 3, 22)]

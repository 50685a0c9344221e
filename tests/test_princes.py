"""Princes (a reconstruction) agrees with the figures of another implementation, and proves each of its rules."""

import re

import pytest

import bailli
from benchmarks.classics import PRINCES, ROOT, perft, title

FOLDER = ROOT / "games/princes"


@pytest.fixture(scope="module")
def game():
    return bailli.load("princes")


@pytest.mark.parametrize("case", PRINCES, ids=title)
def test_move_counts(case):
    assert perft(case, 3) == case["perft"][:3]


def test_scenarios_cover_every_rule(cli):
    outcome = cli("test", FOLDER, "--coverage", "--fail-under", 100)
    assert outcome.status == 0, outcome.out


@pytest.mark.parametrize(("series", "last"), [("PRI", 30), ("ADD", 17), ("POS", 14)])
def test_every_numbered_rule_and_position_has_a_scenario(series, last):
    text = "".join(path.read_text(encoding="utf-8") for path in FOLDER.glob("scenarios/*.play"))
    assert set(map(int, re.findall(rf'^scenario "{series}-(\d+) ', text, re.MULTILINE))) == set(range(1, last + 1))


def test_its_title_says_that_it_is_a_reconstruction(game):
    assert "reconstruction" in game.title


def test_every_message_and_shown_name_is_in_french(game):
    rules = (FOLDER / "princes.rules").read_text(encoding="utf-8")
    french = (FOLDER / "labels.rules").read_text(encoding="utf-8").partition("labels fr:")[2]
    messages = re.findall(r'\b(?:say|else|invariant) ("[^"]*")', rules)
    names = re.findall(r"^ *(?:game|option|enum|board|var|zone|phase|action) (\w+)", rules, re.MULTILINE)
    assert messages
    assert [key for key in (*messages, *names, *game.start().evaluate("piece")) if f"\n  {key} = " not in french] == []


def test_the_example_game_is_told_in_french(cli):
    outcome = cli("run", ROOT / "examples/princes_game.play", "--language", "fr")
    assert outcome.status == 0, outcome.err
    assert "En f7, la pièce « Reine » perd la Bataille." in outcome.out
    assert "La Ville en d1 change de couleur." in outcome.out


def test_random_play_has_the_reference_results(game):
    """The references come from 10,000 games. Each margin is about four standard errors for 500."""
    played = game.playouts(500)
    white, black = (wins / played.games for wins in played.wins)
    assert white == pytest.approx(0.364, abs=0.09)
    assert black == pytest.approx(0.370, abs=0.09)
    assert 1 - white - black == pytest.approx(0.266, abs=0.08)
    assert played.decisions / played.games == pytest.approx(110, abs=13)


def test_invariants_hold_in_random_games(game):
    assert game.playouts(20, invariants=True).unfinished == 0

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


@pytest.mark.parametrize(("series", "last"), [("PRI", 30), ("ADD", 17), ("POS", 14)])
def test_every_numbered_rule_and_position_has_a_scenario(series, last):
    text = "".join(path.read_text(encoding="utf-8") for path in FOLDER.glob("scenarios/*.play"))
    assert set(map(int, re.findall(rf'^scenario "{series}-(\d+) ', text, re.MULTILINE))) == set(range(1, last + 1))


def test_every_list_calls_it_a_reconstruction(cli):
    pages = [ROOT / "README.md", ROOT / "examples/README.md"]
    lists = [cli("list").out, *(page.read_text(encoding="utf-8") for page in pages)]
    for text in lists:
        first_mention = next(line for line in text.splitlines() if "princes" in line.lower())
        assert "reconstruction" in first_mention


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

"""`bailli new --like`."""

import json
from pathlib import Path

import pytest

import bailli
from bailli.authoring.starters import kinds
from tests.support import ROOT, load


@pytest.fixture(autouse=True)
def fresh_folder(write):
    pass


@pytest.mark.parametrize(("game", "words"), kinds().items())
def test_each_kind_gives_its_game_under_the_new_name(cli, game, words):
    assert cli("new", "mon_jeu", "--like", words[-1].upper()).status == 0
    copy, original = bailli.load("mon_jeu"), load(game)
    assert (copy.name, copy.title, copy.warnings) == ("mon_jeu", "Mon jeu", [])
    assert copy.start(3).log() == original.start(3).log()
    assert all("\ngame mon_jeu\n" in f"\n{path.read_text(encoding='utf-8')}" for path in Path().rglob("*.play"))


@pytest.mark.parametrize(
    ("game", "script"), [("pig", "pig/scenarios/rules.play"), ("hamlet_winter", "hamlet/scenarios/winter.play")]
)
def test_a_copy_of_any_shipped_game_or_variant_passes_its_own_scenarios(cli, game, script):
    cli("new", "mine", "--like", game)
    copied, shipped = (json.loads(cli("test", name, "--json").out) for name in ("mine", ROOT / "games" / script))
    assert (copied["passed"], copied["failed"]) == (shipped["passed"], 0)


def test_an_unknown_kind_makes_nothing(cli):
    refused = cli("new", "mine", "--like", "teems")
    assert refused.status == 1
    assert "did you mean `teams`?" in refused.out + refused.err
    assert cli("new", "mine", "--like", "pig", "--from", "pig").status == 2
    assert "try `my_hand`" in cli("new", "hand", "--like", "euchre").err
    assert not Path("hand").exists()
    assert not Path("mine").exists()

"""The variants of Caylus, shipped and home-made: they are proved rule by rule, and they stack."""

import itertools
import re
from pathlib import Path

import pytest

import bailli
from tests.support import ROOT, finished

CAYLUS = ROOT / "games" / "caylus"
HOUSE = ROOT / "examples" / "house_rules"
SHIPPED = ["caylus_aid", "caylus_beginner", "caylus_jeweller"]
BASE_RULES = [path for path in CAYLUS.glob("*.rules") if not path.stem.startswith(("caylus_", "labels", "looks"))]
HOUSE_RULES = [HOUSE / f"{name}.rules" for name in ("short_road", "feast", "ousting", "loyal_provost")]


def titles(game):
    """The titles in the scenario files that are written for this game."""
    texts = [path.read_text(encoding="utf-8") for path in (CAYLUS / "scenarios").glob("*.play")]
    texts = [text for text in texts if re.search(rf"^game {game}$", text, re.MULTILINE)]
    return [title for text in texts for title in re.findall(r'^scenario "(.*)":', text, re.MULTILINE)]


@pytest.mark.parametrize(
    ("game", "numbers"),
    [
        ("caylus", [f"CAY-{n:02}" for n in range(1, 94)] + [f"POS-{n:02}" for n in range(1, 40)]),
        ("caylus_aid", [f"AID-{n:02}" for n in range(1, 22)] + [f"POS-{n}" for n in range(39, 44)]),
        ("caylus_beginner", ["BEG-1", "BEG-2", "BEG-3", "POS-44"]),
        ("caylus_jeweller", ["JEW-1", "JEW-2", "POS-45"]),
    ],
)
def test_every_numbered_rule_has_a_scenario(game, numbers):
    proved = {title.split()[0] for title in titles(game)}
    assert [number for number in numbers if number not in proved] == []


def test_the_beginners_game_has_no_favour_table():
    state = bailli.load("caylus_beginner").start()
    for name, expression in [("points_line", "points_line"), ("marker", "p1.marker"), ("lines_used", "p1.lines_used")]:
        with pytest.raises(bailli.RulesError, match=f"(unknown name|has no .*) `{name}`"):
            state.evaluate(expression)


def test_the_base_game_has_no_jeweller_even_once_the_variant_is_loaded():
    assert bailli.load("caylus_jeweller").start().evaluate("jeweller.stock") == 1
    with pytest.raises(bailli.RulesError, match="jeweller"):
        bailli.load("caylus").start().evaluate("jeweller.stock")


def test_the_house_rules_stack_the_other_way_round(cli, write):
    """With the order that the scenario gives, each pair has then come both ways round."""
    scenario = (HOUSE / "scenarios" / "all_four.play").read_text(encoding="utf-8")
    header = "game " + ", ".join(f'"{path.as_posix()}"' for path in reversed(HOUSE_RULES))
    outcome = cli("test", write("reversed.play", header + scenario[scenario.index("\n") :]))
    assert outcome.out == "1 passed, 0 failed\n"


@pytest.mark.parametrize("order", [1, -1], ids=["house rules last", "house rules first"])
def test_all_seven_variants_stack(order):
    game = bailli.load("caylus", 3, variants=[*SHIPPED, *HOUSE_RULES][::order])
    assert game.warnings == []
    assert game.playouts(2, invariants=True).unfinished == 0


def test_the_command_in_the_house_rules_readme_works(cli, monkeypatch):
    monkeypatch.chdir(HOUSE)
    (command,) = re.findall(r"^bailli (.*)", Path("README.md").read_text(encoding="utf-8"), re.MULTILINE)
    outcome = cli(*command.split())
    assert outcome.status == 0 and "no problems found" in outcome.out


def rule_lines(paths):
    lines = itertools.chain.from_iterable(path.read_text(encoding="utf-8").splitlines() for path in paths)
    return [line.strip() for line in lines if line.strip() and not line.strip().startswith(("#", '"'))]


@pytest.mark.parametrize(
    "variant", [*HOUSE_RULES, *(CAYLUS / f"{name}.rules" for name in SHIPPED)], ids=lambda p: p.stem
)
def test_no_variant_copies_three_lines_in_a_row(variant):
    base, own = rule_lines(BASE_RULES), rule_lines([variant])
    assert set(zip(own, own[1:], own[2:], strict=False)) & set(zip(base, base[1:], base[2:], strict=False)) == set()


def test_the_base_game_stays_short():
    assert 500 < len(rule_lines(BASE_RULES)) < 700


def test_the_solo_variant_is_short_and_copies_nothing():
    lines = (CAYLUS / "caylus_solo.rules").read_text(encoding="utf-8").splitlines()
    assert len(rule_lines([CAYLUS / "caylus_solo.rules"])) < 30
    assert not [line for line in lines if line.startswith("replace")]


def test_the_seneschal_is_a_second_seat_whose_moves_are_saved_as_chance():
    game = bailli.load("caylus_solo")
    state = finished(game.start(1))
    assert (game.players, len(state.scores()), state.is_over) == (1, 2, True)
    assert "\nplayers p1\n" in state.dump() and "\nchance: enter_castle\n" in state.dump()
    assert "Seneschal: enter_castle" in state.log(0)
    assert game.restore(state.dump()).scores() == state.scores()


def test_the_aid_tells_how_to_play_the_seneschal(cli, write):
    assert cli("aid", "caylus_solo", "-o", "solo.md").status == 0
    text = Path("solo.md").read_text(encoding="utf-8")
    assert "Avoid “pass” or “skip”" in text and "Prefer “enter castle”" in text

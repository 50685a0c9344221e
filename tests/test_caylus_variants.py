"""The variants of Caylus, shipped and home-made: they are proved rule by rule, and they stack."""

import itertools
import json
import re
from pathlib import Path

import pytest

import bailli

ROOT = Path(__file__).parent.parent
CAYLUS = ROOT / "games" / "caylus"
HOUSE = ROOT / "examples" / "house_rules"
SHIPPED = ["caylus_aid", "caylus_beginner", "caylus_jeweller"]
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


@pytest.mark.parametrize("players", [2, 5])
@pytest.mark.parametrize("variant", SHIPPED)
def test_random_games_end_and_keep_the_invariants(variant, players):
    game = bailli.load(variant, players)
    assert game.warnings == []
    assert game.playouts(2, seed=players, invariants=True).unfinished == 0


def test_the_beginners_game_has_no_favour_table():
    state = bailli.load("caylus_beginner").start()
    for name, expression in [("points_line", "points_line"), ("marker", "p1.marker"), ("lines_used", "p1.lines_used")]:
        with pytest.raises(bailli.RulesError, match=f"(unknown name|has no .*) `{name}`"):
            state.evaluate(expression)


def test_the_base_game_has_no_jeweller_even_once_the_variant_is_loaded():
    assert bailli.load("caylus_jeweller").start().evaluate("jeweller.stock") == 1
    with pytest.raises(bailli.RulesError, match="jeweller"):
        bailli.load("caylus").start().evaluate("jeweller.stock")


def test_the_house_rules_stack_in_any_order(cli, tmp_path):
    scenario = (HOUSE / "scenarios" / "all_four.play").read_text(encoding="utf-8")
    # Each rule comes first once and last once, and each pair comes both ways round.
    orders = [HOUSE_RULES[n:] + HOUSE_RULES[:n] for n in range(4)]
    for path in HOUSE_RULES:
        (tmp_path / path.name).write_bytes(path.read_bytes())
    for n, order in enumerate(orders):
        header = "game caylus, " + ", ".join(path.stem for path in order)
        (tmp_path / f"{n}.play").write_text(re.sub(r"\Agame .*", header, scenario), encoding="utf-8")
    report = json.loads(cli("test", tmp_path, "--json").out)
    assert (report["passed"], report["failures"]) == (4, [])


def test_the_house_rules_stack_on_the_shipped_variants():
    game = bailli.load("caylus_aid", 4, variants=["caylus_beginner", "caylus_jeweller", *HOUSE_RULES])
    assert game.warnings == []
    assert game.playouts(2, invariants=True).unfinished == 0


def test_the_shipped_variants_stack_the_other_way_round():
    game = bailli.load("caylus", 3, variants=SHIPPED[::-1])
    assert game.warnings == []
    assert game.playouts(2, invariants=True).unfinished == 0


def test_the_command_in_the_house_rules_readme_works(cli, monkeypatch):
    monkeypatch.chdir(HOUSE)
    (command,) = re.findall(r"^bailli (.*)", Path("README.md").read_text(encoding="utf-8"), re.MULTILINE)
    outcome = cli(*command.split())
    assert outcome.status == 0 and "no problems found" in outcome.out


def test_the_base_game_stays_short():
    parts = [path for path in CAYLUS.glob("*.rules") if path.stem not in [*SHIPPED, "labels"]]
    lines = itertools.chain.from_iterable(path.read_text(encoding="utf-8").splitlines() for path in parts)
    assert sum(1 for line in lines if line.strip() and not line.strip().startswith("#")) < 700

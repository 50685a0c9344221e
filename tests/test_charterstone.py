"""Charterstone proves each of its rules, keeps its secrets, speaks French, and takes an owner's village."""

import re
from pathlib import Path

import pytest

import bailli

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "games/charterstone"


def read(pattern):
    return "".join(path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob(pattern)))


@pytest.fixture(scope="module")
def game():
    return bailli.load("charterstone", players=["ann", "bob"])


@pytest.mark.parametrize(("pattern", "last"), [("CHA-{:02}", 62), ("CHA-V{}", 7), ("CHA-W{:02}", 24)])
def test_every_numbered_rule_and_position_has_a_scenario(pattern, last):
    named = " ".join(re.findall(r'^scenario "((?:CHA-\w+ )+)', read("scenarios/*.play"), re.MULTILINE)).split()
    assert {pattern.format(number) for number in range(1, last + 1)} - set(named) == set()


def test_random_games_end_with_every_invariant_holding(game):
    played = game.playouts(2, invariants=True)
    assert (played.games, played.unfinished) == (2, 0)


def dealt(game, last_island, last_persona):
    """A game in which Bob keeps the same things, whatever the last island and persona that he is dealt."""
    state = game.start(chance="manual")
    islands = ["roost", "roost", "rain_well", "rain_well", "star_deck", "kite_field", "wind_bank", last_island]
    moves = ["pick wood_charter", "pick clay_charter", *(f"draw {island}" for island in islands)]
    moves += ["moor roost, wood_4", "moor roost, wood_5", "moor star_deck, clay_4", "moor kite_field, clay_5"]
    # 28 cubes, 5 cards and 3 objectives: whichever come first.
    moves += [None] * 36
    moves += [f"draw {persona}" for persona in ("joiner", "potter", "reaper", "orator", "busker", last_persona)]
    for move in [*moves, "keep joiner", "keep orator"]:
        state.play(move or state.moves()[0])
        yield state.copy()


@pytest.mark.parametrize("twin", [("mist_shrine", "steward"), ("watch_post", "pioneer")], ids=["island", "persona"])
def test_what_is_dealt_and_not_kept_is_seen_only_by_its_player(game, twin):
    pairs = list(zip(dealt(game, "watch_post", "steward"), dealt(game, *twin), strict=True))
    one_end, other_end = pairs[-1]
    for seat in (0, None):
        assert all(one.view(seat) == other.view(seat) for one, other in pairs)
        assert one_end.log(seat) == other_end.log(seat)
        assert one_end.information(seat) == other_end.information(seat)
    assert any(one.view(1) != other.view(1) for one, other in pairs)


def test_the_decks_are_hidden_and_what_is_kept_is_public(game):
    *_, state = dealt(game, "watch_post", "steward")
    view = state.view(0)
    assert view["state"]["deck"] == {"size": 47, "items": None}
    assert view["state"]["persona_deck"] == {"size": 16, "items": None}
    assert view["state"]["unused_objectives"] == {"size": 13, "items": None}
    assert view["players"][1]["state"]["personas"]["items"] == ["orator"]


def test_every_message_and_shown_name_is_in_french(game):
    rules = read("*.rules")
    messages = re.findall(r'\b(?:say|else|invariant) ("[^"]*")', rules)
    names = re.findall(r"^ *(?:private |hidden )?(?:var|zone|phase|action) (\w+)", rules, re.MULTILINE)
    state = game.start()
    kinds = "card persona objective quota crate site charter minion goods need material peril card_type turn_step"
    names += [name for kind in kinds.split() for name in state.evaluate(kind)]
    french = "".join(
        path.read_text(encoding="utf-8").partition("labels fr:")[2] for path in sorted(FOLDER.glob("*.rules"))
    )
    assert messages
    assert [key for key in (*messages, *names) if f"\n  {key} = " not in french] == []


def test_the_village_of_the_readme_runs(cli, write):
    for suffix, text in re.findall(r"```(rules|play)\n(.*?)```", read("README.md"), re.DOTALL):
        write(f"our_village.{suffix}", text)
    outcome = cli("test", "our_village.play")
    assert outcome.status == 0, outcome.out + outcome.err
    assert "1 passed" in outcome.out

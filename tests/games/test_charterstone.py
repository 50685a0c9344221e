"""Charterstone proves each of its rules, keeps its secrets, and takes an owner's village."""

import re

import pytest

import bailli
from tests.support import ROOT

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


def offered_to_ann(state):
    """Her moves, and why others are refused, among them those that name what Bob holds in either twin."""
    tried = [f"moor {island}, wood_6" for island in ("watch_post", "mist_shrine")]
    tried += [f"keep {persona}" for persona in ("steward", "pioneer")]
    return state.to_move == 0 and ([str(move) for move in state.moves()], [state.why_not(move) for move in tried])


def test_what_is_dealt_and_not_kept_is_seen_only_by_its_player(game):
    pairs = list(zip(dealt(game, "watch_post", "steward"), dealt(game, "mist_shrine", "pioneer"), strict=True))
    one_end, other_end = pairs[-1]
    for seat in (0, None):
        assert all(one.view(seat) == other.view(seat) for one, other in pairs)
        assert one_end.log(seat) == other_end.log(seat)
        assert one_end.information(seat) == other_end.information(seat)
    assert all(offered_to_ann(one) == offered_to_ann(other) for one, other in pairs)
    assert sum(bool(offered_to_ann(one)) for one, _ in pairs) == 3
    for zone in ("dealt_islands", "dealt_personas"):
        assert any(seen_by_bob(one)[zone] != seen_by_bob(other)[zone] for one, other in reversed(pairs))


def seen_by_bob(state):
    return state.view(1)["players"][1]["state"]


def test_the_decks_are_hidden_and_what_is_kept_is_public(game):
    *_, state = dealt(game, "watch_post", "steward")
    view = state.view(0)
    assert view["state"]["deck"] == {"size": 47, "items": None}
    assert view["state"]["persona_deck"] == {"size": 16, "items": None}
    assert view["state"]["unused_objectives"] == {"size": 13, "items": None}
    assert view["players"][1]["state"]["personas"]["items"] == ["orator"]


def test_the_village_of_the_readme_runs(cli, write):
    for suffix, text in re.findall(r"```(rules|play)\n(.*?)```", read("README.md"), re.DOTALL):
        write(f"our_village.{suffix}", text)
    outcome = cli("test", "our_village.play")
    assert outcome.status == 0, outcome.out + outcome.err
    assert "1 passed" in outcome.out

"""What is drawn from the declarations alone, and the designer's own pictures."""

import math

import pytest

import bailli
from bailli.core.public import inner_state
from bailli.scene.drawing import drawing
from bailli.scene.palette import Palette
from tests.support import DATA, load, played


def scene(state):
    state = inner_state(state)
    return drawing(Palette(state.game, "en"), state, 0)


def panels(state):
    return {panel["key"].removeprefix("zone:"): panel for panel in scene(state)["panels"]}


def by_name(spaces):
    return {space["key"].partition(":")[2]: space for space in spaces}


def test_tiles_that_number_their_parts_are_turned_on_the_part_of_the_grid_in_use():
    state = played(load(DATA / "moats.rules").start(), "lay bend, f7, 1")
    drawn = scene(state)
    assert ([panel["key"] for panel in drawn["panels"]], drawn["status"]) == (["zone:cell", "zone:tile"], [])
    cells = by_name(drawn["panels"][0]["spaces"])
    assert sorted(cells) == ["e6", "e7", "f5", "f6", "f7", "f8", "g6", "g7"]
    assert (cells["f7"]["turns"], cells["f7"]["tokens"]) == (1, [])
    assert [edge["title"] for edge in cells["f7"]["card"]["border"]] == ["moat", "moat", "meadow", "meadow"]


def test_a_kind_that_joins_two_towns_is_drawn_on_the_map_with_its_owner(write):
    rules = """
        game lines
        players 2
        enum paint: red, blue
        board town: graph
        town ash
        town elm
        town oak
        link ash -- elm -- oak
        kind route:
          a: town = ash
          b: town = elm
          paint: paint = red
          var owner: player?
        route upper
        route lower: paint = blue
        action claim(r: route): r.owner = me
        play:
          take turns: choose claim
        """
    (town,) = panels(played(bailli.load(write("g.rules", rules), ["ann", "bob"]).start(), "claim lower")).values()
    upper, lower = town["routes"]
    assert (len(town["links"]), upper["caption"], upper["tokens"]) == (1, "red", [])
    assert [token["title"] for token in lower["tokens"]] == ["owner: ann"]
    assert math.dist((upper["x"], upper["y"]), (lower["x"], lower["y"])) > 0.3


def test_the_sides_of_a_grid_lie_on_it():
    (box,) = panels(load("dots_and_boxes").start()).values()
    middles = {
        (side["x"] + side["offset"][0], side["y"] + side["offset"][1]): side["angle"] % 180 for side in box["borders"]
    }
    across = {(x, y): 0 for x in (1, 2) for y in (0.5, 1.5, 2.5)}
    assert middles == across | {(y, x): 90 for x, y in across}


def test_unbuilt_tiles_show_their_cost():
    assert "Cost: 1 wood" in by_name(panels(load("hamlet").start())["building"]["spaces"])["farm"]["brief"]


def test_a_shaped_piece_has_its_cells():
    state = load("allotments").start(chance="manual")
    hook = next(move for move in state.moves() if "hook" in str(move))
    (card,) = panels(played(state, hook))["barrow"]["piles"][0]["cards"]
    assert sorted(card["cells"]) == [[0, 0], [0, 1], [0, 2], [1, 0]]


def test_a_piece_shows_its_strength_and_its_owners_initial():
    (board,) = panels(load("princes", ("Ada", "Ben")).start()).values()
    pieces = {name: space["tokens"][0] for name, space in by_name(board["spaces"]).items() if space["tokens"]}
    shown = {name: piece["badge"] + piece["figure"]["value"] for name, piece in pieces.items()}
    # A Prince starts at 2 and a Queen at 1, and each gains 1 from the other beside it.
    assert [shown[name] for name in ("b1", "d1", "d2", "d6")] == ["A2", "A2", "A3", "B3"]


def test_a_score_that_takes_counting_is_shown():
    players = scene(played(load("othello").start(), "place d3"))["players"]
    assert [player["tokens"] for player in players] == [[{"text": "score", "value": n}] for n in ("4", "1")]


def test_a_variant_leaves_no_stale_words_on_the_table(write):
    write("v.rules", "variant v of charterstone\nreplace define boat_spaces = [1]\n")
    steps = panels(bailli.load("v.rules").start())["progress"]["rows"][0]["steps"]
    assert [step["caption"] for step in steps[:6]] == ["0", "⚓", "2", "3", "4", "$"]
    looks = 'variant says of hamlet\nlooks:\n  forest: says "1 log"\n  quarry: says "Dig"\n'
    write("says.rules", looks)
    write("rich.rules", 'variant rich of "says.rules"\nchange building forest:\n  use: gain 3 wood\n')
    stock = by_name(panels(bailli.load("rich.rules").start())["building"]["spaces"])
    assert (stock["forest"]["brief"][-1], stock["quarry"]["brief"]) == ("Gain 3 wood", ["Dig"])


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("art/lost.png", "there is no such file"),
        ("art/MILL.png", 'there is "mill.png"'),
        ("art/mill.gif", "must be a .png, .jpg or .svg file"),
        ("../outside.png", "outside the game's folder"),
    ],
)
def test_a_picture_that_cannot_be_shown_gets_a_warning(cli, write, path, said):
    write("outside.png", "")
    write("game/art/mill.png", "")
    write("game/v.rules", f'variant v of hamlet\nlooks:\n  farm: picture "{path}"\n  forest: picture "art/mill.png"\n')
    checked = cli("check", "game/v.rules")
    assert (checked.status, "v.rules:3:17: warning[W0703]" in checked.out + checked.err) == (0, True)
    assert said in checked.out + checked.err

"""Pairs, turned lists, shapes and a board for each player, against plain Python."""

import itertools
import random

import networkx as nx
import pytest

import bailli
from bailli.core.public import inner_game
from bailli.scene.palette import Palette
from bailli.scene.panels import Scene
from tests.interpreter.test_native import agree, no_fallback, twins  # noqa: F401
from tests.rule_cases import load, load_files
from tests.support import texts

PAIRS = """
enum colour: red, blue
board land: grid 2 by 1:
  var flag: (colour, 1 to 3)?
var latest: (number, number) = (0, -1)
define banners = ((c, n) for c in colour for n in 1 to 2)
action raise(at: land, b in banners where b != at.flag):
  let before = at.flag
  choose rest
  at.flag = if before == none then b else (before.colour, b.number + 1)
  latest = (latest.second, b.second)
action lower(at: land, b in [at.flag, none]): at.flag = none
action rest: nothing
play:
  take turns: choose raise, lower
"""


def test_pairs_are_listed_compared_stored_and_taken_apart():
    state = load(PAIRS).start()
    assert texts(state)[:3] == ["raise a1, (red, 1)", "raise a1, (red, 2)", "raise a1, (blue, 1)"]
    for move in ("raise a1, (blue, 1)", "rest", "raise a1, (red, 2)", "rest"):
        state.play(move)
    assert state.evaluate("a1.flag") == ["blue", 3] and state.evaluate("latest") == [1, 2]
    assert state.view(0)["kinds"]["land"] == {"a1": {"flag": ["blue", 3]}, "b1": {"flag": None}}
    assert state.evaluate("[a1.flag in banners, (red, 2) in banners, b1.flag == none]") == [False, True, True]
    assert state.evaluate("position((blue, 1), banners)") == 3
    assert texts(state)[-3:] == ["lower a1, (blue, 3)", "lower a1, none", "lower b1, none"]
    assert texts(bailli.restore(state.dump())) == texts(state)


def test_a_half_keeps_to_its_range():
    state = load(PAIRS.replace("b.number + 1", "b.number + 2")).start()
    for move in ("raise a1, (blue, 1)", "rest", "raise a1, (red, 2)"):
        state.play(move)
    with pytest.raises(bailli.PlayError, match="gives 4, which is outside 1 to 3"):
        state.play("rest")


@pytest.mark.usefixtures("no_fallback")
def test_both_back_ends_agree_on_pairs():
    assert len(agree(PAIRS)) == 40


def test_turned():
    state = load("zone row: number up to 4\nvar n: number = -5\nsetup: row = [1, 2, 3, 4]").start()
    for places, expected in ((0, [1, 2, 3, 4]), (1, [4, 1, 2, 3]), (6, [3, 4, 1, 2]), (-1, [2, 3, 4, 1])):
        assert state.evaluate(f"[turned([1, 2, 3, 4], {places}), turned(row, n + 5 + {places})]") == [expected] * 2
    assert state.evaluate("[count(turned([], 1)), count(turned((x for x in row where x < n), 1))]") == [0, 0]


@pytest.mark.parametrize("shape", ["grid 3 by 3", "hexagon 2"])
def test_across_gives_the_cell_that_shares_that_side(shape):
    state = load(f"board land: {shape}\nboard way: sides of land\nvar zero: number").start()
    beyond = "(first(o for o in cells(w) where o != c) for c in land for w in sides(c))"
    across = "(across(c, n{}) for c in land for n in 1 to count(sides(c)))"
    assert state.evaluate(across.format("")) == state.evaluate(across.format(" + zero")) == state.evaluate(beyond)
    assert state.evaluate("[across(b2, zero), across(b2, zero + 7), across(b2, 0)]") == [None] * 3


@pytest.mark.usefixtures("no_fallback")
def test_a_region_through_a_define():
    rules = """
zone jumps: number up to 3
var sizes: (number, number) = (0, 0)
define onto(x: (number, flag)) = ((x.number * j % 23 - 5, not x.flag) for j in jumps)
define above(n: number) = (n + j for j in jumps where n + j < 12)
action add(j: 2 to 9):
  put j in jumps
  let found = region((j, no), onto)
  choose rest
  sizes = (count(found), count(region(-j, above)))
action rest: nothing
play:
  each player: choose add
"""
    for game, jumps in itertools.product(twins(load(rules, players=3)), ([2, 7, 3], [9, 9, 4])):
        state = game.start()
        for count, jump in enumerate(jumps, 1):
            state.play(f"add {jump}")
            state.play("rest")
            steps = list(itertools.product(range(-9, 23), jumps[:count]))
            pairs = nx.DiGraph(((n, f), (n * j % 23 - 5, not f)) for n, j in steps for f in (False, True))
            order = [(jump, False), *(to for _, to in nx.bfs_edges(pairs, (jump, False)))]
            numbers = nx.DiGraph((n, n + j) for n, j in steps if n + j < 12)
            assert state.evaluate("sizes") == [len(order), 1 + len(nx.descendants(numbers, -jump))]
            assert state.evaluate(f"region(({jump}, no), onto)") == list(map(list, order))


def test_a_region_has_a_limit():
    rules = "var step: number = 1\ndefine up(n: number) = [n + step]\n"
    rules += "define on(n: number) = (m for m in [n + 1] where m < 9)"
    state = load(rules).start()
    assert state.evaluate("region(6, on)") == [6, 7, 8]
    with pytest.raises(bailli.PlayError, match="more than the limit of 2,000 values"):
        state.evaluate("region(1, up)")


PICTURES = [["X"], ["XX", "XX"], ["X.", "X.", "XX"], [".XX", "XX."], ["....", ".X.X"]]


def laid(picture, manner, is_hex):
    """By complex numbers: a piece is turned by a root of unity, and flipped by conjugation."""
    up = complex(0.5, 3**0.5 / 2) if is_hex else 1j

    def name(point):
        row = round(point.imag / up.imag)
        column = round(point.real - row * up.real)
        return f"{'abcd'[column]}{row + 1}" if 0 <= column < 4 and 0 <= row < 4 else None

    points = [x + y * up for y, row in enumerate(picture[::-1]) for x, sign in enumerate(row) if sign == "X"]
    sides = [points, [point.conjugate() for point in points]][: 1 + (manner == "flipping")]
    ways = [[point * up**n for point in side] for side in sides for n in range(1 if manner == "fixed" else 12)]
    places = (x + y * up for x in range(4) for y in range(4))
    found = {frozenset(name(point - way[0] + at) for point in way) for at in places for way in ways}
    return {cells for cells in found if None not in cells}


@pytest.mark.parametrize("board", ["grid 4 by 4", "hex 4"])
def test_placements(board):
    drawn = [str(picture).replace("'", '"') for picture in PICTURES]
    state = load(f"board land: {board}\nzone shapes: shape\nsetup: shapes = [{', '.join(drawn)}]").start()
    assert state.evaluate("(count(s) for s in shapes)") == [1, 4, 4, 4, 2]
    assert state.evaluate("shapes[5]") == '["X.X"]'
    for manner in ("fixed", "turning", "flipping"):
        in_play = state.evaluate(f"(placements(s, land, {manner}) for s in shapes)")
        assert in_play == state.evaluate(f"(placements(s, land, {manner}) for s in [{', '.join(drawn)}])")
        for picture, found in zip(PICTURES, in_play, strict=True):
            expected = laid(picture, manner, "hex" in board)
            assert len(found) == len(expected) and set(map(frozenset, found)) == expected
    assert state.evaluate("placements(shapes[3], land)") == state.evaluate("placements(shapes[3], land, turning)")


QUILTS = """game trial
players 2
kind patch:
  shape: shape
patch bar: shape = ["XX"]
each player has:
  var needle: quilt?
  board quilt: grid 2 by 2:
    bonus: number = this.row
    var patch: patch?
    private var knots[flag]: number
action sew(p: patch, cells in placements(p.shape, quilt) where all(me.patch[c] == none for c in cells)):
  for each c in cells:
    me.patch[c] = p
    me.knots[c, yes] = c.bonus
  me.needle = cells[1]
play:
  take turns where can(sew): choose sew
"""


def test_each_player_has_their_own_vars_on_the_board():
    game = load_files({"trial.rules": QUILTS})
    state = game.start()
    state.play("sew bar, [b1, a1]")
    assert len(state.moves()) == 4
    state.play("sew bar, [a1, a2]")
    assert texts(state) == ["sew bar, [a2, b2]"]
    mine, theirs = (player["state"] for player in state.view(0)["players"])
    assert mine["patch"] == {"a1": "bar", "b1": "bar", "a2": None, "b2": None} and theirs["patch"]["a2"] == "bar"
    assert mine["knots"]["a1"] == {"no": 0, "yes": 1} and "knots" not in theirs
    panels = Scene(Palette(inner_game(game), "en"), state.view(0)).drawn()["panels"]
    assert [panel["title"] for panel in panels] == ["Quilt: p1", "Quilt: p2"]
    covered = [
        [s["key"] for s in panel["spaces"] if any(t.get("title") == "bar" for t in s["tokens"])] for panel in panels
    ]
    assert covered == [["quilt:a1", "quilt:b1"], ["quilt:a1.1", "quilt:a2.1"]]
    assert [[len(space["standing"]) for space in panel["spaces"]] for panel in panels] == [[1, 0, 0, 0]] * 2


def test_a_variant_changes_the_board_of_each_player():
    variant = "variant wide of trial\nchange board quilt: grid 3 by 1:\n  var is_torn: flag\n"
    variant += 'patch from "patches.csv"\nafter sew: me.is_torn[c1] = yes\n'
    sheet = 'name,shape\ndot,"[""X""]"\n'
    state = load_files({"wide.rules": variant, "trial.rules": QUILTS, "patches.csv": sheet}).start()
    assert texts(state) == ["sew bar, [a1, b1]", "sew bar, [b1, c1]", "sew dot, [a1]", "sew dot, [b1]", "sew dot, [c1]"]
    state.play(random.Random(1).choice(state.moves()))
    assert state.evaluate("(p.is_torn[c1] for p in players)") == [True, False]

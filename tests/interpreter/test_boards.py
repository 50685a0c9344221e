"""Sides, corners, hexagons and links, against models that share no code with the engine."""

import itertools
import math
import random

import networkx as nx
import pytest

import bailli
from tests.interpreter.test_native import agree, no_fallback  # noqa: F401
from tests.rule_cases import load, load_files

OUTLINES = """
board way: sides of land
board spot: corners of land
each player has:
  var c: land = land[1]
  var w: way = way[1]
  var s: spot = spot[1]
action go(c: land, w in sides(c), s in ends(w)):
  me.c = c
  me.w = w
  me.s = s
play:
  take turns: choose go
"""
FRENCH = 'labels fr:\n  trial = "Essai"\n'


def place(name):
    return ord(name[0]) - ord("a") + 1, int(name[1:])


def polygons(cells, is_hex):
    """Each cell's corners in the plane, clockwise from the top."""
    found = {}
    for name in cells:
        column, row = place(name)
        x, y = (column + row / 2, row * math.sqrt(3) / 2) if is_hex else (column, row)
        radius, angles = (1 / math.sqrt(3), range(90, -270, -60)) if is_hex else (math.sqrt(0.5), range(135, -225, -90))
        points = (complex(x, y) + radius * complex(math.cos(a), math.sin(a)) for a in map(math.radians, angles))
        found[name] = [(round(point.real, 3), round(point.imag, 3)) for point in points]
    return found


@pytest.mark.parametrize(
    ("shape", "counts"),
    [("grid 3 by 2", [6, 17, 12]), ("hex 2", [4, 19, 16]), ("hexagon 3", [19, 72, 54]), ("hexagon 1", [1, 6, 6])],
)
def test_sides_and_corners_are_those_of_the_polygons(shape, counts):
    state = load(f"board land: {shape}\n{OUTLINES}").start()
    ask = state.evaluate
    cells, ways, spots = ask("land"), ask("way"), ask("spot")
    assert [len(cells), len(ways), len(spots)] == counts
    drawn, points, segments = polygons(cells, "hex" in shape), {}, {}
    for cell, corners, sides in zip(
        cells, ask("(corners(c) for c in land)"), ask("(sides(c) for c in land)"), strict=True
    ):
        outline = drawn[cell]
        for corner, side, start, end in zip(corners, sides, outline, outline[1:] + outline[:1], strict=True):
            assert points.setdefault(corner, start) == start
            assert segments.setdefault(side, {start, end}) == {start, end}
    assert len(set(points.values())) == len(spots) and len(set(map(frozenset, segments.values()))) == len(ways)
    expected = {
        "(ends(w) for w in way)": [[s for s in spots if points[s] in segments[w]] for w in ways],
        "(cells(w) for w in way)": [[c for c in cells if segments[w] <= set(drawn[c])] for w in ways],
        "(cells(s) for s in spot)": [[c for c in cells if points[s] in drawn[c]] for s in spots],
        "(sides(s) for s in spot)": [[w for w in ways if points[s] in segments[w]] for s in spots],
        "(neighbours(w) for w in way)": [[o for o in ways if len(segments[o] & segments[w]) == 1] for w in ways],
        "(neighbours(s) for s in spot)": [
            [o for o in spots if {points[o], points[s]} in segments.values()] for s in spots
        ],
        "(neighbours(c) for c in land)": [[o for o in cells if len({*drawn[o]} & {*drawn[c]}) == 2] for c in cells],
    }
    for text, answer in expected.items():
        assert ask(text) == answer, text
    assert ask(f"[{', '.join(ways)}]") == ways and ask(f"[{', '.join(spots)}]") == spots
    # The same, for spaces that only play tells.
    picker = random.Random(1)
    for _ in range(4):
        state.play(picker.choice(state.moves()))
        cell, way, spot = (ask(f"p1.{var}") for var in "cws")
        assert ask("cells(p1.s)") == expected["(cells(s) for s in spot)"][spots.index(spot)]
        assert ask("neighbours(p1.w)") == expected["(neighbours(w) for w in way)"][ways.index(way)]
        assert [points[corner] for corner in ask("corners(p1.c)")] == drawn[cell]


def test_a_side_has_a_name_from_each_of_its_cells():
    state = load(f"board land: grid 2 by 2\n{OUTLINES}{FRENCH}").start()
    assert state.evaluate("[a2_south, b1_west, a1_west, b2_north]") == ["a1_north", "a1_east", "a1_west", "b2_north"]
    state.play("go a2, a2_south, b2_bottom_left")
    assert state.log() == ["p1: go a2, a1_north, a1_top_right"]
    assert state.log(language="fr") == ["p1 : go a2, a1 nord, a1 haut droite"]


def test_coordinates_on_a_hexagon():
    text = "board land: hexagon 3\nvar c: land = c3\nvar dx: number\nvar dy: number\n"
    text += "action go(to: land, x: -1 to 1, y: -1 to 1):\n  c = to\n  dx = x\n  dy = y\nplay:\n  take turns: choose go"
    state, picker = load(text).start(), random.Random(2)
    names = {place(name): name for name in state.evaluate("land")}
    assert set(names) == {(3 + q, 3 + r) for q in range(-2, 3) for r in range(-2, 3) if abs(q + r) <= 2}
    for _ in range(25):
        state.play(picker.choice(state.moves()))
        (column, row), dx, dy = place(state.evaluate("c")), state.evaluate("dx"), state.evaluate("dy")
        steps = ((column + n * dx, row + n * dy) for n in range(1, 5 if dx or dy else 0))
        assert state.evaluate("ray(c, dx, dy)") == [names[at] for at in itertools.takewhile(names.__contains__, steps)]
        assert (
            state.evaluate("[shift(c, dx, dy), land[c.column + dx, c.row + dy]]")
            == [names.get((column + dx, row + dy))] * 2
        )
        assert state.evaluate("distance(c, c3)") == max(abs(column - 3), abs(row - 3), abs(column + row - 6))


@pytest.mark.usefixtures("no_fallback")
def test_both_back_ends_agree_on_outlines():
    assert len(agree(f"board land: hexagon 2\n{OUTLINES}")) == 40


MAP = """game trial
players 2
board town: graph
town paris "Paris"
town lille
town saint_malo "Saint-Malo"
board route: links of town:
  length: number = 1
  var owner: player?
action claim(r: route where r.owner == none and r.length > 0): r.owner = me
play:
  take turns where can(claim): choose claim
"""
ROUTES = """
route paris -- lille times 2
route saint_malo -- paris: length = 3
route ferry:
  from = lille
  to = saint_malo
"""


def routes(game):
    ask = game.start().evaluate
    return list(zip(ask("route"), ask("(ends(r) for r in route)"), ask("(r.length for r in route)"), strict=True))


def test_links_join_the_spaces_of_their_board():
    game = load_files({"trial.rules": MAP + ROUTES + FRENCH})
    assert not game.warnings
    assert routes(game) == [
        ("paris_lille[1]", ["paris", "lille"], 1),
        ("paris_lille[2]", ["paris", "lille"], 1),
        ("saint_malo_paris", ["saint_malo", "paris"], 3),
        ("ferry", ["lille", "saint_malo"], 1),
    ]
    state = game.start()
    assert state.evaluate("[neighbours(paris), [ferry.from, ferry.to]]") == [["lille", "saint_malo"]] * 2
    assert state.evaluate("neighbours(ferry)") == ["paris_lille[1]", "paris_lille[2]", "saint_malo_paris"]
    state.play("claim saint_malo_paris")
    assert state.log(language="fr")[0].endswith("Saint-Malo\N{EN DASH}Paris")


@pytest.mark.parametrize(
    "sheet",
    ["from,to,length\nParis,lille,2\nSaint-Malo,paris,\n", "name,to,from,length\n,lille,paris,2\n,paris,saint_malo,\n"],
)
def test_links_from_a_sheet_are_named_after_their_ends(sheet):
    game = load_files({"trial.rules": MAP + 'route from "routes.csv"\n', "routes.csv": sheet})
    expected = [("paris_lille", ["paris", "lille"], 2), ("saint_malo_paris", ["saint_malo", "paris"], 1)]
    assert routes(game) == expected
    state = game.start()
    state.play("claim paris_lille")
    assert routes(bailli.restore(state.dump()).game) == expected


def test_a_variant_adds_changes_and_removes_links():
    variant = """variant more of trial
remove route paris -- lille
change route saint_malo -- paris: length = 4
change route ferry: to = brest
town brest
route brest -- paris
"""
    game = load_files({"more.rules": variant, "trial.rules": MAP + ROUTES})
    assert routes(game) == [
        ("saint_malo_paris", ["saint_malo", "paris"], 4),
        ("ferry", ["lille", "brest"], 1),
        ("brest_paris", ["brest", "paris"], 1),
    ]
    assert game.start().evaluate("distance(lille, saint_malo)") == 3


def test_links_on_a_grid_shorten_its_distances():
    text = "board land: grid 9 by 9\nboard tunnel: links of land\ntunnel a1 -- i9\nvar a: land = b1\nvar b: land = h8"
    graph = nx.grid_2d_graph(9, 9)
    graph.add_edge((0, 0), (8, 8))
    assert load(text).start().evaluate("distance(a, b)") == nx.shortest_path_length(graph, (1, 0), (7, 7)) == 4


def test_links_are_formatted_and_exported(cli, write):
    write("trial.rules", MAP + ROUTES.replace("saint_malo -- paris: length = 3", "saint_malo--paris: length=-3"))
    assert cli("fmt", "trial.rules").status == 0
    with open("trial.rules", encoding="utf-8") as file:
        assert "route saint_malo -- paris: length = -3\n" in file.read()
    assert cli("export", "trial.rules", "route", "-o", "routes.csv").status == 0
    write("again.rules", MAP.replace("trial", "again") + 'route from "routes.csv"\n')
    assert routes(bailli.load("again.rules")) == routes(bailli.load("trial.rules"))


@pytest.mark.parametrize("text", [MAP + ROUTES, f"game trial\nplayers 2\nboard land: hexagon 2\n{OUTLINES}"])
def test_every_command_takes_them(text, cli, write):
    write("trial.rules", text)
    for command in (["aid"], ["aid", "--language", "fr"], ["graph", "-o", "trial.svg"]):
        assert cli(command[0], "trial.rules", *command[1:]).status == 0


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("remove route lille -- paris", "in the other order: `paris -- lille`"),
        ("change board route: links of plain", "`route` is not the links of `plain`"),
        ("change board plain: grid 3 by 3", "`plain` grows"),
    ],
)
def test_what_a_variant_cannot_change(line, told):
    game = MAP + ROUTES + "board plain: grid growing up to 5"
    with pytest.raises(bailli.RulesError, match=told):
        load_files({"more.rules": f"variant more of trial\n{line}", "trial.rules": game})


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("dig b2 top", "b2_top"),
        ("dig b2 bottom", "b2_bottom"),
        ("dig a2 bas", "a2_bottom"),
        ("sail far near", "near_far"),
    ],
)
def test_a_corner_or_a_link_may_be_said_from_either_side(written, meant, cli, write):
    write(
        "g.rules",
        """game g
players 1
board land: hexagon 2
board spot: corners of land
board isle: graph
isle near
isle far
board ferry: links of isle
ferry near -- far
var dug: spot?
var sailed: ferry?
action dig(s: spot): dug = s
action sail(f: ferry): sailed = f
play:
  each player: choose dig, sail
""",
    )
    ran = cli(
        "test", write("t.play", f"game g\np1: {written}\nexpect {'dug' if 'dig' in written else 'sailed'} == {meant}\n")
    )
    assert ran.status == 0, ran.out


def test_a_replaced_board_is_still_one_for_each_player(write):
    variant = "variant v of allotments\nreplace board plot: hex 6:\n  var crop: crop?\n  var has_well: flag\n"
    assert bailli.load(write("v.rules", variant), 2).start().evaluate("[count(plot), sum([p2.has_well[b4]])]") == [
        36,
        1,
    ]


def test_a_row_of_links_needs_both_ends(cli, write):
    write("ways.csv", "from,to\nnear,\n")
    rules = "game g\nplayers 1\nplay: nothing\nboard isle: graph\nisle near\n"
    rules += 'board way: links of isle\nway from "ways.csv"\n'
    assert "this link lacks one of its ends" in cli("check", write("g.rules", rules)).out

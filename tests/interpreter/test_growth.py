"""A growing board against a dictionary, on both back ends."""

import random

import networkx as nx
import pytest

import bailli
from bailli.core.public import inner_state
from tests.interpreter.test_native import no_fallback, twins  # noqa: F401
from tests.rule_cases import load
from tests.support import played, texts

RULES = """
board cell: SHAPE growing up to 9:
  var height: 0 to 2 = 1
  var marks[player]: flag
var answers[1 to 4]: number
define raised = (c for c in cell where c.height == 2)
action set(c: cell, height: 0 to 2, is_marked: flag):
  c.height = height
  c.marks[me] = is_marked
  answers[1] = count(region(c, raised))
  answers[2] = count(groups(raised))
  answers[3] = longest_trail(raised)
  answers[4] = sum(distance(c, o) for o in cell) + count(o.height == 1 for o in touching(c))
play:
  take turns: choose set
"""
SQUARE = [(0, -1), (-1, 0), (1, 0), (0, 1)]


def name(place):
    return f"cell[{place[0]}, {place[1]}]"


@pytest.mark.usefixtures("no_fallback")
@pytest.mark.parametrize("shape", ["grid", "hex"])
def test_it_grows_and_shrinks(shape):
    steps = SQUARE + [(1, -1), (-1, 1)] * (shape == "hex")
    touching = steps + [(1, -1), (-1, 1), (1, 1), (-1, -1)] * (shape == "grid")
    states = [game.start() for game in twins(load(RULES.replace("SHAPE", shape)))]
    picker, used, sizes, unused = random.Random(5), {}, set(), (1, False, False)

    def around(at, steps=steps):
        return [(at[0] + x, at[1] + y) for x, y in steps]

    def spaces():
        return sorted({near for at in used for near in [at, *around(at)]} or {(0, 0)}, key=lambda at: at[::-1])

    for turn in range(90):
        is_clearing = len(used) == 9 or (used and turn % 45 > 26)
        at = picker.choice(list(used) if is_clearing else spaces())
        height, is_marked = (1, False) if is_clearing else (picker.choice([0, 1, 2, 2, 2]), picker.random() < 0.2)
        vars = [height, *used.pop(at, unused)[1:]]
        vars[1 + turn % 2] = is_marked
        used |= {at: tuple(vars)} if tuple(vars) != unused else {}
        sizes.add(len(used))
        raised = nx.Graph()
        raised.add_nodes_from(place for place in used if used[place][0] == 2)
        raised.add_edges_from([(a, b) for a in raised for b in around(a) if b in raised])
        trails = (path for a in raised for b in raised for path in nx.all_simple_paths(raised, a, b))
        offsets = [(x - at[0], y - at[1]) for x, y in spaces()]
        distances = (abs(x) + abs(y) if shape == "grid" else (abs(x) + abs(y) + abs(x + y)) // 2 for x, y in offsets)
        expected = [
            len(nx.node_connected_component(raised, at)) if at in raised else 0,
            nx.number_connected_components(raised),
            max(map(len, trails), default=0),
            sum(distances) + sum(used.get(near, unused)[0] == 1 for near in around(at, touching)),
        ]
        for state in states:
            state.play(f"set {name(at)}, {height}, {'yes' if is_marked else 'no'}")
            view = state.view(0)
            seen = [(key, (held["height"], *held["marks"].values())) for key, held in view["kinds"]["cell"].items()]
            assert seen == [(name(place), used.get(place, unused)) for place in spaces()]
            assert list(view["state"]["answers"].values()) == expected
    assert {0, 9} <= sizes
    assert list(inner_state(states[0]).position.slots) == list(inner_state(states[1]).position.slots)


TILES = """
board cell: grid growing up to 3:
  var owner: player?
zone laid: cell
action lay(c: cell? where c == none or c.owner == none):
  if c != none:
    c.owner = me
    put c in laid
play:
  repeat 9 times:
    as players[1]: choose lay
"""


def test_names_and_moves():
    state = load(TILES).start()
    assert texts(state) == ["lay cell[0, 0]", "lay none"]
    state.play("lay cell[0, 0]")
    assert texts(state) == ["lay cell[0, -1]", "lay cell[-1, 0]", "lay cell[1, 0]", "lay cell[0, 1]", "lay none"]
    assert "cell[2, 2]" in state.why_not("lay cell[2, 2]")
    state.play("lay cell[-1, 0]")
    assert state.evaluate("[laid[2].column, count(cell), count(ray(laid[2], 1, 0))]") == [-1, 8, 6]
    assert state.evaluate("[across(laid[2], 2), cell[6, 0], shift(cell[5, 5], 0, 1)]") == ["cell[0, 0]", None, None]
    assert bailli.restore(state.dump()).view(0) == state.view(0)


def test_it_stops_at_its_size():
    state = played(load(TILES).start(), "lay cell[0, 0]", "lay cell[0, 1]", "lay cell[0, 2]")
    with pytest.raises(bailli.PlayError, match="`cell` has grown to its 3"):
        state.play("lay cell[0, 3]")


def test_the_state_is_small_and_does_not_depend_on_the_order_of_laying():
    game = load(TILES.replace("    put c in laid\n", "").replace("up to 3", "up to 72"))
    moves = ["lay cell[0, 1]", "lay cell[-1, 0]"]
    first, second = (inner_state(played(game.start(), "lay cell[0, 0]", *order)) for order in (moves, moves[::-1]))
    assert list(first.position.slots) == list(second.position.slots) and len(first.position.slots) < 9 * 72


def test_a_position_that_has_moved_is_no_repetition():
    rules = "board cell: grid growing up to 2:\n  var is_here: flag\nsetup: cell[0, 0].is_here = yes\n"
    rules += (
        "action step(from: cell where from.is_here, to in neighbours(from)):\n  from.is_here = no\n  to.is_here = yes\n"
    )
    state = load(rules + "play:\n  take turns in [players[1]] until repetitions > 1: choose step").start()
    assert not played(state, "step cell[0, 0], cell[1, 0]").is_over
    assert played(state, "step cell[1, 0], cell[0, 0]").is_over


def test_a_playthrough_may_write_a_space_in_plain_words(cli, write):
    write("trial.rules", f"game trial\nplayers 1\n{TILES}")
    moves = "p1: lay 0 0\np1: lay cell -1 0\np1: lay cell[0, -1]\n"
    write("game.play", f"game trial\n{moves}expect laid[2] == cell[-1, 0] and laid[3].row == -1")
    assert cli("test", "game.play").status == 0

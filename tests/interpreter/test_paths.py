"""The searches through a board, as constants and in play on both back ends, against NetworkX and brute force."""

import random

import networkx as nx
import pytest

import bailli
from tests.interpreter.test_native import no_fallback, twins  # noqa: F401
from tests.rule_cases import load

PARTS = "  var weight: -2 to 4\n  var is_held: flag\n"
TOWNS = "board town: track 7\nboard way: links of town:\n" + PARTS
ROUTES = [(1, 2), (2, 1), (2, 3), (3, 1), (3, 4), (4, 5), (5, 6), (6, 4), (6, 3), (1, 5)]
BOARDS = {
    "links": TOWNS + "".join(f"way w{n}:\n  from = town[{a}]\n  to = town[{b}]\n" for n, (a, b) in enumerate(ROUTES)),
    "sides": "board land: grid 2 by 2\nboard town: corners of land\nboard way: sides of land:\n" + PARTS,
    "spaces": f"board way: grid 3 by 3:\n{PARTS}link a1 -> c3\n",
}
# Each answer is also stored, so that machine code works it out.
RULES = """
define held = (w for w in way where w.is_held)
var answers[1 to 5]: number
action take(w: way, weight: -2 to 4, a: JOINT, b: JOINT):
  w.is_held = not w.is_held or weight > 0
  w.weight = weight
  let found = groups(held)
  choose rest
  answers[1] = longest_trail(held)
  answers[2] = longest_trail(x.weight for x in way where x.is_held)
  answers[3] = longest_trail(held, [a, b])
  answers[4] = sum(count(g) * count(g) for g in found)
  answers[5] = sum([connected(a, b, held)])
action rest: nothing
play:
  take turns: choose take
"""


def longest(steps, starts, weights, stops=()):
    """`steps` has each (from, member used, to)."""

    def onward(at, used):
        ways = [(member, to) for start, member, to in steps if start == at and member not in used]
        return max([0, *(weights[m] + (0 if to in stops else onward(to, used | {m})) for m, to in ways)])

    return max([0, *(weights.get(first, 0) + onward(at, {first}) for first, at in starts)])


@pytest.mark.usefixtures("no_fallback")
@pytest.mark.parametrize("shape", BOARDS)
def test_searches(shape):
    joint = "way" if shape == "spaces" else "town"
    games = twins(load(BOARDS[shape] + RULES.replace("JOINT", joint)))
    states, picker, weights = [game.start() for game in games], random.Random(3), {}
    ask = states[0].evaluate
    ways, joints = ask("way"), ask(joint)
    around = dict(zip(ways, ask(f"({'neighbours' if shape == 'spaces' else 'ends'}(w) for w in way)"), strict=True))
    for turn in range(30):
        way, weight, (a, b) = picker.choice(ways), picker.randint(-2, 4), picker.choices(joints, k=2)
        if weights.pop(way, None) is None or weight > 0:
            weights[way] = weight
        held = [w for w in ways if w in weights]
        if shape == "spaces":
            steps, starts = [(w, o, o) for w in held for o in around[w] if o in held], [(w, w) for w in held]
            touching = nx.Graph((start, to) for start, _, to in steps)
        else:
            steps = [(start, w, to) for w in held for start, to in (around[w], around[w][::-1])]
            starts = [(None, at) for at in joints]
            touching = nx.Graph((w, o) for w in held for o in held if {*around[w]} & {*around[o]})
        touching.add_nodes_from(held)
        graph = nx.DiGraph((start, to) for start, _, to in steps)
        graph.add_nodes_from(held if shape == "spaces" else joints)
        groups, ones = list(nx.connected_components(touching)), dict.fromkeys(held, 1)
        expected = [
            longest(steps, starts, ones),
            longest(steps, starts, weights),
            longest(steps, starts, ones, (a, b)),
            sum(len(group) ** 2 for group in groups),
            int(a in graph and b in graph and nx.has_path(graph, a, b)),
        ]
        for state in states:
            state.play(f"take {way}, {weight}, {a}, {b}")
            state.play("rest")
            assert state.evaluate("(answers[n] for n in 1 to 5)") == expected
        found = ask("groups(held)")
        assert sorted(map(sorted, found)) == sorted(map(sorted, groups))
        if turn % 5 == 4:
            listed, lengths = f"[{', '.join(held)}]", [weights.get(w, 0) for w in ways]
            assert ask(f"groups({listed})") == found
            constants = f"longest_trail({listed}), longest_trail({lengths}[w.number] for w in {listed})"
            assert ask(f"[{constants}, longest_trail({listed}, [{a}, {b}])]") == expected[:3]
            assert ask(f"connected({a}, {b}, {listed})") == expected[4]


def test_the_limit_of_steps_ends_a_long_search():
    rules = "board land: grid 9 by 9\nboard way: sides of land:\n  var is_lost: flag\nvar n: number\n"
    rules += "action go: n = longest_trail(w for w in way where not w.is_lost)\nplay:\n  each player: choose go"
    with pytest.raises(bailli.PlayError, match=r"trial.rules:5:16: error\[E0901\]"):
        load(rules).start().play("go")


def test_searches_in_words(cli, write):
    # With two stops, the sentence would be too long to be plain.
    rules = RULES.replace("JOINT", "town").replace("longest_trail(held, [a, b])", "longest_trail(way, [a])")
    write("trial.rules", "game trial\nplayers 2\n" + BOARDS["sides"] + rules)
    aid = cli("aid", "trial.rules").out
    for phrase in ("the longest trail, counting", "never passing through", "connected groups among", "is joined to"):
        assert phrase in aid

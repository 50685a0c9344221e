"""A view shows the local names that its seat may know, and no others."""

import textwrap

import pytest

import bailli
from tests.support import played

HEADER = """
game held
players 2
resource points
private resource gold
hidden var code: 1 to 2
each player has:
  private var plan: 1 to 2
action rest: nothing
action work: gain 1 points
procedure use(n: number):
  choose rest
  gain n points
procedure wait: choose rest
procedure wait_too: choose rest
setup:
  secretly pick n from 1 to 2 at random
  code = n
  as players[1]:
    secretly pick m from 1 to 2
    me.plan = m
play:
  as players[1]:
"""

# The steps of `play`, the moves that follow the setup, then what the first player and what everyone else sees.
SHOWN = {
    "a roll": ("pick r from 1 to 6 at random; choose rest; gain r points", "pick 4", {"r": 4}, {"r": 4}),
    "a roll that is yet to come": ("pick r from 1 to 6 at random; gain r points", "", {}, {}),
    "a roll that is used up": ("pick r from 1 to 6 at random; gain r points; choose rest", "pick 4", {}, {}),
    "a roll that is only told": ('pick r from 1 to 6 at random; choose rest; say "{r}"', "pick 4", {"r": 4}, {"r": 4}),
    "a total": (
        "pick a from 1 to 6 at random; pick b from 1 to 6 at random; let t = a + b; choose rest; gain t points",
        "pick 4; pick 5", {"t": 9}, {"t": 9},
    ),
    "a list": (
        "pick a from 1 to 6 at random; let both = [a, 2 * a]; choose rest; gain sum(both) points",
        "pick 4", {"both": [4, 8]}, {"both": [4, 8]},
    ),
    "a range": (
        "pick a from 1 to 6 at random; let all_of = 2 to min(a, 6); choose rest; gain sum(all_of) points",
        "pick 3", {"all_of": [2, 3]}, {"all_of": [2, 3]},
    ),
    "several picked at once": (
        "pick two from 2 of [1, 2, 3]; choose rest; gain sum(two) points", "pick [3, 1]", *[{"two": [1, 3]}] * 2,
    ),
    "a pair": ('pick two from [(1, 2)]; choose rest; say "{two}"', "pick (1, 2)", *[{"two": [1, 2]}] * 2),
    "a bundle": ("pick b from [1 points, 2 points]; choose rest; gain b", "pick 2 points", *[{"b": {"points": 2}}] * 2),
    "a pick that was skipped": ('may pick r from 1 to 2; choose rest; say "{r}"', "skip", {"r": None}, {"r": None}),
    "the length of a loop": ("pick r from 1 to 6 at random; repeat r times: choose rest", "pick 3", {"r": 3}, {"r": 3}),
    "a player who is asked": ('pick p from players; as p: choose rest', "pick p2", {"p": "p2"}, {"p": "p2"}),
    "a roll below a call": ("pick r from 1 to 6 at random; do wait; gain r points", "pick 4", {"r": 4}, {"r": 4}),
    "a roll after a secret has decided what is asked": (
        "if code == 1: do wait; pick r from 1 to 6 at random; let t = 2 * r; choose rest; gain (r + t) points",
        "rest; pick 4", *[{"r": 4, "t": 8}] * 2,
    ),
    "a secret pick": ("secretly pick r from 1 to 6; choose rest; gain r gold", "pick 4", {"r": 4}, {}),
    "a secret pick, while another decides": (
        "secretly pick r from 1 to 6; as next(me): choose rest; gain r gold", "pick 4", {"r": 4}, {},
    ),
    "a secret roll": ("secretly pick r from 1 to 6 at random; choose rest; gain r gold", "pick 4", {}, {}),
    "a roll plus one's own secret": (
        "pick r from 1 to 6 at random; let t = r + me.plan; choose rest; gain t gold", "pick 4", {"t": 6}, {},
    ),
    "a roll plus a hidden value": (
        "pick r from 1 to 6 at random; let t = r + code; choose rest; gain t gold", "pick 4", {}, {},
    ),
}  # fmt: skip

# In each, a local would give `code` or `plan` away, by its value or just by being there.
TRAPS = [
    "let t = code; choose rest; gain t gold",
    "let t = revealed(code); choose rest; gain t gold",
    "let t = me.plan; do use(t)",
    "as next(me): do use(next(me).plan)",
    "let t = me.plan; as next(me):\n  let u = t\n  choose rest\n  gain u gold",
    "as next(me):\n  let u = me.plan\n  as next(me): u += me.plan\n  choose rest\n  gain u gold",
    "let t = 0; if code == 1: t = 1; choose rest; gain t gold",
    "let t = 0; repeat code times: t += 1; choose rest; gain t gold",
    "let t = 0; repeat until t == code: t += 1; choose rest; gain t gold",
    "let t = 0; repeat 3 times:\n  t += 1\n  if t == code: break; choose rest; gain t gold",
    "let t = 0; each player where me.plan == 1: t += 1; choose rest; gain t gold",
    "for each i in 1 to 2 where i == code:\n  choose rest\n  gain i gold",
    "if code == 1:\n  let a = me.seat\n  choose rest\n  gain a gold; else: choose rest",
    "pick r from 1 to 2 at random; if code == 1:\n  choose rest\n  gain r gold; else: choose rest",
    "if code == 1:\n  pick a from 1 to 2\n  choose rest\n  gain a gold; else:\n  pick b from 1 to 2\n  do use(b)",
    "if code == 1: do use(1); else: do wait",
    "secretly choose rest, work; let t = if chose(rest) then 1 else 2; gain (t - 1) points; choose rest; gain t gold",
    "let t = 0; secretly choose:\n  one: t = 1\n  two: t = 2; choose rest; gain t gold",
    "secretly choose:\n  bid(n: 1 to 2):\n    choose rest\n    gain n gold",
    "gain me.plan gold; let t = me.gold; choose rest; gain t gold",
    "gain 1 gold or 2 gold; let t = me[gold]; choose rest; gain t gold",
    "pick r from 1 to 2 at random; if code == 1:\n  choose rest\n  gain r gold; choose rest",
    "pick r from 1 to 2 at random; if code == 1: do wait; choose rest; gain r gold; choose rest",
    "if code == 1: choose rest; let t = me.seat; choose rest; gain t gold",
    "if code == 1:\n  pick a from 1 to 2 at random\n  do wait; pick b from 1 to 2 at random; choose rest; gain b gold",
    "if code == 1: pick a from 1 to 2 at random; pick b from 1 to 2 at random; pick c from 1 to b at random",
    "secretly choose:\n  one: do wait\n  two: nothing; let t = me.seat; choose rest; gain t gold",
    "pick n from 1 to 1 where code == 1 otherwise nothing; let t = me.seat; pick m from 1 to 1; gain t gold",
    "let t = 0; as players[code]: t = me.seat; choose rest; gain t gold",
]


def game_of(write, steps):
    return bailli.load(
        write("held.rules", HEADER + textwrap.indent(steps.replace("; ", "\n"), " " * 4)), backend="python"
    )


@pytest.mark.parametrize(("steps", "moves", "own", "public"), SHOWN.values(), ids=SHOWN)
def test_what_is_shown(write, steps, moves, own, public):
    game = game_of(write, steps)
    state = played(game.start(chance="manual"), "pick 1", "pick 2", *filter(None, moves.split("; ")))
    # A `given` needs the traced build.
    for same in (state, game.restore(state.dump() + "given: code = 1\n")):
        assert [same.view(seat).get("locals", {}).get("play", {}) for seat in (0, 1, None)] == [own, public, public]


def test_each_routine_has_its_own(write):
    game = game_of(write, "pick n from 1 to 6 at random; do use(n + 1); do use(n)")
    state = played(game.start(chance="manual"), "pick 1", "pick 2", "pick 4")
    assert state.view()["locals"] == {"play": {"n": 4}, "use": {"n": 5}}
    assert "locals" not in played(state, "rest", "rest").view()


@pytest.mark.parametrize("steps", TRAPS)
def test_a_view_tells_no_more_than_its_seat_has_seen(write, steps):
    game = game_of(write, steps)
    views, pending, states = {}, [game.start(chance="manual")], 0
    while pending:
        state, states = pending.pop(), states + 1
        for seat in (0, 1, None):
            assert views.setdefault((seat, state.information(seat)), state.view(seat)) == state.view(seat)
        pending += [played(state.copy(), move) for move in state.moves()]
    assert len(views) < 3 * states

"""What `stop`, `break` and `end game` do in every context, and whose turn comes next."""

import itertools
import random

import pytest

from tests.rule_cases import diagnostics_of, load, start

# Each context runs BODY, which is `put 1`, the flow statement, `put 2`. Then come the traces for each statement:
# 3 is the rest of the same routine, 4 an `after` trigger, 5 the caller, 9 scoring. None is a check error.
CALLED = ([1, 4, 5, 9], None, [1, 9])
LOOP = ([1, 5, 9], [1, 3, 5, 9], [1, 9])
BLOCK = ([1, 5, 9], None, [1, 9])
AFTER = "\nafter subject: put 4 in trace"
REST = "\n  put 3 in trace"
CONTEXTS = {
    "phase": ("phase subject:BODY" + AFTER, *CALLED),
    "procedure": ("procedure subject:BODY" + AFTER, *CALLED),
    "action": ("procedure subject: choose act\naction act:BODY\nafter act: put 4 in trace", *CALLED),
    "before trigger": ("phase subject: put 3 in trace\nbefore subject:BODY" + AFTER, [1, 3, 4, 5, 9], None, [1, 9]),
    "after trigger": ("phase subject: nothing\nafter subject:BODY" + AFTER, *CALLED),
    "instead trigger": ("phase subject: put 3 in trace\ninstead of subject:BODY" + AFTER, *CALLED),
    "effect": (
        "kind tile:\n  use: effect\ntile inn:\n  use:BODY\nphase subject:\n  repeat 1 times: do inn.use" + REST,
        [1, 3, 5, 9],
        None,
        [1, 9],
    ),
    "thresholds row": (
        "thresholds table:\n  0+:BODY\nphase subject:\n  repeat 1 times: do table(0)" + REST,
        [1, 3, 5, 9],
        None,
        [1, 9],
    ),
    "action in place": (
        "phase subject:\n  repeat 1 times:\n    choose:\n      act:BODY" + REST,
        [1, 3, 5, 9],
        None,
        [1, 9],
    ),
    "otherwise": (
        "action act: require no\nphase subject:\n  repeat 2 times:\n    choose:\n      act\n    otherwise:BODY" + REST,
        *LOOP,
    ),
    "if": ("phase subject:\n  if count(trace) == 0:BODY" + REST, *BLOCK),
    "as": ("phase subject:\n  as next(me):BODY" + REST, *BLOCK),
    "as in a loop": ("phase subject:\n  repeat 2 times:\n    as next(me):BODY" + REST, *LOOP),
    "for each": ("phase subject:\n  for each n in 1 to 2:BODY" + REST, *LOOP),
    "repeat times": ("phase subject:\n  repeat 2 times:BODY" + REST, *LOOP),
    "repeat until": ("phase subject:\n  repeat until count(trace) > 5:BODY" + REST, *LOOP),
    "each player": ("phase subject:\n  each player:BODY" + REST, *LOOP),
    "take turns": ("phase subject:\n  take turns:BODY" + REST, *LOOP),
    "setup": ("phase subject: nothing\nsetup:BODY", *BLOCK),
    "play": ("play:BODY", [1, 9], None, [1, 9]),
    "scoring": ("phase subject: nothing\nscoring:BODY", [5, 1], None, [5, 1]),
}
STATEMENTS = ["stop", "break", "end game"]


@pytest.mark.parametrize("asks", [False, True], ids=["unbroken", "after a decision"])
@pytest.mark.parametrize("statement", STATEMENTS)
@pytest.mark.parametrize("context", CONTEXTS)
def test_flow_statement_in_context(context, statement, asks):
    text, *traces = CONTEXTS[context]
    body = ["put 1 in trace", *["as players[1]: choose wait"] * asks, statement, "put 2 in trace"]
    text = text.replace("BODY", "".join(f"\n        {line}" for line in body))
    text += "\nzone trace: number up to 9\naction wait: nothing"
    text += "\nscoring: put 9 in trace" * (context != "scoring")
    text += "\nplay:\n  as players[1]:\n    repeat 1 times:\n      do subject\n      put 5 in trace" * (
        context != "play"
    )
    expected = traces[STATEMENTS.index(statement)]
    if expected is None:
        assert [(d.code, d.excerpt.strip()) for d in diagnostics_of(text)] == [("E0503", "break")]
        return
    game = load(text)
    for build in ("plain", "traced"):
        state = start(game, build)
        for _ in range(2):
            if not state.is_over:
                state.play(state.moves()[0])
        assert state.is_over
        assert state.evaluate("trace") == expected


TURNS = """
zone order: player
each player has:
  var passed: flag
  var out: flag
setup: order = players
play:
  repeat 3 times: do round
phase round:
  each player: me.passed = no
  take turns in order where not me.passed and not me.out:
    choose work, pass, eject, revive, demote
action work: nothing
action pass: me.passed = yes
action eject(p: player): p.out = yes
action revive(p: player):
  p.out = no
  p.passed = no
action demote(p: player): move p from order to order
"""


def turn_model(players):
    """Yields each seat that is to move, and is sent its move."""
    order, out = list(range(players)), set()
    for _ in range(3):
        passed = set()
        for seat in itertools.cycle(list(order)):
            if len(passed | out) == players:
                break
            if seat in passed | out:
                continue
            action, target = yield seat
            if action == "pass":
                passed.add(seat)
            elif action == "eject":
                out.add(target)
            elif action == "revive":
                out.discard(target)
                passed.discard(target)
            elif action == "demote":
                order.remove(target)
                order.append(target)
    yield None


def follow(game, moves):
    state, model = game.start(), turn_model(game.players)
    seat = next(model)
    for action, target in itertools.chain(moves, itertools.repeat(("pass", None))):
        assert state.to_move == seat, state.dump()
        if seat is None:
            return
        state.play(action if action in ("work", "pass") else f"{action} p{target + 1}")
        seat = model.send((action, target))


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_turn_order_matches_a_list_model(players):
    game = load(TURNS, players=players)
    events = list(itertools.product(["eject", "revive", "demote"], range(players)))
    for filler, delay, event in itertools.product(["work", "pass"], range(players + 1), events):
        follow(game, [(filler, None)] * delay + [event])
    picker = random.Random(players)
    for _ in range(20):
        follow(game, picker.choices(events + [("work", None), ("pass", None)] * 2 * players, k=40))


def test_a_game_that_never_ends_is_unfinished_and_not_drawn():
    result = load("action wait: nothing\nplay:\n  take turns: choose wait").playouts(3, most_decisions=50)
    assert (result.games, result.unfinished, result.decisions, result.wins) == (3, 3, 150, [0, 0])

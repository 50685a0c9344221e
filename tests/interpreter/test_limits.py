"""Rules at a limit really run, and rules just past it get a diagnostic that names it."""

from itertools import cycle, islice

import pytest

import bailli
from dsl import limits
from tests.rule_cases import completed, load, load_files, start

OPENINGS = {
    "if": "if n >= 0:",
    "for each": "for each i in one to 1:",
    "repeat": "repeat one times:",
    "repeat until": "repeat until n > 0:",
    "as": "as players[one]:",
    "each player": "each player where me.seat == one:",
    "take turns": "take turns until n > 0:",
}
STATE = "var n: number\nvar one: number = 1\n"


def refused(limit):
    return pytest.raises(bailli.RulesError, match=rf"E0901.*limit of {limit}\b")


def final_n(game):
    found = set()
    for build in ("plain", "traced"):
        state = start(game, build)
        while not state.is_over:
            state.play(state.moves()[0])
        found.add(state.evaluate("n"))
    (value,) = found
    return value


def nested_blocks(openings, depth, last):
    lines = ["play:", *islice(cycle(openings), depth - 1)]
    return STATE + "\n".join([*(" " * n + line for n, line in enumerate(lines)), *(" " * depth + s for s in last)])


@pytest.mark.parametrize("opening", OPENINGS)
def test_nested_blocks(opening):
    assert final_n(load(nested_blocks([OPENINGS[opening]], 64, ["n += 1"]))) == 1
    with refused(64):
        load(nested_blocks([OPENINGS[opening]], 65, ["n += 1"]))


def test_a_decision_inside_nested_blocks_of_every_sort():
    assert final_n(load(nested_blocks(OPENINGS.values(), 64, ["pick k from [1] at random", "n += k"]))) == 1


@pytest.mark.parametrize(("statement", "expected"), [("stop", 1), ("end game", 1), ("break", 11)])
def test_leaving_the_innermost_of_many_loops(statement, expected):
    text = nested_blocks([OPENINGS["for each"]], 64, ["n += 1", f"if one == 1: {statement}", "n += 100"])
    assert final_n(load(text + "\n n += 10")) == expected


@pytest.mark.parametrize(
    ("wrapper", "levels"),
    [("abs({})", 1), ("(one * {})", 1), ("(if one == 0 then 0 else {})", 1), ("sum({} for i in one to 1)", 2)],
)
def test_nested_expressions(wrapper, levels):
    def game(depth):
        text = "one"
        for _ in range(depth):
            text = wrapper.format(text)
        return load(f"{STATE}play: n = {text}")

    assert final_n(game(60 // levels)) == 1
    with refused(64):
        game(65)


def test_long_chains_are_not_nesting():
    branches = "".join(f"  else if one * 299 == {k}: n += {k}\n" for k in range(300))
    text = f"{STATE}play:\n  n = {' + '.join(['one'] * 500)}\n  if {' and '.join(['one > 0'] * 300)} and no: nothing\n"
    assert final_n(load(text + branches)) == 799


@pytest.mark.parametrize("step", ["n += 1", "pick k from [1] at random\n  n += k"], ids=["unbroken", "asking"])
def test_depth_of_recursion(step):
    def game(depth):
        return load(f"{STATE}procedure dive:\n  {step}\n  if n < {depth}: do dive\nplay: do dive")

    assert final_n(game(32)) == 32
    with refused(32):
        final_n(game(33))


@pytest.mark.parametrize(
    ("link", "last", "use"),
    [
        ("procedure f_{}: do f_{}", "procedure f_{}: n = 7", "do f_1"),
        ("define f_{} = f_{}", "define f_{} = 7 * one", "n = f_1"),
    ],
    ids=["procedures", "defines"],
)
def test_length_of_a_chain_of_calls(link, last, use):
    def game(depth):
        lines = [link.format(k, k + 1) for k in range(1, depth)]
        return load(STATE + "\n".join([*lines, last.format(depth), f"play: {use}"]))

    assert final_n(game(32)) == 7
    with refused(32):
        game(33)


def test_depth_of_includes():
    def game(depth):
        parts = {f"{k}.rules": f'include "{k + 1}.rules"' for k in range(1, depth)}
        main = completed('include "1.rules"')
        return load_files({"trial.rules": main, **parts, f"{depth}.rules": "var n: number = 7"})

    assert final_n(game(16)) == 7
    with refused(16):
        game(17)


def test_size_of_the_files():
    def game(size):
        text = completed("var n: number = 7")
        return load_files({"trial.rules": text + "#" * (size - len(text))})

    assert final_n(game(2_000_000)) == 7
    with refused("2 MB"):
        game(2_000_001)


def test_number_of_spaces():
    assert final_n(load(f"{STATE}board road: track 10000\nplay: n = sum(one for s in road)")) == 10_000
    with refused("10,000"):
        load("board road: track 10001")


def test_size_of_the_state():
    assert load("var n[1 to 900, 1 to 1000]: number = 7").start().evaluate("n[900, 1000]") == 7
    with refused("1,000,000"):
        load("var n[1 to 1001, 1 to 1000]: number")


def test_moves_tried_at_one_decision():
    def game(top):
        action = f"action bid(a: 1 to 1000, b: 1 to {top}): require a * b == one"
        return load(f"{STATE}{action}\nplay:\n  as players[1]: choose bid")

    assert list(map(str, game(1000).start().moves())) == ["bid 1, 1"]
    with refused("1,000,000"):
        game(1001).start()


def test_the_budget_of_steps_starts_afresh_at_each_decision(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_BETWEEN_DECISIONS", 100_000)
    loop = "repeat 15000 times: n += 1"
    state = load(f"{STATE}play:\n  repeat 7 times:\n    pick k from [1] at random\n    {loop}").start()
    assert state.evaluate("n") == 105_000


def test_lines_in_a_log():
    log = load('play:\n  repeat 100001 times: say "again"').start().log()
    assert log.count("again") == 100_000
    assert "limit of 100,000 lines" in log[-1]

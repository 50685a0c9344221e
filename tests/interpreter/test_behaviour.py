"""Play each case of behaviour/ on both builds. A case's steps are comments at the start of a line:

    # players: 3                  the number of seats, 2 by default
    # play: a | b                 make these moves; chance is manual
    # moves: p1: a | b            who is to move, and all the moves in order; a chance move may end in `x WEIGHT`
    # value: EXPRESSION => TEXT
    # refused: MOVE => REASON     the reason contains this text
    # log: a | b                  a spectator's whole log
    # over: [scores] [ranks]

`# fails: CODE text` after a rule says that the last move, or the start if there is none, fails on that line.
"""

import re

import pytest

import bailli
from tests.rule_cases import load, read_cases, start, written


def listed(state):
    seat = "chance" if state.to_move == bailli.CHANCE else None if state.is_over else state.game.seats[state.to_move]
    return f"{seat}: " + " | ".join(f"{m} x {m.weight}" if m.weight > 1 else str(m) for m in state.moves())


def take_step(state, word, text):
    subject, _, expected = text.partition(" => ")
    match word:
        case "play":
            for move in text.split(" | "):
                state.play(move)
        case "moves":
            assert listed(state) == text
        case "value":
            assert written(state.evaluate(subject)) == expected, subject
        case "refused":
            assert expected in (state.why_not(subject) or "it is legal")
            assert subject not in map(str, state.moves())
        case "log":
            assert " | ".join(state.log()) == text
        case "over":
            assert state.is_over
            assert f"{state.scores()} {state.ranks()}" == text
        case _:
            assert word == "players"


@pytest.mark.parametrize("case", read_cases("interpreter/behaviour"), ids=str)
def test_behaviour(case):
    steps = re.findall(r"^# (?!case:)([a-z]+): (.*)", case.text, re.MULTILINE)
    failures = case.marks("fails")
    assert steps or failures
    game = load(case.text, players=int(dict(steps).get("players", 2)))
    for build in ("plain", "traced"):
        if not failures:
            state = start(game, build)
            for step in steps:
                take_step(state, *step)
            continue
        if "play" in dict(steps):
            state = start(game, build)
            *earlier, last = steps[-1][1].split(" | ")
            for step in [*steps[:-1], *(("play", move) for move in earlier)]:
                take_step(state, *step)
            before = state.dump(), state.view(0)
            with pytest.raises(bailli.PlayError) as caught:
                state.play(last)
            assert (state.dump(), state.view(0)) == before
        else:
            with pytest.raises(bailli.PlayError) as caught:
                start(game, build)
        (found,) = caught.value.diagnostics
        assert any((found.line, found.code) == (line, code) and text in str(found) for line, code, text in failures), (
            str(found)
        )

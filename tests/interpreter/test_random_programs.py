"""Random programs give the same decisions, values and failures in a plain Python model and in both builds."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

import bailli
from tests.interpreter.random_programs import GLOBALS, Author, Failure, Unsettled, first_state
from tests.rule_cases import load, start

MOST_DECISIONS = 25


def modelled(run, seed):
    """What is seen at each decision, then at the end, or else "failure"."""
    values, picker, story, answer = first_state(), random.Random(seed), [], None
    game = run(values)
    try:
        while len(story) < MOST_DECISIONS:
            seat, moves = game.send(answer)
            story.append((seat - 1, moves, shown(values)))
            answer = picker.randrange(len(moves))
    except StopIteration:
        story.append((None, [], shown(values)))
    except Unsettled:
        story.append("unsettled")
    except Failure:
        story.append("failure")
    return story


def shown(values):
    purse = {name: n for name, n in zip(("wood", "stone"), values["purse"], strict=True) if n}
    return values | {"purse": purse, "stock": list(values["stock"].values())}


def played(game, build, seed):
    picker, story = random.Random(seed), []
    try:
        state = start(game, build)
        while True:
            moves, view = state.moves(), state.view(0)
            values = {name: view["state"][name] for name in (*GLOBALS, "digest")} | {
                "pile": view["state"]["pile"]["items"]
            }
            stock = [(seat["resources"]["wood"], seat["resources"]["stone"]) for seat in view["players"]]
            story.append((state.to_move, list(map(str, moves)), values | {"stock": stock}))
            if state.is_over or len(story) == MOST_DECISIONS:
                return story
            state.play(moves[picker.randrange(len(moves))])
    except bailli.PlayError as error:
        assert error.diagnostics[0].code == "E1001", str(error)
        return [*story, "failure"]


def compare(source, depth=2):
    text, run = Author(source).program(depth)
    game = load(text)
    for seed in range(2):
        expected = modelled(run, seed)
        plain = played(game, "plain", seed)
        assert played(game, "traced", seed) == plain, text
        settled = len(expected) - 1 if expected[-1] == "unsettled" else None
        assert plain[:settled] == expected[:settled], text


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 2**32))
def test_programs_match_the_model(seed):
    compare(random.Random(seed))

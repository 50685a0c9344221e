"""Generated games give the same decisions, values and failures in a plain Python model and in both builds."""

import itertools

from hypothesis import given
from hypothesis import strategies as st

import bailli
from tests.interpreter.random_programs import GLOBALS, Failure, Unsettled, first_state, programs, trying
from tests.rule_cases import load, start

MOST_DECISIONS = 25
# Which move to play at each decision, round and round.
PICKS = st.lists(st.integers(0, 2), min_size=1, max_size=5)


def modelled(run, picks):
    """What is seen at each decision, then at the end, or else "failure"."""
    values, picker, story, answer = first_state(), itertools.cycle(picks), [], None
    game = run(values)
    try:
        while len(story) < MOST_DECISIONS:
            seat, moves = game.send(answer)
            story.append((seat - 1, moves, shown(values)))
            answer = next(picker) % len(moves)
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


def played(game, build, picks):
    picker, story = itertools.cycle(picks), []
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
            state.play(moves[next(picker) % len(moves)])
    except bailli.PlayError as error:
        assert error.diagnostics[0].code == "E1001", str(error)
        return [*story, "failure"]


@trying(10)
@given(programs(), st.tuples(PICKS, PICKS))
def test_generated_games_match_the_model(program, ways_to_play):
    game = load(program.text)
    for picks in ways_to_play:
        expected = modelled(program.start, picks)
        plain = played(game, "plain", picks)
        assert played(game, "traced", picks) == plain
        settled = len(expected) - 1 if expected[-1] == "unsettled" else None
        assert plain[:settled] == expected[:settled]

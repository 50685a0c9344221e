"""Seeded play of every shipped game and variant at every player count, checked after each decision."""

import json
import pickle
import random

import pytest

import bailli
from bailli.core.public import inner_game, inner_state
from bailli.core.shipped import shipped_games
from interpreter import layout
from tests.support import BASE_GAMES, finished, player_counts, python, texts, whole

MOST_DECISIONS = {"random": 600, "first": 120, "last": 120}
COSTLY_CHECKS_EVERY = 60


def sweep(game, bot, seed):
    """The always-first player meets chance as decisions, so that those are checked too."""
    state = game.start(seed, "manual" if bot == "first" else "auto")
    generator, seen = random.Random(seed), {}
    try:
        for decision in range(MOST_DECISIONS[bot]):
            check_position(state)
            if state.is_over:
                check_end(state, seen)
                break
            moves = state.moves()
            seen.update(dict.fromkeys(moves))
            state.copy().play(generator.choice(moves))
            if decision in (1, 4) or not generator.randrange(COSTLY_CHECKS_EVERY):
                check_closely(state, list(seen), generator)
            at_random = bot == "random" or state.to_move == bailli.CHANCE
            state.play(generator.choice(moves) if at_random else moves[0 if bot == "first" else -1])
    except (Exception, pytest.fail.Exception) as error:
        error.add_note(f"To replay:\n{getattr(error, 'playthrough', '') or state.dump()}")
        raise
    return state


def check_position(state):
    listed = texts(state)
    assert bool(listed) != state.is_over
    assert len(set(listed)) == len(listed)
    assert state.to_move in ([None] if state.is_over else [bailli.CHANCE, *range(state.game.players)])
    assert inner_state(state).position.slots[layout.STEPS] == 0
    inner_state(state).check_invariants()


def check_closely(state, seen, generator):
    before, moves = whole(state), state.moves()
    for move in generator.sample(moves, min(len(moves), 30)):
        twin = state.copy()
        twin.play(move)
    twin.undo()
    assert whole(twin) == before

    # Doubled spaces match no listed text, so the arguments are really parsed and evaluated.
    move, by_move, by_text = generator.choice(moves), state.copy(), state.copy()
    by_move.play(move)
    by_text.play(str(move).replace(" ", "  "))
    assert whole(by_text) == whole(by_move)

    unlisted = [move for move in seen if move not in moves]
    alike = [move for move in unlisted if move.action in {listed.action for listed in moves}]
    for candidates in filter(None, (unlisted, alike)):
        check_refused(state, generator.choice(candidates))

    seat = generator.choice([None, *range(state.game.players)])
    assert json.loads(json.dumps(state.view(seat))) == state.view(seat)
    check_no_stale_slots(state)
    assert whole(state) == before


def check_refused(state, move):
    with pytest.raises(bailli.IllegalMove) as refusal:
        state.play(move)
    assert refusal.value.reason
    assert state.why_not(move) == refusal.value.reason


def check_no_stale_slots(state):
    """What has left a zone leaves no trace, or equal positions would differ."""
    slots, engine = inner_state(state).position.slots, inner_game(state.game).engine
    for storage, region in engine.layout.regions.items():
        for start in range(region.start, region.start + region.size, region.width) if storage.is_zone else ():
            room = engine.binding.capacity(storage)
            for row in (start + 1 + number * room for number in range(engine.layout.zone_rows)):
                assert not any(slots[row + slots[start] : row + room]), storage.name


def check_end(state, seen):
    before, ranks = whole(state), state.ranks()
    assert len(ranks) == len(state.scores()) == state.game.players + len(state.game.automas)
    assert ranks == [1 + state.is_lost + sum(other < rank for other in ranks) for rank in ranks]
    for move in list(seen)[-1:]:
        check_refused(state, move)
    assert len(inner_state(state).position.slots) == inner_game(state.game).engine.layout.size, (
        "a temporary outlived the game"
    )
    check_no_stale_slots(state)
    assert whole(state) == before


@pytest.mark.parametrize("name", shipped_games())
def test_sweep(name):
    """A game at its fewest players and its most, and a variant at its fewest. `make soak` plays every number."""
    counts = player_counts(name)
    for players in sorted({counts[0], counts[-1] if name in BASE_GAMES else counts[0]}):
        game = bailli.load(name, players)
        assert game.warnings == []
        state, *_ = [sweep(game, bot, seed=players) for bot in MOST_DECISIONS]
        assert whole(game.restore(state.dump())) == whole(state)
        games = 5 if name == "caylus" else 1
        assert game.playouts(games, seed=players, invariants=True).unfinished == 0


@pytest.mark.parametrize(
    ("rule", "code"),
    [('invariant "small": n < 3', "E1003"), ("after step if n == 3: choose never", "E1002")],
    ids=["invariant", "dead end"],
)
def test_the_sweep_finds_a_planted_fault_and_prints_a_script_that_replays_it(write, cli, rule, code):
    rules = f"""
        game planted "Planted"
        players 1
        var n: number = 0
        action step: n += 1
        action never: require n < 0
        play:
          take turns until n == 5: choose step, never
        {rule}
        """
    with pytest.raises(bailli.PlayError) as failure:
        sweep(bailli.load(write("planted.rules", rules)), "last", seed=0)
    replay = cli("run", write("replay.play", failure.value.__notes__[0].removeprefix("To replay:\n")))
    assert replay.status == 1
    assert f"error[{code}]" in replay.err


def continuation(state):
    return [texts(state), finished(state, 15).dump()]


IN_ANOTHER_PROCESS = """
import json, pickle, sys
from tests.games.test_sweep import continuation
games = pickle.load(sys.stdin.buffer)
print(json.dumps([[continuation(game.restore(save)) for save in saves] for game, saves in games]))
"""


def test_saves_go_on_alike_in_a_process_with_another_hash_seed(tmp_path):
    """Each of the first decisions is saved, then a few later ones. A variant adds nothing to its base here."""
    games, expected = [], []
    for name in BASE_GAMES:
        game = bailli.load(name, player_counts(name)[0])
        state, generator, states = game.start(seed=11), random.Random(11), []
        for decision in range(150):
            if decision < 5 or decision % 70 == 0 or state.is_over:
                states.append(state.copy())
            if state.is_over:
                break
            state.play(generator.choice(state.moves()))
        games.append((game, [state.dump() for state in states]))
        expected.append([continuation(state) for state in states])
    (tmp_path / "games").write_bytes(pickle.dumps(games))
    with open(tmp_path / "games", "rb") as file:
        other = python("-c", IN_ANOTHER_PROCESS, env={"PYTHONHASHSEED": "20050101"}, stdin=file)
    assert other.stderr == ""
    assert len(expected) >= 4
    assert json.loads(other.stdout) == expected

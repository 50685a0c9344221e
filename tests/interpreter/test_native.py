"""The native back end gives what the Python one gives: the same arrays, moves, results and errors."""

import os
import random
import shutil
import signal
import threading
from contextlib import suppress

import pytest
from hypothesis import given

import bailli
from bailli.bots.seated import public_game
from bailli.core.inner_game import InnerGame
from bailli.core.public import inner_game, inner_state
from bailli.core.shipped import shipped_games
from interpreter import bulk
from interpreter.backends.native import jit
from interpreter.backends.native.driver import Native
from interpreter.engine import Machine
from tests.interpreter.random_boards import board_game
from tests.interpreter.random_programs import programs, trying
from tests.interpreter.test_values import TABLES, from_vars
from tests.rule_cases import load, read_cases
from tests.support import GAMES_OF_EVERY_FORM

BACKENDS = ("python", "native")


def story(game, seed, most_decisions=40):
    """The whole state at each decision of a random game, then the error if there is one."""
    picker, seen = random.Random(seed), []
    try:
        state = game.start(chance="manual")
        while len(seen) < most_decisions:
            position = inner_state(state).position
            seen.append((list(map(int, position.slots)), position.steps, [(str(m), m.weight) for m in state.moves()]))
            if state.is_over:
                return [*seen, state.ranks()]
            state.play(picker.choice(state.moves()))
    except bailli.PlayError as error:
        seen.append([(found.line, found.column, found.message, found.notes[-1:]) for found in error.diagnostics])
    return seen


def twins(game):
    """The same rules under each back end, compiled once."""
    return [public_game(InnerGame(inner_game(game).rulebook, game.seats, backend=backend)) for backend in BACKENDS]


def agree(text, **settings):
    python, native = twins(load(text, **settings))
    for seed in range(3):
        assert story(native, seed) == story(python, seed), text
    return story(native, 0)


@pytest.fixture
def no_fallback(monkeypatch):
    """Python takes over where native code stops short, which would make any comparison pass. It may for a fault."""

    def forbid(owner, name):
        real = getattr(owner, name)

        def checked(*arguments):
            result = real(*arguments)
            assert result is not None, f"native code gave up in {name}"
            return result

        monkeypatch.setattr(owner, name, checked)

    for name in ("rollout", "perft"):
        forbid(Native, name)
    run = Machine._run

    def only_to_fail(machine, position, *arguments):
        reached = run(machine, position, *arguments)
        assert not (machine.is_native and position.moves and not position.program.traced), "native code gave up"
        return reached

    monkeypatch.setattr(Machine, "_run", only_to_fail)


@pytest.mark.parametrize("name", GAMES_OF_EVERY_FORM)
def test_shipped_games(name, no_fallback):
    python, native = twins(bailli.load(name))
    assert story(native, 1, 150) == story(python, 1, 150)
    assert native.playouts(5, seed=3) == python.playouts(5, seed=3)
    assert (native.playouts(1).backend, python.playouts(1).backend) == ("native", "python")
    assert native.perft(3) == python.perft(3)
    start = inner_state(python.start(chance="manual")).position
    rollouts = [inner_game(game).bulk().rollout(start, 7, 100_000, record=True) for game in (python, native)]
    assert rollouts[0] == rollouts[1]
    state = native.start(seed=5)
    state.play(state.moves()[-1])
    assert inner_state(python.restore(state.dump())).position.slots == inner_state(state).position.slots
    assert native.restore(python.start(seed=5).dump()).moves() == python.start(seed=5).moves()


@trying(10)
@given(programs())
def test_generated_games(no_fallback, program):
    agree(program.text)


@pytest.mark.parametrize("seed", range(int(os.environ.get("BAILLI_GAMES", 6))))
def test_generated_games_on_boards(seed, no_fallback):
    """Machine code tests all the spaces of such loops at once. It must still count every step."""
    python, native = twins(load(text := board_game(random.Random(seed))))
    for game in range(3):
        assert story(native, game) == story(python, game), text
    with suppress(bulk.Failed, bailli.PlayError):
        start = inner_state(python.start(chance="manual")).position
        expected = inner_game(python).bulk().rollout(start, seed, 60, record=True)
        assert inner_game(native).bulk().rollout(start, seed, 60, record=True) == expected, text


@pytest.mark.parametrize("case", read_cases("interpreter/behaviour")[::6], ids=str)
def test_small_games(case):
    players = next((int(line.split()[-1]) for line in case.text.split("\n") if line.startswith("# players:")), 2)
    agree(case.text, players=players)


def test_cards_that_differ_only_in_their_numbers_share_their_code(no_fallback):
    def deck(cards):
        rules = """players 2
resource fame
kind card:
  worth: number
  use: effect
each player has:
  zone hand: card
action buy(c: card):
  do c.use
  gain c.worth fame
  if c not in me.hand: put c in me.hand
play:
  repeat 12 times:
    each player: choose buy
rank by me.fame
"""
        uses = (
            "gain {m} fame",
            "gain (me.fame / {m}) fame",
            "gain {m} fame or {n} fame",
            "if me.fame > {m}: lose 3 fame",
        )
        for n in range(1, cards + 1):
            rules += f"card c{n}:\n  worth = me.fame % {n + 1}\n  use:\n    {uses[n % 4].format(n=n, m=n % 7 + 2)}\n"
            rules += f"after buy(c) if c == c{n}: gain {n} fame\n"
        for n in range(1, cards + 1):
            rules += f"before buy(c) if c{n} in me.hand:\n  let few = count(h for h in me.hand where h != c{n})\n"
            rules += f"  gain (few + {n}) fame\n"
        return rules

    def lines_of_code(cards):
        python, native = twins(load(deck(cards)))
        assert [story(native, seed) for seed in range(3)] == [story(python, seed) for seed in range(3)]
        return inner_game(native).engine._compilation()._text.count("\n")

    assert lines_of_code(200) < 1.1 * lines_of_code(80)


def test_numbers_worked_out_at_run_time(no_fallback):
    """One game stores each number of the tables of values, whose expected results come from the language's rules."""
    checked = 0
    for table in TABLES:
        rows = [
            (text, int(value)) for text, value in table.rows if value.lstrip("-").isdigit() and " me" not in f" {text}"
        ]
        steps = "".join(
            f"  results[{n}] = {from_vars(text)}\n" for n, (text, _) in enumerate(rows, 1) if "p1" not in text
        )
        if steps and not any(seat in steps for seat in ("p2", "p3")):
            first_move = "  pick toss from 1 to 2 at random\n"  # up to there, Python plays
            text = f"{table.rules}\nvar results[1 to {len(rows)}]: number\nafter setup:\n{first_move}{steps}"
            results = load(text, players=3, backend="native").start().view()["state"]["results"]
            for n, (expression, expected) in enumerate(rows, 1):
                checked += 1
                assert "p1" in expression or results[str(n)] == expected, expression
    assert checked > 50


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("var n: number = 2147483647\nplay: n += 1", "gives 2147483648"),
        ("var n: number\nplay: n = 1 / n", "divides by zero"),
        ("var n: 1 to 3 = 3\nplay: n += 1", "outside 1 to 3"),
        ("var p: player?\nresource coins\nplay: p.coins = 1", "is `none`"),
        ("zone z: player up to 1\nplay:\n  each player: put me in z", "no room for p2"),
        ("procedure down: do down\nplay: do down", "limit of 32"),
        ("var n: number\nplay:\n  repeat until n < 0: n = 1 - n", "10,000,000 steps"),
        ("action go: require no\nplay:\n  each player: choose go", "dead end: p1"),
    ],
)
def test_a_fault_is_the_same_located_error(rules, words):
    first_move = "setup:\n  as players[1]: pick k from 1 to 2\n"  # up to there, Python plays
    ((_, _, message, _),) = agree(first_move + rules)[-1]
    assert words in message


def test_a_fault_in_bulk_work_comes_with_its_playthrough():
    rules = "var n: number\nplay:\n  pick k from 0 to 9 at random\n  n = 1 / k"
    python, native = twins(load(rules))
    for work in (lambda game: game.playouts(1000), lambda game: game.perft(2)):
        errors = []
        for game in (python, native):
            with pytest.raises(bailli.PlayError, match="divides by zero") as caught:
                work(game)
            errors.append((str(caught.value), caught.value.playthrough))
        assert errors[0] == errors[1]


def test_a_decision_too_large_for_the_native_buffers_still_works():
    python, native = twins(load("play:\n  as players[1]: pick k from (n % 1500 for n in 1 to 3000)"))
    assert len(native.start().moves()) == 1500
    assert native.playouts(3) == python.playouts(3)
    assert native.perft(2) == [1500, 0]


def test_a_large_shuffled_deck_is_drawn_from_in_machine_code(no_fallback):
    rules = """zone deck: 1 to 1500
zone hand: 1 to 1500
setup:
  for each n in 1 to 1400: put 1 + n * n % 1499 in deck
play: draw 5 from deck into hand"""
    python, native = (inner_game(game) for game in twins(load(rules)))
    start = python.machine.start(traced=False)
    assert native.bulk().rollout(start, 1, 9, record=True) == python.bulk().rollout(start, 1, 9, record=True)


def test_ctrl_c_stops_native_work():
    game = bailli.load("tic_tac_toe", backend="native")
    game.playouts(1)
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            game.playouts(10**15)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)
    assert game.perft(3) == [9, 72, 504]


def test_threads_share_a_native_game():
    game, results = bailli.load("hamlet", backend="native"), {}
    threads = [threading.Thread(target=lambda s=seed: results.update({s: game.playouts(2000, s)})) for seed in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == {seed: game.playouts(2000, seed) for seed in range(4)}


def test_machine_code_is_cached_and_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch):
    rules = shutil.copy(shipped_games()["tic_tac_toe"], tmp_path)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    compilations, real = [], jit._compile
    monkeypatch.setattr(jit, "_compile", lambda text, tick: compilations.append(text) or real(text, tick))

    def counts():
        return bailli.load(rules, backend="native").perft(3), len(compilations)

    assert counts() == counts() == ([9, 72, 504], 1)
    (entry,) = (tmp_path / "cache").glob("native-*")
    entry.write_bytes(entry.read_bytes()[:-9] + b"\0damaged\0")
    assert counts() == counts() == ([9, 72, 504], 2)


def test_without_the_extra_all_still_works(monkeypatch, cli):
    monkeypatch.setattr(bulk.importlib.util, "find_spec", lambda _: None)
    assert bailli.load("tic_tac_toe").playouts(600).backend == "python"
    with pytest.raises(ImportError, match="native"):
        bailli.load("tic_tac_toe", backend="native")
    refused = cli("perft", "tic_tac_toe", 2, "--backend", "native")
    assert (refused.status, "native" in refused.err) == (2, True)


@pytest.mark.parametrize("backend", BACKENDS)
def test_playouts_check_invariants_inside_the_back_end(backend):
    rules = 'var n: number\nplay:\n  pick k from 0 to 9 at random\n  n = k\ninvariant "no nine": n != 9'
    game = load(rules, backend=backend)
    assert game.playouts(200).games == 200
    with pytest.raises(bailli.PlayError, match="no nine") as caught:
        game.playouts(200, invariants=True)
    assert caught.value.playthrough.endswith("chance: pick 9\n")

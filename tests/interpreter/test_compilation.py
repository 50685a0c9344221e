"""When "auto" compiles to machine code, and what the person who waits for that can see and do."""

import itertools
import os
import subprocess
from types import SimpleNamespace

import pytest

import bailli
from bailli.cli import progress
from bailli.core import playouts
from bailli.core.public import inner_game
from interpreter import compilation
from interpreter.backends.native import jit
from tests.rule_cases import load

DICE = "players 2\nresource points\nplay:\n  each player:\n    pick n from 1 to 6\n    gain n points\nrank by me.points"


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """The cache is empty, and the machine is so slow that loading takes 200 seconds and compiling as much again."""
    texts, real = [], jit._compile
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr(compilation, "pace", lambda: 1.0)
    monkeypatch.setattr(jit, "_compile", lambda text, tick: texts.append(text) or real(text, None))
    return texts


def test_auto_compiles_only_for_work_that_would_take_longer_and_loads_what_is_cached_sooner(compiles):
    game = inner_game(load(DICE))
    assert [game.bulk(seconds).name for seconds in (0, 150, 250)] == ["python"] * 3
    assert not compiles
    assert [game.bulk(seconds).name for seconds in (2000, 0)] == ["native"] * 2
    assert [inner_game(load(DICE)).bulk(seconds).name for seconds in (150, 250)] == ["python", "native"]
    assert len(compiles) == 1


def test_writing_the_code_is_given_up_if_that_alone_takes_too_long(compiles, monkeypatch):
    game, clock = inner_game(load(DICE)), itertools.count(step=10_000)
    monkeypatch.setattr(compilation.time, "monotonic", lambda: next(clock))
    assert game.bulk(15_000).name == "python"
    assert game.bulk(10**9).name == "native"
    inner_game(load(DICE, backend="native")).bulk()
    assert len(compiles) == 1  # the text that was taken up again is the same, and is in the cache


@pytest.mark.parametrize(("games", "backend"), [(100, "python"), (10_000, "native")])
def test_playouts_time_a_few_games_and_give_the_same_either_way(compiles, monkeypatch, games, backend):
    real = playouts.seconds_a_game
    monkeypatch.setattr(playouts, "seconds_a_game", lambda play, _: real(play, 5) + 1)
    played = load(DICE).playouts(games)
    assert (played.backend, played) == (backend, load(DICE, backend="python").playouts(games))


def test_perft_stays_in_python_near_its_end(compiles, monkeypatch):
    clock = itertools.count(step=1000)
    monkeypatch.setattr(playouts, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    assert [playouts._giving_way(inner_game(load(DICE)))(done) for done in (0.9, 0.2)] == [False, True]


def test_perft_gives_way_to_machine_code_if_much_is_left(monkeypatch):
    monkeypatch.setattr(compilation, "pace", lambda: 1e-9)
    monkeypatch.setattr(compilation, "_FOR_EACH_SPENT_WRITING", 0)
    game = inner_game(load("play:\n  repeat 8 times:\n    as players[1]: pick n from 1 to 6"))
    assert playouts.perft(game, 2) == ([6, 36], "python")
    assert playouts.perft(game, 8) == ([6**n for n in range(1, 9)], "native")


def test_bots_compile_once_they_have_imagined_for_as_long_as_that_takes(compiles):
    game = load(DICE)
    engine, state = inner_game(game).engine, game.start()

    def move():
        return bailli.bots.decide(bailli.bots.make("mcts:iterations=20", game, 1), state)

    first = move()
    assert engine.seconds_imagining > 0 and not compiles
    engine.seconds_imagining = 2000
    assert (move(), len(compiles)) == (first, 1)


def test_a_long_compile_tells_its_progress_and_ctrl_c_ends_its_process(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr(compilation, "_SECONDS_UNINTERRUPTED", 0)
    monkeypatch.setattr(jit, "_SECONDS_BETWEEN_TICKS", 0.001)
    children, shares, start = [], [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: children.append(start(*a, **k)) or children[-1])

    def interrupt_once(share):
        shares.append(share)
        if share and len([*filter(None, shares)]) == 1:
            raise KeyboardInterrupt

    game, outer = load(DICE, backend="native"), compilation.watcher.set(interrupt_once)
    try:
        with pytest.raises(KeyboardInterrupt):
            game.perft(2)
        assert children[0].wait() != 0 and shares[-1] is None
        assert not list(tmp_path.glob("cache/native-*"))
        assert game.perft(2) == [6, 36]
    finally:
        compilation.watcher.reset(outer)
    assert children[1].returncode == 0


def test_a_terminal_shows_the_share_and_then_wipes_it(monkeypatch):
    screen, terminal = os.openpty()
    monkeypatch.setattr(progress, "_SECONDS_UNANNOUNCED", -1)
    with open(terminal, "w") as stream:
        monkeypatch.setattr("sys.__stderr__", stream)
        for share in (0.25, 0.25, None):
            progress.show_compiling(share)
        # A terminal hands its text over in pieces, so read up to a mark.
        print("end", file=stream, flush=True)
        with open(screen, "rb") as shown:
            assert shown.readline() == b"\rCompiling to machine code: 25%\r\r" + b" " * 30 + b"\rend\r\n"

"""The work that is timed, ours and the peers'. Each function prepares, untimed, and returns the timed part."""

import itertools
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import catanatron
import open_spiel.python.games  # noqa: F401  It registers python_tic_tac_toe.
import platformdirs
import pyspiel

import bailli
from bailli.analysis.simulation.batches import BatchRequest, Worker
from bailli.analysis.simulation.counts import Counts
from bailli.analysis.simulation.plan import Plan, Version
from bailli.core import rulebook
from bailli.core.inner_game import load_game
from benchmarks.measuring import Work
from dsl.limits import room_to_recurse

_MOVES_BEFORE_COPYING = 100
_COPIES = 1000
_TWO_CORES = sorted(os.sched_getaffinity(0))[:2]  # read before the benchmarks keep to one


def playouts(name: str, players: int, batch: int) -> Work:
    game, seeds = bailli.load(name, players, backend="python"), itertools.count(1)

    def work() -> int:
        played = game.playouts(batch, next(seeds))
        if played.unfinished:
            raise RuntimeError(f"a game of {name} did not end, so its speed means nothing")
        return played.decisions

    return work


def native_playouts(name: str, players: int, batch: int, *, unit: str) -> Work:
    """`unit` is "games" or "decisions"."""
    game, seeds = bailli.load(name, players, backend="native"), itertools.count(1)
    return lambda: getattr(game.playouts(batch, next(seeds)), unit)


def native_compiling(name: str) -> Work:
    """A new process whose cache holds the grammar, but no machine code."""

    def work() -> int:
        with tempfile.TemporaryDirectory() as folder:
            cache = Path(folder, "bailli")
            shutil.copytree(platformdirs.user_cache_path("bailli"), cache, ignore=shutil.ignore_patterns("native-*"))
            command = [sys.executable, "-m", "bailli", "perft", name, "1", "--backend", "native", "--json"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"XDG_CACHE_HOME": folder})
        return 1

    return work


def study(name: str, players: int, numbers: range) -> Work:
    """These games of a study, played, counted, and added to its sums."""
    plan = Plan((Version(name, load_game(name, players, backend="native")),), numbers.stop)
    worker, sums = Worker(plan), Counts()

    def work() -> int:
        with room_to_recurse():  # for its rare collections of garbage, which every command has
            batch = worker.play(BatchRequest(numbers, {"unfinished": 0, "failed": 0}))
        sums.add(batch.counts[0])
        return batch.games

    return work


def checking_an_edit(folder: Path) -> Work:
    variant, prices = folder / "dear.rules", itertools.count(1)
    check = python("-m", "bailli", "check", str(variant))

    def work() -> int:
        variant.write_text(f"variant dear of caylus\nchange building lawyer: cost = {next(prices)} stone\n", "utf-8")
        return check()

    return work


def on_two_cores(folder: Path, *arguments: str) -> Work:
    """A command of the bailli that is in this folder."""

    def work() -> int:
        command, free = [sys.executable, "-m", "bailli", *arguments], lambda: os.sched_setaffinity(0, _TWO_CORES)
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=folder, preexec_fn=free)
        return 1

    return work


def open_spiel_rollouts(name: str, batch: int) -> Work:
    """Wholly in C++: a search of one simulation is one evaluation, made of `batch` random games."""
    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(batch, 1), 2, 1, 1000, False, 1, False)

    def work() -> int:
        bot.mcts_search(game.new_initial_state())
        return batch

    return work


def open_spiel_bot_games(name: str, batch: int) -> Work:
    """One call into C++ for each game. OpenSpiel's search cannot start at a chance move, so card games need this."""
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]

    def work() -> int:
        for seed in range(batch):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
        return batch

    return work


def move_by_move(name: str, players: int) -> Work:
    """As a bot would play: `moves` and `play`, with history. Chance moves are not counted."""
    game, seeds, picker = bailli.load(name, players, backend="python"), itertools.count(1), random.Random(1)

    def work() -> int:
        state, decisions = game.start(next(seeds)), 0
        while not state.is_over:
            state.play(picker.choice(state.moves()))
            decisions += 1
        return decisions

    return work


def copies(name: str, players: int) -> Work:
    state, picker = bailli.load(name, players, backend="python").start(1), random.Random(1)
    for _ in range(_MOVES_BEFORE_COPYING):
        state.play(picker.choice(state.moves()))
    return _copying(state.copy)


def loading(name: str) -> Work:
    def work() -> int:
        rulebook._read_shipped.cache_clear()
        bailli.load(name, players=4, backend="python")
        return 1

    return work


def python(*arguments: str, folder: Path | None = None) -> Work:
    def work() -> int:
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL, cwd=folder)
        return 1

    return work


def open_spiel_playouts(name: str, batch: int) -> Work:
    game, picker = pyspiel.load_game(name), random.Random(1)

    def work() -> int:
        decisions = 0
        for _ in range(batch):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(picker.choice(state.legal_actions()))
                decisions += 1
        return decisions

    return work


def catanatron_playouts() -> Work:
    seeds = itertools.count(1)

    def work() -> int:
        game = _catan(next(seeds))
        game.play()
        return len(game.state.actions)

    return work


def catanatron_copies() -> Work:
    game = _catan(1)
    for _ in range(_MOVES_BEFORE_COPYING):
        game.play_tick()
    return _copying(game.state.copy)


def _catan(seed: int) -> catanatron.Game:
    return catanatron.Game([catanatron.RandomPlayer(colour) for colour in catanatron.Color], seed=seed)


def _copying(copy: Callable[[], object]) -> Work:
    def work() -> int:
        for _ in range(_COPIES):
            copy()
        return _COPIES

    return work

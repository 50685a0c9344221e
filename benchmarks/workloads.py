"""The work that is timed, ours and the peers'. Each function prepares, untimed, and returns the timed part."""

import itertools
import random
import subprocess
import sys
from collections.abc import Callable

import catanatron
import open_spiel.python.games  # noqa: F401  It registers python_tic_tac_toe.
import pyspiel

import bailli
from benchmarks.measuring import Work

_MOVES_BEFORE_COPYING = 100
_COPIES = 1000


def playouts(name: str, players: int, batch: int) -> Work:
    game, seeds = bailli.load(name, players, backend="python"), itertools.count(1)

    def work() -> int:
        played = game.playouts(batch, next(seeds))
        if played.unfinished:
            raise RuntimeError(f"a game of {name} did not end, so its speed means nothing")
        return played.decisions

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
        bailli.load(name, players=4, backend="python")
        return 1

    return work


def python(*arguments: str) -> Work:
    def work() -> int:
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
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

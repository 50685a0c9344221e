"""The bots that play by a trained network: `learned` asks it, and `expert` searches with it."""

import functools
import time
from typing import NamedTuple

import numpy as np

from bailli.bots.learning import schedule, supply, tree_search
from bailli.bots.learning.compiling import IS_COMPILED, Floats, fraction, signed
from bailli.bots.learning.features import eyes_for
from bailli.bots.learning.network import MOST_MOVES, Eyes, drawn, look, new_tape, to_chances, weigh
from bailli.bots.learning.stepping import Stepper, as_words
from bailli.bots.learning.trained import Trained
from bailli.bots.learning.venue import SHARPNESS
from bailli.bots.learning.vocabulary import Vocabulary
from bailli.bots.lookahead import runner_for_bots, shares_score
from bailli.bots.turn import Turn, guessed, is_narrowed, true_state, with_moves_of
from bailli.bots.worlds import Worlds
from bailli.core.inner_game import InnerGame
from bailli.core.moves import Move
from interpreter.backends.native.symbols import Symbols
from interpreter.chance import Picker
from interpreter.engine import Engine, Position
from interpreter.program import Program

# Work is counted in rows of the network. Guessing worlds is slow, so a search of them may as well be long.
_USUAL_WORK = 3_000_000
_WORK_WITH_SECRETS = 2
_SLOWER_IN_PYTHON = 100
_MOST_TRACED_LINES = 5_000  # only Python plays these, and in a small game the usual work is a great many lines
_WORK_BETWEEN_LOOKS_AT_THE_CLOCK = 100_000
_EXPLORATION = 0.7
_EXPLORATION_WITH_SECRETS = 2.5  # a few guessed worlds may mislead, so the network's own choice counts for more
_HORIZON_WITH_SECRETS = 8
_MOST_EDGES = 2_000_000


class Network(NamedTuple):
    eyes: Eyes
    weights: Floats
    stride: int


@functools.lru_cache(maxsize=8)
def _sight(engine: Engine, program: Program) -> tuple[Eyes, Vocabulary]:
    vocabulary = Vocabulary()
    return eyes_for(engine, program, vocabulary), vocabulary


@functools.lru_cache(maxsize=24)
def _network(trained: Trained, run: int, engine: Engine, program: Program) -> Network:
    eyes, vocabulary = _sight(engine, program)
    return Network(eyes, trained.weights(run, vocabulary), Symbols(program).stride)


class Learned:
    """It is handed the true position, but its features read only what its seat sees. `run` counts from 1."""

    def __init__(self, game: InnerGame, seed: int, file: str, run: int) -> None:
        self._game, self._seed, self._decided = game, signed(seed), 0
        self._trained = supply.obtain(game, file)
        if run > (runs := len(self._trained.about.runs)):
            raise ValueError(f"`run` must be at most {runs}, the number of runs of this training, not {run}")
        self._run = run - 1

    def _network_for(self, position: Position) -> Network:
        return _network(self._trained, self._run, self._game.engine, position.program)

    def choose(self, turn: Turn) -> Move:
        position, moves = with_moves_of(turn, true_state(turn).position), turn.moves
        self._decided += 1
        if (count := len(moves)) == 1:
            return moves[0]
        eyes, weights, stride = self._network_for(position)
        kept, tape = np.arange(min(count, MOST_MOVES)) * count // min(count, MOST_MOVES), new_tape(eyes, 1)
        slots, words = np.array(position.slots, np.int64), as_words(position.moves, stride)
        look(eyes, tape, 0, slots, len(slots), words, kept, position.seat - 1, is_narrowed(turn))
        weigh(weights, tape, 0)
        to_chances(chances := tape.scores[1 : 1 + len(kept)], SHARPNESS)
        return moves[int(kept[drawn(chances, fraction(self._seed, self._decided - 1))])]


class Expert(Learned):
    def __init__(
        self,
        game: InnerGame,
        seed: int,
        file: str,
        run: int,
        iterations: int | None,
        seconds: float | None,
        worlds: int,
    ) -> None:
        super().__init__(game, seed, file, run)
        self._iterations, self._seconds, self._most_worlds = iterations, seconds, worlds
        self._picker = Picker(~seed)
        self._worlds = Worlds(game, self._picker)
        self._steppers: dict[tuple[Program, bool], Stepper] = {}
        self._tree = tree_search.new_tree(game.engine.binding.players, _MOST_EDGES)
        is_open = not self._worlds.are_guessed
        aim = schedule.aim(self._trained.about.runs[self._run], game.rules)
        exploration, horizon = (_EXPLORATION, 0) if is_open else (_EXPLORATION_WITH_SECRETS, _HORIZON_WITH_SECRETS)
        self._manner = tree_search.Manner(aim, exploration, horizon, is_open)

    def choose(self, turn: Turn) -> Move:
        """If no world can be guessed, it plays as `learned` does."""
        if len(moves := turn.moves) == 1:
            return moves[0]
        runner_for_bots(self._game)  # it may compile, which is not thinking
        began = time.monotonic()
        worlds = guessed(turn, self._worlds, self._most_worlds, began, self._seconds)
        # A secret may decide which line of the rules asks, and so how the moves are numbered.
        if not (worlds := [world for world in worlds if world.moves == worlds[0].moves]):
            return super().choose(turn)
        self._search(worlds, began)
        first, count = self._tree.edges[0, [tree_search.FIRST, tree_search.COUNT]]
        edges, figures = self._tree.edges[first : first + count], self._tree.figures[first : first + count]
        best = np.argmax(edges[:, tree_search.VISITS] + figures[:, tree_search.PRIOR])
        return moves[int(edges[best, tree_search.PLACE])]

    def _search(self, worlds: list[Position], began: float) -> None:
        (eyes, weights, stride), program, counts = self._network_for(worlds[0]), worlds[0].program, self._tree.counts
        tops = np.array([len(world.slots) for world in worlds], np.int64)
        slots = np.array([world.slots + [0] * (max(tops) - len(world.slots)) for world in worlds], np.int64)
        setting = (
            eyes,
            weights,
            new_tape(eyes, 1),
            self._tree,
            self._manner,
            slots,
            tops,
            as_words(worlds[0].moves, stride),
        )
        slowness = 1 if IS_COMPILED else _SLOWER_IN_PYTHON
        usual = _USUAL_WORK * (1 if self._manner.is_deep else _WORK_WITH_SECRETS) // slowness
        if self._iterations or self._seconds:
            most_lines, most_work = self._iterations or 2**62, 2**62
        else:
            most_lines, most_work = _MOST_TRACED_LINES if program.traced else 2**62, usual
        counts[:], seed = 0, self._picker.pick(2**31)
        while counts[tree_search.LINES] < most_lines and counts[tree_search.WORK] < most_work:
            until = min(most_work, int(counts[tree_search.WORK]) + _WORK_BETWEEN_LOOKS_AT_THE_CLOCK // slowness)
            is_native = (self._game.bulk() if self._seconds else runner_for_bots(self._game)).name == "native"
            with self._stepper(program, is_native).running() as desk:
                before = time.perf_counter()
                tree_search.search(desk, *setting, seed, most_lines, until)
            self._game.engine.seconds_imagining += 0 if is_native or program.traced else time.perf_counter() - before
            if self._seconds and time.monotonic() - began >= self._seconds:
                return

    def _stepper(self, program: Program, is_native: bool) -> Stepper:
        if (program, is_native) not in self._steppers:
            machine, is_one_team = self._game.machine, shares_score(self._game)
            self._steppers[program, is_native] = Stepper(machine, program, is_native=is_native, is_one_team=is_one_team)
        return self._steppers[program, is_native]

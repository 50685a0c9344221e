"""Let the learner's loops play a game through the functions of runtime.ll, or through Python ones that act alike."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import c_void_p, cast
from typing import NamedTuple

import numpy as np

from bailli.bots.learning.compiling import GameFunction, Words, call, compiled, inlined
from dsl import model
from dsl.diagnostics import Faulty
from interpreter import layout
from interpreter.backends.native import context
from interpreter.backends.native.symbols import Symbols
from interpreter.engine import Machine, MoveCode, Position
from interpreter.program import Program

_BUFFER_WORDS = 1 << 21


class Desk(NamedTuple):
    """The buffers in which one thread plays. `keys` has those of `rank by` for each seat, then the first partners."""

    advance: int
    judge: int
    follow: int
    slots: Words
    context: Words
    moves: Words
    lists: Words
    keys: Words
    places: Words  # of the moves that are in the running
    spare: Words
    players: int  # with the automas
    ranks: int
    has_team_key: bool
    is_one_team: bool


class Start(NamedTuple):
    slots: Words
    moves: Words


def start_at(position: Position, stride: int) -> Start:
    return Start(np.array(position.slots, np.int64), as_words(position.moves, stride))


def as_words(moves: Sequence[MoveCode], stride: int) -> Words:
    return np.array([move + (0,) * (stride - len(move)) for move in moves], np.int64).reshape(-1, stride)


class Stepper:
    """It keeps the code that its desk points at. Python's runs only within `running`, and follows no strategy."""

    def __init__(
        self,
        machine: Machine,
        program: Program,
        strategy: model.Strategy | None = None,
        *,
        is_native: bool,
        is_one_team: bool = False,
    ) -> None:
        self._machine, self._program = machine, program
        rules, players, symbols = machine.rules, machine.engine.binding.players, Symbols(program)
        self.stride, self.widths = symbols.stride, symbols.widths
        self._interruption: BaseException | None = None
        if is_native and not program.traced:
            advance, judge, follow = map(machine.engine.native(strategy).address, ("advance", "judge", "follow"))
        else:
            assert not strategy
            self._callbacks = [GameFunction(self._guarded(each)) for each in (self._advance, self._judge)]
            advance, judge, follow = *(cast(each, c_void_p).value or 0 for each in self._callbacks), 0
        most_moves = max(2, _BUFFER_WORDS // self.stride)
        self.desk = desk = Desk(
            advance,
            judge,
            follow,
            np.zeros(symbols.capacity, np.int64),
            np.zeros(context.WINS + 2 * players, np.int64),
            np.zeros((most_moves, self.stride), np.int64),
            np.zeros(_BUFFER_WORDS, np.int64),
            np.zeros((len(rules.rank) + 1) * players, np.int64),
            np.zeros(most_moves + 1, np.int64),
            np.zeros(most_moves + 1, np.int64),
            players,
            len(rules.rank),
            bool(rules.team),
            rules.one_team or is_one_team,
        )
        desk.context[context.MOVES_AT] = desk.moves.ctypes.data
        desk.context[context.MOVES_END] = desk.moves[-1].ctypes.data
        desk.context[context.LISTS_END] = desk.lists.ctypes.data + desk.lists.nbytes

    def code(self, words: Words) -> MoveCode:
        return tuple(words[: self.widths[words[0]]].tolist())

    @contextmanager
    def running(self) -> Iterator[Desk]:
        """An exception cannot pass through compiled code, so one such as Ctrl-C waits until the block ends."""
        self._interruption = None
        yield self.desk
        if self._interruption:
            raise self._interruption

    def _guarded(self, function: Callable[[Position, int], int]) -> Callable[[int, int, int], int]:
        def guarded(_slots: int, _context: int, third: int) -> int:
            try:
                slots = self.desk.slots[: self.desk.context[context.TOP]].tolist()
                return context.FAULT if self._interruption else function(Position(self._program, slots, []), third)
            except Faulty:
                pass
            except BaseException as error:
                self._interruption = error
            return context.FAULT

        return guarded

    def _advance(self, position: Position, address: int) -> int:
        desk = self.desk
        move = self.code(desk.moves[(address - desk.moves.ctypes.data) // desk.moves.strides[0]])
        reached = self._machine.play(position, move)
        if len(reached.slots) > len(desk.slots) or len(reached.moves) >= len(desk.moves):
            return context.FULL
        desk.slots[: len(reached.slots)] = reached.slots
        desk.moves[: len(reached.moves)] = as_words(reached.moves, self.stride)
        desk.context[context.TOP], desk.context[context.MOVE_COUNT] = len(reached.slots), len(reached.moves)
        return context.GAME_OVER if reached.is_over else context.ASKS

    def _judge(self, position: Position, _keys: int) -> int:
        desk, outcome = self.desk, self._machine.outcome(position)
        desk.keys[:] = [*itertools.chain(*(key[1:] for key in outcome.keys)), *(team + 1 for team in outcome.teams)]
        if position.is_over:
            desk.context[context.LOSSES] += outcome.is_lost
            desk.context[[context.WINS + desk.players + seat for seat in outcome.winners]] += 1
        return context.FINISHED


@compiled
def set_up(desk: Desk, slots: Words, moves: Words) -> None:
    for index in range(len(slots)):
        desk.slots[index] = slots[index]
    for index in range(len(moves)):
        for word in range(moves.shape[1]):
            desk.moves[index, word] = moves[index, word]
    for index in range(len(desk.keys)):
        desk.keys[index] = 0  # or a game that is never ranked would depend on the one before
    desk.context[context.TOP], desk.context[context.MOVE_COUNT] = len(slots), len(moves)


@compiled
def advance(desk: Desk, place: int) -> int:
    """Make the move at that place in the list, and give the status."""
    desk.context[context.LISTS_AT] = desk.lists.ctypes.data
    status = call(desk.advance, desk.slots.ctypes.data, desk.context.ctypes.data, desk.moves[place].ctypes.data)
    desk.slots[layout.STEPS] = 0
    return status


@compiled
def judge(desk: Desk) -> bool:
    """Work out the keys, and at the end the winners. False if the rules cannot rank the players just now."""
    for entry in range(context.LOSSES, len(desk.context)):
        desk.context[entry] = 0
    desk.context[context.LISTS_AT] = desk.lists.ctypes.data
    return call(desk.judge, desk.slots.ctypes.data, desk.context.ctypes.data, desk.keys.ctypes.data) == context.FINISHED


@inlined
def team_of(desk: Desk, seat: int) -> int:
    if desk.has_team_key:
        return int(desk.keys[desk.players * desk.ranks + seat] - 1)
    return 0 if desk.is_one_team else seat


@inlined
def score_of(desk: Desk, seat: int) -> int:
    """A team has the score of its best player."""
    if not desk.ranks:
        return 0
    best = desk.keys[seat * desk.ranks]
    for other in range(desk.players if desk.has_team_key or desk.is_one_team else 0):
        if team_of(desk, other) == team_of(desk, seat):
            best = max(best, desk.keys[other * desk.ranks])
    return int(best)


@inlined
def has_won(desk: Desk, seat: int) -> bool:
    return bool(desk.context[context.WINS + desk.players + seat] > 0)


@compiled
def in_the_running(desk: Desk, is_bound: bool, most: int) -> int:
    """Count the legal moves, or those that the strategy leaves, and list their places. Of too many, take a sample."""
    count, stride = desk.context[context.MOVE_COUNT], desk.moves.shape[1]
    if is_bound:
        desk.spare[0] = count
        for index in range(count):
            desk.spare[1 + index] = index * stride
        desk.context[context.OUTPUT_AT] = desk.places.ctypes.data
        first = desk.context[context.OUTPUT_AT]
        desk.context[context.LISTS_AT] = desk.lists.ctypes.data
        is_bound = call(desk.follow, desk.slots.ctypes.data, desk.context.ctypes.data, desk.spare.ctypes.data) == 0
        count = (desk.context[context.OUTPUT_AT] - first) // 8 if is_bound else count
    for index in range(min(count, most)):
        sampled = index * count // most if count > most else index
        desk.places[index] = desk.places[sampled] // stride if is_bound else sampled
    return int(min(count, most))

"""Work that plays many games inside a back end, with no history. Both back ends give the same results.

A random game draws as `chance.Picker` does. A fault in one raises `Failed`, and the caller replays
that game with a history to tell about it.
"""

import importlib.util
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dsl import limits
from interpreter import chance, layout
from interpreter.backends.python import GAME_OVER, Trap
from interpreter.engine import Machine, MoveCode, Position

_MOVES_BETWEEN_ASKINGS = 1000


class Failed(Exception):
    pass


@dataclass
class Tally:
    """By seat, `wins` are the games won alone, and `shared_wins` those won alone or not. `losses` are everybody's."""

    games: int
    decisions: int
    wins: list[int]
    unfinished: int
    shared_wins: list[int]
    losses: int

    @staticmethod
    def empty(players: int) -> "Tally":
        return Tally(0, 0, [0] * players, 0, [0] * players, 0)


class Rollout(NamedTuple):
    """Where a random game ended or was cut, and, if they were asked for, its moves with their seats (0 is chance)."""

    slots: list[int]
    decisions: int
    moves: list[tuple[int, MoveCode]]

    @property
    def is_over(self) -> bool:
        return self.slots[layout.STAGE] == layout.OVER


def native_is_installed() -> bool:
    return importlib.util.find_spec("llvmlite") is not None


class Bulk:
    """The Python back end. Positions must be of the plain program."""

    name = "python"

    def __init__(self, machine: Machine, *, invariants: bool = False) -> None:
        """With `invariants`, `playouts` checks them after each move."""
        self._machine, self._engine = machine, machine.engine
        rules = machine.rules
        self._check = machine.engine.invariants().run if invariants and rules.invariants else None
        self._is_each_alone = machine.engine.binding.players > 1 and not rules.has_teams
        self._rank_keys = machine.engine.rank_keys if rules.rank else None

    def rollout(self, start: Position, seed: int, most_decisions: int, *, record: bool = False) -> Rollout:
        code = start.program.executable
        cases: list[Any] = code.cases
        resumes, number, refill, over = code.resumes, chance.number, chance.REFILL_BELOW, GAME_OVER
        slots, moves, made = start.slots[:], start.moves or over, []
        drawn, pool, steps, decisions, check = 0, 0, start.steps, 0, self._check
        try:
            while moves is not over and decisions < most_decisions:
                if pool < refill:
                    pool = number(seed, drawn)
                    drawn += 1
                pool, index = divmod(pool, len(moves))
                move = moves[index]
                if record:
                    made.append((slots[layout.TO_MOVE], move))
                moves = cases[move[0]](slots, move)
                while not moves:
                    moves = resumes[slots.pop()](slots)
                decisions += 1
                if slots[0]:  # layout.STEPS, as a literal since this is the hottest loop there is
                    steps += slots[0]
                    slots[0] = 0
                    if steps > limits.STEPS_IN_A_GAME:
                        raise Failed
                if check:
                    check(slots, None, 1)
                    slots[0] = 0
        except Trap:
            raise Failed from None
        return Rollout(slots, decisions, made)

    def playouts(self, start: Position, tally: Tally, games: int, seed: int, most_decisions: int) -> None:
        """Play until the tally has this many games. Game n is the rollout seeded with the nth number of `seed`."""
        for game in range(tally.games, games):
            slots, decisions, _ = Bulk.rollout(self, start, chance.number(seed, game), most_decisions)
            if slots[layout.STAGE] != layout.OVER:
                tally.unfinished += 1
            else:
                self._count_outcome(slots, tally)
            tally.games += 1
            tally.decisions += decisions

    def _count_outcome(self, slots: list[int], tally: Tally) -> None:
        try:
            # Working out a whole outcome would take as long as playing a small game.
            if self._is_each_alone and slots[layout.WINNER] >= 0:
                winners = self._first_places(slots, len(tally.wins))
            else:
                outcome = self._engine.outcome(slots)
                winners = outcome.winners
                tally.losses += outcome.is_lost
        except Trap:
            raise Failed from None
        for seat in winners:
            tally.shared_wins[seat] += 1
        if len(winners) == 1:
            tally.wins[winners[0]] += 1

    def _first_places(self, slots: list[int], players: int) -> Sequence[int]:
        """Where each plays alone, and `end game` has named one winner or nobody."""
        words: list[int] = []
        if self._rank_keys:
            self._rank_keys().run(slots[:], words, 1)
        if named := slots[layout.WINNER]:
            return (named - 1,)
        width = len(words) // players
        keys = [words[seat * width : (seat + 1) * width] for seat in range(players)]
        best = max(keys)
        return [seat for seat, key in enumerate(keys) if key == best]

    def perft(self, start: Position, depth: int, gives_up: Callable[[float], bool] | None = None) -> list[int] | None:
        """How many sequences of moves there are of each length; None if it `gives_up`.

        That is asked now and then, with the share of the tree that is done. Equal chance moves count once.
        """
        code = start.program.executable
        cases: list[Any] = code.cases
        counts, made = [0] * depth, 0
        pending = [(start.slots, start.moves, 0, 1.0)] if depth else []
        while pending:
            before, listed, level, share = pending.pop()
            distinct = listed if before[layout.TO_MOVE] else dict.fromkeys(listed)
            counts[level] += len(distinct)
            if level + 1 == depth:
                continue
            made += len(distinct)
            if gives_up and made > _MOVES_BETWEEN_ASKINGS:
                made = 0
                if gives_up(1 - share - sum(left for *_, left in pending)):
                    return None
            for move in distinct:
                slots = before[:]
                try:
                    moves = cases[move[0]](slots, move)
                    while not moves:
                        moves = code.resumes[slots.pop()](slots)
                except Trap as trap:
                    raise self._machine.faulty(trap, start.program.codebook, slots) from None
                slots[layout.STEPS] = 0
                if moves is not GAME_OVER:
                    pending.append((slots, moves, level + 1, share / len(distinct)))
        return counts


class NativeBulk(Bulk):
    """Whatever native code stops on, a fault or a full buffer, Python does again: so the errors are the same too."""

    name = "native"

    def __init__(self, machine: Machine, *, invariants: bool = False) -> None:
        super().__init__(machine, invariants=invariants)
        self._native = machine.engine.native()

    def rollout(self, start: Position, seed: int, most_decisions: int, *, record: bool = False) -> Rollout:
        result = self._native.rollout(start, seed, most_decisions, record)
        return Rollout(*result) if result else super().rollout(start, seed, most_decisions, record=record)

    def playouts(self, start: Position, tally: Tally, games: int, seed: int, most_decisions: int) -> None:
        while tally.games < games:
            if counters := self._native.playouts(start, tally.games, games, seed, most_decisions, bool(self._check)):
                played, decisions, unfinished, losses, *wins = counters
                tally.games += played
                tally.decisions += decisions
                tally.unfinished += unfinished
                tally.losses += losses
                for seat in range(players := len(tally.wins)):
                    tally.wins[seat] += wins[seat]
                    tally.shared_wins[seat] += wins[players + seat]
            super().playouts(start, tally, min(games, tally.games + 1), seed, most_decisions)

    def perft(self, start: Position, depth: int, gives_up: Callable[[float], bool] | None = None) -> list[int] | None:
        return self._native.perft(start, depth) or super().perft(start, depth, gives_up)

"""Work that plays many games, straight on the compiled code."""

from collections.abc import Iterator
from typing import Any

from dsl import limits
from interpreter import chance, layout
from interpreter.backends.python import GAME_OVER, Trap
from interpreter.engine import Engine, Machine, Position


class StepsExceeded(Exception):
    pass


def playouts(engine: Engine, start: Position, games: int, seed: int, most_decisions: int) -> Iterator[tuple[int, int]]:
    """For each random game: its decisions, and the seat from 1 that won alone, 0 for none, or -1 if unfinished.

    Game n draws from a generator of its own, seeded with the nth number of `seed`, as `chance.Picker` does.
    A fault raises a bare `Trap` or `StepsExceeded`: the caller replays that game to tell about it.
    """
    code = start.program.executable
    cases: list[Any] = code.cases
    resumes, number, refill, over = code.resumes, chance.number, chance.REFILL_BELOW, GAME_OVER
    ranked = bool(engine.rules.rank)
    for game in range(games):
        own_seed, drawn, pool, steps, decisions = number(seed, game), 0, 0, 0, 0
        slots, moves = start.slots[:], start.moves or over
        while moves is not over and decisions < most_decisions:
            if pool < refill:
                pool = number(own_seed, drawn)
                drawn += 1
            pool, index = divmod(pool, len(moves))
            move = moves[index]
            moves = cases[move[0]](slots, move)
            while not moves:
                moves = resumes[slots.pop()](slots)
            decisions += 1
            if slots[0]:  # layout.STEPS, as a literal since this is the hottest loop there is
                steps += slots[0]
                slots[0] = 0
                if steps > limits.STEPS_IN_A_GAME:
                    raise StepsExceeded
        if moves is not over:
            yield decisions, -1
        elif ranked or engine.binding.players == 1:
            keys = engine.ranking(slots)[1]
            best = max(keys)
            yield decisions, keys.index(best) + 1 if keys.count(best) == 1 else 0
        else:
            yield decisions, slots[layout.WINNER]


def perft(machine: Machine, start: Position, depth: int) -> list[int]:
    """How many sequences of moves there are of each length. Equal chance moves count once."""
    code = start.program.executable
    cases: list[Any] = code.cases
    counts = [0] * depth
    pending = [(start.slots, start.moves, 0)] if depth else []
    while pending:
        before, listed, level = pending.pop()
        distinct = listed if before[layout.TO_MOVE] else dict.fromkeys(listed)
        counts[level] += len(distinct)
        for move in distinct if level + 1 < depth else ():
            slots = before[:]
            try:
                moves = cases[move[0]](slots, move)
                while not moves:
                    moves = code.resumes[slots.pop()](slots)
            except Trap as trap:
                raise machine.faulty(trap, start.program.catalogue, slots) from None
            slots[layout.STEPS] = 0
            if moves is not GAME_OVER:
                pending.append((slots, moves, level + 1))
    return counts

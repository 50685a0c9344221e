"""The network: from the rows of a position and of its moves, to a score for each move and a value for each seat.

All its weights are one table. A position is the sum of its rows, rectified, and refined by one more layer. That gives
the values, and two vectors for the moves. A move is the sum of its own rows and the first vector, rectified; its score
is that times the second.
"""

from typing import NamedTuple

import numpy as np

from bailli.bots.learning import WIDTH
from bailli.bots.learning.compiling import Floats, Rows, Vector, Words, compiled, dot, inlined, load, slopes, store
from bailli.bots.learning.probes import NO_ROW, TOP, ZERO, Probes, read

HEADS = 6
"""The seats, from the one to move, that have a value of their own. Any others share the last."""
LEAK = 0.1
MOST_MOVES = 1024
"""Of more legal moves, an even sample of this many is weighed."""

# The rows with fixed jobs. A layer is a square matrix, and then its bias.
REFINE, SHIFT, GATE = (number * (WIDTH + 1) for number in range(3))
VALUES = 3 * (WIDTH + 1)
BIAS = VALUES + HEADS
BOUND = BIAS + 1  # added for a seat that must follow a strategy
FIXED_ROWS = BOUND + 1

# The vectors that are kept of a decision.
SUMMED, ADDED, REFINED, SHIFTED, GATED = range(5)


class Eyes(NamedTuple):
    """A game's features. `offered` has, for each offer, the row that tells a position that such a move is legal."""

    probes: Probes
    offered: Rows
    registers: int


class Tape(NamedTuple):
    """What the network has worked out, decision after decision.

    The rows come in groups: one for a position, then one for each of its moves. Group g has the rows from `ends[g]`
    to `ends[g + 1]`, and a move's score at `scores[g]`. The first group of decision d is `firsts[d]`.
    """

    rows: Rows
    ends: Words
    scores: Floats
    firsts: Words
    vectors: Floats
    values: Floats
    registers: Words


def new_tape(eyes: Eyes, decisions: int) -> Tape:
    """Memory is only taken as it is touched."""
    groups = MOST_MOVES + 2 + 40 * decisions
    return Tape(
        np.zeros(20_000 + 100 * MOST_MOVES + 600 * decisions, np.int32),
        np.zeros(groups, np.int64),
        np.zeros(groups, np.float32),
        np.zeros(decisions + 2, np.int64),
        np.zeros((decisions + 1, GATED + 1, WIDTH), np.float32),
        np.zeros((decisions + 1, HEADS), np.float32),
        np.zeros(eyes.registers, np.int64),
    )


@inlined
def has_room(tape: Tape, decision: int) -> bool:
    group = tape.firsts[decision]
    has_groups = group + MOST_MOVES + 2 < len(tape.ends) and decision + 2 < len(tape.firsts)
    return bool(has_groups and tape.ends[group] + 20_000 + 100 * MOST_MOVES <= len(tape.rows))


@compiled
def look(
    eyes: Eyes, tape: Tape, decision: int, slots: Words, top: int, moves: Words, kept: Words, seat: int, is_bound: bool
) -> None:
    """Find the rows of a position for a seat, from 0, and those of the moves whose places are `kept`."""
    group, rows, entries = tape.firsts[decision], tape.rows, eyes.probes.entries[seat]
    count, latest = tape.ends[group], NO_ROW
    tape.registers[ZERO], tape.registers[TOP] = 0, top
    if is_bound:
        rows[count] = BOUND
        count += 1
    for place in kept:
        row = eyes.offered[moves[place, 0]]
        if row != latest and row != NO_ROW:
            rows[count] = row
            latest = row
            count += 1
    count = read(eyes.probes, entries[0], slots, slots, tape.registers, rows, count)
    tape.ends[group + 1] = count
    for index in range(len(kept)):
        move = moves[kept[index]]
        count = read(eyes.probes, entries[1 + move[0]], slots, move, tape.registers, rows, count)
        tape.ends[group + index + 2] = count
    tape.firsts[decision + 1] = group + 1 + len(kept)


@compiled
def weigh(weights: Floats, tape: Tape, decision: int) -> None:
    """Fill in the scores and the values of a decision that has been looked at."""
    group, vectors = tape.firsts[decision], tape.vectors[decision]
    store(vectors, SUMMED, rectified_sum(weights, load(weights, BIAS), tape, group))
    added = _layer(weights, REFINE, vectors[SUMMED])
    store(vectors, ADDED, added * slopes(added, LEAK))
    store(vectors, REFINED, load(vectors, SUMMED) + load(vectors, ADDED))
    store(vectors, SHIFTED, _layer(weights, SHIFT, vectors[REFINED]))
    store(vectors, GATED, _layer(weights, GATE, vectors[REFINED]))
    for head in range(HEADS):
        tape.values[decision, head] = dot(load(vectors, REFINED), load(weights, VALUES + head))
    for move in range(group + 1, tape.firsts[decision + 1]):
        tape.scores[move] = dot(rectified_sum(weights, load(vectors, SHIFTED), tape, move), load(vectors, GATED))


@inlined
def rectified_sum(weights: Floats, total: Vector, tape: Tape, group: int) -> Vector:
    for row in tape.rows[tape.ends[group] : tape.ends[group + 1]]:
        total = total + load(weights, row)
    return total * slopes(total, LEAK)


@inlined
def _layer(weights: Floats, first: int, given: Floats) -> Vector:
    total = load(weights, first + WIDTH)
    for row in range(WIDTH):
        total = total + load(weights, first + row) * given[row]
    return total


def new_table(rows: int) -> Floats:
    """Zeros, with each row at the start of a line of the processor's cache."""
    memory = np.zeros(rows * WIDTH + 16, np.float32)
    return memory[-memory.ctypes.data // 4 % 16 :][: rows * WIDTH].reshape(rows, WIDTH)


@compiled
def to_chances(scores: Floats, sharpness: float) -> None:
    """In place. The greater the sharpness, the more often the best is chosen."""
    best, total = scores[0], 0.0
    for score in scores:
        best = max(best, score)
    for index in range(len(scores)):
        scores[index] = np.exp(max(np.float32(sharpness) * (scores[index] - best), np.float32(-30)))
        total += scores[index]
    for index in range(len(scores)):
        scores[index] /= total


@compiled
def drawn(chances: Floats, luck: float) -> int:
    """`luck` is from 0 to 1."""
    for index in range(len(chances)):
        luck -= chances[index]
        if luck < 0:
            return index
    return int(np.argmax(chances))


def new_weights(rows: int, seed: int) -> Floats:
    weights = new_table(rows)
    np.random.default_rng(seed % 2**64).standard_normal(dtype=np.float32, out=weights)
    weights[FIXED_ROWS:] *= 0.03
    weights[:VALUES] *= WIDTH**-0.5
    weights[GATE : GATE + WIDTH] *= 0.1
    weights[GATE + WIDTH] *= 2
    weights[VALUES:BOUND] *= 0.01
    weights[BOUND] = 0
    return weights

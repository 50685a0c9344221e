"""Search guided by a network: it proposes the moves, and judges the positions that they lead to (PUCT)."""

from typing import NamedTuple

import numpy as np

from bailli.bots.learning.compiling import Floats, Words, compiled, fraction, pick
from bailli.bots.learning.network import HEADS, MOST_MOVES, Eyes, Tape, drawn, look, to_chances, weigh
from bailli.bots.learning.rewards import Aim, merit, result
from bailli.bots.learning.stepping import Desk, advance, in_the_running, judge, score_of, set_up
from interpreter import layout
from interpreter.backends.native import context

# The columns of `Tree.edges`. An edge leads to the `COUNT` edges from `FIRST`, and edge 0 leads to the root's.
PLACE, VISITS, FIRST, COUNT, MOVER = range(5)
PRIOR, TOTAL = range(2)
EDGES, WORK, LINES = range(3)  # in `Tree.counts`
_DEEPEST = 400
_LONGEST_LINE = 3000
_FURTHEST = 60  # decisions beyond the tree, if the searcher has no more
_WORK_OF_A_LOOK = 150  # besides its rows
_WORK_OF_A_MOVE = 10
_PLAY_SHARPNESS = 1.5


class Tree(NamedTuple):
    edges: Words
    figures: Floats
    counts: Words
    path: Words
    scores: Floats
    worth: Floats


class Manner(NamedTuple):
    """Unless it `is_deep`, the tree has only the root's moves, and everyone plays on by their own view: a deeper tree
    would let them act on secrets. `horizon` is how many decisions the network plays beyond the tree. With secrets it
    then plays on to the searcher's next decision, since no other seat can judge that hand."""

    aim: Aim
    exploration: float
    horizon: int
    is_deep: bool


def new_tree(players: int, edges: int) -> Tree:
    counts, path = np.zeros(LINES + 1, np.int64), np.zeros(_DEEPEST, np.int64)
    scores, worth = np.zeros(players, np.float32), np.zeros(players, np.float32)
    return Tree(np.zeros((edges, MOVER + 1), np.int64), np.zeros((edges, 2), np.float32), counts, path, scores, worth)


@compiled
def search(
    desk: Desk,
    eyes: Eyes,
    weights: Floats,
    tape: Tape,
    tree: Tree,
    manner: Manner,
    worlds: Words,
    tops: Words,
    moves: Words,
    seed: int,
    most_lines: int,
    most_work: int,
) -> None:
    """Grow the tree until either count is reached. All the worlds have these moves, and look alike to the mover."""
    edges, counts = tree.edges, tree.counts
    if not counts[EDGES]:
        counts[EDGES], edges[0, VISITS] = 1, 1
        set_up(desk, worlds[0, : tops[0]], moves)
        _branch(desk, tape, tree, 0, _weighed(desk, eyes, weights, tape, tree))
    while counts[LINES] < most_lines and counts[WORK] < most_work:
        counts[LINES] += 1
        edge = _promising(tree, 0, manner.exploration)
        # The nth try of each move meets the same world and the same luck, so that they differ by their merits.
        world, luck = edges[edge, VISITS] % len(tops), pick(seed, edges[edge, VISITS], 1 << 31)
        set_up(desk, worlds[world, : tops[world]], moves)
        depth = _follow(desk, eyes, weights, tape, tree, manner, edge, luck)
        edges[0, VISITS] += 1
        for edge in tree.path[:depth]:
            edges[edge, VISITS] += 1
            tree.figures[edge, TOTAL] += tree.worth[max(0, edges[edge, MOVER])]


@compiled
def _follow(
    desk: Desk, eyes: Eyes, weights: Floats, tape: Tape, tree: Tree, manner: Manner, edge: int, luck: int
) -> int:
    """Play one line, down the tree and beyond. Leave its worth to each seat in the tree, and give its edges' number."""
    edges, depth, beyond, is_inside, chances = tree.edges, 1, 0, manner.is_deep, 0
    tree.path[0], status = edge, advance(desk, edges[edge, PLACE])
    for _ in range(_LONGEST_LINE):
        tree.counts[WORK] += _WORK_OF_A_MOVE
        if status != context.ASKS:
            break
        count, seat = desk.context[context.MOVE_COUNT], desk.slots[layout.TO_MOVE] - 1
        is_inside = is_inside and depth < _DEEPEST
        if count == 1:
            place = 0
        elif seat < 0:
            place, chances = pick(luck, chances, count), chances + 1
            is_inside = is_inside and (edges[edge, COUNT] > 0 or _branch(desk, tape, tree, edge, 0))
            if is_inside:
                edge = edges[edge, FIRST] + place
                tree.path[depth], depth = edge, depth + 1
        elif is_inside and edges[edge, COUNT]:
            edge = _promising(tree, edge, manner.exploration)
            tree.path[depth], depth, place = edge, depth + 1, edges[edge, PLACE]
        else:
            count = _weighed(desk, eyes, weights, tape, tree)
            if is_inside:
                _branch(desk, tape, tree, edge, count)
                is_inside = False
            if beyond >= manner.horizon and (manner.is_deep or seat == edges[edge, MOVER] or beyond == _FURTHEST):
                _judge(desk, tape, tree, manner.aim, status, seat)
                return depth
            to_chances(tape.scores[1 : 1 + count], _PLAY_SHARPNESS)
            place, beyond = desk.places[drawn(tape.scores[1 : 1 + count], fraction(~luck, beyond))], beyond + 1
        status = advance(desk, place)
    _judge(desk, tape, tree, manner.aim, status, -1)
    return depth


@compiled
def _weighed(desk: Desk, eyes: Eyes, weights: Floats, tape: Tape, tree: Tree) -> int:
    kept = desk.places[: in_the_running(desk, False, MOST_MOVES)]
    look(eyes, tape, 0, desk.slots, desk.context[context.TOP], desk.moves, kept, desk.slots[layout.TO_MOVE] - 1, False)
    weigh(weights, tape, 0)
    tree.counts[WORK] += _WORK_OF_A_LOOK + tape.ends[tape.firsts[1]]
    return len(kept)


@compiled
def _branch(desk: Desk, tape: Tape, tree: Tree, edge: int, weighed: int) -> bool:
    """Add the edges of the moves just weighed, or else of chance's. False if the tree is full."""
    first, count = tree.counts[EDGES], weighed or desk.context[context.MOVE_COUNT]
    if first + count > len(tree.edges):
        return False
    tree.edges[edge, FIRST], tree.edges[edge, COUNT], tree.counts[EDGES] = first, count, first + count
    for index in range(count):
        new = tree.edges[first + index]
        new[PLACE], new[MOVER] = desk.places[index], desk.slots[layout.TO_MOVE] - 1
        new[VISITS] = new[COUNT] = 0
        tree.figures[first + index, PRIOR], tree.figures[first + index, TOTAL] = (
            tape.scores[1 + index * (weighed > 0)],
            0,
        )
    to_chances(tree.figures[first : first + count, PRIOR], 1.0)
    return True


@compiled
def _promising(tree: Tree, edge: int, exploration: float) -> int:
    """A move that has not been tried is taken to be as good as those that have."""
    first, count = tree.edges[edge, FIRST], tree.edges[edge, COUNT]
    visits, total = 0, 0.0
    for child in range(first, first + count):
        visits, total = visits + tree.edges[child, VISITS], total + tree.figures[child, TOTAL]
    best, highest, doubt = first, -1e30, exploration * np.sqrt(1.0 + visits)
    for child in range(first, first + count):
        tried = tree.edges[child, VISITS]
        mean = tree.figures[child, TOTAL] / tried if tried else total / max(1, visits)
        bound = mean + doubt * (tree.figures[child, PRIOR] + 0.05 / count) / (1 + tried)
        if bound > highest:
            best, highest = child, bound
    return int(best)


@compiled
def _judge(desk: Desk, tape: Tape, tree: Tree, aim: Aim, status: int, mover: int) -> None:
    """With a mover, by the values that the network has just given. Otherwise the line has ended, well or not."""
    if judge(desk):
        for seat in range(desk.players):
            tree.scores[seat] = score_of(desk, seat)
    for seat in range(desk.players):
        head = min((seat - mover) % desk.players, HEADS - 1)
        to_come = tape.values[0, head] if mover >= 0 else result(desk, aim, status, seat)
        tree.worth[seat] = merit(desk, aim, tree.scores, seat) + to_come

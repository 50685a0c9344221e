"""Monte Carlo tree search, in which each player seeks their own reward.

Lines searched to the end are solved exactly.
"""

from __future__ import annotations

import statistics
from collections.abc import Iterator

from bailli.bots.evaluation import Evaluator
from bailli.bots.search import Searcher, Tally
from dsl.diagnostics import Faulty
from interpreter.engine import MoveCode, Position

# Positions are cached, so that their moves need not be replayed, until together they hold this many numbers.
_ROOM = 2_000_000


class _Node:
    __slots__ = ("children", "position", "proof", "tally")

    def __init__(self) -> None:
        self.children: dict[MoveCode, _Node] = {}
        self.position: Position | None = None
        self.tally: Tally | None = None
        self.proof: list[float] | None = None  # the rewards, once they are certain


class MctsBot(Searcher):
    """With secrets, it grows a tree in each sampled world as if all were known there, and averages the trees."""

    def _search(self, worlds: list[Position], evaluator: Evaluator, budget: Iterator[int]) -> int:
        if all(world.slots == worlds[0].slots for world in worlds):
            worlds = worlds[:1]  # nothing is secret just now, and one tree sees further than many
        trees = [(_Node(), world) for world in worlds]
        growing, self._room = trees[:], _ROOM
        for iteration in budget:
            root, world = growing[iteration % len(growing)]
            self._iterate(root, world, evaluator)
            if root.proof and not (growing := [tree for tree in growing if not tree[0].proof]):
                break
        if len(trees) == 1:
            return _best(*trees[0])
        values: dict[int, list[float]] = {}
        for root, _ in trees:
            for move, visits in enumerate(root.tally.visits if root.tally else ()):
                if root.tally and visits:
                    values.setdefault(move, []).append(root.tally.mean(move))
        return max(values, key=lambda move: statistics.fmean(values[move]))

    def _iterate(self, node: _Node, position: Position, evaluator: Evaluator) -> None:
        path: list[tuple[_Node, Position, int]] = []
        is_new = False
        while not (rewards := node.proof):
            if is_new or position.is_over:
                rewards = evaluator.rewards(position, len(path))
                node.proof = rewards if position.is_over else None
                break
            moves = position.moves
            if position.seat:
                node.tally = node.tally or Tally(len(moves))
                index = node.tally.select(self._picker, self._exploration)
            else:
                index = self._picker.pick(len(moves))
            path.append((node, position, index))
            if is_new := moves[index] not in node.children:
                node.children[moves[index]] = _Node()
            node = node.children[moves[index]]
            try:
                position = node.position or self._machine.play(position, moves[index])
            except Faulty:
                node.proof = evaluator.neutral
                continue
            # Most nodes are met only once.
            if not (is_new or node.position) and self._room > 0:
                node.position = position
                self._room -= len(position.slots) + 10 * len(position.moves)
        evaluator.decisions += len(path)
        for parent, position, index in reversed(path):
            if tally := parent.tally:
                tally.add(index, rewards[position.seat - 1])
                if node.proof:
                    tally.totals[index] = tally.visits[index] * node.proof[position.seat - 1]
            if node.proof:
                parent.proof = _proof(parent, position, node.proof, evaluator)
            node = parent


def _proof(node: _Node, position: Position, latest: list[float], evaluator: Evaluator) -> list[float] | None:
    """A node is certain once all its children are, or, with no scores to improve, once the mover has a win."""
    mover = position.seat - 1
    if position.seat and not evaluator.has_scores and latest[mover] == 1:
        return latest
    proofs = []
    for move in position.moves:
        if move not in node.children or not (proof := node.children[move].proof):
            return None
        proofs.append(proof)
    if position.seat:
        return max(proofs, key=lambda proof: proof[mover])
    return [statistics.fmean(column) for column in zip(*proofs, strict=True)]


def _best(root: _Node, position: Position) -> int:
    """The most tried of the uncertain moves, unless a certain one is as good."""
    tally = root.tally
    assert tally
    tried = [index for index, move in enumerate(position.moves) if move in root.children]
    certain = [index for index in tried if root.children[position.moves[index]].proof]
    uncertain = sorted(set(tried) - set(certain), key=lambda index: (tally.standing(index), index))
    return max([*certain, *uncertain[-1:]], key=tally.mean)

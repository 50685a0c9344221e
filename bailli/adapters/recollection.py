"""All that a seat has seen, in order, as an array of fixed shape: OpenSpiel's information-state tensor."""

from __future__ import annotations

import hashlib
import math
import operator

import numpy as np

from bailli.adapters.episodes import Terms
from bailli.adapters.observations import Tensor
from bailli.core.information import Recall
from dsl import limits
from dsl.diagnostics import Faulty
from interpreter.engine import Machine

_FINGERPRINT_BYTES = 4
_MOST_ENTRIES = 100_000_000
# A game is small if no line of play is longer than this, or has more ways than this to branch.
_SMALL_LENGTH, _SMALL_BRANCHING = 100, 20_000


def longest_small_game(machine: Machine) -> int:
    """The most moves that a game can have, chance's included, or 0 if it is too large to walk."""
    try:
        longest, pending = 1, [(machine.start(traced=False), 0, 1)]
        while pending:
            position, length, ways = pending.pop()
            moves = dict.fromkeys(position.moves)
            longest, ways = max(longest, length), ways * len(moves)
            if length > _SMALL_LENGTH or ways > _SMALL_BRANCHING:
                return 0
            pending += [(machine.play(position, move), length + 1, ways) for move in moves]
    except Faulty:
        return 0
    return longest


class Recollection:
    """A row for each move. Text has no fixed shape, so what a move tells besides itself is given as a fingerprint."""

    def __init__(self, terms: Terms, moves: int) -> None:
        self._terms, self._moves = terms, operator.index(moves)
        self.shapes = {
            "history.mover": (moves, 1 + terms.inner_game.engine.binding.players),
            "history.action": (moves, len(terms.actions.names)),
            "history.outcome": (moves, len(terms.outcomes.names)),
            "history.told": (moves, 8 * _FINGERPRINT_BYTES),
        }
        self.shapes = {name: shape for name, shape in self.shapes.items() if shape[1]}
        self.size = terms.encoder.size + sum(map(math.prod, self.shapes.values()))
        if not 1 <= moves <= limits.DECISIONS or self.size > _MOST_ENTRIES:
            most = min(limits.DECISIONS, _MOST_ENTRIES // sum(width for _, width in self.shapes.values()))
            raise ValueError(f"recalled_moves must be from 0 to about {most:,} in this game, not {moves}")
        program = terms.inner_game.engine.program(traced=False)
        offers = (offer for offer in program.codebook.offers if offer.number in program.entries.cases)
        self._numbers = {(offer.site.span, offer.name): offer.number for offer in offers}

    def named(self, tensor: Tensor) -> dict[str, Tensor]:
        """Views into the tensor: the parts of the observation, then those of the history."""
        parts, start = self._terms.encoder.named(tensor), self._terms.encoder.size
        for name, shape in self.shapes.items():
            parts[name] = tensor[start : (start := start + math.prod(shape))].reshape(shape)
        return parts

    def fill(self, tensor: Tensor, recall: Recall) -> None:
        """All but the observation."""
        if len(recall.moves) > self._moves:
            raise ValueError(f"this game has had {len(recall.moves)} moves, but recalled_moves is {self._moves}")
        tensor[self._terms.encoder.size :] = 0
        parts = self.named(tensor)
        for row, (seat, span, move, text) in enumerate(recall.moves):
            parts["history.mover"][row, seat] = 1
            if move:
                code = (self._numbers[span, move.action], *move.words)
                name, table = ("action", self._terms.actions) if move.seat else ("outcome", self._terms.outcomes)
                parts[f"history.{name}"][row, list(table.spelling(code))] = 1
            digest = hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:_FINGERPRINT_BYTES]
            parts["history.told"][row] = np.unpackbits(np.frombuffer(digest, np.uint8))

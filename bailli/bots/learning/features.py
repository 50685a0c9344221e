"""Put a game's features together, for all its seats."""

import numpy as np

from bailli.bots.learning.describing import Describer
from bailli.bots.learning.move_features import write_move
from bailli.bots.learning.network import Eyes
from bailli.bots.learning.position_features import write_position
from bailli.bots.learning.probes import Assembler
from bailli.bots.learning.vocabulary import Vocabulary
from interpreter.codebook import SiteKind
from interpreter.engine import Engine
from interpreter.program import Program


def eyes_for(engine: Engine, program: Program, vocabulary: Vocabulary) -> Eyes:
    """The moves get their rows first, in case the game is too large for all to have one."""
    code, offers = Assembler(), program.codebook.offers
    seats = [Describer(engine, code, vocabulary, seat) for seat in range(1, engine.binding.people + 1)]
    offered = [vocabulary.row(f"can {offer.name}") for offer in offers]
    of_moves = [
        [write_move(seen, vocabulary, offer) if offer.site.kind is SiteKind.CHOICE else 0 for offer in offers]
        for seen in seats
    ]
    entries = [[write_position(seen, program), *own] for seen, own in zip(seats, of_moves, strict=True)]
    return Eyes(code.finished(entries), np.array(offered, np.int32), code.registers)

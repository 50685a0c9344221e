"""A game as a link: its set-up, and the place of each move in the list of legal ones."""

import base64
import zlib
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from bailli.core import history
from bailli.core.errors import RulesError
from bailli.core.history import Moved, Opening
from bailli.core.inner_state import InnerState
from bailli.core.rulebook import Rulebook
from bailli.web.logic import opening
from bailli.web.logic.records import Key, Setup, people
from bailli.web.logic.refusal import Problem, Refusal
from dsl.diagnostics import Faulty
from interpreter.catalogue import translatable

_MOST_BYTES = 1_000_000
_DAMAGED = translatable("This link is damaged: part of it may have been cut off. Ask for it again, and open it whole.")
_OTHER_RULES = translatable(
    "This link was made under other rules than this page has, and its moves do not fit them. Ask for a saved game."
)


class Link(BaseModel):
    """`game` is the same in all the links of one game. `checksum` is of the moves' texts."""

    format: Literal[1]
    game: str = Field(pattern=r"^[\w-]{1,40}$")
    rules: str
    names: list[str]
    bots: list[str | None]
    options: dict[str, str]
    seed: int = Field(ge=0, lt=2**64)
    pace: float = Field(ge=0, le=5)
    seats: list[int]
    moves: list[Annotated[int, Field(ge=0)]]
    checksum: int

    @property
    def text(self) -> str:
        """Only letters and digits, which no chat program takes for markup. Compressing adds a checksum of the whole."""
        packed = zlib.compress(self.model_dump_json().encode(), 9)
        return base64.b32encode(packed).decode().rstrip("=").lower()


def link_to(state: InnerState, setup: Setup) -> Link | None:
    """For a spectator. None for a game that began from a position that a scenario set."""
    entries = state.history.entries()
    moves = [entry for entry in entries if isinstance(entry, Moved)]
    if state.opening != Opening() or len(moves) < len(entries):
        return None
    machine, places = state.game.machine, []
    position = history.begin(machine, state.opening, False, None)
    for move in moves:
        places.append(position.moves.index(move.code(position)))
        position = history.apply(machine, position, move)
    return Link(
        format=1,
        game=next(iter(setup.keys)),
        rules=_digest(state.game.rulebook),
        seed=setup.seed or 0,
        seats=[],
        moves=places,
        checksum=_checksum(state),
        **setup.model_dump(include={"names", "bots", "options", "pace"}),
    )


def read(text: str) -> Link:
    """Raises `Refusal`. A full stop or a bracket from the sentence around the link does no harm."""
    text = text.rstrip(".,;:!?)>]").upper()
    try:
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(base64.b32decode(text + "=" * (-len(text) % 8)), _MOST_BYTES)
        if unpacker.eof:
            return Link.model_validate_json(data)
    except (ValueError, zlib.error):
        pass
    raise Refusal(Problem.DAMAGED, _DAMAGED)


def replayed(link: Link, book: Rulebook) -> tuple[Setup, InnerState]:
    """Raises `Refusal`. The rules may have changed, if the moves still mean the same."""
    refusal = Refusal(Problem.DAMAGED, _OTHER_RULES if has_other_rules(link, book) else _DAMAGED)
    if len(link.bots) != len(link.names) or not {*people(link.bots)}.issuperset(link.seats):
        raise refusal
    opening.check_bots(link.bots, book.rules.strategies)
    try:
        setup, state = opening.from_form(book, link.names, link.bots, link.options, shared=True, pace=link.pace)
        for place in link.moves:
            state.take(state.position.moves[place])
    except (Faulty, RulesError, IndexError):
        raise refusal from None
    if _checksum(state) != link.checksum:
        raise refusal
    keys = {link.game: Key(seats=link.seats, is_host=True)}
    return setup.model_copy(update={"keys": keys, "seed": link.seed}), state


def has_other_rules(link: Link, book: Rulebook) -> bool:
    return link.rules != _digest(book)


def _digest(book: Rulebook) -> str:
    return book.rules.fingerprint[-8:]


def texts_of(state: InnerState) -> list[str]:
    return [entry.text for entry in state.history.entries() if isinstance(entry, Moved)]


def _checksum(state: InnerState) -> int:
    return zlib.crc32("\n".join(texts_of(state)).encode())

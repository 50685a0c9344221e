"""Moves as a person reads and types them."""

import re
import unicodedata
from collections.abc import Callable

from bailli.core.errors import IllegalMove
from bailli.core.inner_state import InnerState
from bailli.core.moves import Move, Notation
from bailli.text.vocabulary import Vocabulary
from dsl.types import Domain, required
from interpreter.engine import Machine


class MoveText:
    """`occupant` gives what stands on the space that an argument names."""

    def __init__(self, state: InnerState, words: Vocabulary, occupant: Callable[[object], str]) -> None:
        self._state, self._words, self._occupant = state, words, occupant
        machine = Machine(state.game.engine, state.game.seats, words.language)
        self._wording, self._notation = machine.wording, Notation(machine)
        self._codes = dict(zip(state.moves(), state.position.moves, strict=True))

    def spoken(self, move: Move) -> str:
        """In English, as a playthrough writes it; in another language, with its labels."""
        if self._words.language == "en":
            return str(move)
        return f"{self._wording.action(move.action)} {', '.join(self._arguments(move))}".rstrip()

    def shown(self, move: Move) -> str:
        spoken = self.spoken(move)
        standing = [text for text in map(self._occupant, move.arguments) if text and text not in spoken]
        return spoken + (f" ({', '.join(standing)})" if standing else "")

    def meant(self, typed: str) -> list[Move]:
        """The moves that these words name in full, whatever their case, accents and punctuation.

        A space may go by its number or by what stands on it. Half a move never matches, lest it be the wrong one.
        """
        wanted = _plain(typed)
        return [move for move in self._state.moves() if wanted in map(_plain, self._spellings(move))]

    def with_names(self, typed: str) -> str:
        """A move typed with labels, as a playthrough writes it. Any other word stays as it is."""
        for name, offer in self._state.position.site.offers.items():
            verb = self._wording.action(name)
            if found := re.fullmatch(rf"(?:{re.escape(verb)}|{re.escape(name)})(?: (.*))?", typed, re.IGNORECASE):
                kinds = [kind for kind in map(required, offer.types) if isinstance(kind, Domain)]
                names = {_plain(self._words.member(m)): m.name for kind in kinds for m in kind.members}
                parts = [names.get(_plain(part), part.strip()) for part in (found[1] or "").split(",")]
                return f"{name} {', '.join(parts)}".rstrip()
        return typed

    def reason(self, typed: str) -> str:
        """Why it is refused, in the language of the rules' labels, and with no secret given away."""
        try:
            with self._state.running():
                self._notation.code(self._state.position, typed, for_mover=True)
        except IllegalMove as refusal:
            return refusal.reason
        return ""

    def _arguments(self, move: Move, *, bare_numbers: bool = False) -> list[str]:
        return [
            str(value)
            if bare_numbers and isinstance(kind := required(type), Domain) and kind.shape == "track"
            else self._wording.seat(value)
            if value and required(type) is self._words.rules.player
            else self._words.constant(value, type, "")
            for value, type in self._notation.arguments(self._state.position, self._codes[move])
        ]

    def _spellings(self, move: Move) -> list[str]:
        numbered = self._arguments(move, bare_numbers=True)
        occupied = [self._occupant(argument) or text for argument, text in zip(move.arguments, numbered, strict=True)]
        lists = (self._arguments(move), numbered, occupied)
        return [
            str(move),
            *(" ".join([verb, *texts]) for verb in (move.action, self._wording.action(move.action)) for texts in lists),
        ]


def _plain(text: str) -> tuple[str, ...]:
    letters = "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
    return tuple(re.findall(r"-?\d+(?!\w)|[^\W_]+", letters.casefold()))

"""Moves as a person reads and types them."""

from collections import Counter
from collections.abc import Callable

from bailli.core.errors import IllegalMove
from bailli.core.inner_state import InnerState
from bailli.core.loose_moves import LooseMoves, Readings
from bailli.core.moves import Move, Notation
from bailli.text.refusals import ANY, Attempt, Refusals
from bailli.text.vocabulary import Vocabulary
from dsl.types import ListArgument, Pair, required
from interpreter.engine import Machine, MoveCode

_MOST_LISTS_SHOWN = 12
_MOST_EXAMPLES = 3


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

    def meant(self, typed: str) -> tuple[list[Move], bool]:
        """The legal moves that these words fit, and whether they name one in full."""
        if spoken := [move for move in self._codes if self.spoken(move) == typed]:
            return spoken, len(spoken) == 1
        found, notation = self._read(typed), self._state.game.notation
        moves = [notation.move(self._state.position, code) for code in found.legal]
        if not moves and found.illegal:
            return [move for move, code in self._codes.items() if self._extends(code, found.illegal)], False
        return moves, found.is_whole and len(moves) == 1

    def _extends(self, code: MoveCode, begun: MoveCode) -> bool:
        """Whether this move only has more items in its lists."""
        whole, part = (self._notation.arguments(self._state.position, each) for each in (code, begun))
        return code[0] == begun[0] and all(
            Counter(named) <= Counter(value) if isinstance(type, ListArgument) else named == value
            for (value, type), (named, _) in zip(whole, part, strict=True)
        )

    def summaries(self) -> dict[str, str]:
        """By action, a line to show in place of its moves, if they are many and each is one list."""
        position, lines = self._state.position, {}
        for offer in position.site.offers.values():
            if len(offer.types) != 1 or not isinstance(type := offer.types[0], ListArgument):
                continue
            lists = [self._notation.arguments(position, c)[0][0] for c in position.moves if c[0] == offer.number]
            if len(lists) > _MOST_LISTS_SHOWN:
                words, (fewest, *_, most) = self._words, sorted(map(len, lists))
                items = sorted({item for listed in lists for item in listed})
                names = ", ".join(self._wording.spoken(item, type.element) for item in items)
                count = words("{} to {}", fewest, most) if fewest < most else most
                verb = offer.name if words.language == "en" else self._wording.action(offer.name)
                lines[offer.name] = words("Type `{}`, then {} of these: {}", verb, count, names)
        return lines

    def with_names(self, typed: str) -> str:
        """An illegal move as a playthrough writes it, so that its refusal can be found. Other text stays as it is."""
        found = self._read(typed)
        if found.illegal:
            return str(self._state.game.notation.move(self._state.position, found.illegal))
        return typed

    def _read(self, typed: str) -> Readings:
        return LooseMoves(self._state.game, for_mover=True).read(self._state.position, typed)

    def reason(self, typed: str) -> str:
        """Why it is refused, in the language of the rules' labels, and with no secret given away."""
        found = self._read(typed)
        named = [move for move in self._codes if move.action in found.actions]
        if (named or found.begun) and not (found.illegal or found.legal or self._miscounts(typed)):
            if found.is_understood:
                return self._nearest(found) or self._words("no legal move fits `{}`", typed)
            examples = [f"`{self.spoken(move)}`" for move in named[:_MOST_EXAMPLES]]
            reason = self._words(
                "`{}` fits no move. Write one like {}", typed, self._wording.catalogue.listing(examples, "or")
            )
            return self._notation.suggesting(reason, typed, [*map(str, named), *map(self.spoken, named)])
        if found.illegal and (refused := Refusals(self._state, self._words).of(found.illegal)):
            return refused
        try:
            with self._state.running():
                self._notation.code(self._state.position, typed)
        except IllegalMove as refusal:
            return refusal.reason
        return ""

    def _nearest(self, found: Readings) -> str | None:
        """For a move with arguments left out."""
        wishes = [
            Attempt(offer, [ANY if value is None else value[0] for value in named]) for offer, named in found.begun
        ]
        return Refusals(self._state, self._words).nearest(wishes)

    def _miscounts(self, typed: str) -> bool:
        """Whether it gives an action too many arguments, which has a reason of its own."""
        name, _, rest = typed.partition(" ")
        offer = self._state.position.site.offers.get(name)
        if not offer or any(isinstance(required(type), ListArgument | Pair) for type in offer.types):
            return False
        return "[" not in rest and rest.count(",") >= len(offer.types)

    def _arguments(self, move: Move) -> list[str]:
        return [
            self._wording.seat(value)
            if value and required(type) is self._words.rules.player
            else self._words.constant(value, type, "")
            for value, type in self._notation.arguments(self._state.position, self._codes[move])
        ]

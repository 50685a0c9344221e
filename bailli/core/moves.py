"""Moves, and the way from their codes to their text and back."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from bailli.core.errors import IllegalMove
from dsl import limits, model
from dsl.diagnostics import Code, Diagnostic, Faulty, fault, nearest
from dsl.queries import check_query
from dsl.source import Texts, normalise
from dsl.syntax import script_tree, tree
from dsl.syntax.parser import parse_expression, parse_move
from dsl.syntax.phrases import Phrases, key_of
from dsl.types import ListArgument, Type
from interpreter import secrecy
from interpreter.catalogue import ENGLISH, translatable
from interpreter.codebook import Offer
from interpreter.engine import Machine, MoveCode, Position
from interpreter.program import compile_query
from interpreter.records import Observer

_MOST_REMEMBERED = 50_000
_MOST_QUERIES = 1000
_MOST_LISTED = 12
_UNREADABLE = translatable("`{}` cannot be read as a move")


class Move:
    """`str(move)` is its text in a playthrough. Moves with the same text are equal."""

    __slots__ = ("_action", "_arguments", "_text", "_weight")

    def __init__(self, action: str, arguments: tuple[Any, ...], text: str, weight: int = 1) -> None:
        self._action, self._arguments, self._text, self._weight = action, arguments, text, weight

    @property
    def action(self) -> str:
        return self._action

    @property
    def arguments(self) -> tuple[Any, ...]:
        """As plain data, in the form that `State.evaluate` gives."""
        return tuple(map(copy.copy, self._arguments))

    @property
    def weight(self) -> int:
        """For a chance move, the number of equally likely ways to get it. Otherwise 1."""
        return self._weight

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<bailli.Move {self._text}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Move, (self._action, self._arguments, self._text, self._weight)


class Attempt(NamedTuple):
    """A move that someone asks for: its code if it is legal, and otherwise the reason."""

    code: MoveCode | None
    reason: str = ""


def in_any_order(value: Any, type: Type) -> Any:
    """An argument, in a form that is the same for each order of a list."""
    return tuple(sorted(value)) if isinstance(type, ListArgument) else value


class Notation:
    """Turns one game's move codes into `Move`s, and moves or their text back into codes."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._known: dict[tuple[bool, MoveCode], Move] = {}
        self._codes: dict[tuple[Offer | None, str], MoveCode] = {}
        self._queries: dict[str, Query] = {}
        self.seat_phrases = Phrases.of(key_of(name) for name in machine.wording.seats if not name.isidentifier())

    # From codes

    def moves(self, position: Position) -> list[Move]:
        if position.seat:
            known, traced = self._known, position.program.traced
            return [known.get((traced, code)) or self.move(position, code) for code in position.moves]
        return [self._made(position, code, weight) for code, weight in Counter(position.moves).items()]

    def move(self, position: Position, code: MoveCode) -> Move:
        if move := self._known.get((position.program.traced, code)):
            return move
        move = self._known[position.program.traced, code] = self._made(position, code, 1)
        return move

    def _made(self, position: Position, code: MoveCode, weight: int) -> Move:
        offer, wording = position.offer(code), self._machine.wording
        values = self.values(offer.types, code[1:])
        text = f"{offer.name} {', '.join(wording.written(*value) for value in values)}".rstrip()
        if len(self._codes) > _MOST_REMEMBERED:
            self._known, self._codes = {}, {}
        self._codes[offer, text] = code
        return Move(offer.name, tuple(wording.data(*value) for value in values), text, weight)

    def arguments(self, position: Position, code: MoveCode) -> list[tuple[Any, Type]]:
        return self.values(position.offer(code).types, code[1:])

    def values(self, types: Sequence[Type], words: Sequence[int]) -> list[tuple[Any, Type]]:
        return self._machine.engine.layout.decode_each(words, types)

    # To codes

    def code(self, position: Position, move: Move | str) -> MoveCode:
        """The code of a legal move; raises `IllegalMove` for any other, with a reason that keeps every secret."""
        if isinstance(move, Move):
            code = self._codes.get((position.site.offers.get(move.action), str(move)))
            if code and code in position.moves:
                return code
        elif not isinstance(move, str):
            raise TypeError(f"a move is a bailli.Move or its text, not {type(move).__name__}")
        text = normalise(str(move)).strip()
        if code := self._listed(position, text):
            return code
        try:
            parsed, texts = parse_move(text, "<move>", self.seat_phrases.join), Texts({"<move>": text})
            attempt = self.attempt(position, parsed, texts, in_script=False)
        except Faulty as error:
            first = error.diagnostics[0]
            if first.file != "<move>":
                raise
            attempt = Attempt(None, self._unreadable(position, text, first))
        if attempt.code is None:
            raise IllegalMove(text, attempt.reason)
        return attempt.code

    def _listed(self, position: Position, text: str) -> MoveCode | None:
        return next((code for code in position.moves if str(self.move(position, code)) == text), None)

    def attempt(
        self,
        position: Position,
        move: script_tree.Move,
        texts: Texts,
        observer: Observer | None = None,
        *,
        in_script: bool = True,
    ) -> Attempt:
        """Raises `Faulty` if the arguments make no sense for the action.

        Only a playthrough's arguments and reasons may read secrets.
        """
        wording = self._machine.wording
        if position.is_over:
            return Attempt(None, wording.phrase("the game is over"))
        if code := self._listed(position, texts.quote(move.span)):
            return Attempt(code)
        name, offers = move.name.text, position.site.offers
        if name not in offers:
            return Attempt(None, self.not_on_offer(name, position))
        offer = offers[name]
        if len(move.arguments) != len(offer.types):
            message, hint = self._wrong_count(position, offer, len(move.arguments))
            if not in_script:
                return Attempt(None, f"{message} ({hint})")
            raise fault(move.span, Code.ARGUMENTS, message, hint).quoting(texts)
        values = []
        for node, type in zip(move.arguments, offer.types, strict=True):
            query = None if in_script else self.query(node, texts, type)
            if query and secrecy.reads_a_secret(query.value, self._machine.rules, position.seat):
                quoted = texts.quote(node.span)
                return Attempt(None, wording.phrase("`{}` reads what the player to move may not see", quoted))
            values.append((query.ask(position) if query else self.evaluate(position, node, texts, type))[0])
        if (code := self.encoded(position, offer, values)) is None:
            return Attempt(None, wording.phrase("it names too many things at once"))
        if code in position.moves:
            return Attempt(code)
        if in_script:
            return Attempt(None, self._machine.refusal(position, code, observer))
        reason = secrecy.refusal_for_mover(self._machine, position, code)
        return Attempt(None, reason or wording.phrase("it is not legal now, and the reason could give a secret away"))

    def encoded(self, position: Position, offer: Offer, values: Sequence[Any]) -> MoveCode | None:
        """A list may be in any order that fits only one legal move. None if a list is longer than a move can hold."""
        typed, layout = list(zip(values, offer.types, strict=True)), self._machine.engine.layout
        lists = [(value, type) for value, type in typed if isinstance(type, ListArgument)]
        if any(len(value) > type.most for value, type in lists):
            return None
        code = (offer.number, *(word for value, type in typed for word in layout.encode(value, type)))
        if not lists or code in position.moves:
            return code
        wanted, others = (
            [in_any_order(*each) for each in typed],
            (other for other in position.moves if other[0] == code[0]),
        )
        alike = [
            o for o in others if [in_any_order(value, type) for value, type in self.arguments(position, o)] == wanted
        ]
        return alike[0] if len(alike) == 1 else code

    # Refusals

    def _verb(self, action: str) -> str:
        """As the list of moves shows it: by name in English, and otherwise by label."""
        wording = self._machine.wording
        return action if wording.language == ENGLISH else wording.action(action)

    def not_on_offer(self, name: str, position: Position) -> str:
        catalogue, verbs = self._machine.wording.catalogue, list(map(self._verb, position.site.offers))
        listed = catalogue.listing([f"`{verb}`" for verb in verbs], most=_MOST_LISTED)
        return self.suggesting(
            catalogue.phrase("`{}` is not on offer now, only {}", self._verb(name), listed), name, verbs
        )

    def _wrong_count(self, position: Position, offer: Offer, given: int) -> tuple[str, str]:
        """A message and a hint."""
        catalogue, wanted = self._machine.wording.catalogue, len(offer.types)
        message = catalogue.plural_phrase(
            "`{}` takes {} argument, not {}",
            "`{}` takes {} arguments, not {}",
            wanted,
            self._verb(offer.name),
            wanted,
            given,
        )
        return message, self.examples(position, offer.name)

    def examples(self, position: Position, action: str) -> str:
        """A hint on how to write the action's moves."""
        catalogue = self._machine.wording.catalogue
        if legal := [f"`{move}`" for move in self.moves(position) if move.action == action]:
            return catalogue.phrase("write {}", catalogue.listing(legal, "or", _MOST_LISTED))
        return catalogue.phrase("arguments are separated by commas")

    def _unreadable(self, position: Position, text: str, problem: Diagnostic) -> str:
        """The compiler explains itself only in English, so other languages get a general reason."""
        catalogue = self._machine.wording.catalogue
        if catalogue.translates(_UNREADABLE):
            return self.suggesting(catalogue.phrase(_UNREADABLE, text), text, map(str, self.moves(position)))
        return f"{problem.message} ({problem.hint})" if problem.hint else problem.message

    def suggesting(self, reason: str, typed: str, known: Iterable[str]) -> str:
        near = nearest(typed, known)
        return self._machine.wording.phrase("{} (did you mean `{}`?)", reason, near) if near else reason

    # Expressions

    def evaluate(
        self, position: Position, node: tree.Expr, texts: Texts, wanted: Type | None = None
    ) -> tuple[Any, Type]:
        key = repr(node.to_json(spans=False)), wanted, tuple(self._machine.wording.seats)
        with suppress(Faulty):
            return self._machine.engine.remembered(key, lambda: self.query(node, texts, wanted)).ask(position)
        # The one that was remembered may stand elsewhere, and the error must point here.
        return self.query(node, texts, wanted).ask(position)

    def typed_query(self, text: str) -> Query:
        """Bots ask the same few expressions of many states, so these are kept."""
        if (query := self._queries.get(text)) is None:
            texts = Texts({"<expression>": normalise(text)})
            try:
                node = parse_expression(texts.files["<expression>"], "<expression>", self.seat_phrases.join)
                query = self.query(node, texts)
            except Faulty as error:
                raise error.quoting(texts) from None
            if len(self._queries) > _MOST_QUERIES:
                self._queries = {}
            self._queries[text] = query
        return query

    def query(self, node: tree.Expr, texts: Texts, wanted: Type | None = None) -> Query:
        return Query(self._machine, node, texts, wanted)


class Query:
    """An expression, checked and compiled once against a game. `me` is the player to move."""

    def __init__(self, machine: Machine, node: tree.Expr, texts: Texts, wanted: Type | None) -> None:
        self._machine, self._texts = machine, machine.rules.texts.plus(texts)
        with limits.room_to_recurse():
            self.value: model.Expr = check_query(node, wanted, machine.rules, machine.wording.seats, self._texts)
        try:
            self._snippet = compile_query(machine.engine.layout, [self.value])
        except Faulty as error:
            raise error.quoting(self._texts) from None

    @property
    def needs_me(self) -> bool:
        return self._machine.rules.me in self.value.free

    def ask(self, position: Position) -> tuple[Any, Type]:
        if self.needs_me and not position.seat:
            problem = fault(
                self.value.span,
                Code.NOBODY_ACTS,
                "this needs `me`, but no player is to move",
                "name the seat",
            )
            raise problem.quoting(self._texts)
        ((_, (value,)),) = self._machine.ask(self._snippet, position.slots, [position.seat or 1], self._texts)
        return value, self.value.type

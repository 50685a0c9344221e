"""Read a move as a person writes it: by labels, in any case, with a space named by its number or by what stands on
it, and with arguments left out. The terminal and playthroughs both read moves here."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any

from bailli.core.inner_game import InnerGame
from bailli.core.move_words import MoveWords
from bailli.core.moves import in_any_order
from dsl.diagnostics import Faulty
from dsl.source import Texts
from dsl.spellings import Spellings
from dsl.syntax import script_tree, tree
from dsl.syntax.parser import parse_move
from dsl.syntax.phrases import key_of
from dsl.syntax.script_tree import BUILT_IN_MOVES
from dsl.types import ListArgument, Type
from interpreter import secrecy
from interpreter.catalogue import languages
from interpreter.codebook import Offer
from interpreter.engine import MoveCode, Position
from interpreter.wording import Wording

_MOST_WORDS = 40
_MOST_READINGS = 1000
_FILE = "<move>"
# A word as `key_of` finds it, but with its accents and its place.
_WORD = re.compile(r"(?<![\w)\]])[-\u2212]\d+(?!\w)|[^\W_]+")
_DASH_AS_MINUS = re.compile(r"(?<!\w)[\u2010-\u2015\u2212](?=\d)")
_ARITHMETIC = re.compile(r"[+*/%]| - |\d\.\d")

Arguments = tuple[Sequence[Any] | None, ...]
"""For each parameter, the values that the text may mean; None if it is left out."""


@dataclass
class Readings:
    """What a text may mean at one position."""

    actions: list[str] = field(default_factory=list)  # that its first words name, on offer or not
    legal: list[MoveCode] = field(default_factory=list)
    illegal: MoveCode | None = None  # a move that it names in full
    begun: list[tuple[Offer, Arguments]] = field(default_factory=list)  # those that it names in part
    is_understood: bool = False  # its words fit an action on offer, though perhaps no legal move
    is_whole: bool = False  # it leaves no argument out
    absent: str = ""  # a member that it names for a space, and that stands on none


class LooseMoves:
    """A reader `for_mover` uses nothing that the player to move may not see."""

    def __init__(self, game: InnerGame, *, for_mover: bool = False) -> None:
        self._game, self._for_mover = game, for_mover
        self._spellings: Spellings = game.rulebook.spellings
        self._words = MoveWords(game, for_mover=for_mover)
        rules = game.rules
        self._actions = {r.name for r in rules.all_routines if r.word == "action"} | set(rules.removed_actions)
        wordings = (Wording(game.engine.binding, game.seats, code) for code in languages())
        self._built_in = {
            key_of(verb): name for w in wordings for name in BUILT_IN_MOVES for verb in w.typed_verbs(name)
        }

    def actions(self, text: str) -> list[str]:
        """The actions that the text may start with."""
        return [*dict.fromkeys(name for names, _ in self._verbs(text, self._actions) for name in names)]

    def read(self, position: Position, text: str) -> Readings:
        """A real name comes before a label. Where only one action is on offer, the text need not name it."""
        text = _DASH_AS_MINUS.sub("-", text)
        found = Readings(self.actions(text))
        for names, rest in () if position.is_over else self._verbs(text, position.site.offers):
            for offer in filter(None, map(position.site.offers.get, names)):
                self._read_arguments(position, offer, rest, found)
            if found.is_understood:
                break
        offers = [offer for offer in position.site.offers.values() if offer.name != "skip"] if position.moves else []
        if not found.actions and len(offers) == 1 and 0 < len(key_of(text)) <= _MOST_WORDS:
            self._read_arguments(position, offers[0], text, found)
        found.legal = self._words.without_twins(position, found.legal)
        return found

    def _verbs(self, text: str, offered: Collection[str] = ()) -> Iterator[tuple[list[str], str]]:
        """The actions that its first words may name, with the rest of it. The best come first.

        A word that is an action's name may also be the label of another. That other comes second, and only if the
        first is on offer: otherwise a move that should be refused would be played.
        """
        words = list(islice(_WORD.finditer(text), _MOST_WORDS + 1))
        for word in reversed(words if len(words) <= _MOST_WORDS else []):
            verb, rest = text[: word.end()], text[word.end() :]
            key = key_of(verb)
            every = [name for name in self._spellings.all_names(verb) if name in self._actions]
            every += [self._built_in[key]] if key in self._built_in else []
            best = self._spellings.names(verb, self._actions)
            real = [name for name in every if key_of(name) == key and (name in best or name in BUILT_IN_MOVES)]
            others = [name for name in every if name not in (real or best)]
            is_taken = real and not any(name in offered for name in real)
            yield from ((names, rest) for names in (real or best, [] if is_taken else others) if names)

    def _read_arguments(self, position: Position, offer: Offer, text: str, found: Readings) -> None:
        words = list(_WORD.finditer(text))

        def in_words(start: int, end: int, type: Type) -> Sequence[Any]:
            if start and re.search(r"[+*/%]|^\.$", text[words[start - 1].end() : words[start].start()]):
                return []  # these signs join, and never part two arguments
            written = text[words[start].start() : words[end - 1].end()]
            if isinstance(type, ListArgument):
                return lists_in(start, end, type)
            values = self._words.values(position, type, written)
            found.absent = found.absent or ("" if values else self._words.absent(type, written))
            return values

        @functools.cache
        def lists_in(start: int, end: int, type: ListArgument) -> list[tuple[int, ...]]:
            """Its items follow one another, and `and` may stand between them."""
            lists: list[tuple[int, ...]] = []
            for stop in range(start + 1, end + 1):
                if items := [item for item in in_words(start, stop, type.element) if item is not None]:
                    rest = stop + (stop + 1 < end and self._words.is_and(words[stop][0]))
                    tails = lists_in(rest, end, type) if stop < end else [()]
                    lists += (
                        tuple(sorted((item, *tail))) for item, tail in islice(product(items, tails), _MOST_READINGS)
                    )
            return list(dict.fromkeys(lists))[:_MOST_READINGS]

        readings = list(islice(_readings(offer.types, len(words), in_words), _MOST_READINGS))
        if not readings or _ARITHMETIC.search(text):
            computed = self._as_expressions(position, offer, text)
            readings = computed if not readings or any(None not in reading for reading in computed) else readings
        whole = [reading for reading in readings if None not in reading]
        found.is_understood |= bool(readings)
        found.is_whole |= bool(whole)
        found.begun += [(offer, reading) for reading in readings[:1] if not whole]
        notation = self._game.notation
        for code in dict.fromkeys(code for code in position.moves if code[0] == offer.number) if readings else ():
            values = [in_any_order(*argument) for argument in notation.arguments(position, code)]
            if any(all(r is None or v in r for r, v in zip(each, values, strict=True)) for each in whole or readings):
                found.legal.append(code)
        for first in islice(product(*filter(None, whole[0])), 1) if whole and not found.illegal else ():
            found.illegal = notation.encoded(position, offer, first)

    def _as_expressions(self, position: Position, offer: Offer, text: str) -> list[Arguments]:
        """The arguments as a rule file would write them, but perhaps with labels."""
        notation, line = self._game.notation, f"_ {text.strip()}"
        try:
            move = parse_move(line, _FILE, self._game.join_names)
        except Faulty:
            return []
        texts = Texts({_FILE: line})

        def value_of(start: int, end: int, type: Type) -> Sequence[Any]:
            def query(holder: script_tree.Expect) -> Any:
                return notation.query(holder.condition, texts, type)

            with suppress(Faulty):
                written: tree.Expr = move.arguments[start]
                holder = script_tree.Expect(span=written.span, condition=written)
                asked = query(self._game.with_names(holder, query))
                is_secret = self._for_mover and secrecy.reads_a_secret(asked.value, self._game.rules, position.seat)
                return [] if is_secret else [in_any_order(asked.ask(position)[0], type)]
            return []

        return list(islice(_readings(offer.types, len(move.arguments), value_of, longest=1), _MOST_READINGS))


def _readings(
    types: Sequence[Type], pieces: int, values: Callable[[int, int, Type], Sequence[Any]], longest: int = _MOST_WORDS
) -> Iterator[Arguments]:
    """Every way to share out the pieces of a text among the parameters, in their order."""
    known: dict[tuple[int, int, int], Sequence[Any]] = {}
    fruitless: set[tuple[int, int]] = set()

    def from_here(index: int, start: int) -> Iterator[Arguments]:
        if index == len(types):
            yield from [()] if start == pieces else ()
            return
        if (index, start) in fruitless:
            return
        fruitless.add((index, start))
        for end in reversed(range(start, min(pieces, start + longest) + 1)):
            if end > start and (index, start, end) not in known:
                known[index, start, end] = values(start, end, types[index])
            if end == start or known[index, start, end]:
                for rest in from_here(index + 1, end):
                    fruitless.discard((index, start))
                    yield (known[index, start, end] if end > start else None, *rest)

    return from_here(0, 0)

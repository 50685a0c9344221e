"""What is printed on a card, a tile or a space."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from bailli.documents.cards.copies import COPY_FIELDS
from bailli.scene import colours
from bailli.scene.palette import Drawing, Palette
from bailli.scene.roles import constant_fields
from bailli.text.code import CODE
from bailli.text.members import field_title
from bailli.text.vocabulary import capitalised, is_blank, unbroken
from dsl import model
from dsl.looks import Named
from dsl.source import printable
from dsl.types import FLAG, NUMBER, Domain

_HEADING = re.compile(r"[^:.“«⟦]{1,28}:(?= |$)")
_MOST_SLOTS = 30


class Run(NamedTuple):
    """A stretch of a line. A disc or a block is a token of that colour, with the text as its symbol."""

    style: Literal["plain", "bold", "code", "disc", "block"]
    text: str
    colour: str = ""


Line = tuple[Run, ...]


class Face(NamedTuple):
    """`picture` is the name of one of ours, and `file` the path of the designer's. Equal faces print alike."""

    name: str
    lines: tuple[Line, ...] = ()
    colour: str | None = None
    picture: str | None = None
    file: str | None = None
    emblem: str | None = None
    cells: tuple[tuple[int, int], ...] = ()
    border: tuple[tuple[str, str], ...] = ()  # the colour and the symbol of each stretch
    sides: int = 0
    slots: int = 0

    @property
    def text(self) -> str:
        lines = ("".join(run.text for run in line if not run.colour) for line in self.lines)
        return "\n".join(" ".join(line.split()) for line in lines)


class Faces:
    def __init__(self, palette: Palette) -> None:
        self._palette, self._icons = palette, palette.icons
        units = sorted((word for word in self._icons if len(word) > 1), key=len, reverse=True)
        signs = [word for word in self._icons if len(word) == 1]
        self._tokens = re.compile(f"(?<=\\d\\s)(?:{_any_of(units)})\\b|{_any_of(signs)}")

    def of_member(self, value: int, domain: Domain, *, slots: int = 0) -> Face:
        palette = self._palette
        drawn, name = palette.face(value, domain), palette.member_name(value, domain)
        picture = palette.hint(name, "picture")
        words, firsts = palette.vocabulary, list(self._first_values(value, domain))
        facts = [words("{}: {}", field_title(words, var), words.constant(first, var.type)) for var, first in firsts]
        sorted_by = (first for var, first in firsts if isinstance(var.type, Domain) and var.type.word == "enum")
        return Face(
            printable(capitalised(self._name(value, domain, drawn))),
            self.lines([*facts, *self._rules(value, domain)]),
            drawn["colour"] or next((colours.nth(colours.PALE, first - 1) for first in sorted_by), None),
            picture if isinstance(picture, Named) else None,
            None if isinstance(picture, Named) else picture,
            drawn["symbol"] or self._borrowed_symbol(value, domain),
            tuple((row, column) for row, column in drawn["cells"]),
            tuple((edge["colour"], edge["symbol"]) for edge in drawn["border"]),
            drawn["sides"],
            min(slots, _MOST_SLOTS),
        )

    def _name(self, value: int, domain: Domain, drawn: Drawing) -> str:
        """Copies share one."""
        member = (domain.parent or domain).members[value - 1] if domain.members else None
        return self._palette.vocabulary.member(member) if member and member.copy_of else str(drawn["name"])

    def _rules(self, value: int, domain: Domain) -> Iterator[str]:
        needless = {*COPY_FIELDS, *self._palette.drawn_fields(domain), self._palette.hint(domain.name, "copies", "")}
        for words in self._palette.told(value, domain):
            if words.field not in needless:
                yield from words.in_full or [words.line]
        # A blank goes without saying, unless the other cards say something else.
        for field in constant_fields(domain):
            is_shown = field.name not in needless and not self._palette.hint(field.name, "omit")
            if is_shown and field.type in (NUMBER, FLAG) and _is_an_exception(field, value):
                vocabulary = self._palette.vocabulary
                yield vocabulary("{}: {}", field_title(vocabulary, field), vocabulary.constant(0, field.type))

    def _first_values(self, value: int, domain: Domain) -> Iterator[tuple[model.Storage, Any]]:
        """Of the vars that differ from one member to another at the start."""
        hint = self._palette.hint
        for var in domain.fields.values():
            is_shown = not (hint(var.name, "omit") or hint(var.name, "supply"))
            if isinstance(var, model.Storage) and var.initial_by_member and is_shown:
                first = self._palette.binding.first_value(var, value)
                yield from [(var, first)] * (not is_blank(first, var.type))

    def _borrowed_symbol(self, value: int, domain: Domain) -> str | None:
        """That of a field's value, as a card has that of its suit."""
        palette = self._palette
        held = (
            palette.member_name(n, of) for _, n, of in palette.constants(value, domain) if n and isinstance(of, Domain)
        )
        return next(filter(None, (palette.hint(name, "symbol") for name in held)), None)

    def lines(self, texts: Iterable[str]) -> tuple[Line, ...]:
        return tuple(tuple(run for run in self._runs(printable(text)) if run.text) for text in texts)

    def _runs(self, text: str) -> Iterator[Run]:
        if heading := _HEADING.match(text):
            yield Run("bold", unbroken(heading[0]))
            text = text[heading.end() :]
        for index, part in enumerate(CODE.split(text)):
            yield from [Run("code", part)] if index % 2 else self._with_tokens(part)

    def _with_tokens(self, text: str) -> Iterator[Run]:
        """A resource's name keeps its place beside its token, since paper cannot be pointed at."""
        done = 0
        for found in self._tokens.finditer(text):
            token = self._icons[found[0]]
            yield Run("plain", unbroken(text[done : found.start()]))
            yield Run("block" if token["shape"] == "block" else "disc", token["symbol"], token["colour"])
            done = found.start() if len(found[0]) > 1 else found.end()
        yield Run("plain", unbroken(text[done:]))


def _is_an_exception(field: model.Field, member: int) -> bool:
    """Whether the member sets it to zero or no, and its default is some other plain value."""
    own, usual = (node and model.unconverted(node) for node in (field.by_member.get(member), field.default))
    return isinstance(own, model.Constant) and isinstance(usual, model.Constant) and not own.value and bool(usual.value)


def _any_of(texts: list[str]) -> str:
    return "|".join(map(re.escape, texts)) or "(?!)"

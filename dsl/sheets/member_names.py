"""Give each row's member a name. A cell that is not one word is its label, and the name is made from that."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from dsl.diagnostics import Code, Diagnostic, fault
from dsl.source import Span
from dsl.spellings import WORDS_OF_THE_LANGUAGE, Spellings, ambiguous
from dsl.syntax import tree
from dsl.syntax.grammar import RESERVED

_ASIDE = "if the row is no member, put `#` at its start"
_LONGEST_NAME = 100


def is_plain(text: str) -> bool:
    return text.isidentifier() and text not in RESERVED


def _in_letters(text: str) -> str:
    letters = re.sub(r"(?<=\w)['\u2019](?=s\b)", "", text[:_LONGEST_NAME].lower())
    return "_".join("".join(c if f"a{c}".isidentifier() else " " for c in letters).replace("_", " ").split())


@dataclass(frozen=True)
class Namer:
    """`replaced` are the members that the sheet stands in for, with their labels.

    With `by_label`, a cell may name one of those by any of its labels.
    With `always_label`, even a cell of one word is a label, as under the title "Title".
    """

    kind: str
    spellings: Spellings | None
    replaced: Mapping[str, tree.Text | None]
    by_label: bool
    always_label: bool

    def name_and_label(self, text: str, at: Span) -> tuple[tree.Name, tree.Text | None]:
        text = " ".join(text.split())
        if not text:
            raise fault(at, Code.SHEET, "this row has no name", f"give it one; {_ASIDE}")
        if self.by_label and text not in self.replaced and (found := self._replaced_by(text)):
            if len(found) > 1:
                raise ambiguous(text, found, at)
            return tree.Name(span=at, text=found[0]), self.replaced[found[0]]
        if is_plain(text) and not self.always_label:
            return tree.Name(span=at, text=text), None
        name = self._made_from(text)
        if not name:
            raise fault(at, Code.SHEET, "no name can be made from this cell", f"put a word in it; {_ASIDE}")
        return tree.Name(span=at, text=name), None if name == text else tree.Text(span=at, text=text)

    def doubt(self, text: str, at: Span) -> Diagnostic | None:
        """Among plain names, a label of a replaced member is the name of a new one."""
        if self.by_label or text in self.replaced or not (found := self._replaced_by(text)):
            return None
        message = f"this makes a new member `{text}`, and does not stand for `{found[0]}`"
        return Diagnostic(at, Code.DOUBTFUL_CELL, message, f"to keep the member, write `{found[0]}`")

    def of_end(self, text: str) -> str:
        """The name of the space that a cell names, as far as it can be told before every sheet is read."""
        found = self.spellings.names(text, self.spellings.values) if self.spellings else []
        return found[0] if found else text if is_plain(text) else _in_letters(text)

    def _replaced_by(self, text: str) -> list[str]:
        return self.spellings.names(text, self.replaced) if self.spellings else []

    def _made_from(self, text: str) -> str:
        """It starts with the kind if it could not otherwise be a member's name."""
        if not self.spellings:
            return ""
        name = _in_letters(text)
        is_taken = name in self.spellings.values and name not in self.spellings.members.get(self.kind, ())
        return (
            name
            if not name or (is_plain(name) and not is_taken and name not in WORDS_OF_THE_LANGUAGE)
            else f"{self.kind}_{name}"
        )

"""Where no plain sentence can be made of a value, show the rule itself. Texts hold it between two marks."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from bailli.text.constants import OPEN, Term, Terms, bare
from bailli.text.source_text import without_comments
from dsl import model
from dsl.source import Span
from dsl.types import FLAG

if TYPE_CHECKING:
    from bailli.text.values import Values

_OPENS, _CLOSES = "⟦", "⟧"
CODE = re.compile(f"{_OPENS}([^{_OPENS}{_CLOSES}]*){_CLOSES}")
_LONGEST_PLAIN = 110  # letters
_NESTED = re.compile(r"\([^()]*[^\W\d][^()]*\(")  # a bracket within words in brackets; sums may nest
_MOST_OF_A_KIND = 2  # of brackets, and of the quotation marks that stand in for articles
_TANGLED = re.compile(r" mod | #\d|\bnumber the |\(whether |( where | for each | for some | for every | of ).*\1.*\1")


def has_code(text: str) -> bool:
    return _OPENS in text


def with_backticks(text: str) -> str:
    return CODE.sub(r"`\1`", text)


class Code:
    """`shown` has the rules that were shown as they are written, by their places."""

    def __init__(self, values: "Values") -> None:
        self._values, self._words = values, values.words
        self.is_inside = False  # a value whose words are being made
        self.shown: dict[Span, str] = {}

    def unless_plain(self, node: model.Expr, terms: Terms, tell: Callable[[], Term], *, holds: bool = True) -> Term:
        """Only a whole value is judged, since words around scraps of code would be the worst of both."""
        if self.is_inside:
            return tell()
        values, self.is_inside = self._values, True
        mentioned = len(values.mentioned)
        try:
            term = tell()
        finally:
            self.is_inside = False
        whole = bare(node)
        is_named = isinstance(whole, model.LocalValue | model.Every)
        is_glossed = isinstance(whole, model.Use) and whole.formula in self._words.glossary.by_rule
        if is_named or is_glossed or term.value is not OPEN or self._is_plain(term.text):
            return term
        while len(values.mentioned) > mentioned:
            values.mentioned.popitem()
        if isinstance(whole, model.Use) and self._is_plain((named := self._by_name(whole, terms, holds)).text):
            return named
        return self.term(whole, terms, holds=holds)

    def _by_name(self, node: model.Use, terms: Terms, holds: bool) -> Term:
        name = self._values.by_name(node, terms)
        return self._values.conditions.named(name.tight, holds) if node.type is FLAG else name

    def _is_plain(self, text: str) -> bool:
        is_crowded = max(text.count("("), text.count(self._words("“"))) > _MOST_OF_A_KIND + (self._words("“") in text)
        is_tangled = len(text) > _LONGEST_PLAIN or is_crowded or _NESTED.search(text) or _TANGLED.search(text)
        return not (is_tangled or has_code(text) or self._words.catalogue.is_faulty(text))

    def term(self, node: model.Expr, terms: Terms, *, holds: bool = True) -> Term:
        for part in node.walk():
            if isinstance(part, model.Use) and part.formula.name != "original":
                self._values.mentioned[part.formula] = None
        text = self._written(node, terms) if holds else f"not {self.operand(node, terms)}"
        self.shown[node.span] = _OPENS + text.replace(_OPENS, "[").replace(_CLOSES, "]") + _CLOSES
        return Term(self.shown[node.span])

    def operand(self, node: model.Expr, terms: Terms) -> str:
        """In brackets, unless it holds together."""
        node = bare(node)
        if isinstance(node, model.LocalValue):
            return terms[node.local].code or node.local.name if node.local in terms else node.local.name
        text = self._written(node, terms)
        is_whole = isinstance(node, model.Read | model.Use | model.Generator) or " " not in text
        return text if is_whole else f"({text})"

    def _written(self, node: model.Expr, terms: Terms) -> str:
        """With what its local names stand for here."""
        text = " ".join(line.strip() for line in without_comments(self._words.rules.texts.lines(node.span)))
        text = text.replace("( ", "(").replace(" )", ")")
        codes = {local.name: terms[local].code for local in node.free if local in terms and terms[local].code}
        text = re.sub(r"(?<![\w.])\w+", lambda word: codes.get(word[0], word[0]), text)
        return f"({text})" if isinstance(node, model.Generator) else text

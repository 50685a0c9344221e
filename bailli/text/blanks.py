"""Fill in the blanks of a gloss from the rules that they name."""

import re
from typing import TYPE_CHECKING

from bailli.text.code import has_code
from bailli.text.constants import OPEN, Term, Terms
from bailli.text.glosses import BLANK, Gloss
from bailli.text.seals import Rule
from dsl import model
from dsl.types import FLAG, Domain

if TYPE_CHECKING:
    from bailli.text.values import Values

_LONGEST_INSERTED = 160  # letters
_OBVIOUS = ("me", "this")
_ASIDE = re.compile(r" ?\([^()]*\)")


class Filler:
    """`covered` gathers all that the glosses in use have vouched for."""

    def __init__(self, values: "Values") -> None:
        self._values, self._words = values, values.words
        self._inserted: dict[object, Term] = {}
        self.covered: set[object] = set()

    def gloss(self, rule: Rule) -> Gloss | None:
        if gloss := self._words.glossary.by_rule.get(rule):
            self.covered |= gloss.reach.covered
            self._values.mentioned |= dict.fromkeys(gloss.reach.apart)
        return gloss

    def brief(self, rule: model.Routine | model.Define, terms: Terms) -> str | None:
        """The first line of its gloss. Further lines are details, which need an entry of their own."""
        if not (gloss := self.gloss(rule)):
            return None
        if len(gloss.lines) > 1:
            self._values.mentioned[rule] = None
        return self.line(gloss, gloss.lines[0], terms)

    def call(self, rule: model.Routine | model.Define, arguments: list[model.Expr], terms: Terms) -> str:
        """The first line of its gloss, then any argument that this leaves unsaid and that is not "you" or "this"."""
        values, gloss = self._values, self._words.glossary.by_rule[rule]
        parameters = rule.parameters if isinstance(rule, model.Define) else [each.local for each in rule.parameters]
        text = self.brief(rule, values.passed(parameters, arguments, terms)) or ""
        shown = (blank.meaning for blank in gloss.blanks_in(gloss.lines[0]))
        said = {local for value in shown if isinstance(value, model.Expr) for local in value.free}
        unsaid = [value for local, value in zip(parameters, arguments, strict=True) if local not in said]
        unsaid = [value for value in unsaid if self._words.rules.texts.quote(value.span) not in _OBVIOUS]
        return text and values.called(text, unsaid, terms)

    def line(self, gloss: Gloss, line: str, terms: Terms) -> str:
        """Empty if it names a condition that never holds, or only requires one that always does.

        Words in round brackets go if a blank among them is none.
        """
        for aside in _ASIDE.findall(line):
            if any(self._term(blank, terms).value is None for blank in gloss.blanks_in(aside)):
                line = line.replace(aside, "")
        blanks = gloss.blanks_in(line)
        values = [self._term(blank, terms).value for blank in blanks]
        is_idle = len(blanks) == 1 and values[0] is True and BLANK.sub("", line) == self._words("only if {}", "")
        if is_idle or any(value is False for value in values):
            return ""
        texts = (self._text(blank, terms) for blank in blanks)
        return self._words.catalogue.contracted(BLANK.sub(lambda _: next(texts), line))

    def _text(self, blank: model.Blank, terms: Terms) -> str:
        term = self._term(blank, terms)
        return self._values.amounts.counted(term, blank.noun) if blank.noun else term.text

    def _term(self, blank: model.Blank, terms: Terms) -> Term:
        meaning, values = blank.meaning, self._values
        if isinstance(meaning, model.Expr):
            is_a_test = meaning.type is FLAG and not isinstance(meaning, model.LocalValue)
            return values.condition(meaning, terms) if is_a_test else values.term(meaning, terms)
        if isinstance(meaning, Domain):
            return Term(self._words("; ").join(dict.fromkeys(map(self._words.member, meaning.members))))
        if meaning not in self._inserted:
            # Until it is known, a gloss that leads back here gets the bare name.
            self._inserted[meaning] = name = Term(self._words("“{}”", self._words.part(meaning.name)))
            term = self._told(meaning)
            if term is None or len(term.text) > _LONGEST_INSERTED:
                self._values.mentioned[meaning] = None
            self._inserted[meaning] = term if term and len(term.text) <= _LONGEST_INSERTED else name
        return self._inserted[meaning]

    def _told(self, meaning: model.Routine | model.Define | model.Option | model.Thresholds) -> Term | None:
        values = self._values
        match meaning:
            case model.Option():
                return values.term(model.OptionValue(meaning.type, meaning.span, meaning), {})
            case model.Routine() if (brief := self.brief(meaning, {})) is not None:
                return Term(brief)
            case model.Define(value=value) if value:
                terms = values.declare_all(meaning.parameters)
                fixed, brief = values.constants.value(value, terms), self.brief(meaning, terms)
                if brief is not None and (fixed is OPEN or not isinstance(fixed, int) or meaning.type is FLAG):
                    return Term(brief, bool(fixed) if meaning.type is FLAG and fixed is not OPEN else fixed)
                if meaning.type is FLAG:
                    return values.condition(value, terms)
                # A formula would run into the words around it.
                term = values.term(value, terms)
                return None if term.is_compound or has_code(term.text) else term
        return None

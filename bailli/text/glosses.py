"""The author's own words for rules, in one language. A description and a sealed gloss both become a `Gloss`."""

import re
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from bailli.text.seals import Reach, Rule, reach_of
from dsl import model
from dsl.binding import Binding
from dsl.diagnostics import Code, Diagnostic
from dsl.source import Span
from dsl.syntax import tree
from dsl.syntax.texts import fill, placeholders
from dsl.types import Domain

BLANK = re.compile(r"\n(\d+)\n")
"""In the line of a `Gloss`, the place of one of its blanks. No text of the author's holds a line break."""

_SENTENCE = re.compile(r"(- )?(\w*)(.*?)(?:(?<!\.)\.)?", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Gloss:
    lines: list[str]
    blanks: list[model.Blank]
    reach: Reach

    def blanks_in(self, line: str) -> list[model.Blank]:
        return [self.blanks[int(number)] for number in BLANK.findall(line)]


class Descriptions:
    """One is set aside if a variant changes something that it covers, since it may no longer be true.

    `by_member` has the lines of a kind's description that speak of `this`, which are told for each member.
    """

    def __init__(self, binding: Binding, language: str, detailed: set[object]) -> None:
        self._binding, self._rules, self._language = binding, binding.rules, language
        self._translation = self._rules.translations.get(language, model.Translation())
        self._detailed = detailed
        self.by_rule: dict[Rule, Gloss] = {}
        self.by_member: dict[Domain, list[Gloss]] = {}
        self._outdated: dict[Span, Span] = {}
        for rule, lines in self._rules.descriptions.items():
            if isinstance(rule, Domain):
                own = [line for line in lines if _speaks_of_this(line, rule)]
                self.by_member[rule] = [self._gloss([line], Reach()) for line in own]
                lines = [line for line in lines if line not in own]
            if lines:
                self._enter(rule, list(self._with_companions(lines)))

    def _enter(self, rule: model.Described, lines: list[model.DescriptionLine]) -> None:
        named = ChainMap(self._told_elsewhere, {each: None for line in lines for each in _named(line)})
        reach = reach_of(rule, named, self._detailed, self._binding)
        height = max(self._height(line.span) for line in lines)
        height = max(height, *(self._reworded.get(line.text, 0) for line in lines))
        spans = reach.spans
        if isinstance(rule, Domain):  # its words may count its members, unless they list them
            spans = [member.span for member in rule.members if rule not in self._told_elsewhere]
        if later := next((span for span in spans if self._height(span) > height), None):
            self._outdated.setdefault(later, lines[0].span)
        else:
            self.by_rule[rule] = self._gloss(lines, reach)

    def _height(self, span: Span) -> int:
        return self._rules.layers.get(span.file, 0)

    @cached_property
    def _told_elsewhere(self) -> dict[object, None]:
        """What any description names is told afresh there. A constant is not, since another may have copied it."""
        named = (rule for lines in self._rules.descriptions.values() for line in lines for rule in _named(line))
        return {
            rule: None for rule in named if not isinstance(rule, model.Define) or rule.reads_state or rule.parameters
        }

    @cached_property
    def _reworded(self) -> dict[str, int]:
        """By text, the highest layer that gives it other words in this language."""
        blocks = (node for node in self._rules.declarations if isinstance(node, tree.Labels))
        labels = (label for block in blocks if block.language.text == self._language for label in block.labels)
        return {label.key.text: self._height(label.span) for label in labels if isinstance(label.key, tree.Text)}

    def _with_companions(self, lines: list[model.DescriptionLine]) -> Iterator[model.DescriptionLine]:
        """A line that is only an action is followed by one for each that a variant offers `alongside` it."""
        for line in lines:
            yield line
            name = line.text.strip("- .{}")
            for added in self._companions.get(name, ()):
                if self._height(added.span) > self._height(line.span):
                    yield model.DescriptionLine(line.span, line.text.replace(name, added.name), [model.Blank(added)])

    @cached_property
    def _companions(self) -> dict[str, list[model.Routine]]:
        found: dict[str, list[model.Routine]] = {}
        for node in self._rules.declarations:
            if isinstance(node, tree.Routine) and node.alongside:
                found.setdefault(node.alongside.text, []).append(self._rules.routines[node.name.text])
        return found

    def _gloss(self, lines: list[model.DescriptionLine], reach: Reach) -> Gloss:
        texts, blanks = [], list[model.Blank]()
        for line in lines:
            marks = {written: f"\n{len(blanks) + index}\n" for index, written in enumerate(placeholders(line.text))}
            texts.append(self._as_a_clause(fill(self._translation.messages.get(line.text, line.text), marks)))
            blanks += line.blanks
        return Gloss(texts, blanks, reach)

    def _as_a_clause(self, sentence: str) -> str:
        """With no capital and no full stop, so that it can stand inside another sentence."""
        parts = _SENTENCE.fullmatch(sentence.strip(" "))
        assert parts
        dash, word, rest = parts.groups("")
        is_a_name = word in self._proper_names or word[1:] != word[1:].lower() or word == "I"
        return dash + (word if is_a_name else word.lower()) + rest

    @cached_property
    def _proper_names(self) -> set[str]:
        members = [member for domain in self._rules.domains for member in domain.members]
        forms = (self._translation.names.get(m.copy_of or m.name) or [m.label or ""] for m in members)
        return {text for texts in forms for text in texts}

    def warnings(self) -> Iterator[Diagnostic]:
        for change, at in self._outdated.items():
            if change.file in self._rules.own_files:
                message = f"this changes what the description at {at} tells, so that is not used"
                hint = f'give it new words under `labels {self._language}:`, as in `"its first line" = "yours"`'
                yield Diagnostic(change, Code.LABEL_MISSING, message, hint)


def _speaks_of_this(line: model.DescriptionLine, kind: Domain) -> bool:
    return any(isinstance(blank.meaning, model.Expr) and kind.this in blank.meaning.free for blank in line.blanks)


def _named(line: model.DescriptionLine) -> Iterator[object]:
    for meaning in (blank.meaning for blank in line.blanks):
        if isinstance(meaning, model.Expr):
            yield from (part.formula for part in meaning.walk() if isinstance(part, model.Use))
        else:
            yield meaning

"""The author's own words for rules. A gloss is used only while its rule has the seal that it was written for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bailli.text.seals import Reach, Rule, reach_of
from dsl import model
from dsl.binding import Binding
from dsl.diagnostics import Code, Diagnostic, listing, suggestion
from dsl.syntax import tree
from dsl.types import Domain, is_runnable

BLANK = re.compile(r"\{\s*(\w+)(?:\s+(\w+))?\s*\}")
"""`{name}`, or `{count name}` for a number with a noun that agrees."""

Named = model.Local | model.Routine | model.Define | model.Option | model.Thresholds


@dataclass(frozen=True, eq=False)
class Gloss:
    lines: list[str]
    named: dict[str, Named]
    reach: Reach


class Subject(NamedTuple):
    """A rule that a gloss of some name may be about. `title` tells it from the others of that name."""

    rule: Rule
    title: str
    parameters: list[model.Local]


class Glossary:
    def __init__(self, binding: Binding, language: str) -> None:
        self._binding, self._rules = binding, binding.rules
        blocks = (node for node in self._rules.declarations if isinstance(node, tree.Labels))
        self.written = [gloss for block in blocks if block.language.text == language for gloss in block.glosses]
        long = {gloss.name.text for gloss in self.written if len(gloss.lines) > 1}
        self._detailed = {found.get(name) for name in long for found in (self._rules.routines, self._rules.values)}
        self.by_rule: dict[Rule, Gloss] = {}
        self.unused: list[tree.Gloss] = []
        for written in self.written:
            fitting = {s.rule: gloss for s, gloss in self.candidates(written) if gloss.reach.seal == written.seal.text}
            self.by_rule |= fitting
            self.unused += [] if fitting else [written]

    def candidates(self, written: tree.Gloss) -> Iterator[tuple[Subject, Gloss]]:
        """Each rule of that name in which its blanks have a meaning, with the seal that it has now."""
        lines = [line.text for line in written.lines]
        for subject in self._subjects(written.name.text):
            meanings = {word: self._meaning(word, subject) for word in _blanks(written)}
            named = {word: meaning for word, meaning in meanings.items() if meaning}
            if len(named) == len(meanings):
                reach = reach_of(subject.rule, set(named.values()), self._detailed, self._binding)
                yield subject, Gloss(lines, named, reach)

    def warnings(self) -> list[Diagnostic]:
        """For the unused glosses of the layers that were asked for. A variant is free to outdate those of its base."""
        own = (written for written in self.unused if written.span.file in self._rules.own_files)
        found = (self._why_unused(written).quoting(self._rules.texts) for written in own)
        return [warning for warning in found if not warning.is_allowed(self._rules.texts)]

    def _why_unused(self, written: tree.Gloss) -> Diagnostic:
        name, subjects = written.name.text, list(self._subjects(written.name.text))
        if seals := {gloss.reach.seal: subject.title for subject, gloss in self.candidates(written)}:
            choices = [f'"{seal}"' + (f" for {title}" if len(seals) > 1 else "") for seal, title in seals.items()]
            hint = f"read it against the rule, and once it is true write the seal {listing(choices, 'or')}"
            message = f"this gloss is not used: it was not written for `{name}` as it is now"
            return Diagnostic(written.seal.span, Code.LABEL_MISSING, message, hint)
        names = [*self._rules.routines, *self._rules.values]
        if not subjects:
            hint = (
                suggestion(name, names) or "name a phase, action, procedure, define or kind, or a member with an effect"
            )
            return Diagnostic(
                written.name.span, Code.LABEL_MISSING, f"this gloss is not used: `{name}` is no rule", hint
            )
        absent = next(word for word in _blanks(written) if not self._meaning(word, subjects[0]))
        hint = suggestion(absent, names) or "a blank names a parameter of the rule, a define, an option or a routine"
        message = f"this gloss is not used: `{{{absent}}}` stands for nothing"
        return Diagnostic(written.name.span, Code.LABEL_MISSING, message, hint)

    def _subjects(self, name: str) -> Iterator[Subject]:
        for routine in self._rules.all_routines:
            if routine.name == name and not routine.implied and routine.word != "thresholds":
                title = f"the {routine.word} at line {routine.span.line}"
                yield Subject(routine, title, [parameter.local for parameter in routine.parameters])
        match symbol := self._rules.values.get(name):
            case model.Define():
                yield Subject(symbol, "the define", symbol.parameters)
            case Domain() if symbol.fields:
                yield Subject(symbol, "the kind", [])
            case model.Member() | model.Copies():
                for member in symbol.members if isinstance(symbol, model.Copies) else [symbol]:
                    for part in member.type.fields.values():
                        value = part.by_member.get(member.number) if isinstance(part, model.Field) else None
                        if value and (is_runnable(value.type) or value.reads_state or value.free):
                            yield Subject(value, f"`{part.name}`", [])

    def _meaning(self, word: str, subject: Subject) -> Named | None:
        if local := next((local for local in subject.parameters if local.name == word), None):
            return local
        symbol = self._rules.values.get(word)
        if isinstance(symbol, model.Define | model.Option | model.Thresholds):
            return symbol
        return self._rules.routines.get(word)


def _blanks(written: tree.Gloss) -> list[str]:
    return [blank[1] for line in written.lines for blank in BLANK.finditer(line.text)]

"""Glosses, the first release's form of descriptions. One is used only while its rule has the seal that it names."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from bailli.text.glosses import Gloss
from bailli.text.seals import Rule, reach_of
from dsl import model
from dsl.binding import Binding
from dsl.diagnostics import Code, Diagnostic, listing, suggestion
from dsl.syntax import tree
from dsl.types import Domain, is_runnable

WRITTEN_BLANK = re.compile(r"\{\s*(\w+)(?:\s+(\w+))?\s*\}")
"""`{name}`, or `{count name}` for a number with a noun that agrees."""

_MOST_SEALS = 64

Named = model.Local | model.Routine | model.Define | model.Option | model.Thresholds


class Subject(NamedTuple):
    """A rule that a gloss of some name may be about. `title` tells it from the others of that name."""

    rule: Rule
    title: str
    parameters: list[model.Local]


class SealedGlosses:
    """`detailed` has the rules whose gloss has several lines, and `described` those whose description has."""

    def __init__(self, binding: Binding, language: str, described: set[object]) -> None:
        self._binding, self._rules, self._described = binding, binding.rules, described
        blocks = (node for node in self._rules.declarations if isinstance(node, tree.Labels))
        self.written = [gloss for block in blocks if block.language.text == language for gloss in block.glosses]
        long = {gloss.name.text for gloss in self.written if len(gloss.lines) > 1}
        self.detailed = {found.get(name) for name in long for found in (self._rules.routines, self._rules.values)}
        self.by_rule: dict[Rule, Gloss] = {}
        self._unused: list[tree.Gloss] = []
        for written in self.written:
            fitting = {s.rule: gloss for s, gloss in self.candidates(written) if gloss.reach.seal == written.seal.text}
            self.by_rule |= fitting
            self._unused += [] if fitting else [written]

    def candidates(self, written: tree.Gloss) -> Iterator[tuple[Subject, Gloss]]:
        """Each rule of that name in which its blanks have a meaning, with each seal that it may have now.

        A seal leaves out the rules that had a long gloss when it was made. Any rule that now has a long description
        may have been among those, or not.
        """
        found = [blank for line in written.lines for blank in WRITTEN_BLANK.finditer(line.text)]
        for subject in self._subjects(written.name.text):
            named = [meaning for blank in found if (meaning := self._meaning(blank[1], subject))]
            if len(named) < len(found):
                continue
            blanks = [
                model.Blank(model.LocalValue(m.type, m.span, m) if isinstance(m, model.Local) else m, blank[2] or "")
                for m, blank in zip(named, found, strict=True)
            ]
            lines, whole = _marked(written), reach_of(subject.rule, named, self.detailed, self._binding)
            known = (*self._rules.all_routines, *self._rules.formulas)
            unsure = [rule for rule in known if rule in self._described and rule in whole.covered]
            ways = (way for size in range(len(unsure)) for way in itertools.combinations(unsure, size))
            for included in itertools.islice(ways, _MOST_SEALS):
                apart = self.detailed | self._described.difference(included)
                yield subject, Gloss(lines, blanks, reach_of(subject.rule, named, apart, self._binding))
            yield subject, Gloss(lines, blanks, whole)

    def warnings(self) -> Iterator[Diagnostic]:
        """A variant is free to outdate the glosses of its base."""
        return (self._why_unused(written) for written in self._unused if written.span.file in self._rules.own_files)

    def _why_unused(self, written: tree.Gloss) -> Diagnostic:
        name, subjects = written.name.text, list(self._subjects(written.name.text))
        titles = {subject.title: gloss.reach.seal for subject, gloss in reversed(list(self.candidates(written)))}
        if seals := {seal: title for title, seal in reversed(titles.items())}:
            choices = [f'"{seal}"' + (f" for {title}" if len(seals) > 1 else "") for seal, title in seals.items()]
            hint = "move its words to the rule, as its first line; or, once they are true, write the seal "
            hint += listing(choices, "or")
            message = f"this gloss is not used: it was not written for `{name}` as it is now"
            return Diagnostic(written.seal.span, Code.LABEL_MISSING, message, hint)
        names = [*self._rules.routines, *self._rules.values]
        if not subjects:
            hint = suggestion(name, names) or "describe the rule instead: make your text the first line under it"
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
    return [blank[1] for line in written.lines for blank in WRITTEN_BLANK.finditer(line.text)]


def _marked(written: tree.Gloss) -> list[str]:
    numbers = itertools.count()
    return [WRITTEN_BLANK.sub(lambda _: f"\n{next(numbers)}\n", line.text) for line in written.lines]

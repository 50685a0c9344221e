"""Parsed files, kept from one request to the next, and half-typed files made whole."""

import functools
import re
from collections.abc import Iterable

from dsl.diagnostics import Diagnostic, Report
from dsl.files import Reader
from dsl.formatter import is_script
from dsl.source import Texts
from dsl.syntax import script_tree, tree
from dsl.syntax.parser import parse_expression, parse_rules, parse_script

_MOST_KEPT = 200
_MOST_MENDED = 5  # lines
# What may stand in for a faulty line: none, a step, a line that opens a block, a field.
_STAND_INS = ("", "nothing", "if yes:", "_ = 0")


class Errors(Report):
    """Never stops at the limit of diagnostics: a very faulty game needs its index too."""

    def __init__(self, texts: Texts) -> None:
        super().__init__(texts)
        self.found: list[Diagnostic] = []

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.found += (diagnostic for diagnostic in diagnostics if diagnostic.severity == "error")
        self.errors = len(self.found)


@functools.lru_cache(_MOST_KEPT)
def parsed_rules(text: str, path: str) -> tuple[tree.RuleFile, tuple[Diagnostic, ...]]:
    report = Errors(Texts({path: text}))
    return parse_rules(text, path, report), tuple(report.found)


@functools.lru_cache(_MOST_KEPT)
def parsed_script(text: str, path: str) -> tuple[script_tree.ScriptFile, tuple[Diagnostic, ...]]:
    report = Errors(Texts({path: text}))
    return parse_script(text, path, report), tuple(report.found)


parsed_expression = functools.lru_cache(10 * _MOST_KEPT)(parse_expression)


class KeepingReader(Reader):
    def parse(self, text: str, path: str) -> tree.RuleFile:
        parsed, errors = parsed_rules(text, path)
        self.report.extend(errors)
        return parsed


@functools.lru_cache(_MOST_MENDED)
def mended(text: str, path: str) -> str:
    """Without the lines that do not parse, since each takes its whole declaration with it. The rest stays in place."""

    def faulty_lines(attempt: str) -> list[int]:
        _, errors = parsed_script(attempt, path) if is_script(path) else parsed_rules(attempt, path)
        return sorted({error.line for error in errors})

    for _ in range(_MOST_MENDED):
        if not (faulty := faulty_lines(text)) or faulty[0] > len(lines := text.split("\n")):
            break
        before, (line, *after) = lines[: faulty[0] - 1], lines[faulty[0] - 1 :]
        margin = re.split(r"\S", line, maxsplit=1)[0]
        attempts = ("\n".join([*before, margin + stand_in, *after]) for stand_in in _STAND_INS)
        better = next((attempt for attempt in attempts if set(faulty_lines(attempt)) <= set(faulty[1:])), None)
        if better is None:
            break
        text = better
    return text

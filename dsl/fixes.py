"""A fix is a hint as data: the text to write, and where."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from dsl.source import Span, normalise


@dataclass(frozen=True)
class Edit:
    """Write `text` in place of `span`, which may be empty. An edit stays within one line."""

    span: Span
    text: str


class Likelihood(IntEnum):
    REMOTE = 0  # worth offering, but it does not make a sure fix ambiguous
    PLAUSIBLE = 1  # the author must decide
    SURE = 2  # the only reading, unless another fix of the same diagnostic is plausible too


@dataclass(frozen=True)
class Fix:
    title: str
    edits: tuple[Edit, ...]
    likelihood: Likelihood = Likelihood.SURE


def unsure(fix: Fix) -> Fix:
    """The same fix, to be offered but never applied without asking."""
    return replace(fix, likelihood=min(fix.likelihood, Likelihood.PLAUSIBLE))


def only_reading(fixes: Sequence[Fix]) -> Fix | None:
    """The one of a diagnostic's fixes that may be applied without asking."""
    likely = [fix for fix in fixes if fix.likelihood > Likelihood.REMOTE]
    return likely[0] if len(likely) == 1 and likely[0].likelihood is Likelihood.SURE else None


class FixingHint(str):
    """A hint that brings its fixes. It goes wherever a plain hint does, and `Diagnostic` takes it apart.

    `fixes_at` is given the diagnostic's span. `otherwise` is the hint to show if none of the fixes works.
    """

    fixes_at: Callable[[Span], Sequence[Fix]]
    otherwise: str | None


def fixing(hint: str, fixes_at: Callable[[Span], Sequence[Fix]], otherwise: str | None = None) -> str:
    made = FixingHint(hint)
    made.fixes_at, made.otherwise = fixes_at, otherwise
    return made


def with_fixes(hint: str, *fixes: Fix, otherwise: str | None = None) -> str:
    return fixing(hint, lambda _: fixes, otherwise)


def replacement(at: Span, text: str, likelihood: Likelihood = Likelihood.SURE) -> Fix:
    return Fix(f"Write `{text.strip()}`" if text.strip() else "Remove it", (Edit(at, text),), likelihood)


def to_write(hint: str, *texts: str, at: Span | None = None, sure: bool = True, otherwise: str | None = None) -> str:
    """A hint to write one of `texts` in place of `at`, or of the diagnostic's own span."""
    likelihood = Likelihood.SURE if sure else Likelihood.PLAUSIBLE
    return fixing(hint, lambda own: [replacement(at or own, text, likelihood) for text in texts], otherwise)


def start_of(span: Span) -> Span:
    """The empty place before a span, to insert at."""
    return Span(span.file, span.line, span.column, span.line, span.column, span.tab, span.in_cell)


def end_of(span: Span) -> Span:
    return Span(span.file, span.end_line, span.end_column, span.end_line, span.end_column, span.tab, span.in_cell)


def lines_of(typed: str) -> list[str]:
    """Each with its own line end."""
    return re.split(r"(?<=\n)|(?<=\r)(?!\n)", typed)


def index_in(line: str, column: int) -> int:
    """Where a column, which counts composed characters, falls in the line as it was typed."""
    if unicodedata.is_normalized("NFC", line) and not line.startswith("\ufeff"):
        return min(max(column - 1, 0), len(line))
    return max(bisect_right(range(len(line) + 1), column - 1, key=lambda end: len(normalise(line[:end]))) - 1, 0)


def applied(typed: str, edits: Sequence[Edit]) -> str:
    """The rest of the text keeps its byte-order mark, its line ends and its decomposed accents."""
    lines = lines_of(typed)
    for edit in sorted(edits, key=lambda edit: edit.span, reverse=True):
        line = lines[edit.span.line - 1]
        start, end = (index_in(line.rstrip("\r\n"), column) for column in (edit.span.column, edit.span.end_column))
        lines[edit.span.line - 1] = line[:start] + edit.text + line[end:]
    return "".join(lines)

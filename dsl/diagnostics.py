"""A diagnostic is data, with one renderer."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import islice, zip_longest

from dsl import limits
from dsl.fixes import Fix, FixingHint, Likelihood, fixing, replacement
from dsl.source import Span, Texts, printable, without_accents


class Code(StrEnum):
    UNREADABLE = "E0100"
    SYNTAX = "E0101"
    INDENTATION = "E0102"
    TEXT = "E0103"
    INCLUDE = "E0104"
    NO_SUCH_GAME = "E0105"
    UNWRITABLE = "E0106"
    UNKNOWN_NAME = "E0201"
    DUPLICATE = "E0202"
    UNKNOWN_FIELD = "E0203"
    MISSING = "E0204"
    CIRCULAR = "E0205"
    MISPLACED = "E0206"
    TYPE = "E0301"
    ARGUMENTS = "E0302"
    NOT_A_PLACE = "E0303"
    NOT_CONSTANT = "E0304"
    BAD_CONSTANT = "E0305"
    BAD_SETTING = "E0306"
    ROW_GAP = "E0401"
    ROW_OVERLAP = "E0402"
    ROW_NOT_OPEN = "E0403"
    OUTSIDE_HEAD = "E0501"
    HEAD_PROCEDURE = "E0502"
    NOTHING_TO_LEAVE = "E0503"
    NOBODY_ACTS = "E0504"
    ASKS = "E0505"
    LINK = "E0601"
    NOT_IN_BASE = "E0701"
    CONFLICT = "E0702"
    STILL_USED = "E0703"
    OTHER_BASE = "E0704"
    SHEET = "E0705"
    SCRIPT = "E0801"
    ILLEGAL_MOVE = "E0802"
    EXPECTATION = "E0803"
    RULES_CHANGED = "E0804"
    LIMIT = "E0901"
    RUN_TIME = "E1001"
    DEAD_END = "E1002"
    INVARIANT = "E1003"
    ENDLESS = "E1004"
    LABEL_MISSING = "W0101"
    NOT_UNICODE = "W0102"
    UNUSED = "W0201"
    NEVER_RUN = "W0202"
    NEVER_GAINED = "W0203"
    ALWAYS_FAILS = "W0301"
    UNREACHABLE = "W0501"
    SECRET_SHOWN = "W0502"
    SECRET_ASKS = "W0503"
    SECRET_DECIDED = "W0504"
    NO_ORDER = "W0505"
    LOOP_CHANGE = "W0506"
    UNLINKED = "W0601"
    UNREAD_COLUMN = "W0701"
    DOUBTFUL_CELL = "W0702"
    NO_PICTURE = "W0703"
    NO_ROOM = "W0704"
    MORE_COPIES = "W0705"
    REPLAYED = "W0801"
    FITS_TWICE = "W0802"
    NEVER_REACHED = "W1001"


_EXCERPT_WIDTH = 160
_LONGEST_LINE = 2000
_MOST_COMPARED = 1000
_MOST_SUGGESTED = 4
_LONG_WORD = 8
_SPELLING = "check its spelling, or declare it"
_STOPPED = f"stopped at the limit of {limits.DIAGNOSTICS} diagnostics"


@dataclass(frozen=True)
class Diagnostic:
    """One fault, with its place. `str()` gives what the command line prints.

    `fixes` do what the hint says, the likeliest first. `hint_without_fixes` takes its place if none of them works.
    """

    span: Span
    code: Code
    message: str
    hint: str | None = None
    notes: tuple[str, ...] = ()
    excerpt: str = ""
    fixes: tuple[Fix, ...] = field(default=(), compare=False, repr=False)
    hint_without_fixes: str | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if isinstance(hint := self.hint, FixingHint):
            fixes = tuple(fix for fix in hint.fixes_at(self.span) if all(_is_editable(e.span) for e in fix.edits))
            for name, value in (("hint", str(hint)), ("fixes", fixes), ("hint_without_fixes", hint.otherwise)):
                object.__setattr__(self, name, value)

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    @property
    def severity(self) -> str:
        return "warning" if self.code.startswith("W") else "error"

    def quoting(self, texts: Texts) -> "Diagnostic":
        return self if self.excerpt else replace(self, excerpt=texts.line_at(self.span))

    def is_allowed(self, texts: Texts) -> bool:
        """Whether it is a warning whose line ends in a comment such as `# allow W0201`."""
        if self.severity == "error":
            return False
        comment = texts.line_at(self.span).rpartition("# allow ")
        return bool(comment[1]) and self.code in comment[2]

    def noting(self, *notes: str) -> "Diagnostic":
        return replace(self, notes=self.notes + notes)

    def to_json(self) -> dict[str, object]:
        return {
            "file": self.file,
            "line": self.line,
            "column": self.column,
            "severity": self.severity,
            "code": self.code.value,
            "message": self.message,
            "hint": self.hint,
            "notes": self._all_notes(),
        }

    def __str__(self) -> str:
        lines = [f"{self.file}:{self.line}:{self.column}: {self.severity}[{self.code}]: {self.message}"]
        if self.excerpt.strip():
            lines += self._underlined()
        lines += [f"note: {note}" for note in self._all_notes()]
        if self.hint:
            lines.append(f"hint: {self.hint}")
        return "\n".join(
            printable(line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…") for line in lines
        )

    def _all_notes(self) -> list[str]:
        span = self.span
        if not span.in_cell:
            return list(self.notes)
        tab = f' of the sheet "{span.tab}"' if span.tab else ""
        return [f"in cell {span.cell}{tab} (row {span.line}, column {span.column})", *self.notes]

    def _underlined(self) -> list[str]:
        text = self.excerpt.replace("\t", " ").rstrip()
        line, column, end_line, end_column = self.span.stretch
        start, end = column - 1, end_column - 1 if end_line == line else len(text)
        cut = max(0, start - _EXCERPT_WIDTH // 2) if len(text) > _EXCERPT_WIDTH else 0
        text, start, end = text[cut : cut + _EXCERPT_WIDTH], start - cut, end - cut
        margin = " " * len(str(self.line))
        carets = " " * _width(text[:start].ljust(start)) + "^" * max(1, _width(text[start:end]))
        return [f"{margin} |", f"{self.line} | {text}", f"{margin} | {carets}"]


def _is_editable(span: Span) -> bool:
    return not span.in_cell and span.line == span.end_line


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 0 if unicodedata.combining(c) else 1 for c in text)


class Faulty(Exception):
    """Work stopped on these diagnostics."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = list(diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))

    def quoting(self, texts: Texts) -> "Faulty":
        return Faulty(*(diagnostic.quoting(texts) for diagnostic in self.diagnostics))


def fault(span: Span, code: Code, message: str, hint: str | None = None, *notes: str) -> Faulty:
    return Faulty(Diagnostic(span, code, message, hint, notes))


class Report:
    """Collects diagnostics. A place gives one of each code, however often a pass visits it."""

    def __init__(self, texts: Texts) -> None:
        self.texts = texts
        self._found: dict[tuple[Span, Code], Diagnostic] = {}
        self.errors = 0

    def add(self, span: Span, code: Code, message: str, hint: str | None = None, *notes: str) -> None:
        self.extend([Diagnostic(span, code, message, hint, notes)])

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            is_needless = diagnostic.severity == "warning" and len(self._found) >= limits.DIAGNOSTICS
            if is_needless or diagnostic.is_allowed(self.texts):
                continue
            if len(self._found) == limits.DIAGNOSTICS - 1 and not self.errors and diagnostic.severity == "warning":
                diagnostic = diagnostic.noting(_STOPPED) if _STOPPED not in diagnostic.notes else diagnostic
            self.errors += diagnostic.severity == "error"
            self._found.setdefault((diagnostic.span, diagnostic.code), diagnostic)
            if len(self._found) >= limits.DIAGNOSTICS and self.errors:
                *others, last = self.diagnostics
                raise Faulty(*others, last.noting(_STOPPED))

    @property
    def diagnostics(self) -> list[Diagnostic]:
        order = {file: index for index, file in enumerate(self.texts.files)}
        found = sorted(self._found.values(), key=lambda d: (order.get(d.file, -1), d.line, d.column))
        return [diagnostic.quoting(self.texts) for diagnostic in found]

    def stop_on_errors(self) -> None:
        if self.errors:
            raise Faulty(*self.diagnostics)


def _plain(name: str) -> str:
    return without_accents(name[:60].lower())


def nearest(name: str, known: Iterable[str]) -> str | None:
    return next(iter(near_names(name, known)), None)


def near_names(name: str, known: Iterable[str]) -> list[str]:
    """The likeliest first: those that differ only in case and accents, then by one slip, then the merely similar."""
    plain, by_plain = _plain(name), dict[str, list[str]]()
    for other in dict.fromkeys(islice(known, 5000)):
        if other != name:
            by_plain.setdefault(_plain(other), []).append(other)
    compared = list(by_plain)
    if len(compared) > _MOST_COMPARED:
        # Comparing with each would take seconds for a file full of errors.
        compared = [other for other in compared if other.startswith(plain[:2]) or other.endswith(plain[-2:])]
    slips = [other for other in compared if len(other) > 2 <= len(plain) and is_a_slip(plain, other)]
    if len(by_plain) > _MOST_COMPARED:
        compared = compared[: _MOST_COMPARED // 4]
    similar = difflib.get_close_matches(plain, compared, n=_MOST_SUGGESTED, cutoff=0.66)
    ranked = sorted(dict.fromkeys([*similar, *slips]), key=lambda other: (other != plain, other not in slips))
    return [other for key in ranked for other in by_plain[key]]


def is_a_slip(word: str, meant: str) -> bool:
    """Whether they differ by one letter that is wrong, lost, added or swapped with the next, accents and case aside."""
    if word == meant:
        return False
    word, meant = _plain(word), _plain(meant)
    same = next((n for n, (a, b) in enumerate(zip_longest(word, meant)) if a != b), 0)
    word, meant = word[same:], meant[same:]
    return word[1:] in (meant, meant[1:]) or word == meant[1:] or word[1::-1] + word[2:] == meant


def is_surely_a_slip(word: str, meant: str) -> bool:
    """Not if the word could well be another name: `food` or `wool` for `wood`, `rice` for `price`, `era2` for `era`."""
    word, meant = _plain(word), _plain(meant)
    if word == meant:
        return True
    if not is_a_slip(word, meant) or re.findall(r"\d+", word) != re.findall(r"\d+", meant):
        return False
    if sorted(word) == sorted(meant):
        return len(word) > 2
    if "_" in word and set(word.split("_")) ^ set(meant.split("_")) <= {*word, *meant}:
        return False  # `side_a` and `side_b`
    if len(word) == len(meant) < _LONG_WORD:
        return False  # `route` and `rouge`, `marker` and `market`
    return word[0] == meant[0] and min(len(word), len(meant)) >= 3


def suggestion(name: str, known: Iterable[str], listed_as: str | None = None) -> str | None:
    """A hint for an unknown name: the nearest known ones, or else all of them after `listed_as`.

    A diagnostic whose span is the name gets a fix for each near one.
    """
    names = list(known)
    listed = f"{listed_as} {listing([f'`{other}`' for other in names])}" if listed_as and names else None
    near = near_names(name, names)
    if not near:
        return listed
    is_same = _plain(near[0]) == _plain(name)
    likely = [other for other in near if (_plain(other) == _plain(name) if is_same else is_a_slip(name, other))]
    likelihoods = dict.fromkeys(near[:_MOST_SUGGESTED], Likelihood.REMOTE)
    for other in likely[:_MOST_SUGGESTED]:
        is_sure = is_surely_a_slip(name, other) and len(likely) <= _MOST_SUGGESTED
        likelihoods[other] = Likelihood.SURE if is_sure else Likelihood.PLAUSIBLE

    def fixes_at(span: Span) -> list[Fix]:
        is_the_name = span.end_column - span.column == len(name)
        return [replacement(span, other, likelihood) for other, likelihood in likelihoods.items() if is_the_name]

    return fixing(did_you_mean(name, likely[:_MOST_SUGGESTED] or near[:1]), fixes_at, listed or _SPELLING)


def did_you_mean(written: str, meant: Sequence[str]) -> str:
    question = f"did you mean {listing([f'`{other}`' for other in meant], 'or')}?"
    if meant[0].lower() == written.lower():
        return f"{question} Capital and small letters differ."
    return f"{question} Accents count." if _plain(meant[0]) == _plain(written) else question


def listing(items: Sequence[str], conjunction: str = "and", most: int = 12) -> str:
    if len(items) > most:
        return f"{', '.join(items[:most])} {conjunction} {len(items) - most} more"
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

"""Apply the fixes that have one reading to a game's files, and change nothing else in them."""

import os
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bailli.core.artwork import ARTWORK
from bailli.core.files import write_whole
from bailli.core.shipped import disk_finder, games_folder
from dsl import limits
from dsl.diagnostics import Code, Diagnostic, Faulty, fault
from dsl.fix_trials import Draft, try_fixes
from dsl.fixes import Fix, only_reading
from dsl.sheets.sheet_file import SHEET_SUFFIXES
from dsl.source import Disk, Span, Unreadable, normalise

# A byte-order mark stays in the text, so each of these gives back the very bytes.
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "cp1252")


@dataclass(frozen=True)
class Change:
    """A line before and after one fix."""

    file: str
    line: int
    code: str
    old: str
    new: str


@dataclass
class Outcome:
    """`problems` are the files that could not be written. `withheld` says why a file's fixes were not applied."""

    changes: list[Change] = field(default_factory=list)
    withheld: dict[str, str] = field(default_factory=dict)
    problems: list[Diagnostic] = field(default_factory=list)

    def explained(self, diagnostic: Diagnostic) -> Diagnostic:
        reason = self.withheld.get(diagnostic.file)
        has_one_reading = only_reading(diagnostic.fixes) and diagnostic.severity == "error"
        return (
            diagnostic.noting(f"`--fix` did not change the file: {reason}")
            if reason and has_one_reading
            else diagnostic
        )


@dataclass(frozen=True)
class _Original:
    data: bytes
    encoding: str

    @property
    def text(self) -> str:
        """With its own line ends, and its accents composed or not."""
        return self.data.decode(self.encoding)


def fix_game(paths: Sequence[str]) -> Outcome:
    """Each file is written once, after the last fix."""
    fixer = _Fixer(Draft(paths, disk_finder(), ARTWORK).checked())
    # A fix that was left may work once another error is gone.
    while fixer.go_through():
        pass
    fixer.write()
    return fixer.outcome


class _Fixer:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._originals: dict[str, _Original] = {}
        self._seen: set[int] = set()  # so that two fixes which undo each other cannot go on for ever
        self.outcome = Outcome()

    def go_through(self) -> bool:
        """Whether anything was fixed."""
        left: set[Diagnostic] = set()
        count = len(self.outcome.changes)
        while error := next((error for error in self._draft.errors if error.fixes and error not in left), None):
            if not self._fix(error):
                left.add(error)
        return len(self.outcome.changes) > count

    def _fix(self, error: Diagnostic) -> bool:
        if not any(only_reading([fix]) for fix in error.fixes):
            return False
        refusals = {edit.span.file: self._open(edit.span.file) for fix in error.fixes for edit in fix.edits}
        trial = try_fixes(error, self._draft)
        if (fix := only_reading(trial.diagnostic.fixes)) is None:
            return False
        after, files = trial.drafts[fix], {edit.span.file for edit in fix.edits}
        reasons = {file: refusals[file] or self._unencodable(file, after) for file in files}
        self.outcome.withheld |= {file: reason for file, reason in reasons.items() if reason}
        version = hash(frozenset(after.texts.items()))
        if any(reasons.values()) or version in self._seen:
            return False
        self._seen.add(version)
        self.outcome.changes += _changes(error, fix, self._draft, after)
        self._draft = after
        return True

    def _open(self, file: str) -> str | None:
        """Put the file into the draft as it was typed, or say why it must stay as it is."""
        if file in self._originals:
            return None
        if Path(file).resolve().is_relative_to(games_folder().resolve()):
            return "it belongs to a shipped game"
        if file.lower().endswith(SHEET_SUFFIXES):
            return "it is a sheet"
        try:
            # The system lets an administrator write to any file.
            if not os.access(file, os.W_OK) or not os.stat(file).st_mode & stat.S_IWUSR:
                return "it is read-only"
            data = Disk().read_bytes(file, limits.RULES_BYTES)
        except (OSError, Unreadable):
            return "it cannot be read"
        for encoding in _ENCODINGS:
            if normalise(data.decode(encoding, "replace")) == self._draft.texts.get(file):
                self._originals[file] = original = _Original(data, encoding)
                self._draft = replace(self._draft, texts=self._draft.texts | {file: original.text})
                return None
        return "it changed while it was checked"

    def _unencodable(self, file: str, after: Draft) -> str | None:
        try:
            after.texts[file].encode(self._originals[file].encoding)
        except UnicodeEncodeError:
            return "its encoding lacks a letter of the fix, so save it as UTF-8"
        return None

    def write(self) -> None:
        for file, original in self._originals.items():
            data = self._draft.texts[file].encode(original.encoding)
            try:
                if data != original.data:
                    _check_unchanged(file, original.data)
                    write_whole(file, data, overwrite=True)
            except Faulty as error:
                self.outcome.problems += error.diagnostics
                self.outcome.changes = [change for change in self.outcome.changes if change.file != file]


def _check_unchanged(file: str, data: bytes) -> None:
    try:
        is_unchanged = Disk().read_bytes(file, limits.RULES_BYTES) == data
    except Unreadable:
        is_unchanged = False
    if not is_unchanged:
        raise fault(Span(file), Code.UNWRITABLE, f"{file} changed while it was being fixed", "run the command again")


def _changes(error: Diagnostic, fix: Fix, before: Draft, after: Draft) -> list[Change]:
    changes = []
    for file, line in dict.fromkeys((edit.span.file, edit.span.line) for edit in fix.edits):
        old, new = (draft.line(file, line) for draft in (before, after))
        changes.append(Change(file, line, error.code.value, old, new))
    return changes

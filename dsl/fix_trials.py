"""Try each fix by checking the rules with it applied, so that a hint tells only what works."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import accumulate

from dsl import limits
from dsl.diagnostics import Code, Diagnostic, Faulty, did_you_mean
from dsl.finder import Finder
from dsl.fixes import Edit, Fix, Likelihood, applied, lines_of, only_reading, unsure
from dsl.front_end import bind, read_rules
from dsl.looks import Artwork
from dsl.source import Provider, Span, Unreadable, normalise, without_accents
from dsl.syntax.grammar import keywords

# Each trial reads the whole game again. Once they have read this much, the other hints are left as they are.
_MOST_CHARACTERS = 600_000
_MOST_TRIALS = 200
_MOST_SLIPS_IN_A_LINE = 6
_UNKNOWN = (Code.UNKNOWN_NAME, Code.UNKNOWN_FIELD, Code.NOT_IN_BASE)
# Nothing else in the declaration is checked until one of these is put right.
_HIDING = (Code.SYNTAX, Code.INDENTATION, Code.TEXT, Code.NOT_IN_BASE, Code.DUPLICATE, Code.NO_SUCH_GAME)


@dataclass
class _Edited:
    """A provider with some texts in place of its own. It keeps each text that it reads."""

    base: Provider
    texts: dict[str, str]

    def read(self, path: str, most_bytes: int) -> str:
        if path not in self.texts:
            self.texts[path] = self.base.read(path, most_bytes)
        return normalise(self.texts[path])

    def read_bytes(self, path: str, most_bytes: int) -> bytes:
        return self.base.read_bytes(path, most_bytes)

    def exists(self, path: str) -> bool:
        return self.base.exists(path)

    def identity(self, path: str) -> str:
        return self.base.identity(path)

    def locate(self, written: str, file: str) -> str:
        return self.base.locate(written, file)


@dataclass
class Draft:
    """A game's files with some fixes applied, in memory. `errors` are those of its `texts`."""

    paths: Sequence[str]
    finder: Finder
    artwork: Artwork
    texts: dict[str, str] = field(default_factory=dict)
    errors: list[Diagnostic] = field(default_factory=list)

    def checked(self) -> "Draft":
        provider = _Edited(self.finder.provider, dict(self.texts))
        found: list[Diagnostic] = []
        try:
            rules = read_rules(self.paths, replace(self.finder, provider=provider), self.artwork)
            bind(rules, rules.fewest_players, [])
        except Faulty as error:
            found = [diagnostic for diagnostic in error.diagnostics if diagnostic.severity == "error"]
        return replace(self, texts=provider.texts, errors=found)

    def text(self, file: str) -> str:
        return self.texts[file] if file in self.texts else self.finder.provider.read(file, limits.RULES_BYTES)

    def with_fix(self, fix: Fix) -> "Draft":
        files = {edit.span.file for edit in fix.edits}
        texts = {file: applied(self.text(file), [e for e in fix.edits if e.span.file == file]) for file in files}
        return replace(self, texts=self.texts | texts).checked()

    def line(self, file: str, number: int) -> str:
        return normalise(lines_of(self.text(file))[number - 1]).rstrip("\n")


class _Verdict(IntEnum):
    FAILS = 0
    UNCLEAR = 1  # the line has another error, which may be the fix's doing
    WORKS = 2


@dataclass(frozen=True)
class Trial:
    """`diagnostic` has only the fixes that work. `drafts` has the game after each one that was tried."""

    diagnostic: Diagnostic
    drafts: Mapping[Fix, Draft]
    checks: int


def with_tried_hints(found: Sequence[Diagnostic], draft: Draft) -> list[Diagnostic]:
    """`found` is what reading the draft's paths gave."""
    draft = replace(draft, errors=draft.errors or [error for error in found if error.severity == "error"])
    told, checks, size = [], 0, 0
    for diagnostic in found:
        if diagnostic.fixes and diagnostic.severity == "error":
            if checks < _MOST_TRIALS and checks * size < _MOST_CHARACTERS:
                trial = try_fixes(diagnostic, draft)
                diagnostic, checks = trial.diagnostic, checks + trial.checks
                size = max([size, *(sum(map(len, after.texts.values())) for after in trial.drafts.values())])
            else:
                diagnostic = replace(diagnostic, fixes=tuple(map(unsure, diagnostic.fixes)))
        told.append(diagnostic)
    return told


def try_fixes(diagnostic: Diagnostic, draft: Draft, depth: int = 0) -> Trial:
    """The remote fixes are tried only if no likely one works."""
    drafts: dict[Fix, Draft] = {}
    verdicts: dict[Fix, _Verdict] = {}
    checks = 0
    for first in sorted(diagnostic.fixes, key=lambda fix: fix.likelihood is Likelihood.REMOTE):
        if first.likelihood is Likelihood.REMOTE and any(verdicts.values()):
            break
        try:
            fix, after, more = _completed(first, diagnostic, draft, depth)
        except Unreadable:
            return Trial(replace(diagnostic, fixes=()), {}, checks)
        checks += 1 + more
        if all(after.texts != other.texts for other in drafts.values()):
            drafts[fix], verdicts[fix] = after, _verdict(diagnostic, fix, draft, after)
    best = max(verdicts.values(), default=_Verdict.FAILS)
    fixes = [fix for fix, verdict in verdicts.items() if verdict and verdict == best]
    is_told = [fix for fix in diagnostic.fixes if fix.likelihood is not Likelihood.REMOTE] or diagnostic.fixes[:1]
    hint = diagnostic.hint if fixes == [*is_told] else _hint(diagnostic, fixes, draft)
    if best is _Verdict.UNCLEAR or _is_used_on_purpose(diagnostic, fixes, draft):
        fixes = [unsure(fix) for fix in fixes]
    else:
        fixes = [unsure(fix) if _groups_and_with_or(fix, draft, drafts[fix]) else fix for fix in fixes]
    return Trial(replace(diagnostic, hint=hint, fixes=tuple(fixes)), drafts, checks)


def _completed(fix: Fix, diagnostic: Diagnostic, before: Draft, depth: int) -> tuple[Fix, Draft, int]:
    """A fix may uncover the next slip of its line. If that has one reading, the two become one fix.

    Also gives the game after it, and the number of further checks that it took.
    """
    first = after = before.with_fix(fix)
    place, checks = (diagnostic.file, diagnostic.line), 0
    while _lines(fix) == {place} and depth + checks < _MOST_SLIPS_IN_A_LINE:
        uncovered = [error for error in _new_errors(diagnostic, before, after) if (error.file, error.line) == place]
        if not uncovered or not any(only_reading([other]) for other in uncovered[0].fixes):
            break
        trial = try_fixes(uncovered[0], after, depth + checks + 1)
        checks += trial.checks
        if not (second := only_reading(trial.diagnostic.fixes)) or _lines(second) != {place}:
            break
        after = trial.drafts[second]
    if after is not first:
        old, new = before.line(*place), after.line(*place)
        fix = Fix(f"Write `{_code_of(new)}`", _differences(old, new, *place), fix.likelihood)
    return fix, after, checks


def _lines(fix: Fix) -> set[tuple[str, int]]:
    return {(edit.span.file, edit.span.line) for edit in fix.edits}


def _code_of(line: str) -> str:
    return re.sub(r'("[^"]*")|#.*', r"\1", line).strip()


def _differences(old: str, new: str, file: str, line: int) -> tuple[Edit, ...]:
    before, after = (re.findall(r"\w+|\W", text) for text in (old, new))
    columns = list(accumulate(map(len, before), initial=1))
    return tuple(
        Edit(Span(file, line, columns[start], line, columns[end]), "".join(after[new_start:new_end]))
        for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if tag != "equal"
    )


def _groups_and_with_or(fix: Fix, before: Draft, after: Draft) -> bool:
    """Whether it rewrites a joining word in a line such as `a ou b et c`, which can be grouped in two ways."""
    for place in _lines(fix):
        old, new = (_joining_words(draft.line(*place)) for draft in (before, after))
        if old != new and {"et", "and"} & set(old) and {"ou", "or"} & set(old):
            return True
    return False


def _joining_words(line: str) -> list[str]:
    found = re.findall(r'"[^"]*"|“[^”]*”|«[^»]*»|#.*|\b(et|and|ou|or)\b', line.lower())
    return list(filter(None, found))


def _hint(diagnostic: Diagnostic, fixes: Sequence[Fix], draft: Draft) -> str | None:
    if not fixes or diagnostic.hint == diagnostic.hint_without_fixes:
        return diagnostic.hint_without_fixes
    is_a_word = all(len(fix.edits) == 1 and fix.edits[0].span == diagnostic.span for fix in fixes)
    if is_a_word and (diagnostic.hint or "").startswith("did you mean"):
        return did_you_mean(_word_of(diagnostic), [fix.edits[0].text for fix in fixes])
    return ", or ".join(fix.title[0].lower() + fix.title[1:] for fix in fixes)


def _word_of(diagnostic: Diagnostic) -> str:
    """What it underlines on its first line."""
    _, column, end_line, end_column = diagnostic.span.stretch
    return diagnostic.excerpt[column - 1 : end_column - 1 if end_line == diagnostic.line else None]


def _is_used_on_purpose(diagnostic: Diagnostic, fixes: Sequence[Fix], draft: Draft) -> bool:
    """Nobody makes the same slip of the finger three times: that name is rather still to be declared."""
    word = _word_of(diagnostic)
    if diagnostic.code not in _UNKNOWN or not fixes or not (diagnostic.hint or "").startswith("did you mean"):
        return False
    is_the_same = without_accents(word.lower()) == without_accents(fixes[0].edits[0].text.lower())
    return not is_the_same and sum(other.code in _UNKNOWN and _word_of(other) == word for other in draft.errors) > 2


def _key(diagnostic: Diagnostic) -> tuple[object, ...]:
    """No edit moves a line, but it may move the columns."""
    return diagnostic.file, diagnostic.line, diagnostic.code, diagnostic.message


def _new_errors(diagnostic: Diagnostic, before: Draft, after: Draft) -> list[Diagnostic]:
    """Those that show only after a fix of this diagnostic, which is among them if it has not gone."""
    old = Counter(map(_key, before.errors))
    old[_key(diagnostic)] -= 1
    new = []
    for error in after.errors:
        old[_key(error)] -= 1
        if old[_key(error)] < 0:
            new.append(error)
    if len(before.errors) >= limits.DIAGNOSTICS:
        # The check stopped early, so what lies beyond was there all along.
        reached = {error.file: error.line for error in before.errors}
        new = [error for error in new if error.line <= reached.get(error.file, 0) and error is not after.errors[-1]]
    return new


def _verdict(diagnostic: Diagnostic, fix: Fix, before: Draft, after: Draft) -> _Verdict:
    """A new error may be the fix's doing, or a mistake that the first one had hidden."""
    new = _new_errors(diagnostic, before, after)
    if any(_key(error) == _key(diagnostic) and error.column == diagnostic.column for error in new):
        return _Verdict.FAILS
    return min((_verdict_on(error, diagnostic, fix, before, after) for error in new), default=_Verdict.WORKS)


def _verdict_on(error: Diagnostic, fixed: Diagnostic, fix: Fix, before: Draft, after: Draft) -> _Verdict:
    lines = _lines(fix) | {(fixed.file, fixed.line)}
    if (error.file, error.line) in lines:
        if _touches(error.span, fix) or (fixed.code is Code.INDENTATION and error.code in _HIDING and not error.fixes):
            return _Verdict.FAILS
        is_apart = _is_never_declared(error, after) if error.code in _UNKNOWN else error.fixes and fixed.code in _HIDING
        return _Verdict.UNCLEAR if is_apart and fix.likelihood is Likelihood.SURE else _Verdict.FAILS
    if error.code in (Code.TYPE, Code.DUPLICATE) and fixed.code not in _HIDING:
        return _Verdict.FAILS
    if error.code is Code.STILL_USED and any(f"removed at {file}:{line}," in error.message for file, line in lines):
        return _Verdict.FAILS
    if error.code is Code.INDENTATION and (error.file, error.line - 1) in lines:
        return _Verdict.FAILS
    edited = " ".join(draft.line(*place) for draft in (before, after) for place in lines)
    return _Verdict.WORKS if _was_hidden(error, fixed, _names(edited), after) else _Verdict.UNCLEAR


def _was_hidden(error: Diagnostic, fixed: Diagnostic, edited_names: set[str], draft: Draft) -> bool:
    """Whether an error on another line is surely a mistake of its own."""
    if error.code in (Code.SYNTAX, Code.INDENTATION, Code.TEXT):
        return True
    # What an edited line declares, or no longer declares, is felt wherever that name stands.
    if error.code is Code.DUPLICATE or (edited_names - {"me"}) & _names(_word_of(error)):
        return False
    start = _start_of_declaration(fixed, draft)
    opening = draft.line(fixed.file, start)
    if only_reading(error.fixes) or opening.startswith("variant "):
        return True
    is_inside = error.file == fixed.file and _start_of_declaration(error, draft) == start
    is_about_the_whole = _names(opening) & _names(" ".join(re.findall(r"^`\w+`", error.message)))
    return is_inside and not is_about_the_whole


def _start_of_declaration(diagnostic: Diagnostic, draft: Draft) -> int:
    lines = normalise(draft.text(diagnostic.file)).split("\n")[: diagnostic.line]
    return max((number for number, line in enumerate(lines, 1) if line[:1].isalpha()), default=1)


def _is_never_declared(error: Diagnostic, draft: Draft) -> bool:
    """Otherwise the fix has put a name of the game where it cannot stand."""
    word = _word_of(error)
    whole = re.compile(rf'#.*|"[^"\n]*"|(?<!\w)({re.escape(word)})(?!\w)')
    mentions = sum(bool(found) for text in draft.texts.values() for found in whole.findall(normalise(text)))
    return mentions <= sum(_word_of(other) == word for other in draft.errors)


def _touches(span: Span, fix: Fix) -> bool:
    """Whether this place, in the text after the fix, holds some of what the fix wrote."""
    shift = 0
    for edit in sorted((edit for edit in fix.edits if edit.span.line == span.line), key=lambda edit: edit.span):
        start = edit.span.column + shift
        end = span.end_column if span.end_line == span.line else start + 1
        if edit.text.strip() and span.column < start + len(edit.text.rstrip()) and start < end:
            return True
        shift += len(edit.text) - (edit.span.end_column - edit.span.column)
    return False


def _names(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", text)) - keywords()

"""Explain a sign, or two that touch, which the language does not have."""

import re
import unicodedata
from collections.abc import Sequence

from lark import Token

from dsl.diagnostics import Code, Diagnostic, listing
from dsl.fixes import Edit, Fix, replacement, to_write, with_fixes
from dsl.source import Span
from dsl.syntax import habits
from dsl.syntax.grammar import parser
from dsl.syntax.keywords import Stuck, tried_again
from dsl.syntax.lines import LAYOUT, span_of
from dsl.syntax.repairs import joins_amounts

_QUOTES = '"“”«»'
_SINGLE_QUOTES = "'\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"
_NO_PLACE = "it has a place only inside quotes or a comment"


def stray(stuck: Stuck, file: str, start: str) -> Diagnostic:
    token = stuck.line[stuck.index]
    at = span_of(token, file)
    if token in tuple(_QUOTES):
        return _unmatched_quote(stuck, file)
    if token[0].isdigit() and token[0].isascii() and token.lstrip("0123456789").isidentifier():
        name = token.lstrip("0123456789")
        if meant := habits.for_glued(token):
            return Diagnostic(at, Code.SYNTAX, f"`{token}` has no meaning here", meant)
        if "NUMBER" not in stuck.expected:
            return Diagnostic(at, Code.SYNTAX, "a name cannot start with a digit", "put the digits at its end")
        spaced = f"{token.removesuffix(name)} {name}"
        hint = to_write(f"write `{spaced}`", spaced, otherwise="a name cannot start with a digit")
        return Diagnostic(at, Code.SYNTAX, f"`{token}` needs a space after its number", hint)
    sign = next((c for c in token if not f"a{c}".isidentifier()), token[0])
    following = stuck.line[stuck.index + 1]
    count = 2 if sign.isascii() and following == token and following.start_pos == token.end_pos else 1
    hint = _hint_for(sign, count, stuck, file, start)
    if unicodedata.category(sign) == "Cc":
        return Diagnostic(at, Code.SYNTAX, f"the control character U+{ord(sign):04X} has no meaning here", hint)
    shown = f"`{sign}`"
    if not sign.isascii() or sign == "`":
        shown = f"U+{ord(sign):04X} ({unicodedata.name(sign, 'unnamed').lower()})"
    elif count == 2:
        shown, at = f"`{sign}{sign}`", at.through(span_of(following, file))
    return Diagnostic(at, Code.SYNTAX, f"the sign {shown} has no meaning here", hint)


def _unmatched_quote(stuck: Stuck, file: str) -> Diagnostic:
    token = stuck.line[stuck.index]
    at = span_of(token, file)
    others = [other for other in stuck.line[stuck.index + 1 :] if other.line == token.line and other in tuple(_QUOTES)]
    if token not in "”»" and not others:
        return Diagnostic(at, Code.TEXT, "this text is never closed", "end it with a quote on the same line")
    hint = 'put a text between " and ", between “ and ”, or between « and »'
    if len(others) == 1:
        hint = with_fixes(hint, _requoted([token, *others], file), otherwise=hint)
    return Diagnostic(at, Code.TEXT, "the quotes around this text do not match", hint)


def _requoted(ends: Sequence[Token], file: str) -> Fix:
    first, last = _place_of(ends[0], 0, 1, file), _place_of(ends[-1], len(ends[-1]) - 1, 1, file)
    return Fix("Put the text in double quotes", tuple(Edit(at, '"') for at in (first, last)))


def _place_of(token: Token, offset: int, length: int, file: str) -> Span:
    """A sign beyond ASCII is read as part of the word that it touches."""
    line, column = token.line or 1, (token.column or 1) + offset
    return Span(file, line, column, line, column + length)


def _general_hint(sign: str) -> str:
    """What to say if writing another sign does not put the line right."""
    spellings = listing([f"`{text}`" for text in habits.SIGN_SPELLINGS.get(sign, ())], "or")
    return habits.SIGNS.get(sign) or (f"in rules, it reads {spellings}" if spellings else _NO_PLACE)


def _hint_for(sign: str, count: int, stuck: Stuck, file: str, start: str) -> str:
    token, general = stuck.line[stuck.index], _general_hint(sign)
    rest = [other for other in stuck.line[stuck.index :] if other.type not in LAYOUT]
    at = _place_of(token, token.index(sign), count, file)
    if sign == "`":
        edits = tuple(Edit(span_of(other, file), "") for other in rest if other == sign)
        return with_fixes(f"remove it: {general}", Fix("Remove it", edits), otherwise=general)
    if unicodedata.category(sign) == "Cf" or (sign == ";" and len(rest) == 1):
        before = stuck.line[stuck.index - 1] if stuck.index else token
        if sign == ";" and before.line == token.line:
            at = Span(file, at.line, before.end_column or 1, at.line, at.end_column)
        return to_write(f"remove it: {general}" if sign == ";" else "remove it", "", at=at, otherwise=general)
    if token[0] == sign and sign in _SINGLE_QUOTES and "STRING" in stuck.expected:
        closing = [other for other in rest if other[-1] in _SINGLE_QUOTES and (other is not token or len(token) > 1)]
        return with_fixes(general, _requoted([token, closing[-1]], file), otherwise=general) if closing else general
    return _respelt(sign, at, stuck, stuck.index, stuck.index + count, start, general)


def _respelt(sign: str, at: Span, stuck: Stuck, first: int, end: int, start: str, general: str) -> str:
    """`sign` stands at `at`, in the tokens from `first` to `end`. Only spellings that parse there are told."""
    line = stuck.line
    before, _, after = "".join(line[first:end]).partition(sign * (1 + (end - first == 2 and len(sign) == 1)))
    texts = habits.SIGN_SPELLINGS.get(sign, ())
    if sign == "&":
        texts = ("+",) if joins_amounts(line, first, end) else ("and",)
    if len(texts) > 1 and "--" in texts:
        # Anywhere else, `--` would read as two minus signs.
        texts = ("--",) if "link" in line[:2] else tuple(text for text in texts if text != "--")
    fixes = []
    for text in texts:
        new = list(parser().lex(f"{before} {text} {after}"))
        again = tried_again([*line[:first], *new, *line[end:]], stuck, start, [])
        if not again or again.line[again.index].type == "STRAY" or again.index > first + len(new):
            touches_left = before or (first and line[first - 1].end_pos == line[first].start_pos)
            touches_right = after or (line[end].start_pos == line[end - 1].end_pos and line[end] not in ("", ":"))
            is_spaced = re.search(r"\w", text) or text == "+="
            left = " " * bool(is_spaced and touches_left and line[first - 1] not in ("", "("))
            fixes.append(replacement(at, f"{left}{text}{' ' * bool(is_spaced and touches_right)}"))
    if not fixes:
        return general
    told = listing([f"`{fix.edits[0].text.strip()}`" for fix in fixes], "or")
    return with_fixes(f"write {told}: {general}" if sign == ".." else f"write {told}", *fixes, otherwise=general)


def foreign_signs(stuck: Stuck, file: str, start: str) -> Diagnostic | None:
    line = stuck.line
    for index in range(max(0, stuck.index - 2), min(stuck.index + 1, len(line) - 1)):
        first, second = line[index : index + 2]
        at = span_of(first, file).through(span_of(second, file))
        if first.end_pos != second.start_pos:
            continue
        if general := habits.PAIRS.get(first + second):
            hint = _respelt(first + second, at, stuck, index, index + 2, start, general)
            return Diagnostic(at, Code.SYNTAX, f"`{first}{second}` has no meaning here", hint)
        if index == stuck.index - 2 and (first.type, second, line[stuck.index].type) == ("NUMBER", ".", "NUMBER"):
            at, hint = at.through(span_of(line[stuck.index], file)), "count in smaller units, such as halves or tenths"
            return Diagnostic(at, Code.SYNTAX, "numbers are whole: they have no decimal point", hint)
    return None

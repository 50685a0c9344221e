"""Explain a sign, or two that touch, which the language does not have."""

import unicodedata

from dsl.diagnostics import Code, Diagnostic
from dsl.syntax import habits
from dsl.syntax.keywords import Stuck
from dsl.syntax.lines import span_of


def stray(stuck: Stuck, file: str) -> Diagnostic:
    token = stuck.line[stuck.index]
    at = span_of(token, file)
    if token in ('"', "“", "«", "”", "»"):
        rest = {str(other) for other in stuck.line[stuck.index + 1 :] if other.line == token.line}
        if token in "”»" or rest & set('"“”«»'):
            hint = 'put a text between " and ", between “ and ”, or between « and »'
            return Diagnostic(at, Code.TEXT, "the quotes around this text do not match", hint)
        return Diagnostic(at, Code.TEXT, "this text is never closed", "end it with a quote on the same line")
    if token[0].isdigit() and token[0].isascii() and token.lstrip("0123456789").isidentifier():
        name = token.lstrip("0123456789")
        if meant := habits.for_glued(token):
            return Diagnostic(at, Code.SYNTAX, f"`{token}` has no meaning here", meant)
        if "NUMBER" not in stuck.expected:
            return Diagnostic(at, Code.SYNTAX, "a name cannot start with a digit", "put the digits at its end")
        hint = f"write `{token.removesuffix(name)} {name}`"
        return Diagnostic(at, Code.SYNTAX, f"`{token}` needs a space after its number", hint)
    sign = next((c for c in token if not f"a{c}".isidentifier()), token[0])
    hint = habits.SIGNS.get(sign, "remove it, or put it inside quotes or a comment")
    if unicodedata.category(sign) == "Cc":
        return Diagnostic(at, Code.SYNTAX, f"the control character U+{ord(sign):04X} has no meaning here", hint)
    shown = f"`{sign}`"
    if not sign.isascii() or sign == "`":
        shown = f"U+{ord(sign):04X} ({unicodedata.name(sign, 'unnamed').lower()})"
    elif (following := stuck.line[stuck.index + 1]) == token and following.start_pos == token.end_pos:
        shown, at = f"`{sign}{sign}`", at.through(span_of(following, file))
    return Diagnostic(at, Code.SYNTAX, f"the sign {shown} has no meaning here", hint)


def foreign_signs(stuck: Stuck, file: str) -> Diagnostic | None:
    line = stuck.line
    for index in range(max(0, stuck.index - 2), min(stuck.index + 1, len(line) - 1)):
        first, second = line[index : index + 2]
        at = span_of(first, file).through(span_of(second, file))
        if first.end_pos != second.start_pos:
            continue
        if hint := habits.PAIRS.get(first + second):
            return Diagnostic(at, Code.SYNTAX, f"`{first}{second}` has no meaning here", hint)
        if index == stuck.index - 2 and (first.type, second, line[stuck.index].type) == ("NUMBER", ".", "NUMBER"):
            at, hint = at.through(span_of(line[stuck.index], file)), "count in smaller units, such as halves or tenths"
            return Diagnostic(at, Code.SYNTAX, "numbers are whole: they have no decimal point", hint)
    return None

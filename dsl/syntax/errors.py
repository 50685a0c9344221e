"""Say in the author's words why a line does not parse."""

import unicodedata

from lark import Token

from dsl.diagnostics import Code, Diagnostic, listing, nearest
from dsl.syntax.grammar import RESERVED, spellings
from dsl.syntax.keywords import Stuck
from dsl.syntax.lines import LAYOUT, Chunk, span_of

_DESCRIPTIONS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a text in quotes",
    "_NL": "the end of the line",
}
_CONTINUATIONS = {"+", "-", "*", "/", "%", ".", "(", "[", "==", "!=", "<", "<=", ">", ">=", "?"}
_CONTINUATIONS |= {"and", "or", "not", "in", "of", "to"}
_HABITS = {
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    ";": "put each statement on a line of its own",
    "'": 'texts go in double quotes: "like this"',
    "{": "a block opens with `:` and is indented",
    "elif": "write `else if`",
    "while": "write `repeat until`, with the opposite condition",
    "return": "`stop` leaves a procedure; a `define` gives a value",
    "for": "a loop reads `for each x in collection:`",
    "pass": "`nothing` is the statement that does nothing",
}


def explain(stuck: Stuck, chunk: Chunk, file: str) -> Diagnostic:
    token = stuck.line[stuck.index]
    words = [word for word in stuck.line if word.type not in LAYOUT]
    at = span_of(token, file)
    if "_INDENT" in stuck.expected:
        opener = chunk.lines[[id(line) for line in chunk.lines].index(id(stuck.line)) - 1][-2]
        message = "this `:` opens a block, but no indented line follows"
        return Diagnostic(span_of(opener, file), Code.INDENTATION, message, "indent the lines that belong to it")
    if token.type == "_INDENT":
        message = "this line is indented further than the one above"
        hint = "line them up, or end the line above with `:` if it opens a block"
        return Diagnostic(span_of(words[0], file), Code.INDENTATION, message, hint)
    if token.type == "STRAY":
        return _stray(token, file)
    if token in RESERVED and "NAME" in stuck.expected and _used_as_name(stuck):
        return Diagnostic(at, Code.SYNTAX, f"`{token}` is a reserved word and cannot be a name", "choose another name")
    wanted = {spellings().get(terminal, terminal) for terminal in stuck.expected}
    if misspelt := _misspelt_opening(words, token, file):
        return misspelt
    found = "the line ends" if token.type in (*LAYOUT, "$END") else f"found `{token[:40]}`"
    message = f"expected {_describe(wanted)}, but {found}"
    return Diagnostic(at, Code.SYNTAX, message, _hint(token, words, wanted))


def _used_as_name(stuck: Stuck) -> bool:
    following = stuck.line[stuck.index + 1]
    return following.type == "_NL" or following in (":", ",", "=", ")", ".")


def _stray(token: Token, file: str) -> Diagnostic:
    at = span_of(token, file)
    if token in ('"', "“", "«"):
        return Diagnostic(at, Code.TEXT, "this text is never closed", "end it with a quote on the same line")
    if token[0].isdigit() and token.isascii():
        name = token.lstrip("0123456789")
        hint = f"write `{token.removesuffix(name)} {name}`"
        return Diagnostic(at, Code.SYNTAX, f"`{token}` needs a space after its number", hint)
    sign = next((c for c in token if not f"a{c}".isidentifier()), token[0])
    shown = f"`{sign}`" if sign.isascii() and sign.isprintable() else f"U+{ord(sign):04X}"
    if not sign.isascii():
        shown += f" ({unicodedata.name(sign, 'unnamed').lower()})"
    hint = _HABITS.get(sign, "remove it, or put it inside quotes or a comment")
    return Diagnostic(at, Code.SYNTAX, f"the sign {shown} has no meaning here", hint)


def _misspelt_opening(words: list[Token], stuck_at: Token, file: str) -> Diagnostic | None:
    """A misspelt first word is read as a name, so the parser stops later than the mistake."""
    openings = set(spellings().values())
    if not words or words[0] in openings or not words[0].isidentifier():
        return None
    if len(words) > 1 and words[1] in ("=", "+=", "-=", ".", "[", ":") and stuck_at is not words[1]:
        return None
    near = nearest(words[0], _OPENINGS)
    hint = _HABITS.get(words[0]) or (f"did you mean `{near}`?" if near else None)
    if hint is None and len(words) == 1 and words[0].column != 1:
        hint = f"to run a procedure or a phase, write `do {words[0]}`"
    if hint is None:
        return None
    return Diagnostic(span_of(words[0], file), Code.SYNTAX, f"a line cannot start with `{words[0]}` here", hint)


_OPENINGS = """action after as autoplay before board break change choose clear define do draw each else end
    enum expect gain game given hidden if include invariant kind labels let link lose may move
    nothing option pay phase pick play players private procedure put rank refuse remove repeat
    replace require resource say scenario scoring secretly seed setup signed start stop take
    thresholds var variant zone""".split()


def _describe(wanted: set[str]) -> str:
    if {"let", "gain"} <= wanted:
        return "a statement"
    if {"action", "phase"} <= wanted:
        return "a declaration"
    if {"expect", "given"} <= wanted:
        return "a move or a step"
    if {"NUMBER", "("} <= wanted:
        return "a value"
    if "." in wanted:
        wanted = wanted - _CONTINUATIONS - {"NAME"} or wanted
    wanted = wanted - {"_DEDENT", "$END"}
    names = sorted(wanted, key=lambda text: (text in _DESCRIPTIONS, text != ":", text))
    return listing([_DESCRIPTIONS.get(text, f"`{text}`") for text in names], "or", most=6) or "nothing more"


def _hint(token: Token, words: list[Token], wanted: set[str]) -> str:
    if token == "=" and "==" in wanted:
        return "to compare two values, write `==`"
    if token == "==" and "=" in wanted:
        return "to set a value, write `=`"
    if token.type == "_NL" and ":" in wanted:
        return "a line that opens a block ends with `:`"
    if token == "if" and "NUMBER" in wanted:
        return "put `if … then … else …` in brackets here"
    if token.type == "STRING" and "NUMBER" in wanted:
        return "a text is not a value; write a name without quotes"
    if token == "else" and token is words[0]:
        return "`else` lines up with its `if`"
    if token in ("<", "<=", ">", ">=", "==") and "and" in wanted:
        return "compare two values at a time: `a < b and b < c`"
    if words and words[0] in _HABITS:
        return _HABITS[words[0]]
    if near := nearest(token, (text for text in sorted(wanted) if text.islower())):
        return f"did you mean `{near}`?"
    return "look for a missing or an extra word at this point"

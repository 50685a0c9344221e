"""Say in the author's words why a line does not parse."""

import re
import unicodedata
from collections.abc import Iterator

from lark import Token

from dsl.diagnostics import Code, Diagnostic, listing, nearest
from dsl.source import Span
from dsl.syntax import habits
from dsl.syntax.grammar import RESERVED, keywords, spellings
from dsl.syntax.keywords import Stuck, settle, would_parse
from dsl.syntax.lines import LAYOUT, Chunk, span_of

RESERVED_AS_NAME = "is a reserved word and cannot be a name"

_DESCRIPTIONS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a text in quotes",
    "OPTIONAL": "`?`",
    "_NL": "the end of the line",
}
_CONTINUATIONS = {"+", "-", "*", "/", "%", ".", "(", "[", "==", "!=", "<", "<=", ">", ">=", "OPTIONAL"}
_CONTINUATIONS |= {"and", "or", "not", "in", "of", "to"}
_NAMING_WORDS = (
    "action board define enum game kind let option phase pick procedure resource thresholds var zone".split()
)
_DECLARATION_WORDS = """action after before board change define each enum game hidden include instead invariant kind
    labels link option phase play players private procedure rank remove replace resource scoring setup signed
    thresholds var variant zone""".split()
# A misspelt keyword is read as a name, so the parser stops a little after it.
_WORDS_BACK = 6
# Each guess is tried by parsing again, which a huge line or block is not worth.
_MOST_WORDS_TRIED = 300
_MOST_LINES_TRIED = 20


def explain(stuck: Stuck, chunk: Chunk, file: str, start: str, text: str = "") -> Diagnostic:
    """`text` is the whole file, in which a word that looks misspelt may be declared as a kind."""
    token = stuck.line[stuck.index]
    if token.type == "STRAY":
        return _stray(stuck, file)
    return (
        (_misspelt_declaration(stuck, chunk, file, text) if start == "declaration" else None)
        or _indentation(stuck, chunk, file)
        or _reserved(stuck, file)
        or _foreign_signs(stuck, file)
        or _misspelt_keyword(stuck, file, start)
        or _foreign_opening(stuck, file)
        or _unexpected(stuck, chunk, file, start)
    )


def _words(line: list[Token]) -> list[Token]:
    return [token for token in line if token.type not in LAYOUT]


def _indentation(stuck: Stuck, chunk: Chunk, file: str) -> Diagnostic | None:
    if "_INDENT" not in stuck.expected and stuck.line[stuck.index].type != "_INDENT":
        return None
    above = chunk.lines[[id(line[-1]) for line in chunk.lines].index(id(stuck.line[-1])) - 1]
    if "_INDENT" in stuck.expected:
        message = "this `:` opens a block, but no indented line follows"
        return Diagnostic(span_of(above[-2], file), Code.INDENTATION, message, "indent the lines that belong to it")
    if above is chunk.lines[0] and ":" not in above[-2:] and _can_open_a_block(above):
        return _missing_colon(span_of(above[-1], file))
    if above is not chunk.lines[0] and len(_words(above)) == 1 and "NAME" in stuck.expected:
        return _missing_colon(span_of(above[-1], file))
    message = "this line is indented further than the one above"
    hint = "line them up, or end the line above with `:` if it opens a block"
    return Diagnostic(span_of(_words(stuck.line)[0], file), Code.INDENTATION, message, hint)


def _can_open_a_block(line: list[Token]) -> bool:
    """Kinds, boards and members are whole without a block, so nothing misses their colon until the next line."""
    return line[0] in ("kind", "board", "change", "replace") or line[0] not in _DECLARATION_WORDS


def _missing_colon(at: Span) -> Diagnostic:
    return Diagnostic(at, Code.SYNTAX, "a `:` is missing here", "a line that opens a block ends with `:`")


def _reserved(stuck: Stuck, file: str) -> Diagnostic | None:
    line, index = stuck.line, stuck.index
    token = line[index]
    if index and line[index - 1] in RESERVED and token in ("=", "+=", "-=") and line[index - 1] is _words(line)[0]:
        token = line[index - 1]
    elif token not in RESERVED or "NAME" not in stuck.expected:
        return None
    elif not (line[index + 1].type == "_NL" or line[index + 1] in (":", ",", "=", "+=", "-=", ")", ".")):
        first, *others = _words(line)
        if not others or token is not others[0] or (first not in _NAMING_WORDS and line[index + 1].type != "STRING"):
            return None
    elif token is _words(line)[0] and token in ("else", "otherwise", "if"):
        return None
    hint = f"choose another name, such as `{token}_` or a longer word"
    return Diagnostic(span_of(token, file), Code.SYNTAX, f"`{token}` {RESERVED_AS_NAME}", hint)


def _stray(stuck: Stuck, file: str) -> Diagnostic:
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
        if "NUMBER" not in stuck.expected:
            return Diagnostic(at, Code.SYNTAX, "a name cannot start with a digit", "put the digits at its end")
        hint = f"write `{token.removesuffix(name)} {name}`"
        return Diagnostic(at, Code.SYNTAX, f"`{token}` needs a space after its number", hint)
    sign = next((c for c in token if not f"a{c}".isidentifier()), token[0])
    hint = habits.SIGNS.get(sign, "remove it, or put it inside quotes or a comment")
    if unicodedata.category(sign) == "Cc":
        return Diagnostic(at, Code.SYNTAX, f"the control character U+{ord(sign):04X} has no meaning here", hint)
    shown = f"`{sign}`"
    if not sign.isascii():
        shown = f"U+{ord(sign):04X} ({unicodedata.name(sign, 'unnamed').lower()})"
    elif (following := stuck.line[stuck.index + 1]) == token and following.start_pos == token.end_pos:
        shown, at = f"`{sign}{sign}`", at.through(span_of(following, file))
    return Diagnostic(at, Code.SYNTAX, f"the sign {shown} has no meaning here", hint)


def _foreign_signs(stuck: Stuck, file: str) -> Diagnostic | None:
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


def _as_keyword(word: str, like: Token) -> Token:
    return like.update(next(name for name, written in spellings().items() if written == word), word)


def _did_you_mean(token: Token, meant: str, file: str) -> Diagnostic:
    hint = f"did you mean `{meant}`?{' Capital and small letters differ.' if token.lower() == meant else ''}"
    return Diagnostic(span_of(token, file), Code.SYNTAX, f"`{token[:40]}` has no meaning here", hint)


def _meanings(word: str, known: list[str]) -> Iterator[str]:
    if word.lower() in habits.WORDS:
        yield habits.WORDS[word.lower()]
    for _ in range(3):
        if near := nearest(word, known):
            yield near
            known = [other for other in known if other != near]


def _misspelt_declaration(stuck: Stuck, chunk: Chunk, file: str, text: str) -> Diagnostic | None:
    """`acton rest:` reads as a member of a kind `acton`, so the parser stops only inside its block."""
    first = chunk.lines[0][0]
    if not any(stuck.line is line for line in chunk.lines[:2]):
        return None
    if first in _DECLARATION_WORDS or not first.isidentifier() or re.search(rf"\b(kind|board)\s+{first}\b", text):
        return None
    for meant in _meanings(first, _DECLARATION_WORDS):
        lines = [[_as_written(token) for token in line[:_MOST_WORDS_TRIED]] for line in chunk.lines[:_MOST_LINES_TRIED]]
        lines[0][0] = _as_keyword(meant, first)
        if not settle(Chunk(lines), "declaration"):
            return _did_you_mean(first, meant, file)
    return None


def _as_written(token: Token) -> Token:
    """A copy that forgets how the last reading took it."""
    return _as_keyword(token.value, token) if token.value in keywords() else token.update()


def _misspelt_keyword(stuck: Stuck, file: str, start: str) -> Diagnostic | None:
    line = stuck.line
    if len(line) > _MOST_WORDS_TRIED:
        return None
    for index in reversed(range(max(0, stuck.index - _WORDS_BACK), stuck.index + 1)):
        if line[index].type == "NAME" and line[index] not in habits.OPENING_HINTS:
            for meant in _meanings(line[index], sorted(keywords())):
                if would_parse([*line[:index], _as_keyword(meant, line[index]), *line[index + 1 :]], stuck, start):
                    return _did_you_mean(line[index], meant, file)
    return None


def _foreign_opening(stuck: Stuck, file: str) -> Diagnostic | None:
    words = _words(stuck.line)
    if not words or words[0] in keywords() or not words[0].isidentifier():
        return None
    first, is_stuck_on_second = words[0], len(words) > 1 and stuck.line[stuck.index] is words[1]
    if len(words) > 1 and words[1] in ("=", "+=", "-=", ".", "[", ":") and not is_stuck_on_second:
        return None
    hint = habits.OPENING_HINTS.get(first)
    if hint is None and first.column != 1 and (len(words) == 1 or (words[1] == "(" and words[-1] == ")")):
        hint = f"to run a procedure or a phase, write `do {first}`" if "+=" in _wanted(stuck) else None
    if hint is None:
        return None
    return Diagnostic(span_of(first, file), Code.SYNTAX, f"a line cannot start with `{first}` here", hint)


def _wanted(stuck: Stuck) -> set[str]:
    return {spellings().get(terminal, terminal) for terminal in stuck.expected}


def _unexpected(stuck: Stuck, chunk: Chunk, file: str, start: str) -> Diagnostic:
    line, token, wanted = stuck.line, stuck.line[stuck.index], _wanted(stuck)
    at = span_of(token, file)
    with_colon = [*line[: stuck.index], _as_keyword(":", token), *line[stuck.index :]]
    if token.type == "_NL" and would_parse(with_colon, stuck, start):
        return _missing_colon(at)
    found = "the line ends" if token.type in (*LAYOUT, "$END") else f"found `{token[:40]}`"
    hint = habits.for_shape(" ".join(_words(line)[:40])) or _hint(token, _words(line), wanted)
    if hint is None and would_parse(with_colon, stuck, start):
        hint = f"put a `:` before `{token[:40]}`"
    if hint is None and line is chunk.lines[0] and start == "declaration" and _is_a_step(line):
        hint = "this is a step: indent it under `setup:`, `play:`, a phase or an action"
    message = f"expected {_describe(wanted)}, but {found}"
    return Diagnostic(at, Code.SYNTAX, message, hint or "look for a missing or an extra word at this point")


def _is_a_step(line: list[Token]) -> bool:
    return line[0] in "choose do gain if let lose pay pick put repeat require say take".split()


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


def _hint(token: Token, words: list[Token], wanted: set[str]) -> str | None:
    if token == "=" and "==" in wanted:
        return "to compare two values, write `==`"
    if token == "==" and "=" in wanted:
        return "to set a value, write `=`"
    if token == "=" and ":" in wanted:
        return "write `:` here"
    if token == ":" and "=" in wanted:
        return "to give a value, write `=`"
    if token.type == "_NL" and ":" in wanted:
        return "a line that opens a block ends with `:`"
    texts = list(map(str, words))
    before = [str(word) for word in words if (word.start_pos or 0) < (token.start_pos or 0)]
    if before[-1:] == [":"] and texts.count(":") > before.count(":") and "gain" in wanted:
        return "only a simple statement may follow a colon: put this block on a line of its own, indented"
    if token == "if" and "NUMBER" in wanted:
        return "put `if … then … else …` in brackets here"
    if token.type == "STRING" and "NUMBER" in wanted:
        return "a text is not a value; write a name without quotes"
    if token == "else" and token is words[0]:
        return "`else` lines up with its `if`"
    if token in ("<", "<=", ">", ">=", "==") and "and" in wanted:
        return "compare two values at a time: `a < b and b < c`"
    if token in (")", "]") and texts.count(token) > texts.count("(" if token == ")" else "["):
        return "this bracket closes nothing: remove it, or add the one that opens it"
    if len(words) > 1 and token is words[1] and words[0] in _DECLARATION_WORDS and "+=" in wanted:
        return f"`{words[0]}` starts a declaration, which stands at the margin; inside a block, `let` names a value"
    if near := nearest(token, (text for text in sorted(wanted) if text.islower())):
        return f"did you mean `{near}`?"
    return None

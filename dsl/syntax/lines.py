"""Turn text into top-level chunks of logical lines, with indentation made into tokens.

A fault here spoils only its own chunk. Nothing is kept between calls, so threads share one parser.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lark import Token

from dsl import limits
from dsl.diagnostics import Code, Diagnostic
from dsl.fixes import Fix, Likelihood, end_of, replacement, with_fixes
from dsl.source import Span
from dsl.syntax.grammar import parser
from dsl.syntax.indentation import Row, with_margins

_CLOSER = {"(": ")", "[": "]"}
LAYOUT = ("_NL", "_INDENT", "_DEDENT")


@dataclass
class Chunk:
    """A declaration or a step: a line at the margin and those indented below it."""

    lines: list[list[Token]] = field(default_factory=list)
    fault: Diagnostic | None = None
    margins: list[str] = field(default_factory=list)  # of each line, as written

    def rows(self, file: str) -> list[Row]:
        lines = ([token for token in line if token.type not in LAYOUT] for line in self.lines)
        return [Row(margin, words, span_of(words[0], file)) for margin, words in zip(self.margins, lines, strict=False)]

    @property
    def words(self) -> list[Token]:
        return [token for line in self.lines for token in line if token.type not in LAYOUT]


def span_of(token: Token, file: str) -> Span:
    return Span(file, token.line or 1, token.column or 1, token.end_line or 1, token.end_column or 1)


def marker(kind: str, last: Token) -> Token:
    """A layout token with no width, right after `last`, so that it stretches no span."""
    line, column = last.end_line, last.end_column
    return Token(kind, "", last.end_pos, line, column, line, column, last.end_pos)


def chunks(text: str, file: str, comments: list[Token]) -> Iterator[Chunk]:
    chunk, margins = Chunk(), [""]
    for tokens, unclosed in _logical_lines(text, comments):
        first = tokens[0]
        start = first.start_pos or 0
        margin = text[start - (first.column or 1) + 1 : start].replace("\xa0", " ").replace("\u202f", " ")
        if first in (")", "]") and chunk.lines:
            # Its opening bracket is lost, and it still belongs to the line above.
            margin = margins[-1]
        elif not margin and chunk.lines:
            yield _closed(chunk, margins, text)
            chunk, margins = Chunk(), [""]
        opening: list[Token] = []
        if not chunk.fault:
            chunk.fault = _indent(margin, margins, opening, chunk, span_of(first, file))
        if unclosed and is_too_deep(tokens):
            message = f"brackets are nested deeper than the limit of {limits.NESTING}"
            chunk.fault = Diagnostic(span_of(tokens[-1], file), Code.LIMIT, message, "name the inner parts with `let`")
        # A stray sign may be why the bracket looks open: a lost quote, or a terminal's colour code.
        if unclosed and not chunk.fault and not any(t.type == "STRAY" and t.line == unclosed.line for t in tokens):
            hint = _closing_hint(unclosed, tokens, file)
            chunk.fault = Diagnostic(span_of(unclosed, file), Code.SYNTAX, f"this `{unclosed}` is never closed", hint)
        chunk.lines.append([*opening, *tokens, marker("_NL", tokens[-1])])
        chunk.margins.append(margin)
    if chunk.lines:
        yield _closed(chunk, margins, text)


def is_too_deep(words: Sequence[str]) -> bool:
    """Whether these words stop at a bracket past the limit, where reading the file ends."""
    return sum((word in _CLOSER) - (word in (")", "]")) for word in words) > limits.NESTING


def _closing_hint(bracket: Token, tokens: list[Token], file: str) -> str:
    """A bracket can close in several places, with different meanings, unless one word follows it."""
    closer = _CLOSER[bracket]
    line = [token for token in tokens if token.line == bracket.line and (token.column or 0) > (bracket.column or 0)]
    inside = line[:-1] if line[-1:] == [":"] else line
    hint = f"add the missing `{closer}`"
    if not inside or inside[-1] == ",":
        return hint
    likelihood = Likelihood.SURE if len(inside) == 1 else Likelihood.PLAUSIBLE
    edits = replacement(end_of(span_of(inside[-1], file)), closer).edits
    return with_fixes(hint, Fix(f"Add `{closer}` after `{inside[-1][:40]}`", edits, likelihood), otherwise=hint)


def _closed(chunk: Chunk, margins: list[str], text: str) -> Chunk:
    if (found := chunk.fault) and found.code is Code.INDENTATION:
        rows = chunk.rows(found.file)
        chunk.fault = with_margins(found, rows, [row.at for row in rows].index(found.span), text)
    last = chunk.lines[-1][-1]
    chunk.lines.append([*(marker("_DEDENT", last) for _ in margins[1:]), marker("$END", last)])
    return chunk


def _indent(margin: str, margins: list[str], opening: list[Token], chunk: Chunk, at: Span) -> Diagnostic | None:
    if margin == margins[-1]:
        return None
    if not chunk.lines:
        return Diagnostic(at, Code.INDENTATION, "this line is indented, but no block is open", "start it at the margin")
    last = chunk.lines[-1][-1]
    if margin.startswith(margins[-1]):
        margins.append(margin)
        opening.append(marker("_INDENT", last))
        if len(margins) > limits.NESTING + 1:
            message = f"blocks are nested deeper than the limit of {limits.NESTING}"
            return Diagnostic(at, Code.LIMIT, message, "move the inner steps to a procedure")
    elif margin in margins:
        while margins[-1] != margin:
            margins.pop()
            opening.append(marker("_DEDENT", last))
    elif ("\t" in margin) != ("\t" in margins[-1]):
        message = "this block is indented with both tabs and spaces"
        return Diagnostic(at, Code.INDENTATION, message, "use one or the other throughout the block")
    else:
        message = "this line's indentation matches no line above it"
        return Diagnostic(at, Code.INDENTATION, message, "line it up with the other lines of its block")
    return None


def _logical_lines(text: str, comments: list[Token]) -> Iterator[tuple[list[Token], Token | None]]:
    """Lines continue inside brackets. Gives each line with the bracket that it leaves open, if any."""
    joined: list[Token] = []
    brackets: list[Token] = []
    for line in _physical_lines(text, comments):
        # A line at the margin that opens a block is surely the next declaration.
        if joined and line[0].column == 1 and line[-1] == ":" and line[0] not in (")", "]"):
            yield joined, brackets[0]
            joined, brackets = [], []
        for token in line:
            if token in _CLOSER:
                brackets.append(token)
            elif token in (")", "]") and brackets:
                brackets.pop()
        joined += line
        if not brackets:
            yield joined, None
            joined = []
    if joined:
        yield joined, brackets[0]


def _physical_lines(text: str, comments: list[Token]) -> Iterator[list[Token]]:
    line: list[Token] = []
    depth = 0
    for token in parser().lex(text + "\n"):
        if token.column == 1 and token.isidentifier():
            depth = 0
        depth += (token in _CLOSER) - (depth > 0 and token in (")", "]"))
        if depth > limits.NESTING:
            # The rest of the file is left unread, since even getting to the end of such a line can take seconds.
            yield [*line, token]
            return
        if token.type == "COMMENT":
            comments.append(token)
        elif token.type != "_NL":
            glued = token.type != "STRING" and token[0].isalpha() and line and line[-1].type == "NUMBER"
            if glued and line[-1].end_pos == token.start_pos:
                number = line.pop()
                token = Token.new_borrow_pos("STRAY", number + token, token)
                token.column, token.start_pos = number.column, number.start_pos
            elif token.type == "NAME" and not token.isidentifier():
                token.type = "STRAY"
            line.append(token)
        elif line:
            yield line
            line = []

"""Indent the lines of a text that parses, and put its comments and blank lines back among them."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lark import Token

from dsl.formatter.spacing import gaps, spelling
from dsl.syntax.carried import set_aside
from dsl.syntax.keywords import settle
from dsl.syntax.lines import LAYOUT, chunks
from dsl.syntax.loose_words import script_chunks

_INDENT = 2
_COMMENT_GAP = 2
_MOST_BLANK_LINES = 2
_TAB = 4


@dataclass
class _Code:
    """A line of code. `blocks` has the margin that the author gave to each block around it."""

    indent: int
    blocks: tuple[int, ...]
    text: str = ""


@dataclass
class _Comment:
    """`column` is where the author put it, and `gap` how far that is from the code before it."""

    text: str
    column: int
    gap: int


def laid_out(text: str, file: str, start: str) -> str | None:
    """None if some line does not fit the grammar."""
    text, files = set_aside(text) if start == "script_part" else (text, {})
    written = text.split("\n")
    tokens: list[Token] = []
    code: dict[int, _Code] = {}
    for chunk in (script_chunks if start == "script_part" else chunks)(text, file, tokens):
        if chunk.fault or settle(chunk, start):
            return None
        blocks: tuple[int, ...] = ()
        for line in chunk.lines:
            if words := [token for token in line if token.type not in (*LAYOUT, "$END")]:
                closed = sum(token.type == "_DEDENT" for token in line)
                blocks = blocks[: len(blocks) - closed]
                if line[0].type == "_INDENT":
                    blocks += (_width(_before(words[0], written)),)
                _add_logical_line(words, blocks, start == "script_part", code)
    comments = {}
    for token in tokens:
        before = _before(token, written)
        comments[token.line or 1] = _Comment(token.rstrip(), _width(before), _width(before) - _width(before.rstrip()))
    untouched = {number: line for heading, lines in files.items() for number, line in enumerate(lines, heading + 1)}
    return _joined(_with_comments(code, comments) | untouched)


def _before(token: Token, written: Sequence[str]) -> str:
    return written[(token.line or 1) - 1][: (token.column or 1) - 1]


def _width(text: str) -> int:
    return len(text.expandtabs(_TAB))


def _add_logical_line(words: Sequence[Token], blocks: tuple[int, ...], in_script: bool, code: dict[int, _Code]) -> None:
    """Inside brackets, a line lies one step deeper than the line that opened them."""
    openers: list[int] = []
    pieces: dict[int, list[str]] = {}
    for token, gap in zip(words, gaps(words, in_script), strict=True):
        number, closes = token.line or 1, token in (")", "]")
        if number not in pieces:
            indent = openers[-1] + (0 if closes else _INDENT) if openers else _INDENT * len(blocks)
            code[number], pieces[number], gap = _Code(indent, blocks), [], " " * indent
        pieces[number] += (gap, spelling(token))
        if closes:
            openers.pop()
        elif token in ("(", "["):
            openers.append(code[number].indent)
    for number, parts in pieces.items():
        code[number].text = "".join(parts)


def _with_comments(code: dict[int, _Code], comments: dict[int, _Comment]) -> dict[int, str]:
    lines = {number: line.text for number, line in code.items()}
    for run in _aligned_runs(code, comments):
        beside_code = [number for number in run if number in code]
        column = max(len(code[number].text) for number in beside_code) + _COMMENT_GAP
        if min(comments[number].gap for number in beside_code) > _COMMENT_GAP:
            column = max(column, comments[run[0]].column)
        lines |= {number: lines.get(number, "").ljust(column) + comments[number].text for number in run}
    numbers, margin = list(code), _Code(0, ())
    for number, comment in comments.items():
        if number not in lines:
            place = bisect(numbers, number)
            above = code[numbers[place - 1]] if place else margin
            below = code[numbers[place]] if place < len(numbers) else margin
            lines[number] = " " * _comment_indent(comment, above, below) + comment.text
    return lines


def _aligned_runs(code: dict[int, _Code], comments: dict[int, _Comment]) -> Iterator[list[int]]:
    """Each comment after code, with those that stand right under it."""
    run: list[int] = []
    for number, comment in comments.items():
        if run and (number != run[-1] + 1 or comment.column != comments[run[0]].column):
            yield run
            run = []
        if run or number in code:
            run.append(number)
    if run:
        yield run


def _comment_indent(comment: _Comment, above: _Code, below: _Code) -> int:
    """A comment goes with the line below, unless its author left it in a block that ends there."""
    if below.text.lstrip().startswith((")", "]")):
        return below.indent + _INDENT
    return max(below.indent, _INDENT * sum(margin <= comment.column for margin in above.blocks))


def _joined(lines: dict[int, str]) -> str:
    numbers = sorted(lines)
    return "".join(
        "\n" * min(max(number - previous - 1, 0), _MOST_BLANK_LINES) + lines[number] + "\n"
        for previous, number in zip(numbers[:1] + numbers, numbers, strict=False)
    )

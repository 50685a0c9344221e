"""Parse rule files, playthroughs, expressions and moves. A syntax error spoils only its declaration or step."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from lark import Token

from dsl.diagnostics import Code, Diagnostic, Faulty, Report, fault
from dsl.source import Span
from dsl.syntax import carried, loose_words, script_tree, tree
from dsl.syntax.builder import TreeBuilder
from dsl.syntax.errors import RESERVED_AS_NAME, explain
from dsl.syntax.grammar import OPENING_WORDS, parser
from dsl.syntax.keywords import settle, stuck_again
from dsl.syntax.lines import Chunk, chunks, span_of
from dsl.syntax.phrases import Phrases

_MOST_FAULTS_IN_A_CHUNK = 10

Joiner = Callable[[Chunk, str], None]
"""Joins the words of each phrase in a chunk of that text."""


def parse_rules(text: str, file: str, report: Report, join: Joiner | None = None) -> tree.RuleFile:
    comments: list[Token] = []
    declarations = []
    digest = hashlib.sha256()
    for chunk, node in _parts(chunks(text, file, comments), text, file, "declaration", report, join):
        words = chunk.words
        declarations.append(node or tree.Broken(span=span_of(words[0], file), words=tuple(map(str, words))))
        # Saves record this digest, so it follows the words of the rules and not the shape of our tree.
        if not isinstance(node, tree.Labels | tree.Looks):
            for line in chunk.lines:
                digest.update(" ".join(_fingerprinted(token) for token in line).encode() + b"\n")
    return tree.RuleFile(
        span=Span(file),
        declarations=tuple(declarations),
        comments=_comments(comments, file),
        digest=digest.hexdigest(),
    )


def _fingerprinted(token: Token) -> str:
    if token.type == "STRING":
        return f'"{token[1:-1].strip()}"'
    return token.value or token.type


def parse_script(text: str, file: str, report: Report, labels: Phrases | None = None) -> script_tree.ScriptFile:
    """Without the game's `labels`, any words that a label could explain pass for one name."""
    comments: list[Token] = []
    text, files = carried.set_aside(text)
    found = loose_words.script_chunks(text, file, comments, labels)
    parts = tuple(
        node.updated({"text": carried.contents(files.get(node.span.line, []))})
        if isinstance(node, script_tree.CarriedFile)
        else node
        for _, node in _parts(found, text, file, "script_part", report)
        if node
    )
    return script_tree.ScriptFile(span=Span(file), parts=parts, comments=_comments(comments, file))


def parse_expression(text: str, file: str, join: Joiner | None = None) -> tree.Expr:
    value: tree.Expr = _parse_line(text, Span(file, 1, 0), "expression", join)
    return value


def parse_move(text: str, file: str, join: Joiner | None = None) -> script_tree.Move:
    move: script_tree.Move = _parse_line(text, Span(file, 1, 0), "lone_move", join)
    return move


def _comments(tokens: list[Token], file: str) -> tuple[tree.Comment, ...]:
    return tuple(tree.Comment(span=span_of(token, file), text=str(token)) for token in tokens)


def _parts(
    found: Iterable[Chunk], text: str, file: str, start: str, report: Report, join: Joiner | None = None
) -> Iterator[tuple[Chunk, Any]]:
    misused: set[str] = set()
    for chunk in found:
        if join:
            join(chunk, text)
        try:
            node = _parse_chunk(chunk, file, start, text)
        except Faulty as error:
            report.extend(found for found in error.diagnostics if not _is_an_echo(found, chunk, misused))
            node = None
        yield chunk, node


def _is_an_echo(found: Diagnostic, chunk: Chunk, misused: set[str]) -> bool:
    """A reserved word that is declared as a name also breaks each line that uses it."""
    nearby = [word for word in chunk.words if (word.line or 0, word.column or 0) <= (found.line, found.column)][-2:]
    if not misused.isdisjoint(nearby):
        return True
    if found.message.endswith(RESERVED_AS_NAME):
        misused.update(nearby[-1:])
    return False


def _parse_chunk(chunk: Chunk, file: str, start: str, text: str = "") -> Any:
    if chunk.fault:
        raise Faulty(_stray_opening(chunk, file, start, text) or chunk.fault)
    if stuck := settle(chunk, start):
        later = islice(stuck_again(stuck, chunk, start), _MOST_FAULTS_IN_A_CHUNK - 1)
        raise Faulty(*(explain(each, chunk, file, start, text) for each in (stuck, *later)))
    session = parser().parse_interactive("", start=start)
    for line in chunk.lines:
        for token in line:
            parsed = session.feed_token(token)
    return TreeBuilder(file, lambda text, at: _parse_line(text, at, "expression")).build(parsed)


def _stray_opening(chunk: Chunk, file: str, start: str, text: str) -> Diagnostic | None:
    """A line that has slipped to the margin, and is no declaration, makes the lines below it look wrongly indented."""
    opening = Chunk(chunk.lines[:1])
    is_possible = chunk.fault and chunk.fault.code is Code.INDENTATION and chunk.lines[1:]
    if not is_possible or start != "declaration" or chunk.words[0] in OPENING_WORDS:
        return None
    stuck = settle(opening, start)
    return explain(stuck, opening, file, start, text) if stuck else None


def _parse_line(text: str, before: Span, start: str, join: Joiner | None = None) -> Any:
    """Parse a piece of a line that begins right after the first column of `before`."""
    found = list(chunks(text.strip(), before.file, []))
    if len(found) != 1:
        at = Span(before.file, before.line, before.column + 1, before.line, before.column + 1)
        what, example = ("move", "its action's name, then its arguments") if start == "lone_move" else ("value", "`3`")
        raise fault(at, Code.SYNTAX, f"expected one {what}, on one line", f"write one here, such as {example}")
    chunk = found[0]
    if join:
        join(chunk, text.strip())
    shift = before.column + len(text) - len(text.lstrip())
    if chunk.fault:
        column = chunk.fault.column + shift
        at = Span(before.file, before.line, column, before.line, column + 1)
        raise fault(at, chunk.fault.code, chunk.fault.message, chunk.fault.hint)
    for line in chunk.lines:
        for token in line:
            if token.line == 1:
                token.column, token.end_column = (token.column or 1) + shift, (token.end_column or 1) + shift
            token.line = token.end_line = (token.line or 1) + before.line - 1
    return _parse_chunk(chunk, before.file, start)

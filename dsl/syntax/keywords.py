"""Decide which words are keywords, by trying each line against the LALR table.

A word that is not reserved is a keyword if its line parses that way, and otherwise a name.
So `move = 3` and `gain 2 move` both work, and a new keyword takes no name away.
"""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from lark import Token
from lark.parsers.lalr_analysis import Shift

from dsl.syntax.grammar import RESERVED, YIELDING_WORDS, keywords, parser
from dsl.syntax.lines import LAYOUT, Chunk

# Readings of a line grow with the power of its keywords; a real line needs two or three.
_MOST_READINGS = 64

# The shortest line that each sort of block can hold.
_FILLERS = ["NOTHING", "NAME EQUAL NUMBER", "NAME EQUAL STRING", "NAME", "NAME COLON NAME", "VAR NAME COLON NAME"]
_FILLERS += ["NUMBER COLON NOTHING", "STRING", "NEVER NAME"]

# The parser's stack as (top, rest), so that going back to an earlier word copies nothing.
Stack = tuple[int, Any]


@dataclass
class Stuck:
    """The token at which no reading of a line could go on."""

    line: list[Token]
    index: int
    expected: set[str]
    before: Stack  # where the parser stood when the line began


@functools.cache
def _table() -> Any:
    return parser().parser.parser._parse_table  # noqa: SLF001 - Lark has no public way to it


@functools.cache
def _soft() -> frozenset[str]:
    return keywords() - RESERVED


def settle(chunk: Chunk, start: str) -> Stuck | None:
    """Give every word of the chunk its final type, or say where the chunk does not parse."""
    words = [token for token in chunk.lines[0] if token.type not in LAYOUT]
    opening = words[words[0] in ("change", "replace") and len(words) > 1]
    # `one team` reads both ways, so the list of kinds decides later.
    if (
        start != "declaration"
        or opening not in YIELDING_WORDS
        or (words[-2:] == ["one", "team"] and len(words) < 4 and words[0] != "change")
    ):
        return _settle(chunk, start)
    lexed = [(token, token.type) for line in chunk.lines for token in line]

    def read(*, as_member: bool) -> Stuck | None:
        for token, type in lexed:
            token.type = "NAME" if as_member and token is opening else type
        return _settle(chunk, start)

    def lines_read(stuck: Stuck) -> int:
        return next(number for number, line in enumerate(chunk.lines) if line is stuck.line)

    if not (as_member := read(as_member=True)) or not (as_keyword := read(as_member=False)):
        return None
    return read(as_member=True) if lines_read(as_member) > lines_read(as_keyword) else as_keyword


def _settle(chunk: Chunk, start: str) -> Stuck | None:
    stack: Stack = (_table().start_states[start], None)
    for number, line in enumerate(chunk.lines):
        # A kind cannot be named after a declaration word, so `action go` is never a member.
        outcome = _read(line, stack, start, fixed_opening=number == 0 and start == "declaration")
        if isinstance(outcome, Stuck):
            return outcome
        stack = outcome
    return None


def tried_again(line: list[Token], stuck: Stuck, start: str, meant: Sequence[Token]) -> Stuck | None:
    """Read this line in place of the stuck one. A keyword among `meant` must not merely pass for a name."""
    copies = [token.update() for token in line]
    outcome = _read(copies, stuck.before, start, fixed_opening=start == "declaration" and stuck.before[1] is None)
    if isinstance(outcome, Stuck):
        return outcome
    for index, (token, copy) in enumerate(zip(line, copies, strict=True)):
        if token.type != copy.type and any(token is word for word in meant):
            return Stuck(line, index, set(), stuck.before)
    return None


def stuck_again(first: Stuck, chunk: Chunk, start: str) -> Iterator[Stuck]:
    """The later lines that do not parse. A faulty line is passed over with all that hangs on it."""
    lines = iter(chunk.lines[[id(line) for line in chunk.lines].index(id(first.line)) + 1 :])
    stack, depth = _patched(first, start), 0
    is_skipping = True
    while stack and (line := next(lines, None)):
        if is_skipping:
            opening = [token for token in line if token.type in ("_INDENT", "_DEDENT")]
            depth += sum(1 if token.type == "_INDENT" else -1 for token in opening)
            if depth > 0 or (depth == 0 and line[len(opening)] in ("else", "otherwise", ")", "]")):
                continue
            line, depth = line[len(opening) + depth :], 0
        outcome = _read(line, stack, start, fixed_opening=False)
        is_skipping = isinstance(outcome, Stuck)
        if not isinstance(outcome, Stuck):
            stack = outcome
        elif stack := _patched(outcome, start):
            yield outcome


def _patched(stuck: Stuck, start: str) -> Stack | None:
    """The stack after a sound line in place of the stuck one, unless the fault is one of indentation."""
    opening = [token.type for token in stuck.line if token.type in ("_INDENT", "_DEDENT")]
    if stuck.index < len(opening) or stuck.before[1] is None:
        return None
    for filler in _FILLERS:
        stack: Stack | None = stuck.before
        for terminal in (*opening, *filler.split(), "_NL"):
            stack = stack and _feed(stack, terminal, start)
        if stack:
            return stack
    return None


def _read(line: list[Token], stack: Stack, start: str, fixed_opening: bool) -> Stack | Stuck:
    soft = _soft()
    types = [token.type for token in line]
    alternatives: list[tuple[int, Stack]] = []
    furthest, before = (-1, stack), stack
    index, readings, as_name = 0, 1, False
    while index < len(line):
        token = line[index]
        types[index] = "NAME" if as_name else token.type
        after = _feed(stack, types[index], start)
        if not as_name and token.value in soft:
            if after is None:
                as_name = True
                continue
            if index or not fixed_opening:
                alternatives.append((index, stack))
        as_name = False
        if after is not None:
            stack, index = after, index + 1
            continue
        if index > furthest[0]:
            furthest = (index, stack)
        if not alternatives or readings == _MOST_READINGS:
            index, stack = furthest
            return Stuck(line, index, {t for t in _table().states[stack[0]] if _accepts(stack, t, start)}, before)
        (index, stack), as_name, readings = alternatives.pop(), True, readings + 1
    for token, settled in zip(line, types, strict=True):
        token.type = settled
    return stack


def _accepts(stack: Stack, symbol: str, start: str) -> bool:
    return symbol.isupper() and _feed(stack, symbol, start) is not None


def _feed(stack: Stack, terminal: str, start: str) -> Stack | None:
    table = _table()
    states = table.states
    while step := states[stack[0]].get(terminal):
        action, argument = step
        if action is Shift:
            return (argument, stack)
        for _ in argument.expansion:
            stack = stack[1]
        stack = (states[stack[0]][argument.origin.name][1], stack)
        if terminal == "$END" and stack[0] == table.end_states[start]:
            return stack
    return None

"""The Lark parser: built once per process, and cached in the user's own cache folder."""

import functools
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lark

from dsl import cache

STARTS = ["declaration", "script_part", "expression", "lone_move"]
RESERVED = frozenset("and or not in if then else for each where until otherwise because".split())
DECLARATION_WORDS = """action after before board change define each enum game hidden include instead invariant kind
    labels link option phase play players private procedure rank remove replace resource scoring setup signed
    thresholds var variant zone""".split()
YIELDING_WORDS = ("automa", "one", "repetitions", "strategy", "teams")
"""These start a declaration too, but a kind may have such a name, and then keeps its members."""
OPENING_WORDS = (*DECLARATION_WORDS, *YIELDING_WORDS)


class _KeepEveryToken(lark.lark.PostLex):
    """Lark drops the terminals that no rule uses, unless a post-lexer asks for them."""

    always_accept = ("COMMENT", "STRAY")

    def process(self, stream: Iterator[lark.Token]) -> Iterator[lark.Token]:
        return stream


def grammar_text() -> str:
    return Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")


def build(**options: Any) -> lark.Lark:
    return lark.Lark(
        grammar_text(),
        parser="lalr",
        lexer="basic",
        start=STARTS,
        propagate_positions=True,
        postlex=_KeepEveryToken(),
        **options,
    )


@functools.cache
def parser() -> lark.Lark:
    loaded: lark.Lark = lark.Lark.load(io.BytesIO(saved_parser()))
    # Without this, Lark builds a new lexer for each call of `lex`.
    loaded.lexer = loaded.parser.lexer.lexer
    return loaded


def saved_parser(ready: bytes = b"") -> bytes:
    """`ready` is what this gave elsewhere, with the same Lark. It spares a cold cache the building."""
    return cache.kept("grammar", f"{grammar_text()}{STARTS}{lark.__version__}{sys.version}", lambda: ready or _saved())


def _saved() -> bytes:
    buffer = io.BytesIO()
    build().save(buffer)
    return buffer.getvalue()


@functools.cache
def spellings() -> dict[str, str]:
    """How each keyword and sign is written, by the name of its terminal."""
    return {t.name: t.pattern.value for t in parser().terminals if t.pattern.type == "str"}


@functools.cache
def keywords() -> frozenset[str]:
    return _quoted_words(grammar_text())


@functools.cache
def rule_keywords() -> frozenset[str]:
    """Without those that only a playthrough has."""
    return _quoted_words(grammar_text().partition("\n// Playthroughs")[0]) | RESERVED


def _quoted_words(grammar: str) -> frozenset[str]:
    """Read from the text, so that a highlighter need not build the parser."""
    return frozenset(re.findall(r'"([a-z]+)"', re.sub(r"//.*", "", grammar)))


@functools.cache
def opening_words(start: str) -> frozenset[str]:
    """The keywords that may come first in one of `STARTS`."""
    terminals = parser().parse_interactive(start=start).choices()  # type: ignore[no-untyped-call]
    return keywords().intersection(spellings().get(terminal) for terminal in terminals)


@functools.cache
def _terminals() -> dict[str, str]:
    return {written: name for name, written in spellings().items()}


def token_for(word: str) -> lark.Token:
    """A keyword, a sign, a number or a name that stands nowhere in the file."""
    return lark.Token(_terminals().get(word, "NUMBER" if word.isdigit() else "NAME"), word)

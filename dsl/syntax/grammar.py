"""The Lark parser: built once per process, and cached in the user's own cache folder."""

import contextlib
import functools
import hashlib
import io
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lark
import platformdirs

STARTS = ["declaration", "script_part", "expression", "lone_move"]
RESERVED = frozenset("and or not in if then else for each where until otherwise because".split())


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
    key = hashlib.sha256(f"{grammar_text()}{STARTS}{lark.__version__}{sys.version}".encode()).hexdigest()
    path = platformdirs.user_cache_path("bailli") / f"grammar-{key[:24]}"
    with contextlib.suppress(OSError):
        data = path.read_bytes()
        if _is_private(path) and hashlib.sha256(data[32:]).digest() == data[:32]:
            return lark.Lark.load(io.BytesIO(data[32:]))
    built = build()
    # The cache only saves time: a read-only home is no fault.
    with contextlib.suppress(OSError):
        _save(built, path)
    return built


def _is_private(path: Path) -> bool:
    """The cache is a pickle, so whoever can write it can run code."""
    if sys.platform == "win32":
        return True
    return all(s.st_uid == os.getuid() and not s.st_mode & 0o022 for s in (path.stat(), path.parent.stat()))


def _save(built: lark.Lark, path: Path) -> None:
    buffer = io.BytesIO()
    built.save(buffer)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(hashlib.sha256(buffer.getvalue()).digest() + buffer.getvalue())
    os.replace(file.name, path)


@functools.cache
def spellings() -> dict[str, str]:
    """How each keyword and sign is written, by the name of its terminal."""
    return {t.name: t.pattern.value for t in parser().terminals if t.pattern.type == "str"}


@functools.cache
def keywords() -> frozenset[str]:
    return frozenset(text for text in spellings().values() if text.isalpha())

"""Keep the tree of each rule file and playthrough by its content: most have not changed since they were read."""

import functools
import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import lark

from dsl import cache
from dsl.diagnostics import Faulty, Report
from dsl.source import Texts
from dsl.syntax import tree

# In letters. A shorter file is parsed as quickly as it is looked up, and a longer one would crowd the cache.
_SHORTEST, _LONGEST = 1000, 200_000


T = TypeVar("T", bound=tree.Node)
Parse = Callable[[str, str, Report], T]


def parsed(parse: Parse[T], text: str, path: str, report: Report) -> T:
    known: T | None = _without_faults(parse, text, path) if _SHORTEST <= len(text) <= _LONGEST else None
    return known or parse(text, path, report)


@functools.lru_cache(maxsize=256)
def _without_faults(parse: Parse[Any], text: str, path: str) -> Any:
    def build() -> bytes:
        with suppress(Faulty, RecursionError):
            file = parse(text, path, report := Report(Texts()))
            return pickle.dumps(None if report.diagnostics else file)
        return pickle.dumps(None)

    return pickle.loads(cache.kept(parse.__name__, repr((_parser_digest(), path, text)), build))


@functools.cache
def _parser_digest() -> str:
    """Of all that a tree depends on, beside its file."""
    folder = Path(__file__).parent
    sources = sorted([*folder.glob("*.py"), *folder.glob("syntax/*.py"), *folder.glob("syntax/*.lark")])
    versions = f"{sys.version}{lark.__version__}".encode()
    return hashlib.sha256(b"".join([versions, *map(Path.read_bytes, sources)])).hexdigest()

"""Keep the tree of each rule file by its content: most files have not changed since they were last read."""

import functools
import hashlib
import pickle
import sys
from contextlib import suppress
from pathlib import Path

import lark
import pydantic

from dsl import cache
from dsl.diagnostics import Faulty, Report
from dsl.source import Texts
from dsl.syntax import tree
from dsl.syntax.parser import parse_rules

# In letters. A shorter file is parsed as quickly as it is looked up, and a longer one would crowd the cache.
_SHORTEST, _LONGEST = 1000, 200_000


def parsed(text: str, path: str, report: Report) -> tree.RuleFile:
    known = _without_faults(text, path) if _SHORTEST <= len(text) <= _LONGEST else None
    return known or parse_rules(text, path, report)


@functools.lru_cache(maxsize=256)
def _without_faults(text: str, path: str) -> tree.RuleFile | None:
    def build() -> bytes:
        with suppress(Faulty, RecursionError):
            file = parse_rules(text, path, report := Report(Texts()))
            return pickle.dumps(None if report.diagnostics else file)
        return pickle.dumps(None)

    file: tree.RuleFile | None = pickle.loads(cache.kept("parse", repr((_parser_digest(), path, text)), build))
    return file


@functools.cache
def _parser_digest() -> str:
    """Of all that a tree depends on, beside its file."""
    folder = Path(__file__).parent
    sources = sorted([*folder.glob("*.py"), *folder.glob("syntax/*.py"), *folder.glob("syntax/*.lark")])
    versions = f"{sys.version}{lark.__version__}{pydantic.VERSION}".encode()
    return hashlib.sha256(b"".join([versions, *map(Path.read_bytes, sources)])).hexdigest()

"""A file's tree is kept by its content, and a stale or damaged entry is never believed."""

import pytest

from dsl import cache, parse_cache
from dsl.diagnostics import Report
from dsl.source import Texts
from dsl.syntax.parser import parse_rules
from tests.support import BAZAAR

TEXT = BAZAAR.read_text(encoding="utf-8")
SEEN = []


@pytest.fixture
def parses(tmp_path, monkeypatch):
    """The texts that were really parsed."""
    SEEN.clear()
    monkeypatch.setattr(cache.platformdirs, "user_cache_path", lambda _: tmp_path / "cache")
    return SEEN


def parse(text, *rest):
    SEEN.append(text)
    return parse_rules(text, *rest)


def in_a_new_process(text, path="a.rules"):
    """Gives the lines of the faults, once the tree is seen to be right."""
    parse_cache._without_faults.cache_clear()
    report = Report(Texts())
    assert parse_cache.parsed(parse, text, path, report) == parse_rules(text, path, Report(Texts()))
    return [fault.line for fault in report.diagnostics]


def test_only_a_new_text_a_new_path_or_a_new_parser_is_parsed_again(parses, monkeypatch):
    for text, path in [(TEXT, "a.rules"), (TEXT, "a.rules"), ("\n" + TEXT, "a.rules"), (TEXT, "b.rules")]:
        in_a_new_process(text, path)
    monkeypatch.setattr(parse_cache, "_parser_digest", lambda: "another")
    in_a_new_process(TEXT)
    assert parses == [TEXT, "\n" + TEXT, TEXT, TEXT]


def test_a_damaged_entry_is_made_again(parses, tmp_path):
    in_a_new_process(TEXT)
    (entry,) = tmp_path.glob("cache/parse-*")
    entry.write_bytes(entry.read_bytes().replace(b"bazaar", b"bizarr"))
    in_a_new_process(TEXT)
    assert parses == [TEXT, TEXT]


def test_a_fault_is_reported_each_time(parses):
    assert [in_a_new_process("players = = 2\n" + TEXT) for _ in range(2)] == [[1], [1]]

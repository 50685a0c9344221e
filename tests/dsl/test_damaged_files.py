"""Whatever happens to a shipped file, each error has a place, plain words and a hint."""

import random
import re

import pytest

import bailli
from dsl.diagnostics import Report
from dsl.source import Texts
from dsl.syntax.parser import parse_rules, parse_script
from tests.support import ROOT

GAMES = ROOT / "games"
TOKEN_NAME = re.compile(r"\b(_[A-Z]+|[LR](PAR|SQB)|COLON|COMMA|EQUAL|NAME|NUMBER|STRING|OPTIONAL|STRAY|Token)\b|\$END")


def excerpt(text, picker):
    """A few whole declarations or steps, since each is parsed alone and whole files would be slow."""
    chunks = re.split(r"(?m)^(?=\w)", re.sub(r"(?m)^ *#.*\n", "", text))
    start = picker.randrange(len(chunks))
    return "".join(chunks[start : start + 3])[:1500]


def damaged(text, picker):
    tokens = re.findall(r'"[^"\n]*"|\w+|\s+|.', text) or [""]
    here, there = picker.randrange(len(tokens)), picker.randrange(len(tokens))
    yield tokens[:here] + tokens[here + 1 :]
    yield tokens[:here]
    yield [*tokens[:here], tokens[here][:-1] + "q", *tokens[here + 1 :]]
    tokens[here], tokens[there] = tokens[there], tokens[here]
    yield tokens


def faults_in(path, picker):
    parse = parse_rules if path.suffix == ".rules" else parse_script
    for text in map("".join, damaged(excerpt(path.read_text(encoding="utf-8"), picker), picker)):
        report = Report(Texts())
        parse(text, path.name, report)
        for found in report.diagnostics:
            assert 1 <= found.line <= text.count("\n") + 1 and found.column >= 1, text
            assert found.hint and not TOKEN_NAME.search(f"{found.message} {found.hint}"), found
            yield found


@pytest.mark.parametrize("suffix", ["rules", "play"])
def test_every_shipped_file_damaged(suffix):
    picker, paths = random.Random(suffix), sorted(GAMES.rglob(f"*.{suffix}"))
    assert sum(1 for path in paths for _ in faults_in(path, picker)) > len(paths)


def test_a_run_time_error_in_a_variant_names_the_line_of_the_variant(write):
    write("a.rules", "game a\nplayers 2\nvar n: 0 to 1\nphase grow: n += 1\nplay: do grow")
    with pytest.raises(bailli.PlayError) as caught:
        bailli.load(write("b.rules", "variant b of a\n\nafter grow:\n  n += 1")).start()
    (found,) = caught.value.diagnostics
    assert (found.file, found.line, found.column) == ("b.rules", 4, 3)

"""Every example that a hint shows is in the language."""

import pytest

from dsl.diagnostics import Report, is_a_slip
from dsl.source import Texts
from dsl.syntax import forms
from dsl.syntax.parser import parse_rules, parse_script

OPENINGS = {"": "card king:", "board": "board map: graph:", "each": "each player has:"}
FIRST_LINES = {"each": "var n: number", "kind": "n: number", "labels": 'a = "a"', "thresholds": "0: nothing"}
FIRST_LINES["strategy"] = "never rest"


def errors(parse, text, filler="nothing"):
    report = Report(Texts())
    parse(f"{text}\n    {filler}" if text.endswith(":") else text, "trial", report)
    return [f"{text}: {found.message}" for found in report.diagnostics]


def every(table):
    return [(word, example) for word, examples in table.items() for example in examples]


def test_steps():
    examples = [*every(forms.STEPS), *every({"": forms.SETTING})]
    assert not [e for _, line in examples for e in errors(parse_rules, f"play:\n  if yes: nothing\n  {line}")]


def test_declarations():
    for word, line in every(forms.DECLARATIONS):
        assert not errors(parse_rules, line, FIRST_LINES.get(word, "nothing"))
    for line in (*forms.MEMBER, *forms.FAMILY):
        assert not errors(parse_rules, line, "price = 1")


def test_parts_of_declarations():
    for word, line in every(forms.PARTS):
        assert not errors(parse_rules, f"{OPENINGS.get(word, f'{word} some:')}\n  {line}")


def test_steps_of_a_playthrough():
    for word, line in every(forms.SCRIPT_STEPS):
        assert not errors(parse_script, line, "p1: rest" if word == "scenario" else "nothing")


@pytest.mark.parametrize(
    ("word", "slips"),
    [(word, True) for word in ("gian", "gan", "gaiin", "gaun", "Gain", "gaïn", "ain", "gains")]
    + [(word, False) for word in ("gain", "grin_", "ga", "niag")],
)
def test_what_counts_as_a_slip(word, slips):
    assert is_a_slip(word, "gain") is slips

"""A hint brings its fixes to the diagnostic, and only a plain slip has one reading."""

import pickle

import pytest

from dsl.diagnostics import Code, Diagnostic, suggestion
from dsl.fixes import Edit, only_reading, to_write
from dsl.source import Span


def unknown(name, known):
    return Diagnostic(Span("a.rules", 3, 5, 3, 5 + len(name)), Code.UNKNOWN_NAME, "unknown", suggestion(name, known))


def test_a_suggestion_becomes_an_edit_of_the_name():
    found = pickle.loads(pickle.dumps(unknown("wod", ["stone", "wood"])))
    assert (type(found.hint), found.hint) == (str, "did you mean `wood`?")
    assert [fix.edits for fix in found.fixes] == [(Edit(Span("a.rules", 3, 5, 3, 8), "wood"),)]


@pytest.mark.parametrize(
    ("name", "known", "meant"),
    [
        ("wod", "wood stone", "wood"),
        ("Wood", "food wood", "wood"),
        ("ble", "blé bleu", "blé"),
        ("sotne", "stone stones", "stone"),
        ("buildimg", "building", "building"),
        ("route", "rouge", None),
        ("marker", "market", None),
        ("ood", "food wood", None),
        ("cot", "coat cost", None),
        ("cote", "côte côté", None),
        ("food", "wood", None),
        ("wool", "wood", None),
        ("rice", "price", None),
        ("level3", "level2", None),
        ("side_b", "side_a", None),
        ("woodland", "wood", None),
    ],
)
def test_which_names_have_one_reading(name, known, meant):
    found = unknown(name, known.split())
    fix = only_reading(found.fixes)
    assert found.fixes and (fix and fix.edits[0].text) == meant


def test_names_that_are_equally_near_are_all_told():
    assert unknown("ood", ["food", "wood", "stone"]).hint == "did you mean `wood` or `food`?"


def test_a_cell_of_a_sheet_has_no_fix():
    cell = Span("a.csv", 2, 2, 2, 2, in_cell=(1, 1, 1, 4))
    assert Diagnostic(cell, Code.SYNTAX, "no", to_write("write `+`", "+")).fixes == ()

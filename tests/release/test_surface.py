"""A program written against any release keeps working: all that the release offered is still there."""

import copy
import re
from pathlib import Path

import pytest
import surface
from surface_shapes import shape

RECORDS = {path.parent.name: path for path in sorted(Path(__file__).parent.glob("*/surface.json"))}
GONE = object()


# The releases are looped over here, so that each part is taken once however the tests are shared among workers.
@pytest.mark.parametrize("part", surface.PARTS)
def test_all_that_was_released_is_still_offered(part):
    assert RECORDS
    current = surface.take(part)
    broken = [
        f"{release}: {sentence}"
        for release, path in RECORDS.items()
        for sentence in surface.breaks(surface.read(path).get(part, {}), current, (part,))
    ]
    if broken:
        pytest.fail("\n".join(broken), pytrace=False)


@pytest.mark.parametrize("release", RECORDS)
def test_a_record_is_complete_and_names_nothing_private(release):
    text = RECORDS[release].read_text(encoding="utf-8")
    assert set(surface.read(RECORDS[release])) <= set(surface.PARTS)
    assert not re.findall(r'"(?:stopped by"|raises ).*', text)
    assert not re.findall(r"\b(?:dsl|interpreter)\.\w+|\bbailli\.(?!adapters|bots|load\b)[a-z]\w*| at 0x", text)


# The check itself, on doctored copies of a record


@pytest.fixture(scope="module")
def released():
    return surface.read(RECORDS["5c7505f"])


def doctored(record, path, value):
    record = inner = copy.deepcopy(record)
    *parents, last = path.split(" > ")
    for key in parents:
        inner = inner[key]
    if value is GONE:
        del inner[last]
    else:
        inner[last] = value
    return record


LOAD = "python > names > bailli.load > parameters"
PERFT = "commands > usage > bailli perft"
CHECK = "commands > runs > bailli check typo.rules --json"
CREATE = "routes > requests > POST /api/tables: every field"


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("python > names > bailli.bots.decide", GONE, "is gone"),
        ("python > names > bailli.State > members > undo", GONE, "is gone"),
        ("python > names > bailli.CHANCE > value", "-2", 'was "-1" and is now "-2"'),
        ("python > names > bailli.PlayError > bases", ["ValueError", "Exception", "BaseException"], "has lost bailli."),
        ("python > objects > move > supports", [], "has lost __eq__"),
        ("python > objects > illegal_move > shape > $.reason", GONE, "is gone"),
        ("python > calls > state.moves() > shape > $", "tuple", 'was "list" and is now "tuple"'),
        (f"{LOAD} > variants", GONE, "is gone"),
        (f"{LOAD} > options > position", 1, "was 2 and is now 1"),
        (f"{LOAD} > options > position", GONE, "is gone"),
        (f"{LOAD} > game > by name", GONE, "is gone"),
        (f"{LOAD} > backend > default", "'python'", "was"),
        (f"{LOAD} > players", {"required": True, "position": 1, "by name": True}, "is now required"),
        (f"{LOAD} > language", {"required": True, "by name": True}, "is now required"),
        (f"{PERFT} > options > --with", GONE, "is gone"),
        (f"{PERFT} > options > --with > repeats", GONE, "is gone"),
        (f"{PERFT} > options > --json > takes", "text", "was"),
        (f"{PERFT} > options > --json > default", 0, "was false and is now 0"),
        (f"{PERFT} > options > --backend > choices", ["auto", "python"], "has lost native"),
        (f"{PERFT} > options > --players > upper limit", 4, "was null and is now 4"),
        (f"{PERFT} > arguments > 2 > lower limit", 1, "was 0 and is now 1"),
        (f"{PERFT} > arguments > 3", {"required": True, "takes": "text"}, "is now required"),
        (f"{CHECK} > status", 2, "was 1 and is now 2"),
        (f"{CHECK} > shape > $.diagnostics[].hint", GONE, "is gone"),
        (f"{CHECK} > shape > $.diagnostics[].line", "number", "was"),
        (f"{CHECK} > shape > $.diagnostics[].line", "integer | null", "was"),
        (f"{CHECK} > shape > $.diagnostics[].line", "absent | integer", "was"),
        ("commands > codes > E0201", GONE, "is gone"),
        ("commands > codes > W0201", "error", "was"),
        ("routes > requests > GET /api/ping > status", 404, "was 200 and is now 404"),
        (f"{CREATE} > reads", ["game", "seats"], "has lost pace"),
    ],
)
def test_a_break_is_named(released, path, value, said):
    sentences = list(surface.breaks(released, doctored(released, path, value)))
    assert any(sentence.startswith(f"{path} {said}") for sentence in sentences), sentences
    assert all(sentence.startswith(path) for sentence in sentences)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("python > names > bailli.open", {"kind": "function", "parameters": {"file": {"required": True}}}),
        ("python > names > bailli.IllegalMove > bases", ["bailli.Error", "ValueError", "Exception", "BaseException"]),
        ("python > names > bailli.Game > members > restore > parameters > allow_changed_rules > position", 1),
        (f"{LOAD} > language", {"default": "'en'", "position": 5, "by name": True}),
        (f"{LOAD} > game", {"default": "None", "position": 0, "by name": True}),
        (f"{PERFT} > options > --quiet", {"default": False, "takes": "nothing"}),
        (f"{PERFT} > arguments > 2 > upper limit", None),
        (f"{CHECK} > shape > $.seconds", "number"),
        ("commands > codes > E9001", "error"),
    ],
)
def test_an_addition_is_no_break(released, path, value):
    assert list(surface.breaks(released, doctored(released, path, value))) == []


def test_a_shape_tells_keys_that_are_data_from_keys_that_may_be_absent():
    value = {"options": {"a": 1, "b": 0.5}, "log": [["move", None]], "seats": [{"bot": "first"}, {}]}
    assert shape(value, maps=r"\.options$", rows=r"\.log\[\]$") == {
        "$": "object",
        "$.options": "object",
        "$.options.*": "number",
        "$.log": "array",
        "$.log[]": "array",
        "$.log[][0]": "string",
        "$.log[][1]": "null",
        "$.seats": "array",
        "$.seats[]": "object",
        "$.seats[].bot": "absent | string",
    }

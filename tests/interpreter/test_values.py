"""Each line `EXPRESSION => VALUE` of values/ gives that value by every road through the compiler.

The rest of such a file is its game, which has three players. `! text` stands for a run-time error.
"""

import functools
import re

import pytest

import bailli
from tests.rule_cases import HERE, load, start, written

# What an operand looks like, and the type of the var that can stand in for it.
OPERANDS = {
    r"\d+": "number",
    "yes|no": "flag",
    "red|green|blue": "colour",
    "hut|mill|tower": "building",
    "wood|stone|cloth": "cube",
    "gate|yard|hall|vault|well": "room",
    r"[a-z]{1,2}\d+": "cell",
}
ANY_OPERAND = re.compile(rf"(?<![\w.])({'|'.join(OPERANDS)})\b")


class Table:
    def __init__(self, path):
        lines = path.read_text(encoding="utf-8").split("\n")
        self.name = path.stem
        self.rules = "\n".join(line for line in lines if " => " not in line)
        self.rows = [tuple(map(str.strip, line.split(" => "))) for line in lines if " => " in line]
        for operand in sorted({found for text, _ in self.rows for found in ANY_OPERAND.findall(text)}):
            type = next(type for pattern, type in OPERANDS.items() if re.fullmatch(pattern, operand))
            self.rules += f"\nvar held_{operand}: {type} = {operand}"

    @functools.cached_property
    def state(self):
        return load(self.rules, players=3).start()


TABLES = [Table(path) for path in sorted((HERE / "interpreter" / "values").glob("*.cases"))]
ROWS = [pytest.param(table, *row, id=f"{table.name}: {row[0]}") for table in TABLES for row in table.rows]


def from_vars(expression):
    """The same expression, of which nothing can be worked out at load."""
    return ANY_OPERAND.sub(r"held_\1", expression)


def as_said(expected):
    """A text shows a collection without its brackets."""
    return re.sub(r"(?<!\w)\[|(?<!\w)\]|(\w+\[\d+\])|\]", r"\1", expected.replace("[]", "nothing"))


@pytest.mark.parametrize(("table", "expression", "expected"), ROWS)
def test_value_of_constants_and_of_vars(table, expression, expected):
    for text in (expression, from_vars(expression)):
        if expected.startswith("! "):
            with pytest.raises(bailli.RulesError) as caught:
                table.state.evaluate(text)
            assert expected[2:] in caught.value.diagnostics[0].message, text
        else:
            assert written(table.state.evaluate(text)) == expected, text


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)
def test_values_are_kept_across_a_decision(table):
    # `1 to n` and `n of cube` have no size bound once n is a var, and `none` and `[]` alone have no type.
    rows = [
        (text if re.search(" (to|of) ", text) else from_vars(text), value)
        for text, value in table.rows
        if not value.startswith("! ") and text not in ("none", "[]")
    ]
    lines = [f"  let kept_{n} = {text}" for n, (text, _) in enumerate(rows)]
    lines += ["  choose wait", *(f'  say "{{kept_{n}}}"' for n in range(len(rows)))]
    state = start(
        load(
            "\n".join(
                [table.rules, "action wait: nothing", "play: do keep", "procedure keep:", " as players[1]:", *lines]
            ),
            players=3,
        ),
        "traced",
    )
    state.play("wait")
    said = state.log()[-len(rows) :]
    assert [(text, line) for (text, _), line in zip(rows, said, strict=True)] == [(t, as_said(v)) for t, v in rows]


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)
def test_values_of_constant_fields(table):
    """A field is worked out at load, by the checker's evaluator."""
    rows = [(text, value) for text, value in table.rows if re.fullmatch(r"-?\d+|yes|no|\[.*\]", value)]
    probes = [
        (f"sum(1 for item in ({text}))", str(count_items(value))) if value.startswith("[") else (text, value)
        for text, value in rows
    ]
    fields = [f"  f{n}: {'flag' if v in ('yes', 'no') else 'number'} = {text}" for n, (text, v) in enumerate(probes)]
    state = load("\n".join([table.rules, "kind probe:", *fields, "probe only"]), players=3).start()
    assert [(text, written(state.evaluate(f"only.f{n}"))) for n, (text, _) in enumerate(probes)] == probes


def count_items(collection):
    inner = collection[1:-1]
    while "[" in inner:
        inner = re.sub(r"\[[^][]*\]", "x", inner)
    return len(inner.split(", ")) if inner else 0

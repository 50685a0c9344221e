"""Write a long row of tests, such as a trigger for each card, as a loop over a table of its few forms."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from interpreter.backends.native import twins
from interpreter.backends.native.expressions import SCOPE, ExpressionWriter
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir

_SHORTEST = 32
_WIDEST_INDEX = 100_000


def rows_in(body: ir.Body) -> Iterator[tuple[ir.Body, bool]]:
    """The body in stretches, each with whether it is a long row."""

    def sort(statement: ir.Statement) -> tuple[bool, x.Expr | None]:
        return isinstance(statement, ir.If | ir.Block), (case := _case(statement)) and case[0]

    for (is_test, _), stretch in itertools.groupby(body, sort) if len(body) >= _SHORTEST else [((False, None), body)]:
        row = list(stretch)
        yield row, is_test and len(row) >= _SHORTEST


def _case(statement: ir.Statement) -> tuple[x.Variable, int] | None:
    """The variable and its value, if the statement does nothing unless it has that value."""
    match statement:
        case ir.If(value=test, otherwise=[]) if test.data == "==":
            pass
        case ir.Block(body=[ir.If(value=test) as first, *_]) if test.data == "!=" and ir.only_exits(
            first, statement.label
        ):
            pass
        case _:
            return None
    for subject, value in (test.operands, test.operands[::-1]):
        if isinstance(subject, x.Variable) and not subject.changes and value.is_constant:
            return subject, value.low
    return None


def _mentioned(statements: ir.Body) -> set[x.Variable]:
    read = (variable for statement in statements for value in statement.expressions() for variable in value.variables())
    return {*read, *(variable for statement in statements for variable in statement.assigned())}


def write_row(
    code: ExpressionWriter, row: ir.Body, function: ir.Function, write: Callable[[ir.Statement], None]
) -> None:
    inside, mentions = set(ir.walk(row)), [_mentioned(ir.walk([statement])) for statement in row]
    outside = _mentioned([statement for statement in ir.walk(function.body) if statement not in inside])
    counts = Counter(itertools.chain(function.parameters, outside, *mentions))
    own = [{variable for variable in mentioned if counts[variable] == 1} for mentioned in mentions]
    texts = [code.apart(partial(write, statement), private) for statement, private in zip(row, own, strict=True)]
    families = twins.families(texts)
    if len(families) * twins.FEWEST > len(row):
        for text in texts:
            code.insert(text.replace(SCOPE, f"{code.label()}."))
        return
    places = {place: (form, which) for form, family in enumerate(families) for which, place in enumerate(family)}
    forms, whiches = zip(*(places[place] for place in range(len(row))), strict=True)
    first, count = _stretch(code, row)

    def run(offset: str) -> None:
        place = code.op(f"add i64 {first}, {offset}")
        which, labels, after = code.look_up(whiches, place), [code.label() for _ in families], code.label()
        arms = " ".join(f"i64 {form}, label %{label}" for form, label in enumerate(labels))
        code.do(f"switch i64 {code.look_up(forms, place)}, label %{after} [{arms}]")
        for family, label in zip(families, labels, strict=True):
            fetching, text = twins.merged([texts[n] for n in family], f"%{label}.h", partial(code.module.fetch, which))
            code.do(f"{label}:", *fetching)
            code.insert(text.replace(SCOPE, f"{label}."))
            code.do(f"br label %{after}")
        code.do(f"{after}:")

    code.count(count, run)


def _stretch(code: ExpressionWriter, row: ir.Body) -> tuple[str, str]:
    """The first place that may do something, and how many there are up to the last."""
    cases = [case for case in map(_case, row) if case]
    if not cases or (subject := cases[0][0]).high - subject.low > _WIDEST_INDEX:
        return "0", str(len(row))
    if any(subject in statement.assigned() for statement in ir.walk(row)):
        return "0", str(len(row))
    ends = {value: place + 1 for place, (_, value) in enumerate(cases)}
    starts = {value: place for place, (_, value) in reversed(list(enumerate(cases)))}
    values, index = range(subject.low, subject.high + 1), code.op(f"sub i64 {code.value(subject)}, {subject.low}")
    counts = tuple(ends.get(value, 0) - starts.get(value, 0) for value in values)
    return code.look_up(tuple(starts.get(value, 0) for value in values), index), code.look_up(counts, index)

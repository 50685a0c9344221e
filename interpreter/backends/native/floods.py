"""Search a small board with sets of bits, where nothing asks in which order the spaces were found.

The marks of a `Flood`, and the list of what it finds, are then one integer each. Space n is bit n - 1.
"""

from collections import defaultdict
from collections.abc import Iterator

from interpreter.backends.native.comparisons import type_for
from interpreter.backends.native.expressions import ExpressionWriter
from interpreter.backends.native.sieves.analysis import Sieves
from interpreter.backends.native.sieves.lanes import MOST_LANES
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.expressions import Op

_MOST_DIRECTIONS = 24


def sets_in(function: ir.Function, sieves: Sieves) -> dict[x.Expr, str]:
    """The lists that can be sets, each with its type."""
    statements = ir.walk(function.body)
    floods = [statement for statement in statements if isinstance(statement, ir.Flood)]
    if not floods:
        return {}
    inside = {statement for flood in floods for statement in ir.walk(flood.body)}
    found = {flood.found for flood in floods}
    needed = {*function.parameters, *(v for s in statements if s not in inside for v in _as_lists(s, found, sieves))}
    return {
        variable: type_for(len(flood.neighbours))
        for flood in floods
        if _is_simple(flood) and needed.isdisjoint([flood.marks, flood.found])
        for variable in (flood.marks, flood.found)
    }


def _is_simple(flood: ir.Flood) -> bool:
    spends = [statement for statement in ir.walk(flood.body) if isinstance(statement, ir.Spend)]
    is_small = len(flood.neighbours) <= MOST_LANES and len(_directions(flood)) <= _MOST_DIRECTIONS
    return is_small and spends in ([], flood.body[:1])


def _directions(flood: ir.Flood) -> dict[int, int]:
    """For each distance in bits, the spaces that have a neighbour so far away."""
    spaces = defaultdict[int, int](int)
    for space, row in enumerate(flood.neighbours, 1):
        for other in row:
            spaces[other - space] |= 1 << space - 1
    return spaces


def _as_lists(statement: ir.Statement, found: set[x.Variable], sieves: Sieves) -> Iterator[x.Expr]:
    """What the statement uses in a way that a set cannot serve."""
    values, assigned = statement.expressions(), statement.assigned()
    match statement:
        case ir.Set(value=value) if x.size(value).high <= 0 or (value.op is Op.ROW and value.low == value.high == 0):
            values, assigned = [*value.operands], []
        case ir.Overwrite(value=value) if value.is_constant:
            values = [statement.index]
        case ir.Append() if statement.list in found:
            values = [statement.value]
        case ir.For() if statement.sequence in found and sieves.of(statement):
            return
    yield from (*assigned, *values)
    for part in (part for value in values for part in value.parts()):
        yield from (o for o in part.operands if part.op not in ((Op.SIZE, Op.HAS) if o in found else (Op.AT,)))


def write_flood(code: ExpressionWriter, flood: ir.Flood) -> None:
    """Each round takes a step in every direction, from all that has been found."""
    type, again, after = code.sets[flood.found], code.label(), code.label()
    code.do(f"br label %{again}", f"{again}:")
    found, marks, near = code.bits(flood.found), code.bits(flood.marks), "0"
    for distance, spaces in _directions(flood).items():
        leaving = code.op(f"and {type} {found}, {spaces}")
        arriving = code.op(f"{'shl' if distance > 0 else 'lshr'} {type} {leaving}, {abs(distance)}")
        near = code.op(f"or {type} {near}, {arriving}")
    new = code.op(f"and {type} {near}, {marks}")
    code.set_bits(flood.marks, code.op(f"xor {type} {marks}, {new}"))
    code.set_bits(flood.found, code.op(f"or {type} {found}, {new}"))
    code.do(f"br i1 {code.op(f'icmp ne {type} {new}, 0')}, label %{again}, label %{after}", f"{after}:")
    if isinstance(spend := flood.body[0], ir.Spend):
        # The list is walked once for each space, and once more to see that it has ended.
        passes = x.Expr(Op.BINARY, [x.add(x.size(flood.found), 1), x.constant(len(flood.neighbours))], 0, 0, "min")
        code.spend(code.op(f"mul i64 {code.value(passes)}, {spend.steps}"))


def write_change(code: ExpressionWriter, change: ir.Set | ir.Append) -> None:
    if isinstance(change, ir.Set):
        code.set_bits(change.variable, "0")
        return
    variable, type = change.list, code.sets[change.list]
    bit = code.bit(variable, change.index if isinstance(change, ir.Overwrite) else change.value)
    bits = code.op(f"or {type} {code.bits(variable)}, {bit}")
    is_removed = isinstance(change, ir.Overwrite) and not change.value.low
    code.set_bits(variable, code.op(f"xor {type} {bits}, {bit}") if is_removed else bits)

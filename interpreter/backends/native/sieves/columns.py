"""Work out an IR expression at load, for many values of its variables at once."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dsl.operations import ARITHMETIC, COMPARISONS
from interpreter.ir import expressions as x
from interpreter.ir.expressions import Op

_BINARY: dict[str, Callable[[int, int], int]] = {
    sign: work for table in (ARITHMETIC, COMPARISONS) for sign, work in table.items()
} | {"min": min, "max": max}
_OTHERS: dict[Op, Callable[..., Any]] = {
    Op.AND: lambda *flags: all(flags),
    Op.OR: lambda *flags: any(flags),
    Op.NOT: operator.not_,
    Op.CHOICE: lambda condition, then, otherwise: then if condition else otherwise,
    Op.SIZE: len,
    Op.FIND: lambda items, item: items.index(item) + 1 if item in items else 0,
    Op.HAS: operator.contains,
    Op.RANGE: lambda first, last: range(first, last + 1),
}


class Unknown(Exception):
    """Only running the rules can tell."""


def column(value: x.Expr, given: Mapping[x.Expr, Sequence[int]]) -> Sequence[Any]:
    """`given` has a column for each variable, all of one length. It is `Unknown` if any part might fail."""
    if value in given:
        return given[value]
    if value.is_constant:
        return [value.low] * len(next(iter(given.values())))
    operands = [column(operand, given) for operand in value.operands]
    match value.op:
        case Op.LOOKUP | Op.ROW:
            if 0 <= min(operands[0]) <= max(operands[0]) < len(value.data.entries):
                return list(map(value.data.entries.__getitem__, operands[0]))
        case Op.AT:
            return list(map(_at, *operands))
        case Op.GUARD if all(value.low <= found <= value.high for found in operands[0]):
            return operands[0]
        case Op.BINARY if value.data not in "/%" or all(operands[1]):
            return list(map(_BINARY[value.data], *operands))
        case op if op in _OTHERS:
            return list(map(_OTHERS[op], *operands))
    raise Unknown


def _at(items: Sequence[Any], index: int) -> Any:
    if not 0 <= index < len(items):
        raise Unknown
    return items[index]

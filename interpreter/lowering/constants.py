"""Work out at load what does not depend on the state: as a constant, or as a table over its locals."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from dsl import model
from dsl.binding import Binding
from dsl.constants import Evaluator
from dsl.diagnostics import Code, Diagnostic, Faulty
from dsl.operations import BundleOp, Conversion, ListOp, LogicOp, Op, ScalarOp
from dsl.types import NUMBER, Collection, Optional, Type, Zone, required
from interpreter.ir import expressions as x
from interpreter.layout import none_code
from interpreter.lowering.env import Env
from interpreter.lowering.values import NOT_KNOWN, Value, known

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer

# Folding is only a gain in speed, so it gives up early.
_STEPS_FOR_ONE = 50_000
_STEPS_FOR_ALL = 1_000_000
_WIDEST_TABLE = 400
_MOST_PAIRS = 20_000
_CHEAPER_THAN_A_TABLE: set[Op] = {*Conversion, LogicOp.COMPARE, LogicOp.NOT, ScalarOp.ARITHMETIC, ScalarOp.ORDINAL}
_CHEAPER_THAN_A_TABLE |= {ListOp.INTERVAL, BundleOp.QUANTITY}

Values = dict[model.Local, Any]


class _Folded(NamedTuple):
    results: list[Any] | None
    steps: int
    reads_rows: bool
    faults: list[Diagnostic]


class ConstantFolder:
    def __init__(self, lower: Lowerer) -> None:
        self._lower = lower
        self._steps_left = _STEPS_FOR_ALL
        self._paid_for: set[Hashable] = set()

    def fold(self, node: model.Expr, env: Env) -> Value | None:
        if node.reads_state or isinstance(required(node.type), Zone):
            return None
        lower = self._lower
        values = {local: known(env[local], local.type) for local in node.free}
        unknown = [local for local, value in values.items() if value is NOT_KNOWN]
        if not unknown:
            results = self._evaluate(node, values, (), [()])
            return lower.tables.constant(results[0], node.type) if results else None
        indexes = [index for local in unknown if isinstance(index := env[local], x.Expr)]
        if len(indexes) < len(unknown) or _is_cheap(node):
            return None
        if len(unknown) == 1:
            return self._over_one(node, values, unknown[0], indexes[0])
        return self._over_pairs(node, values, dict(zip(indexes, unknown, strict=True))) if len(unknown) == 2 else None

    def _over_one(self, node: model.Expr, values: Values, local: model.Local, index: x.Expr) -> Value | None:
        if index.high - index.low > _WIDEST_TABLE:
            return None
        none = none_code(local.type) if isinstance(local.type, Optional) else None
        low, high = self._lower.binding.interval(local.type)
        codes = [code for code in range(index.low, index.high + 1) if low <= code <= high or code == none]
        if not codes or len(codes) != codes[-1] - codes[0] + 1:
            return None
        results = self._evaluate(node, values, (local,), [(None if code == none else code,) for code in codes])
        return self._lower.tables.indexed(results, node.type, index, codes[0]) if results else None

    def _over_pairs(self, node: model.Expr, values: Values, locals: dict[x.Expr, model.Local]) -> Value | None:
        """Where one local walks a fixed collection of the other, such as its neighbours, few pairs can occur."""
        walked = self._lower.code.rows_walked
        inner = next((index for index in locals if index in walked and walked[index].operands[0] in locals), None)
        if inner is None or any(isinstance(local.type, Optional) for local in locals.values()):
            return None
        (outer,), rows, width = walked[inner].operands, walked[inner].data.entries, inner.high + 1
        if min(outer.low, inner.low) < 0 or outer.high >= len(rows) or (outer.high + 1) * width > _MOST_PAIRS:
            return None
        pairs = [(first, second) for first in range(outer.low, outer.high + 1) for second in rows[first]]
        if not (results := self._evaluate(node, values, (locals[outer], locals[inner]), pairs)):
            return None
        table = [min(results, key=partial(_size, type=node.type))] * ((outer.high + 1) * width)
        for (first, second), result in zip(pairs, results, strict=True):
            table[first * width + second] = result
        if not _fit_in_a_table(table, node, is_varied=True):
            return None
        index = self._lower.code.keep(x.add(x.binary("*", outer, width), inner))
        return self._lower.tables.indexed(table, node.type, index, 0)

    def _evaluate(
        self, node: model.Expr, values: Values, varied: tuple[model.Local, ...], tried: Sequence[tuple[Any, ...]]
    ) -> list[Any] | None:
        key = (frozenset(values.items()), varied, tuple(tried))
        kept = self._lower.layout.folded.setdefault(node, {})
        if (node, key) not in self._paid_for:
            if self._steps_left <= 0:
                return None
            if key not in kept:
                kept[key] = _worked_out(self._lower.binding, node, values, varied, tried)
            # Paid for even if another lowering did the work, so that the code does not depend on what ran before.
            self._paid_for.add((node, key))
            self._steps_left -= kept[key].steps
            if not node.free:
                self._warn(kept[key].faults)
        folded: _Folded = kept[key]
        # A traced build must tell which rows of thresholds it reads.
        return None if self._lower.traced and folded.reads_rows else folded.results

    def _warn(self, diagnostics: list[Diagnostic]) -> None:
        self._lower.warnings += [
            Diagnostic(found.span, Code.ALWAYS_FAILS, f"{found.message}, so this fails whenever it runs", found.hint)
            for found in diagnostics
            if found.code is Code.BAD_CONSTANT
        ]


def _worked_out(
    binding: Binding,
    node: model.Expr,
    values: Values,
    varied: tuple[model.Local, ...],
    tried: Sequence[tuple[Any, ...]],
) -> _Folded:
    evaluator, results, faults = Evaluator(binding, _STEPS_FOR_ONE), None, []
    try:
        found = [evaluator.value(node, values | dict(zip(varied, each, strict=True))) for each in tried]
        results = found if _fit_in_a_table(found, node, bool(varied)) else None
    except Faulty as error:
        # It becomes a run-time error, since the game may never come here.
        faults = error.diagnostics
    return _Folded(results, _STEPS_FOR_ONE - evaluator.steps_left, bool(evaluator.rows_read), faults)


def _is_cheap(node: model.Expr) -> bool:
    if isinstance(node, model.Operation):
        return node.name in _CHEAPER_THAN_A_TABLE and all(map(_is_cheap, node.arguments))
    return isinstance(node, model.LocalValue) or not node.free


def _fit_in_a_table(results: list[Any], node: model.Expr, is_varied: bool) -> bool:
    """A range costs nothing until a table spells it out."""
    type = required(node.type)
    if not isinstance(type, Collection):
        return True
    if not is_varied and type.element is NUMBER:
        return True
    return sum(_size(items, type) for items in results) <= _STEPS_FOR_ONE


def _size(value: Any, type: Type) -> int:
    type = required(type)
    if not isinstance(type, Collection) or value is None:
        return 1
    return (
        sum(_size(item, type.element) for item in value)
        if isinstance(required(type.element), Collection)
        else len(value)
    )

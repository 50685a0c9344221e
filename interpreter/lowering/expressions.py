"""Lower expressions: reads, defines, fields, arithmetic and conditions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING, assert_never

from dsl import faults, limits, model
from dsl.diagnostics import Code, fault
from dsl.operations import BesideOp, BoardOp, BundleOp, Conversion, ListOp, LogicOp, PathOp, PieceOp, ScalarOp, StateOp
from dsl.source import Span
from dsl.types import Optional, Type, is_single
from interpreter.codebook import Fault, PointKind
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.layout import none_code
from interpreter.lowering import boards, bundles, growth, heads, paths, pieces, repetitions
from interpreter.lowering.constants import ConstantFolder
from interpreter.lowering.env import Env
from interpreter.lowering.holders import Holder, assemble, blank, is_list, keep, load, zone_at
from interpreter.lowering.values import Maybe, Value, equal, single, words

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer

# Deeper expressions go through a variable, since a host language limits their nesting.
_DEEPEST = 16

Arm = tuple[Callable[[], x.Expr], Callable[[], Value]]


class Expressions:
    def __init__(self, lower: Lowerer) -> None:
        self._lower, self._code = lower, lower.code
        self._folder = ConstantFolder(lower)
        self._formulas_open = 0

    def value(self, node: model.Expr, env: Env) -> Value:
        self._lower.count_expansion(node.span)
        if isinstance(node, model.LocalValue):
            return env[node.local]
        if isinstance(node, model.Constant):
            return self._lower.tables.constant(node.value, node.type)
        if (folded := self._folder.fold(node, env)) is not None:
            return folded
        value = self._unfolded(node, env)
        return self.shallow(value) if isinstance(value, x.Expr) else value

    def shallow(self, value: x.Expr) -> x.Expr:
        return self._code.keep(value) if value.depth > _DEEPEST else value

    def _unfolded(self, node: model.Expr, env: Env) -> Value:
        lower = self._lower
        match node:
            case model.Read():
                return self._read(node, env)
            case model.Use():
                return self._use(node, env)
            case model.Generator():
                return lower.collections.generator(node, env)
            case model.Operation():
                return self._operation(node, env)
            case model.Every() if node.reads_state:
                return growth.every(lower, node)
            case model.OptionValue() | model.Every() | model.Constant() | model.LocalValue() | model.Unknown():
                return lower.tables.constant(lower.binding.evaluate(node), node.type)
        assert_never(node)

    # The state

    def address(self, node: model.Read, env: Env, row: x.Expr | None = None) -> x.Expr:
        """On a growing board, `row` takes the place of the space."""
        lower, owner = self._lower, node.storage.owner
        region = lower.layout.regions[node.storage]
        if owner and owner.grows and not row:
            row = growth.row_of(lower, owner, lower.kept(node.keys[0], env), node.span)
        keys = [*filter(None, [row]), *(lower.single(key, env) for key in node.keys[bool(row) :])]
        address, start = x.ZERO, region.start
        for key, domain, stride in zip(keys, region.keys, region.strides, strict=True):
            address = x.add(address, x.binary("*", key, stride))
            start -= domain.start * stride
        return x.add(address, start)

    def _read(self, node: model.Read, env: Env) -> Value:
        storage, address = node.storage, self.address(node, env)
        if storage.is_zone:
            low, high = map(x.constant, self._lower.layout.intervals(storage.type)[0])
            return zone_at(self._code.keep(address), x.constant(self._lower.binding.capacity(storage)), (low, high))
        return load(self._lower, address, storage.type, self._lower.layout.regions[storage])

    # Defines, fields and rows of values

    def _use(self, node: model.Use, env: Env) -> Value:
        lower, formula = self._lower, node.formula
        if self._formulas_open > limits.CALL_DEPTH:
            message = f"`{formula.name}` depends on itself, or is nested deeper than the limit of {limits.CALL_DEPTH}"
            raise fault(node.span, Code.CIRCULAR, message, "a value cannot depend on itself")
        arguments = [self.value(argument, env) for argument in node.arguments]
        owner = self._code.keep(single(arguments.pop(0))) if isinstance(formula, model.Field) else x.ZERO
        inner = env.only(node.me)
        for local, argument in zip(formula.parameters, arguments, strict=True):
            inner = inner.with_(
                local, argument if is_list(local.type) else keep(lower, argument, local.type, node.span)
            )
        self._formulas_open += 1
        try:
            if isinstance(formula, model.Field):
                return self._field(node, formula, owner, inner)
            if isinstance(formula, model.Thresholds):
                return self._row(node, formula, inner)
            assert formula.value
            return self.value(formula.value, inner)
        finally:
            self._formulas_open -= 1

    def _field(self, node: model.Use, field: model.Field, owner: x.Expr, env: Env) -> Value:
        lower, this = self._lower, field.owner.this
        assert this
        members = range(max(1, owner.low), min(owner.high, lower.binding.interval(field.owner)[1]) + 1)
        if not (field.reads_state or field.uses_me or field.parameters):
            return lower.tables.field(field, members, node.type, node.span)(owner)
        own = [member for member in members if member in field.by_member]
        arms: list[Arm] = [
            (partial(x.compare, "==", owner, m), partial(self.value, field.by_member[m], env)) for m in own
        ]
        if field.default and len(own) < len(members):
            arms.append((lambda: x.ONE, partial(self.value, field.default, env.with_(this, owner))))
        return self.select(arms, node.type, node.span)

    def _row(self, node: model.Use, table: model.Thresholds, env: Env) -> Value:
        def value_of(row: model.Row) -> Value:
            assert row.value
            self._lower.mark(PointKind.ROW, row.span)
            return self.value(row.value, env)

        tests = self.row_tests(table, single(env[table.parameters[0]]), node.span)
        return self.select(
            [(partial(x.lift, test), partial(value_of, row)) for test, row in tests], node.type, node.span
        )

    def within_rows(self, table: model.Thresholds, number: x.Expr, span: Span) -> x.Expr:
        lowest = self._lower.binding.rows(table)[0][0]
        below = self._lower.fault(span, faults.below_rows(table.name, lowest))
        return self._code.keep(x.guard(number, lowest, limits.LARGEST_NUMBER, below))

    def row_tests(self, table: model.Thresholds, number: x.Expr, span: Span) -> list[tuple[x.Expr, model.Row]]:
        """For each row, the test that picks it once the earlier ones have failed."""
        rows = self._lower.binding.rows(table)
        number = self.within_rows(table, number, span)
        tests = [x.compare("<", number, following) for following, _ in rows[1:]]
        return list(zip([*tests, x.ONE], (row for _, row in rows), strict=True))

    # Choices between values

    def select(self, arms: Sequence[Arm], type: Type, span: Span) -> Value:
        """The value of the first arm whose test holds. The last arm is taken untested."""
        code, lower = self._code, self._lower
        lowered: list[tuple[x.Expr, ir.Body, Value]] = []
        for index, (test, work) in enumerate(arms):
            condition = x.ONE if index == len(arms) - 1 else test()
            if condition.is_constant and condition.low and not lowered:
                return work()
            if not condition.is_constant or condition.low:
                lowered.append((condition, *code.capture(work)))
            if condition.is_constant and condition.low:
                break
        if not lowered:
            return blank(lower, type)
        if len(lowered) <= 4 and not is_list(type) and not any(body for _, body, _ in lowered):
            result = words(lowered[-1][2])
            if len(result) > 1:
                lowered[0] = (code.keep(lowered[0][0]), *lowered[0][1:])
            for condition, _, value in reversed(lowered[:-1]):
                result = [x.choice(condition, a, b) for a, b in zip(words(value), result, strict=True)]
            return assemble(lower, type, iter(result))
        holder = Holder(lower, type, span)
        with code.block() as done:
            for condition, body, value in lowered:

                def take(body: ir.Body = body, value: Value = value) -> None:
                    code.emit(*body)
                    holder.assign(value)
                    code.exit(done)

                code.when(condition, take)
        return holder.sealed()

    # Conditions

    def exit_if(self, node: model.Expr | None, wanted: bool, label: ir.Label, env: Env) -> None:
        """Leave the block if the condition is as wanted, with no flag in between where a loop decides it."""
        if node is None:
            return
        if not is_searching(node) or not node.reads_state:
            flag = self._lower.single(node, env)
            self._code.exit(label, flag if wanted else x.negation(flag))
            return
        assert isinstance(node, model.Operation)
        if node.name == LogicOp.NOT:
            self.exit_if(node.arguments[0], not wanted, label, env)
        elif wanted == (node.name in (LogicOp.OR, LogicOp.ANY)):
            self._exit_if_one_is(node, wanted, label, env)
        else:
            with self._code.block() as decided:
                self._exit_if_one_is(node, not wanted, decided, env)
                self._code.exit(label)

    def _exit_if_one_is(self, node: model.Operation, wanted: bool, label: ir.Label, env: Env) -> None:
        source = node.arguments[0]
        if node.name in (LogicOp.AND, LogicOp.OR):
            for operand in node.arguments:
                self.exit_if(operand, wanted, label, env)
        elif isinstance(source, model.Generator):
            self._lower.collections.bindings(
                source, env, lambda inner: self.exit_if(source.element, wanted, label, inner)
            )
        else:
            self._lower.collections.visit(
                source, env, lambda item: self._code.exit(label, x.compare("==", single(item), int(wanted)))
            )

    def _search(self, node: model.Operation, env: Env) -> x.Expr:
        deciding = node.name in (LogicOp.OR, LogicOp.ANY)
        result = self._code.variable(int(deciding), 0, 1)
        with self._code.block() as decided:
            self._exit_if_one_is(node, deciding, decided, env)
            self._code.set(result, int(not deciding))
        return result

    def _connective(self, node: model.Operation, env: Env) -> x.Expr:
        code, deciding = self._code, int(node.name == LogicOp.OR)
        connect = x.some if deciding else x.every
        result = self._lower.single(node.arguments[0], env)
        for operand in node.arguments[1:]:
            if result.is_constant and result.low == deciding:
                break
            body, flag = code.capture(partial(self._lower.single, operand, env))
            if body:
                result = code.variable(result, 0, 1)
                code.emit(ir.If(x.negation(result) if deciding else result, [*body, ir.Set(flag, result)]))
            else:
                result = connect([result, flag])
        return result

    # Operations

    def _operation(self, node: model.Operation, env: Env) -> Value:
        lower = self._lower
        match op := node.name:
            case Conversion():
                return self._conversion(op, node, env)
            case LogicOp():
                return self._logic(op, node, env)
            case ScalarOp():
                return self._on_scalars(op, node, [lower.single(argument, env) for argument in node.arguments])
            case ListOp():
                return lower.collections.operation(op, node, env)
            case BundleOp():
                return bundles.operation(lower, op, node, env)
            case BoardOp():
                return boards.operation(lower, op, node, env)
            case BesideOp():
                return boards.beside(lower, node, env)
            case PathOp():
                return paths.operation(lower, op, node, env)
            case PieceOp():
                return pieces.operation(lower, op, node, env)
            case StateOp.HOLDING:
                return bundles.holding(lower, *(lower.single(argument, env) for argument in node.arguments))
            case StateOp.REPETITIONS:
                return repetitions.count(lower)
            case StateOp.CAN:
                return heads.can(lower, node.detail, env)
            case StateOp.CHOSE:
                assert env.chosen
                return x.compare("==", env.chosen, lower.routines.choice_code(node.detail))
        assert_never(op)

    def _logic(self, op: LogicOp, node: model.Operation, env: Env) -> Value:
        lower, (first, *others) = self._lower, node.arguments
        match op:
            case LogicOp.AND | LogicOp.OR:
                return self._connective(node, env)
            case LogicOp.ANY | LogicOp.ALL:
                return self._search(node, env)
            case LogicOp.NOT:
                return x.negation(lower.single(first, env))
            case LogicOp.IF:
                test = partial(lower.single, first, env)
                return self.select([(test, partial(self.value, arm, env)) for arm in others], node.type, node.span)
            case LogicOp.COMPARE if node.detail in ("==", "!="):
                same = equal(self.value(first, env), self.value(others[0], env))
                return same if node.detail == "==" else x.negation(same)
            case LogicOp.COMPARE:
                return x.compare(node.detail, lower.single(first, env), lower.single(others[0], env))
        assert_never(op)

    def _conversion(self, op: Conversion, node: model.Operation, env: Env) -> Value:
        value = self.value(node.arguments[0], env)
        match op:
            case Conversion.PRESENT:
                return self._present(node, value)
            case Conversion.WIDEN:
                return value if is_single(node.type) else Maybe(x.ONE, value)
            case Conversion.WITHIN:
                return self._within(node, single(value))
        assert_never(op)

    def _present(self, node: model.Operation, value: Value) -> Value:
        lower = self._lower
        hint = lower.binding.extent_hint(node) if not node.reads_state else None
        is_none = lower.fault(node.span, faults.is_none(node), hint=hint or "test it against `none` first")
        if isinstance(value, Maybe):
            self._code.keep(x.guard(value.is_there, 1, 1, is_none))
            return value.value
        low, high = lower.binding.interval(node.type)
        if isinstance(value, x.Variable) and value.data:
            low, high = max(low, value.data.low), min(high, value.data.high)
        return x.guard(single(value), low, high, is_none)

    def _within(self, node: model.Operation, value: x.Expr) -> x.Expr:
        low, high = self._lower.binding.interval(node.detail)
        outside = self._lower.fault(node.span, faults.outside(node.detail, low, high))
        if not isinstance(node.type, Optional):
            return x.guard(value, low, high, outside)
        value = self._code.keep(value)
        return x.choice(
            x.compare("==", value, none_code(node.type)),
            none_code(node.type),
            x.guard(value, low, high, outside),
        )

    def _on_scalars(self, op: ScalarOp, node: model.Operation, values: list[x.Expr]) -> x.Expr:
        lower, first, span = self._lower, values[0], node.span
        players = lower.binding.players
        match op:
            case ScalarOp.ARITHMETIC:
                for sign, other in zip(node.detail, values[1:], strict=True):
                    if sign in "/%" and other.low <= 0 <= other.high:
                        first, other = self._code.keep(first), self._code.keep(other)
                        self._code.when(
                            x.compare("==", other, 0), partial(lower.fail, Fault(span, faults.DIVISION, span))
                        )
                        other = x.ONE if other.is_constant else other
                    first = self.shallow(lower.number(x.binary(sign, first, other), span))
                return first
            case ScalarOp.NEGATE:
                return lower.number(x.subtract(0, first), span)
            case ScalarOp.ABS:
                first = self._code.keep(first)
                return lower.number(x.greatest(0, x.greatest(first, x.subtract(0, first))), span)
            case ScalarOp.LEAST | ScalarOp.GREATEST:
                extreme = x.least if node.name == ScalarOp.LEAST else x.greatest
                return reduce(lambda a, b: self.shallow(extreme(a, b)), values)
            case ScalarOp.ORDINAL:
                return first
            case ScalarOp.NEXT_PLAYER:
                return x.add(x.binary("%", first, players), 1)
            case ScalarOp.PREVIOUS_PLAYER:
                return x.add(x.binary("%", x.subtract(first, 2), players), 1)
            case ScalarOp.NEXT | ScalarOp.PREVIOUS:
                return boards.adjacent(lower, node.arguments[0].type, first, 1 if op is ScalarOp.NEXT else -1)
        assert_never(op)


def is_searching(node: model.Expr) -> bool:
    """Whether a condition is decided by a loop."""
    if not isinstance(node, model.Operation):
        return False
    if node.name in (LogicOp.AND, LogicOp.OR, LogicOp.NOT):
        return any(map(is_searching, node.arguments))
    return node.name in (LogicOp.ANY, LogicOp.ALL)

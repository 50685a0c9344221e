"""Lower collections, and the functions over them, to loops."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, assert_never

from dsl import faults, limits, model
from dsl.operations import ListOp
from dsl.source import Span
from dsl.types import NUMBER, Collection, Optional, Type, element_of, is_single
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering.env import Env
from interpreter.lowering.holders import Holder, LocalList, blank, is_list, keep
from interpreter.lowering.subsets import each_subset
from interpreter.lowering.values import Listed, Maybe, Stream, Value, Visit, equal, single

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer

# Writing a short loop out lets each pass fold its own constants.
_LONGEST_UNROLLED = 9
_MOST_COPIES = 16
_LONGEST_COPIES = 100  # in statements, all together
# A failed try is thrown away, so nested loops would otherwise be lowered over and over.
_MOST_FAILURES = 2


class Collections:
    def __init__(self, lower: Lowerer) -> None:
        self._lower, self._code = lower, lower.code
        self._copies = 1
        self._failures: Counter[Span] = Counter()

    # Visiting

    def visit(self, node: model.Expr, env: Env, visit: Visit) -> None:
        self.each(self._lower.value(node, env), element_of(node.type), node.span, visit)

    def each(self, items: Value, element: Type, span: Span, visit: Visit) -> None:
        """Write the code of `visit` for the elements: once in a loop, or once for each."""
        if isinstance(items, Stream):
            items.each(visit)
            return
        assert isinstance(items, Listed)
        if items.constant is not None and self._may_unroll(len(items.constant), span):
            constants = [partial(self._lower.tables.constant, value, element) for value in items.constant]
            if self._unroll(constants, span, visit):
                return
        self.loop(items, span, visit)

    def loop(self, items: Listed, span: Span, visit: Visit) -> None:
        self._code.each(items.sequence, span, lambda key: visit(items.element(key) if items.element else key))

    def _may_unroll(self, length: int, span: Span) -> bool:
        is_short = length <= _LONGEST_UNROLLED and length * self._copies <= _MOST_COPIES
        return length <= 1 or (is_short and self._failures[span] < _MOST_FAILURES)

    def _unroll(self, items: Sequence[Callable[[], Value]], span: Span, visit: Visit) -> bool:
        """Write nothing, and say so, if the copies turn out long."""
        is_long = False
        outer, self._copies = self._copies, self._copies * max(1, len(items))
        with self._code.aside() as copies:
            for index, item in enumerate(items, 1):
                visit(item())
                if is_long := len(items) > 1 and ir.size(copies) * len(items) > _LONGEST_COPIES * index:
                    break
        self._copies = outer
        if is_long:
            self._failures[span] += 1
            return False
        self._code.emit(*copies)
        return True

    def listed(self, node: model.Expr, env: Env) -> Listed:
        items = self._lower.value(node, env)
        if isinstance(items, Stream):
            items = keep(self._lower, items, Collection(element_of(node.type)), node.span)
        assert isinstance(items, Listed)
        return items

    def indexable(self, node: model.Expr, env: Env) -> Listed:
        """Like `listed`, but it must be read before the state changes, and only through `at`."""
        items = self._lower.value(node, env)
        if isinstance(items, Stream):
            type = Collection(element_of(node.type))
            items = items.in_place() if items.in_place else keep(self._lower, items, type, node.span)
        assert isinstance(items, Listed)
        return items

    def bound(self, local: model.Local, item: Value, env: Env) -> Env:
        return env.with_(local, item if is_list(local.type) else keep(self._lower, item, local.type, local.span))

    # Generators

    def generator(self, node: model.Generator, env: Env) -> Value:
        first = node.clauses[0]
        source = self._lower.value(first.source, env)
        assert isinstance(source, Listed | Stream)
        element = model.unconverted(node.element)
        only_filters = not node.clauses[1:] and isinstance(element, model.LocalValue) and element.local is first.local

        def each(visit: Visit) -> None:
            self._clauses(node.clauses, source, env, lambda inner: visit(self._lower.value(node.element, inner)))

        return Stream(each, distinct=only_filters and source.distinct)

    def bindings(self, node: model.Generator, env: Env, visit: Callable[[Env], object]) -> None:
        self._clauses(node.clauses, self._lower.value(node.clauses[0].source, env), env, visit)

    def _clauses(
        self, clauses: Sequence[model.Clause], source: Value, env: Env, visit: Callable[[Env], object]
    ) -> None:
        clause, rest = clauses[0], clauses[1:]

        def one(item: Value) -> None:
            inner = self.bound(clause.local, item, env)
            with self._code.block() as skip:
                self._lower.expressions.exit_if(clause.where, False, skip, inner)
                if self._code.is_reachable and rest:
                    self._clauses(rest, self._lower.value(rest[0].source, inner), inner, visit)
                elif self._code.is_reachable:
                    visit(inner)

        self.each(source, clause.local.type, clause.source.span, one)

    # Operations

    def operation(self, op: ListOp, node: model.Operation, env: Env) -> Value:
        lower, arguments = self._lower, node.arguments
        match op:
            case ListOp.INTERVAL:
                return Listed(x.span_of(lower.kept(arguments[0], env), lower.kept(arguments[1], env)), distinct=True)
            case ListOp.LIST:
                return Stream(partial(self._each_written, node, env), distinct=len(arguments) < 2)
            case ListOp.CONCATENATE:
                return Stream(partial(self._each_in_turn, arguments, env))
            case ListOp.REVERSED:
                items = self.listed(arguments[0], env)
                return Stream(partial(self.loop_backwards, items, node.span), items.distinct)
            case ListOp.SORTED:
                return Stream(partial(self._each_sorted, node, env))
            case ListOp.SUBSETS:
                each = partial(each_subset, lower, node, env)
                return Stream(partial(each, repeats=True), without_repeats=Stream(each, distinct=True))
            case ListOp.PLAYERS_FROM:
                seats = range(1, lower.binding.players + 1)
                orders = [(*seats[seat - 1 :], *seats[: seat - 1]) for seat in seats]
                return lower.tables.indexed(orders, node.type, lower.kept(arguments[0], env), 1)
            case ListOp.LENGTH:
                return self._length(node, env)
            case ListOp.ITEM:
                return self._item(node, env)
            case ListOp.CONTAINS | ListOp.POSITION:
                return self._position(node, env)
            case ListOp.FIRST:
                return self._first(node, env)
            case ListOp.BEST:
                return self._best(node, env)
            case ListOp.SUM:
                return self._sum(node, env)
            case ListOp.MIN | ListOp.MAX:
                return self._extreme(node, env)
        assert_never(op)

    def _each_written(self, node: model.Operation, env: Env, visit: Visit) -> None:
        items = [partial(self._lower.value, item, env) for item in node.arguments]
        if self._may_unroll(len(items), node.span) and self._unroll(items, node.span, visit):
            return
        written = LocalList(self._lower, element_of(node.type), node.span, anything=False)
        written.clear()
        for item in node.arguments:
            written.append(self._lower.value(item, env))
        self.loop(written.value, node.span, visit)

    def _each_in_turn(self, lists: Sequence[model.Expr], env: Env, visit: Visit) -> None:
        for items in lists:
            self.visit(items, env, visit)

    def indexes(self, items: Listed) -> x.Expr:
        indexes = x.span_of(0, self._code.keep(x.subtract(x.size(items.sequence), 1)))
        indexes.data = x.room(items.sequence)
        return indexes

    def at(self, items: Listed, index: x.Expr) -> Value:
        key = self._code.keep(x.at(items.sequence, index))
        return items.element(key) if items.element else key

    def loop_backwards(self, items: Listed, span: Span, visit: Visit) -> None:
        indexes = self.indexes(items)
        self._code.each(indexes, span, lambda index: visit(self.at(items, x.subtract(indexes.operands[1], index))))

    def _each_sorted(self, node: model.Operation, env: Env, visit: Visit) -> None:
        """Selection by (key, position), which is stable and moves nothing."""
        code, scored, span = self._code, node.arguments[0], node.span
        assert isinstance(scored, model.Generator)
        local = scored.clauses[0].local
        keys, items = (
            LocalList(self._lower, NUMBER, span, anything=False),
            LocalList(self._lower, local.type, span, anything=False),
        )
        keys.clear()
        items.clear()

        def collect(inner: Env) -> None:
            keys.append(self._lower.value(scored.element, inner))
            items.append(inner[local])

        self.bindings(scored, env, collect)
        indexes, wide = self.indexes(keys.value), 2**62
        given, next_up = code.variable(-wide, -wide, wide), x.Variable(-wide, wide, changes=True)

        def consider(index: x.Expr) -> None:
            rank = code.keep(x.add(x.binary("*", x.at(keys.value.sequence, index), x.MOST_PASSES), index))
            code.when(
                x.every([x.compare(">", rank, given), x.compare("<", rank, next_up)]), partial(code.set, next_up, rank)
            )

        def give_next(_: x.Expr) -> None:
            code.set(next_up, wide)
            code.each(indexes, span, consider)
            code.set(given, next_up)
            visit(self.at(items.value, x.binary("%", given, x.MOST_PASSES)))

        code.each(indexes, span, give_next)

    def _length(self, node: model.Operation, env: Env) -> x.Expr:
        items = self._lower.value(node.arguments[0], env)
        if isinstance(items, Listed):
            return self._lower.number(x.size(items.sequence), node.span)
        count = self._code.variable(0, 0, x.MOST_PASSES)
        self.each(
            items,
            element_of(node.arguments[0].type),
            node.span,
            lambda _: self._code.set(count, x.add(count, 1)),
        )
        return count

    def _some(self, item: Value, element: Type) -> Value:
        return item if is_single(element) or isinstance(element, Optional) else Maybe(x.ONE, item)

    def _item(self, node: model.Operation, env: Env) -> Value:
        items, position = self.indexable(node.arguments[0], env), self._lower.kept(node.arguments[1], env)

        def found() -> Value:
            key = x.at(items.sequence, x.subtract(position, 1))
            return self._some(
                items.element(self._code.keep(key)) if items.element else key,
                element_of(node.arguments[0].type),
            )

        inside = partial(x.between, position, 1, x.size(items.sequence))
        return self._lower.expressions.select(
            [(inside, found), (inside, partial(blank, self._lower, node.type))], node.type, node.span
        )

    def _position(self, node: model.Operation, env: Env) -> x.Expr:
        lower, code = self._lower, self._code
        sought, within = node.arguments
        wanted, items = (
            keep(lower, lower.value(sought, env), sought.type, node.span),
            lower.value(within, env),
        )
        if isinstance(items, Listed) and not items.element and isinstance(wanted, x.Expr):
            return (
                x.has(items.sequence, wanted)
                if node.name == ListOp.CONTAINS
                else lower.number(x.find(items.sequence, wanted), node.span)
            )
        position = code.variable(0, 0, x.MOST_PASSES)
        with code.block() as found:

            def compare(item: Value) -> None:
                code.set(position, x.add(position, 1))
                code.exit(found, equal(item, wanted))

            self.each(items, element_of(within.type), node.span, compare)
            code.set(position, 0)
        return x.compare("!=", position, 0) if node.name == ListOp.CONTAINS else position

    def _first(self, node: model.Operation, env: Env) -> Value:
        result = Holder(self._lower, node.type, node.span)
        with self._code.block() as found:

            def take(item: Value) -> None:
                result.assign(self._some(item, element_of(node.arguments[0].type)))
                self._code.exit(found)

            self.visit(node.arguments[0], env, take)
            result.assign(blank(self._lower, node.type))
        return result.sealed()

    def _best(self, node: model.Operation, env: Env) -> Value:
        code, scored = self._code, node.arguments[0]
        assert isinstance(scored, model.Generator)
        local = scored.clauses[0].local
        result = Holder(self._lower, node.type, node.span)
        result.assign(blank(self._lower, node.type))
        record = code.variable(limits.SMALLEST_NUMBER - 1, limits.SMALLEST_NUMBER - 1, limits.LARGEST_NUMBER)

        def weigh(inner: Env) -> None:
            score = self._lower.kept(scored.element, inner)
            with code.block() as worse:
                code.exit(worse, x.compare("<=", score, record))
                code.set(record, score)
                result.assign(self._some(inner[local], local.type))

        self.bindings(scored, env, weigh)
        return result.sealed()

    def _sum(self, node: model.Operation, env: Env) -> x.Expr:
        total = self._code.variable(0, -(2**62), 2**62)
        # Not by a list's room, which a later `let` may still raise.
        passes, terms = self._code.counter(lambda sequence: x.size(sequence).high), []

        def add(item: Value) -> None:
            terms.append((single(item), passes() or x.MOST_PASSES))
            self._code.set(total, x.add(total, single(item)))

        self.visit(node.arguments[0], env, add)
        total.low = sum(min(0, term.low) * min(most, x.MOST_PASSES) for term, most in terms)
        total.high = sum(max(0, term.high) * min(most, x.MOST_PASSES) for term, most in terms)
        return self._lower.number(total, node.span)

    def _extreme(self, node: model.Operation, env: Env) -> x.Expr:
        low, high = self._lower.binding.interval(NUMBER)
        extreme, unset = (x.least, high + 1) if node.name == ListOp.MIN else (x.greatest, low - 1)
        result = self._code.variable(unset, low - 1, high + 1)
        self.visit(node.arguments[0], env, lambda item: self._code.set(result, extreme(result, single(item))))
        return x.guard(result, low, high, self._lower.fault(node.span, faults.NOTHING_TO_COMPARE))

"""The one evaluator of expressions that do not read the state.

A number, a flag, a member and an effect are integers; `none` is None; a bundle is a tuple with
one amount for each resource; a collection is a tuple or a range.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, Any, assert_never

from dsl import faults, limits, model
from dsl.diagnostics import Code, Faulty, fault
from dsl.types import Bounded, Collection, Domain, Type, element_of, required

if TYPE_CHECKING:
    from dsl.binding import Binding

Known = Mapping[model.Local, Any]

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}
_BOARD_QUERIES = {"column", "row", "shift", "ray", "lines", "neighbours", "distance", "onward", "region", "touching"}
# The steps that a search counts for, for each space of a board that is not small.
_SEARCHES = {"distance": 2, "onward": 3, "region": 16}
_SMALL_BOARD = 400


class Evaluator:
    def __init__(self, binding: Binding, steps: int | None = None) -> None:
        self._binding = binding
        self.steps_left = limits.CONSTANT_STEPS if steps is None else steps
        self.rows_read: list[model.Row] = []
        self._latest_search: tuple[Domain, int] | None = None  # whose distances the board still knows

    def value(self, node: model.Expr, known: Known) -> Any:
        self._spend(1, node)
        match node:
            case model.Constant():
                return node.value
            case model.LocalValue() if node.local in known:
                return known[node.local]
            case model.Operation() if node.name not in model.STATE_OPERATIONS:
                return self._operation(node, known)
            case model.Use():
                return self._use(node, known)
            case model.OptionValue():
                return self._binding.option(node.option)
            case model.Every():
                return self._binding.every(node.of)
            case model.Generator():
                return self._weighed(tuple(self._each(node, known)), node.type, node)
            case model.LocalValue() | model.Operation() | model.Read() | model.Unknown():
                raise Faulty  # the checker has reported it already
        assert_never(node)

    def _spend(self, steps: int, node: model.Expr) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            message = f"with this one, the constants take more than the limit of {limits.CONSTANT_STEPS:,} steps"
            raise fault(node.span, Code.LIMIT, message, "use smaller ranges, or fewer loops inside each other")

    def _fault(self, node: model.Expr, problem: str, value: object = None) -> Faulty:
        quoted = self._binding.texts.quote(node.span)
        hint = self._binding.extent_hint(node) or "change the numbers that it is worked out from"
        hint = "positions count from 1, so the first is `[1]`" if quoted.endswith("[0]") else hint
        if quoted == str(value):
            return fault(node.span, Code.BAD_CONSTANT, faults.of_literal(problem, quoted), "write another number")
        return fault(node.span, Code.BAD_CONSTANT, f"`{quoted}` {problem.replace('{}', str(value))}", hint)

    def _number(self, value: int, node: model.Expr) -> int:
        if not limits.SMALLEST_NUMBER <= value <= limits.LARGEST_NUMBER:
            raise self._fault(node, faults.OVERFLOW, value)
        return value

    def _use(self, node: model.Use, known: Known) -> Any:
        formula = node.formula
        arguments = [self.value(argument, known) for argument in node.arguments]
        inner: dict[model.Local, Any] = {node.me: known[node.me]} if node.me in known else {}
        if isinstance(formula, model.Field):
            member = arguments.pop(0)
            if not arguments and not formula.uses_me:
                return self._binding.field(formula, member)
            assert formula.owner.this
            inner[formula.owner.this] = member
            body = formula.by_member.get(member, formula.default)
        elif isinstance(formula, model.Thresholds):
            rows = self._binding.rows(formula)
            if arguments[0] < rows[0][0]:
                raise self._fault(node, faults.below_rows(formula.name, rows[0][0]), arguments[0])
            self.rows_read.append(next(row for low, row in reversed(rows) if low <= arguments[0]))
            body = self.rows_read[-1].value
        else:
            if not arguments and not formula.uses_me:
                return self._binding.define(formula)
            body = formula.value
        if body is None:
            raise Faulty
        return self.value(body, inner | dict(zip(formula.parameters, arguments, strict=True)))

    def _each(self, node: model.Expr, known: Known) -> Iterator[Any]:
        """Lazily, so that `any` and `first` stop as soon as they know."""
        if isinstance(node, model.Generator):
            for inner in self._bindings(node.clauses, known):
                yield self.value(node.element, inner)
        else:
            for item in self.value(node, known):
                self._spend(1, node)
                yield item

    def _bindings(self, clauses: Sequence[model.Clause], known: Known) -> Iterator[Known]:
        clause = clauses[0]
        for item in self._each(clause.source, known):
            inner = {**known, clause.local: item}
            if clause.where is None or self.value(clause.where, inner):
                yield from self._bindings(clauses[1:], inner) if clauses[1:] else [inner]

    def _operation(self, node: model.Operation, known: Known) -> Any:
        arguments = node.arguments
        match node.name:
            case "and":
                return int(all(self.value(argument, known) for argument in arguments))
            case "or":
                return int(any(self.value(argument, known) for argument in arguments))
            case "if":
                return self.value(arguments[1 if self.value(arguments[0], known) else 2], known)
            case "any":
                return int(any(self._each(arguments[0], known)))
            case "all":
                return int(all(self._each(arguments[0], known)))
            case "first":
                return next(self._each(arguments[0], known), None)
            case "sum":
                return self._number(sum(self._each(arguments[0], known)), node)
            case "min" | "max":
                extreme = (min if node.name == "min" else max)(self._each(arguments[0], known), default=None)
                if extreme is None:
                    raise self._fault(node, faults.NOTHING_TO_COMPARE)
                return extreme
            case "best" | "sorted":
                scored = arguments[0]
                assert isinstance(scored, model.Generator)
                local, tried = scored.clauses[0].local, self._bindings(scored.clauses, known)
                pairs = [(self.value(scored.element, inner), inner[local]) for inner in tried]
                if node.name == "sorted":
                    return tuple(item for _, item in sorted(pairs, key=operator.itemgetter(0)))
                return max(pairs, key=operator.itemgetter(0), default=(0, None))[1]
        values = [self.value(argument, known) for argument in arguments]
        if node.name in _BOARD_QUERIES:
            return self._board_query(node, values)
        return getattr(self, f"_{node.name}")(node, *values)

    def _board_query(self, node: model.Operation, values: list[Any]) -> Any:
        domain = required(node.arguments[0].type)
        assert isinstance(domain, Domain)
        board = self._binding.board(domain)
        spaces = board.columns * board.rows
        is_repeated = node.name == "distance" and self._latest_search == (domain, values[0])
        if node.name in _SEARCHES and spaces > _SMALL_BOARD and not is_repeated:
            self._latest_search = (domain, values[0]) if node.name == "distance" else self._latest_search
            self._spend(spaces * _SEARCHES[node.name], node)
        answer = getattr(board, node.name)(*values)
        if isinstance(answer, tuple):
            self._spend(len(answer) * (values[1] if node.name == "lines" else 1) // 8, node)
        return answer

    def _weighed(self, items: Sequence[Any], type: Type, node: model.Expr) -> Sequence[Any]:
        """A collection of collections shares its parts, but whatever reads it goes through each of them."""
        element = required(element_of(required(type)))
        if isinstance(element, Collection):
            for inner in filter(None, items):
                self._spend(1 + len(inner) // 64, node)
                self._weighed(inner, element, node)
        return items

    # One method for each operation whose arguments are all needed.

    def _present(self, node: model.Operation, value: Any) -> Any:
        if value is None:
            raise self._fault(node, faults.is_none(node))
        return value

    def _widen(self, node: model.Operation, value: Any) -> Any:
        return value

    def _within(self, node: model.Operation, value: int | None) -> Any:
        low, high = self._binding.interval(node.detail)
        if value is not None and not low <= value <= high:
            is_range = isinstance(node.detail, Bounded)
            raise self._fault(
                node, faults.outside(low, high) if is_range else faults.not_in_group(node.detail.name), value
            )
        return value

    def _not(self, node: model.Operation, value: int) -> int:
        return int(not value)

    def _negate(self, node: model.Operation, value: int) -> int:
        return self._number(-value, node)

    def _abs(self, node: model.Operation, value: int) -> int:
        return self._number(abs(value), node)

    def _least(self, node: model.Operation, *values: int) -> int:
        return min(values)

    def _greatest(self, node: model.Operation, *values: int) -> int:
        return max(values)

    def _arithmetic(self, node: model.Operation, result: int, *others: int) -> int:
        for sign, other in zip(node.detail, others, strict=True):
            if sign in "/%" and other == 0:
                raise self._fault(node, faults.DIVISION)
            result = self._number(ARITHMETIC[sign](result, other), node)
        return result

    def _compare(self, node: model.Operation, left: Any, right: Any) -> int:
        return int(COMPARISONS[node.detail](left, right))

    def _interval(self, node: model.Operation, low: int, high: int) -> range:
        return range(low, high + 1)

    def _list(self, node: model.Operation, *items: Any) -> Sequence[Any]:
        return self._weighed(items, node.type, node)

    def _concatenate(self, node: model.Operation, *lists: Sequence[Any]) -> tuple[Any, ...]:
        self._spend(sum(map(len, lists)) // 8, node)
        return tuple(item for items in lists for item in items)

    def _reversed(self, node: model.Operation, items: Sequence[Any]) -> tuple[Any, ...]:
        self._spend(len(items), node)
        return tuple(reversed(items))

    def _players_from(self, node: model.Operation, seat: int) -> tuple[int, ...]:
        return (*range(seat, self._binding.players + 1), *range(1, seat))

    def _length(self, node: model.Operation, items: Sequence[Any]) -> int:
        return self._number(len(items), node)

    def _contains(self, node: model.Operation, item: Any, items: Sequence[Any]) -> int:
        return int(self._position(node, item, items) > 0)

    def _position(self, node: model.Operation, item: Any, items: Sequence[Any]) -> int:
        if isinstance(items, range):
            return self._number(items.index(item) + 1, node) if item is not None and item in items else 0
        self._spend(len(items) // 64, node)
        return items.index(item) + 1 if item in items else 0

    def _item(self, node: model.Operation, items: Sequence[Any], position: int) -> Any:
        return items[position - 1] if 1 <= position <= len(items) else None

    def _cell(self, node: model.Operation, column: int, row: int) -> int | None:
        return self._binding.board(node.detail).cell(column, row)

    def _ordinal(self, node: model.Operation, member: int) -> int:
        return member

    def _next(self, node: model.Operation, member: int) -> int | None:
        return member + 1 if member < self._binding.interval(node.arguments[0].type)[1] else None

    def _previous(self, node: model.Operation, member: int) -> int | None:
        return member - 1 if member > self._binding.interval(node.arguments[0].type)[0] else None

    def _next_player(self, node: model.Operation, seat: int) -> int:
        return seat % self._binding.players + 1

    def _previous_player(self, node: model.Operation, seat: int) -> int:
        return (seat - 2) % self._binding.players + 1

    def _bundle(self, node: model.Expr, amounts: Iterable[int]) -> tuple[int, ...]:
        self._spend(len(self._binding.rules.resources) // 8, node)
        bundle = tuple(amounts)
        self._number(max(bundle, default=0), node)
        return bundle

    def _nothing(self) -> list[int]:
        return [0] * len(self._binding.rules.resources)

    def _not_negative(self, node: model.Operation, amount: int) -> None:
        if amount < 0:
            raise self._fault(node, faults.NEGATIVE_AMOUNT, amount)

    def _quantity(self, node: model.Operation, amount: int, resource: int) -> tuple[int, ...]:
        self._not_negative(node, amount)
        amounts = self._nothing()
        amounts[resource - 1] = amount
        return self._bundle(node, amounts)

    def _scale(self, node: model.Operation, factor: int, bundle: tuple[int, ...]) -> tuple[int, ...]:
        self._not_negative(node, factor)
        return self._bundle(node, (factor * amount for amount in bundle))

    def _combine(self, node: model.Operation, total: tuple[int, ...], *others: tuple[int, ...]) -> tuple[int, ...]:
        for sign, other in zip(node.detail, others, strict=True):
            amounts = map(ARITHMETIC[sign], total, other)
            total = self._bundle(node, amounts if sign == "+" else [n if n > 0 else 0 for n in amounts])
        return total

    def _gather(self, node: model.Operation, bundles: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
        resources = range(len(self._binding.rules.resources))
        self._spend(len(bundles) * len(resources) // 8, node)
        return self._bundle(node, (sum(bundle[index] for bundle in bundles) for index in resources))

    def _amount(self, node: model.Operation, bundle: tuple[int, ...], resource: int) -> int:
        return bundle[resource - 1]

    def _total(self, node: model.Operation, bundle: tuple[int, ...]) -> int:
        return self._number(sum(bundle), node)

    def _mix(self, node: model.Operation, low: int, high: int, source: Sequence[int]) -> tuple[tuple[int, ...], ...]:
        self._not_negative(node, low)
        bundles = []
        for size in range(low, high + 1):
            self._spend(1 + size // 8, node)
            for taken in combinations_with_replacement(sorted(set(source)), size):
                self._spend(1 + size // 8, node)
                amounts = self._nothing()
                for resource in taken:
                    amounts[resource - 1] += 1
                bundles.append(self._bundle(node, amounts))
        return tuple(bundles)

"""The one evaluator of expressions that do not read the state.

A number, a flag, a member and an effect are integers; `none` is None; a bundle is a tuple with
one amount for each resource; a collection is a tuple or a range.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, combinations_with_replacement, islice
from operator import itemgetter
from typing import TYPE_CHECKING, Any, assert_never

from dsl import faults, limits, model, paths
from dsl.boards import Edges
from dsl.diagnostics import Code, Faulty, fault
from dsl.operations import (
    ARITHMETIC,
    COMPARISONS,
    BesideOp,
    BoardOp,
    BundleOp,
    Conversion,
    ListOp,
    LogicOp,
    PathOp,
    PieceOp,
    ScalarOp,
    StateOp,
)
from dsl.types import Collection, Domain, Type, element_of, required

if TYPE_CHECKING:
    from dsl.binding import Binding

Known = Mapping[model.Local, Any]

# The steps that a search counts for, for each space of a board that is not small.
_SEARCHES = {BoardOp.DISTANCE: 2, BoardOp.ONWARD: 3}
_PATH_STEPS = 16
_SMALL_BOARD = 400
# The ends of a link may be written with these.
_WITHOUT_LINKS = (BoardOp.CELL, BoardOp.COLUMN, BoardOp.ROW, BoardOp.SHIFT, BoardOp.RAY, BoardOp.LINES, BoardOp.ACROSS)


def boards_of(beside: model.Operation) -> tuple[Domain, Domain]:
    """That of its argument, and that of its result."""
    board, other = beside.arguments[0].type, element_of(beside.type)
    assert isinstance(board, Domain) and isinstance(other, Domain)
    return board, other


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
            case model.Operation():
                return self._operation(node, known)
            case model.Use():
                return self._use(node, known)
            case model.OptionValue():
                return self._binding.option(node.option)
            case model.Every():
                return self._binding.every(node.of)
            case model.Generator():
                return self._weighed(tuple(self._each(node, known)), node.type, node)
            case model.LocalValue() | model.Read() | model.Unknown():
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
        match op := node.name:
            case LogicOp():
                return self._logic(op, node, known)
            case Conversion():
                return self._conversion(op, node, self.value(node.arguments[0], known))
            case ScalarOp():
                return self._on_scalars(op, node, *self._arguments(node, known))
            case ListOp():
                return self._on_lists(op, node, known)
            case BundleOp():
                return self._on_bundles(op, node, *self._arguments(node, known))
            case BoardOp():
                return self._on_board(op, node, self._arguments(node, known))
            case BesideOp():
                return self._binding.beside(*boards_of(node))[self.value(node.arguments[0], known) - 1]
            case PathOp():
                return self._on_paths(op, node, known)
            case PieceOp():
                return self._on_pieces(op, node, *self._arguments(node, known))
            case StateOp():
                raise Faulty  # the checker has reported it already
        assert_never(op)

    def _arguments(self, node: model.Operation, known: Known) -> list[Any]:
        return [self.value(argument, known) for argument in node.arguments]

    def _logic(self, op: LogicOp, node: model.Operation, known: Known) -> Any:
        arguments = node.arguments
        match op:
            case LogicOp.COMPARE:
                return int(COMPARISONS[node.detail](*self._arguments(node, known)))
            case LogicOp.AND:
                return int(all(self.value(argument, known) for argument in arguments))
            case LogicOp.OR:
                return int(any(self.value(argument, known) for argument in arguments))
            case LogicOp.NOT:
                return int(not self.value(arguments[0], known))
            case LogicOp.IF:
                return self.value(arguments[1 if self.value(arguments[0], known) else 2], known)
            case LogicOp.ANY:
                return int(any(self._each(arguments[0], known)))
            case LogicOp.ALL:
                return int(all(self._each(arguments[0], known)))
        assert_never(op)

    def _conversion(self, op: Conversion, node: model.Operation, value: Any) -> Any:
        match op:
            case Conversion.PRESENT:
                if value is None:
                    raise self._fault(node, faults.is_none(node))
            case Conversion.WITHIN:
                low, high = self._binding.interval(node.detail)
                if value is not None and not low <= value <= high:
                    raise self._fault(node, faults.outside(node.detail, low, high), value)
            case Conversion.WIDEN:
                pass
            case _:
                assert_never(op)
        return value

    def _on_scalars(self, op: ScalarOp, node: model.Operation, first: int, *others: int) -> int | None:
        match op:
            case ScalarOp.ARITHMETIC:
                for sign, other in zip(node.detail, others, strict=True):
                    if sign in "/%" and other == 0:
                        raise self._fault(node, faults.DIVISION)
                    first = self._number(ARITHMETIC[sign](first, other), node)
                return first
            case ScalarOp.NEGATE:
                return self._number(-first, node)
            case ScalarOp.ABS:
                return self._number(abs(first), node)
            case ScalarOp.LEAST:
                return min(first, *others)
            case ScalarOp.GREATEST:
                return max(first, *others)
            case ScalarOp.ORDINAL:
                return first
            case ScalarOp.NEXT:
                return first + 1 if first < self._binding.interval(node.arguments[0].type)[1] else None
            case ScalarOp.PREVIOUS:
                return first - 1 if first > self._binding.interval(node.arguments[0].type)[0] else None
            case ScalarOp.NEXT_PLAYER:
                return first % self._binding.players + 1
            case ScalarOp.PREVIOUS_PLAYER:
                return (first - 2) % self._binding.players + 1
        assert_never(op)

    # Collections

    def _on_lists(self, op: ListOp, node: model.Operation, known: Known) -> Any:
        match op:
            case ListOp.FIRST:
                return next(self._each(node.arguments[0], known), None)
            case ListOp.SUM:
                return self._number(sum(self._each(node.arguments[0], known)), node)
            case ListOp.MIN | ListOp.MAX:
                extreme = (min if op is ListOp.MIN else max)(self._each(node.arguments[0], known), default=None)
                if extreme is None:
                    raise self._fault(node, faults.NOTHING_TO_COMPARE)
                return extreme
            case ListOp.BEST:
                return max(self._scored(node, known), key=itemgetter(0), default=(0, None))[1]
            case ListOp.SORTED:
                return tuple(item for _, item in sorted(self._scored(node, known), key=itemgetter(0)))
        values = self._arguments(node, known)
        match op:
            case ListOp.INTERVAL:
                return range(values[0], values[1] + 1)
            case ListOp.LIST:
                return self._weighed(tuple(values), node.type, node)
            case ListOp.CONCATENATE:
                self._spend(sum(map(len, values)) // 8, node)
                return tuple(item for items in values for item in items)
            case ListOp.REVERSED:
                self._spend(len(values[0]), node)
                return tuple(reversed(values[0]))
            case ListOp.SUBSETS:
                return self._subsets(node, *values)
            case ListOp.PLAYERS_FROM:
                return (*range(values[0], self._binding.players + 1), *range(1, values[0]))
            case ListOp.LENGTH:
                return self._number(len(values[0]), node)
            case ListOp.CONTAINS:
                return int(self._position(node, *values) > 0)
            case ListOp.POSITION:
                return self._position(node, *values)
            case ListOp.ITEM:
                items, position = values
                return items[position - 1] if 1 <= position <= len(items) else None
        assert_never(op)

    def _subsets(self, node: model.Operation, low: int, high: int, items: Sequence[int]) -> tuple[tuple[int, ...], ...]:
        """Each is in rising order, and comes once for each way to take it."""
        self._spend(len(items), node)
        pool, found = sorted(items), []
        for size in range(max(0, low), min(high, len(pool)) + 1):
            for taken in combinations(pool, size):
                self._spend(1 + size // 8, node)
                found.append(taken)
        return tuple(found)

    def _scored(self, node: model.Operation, known: Known) -> list[tuple[Any, Any]]:
        """Each key of `best` or `sorted`, with the item that it is for."""
        keys = node.arguments[0]
        assert isinstance(keys, model.Generator)
        tried = self._bindings(keys.clauses, known)
        return [(self.value(keys.element, inner), inner[keys.clauses[0].local]) for inner in tried]

    def _position(self, node: model.Operation, item: Any, items: Sequence[Any]) -> int:
        if isinstance(items, range):
            return self._number(items.index(item) + 1, node) if item is not None and item in items else 0
        self._spend(len(items) // 64, node)
        return items.index(item) + 1 if item in items else 0

    def _weighed(self, items: Sequence[Any], type: Type, node: model.Expr) -> Sequence[Any]:
        """A collection of collections shares its parts, but whatever reads it goes through each of them."""
        element = required(element_of(required(type)))
        if isinstance(element, Collection):
            for inner in filter(None, items):
                self._spend(1 + len(inner) // 64, node)
                self._weighed(inner, element, node)
        return items

    # Boards

    def _on_board(self, op: BoardOp, node: model.Operation, values: list[Any]) -> Any:
        domain = node.detail or required(node.arguments[0].type)
        assert isinstance(domain, Domain)
        board = self._binding.bare(domain) if op in _WITHOUT_LINKS else self._binding.board(domain)
        spaces = board.most
        is_repeated = op is BoardOp.DISTANCE and self._latest_search == (domain, values[0])
        if op in _SEARCHES and spaces > _SMALL_BOARD and not is_repeated:
            self._latest_search = (domain, values[0]) if op is BoardOp.DISTANCE else self._latest_search
            self._spend(spaces * _SEARCHES[op], node)
        answer = board.query(op)(*values)
        if isinstance(answer, tuple):
            self._spend(len(answer) * (values[1] if op is BoardOp.LINES else 1) // 8, node)
        return answer

    def _on_paths(self, op: PathOp, node: model.Operation, known: Known) -> Any:
        if op is PathOp.SPREAD:
            return self._spread(node, known)
        board = self._binding.board(node.detail)
        spaces = board.most
        self._spend(spaces * _PATH_STEPS if spaces > _SMALL_BOARD else spaces // 8, node)
        match op:
            case PathOp.REGION:
                return paths.region(board, *self._arguments(node, known))
            case PathOp.GROUPS:
                return paths.groups(board, *self._arguments(node, known))
            case PathOp.CONNECTED:
                assert isinstance(board, Edges)
                return int(paths.connected(board, *self._arguments(node, known)))
            case PathOp.LONGEST_TRAIL:
                weights = {space: weight for weight, space in self._scored(node, known)}
                stops = set(self.value(node.arguments[1], known))
                return self._number(paths.longest_trail(board, weights, stops, lambda: self._spend(1, node)), node)
        assert_never(op)

    def _spread(self, node: model.Operation, known: Known) -> tuple[Any, ...]:
        onward = node.arguments[0]
        assert isinstance(onward, model.Generator)
        clause = onward.clauses[0]
        (start,) = self.value(clause.source, known)
        values = paths.reached(start, lambda value: self._each(onward.element, {**known, clause.local: value}))
        found = tuple(islice(values, limits.REGION_VALUES + 1))
        if len(found) > limits.REGION_VALUES:
            quoted = self._binding.texts.quote(node.span)
            raise fault(node.span, Code.LIMIT, f"`{quoted}` {faults.LARGE_REGION}", faults.LARGE_REGION_HINT)
        return found

    # Pieces

    def _on_pieces(self, op: PieceOp, node: model.Operation, first: Any, second: Any = None) -> Any:
        match op:
            case PieceOp.PAIR:
                return first, second
            case PieceOp.HALF:
                return first[node.detail]
            case PieceOp.TURNED:
                self._spend(len(first), node)
                return tuple(first[(index - second) % len(first)] for index in range(len(first)))
            case PieceOp.AREA:
                return len([*self._binding.rules.shapes.values()][first - 1].cells)
            case PieceOp.PLACEMENTS:
                self._spend(self._binding.cells_tried(first, *node.detail) // 8, node)
                return self._binding.placements(first, *node.detail)
        assert_never(op)

    # Bundles

    def _on_bundles(self, op: BundleOp, node: model.Operation, first: Any, *others: Any) -> Any:
        match op:
            case BundleOp.QUANTITY:
                amounts = self._nothing()
                amounts[others[0] - 1] = self._not_negative(node, first)
                return self._bundle(node, amounts)
            case BundleOp.SCALE:
                factor = self._not_negative(node, first)
                return self._bundle(node, (factor * amount for amount in others[0]))
            case BundleOp.COMBINE:
                for sign, other in zip(node.detail, others, strict=True):
                    sums = map(ARITHMETIC[sign], first, other)
                    first = self._bundle(node, sums if sign == "+" else [n if n > 0 else 0 for n in sums])
                return first
            case BundleOp.GATHER:
                resources = range(len(self._binding.rules.resources))
                self._spend(len(first) * len(resources) // 8, node)
                return self._bundle(node, (sum(bundle[index] for bundle in first) for index in resources))
            case BundleOp.AMOUNT:
                return first[others[0] - 1]
            case BundleOp.TOTAL:
                return self._number(sum(first), node)
            case BundleOp.MIX:
                return self._mix(node, self._not_negative(node, first), *others)
        assert_never(op)

    def _bundle(self, node: model.Expr, amounts: Iterable[int]) -> tuple[int, ...]:
        self._spend(len(self._binding.rules.resources) // 8, node)
        bundle = tuple(amounts)
        self._number(max(bundle, default=0), node)
        return bundle

    def _nothing(self) -> list[int]:
        return [0] * len(self._binding.rules.resources)

    def _not_negative(self, node: model.Operation, amount: int) -> int:
        if amount < 0:
            raise self._fault(node, faults.NEGATIVE_AMOUNT, amount)
        return amount

    def _mix(self, node: model.Operation, low: int, high: int, source: Sequence[int]) -> tuple[tuple[int, ...], ...]:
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

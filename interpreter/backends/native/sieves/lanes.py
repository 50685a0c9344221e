"""The lanes of one loop: what an expression is in each, and in which of them a condition holds."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dsl.operations import COMPARISONS, OPPOSITES, Comparison
from interpreter.backends.native.sieves.columns import Unknown, column
from interpreter.backends.native.sieves.masks import ALL_LANES, Atoms, Compared, Held, Mask, Tabled, as_bits, members
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.expressions import Op
from interpreter.layout import Layout, Region

MOST_LANES = 384
_FEWEST_LANES = 4
_MOST_SHIFTS = 4
_LARGEST_TABLE = 20_000
_DEEPEST = 12
_MIRRORED: dict[Comparison, Comparison] = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}

Values = Mapping[x.Expr, x.Expr | Mask]
"""Each variable, as `spelt_out` gives it. A flag or a counter is only the lanes in which it is not zero."""

Tables = dict[object, tuple[int, ...]]
"""The masks that have been worked out. A define is written out wherever it is used, so loops ask the same."""


class Path(NamedTuple):
    """The lanes that have come the same way through the loop's body."""

    mask: Mask
    values: Values


class Lanes:
    """`definitions` has the variables that only name an expression. Raises `Unknown` if the loop has no lanes.

    A loop over a list has them only if that is kept as a set: see floods.py.
    """

    def __init__(self, loop: ir.For, layout: Layout, definitions: Mapping[x.Expr, x.Expr], tables: Tables) -> None:
        self._tables = tables
        self.atoms, self._layout, self._definitions = Atoms(), layout, definitions
        inside = ir.walk([loop])
        self._changing = {variable for statement in inside for variable in statement.assigned()}
        self._lane = x.Variable(0, MOST_LANES - 1)
        rows, position = _rows_of(loop.sequence)
        elements = sorted({element for row in rows for element in row}) if position else rows[0]
        if not _FEWEST_LANES <= len(elements) <= MOST_LANES or (position and not x.is_safe_anywhere(position)):
            raise Unknown
        is_a_set = loop.sequence.op is Op.LIST
        numbers = range(len(elements)) if is_a_set else self._numbered(loop, inside, elements)
        self.elements = dict(zip(numbers, elements, strict=True))
        self.are_in_order = not is_a_set and (not position or all(map(_rises, rows)))
        self.most_passes = max(map(len, rows))
        mask = Mask(as_bits(self.elements))
        if position:
            lanes = {element: lane for lane, element in self.elements.items()}
            masks = tuple(as_bits(lanes[element] for element in row) for row in rows)
            mask = Mask(mask.lanes, frozenset([self.atoms.term(Tabled(masks, position))]))
        elif is_a_set:
            mask = Mask(mask.lanes, frozenset([self.atoms.term(Held(loop.sequence))]))
        self.start = Path(mask, {loop.variable: self.varying(self.elements)})

    def _numbered(self, loop: ir.For, inside: list[ir.Statement], elements: Sequence[int]) -> Sequence[int]:
        """Each lane lies where the first slot that it reads does, if that keeps their order."""
        path = Path(ALL_LANES, {loop.variable: loop.variable})
        for read in (part for s in inside for value in s.expressions() for part in value.parts() if part.op is Op.LOAD):
            try:
                addresses = column(self.spelt_out(read.operands[0], path), {loop.variable: elements})
                if _rises(addresses):
                    start = self._region(addresses).start
                    return [address - start for address in addresses]
            except Unknown:
                continue
        return range(len(elements))

    def _region(self, addresses: Sequence[int]) -> Region:
        if self._layout.regions:
            region = self._layout.region_at(min(addresses))
            if (
                region.start <= min(addresses)
                and max(addresses) < region.start + region.size <= region.start + MOST_LANES
            ):
                return region
        raise Unknown

    # Values

    def varying(self, by_lane: Mapping[int, int]) -> x.Expr:
        low, high = min(by_lane.values()), max(by_lane.values())
        table = x.LookupTable(tuple(by_lane.get(lane, low) for lane in range(max(by_lane) + 1)))
        return x.Expr(Op.LOOKUP, [self._lane], low, high, table)

    def by_lane(self, value: x.Expr, mask: Mask) -> dict[int, Any]:
        lanes = members(mask.lanes)
        return dict(zip(lanes, column(value, {self._lane: lanes}), strict=True))

    def spelt_out(self, value: x.Expr, path: Path) -> x.Expr:
        """In terms of the lane, and of what the loop leaves alone."""
        if isinstance(known := path.values.get(value), x.Expr):
            return known
        if value in self._definitions and known is None:
            return self.spelt_out(self._definitions[value], path)
        if value in self._changing or value.op in (Op.LIST, Op.SLOTS):
            raise Unknown
        if not value.operands:
            return value
        value = value.with_operands([self.spelt_out(operand, path) for operand in value.operands])
        if value.depth > _DEEPEST:
            raise Unknown
        return value

    def worked_out(self, value: x.Expr, path: Path) -> x.Expr:
        if not (value := self.spelt_out(value, path)).operands:
            return value
        try:
            return self.varying(self.by_lane(value, path.mask))
        except Unknown:
            if value.traps:
                raise
        return value

    # Conditions

    def where(self, test: x.Expr, path: Path) -> Mask:
        """The lanes in which a test holds, if it has no `and` or `or` at its top. Those off the path are left open."""
        left, right = test.operands if _is_comparison(test) else (test, x.ZERO)
        sign: Comparison = test.data if _is_comparison(test) else "!="
        if isinstance(nonzero := path.values.get(left), Mask):
            return self._where_counted(nonzero, x.compare(sign, 0, right), x.compare(sign, _above_zero(left), right))
        left, right = self.spelt_out(left, path), self.spelt_out(right, path)
        if _is_own_slot(right, self._lane):
            left, right, sign = right, left, _MIRRORED[sign]
        if _is_own_slot(left, self._lane):
            return self._compared(self.by_lane(left.operands[0], path.mask), sign, right)
        return self._tabled(x.Expr(Op.BINARY, [left, right], 0, 1, sign), path.mask)

    def _where_counted(self, nonzero: Mask, at_zero: x.Expr, above: x.Expr) -> Mask:
        if not at_zero.is_constant or not above.is_constant or at_zero.low == above.low:
            raise Unknown
        return nonzero if above.low else self.atoms.without(ALL_LANES, nonzero)

    def _compared(self, addresses: dict[int, int], sign: Comparison, value: x.Expr) -> Mask:
        region, shifts = self._region([*addresses.values()]), defaultdict[int, int](int)
        for lane, address in addresses.items():
            shifts[address - region.start - lane] |= 1 << lane
        if len(shifts) > _MOST_SHIFTS or not self._is_common(value):
            raise Unknown
        # Opposite tests share an atom, so that one is seen to rule out the other.
        sign, sense = (sign, 1) if sign in ("==", "<", ">") else (OPPOSITES[sign], -1)
        terms = {shift: sense * self.atoms.term(Compared(region, sign, value, shift)) for shift in shifts}
        return self.atoms.either(Mask(lanes, frozenset([terms[shift]])) for shift, lanes in shifts.items())

    def _is_common(self, value: x.Expr) -> bool:
        """Whether it is the same in every lane, and may be worked out before the loop."""
        return self._lane not in value.variables() and x.is_safe_anywhere(value)

    def _tabled(self, test: x.Expr, mask: Mask) -> Mask:
        """A table has its lanes for each combination of the other variables."""
        others = x.in_order(variable for variable in test.variables() if variable is not self._lane)
        if self._is_common(test) and (others or any(part.op is Op.LOAD for part in test.parts())):
            return Mask(-1, frozenset([self.atoms.term(Tabled((0, -1), test))]))
        lanes, ranges = members(mask.lanes), [range(other.low, other.high + 1) for other in others]
        if not 0 < math.prod(other.high - other.low + 1 for other in others) * len(lanes) <= _LARGEST_TABLE:
            raise Unknown
        key = x.shape(test, {variable: place for place, variable in enumerate([*others, self._lane])})
        if (masks := self._tables.get((key, *ranges, mask.lanes))) is None:
            given = zip([*others, self._lane], zip(*itertools.product(*ranges, lanes), strict=True), strict=True)
            found = column(test, dict(given))
            rows = (found[start : start + len(lanes)] for start in range(0, len(found), len(lanes)))
            masks = self._tables[key, *ranges, mask.lanes] = tuple(
                as_bits(itertools.compress(lanes, row)) for row in rows
            )
        if len(set(masks)) == 1:
            return Mask(masks[0])
        position = x.ZERO
        for other, values in zip(others, ranges, strict=True):
            position = x.add(x.binary("*", position, len(values)), x.subtract(other, other.low))
        return Mask(-1, frozenset([self.atoms.term(Tabled(masks, position))]))


def _rows_of(sequence: x.Expr) -> tuple[Sequence[Sequence[int]], x.Expr | None]:
    """All that a sequence can be, and which of those it is if there are several."""
    if sequence.op is Op.ROW:
        (position,), rows = sequence.operands, sequence.data.entries
        return ([rows[position.low]], None) if position.is_constant else (rows, position)
    if sequence.op is Op.LIST:
        return [range(1, sequence.high + 1)], None
    if sequence.op is Op.RANGE and all(end.is_constant for end in sequence.operands):
        return [range(sequence.operands[0].low, sequence.operands[1].low + 1)], None
    raise Unknown


def _rises(numbers: Sequence[int]) -> bool:
    return all(itertools.starmap(int.__lt__, itertools.pairwise(numbers)))


def _is_own_slot(value: x.Expr, lane: x.Variable) -> bool:
    return value.op is Op.LOAD and lane in value.variables()


def _is_comparison(value: x.Expr) -> bool:
    return value.op is Op.BINARY and value.data in COMPARISONS


def _above_zero(count: x.Expr) -> x.Expr:
    return x.Variable(1, max(1, count.high))

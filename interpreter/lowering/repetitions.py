"""Count how often the position has come up, as each turn starts.

A position is remembered by a hash: the sum of its slots, each times a random factor. The factors are as large as
64 bits allow, so two positions that differ have the same hash about once in 10^10 comparisons, or less often.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from dsl import limits
from dsl.source import Span
from interpreter import chance
from interpreter.ir import expressions as x
from interpreter.layout import Layout

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer

_HALF = 2**16  # a slot that can pass this is hashed in two halves, to leave room for large factors
_BITS = 61


class _Stretch(NamedTuple):
    start: int
    size: int
    largest: int  # in absolute value


def count(lower: Lowerer) -> x.Expr:
    return x.load(lower.layout.repetitions, 0, lower.binding.turns_remembered() + 1)


def note_turn(lower: Lowerer, me: x.Expr, span: Span) -> None:
    code, at, turns = lower.code, lower.layout.repetitions, lower.binding.turns_remembered()
    hashed, seen = _hash(lower, me, span), code.variable(1, 1, turns + 1)
    ring = x.slots(x.constant(at + 2), x.constant(turns), -(2**62), 2**62)
    code.when(
        x.has(ring, hashed),
        lambda: code.each(ring, span, lambda old: code.set(seen, x.add(seen, x.compare("==", old, hashed)))),
    )
    place = code.keep(x.load(at + 1, 0, turns - 1))
    code.store(at, seen)
    code.store(at + 1, x.binary("%", x.add(place, 1), turns))
    code.store(x.add(at + 2, place), hashed)


def _hash(lower: Lowerer, me: x.Expr, span: Span) -> x.Expr:
    code, stretches = lower.code, list(_compared(lower.layout))
    bits = _BITS - (1 + 2 * sum(stretch.size for stretch in stretches)).bit_length()

    def factor(number: int, largest: int) -> int:
        return 1 + chance.number(0, number) % (1 << bits - largest.bit_length())

    # Each loop of turns has its own factor for the player, so that its positions are its own.
    total = code.variable(x.binary("*", me, factor(-span.line, limits.PLAYERS)), -(2**62), 2**62)
    for start, size, largest in stretches:

        def add_slot(index: x.Expr, start: int = start, size: int = size, largest: int = largest) -> None:
            word = code.keep(x.load(x.add(start, index), -largest, largest))
            parts = [word] if largest <= _HALF else [x.binary(sign, word, _HALF) for sign in ("%", "/")]
            for half, part in enumerate(parts):
                factors = tuple(factor(2 * (start + n) + half, min(largest, _HALF)) for n in range(size))
                code.set(total, x.add(total, x.binary("*", part, x.lookup(x.LookupTable(factors), index))))

        lower.tables.reserve(2 * size, span)
        code.each(x.span_of(0, size - 1), span, add_slot)
    return total


def _compared(layout: Layout) -> Iterator[_Stretch]:
    rules, widest = layout.binding.rules, limits.LARGEST_NUMBER + 1
    for resource in rules.resources:
        if resource not in rules.repetitions.ignored:
            yield _Stretch(layout.holding(resource.number, 1), layout.binding.players, widest)
    for board, growth in layout.growth.items():
        if any(part not in rules.repetitions.ignored for part in board.fields.values()):
            yield _Stretch(growth.in_use, 1 + growth.most, layout.binding.interval(board)[1])
    for storage, region in layout.regions.items():
        if storage not in rules.repetitions.ignored and region.size:
            ends = [abs(end) for interval in layout.intervals(storage.type) for end in interval]
            is_marked = storage.is_zone and layout.zone_rows > 1
            yield _Stretch(region.start, region.size, widest if is_marked else max(region.width, *ends))

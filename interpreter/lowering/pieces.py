"""Lower pairs, turned lists and shapes."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, assert_never

from dsl import model
from dsl.operations import PieceOp
from interpreter.ir import expressions as x
from interpreter.lowering.env import Env
from interpreter.lowering.values import Listed, Multiword, Stream, Value, multiword

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer


def operation(lower: Lowerer, op: PieceOp, node: model.Operation, env: Env) -> Value:
    first = node.arguments[0]
    match op:
        case PieceOp.PAIR:
            return Multiword.of({n: lower.kept(half, env) for n, half in enumerate(node.arguments, 1)}, 2)
        case PieceOp.HALF:
            # A pair that may be `none` has room for zeros, which no member is.
            low, high = lower.layout.intervals(node.type)[0]
            return x.least(x.greatest(multiword(lower.value(first, env))[node.detail + 1], low), high)
        case PieceOp.TURNED:
            turned = partial(_turned, lower, node, env)
            return Stream(lambda visit: lower.collections.loop(turned(), node.span, visit), in_place=turned)
        case PieceOp.AREA:
            areas = [len(shape.cells) for shape in lower.rules.shapes.values()]
            return lower.tables.indexed(areas, node.type, lower.kept(first, env), 1)
        case PieceOp.PLACEMENTS:
            shape = lower.kept(first, env)
            shapes = range(max(1, shape.low), min(shape.high, len(lower.rules.shapes)) + 1)
            lower.tables.reserve(sum(lower.binding.cells_tried(n, *node.detail) for n in shapes), node.span)
            ways = [lower.binding.placements(n, *node.detail) for n in shapes]
            return lower.tables.indexed(ways, node.type, shape, shapes.start)
    assert_never(op)


def _turned(lower: Lowerer, node: model.Operation, env: Env) -> Listed:
    code, items = lower.code, lower.collections.indexable(node.arguments[0], env)
    places, size = lower.kept(node.arguments[1], env), code.keep(x.greatest(1, x.size(items.sequence)))

    def element(index: x.Expr) -> Value:
        return lower.collections.at(items, x.binary("%", x.subtract(index, places), size))

    return Listed(lower.collections.indexes(items), element)

"""Check the values that describe pieces: pairs, and the pictures of shapes."""

from dsl import limits, model
from dsl.check.conversion import present
from dsl.check.scope import Scope
from dsl.diagnostics import Code, fault
from dsl.operations import PieceOp
from dsl.shapes import EMPTY, FILLED, cells_of
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import FLAG, NUMBER, UNKNOWN, Domain, Pair, Type, as_read, describe


def pair(first: model.Expr, second: model.Expr, span: Span) -> model.Expr:
    halves = [present(first), present(second)]
    for half in halves:
        check_half(half.type, half.span)
    return model.Operation(Pair(halves[0].type, halves[1].type), span, PieceOp.PAIR, halves)


def check_half(type: Type, span: Span) -> None:
    if not isinstance(type, Domain) and as_read(type) not in (NUMBER, FLAG, UNKNOWN):
        hint = "each half is a number, a flag, a player, a member or a space"
        raise fault(span, Code.TYPE, f"a pair cannot hold {describe(type)}", hint)


def half_names(type: Pair) -> dict[str, int]:
    """Halves of different types also go by the names of those."""
    names = [str(half) for half in type.halves]
    return ({name: index for index, name in enumerate(names)} if names[0] != names[1] else {}) | {
        "first": 0,
        "second": 1,
    }


def shape(node: tree.Picture, scope: Scope) -> model.Expr:
    """Each different picture in the rules is a member of the type `shape`."""
    rows = _trimmed(node)
    shapes, name = scope.rules.shape, "[" + ", ".join(f'"{row}"' for row in rows) + "]"
    if name not in scope.rules.shapes:
        if scope.context.finished:
            raise fault(node.span, Code.UNKNOWN_NAME, "the rules have no such shape", "draw it as the rules do")
        member = model.Shape(name, shapes, node.span, len(shapes.members) + 1, "/".join(rows), cells=cells_of(rows))
        shapes.members.append(scope.rules.shapes.setdefault(name, member))
    return model.Constant(shapes, node.span, scope.rules.shapes[name].number)


def _trimmed(node: tree.Picture) -> list[str]:
    """Without empty rows and columns around it."""
    example = f'`["{FILLED}{EMPTY}", "{FILLED}{FILLED}"]`'
    for row in node.rows:
        if set(row.text) - {FILLED, EMPTY}:
            hint = f"write `{FILLED}` for a cell and `{EMPTY}` for a gap, as in {example}; a name takes no quotes"
            raise fault(row.span, Code.TYPE, "texts in a list draw a shape, and this is not a row of one", hint)
        if len(row.text) != len(node.rows[0].text):
            raise fault(row.span, Code.TYPE, "this row is not as long as the first", f"fill it up with `{EMPTY}`")
    rows = [row.text for row in node.rows]
    if not (cells := cells_of(rows)):
        raise fault(node.span, Code.TYPE, "this shape has no cell", f"write `{FILLED}` for each cell, as in {example}")
    if len(cells) > limits.SHAPE_CELLS:
        message = f"this shape has {len(cells):,} cells, more than the limit of {limits.SHAPE_CELLS}"
        raise fault(node.span, Code.LIMIT, message, "make it smaller")
    columns = [column for _, column in cells]
    return [
        row[min(columns) : max(columns) + 1] for row in rows[len(rows) - 1 - cells[-1][0] : len(rows) - cells[0][0]]
    ]

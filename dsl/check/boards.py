"""Check the boards that are made from another: its sides, its corners, or links between its spaces."""

import re
from collections.abc import Iterator, Sequence

from dsl import model
from dsl.boards import column_number
from dsl.check.scope import Context
from dsl.diagnostics import Code, Faulty, fault
from dsl.operations import BesideOp, BoardOp, Conversion, ListOp
from dsl.source import Span
from dsl.syntax import tree
from dsl.tilings import CORNERS, SIDES
from dsl.types import NUMBER, Collection, Domain, optional

_PLACE = re.compile(r"([a-z]{1,3})([1-9][0-9]{0,4})(?:_([a-z_]+))?")


def find_bases(kinds: Sequence[tuple[Domain, tree.Kind]], context: Context) -> None:
    for board, node in kinds:
        if node.shape and node.shape.of:
            try:
                board.base = _base(board, node.shape.of, context)
            except Faulty as error:
                context.report.extend(error.diagnostics)


def _base(board: Domain, name: tree.Name, context: Context) -> Domain:
    base = context.rules.values.get(name.text)
    if base is None:
        boards = [other.name for other in context.rules.domains if other.shape and other is not board]
        raise context.unknown(name, "board", boards, "the boards are")
    context.note_use(name, base.span)
    if isinstance(base, Domain):
        refuse_growing(base, name.span, f"a board of {board.shape}")
    if board.shape == "links":
        if not isinstance(base, Domain) or base.shape in (None, "links", "sides"):
            hint = "links join the spaces of a board such as `board town: graph`"
            raise fault(name.span, Code.TYPE, f"`{name.text}` is not a board that links can join", hint)
        return base
    if not isinstance(base, Domain) or not base.is_grid:
        hint = "name a board whose shape is `grid`, `hex` or `hexagon`"
        raise fault(name.span, Code.TYPE, f"`{name.text}` is not a grid, so it has no {board.shape}", hint)
    assert board.shape
    if (first := base.outlines.setdefault(board.shape, board)) is not board:
        message, hint = f"the {board.shape} of `{base}` are already the board `{first}`", "keep one of the two"
        raise fault(board.span, Code.DUPLICATE, message, hint, f"the first is at {first.span}")
    return base


def check_link_ends(context: Context) -> None:
    for field in (field for board in context.rules.domains for field in board.end_fields):
        context.must_be_constant += [(end, "the end of a link") for end in field.expressions()]


def refuse_growing(board: Domain, at: Span, what: str) -> None:
    if board.grows:
        hint = "give the board a fixed size, as in `grid 9 by 9`"
        raise fault(at, Code.TYPE, f"`{board}` grows, so it cannot have {what}", hint)


def spaces_named(name: tree.Name, rules: model.Rules) -> Iterator[model.Expr]:
    """What `b2` or `b2_north` is on each board that has such names."""
    span, place = name.span, _PLACE.fullmatch(name.text)
    for grid in (board for board in rules.domains if board.is_grid and not board.grows) if place else ():
        assert place
        numbers: list[model.Expr] = [model.Constant(NUMBER, span, n) for n in (column_number(place[1]), int(place[2]))]
        cell = _present(model.Operation(grid, span, BoardOp.CELL, numbers, grid), grid, span)
        if not place[3]:
            yield cell
        for word, board in grid.outlines.items():
            if place[3] in (directions := directions_of(board)):
                around = model.Operation(Collection(board), span, BesideOp(word), [cell])
                index = model.Constant(NUMBER, span, directions.index(place[3]) + 1)
                yield _present(model.Operation(optional(board), span, ListOp.ITEM, [around, index]), board, span)


def directions_of(board: Domain) -> list[str]:
    """The words that follow a cell's name in the names of these sides or corners."""
    assert board.base
    return list((SIDES if board.shape == "sides" else CORNERS)["grid" if board.base.shape == "grid" else "hex"])


def naming_hint(text: str, rules: model.Rules) -> str | None:
    """For an unknown name that starts like that of a cell."""
    place = _PLACE.fullmatch(text)
    if place and not place[3] and (growing := next((board for board in rules.domains if board.grows), None)):
        return f"the spaces of a growing board are written as in `{growing}[0, 1]`"
    outlines = [board for grid in rules.domains for board in grid.outlines.values()]
    if not place or not place[3] or not outlines:
        return None
    named = ((board, ", ".join(f"`{place[1]}{place[2]}_{to}`" for to in directions_of(board))) for board in outlines)
    return "; ".join(f"its {board.shape} are {names}" for board, names in named)


def _present(value: model.Expr, board: Domain, span: Span) -> model.Expr:
    return model.Operation(board, span, Conversion.PRESENT, [value])

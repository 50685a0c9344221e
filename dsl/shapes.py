"""Pieces that cover several cells, and the ways to lay one on a grid."""

from collections.abc import Iterator, Sequence
from enum import StrEnum, auto

from dsl.boards import Board

Cells = tuple[tuple[int, int], ...]
"""Each is a row, then a column. They are in the order in which a board numbers its spaces."""

FILLED, EMPTY = "X", "."


class Manner(StrEnum):
    """What a player may do to a piece before laying it."""

    FIXED = auto()
    TURNING = auto()
    FLIPPING = auto()  # and turning


def cells_of(rows: Sequence[str]) -> Cells:
    """A picture's first row is its top one."""
    return tuple((up, x) for up, row in enumerate(reversed(rows)) for x, sign in enumerate(row) if sign == FILLED)


def orientations(cells: Cells, board: Board, manner: Manner) -> list[Cells]:
    """Each different one, counted from its first cell."""
    is_hex, found = board.shape == "hex", []
    for _ in range(2 if manner is Manner.FLIPPING else 1):
        for _ in range(1 if manner is Manner.FIXED else 6 if is_hex else 4):
            top, left = min(cells)
            found.append(tuple(sorted((row - top, column - left) for row, column in cells)))
            cells = tuple((-column, row + column if is_hex else row) for row, column in cells)
        cells = tuple((column, row) for row, column in cells)
    return list(dict.fromkeys(found))


def placements(ways: Sequence[Cells], board: Board) -> tuple[tuple[int, ...], ...]:
    return tuple(sorted(spaces for cells in ways for spaces in _laid(cells, board)))


def _laid(cells: Cells, board: Board) -> Iterator[tuple[int, ...]]:
    for first in range(1, board.size + 1):
        spaces = tuple(board.shift(first, columns, rows) or 0 for rows, columns in cells)
        if all(spaces):
            yield spaces

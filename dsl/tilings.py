"""The sides and the corners of a grid's cells. Cells that meet at one share it."""

from typing import NamedTuple

from dsl.boards import Board, column_letters

Point = tuple[int, int]

# Clockwise, each with its offset from the cell's centre. Side n runs from corner n to the next corner.
SIDES: dict[str, dict[str, Point]] = {
    "grid": {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)},
    "hex": {
        "northeast": (1, 3),
        "east": (2, 0),
        "southeast": (1, -3),
        "southwest": (-1, -3),
        "west": (-2, 0),
        "northwest": (-1, 3),
    },
}
CORNERS: dict[str, dict[str, Point]] = {
    "grid": {"top_left": (-1, 1), "top_right": (1, 1), "bottom_right": (1, -1), "bottom_left": (-1, -1)},
    "hex": {
        "top": (0, 4),
        "top_right": (2, 2),
        "bottom_right": (2, -2),
        "bottom": (0, -4),
        "bottom_left": (-2, -2),
        "top_left": (-2, 2),
    },
}


class Outline(NamedTuple):
    """All the sides, or all the corners. They are numbered from the bottom left, as cells are."""

    points: list[Point]
    of_cells: list[tuple[int, ...]]
    names: list[list[tuple[str, str]]]  # each cell that has it, the lowest first, and where it lies on that cell


class Tiling:
    def __init__(self, grid: Board) -> None:
        self.sides, self.corners = _outline(grid, SIDES[grid.shape]), _outline(grid, CORNERS[grid.shape])
        ends = {
            side: (min(start, end), max(start, end))
            for sides, corners in zip(self.sides.of_cells, self.corners.of_cells, strict=True)
            for side, start, end in zip(sides, corners, (*corners[1:], corners[0]), strict=True)
        }
        self.ends = [ends[side] for side in sorted(ends)]

    def outline(self, word: str | None) -> Outline:
        return self.sides if word == "sides" else self.corners


def _outline(grid: Board, offsets: dict[str, Point]) -> Outline:
    names: dict[Point, list[tuple[str, str]]] = {}
    of_cells = []
    for cell in range(1, grid.size + 1):
        column, row = grid.column(cell), grid.row(cell)
        x, y = (2 * column, 2 * row) if grid.shape == "grid" else (4 * column + 2 * row, 6 * row)
        of_cells.append([(x + across, y + up) for across, up in offsets.values()])
        for point, direction in zip(of_cells[-1], offsets, strict=True):
            names.setdefault(point, []).append((f"{column_letters(column)}{row}", direction))
    points = sorted(names, key=lambda point: point[::-1])
    numbers = {point: number for number, point in enumerate(points, 1)}
    return Outline(points, [tuple(numbers[point] for point in own) for own in of_cells], [names[p] for p in points])

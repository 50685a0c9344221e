"""Boards as graphs whose nodes are space numbers, and the fixed queries on them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import permutations
from string import ascii_lowercase
from typing import Any, Literal, assert_never

from dsl import graphs
from dsl.operations import BoardOp

Geometry = Literal["track", "grid", "hex", "graph"]
Links = dict[int, dict[int, None]]
"""For each space, those that it leads to, in the order of their linking."""

_LINK_STEPS = {"graph": (), "track": ((1, 0),), "grid": ((1, 0), (0, 1)), "hex": ((1, 0), (0, 1), (1, -1))}
# Across each side of a cell, clockwise.
SIDE_STEPS = {"grid": ((0, 1), (1, 0), (0, -1), (-1, 0)), "hex": ((0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1))}
_LINE_STEPS = {"grid": ((1, 0), (0, 1), (1, 1), (1, -1)), "hex": ((1, 0), (0, 1), (1, -1))}


def column_number(letters: str) -> int:
    """a is 1, z is 26, aa is 27."""
    number = 0
    for letter in letters:
        number = number * 26 + ascii_lowercase.index(letter) + 1
    return number


def column_letters(number: int) -> str:
    letters = ""
    while number:
        number, letter = divmod(number - 1, 26)
        letters = ascii_lowercase[letter] + letters
    return letters


def inverted(rows: Iterable[Sequence[int]], size: int) -> list[tuple[int, ...]]:
    """For each number from 1 to `size`, the numbers of the rows that hold it."""
    found: list[list[int]] = [[] for _ in range(size)]
    for number, row in enumerate(rows, 1):
        for held in row:
            found[held - 1].append(number)
    return list(map(tuple, found))


class Board:
    """A track or a graph is one row. `links` holds every way to step; `forward` only those that `onward` takes."""

    def __init__(self, shape: Geometry, columns: int, rows: int = 1) -> None:
        self.shape, self.columns, self.rows, self.size = shape, columns, rows, columns * rows
        self.low = 1  # the first column and row
        self._distances: tuple[int, dict[int, int]] = (0, {})

    # Most queries on a large grid are arithmetic, so its graph waits until one needs it.

    @property
    def most(self) -> int:
        """The spaces that can be in use at once."""
        return self.size

    @cached_property
    def links(self) -> Links:
        return self.implied_links()

    def implied_links(self) -> Links:
        """Those that its shape gives it."""
        spaces = range(1, self.size + 1)
        pairs = (
            (space, end) for space in spaces for step in _LINK_STEPS[self.shape] if (end := self.shift(space, *step))
        )
        return {space: dict.fromkeys(ends) for space, ends in graphs.joined(spaces, pairs).items()}

    @cached_property
    def forward(self) -> Links:
        if self.shape != "track":
            return self.links
        return {space: {space + 1: None} if space < self.size else {} for space in self.links}

    @cached_property
    def _either_way(self) -> dict[int, list[int]]:
        return graphs.joined(self.links, graphs.edges(self.links))

    def link(self, start: int, end: int, both_ways: bool) -> None:
        for graph in (self.links, self.forward):
            graph[start][end] = None
            if both_ways:
                graph[end][start] = None

    def cut_off(self) -> list[int]:
        """The spaces that no chain of links joins to the largest part of the board."""
        parts = sorted(graphs.parts(self._either_way), key=lambda layers: -sum(map(len, layers)))
        return sorted(layers[0][0] for layers in parts[1:])

    def only_left(self) -> list[int]:
        """The spaces that links lead from, but not to."""
        reached = {end for _, end in graphs.edges(self.links)}
        return [space for space, ends in self.links.items() if ends and space not in reached]

    def query(self, op: BoardOp) -> Callable[..., Any]:
        match op:
            case BoardOp.CELL:
                return self.cell
            case BoardOp.COLUMN:
                return self.column
            case BoardOp.ROW:
                return self.row
            case BoardOp.SHIFT:
                return self.shift
            case BoardOp.RAY:
                return self.ray
            case BoardOp.LINES:
                return self.lines
            case BoardOp.NEIGHBOURS:
                return self.neighbours
            case BoardOp.TOUCHING:
                return self.touching
            case BoardOp.DISTANCE:
                return self.distance
            case BoardOp.ONWARD:
                return self.onward
            case BoardOp.ACROSS:
                return self.across
        assert_never(op)

    def column(self, space: int) -> int:
        return (space - 1) % self.columns + self.low

    def row(self, space: int) -> int:
        return (space - 1) // self.columns + self.low

    def cell(self, column: int, row: int) -> int | None:
        column, row = column - self.low, row - self.low
        return row * self.columns + column + 1 if 0 <= column < self.columns and 0 <= row < self.rows else None

    def shift(self, space: int, columns: int, rows: int) -> int | None:
        return self.cell(self.column(space) + columns, self.row(space) + rows)

    def across(self, space: int, side: int) -> int | None:
        steps = SIDE_STEPS[self.shape]
        return self.shift(space, *steps[side - 1]) if 1 <= side <= len(steps) else None

    def ray(self, space: int, columns: int, rows: int) -> tuple[int, ...]:
        spaces: list[int] = []
        while (columns or rows) and (reached := self.shift(spaces[-1] if spaces else space, columns, rows)):
            spaces.append(reached)
        return tuple(spaces)

    def lines(self, space: int, length: int) -> tuple[tuple[int, ...], ...]:
        if length < 2:
            return ((space,),) if length == 1 else ()
        return tuple(line for step in _LINE_STEPS[self.shape] for line in self._lines_along(space, length, *step))

    def _lines_along(self, space: int, length: int, columns: int, rows: int) -> Iterator[tuple[int, ...]]:
        before, after = self.ray(space, -columns, -rows), self.ray(space, columns, rows)
        through = (*reversed(before[: length - 1]), space, *after[: length - 1])
        return (through[start : start + length] for start in range(len(through) - length + 1))

    def neighbours(self, space: int) -> tuple[int, ...]:
        return tuple(sorted(self.links[space]))

    def linked(self, space: int) -> tuple[int, ...]:
        """Its neighbours, and the spaces whose neighbour it is."""
        return tuple(sorted(set(self._either_way[space])))

    def touching(self, space: int) -> tuple[int, ...]:
        return self.neighbours(space) if self.shape == "hex" else self.around(space, diagonally=True)

    def steps_around(self, *, diagonally: bool) -> list[tuple[int, int]]:
        """In the order of the spaces that they lead to."""
        steps = ((columns, rows) for rows in (-1, 0, 1) for columns in (-1, 0, 1) if columns or rows)
        return [step for step in steps if step in SIDE_STEPS[self.shape] or (diagonally and self.shape == "grid")]

    def around(self, space: int, *, diagonally: bool) -> tuple[int, ...]:
        return tuple(filter(None, (self.shift(space, *step) for step in self.steps_around(diagonally=diagonally))))

    def distance(self, start: int, end: int) -> int | None:
        # Tables are filled a row at a time, so the latest search is the only one worth keeping.
        origin, lengths = self._distances
        if origin != start:
            lengths = {space: steps for steps, layer in enumerate(graphs.layers(self.links, start)) for space in layer}
            self._distances = (start, lengths)
        return lengths.get(end)

    def onward(self, space: int) -> tuple[int, ...]:
        return tuple(other for layer in graphs.layers(self.forward, space) for other in layer)


class Hexagon(Board):
    """A hex board without two of its corners."""

    def __init__(self, side: int) -> None:
        super().__init__("hex", 2 * side - 1, 2 * side - 1)
        across = range(1, 2 * side)
        self._places = [(column, row) for row in across for column in across if side < column + row < 3 * side]
        self._numbers = {place: number for number, place in enumerate(self._places, 1)}
        self.size = len(self._places)

    def column(self, space: int) -> int:
        return self._places[space - 1][0]

    def row(self, space: int) -> int:
        return self._places[space - 1][1]

    def cell(self, column: int, row: int) -> int | None:
        return self._numbers.get((column, row))


class Growing(Board):
    """Every space that a board of `most` spaces could grow to from [0, 0]. They are too many for a graph or a table."""

    def __init__(self, shape: Geometry, most: int) -> None:
        reach = most + 2  # so that even a free space beside the last one has neighbours
        super().__init__(shape, 2 * reach + 1, 2 * reach + 1)
        self.low, self._most = -reach, most

    @property
    def most(self) -> int:
        return self._most

    def neighbours(self, space: int) -> tuple[int, ...]:
        return self.around(space, diagonally=False)

    linked = neighbours

    def distance(self, start: int, end: int) -> int:
        columns, rows = self.column(end) - self.column(start), self.row(end) - self.row(start)
        return max(abs(columns), abs(rows), abs(columns + rows)) if self.shape == "hex" else abs(columns) + abs(rows)


class Edges(Board):
    """Spaces that each run between two ends, as sides and links do. Those that share an end are neighbours."""

    def __init__(self, ends: Sequence[tuple[int, int]], joints: int) -> None:
        super().__init__("graph", len(ends))
        self.ends = ends
        self.meeting = inverted(ends, joints)  # for each end, the spaces that have it

    def far_end(self, space: int, end: int) -> int:
        return sum(self.ends[space - 1]) - end

    def implied_links(self) -> Links:
        graph = super().implied_links()
        for start, end in (pair for spaces in self.meeting for pair in permutations(spaces, 2)):
            graph[start][end] = None
        return graph

"""Where each space of a board lies. Columns and rows count from 1, from the top left."""

import itertools
import math
from collections.abc import Iterator

from bailli.scene import roles
from bailli.scene.graph_layout import Place, laid_out
from bailli.scene.palette import Drawing, Palette
from dsl.graphs import edges
from dsl.types import Domain

_COLUMNS = 7
_WIDEST_TRACK = 12


def arranged(palette: Palette, domain: Domain, spaces: dict[int, Drawing]) -> Drawing:
    """A track that `winds` is one road from its first space to its last, which a narrow page may fold again."""
    places = places_of(palette, domain, list(spaces))
    links = _links(palette, domain, places) if domain.shape in ("track", "graph", "corners") else {}
    is_one_road = domain.shape == "track" and list(links) == list(itertools.pairwise(spaces))
    winds = is_one_road and list(spaces) == list(range(1, len(spaces) + 1))
    return {
        "type": palette.binding.board(domain).shape if domain.shape else "kind",
        "columns": max([palette.hint(domain.name, "columns", 1), *(x for x, _ in places.values())]),
        "rows": max((y for _, y in places.values()), default=1),
        "winds": winds,
        "links": [] if winds else list(links.values()),
        "edges": bool(palette.hint(domain.name, "edges")),
        "spaces": [space | {"x": places[number][0], "y": places[number][1]} for number, space in spaces.items()],
    }


def _links(palette: Palette, domain: Domain, places: dict[int, Place]) -> dict[tuple[int, int], Drawing]:
    graph = palette.binding.board(domain).links
    links = {}
    for start, end in sorted(edges(graph)):
        is_one_way = start not in graph[end]
        if start in places and end in places and (is_one_way or start < end):
            links[start, end] = {"from": places[start], "to": places[end], "is_one_way": is_one_way}
    return links


def places_of(palette: Palette, domain: Domain, numbers: list[int]) -> dict[int, Place]:
    """On a hex board, each row is to be drawn half a space to the right of the one below."""
    if domain.is_grid:
        board = palette.binding.board(domain)
        left, top = min(map(board.column, numbers), default=1), max(map(board.row, numbers), default=1)
        return {n: (board.column(n) + 1 - left, top + 1 - board.row(n)) for n in numbers}
    if domain.is_outline:
        points = palette.binding.tiling(domain).outline(domain.shape).points
        across = {x: index for index, x in enumerate(sorted({x for x, _ in points}), 1)}
        down = {y: index for index, y in enumerate(sorted({y for _, y in points}, reverse=True), 1)}
        return {n: (across[points[n - 1][0]], down[points[n - 1][1]]) for n in numbers}
    hinted = {n: (at[0], at[1]) for n in numbers if (at := palette.hints(palette.member_name(n, domain), "place"))}
    columns = palette.hint(domain.name, "columns")
    if domain.shape == "graph" and not hinted and not columns:
        drawn = set(numbers)
        pairs = [*edges(palette.binding.board(domain).links), *_routes_between(palette, domain)]
        inside = {(min(edge), max(edge)) for edge in pairs if edge[0] != edge[1] and drawn.issuperset(edge)}
        return laid_out(tuple(numbers), tuple(sorted(inside)))
    if domain.shape == "track":
        if not columns and len(numbers) > 3 and numbers[0] in palette.binding.board(domain).links[numbers[-1]]:
            return _circuit(numbers)
        columns = columns or min(len(numbers), _WIDEST_TRACK, max(_COLUMNS, math.ceil(len(numbers) / 4)))
    columns = columns or max([_COLUMNS, *(x for x, _ in hinted.values())])
    places = _flowing(numbers, hinted, columns)
    if domain.shape in ("track", "graph") and not hinted:
        return {n: (x if y % 2 else columns + 1 - x, y) for n, (x, y) in places.items()}
    return places


def _routes_between(palette: Palette, graph: Domain) -> Iterator[tuple[int, int]]:
    for kind in palette.rules.domains:
        if (ends := roles.ends_of(kind)) and ends[0].type is graph:
            for member in kind.members:
                yield palette.binding.field(ends[0], member.number), palette.binding.field(ends[1], member.number)


def _circuit(numbers: list[int]) -> dict[int, Place]:
    """Clockwise round the edge of a rectangle."""
    half = math.ceil(len(numbers) / 2)
    rows = max(2, (half + 2) // 3, half + 2 - _WIDEST_TRACK)
    columns = half + 2 - rows
    there = [(x, 1) for x in range(1, columns)] + [(columns, y) for y in range(1, rows)]
    back = [(columns + 1 - x, rows + 1 - y) for x, y in there]
    return dict(zip(numbers, there + back, strict=False))


def _flowing(numbers: list[int], hinted: dict[int, Place], columns: int) -> dict[int, Place]:
    """A member with no place of its own takes the next free one after the member before it."""
    places, taken, (x, y) = {}, set(hinted.values()), (1, 1)
    for number in numbers:
        while (x, y) in taken and number not in hinted:
            x, y = (x + 1, y) if x < columns else (1, y + 1)
        x, y = places[number] = hinted.get(number, (x, y))
        taken.add((x, y))
    return places

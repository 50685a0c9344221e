"""Where each space of a board lies. Columns and rows count from 1, from the top left."""

import networkx as nx

from bailli.table.palette import Drawing, Palette
from dsl.types import Domain

_COLUMNS = 7


def arranged(palette: Palette, domain: Domain, spaces: dict[int, Drawing]) -> Drawing:
    places = _places(palette, domain, list(spaces))
    links = []
    if domain.shape in ("track", "graph"):
        joined = {(min(edge), max(edge)) for edge in palette.binding.board(domain).links.edges}
        links = [[*places[start], *places[end]] for start, end in sorted(joined) if start in places and end in places]
    return {
        "type": domain.shape or "kind",
        "columns": max([palette.hint(domain.name, "columns", 1), *(x for x, _ in places.values())]),
        "rows": max((y for _, y in places.values()), default=1),
        "links": links,
        "edges": bool(palette.hint(domain.name, "edges")),
        "spaces": [space | {"x": places[number][0], "y": places[number][1]} for number, space in spaces.items()],
    }


def _places(palette: Palette, domain: Domain, numbers: list[int]) -> dict[int, tuple[int, int]]:
    if domain.is_grid:
        board = palette.binding.board(domain)
        return {n: (board.column(n), board.rows + 1 - board.row(n)) for n in numbers}
    hinted = {n: palette.hints(palette.member_name(n, domain), "place") for n in numbers}
    places = {n: (place[0], place[1]) for n, place in hinted.items() if place}
    columns = palette.hint(domain.name, "columns")
    if domain.shape == "graph" and not places and not columns:
        return _layered(palette.binding.board(domain).links.to_undirected(), numbers)
    columns, top = columns or _COLUMNS, max((y for _, y in places.values()), default=0)
    for index, number in enumerate(n for n in numbers if not hinted[n]):
        row, column = divmod(index, columns)
        winds_back = domain.shape is not None and row % 2
        places[number] = (columns - column if winds_back else column + 1, top + row + 1)
    return places


def _layered(graph: "nx.Graph[int]", numbers: list[int]) -> dict[int, tuple[int, int]]:
    """Each column is one step further from the first space, so that links join only near columns."""
    layers = [sorted(layer) for part in nx.connected_components(graph) for layer in nx.bfs_layers(graph, min(part))]
    height, wanted = max(map(len, layers), default=1), set(numbers)
    places = {
        number: (x, y + (height - len(layer)) // 2)
        for x, layer in enumerate(layers, 1)
        for y, number in enumerate(layer, 1)
        if number in wanted
    }
    return places if len(layers) <= _COLUMNS + 1 else {number: (y, x) for number, (x, y) in places.items()}

"""Draw a board: its spaces, and the links that its shape does not imply."""

import math

import networkx as nx

from bailli.documents.graph.svg import LETTER_WIDTH, Drawing, Point
from bailli.text.vocabulary import Vocabulary, capitalised
from dsl.boards import Board
from dsl.types import Domain

_SIDE = 36
_GAP = 18
_TRACK_ROW = 10
_LOOSE_ROW = 4
_LONGEST_NAME = 28


def draw_board(drawing: Drawing, words: Vocabulary, domain: Domain, left: float, top: float) -> float:
    """Gives the height at which the next thing can start."""
    board = words.binding.board(domain)
    names = {n: str(n) if board.shape == "track" else _short(words.constant(n, domain)) for n in board.links}
    width = max(_SIDE, max(map(len, names.values()), default=0) * LETTER_WIDTH + 12)
    drawing.text(left, top + 14, capitalised(words.name(domain.name)), "heading")
    centres = {n: (left + x + width / 2, top + y + 30 + _SIDE / 2) for n, (x, y) in _places(board, width).items()}
    for space, (x, y) in centres.items():
        if board.shape == "hex":
            drawing.hexagon(x, y, width / math.sqrt(3))
        else:
            drawing.box(x - width / 2, y - _SIDE / 2, width, _SIDE, "space")
        drawing.text(x, y + 4, names[space], "middle")
    implied = Board(board.shape, board.columns, board.rows).links
    if board.shape == "track":
        for space in range(1, board.columns):
            _link(drawing, centres[space], centres[space + 1], width, both_ways=False, curved=False)
    for start, end in board.links.edges:
        both_ways = board.links.has_edge(end, start) and not implied.has_edge(end, start)
        if not implied.has_edge(start, end) and (start < end or not both_ways):
            (x1, y1), (x2, y2) = centres[start], centres[end]
            crosses = (y1 == y2 and abs(x2 - x1) > width + 2.5 * _GAP) or (x1 == x2 and abs(y2 - y1) > 2.5 * _SIDE)
            curved = crosses or board.shape != "graph"
            _link(drawing, centres[start], centres[end], width, both_ways=both_ways, curved=curved)
    return max((y for _, y in centres.values()), default=top) + _SIDE + _GAP


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _places(board: Board, width: float) -> dict[int, Point]:
    if board.shape == "grid":
        return {n: ((board.column(n) - 1) * width, (board.rows - board.row(n)) * _SIDE) for n in board.links}
    if board.shape == "hex":
        # Each row is half a space further right, so that the spaces that touch are the neighbours.
        rise = width * math.sqrt(3) / 2
        return {
            n: ((board.column(n) - 1 + (board.row(n) - 1) / 2) * width, (board.row(n) - 1) * rise) for n in board.links
        }
    if board.shape == "track":
        turns = {n: divmod(n - 1, _TRACK_ROW) for n in board.links}
        return {
            n: ((_TRACK_ROW - 1 - step if row % 2 else step) * (width + _GAP), row * (_SIDE + _GAP))
            for n, (row, step) in turns.items()
        }
    return {n: (x * (width + 2 * _GAP), y * (_SIDE + _GAP)) for n, (x, y) in _layers(board).items()}


def _layers(board: Board) -> dict[int, tuple[int, int]]:
    """Each group of linked spaces goes from left to right, by distance from its first."""
    plain = board.links.to_undirected()
    places: dict[int, tuple[int, int]] = {}
    top = 0
    for group in sorted((group for group in nx.connected_components(plain) if len(group) > 1), key=min):
        layers = list(nx.bfs_layers(plain, min(group)))
        places |= {space: (x, top + y) for x, layer in enumerate(layers) for y, space in enumerate(layer)}
        top += max(map(len, layers))
    return places | {space: (n % _LOOSE_ROW, top + n // _LOOSE_ROW) for n, space in enumerate(nx.isolates(plain))}


def _link(drawing: Drawing, start: Point, end: Point, width: float, *, both_ways: bool, curved: bool) -> None:
    def edge(centre: Point, towards: Point) -> Point:
        across, down = towards[0] - centre[0], towards[1] - centre[1]
        share = 1 / max(abs(across) / (width / 2), abs(down) / (_SIDE / 2))
        return centre[0] + across * share, centre[1] + down * share

    if not curved:
        drawing.arrow(edge(start, end), edge(end, start), both_ways=both_ways)
        return
    across, down = end[0] - start[0], end[1] - start[1]
    bend = 1.6 * _SIDE / math.hypot(across, down)
    pull = (
        start[0] + across / 2 + abs(down) * bend,
        start[1] + down / 2 + math.copysign(across * bend, -across * down or 1),
    )
    drawing.arrow(edge(start, pull), pull, edge(end, pull), both_ways=both_ways, curved=True)

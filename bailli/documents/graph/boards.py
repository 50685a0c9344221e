"""Draw a board: its spaces, and the links that its shape does not imply."""

import math

from bailli.documents.graph.svg import LETTER_WIDTH, Drawing, Point
from bailli.scene.board_layout import places_of
from bailli.scene.palette import Palette
from bailli.text.vocabulary import capitalised
from dsl.graphs import edges
from dsl.types import Domain

_SIDE = 36
_GAP = 18
_LONGEST_NAME = 28


def draw_board(drawing: Drawing, palette: Palette, domain: Domain, left: float, top: float) -> float:
    """Gives the height at which the next thing can start."""
    words, board = palette.vocabulary, palette.binding.board(domain)
    names = {n: str(n) if board.shape == "track" else _short(words.constant(n, domain)) for n in board.links}
    width = max(_SIDE, max(map(len, names.values()), default=0) * LETTER_WIDTH + 12)
    drawing.text(left, top + 14, capitalised(words.name(domain.name)), "heading")
    corners = _corners(palette, domain, width)
    centres = {n: (left + x + width / 2, top + y + 30 + _SIDE / 2) for n, (x, y) in corners.items()}
    for space, (x, y) in centres.items():
        if board.shape == "hex":
            drawing.hexagon(x, y, width / math.sqrt(3))
        else:
            drawing.box(x - width / 2, y - _SIDE / 2, width, _SIDE, "space")
        drawing.text(x, y + 4, names[space], "middle")
    implied = board.implied_links()
    if board.shape == "track":
        for space in range(1, board.columns):
            _link(drawing, centres[space], centres[space + 1], width, both_ways=False, curved=False)
    for start, end in edges(board.links):
        both_ways = start in board.links[end] and start not in implied[end]
        if end not in implied[start] and (start < end or not both_ways):
            (x1, y1), (x2, y2) = centres[start], centres[end]
            crosses = (y1 == y2 and abs(x2 - x1) > width + 2.5 * _GAP) or (x1 == x2 and abs(y2 - y1) > 2.5 * _SIDE)
            curved = crosses or board.shape != "graph"
            _link(drawing, centres[start], centres[end], width, both_ways=both_ways, curved=curved)
    return max((y for _, y in centres.values()), default=top) + _SIDE + _GAP


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _corners(palette: Palette, domain: Domain, width: float) -> dict[int, Point]:
    """Of each space, from the board's own top left corner."""
    board = palette.binding.board(domain)
    places = places_of(palette, domain, list(board.links)).items()
    if board.shape == "hex":
        rise = width * math.sqrt(3) / 2
        return {n: ((x - 1 + (board.rows - y) / 2) * width, (y - 1) * rise) for n, (x, y) in places}
    across, down = {"grid": (0, 0), "track": (_GAP, _GAP)}.get(board.shape, (2 * _GAP, _GAP))
    return {n: ((x - 1) * (width + across), (y - 1) * (_SIDE + down)) for n, (x, y) in places}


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

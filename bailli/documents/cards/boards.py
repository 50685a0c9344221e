"""Draw each board at the size at which it is played on, with nothing on it yet."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from bailli.core.inner_state import InnerState
from bailli.documents.cards.faces import Face, Faces
from bailli.documents.cards.marks import Mark, Size
from bailli.documents.cards.sorts import Sorts, sort_in
from bailli.scene import colours
from bailli.scene.palette import Drawing, Palette
from bailli.scene.panels import Scene
from dsl import model
from dsl.source import printable
from dsl.types import Domain, Type

_HEADING = 9  # the height of a board's title, and of the name above the place for a card
_CELL = 22
_PLAIN_SPACE, _WORDY_SPACE, _CROWDED_SPACE = (30.0, 30.0), (47.0, 47.0), (49.0, 95.0)
_CROWDED_LETTERS, _CROWDED_SLOTS = 220, 4
_TRACK_GAP, _LINK_GAP, _ROUTE_GAP = 6, 14, 32
_STEP, _STEPS_IN_A_ROW = 21, 9
_SLOT, _SLOTS_IN_A_ROW = 15, 12
_ROAD = "#9c8a66"

Point = tuple[float, float]


class Board(NamedTuple):
    """Where it must be cut to fit the paper, it is cut between spaces: they repeat at every `pitch`."""

    title: str
    size: Size
    pitch: Size
    marks: tuple[Mark, ...]

    @property
    def cuts(self) -> tuple[list[float], list[float]]:
        (width, height), (across, down) = self.size, self.pitch
        rows = range(1, math.ceil((height - _HEADING) / down))
        return [across * n for n in range(1, math.ceil(width / across))], [_HEADING + down * n for n in rows]


def _board(title: str, size: Size, pitch: Size, marks: list[Mark]) -> Board:
    heading = Mark("label", 0, 0, min(size[0], 3 * pitch[0]), _HEADING, Face(title := printable(title)))
    return Board(title, (size[0], size[1] + _HEADING), pitch, (heading, *(mark.moved(0, _HEADING) for mark in marks)))


class Boards:
    """`sizes` has that of the cards of each deck."""

    def __init__(self, palette: Palette, sorts: Sorts, sizes: Mapping[Type, Size]) -> None:
        self._palette, self._sorts, self._sizes, self._faces = palette, sorts, sizes, Faces(palette)

    def drawn(self, state: InnerState) -> Iterator[Board]:
        palette, rules = self._palette, self._palette.rules
        named: dict[str, Domain | model.Storage] = {s.name: s for s in rules.storages if s.owner is None}
        named |= {domain.name: domain for domain in rules.domains}
        for panel in Scene(palette, state.view(None)).drawn()["panels"]:
            name = panel["key"].removeprefix("zone:").partition(".")[0]
            subject = named.get(name)
            if panel["type"] == "scale":
                yield self._scale(panel)
            elif isinstance(subject, model.Storage) and sort_in(subject) is rules.player:
                yield self._queue(panel["title"], palette.binding.capacity(subject) if subject.is_zone else 1)
            elif isinstance(subject, Domain) and "spaces" in panel and self._sorts.is_a_board(subject, [*self._sizes]):
                title = palette.title(name) if subject.is_for_each_player else panel["title"]
                yield (self._grid if subject.is_grid else self._map)(title, panel, subject)

    def _queue(self, title: str, places: int) -> Board:
        across, rows = min(places, _SLOTS_IN_A_ROW), math.ceil(places / _SLOTS_IN_A_ROW)
        spots = (divmod(place, _SLOTS_IN_A_ROW) for place in range(places))
        marks = [
            Mark("cell", column * _SLOT, row * _SLOT, _SLOT, _SLOT, Face(str(number) * (places > 1)))
            for number, (row, column) in enumerate(spots, 1)
        ]
        return _board(title, (max(2, across) * _SLOT, rows * _SLOT), (_SLOT, _SLOT), marks)

    def _scale(self, panel: Drawing) -> Board:
        marks, top = [], 0
        left = 1 + any(row["title"] for row in panel["rows"])
        across = _STEPS_IN_A_ROW + 1 - left
        for row in panel["rows"]:
            colour = row["face"] and row["face"]["colour"]
            heading = Face(printable(row["title"]), colour=colour)
            marks += [Mark("label", 0, top * _STEP, _STEP, _STEP, heading)] * (left > 1)
            for index, step in enumerate(row["steps"]):
                down, column = divmod(index, across)
                face = Face("", self._faces.lines([step["caption"]]), colour or panel["colour"])
                marks.append(Mark("cell", (column + left - 1) * _STEP, (top + down) * _STEP, _STEP, _STEP, face))
            top += math.ceil(len(row["steps"]) / across)
        width = max(mark.x + mark.width for mark in marks)
        return _board(panel["title"], (width, top * _STEP), (_STEP, _STEP), marks)

    def _face(self, space: Drawing, domain: Domain) -> Face:
        number = self._palette.numbers(domain)[space["key"].partition(":")[2].partition(".")[0]]
        face = self._faces.of_member(number, domain, slots=space.get("slots", 0))
        signposts = [f"{post['text']} {post['value']}" for post in space["standing"] if "text" in post]
        name = " ".join([face.name if domain.members else space["name"], *signposts])
        return face._replace(name=printable(name))

    def _card_on(self, domain: Domain) -> Size | None:
        held = (sort_in(place) for place in self._sorts.places if place.owner is domain)
        return next((self._sizes[sort] for sort in held if sort in self._sizes), None)

    def _grid(self, title: str, panel: Drawing, domain: Domain) -> Board:
        is_hex, rows = panel["type"] == "hex", panel["rows"]
        width, height = card = self._card_on(domain) or (_CELL, _CELL)
        if is_hex and self._card_on(domain):
            # A tile of that shape is as high as its card. Any other card must fit inside.
            width = min(card) * math.sqrt(3) / 2 if domain in self._palette.roles.tiles else math.hypot(*card)
        height = width * 2 / math.sqrt(3) if is_hex else height
        down, margin = height * 3 / 4 if is_hex else height, 4.0 * (panel["edges"] or "borders" in panel)

        def corner(space: Drawing) -> Point:
            return (space["x"] - 1 + is_hex * (rows - space["y"]) / 2) * width, (space["y"] - 1) * down

        left = min(corner(space)[0] for space in panel["spaces"]) - margin
        marks = [
            Mark("hexagon" if is_hex else "cell", *corner(space), width, height, self._face(space, domain))
            for space in panel["spaces"]
        ]
        for border in panel.get("borders", ()):
            (x, y), (right, below) = corner(border), border["offset"]
            x, y = x + width * (0.5 + right), y + height / 2 + width * below
            if border["angle"] is None:
                marks.append(Mark("dot", x - 1.5, y - 1.5, 3, 3))
            if border["words"]:
                marks.append(Mark("label", x - 7, y - 3.5, 14, 7, Face("", self._faces.lines(border["words"]))))
        edges = [*_edges(marks[: len(panel["spaces"])], panel)] if panel["edges"] else []
        size = max(mark.x + mark.width for mark in marks) - left + margin, (rows - 1) * down + height + 2 * margin
        return _board(title, size, (width, down), [mark.moved(-left, margin) for mark in (*edges, *marks)])

    def _map(self, title: str, panel: Drawing, domain: Domain) -> Board:
        spaces = {(space["x"], space["y"]): self._face(space, domain) for space in panel["spaces"]}
        is_wordy = any(face.lines or face.slots for face in spaces.values())
        is_crowded = any(len(face.text) > _CROWDED_LETTERS or face.slots > _CROWDED_SLOTS for face in spaces.values())
        width, height = _CROWDED_SPACE if is_crowded else _WORDY_SPACE if is_wordy else _PLAIN_SPACE
        if card := self._card_on(domain):
            width, height = card[0], card[1] + _HEADING
        links = [(link["from"], link["to"], link["is_one_way"]) for link in panel["links"]]
        links += [(start, end, True) for start, end in itertools.pairwise(spaces)] if panel["winds"] else []
        is_a_track = panel["type"] == "track"
        gap = _ROUTE_GAP if "routes" in panel else 0 if not links else _TRACK_GAP if is_a_track else _LINK_GAP
        pitch = width + gap, height + gap

        def middle(place: Point) -> Point:
            return (place[0] - 0.5) * pitch[0], (place[1] - 0.5) * pitch[1]

        def box(form: Literal["space", "label"], place: Point, size: Size, face: Face) -> Mark:
            x, y = middle(place)
            return Mark(form, x - size[0] / 2, y - size[1] / 2, *size, face)

        marks = [_link(middle(start), middle(end), (width, height), is_one_way) for start, end, is_one_way in links]
        for route in panel.get("routes", ()):
            at, colour = (route["x"], route["y"]), route["colour"] or _ROAD
            marks += [_line(middle(end), middle(at), colour, 2.5) for end in route["ends"]]
        marks += [box("space", place, (width, height), face) for place, face in spaces.items()]
        for route in panel.get("routes", ()):
            caption = Face(printable(route["caption"]), colour=route["colour"] or "#ffffff")
            marks.append(box("label", (route["x"], route["y"]), (19, 9), caption))
        return _board(title, (panel["columns"] * pitch[0], panel["rows"] * pitch[1]), pitch, marks)


def _line(start: Point, end: Point, colour: str = "#000000", weight: float = 0.6) -> Mark:
    return Mark("line", *start, end[0] - start[0], end[1] - start[1], colour=colour, weight=weight)


def _link(start: Point, end: Point, space: Size, is_one_way: bool) -> Mark:
    """An arrow stops at the edge of the space that it leads to."""
    line = _line(start, end, _ROAD, 1.5)
    if not is_one_way or start == end:
        return line
    inside = min(side / 2 / abs(run) for side, run in zip(space, (line.width, line.height), strict=True) if run)
    return line._replace(form="arrow", width=line.width * (1 - inside), height=line.height * (1 - inside))


def _edges(cells: list[Mark], panel: Drawing) -> Iterator[Mark]:
    """Top and bottom are the first player's, and left and right the second's."""
    at = {(space["x"], space["y"]): cell for space, cell in zip(panel["spaces"], cells, strict=True)}
    for axis, last in ((1, panel["rows"]), (0, panel["columns"])):
        for line, outwards in ((1, -1), (last, 1)):
            row = [cell for place, cell in sorted(at.items()) if place[axis] == line]
            first, final = (
                (c.x + c.width * (1 + outwards * (1 - axis)) / 2, c.y + c.height * (1 + outwards * axis) / 2)
                for c in (row[0], row[-1])
            )
            yield _line(first, final, colours.SEATS[1 - axis], 6)


def shaped_pieces(title: str, faces: list[Face]) -> Board:
    """To cut out along their outlines. Their squares are those of a grid, so that they fit on one."""
    marks = []
    shapes = [(face, _from_the_corner(face.cells)) for face in faces]
    across, down = (_CELL * (1 + max(cell[axis] for _, cells in shapes for cell in cells)) + 4 for axis in (0, 1))
    columns = max(1, int(_STEP * _STEPS_IN_A_ROW // across))
    for index, (face, cells) in enumerate(shapes):
        row, column = divmod(index, columns)
        for count, (x, y) in enumerate(cells):
            square = Face(face.name if not count else "", colour=face.colour or colours.PALE[0])
            marks.append(
                Mark("cell", column * across + 2 + x * _CELL, row * down + 2 + y * _CELL, _CELL, _CELL, square)
            )
    return _board(title, (columns * across, math.ceil(len(shapes) / columns) * down), (across, down), marks)


def _from_the_corner(cells: tuple[tuple[int, int], ...]) -> list[tuple[int, int]]:
    """A shape's rows count upwards."""
    top, left = max(row for row, _ in cells), min(column for _, column in cells)
    return sorted(((column - left, top - row) for row, column in cells), key=lambda cell: cell[::-1])

"""The few shapes that the drawings are made of."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from bailli.core import templates

Point = tuple[float, float]

LETTER_WIDTH = 7.2
"""Roomy for 12-pixel text, since the reader's font is not known."""


class _Shape(NamedTuple):
    tag: str
    attributes: dict[str, str | None]
    text: str = ""


@dataclass
class Drawing:
    """It grows to hold what is drawn. A `look` is a class in the template's style sheet."""

    width: float = 0
    height: float = 0
    _shapes: list[_Shape] = field(default_factory=list)

    def _add(self, shape: _Shape, right: float, bottom: float) -> None:
        self._shapes.append(shape)
        self.width, self.height = max(self.width, right), max(self.height, bottom)

    def text(self, x: float, y: float, text: str, look: str = "") -> None:
        scale = 2 if look == "title" else 1.3 if look == "heading" else 0.5 if "middle" in look else 1
        shape = _Shape("text", {"x": f"{x:g}", "y": f"{y:g}", "class": look}, text)
        self._add(shape, x + len(text) * LETTER_WIDTH * scale, y + 4)

    def box(self, x: float, y: float, width: float, height: float, look: str) -> None:
        place = {"x": f"{x:g}", "y": f"{y:g}", "width": f"{width:g}", "height": f"{height:g}"}
        self._add(_Shape("rect", {**place, "rx": "4", "class": look}), x + width, y + height)

    def hexagon(self, x: float, y: float, radius: float) -> None:
        angles = (math.radians(60 * corner) for corner in range(6))
        points = " ".join(f"{x + radius * math.sin(a):.1f},{y + radius * math.cos(a):.1f}" for a in angles)
        self._add(_Shape("polygon", {"points": points, "class": "space"}), x + radius, y + radius)

    def arrow(self, *points: Point, both_ways: bool = False, curved: bool = False) -> None:
        """A curved one has three points, and is pulled towards the second."""
        start, *rest = (f"{x:.1f} {y:.1f}" for x, y in points)
        tips = {"marker-end": "url(#tip)", "marker-start": "url(#tip)" if both_ways else None}
        shape = _Shape("path", {"d": f"M{start}{'Q' if curved else 'L'}{' '.join(rest)}", "class": "link", **tips})
        self._add(shape, max(x for x, _ in points), max(y for _, y in points))

    def as_svg(self, title: str) -> str:
        size = {"width": math.ceil(self.width + 20), "height": math.ceil(self.height + 20)}
        return templates.render(__package__, "graph.svg.jinja", title=title, shapes=self._shapes, **size)

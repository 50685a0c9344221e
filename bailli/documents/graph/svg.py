"""The few shapes that the drawings are made of."""

import html
import math
import re
from dataclasses import dataclass, field

from dsl.source import printable

Point = tuple[float, float]

LETTER_WIDTH = 7.2
"""Roomy for 12-pixel text, since the reader's font is not known."""

_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_STYLE = (
    "text{font:12px Helvetica,Arial,sans-serif;fill:#201a14}.middle{text-anchor:middle}"
    ".title{font:bold 22px Georgia,serif;fill:#6b3a1e}.heading{font:bold 15px Georgia,serif;fill:#6b3a1e}"
    ".name{font-weight:bold}.aside{fill:#554a3f;font-style:italic}"
    ".space{fill:#f6eddd;stroke:#6b3a1e}.phase{fill:#e3edf7;stroke:#23527c}.plain{fill:#fff;stroke:#8a7d6e}"
    ".frame{fill:none;stroke:#8a7d6e;stroke-dasharray:4 3}.link{fill:none;stroke:#554a3f;stroke-width:1.3}"
)
_ARROW = (
    '<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" '
    'orient="auto-start-reverse"><path d="M0 0L8 4L0 8z" fill="#554a3f"/></marker>'
)


def _safe(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub("\ufffd", printable(text)))


@dataclass
class Drawing:
    """It grows to hold what is drawn."""

    width: float = 0
    height: float = 0
    _shapes: list[str] = field(default_factory=list)

    def _add(self, shape: str, right: float, bottom: float) -> None:
        self._shapes.append(shape)
        self.width, self.height = max(self.width, right), max(self.height, bottom)

    def text(self, x: float, y: float, text: str, look: str = "") -> None:
        scale = 2 if look == "title" else 1.3 if look == "heading" else 0.5 if "middle" in look else 1
        shape = f'<text x="{x:g}" y="{y:g}" class="{look}">{_safe(text)}</text>'
        self._add(shape, x + len(text) * LETTER_WIDTH * scale, y + 4)

    def box(self, x: float, y: float, width: float, height: float, look: str) -> None:
        shape = f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="4" class="{look}"/>'
        self._add(shape, x + width, y + height)

    def hexagon(self, x: float, y: float, radius: float) -> None:
        angles = (math.radians(60 * corner) for corner in range(6))
        points = " ".join(f"{x + radius * math.sin(a):.1f},{y + radius * math.cos(a):.1f}" for a in angles)
        self._add(f'<polygon points="{points}" class="space"/>', x + radius, y + radius)

    def arrow(self, *points: Point, both_ways: bool = False, curved: bool = False) -> None:
        """A curved one has three points, and is pulled towards the second."""
        start, *rest = (f"{x:.1f} {y:.1f}" for x, y in points)
        tips = 'marker-end="url(#tip)"' + (' marker-start="url(#tip)"' if both_ways else "")
        shape = f'<path d="M{start}{"Q" if curved else "L"}{" ".join(rest)}" class="link" {tips}/>'
        self._add(shape, max(x for x, _ in points), max(y for _, y in points))

    def as_svg(self, title: str) -> str:
        width, height = math.ceil(self.width + 20), math.ceil(self.height + 20)
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
            f"<title>{_safe(title)}</title><style>{_STYLE}</style><defs>{_ARROW}</defs>"
            '<rect width="100%" height="100%" fill="#fff"/>'
        )
        return "\n".join([opening, *self._shapes, "</svg>"]) + "\n"

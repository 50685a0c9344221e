"""What a page is made of. Lengths are in millimetres, from the top left."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from bailli.documents.cards.faces import Face

Size = tuple[float, float]


class Mark(NamedTuple):
    """A line or an arrow runs from its place by its width and height. A window shows its `parts`, and cuts them off."""

    form: Literal["card", "back", "space", "cell", "hexagon", "label", "text", "line", "arrow", "dot", "window"]
    x: float
    y: float
    width: float
    height: float
    face: Face | None = None
    colour: str = "#000000"
    weight: float = 0.15  # of a line
    text: str = ""
    parts: Sequence["Mark"] = ()

    def moved(self, across: float, down: float) -> "Mark":
        return self._replace(x=self.x + across, y=self.y + down)

    def with_parts(self) -> Iterator["Mark"]:
        yield self
        for part in self.parts:
            yield from part.with_parts()


class Page(NamedTuple):
    size: Size
    marks: Sequence[Mark]

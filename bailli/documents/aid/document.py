"""A player aid, before it is written as HTML or Markdown. Its texts are plain, but for the marks of `text.code`."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dsl.source import Span

_WIDEST_IN_A_COLUMN = 64  # letters


@dataclass
class Item:
    """A line, over its steps or its alternatives."""

    text: str
    parts: list["Item"] = field(default_factory=list)
    is_choice: bool = False
    changed: bool = False


@dataclass
class Entry:
    """`key` finds it again in the aid of a variant's base. A minor one runs on from its title."""

    key: str
    title: str
    items: list[Item]
    is_minor: bool = False
    changed: bool = False


@dataclass
class Row:
    """`facts` has what its cells say, by field, since a field may have a column in one aid and none in another."""

    key: str
    cells: dict[str, str]
    facts: dict[str, str] = field(default_factory=dict)
    changed: set[str] = field(default_factory=set)


@dataclass
class MemberTable:
    """The first column names the row."""

    key: str
    title: str
    columns: list[str]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    has_a_caption: bool = False  # or else its title heads the first column
    changed: bool = False

    @property
    def is_wide(self) -> bool:
        """Whether it needs the width of the page, and not of a column."""
        letters = sum(max(len(column), *(len(row.cells[column]) for row in self.rows)) for column in self.columns)
        return len(self.columns) > 3 and letters > _WIDEST_IN_A_COLUMN


class Mark(NamedTuple):
    """One shape of a picture. A line runs by its width and height; a text is centred, and its height is a letter's."""

    form: Literal["box", "hexagon", "line", "piece", "text"]
    x: float
    y: float
    width: float
    height: float
    colour: str = ""
    text: str = ""


@dataclass
class Picture:
    caption: str
    width: float
    height: float
    marks: list[Mark]


@dataclass
class Section:
    title: str
    blocks: list[Entry | MemberTable]
    is_wide: bool = False
    picture: Picture | None = None


@dataclass
class Aid:
    """`undescribed` has the places of the rules that it shows as they are written."""

    title: str
    subtitle: str
    language: str
    sections: list[Section]
    notes: list[str]
    undescribed: list[Span]
    changes: str = ""
    is_full: bool = False  # a rulebook, to be read from start to end


MARK = "★"

"""The filled cells of one sheet, as text, whatever file they came from."""

import re
import textwrap
from dataclasses import dataclass, field

from dsl.diagnostics import Code, Faulty, fault
from dsl.source import Grid, Span

MOST_CELLS = 1_000_000
MOST_BYTES = 50_000_000
# A header is looked for among this many filled rows.
TOP_ROWS = 100

_GUARD = re.compile(r"'(?='*[=+\-@])")


@dataclass
class Contents:
    """`flaws` holds a message and a hint for cells that are faults only if a member needs them.

    `widths` counts the cells of each row in a text file, empty ones included.
    """

    file: str
    tab: str = ""
    grid: Grid = field(default_factory=dict)
    flaws: dict[tuple[int, int], tuple[str, str]] = field(default_factory=dict)
    widths: dict[int, int] = field(default_factory=dict)
    filled: int = 0
    better_tab: str = ""  # one that is not read, and has more of the kind's titles

    def put(self, row: int, column: int, text: str) -> None:
        text = (textwrap.dedent(text) if "\n" in text else text).strip()
        if not text:
            return
        self.grid.setdefault(row, {})[column] = text[1:] if _GUARD.match(text) else text
        self.filled += 1
        if self.filled > MOST_CELLS:
            message = f"this sheet has more than the limit of {MOST_CELLS:,} filled cells"
            raise fault(self.span(row, column), Code.LIMIT, message, "keep only the components in it")

    def span(self, row: int, column: int) -> Span:
        """The whole of a cell."""
        lines = self.grid.get(row, {}).get(column, "").split("\n")
        return Span(self.file, row, column, row, column + 1, self.tab, (1, 1, len(lines), len(lines[-1]) + 1))

    def fault(self, row: int, column: int, message: str, hint: str) -> Faulty:
        return fault(self.span(row, column), Code.SHEET, message, hint)


def guarded(text: str, *, typed: bool) -> str:
    """Put `'` before a text that a spreadsheet would take for a formula; `Contents.put` takes it off.

    A `typed` cell is marked as text, and needs one only to keep a `'` of its own.
    """
    if re.fullmatch(r"-[0-9]+", text):
        return text
    return f"'{text}" if _GUARD.match(text if typed else f"'{text}") else text


def too_large(at: Span, path: str) -> Faulty:
    message = f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB for a sheet, unzipped"
    return fault(at, Code.LIMIT, message, "keep only the components in it, without pictures")

"""Read a sheet that was saved as text, with commas, semicolons or tabs between its cells."""

import contextlib
import csv
import io
import re
from collections.abc import Callable

from dsl.diagnostics import Faulty
from dsl.sheets.contents import TOP_ROWS, Contents

SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
_SEPARATORS = ",;\t|"


def read_delimited(text: str, file: str, likeness: Callable[[Contents], int]) -> Contents:
    """The separator is the one that gives the best header: effects hold too many commas to go by counts."""
    # Excel obeys this line and does not show it as a row.
    if declared := re.match(r'"?sep=([^\w\s"]|\t)"?\n', text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separators = sorted(_SEPARATORS, key=lambda sign: sign != "\t") if file.endswith(".tsv") else _SEPARATORS
        separator = max(separators, key=lambda sign: likeness(_top(text, sign)))
    table = Contents(file)
    _fill(table, text, separator)
    return table


def _top(text: str, separator: str) -> Contents:
    table = Contents("")
    with contextlib.suppress(Faulty):
        _fill(table, text[:1_000_000], separator, only_top=True)
    return table


def _fill(table: Contents, text: str, separator: str, *, only_top: bool = False) -> None:
    # Without `strict`, a quote that is never closed would silently swallow the rows below it.
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=not only_top)
    row = 0
    try:
        for row, cells in enumerate(rows, 1):
            if not any(cells):
                continue
            table.widths[row] = len(cells)
            for column, cell in enumerate(cells, 1):
                if cell:
                    table.put(row, column, cell)
            if only_top and len(table.grid) == TOP_ROWS:
                return
    except csv.Error as error:
        message = "a cell of this row opens with a quote, but does not end with one"
        if "limit" in str(error):
            message = (
                f"a cell of this row is longer than {csv.field_size_limit():,} characters, or lacks its last quote"
            )
        hint = 'put the whole cell in quotes, and write each quote inside it twice: "say ""hello"""'
        raise table.fault(row + 1, 1, message, hint) from None

"""Turn the rows below a header into members."""

import csv
import hashlib
import io
import json
import re
from typing import Any

from dsl.diagnostics import Faulty, Report
from dsl.sheets import cells
from dsl.sheets.contents import Contents, guarded
from dsl.sheets.header import Header, Own, Part, Titles
from dsl.syntax import tree
from dsl.syntax.grammar import RESERVED

# In a text file, a spreadsheet's error would pass for a comment.
_SPREADSHEET_ERROR = re.compile(r"#(?:[A-ZÀ-Ý¡¿/0]+[!?]|N/[ADV]|NV|#{2,})|Err:[0-9]{3}")
_TOTALS = ("Total", "TOTAL", "Totals", "TOTALS", "Sum", "SUM")
_DASHES = ("-", "\u2013", "\u2014")


class Rows:
    """A faulty row costs one member, which becomes `Broken`, as in a rule file."""

    def __init__(self, kind: tree.Name, table: Contents, titles: Titles, header: Header) -> None:
        self._kind, self._table, self._titles, self._header = kind, table, titles, header
        self._name_column = next(number for number, column in header.columns.items() if column is Own.NAME)
        self._digest = hashlib.sha256()
        self._rows = {
            row: used
            for row, filled in table.grid.items()
            if row > header.row and (used := [n for n in filled if n in header.columns]) and not self._is_aside(row)
        }

    @property
    def size(self) -> int:
        """The bytes of rules in the sheet, notes aside."""
        return sum(len(self._table.grid[row][n].encode()) + 1 for row, used in self._rows.items() for n in used)

    @property
    def digest(self) -> str:
        """Follows the words of the members that were read, and not the layout or the format of the file."""
        return self._digest.hexdigest()

    @property
    def extract(self) -> str:
        """The titles and the cells that are read, as CSV. It gives the same members, and holds no notes."""
        text, grid = io.StringIO(), self._table.grid
        csv.writer(text, lineterminator="\n").writerows(
            [guarded(grid[row].get(n, ""), typed=False) for n in self._header.columns]
            for row in (self._header.row, *self._rows)
        )
        return text.getvalue()

    def _is_aside(self, row: int) -> bool:
        """A row that starts with `#`, or the header over again."""
        filled, columns = self._table.grid[row], self._header.columns
        opening = filled.get(self._name_column) or filled[min(filled)]
        if opening.startswith("#") and not _SPREADSHEET_ERROR.fullmatch(opening):
            return True
        return len(columns) > 1 and all(self._titles.column(filled.get(n, "")) is c for n, c in columns.items())

    def members(self, report: Report) -> list[tree.Member | tree.Broken]:
        found: list[tree.Member | tree.Broken] = []
        for row, used in self._rows.items():
            errors = report.errors
            values: dict[str, Any] = {}
            meanings: dict[str, str] = {}
            for number in sorted({self._name_column, *used}):
                column = self._header.columns[number]
                try:
                    if (value := self._cell(row, number, column)) is not None:
                        text, title = self._table.grid[row][number], self._titles.of(column)
                        values[title] = value
                        meanings[title] = value.text if column in (Own.NAME, Own.LABEL) else cells.words(text)
                except Faulty as error:
                    report.extend(error.diagnostics)
            self._check_width(row, report)
            self._digest.update(json.dumps(meanings, sort_keys=True).encode())
            name = self._table.grid[row].get(self._name_column, "")
            at = self._table.span(row, self._name_column)
            found.append(self._member(values) if errors == report.errors else tree.Broken(span=at, words=(name,)))
        return found

    def _member(self, values: dict[str, Any]) -> tree.Member:
        name, label, times, extra = (values.pop(self._titles.of(own), None) for own in Own)
        parts = (*values.values(), *(extra or ()))
        return tree.Member(
            span=name.span, kind=self._kind, name=name, label=label, copies=times, placing=None, parts=parts
        )

    def _cell(self, row: int, number: int, column: Part | Own) -> Any:
        """None if the cell says nothing."""
        table = self._table
        text = table.grid[row].get(number, "")
        if flaw := table.flaws.get((row, number)):
            raise table.fault(row, number, *flaw)
        if column is not Own.LABEL and _SPREADSHEET_ERROR.fullmatch(text):
            raise table.fault(
                row, number, "this cell holds a spreadsheet's error", "mend its formula, or type the value"
            )
        at = table.span(row, number)
        if column is Own.NAME:
            self._check_name(text, row)
            return tree.Name(span=at, text=text)
        if column is Own.LABEL:
            return tree.Text(span=at, text=re.sub(r"\s*\n\s*", " ", text))
        if text in _DASHES or not cells.words(text):
            return None
        text = table.grid[row][number] = cells.in_the_language(text, None if isinstance(column, Own) else column, at)
        at = table.span(row, number)
        if not isinstance(column, Own):
            return cells.field_from(text, column, at)
        if column is Own.EXTRA:
            return cells.parsed(text, "parts", at)
        if not isinstance(copies := cells.parsed(text, "value", at), tree.Number) or copies.value < 1:
            raise table.fault(row, number, "`times` takes a number, from 1", "leave it empty for a single member")
        return copies.value

    def _check_name(self, name: str, row: int) -> None:
        aside = "if the row is no member, put `#` at its start"
        if not name:
            raise self._table.fault(row, self._name_column, "this row has no name", f"give it one; {aside}")
        if name in _TOTALS and row == max(self._rows):
            hint = f"put `#` before it, or write `{name.lower()}` if it is a member"
            raise self._table.fault(row, self._name_column, "this last row looks like a sum of the others", hint)
        if name in RESERVED:
            message = f"`{name}` is a reserved word and cannot be a name"
            raise self._table.fault(row, self._name_column, message, "choose another name")
        if not name.isidentifier():
            word = re.sub(r"\W+", "_", name[:60]).strip("_").lower()
            advice = (
                f"write `{word}`, and the full name under `label`" if word.isidentifier() else "start with a letter"
            )
            raise self._table.fault(row, self._name_column, "a name is one word", f"{advice}; {aside}")

    def _check_width(self, row: int, report: Report) -> None:
        """A separator inside a cell with no quotes pushes the rest of the row into the wrong columns."""
        width = self._table.widths.get(self._header.row)
        if width and width + 1 in self._table.grid[row]:
            hint = "put quotes around a cell that holds the separator, or give this column a title such as `notes`"
            report.extend(
                self._table.fault(row, width + 1, "this row has more cells than the header", hint).diagnostics
            )

"""Write rows as CSV, TSV or xlsx, in such a way that no text becomes a formula."""

import csv
import io
import re
from collections.abc import Sequence

from dsl.sheets.contents import guarded

SUFFIXES = (".csv", ".tsv", ".xlsx")
_WIDEST_COLUMN = 70
_LONGEST_TAB_NAME = 31

Rows = Sequence[Sequence[str]]


def delimited(rows: Rows, separator: str = ",", line_end: str = "\r\n") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end)
    writer.writerows([guarded(cell, typed=False) for cell in row] for row in rows)
    return text.getvalue()


def encoded(rows: Rows, suffix: str, tab_name: str) -> bytes:
    if suffix == ".xlsx":
        return _workbook(rows, tab_name)
    text = delimited(rows, "\t" if suffix == ".tsv" else ",")
    # Without a byte-order mark, Excel misreads accents.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _workbook(rows: Rows, tab_name: str) -> bytes:
    from openpyxl import Workbook  # noqa: PLC0415 (slow to import)
    from openpyxl.styles import Alignment, Font  # noqa: PLC0415 (slow to import)
    from openpyxl.utils import get_column_letter  # noqa: PLC0415 (slow to import)

    book = Workbook()
    tab = book.worksheets[0]
    tab.title, tab.freeze_panes = tab_name[:_LONGEST_TAB_NAME], "B2"
    wrapped, bold = Alignment(vertical="top", wrap_text=True), Font(bold=True)
    for column, texts in enumerate(zip(*rows, strict=True), 1):
        width = max(len(line) for text in texts for line in text.split("\n"))
        tab.column_dimensions[get_column_letter(column)].width = min(width, _WIDEST_COLUMN) + 2
        for row, text in enumerate(texts, 1):
            if not text:
                continue
            if re.fullmatch(r"0|-?[1-9][0-9]{0,9}", text):
                cell = tab.cell(row, column, int(text))
            else:
                cell = tab.cell(row, column, guarded(text, typed=True))
                # The prefix keeps it a text when someone edits the cell.
                cell.data_type, cell.quotePrefix = "s", text[0] in "=+-@"
            cell.alignment = wrapped
        tab.cell(1, column).font = bold
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()

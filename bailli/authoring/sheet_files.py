"""Write rows as CSV, TSV or xlsx, in such a way that no text becomes a formula."""

import contextlib
import csv
import io
import os
import re
import secrets
import shutil
from collections.abc import Sequence

from dsl.diagnostics import Code, fault
from dsl.sheets.table import guarded
from dsl.source import Span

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
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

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


def write_whole(path: str, data: bytes, *, overwrite: bool) -> None:
    """The file is never seen half written, and a failure leaves what was there."""
    if os.path.lexists(path) and not overwrite:
        raise fault(Span(path), Code.UNWRITABLE, f"{path} exists already", "add `--force` to replace it")
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.path.isfile(target):
        raise fault(Span(path), Code.UNWRITABLE, f"{path} is not an ordinary file", "choose another name")
    draft = os.path.join(os.path.dirname(target), f".bailli-{secrets.token_hex(8)}")
    try:
        with open(draft, "xb") as file:
            file.write(data)
        if os.path.exists(target):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        message = f"cannot write {path}: {(error.strerror or 'the system refused').lower()}"
        raise fault(Span(path), Code.UNWRITABLE, message, "check its folder, and close it if it is open") from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)

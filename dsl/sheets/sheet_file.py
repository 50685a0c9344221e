"""Open the file that a sheet declaration names, and keep it with the game's texts."""

import os
from functools import partial

from dsl.diagnostics import Code, fault
from dsl.files import Reader, not_unicode
from dsl.sheets.contents import MOST_BYTES, Contents, too_large
from dsl.sheets.delimited import SUFFIXES, read_delimited
from dsl.sheets.header import likeness
from dsl.sheets.titles import Titles
from dsl.source import NotUnicode, TooLarge, Unreadable, as_text
from dsl.syntax import tree

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
SHEET_SUFFIXES = (*SUFFIXES, *_WORKBOOK_SUFFIXES)


def open_table(sheet: tree.Sheet, path: str, extract: str, titles: Titles, reader: Reader) -> Contents:
    """In a saved game, the `extract` stands in for the file at `path`."""
    at, texts = sheet.path.span, reader.report.texts
    suffix, tab = os.path.splitext(path)[1].lower(), sheet.tab
    if not reader.provider.exists(path) and reader.provider.exists(extract):
        path, suffix, tab = extract, ".csv", None
    try:
        if suffix in _WORKBOOK_SUFFIXES:
            from dsl.sheets.workbook import read_workbook  # noqa: PLC0415 - openpyxl is slow to import

            data = reader.provider.read_bytes(path, MOST_BYTES)
            table = read_workbook(data, path, sheet, titles)
            texts.files[path] = as_text(data)
            if table.better_tab:
                message = f'this reads the sheet "{table.tab}", but "{table.better_tab}" has more titles that fit'
                hint = f'add `sheet "{table.better_tab}"` or `sheet "{table.tab}"` to this line'
                reader.report.add(at, Code.UNREAD_COLUMN, message, hint)
        elif suffix not in SUFFIXES:
            raise fault(at, Code.SHEET, f"{path} is not a CSV file or an xlsx workbook", "save it as .csv or .xlsx")
        elif tab:
            raise fault(tab.span, Code.SHEET, "only a workbook has named sheets", "take away `sheet` and its name")
        else:
            text = reader.provider.read(path, MOST_BYTES)
            table = read_delimited(text, path, partial(likeness, titles))
            texts.files[path] = text
            if isinstance(text, NotUnicode):
                accented = (
                    (r, c) for r, cells in table.grid.items() for c, cell in cells.items() if not cell.isascii()
                )
                texts.grids.setdefault(path, {})[table.tab] = table.grid
                reader.report.extend([not_unicode(table.span(*next(accented, (1, 1))))])
    except TooLarge:
        raise too_large(at, path) from None
    except Unreadable as reason:
        hint = "save it again as .csv or .xlsx" if reader.provider.exists(path) else "check the file's name"
        raise fault(at, Code.UNREADABLE, f"cannot read {path}: {reason}", hint) from None
    texts.grids.setdefault(path, {})[table.tab] = table.grid
    return table

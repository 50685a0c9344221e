"""Read a sheet of an xlsx workbook. The work follows the cells that exist, not the area that they span."""

import bisect
import io
import warnings
import zipfile
from collections.abc import Callable
from functools import partial
from typing import Any

import openpyxl

# The public readers either visit every empty cell up to the last, or cannot tell a formula's stored value from none.
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser

from dsl.diagnostics import Code, Faulty, fault, listing, nearest
from dsl.sheets.contents import MOST_BYTES, TOP_ROWS, Contents, too_large
from dsl.sheets.header import likeness, titles_known
from dsl.sheets.numbers import DATE
from dsl.sheets.titles import Titles
from dsl.source import normalise
from dsl.syntax import tree


def read_workbook(data: bytes, file: str, wanted: tree.Sheet, titles: Titles) -> Contents:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise too_large(wanted.path.span, file)
        with warnings.catch_warnings():
            # They are about styles and extensions, of which none is needed.
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
            table = _read(_chosen(book.worksheets, file, wanted, partial(likeness, titles)), file)
            others = (
                []
                if wanted.tab
                else [t for t in book.worksheets if t.sheet_state == "visible" and t.title != table.tab]
            )
            known = {tab.title: titles_known(titles, _read(tab, file, only_top=True)) for tab in others}
            if known and max(known.values()) > titles_known(titles, table):
                table.better_tab = max(known, key=known.__getitem__)
            return table
    except Faulty:
        raise
    # A damaged file fails in zipfile, zlib, the XML parser or openpyxl, each with errors of its own.
    except Exception:
        message = f"cannot read {file}: it is damaged, has a password, or is not an xlsx workbook"
        raise fault(wanted.path.span, Code.SHEET, message, "open it, and save it again as .xlsx or .csv") from None


def _chosen(tabs: list[Any], file: str, wanted: tree.Sheet, score: Callable[[Contents], int]) -> Any:
    if wanted.tab:
        for tab in tabs:
            if _folded(tab.title) == _folded(wanted.tab.text):
                return tab
        near = nearest(wanted.tab.text, (tab.title for tab in tabs))
        hint = f'did you mean "{near}"?' if near else f"its sheets are {_titles(tabs)}"
        raise fault(wanted.tab.span, Code.SHEET, f'{file} has no sheet "{wanted.tab.text}"', hint)
    tabs = [tab for tab in tabs if tab.sheet_state == "visible"] or tabs
    if len(tabs) == 1:
        return tabs[0]
    scores = [score(_read(tab, file, only_top=True)) for tab in tabs]
    best = [tab for tab, score in zip(tabs, scores, strict=True) if score == max(scores)]
    kind = _folded(wanted.kind.text)
    best = [tab for tab in best if _folded(tab.title) in (kind, f"{kind}s")] or best
    if len(best) > 1 and max(scores):
        message = f"{file} has several sheets that could hold `{wanted.kind.text}`: {_titles(best)}"
        raise fault(wanted.path.span, Code.SHEET, message, f'add `sheet "{best[0].title}"` to this line')
    return best[0]


def _folded(title: str) -> str:
    return normalise(title).strip().casefold()


def _titles(tabs: list[Any]) -> str:
    return listing([f'"{tab.title}"' for tab in tabs])


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        if cell["value"] is None and (formula := element.find(FORMULA_TAG)) is not None:
            gives_empty_text = element.get("t") == "str" and element.find(VALUE_TAG) is not None
            if not gives_empty_text:
                cell |= {"value": f"={formula.text or ''}", "data_type": "f"}
        return cell


_FLAWS = {
    "f": ("this formula has no stored value", "open the workbook in a spreadsheet and save it, or type the value"),
    "e": ("this cell holds a spreadsheet's error", "mend its formula, or type the value"),
    "d": DATE,
}


def _read(tab: Any, file: str, *, only_top: bool = False) -> Contents:
    table, book = Contents(file, tab.title), tab.parent
    # openpyxl has no public way to its streaming parser.
    open_source, strings, dates = tab._get_source, tab._shared_strings, book._date_formats  # noqa: SLF001
    with open_source() as source:
        parser = _Parser(source, strings, data_only=True, epoch=book.epoch, date_formats=dates)
        for _, cells in parser.parse():
            for cell in cells:
                if cell["value"] is not None:
                    table.put(cell["row"], cell["column"], _text(cell["value"]))
                    if flaw := _FLAWS.get(cell["data_type"]):
                        table.flaws[cell["row"], cell["column"]] = flaw
            if only_top and len(table.grid) >= TOP_ROWS:
                return table
    table.grid = dict(sorted(table.grid.items()))
    if parser.merged_cells:
        _spread(parser.merged_cells.mergeCell, table)
    return table


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        # Spreadsheets show 15 digits, so 0.1 * 30 is 3.
        return f"{value:.15g}"
    return normalise(str(value).replace("_x000D_", ""))


def _spread(merged: Any, table: Contents) -> None:
    """A cell that is merged over several rows is stored only in the first, but reads as if it were in each."""
    rows = list(table.grid)
    for area in merged:
        top, column = area.min_row, area.min_col
        if text := table.grid.get(top, {}).get(column):
            for row in rows[bisect.bisect_right(rows, top) : bisect.bisect_right(rows, area.max_row)]:
                table.put(row, column, text)
                if (top, column) in table.flaws:
                    table.flaws[row, column] = table.flaws[top, column]

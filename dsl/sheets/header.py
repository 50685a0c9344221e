"""Find a sheet's header, and the columns that are read."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import islice

from dsl.diagnostics import Code, Diagnostic
from dsl.sheets.contents import TOP_ROWS, Contents
from dsl.sheets.titles import Own, Part, Titles
from dsl.source import Span
from dsl.spellings import ambiguous

_PICTURE = re.compile(r".*\.(?:png|jpe?g|svg|gif|webp)", re.IGNORECASE)
# A row with a plain `name` outscores any other, so a sheet of the first release keeps its row, tab and separator.
_WITH_A_PLAIN_NAME = 1_000_000


@dataclass
class Header:
    """`by_other_titles` are the columns that no plain title names. `pictures` is the one that has those, or 0."""

    row: int
    columns: dict[int, Part | Own] = field(default_factory=dict)
    by_other_titles: dict[int, list[Part | Own]] = field(default_factory=dict)
    errors: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    pictures: int = 0


def likeness(titles: Titles, table: Contents) -> int:
    """How well the table's best row serves as a header; 0 if none does."""
    return max((_score(titles, cells.values()) for cells in islice(table.grid.values(), TOP_ROWS)), default=0)


def titles_known(titles: Titles, table: Contents) -> int:
    """How many titles its best row has, plain or not."""
    return max((_known(titles, cells.values()) for cells in islice(table.grid.values(), TOP_ROWS)), default=0)


def _score(titles: Titles, row: Collection[str]) -> int:
    plain = {titles.of(column) for text in row if (column := titles.plain(text))}
    return _WITH_A_PLAIN_NAME + len(plain) if titles.of(Own.NAME) in plain else _known(titles, row)


def _known(titles: Titles, row: Collection[str]) -> int:
    cells = [text for text in row if len(text) < 200]
    found = {titles.of(column) for text in cells for column in [titles.plain(text), *titles.others(text)] if column}
    return len(found | ({titles.of(Own.NAME)} if any(map(titles.naming, cells)) else set()))


def read_header(titles: Titles, table: Contents, unread: Mapping[Span, Diagnostic]) -> Header:
    """`unread` has the titles to pass over, each with its warning."""
    if not table.grid:
        raise table.fault(1, 1, "this sheet is empty", titles.example())
    header = Header(max(islice(table.grid, TOP_ROWS), key=lambda row: _score(titles, table.grid[row].values())))
    cells = table.grid[header.row]
    found = {number: column for number, title in cells.items() if (column := titles.plain(title))}
    others = {n: titles.others(title) for n, title in cells.items() if n not in found}
    passed_over = {n: warning for n in others if (warning := unread.get(table.span(header.row, n)))}
    header.warnings += passed_over.values()
    header.by_other_titles = {n: columns for n, columns in others.items() if columns and n not in passed_over}
    if Own.NAME not in found.values() and titles.naming(
        cells[best := max(cells, key=lambda n: titles.naming(cells[n]))]
    ):
        found[best], header.by_other_titles[best] = Own.NAME, [Own.NAME]
    seen: dict[str, int] = {}
    for number, column in (found | {n: columns[0] for n, columns in header.by_other_titles.items()}).items():
        if len(meant := header.by_other_titles.get(number, ())) > 1:
            at = table.span(header.row, number)
            header.errors += ambiguous(cells[number], [*map(titles.of, meant)], at).diagnostics
        elif (first := seen.setdefault(titles.of(column), number)) != number:
            message = f"`{titles.of(column)}` has a column already, at {table.span(header.row, first).cell}"
            _refuse(header, table, number, message, "remove one, or put `#` before its title")
        header.columns[number] = column
    header.columns = dict(sorted(header.columns.items()))
    _check_the_rest(header, titles, table, seen, passed_over)
    has_ends = bool(titles.ends) and all(titles.of(end) in seen for end in titles.ends)
    if not header.errors and titles.of(Own.NAME) not in seen and not has_ends:
        _refuse(header, table, min(cells), f"no column has the title `{titles.of(Own.NAME)}`", titles.example())
    return header


def _refuse(header: Header, table: Contents, number: int, message: str, hint: str) -> None:
    header.errors += table.fault(header.row, number, message, hint).diagnostics


def _check_the_rest(
    header: Header, titles: Titles, table: Contents, seen: Mapping[str, int], passed_over: Mapping[int, Diagnostic]
) -> None:
    """Name each column that is not read and may matter."""
    cells = table.grid[header.row]
    below: dict[int, list[str]] = {}
    for filled in (filled for row, filled in table.grid.items() if row > header.row):
        for number in filled.keys() - header.columns.keys() if filled.keys() & header.columns.keys() else ():
            below.setdefault(number, []).append(filled[number])
    for number in sorted({*cells, *(n for n in below if min(cells) < n < max(cells))}):
        title, values = cells.get(number, ""), below.get(number, [])
        are_numbers = bool(values) and all(re.fullmatch(r"-?[0-9]+", value) for value in values)
        if not header.pictures and any(map(_PICTURE.fullmatch, values)) and titles.may_hold_pictures(title):
            header.pictures = number
        if flaw := table.flaws.get((header.row, number)):
            _refuse(header, table, number, *flaw)
        elif number in header.columns or number in passed_over:
            continue
        elif titles.is_for_notes(title, are_numbers=are_numbers):
            if values and (named := titles.named_in(title, seen)):
                message = f"this column is taken for notes and is not read, though `{named}` has no column"
                hint = f"if it holds `{named}`, give it that title; if not, put `#` right before its title"
                header.warnings.append(Diagnostic(table.span(header.row, number), Code.UNREAD_COLUMN, message, hint))
        elif title and (near := titles.misspelt(title, seen)):
            hint = f"did you mean `{near}`? If the column holds notes, put `#` before its title."
            _refuse(header, table, number, f"`{titles.kind}` has no field `{title[:60]}`", hint)
        elif values and not all(map(_PICTURE.fullmatch, values)):
            cause = f"`{titles.kind}` has no field `{title[:60]}`" if title else "it has no title"
            hint = _how_to_read(title, titles, seen, are_numbers)
            message = f"this column is not read, as {cause}"
            header.warnings.append(Diagnostic(table.span(header.row, number), Code.UNREAD_COLUMN, message, hint))


def _how_to_read(title: str, titles: Titles, seen: Mapping[str, int], are_numbers: bool) -> str:
    notes = "put `#` before the title to mark the column as notes" if title else "give it the title `notes`"
    if near := titles.named_in(title, seen):
        return f"if it holds `{near}`, give it that title; if not, {notes}"
    if are_numbers and titles.of(Own.TIMES) not in seen:
        return f"for numbers of copies, give it the title `{titles.of(Own.TIMES)}`; or declare the field, or {notes}"
    return f"declare the field, or {notes}"

"""Turn the rows below a header into members."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from dsl.diagnostics import Code, Faulty, Report, fault
from dsl.sheets import cells, numbers
from dsl.sheets.contents import Contents, guarded
from dsl.sheets.header import Header
from dsl.sheets.member_names import Namer, is_plain
from dsl.sheets.titles import Own, Part, Titles
from dsl.source import Span
from dsl.spellings import Spellings, edited, respelt
from dsl.syntax import tree

# In a text file, a spreadsheet's error would pass for a comment.
_SPREADSHEET_ERROR = re.compile(r"#(?:[A-ZÀ-Ý¡¿/0]+[!?]|N/[ADV]|NV|#{2,})|Err:[0-9]{3}")
_TOTALS = ("Total", "TOTAL", "Totals", "TOTALS", "Sum", "SUM")
_TOTAL_OF = re.compile(
    r"(?:grand )?(?:totals?|totaux|sum|somme)(?:\W*$| (?:of|de|des|cards|cartes|g[ée]n[ée]ral)\b)", re.IGNORECASE
)
_SUMMARY = re.compile(rf"{_TOTAL_OF.pattern}|(?:nombre de|number of|moyenne|average)\b", re.IGNORECASE)
_DASHES = ("-", "\u2013", "\u2014")


class Rows:
    """A faulty row costs one member, which becomes `Broken`, as in a rule file.

    Without `spellings`, the sheet is read as the first release did: with plain names, and with no check for dates.
    """

    def __init__(
        self,
        kind: tree.Name,
        table: Contents,
        titles: Titles,
        header: Header,
        spellings: Spellings | None,
        replaced: Mapping[str, tree.Text | None],
    ) -> None:
        self._kind, self._table, self._titles, self._header, self._spellings = kind, table, titles, header, spellings
        self._end_columns = [self._number_of(end) for end in titles.ends]
        self._name_column = self._number_of(Own.NAME)  # 0 in a sheet of links that has none
        self._lead_column = self._name_column or self._end_columns[0]  # which stands for its row
        self._rows = {
            row: used
            for row, filled in table.grid.items()
            if row > header.row and (used := [n for n in filled if n in header.columns]) and not self._is_aside(row)
        }
        self._last_row = max(self._rows, default=0)
        if spellings and self._number_of(Own.TIMES):
            self._rows = {row: self._rows[row] for row in self._with_copies()}
        always_label = self._name_column in header.by_other_titles
        by_label = always_label or not all(
            is_plain(self._name_cell(row)) or self._is_unnamed(row) for row in self._rows
        )
        self._namer = Namer(kind.text, spellings, replaced, by_label, always_label)
        # For each member, its cells as a rule file would write them, by their plain titles.
        self._written: list[dict[str, str]] = []
        self._digest = hashlib.sha256()

    def _number_of(self, own: Part | Own) -> int:
        return next((number for number, column in self._header.columns.items() if column is own), 0)

    def _name_cell(self, row: int) -> str:
        return self._table.grid[row].get(self._name_column, "")

    def _is_unnamed(self, row: int) -> bool:
        ends = [self._table.grid[row].get(number) for number in self._end_columns]
        return bool(ends) and all(ends) and not self._name_cell(row)

    def _name_and_label(self, row: int, at: Span) -> tuple[tree.Name, tree.Text | None]:
        if self._end_columns and not self._is_unnamed(row) and not self._name_cell(row):
            raise fault(at, Code.SHEET, "this link lacks one of its ends", "fill in both `from` and `to`")
        if not self._is_unnamed(row):
            return self._namer.name_and_label(self._name_cell(row), at)
        ends = (self._namer.of_end(self._table.grid[row][number]) for number in self._end_columns)
        return tree.Name(span=at, text="_".join(ends)), None

    @property
    def size(self) -> int:
        """The bytes of rules in the sheet, notes aside."""
        return sum(len(self._table.grid[row][n].encode()) + 1 for row, used in self._rows.items() for n in used)

    @property
    def digest(self) -> str:
        """Follows the words of the members that were read, and not the layout, format or language of the file."""
        return self._digest.hexdigest()

    @property
    def extract(self) -> str:
        """The cells that are read, as CSV. It gives the same members, and holds neither notes nor labels for names."""
        text = io.StringIO()
        titles = [*dict.fromkeys([self._titles.of(Own.NAME), *(title for row in self._written for title in row)])]
        rows = ([guarded(written.get(title, ""), typed=False) for title in titles] for written in self._written)
        csv.writer(text, lineterminator="\n").writerows([titles, *rows])
        return text.getvalue()

    def _is_aside(self, row: int) -> bool:
        """A row that starts with `#`, or the header over again."""
        filled, columns, titles = self._table.grid[row], self._header.columns, self._table.grid[self._header.row]
        opening = filled.get(self._lead_column) or filled[min(filled)]
        if opening.startswith("#") and not _SPREADSHEET_ERROR.fullmatch(opening):
            return True
        plain = {n: column for n, column in columns.items() if n not in self._header.by_other_titles}
        if len(plain) > 1 and self._lead_column in plain:
            return all(self._titles.plain(filled.get(n, "")) is column for n, column in plain.items())
        return len(columns) > 1 and all(filled.get(n, "").casefold() == titles[n].casefold() for n in columns)

    def _with_copies(self) -> Iterator[int]:
        """The rows but those with a quantity of 0, and those that add up the quantities above them."""
        above, column = 0, self._number_of(Own.TIMES)
        for row in self._rows:
            text, name = numbers.whole(self._table.grid[row].get(column, "")), self._name_cell(row)
            quantity = int(text) if text and len(text) < 10 else 1
            # Under a plain title, the first release took a row named `total` for a member.
            may_be_a_sum = column in self._header.by_other_titles or not is_plain(name) or name in _TOTALS
            if quantity and not (quantity == above and may_be_a_sum and (not name or _SUMMARY.match(name))):
                above += quantity
                yield row

    def names(self) -> Iterator[tuple[str, str, str | None]]:
        """The kind, the name and the label of each member, so that the cells of any sheet can name it."""
        for row in self._rows:
            with suppress(Faulty):
                at = self._table.span(row, self._lead_column)
                name, label = self._name_and_label(row, at)
                own_label = self._table.grid[row].get(self._number_of(Own.LABEL))
                yield from ((self._kind.text, name.text, text) for text in (own_label, label and label.text))

    def members(self, spellings: Spellings | None, report: Report) -> list[tree.Member | tree.Broken]:
        """These `spellings` know the members of the sheets too."""
        found: list[tree.Member | tree.Broken] = []
        texts = [self._titles.of(own) for own in (Own.NAME, Own.LABEL)]
        for row, used in self._rows.items():
            errors = report.errors
            values: dict[str, Any] = {}
            self._written.append({})
            for number in sorted({self._name_column, *used}, key=lambda n: n != self._name_column):
                try:
                    for column, value, text in self._cell(row, number, spellings, report):
                        values[self._titles.of(column)], self._written[-1][self._titles.of(column)] = value, text
                except Faulty as error:
                    report.extend(error.diagnostics)
            self._check_width(row, report)
            meanings = {
                title: text if title in texts else cells.words(text) for title, text in self._written[-1].items()
            }
            self._digest.update(json.dumps(meanings, sort_keys=True).encode())
            name, at = values.get(self._titles.of(Own.NAME)), self._table.span(row, self._lead_column)
            words = (name.text if name else self._name_cell(row),)
            found.append(self._member(values) if errors == report.errors else tree.Broken(span=at, words=words))
        return found

    def looks(self, members: list[tree.Member | tree.Broken]) -> list[tree.Looks]:
        """For the column of pictures."""
        column, looks = self._header.pictures, []
        for row, member in zip(self._rows, members, strict=True):
            if isinstance(member, tree.Member) and (path := self._table.grid[row].get(column)) and path not in _DASHES:
                at = self._table.span(row, column)
                hint = tree.Hint(
                    span=at, name=tree.Name(span=at, text="picture"), values=(tree.Text(span=at, text=path),)
                )
                looks.append(tree.Look(span=at, subjects=(member.name,), hints=(hint,)))
        return [tree.Looks(span=looks[0].span, looks=tuple(looks))] if looks else []

    def _member(self, values: dict[str, Any]) -> tree.Member:
        name, label, times, extra = (values.pop(self._titles.of(own), None) for own in Own)
        description = tuple(line for line in extra or () if isinstance(line, tree.Text))
        parts = (*values.values(), *(extra or ())[len(description) :])
        given = {"label": label, "copies": times, "parts": parts, "description": description}
        return tree.Member(span=name.span, kind=self._kind, name=name, placing=None, **given)

    def _cell(
        self, row: int, number: int, spellings: Spellings | None, report: Report
    ) -> Iterator[tuple[Part | Own, Any, str]]:
        """What the cell gives to which column, and how a rule file would write it."""
        table, column = self._table, self._header.columns.get(number, Own.NAME)
        text, at = table.grid[row].get(number, ""), table.span(row, number or self._lead_column)
        if flaw := table.flaws.get((row, number)):
            raise table.fault(row, number, *flaw)
        if column is not Own.LABEL and _SPREADSHEET_ERROR.fullmatch(text):
            raise table.fault(
                row, number, "this cell holds a spreadsheet's error", "mend its formula, or type the value"
            )
        if column is Own.NAME:
            name, label = self._name(row, at, report)
            yield column, name, name.text
            yield from [(Own.LABEL, label, label.text)] if label else ()
        elif column is Own.LABEL:
            text = re.sub(r"\s*\n\s*", " ", text)
            yield column, tree.Text(span=at, text=text), text
        elif text in _DASHES and column is Own.TIMES and number in self._header.by_other_titles:
            report.add(at, Code.DOUBTFUL_CELL, "a dash is read as one copy", "write 0 or 1")
        elif text not in _DASHES and cells.words(text):
            if spellings and column is not Own.EXTRA:
                report.extend(numbers.doubts(text, at, spellings.is_a_name))
            part = None if isinstance(column, Own) else column
            text = table.grid[row][number] = cells.in_the_language(text, part, at)
            at = table.span(row, number)
            if column is Own.TIMES:
                copies = self._copies(text, row, number)
                # Under its plain title, a single copy is still a collection, as with `times 1` in a rule file.
                yield from [(column, copies, text)] if copies > 1 or number not in self._header.by_other_titles else ()
                return
            nodes = [cells.field_from(text, part, at, spellings)] if part else cells.parts_from(text, at, spellings)
            names = respelt(_below_the_title(nodes, at), report.texts) if spellings else []
            yield column, nodes[0] if part else nodes, "\n".join(edited(text.split("\n"), names))

    def _copies(self, text: str, row: int, number: int) -> int:
        with suppress(Faulty):
            copies = cells.parsed(text, "value", self._table.span(row, number))
            if isinstance(copies, tree.Number) and copies.value >= 1:
                return copies.value
        hint = "leave it empty for a single one; if the column holds something else, put `#` before its title"
        raise self._table.fault(row, number, "a number of copies is a whole number, from 0", hint)

    def _name(self, row: int, at: Span, report: Report) -> tuple[tree.Name, tree.Text | None]:
        text, filled = self._name_cell(row), self._table.grid[row]
        name, label = self._name_and_label(row, at)
        if row == self._last_row and (text in _TOTALS or (label and _TOTAL_OF.match(text))):
            hint = f"put `#` before it, or write `{name.text.lower()}` if it is a member"
            raise self._table.fault(row, self._lead_column, "this last row looks like a sum of the others", hint)
        if _SUMMARY.match(text) and self._number_of(Own.TIMES) and not text.islower():
            message = f"this row looks like a summary of the others, but it makes a member `{name.text}`"
            report.add(at, Code.DOUBTFUL_CELL, message, "put `#` at its start, or give the member another name")
        elif (label or text.isupper()) and self._is_like_a_heading(row, filled):
            message = f"this row has nothing but a name, so it makes a member `{name.text}` with every default"
            report.add(at, Code.DOUBTFUL_CELL, message, "if it is a heading, put `#` at its start; if not, fill a cell")
        report.extend(filter(None, [self._namer.doubt(text, at)]))
        return name, label

    def _is_like_a_heading(self, row: int, filled: Collection[int]) -> bool:
        return len(filled) == 1 and len(self._table.grid.get(row + 1, ())) > 1

    def _check_width(self, row: int, report: Report) -> None:
        """A separator inside a cell with no quotes pushes the rest of the row into the wrong columns."""
        width = self._table.widths.get(self._header.row)
        if width and width + 1 in self._table.grid[row]:
            hint = "put quotes around a cell that holds the separator, or give this column a title such as `notes`"
            report.extend(
                self._table.fault(row, width + 1, "this row has more cells than the header", hint).diagnostics
            )


def _below_the_title(nodes: Collection[tree.Node], cell: Span) -> Iterator[tree.Node]:
    """A field's own name and parameters come from its column, and stand nowhere in the cell."""
    for node in nodes:
        if isinstance(node, tree.FieldValue) and node.name.span is cell:
            yield node.value
        elif isinstance(node, tree.FieldBlock) and node.name.span is cell:
            yield from node.body
        else:
            yield node

"""Find a sheet's header, and tell what each column holds."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from itertools import islice

from dsl.diagnostics import Code, Diagnostic, Faulty, is_a_slip, listing
from dsl.sheets.contents import TOP_ROWS, Contents
from dsl.source import without_accents
from dsl.syntax import tree

Part = tree.Field | tree.Storage

_NOTES = frozenset("note notes comment comments remark remarks description todo".split())
_NOTES |= frozenset("commentaire commentaires remarque remarques".split())


class Own(Enum):
    """The columns that are not fields."""

    NAME = "name"
    LABEL = "label"
    TIMES = "times"
    EXTRA = "extra rules"


_IN_FRENCH = {"nom": Own.NAME, "libellé": Own.LABEL, "exemplaires": Own.TIMES}


@dataclass
class Header:
    row: int
    columns: dict[int, Part | Own]
    warnings: list[Diagnostic]


def _key(title: str) -> str:
    return " ".join(re.findall(r"[^\s_\-:*?]+", title.casefold()))


class Titles:
    """The titles that the columns of a kind may have."""

    def __init__(self, kind: str, parts: Mapping[str, Part]) -> None:
        self.kind, self.parts = kind, parts
        self._by_key: dict[str, Part | Own] = {key: own for own in Own for key in (own.value, f"member {own.value}")}
        self._by_key |= _IN_FRENCH | {_key(name): part for name, part in parts.items()}
        # Capitals are often typed without their accents, which is clear unless two titles differ only in those.
        alike = Counter(map(without_accents, self._by_key))
        self._by_letters = {bare: c for key, c in self._by_key.items() if alike[bare := without_accents(key)] == 1}

    def of(self, column: Part | Own) -> str:
        """A field may be called `name` or `label`; the member's own then gives way."""
        if not isinstance(column, Own):
            return column.name.text
        return column.value if self._by_key[column.value] is column else f"member {column.value}"

    def column(self, title: str) -> Part | Own | None:
        key = _key(title)
        return self.parts.get(title) or self._by_key.get(key) or self._by_letters.get(without_accents(key))

    def likeness(self, table: Contents) -> int:
        """How well the table's best row serves as a header; 0 if none does."""
        return max((self._score(cells.values()) for cells in islice(table.grid.values(), TOP_ROWS)), default=0)

    def _score(self, titles: Iterable[str]) -> int:
        found = {self.of(column) for title in titles if (column := self.column(title))}
        return len(found) + (self.of(Own.NAME) in found)

    def header(self, table: Contents) -> Header:
        """Raises `Faulty` with every title that is wrong."""
        if not table.grid:
            raise table.fault(1, 1, "this sheet is empty", self._example())
        row = max(islice(table.grid, TOP_ROWS), key=lambda row: self._score(table.grid[row].values()))
        titles = table.grid[row]
        header, errors = Header(row, {}, []), []
        seen: dict[str, int] = {}
        for number, title in titles.items():
            if column := self.column(title):
                header.columns[number] = column
                if (first := seen.setdefault(self.of(column), number)) != number:
                    message = f"`{self.of(column)}` has a column already, at {table.span(row, first).cell}"
                    errors += table.fault(row, number, message, "remove one, or put `#` before its title").diagnostics
        for number, title in titles.items():
            if flaw := table.flaws.get((row, number)):
                errors += table.fault(row, number, *flaw).diagnostics
            elif number in header.columns or title.startswith("#") or _NOTES & set(re.findall(r"\w+", _key(title))):
                continue
            elif near := self._near(title, seen):
                hint = f"did you mean `{near}`? If the column holds notes, put `#` before its title."
                errors += table.fault(row, number, f"`{self.kind}` has no field `{title[:60]}`", hint).diagnostics
            else:
                message = f"this column is not read, as `{self.kind}` has no field `{title[:60]}`"
                hint = "declare the field, or put `#` before the title to mark the column as notes"
                header.warnings.append(Diagnostic(table.span(row, number), Code.UNREAD_COLUMN, message, hint))
        if not errors and self.of(Own.NAME) not in seen:
            raise table.fault(row, min(titles), f"no column has the title `{self.of(Own.NAME)}`", self._example())
        if errors:
            raise Faulty(*errors)
        return header

    def _near(self, title: str, seen: Mapping[str, int]) -> str | None:
        key = _key(title)
        names = [*self.parts, *(name for name in map(self.of, (Own.NAME, Own.LABEL, Own.EXTRA)) if name not in seen)]
        known = {_key(name): name for name in names}
        # Stricter than a hint for a name, since a likeness here makes an error: "set" is not "use".
        if near := difflib.get_close_matches(key[:60], known, n=1, cutoff=0.7):
            return known[near[0]]
        words = " ".join(re.findall(r"\w+", key))
        for other, name in known.items():
            # A slip leaves a short name little likeness. "cost (in coins)" means `cost`, if that has no column.
            if (len(key) == len(other) > 2 and is_a_slip(key, other)) or (
                name in self.parts and name not in seen and f" {other} " in f" {words} "
            ):
                return name
        return None

    def _example(self) -> str:
        titles = [f"`{title}`" for title in (self.of(Own.NAME), *self.parts)]
        return f"above the members, a row gives the titles {listing(titles)}"

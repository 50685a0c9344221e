"""Source text: where it comes from, how it is decoded, and places in it."""

import base64
import codecs
import itertools
import os
import re
import stat
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A stretch of a file. Lines and columns start at 1; the end is exclusive.

    In a spreadsheet, `line` and `column` are those of a cell, and `in_cell` is the stretch of that cell's text.
    """

    file: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1
    tab: str = ""
    in_cell: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def __reduce__(self) -> tuple[type["Span"], tuple[object, ...]]:
        """Quicker to load than a frozen dataclass's own way, and a cached tree is mostly spans."""
        return Span, (self.file, self.line, self.column, self.end_line, self.end_column, self.tab, self.in_cell)

    def through(self, last: "Span") -> "Span":
        in_cell = self.in_cell and self.in_cell[:2] + (last.in_cell or self.in_cell)[2:]
        return Span(self.file, self.line, self.column, last.end_line, last.end_column, self.tab, in_cell)

    @property
    def stretch(self) -> tuple[int, ...]:
        """The first line and column and the last, in the text of the file or of the cell."""
        return self.in_cell or (self.line, self.column, self.end_line, self.end_column)

    @property
    def cell(self) -> str:
        """The cell as a spreadsheet names it, such as `C4`."""
        letters, column = "", self.column
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.line}"


class Unreadable(Exception):
    """A file cannot be read; the argument completes "cannot read FILE: "."""


class TooLarge(Unreadable):
    pass


class Provider(Protocol):
    """Gives the text of files, so that a pickled game or an editor's buffer can stand in for the disk."""

    def read(self, path: str, most_bytes: int) -> str: ...

    def read_bytes(self, path: str, most_bytes: int) -> bytes:
        """A file that is not text: a workbook."""

    def exists(self, path: str) -> bool: ...

    def identity(self, path: str) -> str:
        """One spelling for all the paths that lead to the same file."""

    def locate(self, written: str, file: str) -> str:
        """The path that `written` stands for, when it is quoted in `file`."""


def _beside(written: str, file: str) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(file), written.replace("\\", "/")))


def _as_on_disk(path: str) -> str:
    """Texts are read with composed accents, but a file that comes from a Mac may be named with decomposed ones."""
    if path.isascii() or os.path.lexists(path):
        return path
    folder, name = os.path.split(path)
    if not name:
        return path
    folder = _as_on_disk(folder)
    forms = (os.path.join(folder, unicodedata.normalize(form, name)) for form in ("NFC", "NFD"))
    return next(filter(os.path.lexists, forms), path)


def twin_in_other_case(path: str) -> str | None:
    """The name of a file beside this missing one that differs from it only in capital and small letters."""
    folder, name = os.path.split(path)
    try:
        names = [normalise(other) for other in sorted(os.listdir(folder or "."))]
    except (OSError, ValueError):
        return None
    return next((other for other in names if other != name and other.casefold() == name.casefold()), None)


class Disk:
    def read(self, path: str, most_bytes: int) -> str:
        return decode(self.read_bytes(path, most_bytes))

    def read_bytes(self, path: str, most_bytes: int) -> bytes:
        try:
            path = _as_on_disk(path)
            # Opening a pipe or a device could block for ever.
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise Unreadable("it is a folder" if os.path.isdir(path) else "it is not an ordinary file")
            with open(path, "rb") as file:
                data = file.read(most_bytes + 1)
        except FileNotFoundError:
            twin = twin_in_other_case(path)
            other = f', but there is "{twin}": capital and small letters differ' if twin else ""
            raise Unreadable(f"there is no such file{other}") from None
        except OSError as error:
            raise Unreadable((error.strerror or "the system refused").lower()) from None
        except ValueError:
            raise Unreadable("that is not a file name") from None
        if len(data) > most_bytes:
            raise TooLarge
        return data

    def exists(self, path: str) -> bool:
        return os.path.isfile(_as_on_disk(path))

    def identity(self, path: str) -> str:
        try:
            return os.path.realpath(_as_on_disk(path))
        except ValueError:
            return os.path.normpath(path)

    def locate(self, written: str, file: str) -> str:
        return _beside(written, file)


@dataclass(frozen=True)
class Memory:
    """A file that is not text is held as `as_text` writes it."""

    files: Mapping[str, str]

    def read(self, path: str, most_bytes: int) -> str:
        if path not in self.files:
            raise Unreadable("there is no such file")
        if len(self.files[path].encode(errors="replace")) > most_bytes:
            raise TooLarge
        return normalise(self.files[path])

    def read_bytes(self, path: str, most_bytes: int) -> bytes:
        try:
            return base64.b64decode(self.read(path, 4 * (most_bytes // 3 + 1)), validate=True)
        except ValueError:
            raise Unreadable("it is a text file") from None

    def exists(self, path: str) -> bool:
        return path in self.files

    def identity(self, path: str) -> str:
        return os.path.normpath(path)

    def locate(self, written: str, file: str) -> str:
        return _beside(written, file)


class Stored(Memory):
    """A game's files, away from the folders where they were read. A quoted path may still name those folders."""

    def locate(self, written: str, file: str) -> str:
        """If nothing is there, the file whose path ends most like it."""
        path = _beside(written, file)
        known = [_EXTRACT.sub("", other) for other in self.files if other != file]
        if path in known or path == file:
            return path
        wanted = path.split(os.sep)[::-1]

        def likeness(other: str) -> tuple[int, int]:
            parts = other.split(os.sep)[::-1]
            return shared_parts([wanted, parts]), -len(parts)

        return max((other for other in known if likeness(other)[0]), key=likeness, default=path)


def shared_parts(paths: Sequence[Sequence[str]]) -> int:
    """How many of their first parts these paths have in common."""
    return len([*itertools.takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))])


_EXTRACT = re.compile(r" \[[^\[\]]*\]$")


def extract_name(sheet: str, kind: str, tab: str | None) -> str:
    """The path under which a save keeps the cells that one kind reads from a sheet."""
    return f"{sheet} [{tab}, {kind}]" if tab else f"{sheet} [{kind}]"


def as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()


_NOT_PLAIN = {
    b"{\\rtf": "rich text (RTF)",
    b"PK\x03\x04": "a word processor's or a spreadsheet's document",
    b"\xd0\xcf\x11\xe0": "a word processor's or a spreadsheet's document",
    b"%PDF-": "a PDF document",
}


class NotUnicode(str):
    """Text that was read as Windows-1252. Nothing in its file says so, and it may be in another alphabet."""


def decode(data: bytes) -> str:
    """Read text as editors save it: UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark."""
    for opening, sort in _NOT_PLAIN.items():
        if data.startswith(opening):
            raise Unreadable(f"it is {sort}, and must be saved as plain text")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif data[1::2].count(0) > len(data) // 4:
        encodings = ["utf-16-le"]
    elif data[0::2].count(0) > len(data) // 4:
        encodings = ["utf-16-be"]
    else:
        encodings = ["utf-8", "cp1252"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return NotUnicode(normalise(text)) if encoding == "cp1252" else normalise(text)
    raise Unreadable("it is not a text file" if b"\0" in data else "it is not Unicode text: save it as UTF-8")


def _broken_up(run: re.Match[str]) -> str:
    """Normalising takes the square of the length of a run of accents, so a joiner ends one, as Unicode advises."""
    return run[0] + "\u034f" if unicodedata.combining(run[0][-1]) else run[0]


def normalise(text: str) -> str:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = re.sub(r"[^\w\s\x00-\x7f]{30}(?=[^\w\s\x00-\x7f])", _broken_up, text)
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "\ufffd", text))


def without_accents(text: str) -> str:
    return text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(line: str) -> str:
    """One line of a user's text, without what would steer a terminal. Columns stay where they are."""
    return _CONTROLS.sub("\ufffd", line)


# The filled cells of a spreadsheet, by row and then by column.
Grid = dict[int, dict[int, str]]


class Texts:
    """The files that were read, for excerpts. A spreadsheet also has its cells in `grids`, by file and tab.

    `extracts` has, as CSV, only the cells that the rules read, by `extract_name`.
    """

    def __init__(
        self, files: Mapping[str, str] | None = None, grids: Mapping[str, dict[str, Grid]] | None = None
    ) -> None:
        self.files = dict(files or {})
        self.grids = dict(grids or {})
        self.extracts: dict[str, str] = {}
        self._lines: dict[str, list[str]] = {}

    def line(self, file: str, number: int) -> str:
        """A line of a file, or a row of a spreadsheet. `line_at` is exact where a span is known."""
        if file in self.grids:
            rows = (grid[number] for grid in self.grids[file].values() if number in grid)
            return " | ".join(" ".join(text.split()) for text in next(rows, {}).values())
        if file not in self.files:
            return ""
        if file not in self._lines:
            self._lines[file] = self.files[file].split("\n")
        lines = self._lines[file]
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def line_at(self, span: Span) -> str:
        """The line of the file, or of the cell, on which a span starts."""
        return self._whole_lines(span, span.stretch[0])[0]

    def lines(self, span: Span) -> list[str]:
        """The text of a span. Lines after the first keep their indentation."""
        _, column, end_line, end_column = span.stretch
        lines = self._whole_lines(span, end_line)
        lines[-1] = lines[-1][: end_column - 1]
        lines[0] = lines[0][column - 1 :]
        return lines

    def _whole_lines(self, span: Span, last: int) -> list[str]:
        first = span.stretch[0]
        if not span.in_cell:
            return [self.line(span.file, number) for number in range(first, last + 1)] or [""]
        cell = self.grids.get(span.file, {}).get(span.tab, {}).get(span.line, {}).get(span.column, "")
        return cell.split("\n")[first - 1 : last] or [""]

    def quote(self, span: Span) -> str:
        """The text of a span, on one line."""
        return " ".join(line.strip() for line in self.lines(span))

    def plus(self, other: "Texts") -> "Texts":
        return Texts(self.files | other.files, self.grids | other.grids)

"""Between our spans, which count composed characters from 1, and the editor's code units, counted from 0."""

from lsprotocol import types

from bailli.authoring.lsp.buffers import Buffers
from dsl.fixes import index_in
from dsl.source import Span, normalise

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def holds(span: Span, at: Span) -> bool:
    """A cursor right after a word is still on it."""
    return (span.line, span.column) <= (at.line, at.column) <= (span.end_line, span.end_column)


class Positions:
    def __init__(self, buffers: Buffers, encoding: str) -> None:
        self._buffers = buffers
        self._codec, self._unit = _UNITS[encoding]
        self._lines: dict[str, list[str]] = {}

    def cursor(self, file: str, position: types.Position) -> Span:
        typed = self._line(file, position.line + 1).encode(self._codec, "replace")
        before = typed[: position.character * self._unit].decode(self._codec, "ignore")
        line, column = position.line + 1, len(normalise(before)) + 1
        return Span(file, line, column, line, column)

    def range(self, span: Span) -> types.Range:
        if span.in_cell:
            row = types.Position(span.line - 1, 0)
            return types.Range(row, row)
        end = max((span.line, span.column), (span.end_line, span.end_column))
        return types.Range(self._position(span.file, span.line, span.column), self._position(span.file, *end))

    def whole(self, file: str) -> types.Range:
        lines = self._buffers.lines_as_typed(file)
        return types.Range(types.Position(0, 0), types.Position(len(lines) - 1, self._units(lines[-1])))

    def _position(self, file: str, number: int, column: int) -> types.Position:
        line = self._line(file, number)
        return types.Position(max(number - 1, 0), self._units(line[: index_in(line, column)]))

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "replace")) // self._unit

    def _line(self, file: str, number: int) -> str:
        if file not in self._lines:
            self._lines[file] = self._buffers.lines_as_typed(file)
        lines = self._lines[file]
        return lines[number - 1] if 0 < number <= len(lines) else ""

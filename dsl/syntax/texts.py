"""Quoted texts: their escapes, and the `{values}` that they show."""

import re
from collections.abc import Callable

from dsl.diagnostics import Code, fault
from dsl.source import Span
from dsl.syntax import tree

_PARTS = re.compile(r'\\[\\"]|\{\{|\}\}|\{([^{}]*)\}|[{}]')


def quoted(text: str) -> str:
    """The inverse of `plain_text`."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def plain_text(written: str, span: Span) -> tree.Text:
    inside = written[1:-1].strip(" \xa0\u202f") if written[0] == "«" else written[1:-1]
    return tree.Text(span=span, text=re.sub(r'\\([\\"])', r"\1", inside))


def text_with_values(written: str, span: Span, parse_value: Callable[[str, Span], tree.Expr]) -> tree.Text:
    pieces, values, position = [""], [], 1
    for part in _PARTS.finditer(written, 1, len(written) - 1):
        pieces[-1] += written[position : part.start()]
        position = part.end()
        at = Span(span.file, span.line, span.column + part.start(), span.line, span.column + part.end())
        if part[1] is not None and part[1].strip():
            values.append(parse_value(part[1], at))
            pieces.append("")
        elif part[1] is None and len(part[0]) == 2:
            pieces[-1] += part[0][1]
        else:
            hint = "write `{value}` to show a value, and `{{` or `}}` for the brace itself"
            raise fault(at, Code.TEXT, f"`{part[0]}` shows no value", hint)
    pieces[-1] += written[position:-1]
    if written[0] == "«":
        pieces[0] = pieces[0].lstrip(" \xa0\u202f")
        pieces[-1] = pieces[-1].rstrip(" \xa0\u202f")
    return tree.Text(span=span, text=plain_text(written, span).text, pieces=tuple(pieces), values=tuple(values))


def placeholders(text: str) -> list[str]:
    """What stands between the braces of a text, without spaces."""
    return ["".join(part[1].split()) for part in _PARTS.finditer(text) if part[1] is not None]


def fill(text: str, shown: dict[str, str]) -> str:
    """A translation with its placeholders replaced."""
    return _PARTS.sub(lambda part: part[0][-1] if part[1] is None else shown["".join(part[1].split())], text)

"""Print lines and diagnostics, in colour where there is a terminal."""

import sys
from collections.abc import Sequence
from typing import TextIO

from dsl.diagnostics import Diagnostic
from dsl.source import printable

_DIAGNOSTIC_STYLES = {"error": "bold red", "warning": "bold yellow"}


def say(text: str = "", style: str | None = None, stream: TextIO | None = None) -> None:
    """Print one line. It may hold a user's text, so it is never read as markup or control codes."""
    stream, text = stream or sys.stdout, printable(text)
    if style and stream.isatty():
        from rich.console import Console  # noqa: PLC0415 (slow to import)

        Console(file=stream).print(text, style=style, markup=False, highlight=False, emoji=False, soft_wrap=True)
    else:
        print(text, file=stream)


def show(diagnostics: Sequence[Diagnostic], stream: TextIO | None = None) -> None:
    for diagnostic in diagnostics:
        first, *rest = str(diagnostic).split("\n")
        say(first, _DIAGNOSTIC_STYLES[diagnostic.severity], stream)
        for line in [*rest, ""]:
            say(line, "cyan" if line.startswith("hint:") else None, stream)

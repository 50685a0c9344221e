"""The files that a saved game carries: a line `file "NAME":`, then each of the file's lines behind a `|`.

Those lines may hold anything, so they are set aside before the playthrough is split into words.
"""

import re

from dsl.syntax.texts import quoted

_HEADING = re.compile(r"file\b.*:\s*")
_MARGIN = re.compile(r"\s*\| ?")


def carried(name: str, text: str) -> str:
    lines = (f"  | {line}" if line else "  |" for line in text.removesuffix("\n").split("\n"))
    return "\n".join([f"file {quoted(name)}:", *lines])


def set_aside(script: str) -> tuple[str, dict[int, list[str]]]:
    """The script with those lines left blank, and the lines as written, by the number of their `file` line."""
    lines, files = script.split("\n"), dict[int, list[str]]()
    open_file: list[str] | None = None
    for index, line in enumerate(lines):
        if open_file is not None and _MARGIN.match(line):
            open_file.append(line)
            lines[index] = ""
        else:
            open_file = files.setdefault(index + 1, []) if _HEADING.fullmatch(line) else None
    return "\n".join(lines), files


def contents(lines: list[str]) -> str:
    return "".join(_MARGIN.sub("", line, count=1) + "\n" for line in lines)

"""The designer's own pictures, which `looks` and the columns of sheets name. They change no rule."""

import os
from collections.abc import Iterator
from pathlib import Path

from dsl import limits, model
from dsl.diagnostics import Code, Diagnostic
from dsl.finder import SUFFIX
from dsl.source import Disk, TooLarge, Unreadable
from dsl.syntax import tree

MEDIA_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".svg": "image/svg+xml"}


def path_of(named: tree.Text) -> str:
    return os.path.abspath(Disk().locate(named.text, named.span.file))


def named_in(rules: model.Rules) -> Iterator[tree.Text]:
    looks = (look for node in rules.declarations if isinstance(node, tree.Looks) for look in node.looks)
    hints = (hint for look in looks for hint in look.hints if hint.name.text == "picture")
    return (value for hint in hints for value in hint.values if isinstance(value, tree.Text))


def read(path: str, rules: model.Rules) -> bytes:
    """Raises `Unreadable`. A game may come from a stranger, so nothing outside its folders is read."""
    if Path(path).suffix.lower() not in MEDIA_TYPES:
        raise Unreadable("a picture must be a .png, .jpg or .svg file")
    folders = {Path(file).resolve().parent for file in rules.texts.files if file.endswith(SUFFIX)}
    if not any(map(Path(Disk().identity(path)).is_relative_to, folders)):
        raise Unreadable("it is outside the game's folder")
    try:
        return Disk().read_bytes(path, limits.PICTURE_BYTES)
    except TooLarge:
        raise Unreadable(f"it is larger than the limit of {limits.PICTURE_BYTES:,} bytes") from None


def unusable(rules: model.Rules, *, in_sheets: bool) -> list[Diagnostic]:
    """For each file that names pictures, a warning about the first that cannot be shown.

    A sheet's pictures may be meant for another program, so only a command that shows them should ask about those.
    """
    problems: dict[str, list[tuple[tree.Text, Unreadable]]] = {}
    for named in (named for named in named_in(rules) if in_sheets or named.span.file not in rules.texts.grids):
        try:
            read(path_of(named), rules)
        except Unreadable as error:
            problems.setdefault(named.span.file, []).append((named, error))
    found = []
    for (named, why), *others in problems.values():
        message = f'the picture "{named.text}" is not shown: {why}'
        hint = "give the path to a file in the game's folder, starting from this file"
        notes = (f"{len(others)} more in this file are not shown either",) if others else ()
        found.append(Diagnostic(named.span, Code.NO_PICTURE, message, hint, notes).quoting(rules.texts))
    return [warning for warning in found if not warning.is_allowed(rules.texts)]

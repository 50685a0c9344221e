"""Find the game that a file is part of, so that an editor or a hook may hand `check` any rule file."""

import os
import re
from pathlib import Path

from bailli.core.shipped import disk_finder
from dsl import limits
from dsl.finder import SUFFIX
from dsl.formatter.folders import source_files
from dsl.sheets.sheet_file import SHEET_SUFFIXES
from dsl.source import Disk, Unreadable

_HEADER = re.compile(r"^(game|variant)\s", re.MULTILINE)
_INCLUDE = re.compile(r'^(?:include|(?:replace\s+)?\w+\s+from)\s*["“«](.*?)["”»]', re.MULTILINE)
_FOLDERS_UP = 3


def games_of(reference: str, *, skip_unused_sheets: bool = False) -> list[str]:
    """The games that a part or a sheet belongs to, or those under a folder that is not one game's."""
    if os.path.isdir(reference) and not os.path.isfile(disk_finder().typed(reference)):
        files = (path for path in source_files(reference) if path.endswith(SUFFIX))
        return [path for path in files if _HEADER.search(_text(path))] or [reference]
    if not os.path.isfile(reference):
        return [reference]
    # A sheet's row may start with `game` too.
    if reference.lower().endswith(SHEET_SUFFIXES):
        return _games_reading(reference) or ([] if skip_unused_sheets else [reference])
    if _HEADER.search(_text(reference)):
        return [reference]
    return _games_reading(reference) or [reference]


def _games_reading(file: str) -> list[str]:
    part, folder = Disk().identity(file), os.path.dirname(file)
    games: dict[str, str] = {}
    for _ in range(_FOLDERS_UP + 1):
        for path in map(os.path.normpath, sorted(Path(folder).glob(f"*{SUFFIX}"))):
            if _HEADER.search(_text(path)) and part in _included_by(path):
                games.setdefault(Disk().identity(path), path)
        folder = os.path.join(folder, os.pardir)
    return list(games.values())


def _included_by(game: str) -> set[str]:
    """Read without the parser, since the file in question may be one that does not parse."""
    inside = os.path.join(Disk().identity(os.path.dirname(game)), "")
    found: set[str] = set()
    pending = [game]
    while pending:
        file = pending.pop()
        for written in _INCLUDE.findall(_text(file)):
            path = os.path.join(os.path.dirname(file), written.strip().replace("\\", "/"))
            if (real := Disk().identity(path)) not in found and real.startswith(inside):
                found.add(real)
                pending.append(path)
    return found


def _text(path: str) -> str:
    try:
        return Disk().read(path, limits.RULES_BYTES)
    except Unreadable:
        return ""

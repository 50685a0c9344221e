"""The shipped games as each release had them, and the files that a save must carry because no edition has them.

Each archive in this folder is one edition. They serve only to open what was stored under them.
"""

from __future__ import annotations

import functools
import os
import re
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from bailli.core.shipped import games_among
from dsl.diagnostics import Report
from dsl.finder import SUFFIX
from dsl.source import Texts, shared_parts
from dsl.syntax.parser import parse_rules

if TYPE_CHECKING:
    from bailli.core.rulebook import Rulebook

SHIPPED = "<shipped>/"
"""In a save, the folder of the shipped games."""


@dataclass(frozen=True, eq=False)
class Edition:
    """`texts` go by their portable names, and `files` by paths under `root`, which is no real folder."""

    root: str
    texts: Mapping[str, str]

    @functools.cached_property
    def files(self) -> dict[str, str]:
        paths = (os.path.normpath(os.path.join(self.root, name.removeprefix(SHIPPED))) for name in self.texts)
        return dict(zip(paths, self.texts.values(), strict=True))

    @functools.cached_property
    def games(self) -> dict[str, str]:
        return games_among(self.files)

    def has(self, name: str, text: str) -> bool:
        """Whether it has this file, but for what a fingerprint leaves out, such as comments and labels."""
        kept = self.texts.get(name)
        return kept == text or (kept is not None and name.endswith(SUFFIX) and _digest(kept) == _digest(text))


def _digest(text: str) -> str:
    return parse_rules(text, "", Report(Texts())).digest


@functools.cache
def editions() -> list[Edition]:
    found = []
    for path in sorted(Path(__file__).parent.glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            texts = {SHIPPED + name: archive.read(name).decode() for name in archive.namelist()}
        found.append(Edition(str(path), texts))
    return found


def portable_names(paths: Iterable[str], shipped: Mapping[str, str]) -> dict[str, str]:
    """A name for each file that is the same on every machine: the user's go from the folder that holds them all."""
    places = {path: PurePath(os.path.abspath(path)) for path in paths}
    names = {}
    if shipped:
        games = PurePath(os.path.abspath(next(iter(shipped.values())))).parent.parent
        inside = {path: place.relative_to(games) for path, place in places.items() if place.is_relative_to(games)}
        names = {path: SHIPPED + place.as_posix() for path, place in inside.items()}
    own = {path: place.parts for path, place in places.items() if path not in names}
    shared = shared_parts([parts[:-1] for parts in own.values()])
    # Files on two drives share nothing, so each drive's letter becomes a folder.
    return names | {path: re.sub(r":?[/\\]+", "/", "/".join(parts[shared:])).lstrip("/") for path, parts in own.items()}


def shipped_files(book: Rulebook) -> dict[str, str]:
    """The texts of those of its files that came with bailli, by path. Any other file is the user's own."""
    files = book.rules.texts.files.items()
    return {path: text for path, text in files if any(book.names[path] in edition.texts for edition in editions())}


def carried_files(book: Rulebook) -> dict[str, str]:
    """By name: the user's files, and the shipped ones too if they have been edited in place."""
    texts, names = book.rules.texts, book.names
    shipped = {names[path]: text for path, text in texts.files.items() if names[path].startswith(SHIPPED)}
    is_kept = any(all(edition.has(*file) for file in shipped.items()) for edition in editions())
    files = {path: text for path, text in texts.files.items() if path not in texts.grids} | texts.extracts
    return {
        names[path]: text.removesuffix("\n") + "\n"
        for path, text in files.items()
        if not (is_kept and names[path].startswith(SHIPPED))
    }

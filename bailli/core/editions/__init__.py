"""The shipped games as each release had them, and the files that a save must carry because no edition has them.

Each archive in this folder is one edition. They serve only to open what was stored under them.
"""

from __future__ import annotations

import functools
import os
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bailli.core.rulebook import Rulebook
from bailli.core.shipped import SHIPPED, games_among
from dsl.diagnostics import Report
from dsl.finder import SUFFIX
from dsl.source import Texts
from dsl.syntax.parser import parse_rules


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
        """Whether it has this file, ignoring what a fingerprint ignores, such as comments and labels."""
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

"""The rules that tables play by: as they are on disk now, and as each table stored them."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Sequence
from typing import Any

from bailli.loading import Rulebook
from bailli.shipped import shipped_games
from dsl.diagnostics import Faulty
from dsl.finding import Finder
from dsl.source import Disk, Memory

Paths = tuple[str, ...]


def _signature(path: str) -> object:
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


class _Watched(Disk):
    """Notes every file that was asked for, so that mending a faulty or missing one is noticed too."""

    def __init__(self) -> None:
        self.signatures: dict[str, object] = {}

    def read_bytes(self, path: str, most_bytes: int) -> bytes:
        self.signatures[path] = _signature(path)
        return super().read_bytes(path, most_bytes)

    def has_changed(self) -> bool:
        return any(_signature(path) != signature for path, signature in self.signatures.items())


def sources(book: Rulebook) -> dict[str, Any]:
    return {"paths": book.paths, "files": book.rules.texts.files, "shipped": dict(book.shipped)}


class Shelf:
    """Equal texts give the same rulebook, so tables share their compiled rules."""

    def __init__(self) -> None:
        self._on_disk: dict[Paths, tuple[_Watched, Rulebook | Faulty]] = {}
        self._by_text: weakref.WeakValueDictionary[object, Rulebook] = weakref.WeakValueDictionary()
        self._lock = threading.Lock()

    def current(self, paths: Sequence[str]) -> Rulebook:
        """Raises `Faulty` if the files have faults now."""
        key = tuple(paths)
        if key not in self._on_disk or self._on_disk[key][0].has_changed():
            with self._lock:
                disk = _Watched()
                try:
                    self._on_disk[key] = disk, self._shared(Rulebook.read(key, Finder(disk, shipped_games())))
                except Faulty as error:
                    self._on_disk[key] = disk, error
        if isinstance(found := self._on_disk[key][1], Faulty):
            raise Faulty(*found.diagnostics)
        return found

    def stored(self, kept: dict[str, Any]) -> Rulebook:
        with self._lock:
            known = self._by_text.get((tuple(kept["paths"]), frozenset(kept["files"].items())))
            return known or self._shared(Rulebook.read(kept["paths"], Finder(Memory(kept["files"]), kept["shipped"])))

    def _shared(self, book: Rulebook) -> Rulebook:
        return self._by_text.setdefault((book.paths, frozenset(book.rules.texts.files.items())), book)

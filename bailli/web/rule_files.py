"""The rules that tables play by: as they are on disk now, and as each table stored them."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

from bailli.core.editions import shipped_files
from bailli.core.rulebook import Rulebook
from bailli.core.shipped import shipped_games
from dsl.diagnostics import Faulty
from dsl.finder import Finder
from dsl.sheets.sheet_file import SHEET_SUFFIXES
from dsl.source import Disk, Stored

Paths = tuple[str, ...]


def _signature(path: str) -> object:
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


class _Watched(Disk):
    """Notes every file that was asked for, so that mending a faulty or missing one is noticed too.

    The `frozen` texts stand in for their files.
    """

    def __init__(self, frozen: Mapping[str, str]) -> None:
        self.signatures: dict[str, object] = {}
        self._frozen = frozen

    def read(self, path: str, most_bytes: int) -> str:
        return self._frozen[path] if path in self._frozen else super().read(path, most_bytes)

    def exists(self, path: str) -> bool:
        return path in self._frozen or super().exists(path)

    def read_bytes(self, path: str, most_bytes: int) -> bytes:
        self.signatures[path] = _signature(path)
        return super().read_bytes(path, most_bytes)

    def has_changed(self) -> bool:
        return any(_signature(path) != signature for path, signature in self.signatures.items())


def _local(path: str) -> str:
    """A table may have been stored on another system."""
    return os.path.normpath(path.replace("\\", "/"))


class RuleFiles:
    """Equal texts give the same rulebook, so tables share their compiled rules."""

    def __init__(self) -> None:
        self._on_disk: dict[object, tuple[_Watched, Rulebook | Faulty]] = {}
        self._by_text: weakref.WeakValueDictionary[object, Rulebook] = weakref.WeakValueDictionary()
        self._lock = threading.Lock()

    def current(self, paths: Sequence[str]) -> Rulebook:
        """Raises `Faulty` if the files have faults now."""
        return self._read(tuple(paths), {}, shipped_games())

    def edited(self, book: Rulebook) -> Rulebook | None:
        """The rules with the user's files as they are now, and the shipped files as they were in `book`.

        None if the user's files have not changed. Raises `Faulty` if they have faults now.
        """
        frozen = shipped_files(book)
        own = [path for path in book.paths if path not in frozen]
        if not own or not all(os.path.isabs(path) and os.path.exists(path) for path in own):
            return None
        shipped = shipped_games() | {name: path for name, path in book.shipped.items() if path in frozen}
        found = self._read(book.paths, frozen, shipped)
        return None if found.rules.texts.files == book.rules.texts.files else found

    def still_hold(self, book: Rulebook) -> bool:
        try:
            return self.edited(book) is None
        except Faulty:
            return False

    def _read(self, paths: Paths, frozen: Mapping[str, str], shipped: Mapping[str, str]) -> Rulebook:
        key = paths, frozenset(frozen.items())
        if key not in self._on_disk or self._on_disk[key][0].has_changed():
            with self._lock:
                disk = _Watched(frozen)
                try:
                    self._on_disk[key] = disk, self._shared(Rulebook.read(paths, Finder(disk, shipped)))
                except Faulty as error:
                    self._on_disk[key] = disk, error
        if isinstance(found := self._on_disk[key][1], Faulty):
            raise Faulty(*found.diagnostics)
        return found

    def stored(self, kept: dict[str, Any]) -> Rulebook:
        paths = tuple(map(_local, kept["paths"]))
        files = {_local(path): text for path, text in kept["files"].items()}
        shipped = {name: _local(path) for name, path in kept["shipped"].items()}
        plain_sheets = kept.get("plain_sheets", any(path.lower().endswith(SHEET_SUFFIXES) for path in files))
        with self._lock:
            known = self._by_text.get((paths, frozenset(files.items()), plain_sheets))
            return known or self._shared(
                Rulebook.read(paths, Finder(Stored(files), shipped), plain_sheets=plain_sheets)
            )

    def _shared(self, book: Rulebook) -> Rulebook:
        return self._by_text.setdefault(
            (book.paths, frozenset(book.rules.texts.files.items()), book.plain_sheets), book
        )

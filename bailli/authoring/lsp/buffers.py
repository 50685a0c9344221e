"""The editor's open files, which stand in for those on disk."""

import os
import re
from collections.abc import Mapping

from bailli.core.shipped import shipped_games
from dsl import limits
from dsl.finder import Finder
from dsl.source import Disk, TooLarge, Unreadable, decode, normalise

LINE_END = re.compile(r"\r\n|\r|\n")


class Buffers(Disk):
    """One moment's texts, by real path. It notes the files that are asked for, since a result depends on those."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = dict(texts)
        self.consulted: set[str] = set()

    def read(self, path: str, most_bytes: int) -> str:
        text = self.texts.get(self._consult(path))
        if text is None:
            return super().read(path, most_bytes)
        if len(text.encode(errors="replace")) > most_bytes:
            raise TooLarge
        return normalise(text)

    def read_bytes(self, path: str, most_bytes: int) -> bytes:
        self._consult(path)
        return super().read_bytes(path, most_bytes)

    def exists(self, path: str) -> bool:
        return self._consult(path) in self.texts or super().exists(path)

    def _consult(self, path: str) -> str:
        self.consulted.add(real := self.identity(path))
        return real

    @property
    def finder(self) -> Finder:
        return Finder(self, shipped_games())

    def text(self, path: str) -> str:
        """As the parser sees it. A file that cannot be read is empty."""
        try:
            return self.read(path, limits.SCRIPT_BYTES)
        except Unreadable:
            return ""

    def lines_as_typed(self, path: str) -> list[str]:
        """As the editor sees them, with their accents still composed or not."""
        text = self.texts.get(self.identity(path))
        if text is None:
            try:
                data = self.read_bytes(path, limits.SCRIPT_BYTES)
                text = decode(data)
            except Unreadable:
                return [""]
            readings = (data.decode(name, "replace").removeprefix("\ufeff") for name in ("utf-8", "utf-16"))
            text = next((reading for reading in readings if normalise(reading) == text), text)
        return LINE_END.split(text)

    def versions(self, paths: set[str]) -> dict[str, object]:
        """Equal for as long as none of these files changes."""
        return {path: self.texts[path] if path in self.texts else _stamp(path) for path in paths}


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size

"""A table on disk: its records, one JSON line each. Only its owner may read it."""

import json
import os
from pathlib import Path
from typing import Any

from dsl.atomic_write import write_atomically

SUFFIX = ".table"
_ROOM = b" " * 8192
_flush = getattr(os, "fdatasync", os.fsync)


def _line(record: dict[str, Any]) -> bytes:
    return json.dumps(record).encode() + b"\n"


def header(path: Path) -> dict[str, Any]:
    with open(path, "rb") as file:
        return dict(json.loads(file.readline()))


class TableFile:
    """Lines are written over spaces laid down beforehand: a file that does not grow is much quicker to flush."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._end = self._size = 0

    def begin(self, header: dict[str, Any]) -> None:
        line = _line(header)
        write_atomically(self.path, line + _ROOM, private=True)
        self._end, self._size = len(line), len(line) + len(_ROOM)

    def read(self) -> list[dict[str, Any]]:
        """Every line. A last one that a crash cut short was never acknowledged, and the next is written over it."""
        whole = self.path.read_bytes().rpartition(b"\n")[0]
        self._end = self._size = len(whole) + 1
        return [json.loads(line) for line in whole.split(b"\n")]

    def append(self, record: dict[str, Any]) -> None:
        line = _line(record)
        data = line + _ROOM if self._end + len(line) > self._size else line
        with open(self.path, "r+b", buffering=0) as file:
            try:
                file.seek(self._end)
                if file.write(data) != len(data):
                    raise OSError("the disk is full")
                _flush(file.fileno())
            except OSError:
                self._size = file.truncate(self._end)
                raise
        self._end, self._size = self._end + len(line), max(self._size, self._end + len(data))

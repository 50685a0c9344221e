"""A table on disk: one JSON line that sets it up, then one line for each change. Only its owner may read it.

No line is ever changed or removed. The first has `setup`, `rules` and `script`. Each later one has `moves`; or `back`,
the length of the history after an undo; or a new `setup`; or new `rules`, with the game so far as their `script`.
"""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

SUFFIX = ".table"
_ROOM = b" " * 8192
_flush = getattr(os, "fdatasync", os.fsync)


def _line(record: dict[str, Any]) -> bytes:
    return json.dumps(record).encode() + b"\n"


def write_private(path: Path, data: bytes) -> None:
    """All at once, so that a crash leaves the old file or the new one."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, path)
    except OSError:
        os.unlink(temporary)
        raise


def keep_new(folder: Path, stem: str, text: str) -> Path:
    """Write a playthrough under the first name that is free."""
    folder.mkdir(exist_ok=True)
    number = 1
    while True:
        path = folder / f"{stem}_{number}.play"
        try:
            path.touch(0o600, exist_ok=False)
        except FileExistsError:
            number += 1
        else:
            write_private(path, text.encode())
            return path


def header(path: Path) -> dict[str, Any]:
    with open(path, "rb") as file:
        return dict(json.loads(file.readline()))


class TableFile:
    """Lines are written over spaces laid down beforehand: a file that does not grow is much quicker to flush."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._end = self._size = 0

    def begin(self, header: dict[str, Any]) -> None:
        line = _line(header)
        write_private(self._path, line + _ROOM)
        self._end, self._size = len(line), len(line) + len(_ROOM)

    def read(self) -> list[dict[str, Any]]:
        """Every line. A last one that a crash cut short was never acknowledged, and the next is written over it."""
        whole = self._path.read_bytes().rpartition(b"\n")[0]
        self._end = self._size = len(whole) + 1
        return [json.loads(line) for line in whole.split(b"\n")]

    def append(self, record: dict[str, Any]) -> None:
        line = _line(record)
        data = line + _ROOM if self._end + len(line) > self._size else line
        with open(self._path, "r+b", buffering=0) as file:
            try:
                file.seek(self._end)
                if file.write(data) != len(data):
                    raise OSError("the disk is full")
                _flush(file.fileno())
            except OSError:
                self._size = file.truncate(self._end)
                raise
        self._end, self._size = self._end + len(line), max(self._size, self._end + len(data))

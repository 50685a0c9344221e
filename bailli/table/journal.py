"""A table on disk: one JSON line that sets it up, then one line for each change. Only its owner may read it."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

SUFFIX = ".table"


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


def begin(path: Path, header: dict[str, Any]) -> None:
    write_private(path, _line(header))


def append(path: Path, record: dict[str, Any]) -> None:
    line = _line(record)
    with open(path, "r+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        try:
            if file.write(line) != len(line):
                raise OSError("the disk is full")
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise


def header(path: Path) -> dict[str, Any]:
    with open(path, "rb") as file:
        return dict(json.loads(file.readline()))


def changes(path: Path) -> list[dict[str, Any]]:
    """A last line that a crash cut short was never acknowledged, and is dropped."""
    whole, _, torn = path.read_bytes().rpartition(b"\n")
    if torn:
        os.truncate(path, len(whole) + 1)
    return [json.loads(line) for line in whole.split(b"\n")[1:]]

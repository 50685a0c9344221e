"""Keep what is slow to build in the user's own cache folder. A missing or damaged entry is built again."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path

import platformdirs

from dsl.atomic_write import write_atomically

_MOST_ENTRIES = 300
_DIGEST_BYTES = 32


def kept(kind: str, key: str, build: Callable[[], bytes]) -> bytes:
    """`key` must hold all that the result depends on."""
    if (data := stored(kind, key)) is not None:
        return data
    path, data = _path(kind, key), build()
    # The cache only saves time: a read-only home is no fault.
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # its permissions may be why it was not trusted
        write_atomically(path, _digest(path, data) + data, private=True)
        for old in sorted(path.parent.glob(f"{kind}-*"), key=os.path.getmtime)[:-_MOST_ENTRIES]:
            old.unlink()
    return data


def stored(kind: str, key: str) -> bytes | None:
    with contextlib.suppress(OSError):
        entry = (path := _path(kind, key)).read_bytes()
        if _is_private(path) and _digest(path, entry[_DIGEST_BYTES:]) == entry[:_DIGEST_BYTES]:
            return entry[_DIGEST_BYTES:]
    return None


def _path(kind: str, key: str) -> Path:
    return platformdirs.user_cache_path("bailli") / f"{kind}-{hashlib.sha256(key.encode()).hexdigest()[:32]}"


def _digest(path: Path, data: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + data).digest()


def _is_private(path: Path) -> bool:
    """Entries are pickles and machine code, so whoever can write one can run code."""
    if sys.platform == "win32":
        return True
    return all(s.st_uid == os.getuid() and not s.st_mode & 0o022 for s in (path.stat(), path.parent.stat()))

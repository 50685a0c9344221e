"""Write a file so that it is never seen half written, and so that a failure leaves what was there."""

import contextlib
import io
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import IO


def write_atomically(path: str | Path, contents: bytes | IO[bytes], *, private: bool = False) -> None:
    """It follows a link, and keeps an existing file's permissions. Raises `OSError`.

    With `private`, a new file is for its owner alone.
    """
    target = Path(os.path.realpath(path))
    with draft_in(target.parent) as draft:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            shutil.copyfileobj(io.BytesIO(contents) if isinstance(contents, bytes) else contents, file)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextlib.contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A free name to write under first. Whatever still has it afterwards is removed."""
    draft = folder / f".bailli-{secrets.token_hex(8)}"
    try:
        yield draft
    finally:
        with contextlib.suppress(OSError):
            # Windows removes no file that is read-only, as the draft for a read-only file is.
            draft.chmod(draft.stat().st_mode | stat.S_IWUSR)
        with contextlib.suppress(OSError):
            draft.unlink()

"""Write a user's file so that it is never seen half written, and a failure leaves what was there."""

import contextlib
import io
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from dsl.diagnostics import Code, fault
from dsl.source import Span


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


def replace_with(path: str, contents: IO[bytes]) -> None:
    """Through a link, and keeping the file's permissions. Raises `OSError`."""
    target = Path(os.path.realpath(path))
    with draft_in(target.parent) as draft:
        with draft.open("xb") as file:
            shutil.copyfileobj(contents, file)
        if os.path.exists(target):
            shutil.copymode(target, draft)
        draft.replace(target)


def write_whole(path: str, data: bytes, *, overwrite: bool) -> None:
    """Raises `Faulty` if it cannot, or if the file exists and is not to be overwritten."""
    _check_name(path, overwrite)
    with writing(path):
        replace_with(path, io.BytesIO(data))


def check_writable(path: str, *, overwrite: bool) -> None:
    """So that a long run does not end in a refusal."""
    _check_name(path, overwrite)
    with writing(path), draft_in(Path(os.path.realpath(path)).parent) as draft:
        draft.touch(exist_ok=False)


@contextlib.contextmanager
def writing(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot write {path}: {(error.strerror or 'the system refused').lower()}"
        raise fault(Span(path), Code.UNWRITABLE, message, "check its folder, and close it if it is open") from None


def _check_name(path: str, overwrite: bool) -> None:
    if os.path.lexists(path) and not overwrite:
        raise fault(Span(path), Code.UNWRITABLE, f"{path} exists already", "add `--force` to replace it")
    if any(os.path.exists(name) and not os.path.isfile(name) for name in (path, os.path.realpath(path))):
        raise fault(Span(path), Code.UNWRITABLE, f"{path} is not an ordinary file", "choose another name")

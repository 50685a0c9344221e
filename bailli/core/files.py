"""Write a user's file, whole or not at all, and never over another unless that is asked for."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from dsl.atomic_write import draft_in, write_atomically
from dsl.diagnostics import Code, fault
from dsl.source import Span


def write_whole(path: str, data: bytes, *, overwrite: bool, private: bool = False) -> None:
    """Raises `Faulty` if it cannot, or if the file exists and is not to be overwritten."""
    _check_name(path, overwrite)
    with writing(path):
        write_atomically(path, data, private=private)


def write_new(name_of: Callable[[int], str | Path], data: bytes, *, private: bool = False, reuse: bool = False) -> str:
    """Write under the first free name of `name_of(1)`, `name_of(2)`…, and give that name. Raises `OSError`.

    With `reuse`, a file that holds this very data already is as good as a new one.
    """
    number = 0
    while True:
        path = Path(name := name_of(number := number + 1))
        try:
            # Creating the file claims the name, even against another process.
            path.touch(0o600 if private else 0o666, exist_ok=False)
        except FileExistsError:
            if reuse and _holds(path, data):
                return str(name)
            continue
        try:
            write_atomically(path, data, private=private)
        except BaseException:
            path.unlink()
            raise
        return str(name)


def write_folder(path: str, files: Iterable[tuple[str, bytes]], *, overwrite: bool) -> None:
    """No file appears until all are written, and then they do in order. Other files in the folder are left alone.

    Raises `Faulty` if it cannot, or if the folder holds anything and is not to be overwritten.
    """
    check_folder(path, overwrite=overwrite)
    folder, names = Path(os.path.realpath(path)), list[str]()
    beside = next(place for place in (folder, *folder.parents) if place.is_dir())
    with writing(path), tempfile.TemporaryDirectory(prefix=".bailli-", dir=beside) as drafts:
        for name, data in files:
            Path(drafts, str(len(names))).write_bytes(data)
            names.append(name)
        for number, name in enumerate(names):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            Path(drafts, str(number)).replace(folder / name)


def check_folder(path: str, *, overwrite: bool) -> None:
    if os.path.lexists(path) and not os.path.isdir(path):
        raise fault(Span(path), Code.UNWRITABLE, f"{path} is not a folder", "choose another name")
    with writing(path):
        if os.path.isdir(path or ".") and os.listdir(path or ".") and not overwrite:
            hint = "choose a new folder, or add `--force` to replace the files that have the same names"
            raise fault(Span(path), Code.UNWRITABLE, f"the folder {path} is not empty", hint)


def _holds(path: Path, data: bytes) -> bool:
    with contextlib.suppress(OSError):
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
    return False


def check_writable(path: str, *, overwrite: bool) -> None:
    """Fail now if the file could not be written, and not at the end of a long run."""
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

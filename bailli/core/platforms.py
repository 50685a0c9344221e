"""What differs between systems: paths in files, arguments in suggested commands, and the size of a process pool."""

import contextlib
import os
import re
import shlex
import sys

# Python refuses a larger pool on Windows.
MOST_JOBS = 61 if sys.platform == "win32" else 1024


def relative_path(path: str | os.PathLike[str], folder: str | os.PathLike[str]) -> str:
    """The way from `folder` to `path`, with `/` between its parts. It is absolute if they are on two drives."""
    written = os.path.abspath(path)
    with contextlib.suppress(ValueError):
        written = os.path.relpath(path, folder)
    return written.replace(os.sep, "/")


def shell_argument(path: str) -> str:
    """A path or a game's name, as it must be typed in this system's shell."""
    if path.startswith("-"):
        path = os.path.join(os.curdir, path)
    if sys.platform == "win32":
        # cmd.exe knows no single quotes. A backslash before the closing quote would escape it, unless it is doubled.
        return path if re.fullmatch(r"[\w./:\\-]+", path) else '"' + re.sub(r"(\\+)$", r"\1\1", path) + '"'
    return path if re.fullmatch(r"[\w./-]+", path) else shlex.quote(path)

"""End a command with one line if its standard output cannot be written, as on a full disk."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

INTERRUPTED = 130
"""The exit status after Ctrl-C."""


class _Output(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            # The reader closed the pipe, as `head` does. That needs no message.
            raise SystemExit(1) from None
        except OSError as error:
            # As an OSError, it would be taken for a failure of whichever file the command has open.
            raise _stopped((error.strerror or "the system refused").lower()) from None


def _stopped(reason: str) -> SystemExit:
    return SystemExit(f"error: cannot write to standard output: {reason}")


@contextmanager
def checked_output() -> Iterator[None]:
    stdout = sys.stdout
    if stdout is None:
        raise _stopped("it is closed")
    # A Windows console needs the stream that Python made for it, and a stream set by a caller is left alone.
    if stdout.isatty() or sys.stdout is not sys.__stdout__:
        yield
        return
    buffer = io.BufferedWriter(_Output(stdout.fileno(), "w", closefd=False))
    is_unbuffered = getattr(stdout, "write_through", False)
    checked = io.TextIOWrapper(buffer, stdout.encoding, stdout.errors, line_buffering=is_unbuffered)
    with checked, redirect_stdout(checked):
        yield

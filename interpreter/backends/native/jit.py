"""Load LLVM text as machine code, which is kept in the user's cache."""

import multiprocessing
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress

import llvmlite
import llvmlite.binding as llvm

from dsl import cache
from interpreter.backends.native import optimiser

_SECONDS_BETWEEN_TICKS = 0.1
_lock = threading.Lock()


def _key(text: str) -> str:
    return f"{llvmlite.__version__}{optimiser.processor()}{text}"


def is_cached(text: str) -> bool:
    return cache.stored("native", _key(text)) is not None


def _compile(text: str, tick: Callable[[], None] | None) -> bytes:
    """Nothing can interrupt LLVM, so a long job runs in a process that can be killed. A worker is one already."""
    if tick and not multiprocessing.parent_process():
        with suppress(OSError), tempfile.TemporaryFile() as source:
            source.write(text.encode())
            source.seek(0)
            command = [sys.executable, "-P", optimiser.__file__]
            # In a session of its own it does not hear Ctrl-C, which is for this process to answer.
            with subprocess.Popen(
                command, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
            ) as child:
                code = _output_of(child, tick)
            if not child.returncode:
                return code
    return optimiser.machine_code(text)


def _output_of(child: "subprocess.Popen[bytes]", tick: Callable[[], None]) -> bytes:
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                return child.communicate(timeout=_SECONDS_BETWEEN_TICKS)[0]
            tick()
    finally:
        child.kill()


class LoadedCode:
    """Machine code in memory. Its functions last as long as it does. A long compile comes with a `tick` to call."""

    def __init__(self, text: str, tick: Callable[[], None] | None) -> None:
        with _lock:
            code = cache.kept("native", _key(text), lambda: _compile(text, tick))
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), optimiser.target())
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()

    def address(self, name: str) -> int:
        return int(self._engine.get_function_address(name))

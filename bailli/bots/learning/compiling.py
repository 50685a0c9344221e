"""The learner's inner loops are written once. numba compiles them if it is installed, and otherwise Python runs them.

So they use only numbers, arrays and named tuples of those, and allocate nothing. They also use vectors, which are
NumPy's arrays in Python, and stay in registers when compiled. Vectors take `+ - * /` and the few operations below.
"""

import ctypes
import hashlib
import importlib.util
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from bailli.core.processes import uninterrupted
from interpreter import chance, layout
from interpreter.backends.native import context
from interpreter.compilation import pace, watched

F = TypeVar("F", bound=Callable[..., Any])
Floats = NDArray[np.float32]
Words = NDArray[np.int64]
Rows = NDArray[np.int32]
Vector = Any

_PACES_TO_COMPILE = 25_000
IS_COMPILED = importlib.util.find_spec("numba") is not None
GameFunction = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_uint64, ctypes.c_uint64, ctypes.c_uint64)

# numba notices an edit only in a function's own file, and not in the files of those that it calls, or of the
# constants that it has taken in.
_SOURCES = b"".join(
    text
    for path in sorted(Path(__file__).parent.glob("*.py"))
    if re.search(rb"@compiled|@inlined|extending", text := path.read_bytes())
)
_CONSTANTS = [(name, value) for module in (context, layout) for name, value in vars(module).items() if name.isupper()]
_EDITION = hashlib.sha256(_SOURCES + repr(_CONSTANTS).encode()).hexdigest()[:8]


def compiled(function: F, *, is_small: bool = False) -> F:
    if not IS_COMPILED:
        return function
    import numba  # noqa: PLC0415 (an extra)

    function.__qualname__ += f"_{_EDITION}"
    # Without numba's run time nothing counts references, which would cost more than the arithmetic.
    kernel = numba.njit(nogil=True, fastmath=True, error_model="numpy", _nrt=False, forceinline=is_small)(function)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles
        kernel.enable_caching()
    return cast(F, kernel)


@contextmanager
def watching_numba() -> Iterator[None]:
    """Between its passes, tell how far it has got, and answer Ctrl-C. Inside one, that would be lost in a callback."""
    from numba.core import event  # noqa: PLC0415 (an extra)

    began = time.monotonic()
    with watched() as show, uninterrupted() as interruptions:

        def tell(*_: object) -> None:
            if interruptions:
                raise KeyboardInterrupt
            show(min(0.99, (time.monotonic() - began) / (_PACES_TO_COMPILE * pace())))

        listener = type("Teller", (event.Listener,), {"on_start": tell, "on_end": tell})()
        with event.install_listener("numba:run_pass", listener):
            yield


def inlined(function: F) -> F:
    return compiled(function, is_small=True)


def _intrinsic(plain: F) -> F:
    if not IS_COMPILED:
        return plain
    return cast(F, getattr(importlib.import_module("bailli.bots.learning.intrinsics"), plain.__name__))


index = cast(Callable[[Any], int], np.uint64 if IS_COMPILED else int)
"""An index that cannot be negative saves numba a test."""


@_intrinsic
def load(table: Floats, row: int) -> Vector:
    return table[row].copy()


@_intrinsic
def store(table: Floats, row: int, vector: Vector) -> None:
    table[row] = vector


@_intrinsic
def dot(first: Vector, second: Vector) -> float:
    return float(first @ second)


@_intrinsic
def slopes(vector: Vector, leak: float) -> Vector:
    """1 where the vector is above zero, and elsewhere the leak."""
    return np.where(vector > 0, np.float32(1), np.float32(leak))


@_intrinsic
def root_plus(vector: Vector, more: float) -> Vector:
    return np.sqrt(vector) + more


@_intrinsic
def call(function: int, slots: int, context: int, third: int) -> int:
    """Call a function of the game by its address, with the addresses of the slots, the context and one thing more."""
    return int(GameFunction(int(function))(int(slots), int(context), int(third)))


def _pick(seed: int, position: int, count: int) -> int:
    """As `chance.outcome`, for a seed that is taken as signed, and a count below 2³²."""
    u: Any = np.uint64
    mixed = u(seed) + u(position + 1) * u(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> u(30))) * u(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> u(27))) * u(0x94D049BB133111EB)
    mixed ^= mixed >> u(31)
    carry = ((mixed & u(0xFFFFFFFF)) * u(count)) >> u(32)
    picked: Any = np.int64(((mixed >> u(32)) * u(count) + carry) >> u(32))
    return int(picked)


def _pick_in_python(seed: int, position: int, count: int) -> int:
    return chance.outcome(int(seed), int(position), int(count))


pick = inlined(_pick) if IS_COMPILED else _pick_in_python


@compiled
def fraction(seed: int, position: int) -> float:
    return pick(seed, position, 1 << 24) / (1 << 24)


def signed(seed: int) -> int:
    """The same 64 bits, as an array or a kernel takes them."""
    return (seed + 2**63) % 2**64 - 2**63

"""The limits that turn a hang or an overflow into a diagnostic."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SMALLEST_NUMBER = -(2**31)
LARGEST_NUMBER = 2**31 - 1

RULES_BYTES = 2_000_000
SCRIPT_BYTES = 20_000_000
PICTURE_BYTES = 20_000_000
NESTING = 64
FILE_DEPTH = 16
SHEETS = 64
CALL_DEPTH = 32
PLAYERS = 100
SPACES = 10_000
GROWING_SPACES = 500
LINKS_AT_A_SPACE = 100
SHAPE_CELLS = 100
REGION_VALUES = 2000
STATE_SLOTS = 1_000_000
TABLE_ENTRIES = 10_000_000
CONSTANT_STEPS = 1_000_000
EXPANDED_EXPRESSIONS = 300_000
ITEMS_IN_AN_ARGUMENT = 32
TURNS_REMEMBERED = 10_000
MOVES_TRIED = 1_000_000
STEPS_BETWEEN_DECISIONS = 10_000_000
STEPS_IN_A_GAME = 1_000_000_000
LOG_LINES = 100_000
DECISIONS = 100_000
DIAGNOSTICS = 100

_PYTHON_FRAMES = 12_000
_lock = threading.Lock()
_users = 0
_usual_frames = 0
_usual_thresholds = gc.get_threshold()


def collect_rarely() -> None:
    """A pass makes many objects that all stay alive, so collecting garbage often costs a fifth of its time."""
    gc.set_threshold(200_000, 20, 100)


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Lift Python's recursion limit while a pass runs: nested rules times nested calls exceed the default."""
    global _users, _usual_frames, _usual_thresholds
    with _lock:
        if _users == 0:
            _usual_frames = sys.getrecursionlimit()
            sys.setrecursionlimit(max(_usual_frames, _PYTHON_FRAMES))
            _usual_thresholds = gc.get_threshold()
            collect_rarely()
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                sys.setrecursionlimit(_usual_frames)
                gc.set_threshold(*_usual_thresholds)

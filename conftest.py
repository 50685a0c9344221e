"""Each shipped game is read and compiled once in a process.

That takes seconds for a big one, and it never changes. A test that needs a fresh game copies its files.
"""

import functools
import gc

import pytest
from typer.main import get_command

from bailli.core.rulebook import Rulebook
from bailli.core.shipped import shipped_games
from dsl.source import Disk


def pytest_configure(config):
    read, books = Rulebook.read, {}

    def read_once(paths, finder, wanted_at=None):
        key = tuple(paths)
        if type(finder.provider) is not Disk or not set(key) <= set(shipped_games().values()):
            return read(paths, finder, wanted_at)
        if key not in books:
            books[key] = read(paths, finder, wanted_at)
        return books[key]

    patch = pytest.MonkeyPatch()
    patch.setattr(Rulebook, "read", staticmethod(read_once))
    # Typer would build all the commands again for each call.
    patch.setattr("typer.testing._get_command", functools.cache(get_command), raising=False)
    config.add_cleanup(patch.undo)
    # Each full collection walks all those games.
    gc.set_threshold(50_000, 20, 100)

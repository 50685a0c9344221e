"""Fixtures for every test folder."""

import gc
import json
import re
import shutil
import textwrap
import uuid
from pathlib import Path
from typing import NamedTuple

import pytest
from typer.testing import CliRunner

from bailli.bots.learning import shelf
from interpreter import catalogue
from tests.support import BAZAAR, DATA, app, load


def pytest_configure():
    # Each full collection walks all the games that the process has compiled.
    gc.set_threshold(50_000, 20, 100)


def pytest_sessionfinish():
    # So would the several that pytest and Python make as they end.
    gc.freeze()


@pytest.fixture(autouse=True)
def no_trained_bots(tmp_path_factory, monkeypatch):
    """Whatever the user has trained stays out of the tests, and what they train stays out of the user's cache."""
    folder = tmp_path_factory.getbasetemp() / "bots" / uuid.uuid4().hex
    monkeypatch.setattr(shelf, "folder", lambda: folder)


@pytest.fixture
def quick_training(monkeypatch):
    """Small games need far less than the usual training."""
    monkeypatch.setattr("bailli.bots.learning.schedule.GAMES", 3500)


@pytest.fixture
def grove(write, quick_training):
    return write("grove.rules", (DATA / "grove.rules").read_text(encoding="utf-8"))


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli():
    """Run the command line in this process: a new one costs a second. A traceback fails the test."""

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), prog_name="bailli", catch_exceptions=False)
        return Outcome(result.exit_code, result.stdout, result.stderr)

    return run


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in a fresh working directory, so that messages show short paths. Gives the name back."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text).removeprefix("\n"), encoding="utf-8")
        return name

    return write_file


@pytest.fixture
def locales(tmp_path, monkeypatch):
    """A copy of the catalogues' folder, in use in its place, to which a test may add a language."""
    monkeypatch.setattr(catalogue, "FOLDER", shutil.copytree(catalogue.FOLDER, tmp_path / "locales"))
    return catalogue.FOLDER


@pytest.fixture
def bazaar():
    return load(BAZAAR, ("ann", "bob"))


@pytest.fixture
def script(write):
    """Write `game.play` beside a copy of bazaar.rules."""
    write("bazaar.rules", BAZAAR.read_text(encoding="utf-8"))
    return lambda text, name="game.play": write(name, text)


@pytest.fixture
def check(cli, write):
    """What `bailli check` finds in these lines, once whatever every game needs is added after them."""

    def diagnostics(text):
        text = textwrap.dedent(text).removeprefix("\n")
        usual = {"game ": "game demo", "players ": "players 2 to 3", "play:": "play: nothing"}
        lines = [text, *(line for start, line in usual.items() if not re.search(f"(?im)^{start}", text)), ""]
        return json.loads(cli("check", write("demo.rules", "\n".join(lines)), "--json").out)["diagnostics"]

    return diagnostics

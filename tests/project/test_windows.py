"""What differs on Windows, simulated by giving one module at a time Windows's `os` or `sys`."""

import json
import ntpath
import os
import shlex
import stat
from pathlib import Path
from types import SimpleNamespace

import pytest

from bailli.analysis.simulation import executors
from bailli.core import platforms
from bailli.core.files import write_whole
from bailli.terminal import keyboard
from dsl.diagnostics import Faulty


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(platforms, "os", SimpleNamespace(path=ntpath, sep="\\", curdir="."))
    monkeypatch.setattr(platforms, "sys", SimpleNamespace(platform="win32"))


@pytest.mark.parametrize(
    ("folder", "written"),
    [
        (r"C:\games\saves", "../a/a.rules"),
        (r"D:\saves", "C:/games/a/a.rules"),
        (r"\\host\share\saves", "C:/games/a/a.rules"),
    ],
)
def test_a_path_is_relative_unless_it_is_on_another_drive(windows, folder, written):
    assert platforms.relative_path(r"C:\games\a\a.rules", folder) == written


@pytest.mark.parametrize(
    ("path", "typed"),
    [
        (r"C:\games\fête.play", r"C:\games\fête.play"),
        (r"my games\a.play", r'"my games\a.play"'),
        ("R&D(2).play", '"R&D(2).play"'),
        ("ann's.play", '"ann\'s.play"'),
        ("my games\\", r'"my games\\"'),
        ("-a.play", r".\-a.play"),
    ],
)
def test_an_argument_is_quoted_for_the_command_prompt(windows, path, typed):
    assert platforms.shell_argument(path) == typed


@pytest.mark.parametrize("path", ["ann's game.play", "a\\b", "$HOME", "fête"])
def test_an_argument_is_quoted_for_other_shells(path):
    assert shlex.split(platforms.shell_argument(path)) == [path]
    assert (platforms.shell_argument(path) == path) == path.isalpha()


def test_suggested_commands_have_double_quotes(windows, cli, write):
    assert json.loads(cli("new", "my games/fair", "--json").out)["next"][0] == 'bailli test "my games/fair"'
    played = cli("play", "tic_tac_toe", "--bots", "random", "--save", "my games/a.play")
    assert played.out.endswith('bailli run "my games/a.play"\n')


def test_the_console_is_wiped_without_escape_codes(monkeypatch, capsys):
    commands, console = [], SimpleNamespace(isatty=lambda: True)
    monkeypatch.setattr(keyboard, "sys", SimpleNamespace(platform="win32", stdout=console))
    monkeypatch.setattr(os, "system", commands.append)
    keyboard.wipe()
    assert (commands, capsys.readouterr().out) == (["cls"], "")


def test_more_cores_than_a_pool_may_have_are_left_unused(monkeypatch, cli):
    sizes, pool = [], executors.ProcessPoolExecutor
    monkeypatch.setattr(executors.processes, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(executors, "cores", lambda: 3)
    monkeypatch.setattr(executors, "MOST_JOBS", 2)
    monkeypatch.setattr(executors, "ProcessPoolExecutor", lambda size, *rest: sizes.append(size) or pool(size, *rest))
    assert (cli("simulate", "tic_tac_toe", "--games", 6, "--backend", "python").status, sizes) == (0, [2])


def test_a_read_only_file_is_refused_and_leaves_no_draft(monkeypatch, write):
    def refusing(act):
        def unless_read_only(*paths):
            if not Path(paths[-1]).stat().st_mode & stat.S_IWUSR:
                raise PermissionError(13, "Access is denied")
            return act(*paths)

        return unless_read_only

    Path(write("aid.md", "old")).chmod(stat.S_IRUSR)
    monkeypatch.setattr(Path, "replace", refusing(Path.replace))
    monkeypatch.setattr(Path, "unlink", refusing(Path.unlink))
    with pytest.raises(Faulty, match="access is denied"):
        write_whole("aid.md", b"new", overwrite=True)
    assert os.listdir() == ["aid.md"]

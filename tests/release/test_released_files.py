"""Saves, tables and resume files of every release open whole, also after the shipped games have been edited."""

import json
import shutil
from pathlib import Path

import pytest
import release_facts as facts
from release_server import Link, server

import bailli

ROOT = Path(__file__).parents[2]


def each(file):
    entries = facts.recorded(file)
    return pytest.mark.parametrize(("release", "name", "pinned"), entries, ids=[f"{r.name}-{n}" for r, n, _ in entries])


@each("saves.json")
def test_a_save_opens(release, name, pinned, monkeypatch):
    monkeypatch.chdir(release / "user")
    state = bailli.load(pinned["game"], backend="python").restore((release / name).read_text(encoding="utf-8"))
    assert {"game": pinned["game"], **facts.position(state)} == pinned


def assert_tables_open(release, folder, **process):
    with server(shutil.copytree(release / "tables", folder), **process) as client:
        for title, pinned in json.loads((release / "tables.json").read_text(encoding="utf-8")).items():
            link = Link(client, pinned["table"], pinned["token"])
            assert link.facts() == pinned["page"], title
            if link.page()["moves"]:
                link.play()
                assert link.page()["steps"] > pinned["page"]["steps"], title
    for stored in (release / "tables").iterdir():
        assert (folder / stored.name).read_bytes().startswith(stored.read_bytes().rstrip(b" "))


@pytest.mark.parametrize("release", facts.RELEASES, ids=lambda release: release.name)
def test_tables_open_and_go_on(release, tmp_path):
    assert_tables_open(release, tmp_path / "tables")


@each("studies.json")
def test_a_study_goes_on(release, name, pinned, cli, tmp_path, monkeypatch):
    """If a bot now plays otherwise, raise its number in `bots.making.REVISIONS`: its studies then start again."""
    monkeypatch.chdir(shutil.copytree(release / "user", tmp_path / "user"))
    shutil.copy(release / name, "study.resume")
    status, _, said = cli(*pinned["command"], "--resume", "study.resume", "--rows", "rows.csv")
    assert status == 0
    if "starts again" not in said:
        assert Path("rows.csv").read_text(encoding="utf-8-sig").splitlines() == pinned["rows"]
        assert Path("study.resume").read_bytes().startswith((release / name).read_bytes())
    else:
        assert "random" not in said, "a seed must always give the same random games"

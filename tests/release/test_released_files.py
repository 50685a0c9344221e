"""Saves, tables and resume files of every release open whole, also after the shipped games have been edited."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import release_facts as facts
from release_server import Link, server

import bailli
from bailli.bots.specs import revision
from bailli.core.shipped import shipped_games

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
    """If a bot now plays otherwise, raise its number in `REVISIONS`: its studies then start again."""
    monkeypatch.chdir(shutil.copytree(release / "user", tmp_path / "user"))
    stored = Path(shutil.copy(release / name, "study.resume")).read_bytes()
    header = json.loads(stored.partition(b"\n")[0])
    revisions = header.get("revisions of the bots", dict.fromkeys(header["bots"], 1))
    starts_again = any(revision(bot) != number for bot, number in revisions.items())
    status, _, said = cli(*pinned["command"], "--resume", "study.resume", "--rows", "rows.csv")
    assert (status, "starts again" in said) == (0, starts_again)
    assert Path("study.resume.old" if starts_again else "study.resume").read_bytes().startswith(stored)
    assert starts_again or Path("rows.csv").read_text(encoding="utf-8-sig").splitlines() == pinned["rows"]


def test_a_seed_always_gives_the_same_random_games():
    assert revision("random") == 1


@pytest.mark.parametrize("name", shipped_games())
def test_the_shipped_games_as_they_are_now_are_kept_too(name):
    save = bailli.load(name, backend="python").start().dump()
    assert "\nfile " not in save, "its saves now carry its text: run python tests/release/keep_games.py"


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """How to start a process on a copy of the package in which a refusal of Caylus is reworded and a cost changed."""
    root = tmp_path_factory.mktemp("upgraded")
    for package in ("bailli", "interpreter", "dsl", "games"):
        shutil.copytree(ROOT / package, root / package)
    for old, new in [("has no worker in hand", "has no worker left"), ("cost = 1 ", "cost = 9 ")]:
        texts = {path: path.read_text(encoding="utf-8") for path in root.glob("games/caylus/*.rules")}
        assert any(old in text for text in texts.values())
        for path, text in texts.items():
            path.write_text(text.replace(old, new), encoding="utf-8")
    return {"cwd": root, "env": os.environ | {"PYTHONPATH": str(root)}}


def command(upgraded, *arguments):
    line = [sys.executable, "-m", "bailli", *map(str, arguments), "--json"]
    done = subprocess.run(line, capture_output=True, text=True, check=False, **upgraded)
    return done.returncode, json.loads(done.stdout), done.stderr


FIRST = Path(__file__).with_name("5c7505f")
SAVES = json.loads((FIRST / "saves.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["caylus_end.play", "my_caylus_end.play"])
def test_a_save_opens_after_an_upgrade_that_edits_its_game(upgraded, name, tmp_path):
    shutil.copy(FIRST / "user" / "my_caylus.rules", tmp_path)
    save = shutil.copy(FIRST / "saves" / name, tmp_path)
    status, result, said = command(upgraded, "run", save)
    assert (status, result["scores"], result["diagnostics"], said) == (0, SAVES[f"saves/{name}"]["scores"], [], "")
    status, result, _ = command(upgraded, "run", save, "--current-rules")
    assert (status, [found["code"] for found in result["diagnostics"]]) == (1, ["W0801", "E0802"])


def test_tables_open_after_an_upgrade_that_edits_their_game(upgraded, tmp_path):
    assert_tables_open(FIRST, tmp_path / "tables", **upgraded)


def test_a_study_goes_on_after_an_upgrade_that_edits_its_game(upgraded, tmp_path):
    pinned = json.loads((FIRST / "studies.json").read_text(encoding="utf-8"))["studies/caylus.resume"]
    resume, rows = shutil.copy(FIRST / "studies" / "caylus.resume", tmp_path), tmp_path / "rows.csv"
    status, _, said = command(upgraded, *pinned["command"], "--resume", resume, "--rows", rows)
    assert (status, "as they were when it began" in said) == (0, True)
    assert rows.read_text(encoding="utf-8-sig").splitlines() == pinned["rows"]


def test_a_save_of_a_shipped_game_that_was_edited_in_place_opens_anywhere(upgraded):
    program = "import bailli; print(bailli.load('caylus_aid').start().dump(), end='')"
    upgraded = upgraded | {"env": upgraded["env"] | {"PYTHONUTF8": "1"}}
    save = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True, **upgraded).stdout.decode()
    state = bailli.restore(save)
    assert 9 in state.evaluate("(b.cost[c] for b in building for c in cube)")
    assert state.dump() == save

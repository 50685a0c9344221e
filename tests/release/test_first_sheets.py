"""The first release read neither `Qty` nor a label as a title, and took a date for arithmetic.

It stored the games in first_sheets/, in which each player has used one card. They must open with that reading.
"""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from release_server import Link, server

import bailli

STORED = Path(__file__).with_name("first_sheets")
SCORES = {"counted": [0, 0], "dated": [2026 - 1 - 2, 8]}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "designs"))
    return Path.cwd()


@pytest.mark.parametrize("name", SCORES)
def test_a_save_opens(name, cli, folder):
    status, out, _ = cli("run", f"{name}.play", "--json")
    assert (status, json.loads(out)["scores"], json.loads(out)["diagnostics"]) == (0, SCORES[name], [])


@pytest.mark.parametrize("name", SCORES)
def test_it_can_be_saved_again(name, folder):
    text = Path(f"{name}.play").read_text(encoding="utf-8").replace("/designs", folder.as_posix())
    state = bailli.restore(text)
    state.play("use queen")
    for file in folder.glob(f"{name}.*"):
        file.unlink()
    for again in (bailli.restore(state.dump()), pickle.loads(pickle.dumps(state))):
        assert (again.scores(), [*map(str, again.moves())]) == (state.scores(), ["use scout", "use queen"])


def test_a_new_game_has_the_copies_and_still_restores_the_old_one(folder):
    game = bailli.load("counted.rules")
    assert len(game.start().moves()) == 6
    assert len(game.restore(Path("counted.play").read_text(encoding="utf-8")).moves()) == 2


def test_the_tables_open(folder):
    with server(folder / "tables") as client:
        for path in (folder / "tables").glob("*.table"):
            token = next(iter(json.loads(path.read_text(encoding="utf-8").split("\n")[0])["setup"]["keys"]))
            link = Link(client, path.stem, token)
            assert [move["text"] for move in link.page()["moves"]] == ["use scout", "use queen"]
            link.play()

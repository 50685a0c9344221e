"""Shipped games are read once, and a user's files every time."""

import os
import shutil

import bailli
from bailli.core.rulebook import read_rulebook
from tests.support import ROOT, python


def test_a_shipped_game_is_read_once():
    assert read_rulebook("pig") is read_rulebook("pig")


def test_a_users_file_is_read_again_even_if_its_time_is_the_same(write):
    titles = []
    for title in ("One", "Two"):
        os.utime(write("g.rules", f'game g "{title}"\nplayers 1\nplay: nothing\n'), (0, 0))
        titles.append(bailli.load("g.rules").title)
    assert titles == ["One", "Two"]


def test_a_shipped_game_that_is_edited_in_place_is_read_again(tmp_path):
    shutil.copytree(ROOT / "games" / "pig", tmp_path / "games" / "pig")
    (tmp_path / "games" / "pig" / ".#pig.rules").symlink_to("an editor's lock")
    program = """
import pathlib, bailli.core.shipped
bailli.core.shipped.games_folder = lambda: pathlib.Path("games").absolute()
file = pathlib.Path(bailli.core.shipped.shipped_games()["pig"])
before = "added" in bailli.load("pig").options
file.write_text(file.read_text(encoding="utf-8") + "option added: number = 1\\n", encoding="utf-8")
print(before, "added" in bailli.load("pig").options)
"""
    assert python("-c", program, cwd=tmp_path).stdout == "False True\n"

"""A stranger's rule file runs no Python, reads nothing outside its folder and does not steer the terminal."""

import builtins
import os
import re
from pathlib import Path

import pytest

import bailli
from interpreter.backends import python

GAME = "game trial\nplayers 2\nkind card:\n  cost: number = 0\nplay: nothing\n"
SECRET = "swordfish"
STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


@pytest.fixture
def folder(write):
    """A game's folder, with private files beside it and links that lead to them."""
    for name in ("private.rules", "private.csv", "private.txt", "game_two/private.rules"):
        write(name, f"{SECRET} ???\n{SECRET} ???\n")
    write("game/inner/climb.rules", 'include "../../private.rules"')
    for link, target in {"link.rules": "private.rules", "link.csv": "private.csv", "up": "."}.items():
        Path("game", link).symlink_to(Path(target).resolve())
    Path("game/disguised.rules").symlink_to(Path("private.txt").resolve())
    return Path.cwd()


@pytest.mark.parametrize(
    "line",
    [
        'include "../private.rules"',
        r'include "..\\private.rules"',
        'include "HERE/private.rules"',
        'include "../game_two/private.rules"',
        'include "inner/climb.rules"',
        'include "link.rules"',
        'include "up/private.rules"',
        'card from "HERE/private.csv"',
        'card from "up/private.csv"',
    ],
)
def test_nothing_outside_the_folder_is_read(cli, write, folder, line):
    status, out, err = cli("check", write("game/trial.rules", GAME + line.replace("HERE", str(folder))))
    assert status == 1 and "E0104" in out + err and SECRET not in out + err


@pytest.mark.parametrize("base", ['"../private.txt"', '"disguised.rules"', "disguised"])
def test_a_base_can_only_be_a_rule_file(cli, write, folder, base):
    status, out, err = cli("check", write("game/trial.rules", f"variant trial of {base}"))
    assert status == 1 and SECRET not in out + err


def test_a_pipe_is_not_waited_for(cli, write):
    path = write("trial.rules", GAME + 'include "pipe.rules"')
    os.mkfifo("pipe.rules")
    status, out, _ = cli("check", path)
    assert status == 1 and "not an ordinary file" in out


def test_no_word_of_the_rules_enters_the_generated_code(write, monkeypatch):
    sources = []

    def watching(source, *arguments, **settings):
        sources.append(source)
        return builtins.compile(source, *arguments, **settings)

    monkeypatch.setattr(python, "compile", watching, raising=False)
    text = """
        game zq_game "zq'); import os #"
        players 2
        resource zq_coins
        enum zq_sort: __import__, zq_other
        var zq_var: zq_sort = __import__
        action zq_act(zq_argument: zq_sort):
          require zq_argument != zq_var else "zq {{0.__class__}} %s"
          say "zq {{0.__class__}} %s {zq_argument}"
          gain 1 zq_coins
        play:
          each player: choose zq_act
        invariant "zq {{}}": zq_var == __import__
    """
    state = bailli.load(write("zq.rules", text), backend="python").start()
    assert state.why_not("zq_act __import__") == "zq {0.__class__} %s"
    state.play("zq_act zq_other")
    assert any("zq {0.__class__} %s" in line for line in state.log())
    assert len(sources) >= 3 and not re.search("zq|__import__", "".join(sources))


def test_a_deep_check_writes_no_control_code_to_the_terminal_or_its_file(cli, write):
    nasty = "\x1b[2J\x9b2J\x07\u202e"
    text = f'{GAME}var n: number\ninvariant "{nasty}": n > 0\naction rest: nothing # {nasty}'
    status, out, err = cli("check", write("trial.rules", text), "--deep")
    assert status == 1 and "E1003" in out and "2J" in out
    assert not STEERING.search(out + err + Path("trial_invariant.play").read_text(encoding="utf-8"))

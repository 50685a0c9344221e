"""The commands `list`, `check`, `run`, `test` and `perft`."""

import contextlib
import json
import os
import re
from pathlib import Path

import pytest

import bailli
from bailli.core.shipped import shipped_games
from tests.support import BAZAAR, python

BROKEN = 'game broken "Broken"\nplayers 2\nresource wood\nplay:\n  each player: gain 1 wod\n'
WHOLE_GAME = """
    game bazaar
    players ann, bob
    option days = 1
    chance: pick fig
    ann: buy 1
    bob: dream
    bob: pick 2
    ann: leave
    bob: leave
    """
MIXED = """
    game bazaar
    scenario "holds":
      expect day == 1
    scenario "fails":
      expect day == 2
    scenario "holds too":
      expect p1 to move
    """
DIAGNOSTIC_KEYS = {"file", "line", "column", "severity", "code", "message", "hint"}
LOCATED = re.compile(r"^.+:\d+:\d+: error\[E\d{4}\]: ", re.MULTILINE)


def document(outcome, status=0):
    assert (outcome.status, outcome.err) == (status, "")
    return json.loads(outcome.out)


class TestUsage:
    def test_version(self, cli):
        assert cli("--version") == (0, f"bailli {bailli.__version__}\n", "")

    def test_help_names_each_command(self, cli):
        for command in ("list", "check", "run", "test", "perft"):
            assert command in cli("--help").out
            assert cli(command, "-h").status == 0

    @pytest.mark.parametrize(
        "line",
        [
            "chek hamlet", "check", "run", "test", "perft hamlet", "list hamlet", "check hamlet --fast",
            "perft hamlet two", "perft hamlet -- -1", "perft hamlet 99999999999", "perft hamlet 1 --players two",
            "check hamlet --option rounds", "perft hamlet 1 --option =2", "test hamlet --option rounds --json",
            "run game.play --language de", "run game.play game.play",
        ],
    )  # fmt: skip
    def test_wrong_usage_exits_with_2(self, cli, script, line):
        script(WHOLE_GAME)
        outcome = cli(*line.split())
        assert (outcome.status, outcome.out) == (2, "")
        assert "Usage" in outcome.err


class TestList:
    def test_json(self, cli):
        games = document(cli("list", "--json"))
        assert [game["name"] for game in games] == sorted(shipped_games())
        by_name = {game["name"]: (game["title"], game["players"]) for game in games}
        assert by_name["caylus"] == ("Caylus", [2, 5])
        assert by_name["tic_tac_toe"] == ("Tic-tac-toe", [2, 2])

    def test_text(self, cli):
        status, out, _ = cli("list")
        assert status == 0
        assert re.search(r"^caylus +Caylus +2 to 5 players", out, re.MULTILINE)
        assert re.search(r"^kuhn_poker +Kuhn poker +2 players", out, re.MULTILINE)


class TestCheck:
    def test_a_sound_game(self, cli):
        assert cli("check", "tic_tac_toe") == (0, "tic_tac_toe: no problems found\n", "")
        assert document(cli("check", "tic_tac_toe", "--json")) == {"diagnostics": []}

    def test_one_faulty_game_among_several(self, cli, write, snapshot):
        outcome = cli("check", write("broken.rules", BROKEN), "tic_tac_toe")
        assert outcome.status == 1
        assert outcome.out == snapshot

    def test_json(self, cli, write):
        (found,) = document(cli("check", write("broken.rules", BROKEN), "--json"), 1)["diagnostics"]
        assert found.keys() >= DIAGNOSTIC_KEYS
        assert [found[key] for key in ("file", "line", "column", "severity")] == ["broken.rules", 5, 23, "error"]

    def test_warnings_alone_exit_with_0(self, cli, write):
        rules = 'game a "A"\nplayers 2\nboard town: graph\ntown x\ntown y\ntown z\nlink x -- y\nplay: nothing\n'
        found = document(cli("check", write("a.rules", rules), "--json"))["diagnostics"]
        assert [diagnostic["severity"] for diagnostic in found] == ["warning"]
        assert [warning.code for warning in bailli.load("a.rules").warnings] == [found[0]["code"]]

    def test_every_player_count_is_checked_unless_one_is_given(self, cli, write):
        write("a.rules", 'game a "A"\nplayers 2 to 4\nvar n: number = 6 / (count(players) - 3)\nplay: nothing\n')
        assert "this is with 3 players" in cli("check", "a.rules").out
        assert [cli("check", "a.rules", "--players", n).status for n in (2, 3, 4, 5)] == [0, 1, 0, 1]

    def test_options_are_checked(self, cli):
        assert [cli("check", BAZAAR, "--option", f"days={n}").status for n in (5, 6)] == [0, 1]


class TestPerft:
    def test_text_and_json(self, cli):
        assert cli("perft", "tic_tac_toe", 2).out.split() == ["1", "9", "2", "72"]
        assert document(cli("perft", "kuhn_poker", 6, "--json"))["counts"] == [3, 6, 12, 24, 12, 0]
        assert document(cli("perft", "tic_tac_toe", 0, "--json"))["counts"] == []

    def test_players_and_options(self, cli, write):
        rules = """
            game a "A"
            players 1 to 3
            option faces: 1 to 9 = 2
            option dice: 1 to 9 = 1
            play:
              each player: pick n from 1 to faces * dice
            """
        write("a.rules", rules)
        assert document(cli("perft", "a.rules", 2, "--json"))["counts"] == [2, 0]
        flags = ["--players", 2, "--option", "faces=3", "--option", " dice = 2 ", "--json"]
        assert document(cli("perft", "a.rules", 2, *flags))["counts"] == [6, 36]


class TestRun:
    @pytest.mark.parametrize("language", ["en", "fr"])
    def test_tells_the_game(self, cli, script, snapshot, language):
        status, out, err = cli("run", script(WHOLE_GAME), "--language", language)
        assert (status, err) == (0, "")
        assert out == snapshot

    def test_json(self, cli, script):
        result = document(cli("run", script(WHOLE_GAME), "--json"))
        assert [result[key] for key in ("over", "scores", "ranks", "moves")] == [True, [2, 0], [1, 2], 6]

    def test_an_unfinished_game_is_no_fault(self, cli, script):
        assert document(cli("run", script("game bazaar\np1: leave"), "--json"))["over"] is False
        assert "The game is not over." in cli("run", "game.play").out

    def test_a_shared_first_place(self, cli, script):
        assert "p1, p2 and p3 share first place." in cli("run", script("game bazaar\nplayers 3\nautoplay last")).out

    def test_a_failure_comes_after_the_story_so_far(self, cli, script):
        status, out, err = cli("run", script("game bazaar\np1: buy 1\np1: leave"))
        assert status == 1
        assert "p1: buy 1" in out
        assert err.startswith("game.play:3:1: error[E0802]: ")

    def test_scenarios_are_chosen_by_title(self, cli, script):
        assert cli("run", script(MIXED)).status == 1
        result = document(cli("run", "game.play", "--scenario", "holds", "--json"))
        assert [scenario["title"] for scenario in result["scenarios"]] == ["holds", "holds too"]
        status, _, err = cli("run", "game.play", "--scenario", "missing")
        assert status == 1
        assert '"holds", "fails" and "holds too"' in err

    def test_players_fill_in_and_options_override(self, cli, script):
        script("game bazaar\noption days = 1\nexpect count(players) == 4 and days == 3")
        assert cli("run", "game.play", "--players", 4, "--option", "days=3").status == 0
        assert cli("test", "game.play", "--players", 4, "--option", "days=3").status == 0
        assert cli("test", "game.play", "--players", 4).status == 1

    @pytest.mark.parametrize("players", [3, 0])
    def test_players_may_not_contradict_the_file(self, cli, script, players):
        status, _, err = cli("run", script(WHOLE_GAME), "--players", players)
        assert status == 1
        assert "this playthrough is for 2 players" in err


class TestTest:
    def test_a_failure_does_not_stop_the_rest(self, cli, script, snapshot):
        status, out, _ = cli("test", script(MIXED))
        assert status == 1
        assert out == snapshot

    def test_json(self, cli, script):
        result = document(cli("test", script(MIXED), script(WHOLE_GAME, "whole.play"), "--json"), 1)
        assert (result["passed"], result["failed"]) == (3, 1)
        (failure,) = result["failures"]
        assert (failure["file"], failure["scenario"], failure["diagnostics"][0]["line"]) == ("game.play", "fails", 5)

    def test_folders_are_searched_once_and_hidden_ones_left_out(self, cli, script):
        script(WHOLE_GAME)
        script(WHOLE_GAME, "scenarios/more.play")
        script("not a playthrough", ".venv/stray.play")
        assert cli("test", ".", "game.play") == (0, "2 passed, 0 failed\n", "")
        assert cli("test", ".", "./game.play", os.path.abspath("scenarios")).out == "2 passed, 0 failed\n"

    def test_a_shipped_game_by_name(self, cli, write):
        result = document(cli("test", "hamlet", "--json"))
        assert result["passed"] >= 4

    def test_a_fault_in_the_rules_is_shown_once(self, cli, write):
        write("broken.rules", BROKEN)
        out = cli("test", write("game.play", MIXED.replace("bazaar", "broken"))).out
        assert out.count("error[E0201]") == 1
        assert out.endswith("0 passed, 3 failed\n")


BAD_FILES = {
    "missing": lambda path: None,
    "empty": lambda path: path.write_bytes(b""),
    "binary": lambda path: path.write_bytes(bytes(range(256)) * 4),
    "prose": lambda path: path.write_text("Once upon a time,\n\tthere was a game (\n"),
    "folder": Path.mkdir,
    "pipe": os.mkfifo,
    "loop of links": lambda path: path.symlink_to(path.name),
    "too large": lambda path: path.write_bytes(b"#" * 20_000_001),
}


@pytest.mark.parametrize("kind", BAD_FILES)
@pytest.mark.parametrize("line", ["check bad.rules", "perft bad.rules 1", "run bad.play", "test bad.play"])
def test_a_bad_file_gets_a_located_error(cli, write, kind, line):
    name = line.split()[1]
    BAD_FILES[kind](Path(name))
    status, out, err = cli(*line.split())
    assert status == 1
    assert LOCATED.search(out + err).group().startswith(name)
    result = document(cli(*line.split(), "--json"), 1)
    assert all(found.keys() >= DIAGNOSTIC_KEYS for found in result.get("failures", [result])[0]["diagnostics"])


@pytest.mark.parametrize("line", ["check bazaar.rules", "perft bazaar.rules 1", "run game.play", "test game.play"])
@pytest.mark.parametrize("flag", ["--players=9", "--option=weeks=1", "--option=days=(", "--with=nowhere"])
def test_a_bad_setting_exits_with_1(cli, script, line, flag):
    script("game bazaar")
    assert "error" in json.dumps(document(cli(*line.split(), flag, "--json"), 1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_from_windows_are_read(cli, script, encoding):
    expected = cli("run", script(WHOLE_GAME.replace("ann", "zoé")), "--language", "fr")
    for file in map(Path, ("game.play", "bazaar.rules")):
        file.write_text(file.read_text(encoding="utf-8").rstrip(), encoding=encoding, newline="\r\n")
    assert "zoé : achète 1" in expected.out
    status, out, err = cli("run", "game.play", "--language", "fr")
    assert (status, out) == expected[:2] and bool(err) == (encoding == "cp1252")


NASTY = "\x1b]0;x\x07\x1b[2J\x9b\x08\u202e[red]"
STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.fixture
def nasty(write):
    rules = f"""
        game nasty "{NASTY}"
        players 1
        kind thing
        thing vase "{NASTY}"
        action never: require no else "{NASTY}"
        action wait: say "{NASTY} {{vase}}"
        play:
          each player: choose never, wait
        """
    write("nasty.rules", rules)
    write("good.play", f'game nasty\nscenario "{NASTY}":\n  p1: wait\n')
    write("refused.play", f'game nasty\nscenario "{NASTY}":\n  p1: never # {NASTY}\n')
    write(f"{NASTY}.rules", f"game {NASTY}\n")


@pytest.mark.parametrize(
    "arguments",
    [
        ("run", "good.play"),
        ("run", "good.play", "--json"),
        ("run", "good.play", "--scenario", f"no {NASTY}"),
        ("run", "refused.play"),
        ("test", "refused.play"),
        ("test", "refused.play", "--json"),
        ("test", NASTY),
        ("check", f"{NASTY}.rules"),
        ("check", "nasty.rules", "--option", f"{NASTY}=1"),
        ("check", "nasty.rules", "--option", NASTY),
        ("check", "nasty.rules", "--\x1b[2J"),
        ("perft", "nasty.rules", "1", "\x1b[2J"),
        (NASTY,),
    ],
    ids=lambda arguments: " ".join(arguments).replace(NASTY, "NASTY"),
)
def test_control_codes_never_reach_the_terminal(cli, nasty, arguments):
    _, out, err = cli(*arguments)
    assert "2J" in out + err
    assert not STEERING.search(out + err)


def test_a_real_terminal_gets_colour_but_no_users_codes_or_markup(nasty):
    reader, terminal = os.openpty()
    done = python("-m", "bailli", "run", "good.play", stdout=terminal, env={"TERM": "xterm", "NO_COLOR": ""})
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # Linux's way to say that the other end is closed
        while chunk := os.read(reader, 4096):
            shown += chunk
    os.close(reader)
    plain, styles = re.subn(r"\x1b\[[\d;]*m", "", shown.decode())
    assert (done.returncode, done.stderr) == (0, "")
    assert styles
    assert plain.count("[red]") == 4
    assert not STEERING.search(plain.replace("\r\n", "\n"))


@pytest.mark.parametrize("depth", [1, 5000], ids=["at exit", "while printing"])
def test_a_closed_pipe_is_quiet(depth):
    reader, writer = os.pipe()
    os.close(reader)
    done = python("-m", "bailli", "perft", "kuhn_poker", depth, "--json", stdout=writer, env={"PYTHONUNBUFFERED": ""})
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.parametrize("line", ["list", "--help", "graph pig", "check no.rules --json", "play pig"])
def test_a_full_disk_gives_one_line(line, tmp_path):
    with open("/dev/full", "w") as full:
        done = python("-m", "bailli", *line.split(), stdout=full, input="quit\n", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "error: cannot write to standard output: no space left on device\n")


def test_a_closed_output_gives_one_line():
    done = python("-m", "bailli", "list", preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (1, "error: cannot write to standard output: it is closed\n")


def test_a_terminal_without_accents_is_no_obstacle(script):
    done = python("-m", "bailli", "run", script(WHOLE_GAME), "--language", "fr", env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "March\\xe9" in done.stdout

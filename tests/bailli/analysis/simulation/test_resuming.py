"""Ctrl-C, crashes and `--resume`."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bailli.bots import specs
from tests.support import ROOT

FICKLE = "simulate", "fickle.rules", "--most-decisions", 9, "--most-saved", 3


def wait_for_batches(process):
    while process.poll() is None and not (Path("j").exists() and Path("j").read_text().count("\n") > 3):
        time.sleep(0.02)


def test_a_study_goes_on_from_a_file_that_a_crash_cut(study):
    study(*FICKLE, "--games", 40, "--resume", "j", status=1)
    Path("j").write_bytes(Path("j").read_bytes()[:-20])
    whole = study(*FICKLE, "--games", 90, "--rows", "whole.csv", status=1)
    assert study(*FICKLE, "--games", 90, "--resume", "j", "--rows", "resumed.csv", status=1) == whole
    assert Path("resumed.csv").read_bytes() == Path("whole.csv").read_bytes()

    finished = Path("j").read_bytes()
    assert study(*FICKLE, "--games", 90, "--resume", "j", status=1) == whole
    assert Path("j").read_bytes() == finished


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["--seed", 1], "differs in its seed"),
        (["--option", "bonus=1"], "differs in its options"),
        (["--with", "dice_again.rules"], "differs in its rules"),
        (["--bots", "first", "--no-occupants"], "differs in its bots"),
        (["--games", 5], "more than 5 games"),
    ],
)
def test_another_study_is_not_mixed_in(study, cli, change, message):
    arguments = "simulate", "dice.rules", "--games", 10, "--resume", "j"
    study(*arguments)
    before, outcome = Path("j").read_bytes(), cli(*arguments, *change)
    assert outcome.status == 1 and message in outcome.err
    assert Path("j").read_bytes() == before


def test_a_batch_is_never_counted_twice(study, cli):
    arguments = "simulate", "dice.rules", "--games", 10, "--resume", "j"
    study(*arguments)
    header, first, *rest = Path("j").read_text().splitlines(keepends=True)
    Path("j").write_text("".join([header, first, first, *rest]))
    assert cli(*arguments).err.startswith("j:3:1: error[E0100]: j is damaged")


def test_ctrl_c_reports_what_is_done(study):
    arguments = ["simulate", "dice.rules", "--resume", "j", "--backend", "python"]
    command = [sys.executable, "-m", "bailli", *arguments, "--games", "1000000000", "--jobs", "2", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell ignores Ctrl-C in its background jobs, and the command would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            signal.signal(signal.SIGINT, before)
            wait_for_batches(process)
            os.killpg(process.pid, signal.SIGINT)  # to its workers too, as a terminal does
            out, err = process.communicate(timeout=120)
        finally:
            process.kill()
    done = json.loads(out)
    assert process.returncode == 130
    assert err == f"Stopped after {done['games']:,} of 1,000,000,000 games. Run the same command to go on.\n"
    assert done["wins"] == study("simulate", "dice.rules", "--games", done["games"])["wins"]
    more = done["games"] + 10
    assert study(*arguments, "--games", more) == study("simulate", "dice.rules", "--games", more)


def test_a_killed_run_leaves_only_its_resume_file_and_lock_and_goes_on(study):
    arguments = ["simulate", "dice.rules", "--resume", "j", "--rows", "r.csv", "--backend", "python", "--jobs", "1"]
    before = set(Path().iterdir())
    with subprocess.Popen([sys.executable, "-m", "bailli", *arguments, "--games", "1000000000"]) as process:
        wait_for_batches(process)
        process.kill()
    assert set(Path().iterdir()) - before == {Path("j"), Path(".j.lock")}
    # The last line may be cut short.
    games = sum(json.loads(line)["games"] for line in Path("j").read_text().split("\n")[1:-1]) + 10
    assert study(*arguments, "--games", games) == study("simulate", "dice.rules", "--games", games, "--rows", "s.csv")
    assert Path("r.csv").read_bytes() == Path("s.csv").read_bytes()
    assert not Path(".j.lock").exists()


def test_a_worker_that_dies_is_an_error_not_a_hang(cli, write, monkeypatch):
    write(
        "doomed_bot.py",
        """
        import os
        class Bot:
            def __init__(self, game, seed): pass
            def choose(self, turn): os._exit(1)
        """,
    )
    monkeypatch.syspath_prepend(Path.cwd())
    outcome = cli("simulate", "dice.rules", "--bots", "doomed_bot:Bot", "--jobs", 2)
    assert outcome.status == 1 and "a worker process died" in outcome.err


def changed_characters(data, step):
    """Each is one slip of the finger, in a digit, a letter or a sign. The last newline only marks a whole line."""
    for place in range(0, len(data) - 1, step):
        yield place, data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


def test_one_changed_character_is_always_noticed(study, cli):
    arguments = "simulate", "dice.rules", "--games", 3, "--resume", "j", "--jobs", 1
    study(*arguments)
    for place, damaged in changed_characters(Path("j").read_bytes(), 53):
        Path("j").write_bytes(damaged)
        outcome = cli(*arguments)
        assert (outcome.status, "j is damaged" in outcome.err) == (1, True), place
        assert Path("j").read_bytes() == damaged


def test_a_file_with_no_checksums_is_never_a_traceback(cli, write):
    stored = (ROOT / "tests/release/5c7505f/studies/hamlet_winter.resume").read_bytes()
    statuses = []
    for _, damaged in changed_characters(stored, 131):
        Path("j").write_bytes(damaged)
        statuses.append(cli("compare", "hamlet", "hamlet_winter", "--games", 4, "--resume", "j").status)
    assert statuses.count(1) > len(statuses) / 2


def test_a_second_run_on_one_file_is_refused(study, cli):
    arguments = ["simulate", "dice.rules", "--resume", "j", "--backend", "python", "--jobs", "1", "--games", str(10**9)]
    elsewhere = os.environ | {"TMPDIR": os.getcwd()}
    with subprocess.Popen([sys.executable, "-m", "bailli", *arguments], env=elsewhere) as process:
        try:
            wait_for_batches(process)
            second = cli(*arguments[:3], Path("j").absolute(), *arguments[4:])
        finally:
            process.kill()
    assert (second.status, "is in use by another run" in second.err) == (1, True)


def test_a_study_starts_again_if_a_built_in_bot_has_changed(study, cli, monkeypatch):
    arguments = "simulate", "dice.rules", "--bots", "first,random", "--games", 10, "--resume", "j"
    whole, before = study(*arguments), Path("j").read_bytes()
    monkeypatch.setitem(specs.REVISIONS, "first", 2)
    assert "(first), so it starts again from its seed" in cli(*arguments).err
    assert Path("j.old").read_bytes() == before != Path("j").read_bytes()
    assert (study(*arguments), cli(*arguments).err) == (whole, "")


def test_a_study_starts_again_if_a_users_bot_has_changed(study, cli, write, monkeypatch):
    bot = "class Bot:\n    def __init__(self, game, seed): pass\n    def choose(self, turn): return turn.moves[{}]\n"
    monkeypatch.syspath_prepend(Path.cwd())
    for index, said in ((0, False), (0, False), (-1, True)):
        write("changing_bot.py", bot.format(index))
        outcome = cli(
            "simulate", "dice.rules", "--bots", "changing_bot:Bot", "--games", 2, "--resume", "j", "--jobs", 1
        )
        assert (outcome.status, "starts again" in outcome.err) == (0, said)

"""A real Dask scheduler and two workers, all on loopback."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
import typer

from bailli.analysis.simulation import cluster
from bailli.cli import study_options

# Plays as `random` does. In a worker it leaves its process id, and the first worker to get far stalls in mid-batch.
BOT = """
    import os, time
    from bailli.bots.simple import RandomBot

    moves = 0

    class Bot(RandomBot):
        def choose(self, turn):
            global moves
            moves += 1
            if "ON_A_WORKER" in os.environ and moves == 20:
                try:
                    os.symlink(str(os.getpid()), "stalled")
                except FileExistsError:
                    pass
                else:
                    time.sleep(600)
            return super().choose(turn)
"""


def wait_for(condition, processes):
    for _ in range(6000):
        assert all(process.poll() is None for process in processes)
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


@pytest.fixture
def dask(write, tmp_path, monkeypatch):
    """The address, and the workers by their ids. They run in a folder that holds the bot, but no rules."""
    write("far/stalling_bot.py", BOT)
    monkeypatch.syspath_prepend(tmp_path / "far")
    environment = os.environ | {"ON_A_WORKER": "1", "PYTHONPATH": str(tmp_path / "far"), "PYTHONHASHSEED": "7"}
    processes = []

    def start(role, *arguments):
        loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *loopback, *arguments]
        with open(f"far/{len(processes)}.log", "w") as log:
            processes.append(subprocess.Popen(command, cwd="far", env=environment, stdout=log, stderr=log))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        for _ in range(2):
            start("worker", "--scheduler-file", "scheduler.json", "--no-nanny", "--nthreads=1", "--local-directory=.")
        wait_for(lambda: all("Registered to" in Path(f"far/{n}.log").read_text() for n in (1, 2)), processes)
        yield json.loads(Path("far/scheduler.json").read_text())["address"], {p.pid: p for p in processes[1:]}
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_result(dask, study, grove):
    address, workers = dask

    def kill_the_stalled_worker():
        wait_for(Path("far/stalled").is_symlink, workers.values())
        workers[int(os.readlink("far/stalled"))].kill()

    arguments = "compare", "dice.rules", "dice_again.rules", "--games", 300, "--bots", "stalling_bot:Bot,random"
    killer = threading.Thread(target=kill_the_stalled_worker, daemon=True)
    killer.start()
    remote = study(*arguments, "--scheduler", address, "--rows", "remote.csv")
    killer.join()
    assert sorted(worker.poll() is None for worker in workers.values()) == [False, True]
    assert remote == study(*arguments, "--rows", "local.csv")
    assert Path("remote.csv").read_bytes() == Path("local.csv").read_bytes()

    arguments = "simulate", "fickle.rules", "--games", 40, "--most-decisions", 9
    assert study(*arguments, "--scheduler", address, status=1) == study(*arguments, status=1)

    # The workers have neither the rules nor the bot.
    arguments = "simulate", grove, "--players", 2, "--games", 40, "--bots", "learned", "--backend", "native"
    assert study(*arguments, "--scheduler", address) == study(*arguments)


def test_an_unreachable_scheduler_is_a_clear_error(cli, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        outcome = cli("simulate", "dice.rules", "--scheduler", address, "--rows", "r.csv")
    assert (outcome.status, outcome.out) == (1, "")
    assert outcome.err.startswith(f"error: cannot reach a Dask scheduler at {address}")
    assert not Path("r.csv").exists()


def test_a_port_that_cannot_exist_is_refused():
    """The system would wrap it round to another port."""
    with pytest.raises(typer.BadParameter, match="from 1 to 65535"):
        study_options._checked_scheduler("tcp://127.0.0.1:70000")

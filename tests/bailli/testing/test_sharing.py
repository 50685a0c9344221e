"""A suite that is shared between processes says what it says in one."""

from bailli.core import processes
from bailli.testing import sharing, timed_pool

SCENARIOS = """game pig
scenario "passes":
  expect p1 to move
scenario "fails":
  players 3
  expect p2 to move
scenario "faults":
  expect 1 / p1.points == 1
scenario "faults elsewhere":
  expect     1 / p1.points == 1
scenario "warns of nothing":
  players 3
  expect count(players) == 3
"""


def test_the_results_are_the_same_and_in_order(cli, write, monkeypatch):
    path, real, shared = write("a.play", SCENARIOS), timed_pool._Worker, []
    alone = cli("test", path)
    monkeypatch.setattr(sharing, "_STEPS_A_COMPILE", 1)
    monkeypatch.setattr(processes, "cores", lambda: 2)
    monkeypatch.setattr(timed_pool, "_Worker", lambda work: shared.append(work) or real(work))
    assert (cli("test", path).out, len(shared)) == (alone.out, 2)
    assert "2 passed, 3 failed" in alone.out
    # The two expressions are compiled once, but each error has its own place.
    assert "a.play:8:10" in alone.out and "a.play:10:14" in alone.out

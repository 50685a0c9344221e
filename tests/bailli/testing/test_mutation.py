"""`test --mutate`: which changes are made, how they are judged, and how a run ends."""

import json
import multiprocessing
import os
import threading
from pathlib import Path

import pytest

import bailli
from bailli.core import processes
from bailli.core.rulebook import read_rulebook
from bailli.testing import mutation, timed_pool
from bailli.testing.changes import changes_in

SHOP = """
game shop
players 1
resource coins
action work: gain 3 coins
action buy:
  require me.coins >= 5 else "{me} needs {2 + 3}"
  lose 4 coins
play:
  repeat 2 times:
    each player: choose work, buy
invariant "modest": players[1].coins < 100
var day: number
looks:
  day: width 3
"""
WORK = "game shop\np1: work\nexpect p1.coins == 3\n"


@pytest.fixture(autouse=True)
def shop(write):
    write("shop.rules", SHOP)
    write("work.play", WORK)


def mutate(cli, *arguments):
    return json.loads(cli("test", *arguments, "--mutate", "--json").out)["mutation"]


def unnoticed(found):
    return [(change["file"], change["line"], change["change"]) for change in found["unnoticed"]]


def test_it_lists_what_no_scenario_notices_and_touches_no_file(cli):
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path().iterdir()}
    found = mutate(cli, ".")
    assert unnoticed(found) == [
        ("shop.rules", 6, "`me.coins >= 5` -> `me.coins > 5`"),
        ("shop.rules", 6, "5 -> 4"),
        ("shop.rules", 7, "4 -> 5"),
        ("shop.rules", 9, "2 -> 3"),
    ]
    assert (found["total"], found["tried"], found["noticed"]) == (5, 5, 1)
    assert before == {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path().iterdir()}


def test_scenarios_on_both_sides_of_every_number_notice_all(cli, write):
    steps = "given: p1.coins = 4\nrefuse p1: buy\ngiven: p1.coins = 5\np1: buy\nexpect p1.coins == 1\np1: work\n"
    write("buy.play", f"game shop\n{steps}expect game over\n")
    outcome = cli("test", ".", "--mutate")
    assert outcome.out == "Mutation: tried 5 of 5 changes: 5 noticed, 0 not noticed\n2 passed, 0 failed\n"
    assert outcome.status == 0


@pytest.mark.parametrize("arguments", [["tips.play"], ["work.play", "--with", "tips"]])
def test_only_a_variants_own_lines_change(cli, write, arguments):
    write("tips.rules", "variant tips of shop\nafter buy: gain 7 coins\n")
    write("tips.play", "game tips\np1: work\n")
    found = mutate(cli, *arguments)
    assert (found["total"], unnoticed(found)) == (1, [("tips.rules", 2, "7 -> 8")])


def test_a_variants_triggers_keep_their_place_after_the_bases(cli, write):
    write("shop.rules", SHOP + "kind boss\nboss ada\nafter work: me.coins = me.coins + me.coins\n")
    write("tips.rules", "variant tips of shop\nchange boss ada:\n  after work: gain 1 coins\nafter buy: gain 7 coins\n")
    assert unnoticed(mutate(cli, write("tips.play", "game tips\np1: work\nexpect p1.coins == 7\n"))) == [
        ("tips.rules", 4, "7 -> 8")
    ]


def test_a_variants_scenarios_are_evidence_for_its_base(cli, write):
    write("v/slow.rules", 'variant slow of "../shop.rules"\nresource rest\n')
    write("v/slow.play", "game slow\np1: work\np1: work\nexpect game over\n")
    assert 9 not in [line for _, line, _ in unnoticed(mutate(cli, "work.play", Path("v").resolve()))]


@pytest.mark.parametrize("is_variant", [False, True])
def test_the_cells_of_a_sheet_change(cli, write, is_variant):
    write("gems.csv", "name,worth\nopal,1\nruby,5\n")
    rules = 'kind gem:\n  worth: number\ngem from "gems.csv"\nafter work: gain opal.worth coins\n'
    name = "gems" if is_variant else "shop"
    write(f"{name}.rules", ("variant gems of shop\n" if is_variant else SHOP) + rules)
    out = cli("test", write("it.play", f"game {name}\np1: work\nexpect p1.coins == 4\n"), "--mutate").out
    assert [line for line in out.split("\n") if "csv" in line] == ["gems.csv:3, cell B3: not noticed: 5 -> 6 in: 5"]


@pytest.mark.parametrize(
    ("sheet", "cell"),
    [
        ("name;worth;Qty\nruby;2;2\n", "C2"),
        ("name,notes,times,worth\nruby,2,2,2\n", "C2"),
        ("Nombre de cartes,notes,name,worth\n2,2,ruby,2\n", "A2"),
    ],
)
def test_a_change_of_quantity_is_reported_at_its_cell(cli, write, sheet, cell):
    write("gems.csv", sheet)
    write("gems.rules", 'variant gems of shop\nkind gem:\n  worth: number\ngem from "gems.csv"\n')
    out = cli("test", write("it.play", "game gems\np1: work\n"), "--mutate").out
    assert f"gems.csv:2, cell {cell}: not noticed: times 2 -> times 3 in: 2\n" in out


def test_an_invalid_change_is_tried_the_other_way_and_else_counted_apart(cli, write):
    write("v.rules", "variant v of shop\nvar die: 1 to 6 = 6\nvar one: 1 to 1 = 1\nafter buy: gain (die + one) coins\n")
    found = mutate(cli, write("v.play", "game v\np1: work\n"))
    assert (unnoticed(found), found["invalid"], found["noticed"]) == ([("v.rules", 2, "6 -> 5")], 1, 0)


def test_rows_copies_and_the_range_of_a_move_change(write):
    rules = """
        variant v of shop
        thresholds wage:
          0 -> 10
          1 -> 20
          2 to 3 -> 30
          4+ -> 40
        kind cart
        cart barrow times 2
        zone yard: cart up to 9
        define shown = 70
        action rest(days: 50 to 60) alongside work:
          gain wage(days) coins
          say "{shown}"
    """
    changes = changes_in(read_rulebook(write("v.rules", rules)).rules)
    assert {change.words for change in changes if change.span.file == "v.rules"} == {
        *(f"{number} -> {number + 1}" for number in range(10, 70, 10)),
        "the row starts at 3, not 2",
        "the row starts at 5, not 4",
        "times 2 -> times 3",
    }


def test_a_moved_border_is_noticed_by_a_scenario_at_that_border(cli, write):
    write(
        "v.rules",
        "variant v of shop\nthresholds tip:\n  0 to 2: nothing\n  3+: end game\nafter work: do tip(me.coins)\n",
    )
    assert unnoticed(mutate(cli, write("v.play", "game v\np1: work\n"))) == [
        ("v.rules", 4, "the row starts at 4, not 3")
    ]
    assert mutate(cli, write("v.play", "game v\np1: work\nexpect game over\n"))["noticed"] == 1


def test_it_refuses_to_start_if_a_scenario_fails(cli, write):
    write("wrong.play", WORK.replace("== 3", "== 4"))
    outcome = cli("test", ".", "--mutate")
    assert (outcome.status, "No change was tried" in outcome.out, "noticed" in outcome.out) == (1, True, False)


def test_a_save_is_replayed_under_the_change(cli, write):
    write("shop.rules", SHOP.replace("gain 3", "gain 5"))
    state = bailli.load("shop.rules").start()
    for move in ("work", "buy"):
        state.play(move)
    write("saved.play", state.dump())
    assert mutate(cli, "saved.play")["noticed"] == 1  # 5 coins are no longer enough under `>`
    write("shop.rules", SHOP)
    assert "no scenario passes under the rules as they are on disk" in cli("test", "saved.play", "--mutate").out


def test_coverage_keeps_its_own_figure_beside_it(cli, write):
    write("shop.rules", SHOP + "define idle = yes\n")
    for flag in ("--coverage", "--data"):
        alone, both = (json.loads(cli("test", ".", flag, "--json", *more).out) for more in ([], ["--mutate"]))
        assert both["coverage"] == alone["coverage"]


def test_a_run_that_is_out_of_time_says_how_far_it_got(cli):
    out = cli("test", ".", "--mutate", "--seconds", 1e-9).out
    assert "tried 0 of 5 changes" in out and "a larger --seconds tries more" in out


@pytest.mark.parametrize(
    "arguments", [["--seconds", 5], ["--mutate", "--seconds", 0], ["--mutate", "--seconds", "nan"]]
)
def test_a_time_that_makes_no_sense_is_refused(cli, arguments):
    assert cli("test", ".", *arguments).status == 2


def test_ctrl_c_prints_what_was_found_and_leaves_no_process(cli, monkeypatch):
    results, others = timed_pool.results, multiprocessing.active_children()

    def interrupted(work, jobs, size, patience, goes_on):
        for count, result in enumerate(results(work, jobs, size, patience, goes_on), 1):
            yield result
            if count == 3:
                raise KeyboardInterrupt

    monkeypatch.setattr(mutation.timed_pool, "results", interrupted)
    outcome = cli("test", ".", "--mutate")
    assert (outcome.status, "tried 3 of 5" in outcome.out, "not noticed: " in outcome.out) == (130, True, True)
    assert set(multiprocessing.active_children()) <= set(others)


def test_workers_that_start_afresh_find_the_same(cli, monkeypatch):
    """As on Windows and macOS."""
    expected = unnoticed(mutate(cli, "."))
    monkeypatch.setattr(processes, "worker_context", lambda: multiprocessing.get_context("spawn"))
    assert unnoticed(mutate(cli, ".")) == expected != []


def hang_or_die(job):
    if job == "hang":
        threading.Event().wait()
    if job == "die":
        os._exit(1)
    return job.upper()


def test_a_job_that_hangs_or_dies_costs_only_itself():
    jobs = ["a", "hang", "b", "die", "c"]
    assert list(timed_pool.results(hang_or_die, jobs, 1, 1.0, lambda: True)) == [
        ("a", "A"),
        ("hang", None),
        ("b", "B"),
        ("die", None),
        ("c", "C"),
    ]


def test_the_end_of_the_budget_stops_a_job_that_hangs():
    answers = iter([True] * 5)
    assert list(timed_pool.results(hang_or_die, ["hang"], 1, 1e9, lambda: next(answers, False))) == []

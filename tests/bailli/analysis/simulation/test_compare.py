"""`compare` finds what is there, and seldom what is not."""

import csv
from pathlib import Path

from bailli.analysis.simulation import intervals
from bailli.analysis.simulation.batches import BatchRequest, Worker
from bailli.analysis.simulation.comparison import compare
from bailli.analysis.simulation.plan import Plan, Version
from bailli.core.inner_game import load_game


def changes(comparison):
    return {found["label"]: found["change"] for found in comparison["differences"] if found["changed"]}


def test_a_planted_advantage_is_found_and_measured(study):
    found = study("compare", "dice.rules", "--sweep", "bonus=0..1", "--games", 400)
    changed = changes(found["comparisons"][0])
    # One point turns each tie into a win. Throws are 1 to 3 a quarter of the time each, and 4 to 6 a twelfth.
    ties = 3 / 4**2 + 3 / 12**2
    assert changed["wins of seat p1"]["low"] < ties < changed["wins of seat p1"]["high"]
    assert changed["average score"]["value"] == 0.5
    steady = {difference["label"] for difference in found["comparisons"][0]["differences"]} - set(changed)
    assert {"decisions in a game", 'uses of "throw"', "unfinished games"} <= steady


def test_the_words_say_what_changed_and_what_is_noise(cli):
    told = " ".join(cli("compare", "dice.rules", "--sweep", "bonus=0,2", "--games", 200, "--jobs", 1).out.split())
    assert "Wins from 1st in turn order rose from" in told and "Wins from 2nd in turn order fell from" in told
    assert "of seat" not in told  # the seats are the starting positions
    assert "bonus=0: No starting position stands out" in told and "bonus=2: The starting position matters" in told
    assert "decisions in a game" in told.partition("Within noise:")[2]


def test_too_few_games_are_not_called_no_change(cli):
    assert (
        "too few games to tell" in cli("compare", "dice.rules", "--sweep", "bonus=0,9", "--games", 3, "--jobs", 1).out
    )


def test_what_a_variant_removes_is_told_once(cli, write):
    write("bare.rules", "variant bare of crown\nreplace play:\n  nothing\n")
    told = " ".join(cli("compare", "crown.rules", "bare.rules", "--games", 40, "--jobs", 1).out.split())
    assert 'No longer used at all: "take" from 3.00 and "dust" from 1.00 a game.' in told and "pebble" not in told


def test_an_unchanged_variant_plays_the_very_same_games(study, write):
    write("same.rules", "variant same of dice\n")
    found = study("compare", "dice.rules", "--with", "same.rules", "--games", 60, "--bots", "greedy,random")
    assert [version["name"] for version in found["versions"]] == ["dice", "dice+same"]
    assert {difference["change"]["value"] for difference in found["comparisons"][0]["differences"]} == {0}
    assert not changes(found["comparisons"][0])


def test_false_alarms_are_no_more_frequent_than_claimed():
    """The variant has the same odds but plays other games, so that there is noise to be fooled by."""
    versions = tuple(Version(f, load_game(f, 4, backend="python")) for f in ("dice.rules", "dice_again.rules"))
    studies, alarms, careless_alarms = 120, 0, 0
    for seed in range(studies):
        plan = Plan(versions, 60, seed=seed)
        done = Worker(plan).play(BatchRequest(range(plan.games), {"unfinished": 0, "failed": 0}))
        (comparison,) = compare(plan, done)
        alarms += any(difference.changed for difference in comparison.differences)
        paired = done.differences[0].histograms()
        careless = (intervals.difference(paired[d.measure], plan.games, 0.05) for d in comparison.differences)
        careless_alarms += any(change.excludes(0) for change in careless)
    assert alarms / studies <= 0.05
    assert careless_alarms / studies > 0.2


def test_a_sweep_plays_what_simulate_would(study):
    found = study("compare", "dice.rules", "--sweep", "bonus=0..4:2", "--games", 40, "--rows", "r.csv")
    assert [version["options"] for version in found["versions"]] == [{"bonus": 0}, {"bonus": 2}, {"bonus": 4}]
    alone = study("simulate", "dice.rules", "--option", "bonus=4", "--games", 40)
    assert found["versions"][2] | {"name": "dice"} == alone
    rows = list(csv.DictReader(Path("r.csv").read_text().splitlines()))
    assert [int(b["score_p1"]) - int(a["score_p1"]) for a, b in zip(rows[::3], rows[2::3], strict=True)] == [4] * 40


def test_a_variant_that_never_ends_is_a_change_not_a_draw(study, write):
    write("endless.rules", "variant endless of dice\nreplace play:\n  take turns: choose throw\n")
    found = study("compare", "dice.rules", "endless.rules", "--games", 30, "--most-decisions", 10, "--most-saved", 1)
    assert list(changes(found["comparisons"][0])) == ["unfinished games"]
    assert changes(found["comparisons"][0])["unfinished games"]["high"] == 1
    assert (found["comparisons"][0]["pairs"], found["versions"][1]["ties"]) == (0, 0)

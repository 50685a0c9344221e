"""The designer's questions. tests/data/grove.rules works its own answers out."""

import json
from pathlib import Path

import pytest

import bailli
from bailli.analysis.simulation.intervals import Estimate, Rate
from bailli.analysis.simulation.trust import Trust, is_beyond_training, widened
from tests.support import played

# Each player in turn: a toll of 1, then a stall or the well. A bell may end it early; the scoring doubles the water.
FAIR = """
    game fair
    players 2
    signed resource points
    resource water
    var round: number = 0
    var rang: flag = no
    kind stall:
      use: effect
    stall bakery:
      use: gain 4 points
    stall smithy "old smithy":
      use:
        choose:
          forge: gain 6 points
    action visit(s: stall): do s.use
    action draw_water: gain 1 water
    action ring: rang = yes
    action give_up: end game won by next(me)
    phase toll:
      each player: lose 1 points
    phase market:
      each player: choose visit, draw_water, ring, give_up
    define is_over = rang or round == 3
    setup:
      each player: gain 10 points
    play:
      repeat until is_over:
        round += 1
        do toll, market
    scoring:
      each player: gain (2 * me.water) points
    rank by me.points
"""
# p1 is far ahead at half time in the first, and loses by giving up.
GAMES = {
    "a.play": ["visit smithy", "forge", "draw_water", "visit bakery", "draw_water", "give_up"],
    "b.play": ["visit bakery", "ring"],
    "c.play": ["visit bakery", *["draw_water"] * 5],
    "d.play": ["ring", "visit smithy", "forge"],
}


@pytest.fixture
def saves(write):
    game = bailli.load(write("fair.rules", FAIR), ["Ann", "Bob"])
    for name, moves in GAMES.items():
        write(f"saves/{name}", played(game.start(), *moves).dump())
    return game


def means(sources):
    return {each["source"]: each["mean"] for each in sources}


def test_saved_games_tell_their_length_endings_and_points(study, saves):
    found = study("simulate", "fair.rules", "--saves", "saves", "--measure", "me.water", "--measure", "rang")
    assert (found["games"], found["wins"], found["trust"]["players"]) == (4, [2, 2], "saves")
    assert {each["name"]: each["times"]["value"] for each in found["story"]["phases"]} == {"toll": 2, "market": 2}
    assert found["story"]["turns"]["value"] == (5 + 2 + 6 + 2) / 4
    assert {each["ending"]: each["rate"]["value"] for each in found["story"]["endings"]} == {
        "rang": 0.5,
        "round == 3": 0.25,
        "end game won by next(me), in give up (line 18)": 0.25,
    }
    assert means(found["score_sources"]) == {
        "setup: gain 10 points": 10,
        "toll": -2,
        "scoring: gain (2 * me.water) points": 14 / 8,
        "the effect of bakery": 12 / 8,
        "forge (old smithy)": 12 / 8,
    }
    assert means(found["story"]["points_by_phase"]) == {"setup": 10, "toll": -2, "market": 3, "scoring": 14 / 8}
    assert means(found["story"]["points_by_member"]) == {"": 8 + 14 / 8, "bakery": 1.5, "old smithy": 1.5}
    assert {text: own["mean"]["value"] for text, own in found["measures"].items()} == {"me.water": 7 / 8, "rang": 0.5}


def test_who_led_at_half_time_and_who_came_back(study, saves):
    (half,) = [
        each
        for each in study("simulate", "fair.rules", "--saves", "saves")["story"]["leads"]
        if each["share_played"] == 0.5
    ]
    assert (half["leader_win_rate"]["value"], half["last_win_rate"]["value"]) == (2 / 3, 1 / 3)


def test_each_file_that_is_not_counted_is_named_with_its_reason(cli, write, saves):
    write("saves/half.play", played(saves.start(), "draw_water").dump())
    write("saves/old/broken.PLAY", "game fair\nAnn: fly\n")
    write("saves/old/a.play", Path("saves/a.play").read_text(encoding="utf-8"))
    write("saves/set.play", "game fair\ngiven: round = 2\n")
    write("saves/other.play", bailli.load("pig").start().dump())
    write("fair.rules", FAIR.replace("gain 4 points", "gain 5 points"))
    write("saves/edited.play", played(bailli.load("fair.rules").start(), "give_up").dump())
    write("fair.rules", FAIR.replace("old smithy", "forge"))
    outcome = cli("simulate", "fair.rules", "--saves", "saves", "--json")
    found = json.loads(outcome.out)
    assert (outcome.status, found["finished"], found["unfinished"], found["saved"]) == (0, 4, 1, [])
    reasons = {Path(each["file"]).name: each["reason"] for each in found["left_out"]}
    assert reasons.keys() == {"broken.PLAY", "set.play", "other.play", "edited.play", "a.play"}
    assert reasons["a.play"] == f"it is a copy of {Path('saves/a.play')}"
    assert "other rules" in reasons["edited.play"] and "a game of pig" in reasons["other.play"]
    assert found["findings"] == []
    assert "Left out: 5 files" in cli("simulate", "fair.rules", "--saves", "saves", "--report", "saves.html").out
    report = Path("saves.html").read_text(encoding="utf-8")
    assert "These are saved games" in report and "leave out 1 game that did not reach the end" in report


def test_a_folder_with_no_game_is_an_error(cli, write, saves):
    write("empty/notes.txt", "")
    for folder, problem in (("empty", "holds no saved game of fair"), ("nowhere", "is not a folder")):
        outcome = cli("simulate", "fair.rules", "--saves", folder)
        assert outcome.status == 1 and problem in outcome.err
    assert cli("simulate", "fair.rules", "--saves", "saves", "--bots", "mcts").status == 2


def test_the_sources_add_up_to_the_score_of_all_games_and_a_constant_one_stays_exact(study, saves):
    found = study("simulate", "fair.rules", "--games", 700)
    assert found["story"]["games"] < found["finished"]
    for sources in (found["score_sources"], found["story"]["points_by_phase"], found["story"]["points_by_member"]):
        assert sum(means(sources).values()) == pytest.approx(found["scores"]["mean"]["value"])
    assert means(found["score_sources"])["setup: gain 10 points"] == pytest.approx(10)


def test_a_score_that_is_worked_out_is_credited_to_what_changed_it(study, write):
    rules = "game sums\nplayers 1\nvar n: number = 2\naction add: n += 1\n"
    rules += "play:\n  repeat 2 times:\n    each player: choose add\nrank by n * n\n"
    assert means(study("simulate", write("sums.rules", rules), "--games", 3)["score_sources"]) == {
        "from the start": 4,
        "add": 12,
    }


@pytest.mark.parametrize(
    ("measure", "problem"), [("watter", "did you mean `water`"), ("bakery", "a measure is a number or a condition")]
)
def test_a_wrong_measure_is_refused_before_any_game(cli, saves, measure, problem):
    outcome = cli("simulate", "fair.rules", "--measure", measure)
    assert outcome.status == 1 and problem in outcome.err and not outcome.out


def test_measures_are_compared_and_belong_to_a_resumed_study(cli, study):
    found = study("compare", "dice.rules", "--sweep", "bonus=0,5", "--games", 60, "--measure", "p1.points - p2.points")
    (own,) = [each for each in found["comparisons"][0]["differences"] if each["measure"][0] == "measure"]
    assert own["changed"] and own["change"]["value"] == 5
    study("simulate", "dice.rules", "--games", 5, "--resume", "r", "--measure", "p1.points")
    assert "differs in its measures" in cli("simulate", "dice.rules", "--games", 9, "--resume", "r").err


def test_random_play_says_first_that_it_shows_nothing_of_strategy(cli, study):
    lines = cli("simulate", "crown.rules", "--games", 20, "--jobs", 1).out.splitlines()
    assert lines[2] == "How far to trust this" and "Random play shows nothing about strategy" in lines[3]
    assert "  Nobody used relic." in lines[:7]
    assert study("simulate", "crown.rules", "--games", 20)["never_used"] == ["relic"]


def test_a_searching_bot_is_measured_against_weaker_ones(study, grove):
    found = study("simulate", grove, "--players", 2, "--bots", "greedy", "--games", 40)
    (yardstick,) = found["trust"]["yardsticks"]
    assert (yardstick["rival"], yardstick["games"]) == ("random", 40) and yardstick["win_rate"]["value"] > 0.6
    assert yardstick["mean_score"]["low"] < 35.5 < yardstick["mean_score"]["high"]


def test_what_a_variant_adds_has_not_risen(cli, study, write):
    write("rest.rules", "variant rest of dice\naction rest alongside throw: nothing\n")
    (new,) = [d for d in study("compare", "dice.rules", "rest.rules")["comparisons"][0]["differences"] if d["is_new"]]
    assert new["measure"] == ["action", "rest"] and not new["changed"]
    out = cli("compare", "dice.rules", "rest.rules", "--jobs", 1, "--games", 400).out
    assert "rose from 0" not in out and 'What is new is used: "rest"' in out


LEARNED = ["--players", 2, "--bots", "learned", "--backend", "native"]


def test_worth_is_what_forbidding_costs_and_the_findings_follow_from_it(study, grove):
    found = study("simulate", grove, *LEARNED, "--games", 240)
    worth = {each["member"]: each["lead_gained"]["value"] for each in found["worth"]}
    assert [worth[name] for name in ("melon", "apple", "pear")] == pytest.approx([19, 2, 1], abs=0.6)
    first, second = found["findings"]
    assert (first["kind"], first["names"], second["kind"]) == ("too strong", ["melon"], "never worth taking")
    assert "sloe" in second["names"] and found["stalls"] == []
    assert found["trust"]["runs_agree"] and len(found["trust"]["scores_by_run"]) == 3


def test_learned_plays_the_same_games_in_native_code_as_seat_by_seat_and_with_any_jobs(study, grove):
    native = study("simulate", grove, *LEARNED, "--games", 40, "--rows", "native.csv")
    assert study("simulate", grove, *LEARNED, "--games", 40, "--jobs", 2) == native
    plain = study("simulate", grove, *LEARNED[:-2], "--games", 40, "--rows", "python.csv")
    assert Path("native.csv").read_text() == Path("python.csv").read_text()
    assert plain["members"] == native["members"] and (plain["was_probed"], native["was_probed"]) == (False, True)


def test_a_resumed_study_keeps_its_runs_apart_and_starts_again_with_a_new_bot(cli, study, grove):
    whole = study("simulate", grove, *LEARNED, "--games", 60)
    study("simulate", grove, *LEARNED, "--games", 25, "--resume", "r")
    assert study("simulate", grove, *LEARNED, "--games", 60, "--resume", "r") == whole
    cli("train", grove, "--players", 2, "--games", 60)
    assert "their training" in cli("simulate", grove, *LEARNED, "--games", 61, "--resume", "r", "--jobs", 1).err


@pytest.mark.parametrize(
    ("ends", "by_one"), [("all(p.is_done for p in players)", True), ("any(p.is_done for p in players)", False)]
)
def test_a_way_to_stall_is_found_though_no_bot_takes_it(study, write, quick_training, ends, by_one):
    rules = f"""
        game dither
        players 2
        signed resource points
        each player has:
          var is_done: flag = no
        action hesitate: lose 1 points
        action finish: me.is_done = yes
        play:
          take turns where not me.is_done until {ends}: choose hesitate, finish
        rank by me.points
    """
    found = study("simulate", write("dither.rules", rules), *LEARNED, "--games", 40)
    assert found["unfinished"] == 0 and (found["findings"][0]["kind"], found["findings"][0]["names"]) == (
        "stall",
        ["hesitate"],
    )
    assert found["findings"][0]["text"].startswith("One player can" if by_one else "Together, the players can")


def test_a_stall_of_several_actions_is_found(study, write, quick_training):
    """Whoever only likes to lend, or only to reclaim, soon stops instead, since that scores."""
    rules = """
        game loans
        players 1
        resource points
        var is_lent: flag = no
        action lend: is_lent = yes
        action reclaim: is_lent = no
        action stop:
          gain 5 points
          end game
        play:
          take turns:
            choose lend, stop
            choose reclaim, stop
        rank by me.points
    """
    found = study("simulate", write("loans.rules", rules), *LEARNED[2:], "--games", 40)
    assert found["findings"][0]["names"] == ["lend", "reclaim"]
    assert 'by repeating "lend" and "reclaim"' in found["findings"][0]["text"]


def test_a_strategy_is_played_off_against_free_play(cli, study, grove):
    asked = ["compare", grove, "--players", 2, "--strategy", "modest", "--strategy", "keen", "--games", 900]
    modest, keen = study(*asked, "--backend", "native")["strategies"]
    assert (modest["verdict"], modest["win_rate"]["value"], keen["verdict"]) == ("weaker", 0, "viable")
    assert modest["mean_score"]["value"] == pytest.approx(16.5, abs=0.6)
    again = cli(*asked, "--games", 30, "--jobs", 1, "--report", "s.html")
    assert "Both sides have trained with it" in " ".join(again.out.split()) and not again.err
    assert "Members and stalls were not examined" in again.out
    assert "Wins of the player under test" in Path("s.html").read_text(encoding="utf-8")


def test_a_strategy_beats_bots_that_do_not_know_it(study, grove):
    (keen,) = study("compare", grove, "--players", 2, "--strategy", "keen", "--bots", "random", "--games", 200)[
        "strategies"
    ]
    assert keen["verdict"] == "stronger" and keen["text"].endswith("The bots have not adapted to it.")


def test_a_sweep_of_a_field_names_the_fair_value(cli, study, grove):
    asked = ["compare", grove, "--players", 2, "--sweep", "melon.worth=-4,3,20", "--games", 200]
    found = study(*asked, "--backend", "native")
    assert [each["verdict"] for each in found["fair_price"]["prices"]] == ["unused", "fair", "decides"]
    assert found["fair_price"]["best"] == "3"
    assert [each["scores"]["mean"]["value"] for each in found["versions"]] == pytest.approx([16.5, 18.5, 35.5], abs=0.7)
    assert "A fair `melon.worth` is 3" in cli(*asked, "--jobs", 1, "--report", "s.html").out
    assert "Used, or deciding?" in Path("s.html").read_text(encoding="utf-8")
    assert study(*asked, "--bots", "random")["fair_price"]["best"] is None


@pytest.mark.parametrize(
    ("arguments", "status", "problem"),
    [
        (["--sweep", "mellon.worth=1,2"], 1, "did you mean `melon`"),
        (["--sweep", "melon.wroth=1,2"], 1, "did you mean `worth`"),
        (["--sweep", "melon.worth=1,yes"], 1, "change fruit melon: worth = yes"),
        (["--strategy", "modets"], 2, "did you mean `modest`"),
        (["--strategy", "modest", "--sweep", "melon.worth=1,2"], 2, "no sweep"),
    ],
)
def test_a_wrong_question_is_refused_before_any_training(cli, grove, arguments, status, problem):
    outcome = cli("compare", grove, *arguments)
    assert outcome.status == status and problem in outcome.err and "trained" not in outcome.err


def test_an_interval_widens_only_by_what_the_runs_differ_beyond_luck():
    """With runs at 10, 20 and 30 and no luck, Student's interval for their mean is 20 ± 4.3 * 10 / √3."""
    pooled = Estimate(20, 19, 21)
    assert widened(pooled, [Estimate(value, value - 4, value + 4) for value in (19, 20, 21)]) == pooled
    wide = widened(Estimate(20, 20, 20), [Estimate(value, value, value) for value in (10, 20, 30)])
    assert (wide.low, wide.high) == pytest.approx((20 - 24.83, 20 + 24.83), abs=0.01)
    assert widened(Rate(0.5, 0.5, 0.5), [Rate(value, value, value) for value in (0.1, 0.5, 0.9)]) == Rate(0.5, 0, 1)


@pytest.mark.parametrize(("usual", "is_beyond"), [(0.3, False), (0.15, True)])
def test_one_place_among_eight_must_stand_out_further_from_the_spread_of_the_runs(usual, is_beyond):
    """Student's t for three runs is 4.3 at a risk of 5%, and 12.6 at an eighth of it: a reach of 0.1 becomes 0.29."""
    trust = Trust("trained bots", [], [9, 9, 9], False, [1, 1, 1], [], True)
    assert is_beyond_training(Rate(0.5, 0.4, 0.6), Rate(0.5, 0.5, 0.5), usual, trust, 0.05 / 8) is is_beyond


def test_a_member_that_everybody_farms_is_too_strong(study, write, quick_training):
    """Forbidding the mine changes nothing, since its users then dig it by another action. It stands on a site."""
    rules = """
        game diggings
        players 2
        resource points
        kind work:
          yield: number
        work mine: yield = 50
        work trade for each n in 1 to 6: yield = n
        kind site:
          var work: work? = none
        site hill: work = mine
        action dig(s: site): gain s.work.yield points
        action delve(s: site): gain s.work.yield points
        play:
          each player: choose dig, delve
          for each w in work where w != mine:
            each player:
              choose:
                toil(own in [w]): gain own.yield points
        rank by me.points
    """
    found = study("simulate", write("diggings.rules", rules), *LEARNED, "--games", 40)
    assert found["story"]["points_by_member"][0]["source"] == "mine"
    assert found["findings"][0]["names"] == ["mine"]
    assert found["findings"][0]["text"].startswith("Mine gives 50.0 of a player's 71.0 points")


def test_what_only_softens_a_sure_defeat_does_not_win_too_much(study, write, quick_training):
    """The first player always wins, 3 to 2. Without the crust, the second would have nothing."""
    rules = """
        game scraps
        players 2
        resource points
        kind dish:
          worth: number
        dish crust: worth = 2
        dish bone: worth = 0
        action eat(d: dish): gain d.worth points
        play:
          as players[1]: gain 3 points
          as players[2]: choose eat
        rank by me.points
    """
    found = study("simulate", write("scraps.rules", rules), *LEARNED, "--games", 60)
    assert found["worth"][0]["lead_gained"]["value"] == 2
    assert "too strong" not in [finding["kind"] for finding in found["findings"]]


def test_too_few_games_clear_no_member_and_no_price(cli, study, grove):
    out = " ".join(cli("simulate", grove, *LEARNED, "--games", 12, "--jobs", 1).out.split())
    assert "it takes more games to tell: melon" in out and "No way to stall was found" not in out
    found = study("compare", grove, *LEARNED, "--sweep", "melon.worth=3,20", "--games", 12)
    assert [each["verdict"] for each in found["fair_price"]["prices"]] == ["unclear", "unclear"]
    assert found["fair_price"]["best"] is None
    assert max(each["wins_gained"]["high"] or 0 for each in found["versions"][1]["worth"]) <= 1


def test_points_that_change_no_winner_decide_nothing(study, write, quick_training):
    """A coin decides who wins. The cake is worth 30 points, which only show in the score."""
    rules = """
        game toss
        players 2
        resource points
        kind dish:
          worth: number
        dish cake: worth = 30
        dish bone: worth = 0
        action eat(d: dish): gain d.worth points
        play:
          each player: choose eat
          pick lucky from players at random
          end game won by lucky
        rank by me.points
    """
    found = study("simulate", write("toss.rules", rules), *LEARNED, "--games", 60)
    assert found["worth"][0]["lead_gained"]["value"] == 30
    assert "too strong" not in [finding["kind"] for finding in found["findings"]]


def test_a_win_with_an_undeclared_partner_counts_against_weaker_bots(study, write):
    """Odd seats share one score, and even seats another. `greedy` always adds to its own, so its side seldom loses."""
    rules = """
        game sides
        players 4
        resource points
        action work: gain 1 points
        action rest: nothing
        play:
          repeat 6 times:
            each player: choose work, rest
        rank by me.points + next(next(me)).points
    """
    found = study("simulate", write("sides.rules", rules), "--bots", "greedy", "--games", 40)
    assert found["trust"]["yardsticks"][0]["win_rate"]["value"] > 0.7


def test_a_tie_with_a_rival_is_no_win_against_weaker_bots(study, write):
    """A die gives the game to one player, or to two, and nobody's choice matters: 1 game in 4 is won alone."""
    rules = """
        game lots
        players 3
        resource points
        action wave: nothing
        action nod: nothing
        play:
          each player: choose wave, nod
          pick lucky from players at random
          pick roll from 1 to 4 at random
          as lucky: gain 1 points
          if roll == 1:
            as next(lucky): gain 1 points
        rank by me.points
    """
    found = study("simulate", write("lots.rules", rules), "--bots", "greedy", "--games", 60)
    assert found["contest"] == "each alone"
    assert found["trust"]["yardsticks"][0]["win_rate"]["value"] < 0.33

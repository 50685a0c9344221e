"""Studies of games that partners win together, that everybody may lose, or in which a seat never decides."""

import csv
import json
from pathlib import Path

import pytest

from tests.support import DATA, ROOT

# Odd seats win `odds` games in ten. Nothing says that they are partners, but they always tie.
TIED = """
    game tied
    players 4
    option odds: 0 to 10 = 9
    var side: number
    action pass: nothing
    play:
      each player: choose pass
      pick die from 1 to 10 at random
      side = if die <= odds then 1 else 0
    rank by (if me.seat % 2 == side then 1 else 0)
"""

# The rules play one seat, which always wins. The others decide, unless the first of them resigns for all.
IDLE = """
    game idle
    players 3
    resource points
    action work: gain 1 points
    action resign: end game
    setup:
      as players[1]: gain 5 points
    play:
      each player where me.seat > 1: choose work, resign
    rank by me.points
"""

# The table wins `odds` games in ten, and loses the others.
RAFT = """
    game raft
    players 1 to 2
    one team
    option odds: 0 to 10 = 9
    action row: nothing
    play:
      each player: choose row
      pick die from 1 to 10 at random
      if die <= odds: end game won
      end game lost
"""

# The same game, with only a score to tell how it went.
DRAFT = """
    game draft
    players 1 to 2
    var is_won: flag
    action row: nothing
    play:
      each player: choose row
      pick die from 1 to 10 at random
      is_won = die <= 9
    rank by (if is_won then 1 else 0)
"""

# Half of the games have a mole, who wins `odds` times in two.
MOLE = """
    game mole
    players 3
    option odds: 0 to 2 = 2
    each player has:
      private var is_mole: flag
    teams by me.is_mole
    action dig: nothing
    play:
      secretly pick seat from 1 to 6 at random
      if seat <= 3: players[seat].is_mole = yes
      each player: choose dig
      pick die from 1 to 2 at random
      end game won by (p for p in players where p.is_mole == (seat <= 3 and die <= odds))
"""

# One player is the wolf. In four games, the wolf wins one, the flock two, and everybody loses the last.
FOLD = """
    game fold
    players 3
    enum role: sheep, wolf
    each player has:
      var role: role = sheep
    teams by me.role
    action bleat: nothing
    play:
      pick hunter from players at random
      hunter.role = wolf
      each player: choose bleat
      pick die from 1 to 4 at random
      if die == 1: end game lost
      end game won by (if die == 2 then hunter else next(hunter))
"""


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


@pytest.fixture
def told(cli):
    return lambda *arguments: " ".join(cli(*arguments, "--games", 200, "--jobs", 1).out.split())


def test_partners_who_only_tie_get_their_shared_wins(study, told, write):
    found = study("simulate", write("tied.rules", TIED), "--games", 200)
    won = found["shared_wins"][0]
    assert (found["wins"], found["ties"], found["shared_wins"]) == ([0] * 4, 200, [won, 200 - won] * 2)
    assert [(team["name"], team["wins"]) for team in found["by_team"]] == [("p1 + p3", won), ("p2 + p4", 200 - won)]
    assert covers(found["by_seat"][2]["shared_win_rate"], 0.9)
    assert found["actions"][0]["users_shared_win_rate"]["value"] == 0.5
    words = told("simulate", "tied.rules", "--report", "r.html")
    assert f"Team p1 + p3 wins {won / 200:.1%}" in words and "Mean score" in words and " 0.0%" not in words
    assert "won by team p1 + p3" in Path("r.html").read_text(encoding="utf-8")


def test_a_comparison_of_partners_who_only_tie_tells_their_shared_wins(told, write):
    words = told("compare", write("tied.rules", TIED), "--sweep", "odds=0,10")
    assert "Wins from 1st in turn order, alone or shared rose from 0.0% to 100.0%" in words
    assert "lone winner" not in words and "may still have moved" not in words


def test_a_table_that_always_ties_is_told_its_score(told, write):
    write("level.rules", TIED.replace("(if me.seat % 2 == side then 1 else 0)", "side"))
    assert "The table scores 1.00" in told("simulate", "level.rules", "--option", "odds=10")
    words = told("compare", "level.rules", "--sweep", "odds=0,10")
    assert "Average score rose from 0.00 to 1.00" in words and "win" not in words


def test_a_draw_is_a_shared_win_for_each_but_makes_no_team(study):
    found = study("simulate", "tic_tac_toe", "--games", 100)
    assert found["shared_wins"] == [wins + found["ties"] for wins in found["wins"]]
    assert found["ties"] > 0 and (found["contest"], found["by_team"]) == ("each alone", [])


def test_a_seat_that_never_decides_has_no_starting_position(study, told, write):
    found = study("simulate", write("idle.rules", IDLE), "--games", 40, "--rows", "r.jsonl")
    assert (found["wins"], [place["wins"] for place in found["by_position"]]) == ([40, 0, 0], [0, 0])
    # The last seat keeps its place in the games that end before its turn.
    assert {tuple(json.loads(row)["positions"]) for row in Path("r.jsonl").read_text().splitlines()} == {(None, 1, 2)}
    words = told("simulate", "idle.rules")
    assert "The seat matters: p1 wins 100.0%" in words and "position" not in words


def test_a_player_who_cuts_in_keeps_their_starting_position(study, write):
    write(
        "cutting.rules",
        """
        game cutting
        players 3
        action wait: nothing
        action call:
          as players[3]: choose wait
          end game won by players[3]
        play:
          as players[1]: choose wait, call
          each player: choose wait
        """,
    )
    found = study("simulate", "cutting.rules", "--games", 20)
    assert [place["wins"] for place in found["by_position"]] == found["wins"] != [0, 0, 0]


def test_a_study_of_the_first_release_gains_its_shared_wins(study):
    Path("j").write_bytes((ROOT / "tests/release/5c7505f/studies/hamlet_winter.resume").read_bytes())
    arguments = "compare", "hamlet", "hamlet_winter", "--games", 12
    assert study(*arguments, "--resume", "j") == study(*arguments)


def test_declared_teams_are_compared_by_team(study, told, write):
    write("pairs.rules", TIED + "    teams by me.seat % 2\n")
    words = told("compare", "pairs.rules", "--sweep", "odds=0,10", "--report", "r.html")
    assert "Games won by team p1 + p3 rose from 0.0% to 100.0%" in words and "Wins from" not in words
    found = study("simulate", "pairs.rules", "--games", 20, "--option", "odds=10", "--bots", "first,last,first,last")
    assert [bot["shared_win_rate"]["value"] for bot in found["by_bot"]] == [0.5, 0.5]
    assert found["margin"]["least"] == 1


def test_teams_that_change_are_told_by_what_they_have_in_common(study, told, write):
    found = study("simulate", write("fold.rules", FOLD), "--games", 2000, "--rows", "r.csv")
    sheep, wolf = found["by_team"]
    assert (sheep["name"], wolf["name"]) == ("sheep", "wolf")
    assert covers(sheep["win_rate"], 1 / 2) and covers(wolf["win_rate"], 1 / 4) and covers(found["loss_rate"], 1 / 4)
    assert (sum(found["wins"]), found["ties"]) == (wolf["wins"], sheep["wins"])
    assert sum(found["shared_wins"]) == 2 * sheep["wins"] + wolf["wins"]
    rows = list(csv.DictReader(Path("r.csv").read_text().splitlines()))
    assert [sum(int(row[f"won_p{seat}"]) for row in rows) for seat in (1, 2, 3)] == found["shared_wins"]
    words = told("simulate", "fold.rules")
    assert "Team sheep wins" in words and "Everybody loses" in words and "No starting position stands out" in words


@pytest.mark.parametrize("players", [1, 2])
def test_one_team_has_the_rate_of_the_table(study, told, write, players):
    arguments = write("raft.rules", RAFT), "--players", players
    found = study("simulate", *arguments, "--games", 200)
    assert found["shared_wins"] == [200 - found["losses"]] * players and covers(found["loss_rate"], 0.1)
    assert f"wins {1 - found['losses'] / 200:.1%}" in told("simulate", *arguments, "--report", "r.html")
    (comparison,) = study("compare", *arguments, "--sweep", "odds=1,9", "--games", 200)["comparisons"]
    won, lost = (difference["change"] for difference in comparison["differences"] if difference["changed"])
    assert covers(won, 0.8) and covers(lost, -0.8)
    words = told("compare", *arguments, "--sweep", "odds=0..9:3", "--report", "s.html")
    assert "lost fell from 100.0%" in words and "first place" not in words and "lone winner" not in words


def test_an_automa_has_results_but_no_bot_and_no_position(study, told):
    auction = DATA / "auction.rules"
    found = study("simulate", auction, "--games", 600, "--bots", "last", "--rows", "r.csv", "--resume", "j")
    assert (found["players"], found["automas"], found["wins"][1]) == (1, ["baron"], 0)
    assert covers(found["by_seat"][0]["win_rate"], 2 / 3) and covers(found["by_seat"][1]["mean_score"], 5)
    assert (len(found["by_position"]), found["scores"]["mean"]["value"]) == (1, 6)
    row = next(csv.DictReader(Path("r.csv").read_text().splitlines()))
    assert [row[key] for key in ("bot_p1", "bot_baron", "position_baron", "score_p1")] == ["last", "", "", "6"]
    words = told(
        "simulate", auction, "--players", 2, "--bots", "timid,last+timid", "--resume", "k", "--report", "r.html"
    )
    assert "The automa baron wins 100.0%" in words and "matters" not in words


def test_a_variant_may_add_an_automa(study, write):
    write("haunted.rules", "variant haunted of dice\nstrategy keen:\n  never dawdle\nautoma ghost plays keen\n")
    found = study("compare", "dice.rules", "haunted.rules", "--games", 300, "--rows", "r.csv")
    changes = {each["label"]: each for each in found["comparisons"][0]["differences"]}
    assert changes["wins of seat p1"]["changed"] and not changes["average score"]["changed"]
    assert found["versions"][1]["wins"][2] > 0 and "wins of seat ghost" not in changes
    assert {len(row) for row in csv.reader(Path("r.csv").read_text().splitlines())} == {6 + 4 * 3}


@pytest.mark.parametrize(
    ("before", "after", "left_out"),
    [
        (TIED, TIED + "    teams by me.seat % 2\n", "wins by team or scores"),
        (DRAFT, RAFT, "wins, losses or scores"),
        (DRAFT + "    one team\n", RAFT, "wins, losses or scores"),
        (DRAFT, DRAFT + "    one team\n", "wins"),
        (RAFT, RAFT.replace("end game lost", "end game"), "losses"),
        (RAFT.replace("one team", "teams by me.seat").replace("won", "won by players[1]"), RAFT, "wins or losses"),
    ],
    ids=["teams", "draft", "for a score", "same score", "unsaid loss", "rivals"],
)
def test_the_same_play_has_no_changes_however_it_is_counted(told, write, before, after, left_out):
    players = 4 if before == TIED else 2
    words = told("compare", write("a.rules", before), write("b.rules", after), "--players", players)
    assert "no change beyond noise" in words
    assert words.count(f"count their outcomes differently, so this does not compare {left_out}.") == 1


def test_a_team_that_some_games_lack_has_one_rate(study, told, write):
    write("mole.rules", MOLE)
    both = study("compare", "mole.rules", "--sweep", "odds=0,2", "--games", 200)
    found, (comparison,) = both["versions"][1], both["comparisons"]
    loyal, mole = sorted(found["by_team"], key=lambda team: -team["games"])
    assert (loyal["name"], loyal["games"], mole["name"]) == ("not mole", 200, "mole") and 70 < mole["games"] < 130
    (after,) = (each["after"] for each in comparison["differences"] if each["label"] == "games won by team mole")
    assert mole["win_rate"]["value"] == after == mole["games"] / 200
    assert f"Team mole is in {after:.1%} of games. A team's win rate is a share of all" in told(
        "simulate", "mole.rules"
    )


def test_rivals_whose_bots_always_tie_are_still_rivals(study):
    found = study("simulate", "goofspiel", "--bots", "first", "--games", 4)
    assert (found["contest"], found["ties"]) == ("each alone", 4)


def test_a_table_that_could_win_is_told_its_rate(told, write):
    write("raft.rules", RAFT.replace("end game lost", "end game") + "    rank by 3\n")
    assert "The table wins 0.0%" in told("simulate", "raft.rules", "--players", 2, "--option", "odds=0")


def test_only_what_could_be_used_and_was_not_is_never_used(told, write):
    rules = """
        game shop
        players 1
        kind ware:
          price: number = 1
        ware nail
        ware rope
        ware lamp
        ware boat: price = 9
        action buy(w in [nail, rope, boat] where w.price < 5): require w == nail or me.seat > 5
        action haggle: nothing
        play:
          as players[1]: choose buy
          as clerk: choose haggle
        strategy keen:
          prefer haggle
        automa clerk plays keen
        """
    words = told("simulate", write("shop.rules", rules))
    assert "Ware never used: rope." in words and "haggle 1.00" in words and "Action never used" not in words


def test_what_the_first_release_did_not_count_is_left_out(study, write):
    arguments = "simulate", write("draft.rules", DRAFT), "--players", 2, "--games", 20
    Path("j").write_bytes((DATA / "draft.resume").read_text().encode())  # the first ten games
    (resumed,), (whole,) = study(*arguments, "--resume", "j")["actions"], study(*arguments)["actions"]
    assert resumed["uses"] == whole["uses"] == 40
    for figure in ("users_mean_score", "users_shared_win_rate"):
        assert resumed[figure]["value"] is None and whole[figure]["value"] > 0

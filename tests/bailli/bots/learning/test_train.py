"""`bailli train`: what it learns, where it starts from, and its file."""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import bailli
from bailli import bots
from bailli.bots.learning import lessons, shelf, supply
from bailli.bots.learning.mechanics import mechanics
from bailli.core.inner_game import load_game
from tests.support import ROOT

# Saving gives nothing at first, and 12 points in the end. Spending gives 2 a turn, and so 8.
THRIFT = """
    game thrift
    players 1 to 2
    resource points, seeds
    action spend: gain 2 points
    action save: gain 1 seeds
    action harvest:
      pay 3 seeds
      gain 12 points
    play:
      repeat 4 times:
        each player: choose spend, save, harvest
    rank by me.points
"""

# The table wins if the second player names what only the first has seen, and the first may only point.
SIGNAL = """
    game signal
    players 2
    one team
    each player has:
      private var coin: 0 to 2
    var pointed: 0 to 2
    action point(side: 1 to 2): pointed = side
    action name(side: 1 to 2):
      if side == revealed(players[1].coin): end game won
      end game lost
    play:
      as players[1]:
        pick side from 1 to 2 at random
        me.coin = side
        choose point
      as players[2]: choose name
"""

# The roll is only ever in a local name.
ECHO = """
    game echo
    players 1
    resource points
    play:
      pick die from 1 to 4 at random
      each player:
        pick answer from 1 to 4
        if answer == die: gain 1 points
    rank by me.points
"""


def train(cli, *arguments):
    outcome = cli("train", *arguments, "--json")
    assert outcome.status == 0, outcome
    return json.loads(outcome.out)


def study(cli, game, *arguments):
    outcome = cli("simulate", game, "--bots", "learned", "--games", 120, "--jobs", 1, "--json", *arguments)
    assert outcome.status == 0, outcome
    return json.loads(outcome.out)


def test_a_plan_of_several_steps_is_found_with_or_without_a_rival(cli, write):
    for players in (1, 2):
        train(cli, write("thrift.rules", THRIFT), "--players", players, "--games", 75_000, "--fresh")
        assert study(cli, "thrift.rules", "--players", players)["scores"]["mean"]["value"] > 11.5


def test_partners_come_to_agree_on_a_signal(cli, write, quick_training):
    assert study(cli, write("signal.rules", SIGNAL))["by_seat"][0]["shared_win_rate"]["value"] > 0.9


def test_a_bot_sees_the_local_names_that_a_player_would(cli, write, quick_training):
    assert study(cli, write("echo.rules", ECHO))["scores"]["mean"]["value"] > 0.9


def test_the_seed_and_the_games_decide_the_bot_whatever_the_jobs(cli, grove):
    for name, seed, jobs in (("a", 5, 1), ("b", 5, 3), ("c", 6, 3)):
        assert train(cli, grove, "--games", 1001, "--seed", seed, "--jobs", jobs, "-o", name)["games"] == 1001
    assert Path("a").read_bytes() == Path("b").read_bytes() != Path("c").read_bytes()
    assert not shelf.folder().exists()


def test_a_training_goes_on_from_the_last_unless_it_is_fresh(cli, grove):
    for where in ([], ["-o", "own.bot"]):
        first = train(cli, grove, "--games", 300, "--fresh", *where)
        assert (first["all_games"], train(cli, grove, "--games", 150, *where)["all_games"]) == (300, 450)
    assert train(cli, grove, "--games", 30, "--fresh")["all_games"] == 30


def test_going_on_loses_no_run_and_no_number_of_players(cli, grove):
    train(cli, grove, "--games", 60, "--players", 2, "-o", "own.bot")
    assert train(cli, grove, "--games", 30, "-o", "own.bot")["all_games"] == 90
    assert supply.read("own.bot").about.players == [2]
    train(cli, grove, "--games", 30, "--players", 1, "-o", "own.bot")
    assert supply.read("own.bot").about.players == [1, 2]
    for where in (["-o", "own.bot"], []):
        path = Path(train(cli, grove, "--games", 30, *where)["file"])
        before, refused = path.read_bytes(), cli("train", grove, "--games", 30, "--runs", 2, *where)
        assert refused.status == 2 and "has 3 runs" in " ".join(refused.err.split()) and path.read_bytes() == before
    assert len(train(cli, grove, "--games", 30, "--runs", 2, "-o", "new.bot")["runs"]) == 2


def test_the_curve_is_shown_and_the_seconds_are_kept_to(cli, grove):
    outcome = cli("train", grove, "--players", 2, "--games", 6000)
    assert outcome.out.startswith("Grove, 2 players: training 3 runs, starting from nothing.\n")
    curve = re.findall(r"^ +([\d,]+) +(\d+)% #* +([\d.]+) +([\d.]+) +([\d.]+)$", outcome.out, re.MULTILINE)
    assert len(curve) > 3 and curve[-1][0] == "6,000"
    assert all(abs(float(score) - 35.5) < 1.5 for score in curve[-1][2:])
    assert train(cli, grove, "--seconds", 0.2)["seconds"] >= 0.2


def test_a_variant_starts_from_its_base_and_tries_what_is_new(cli, write, grove):
    train(cli, grove)
    write("late.rules", "variant late of grove\nfruit quince: worth = 9\nchange fruit sloe: worth = 8\n")
    assert "starting from the bot for grove" in cli("train", "late.rules").out
    used = {each["member"]: each["games_used"]["value"] for each in study(cli, "late.rules")["members"]}
    assert min(used["melon"], used["quince"], used["sloe"]) > 0.9 > 0.1 > used["apple"]


@pytest.mark.parametrize(
    "edit",
    [
        ("{me} has that already", "not twice"),
        ("  put f in me.basket\n", '  put f in me.basket\n  say "Picked."  # for the log\n'),
        ("fruit apple:", 'fruit apple "Cox":'),
        ("strategy keen:", 'labels fr:\n  apple = "pomme"\nlooks:\n  basket: width 3\nstrategy eager:'),
        ("resource points\n", ""),
    ],
)
def test_texts_and_layout_are_no_part_of_a_bot(cli, write, grove, edit):
    train(cli, grove, "--games", 30, "-o", "own.bot")
    text = Path(grove).read_text().replace(*edit)
    write(grove, text if edit[1] else f"{text}{edit[0]}")
    assert cli("simulate", grove, "--games", 2, "--jobs", 1, "--bots", "learned:file=own.bot").status == 0


def test_a_file_for_other_rules_or_players_is_refused_and_kept(cli, write, grove):
    train(cli, grove, "--games", 30, "-o", "own.bot")
    before, use = Path("own.bot").read_bytes(), ["simulate", grove, "--bots", "learned:file=own.bot"]
    assert "own.bot was trained for 1 player, not 2" in cli(*use, "--players", 2).err
    write(grove, Path(grove).read_text().replace("worth = 20", "worth = 21"))
    assert "own.bot was trained for other rules or options of grove" in " ".join(cli(*use).err.split())
    refused = cli("train", grove, "--games", 30, "-o", "own.bot")
    assert refused.status == 1 and "add `--force`" in refused.err
    assert cli("train", grove, "--games", 30, "-o", "own.bot", "--fresh").status == 1
    assert Path("own.bot").read_bytes() == before
    assert train(cli, grove, "--games", 30, "-o", "own.bot", "--force")["all_games"] == 30


def test_one_declaration_may_be_split_in_two(write):
    together = THRIFT + "    each player has:\n      var a: 0 to 1\n      var b: 0 to 1\n"
    apart = together.replace("points, seeds", "seeds\n    resource points").replace(
        "  var b", "each player has:\n      var b"
    )
    assert len({mechanics(load_game(write("thrift.rules", text))) for text in (together, apart)}) == 1


def test_the_order_of_a_members_fields_is_no_rule(write):
    fields = ("points = 9", "cost = 1 wood")
    variants = (f"variant dear of hamlet\nchange building chapel:\n  {a}\n  {b}\n" for a, b in (fields, fields[::-1]))
    assert len({mechanics(load_game(write("dear.rules", text))) for text in variants}) == 1


def test_a_shapes_picture_is_a_rule_though_it_is_a_text(write):
    variants = (f'variant wide of allotments\nchange outline pair: shape = ["{row}"]\n' for row in ("XXXX", "XXXXX"))
    assert len({mechanics(load_game(write("wide.rules", text))) for text in variants}) == 2


def test_a_study_warns_of_a_bot_that_has_hardly_trained(cli, grove):
    train(cli, grove, "--games", 30)
    assert "too few to learn" in cli("simulate", grove, "--bots", "learned", "--games", 6, "--jobs", 1).out
    train(cli, grove)
    assert not study(cli, grove)["trust"]["is_undertrained"]


def test_the_first_lesson_compiles_all_that_later_ones_need(cli, grove):
    """A second compile would fall in the seconds from which the length of a training is foretold."""
    train(cli, grove, "--games", 300, "--fresh")
    assert len(lessons.practise.signatures) == 1


def damaged(data):
    yield from (b"", b"not a bot", data[: len(data) // 2], data[:-9000] + bytes(8) + data[-8992:])
    with zipfile.ZipFile("own.bot") as source:
        members = {name: source.read(name) for name in source.namelist()}
    about = json.loads(members["about.json"])
    for change in ({"format": "bailli bot 99"}, {"names": about["names"][1:]}, {"runs": [{"spread": 0}]}):
        with zipfile.ZipFile("edited.zip", "w") as archive:
            for name, contents in (members | {"about.json": json.dumps(about | change)}).items():
                archive.writestr(name, contents)
        yield Path("edited.zip").read_bytes()


def test_a_damaged_file_is_refused(cli, grove):
    train(cli, grove, "--games", 30, "-o", "own.bot")
    for data in list(damaged(Path("own.bot").read_bytes())):
        Path("bad.bot").write_bytes(data)
        with pytest.raises(ValueError, match=r"cannot read the bot bad\.bot: it is damaged"):
            bots.make("learned:file=bad.bot", bailli.load(grove))


def test_a_damaged_bot_in_the_cache_is_trained_again_and_a_study_says_how_long_that_takes(cli, grove):
    path = Path(train(cli, grove, "--games", 30)["file"])
    path.write_bytes(path.read_bytes()[:500])
    outcome = cli("simulate", grove, "--bots", "learned", "--games", 10, "--jobs", 1)
    assert outcome.status == 0
    assert re.fullmatch(
        r"warning: .* damaged.*\nNo bot has learnt Grove .*\nThat will take about \d+ .*\n", outcome.err
    )
    assert cli("simulate", grove, "--bots", "learned", "--games", 10, "--jobs", 1).err == ""


def test_a_wrong_bot_is_reported_before_any_training(cli, grove):
    outcome = cli("simulate", grove, "--players", 2, "--bots", "learned,mtcs")
    assert outcome.status == 2 and "did you mean `mcts`" in outcome.err and not shelf.folder().exists()


def test_ctrl_c_keeps_the_best_so_far(grove):
    command = [sys.executable, "-u", "-m", "bailli", "train", grove, "--seconds", "100", "-o", "own.bot"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if "Games" in line)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert process.returncode == 130 and "kept the best in own.bot" in out and "Stopped early" in err
    assert supply.read("own.bot").games > 0


def test_rules_that_always_fail_are_an_error_and_those_that_never_end_a_warning(cli, write):
    head = "game odd\nplayers 1\nvar n: number = 0\naction a: nothing\naction b: nothing\n"
    failing = cli("train", write("odd.rules", f"{head}play:\n  each player: choose a, b\n  n = 1 / n\n"), "--games", 30)
    assert failing.status == 1 and "the rules failed in every game" in failing.err
    endless = cli("train", write("odd.rules", f"{head}play:\n  take turns: choose a, b\n"), "--games", 3, "--runs", 1)
    assert endless.status == 0 and "3 games went on too long" in endless.err


def test_without_the_extra_a_bot_plays_the_same_and_training_names_the_extra(tmp_path):
    script = """
import sys
for name in sys.argv[1:]: sys.modules[name] = None
import bailli
from bailli import bots
game = bailli.load("caylus", 4)
state, bot = game.start(seed=1), bots.make("learned", game, 2)
for _ in range(40):
    print(move := bots.decide(bot, state))
    state.play(move)
print(bots.decide(bots.make("expert:iterations=30", game, 2), state))
if sys.argv[1:]:
    sys.argv[1:] = ["train", "pig"]
    from bailli.cli import main
    main()
"""
    environment = os.environ | {"PYTHONPATH": str(ROOT), "COLUMNS": "200"}
    plain, compiled = (
        subprocess.run([sys.executable, "-c", script, *missing], capture_output=True, text=True, env=environment)
        for missing in (["numba", "llvmlite"], [])
    )
    assert plain.stdout == compiled.stdout and len(plain.stdout.splitlines()) == 41
    assert "training a bot needs the extra `native`" in plain.stderr


@pytest.mark.parametrize(("name", "counts"), [("caylus", range(2, 6)), ("charterstone", range(2, 7))])
def test_the_shipped_bots_fit_their_games_and_are_small(name, counts):
    """After a change to how one of these games plays, train its bot again with the command in its README."""
    for players in counts:
        assert len(supply.found(load_game(name, players)).data) < 2_000_000
    assert f"-o games/{name}/{name}.bot" in (ROOT / "games" / name / "README.md").read_text(encoding="utf-8")

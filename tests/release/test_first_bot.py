"""A bot in the first format, trained for a user's variant. It must still fit those rules, and know how to play them."""

import json
from pathlib import Path

import bailli
from bailli.bots.learning import supply
from bailli.bots.learning.features import eyes_for
from bailli.bots.learning.vocabulary import Vocabulary
from bailli.core.public import inner_game, inner_state

BOT = Path(__file__).with_name("first_bot") / "my_hamlet.bot"
RULES = Path(__file__).with_name("5c7505f") / "user" / "my_hamlet.rules"


def test_it_still_beats_random_play(cli):
    arguments = ["--bots", f"learned:file={BOT},random", "--games", 40, "--jobs", 1, "--backend", "python", "--json"]
    status, out, _ = cli("simulate", RULES, *arguments)
    learned, _ = json.loads(out)["by_bot"]
    assert status == 0
    assert learned["win_rate"]["low"] > 0.6


def test_all_that_it_learnt_still_has_its_name():
    game, vocabulary = bailli.load(RULES), Vocabulary()
    eyes_for(inner_game(game).engine, inner_state(game.start()).position.program, vocabulary)
    assert set(supply.read(BOT).about.names) <= set(vocabulary.rows)

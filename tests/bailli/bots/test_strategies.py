"""Strategies as bots, and as limits on other bots."""

import pytest

import bailli
from bailli import bots
from tests.support import DATA

AUCTION = DATA / "auction.rules"


def choices(spec, seeds=12):
    game = bailli.load(AUCTION, backend="python")
    return {str(bots.decide(bots.make(spec, game, seed), game.start())) for seed in range(seeds)}


@pytest.mark.parametrize(
    ("spec", "bids"),
    [
        ("timid", [1, 2, 3]),
        ("timid+even", [2]),
        ("last+timid", [3]),
        ("greedy", [6]),
        ("random+greedy", [1]),
        ("greedy+timid", [3]),
        ("mcts+timid:iterations=30", [3]),
        ("ismcts:iterations=30+timid", [3]),
        ("mcts:exploration=1e+0:iterations=30 + even + timid", [2]),
    ],
)
def test_a_bot_chooses_among_the_moves_that_its_strategies_leave(spec, bids):
    assert choices(spec) == {f"bid {bid}" for bid in bids}


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("timmid", "did you mean `timid`"),
        ("mcts+timmid", "has no strategy `timmid`: did you mean `timid`"),
        ("mcts:iterations=3+bold", "has no strategy `bold`"),
    ],
)
def test_an_unknown_strategy_is_refused(spec, message):
    with pytest.raises(ValueError, match=message):
        choices(spec)


def test_a_users_bot_is_held_to_the_strategy_and_keeps_its_own_plus_sign(write, monkeypatch):
    write(
        "stubborn.py",
        """
        class Bot:
            def __init__(self, game, seed, says): self.says = says
            def choose(self, turn): return "bid " + str(len(self.says))
        """,
    )
    monkeypatch.syspath_prepend(".")
    assert choices("stubborn:Bot:says=a+b+timid", 1) == {"bid 3"}
    with pytest.raises(bailli.IllegalMove, match=r"not one of `turn\.moves`"):
        choices("stubborn:Bot:says=a+bc+timid", 1)


def test_a_playthrough_may_autoplay_a_strategy(cli, write):
    write("a.play", f'game "{AUCTION.as_posix()}"\nautoplay even\nexpect p1.points % 2 == 0\nexpect p1.points > 0\n')
    assert cli("test", "a.play").status == 0

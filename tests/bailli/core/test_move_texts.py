"""A move's text may be an expression, which must not become a way to read secrets."""

import pytest

import bailli

RULES = """
game safe
players 2
private resource gold
hidden var code: number = 7
each player has:
  private var wish: number = 3
define peek = code
play:
  each player: pick n from 0 to 9
"""


@pytest.mark.parametrize("argument", ["code", "-code", "peek", "p2.wish", "p2.gold", "sum(p.wish for p in players)"])
def test_a_secret_is_not_read(write, argument):
    state = bailli.load(write("safe.rules", RULES)).start()
    assert state.why_not(f"pick {argument}") == f"`{argument}` reads what the player to move may not see"


def test_a_player_reads_their_own_and_a_playthrough_reads_all(write):
    game = bailli.load(write("safe.rules", RULES))
    assert [game.start().why_not(f"pick {own}") for own in ("me.wish", "p1.wish + me.gold")] == [None, None]
    assert game.restore("game safe\np1: pick code").dump().endswith("p1: pick 7\n")


def test_a_choice_of_private_gains_is_not_told(write):
    rules = "game g\nplayers 2\nprivate resource gold, gems\nplay:\n  each player: gain 1 gold or 2 gems\n"
    game = bailli.load(write("g.rules", rules))
    states = [game.restore(f"game g\np1: gain {bundle}") for bundle in ("1 gold", "2 gems")]
    assert states[0].information(1) == states[1].information(1)
    assert states[0].information(0) != states[1].information(0)

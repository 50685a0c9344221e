"""The `.play` format: every step where it holds, and what the user reads where it does not."""

import textwrap

import pytest

from tests.support import BAZAAR

HEADER = "game bazaar\nplayers ann, bob\n"

HOLDING = {
    "moves take expressions": "ann: buy bob.coins - 2\nexpect ann.fame == 1",
    "seats answer to their numbers": "p1: buy 1\nexpect p1 == ann and ann.fame == 1\nexpect p2 to move",
    "me is the player to move": "ann: leave\nexpect me == bob",
    "expectations see defines and secrets": "ann: dream\nann: pick 2\nexpect price(ann.wish) == 4",
    "chance is given": "chance: pick lamp\nexpect offered == lamp",
    # SplitMix64 begins at 0.88 of its range for seed 0, and at 0.35 for seed 1234567.
    "seed 0 is the default": "expect offered == lamp",
    "the seed decides": "seed 1234567\nexpect offered == fig",
    "chance may be given after the seed has decided": """
        ann: leave
        bob: leave
        chance: pick lamp
        expect day == 2 and offered == lamp
        """,
    "options": "option generous = yes\noption favourite = lamp\nexpect ann.coins == 9 and favourite == lamp",
    "given changes the moves on offer": "refuse ann: buy 2\ngiven: ann.coins = 4\nann: buy 2\nexpect ann.coins == 0",
    "given lets chance resolve first": "given: offered = fig\nann: buy 1\nexpect ann.basket[1] == fig",
    "given runs any statement that asks nothing": """
        given:
          let n = 2
          each player: gain n fame
          bob.basket = [lamp, fig]
          do evening
        expect ann.fame == 2 and bob.coins == 4 and bob.basket[2] == fig
        """,
    "given may end the game": "given: end game won by bob\nexpect game over\nexpect bob wins",
    "givens may pass through a broken invariant": "given: ann.coins = 99\ngiven: ann.coins = 9\nexpect ann.coins == 9",
    "a named position": """
        position "rich":
          ann.coins = 20
        given "rich"
        ann: buy 2
        expect ann.coins == 16
        """,
    "start at runs setup, then the given, and skips what is before the phase": """
        given: offered = lamp
        start at market
        expect ann.coins == 3 and day == 0 and offered == lamp
        expect ann to move
        """,
    "start at enters loops in their first pass": """
        start at evening
        expect day == 1 and ann.coins == 4
        autoplay last
        expect day == 1 and ann.coins == 5
        """,
    "stop after halts, and the next move resumes": """
        stop after market
        ann: leave
        bob: leave
        expect ann.coins == 3 and day == 1
        expect ann to move
        refuse bob: leave because "ann's turn"
        expect ann.coins == 3
        ann: leave
        expect ann.coins == 4 and day == 2
        """,
    "stop after a phase that asks nothing": "start at evening\nstop after evening\nexpect ann.coins == 4 and day == 0",
    "stop after, during a halt, goes on to that phase": """
        stop after market
        autoplay last
        stop after evening
        expect ann.coins == 4 and day == 1
        """,
    "a given during a halt": "stop after morning\ngiven: offered = fig\nann: buy 1\nexpect ann.basket[1] == fig",
    "a halt happens once": "stop after morning\nann: leave\nautoplay last\nexpect game over",
    "refusals of every kind leave the game as it was": """
        refuse ann: buy 2 because "cannot pay 4 coins"
        refuse ann: buy 0
        refuse bob: leave because "ann's turn"
        refuse ann: skip because "not on offer"
        refuse chance: pick fig because "ann's turn"
        expect ann to move
        expect ann.coins == 3
        """,
    "allow plays nothing": "allow ann: buy 1\nexpect ann.coins == 3\nexpect ann to move",
    "a space that does not break is a space": 'refuse ann: buy 2 because "pay\u00a04\u202fcoins"',
    "the number of moves": "expect 3 moves\ngiven: ann.coins = 0\ngiven: ann.wish = 1\nexpect 1 move",
    "a winner": 'ann: buy 1\nautoplay last\nexpect game over\nexpect ann wins\nrefuse ann: leave because "over"',
    "a shared win": "autoplay last\nexpect ann, bob win",
    "autoplay first": "autoplay first until ann.wish > 0\nexpect ann.wish == 1 and ann.fame == 1 and bob.wish == 0",
    "autoplay tests before it plays": "autoplay random until day == 1\nexpect ann to move\nexpect ann.coins == 3",
    "autoplay random ends the game": "autoplay random\nexpect game over",
    "autoplay until may name me": "autoplay last until me == bob\nexpect ann in gone_home and bob not in gone_home",
    "steps above the scenarios open each one, and each is a fresh game": """
        option days = 3
        ann: buy 1
        scenario "one":
          bob: buy 1
          expect ann.fame == 1 and bob.fame == 1 and days == 3
        scenario "two":
          expect ann.fame == 1 and bob.fame == 0
        """,
    "a scenario overrides the header, for itself alone": """
        option days = 3
        option generous = yes
        scenario "one":
          players 4
          seed 1234567
          option days = 5
          expect p4.coins == 9 and days == 5 and offered == fig
        scenario "two":
          expect count(players) == 2 and days == 3 and offered == lamp
        """,
}

FAILING = {
    "a move that cannot be paid for": "ann: buy 2",
    "a move that a require refuses": "ann: dream\nann: pick 1\nbob: leave\nann: dream",
    "a move out of turn": "bob: leave",
    "a move that is not on offer": "ann: leav",
    "a move with an argument out of range": "ann: buy 3",
    "a move with an argument too many": "ann: buy 1, 2",
    "a move after the end": "autoplay last\nann: leave",
    "a move by an unknown seat": "anne: leave",
    "a chance move that cannot happen": "chance: draw fig",
    "a chance move when a player is to move": "chance: pick fig\nchance: pick fig",
    "expect shows both sides": "ann: buy 1\nexpect ann.coins == bob.coins + 1",
    "expect shows only the false parts of an and": "expect day == 1 and offered == fig and bob in gone_home",
    "expect shows who fails an all": "ann: buy 1\nexpect all(p.coins == 3 for p in players)",
    "expect with a misspelt field": "expect ann.coin == 3",
    "expect with no condition": "expect ann.coins",
    "expect the wrong player to move": "expect bob to move",
    "expect the end too soon": "expect game over",
    "expect a winner too soon": "expect ann wins",
    "expect the wrong winner": "ann: buy 1\nautoplay last\nexpect bob wins",
    "expect a lone winner of a tie": "autoplay last\nexpect ann wins",
    "expect a tie that is a win": "ann: buy 1\nautoplay last\nexpect ann, bob win",
    "expect the wrong number of moves": "expect 2 moves",
    "allow an illegal move": "allow ann: buy 2",
    "refuse a legal move": "refuse ann: buy 1",
    "refuse for another reason": 'refuse ann: buy 2 because "sold out"',
    "refuse a misspelt action": "refuse ann: bye 2",
    "given breaks an invariant": "given: ann.coins = 51",
    "given a value out of range": "given: ann.wish = 3",
    "given asks": "given:\n  as ann: choose leave",
    "given an unknown position": 'position "rich": ann.coins = 9\ngiven "ritch"',
    "a fault in the rules names the step": "given: offered = none\nann: buy 1",
    "start at an unknown phase": "start at markt",
    "start at too late": "ann: leave\nstart at evening",
    "stop after an unknown phase": "stop after night",
    "autoplay with an unknown bot": "autoplay clever",
    "autoplay never gets there": "autoplay last until day == 3",
    "a header line among the steps": "ann: leave\nseed 3",
    "a header line twice": "seed 1\nseed 2",
    "an unknown option": "option day = 1",
    "an option out of range": "option days = 9",
    "a step after the scenarios": 'scenario "a":\n  ann: leave\nbob: leave',
    "a title twice": 'scenario "a":\n  ann: leave\nscenario "a":\n  ann: leave',
    "two syntax errors": "ann leave\nexpect day ==",
    "a later format": "format 3\nsomething new",
}


@pytest.mark.parametrize("case", HOLDING)
def test_holding(cli, script, case):
    outcome = cli("test", script(HEADER + textwrap.dedent(HOLDING[case])))
    assert outcome.status == 0, outcome.out


@pytest.mark.parametrize("case", FAILING)
def test_failing(cli, script, snapshot, case):
    outcome = cli("run", script(HEADER + FAILING[case]))
    assert outcome.status == 1
    assert outcome.err.rstrip() == snapshot


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("players 2", "names no game"),
        ("game bazar", "no game named `bazar`"),
        ('game "bazaar.txt"', "not a rule file"),
        ('game "gone.rules"', "no such file"),
        ("game bazaar\nplayers 5", "2 to 4 players, not 5"),
        ("game bazaar\nplayers ann, ann", "two seats are named `ann`"),
        ("game bazaar\nplayers ann, chance", "cannot be named `chance`"),
        ("game bazaar\nseed 100000000000000000000", "too large"),
        ("game bazaar\nstart at market as carl", "unknown seat `carl`"),
    ],
)
def test_a_bad_header_is_located_in_the_playthrough(cli, script, text, said):
    status, _, err = cli("run", script(text))
    assert status == 1
    assert err.startswith("game.play:")
    assert said in err


def test_a_game_is_found_beside_the_file_then_above_scenarios_then_among_the_shipped(cli, write):
    def title(play):
        return cli("run", play).out.partition(" (")[0]

    rules = 'game hamlet "{}"\nplayers 2\nplay: nothing\n'
    inner, other = write("mine/scenarios/a.play", "game hamlet"), write("mine/other/a.play", "game hamlet")
    assert title(inner) == "Hamlet"
    write("mine/hamlet.rules", rules.format("Above"))
    assert (title(inner), title(other)) == ("Above", "Hamlet")
    write("mine/scenarios/hamlet.rules", rules.format("Beside"))
    assert title(inner) == "Beside"
    assert title(write("mine/other/b.play", 'game "../hamlet.rules"')) == "Above"


def test_a_scenario_may_name_its_own_game(cli, script):
    text = 'game bazaar\nscenario "a":\n  game tic_tac_toe\n  p1: mark b2\nscenario "b":\n  p1: leave\n'
    assert cli("test", script(text)).out == "2 passed, 0 failed\n"


RELAY = """
    game relay "Relay"
    players 3
    resource laps
    var lane: number = 0
    var luck: number = 0
    action jog: gain 1 laps
    setup:
      each player:
        pick n from 4 to 6
        lane += n
      pick n from 7 to 9 at random
      luck = n
    play:
      each player: do turn
    phase turn: choose jog
    phase unused: nothing
    """


@pytest.mark.parametrize(
    "steps",
    [
        "start at turn\nexpect lane == 12 and luck == 7\nexpect p1 to move",
        "start at turn as p2\np2: jog\np3: jog\nexpect game over\nexpect p1.laps == 0",
    ],
)
def test_start_at_takes_the_first_moves_of_setup_and_may_name_the_player(cli, write, steps):
    write("relay.rules", RELAY)
    assert cli("test", write("a.play", f"game relay\n{steps}")).out == "1 passed, 0 failed\n"


def test_start_at_a_phase_that_play_never_runs(cli, write):
    write("relay.rules", RELAY)
    assert "does not run the phase `unused`" in cli("run", write("a.play", "game relay\nstart at unused")).err


def test_a_chance_outcome_can_be_refused(cli, write):
    steps = 'game kuhn_poker\nchance: draw king\nrefuse chance: draw king because "no king"\nchance: draw jack\n'
    assert cli("test", write("a.play", steps)).out == "1 passed, 0 failed\n"


def test_autoplay_random_follows_the_seed(cli, script):
    stories = [cli("run", script(f"game bazaar\nseed {seed}\nautoplay random")).out for seed in (1, 1, 2)]
    assert stories[0] == stories[1] != stories[2]


def test_invariants_are_checked_between_the_moves_of_autoplay(cli, write):
    write("bazaar.rules", BAZAAR.read_text(encoding="utf-8").replace("p.coins <= 50", "p.coins != 4"))
    assert '"nobody hoards" is broken' in cli("run", write("a.play", "game bazaar\nautoplay last")).err

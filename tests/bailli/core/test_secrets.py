"""Twin states differ only in what some viewers may not know. Those viewers get the same output from both."""

import json
from collections import defaultdict
from math import perm

import pytest

import bailli
from tests.support import ROOT, load, oracle, played, texts

SPECTATOR = None

SAFE = """
    game safe "Safe"
    players 3
    private resource gold
    resource fame
    kind card
    card ace
    card two
    card three
    hidden var code: 0 to 3 = 0
    hidden zone deck: card
    zone shown: card
    each player has:
      private var plan: 0 to 3 = 0
      private zone hand: card
      hidden zone blind: card

    setup:
      for each c in card: put c in deck
    play:
      take turns until count(shown) > 1:
        choose mine, bribe, scheme, lock, sneak, take, bury, show, meet, boast

    action mine:
      secretly pick n from 1 to 3
      gain n gold
    action bribe:
      secretly pick n from 1 to 2
      lose n gold to next(me)
    action scheme:
      secretly pick n from 1 to 3
      me.plan = n
    action lock:
      secretly pick n from 1 to 3 at random
      code = n
    action sneak:
      secretly choose:
        rest: nothing
        dig(n: 1 to 2): gain n gold
        spend:
          pay 1 gold
          me.plan = 1
    action take: draw 1 from deck into me.hand
    action bury: draw 1 from deck into me.blind
    action show: draw 1 from deck into shown
    action meet:
      all at once:
        choose:
          vote(n: 1 to 2): gain n fame
    action boast:
      require me.gold >= 2 else "{me} has only {me.gold} gold"
      gain 1 fame
    """
TRIED = ["boast", "spend", "dig 3", "vote 1", "vote 3", "pick 3", "draw ace", "nonsense"]
TRIED += ["bid 1", "bid 2", "call", "play purse", "buy manor", "offer p1, purse, 1", "accept"]

# The moves of both twins, with `a|b` where they differ, and the seats that can tell them apart.
SAFE_TWINS = {
    "a private resource": ("mine; pick 1|pick 3", {0}),
    "a private payment": ("mine; pick 3; sneak; rest; sneak; rest; bribe; pick 1|pick 2", {0, 1}),
    "a private var": ("scheme; pick 1|pick 2", {0}),
    "a private var, since overwritten": ("scheme; pick 1|pick 2; mine; pick 1; mine; pick 1; scheme; pick 3", {0}),
    "a hidden var": ("lock; pick 1|pick 3", set()),
    "the name of a secret move": ("sneak; rest|dig 2", {0}),
    "the argument of a secret move": ("mine; pick 1; sneak; dig 1|dig 2", {1}),
    "a secret payment": ("mine; pick 1; mine; pick 1; mine; pick 1; sneak; spend|rest", {0}),
    "how many moves a secret choice had": ("sneak; rest|dig 1; mine; pick 1; mine; pick 1; sneak", {0}),
    "a card drawn into a hand": ("take; draw ace|draw two", {0}),
    "two hands": ("take; draw ace|draw two; take; draw two|draw ace", {0, 1}),
    "a card that nobody sees": ("bury; draw ace|draw three", set()),
    "a card that nobody sees, before one that all do": ("bury; draw ace|draw two; show; draw three", set()),
    "a card that all see": ("show; draw ace|draw two", {0, 1, 2, SPECTATOR}),
    "a simultaneous move, before the next seat's": ("meet; vote 1|vote 2", {0}),
    "simultaneous moves, before the last seat's": ("meet; vote 1; vote 1|vote 2", {1}),
    "simultaneous moves, once made": ("meet; vote 1|vote 2; vote 1; vote 1", {0, 1, 2, SPECTATOR}),
}  # fmt: skip
KUHN_TWINS = {
    "the first card": ("draw jack|draw king; draw queen", {0}),
    "the first card, when the second player is to move": ("draw jack|draw king; draw queen; bet", {0}),
    "the second card": ("draw queen; draw jack|draw king; check; bet", {1}),
    "a folded hand": ("draw queen; draw jack|draw king; bet; fold", {1}),
    "the bet": ("draw queen; draw jack; check|bet", {0, 1, SPECTATOR}),
}
GOOFSPIEL_TWINS = {
    "a bid, before the next seat's": ("pick 2; bid 1|bid 2", {0}),
    "a bid, before the last seat's": ("pick 2; bid 1; bid 1|bid 2", {1}),
    "a bid in a later round": ("pick 2; bid 4; bid 3; bid 2; pick 1; bid 1|bid 2; bid 1", {0}),
    "bids, once all are made": ("pick 2; bid 1|bid 2; bid 1; bid 1", {0, 1, 2, SPECTATOR}),
}

# The first player buys a purse, keeps a coin, and draws a new hand. Its last card is the first that can differ.
PENNIES = "; ".join(["draw penny"] * 4)
A_PURSE_IS_BOUGHT = (
    f"{PENNIES}; {PENNIES}; draw purse; draw manor; draw broom; draw porter; {PENNIES.replace('draw', 'play')}; "
    "buy purse; draw courier; finish; draw penny; draw penny; draw penny"
)
DECK_BUILDER_TWINS = {
    "a card drawn after the reshuffle": (f"{A_PURSE_IS_BOUGHT}; draw penny|draw purse", {0}),
    "the hand of a buyer": (f"{A_PURSE_IS_BOUGHT}; draw penny|draw purse; offer p1, penny, 1; decline", {0}),
    "a sealed bid": (f"{A_PURSE_IS_BOUGHT}; draw penny; finish; {PENNIES}; bid 0|bid 1", {0}),
    "bids, once both are made": (
        f"{A_PURSE_IS_BOUGHT}; draw penny; finish; {PENNIES}; bid 0|bid 1; bid 0",
        {0, 1, SPECTATOR},
    ),
}


@pytest.fixture(scope="module")
def safe(tmp_path_factory):
    file = tmp_path_factory.mktemp("rules") / "safe.rules"
    file.write_text("\n".join(line.removeprefix("    ") for line in SAFE.splitlines()))
    return bailli.load(file)


def shown_to(state, seat):
    own_turn = seat is not SPECTATOR and seat == state.to_move
    return {
        "view": json.dumps(state.view(seat)),
        "log": state.log(seat),
        "information": state.information(seat),
        "moves": own_turn and texts(state),
        "refusals": own_turn and [state.why_not(move) for move in TRIED],
        "repr": repr(state),
    }


def twins(game, moves):
    """Their seeds differ too, so their future draws do."""
    return (
        played(game.start(seed, "manual"), *(move.split("|")[side] for move in moves.split("; ")))
        for seed, side in ((1, 0), (2, -1))
    )


def check_twins(game, moves, knowing):
    one, other = twins(game, moves)
    for seat in (*range(game.players), SPECTATOR):
        if seat in knowing:
            assert one.information(seat) != other.information(seat), seat
            assert one.log(seat) != other.log(seat), seat
        else:
            assert shown_to(one, seat) == shown_to(other, seat), seat


@pytest.mark.parametrize("case", SAFE_TWINS)
def test_twins(safe, case):
    check_twins(safe, *SAFE_TWINS[case])


@pytest.mark.parametrize("case", KUHN_TWINS)
def test_twins_in_kuhn_poker(case):
    check_twins(load("kuhn_poker"), *KUHN_TWINS[case])


@pytest.mark.parametrize("case", GOOFSPIEL_TWINS)
def test_twins_in_goofspiel(case):
    check_twins(load("goofspiel", 3), *GOOFSPIEL_TWINS[case])


@pytest.mark.parametrize("case", DECK_BUILDER_TWINS)
def test_twins_in_the_deck_builder(case):
    check_twins(load(ROOT / "examples/deck_builder"), *DECK_BUILDER_TWINS[case])


def test_seeds_that_deal_a_player_the_same_card_look_the_same_to_that_player():
    outputs, deals = defaultdict(set), set()
    for state in map(load("kuhn_poker").start, range(40)):
        outputs[state.evaluate("p1.hand[1]")].add(repr(shown_to(state, 0)))
        deals.add(state.evaluate("p1.hand[1]") + state.evaluate("p2.hand[1]"))
    assert len(deals) == 6
    assert [len(alike) for alike in outputs.values()] == [1, 1, 1]


def test_a_view_shows_own_secrets_and_the_sizes_of_zones(safe):
    state = played(safe.start(chance="manual"), "mine", "pick 2", "take", "draw two", "bury", "draw ace")
    first, second, third = state.view(1)["players"]
    assert (first["resources"], state.view(0)["players"][0]["resources"]) == ({"fame": 0}, {"gold": 2, "fame": 0})
    assert second["state"]["hand"] == {"size": 1, "items": ["two"]}
    assert state.view(0)["players"][1]["state"]["hand"] == {"size": 1, "items": None}
    assert third["state"]["blind"] == state.view(2)["players"][2]["state"]["blind"] == {"size": 1, "items": None}
    assert state.view(1)["state"] == {"deck": {"size": 1, "items": None}, "shown": {"size": 0, "items": []}}


def test_information_survives_undo_and_saves(safe):
    state = played(safe.start(3), "take", "mine", "pick 2", "lock", "meet", "vote 1")
    before = [state.information(seat) for seat in (0, 1, 2, SPECTATOR)]
    played(state, "vote 2").undo()
    for same in (state, safe.restore(state.dump())):
        assert [same.information(seat) for seat in (0, 1, 2, SPECTATOR)] == before


def information_states(game):
    """How many each seat has. A seat must have the same moves wherever it has the same information."""
    found, pending = [{}, {}], [game.start(chance="manual")]
    while pending:
        state = pending.pop()
        if (seat := state.to_move) in (0, 1):
            assert found[seat].setdefault(state.information(seat), texts(state)) == texts(state)
        pending += [played(state.copy(), move) for move in state.moves()]
    return [len(states) for states in found]


def test_kuhn_poker_has_as_many_information_states_as_in_openspiel():
    assert information_states(load("kuhn_poker")) == oracle("kuhn_poker")["tree"]["information_states"]


def goofspiel_decisions(cards):
    """A bidder knows the prize, and each earlier prize with both its bids. The last round asks nothing."""
    return sum(perm(cards, played) ** 3 * (cards - played) for played in range(cards - 1))


def test_goofspiel_has_as_many_information_states_as_its_rules_give():
    """OpenSpiel's count is for four cards, which benchmarks/classics.py walks. Here it vouches for the formula."""
    case = oracle("goofspiel")
    assert [goofspiel_decisions(case["options"]["cards"])] * 2 == case["tree"]["information_states"]
    assert information_states(bailli.load("goofspiel", 2, {"cards": 3})) == [goofspiel_decisions(3)] * 2


SHARED = """
game shared
players 4
teams by me.seat % 2 == 0 or me == defector
var defector: player?
hidden zone deck: 1 to 3
each player has:
  zone brow: 1 to 3 seen by others
  var mark: 0 to 3 = 0 seen by others
  zone rack: 1 to 3 seen by partners
  var signal: 0 to 3 = 0 seen by partners
setup: deck = 1 to 3
play:
  take turns: choose wear, stamp, stock, wink, whisper, confer, defect, boast
action wear: draw 1 from deck into me.brow
action stock: draw 1 from deck into me.rack
action stamp:
  secretly pick n from 1 to 3 at random
  me.mark = n
action wink:
  secretly pick n from 1 to 3
  me.signal = n
action whisper:
  secretly pick n from 1 to 3 at random
  say "It is {n}." to next(me)
action confer:
  secretly pick n from 1 to 3 at random
  say "It is {n}." to partners(me)
action defect: defector = me
action boast: require me.mark == 0 or me.mark > 5 else "your mark is {me.mark}"
"""
ROUND = "; wink; pick 1" * 3
SHARED_TWINS = {
    "a card that its holder cannot see": ("wear; draw 1|draw 2", {1, 2, 3}),
    "a var that its owner cannot see": ("stamp; pick 1|pick 2", {1, 2, 3}),
    "a refusal that reads it": (f"stamp; pick 1|pick 2{ROUND}", {1, 2, 3}),
    "a card that partners see": ("stock; draw 1|draw 2", {0, 2}),
    "a var that partners see": ("wink; pick 1|pick 2", {0, 2}),
    "a message to one player": ("whisper; pick 1|pick 2", {1}),
    "a message to several": ("confer; pick 1|pick 2", {0, 2}),
    "a card of a new partner": (f"defect{ROUND}; stock; draw 1|draw 2", {0, 1, 3}),
    "a card drawn before its holder changed sides": (f"stock; draw 1|draw 2{ROUND}; defect", {0, 1, 2, 3}),
}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    file = tmp_path_factory.mktemp("rules") / "shared.rules"
    file.write_text(SHARED)
    return bailli.load(file, backend="python")


@pytest.mark.parametrize("case", SHARED_TWINS)
def test_twins_with_secrets_that_some_share(shared, case):
    moves, knowing = SHARED_TWINS[case]
    one, other = twins(shared, moves)
    assert {s for s in (*range(4), SPECTATOR) if shown_to(one, s) != shown_to(other, s)} == knowing
    assert {s for s in (*range(4), SPECTATOR) if one.information(s) != other.information(s)} == knowing


def test_who_sees_a_shared_secret(shared):
    state = played(shared.start(chance="manual"), "wear", "draw 3", "stock", "draw 2", "whisper", "pick 1")
    seats = (0, 1, 2, 3, SPECTATOR)
    assert [state.view(s)["players"][0]["state"]["brow"]["items"] for s in seats] == [None, [3], [3], [3], None]
    assert [state.view(s)["players"][1]["state"]["rack"]["items"] for s in seats] == [None, [2], None, [2], None]
    assert ["chance: draw 3" in state.log(s) for s in seats] == [False, True, True, True, False]
    assert ["chance: draw 2" in state.log(s) for s in seats] == [False, True, False, True, False]
    assert ["It is 1." in state.log(s) for s in seats] == [False, False, False, True, False]


@pytest.mark.parametrize(
    ("value", "is_secret"),
    [
        ("count(me.brow) + count(deck)", False),
        ("me.mark", True),
        ("next(me).mark + p2.mark", False),
        ("p1.mark", True),
        ("sum(p.mark for p in players)", True),
        ("sum(p.mark for p in players where p != me)", False),
        ("me.signal + sum(p.signal for p in partners(me))", False),
        ("sum(p.signal for p in partners(next(me)))", True),
        ("next(me).signal", True),
    ],
)
def test_a_move_may_read_only_what_its_player_sees(shared, value, is_secret):
    reason = played(shared.start(), "wink").why_not(f"pick 1 + 0 * ({value})")
    assert reason == (f"`1 + 0 * ({value})` reads what the player to move may not see" if is_secret else None)


def test_run_says_who_was_told(cli, write):
    write("told.rules", 'game told\nplayers 3\nplay: say "Psst." to [players[1], players[3]]')
    assert "(to p1, p3) Psst." in cli("run", write("told.play", "game told")).out

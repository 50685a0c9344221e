"""What a warning says is so, and following its hint removes it and gives the game that was meant."""

import re

import pytest

from tests.rule_cases import load
from tests.support import played, texts


def only_warning(text, code):
    (found,) = load(text).warnings
    assert found.code == code
    return found


def advice(found):
    return re.findall(r"`([^`]+)`", found.hint)


def mended(text, old, new):
    assert old in text
    game = load(text.replace(old, new))
    assert [str(found) for found in game.warnings] == []
    return game


def seen_by(game, seat, *moves):
    state = played(game.start(seed=0, chance="manual"), *moves)
    return state.log(seat), state.view(seat), state.information(seat)


ROLES = """
enum card: spy, guard
each player has:
  private var role: card = guard
play:
  each player:
    pick c from card at random
    me.role = c
"""
HANDS = """
enum card: spy, guard
hidden zone pile: card up to 4
each player has:
  private zone hand: card
action lay(c in me.hand): move c from me.hand to pile
play:
  each player: me.hand = card
  each player: choose lay
"""


@pytest.mark.parametrize(("text", "word", "move"), [(ROLES, "pick", "pick"), (HANDS, "choose", "lay")])
def test_secretly_hides_what_a_public_move_showed(text, word, move):
    assert seen_by(load(text), 1, f"{move} spy") != seen_by(load(text), 1, f"{move} guard")
    game = mended(text, word, advice(only_warning(text, "W0504"))[0])
    assert seen_by(game, 1, f"{move} spy") == seen_by(game, 1, f"{move} guard")


def test_a_draft_made_all_at_once_is_shown_until_it_is_made_secretly():
    text = HANDS.replace("each player: choose", "all at once: choose")
    assert seen_by(load(text), 1, "lay spy", "lay spy") != seen_by(load(text), 1, "lay guard", "lay spy")
    old, *new, _ = advice(only_warning(text, "W0504"))
    game = mended(text, f"{old}: choose", " ".join(new))
    assert seen_by(game, 1, "lay spy", "lay spy") == seen_by(game, 1, "lay guard", "lay spy")


@pytest.mark.parametrize(("text", "stored"), [(ROLES, "= c\n"), (HANDS, "move c ")])
def test_revealed_says_that_all_may_know(text, stored):
    mended(text, stored, stored.replace("c", "revealed(c)"))


PROBES = """
each player has:
  private var probes: number
action probe: me.probes += 1
play:
  each player:
    repeat until chose(skip): may secretly choose probe
"""


def test_a_fixed_number_of_secret_moves_hides_how_many_were_wanted():
    assert seen_by(load(PROBES), 1, "probe", "skip") != seen_by(load(PROBES), 1, "skip")
    fixed, on_purpose = advice(only_warning(PROBES, "W0503"))
    game = mended(PROBES, "repeat until chose(skip): may secretly choose probe", fixed)
    assert seen_by(game, 1, "probe", "probe", "skip") == seen_by(game, 1, "skip", "skip", "skip")
    mended(PROBES, "chose(skip)", on_purpose)


ROBBER = """
players 3
private resource goods: wood, ore
each player has:
  private zone hand: goods up to 4
action rob(victim: player):
  secretly pick loot from goods where victim[loot] > 0 at random otherwise stop
  let thief = me
  as victim: lose 1 loot to thief
action steal(victim: player):
  secretly pick c from victim.hand at random otherwise stop
  move c from victim.hand to me.hand
play:
  each player:
    gain 1 wood + 1 ore
    me.hand = goods
  each player: choose rob, steal
"""


@pytest.mark.parametrize("theft", ["rob p2", "steal p2"])
def test_a_theft_draws_no_warning_and_only_the_two_players_see_it(theft):
    game = load(ROBBER)
    assert not game.warnings
    is_alike = [seen_by(game, s, theft, "pick wood") == seen_by(game, s, theft, "pick ore") for s in range(3)]
    assert is_alike == [False, False, True]


CARDS = ["ace", "king", "queen"]
PILE = """
enum card: ace, king, queen
hidden zone deck: card
zone table: card
each player has:
  private var seen: card?
play:
  deck = card
  as players[1]:
    STEPS
    draw 1 from deck into table
"""


def endings(state, expression):
    if state.is_over:
        return {state.evaluate(expression)}
    return set().union(*(endings(played(state.copy(), move), expression) for move in state.moves()))


@pytest.mark.parametrize("index", ["deck[1]", "first(deck)", "deck[me.seat]"])
def test_look_makes_the_top_card_the_one_that_is_drawn(index):
    text = PILE.replace("STEPS", f"me.seen = {index}")
    assert endings(load(text).start(chance="manual"), "p1.seen == table[1]") == {True, False}
    game = mended(text, "me.seen =", f"{advice(only_warning(text, 'W0505'))[0]}\n    me.seen =")
    assert endings(game.start(chance="manual"), "p1.seen == table[1]") == {True}


@pytest.mark.parametrize("index", ["deck[1]", "deck[count(deck)]"])
def test_where_no_look_would_do_the_hint_draws_the_card(index):
    text = PILE.replace("as players[1]", "if yes").replace("STEPS", f"players[1].seen = {index}")
    (draw,) = advice(only_warning(text, "W0505"))
    mended(
        text, f"players[1].seen = {index}", f"{draw.replace('…', 'table')}\n    players[1].seen = revealed(table[1])"
    )


@pytest.mark.parametrize(
    ("steps", "line"),
    [
        ("deck = [ace, king]\n    me.seen = queen", "put queen in deck  # at the bottom"),
        ("me.seen = queen", "move queen from deck to deck"),
        ("look at top 1 of deck\n    me.seen = deck[1]", "move deck[1] from deck to deck"),
    ],
)
def test_under_keeps_a_card_from_being_drawn_next(steps, line):
    text = PILE.replace("STEPS", f"{steps}\n    {line}")
    assert endings(load(text).start(chance="manual"), "p1.seen == table[1]") == {True, False}
    *under, shuffle = advice(only_warning(text, "W0505"))
    assert endings(mended(text, line, "\n    ".join(under)).start(chance="manual"), "p1.seen == table[1]") == {False}
    assert endings(mended(text, line, f"{line}\n    {shuffle}").start(chance="manual"), "table[1]") == set(CARDS)


def test_look_fixes_the_top_of_a_private_pile_too():
    text = PILE.replace("STEPS", "me.pile = card\n    me.seen = me.pile[1]").replace("from deck", "from me.pile")
    text = text.replace("  private var", "  private zone pile: card\n  private var")
    assert endings(load(text).start(chance="manual"), "p1.seen == table[1]") == {True, False}
    game = mended(text, "me.seen =", f"{advice(only_warning(text, 'W0505'))[0]}\n    me.seen =")
    assert endings(game.start(chance="manual"), "p1.seen == table[1]") == {True}


def test_an_index_in_a_loop_is_told_to_draw_one_card_each_time():
    text = PILE.replace("STEPS", "for each i in 1 to 2: me.seen = deck[i]")
    *_, draw = advice(only_warning(text, "W0505"))
    game = mended(text, "me.seen = deck[i]", f"{draw.replace('…', 'table')}\n    me.seen = table[1]")
    assert draw == "draw 1 from deck into …"
    assert endings(game.start(chance="manual"), "count(table)") == {3}


def test_drawing_until_a_card_comes_can_meet_it_at_any_place():
    loop = "for each c in deck:\n      move c from deck to table"
    text = PILE.replace("STEPS", f"{loop}\n      if ace in table: break\n    me.seen = ace")
    assert endings(load(text).start(chance="manual"), "position(ace, table)") == {1}
    repeat, draw = advice(only_warning(text, "W0505"))
    game = mended(text, loop, f"{repeat}\n      {draw.replace('…', 'table')}")
    assert endings(game.start(chance="manual"), "position(ace, table)") == {1, 2, 3}


def test_a_deep_check_proves_nothing_while_a_pile_is_misread(cli, write):
    text = "game pile\nplayers 2" + PILE
    printed = cli("check", "--deep", write("pile.rules", text.replace("STEPS", "me.seen = deck[1]"))).out
    assert "no proof" in printed and "proved" not in printed
    write("pile.rules", text.replace("STEPS", "look at top 1 of deck\n    me.seen = deck[1]"))
    assert "proved" in cli("check", "--deep", "pile.rules").out


OUSTED = """
players 3
zone alive: player
action oust(p: player where p != me): remove p from alive
play:
  alive = players
  LOOP: may choose oust
"""


@pytest.mark.parametrize(
    ("loop", "part"),
    [
        ("each player in alive", "in alive"),
        ("each player in (q for q in alive where q.seat > 0)", "in (q for q in alive where q.seat > 0)"),
        ("take turns in alive until count(alive) == 1", "in alive"),
        ("each player in alive where me.seat < 3 or me.seat == 3", "in alive where me.seat < 3 or me.seat == 3"),
    ],
)
def test_where_skips_a_player_who_has_left(loop, part):
    text = OUSTED.replace("LOOP", loop)
    assert played(load(text).start(), "oust p2").to_move == 1
    game = mended(text, part, advice(only_warning(text, "W0506"))[0])
    assert played(game.start(), "oust p2").to_move == 2


def test_a_loop_over_a_copy_keeps_the_zone_as_it_was():
    game = mended(OUSTED, "LOOP", "let before = alive\n  each player in before")
    assert played(game.start(), "oust p2").to_move == 1


def test_counting_down_skips_no_element():
    text = """
zone market: 1 to 4
play:
  market = 1 to 4
  for each i in 1 to 2: remove market[i] from market
"""
    assert load(text).start().evaluate("market[1]") == 2
    game = mended(text, "1 to 2", advice(only_warning(text, "W0506"))[0])
    assert game.start().evaluate("market[1]") == 3


def test_where_gives_a_turn_to_a_player_who_joins():
    text = """
players 3
zone party: player
action invite(p: player where p not in party): put p in party
play:
  party = [players[1]]
  take turns in party until count(party) == 3: choose invite
"""
    assert played(load(text).start(), "invite p2").to_move == 0
    game = mended(text, "take turns in party", advice(only_warning(text, "W0506"))[0])
    state = played(game.start(), "invite p2")
    assert (state.to_move, texts(state)) == (1, ["invite p3"])


def test_counting_through_a_zone_visits_what_is_added():
    text = """
board road: track 4
zone reached: road
play:
  reached = [road[1]]
  for each s in reached:
    for each n in neighbours(s) where n not in reached: put n in reached
"""
    assert load(text).start().evaluate("count(reached)") == 2
    start, loop, step, element, _ = advice(only_warning(text, "W0506"))
    game = mended(text, "for each s in reached:", f"{start}\n  {loop}\n    {step}\n    let s = {element}")
    assert game.start().evaluate("count(reached)") == 4

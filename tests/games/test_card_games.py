"""The classic card games keep their secrets. test_classics.py plays them against OpenSpiel."""

import pytest

from benchmarks.matches import SUITS, VALUES
from tests.bailli.core.test_secrets import SPECTATOR, check_twins
from tests.support import load


def drawn(cards):
    return "; ".join("|".join(f"draw {side}" for side in card.split("|")) for card in cards.split())


def in_order(values):
    return drawn(" ".join(f"{suit}_{value}" for value in values for suit in SUITS))


def hanabi_deal(first, second="blue_1[1] blue_2[1] blue_3[1] blue_4[1] blue_5"):
    return drawn(f"{first} {second}")


EITHER_ONE = hanabi_deal("red_1[1]|green_1[1] white_2[1] white_3[1] white_4[1] white_5")
WHITES = "white_1[1] white_2[1] white_3[1] white_4[1] white_5"
HANABI_TWINS = {
    "a player is blind to their own hand": (EITHER_ONE, {1}),
    "the order of a hand": (hanabi_deal("red_5|green_5 green_5|red_5 white_3[1] white_4[1] white_5"), {1}),
    "the next player's hand": (hanabi_deal(WHITES, "red_5|green_5 blue_2[1] blue_3[1] blue_4[1] blue_5"), {0}),
    "a hint that fits both hands": (f"{EITHER_ONE}; tell_colour p2, blue; tell_value p1, 1", {1}),
    "a hint that tells the hands apart": (
        hanabi_deal("red_1[1]|green_1[1] red_2[1] white_3[1] white_4[1] white_5")
        + "; tell_colour p2, blue; tell_colour p1, red",
        {0, 1, SPECTATOR},
    ),
    "a card that is kept": (f"{EITHER_ONE}; play 2; draw yellow_5; tell_value p1, 5", {1}),
    "a card that is played": (f"{EITHER_ONE}; play 1; draw yellow_5", {0, 1, SPECTATOR}),
    "a card that is drawn": (f"{hanabi_deal(WHITES)}; play 1; draw red_5|draw green_5; tell_value p1, 5", {1}),
}

EUCHRE_DEAL = f"pick p1; {in_order(VALUES[-6:-1])}; draw club_ace"

# Each player is dealt one whole suit, and passes to the left.
HEARTS_DEAL = f"pick left; {in_order(VALUES)}"
EITHER_PASS = "pass [club_three, club_four, club_five]|pass [club_three, club_four, club_ace]"
OTHER_PASSES = "; ".join(f"pass [{suit}_two, {suit}_three, {suit}_four]" for suit in SUITS[1:])
HEARTS_TWINS = {
    "a pass, before the next seat's": (f"{HEARTS_DEAL}; {EITHER_PASS}", {0}),
    "a pass, once it has arrived": (f"{HEARTS_DEAL}; {EITHER_PASS}; {OTHER_PASSES}; play club_two", {0, 1}),
}


@pytest.mark.parametrize("case", HANABI_TWINS)
def test_twins_in_hanabi(case):
    check_twins(load("hanabi", 2), *HANABI_TWINS[case])


@pytest.mark.parametrize("case", HEARTS_TWINS)
def test_twins_in_hearts(case):
    check_twins(load("hearts"), *HEARTS_TWINS[case])


def test_only_the_dealer_knows_the_discard_in_euchre():
    moves = "order_up; discard club_nine|discard club_ten; go_alone; play diamond_nine"
    check_twins(load("euchre"), f"{EUCHRE_DEAL}; {moves}", {0})

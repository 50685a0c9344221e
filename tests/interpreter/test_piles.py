"""Piles give each run of cards exactly as often as a real list does, which is shuffled by trying every order."""

import functools
import random
from collections import Counter
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest

import bailli
from bailli.core.public import inner_state
from tests.interpreter.test_native import twins
from tests.rule_cases import load
from tests.support import played

RULES = """
players 2
hidden zone deck: 1 to 3 up to 6
zone spare: 1 to 3
zone trace: 1 to 3 up to 99
action put_in(c: 1 to 3): put c in deck
action put_on(c: 1 to 3): put c on top of deck
action put_below(c: 1 to 3): put c under deck
action take(c: 1 to 3):
  if c in deck: remove c from deck
action pour(a: 1 to 3, b: 1 to 3):
  spare = [a, b]
  clear spare into deck
action layer_on(a: 1 to 3, b: 1 to 3):
  spare = [a, b]
  shuffle spare onto deck
action layer_below(a: 1 to 3, b: 1 to 3):
  spare = [a, b]
  shuffle spare under deck
action mix: shuffle deck
action top(n: 1 to 6): draw n from deck into trace
action bottom(n: 1 to 6): draw n from bottom of deck into trace
action peek(n: 1 to 6):
  look at top n of deck
  for each i in 1 to min(n, count(deck)): put deck[i] in trace
play:
  repeat until no:
    as players[1]: choose put_in, put_on, put_below, take, pour, layer_on, layer_below, mix, top, bottom, peek
"""
ADDED = {"put_in": 1, "put_on": 1, "put_below": 1, "pour": 2, "layer_on": 2, "layer_below": 2}
ARGUMENTS = ADDED | {"take": 1, "mix": 0, "top": 1, "bottom": 1, "peek": 1}


def script(seed):
    picker, steps, most = random.Random(seed), [], 0
    while len(steps) < 9:
        name = picker.choice(list(ARGUMENTS))
        arguments = [picker.randint(1, 3) for _ in range(ARGUMENTS[name])]
        if most + ADDED.get(name, 0) <= 6:
            steps.append((name, arguments))
            most = max(0, most + ADDED.get(name, 0) - (arguments[0] if name in ("top", "bottom") else 0))
    return [*steps, (picker.choice(["top", "bottom"]), [6])]


# The model. A pile is a tuple of (card, tag). A tag is "top", "under", or the number of the step that made its layer.


def joined(pile, card, step):
    loose = [tag for _, tag in pile if isinstance(tag, int)]
    if loose:
        places = [index for index, (_, tag) in enumerate(pile) if tag == loose[-1]]
        return [(*pile[:at], (card, loose[-1]), *pile[at:]) for at in range(places[0], places[-1] + 2)]
    at = max((index + 1 for index, (_, tag) in enumerate(pile) if tag != "under"), default=0)
    return [(*pile[:at], (card, step), *pile[at:])]


def without(pile, card):
    """Any copy from the highest layer that holds one."""
    places = [index for index, (other, _) in enumerate(pile) if other == card]
    if not places:
        return [pile]
    tag = pile[places[0]][1]
    places = [at for at in places if pile[at][1] == tag] if isinstance(tag, int) else places[:1]
    return [pile[:at] + pile[at + 1 :] for at in places]


def piles_after(pile, step, name, arguments):
    """All equally likely."""
    n = arguments[0] if arguments else 0
    layers = [tuple((card, step) for card in order) for order in permutations(arguments)]
    return {
        "put_in": lambda: joined(pile, n, step),
        "put_on": lambda: [((n, "top"), *pile)],
        "put_below": lambda: [(*pile, (n, "under"))],
        "take": lambda: without(pile, n),
        "pour": lambda: [last for first in joined(pile, n, step) for last in joined(first, arguments[1], step)],
        "layer_on": lambda: [layer + pile for layer in layers],
        "layer_below": lambda: [pile + layer for layer in layers],
        "mix": lambda: [tuple((card, step) for card, _ in order) for order in permutations(pile)],
        "top": lambda: [pile[n:]],
        "bottom": lambda: [pile[:-n]],
        "peek": lambda: [tuple((card, tag if tag == "under" else "top") for card, tag in pile[:n]) + pile[n:]],
    }[name]()


def modelled(steps):
    worlds = {((), ()): Fraction(1)}
    for step, (name, arguments) in enumerate(steps):
        later = Counter()
        for (pile, trace), odds in worlds.items():
            cards = [card for card, _ in (pile[::-1] if name == "bottom" else pile)]
            shown = tuple(cards[: arguments[0]]) if name in ("top", "bottom", "peek") else ()
            piles = piles_after(pile, step, name, arguments)
            for after in piles:
                later[after, trace + shown] += odds / len(piles)
        worlds = later
    return {trace: odds for (_, trace), odds in worlds.items()}


def outcomes(state, steps, odds=Fraction(1)):
    if state.to_move == bailli.CHANCE:
        total = sum(move.weight for move in state.moves())
        for move in state.moves():
            yield from outcomes(played(state.copy(), move), steps, odds * Fraction(move.weight, total))
    elif steps:
        (name, arguments), *rest = steps
        yield from outcomes(played(state, f"{name} {', '.join(map(str, arguments))}".strip()), rest, odds)
    else:
        yield state, odds


@functools.cache
def games():
    return twins(load(RULES))


@pytest.mark.parametrize("backend", range(2), ids=["python", "native"])
def test_draws_are_as_likely_as_from_a_real_list(backend):
    for steps in map(script, range(100)):
        found = Counter()
        for state, odds in outcomes(games()[backend].start(chance="manual"), steps):
            found[tuple(state.view()["state"]["trace"]["items"])] += odds
        assert found == modelled(steps), steps


def test_a_pile_that_is_drawn_to_its_end_leaves_nothing_in_the_state():
    start = inner_state(games()[0].start())
    (region, *_) = start.game.engine.layout.regions.values()
    for steps in map(script, range(50)):
        state, _ = next(outcomes(games()[0].start(chance="manual"), steps))
        assert not any(inner_state(state).position.slots[region.start : region.start + region.size]), steps


def test_native_playouts_give_the_same_games():
    text = RULES.replace("repeat until no", "repeat 12 times").replace("up to 6", "up to 24")
    python, native = twins(load(text + "rank by if me.seat == 1 then sum(trace) else sum(deck)"))
    assert native.playouts(200, seed=1) == python.playouts(200, seed=1)


WORDS = {
    "put 1 under deck": ("Put 1 under the deck", "Mettre 1 sous « deck »"),
    "draw 2 from bottom of deck into row": (
        "Draw 2 from the bottom of the deck into the row",
        "Piocher 2 sous « deck »",
    ),
    "shuffle deck": ("Shuffle the deck", "Mélanger « deck »"),
    "shuffle row onto deck": ("Shuffle the row, and put them on top of the deck", "poser le tout sur « deck »"),
    "shuffle row under deck": ("Shuffle the row, and put them under the deck", "mettre le tout sous « deck »"),
    "each player: look at top 1 + 2 of deck": ("secretly look at the top 3 of the deck", "regarder en secret 3 sur"),
}


def test_the_aid_tells_each_form_and_the_formatter_keeps_it(cli, write):
    opening = "game piles\nplayers 2\nhidden zone deck: 1 to 3\nzone row: 1 to 3\nplay:\n"
    write("piles.rules", opening + "".join(f"  {line.replace(' ', '  ')}\n" for line in WORDS))
    for index, language in enumerate(("en", "fr")):
        aid = cli("aid", "piles.rules", "--language", language).out
        assert [told[index] for told in WORDS.values() if told[index] not in aid] == []
    assert cli("fmt", "piles.rules").status == 0
    assert Path("piles.rules").read_text(encoding="utf-8") == opening + "".join(f"  {line}\n" for line in WORDS)

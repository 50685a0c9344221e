"""An example of each sort of line, for the hint of a syntax error that has no better one."""

import re
from collections.abc import Sequence

from dsl.diagnostics import listing
from dsl.syntax.grammar import DECLARATION_WORDS

Examples = tuple[str, ...]

STEPS: dict[str, Examples] = {
    "all": ("all at once: choose bid", "all at once: clear me.hand into next(me).hand"),
    "as": ("as next(me):",),
    "break": ("break",),
    "choose": ("choose build, rest", 'choose build, rest asking "What now?"'),
    "clear": ("clear table", "clear table into discards"),
    "do": ("do harvest", "do reward(2)"),
    "draw": ("draw 2 from deck into me.hand",),
    "each": ("each player:", "each player where me.wood > 0:"),
    "else": ("else:", "else if me.wood > 2:"),
    "end": ("end game", "end game won by me", "end game lost"),
    "for": ("for each c in me.hand:",),
    "gain": ("gain 2 wood + 1 stone", "gain 1 wood or 1 stone"),
    "if": ("if me.wood > 2:", "if me.wood > 2 and round == 1: gain 1 stone"),
    "let": ("let total = me.wood + 1",),
    "look": ("look at top 3 of deck",),
    "lose": ("lose 2 wood", "lose 2 wood to next(me)"),
    "may": ("may choose build", "may pick c from me.hand"),
    "move": ("move c from me.hand to discards",),
    "pay": ("pay 2 wood + 1 stone", "pay 2 wood to next(me)"),
    "pick": ("pick c from me.hand", "pick roll from 1 to 6 at random"),
    "put": ("put c in deck", "put c on top of deck", "put c under deck"),
    "remove": ("remove c from deck",),
    "repeat": ("repeat 3 times:", "repeat until round == 5:"),
    "require": ('require me.wood > 0 else "you have no wood"',),
    "say": ('say "{me} has {me.wood} wood"', 'say "you hold {me.hand}" to me'),
    "secretly": ("secretly choose bid", "secretly pick c from me.hand"),
    "shuffle": ("shuffle deck", "shuffle discards onto deck", "shuffle discards under deck"),
    "stop": ("stop",),
    "take": ("take turns:", "take turns until round == 5:", "take turns among alive:"),
}
SETTING: Examples = ("total = 3", "me.wood += 1")

DECLARATIONS: dict[str, Examples] = {
    "action": ("action rest:", "action buy(c: card):", "action discard(c in me.hand):"),
    "after": ("after harvest:", "after buy(c) if c.price > 2:"),
    "automa": ("automa rival plays builder",),
    "before": ("before harvest:", "before buy(c) if c.price > 2:"),
    "board": (
        "board road: track 10",
        "board field: grid 3 by 3",
        "board map: graph",
        "board way: sides of field",
        "board plain: grid growing up to 40",
    ),
    "change": ("change option rounds = 4", "change card king: price = 2", "change action buy:"),
    "define": ("define goal = 10", "define wealth(p: player) = p.wood + p.stone"),
    "each": ("each player has:",),
    "enum": ("enum colour: red, green, blue",),
    "game": ('game my_game "My game"',),
    "hidden": ("hidden zone deck: card",),
    "include": ('include "cards.rules"',),
    "instead": ("instead of harvest if round == 1:",),
    "invariant": ('invariant "the round is positive": round > 0',),
    "kind": ("kind card:",),
    "labels": ("labels fr:",),
    "link": ("link inn -> mill", "link inn -- mill"),
    "one": ("one team",),
    "option": ("option rounds: number = 3",),
    "phase": ("phase harvest:",),
    "play": ("play:",),
    "players": ("players 2", "players 2 to 4"),
    "private": ("private resource coins",),
    "procedure": ("procedure harvest:", "procedure reward(n: number):"),
    "rank": ("rank by me.points", "rank by me.points, me.coins"),
    "remove": ("remove card king", "remove action rest"),
    "repetitions": ("repetitions ignore clock", "repetitions within 100 turns ignore clock, moves"),
    "replace": ("replace phase harvest:", "replace define goal = 12"),
    "resource": ("resource wood, stone", "resource goods: wood, stone"),
    "scoring": ("scoring:",),
    "setup": ("setup:",),
    "signed": ("signed resource points",),
    "strategy": ("strategy builder:",),
    "teams": ("teams by me.seat % 2",),
    "thresholds": ("thresholds bonus:",),
    "var": ("var round: number = 1", "var leader: player?"),
    "variant": ('variant my_variant "My variant" of my_game',),
    "zone": ("zone deck: card", "zone queue: player up to 3"),
}

MEMBER: Examples = ('card king "The king":', "card soldier times 3:", 'card from "cards.csv"')
FAMILY: Examples = (
    "card for each s in suit, n in 1 to 13:",
    'card "{n} of {s}" for each s in suit, n in 1 to 5 times 2:',
)

# The lines right under a declaration that holds no steps. "" stands for a member.
PARTS: dict[str, Examples] = {
    "": ("price = 2", "use: gain 1 wood"),
    "board": ("price: number = 0", "var owner: player?"),
    "each": ("var score: number", "private zone hand: card", "board farm: grid 5 by 5"),
    "kind": ("price: number = 0", "use: effect", "var owner: player?"),
    "labels": ('wood = "bois"', 'coins = "pièce", "pièces"'),
    "strategy": ("never rest", "prefer buy(c) where c.price < 3", "prefer buy(c) by c.points"),
    "thresholds": ("0: nothing", "1 to 2: gain 1 wood", "3+ -> 5"),
}

SCRIPT_STEPS: dict[str, Examples] = {
    "": ("p1: build farm", "p2: step a2, a3"),
    "allow": ("allow p1: rest",),
    "assume": ("assume forced moves and skips",),
    "autoplay": ("autoplay random", "autoplay first until round == 3"),
    "chance": ("chance: pick 6",),
    "expect": ("expect p1.wood == 2", "expect p1 to move", "expect p1 wins", "expect game over"),
    "game": ("game my_game", 'game "folder/my_game.rules"'),
    "given": ("given: p1.wood = 3", 'given "late game"'),
    "option": ("option rounds = 2",),
    "players": ("players 3", "players ann, bob"),
    "position": ('position "late game":',),
    "refuse": ('refuse p1: build farm because "cannot pay"',),
    "scenario": ('scenario "a short game":',),
    "seed": ("seed 7",),
    "start": ("start at harvest",),
    "stop": ("stop after harvest",),
}


def declared_by(opening: Sequence[str]) -> str:
    """The word that tells what a declaration is, or "" for a member."""
    word = opening[opening[0] in ("change", "replace") and len(opening) > 1]
    return str(word) if word in (*DECLARATION_WORDS, "looks", "strategy") else ""


def reading(examples: Examples) -> str:
    return f"such a line reads {listing([f'`{example}`' for example in examples], 'or')}"


def words_of(opening: str) -> set[str]:
    """The words and signs in the examples of a line that starts so. A row of thresholds starts with a number."""
    examples = [*STEPS.get(opening, ()), *DECLARATIONS.get(opening, ()), *PARTS["thresholds"] * opening.isdigit()]
    return set(re.findall(r"\w+|->|[,=]", " ".join(examples)))

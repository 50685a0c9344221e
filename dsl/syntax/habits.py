"""What people type from habit, from another language or from a word processor, and what to write instead."""

import re

from dsl.fixes import to_write
from dsl.source import without_accents
from dsl.syntax.grammar import OPENING_WORDS, RESERVED

_COMMENT = "a comment starts with `#`"
_BLOCK = "a block opens with `:` and is indented"
_QUOTES = 'texts go in double quotes: "like this"'

# What to write for a sign, or for two that touch. Where there are several, the rest of the line decides.
SIGN_SPELLINGS = {
    "&": ("and", "+"),
    "|": ("or",),
    "!": ("not",),
    "≠": ("!=",),
    "≤": ("<=",),
    "≥": (">=",),
    "→": ("->",),
    "÷": ("/",),
    "\N{MULTIPLICATION SIGN}": ("*", "by"),
    "\N{MINUS SIGN}": ("-",),
    "\N{EN DASH}": ("-", "--", "to"),
    "\N{EM DASH}": ("-", "--", "to"),
    "\N{FULLWIDTH COLON}": (":",),
    "=>": (">=", "->"),
    "&&": ("and",),
    "||": ("or",),
    "=<": ("<=",),
    "<>": ("!=",),
    "===": ("==",),
    "!==": ("!=",),
    ":=": ("=",),
    "=+": ("+=",),
    "<-": ("=",),
    "<->": ("--",),
    "++": ("+= 1",),
    "--": ("-= 1",),
    "..": ("to",),
}

# What to say of a sign for which none of those can be written.
SIGNS = {
    "&": "`and` joins conditions, and `+` adds amounts",
    "|": "`or` joins conditions",
    "!": "`not` denies a condition, and `!=` compares",
    ";": "each statement has a line of its own",
    "'": f"{_QUOTES}; a name has no apostrophe",
    "`": "it only marks an example on a page",
    "\N{LEFT SINGLE QUOTATION MARK}": _QUOTES,
    "\N{DOUBLE LOW-9 QUOTATION MARK}": _QUOTES,
    "\N{RIGHT SINGLE QUOTATION MARK}": "a name has no apostrophe: join its parts with `_`, and give it a label",
    "{": _BLOCK,
    "}": _BLOCK,
    "\\": "a line continues inside brackets",
    "^": "there are no powers: multiply with `*`",
    "…": "`nothing` is the statement that does nothing",
    "\x1b": "it starts a terminal's colour code: copy the text again without colours",
}

_COMPARISONS = "the comparisons are `==`, `!=`, `<`, `<=`, `>` and `>=`"
PAIRS = {
    "=>": "`>=` compares, and `->` stands in a row or a link",
    **dict.fromkeys(("=<", "<>", "===", "!=="), _COMPARISONS),
    ":=": "`=` sets a value",
    "=+": "`+=` adds to a value",
    "<-": "`=` sets a value; a link reads `a -> b`, or `a -- b` for both ways",
    "<->": "a link that goes both ways reads `a -- b`",
    "++": "to count up is a step of its own, as in `n += 1`",
    "--": "to count down is a step of its own, as in `n -= 1`",
    "*=": "write it out, as in `x = x * 2`",
    "/=": "write it out, as in `x = x / 2`; `!=` compares",
    "**": "there are no powers: multiply with `*`",
    "..": "a range reads `1 to 6`",
    "//": f"{_COMMENT}; `/` divides, rounding down",
    "/*": _COMMENT,
}

_CHANCE = "chance is a step of its own: `pick roll from 1 to 6 at random`"
_UNTIL = "a loop says when it stops, as in `repeat until round == 5:`, so turn the condition round"
_AT_THE_START = "to give something at the start, write `gain` under `setup:` and `each player:`"
_ENDING = "a block ends where its indentation does; `end game` ends the game"
_WINNING = "say who wins, as in `end game won by me`"
_ROW = "a row reads `2`, `0 to 2`, or `3+` for 3 or more"
_ONE_WORD = "a name is one word: join its parts with `_`, or separate several names with commas"

ELSE_IF = ("elif", "elsif", "elseif")
OPENINGS = {
    "a further condition reads `else if round > 1:`": " ".join(ELSE_IF),
    _UNTIL: "while tant",
    "`stop` leaves a procedure; a `define` gives a value": "return",
    "a loop reads `for each x in collection:`": "foreach pour",
    "`nothing` is the statement that does nothing": "pass",
    "put the rest of the loop under an `if`, or narrow the loop with `where`": "continue",
    "named steps are a `procedure`, and a named value is a `define`": "def function func const",
    'for example, write `say "text"`': "print echo log",
    'for example, write `include "file.rules"`': "import",
    "a block ends where its indentation does: remove this line": "endif",
    _ENDING: "fin finsi",
    "turn the condition round, as in `if not (a or b):`": "unless sauf",
    "such a line reads `shuffle deck`; a new deck needs none, as it has no order": "shuffle mélanger mélange",
    _CHANCE: "roll throw lancer lance",
    "for example, write `lose 2 wood to next(me)`, or `as next(me): gain 2 wood`": "give donner donne",
    "for example, write `move c from me.hand to discards`": "discard défausser défausse",
    "for example, write `draw 2 from deck into me.hand`": "deal distribuer piocher",
    _WINNING: "win",
    "for example, write `total = 3`, or `let total = 3` for a new name": "set",
    "for example, write `total += 1`, or `put c in deck`": "add ajouter increase",
    "an action's price reads `pay 2 wood`": "cost costs price coût prix",
    "for example, write `rank by me.points`": "winner gagnant vainqueur",
}
OPENING_HINTS = {word: hint for hint, words in OPENINGS.items() for word in words.split()}

# What to write, and the words that people write for it. They are tried, and told only if the line then parses.
_FOREIGN = {
    "==": "is|equals|est|égale|égal|vaut",
    "!=": "is not|différent de",
    "%": "mod",
    "=": "is",
    ":": "alors",
    "": "the|de|le|la|les",
    "after": "when|whenever|on|quand|après",
    "+": "et|plus",
    "-": "moins|minus",
    "*": "fois",
    ",": "et",
    "and": "et",
    "at random": "au hasard|aléatoirement",
    "automa": "automate",
    "before": "avant",
    "board": "plateau",
    "by": "x|par|sur",
    "change": "modify|modifier|changer",
    "choose": "choisir|choisis|choisit",
    "define": "définir",
    "do": "faire|call|run",
    "draw": "piocher|pioche|tirer",
    "each player has": "chaque joueur a|chaque joueur possède",
    "each player": "chaque joueur|each joueur|every player|all players|for each player|pour chaque joueur",
    "else": "sinon",
    "end game": "game over|fin de partie|fin du jeu",
    "expect": "assert|check|attendre|vérifier",
    "for": "pour",
    "for each": "pour chaque|pour|for every|for all",
    "from": "de|depuis|parmi",
    "gain": "get|receive|take|gains|me gains|player gains|me . gain|gagner|gagne|gagnez|recevoir|recevez|prendre",
    "game": "jeu",
    "if": "when|si",
    "ignore": "ignoring|except|without|sans|sauf",
    "in": "dans|parmi",
    "into": "dans",
    "let": "soit|le",
    "lose": "perdre|perd|perds|perdez",
    "lost": "loss|perdu|perdue",
    "move": "déplacer",
    "never": "jamais|avoid|éviter",
    "not": "non|pas",
    "nothing": "rien",
    "of": "de",
    "or": "ou",
    "pay": "spend|payer|paie|paye|payez|dépenser",
    "pick": "choisir|choisis|choisit",
    "play": "partie",
    "players": "joueurs",
    "plays": "joue",
    "prefer": "préférer|préfère",
    "procedure": "procédure",
    "put": "mettre|poser|place|placer",
    "rank by": "classement|classer par",
    "remove": "delete|retirer|supprimer|enlever",
    "repeat": "répéter|répète|répétez",
    "replace": "remplacer",
    "require": "exiger|exige",
    "resource": "resources|ressource|ressources",
    "say": "dire|afficher",
    "scoring": "décompte",
    "setup": "mise en place",
    "strategy": "stratégie",
    "teams": "équipes",
    "then": "alors",
    "times": "fois",
    "to": "à|vers",
    "variant": "variante",
    "where": "où",
    "won": "win|gagné|gagnée",
    "zone": "deck|pile",
}
WORDS: dict[str, list[str]] = {}
for _meant, _phrases in _FOREIGN.items():
    for _phrase in _phrases.split("|"):
        # People leave accents out.
        for _typed in dict.fromkeys([_phrase, _phrase if len(_phrase) < 3 else without_accents(_phrase)]):
            WORDS.setdefault(_typed, []).append(_meant)
WORDS_OF_PHRASES = frozenset(phrase.split()[0] for phrase in (*WORDS, "add"))

# These may mean something else even where the line then parses: `2 or 4` leaves out 3, and `x` may be a name.
DOUBTFUL_WORDS = frozenset(("or", ",", "x", "pile", "deck", "place", "take", "prendre", "check", "the"))

# Slips, which are tried in the same way. These are anywhere in the line, and the others just where it is stuck.
CONFUSED_SIGNS = {":": ("=", "->"), "=": ("->", ":"), "->": (":",), "game": ("variant",)}
CONFUSED_WORDS = {
    "in": ("from", "into", "to"),
    "into": ("in", "to"),
    "to": ("into", "in", "=", "->"),
    "on": ("in",),
    "of": ("in", "from"),
    "from": ("in", "of"),
    "and": (",",),
    "or": (",", "to"),
    ",": ("else", ":"),
    "-": ("to",),
    "if": ("where",),
    "otherwise": ("else",),
    "else": ("otherwise",),
}

# A word too many, in braces among the others of its line.
_NEEDLESS = re.compile(
    r"^\{(add|new|-)\} [^\W\d]|^(\w+|rank by) \{[:=]\}|\{[:,.]\}$"
    r"|(\b(gain|lose|pay)|[=:]) \{\+\} \d|\( .*for \{each\}|else \{say\}"
    r"|^pick \{an?\}|^(after|before) \{(each|action|phase|procedure)\}"
)

# Searched for in the line's words, joined by spaces.
_SHAPES = {
    r"^for (?!each )": "a loop reads `for each x in collection:`",
    r"^(else )?if (?!.* if ).* then\b(?!.* else )": "a statement reads `if condition:`, with no `then`",
    r"^(end|fin)( if| for| si| pour)?$": _ENDING,
    r"^players \d+ , \d+$": "write `to` between the numbers, as in `players 2 to 4`",
    r"^(private |hidden )?var \w+( = .*)?$": "a var needs a type, as in `var score: number = 0`",
    r"^(gain|lose|pay) \w+ \d+$": "the amount comes first, as in `2 wood`",
    r"(^gain|^lose|^pay|=) \d+ \w+ , \d": "join the amounts with `+`, as in `1 wood + 2 stone`",
    r"^repeat while ": _UNTIL,
    r"^\w+ wins?$": _WINNING,
    r"^\d+ (or more|and up|ou plus|et plus)\b|^(>=?|<=?) \d+ (:|->)|^else ->": _ROW,
    r"^each player has \d|^(?!.* players$)\d+ [^\W\d]\w*$": _AT_THE_START,
    r"^\d+ (to \d+ )?players$": "the word comes first, as in `players 2 to 4`",
    r"^end game lost by\b": "name those who win instead, as in `end game won by (p for p in players where p != me)`",
    r"^say to\b": 'the text comes first, as in `say "text" to me`',
    r"\( .*\w in \d+ (to \d+ )?(from|among|in) ": "several at once read `cards in 2 of me.hand`",
    r"^\w+ .*for each \w+ in [^:]* (and|for each|for) \w+ in ": "a comma parts them: `for each s in suit, n in 1 to 5`",
    r"^(?!link )\w+ \w+ \[.*\] - - ": "a link between such spaces needs a name, with the lines `from = …` and `to = …`",
    r"^until ": "a loop reads `repeat until condition:`",
    r"^otherwise\b": "`otherwise` stands at the end of its `choose` or `pick` line; an `if` has `else`",
    r"^say [^\"“«]": 'the text goes in double quotes, as in `say "{me} wins"`',
    r"^(action|phase|procedure|resource|kind|define) \w+( (- )?(?!and |et )[^\W\d]\w*){1,4}( :|$)": _ONE_WORD,
    r"^game (?!.* of )\w+( [^\W\d]\w*)+$": 'a name is one word, and a title is quoted: `game my_game "My game"`',
    r"^(action|phase) (\w+ )?[\"“«]": "a name is one word with no quotes; the words that players see go under `labels`",
    r"^action \w+( \( .* \))? if ": "a condition stands inside the action, as in `require round > 1`",
    r"^(var|zone) \w+ \w+ :": _ONE_WORD,
    r"^zone .* = ": "a zone starts empty: fill it under `setup:`, as in `put king in deck`",
    r"^option \w+ = ": "a new option reads `option rounds: number = 3`; a variant writes `change option rounds = 4`",
    r"^phase \w+ \(": "a phase takes no arguments, but a `procedure` does",
    r"^(gain|lose|pay|do|put|say)\b[^(]* if\b": "the condition comes first: `if round > 1: gain 1 wood`",
    r"^(gain|lose|pay)\b[^(]* for\b": "the loop comes first: `for each c in me.hand: gain 1 wood`",
    r"^draw .* from (the )?top of (?!.* into )": "`draw` takes from the top, as in `draw 1 from deck into me.hand`",
    r"^do .* times$": "the loop comes first: `repeat 3 times: do harvest`",
    r"^(may )?choose \w+ \(": "name only the action: its player chooses the arguments",
    r"^(may )?choose \w+ (from|in) ": "`choose` offers actions; to choose a thing, write `pick c from me.hand`",
    r"\w (has|have) \d": "compare the amount, as in `me.wood >= 2`",
    r"\w (contains|has) [^\W\d]": "the member comes first, as in `x in collection`",
    r"\b(and|or) [<>=]": "say again what is compared: `n > 1 and n < 3`",
    r"\( \w+ in [^()]* where ": "say what to take first, as in `count(c for c in deck where c.price > 1)`",
    r"\b\d+ \d{3}\b": "write a number with no space between its thousands",
    r"^(gain|lose|pay) \d+ , \d|= \d+ , \d+$": "numbers are whole: count in smaller units",
    r"\d x \d": "to multiply, write `*`; a grid reads `grid 3 by 3`",
    r"^(name|label|nom) [=:] [\"“«]": 'a label follows the member\'s name: `card king "The king":`',
    r"^change .* [+-]= ": "build on the earlier value with `original`, as in `price = original + 1`",
    r"^variant .* \. rules$": "write the base's name without `.rules`, or its path in quotes",
    r"^(?:scenario|expect) ": "this belongs in a playthrough, which is a .play file for `bailli test`",
}


# How to put some of those shapes right. They are told only if the line then parses.
_REWRITES = {
    r"^for (?!each )": "for each ",
    r"^((?:else )?if (?!.* if ).*) then(?: :)?(?!.* else )": r"\1 :",
    r"^((?:private |hidden )?var \w+) (= -? ?\d+)$": r"\1 : number \2",
    r"^((?:private |hidden )?var \w+) (= (?:yes|no))$": r"\1 : flag \2",
    r"^(gain|lose|pay) ([^\W\d]\w*) (\d+)$": r"\1 \3 \2",
    r"(?<=\d )(\w+) , (?=\d+ \w)": r"\1 + ",
    r"^(\d+ (?:to \d+ )?)players$": r"players \1",
    r"^until ": "repeat until ",
    r"^(\d+) (?:or more|and up|ou plus|et plus)\b": r"\1 +",
    r"^(variant .*) \. rules$": r"\1",
}


def rewritten(line: str) -> str | None:
    """Takes and gives words joined by spaces."""
    return next((re.sub(shape, new, line) for shape, new in _REWRITES.items() if re.search(shape, line)), None)


def adds_amounts(before: list[str], after: list[str]) -> bool:
    """Whether a word between these joins amounts, as in `1 wood et 1 food`, and not conditions."""
    ahead = " ".join(after[:3])
    is_amount = re.match(r"(\d+|[^\W\d]\w*) ([^\W\d]\w*)", ahead)
    if is_amount and not {is_amount[1], is_amount[2]} & {*RESERVED, *WORDS, "to", "of"}:
        return True
    # In `2 pierres et 1 or`, the last word is a label: a condition never ends in `or`.
    if re.fullmatch(r"\d+ or( \+| et)?", ahead.strip()):
        return True
    step = before[len(before) - before[::-1].index(":") :] if ":" in before else before
    return bool(step) and bool({step[0], *WORDS.get(step[0].lower(), ())} & {"gain", "lose", "pay"})


def is_needless(line: str) -> bool:
    return bool(_NEEDLESS.search(line))


def for_shape(line: str) -> str | None:
    return next((hint for shape, hint in _SHAPES.items() if re.search(shape, line)), None)


def for_glued(word: str) -> str | None:
    """A number that runs into letters, and is no amount."""
    if re.fullmatch(r"[0-9]+[dD][0-9]+", word):
        return _CHANCE
    sides = re.fullmatch(r"([0-9]+)x([0-9]+)", word)
    if not sides:
        return None
    grid, product = (f"{sides[1]} {sign} {sides[2]}" for sign in ("by", "*"))
    return to_write(f"write `{grid}` for a grid, or `{product}`", grid, product)


def declaration_word(foreign: str) -> str | None:
    return next((word for word in WORDS.get(foreign.lower(), ()) if word in OPENING_WORDS), None)

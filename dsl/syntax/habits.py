"""What people type from habit, from another language or from a word processor, and what to write instead."""

import re

from dsl.syntax.grammar import DECLARATION_WORDS

_COMMENT = "a comment starts with `#`"
_BLOCK = "a block opens with `:` and is indented"
_QUOTES = 'texts go in double quotes: "like this"'

SIGNS = {
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    ";": "put each statement on a line of its own",
    "'": f"{_QUOTES}; a name has no apostrophe",
    "`": "remove it: it only marks an example on a page",
    "\N{LEFT SINGLE QUOTATION MARK}": _QUOTES,
    "\N{DOUBLE LOW-9 QUOTATION MARK}": _QUOTES,
    "\N{RIGHT SINGLE QUOTATION MARK}": "a name has no apostrophe: write `_`, and give it a label in quotes",
    "{": _BLOCK,
    "}": _BLOCK,
    "\\": "a line continues inside brackets",
    "^": "there are no powers: multiply with `*`",
    "≠": "write `!=`",
    "≤": "write `<=`",
    "≥": "write `>=`",
    "…": "`nothing` is the statement that does nothing",
    "→": "write `->`",
    "÷": "write `/`",
    "\N{MULTIPLICATION SIGN}": "write `*`",
    "\N{MINUS SIGN}": "write `-`",
    "\N{EN DASH}": "write `-`, or `--` for a link that goes both ways",
    "\N{EM DASH}": "write `-`, or `--` for a link that goes both ways",
    "\N{FULLWIDTH COLON}": "write `:`",
    "\x1b": "it starts a terminal's colour code: copy the text again without colours",
}

# Two signs that touch.
PAIRS = {
    "=>": "write `>=` to compare, or `->` in a row or a link",
    "=<": "write `<=`",
    "<>": "write `!=`",
    "===": "write `==`",
    "!==": "write `!=`",
    ":=": "write `=`",
    "=+": "write `+=`",
    "<-": "to set a value, write `=`; a link reads `a -> b`, or `a -- b` for both ways",
    "<->": "a link that goes both ways reads `a -- b`",
    "++": "write `+= 1`",
    "--": "write `-= 1`",
    "*=": "write it out, as in `x = x * 2`",
    "/=": "write it out, as in `x = x / 2`; to compare, write `!=`",
    "**": "there are no powers: multiply with `*`",
    "..": "a range reads `1 to 6`",
    "//": f"{_COMMENT}; `/` divides, rounding down",
    "/*": _COMMENT,
}

_CHANCE = "chance is a step of its own: `pick roll from 1 to 6 at random`"
_AT_THE_START = "to give something at the start, write `gain` under `setup:` and `each player:`"
_ONE_WORD = "a name is one word: join its parts with `_`, or separate several names with commas"

OPENINGS = {
    "write `else if`": "elif elsif elseif",
    "write `repeat until`, with the opposite condition": "while tant",
    "`stop` leaves a procedure; a `define` gives a value": "return",
    "a loop reads `for each x in collection:`": "foreach pour",
    "`nothing` is the statement that does nothing": "pass",
    "put the rest of the loop under an `if`, or narrow the loop with `where`": "continue",
    "named steps are a `procedure`, and a named value is a `define`": "def function func const",
    'write `say "text"`': "print echo log",
    'write `include "file.rules"`': "import",
    "a block ends where its indentation does: remove this line": "endif",
    "write `if not`": "unless",
    "remove this line: a deck has no order until `draw` takes from it by chance": "shuffle mélanger mélange",
    _CHANCE: "roll throw lancer lance",
    "write `lose 2 wood to next(me)`, or `as next(me): gain 2 wood`": "give donner donne",
    "write `move c from me.hand to discards`": "discard défausser défausse",
    "write `draw 2 from deck into me.hand`": "deal distribuer piocher",
    "write `end game won by me`": "win",
    "write `total = 3`, or `let total = 3` for a new name": "set",
    "write `total += 1`, or `put c in deck`": "add ajouter increase",
    "an action's price reads `pay 2 wood`": "cost costs price coût prix",
    "write `rank by me.points`": "winner gagnant vainqueur",
}
OPENING_HINTS = {word: hint for hint, words in OPENINGS.items() for word in words.split()}

# What to write, and the words that people write for it. They are tried, and told only if the line then parses.
_FOREIGN = {
    "==": "is|equals|est|égale",
    "!=": "is not",
    "%": "mod",
    "=": "is",
    ":": "alors",
    "": "the",
    "after": "when|whenever|on|quand|après",
    "and": "et",
    "at random": "au hasard",
    "before": "avant",
    "board": "plateau",
    "by": "x|par|sur",
    "change": "modify|modifier|changer",
    "choose": "choisir|choisis|choisit",
    "define": "définir",
    "do": "faire|call|run",
    "draw": "piocher|pioche|tirer",
    "each player": "chaque joueur|each joueur|every player|all players|for each player|pour chaque joueur",
    "else": "sinon",
    "end game": "game over|fin|fin de partie",
    "expect": "assert|check|attendre|vérifier",
    "for each": "pour chaque|for every|for all",
    "from": "de|depuis|parmi",
    "gain": "get|receive|take|gains|me gains|player gains|me . gain|gagner|gagne|gagnez|recevoir|recevez|prendre",
    "game": "jeu",
    "if": "when|si",
    "in": "dans",
    "into": "dans",
    "lose": "perdre|perd|perds|perdez",
    "move": "déplacer",
    "not": "non|pas",
    "nothing": "rien",
    "of": "de",
    "or": "ou",
    "pay": "spend|payer|paie|payez|dépenser",
    "play": "partie",
    "players": "joueurs",
    "procedure": "procédure",
    "put": "mettre|poser|place",
    "rank by": "classement|classer par",
    "remove": "delete|retirer|supprimer|enlever",
    "repeat": "répéter|répète",
    "replace": "remplacer",
    "require": "exiger",
    "resource": "resources|ressource|ressources",
    "say": "dire|afficher",
    "scoring": "décompte",
    "setup": "mise en place",
    "then": "alors",
    "times": "fois",
    "to": "à|vers",
    "variant": "variante",
    "where": "où",
    "zone": "deck|pile",
}
WORDS: dict[str, list[str]] = {}
for _meant, _phrases in _FOREIGN.items():
    for _phrase in _phrases.split("|"):
        WORDS.setdefault(_phrase, []).append(_meant)
WORDS_OF_PHRASES = frozenset(phrase.split()[0] for phrase in (*WORDS, "add"))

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
    r"^\{(add|new|-)\} [^\W\d]|^(\w+|rank by) \{[:=]\}|\{[:,.]\}$|\{\+\} \d|\( .*for \{each\}|else \{say\}"
    r"|^pick \{an?\}|^(after|before) \{(each|action|phase|procedure)\}"
)

# Searched for in the line's words, joined by spaces.
_SHAPES = {
    r"^for (?!each )": "a loop reads `for each x in collection:`",
    r"^(else )?if (?!.* if ).* then\b(?!.* else )": "a statement reads `if condition:`, with no `then`",
    r"^end( if| for)?$": "a block ends where its indentation does; `end game` ends the game",
    r"^players \d+ , \d+$": "write `to` between the numbers, as in `players 2 to 4`",
    r"^(private |hidden )?var \w+( = .*)?$": "a var needs a type, as in `var score: number = 0`",
    r"^(gain|lose|pay) \w+ \d+$": "the amount comes first, as in `2 wood`",
    r"(^gain|^lose|^pay|=) \d+ \w+ , \d": "join the amounts with `+`, as in `1 wood + 2 stone`",
    r"^repeat while ": "write `repeat until`, with the opposite condition",
    r"^\w+ wins?$": "write `end game won by me`",
    r"^\d+ (or more|and up)\b|^(>=?|<=?) \d+ (:|->)|^else ->": "a row reads `2`, `0 to 2`, or `3+` for 3 or more",
    r"^each player has \d|^(?!.* players$)\d+ [^\W\d]\w*$": _AT_THE_START,
    r"^\d+ (to \d+ )?players$": "the word comes first, as in `players 2 to 4`",
    r"^until ": "write `repeat until condition:`",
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
    r"^do .* times$": "the loop comes first: `repeat 3 times: do harvest`",
    r"^(may )?choose \w+ \(": "name only the action: its player chooses the arguments",
    r"^(may )?choose \w+ (from|in) ": "`choose` offers actions; to choose a thing, write `pick c from me.hand`",
    r"\w (has|have) \d": "compare the amount, as in `me.wood >= 2`",
    r"\w (contains|has) [^\W\d]": "write `x in collection`",
    r"\b(and|or) [<>=]": "say again what is compared: `n > 1 and n < 3`",
    r"\( \w+ in [^()]* where ": "say what to take first, as in `count(c for c in deck where c.price > 1)`",
    r"\b\d+ \d{3}\b": "write a number with no space between its thousands",
    r"^(gain|lose|pay) \d+ , \d": "numbers are whole: count in smaller units",
    r"\d x \d": "to multiply, write `*`; a grid reads `grid 3 by 3`",
    r"^(name|label|nom) [=:] [\"“«]": 'a label follows the member\'s name: `card king "The king":`',
    r"^change .* [+-]= ": "build on the earlier value with `original`, as in `price = original + 1`",
    r"^variant .* \. rules$": "write the base's name without `.rules`, or its path in quotes",
    r"^(?:scenario|expect) ": "this belongs in a playthrough, which is a .play file for `bailli test`",
}


def is_needless(line: str) -> bool:
    return bool(_NEEDLESS.search(line))


def for_shape(line: str) -> str | None:
    return next((hint for shape, hint in _SHAPES.items() if re.search(shape, line)), None)


def for_glued(word: str) -> str | None:
    """A number that runs into letters, and is no amount."""
    if re.fullmatch(r"[0-9]+[dD][0-9]+", word):
        return _CHANCE
    sides = re.fullmatch(r"([0-9]+)x([0-9]+)", word)
    return sides and f"write `{sides[1]} by {sides[2]}` for a grid, or `{sides[1]} * {sides[2]}`"


def declaration_word(foreign: str) -> str | None:
    return next((word for word in WORDS.get(foreign.lower(), ()) if word in DECLARATION_WORDS), None)

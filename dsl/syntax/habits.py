"""What people type from habit, from another language or from a word processor, and what to write instead."""

import re

_COMMENT = "a comment starts with `#`"
_BLOCK = "a block opens with `:` and is indented"
_QUOTES = 'texts go in double quotes: "like this"'

SIGNS = {
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    ";": "put each statement on a line of its own",
    "'": _QUOTES,
    "`": _QUOTES,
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
    "++": "write `+= 1`",
    "--": "write `-= 1`",
    "*=": "write it out, as in `x = x * 2`",
    "/=": "write it out, as in `x = x / 2`; to compare, write `!=`",
    "**": "there are no powers: multiply with `*`",
    "..": "a range reads `1 to 6`",
    "//": f"{_COMMENT}; `/` divides, rounding down",
    "/*": _COMMENT,
}

OPENINGS = {
    "write `else if`": "elif elsif elseif",
    "write `repeat until`, with the opposite condition": "while",
    "`stop` leaves a procedure; a `define` gives a value": "return",
    "a loop reads `for each x in collection:`": "foreach pour",
    "`nothing` is the statement that does nothing": "pass",
    "put the rest of the loop under an `if`, or narrow the loop with `where`": "continue",
    "named steps are a `procedure`, and a named value is a `define`": "def function func const",
    'write `say "text"`': "print echo log",
    'write `include "file.rules"`': "import",
    "a block ends where its indentation does: remove this line": "endif",
    "write `if not`": "unless",
}
OPENING_HINTS = {word: hint for hint, words in OPENINGS.items() for word in words.split()}

# Tried in place of the word: the hint is given only if the line then parses.
WORDS = {
    "is": "==",
    "equals": "==",
    "mod": "%",
    "when": "if",
    "spend": "pay",
    "get": "gain",
    "et": "and",
    "ou": "or",
    "non": "not",
    "si": "if",
    "alors": "then",
    "sinon": "else",
    "dans": "in",
    "à": "to",
    "jeu": "game",
    "joueurs": "players",
}

# Searched for in the line's words, joined by spaces.
_SHAPES = {
    r"^for (?!each )": "a loop reads `for each x in collection:`",
    r"^for each player :": "write `each player:`",
    r"^(else )?if (?!.* if ).* then\b(?!.* else )": "a statement reads `if condition:`, with no `then`",
    r"^end( if| for)?$": "a block ends where its indentation does; `end game` ends the game",
    r"^players \d+ [-,] \d+$": "write `to` between the numbers, as in `players 2 to 4`",
    r"^(private |hidden )?var \w+( = .*)?$": "a var needs a type, as in `var score: number = 0`",
    r"^(gain|lose|pay) \w+ \d+$": "the amount comes first, as in `2 wood`",
    r"^(gain|lose|pay) \d+ \w+ , \d": "join the amounts with `+`, as in `1 wood + 2 stone`",
    r"^repeat \w+ :": "write `repeat 3 times:` or `repeat until condition:`",
    r"^say [^\"“«]": 'the text goes in double quotes, as in `say "{me} wins"`',
    r"^(action|phase|procedure|resource|kind|define|var|zone|game) \w+ (- )?[^\W\d]\w*( :|$)": (
        "a name is one word: join its parts with `_`, or separate several names with commas"
    ),
}


def for_shape(line: str) -> str | None:
    return next((hint for shape, hint in _SHAPES.items() if re.search(shape, line)), None)

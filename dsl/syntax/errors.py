"""Say in the author's words why a line does not parse."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from lark import Token

from dsl.diagnostics import Code, Diagnostic, did_you_mean, is_a_slip, listing
from dsl.fixes import Edit, Fix, Likelihood, replacement, start_of, to_write, with_fixes
from dsl.source import Span, without_accents
from dsl.syntax import forms, habits, signs
from dsl.syntax.grammar import DECLARATION_WORDS, OPENING_WORDS, RESERVED, keywords, spellings, token_for
from dsl.syntax.indentation import with_margins
from dsl.syntax.keywords import Stuck, settle, tried_again
from dsl.syntax.lines import LAYOUT, Chunk, span_of
from dsl.syntax.repairs import Mending, mendings, rewritten
from dsl.syntax.rewrites import edits_between, spelt

RESERVED_AS_NAME = "is a reserved word and cannot be a name"

_DESCRIPTIONS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a text in quotes",
    "OPTIONAL": "`?`",
    "_NL": "the end of the line",
}
_CONTINUATIONS = {"+", "-", "*", "/", "%", ".", "(", "[", "==", "!=", "<", "<=", ">", ">=", "OPTIONAL"}
_CONTINUATIONS |= {"and", "or", "not", "in", "of", "to"}
_NAMING_WORDS = (
    "action board define enum game kind let option phase pick procedure resource thresholds var zone".split()
)
_CHANGEABLE = ("action", "board", "change", "enum", "kind", "option", "players", "resource")
# A misspelt keyword is read as a name, so the parser stops a little after it.
_WORDS_BACK = 6
# Each guess is tried by parsing again, which a huge line or block is not worth.
_MOST_WORDS_TRIED = 300
_MOST_LINES_TRIED = 20
_EQUALS = "`==` compares two values of one type, and `=` sets a value"
_STEPS = "a step starts with a word such as `gain`, `if`, `choose` or `do`, or sets a value, as in `total = 3`"
_OPENINGS = f"start with a word such as `resource` or `action`, or with a kind, as in `{forms.MEMBER[0]}`"


def explain(stuck: Stuck, chunk: Chunk, file: str, start: str, text: str = "") -> Diagnostic:
    """`text` is the whole file, in which a word that looks misspelt may be declared as a kind."""
    token = stuck.line[stuck.index]
    if token.type == "STRAY":
        return signs.stray(stuck, file, start)
    in_rules = start == "declaration"
    return (
        (_change_of_a_whole(chunk, file) or _misspelt_declaration(stuck, chunk, file, text) if in_rules else None)
        or _indentation(stuck, chunk, file, text)
        or _reserved(stuck, file)
        or _about_maps_and_pieces(stuck, file, start)
        or signs.foreign_signs(stuck, file, start)
        or _misspelt_keyword(stuck, chunk, file, start)
        or (_foreign_opening(stuck, chunk, file, start) if start != "lone_move" else None)
        or _known_mistake(stuck, chunk, file, start)
        or _mended(stuck, chunk, file, start)
        or _no_such_opening(stuck, chunk, file, start, text)
        or _unexpected(stuck, file, _example(stuck, chunk, start))
    )


def _words(line: list[Token]) -> list[Token]:
    return [token for token in line if token.type not in LAYOUT]


def _indentation(stuck: Stuck, chunk: Chunk, file: str, text: str) -> Diagnostic | None:
    token = stuck.line[stuck.index]
    is_a_lone_else = token == "else" and token is _words(stuck.line)[0]
    if "_INDENT" not in stuck.expected and token.type != "_INDENT" and not is_a_lone_else:
        return None
    index = [id(line[-1]) for line in chunk.lines].index(id(stuck.line[-1]))
    above, rows = chunk.lines[index - 1], chunk.rows(file)
    if "_INDENT" in stuck.expected:
        message = "this `:` opens a block, but no indented line follows"
        hint = "indent the lines that belong to it; a block with no steps yet holds the word `nothing`"
        found = Diagnostic(span_of(above[-2], file), Code.INDENTATION, message, hint)
        return with_margins(found, rows, index, text) if index < len(rows) else found
    if is_a_lone_else:
        return with_margins(_unexpected(stuck, file, "`else` lines up with its `if`"), rows, index, text)
    if above is chunk.lines[0] and ":" not in above and _can_open_a_block(above) and _takes_a_colon(chunk):
        return _missing_colon(span_of(above[-1], file))
    is_a_lone_name = len(_words(above)) == 1 and _words(above)[0] not in ("break", "stop", "nothing")
    if above is not chunk.lines[0] and is_a_lone_name and "NAME" in stuck.expected:
        return _missing_colon(span_of(above[-1], file))
    message = "this line is indented further than the one above"
    hint = "line them up, or end the line above with `:` if it opens a block"
    found = Diagnostic(span_of(_words(stuck.line)[0], file), Code.INDENTATION, message, hint)
    return with_margins(found, rows, index, text)


def _takes_a_colon(chunk: Chunk) -> bool:
    """Not if the line below is rather a declaration that has slipped from the margin."""
    lines = [[_as_written(token) for token in line[:_MOST_WORDS_TRIED]] for line in chunk.lines[:2]]
    below = [token for token in lines[1] if token.type != "_INDENT"]
    lines[0].insert(-1, token_for(":"))
    return not settle(Chunk(lines), "declaration") or bool(settle(Chunk([below]), "declaration"))


def _can_open_a_block(line: list[Token]) -> bool:
    """Kinds, boards and members are whole without a block, so nothing misses their colon until the next line."""
    return line[0] in ("kind", "board", "change", "replace") or line[0] not in DECLARATION_WORDS


def _missing_colon(at: Span) -> Diagnostic:
    hint = "a line that opens a block ends with `:`"
    fix = Fix("Add the missing `:`", replacement(at, ":").edits)
    return Diagnostic(at, Code.SYNTAX, "a `:` is missing here", with_fixes(hint, fix, otherwise=hint))


def _reserved(stuck: Stuck, file: str) -> Diagnostic | None:
    line, index = stuck.line, stuck.index
    token = line[index]
    if index and line[index - 1] in RESERVED and token in ("=", "+=", "-=") and line[index - 1] is _words(line)[0]:
        token = line[index - 1]
    elif token not in RESERVED or "NAME" not in stuck.expected:
        return None
    elif not (line[index + 1].type == "_NL" or line[index + 1] in (":", ",", "=", "+=", "-=", ")", ".")):
        first, *others = _words(line)
        if not others or token is not others[0] or (first not in _NAMING_WORDS and line[index + 1].type != "STRING"):
            return None
    elif token is _words(line)[0] and token in ("else", "otherwise", "if"):
        return None
    hint = f"choose another name, such as `{token}_` or a longer word"
    return Diagnostic(span_of(token, file), Code.SYNTAX, f"`{token}` {RESERVED_AS_NAME}", hint)


def _did_you_mean(guesses: Sequence[tuple[Token, str]], file: str, otherwise: str) -> Diagnostic:
    """Each guess is a word of the line and the keyword with which the line parses."""
    token = guesses[0][0]
    fixes = [replacement(span_of(word, file), meant, _likelihood(word, meant, token)) for word, meant in guesses]
    told = did_you_mean(token, [meant for word, meant in guesses if word is token])
    hint = with_fixes(told, *fixes, otherwise=otherwise)
    return Diagnostic(span_of(token, file), Code.SYNTAX, f"`{token[:40]}` has no meaning here", hint)


def _likelihood(word: Token, meant: str, blamed: Token) -> Likelihood:
    """Short words are all near each other: `xor` and `nor` are no slips for `or`."""
    plain = without_accents(word.lower())
    is_translated = meant in habits.WORDS.get(word.lower(), ()) and plain not in habits.DOUBTFUL_WORDS
    is_sure = sorted(plain) == sorted(meant) or len(meant) > 3 or (plain[0] == meant[0] and len(plain + meant) > 4)
    is_sure = is_translated or (is_sure and is_a_slip(word, meant))
    return Likelihood.SURE if is_sure and word is blamed else Likelihood.PLAUSIBLE


def _misspellings(word: str, known: Iterable[str]) -> list[str]:
    return [other for other in known if is_a_slip(word, other)]


def _change_of_a_whole(chunk: Chunk, file: str) -> Diagnostic | None:
    first, word = chunk.lines[0][0], forms.declared_by(_words(chunk.lines[0]))
    if first != "change" or word in ("", *_CHANGEABLE):
        return None
    hint = "write `replace` and the whole of the new one, in which `original` can stand for the old"
    hint = hint.partition(",")[0] if word == "strategy" else hint
    return Diagnostic(span_of(first, file), Code.SYNTAX, f"`change` cannot alter part of a `{word}`", hint)


def _is_a_kind(word: str, text: str) -> bool:
    return word.isidentifier() and bool(re.search(rf"\b(kind|board)\s+{word}\b", text))


def _misspelt_declaration(stuck: Stuck, chunk: Chunk, file: str, text: str) -> Diagnostic | None:
    """`acton rest:` reads as a member of a kind `acton`, so the parser stops only inside its block."""
    place = int(chunk.lines[0][0] in ("change", "replace"))
    first = chunk.lines[0][place]
    if not any(stuck.line is line for line in chunk.lines[:2]):
        return None
    if first in OPENING_WORDS or not first.isidentifier() or _is_a_kind(first, text):
        return None
    guesses = []
    for meant in dict.fromkeys(filter(None, [habits.declaration_word(first), *_misspellings(first, OPENING_WORDS)])):
        lines = [[_as_written(token) for token in line[:_MOST_WORDS_TRIED]] for line in chunk.lines[:_MOST_LINES_TRIED]]
        lines[0][place] = token_for(meant)
        again = settle(Chunk(lines), "declaration")
        # A fault further down the block is another one, and so is a foreign word in its first line.
        is_apart = again and again.line is not lines[0] and (again.line is not lines[1] or _is_foreign(again))
        if not again or is_apart:
            guesses.append((first, meant))
    return _did_you_mean(guesses, file, _OPENINGS) if guesses else None


def _is_foreign(stuck: Stuck) -> bool:
    return any(not mending.has_slip for mending in mendings(stuck, "declaration"))


def _as_written(token: Token) -> Token:
    """A copy that forgets how the last reading took it."""
    return token_for(token.value) if token.value in keywords() else token.update()


def _parses_with(stuck: Stuck, start: str, index: int, word: str, *, replacing: bool) -> bool:
    new = token_for(word)
    return not tried_again([*stuck.line[:index], new, *stuck.line[index + replacing :]], stuck, start, [new])


def _misspelt_keyword(stuck: Stuck, chunk: Chunk, file: str, start: str) -> Diagnostic | None:
    line = stuck.line
    if len(line) > _MOST_WORDS_TRIED:
        return None
    guesses = []
    for index in reversed(range(max(0, stuck.index - _WORDS_BACK), stuck.index + 1)):
        word = line[index]
        # One letter is a slip for many keywords, so it is tried only where the parser stops or a step starts.
        is_a_variable = len(word) < 2 and index < stuck.index and line[index - 1] not in (":", "")
        is_known = word in habits.OPENING_HINTS or word.lower() in habits.WORDS or is_a_variable
        if (word.type == "NAME" and not is_known) or word == "players":
            near = _misspellings(word, sorted(keywords()))
            near = [meant for meant in near if meant == without_accents(word.lower())] or near
            guesses += [(word, meant) for meant in near if _parses_with(stuck, start, index, meant, replacing=True)]
    return _did_you_mean(guesses, file, _example(stuck, chunk, start)) if guesses else None


def _foreign_opening(stuck: Stuck, chunk: Chunk, file: str, start: str) -> Diagnostic | None:
    words = _words(stuck.line)
    if not words or not words[0].isidentifier() or _block_of(stuck, chunk, start):
        return None
    if words[0] in keywords() and words[0] not in habits.OPENING_HINTS:
        return None
    first, is_stuck_on_second = words[0], len(words) > 1 and stuck.line[stuck.index] is words[1]
    if len(words) > 1 and words[1] in ("=", "+=", "-=", ".", "[", ":") and not is_stuck_on_second:
        return None
    hint = habits.OPENING_HINTS.get(first)
    if hint and first in habits.ELSE_IF:
        hint = to_write("write `else if`", "else if", otherwise=hint)
    if hint is None and first.column != 1 and (len(words) == 1 or (words[1] == "(" and words[-1] == ")")):
        if "+=" not in _wanted(stuck) or mendings(stuck, start):
            return None
        hint = f"to run a procedure or a phase, write `do {first}`"
        hint = to_write(hint, f"do {first}", otherwise=_STEPS)
    if hint is None or (first in habits.WORDS_OF_PHRASES and mendings(stuck, start)):
        return None
    return Diagnostic(span_of(first, file), Code.SYNTAX, f"a line cannot start with `{first}` here", hint)


def _wanted(stuck: Stuck) -> set[str]:
    return {spellings().get(terminal, terminal) for terminal in stuck.expected}


def _known_mistake(stuck: Stuck, chunk: Chunk, file: str, start: str) -> Diagnostic | None:
    line, token = stuck.line, stuck.line[stuck.index]
    lacks_colon = len(line) <= _MOST_WORDS_TRIED and _parses_with(stuck, start, stuck.index, ":", replacing=False)
    if token.type == "_NL" and lacks_colon:
        return _missing_colon(span_of(token, file))
    words = _words(line)
    shape = " ".join('"text"' if word.type == "STRING" else word for word in words[:40])
    hint = habits.for_shape(shape) if start == "declaration" or "gain" in _wanted(stuck) else None
    if hint and (mending := rewritten(stuck, start)):
        hint = with_fixes(f"write `{mending}`: {hint}", _as_fix(mending, stuck, file), otherwise=hint)
    hint = hint or _equals(token, _wanted(stuck)) or _back_to_the_margin(stuck, file, start)
    hint = hint or (None if _block_of(stuck, chunk, start) else _hint(token, words, _wanted(stuck)))
    is_a_move = start == "script_part" and words[1:] and token is words[1] and words[0] not in keywords()
    is_a_move = is_a_move and words[0] not in habits.WORDS
    if hint is None and lacks_colon and (is_a_move or token in forms.STEPS or line[stuck.index + 1] == "="):
        new = [*_words(line[: stuck.index]), token_for(":"), *_words(line[stuck.index :])]
        fix = Fix("Add the missing `:`", edits_between(words, new, file))
        hint = with_fixes(f"put a `:` before `{token[:40]}`", fix, otherwise=_example(stuck, chunk, start))
    if hint is None and is_a_move and {"=", "+=", "-="} & set(map(str, words)):
        given = "to set a value in a playthrough, write `given:` before this"
        at = start_of(span_of(words[0], file))
        hint = to_write(given, "given: ", at=at) if _accepts_a_move(stuck, start) else None
    if hint is None and line is chunk.lines[0] and start == "declaration":
        if line[0] == "let" or (line[1] == "=" and line[0] not in keywords()):
            hint = forms.reading(("define goal = 10", "var round: number = 1", "change option rounds = 4"))
        elif line[0] in forms.STEPS and line[0] not in DECLARATION_WORDS:
            hint = "this is a step: indent it under `setup:`, `play:`, a phase or an action"
    return _unexpected(stuck, file, hint) if hint else None


def _mended(stuck: Stuck, chunk: Chunk, file: str, start: str) -> Diagnostic | None:
    # In a kind, `price = 3` would become `price: 3`, which parses, but names no type.
    found = [] if _block_of(stuck, chunk, start) is forms.PARTS["kind"] else mendings(stuck, start)
    if not found:
        return None
    culprit = found[0].culprit
    at = span_of(culprit[0], file).through(span_of(culprit[-1], file))
    told = listing([f"`{mending}`" for mending in found], "or")
    fixes = (_as_fix(mending, stuck, file) for mending in found)
    hint = with_fixes(f"write {told}", *fixes, otherwise=_example(stuck, chunk, start))
    return Diagnostic(at, Code.SYNTAX, f"`{spelt(culprit)}` has no meaning here", hint)


def _as_fix(mending: Mending, stuck: Stuck, file: str) -> Fix:
    likelihood = Likelihood.PLAUSIBLE if mending.is_doubtful else Likelihood.SURE
    return Fix(f"Write `{mending}`", edits_between(_words(stuck.line), mending.words, file), likelihood)


def _no_such_opening(stuck: Stuck, chunk: Chunk, file: str, start: str, text: str) -> Diagnostic | None:
    """The first word was read as a var to set, or as a kind, only because it is no keyword."""
    words = _words(stuck.line)
    if not words or not words[0].isidentifier() or words[0] in OPENING_WORDS:
        return None
    first, at = words[0], span_of(words[0], file)
    meant = next((word for word in habits.WORDS.get(first.lower(), ()) if word[:1].isalpha()), None)
    if stuck.line is chunk.lines[0] and start == "declaration" and first != "looks":
        if _is_a_kind(first, text) or ":" in stuck.line[2 : stuck.index]:
            return None
        hint = _like(meant, forms.DECLARATIONS) or f"{_OPENINGS}; a comment starts with `#`"
        return Diagnostic(at, Code.SYNTAX, "this line is not a declaration", hint)
    if "+=" in _wanted(stuck) and words[1:] and stuck.line[stuck.index] is words[1] and words[1][0].isalnum():
        return Diagnostic(at, Code.SYNTAX, f"no step starts with `{first[:40]}`", _like(meant, forms.STEPS) or _STEPS)
    return None


def _like(meant: str | None, examples: dict[str, forms.Examples]) -> str | None:
    """The keyword alone would not make the line parse, so the hint shows the whole form."""
    form = examples.get(meant.split()[0]) if meant else None
    return forms.reading(form) if form else None


def _block_of(stuck: Stuck, chunk: Chunk, start: str) -> forms.Examples | None:
    """What the line could be, if it stands right under a declaration that holds no steps."""
    words = _words(stuck.line)
    if start != "declaration" or not words or stuck.line is chunk.lines[0]:
        return None
    if words[0].column != _words(chunk.lines[1])[0].column:
        return None
    return forms.PARTS.get(forms.declared_by(_words(chunk.lines[0])))


def _example(stuck: Stuck, chunk: Chunk, start: str) -> str:
    before = [str(token) for token in stuck.line[: stuck.index + 1] if token.type not in LAYOUT]
    steps = [word for last, word in pairwise(before) if last in (":", "otherwise") and word in forms.STEPS]
    examples = forms.STEPS[steps[-1]] if steps and before[0] != "chance" else _block_of(stuck, chunk, start)
    examples = examples or (_form_of(before, stuck, chunk, start) if before else None)
    return forms.reading(examples) if examples else "look for a missing or an extra word at this point"


def _form_of(before: list[str], stuck: Stuck, chunk: Chunk, start: str) -> forms.Examples | None:
    if start == "declaration" and stuck.line is chunk.lines[0]:
        word = before[0] if before[0] == "change" else forms.declared_by(before)
        member = forms.FAMILY if "for" in before else forms.MEMBER
        return forms.DECLARATIONS.get(word or before[0], member if before[0].isidentifier() else None)
    if start == "script_part" and _accepts_a_move(stuck, start):
        return forms.SCRIPT_STEPS.get(before[0], forms.SCRIPT_STEPS[""])
    is_a_step = start in ("declaration", "script_part")
    return forms.STEPS.get(before[0], forms.SETTING if "+=" in _wanted(stuck) else None) if is_a_step else None


def _accepts_a_move(stuck: Stuck, start: str) -> bool:
    """The lines under `given:` are steps of the rules."""
    layout = [token for token in stuck.line if token.type in LAYOUT]
    return not tried_again([*layout[:-1], *map(token_for, ("p1", ":", "rest")), *layout[-1:]], stuck, start, [])


def _unexpected(stuck: Stuck, file: str, hint: str) -> Diagnostic:
    token = stuck.line[stuck.index]
    found = "the line ends" if token.type in (*LAYOUT, "$END") else f"found `{token[:40]}`"
    return Diagnostic(span_of(token, file), Code.SYNTAX, f"expected {_describe(_wanted(stuck))}, but {found}", hint)


def _describe(wanted: set[str]) -> str:
    if {"let", "gain"} <= wanted:
        return "a statement"
    if {"action", "phase"} <= wanted:
        return "a declaration"
    if {"expect", "given"} <= wanted:
        return "a move or a step"
    if {"NUMBER", "("} <= wanted:
        return "a value"
    if "." in wanted:
        wanted = wanted - _CONTINUATIONS - {"NAME"} or wanted
    wanted = wanted - {"_DEDENT", "$END"}
    names = sorted(wanted, key=lambda text: (text in _DESCRIPTIONS, text != ":", text))
    return listing([_DESCRIPTIONS.get(text, f"`{text}`") for text in names], "or", most=6) or "nothing more"


def _about_maps_and_pieces(stuck: Stuck, file: str, start: str) -> Diagnostic | None:
    token, wanted = stuck.line[stuck.index], _wanted(stuck)
    before = [word for word in _words(stuck.line[: stuck.index]) if word.type not in ("CHANGE", "REPLACE", "REMOVE")]
    types, is_member = [word.type for word in before], start == "declaration" and stuck.before[1] is None
    if is_member and (types, token) in ((["NAME", "NAME"], "->"), (["NAME", "NAME", "MINUS", "MINUS", "NAME"], "-")):
        hint = f"each member of a board of links joins two spaces, both ways, as in `{before[0]} a -- b`"
    elif token == "(" and before[-1:] in (["for"], ["each"]) and "NAME" in wanted:
        hint = "give it one name, such as `x`; the halves of a pair are then `x.first` and `x.second`"
    elif token == "," and ")" in wanted and _has_two_halves(before):
        hint = "a pair has two halves, and a list goes in square brackets, as in `[a, b, c]`"
    elif token.type == "STRING" and "NUMBER" in wanted and set(token[1:-1]) in ({"X"}, {"X", "."}):
        hint = f"a shape is a list of rows, even if it has only one: `[{token}]`"
    else:
        return None
    return _unexpected(stuck, file, hint)


def _has_two_halves(before: list[Token]) -> bool:
    """Whether the bracket that is open already holds a comma."""
    depth = 0
    for word in reversed(before):
        depth += (word in (")", "]")) - (word in ("(", "["))
        if depth < 0 or (depth == 0 and word == ","):
            return depth == 0
    return False


def _equals(token: Token, wanted: set[str]) -> str | None:
    if token == "=" and "==" in wanted:
        return to_write("to compare two values, write `==`", "==", otherwise=_EQUALS)
    if token == "==" and "=" in wanted:
        return to_write("to set a value, write `=`", "=", otherwise=_EQUALS)
    return None


def _back_to_the_margin(stuck: Stuck, file: str, start: str) -> str | None:
    first, *others = _words(stuck.line) or [token_for("")]
    if start != "declaration" or first not in DECLARATION_WORDS or first in forms.STEPS or first.column == 1:
        return None
    if (
        not others
        or stuck.line[stuck.index] not in others[:2]
        or others[0] == "over"
        or len(others) > _MOST_WORDS_TRIED
    ):
        return None
    is_a_value = first in ("define", "var", "zone", "option")
    hint = f"`{first}` starts a declaration, which stands at the margin"
    hint += "; inside a block, `let` names a value" * is_a_value
    if settle(Chunk([[*map(_as_written, (first, *others)), stuck.line[-1]]]), "declaration"):
        return hint if "+=" in _wanted(stuck) else None
    margin = Edit(Span(file, first.line or 1, 1, first.line or 1, first.column or 1), "")
    # The steps below it would go with it, or be left with no block.
    fix = Fix("Start it at the margin", (margin,), Likelihood.PLAUSIBLE)
    return with_fixes(hint, fix, otherwise=hint)


def _hint(token: Token, words: list[Token], wanted: set[str]) -> str | None:
    texts = list(map(str, words))
    before = [str(word) for word in words if (word.start_pos or 0) < (token.start_pos or 0)]
    if before[-1:] == [":"] and texts.count(":") > before.count(":") and "gain" in wanted:
        return "only a simple statement may follow a colon: put this block on a line of its own, indented"
    if token == "if" and "NUMBER" in wanted:
        return "put `if … then … else …` in brackets here"
    if token.type == "STRING" and "NUMBER" in wanted:
        hint = "a text is not a value; a name has no quotes"
        name = token[1:-1].strip()
        return to_write(f"write `{name}`: {hint}", name, otherwise=hint) if name.isidentifier() else hint
    if token in ("<", "<=", ">", ">=", "==") and "and" in wanted:
        return "compare two values at a time: `a < b and b < c`"
    if token in (")", "]") and texts.count(token) > texts.count("(" if token == ")" else "["):
        return "this bracket closes nothing: remove it, or add the one that opens it"
    return None

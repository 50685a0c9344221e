"""Find the few changes of word or sign that make a stuck line parse, so that a hint can show the line to write."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from lark import Token

from dsl.syntax import forms, habits
from dsl.syntax.grammar import keywords, token_for
from dsl.syntax.keywords import Stuck, tried_again
from dsl.syntax.lines import LAYOUT
from dsl.syntax.rewrites import spelt

_MOST_WORDS = 50
_MOST_TRIES = 150
_LONGEST_PHRASE = 3
_BEFORE_A_CONDITION = ("if", "and", "or", "require", "until", "where")


@dataclass(frozen=True)
class Mending:
    """`culprit` is the first stretch of the author's words that has to go."""

    line: list[Token]
    stuck_at: int
    culprit: tuple[Token, ...] = ()
    changes: int = 0
    has_slip: bool = False
    is_doubtful: bool = False

    @property
    def words(self) -> list[Token]:
        return [token for token in self.line if token.type not in LAYOUT]

    def __str__(self) -> str:
        return spelt(self.words)


def mendings(stuck: Stuck, start: str) -> list[Mending]:
    """All those with the fewest changes.

    Any number of foreign words may change, but only one slip: with two, almost any line could be made to parse.
    """
    pending = deque([Mending(stuck.line, stuck.index)] if len(stuck.line) <= _MOST_WORDS else [])
    found: dict[str, Mending] = {}
    seen: set[tuple[Token, ...]] = set()
    while pending and len(seen) < _MOST_TRIES:
        before = pending.popleft()
        if any(before.changes >= mending.changes for mending in found.values()):
            break
        for index, length, written, is_slip in _changes(before):
            new = [token_for(word) for word in written.split()]
            line = [*before.line[:index], *new, *before.line[index + length :]]
            if tuple(line) in seen or all(token.type in LAYOUT for token in line):
                continue
            seen.add(tuple(line))
            old = tuple(before.line[index : index + length])
            culprit = min(filter(None, (before.culprit, old)), key=lambda words: words[0].start_pos or 0)
            again = tried_again(line, stuck, start, new)
            is_doubtful = before.is_doubtful or " ".join(old).lower() in habits.DOUBTFUL_WORDS
            stuck_at = again.index if again else 0
            after = Mending(line, stuck_at, culprit, before.changes + 1, before.has_slip or is_slip, is_doubtful)
            if not again:
                after = replace(after, line=_with_not(line))
                found.setdefault(str(after), after)
            elif len(line) - again.index <= len(before.line) - before.stuck_at:
                pending.append(after)
    return list(found.values())


def _with_not(line: list[Token]) -> list[Token]:
    """`if non fini` parses, as an amount of `fini`, so no search for a line that parses would translate it."""
    line = list(line)
    for index, (before, word, after) in enumerate(zip(line, line[1:], line[2:], strict=False), 1):
        is_a_value = after.type == "NAME" and after not in keywords()
        if before in _BEFORE_A_CONDITION and "not" in habits.WORDS.get(word.lower(), ()) and is_a_value:
            line[index] = token_for("not")
    return line


def rewritten(stuck: Stuck, start: str) -> Mending | None:
    """The line in the shape that the language gives it, if it has one that people often write instead."""
    words = [token for token in stuck.line if token.type not in LAYOUT]
    # A text in quotes may hold spaces, so it goes by its number.
    texts = {f'"{n}"': token for n, token in enumerate(words) if token.type == "STRING"}
    old = " ".join(f'"{n}"' if token.type == "STRING" else token for n, token in enumerate(words))
    new = habits.rewritten(old) if len(words) <= _MOST_WORDS else None
    if new is None:
        return None
    tokens = [texts.get(word) or token_for(word) for word in new.split()]
    # The words that stay keep their places, and so their spacing.
    for block in SequenceMatcher(None, old.split(), new.split(), autojunk=False).get_matching_blocks():
        tokens[block.b : block.b + block.size] = words[block.a : block.a + block.size]
    line = [*(token for token in stuck.line[:-1] if token.type in LAYOUT), *tokens, stuck.line[-1]]
    return None if tried_again(line, stuck, start, []) else Mending(line, 0)


def _changes(state: Mending) -> Iterator[tuple[int, int, str, bool]]:
    """Where, how many words, what to write for them, and whether that mends a slip. The likeliest come first."""
    line = state.line
    for index in reversed(range(state.stuck_at + 1)):
        if line[index].start_pos is None or line[index].type in LAYOUT:
            continue
        for length in range(_LONGEST_PHRASE, 0, -1):
            phrase = " ".join(line[index : index + length]).lower()
            for written in habits.WORDS.get(phrase, ()):
                if phrase != "et" or written == "," or (written == "+") == joins_amounts(line, index, index + 1):
                    yield index, length, written, False
        # A foreign sign has a hint of its own, unless it comes after a foreign word.
        for length in (2, 1) if state.changes and index >= state.stuck_at - 1 else ():
            spellings = habits.SIGN_SPELLINGS.get("".join(line[index : index + length]), ())
            if len(spellings) == 1:
                yield index, length, spellings[0], False
        if not state.has_slip:
            yield from ((index, 1, written, True) for written in _slips(line, index, state.stuck_at))


def joins_amounts(line: list[Token], start: int, end: int) -> bool:
    before, after = ([str(token) for token in part if token.type not in LAYOUT] for part in (line[:start], line[end:]))
    return habits.adds_amounts(before, after)


def _slips(line: list[Token], index: int, stuck_at: int) -> Iterator[str]:
    word, words = line[index], [token for token in line if token.type not in LAYOUT]
    if habits.is_needless(" ".join(f"{{{token}}}" if token is word else token for token in words)):
        yield ""
    opens_a_step = word == ":" and line[index + 1] in forms.STEPS
    if not opens_a_step and (words[0] not in forms.STEPS or (words[0] == "let" and "=" not in words)):
        yield from habits.CONFUSED_SIGNS.get(word, ())
    if word == "=" and index == stuck_at:
        yield "=="
    if word == ":" and line[index + 1].type == "NAME" and line[index + 2] in ("", "("):
        yield ": do"
    # A word that follows a value is read as a resource, so the parser stops just after it.
    if index >= stuck_at - word.isalpha():
        # `in` and `to` fit almost anywhere as operators, so they are tried only in the lines whose form has them.
        fitting = forms.words_of(words[0]) | {"where", *[":"] * (line[index + 1] in forms.STEPS)}
        yield from (other for other in habits.CONFUSED_WORDS.get(word, ()) if other in fitting)

"""Find the few changes of word or sign that make a stuck line parse, so that a hint can show the line to write."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lark import Token

from dsl.syntax import forms, habits
from dsl.syntax.grammar import token_for
from dsl.syntax.keywords import Stuck, tried_again
from dsl.syntax.lines import LAYOUT

_MOST_WORDS = 50
_MOST_TRIES = 60
_LONGEST_PHRASE = 3


@dataclass(frozen=True)
class Mending:
    """`culprit` is the first stretch of the author's words that has to go."""

    line: list[Token]
    stuck_at: int
    culprit: tuple[Token, ...] = ()
    has_slip: bool = False

    def __str__(self) -> str:
        return spelt([token for token in self.line if token.type not in LAYOUT])


def spelt(words: Sequence[Token]) -> str:
    text: str = words[0].value
    for last, word in pairwise(words):
        touches = last.end_pos == word.start_pos is not None or last in ("(", "[") or word in (",", ":", ")", "]")
        text += word if touches else f" {word}"
    return text


def mended(stuck: Stuck, start: str) -> Mending | None:
    """Any number of foreign words may change, but only one slip: with two, almost any line could be made to parse."""
    pending = deque([Mending(stuck.line, stuck.index)] if len(stuck.line) <= _MOST_WORDS else [])
    tries = 0
    while pending and tries < _MOST_TRIES:
        before = pending.popleft()
        for index, length, written, is_slip in _changes(before):
            tries += 1
            new = [token_for(word) for word in written.split()]
            line = [*before.line[:index], *new, *before.line[index + length :]]
            old = tuple(before.line[index : index + length])
            culprit = min(filter(None, (before.culprit, old)), key=lambda words: words[0].start_pos or 0)
            again = tried_again(line, stuck, start, new)
            after = Mending(line, again.index if again else 0, culprit, before.has_slip or is_slip)
            if not again:
                return after
            if len(line) - again.index <= len(before.line) - before.stuck_at:
                pending.append(after)
    return None


def _changes(state: Mending) -> Iterator[tuple[int, int, str, bool]]:
    """Where, how many words, what to write for them, and whether that mends a slip. The likeliest come first."""
    line = state.line
    for index in reversed(range(state.stuck_at + 1)):
        if line[index].start_pos is None or line[index].type in LAYOUT:
            continue
        for length in range(_LONGEST_PHRASE, 0, -1):
            phrase = " ".join(line[index : index + length]).lower()
            yield from ((index, length, written, False) for written in habits.WORDS.get(phrase, ()))
        if not state.has_slip:
            yield from ((index, 1, written, True) for written in _slips(line, index, state.stuck_at))


def _slips(line: list[Token], index: int, stuck_at: int) -> Iterator[str]:
    word, words = line[index], [token for token in line if token.type not in LAYOUT]
    if habits.is_needless(" ".join(f"{{{token}}}" if token is word else token for token in words)):
        yield ""
    if words[0] not in forms.STEPS:
        yield from habits.CONFUSED_SIGNS.get(word, ())
    # A word that follows a value is read as a resource, so the parser stops just after it.
    if index >= stuck_at - word.isalpha():
        # `in` and `to` fit almost anywhere as operators, so they are tried only in the lines whose form has them.
        fitting = forms.words_of(words[0]) | {"where", *[":"] * (line[index + 1] in forms.STEPS)}
        yield from (other for other in habits.CONFUSED_WORDS.get(word, ()) if other in fitting)

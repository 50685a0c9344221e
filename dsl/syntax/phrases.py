"""Names of several words, such as a player's or a label in a sheet: their tokens are joined into one before parsing."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from lark import Token

from dsl.source import without_accents
from dsl.syntax.grammar import RESERVED
from dsl.syntax.lines import LAYOUT, Chunk

Key = tuple[str, ...]

APOSTROPHES = ("'", "\u2019")
HYPHENS = ("-", "\u2010", "\u2011")
# An operator is never followed by one of these, so a reserved word before it can only be meant as a name.
_AFTER_A_VALUE = frozenset(["", *"+ * / % , ) ] . = += -= == != < <= > >= and or".split()])


def key_of(text: str) -> Key:
    """Its words, whatever their case, accents and punctuation. A number keeps its minus sign."""
    letters = without_accents(text.casefold()).replace("œ", "oe").replace("æ", "ae").replace("\u2212", "-")
    return tuple(re.findall(r"(?<![\w)\]])-\d+(?!\w)|[^\W_]+", letters))


def is_word(token: Token) -> bool:
    return token.type != "STRING" and any(map(str.isalnum, token))


def is_part_of_a_name(token: Token) -> bool:
    return is_word(token) or token in APOSTROPHES or token in HYPHENS


def as_name(run: Sequence[Token], text: str) -> Token:
    """One token for neighbours in `text`."""
    first, last = run[0], run[-1]
    written = " ".join(text[first.start_pos : last.end_pos].split())
    return Token("NAME", written, first.start_pos, first.line, first.column, last.line, last.end_column, last.end_pos)


@dataclass(frozen=True, eq=False)
class Phrases:
    """`is_a_name` tells a word that means something as it stands. A run of those alone is never joined."""

    keys: frozenset[Key]
    openings: frozenset[Key]
    is_a_name: Callable[[str], bool]

    @staticmethod
    def of(keys: Iterable[Key], is_a_name: Callable[[str], bool] = lambda word: False) -> "Phrases":
        known = frozenset(keys)
        return Phrases(known, frozenset(key[:end] for key in known for end in range(1, len(key) + 1)), is_a_name)

    def join(self, chunk: Chunk, text: str, local: Iterable[str] = ()) -> None:
        """`local` has the names that the chunk is given from outside."""
        if self.keys:
            names = {*local, *_declared_in(chunk.words)}
            chunk.lines = [self.joined(line, text, names) for line in chunk.lines]

    def joined(self, line: list[Token], text: str, local: Iterable[str] = ()) -> list[Token]:
        tokens, start = [], 0
        while start < len(line):
            length = self._length_at(line, start, frozenset(local))
            tokens.append(as_name(line[start : start + length], text) if length else line[start])
            start += length or 1
        return tokens

    def _length_at(self, line: list[Token], start: int, local: frozenset[str]) -> int:
        """How many tokens from here make the longest phrase; 0 if none do."""
        first, length = line[start], 0
        key: Key = ()
        is_foreign = False
        for end in range(start, len(line)):
            token = line[end]
            if token.type in LAYOUT or token.line != first.line or not is_part_of_a_name(token):
                break
            key += key_of(token)
            if key not in self.openings:
                break
            is_foreign |= token.type == "STRAY" or not (token == "-" or token in local or self.is_a_name(token))
            if key in self.keys and is_word(token) and is_foreign and (end > start or token.type == "STRAY"):
                length = end - start + 1
        if not length and first in RESERVED and (str(first),) in self.keys:
            return int(line[start + 1] in _AFTER_A_VALUE or (start > 0 and line[start - 1] == "."))
        return length


def _declared_in(words: Sequence[Token]) -> set[str]:
    """The words that may be the chunk's own names. Too many do no harm."""
    padded = ["", *map(str, words), ""]
    return {
        word
        for before, word, after in zip(padded, padded[1:], padded[2:], strict=False)
        if before in ("for", "each", "let", "pick") or (before in ("(", ",") and after in (":", "in", ",", ")"))
    }

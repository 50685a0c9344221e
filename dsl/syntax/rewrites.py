"""Turn a change of a line's words into edits that leave the rest of the line as it was typed."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from lark import Token

from dsl.fixes import Edit, end_of, start_of
from dsl.source import Span
from dsl.syntax.lines import span_of


def spelt(words: Sequence[Token]) -> str:
    return str(words[0].value) + "".join(_space(last, word) + word for last, word in pairwise(words))


def _space(last: Token, word: Token) -> str:
    touches = last.end_pos == word.start_pos is not None
    return "" if touches or last in ("(", "[", ".") or word in (",", ":", ")", "]", ".") else " "


def edits_between(old: Sequence[Token], new: Sequence[Token], file: str) -> tuple[Edit, ...]:
    """`old` stands in the file. Neither has layout tokens."""
    edits = []
    matcher = SequenceMatcher(None, [*map(str, old)], [*map(str, new)], autojunk=False)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            before, after = (old[start - 1] if start else None), (old[end] if end < len(old) else None)
            edits.append(_edit(before, old[start:end], after, new[new_start:new_end], file))
    return tuple(edits)


def _edit(before: Token | None, gone: Sequence[Token], after: Token | None, new: Sequence[Token], file: str) -> Edit:
    """The spaces on both sides are written anew, unless a line ends there."""
    anchor = gone[0] if gone else before or after
    assert anchor is not None
    before, after = (word if word and word.line == anchor.line else None for word in (before, after))
    start: Span = end_of(span_of(before, file)) if before else start_of(span_of(anchor, file))
    end = start_of(span_of(after, file)) if after else end_of(span_of(gone[-1] if gone else anchor, file))
    if len(gone) == len(new) == 1 and gone[0].isidentifier() and new[0].isidentifier():
        return Edit(span_of(anchor, file), str(new[0]))
    text = spelt([word for word in (before, *new, after) if word]) if before or new or after else ""
    return Edit(start.through(end), text[len(before or "") : len(text) - len(after or "")])

"""How each token of a line is written, and whether a space comes before it."""

import re
from collections.abc import Iterator, Sequence

from lark import Token

_STRAIGHT_TEXT = re.compile(r'"([^"\\]|\\.)*"')


def spelling(token: Token) -> str:
    """Quotes become straight, unless the text would then need an escape: that changes a save's fingerprint."""
    if token.type != "STRING":
        return str(token)
    inside = token[1:-1].strip(" \xa0\u202f") if token[0] == "«" else token[1:-1]
    return f'"{inside}"' if _STRAIGHT_TEXT.fullmatch(f'"{inside}"') else str(token)


def gaps(line: Sequence[Token], in_script: bool) -> Iterator[str]:
    """What goes before each token of a logical line whose keywords are settled."""
    move = _move_name(line) if in_script else None
    is_link = any(token.type == "LINK" for token in line)
    dashes = _dashes_of_a_member(line)
    after_value, binds_next, depth = False, True, 0
    words = [*map(str, line), ""]  # a token is slow to compare
    for index, word in enumerate(words[:-1]):
        following = words[index + 1]
        is_open_row = word == "+" and following in (":", "->")
        is_suffix = word in ("(", "[") and after_value
        yield "" if binds_next or is_open_row or is_suffix or word in (")", "]", ",", ":", ".", "?") else " "
        depth += (word in ("(", "[")) - (word in (")", "]"))
        if word == "-":
            binds_next = following == "-" if (is_link and not depth) or index in dashes else not after_value
        else:
            binds_next = word in ("(", "[", ".")
        after_value = index != move and (line[index].type in ("NAME", "NUMBER") or word in (")", "]"))


def _dashes_of_a_member(line: Sequence[Token]) -> tuple[int, ...]:
    """As in `route a -- b`."""
    types = [token.type for token in line]
    start = int(types[0] in ("CHANGE", "REPLACE", "REMOVE"))
    return (start + 2, start + 3) if types[start : start + 4] == ["NAME", "NAME", "MINUS", "MINUS"] else ()


def _move_name(line: Sequence[Token]) -> int | None:
    """Arguments follow a move's name as they follow a keyword: `red: bid -1`, `red: gain (n + 1) wood`."""
    types = [token.type for token in line]
    start = 3 if types[0] == "SCENARIO" else 0
    start += types[start : start + 1] in (["REFUSE"], ["ALLOW"])
    return start + 2 if types[start : start + 3] == ["NAME", "COLON", "NAME"] else None

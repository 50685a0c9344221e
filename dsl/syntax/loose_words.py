"""Split a playthrough into chunks, with the words that people write freely made into single names.

These are a player's name, a move as it is typed at the terminal, and a label. Only the game knows its labels, and a
playthrough is read before its game, so it is read again once they are known.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from lark import Token

from dsl.syntax.grammar import RESERVED, keywords
from dsl.syntax.keywords import Stuck, settle, stuck_again, tried_again
from dsl.syntax.lines import LAYOUT, Chunk, chunks, span_of
from dsl.syntax.phrases import APOSTROPHES, Phrases, as_name, is_part_of_a_name, is_word, key_of
from dsl.syntax.texts import plain_text

_START = "script_part"
_PLAYERS = re.compile(r"^[^\S\n]*(players\b.*)", re.MULTILINE)
_HEADER_WORDS = ("assume", "file", "format", "game", "players", "rules", "seed")
_BETWEEN_VALUES = RESERVED | {"to", "of", "from", "into", "on", "as", "times", "wins", "win"}
_RESERVED_LABELS = Phrases.of((word,) for word in ("or", "and"))


def script_chunks(text: str, file: str, comments: list[Token], labels: Phrases | None = None) -> Iterator[Chunk]:
    """Without `labels`, a line that does not parse is mended where a label could be the reason."""
    names = {str(name) for found in _PLAYERS.findall(text) for name in _players_in(found)}
    seats = Phrases.of(key_of(name) for name in names if not name.isidentifier())
    for chunk in chunks(text, file, comments):
        for line in chunk.lines if names else ():
            _join_players(line, text)
        if seats.keys:
            chunk.lines = [line if _is_header(line) else _with_seats(line, seats, text) for line in chunk.lines]
        if labels:
            labels.join(chunk, text, names)
        if not chunk.fault and (stuck := settle(chunk, _START)):
            for each in [stuck, *stuck_again(stuck, chunk, _START)]:
                _mend(each, chunk, text, may_guess=labels is None)
        yield chunk


def _players_in(line: str) -> list[Token]:
    return _join_players(next(chunks(line, "", [])).lines[0], line)


def _opening(line: Sequence[Token]) -> int:
    return next((index for index, token in enumerate(line) if token.type not in LAYOUT), 0)


def _is_header(line: Sequence[Token]) -> bool:
    return line[_opening(line)] in _HEADER_WORDS and ":" not in line[:-2]


def _unquoted(token: Token) -> Token:
    return token.update("NAME", " ".join(plain_text(token, span_of(token, "")).text.split()))


def _join_players(line: list[Token], text: str) -> list[Token]:
    """Make one token of each name in a `players` line, and give those."""
    start = _opening(line) + 1
    if line[start - 1] != "players" or len(line) < start + 2 or line[start].type == "NUMBER":
        return []
    tokens: list[Token] = []
    for is_comma, group in groupby(line[start:-1], key=lambda token: token == ","):
        run = list(group)
        if is_comma or (len(run) == 1 and run[0].type not in ("STRING", "STRAY")):
            tokens += run
        elif len(run) == 1 and run[0].type == "STRING":
            tokens.append(_unquoted(run[0]))
        elif all(map(is_part_of_a_name, run)) and is_word(run[0]):
            tokens.append(as_name(run, text))
        else:
            return []
    line[start:-1] = tokens
    return [token for token in tokens if token != ","]


def _with_seats(line: list[Token], seats: Phrases, text: str) -> list[Token]:
    """A player's name may also stand in quotes, where a text cannot."""
    tokens = seats.joined(line, text)
    for index, token in enumerate(tokens):
        is_a_text = tokens[index - 1] in ("because", "given", "scenario", "position", "say", "else")
        if token.type == "STRING" and not is_a_text and key_of(token) in seats.keys:
            tokens[index] = _unquoted(token)
    return tokens


def _mend(stuck: Stuck, chunk: Chunk, text: str, *, may_guess: bool) -> None:
    """Change the line only if it then parses."""
    for line in (_with_move_in_words(stuck.line, text), _with_guessed_labels(stuck.line, text) if may_guess else None):
        if line and not tried_again(line, stuck, _START, ()):
            next(own for own in chunk.lines if own[-1] is stuck.line[-1])[-len(stuck.line) :] = line
            return


def _with_move_in_words(line: list[Token], text: str) -> list[Token] | None:
    """`red: place the old mill` has a move with a long name and no arguments."""
    opening = _opening(line)
    opening += line[opening] in ("refuse", "allow") and line[opening + 1] != ":"
    if ":" not in line[opening + 1 : -2] or (line[opening] in keywords() and line[opening] != "chance"):
        return None
    colon = next(index for index, token in enumerate(line) if token == ":")
    end = next((index for index, token in enumerate(line) if token == "because"), len(line) - 1)
    seat, move = line[opening:colon], line[colon + 1 : end]
    if not move or not all(map(is_part_of_a_name, seat)) or not is_word(move[0]):
        return None
    if move[0].line != move[-1].line or any(token.type == "STRING" or token in (":", "=") for token in move):
        return None
    return [*line[:opening], as_name(seat, text), line[colon], as_name(move, text), *line[end:]]


def _with_guessed_labels(line: list[Token], text: str) -> list[Token]:
    """Words that follow each other become one, unless the language has a use for them."""
    opening = _opening(line)
    while line[opening] in keywords() and line[opening + 1] != ".":
        opening += 1
    runs: list[list[Token]] = []
    for token in line[opening:]:
        last = runs[-1][-1] if runs else None
        touches = last is not None and last.end_pos == token.start_pos
        is_glued = touches and (
            (last in APOSTROPHES and is_word(token)) or (token in APOSTROPHES and is_word(runs[-1][-1]))
        )
        if last and (is_glued or (_is_plain_word(token) and (_is_plain_word(last) or len(runs[-1]) > 1))):
            runs[-1].append(token)
        else:
            runs.append([token])
    tokens = [
        as_name(run, text) if len(run) > 1 or any(sign in run[0] for sign in APOSTROPHES if is_word(run[0])) else run[0]
        for run in runs
    ]
    return _RESERVED_LABELS.joined([*line[:opening], *tokens], text)


def _is_plain_word(token: Token) -> bool:
    return is_word(token) and token.type != "NUMBER" and token not in _BETWEEN_VALUES

"""Find the line whose indentation is the odd one out, and the margins that it could have.

The reader stops at the first line that contradicts those above it, but the slip may be in one of those.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from dsl.diagnostics import Code, Diagnostic, counted
from dsl.fixes import Edit, Fix, Likelihood, with_fixes
from dsl.source import Span
from dsl.syntax import forms
from dsl.syntax.grammar import DECLARATION_WORDS

# Each guess reads the block again, which a huge one is not worth.
_MOST_ROWS = 2000
_STORAGE_WORDS = {"var", "zone", "private", "hidden"}
_IN_THE_BLOCK = "if it belongs to the `:` above, start a new line after that `:`"
_STEP = re.compile(r"^(?=\w).*:[ \t]*\n([ \t]+)\S", re.MULTILINE)


@dataclass(frozen=True)
class Row:
    """A logical line. `at` is its first word."""

    margin: str
    words: Sequence[str]
    at: Span

    @property
    def opens_a_block(self) -> bool:
        return self.words[-1] == ":"


@dataclass(frozen=True)
class _Guess:
    """Some lines in a row get another margin. `depths` is the nesting that results, as far as it is sound."""

    first: int
    margins: tuple[str, ...]
    depths: tuple[int, ...]
    odd_steps: int
    distance: int

    @property
    def cost(self) -> tuple[int, int]:
        return self.odd_steps, self.distance


def with_margins(found: Diagnostic, rows: Sequence[Row], stuck: int, text: str) -> Diagnostic:
    """`found` is about `rows[stuck]`. Gives it with its fixes, and on an earlier line if that is the odd one."""
    guesses = _best_guesses(rows, stuck, _usual_step(text)) if len(rows) <= _MOST_ROWS else []
    if not guesses:
        return found
    best = guesses[0]
    is_sure = not _may_be_meant(rows, stuck, best)
    likely = [guess for guess in guesses if guess.cost == best.cost or _gives_else_to_another_if(rows, guess, best)]
    likelihood = Likelihood.SURE if is_sure else Likelihood.PLAUSIBLE
    if best.first != stuck:
        message = "this line's indentation differs from that of the other lines of its block"
        found = Diagnostic(rows[best.first].at, Code.INDENTATION, message)
    fixes = [_fix(rows, guess, likelihood if guess in likely else Likelihood.REMOTE, found.line) for guess in guesses]
    hint = ", or ".join(_told(rows, guess, found.line) for guess in likely)
    if not is_sure and best.first == stuck and not best.margins[0] and rows[stuck].words[0] in _STORAGE_WORDS:
        hint = f"{hint}, unless both it and the line above belong to a block"
    elif not is_sure and best.first == stuck:
        is_explained = rows[stuck - 1].opens_a_block or rows[stuck].words[0] == "else"
        hint = found.hint if is_explained and found.hint else f"{hint}; {_IN_THE_BLOCK}"
    return replace(found, hint=with_fixes(hint, *fixes, otherwise=found.hint or "line it up with them"))


def _gives_else_to_another_if(rows: Sequence[Row], guess: _Guess, best: _Guess) -> bool:
    """Which `if` an `else` belongs to is for the author to say, even if one margin looks tidier."""
    index = best.first
    return rows[index].words[0] == "else" and guess.first == index and guess.depths[index] != best.depths[index]


def _may_be_meant(rows: Sequence[Row], stuck: int, guess: _Guess) -> bool:
    """The block above may be still to write, or have its first step on the line of its colon."""
    above, row = rows[stuck - 1], rows[stuck]
    if row.words[0] == "else" and row.margin in (other.margin for other in rows[:stuck]):
        return True  # its `if` may be missing
    if stuck == 1 and len(row.margin) > 1 and {above.words[0], row.words[0]} <= _STORAGE_WORDS:
        return True  # the line above may have slipped out of `each player has:`
    if not stuck or guess.first != stuck or not guess.margins[0]:
        return False
    return above.opens_a_block or (
        len(row.margin) > len(above.margin) and ":" in above.words and above.words[0] not in ("var", "zone")
    )


@functools.lru_cache(1)
def _usual_step(text: str) -> str:
    steps = Counter(_STEP.findall(text))
    return max(steps, key=lambda step: (steps[step], step in ("  ", "    ", "\t")), default="  ")


def _best_guesses(rows: Sequence[Row], stuck: int, step: str) -> list[_Guess]:
    """One for each nesting that they lead to, the likeliest first."""
    guesses = [guess for guess in _guesses(rows, stuck, step) if len(guess.depths) > stuck]
    furthest = max((len(guess.depths) for guess in guesses), default=0)
    by_depths: dict[tuple[int, ...], _Guess] = {}
    for guess in sorted(guesses, key=lambda guess: (guess.cost, len(guess.margins), -guess.first)):
        if len(guess.depths) == furthest >= min(len(rows), stuck + 1 + len(guess.margins)):
            by_depths.setdefault(guess.depths, guess)
    return list(by_depths.values())


def _guesses(rows: Sequence[Row], stuck: int, step: str) -> Iterator[_Guess]:
    # The line above, or the one that opens it, may have set a margin which no other line has.
    above = range(stuck - 1, 0, -1)
    openers = [index for index in above if len(rows[index].margin) < len(rows[stuck - 1].margin)][:1]
    near = rows[max(0, stuck - 30) : stuck + 3]
    for first in dict.fromkeys([stuck, *above[:1], *openers]):
        row, followers = rows[first], _as_deep(rows[first:])
        margins = {"", *(other.margin for other in near), *([rows[first - 1].margin + step] if first else [])}
        for margin in sorted(margins - {row.margin}):
            if margin or not rows[0].opens_a_block or _may_be_a_declaration(row, step):
                for count in dict.fromkeys([1, len(followers) if first == stuck else 1]):
                    moved = [margin + other.margin.removeprefix(row.margin) for other in followers[:count]]
                    yield _tried(rows, first, moved, step)


def _as_deep(rows: Sequence[Row]) -> list[Row]:
    return list(takewhile(lambda row: row.margin.startswith(rows[0].margin), rows))


def _may_be_a_declaration(row: Row, step: str) -> bool:
    first = row.words[0]
    if first in forms.STEPS:
        return first in DECLARATION_WORDS and len(row.margin) < len(step)
    return first in DECLARATION_WORDS or len(row.margin) < len(step)


def _tried(rows: Sequence[Row], first: int, moved: list[str], step: str) -> _Guess:
    margins = [row.margin for row in rows]
    old, margins[first : first + len(moved)] = margins[first], moved
    stack, openings, depths, odd_steps = [""], [""], [], 0
    for index, (row, margin) in enumerate(zip(rows, margins, strict=True)):
        if index and rows[index - 1].opens_a_block:
            if margin == stack[-1] or not margin.startswith(stack[-1]):
                break
            odd_steps += margin != stack[-1] + step
            stack.append(margin)
            openings.append("")
        if margin not in stack:
            break
        depth = stack.index(margin)
        del stack[depth + 1 :], openings[depth + 1 :]
        if row.words[0] == "else" and openings[depth] not in ("if", "else"):
            break
        openings[depth] = row.words[0]
        depths.append(depth)
    # Nothing tells how wide a tab looked to the author.
    is_mixed = len(set(old + moved[0])) > 1
    distance = 0 if is_mixed else abs(len(old) - len(moved[0]))
    return _Guess(first, tuple(moved), tuple(depths), odd_steps, distance)


def _fix(rows: Sequence[Row], guess: _Guess, likelihood: Likelihood, blamed_line: int) -> Fix:
    edits = (
        Edit(Span(row.at.file, row.at.line, 1, row.at.line, row.at.column), margin)
        for row, margin in zip(rows[guess.first :], guess.margins, strict=False)
    )
    told = _told(rows, guess, blamed_line)
    return Fix(told[0].upper() + told[1:], tuple(edits), likelihood)


def _told(rows: Sequence[Row], guess: _Guess, blamed_line: int) -> str:
    margin, first, last = guess.margins[0], rows[guess.first], rows[guess.first + len(guess.margins) - 1]
    which = "it" if first.at.line == blamed_line else f"line {first.at.line}"
    width = counted(len(margin), "tab" if set(margin) == {"\t"} else "space")
    told = f"start {which} with {width}" if margin else f"start {which} at the margin"
    return told if last is first else f"{told}, and move the lines down to {last.at.line} with it"

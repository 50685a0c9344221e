"""A loaded game, as the tools see it. Users get `public.Game`, which wraps it."""

from __future__ import annotations

import functools
import os
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from bailli.core.errors import needs_extra, raising
from bailli.core.moves import Notation
from bailli.core.rulebook import GameName, OptionValue, Rulebook, read_rulebook, typed_setting
from dsl import model
from dsl.diagnostics import Code, Diagnostic, Faulty, Report, fault
from dsl.finder import Finder
from dsl.front_end import Setting
from dsl.source import Span, Stored
from dsl.syntax import tree
from dsl.syntax.grammar import RESERVED
from dsl.syntax.lines import Chunk
from dsl.syntax.phrases import APOSTROPHES, HYPHENS, key_of
from interpreter import bulk
from interpreter.engine import Machine

BACKENDS = ("auto", "python", "native")
NATIVE_IS_MISSING = needs_extra("the native back end", "native")
_BETWEEN_WORDS = "|".join([" ", *APOSTROPHES, *HYPHENS])

N = TypeVar("N", bound=tree.Node)


class InnerGame:
    """Rules with their players and options set. It never changes, so threads may share it.

    `players` is a number or the names of the seats; None means the fewest that the rules allow. Like `seats`, it counts
    only people: `wording.seats` also has the automas. Raises `Faulty`.
    """

    def __init__(
        self,
        rulebook: Rulebook,
        players: int | Sequence[str] | None = None,
        settings: Sequence[Setting] = (),
        players_at: Span | None = None,
        *,
        backend: str = "auto",
    ) -> None:
        self.rulebook, self.rules, self.backend = rulebook, rulebook.rules, backend
        self.name, self.title = self.rules.name, self.rules.title
        players = self.rules.fewest_players if players is None else players
        self.players = players if isinstance(players, int) else len(players)
        self.engine, self.binding_warnings = rulebook.engine(self.players, settings, players_at)
        names = [f"p{seat}" for seat in range(1, players + 1)] if isinstance(players, int) else players
        self.seats = _checked_seats(names, players_at or Span("<players>"), self.rules)
        self.machine = Machine(self.engine, self.seats, is_native=backend == "native")
        self.wording, self.notation = self.machine.wording, Notation(self.machine)

    @property
    def options(self) -> dict[str, Any]:
        """As plain data."""
        return {o.name: self.wording.data(self.engine.binding.option(o), o.type) for o in self.rules.options}

    @property
    def written_options(self) -> dict[str, str]:
        """As a playthrough writes them."""
        return {o.name: self.wording.written(self.engine.binding.option(o), o.type) for o in self.rules.options}

    @property
    def warnings(self) -> list[Diagnostic]:
        """All of them, which takes compiling the game."""
        report = Report(self.rules.texts)
        report.extend([*self.binding_warnings, *self.engine.program(traced=False).warnings])
        return report.diagnostics

    def seats_spelt(self, text: str) -> list[int]:
        """The seats, from 1, that this text names, whatever its case, accents and punctuation."""
        numbered = [(name, seat) for seat, name in enumerate(self.wording.seats, 1)]
        found = [seat for name, seat in numbered if name == text] or [
            s for n, s in numbered if key_of(n) == key_of(text)
        ]
        return found or [seat for seat in range(1, self.players + 1) if key_of(text) == (f"p{seat}",)]

    def join_names(self, chunk: Chunk, text: str) -> None:
        """For the parser: make one word of each player's name and each label."""
        self.notation.seat_phrases.join(chunk, text)
        self.rulebook.spellings.phrases.join(chunk, text, self.seats)

    def with_names(self, node: N, check: Callable[[N], object]) -> N:
        """With names in place of labels. Of a label's several names, the one that passes the `check` is meant."""

        def fits(reading: N) -> bool:
            with suppress(Faulty):
                check(reading)
                return True
            return False

        return self.rulebook.spellings.with_names(node, self.seats, fits=fits)

    @functools.cached_property
    def may_compile(self) -> bool:
        """Whether it is free to choose its back end."""
        return self.backend == "auto" and bulk.native_is_installed()

    def bulk(self, seconds: float = 0, *, invariants: bool = False) -> bulk.Bulk:
        """The back end for work that takes so long in Python. "auto" never waits longer than that for machine code."""
        with raising():
            is_native = self.backend == "native" or (self.may_compile and self.engine.compiles_in_less_than(seconds))
            return (bulk.NativeBulk if is_native else bulk.Bulk)(self.machine, invariants=invariants)

    def __reduce__(self) -> tuple[Any, ...]:
        """The rules travel as text, so a pickle does not need their files."""
        book = self.rulebook
        texts = tuple(book.rules.texts.files.items())
        sources = (book.paths, book.absolute_paths, texts, tuple(book.shipped.items()), tuple(book.names.items()))
        return _unpickle, (sources, self.seats, tuple(self.written_options.items()), self.backend, book.plain_sheets)


def load_game(
    game: GameName,
    players: int | Sequence[str] | None = None,
    options: Mapping[str, OptionValue] | None = None,
    variants: Sequence[GameName] = (),
    backend: str = "auto",
) -> InnerGame:
    """Check the arguments of `bailli.load`, then read and compile the game."""
    if backend not in BACKENDS:
        raise ValueError(f'there is no back end {backend!r}: use "auto", "python" or "native"')
    if backend == "native" and not bulk.native_is_installed():
        raise ImportError(NATIVE_IS_MISSING)
    if isinstance(players, str | bool) or not isinstance(players, int | Sequence | None):
        raise TypeError("players must be a number or a list of names")
    with raising():
        book = read_rulebook(game, [variants] if isinstance(variants, str | os.PathLike) else variants)
        loaded = InnerGame(book, players, [typed_setting(*item) for item in (options or {}).items()], backend=backend)
        loaded.engine.program(traced=False)
    return loaded


def _checked_seats(names: Sequence[str], at: Span, rules: model.Rules) -> tuple[str, ...]:
    seats = tuple(" ".join(unicodedata.normalize("NFC", str(name)).split()) for name in names)
    for index, name in enumerate(seats):
        words = re.split(_BETWEEN_WORDS, name)
        is_spelt_well = words[0].isidentifier() and all(word and f"a{word}".isidentifier() for word in words)
        if not is_spelt_well or not RESERVED.isdisjoint(name.split()) or name in ("chance", "none", "me"):
            hint = (
                "a name starts with a letter, and may hold spaces, hyphens and apostrophes; "
                "it cannot be `chance`, `none` or `me`, or hold a reserved word such as `and`"
            )
            raise fault(at, Code.BAD_SETTING, f"a seat cannot be named `{name}`", hint)
        if name in seats[:index] or any(name == automa.player.name for automa in rules.automas):
            raise fault(at, Code.DUPLICATE, f"two seats are named `{name}`", "give each seat its own name")
    return seats


@functools.lru_cache(maxsize=8)
def _unpickle(
    sources: tuple[Any, ...],
    seats: tuple[str, ...],
    options: tuple[tuple[str, str], ...],
    backend: str,
    plain_sheets: bool,
) -> InnerGame:
    paths, absolute_paths, texts, shipped, names = sources
    with raising():
        book = Rulebook.read(paths, Finder(Stored(dict(texts)), dict(shipped)), plain_sheets=plain_sheets)
        book.absolute_paths, book.names = absolute_paths, dict(names)
        return InnerGame(book, seats, [typed_setting(*option) for option in options], backend=backend)

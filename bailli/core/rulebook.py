"""Load games, sharing the work between those that have the same rules or the same settings."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bailli.core.editions import portable_names
from bailli.core.errors import as_text, needs_extra, raising
from bailli.core.shipped import disk_finder
from dsl import model
from dsl.diagnostics import Code, Diagnostic, Faulty, fault
from dsl.finder import Finder
from dsl.front_end import Setting, bind, read_rules
from dsl.source import Span, Texts, normalise
from dsl.syntax import tree
from dsl.syntax.grammar import RESERVED
from dsl.syntax.parser import parse_expression
from interpreter.bulk import native_is_installed
from interpreter.engine import Engine

if TYPE_CHECKING:
    from bailli.core.game import Game

GameName = str | os.PathLike[str]
OptionValue = int | bool | str | Mapping[str, int] | None

BACKENDS = ("auto", "python", "native")
NATIVE_IS_MISSING = needs_extra("the native back end", "native")


def load(
    game: GameName,
    players: int | Sequence[str] | None = None,
    options: Mapping[str, OptionValue] | None = None,
    variants: Sequence[GameName] = (),
    backend: str = "auto",
) -> Game:
    """Load a shipped game by name, or any game by path. Raises `RulesError` with every fault found.

    `players` is a number or the names of the seats; by default, the fewest that the game allows.
    An option's value is a number, a boolean, or text in the language, such as a member's name.
    """
    if backend not in BACKENDS:
        raise ValueError(f'there is no back end {backend!r}: use "auto", "python" or "native"')
    if backend == "native" and not native_is_installed():
        raise ImportError(NATIVE_IS_MISSING)
    if isinstance(players, str | bool) or not isinstance(players, int | Sequence | None):
        raise TypeError("players must be a number or a list of names")
    names = [variants] if isinstance(variants, str | os.PathLike) else variants
    with raising():
        finder = disk_finder()
        rulebook = Rulebook.read([finder.typed(os.fspath(name)) for name in (game, *names)], finder)
        loaded = rulebook.game(
            players, [typed_setting(name, value) for name, value in (options or {}).items()], backend=backend
        )
        loaded._machine.engine.program(traced=False)
    return loaded


def typed_setting(name: str, value: OptionValue) -> Setting:
    """An option's value that comes from the command line or from Python, as if it stood in a file of one line."""
    if isinstance(value, Mapping):
        value = " + ".join(f"{amount} {resource}" for resource, amount in value.items()) or "nothing"
    written = "none" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)
    name, written = normalise(as_text(name, "an option's name")), normalise(written)
    file = f"<option {name}>"
    texts = Texts({file: written})
    try:
        return Setting(tree.Name(span=Span(file), text=name), parse_expression(written, file), texts)
    except Faulty as error:
        raise error.quoting(texts) from None


@dataclass(eq=False)
class Rulebook:
    """Checked rules, the files that they were asked for by, and the engines built from them so far.

    `names` gives each file that was read the name that it has in a save.
    """

    rules: model.Rules
    paths: tuple[str, ...]
    shipped: Mapping[str, str]
    absolute_paths: tuple[str, ...]
    names: Mapping[str, str]
    _engines: dict[object, tuple[Engine, list[Diagnostic]]] = field(default_factory=dict)

    @staticmethod
    def read(paths: Sequence[str], finder: Finder, wanted_at: Span | None = None) -> Rulebook:
        rules = read_rules(paths, finder, wanted_at)
        names = portable_names([*paths, *rules.texts.files, *rules.texts.extracts], finder.shipped)
        return Rulebook(rules, tuple(paths), finder.shipped, tuple(map(os.path.abspath, paths)), names)

    def game(
        self,
        players: int | Sequence[str] | None,
        settings: Sequence[Setting],
        players_at: Span | None = None,
        *,
        backend: str = "auto",
    ) -> Game:
        from bailli.core.game import Game

        players = self.rules.fewest_players if players is None else players
        count = players if isinstance(players, int) else len(players)
        key = (count, *((s.name.text, s.texts.quote(s.value.span)) for s in settings))
        if key not in self._engines:
            binding, warnings = bind(self.rules, count, settings, players_at)
            try:
                self._engines[key] = Engine(binding), warnings
            except Faulty as error:
                raise error.quoting(self.rules.texts) from None
        seats = [f"p{seat}" for seat in range(1, count + 1)] if isinstance(players, int) else players
        return Game(self, *self._engines[key], _checked_seats(seats, players_at or Span("<players>")), backend)


def _checked_seats(names: Sequence[str], at: Span) -> tuple[str, ...]:
    seats = tuple(unicodedata.normalize("NFC", str(name)) for name in names)
    for index, name in enumerate(seats):
        if not name.isidentifier() or name in RESERVED or name in ("chance", "none", "me"):
            hint = "a seat's name is one word, and not a reserved one, `chance`, `none` or `me`"
            raise fault(at, Code.BAD_SETTING, f"a seat cannot be named `{name}`", hint)
        if name in seats[:index]:
            raise fault(at, Code.DUPLICATE, f"two seats are named `{name}`", "give each seat its own name")
    return seats

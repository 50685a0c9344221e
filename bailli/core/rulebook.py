"""Read and check a game's rule files. Games with the same rules and settings share their compiled engine."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bailli.core.artwork import ARTWORK
from bailli.core.errors import as_text
from bailli.core.shipped import disk_finder, portable_names, shipped_games, shipped_paths
from dsl import model
from dsl.diagnostics import Code, Diagnostic, Faulty
from dsl.finder import Finder
from dsl.fix_trials import Draft, with_tried_hints
from dsl.front_end import Setting, bind, read_rules
from dsl.source import Disk, Span, Texts, normalise
from dsl.spellings import Spellings
from dsl.syntax import tree
from dsl.syntax.parser import parse_expression
from interpreter.engine import Engine

GameName = str | os.PathLike[str]
OptionValue = int | bool | str | Mapping[str, int] | None

# For each rulebook. A program may try any number of settings.
_MOST_ENGINES = 32
_MISREADINGS = (Code.NOT_UNICODE, Code.UNREAD_COLUMN, Code.DOUBTFUL_CELL)


def read_rulebook(game: GameName, variants: Sequence[GameName] | None = None) -> Rulebook:
    """From disk, by a shipped game's name or by path. Raises `Faulty`."""
    finder = disk_finder()
    return read_with_tried_hints([finder.typed(os.fspath(name)) for name in (game, *(variants or ()))], finder)


def read_with_tried_hints(paths: Sequence[str], finder: Finder, wanted_at: Span | None = None) -> Rulebook:
    """For rules whose errors a person will read. Raises `Faulty`, with only the hints that work."""
    try:
        return Rulebook.read(paths, finder, wanted_at)
    except Faulty as error:
        raise Faulty(*with_tried_hints(error.diagnostics, Draft(paths, finder, ARTWORK))) from None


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

    `names` gives each file that was read the name that it has in a save. With `plain_sheets`, the sheets were read as
    the first release read them, which only the games that it stored ask for.
    """

    rules: model.Rules
    paths: tuple[str, ...]
    shipped: Mapping[str, str]
    absolute_paths: tuple[str, ...]
    names: Mapping[str, str]
    plain_sheets: bool = False
    _engines: dict[object, tuple[Engine, list[Diagnostic]]] = field(default_factory=dict)

    @staticmethod
    def read(
        paths: Sequence[str], finder: Finder, wanted_at: Span | None = None, *, plain_sheets: bool = False
    ) -> Rulebook:
        """Raises `Faulty`. A shipped game is read once in a process, unless its files are edited."""
        if (
            finder.shipped is shipped_games()
            and type(finder.provider) is Disk
            and {*paths} <= {*finder.shipped.values()}
        ):
            return _read_shipped(tuple(paths), tuple(file.stat().st_mtime_ns for file in shipped_paths()))
        return _read(paths, finder, wanted_at, plain_sheets=plain_sheets)

    @functools.cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.rules.declarations)

    @property
    def doubts(self) -> list[Diagnostic]:
        """The warnings that a file may have been misread. Every command repeats them."""
        return [found for found in self.rules.warnings if found.code in _MISREADINGS]

    def engine(self, players: int, settings: Sequence[Setting], at: Span | None) -> tuple[Engine, list[Diagnostic]]:
        """With the warnings about these settings. `at` is where the number of players was written."""
        key = (players, *((s.name.text, s.written) for s in settings))
        if (built := self._engines.get(key)) is None:
            binding, warnings = bind(self.rules, players, settings, at)
            try:
                built = Engine(binding), warnings
            except Faulty as error:
                raise error.quoting(self.rules.texts) from None
            self._engines = dict([*self._engines.items(), (key, built)][-_MOST_ENGINES:])
        return built


def _read(
    paths: Sequence[str], finder: Finder, wanted_at: Span | None = None, *, plain_sheets: bool = False
) -> Rulebook:
    rules = read_rules(paths, finder, ARTWORK, wanted_at, plain_sheets=plain_sheets)
    names = portable_names([*paths, *rules.texts.files, *rules.texts.extracts], finder.shipped)
    return Rulebook(
        rules,
        tuple(paths),
        finder.shipped,
        tuple(map(os.path.abspath, paths)),
        names,
        plain_sheets and bool(rules.texts.grids),
    )


@functools.lru_cache(maxsize=32)
def _read_shipped(paths: tuple[str, ...], _times_of_edits: tuple[int, ...]) -> Rulebook:
    return _read(paths, disk_finder())

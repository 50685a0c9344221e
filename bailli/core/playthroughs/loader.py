"""Find the game that a scenario's header asks for. Each set of rules is read once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from bailli.core.inner_game import InnerGame
from bailli.core.playthroughs.saved_rules import played_with
from bailli.core.playthroughs.script import Header, Scenario
from bailli.core.rulebook import Rulebook, read_with_tried_hints
from bailli.core.shipped import disk_finder
from dsl.diagnostics import Code, Diagnostic, Faulty, fault
from dsl.finder import Finder
from dsl.front_end import Setting
from dsl.syntax import script_tree as script
from dsl.syntax import tree


@dataclass
class ScenarioLoader:
    """`players` is for scenarios that name none; `settings` and `variants` lie on top of every header.

    A save gets the rules that it was played with, unless `current_rules` or a variant asks for the files on disk.
    """

    players: int | None = None
    settings: Sequence[Setting] = ()
    variants: Sequence[str] = ()
    current_rules: bool = False
    finder: Finder = field(default_factory=disk_finder)
    rulebooks: dict[tuple[str, ...], Rulebook | Faulty] = field(default_factory=dict)
    _paths: dict[script.SetGame, tuple[str, ...]] = field(default_factory=dict, init=False)

    def game(self, scenario: Scenario) -> InnerGame:
        header, book = scenario.header, self.rulebook(scenario)
        try:
            if self.players is not None and header.players and self.players != header.players.count:
                message = f"this playthrough is for {header.players.count} players, but {self.players} were asked for"
                raise fault(header.players.span, Code.BAD_SETTING, message, "leave out `--players`")
            return seated(book, header, self.players, [*header.settings.values(), *self.settings])
        except Faulty as error:
            raise error.quoting(scenario.texts) from None

    def rulebook(self, scenario: Scenario) -> Rulebook:
        if not (self.current_rules or self.variants) and (book := played_with(scenario, self.current(scenario))):
            return book
        try:
            return self._on_disk(scenario)
        except Faulty as error:
            if not (self.current_rules or self.variants) and (book := self._with_plain_sheets(scenario)):
                return book
            raise error.quoting(scenario.texts) from None

    def _with_plain_sheets(self, scenario: Scenario) -> Rulebook | None:
        """The first release saved games whose sheets are now refused, for a date in a column of numbers."""
        with suppress(Faulty):
            if (named := scenario.header.game) and scenario.header.fingerprint:
                paths = tuple(map(self.finder.written, named.references))
                return played_with(scenario, Rulebook.read(paths, self.finder, plain_sheets=True))
        return None

    @property
    def doubts(self) -> list[Diagnostic]:
        """Those of all the rules that were read from disk so far."""
        books = (book for book in self.rulebooks.values() if isinstance(book, Rulebook))
        return [*dict.fromkeys(found for book in books for found in book.doubts)]

    def current(self, scenario: Scenario) -> Rulebook | None:
        """The rules that its files hold now, if they are there and have no faults."""
        try:
            return self._on_disk(scenario)
        except Faulty:
            return None

    def has_older_rules(self, scenario: Scenario) -> bool:
        """Whether this save runs under the user's rules as they were, though the files have changed since."""
        return bool(scenario.header.files) and self.current(scenario) not in (None, self.rulebook(scenario))

    def _on_disk(self, scenario: Scenario) -> Rulebook:
        named = scenario.header.game
        if named is None:
            raise fault(scenario.span, Code.MISSING, "this playthrough names no game", "begin with a line `game NAME`")
        if named not in self._paths:
            self._paths[named] = (*map(self.finder.written, named.references), *map(self.finder.typed, self.variants))
        if (paths := self._paths[named]) not in self.rulebooks:
            try:
                self.rulebooks[paths] = read_with_tried_hints(paths, self.finder, named.span)
            except Faulty as error:
                self.rulebooks[paths] = error
        if isinstance(book := self.rulebooks[paths], Faulty):
            raise book
        return book


def seated(
    book: Rulebook,
    header: Header,
    otherwise: int | Sequence[str] | None,
    settings: Sequence[Setting],
    backend: str = "auto",
) -> InnerGame:
    settings = [_with_names(setting, book) for setting in settings]
    if header.players is None:
        return InnerGame(book, otherwise, settings, backend=backend)
    seats = [name.text for name in header.players.names] or header.players.count
    if len(header.players.names) < book.rules.fewest_players and any(" " in name.text for name in header.players.names):
        message = f"{book.rules.name} takes at least {book.rules.fewest_players} players, not {header.players.count}"
        raise fault(header.players.span, Code.BAD_SETTING, message, "put a comma between two players' names")
    return InnerGame(book, seats, settings, header.players.span, backend=backend)


def _with_names(setting: Setting, book: Rulebook) -> Setting:
    """An option and its value may go by their labels."""
    if setting.name.text in book.rules.values and isinstance(setting.value, tree.Number):
        return setting
    line = script.SetOption(span=setting.name.span, name=setting.name, value=setting.value)
    line = book.spellings.with_names(line, likely=[option.name for option in book.rules.options])
    return replace(setting, name=line.name, value=line.value)


def rules_changed(game: InnerGame, scenario: Scenario) -> list[Diagnostic]:
    """A warning if the scenario is a game saved under other rules."""
    saved = scenario.header.fingerprint
    if not saved or saved.digest == game.rules.fingerprint:
        return []
    message = f"the rules of {game.name} have changed since this game was saved"
    hint = "it is replayed under the present rules, as far as its moves are legal"
    return [Diagnostic(saved.span, Code.REPLAYED, message, hint).quoting(scenario.texts)]

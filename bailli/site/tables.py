"""The tables in one visitor's browser. They are kept as the server keeps its own, but the page does the storing."""

import functools
import hashlib
import itertools
import secrets
from collections.abc import Sequence

from bailli.bots.specs import LEARNERS
from bailli.core.inner_state import InnerState
from bailli.core.rulebook import Rulebook
from bailli.site import links
from bailli.site.edition import Edition
from bailli.web.logic import records, replay
from bailli.web.logic.records import Key, Record, Setup, people
from bailli.web.logic.refusal import Problem, Refusal
from bailli.web.logic.rule_edits import follow
from bailli.web.logic.table import Table, bot_for
from bailli.web.rule_files import RuleFiles
from dsl.diagnostics import Diagnostic, Faulty

Entry = tuple[str, Record | None]
"""A table's name with its next record, or with None once it is removed."""


class VisitorsTable(Table):
    def shown(self, diagnostics: Sequence[Diagnostic]) -> list[str]:
        """There is no terminal in which to say more."""
        return [str(diagnostic) for diagnostic in diagnostics]

    @property
    def key(self) -> Key:
        return next(iter(self.setup.keys.values()))

    def may_reseat(self, key: Key) -> bool:
        """Not while someone plays at another screen."""
        return key.seats == people(self.setup.bots)

    def waiting_bot(self) -> tuple[int, str] | None:
        """A spectator's browser moves no bot, or its game would part from the players'."""
        return super().waiting_bot() if self.key.seats or not people(self.setup.bots) else None

    def bot_failed(self, spec: str, error: Exception) -> None:
        self.failure = [str(error)]
        self.announce()

    def move_bot(self) -> None:
        if waiting := self.waiting_bot():
            seat, spec = waiting
            try:
                if seat not in self.bots:
                    self.bots[seat] = bot_for(spec, self.state.game)
                self.advance(str(self.bots[seat].move(self.state)))
            except Exception as error:  # the page would otherwise ask this bot for ever
                self.bot_failed(spec, error)


class Tables:
    """`unstored` has the changes that the page has yet to store. It then calls `absorb`, or else `forget`."""

    def __init__(self, edition: Edition) -> None:
        self.edition, self.edits = edition, dict[str, str]()
        self.trained_bots = LEARNERS * edition.has_trained_bot
        self.unstored: list[Entry] = []
        self._records: dict[str, list[Record]] = {}
        self._open: dict[str, VisitorsTable] = {}
        self._rule_files = RuleFiles()
        self._current: Rulebook | None = None

    @property
    def rulebook(self) -> Rulebook:
        """The rules with the visitor's edits."""
        edition = self.edition
        files = {name: self.edits.get(name, text) for name, text in edition.files.items()}
        kept = {"paths": edition.paths, "files": files, "shipped": edition.shipped, "plain_sheets": False}
        self._current = self._rule_files.stored(kept)  # which keeps it only while it is in use
        return self._current

    def absorb(self, entries: Sequence[Entry]) -> None:
        for name, record in entries:
            if record is None:
                self._records.pop(name, None)
            else:
                self._records.setdefault(name, []).append(record)

    def forget(self, entries: Sequence[Entry]) -> None:
        """These tables are not as they are stored, and are read again when they are next wanted."""
        for name, _ in entries:
            self._open.pop(name, None)

    def remove(self, name: str) -> None:
        self.unstored.append((name, None))
        self._open.pop(name, None)

    # Opening

    def begin(
        self, setup: Setup, state: InnerState, name: str | None = None, *, follows_edits: bool = True
    ) -> tuple[str, VisitorsTable]:
        """Of the keys, only the first is kept. Its token names the game in every browser that plays it."""
        token, key = next(iter(setup.keys.items()))
        seed = secrets.randbits(32) if setup.seed is None else setup.seed
        setup = setup.model_copy(update={"keys": {token: key}, "seed": seed})
        name = name or _name(token, key.seats, 0)
        replay.settle(state, seed)
        edition = self.edition.digest if follows_edits else None
        self.unstored.append((name, {"setup": setup.model_dump(), "edition": edition, **records.with_rules(state)}))
        return name, self._seat(name, setup, state)

    def receive(self, text: str) -> tuple[str, VisitorsTable]:
        """A link goes on the visitor's table of that game. An old one takes nothing back, and if the two have gone
        different ways, it gets a table of its own."""
        link, book = links.read(text), self.rulebook
        setup, state = links.replayed(link, book)
        theirs = links.texts_of(state)
        # A link for anyone, as at the end of a game, goes on the table at which the visitor plays.
        own = [name for name, kept in self._records.items() if link.game in kept[0]["setup"]["keys"] and not link.seats]
        for name in itertools.chain(own, (_name(link.game, link.seats, number) for number in itertools.count())):
            if name not in self._records:
                name, table = self.begin(setup, state, name)
                table.has_lost_its_rules = links.has_other_rules(link, book)
                return name, table
            table = self._find(name)
            ours = links.texts_of(table.stored)
            if ours[: len(theirs)] == theirs:
                return name, table
            if theirs[: len(ours)] == ours and table.stored.game.rulebook is book:
                self.unstored.append((name, {"moves": [*theirs[len(ours) :], *replay.settle(state, link.seed)]}))
                return name, self._seat(name, table.setup, state)
        raise AssertionError

    def _seat(self, name: str, setup: Setup, state: InnerState) -> VisitorsTable:
        table = self._open[name] = VisitorsTable(setup, state, functools.partial(self._note, name))
        table.trained_bots = self.trained_bots
        return table

    def _note(self, name: str, record: Record) -> None:
        self.unstored.append((name, record))

    # Finding

    def admit(self, name: str) -> VisitorsTable:
        table = self._find(name)
        # A game that began under an earlier publication keeps its rules.
        if self.edition.has_editor and self._records.get(name, [{}])[0].get("edition") == self.edition.digest:
            follow(table, lambda book: None if book is self.rulebook else self.rulebook)
        return table

    def _find(self, name: str) -> VisitorsTable:
        if name in self._open:
            return self._open[name]
        if name in self._records:
            try:
                return self._seat(name, *records.replayed(self._records[name], self._rule_files.stored))
            except (Faulty, ValueError, LookupError):
                raise Refusal(Problem.DAMAGED, "What this browser has kept of this game is damaged.") from None
        for table in list(self._open.values()):
            if table.reload and table.reload.fork == name:
                return self.begin(table.setup, replay.again(table.stored, table.reload.game)[0], name)[1]
        raise Refusal(
            Problem.NOT_FOUND,
            "This game is not in this browser. Its address opens it only where it was played: ask for a link to send.",
        )


def _name(game: str, seats: list[int], number: int) -> str:
    return hashlib.sha256(f"{game} {seats} {number}".encode()).hexdigest()[:16]

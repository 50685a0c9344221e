"""All the tables of one server: opening them, finding them again, and following their rule files."""

from __future__ import annotations

import os
import re
import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.playthroughs.loader import rules_changed
from bailli.core.playthroughs.saved_rules import played_with
from bailli.core.playthroughs.script import Scenario
from bailli.core.rulebook import Rulebook
from bailli.core.shipped import shipped_games
from bailli.scene.palette import picture_key
from bailli.web import table_file
from bailli.web.hosted_table import HostedTable
from bailli.web.logic import opening, records, replay
from bailli.web.logic.records import Key, Setup
from bailli.web.logic.refusal import Problem, Refusal
from bailli.web.logic.rule_edits import follow
from bailli.web.logic.table import log
from bailli.web.rule_files import Paths, RuleFiles
from dsl import model, pictures
from dsl.diagnostics import Faulty
from dsl.source import Unreadable
from interpreter.catalogue import translatable

MOST_TABLES = 1000
_NO_TABLE = translatable("This link opens no table.")
_TOO_MANY = translatable("The server keeps at most {} tables: remove some from the first page.")


class Registry:
    """`served` holds the files of the game named on the command line; without it, the shipped games are on offer.

    `write_aid` gives a game's aid in a language, as a page of HTML.
    """

    def __init__(
        self,
        folder: Path,
        served: Paths = (),
        players: int | None = None,
        options: Mapping[str, str] | None = None,
        write_aid: Callable[[InnerGame, str], str] | None = None,
    ) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder, self.players, self.options = folder, players, dict(options or {})
        self.rule_files, self.write_aid = RuleFiles(), write_aid
        self.served = tuple(map(os.path.abspath, served))
        self.offered: dict[str, Paths] = {name: (path,) for name, path in shipped_games().items()}
        if served:
            self.offered = {self.rule_files.current(self.served).rules.name: self.served}
        self.tables: dict[str, HostedTable] = {}
        self._pictures: tuple[model.Rules, dict[str, str]] | None = None
        self._resuming = threading.Lock()
        self._closing = threading.Event()

    def rulebook(self, name: str) -> Rulebook:
        if name not in self.offered:
            raise Refusal(Problem.NOT_FOUND, "This server does not offer that game.")
        return self.rule_files.current(self.offered[name])

    def files(self) -> list[Path]:
        return list(self.folder.glob(f"*{table_file.SUFFIX}"))

    def picture(self, key: str) -> tuple[bytes, str]:
        """With its media type. Only the served rules name files: a save that a page sends could name any."""
        with suppress(Faulty):
            rules = self.rule_files.current(self.served).rules if self.served else None
            if rules and not (self._pictures and self._pictures[0] is rules):
                paths = map(pictures.path_of, pictures.named_in(rules))
                self._pictures = rules, {picture_key(path): path for path in paths}
        if self._pictures and (path := self._pictures[1].get(key)):
            with suppress(Unreadable):
                return pictures.read(path, self._pictures[0]), pictures.MEDIA_TYPES[Path(path).suffix.lower()]
        raise Refusal(Problem.NOT_FOUND, "There is no such picture.")

    # Opening

    def create(
        self,
        book: Rulebook,
        names: Sequence[str],
        bots: Sequence[str | None],
        options: Mapping[str, str],
        *,
        shared: bool,
        pace: float = 0,
    ) -> HostedTable:
        return self._open(*opening.from_form(book, names, bots, options, shared=shared, pace=pace))

    def load(self, scenario: Scenario, book: Rulebook | None = None) -> HostedTable:
        try:
            book = book or self._rules_for(scenario)
        except Faulty as error:
            raise error.quoting(scenario.texts) from None
        setup, state, failure = opening.from_scenario(book, scenario)
        table = self._open(setup, state)
        table.failure, table.has_lost_its_rules = failure, bool(rules_changed(state.game, scenario))
        table.has_older_rules = bool(scenario.header.files) and book is not self._current_rules(scenario)
        return table

    def _current_rules(self, scenario: Scenario) -> Rulebook | None:
        with suppress(Refusal, Faulty):
            return self._named_by(scenario)
        return None

    def _rules_for(self, scenario: Scenario) -> Rulebook:
        return played_with(scenario, self._current_rules(scenario)) or self._named_by(scenario)

    def _named_by(self, scenario: Scenario) -> Rulebook:
        """A path in a file from a page is never opened: only its last part counts, among the games known here."""
        known = shipped_games() | {Path(path).stem: path for path in self.served}
        references = scenario.header.game.references if scenario.header.game else ()
        names = [PureWindowsPath(reference.text).stem for reference in references]
        if not names or not set(names) <= set(known):
            raise Refusal(
                Problem.INVALID, "This file names a game that is not served here: run `bailli serve FILE.play`."
            )
        return self.rule_files.current([known[name] for name in names])

    def _open(self, setup: Setup, state: InnerState, name: str | None = None) -> HostedTable:
        if len(self.files()) >= MOST_TABLES:
            raise Refusal(Problem.TOO_MANY, _TOO_MANY.format(MOST_TABLES))
        replay.settle(state)
        file = table_file.TableFile(self.folder / f"{name or secrets.token_hex(8)}{table_file.SUFFIX}")
        file.begin({"setup": setup.model_dump(), **records.with_rules(state)})
        table = HostedTable(file, setup, state)
        self.tables[table.path.stem] = table
        table.wake_bots()
        return table

    # Finding

    def admit(self, name: str, token: str) -> tuple[HostedTable, Key]:
        table = self.tables.get(name) or self._fork(name, token) or self._resume(name)
        return table, _key(table, token)

    def aid(self, name: str, language: str) -> str:
        """It tells only the rules, so the table's name is enough: a link in a new tab can send no token."""
        game = (self.tables.get(name) or self._resume(name)).state.game
        if not self.write_aid:
            raise Refusal(Problem.NOT_FOUND, _NO_TABLE)
        return self.write_aid(game, language)

    def remove(self, table: HostedTable) -> None:
        with self._resuming, table.lock:
            table.path.unlink(missing_ok=True)
            self.tables.pop(table.path.stem, None)
            table.is_closed = True
            table.announce()

    def _fork(self, name: str, token: str) -> HostedTable | None:
        for table in list(self.tables.values()):
            if (reload := table.reload) and reload.fork == name:
                _key(table, token)
                with self._resuming, table.lock:
                    return self.tables.get(name) or self._open(
                        table.setup, replay.again(table.stored, reload.game)[0], name
                    )
        return None

    def _resume(self, name: str) -> HostedTable:
        path = self.folder / f"{name}{table_file.SUFFIX}"
        if not re.fullmatch("[0-9a-f]{16}", name) or not path.is_file():
            raise Refusal(Problem.NOT_FOUND, _NO_TABLE)
        with self._resuming:
            if name not in self.tables:
                try:
                    file = table_file.TableFile(path)
                    table = HostedTable(file, *records.replayed(file.read(), self.rule_files.stored))
                except (Faulty, ValueError, LookupError, TypeError, AttributeError, StopIteration) as error:
                    log.error("cannot resume %s: %s", path, error)
                    raise Refusal(Problem.DAMAGED, "This table's file is damaged: see the server's terminal.") from None
                follow(table, self.rule_files.edited)
                self.tables[name] = table
                table.wake_bots()
        return self.tables[name]

    # Following the rule files

    def watch(self) -> None:
        while not self._closing.wait(0.3):
            try:
                self.follow_rules()
            except Exception:  # one table's trouble must not end the watch for all
                log.exception("cannot follow the rule files")

    def close(self) -> None:
        self._closing.set()
        for table in list(self.tables.values()):
            table.is_closed = True
            table.announce()

    def follow_rules(self) -> None:
        for table in list(self.tables.values()):
            follow(table, self.rule_files.edited)


def _key(table: HostedTable, token: str) -> Key:
    for known, key in table.setup.keys.items():
        if secrets.compare_digest(known.encode(), token.encode()):
            return key
    raise Refusal(Problem.NOT_FOUND, _NO_TABLE)

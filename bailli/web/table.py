"""One game at one table: who may do what, and each change on disk before anyone hears of it."""

from __future__ import annotations

import logging
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from bailli.bots.seated import SeatedBot
from bailli.core import saves
from bailli.core.errors import IllegalMove, RulesError
from bailli.core.history import Moved
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.rulebook import Rulebook, typed_setting
from bailli.web import replay, table_file
from bailli.web.rule_files import RuleFiles, sources
from bailli.web.seat_log import SeatLog
from dsl import limits
from dsl.diagnostics import Diagnostic, Faulty
from interpreter.secrecy import has_secrets

log = logging.getLogger("bailli.web")

# Compiling natively for one bot would hold up every table of that game, so searching bots think by the clock.
BACKEND = "python"
_THINKING = {"mcts": "mcts:seconds=1.5", "ismcts": "ismcts:seconds=1.5"}


class Refusal(Exception):
    """`reason` is a sentence for the page to show."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status, self.reason = status, reason


class Key(BaseModel):
    """What the holder of a token may do: play these seats, and, as the host, write files beside the server."""

    seats: list[int]
    is_host: bool = False


class Setup(BaseModel):
    names: list[str]
    bots: list[str | None]
    options: dict[str, str]
    keys: dict[str, Key]
    pace: float = 0  # seconds that a bot waits, so that people can follow
    fork: str | None = None  # set only by the first release, when it cut a table off from its rule files

    def game(self, book: Rulebook) -> InnerGame:
        declared = {option.name for option in book.rules.options}
        settings = [typed_setting(*item) for item in self.options.items() if item[0] in declared]
        return InnerGame(book, self.names, settings, backend=BACKEND)


@dataclass(frozen=True)
class Reload:
    """The user's rule files differ from the table's rules. With a `fork`, they do not fit the moves made so far.

    That is the name of a table that goes on under them, from the last move that fits. It exists once it is opened.
    """

    game: InnerGame
    changes: list[str]
    fork: str | None = None


class Table:
    """`kept` is the game as it is stored. `state` is the one shown: the same, or its moves under edited rules.

    A state is replaced, never changed. `stamp` names its version, and is random so that it counts nothing.
    """

    def __init__(self, path: Path, setup: Setup, state: InnerState) -> None:
        self._file = table_file.TableFile(path)
        self.path, self.setup, self.kept, self.state = path, setup, state, state
        self.stamp = secrets.token_hex(8)
        self.lock = threading.RLock()
        self.listeners: set[Callable[[], object]] = set()
        self.seat_logs: dict[tuple[int, str], SeatLog] = {}
        self.faults: list[str] = []  # of the rule files as they are on disk
        self.failure: list[str] = []  # of the game as it ran
        self.reload: Reload | None = None
        self.tried: object = None  # the rules and the moves that were last put together
        self.has_lost_its_rules = False  # it comes from a save that was played under others
        self.is_closed = False
        self._bots: dict[int, SeatedBot] = {}
        self._is_thinking = False

    @staticmethod
    def begin(path: Path, setup: Setup, state: InnerState) -> Table:
        replay.settle(state)
        table = Table(path, setup, state)
        table._file.begin({"setup": setup.model_dump(), **_with_rules(state)})
        return table

    @staticmethod
    def resume(path: Path, rule_files: RuleFiles) -> Table:
        stored = table_file.TableFile(path)
        lines = stored.read()
        setup = Setup.model_validate([line for line in lines if "setup" in line][-1]["setup"])
        start, *changes = lines[max(number for number, line in enumerate(lines) if "rules" in line) :]
        game = setup.game(rule_files.stored(start["rules"]))
        state, problems = replay.run(game, replay.scenarios(start["script"])[0])
        # A playthrough may have been opened at the very step at which it fails.
        if problems and _steps(saves.as_scenario(state.dump())) != _steps(start["script"]):
            raise Faulty(*problems)
        for change in changes:
            if "back" in change:
                state = state.back_to(change["back"])
            elif "setup" not in change and not all(replay.play_listed(state, text) for text in change["moves"]):
                raise ValueError("one of its moves is not legal")
        table = Table(path, setup, state)
        table._file = stored
        return table

    def show(self, state: InnerState, reload: Reload | None, faults: list[str]) -> None:
        """Nothing is stored, so showing `kept` again undoes it."""
        if (state, reload, faults) == (self.state, self.reload, self.faults):
            return
        if state is not self.state:
            self.state, self.failure, self.seat_logs, self._bots = state, [], {}, {}
        self.reload, self.faults = reload, faults
        self.announce()
        self.wake_bots()

    def _store(self, change: dict[str, Any], state: InnerState) -> None:
        """Playing on under edited rules makes them the table's own."""
        if self.state is not self.kept:
            self._file.append(_with_rules(self.state))
            self.kept, self.reload = self.state, None
        self._file.append(change)
        self.kept, self.state, self.failure, self.has_lost_its_rules = state, state, [], False
        self.announce()
        self.wake_bots()

    @property
    def has_secrets(self) -> bool:
        return not self.state.is_over and has_secrets(self.state.game.engine)

    def shown(self, diagnostics: Sequence[Diagnostic]) -> list[str]:
        """A fault at run time may quote a value, so with secrets in play the page learns only where it is."""
        if not self.has_secrets:
            return [str(diagnostic) for diagnostic in diagnostics]
        for diagnostic in diagnostics:
            log.warning("%s", diagnostic)
        return [f"{d.file}:{d.line}:{d.column}: error[{d.code}]: see the server's terminal" for d in diagnostics]

    def announce(self) -> None:
        self.stamp = secrets.token_hex(8)
        for listener in list(self.listeners):
            listener()

    def _check_stamp(self, stamp: str) -> None:
        if stamp != self.stamp:
            raise Refusal(409, "The game has moved on.")

    # Moves

    def play(self, key: Key, stamp: str, text: str) -> str:
        with self.lock:
            self._check_stamp(stamp)
            if self.state.to_move not in key.seats:
                raise Refusal(403, "It is not your turn.")
            try:
                self._advance(text)
            except RulesError as error:
                raise Refusal(422, "\n\n".join(self.shown(error.diagnostics))) from None
            return self.stamp

    def _advance(self, text: str) -> None:
        state = self.state.copy()
        if not replay.play_listed(state, text):
            raise Refusal(422, "That is not one of the legal moves.")
        self._store({"moves": [text, *replay.settle(state)]}, state)

    def undo_point(self, key: Key) -> int:
        """The length of the history before the holder's latest move. Raises `Refusal` if it must stand."""
        if has_secrets(self.state.game.engine):
            raise Refusal(403, "No move is taken back in a game with secrets.")
        for link in self.state.history.backwards():
            if not isinstance(link.entry, Moved):
                continue
            seat = link.entry.seat - 1
            if seat in key.seats:
                return link.length - 1
            if seat < 0 or not self.setup.bots[seat]:
                break
        raise Refusal(403, "You can take back only your own move, before chance or another person has moved.")

    def undo(self, key: Key, stamp: str) -> str:
        with self.lock:
            self._check_stamp(stamp)
            length = self.undo_point(key)
            self.seat_logs, self._bots = {}, {}
            self._store({"back": length}, self.state.back_to(length))
            return self.stamp

    # Bots

    def may_reseat(self, key: Key) -> bool:
        """A seat that has a link of its own stays with its holder."""
        return key.is_host and not any(other.seats for other in self.setup.keys.values() if not other.is_host)

    def reseat(self, key: Key, seated: list[str | None]) -> str:
        """Hand seats to bots, or take them back for the host's screen."""
        with self.lock:
            if not self.may_reseat(key):
                raise Refusal(403, "Seats change hands only at a shared screen.")
            if len(seated) != len(self.setup.bots):
                raise Refusal(422, "This request is malformed.")
            people = [seat for seat, bot in enumerate(seated) if not bot]
            if self.has_secrets and any(self.setup.bots[seat] for seat in people):
                raise Refusal(403, "Taking a bot's seat would show its secrets.")
            host = Key(seats=people, is_host=True)
            keys = {token: host if held.is_host else held for token, held in self.setup.keys.items()}
            setup = self.setup.model_copy(update={"bots": seated, "keys": keys})
            self._file.append({"setup": setup.model_dump()})
            self.setup, self.failure, self._bots = setup, [], {}
            self.announce()
            self.wake_bots()
            return self.stamp

    def _waiting_bot(self) -> tuple[int, str] | None:
        seat = self.state.to_move
        if seat is None or self.is_closed or self.failure or self.state.history.length > limits.DECISIONS:
            return None
        return (seat, spec) if (spec := self.setup.bots[seat]) else None

    @property
    def is_in_a_burst(self) -> bool:
        """Bots that play at once are still at it, so a page had better wait and draw all their moves together."""
        return not self.setup.pace and self._waiting_bot() is not None

    def wake_bots(self) -> None:
        with self.lock:
            if not self._is_thinking and self._waiting_bot():
                self._is_thinking = True
                threading.Thread(target=self._think, daemon=True).start()

    def _think(self) -> None:
        """A bot thinks without the lock, and its move is dropped if the game or the seats have changed meanwhile."""
        while True:
            with self.lock:
                if (waiting := self._waiting_bot()) is None:
                    self._is_thinking = False
                    return
                state, made, (seat, spec) = self.state, self._bots, waiting
            due = time.monotonic() + self.setup.pace
            try:
                if seat not in made:
                    made[seat] = SeatedBot(_THINKING.get(spec, spec), state.game, secrets.randbits(63))
                move = made[seat].move(state)
                time.sleep(max(0, due - time.monotonic()))
                with self.lock:
                    if self.state is state and self._waiting_bot() == waiting:
                        self._advance(str(move))
            except Exception as error:  # a bot may be anyone's code
                self._bot_failed(state, spec, error)

    def _bot_failed(self, state: InnerState, spec: str, error: Exception) -> None:
        with self.lock:
            if self.state is not state:
                return
            if isinstance(error, RulesError):
                self.failure = self.shown(error.diagnostics)
            else:
                log.error("the bot `%s` failed: %s", spec, error, exc_info=not isinstance(error, IllegalMove | OSError))
                self.failure = [f"The bot `{spec}` could not move: see the server's terminal."]
            self.announce()

    # Keeping

    def expectations(self) -> str:
        """What is true now, as the last lines of a scenario."""
        state, game, lines = self.state, self.state.game, [""]
        players: list[dict[str, Any]] = state.view(None)["players"]
        for seat, player in enumerate(players, 1):
            lines += [f"expect players[{seat}].{name} == {held}" for name, held in player["resources"].items()]
        if state.to_move is not None:
            count = len(state.moves())
            lines += [f"expect {game.seats[state.to_move]} to move", f"expect {count} move{'s' * (count != 1)}"]
        else:
            first = [name for name, rank in zip(game.seats, state.ranks(), strict=True) if rank == 1]
            lines.append(f"expect {', '.join(first)} win{'s' * (len(first) == 1)}")
        return "\n".join(lines) + "\n"


def _with_rules(state: InnerState) -> dict[str, Any]:
    return {"rules": sources(state.game.rulebook), "script": saves.as_scenario(state.dump())}


def _steps(script: str) -> str:
    return script.partition("\n\n")[2]

"""One game at one table: who may do what, and each change stored before anyone hears of it."""

from __future__ import annotations

import logging
import secrets
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from bailli.bots import levels
from bailli.bots.seated import SeatedBot
from bailli.bots.specs import LEARNERS, SEARCHERS
from bailli.core.errors import IllegalMove, RulesError
from bailli.core.history import Moved
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.web.logic import replay
from bailli.web.logic.records import Key, Record, Setup, people, with_rules
from bailli.web.logic.refusal import Problem, Refusal
from bailli.web.logic.seat_log import SeatLog
from dsl import limits
from dsl.diagnostics import Diagnostic
from interpreter import secrecy
from interpreter.catalogue import translatable

log = logging.getLogger("bailli.web")

# The tables use the slower back end, so searching bots think by the clock.
_THINKING = ":seconds=1.5"


def bot_for(spec: str, game: InnerGame) -> SeatedBot:
    if is_learner := spec in LEARNERS and spec not in game.rules.strategies:
        levels.lend_nearest(game)
    searches = spec.partition("+")[0] in SEARCHERS or (is_learner and spec == "expert")
    return SeatedBot(spec + _THINKING * searches, game, secrets.randbits(63))


@dataclass(frozen=True)
class Reload:
    """The user's rule files, when they differ from the table's rules.

    `fork` is set if they do not fit the moves made so far. It names a second table that goes on under them from the
    last move that fits, and that is created when someone first opens it.
    """

    game: InnerGame
    changes: list[str]
    fork: str | None = None


class Table:
    """`stored` is the game as it is stored. `state` is the one shown: the same, or its moves under edited rules.

    A state is replaced, never changed. `stamp` names its version. It is random, since a counter could reveal how many
    secret moves were made.
    """

    def __init__(self, setup: Setup, state: InnerState, store: Callable[[Record], None]) -> None:
        self.setup, self.stored, self.state, self._append = setup, state, state, store
        self.stamp = secrets.token_hex(8)
        self.lock: AbstractContextManager[object] = nullcontext()
        self.tried: object = None  # the edited rules and the moves that were last put together
        self.seat_logs: dict[tuple[int, str], SeatLog] = {}
        self.faults: list[str] = []  # of the rule files as they are on disk
        self.failure: list[str] = []  # of the game as it ran
        self.reload: Reload | None = None
        self.has_lost_its_rules = False  # it comes from a save that was played under others
        self.has_older_rules = False  # it comes from a save, and keeps that save's rules though the files differ
        self.is_closed = False
        self.bots: dict[int, SeatedBot] = {}
        self.trained_bots: list[str] = []  # the names of those that are ready for this game

    def show(self, state: InnerState, reload: Reload | None, faults: list[str]) -> None:
        """Nothing is stored, so showing `stored` again undoes it."""
        if (state, reload, faults) == (self.state, self.reload, self.faults):
            return
        if state is not self.state:
            self.state, self.failure, self.seat_logs, self.bots = state, [], {}, {}
        self.reload, self.faults = reload, faults
        self.announce()

    def _store(self, change: dict[str, Any], state: InnerState) -> None:
        """Playing on under edited rules makes them the table's own."""
        if self.state is not self.stored:
            self._append(with_rules(self.state))
            self.stored, self.reload = self.state, None
        self._append(change)
        self.stored, self.state, self.failure, self.has_lost_its_rules = state, state, [], False
        self.announce()

    @property
    def has_secrets(self) -> bool:
        return secrecy.has_secrets_in_play(self.state.game.engine, self.state.position)

    def shown(self, diagnostics: Sequence[Diagnostic]) -> list[str]:
        """As the page may show them. What it may not is logged for whoever runs the server."""
        if not self.has_secrets:
            return [str(diagnostic) for diagnostic in diagnostics]
        for diagnostic in diagnostics:
            log.warning("%s", diagnostic)
        return [f"{secrecy.fault_without_values(fault)}: see the server's terminal" for fault in diagnostics]

    def announce(self) -> None:
        """Called after every change."""
        self.stamp = secrets.token_hex(8)

    def _check_stamp(self, stamp: str) -> None:
        if stamp != self.stamp:
            raise Refusal(Problem.CONFLICT, "The game has moved on.")

    # Moves

    def play(self, key: Key, stamp: str, text: str) -> str:
        self._check_stamp(stamp)
        if self.state.to_move not in key.seats:
            raise Refusal(Problem.FORBIDDEN, "It is not your turn.")
        try:
            self.advance(text)
        except RulesError as error:
            raise Refusal(Problem.INVALID, "\n\n".join(self.shown(error.diagnostics))) from None
        return self.stamp

    def advance(self, text: str) -> None:
        """Make a move for whoever is to move."""
        state = self.state.copy()
        if not replay.play_listed(state, text):
            raise Refusal(Problem.INVALID, "That is not one of the legal moves.")
        self._store({"moves": [text, *replay.settle(state, self.setup.seed)]}, state)

    def undo_point(self, key: Key) -> int:
        """The length of the history before the holder's latest move. Raises `Refusal` if it must stand."""
        if secrecy.has_secrets(self.state.game.engine):
            raise Refusal(Problem.FORBIDDEN, "No move is taken back in a game with secrets.")
        for link in self.state.history.backwards():
            if not isinstance(link.entry, Moved):
                continue
            seat = link.entry.seat - 1
            if seat in key.seats:
                return link.length - 1
            if seat < 0 or not self.setup.bots[seat]:
                break
        raise Refusal(
            Problem.FORBIDDEN, "You can take back only your own move, before chance or another person has moved."
        )

    def undo(self, key: Key, stamp: str) -> str:
        self._check_stamp(stamp)
        length = self.undo_point(key)
        self.seat_logs, self.bots = {}, {}
        self._store({"back": length}, self.state.back_to(length))
        return self.stamp

    # Bots

    def may_reseat(self, key: Key) -> bool:
        """A seat that has a link of its own stays with its holder."""
        return key.is_host and not any(other.seats for other in self.setup.keys.values() if not other.is_host)

    def reseat(self, key: Key, seated: list[str | None]) -> str:
        """Hand seats to bots, or take them back for the host's screen."""
        if not self.may_reseat(key):
            raise Refusal(Problem.FORBIDDEN, "Seats change hands only at a shared screen.")
        if len(seated) != len(self.setup.bots):
            raise Refusal(Problem.INVALID, "This request is malformed.")
        seats = people(seated)
        if self.has_secrets and any(self.setup.bots[seat] for seat in seats):
            raise Refusal(Problem.FORBIDDEN, "Taking a bot's seat would show its secrets.")
        host = Key(seats=seats, is_host=True)
        keys = {token: host if held.is_host else held for token, held in self.setup.keys.items()}
        setup = self.setup.model_copy(update={"bots": seated, "keys": keys})
        self._append({"setup": setup.model_dump()})
        self.setup, self.failure, self.bots = setup, [], {}
        self.announce()
        return self.stamp

    def waiting_bot(self) -> tuple[int, str] | None:
        seat = self.state.to_move
        if seat is None or self.is_closed or self.failure or self.state.history.length > limits.DECISIONS:
            return None
        return (seat, spec) if (spec := self.setup.bots[seat]) else None

    def bot_failed(self, spec: str, error: Exception) -> None:
        if isinstance(error, RulesError):
            self.failure = self.shown(error.diagnostics)
        else:
            log.error("the bot `%s` failed: %s", spec, error, exc_info=not isinstance(error, IllegalMove | OSError))
            self.failure = [translatable("A bot could not move: see the server's terminal.")]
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
        elif first := [game.wording.seats[seat] for seat in state.outcome().winners]:
            lines.append(f"expect {', '.join(first)} win{'s' * (len(first) == 1)}")
        else:
            lines.append("expect game lost" if state.outcome().is_lost else "expect game over")
        return "\n".join(lines) + "\n"

"""A table on the server: its file, its lock, the pages that wait for news, and a thread in which its bots think."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from bailli.bots import levels
from bailli.core.inner_state import InnerState
from bailli.web.logic.records import Setup
from bailli.web.logic.table import Table, bot_for
from bailli.web.table_file import TableFile


class HostedTable(Table):
    """Hold `lock` while you read or change it."""

    def __init__(self, file: TableFile, setup: Setup, state: InnerState) -> None:
        super().__init__(setup, state, file.append)
        self.path: Path = file.path
        self.lock = threading.RLock()
        self.listeners: set[Callable[[], object]] = set()
        self.trained_bots = levels.trained_for(state.game)
        self._is_thinking = False

    def announce(self) -> None:
        super().announce()
        for listener in list(self.listeners):
            listener()
        self.wake_bots()

    @property
    def is_in_a_burst(self) -> bool:
        """Bots that play at once are still at it, so a page had better wait and draw all their moves together."""
        return not self.setup.pace and self.waiting_bot() is not None

    def wake_bots(self) -> None:
        with self.lock:
            if not self._is_thinking and self.waiting_bot():
                self._is_thinking = True
                threading.Thread(target=self._think, daemon=True).start()

    def _think(self) -> None:
        """A bot thinks without the lock, and its move is dropped if the game or the seats have changed meanwhile."""
        while True:
            with self.lock:
                if (waiting := self.waiting_bot()) is None:
                    self._is_thinking = False
                    return
                state, bots, (seat, spec) = self.state, self.bots, waiting
            due = time.monotonic() + self.setup.pace
            try:
                if seat not in bots:
                    bots[seat] = bot_for(spec, state.game)
                move = bots[seat].move(state)
                time.sleep(max(0, due - time.monotonic()))
                with self.lock:
                    if self.state is state and self.waiting_bot() == waiting:
                        self.advance(str(move))
            except Exception as error:  # a bot may be anyone's code
                with self.lock:
                    if self.state is state:
                        self.bot_failed(spec, error)

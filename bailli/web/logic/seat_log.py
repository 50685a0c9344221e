"""A seat's log, kept up as the game goes on, so that a page does not pay for a replay at every move."""

from itertools import islice
from typing import Any, NamedTuple

from bailli.core.history import Moved
from bailli.core.inner_state import InnerState
from bailli.core.log import Line
from bailli.scene.narration import PlayersNarrator
from bailli.scene.palette import Palette
from dsl import limits

_MOST_ROLLS = 10


class LogEntry(NamedTuple):
    kind: str  # as in narration, or "chance"
    text: str
    seat: int | None  # whose move it is


class SeatLog(PlayersNarrator):
    """It holds for one line of play: after an undo, make another. `reached` is the latest position, traced."""

    def __init__(self, state: InnerState, viewer: int, palette: Palette) -> None:
        super().__init__(state, viewer, palette)
        self._lines: list[LogEntry] = []
        self._ends: list[int] = []  # by the length of the history
        self._rolls: list[list[dict[str, Any]]] = [[]]  # likewise: those since a player last moved
        self._heading = ""
        lines, self.reached = self.opening()
        self._keep(lines, None)

    def rolls(self, state: InnerState) -> list[dict[str, Any]]:
        """The numbers that chance has picked since a player last moved. Ask for `lines` first."""
        return self._rolls[state.history.length]

    def lines(self, state: InnerState) -> list[LogEntry]:
        length = state.history.length
        for link in reversed(list(islice(state.history.backwards(), max(0, length + 1 - len(self._ends))))):
            assert link.entry is not None
            mover = self.reached.mover if isinstance(link.entry, Moved) else None
            picked = self.picked(link.entry, self.reached) if isinstance(link.entry, Moved) else None
            new = [{"text": picked.name, "value": picked.value}] if picked and picked.is_a_die else []
            self._rolls.append([] if mover else [*self._rolls[-1], *new][-_MOST_ROLLS:])
            lines, self.reached = self.step(self.reached, link.entry)
            self._keep(lines, mover)
        return self._lines[: self._ends[length]]

    def _keep(self, lines: list[Line], mover: int | None) -> None:
        """`mover` made the move that these lines tell: a seat from 1, or 0 for chance."""
        is_told = False
        for line in lines[: max(0, limits.LOG_LINES - len(self._lines))]:
            if line.kind == "phase":
                # A heading for every player's turn would drown the moves.
                if line.text == self._heading:
                    continue
                self._heading = line.text
            kind = "chance" if mover == 0 and line.kind == "move" else line.kind
            # Any later move among these lines is a sealed one, now revealed.
            seat = mover - 1 if mover and kind == "move" and not is_told else None
            is_told |= kind == "move"
            self._lines.append(LogEntry(kind, line.text, seat))
        self._ends.append(len(self._lines))

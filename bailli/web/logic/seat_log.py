"""A seat's log, kept up as the game goes on, so that a page does not pay for a replay at every move."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from bailli.core.history import Moved
from bailli.core.inner_state import InnerState
from bailli.core.log import Line, Narrator
from bailli.scene.palette import Palette
from dsl import limits
from dsl.types import Type


class LogEntry(NamedTuple):
    kind: str  # as in narration, or "chance"
    text: str
    seat: int | None  # whose move it is


class SeatLog(Narrator):
    """It holds for one line of play: after an undo, make another."""

    def __init__(self, state: InnerState, viewer: int, palette: Palette) -> None:
        super().__init__(state, viewer, palette.wording.language)
        self._palette = palette
        self._lines: list[LogEntry] = []
        self._ends: list[int] = []  # by the length of the history
        self._heading = ""
        lines, self._reached = self.opening()
        self._keep(lines, None)

    def _action(self, name: str, values: Iterable[tuple[Any, Type]]) -> str:
        """With labels in every language, since nobody types a move here."""
        action = self._wording.label(name, self._wording.verb(name).replace("_", " "))
        return f"{action} {', '.join(self._palette.spoken(*value) for value in values)}".rstrip()

    def lines(self, state: InnerState) -> list[LogEntry]:
        length = state.history.length
        for link in reversed(list(islice(state.history.backwards(), max(0, length + 1 - len(self._ends))))):
            assert link.entry is not None
            mover = self._reached.mover if isinstance(link.entry, Moved) else None
            lines, self._reached = self.step(self._reached, link.entry)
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

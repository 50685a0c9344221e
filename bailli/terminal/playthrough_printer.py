"""Tell a playthrough in the terminal, at once or a move at a time."""

import sys

from bailli.core import value_changes
from bailli.core.inner_state import InnerState
from bailli.core.log import Line, narrate
from bailli.core.playthroughs.script import Scenario
from bailli.core.verdict import names, places, verdict
from bailli.terminal.console import say, show
from dsl.diagnostics import Faulty
from interpreter.engine import Position
from interpreter.secrecy import REFEREE
from interpreter.wording import Wording

_STYLES = {"phase": "bold cyan", "move": "bold", "change": "dim"}


class PlaythroughPrinter:
    def __init__(self, language: str, steps: bool) -> None:
        self._language, self._steps = language, steps

    def _wording(self, state: InnerState) -> Wording:
        return Wording(state.game.engine.binding, state.game.seats, self._language)

    def _heading(self, state: InnerState, scenario: Scenario) -> None:
        game = state.game
        title = self._wording(state).label(game.name, game.title)
        say(
            f"{title} ({', '.join(game.wording.seats)})" + (f": {scenario.title}" if scenario.title else ""),
            "bold underline",
        )

    def game(self, state: InnerState, scenario: Scenario) -> None:
        self._heading(state, scenario)
        if self._steps:
            say("Enter plays the next move; an expression shows its value; `go` runs on; `quit` stops.", "dim")
        previous = Line("phase", "", 0)
        for line in narrate(state, REFEREE, self._language):
            if line.before and self._steps:
                self._wait(state, line.before)
            is_outermost = line.depth == 0 and not line.follows
            if is_outermost and (line.kind == "phase" or previous.depth > 0 or (line.kind == "say" != previous.kind)):
                say()
            style = "bold yellow" if is_outermost and line.kind == "say" else _STYLES.get(line.kind)
            say("  " * (line.depth + line.follows) + line.text, style)
            previous = line

    def _wait(self, state: InnerState, position: Position) -> None:
        while self._steps:
            try:
                typed = input("> " if sys.stdin.isatty() else "").strip()
            except (EOFError, UnicodeDecodeError):
                typed = "go"
            if typed in ("q", "quit"):
                raise SystemExit
            self._steps = typed != "go"
            if not typed or not self._steps:
                return
            try:
                say(state.game.wording.written(*state.game.notation.typed_query(typed).ask(position)))
            except Faulty as error:
                show(error.diagnostics)

    def changes(
        self, state: InnerState, scenario: Scenario, expression: str, changes: list[value_changes.Change]
    ) -> None:
        self._heading(state, scenario)
        say(f"Changes to {expression}:" if changes else f"{expression} never changes.")
        for change in changes:
            cause = f"after move {change.number} ({change.move})" if change.number else "before the first move"
            say(f"  {change.before} -> {change.after}  {cause}", "bold")
            say(f"      {change.span}: {change.rule}")

    def result(self, state: InnerState) -> None:
        seats = names(wording := self._wording(state))
        say()
        say(wording.phrase("The game is over." if state.is_over else "The game is not over."))
        for place, seat, score in places(state):
            say(f"  {place}{seats[seat]:{max(map(len, seats))}}  {score:3}")
        if state.is_over:
            say(verdict(state, wording), "bold red" if state.outcome().is_lost else "bold green")
        say()

"""Run the steps of one scenario."""

import re
from collections.abc import Sequence
from typing import Protocol

from bailli.core import history
from bailli.core.errors import IllegalMove, PlayError
from bailli.core.history import Given, Opening
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.moves import Attempt, Move
from bailli.core.playthroughs import expectations
from bailli.core.playthroughs.script import Scenario, Step
from dsl import limits
from dsl.diagnostics import Code, Diagnostic, Faulty, fault, suggestion
from dsl.source import Span
from dsl.syntax import script_tree as script
from dsl.syntax import tree
from dsl.types import FLAG
from interpreter import chance
from interpreter.engine import MoveCode
from interpreter.records import Observer


class Autoplayer(Protocol):
    """A bot for `autoplay`. The bots live above the core, so the caller hands in `bots.seated.SeatedBot`."""

    def __init__(self, spec: str, game: InnerGame, seed: int) -> None: ...

    def move(self, state: InnerState) -> Move: ...

    @staticmethod
    def names() -> list[str]: ...


class Runner:
    """Chance is rolled only when a step needs it, so that the script can name the outcome first.

    After a failure, `state` is the game as far as it got.
    """

    def __init__(
        self,
        game: InnerGame,
        scenario: Scenario,
        bots: type[Autoplayer],
        observer: Observer | None = None,
        *,
        traced: bool = True,
    ) -> None:
        self._game, self._scenario, self._texts, self._observer = game, scenario, scenario.texts, observer
        self._traced = traced or any(isinstance(s, Given | script.StartAt | script.StopAfter) for s in scenario.steps)
        self._picker = chance.Picker(chance.number(~scenario.header.seed, 0))
        self._make_bot, self._bots = bots, dict[tuple[str, int], Autoplayer]()
        self._checked: object = None
        self.state: InnerState | None = None

    def run(self) -> InnerState:
        """Raises `Faulty` at the first step that fails."""
        steps, at = self._scenario.steps, self._scenario.span
        try:
            opening, taken = self._opening(steps)
            at = next((step.span for step in steps[:taken] if isinstance(step, script.StartAt)), at)
            seed = self._scenario.header.seed
            state = self.state = InnerState.begin(
                self._game, seed, manual=True, opening=opening, traced=self._traced, observer=self._observer
            )
            for step in steps[taken:]:
                # Several `given`s may build one position, so invariants wait for the next other step.
                if not isinstance(step, Given):
                    self._check(state)
                at = step.span
                self._step(state, step)
            if not self._scenario.header.manual_chance:
                self._settle(state)
            self._check(state)
        except (Faulty, PlayError) as error:
            raise Faulty(*(self._placed(diagnostic, at) for diagnostic in error.diagnostics)) from None
        return state

    def _placed(self, diagnostic: Diagnostic, step: Span) -> Diagnostic:
        """A fault in the rules also names the step that led to it."""
        if diagnostic.file != step.file and step.end_column > 1:
            diagnostic = diagnostic.noting(f"it follows {step}: {self._texts.line(step.file, step.line).strip()}")
        return diagnostic.quoting(self._texts)

    def _opening(self, steps: Sequence[Step]) -> tuple[Opening, int]:
        """What must be known before the game runs at all, and how many steps that is."""
        leading = next(
            (i for i, step in enumerate(steps) if not isinstance(step, Given | script.StopAfter)), len(steps)
        )
        start = steps[leading] if leading < len(steps) else None
        taken = leading + 1 if isinstance(start, script.StartAt) else 0
        while taken < len(steps) and isinstance(steps[taken], script.StopAfter):
            if any(isinstance(step, script.StopAfter) for step in steps[:taken]):
                break
            taken += 1
        stops = [self._phase(step.phase) for step in steps[:taken] if isinstance(step, script.StopAfter)]
        if not isinstance(start, script.StartAt):
            return Opening(stop_after=stops[-1] if stops else None), taken
        rules, phase = self._game.rules, self._phase(start.phase)
        if rules.routines[phase] not in rules.stages["play"].phases:
            hint = "`start at` follows `do`, but no move, effect or trigger"
            raise fault(start.phase.span, Code.SCRIPT, f"`play` does not run the phase `{phase}`", hint)
        givens = tuple(step for step in steps[:taken] if isinstance(step, Given))
        return Opening(phase, self._seat(start.seat) if start.seat else 0, givens, stops[-1] if stops else None), taken

    def _phase(self, name: tree.Name) -> str:
        phases = [routine.name for routine in self._game.rules.routines.values() if routine.word == "phase"]
        if name.text not in phases:
            hint = suggestion(name.text, phases, "the phases are") or "this game has no phases"
            raise fault(name.span, Code.UNKNOWN_NAME, f"unknown phase `{name.text}`", hint)
        return name.text

    def _seat(self, name: tree.Name) -> int:
        seats = self._game.seats
        numbered = [f"p{number}" for number in range(1, len(seats) + 1)]
        for names in (["chance", *seats], ["chance", *numbered]):
            if name.text in names:
                return names.index(name.text)
        raise fault(
            name.span,
            Code.UNKNOWN_NAME,
            f"unknown seat `{name.text}`",
            suggestion(name.text, seats, "the seats are"),
        )

    # Steps

    def _step(self, state: InnerState, step: Step) -> None:
        match step:
            case script.Play():
                attempt = self._attempt(state, step, self._observer)
                if attempt.code is None:
                    raise self._illegal(state, step, attempt.reason)
                state.take(attempt.code, self._observer)
                self._check(state)
            case script.Allow():
                trial, attempt = self._try(state, step.attempt)
                if attempt.code is None:
                    raise self._illegal(trial, step.attempt, attempt.reason)
            case script.Refuse():
                self._refuse(state, step)
            case Given():
                self._settle(state)
                state.apply(step)
            case script.StopAfter():
                state.apply(history.StopAfter(self._phase(step.phase)))
                self._resume(state, self._observer)
            case script.StartAt():
                hint = "only `given` and `stop after` may stand above it"
                raise fault(step.span, Code.SCRIPT, "`start at` comes too late: the game has begun", hint)
            case script.Autoplay():
                self._autoplay(state, step)
            case _:
                self._settle(state)
                if isinstance(step, script.ExpectToMove | script.ExpectMoves) and state.position.is_paused:
                    state = state.copy()
                    self._advance(state, None, settle=True)
                expectations.check(state, step, self._texts)

    def _check(self, state: InnerState) -> None:
        if self._checked is not state.position:
            self._checked = state.position
            state.check_invariants()

    def _settle(self, state: InnerState) -> None:
        state.settle_chance(self._observer, invariants=True)

    @staticmethod
    def _resume(state: InnerState, observer: Observer | None) -> None:
        if state.position.is_paused:
            state.apply(history.Resumed(), observer)

    def _advance(self, state: InnerState, observer: Observer | None, *, settle: bool) -> None:
        """Go on to the next decision, through any halt."""
        while state.position.is_paused or (settle and state.position.waits_for_chance):
            self._resume(state, observer)
            if settle:
                state.settle_chance(observer, invariants=True)
            state.check_invariants()

    def _attempt(self, state: InnerState, step: script.Play, observer: Observer | None) -> Attempt:
        seat = self._seat(step.seat)
        self._advance(state, observer, settle=seat > 0)
        position, wording = state.position, self._game.wording
        if not position.is_over and position.seat != seat:
            return Attempt(None, f"it is {wording.seat(position.seat)}'s turn, not {wording.seat(seat)}'s")
        return self._game.notation.attempt(position, step.move, self._texts, self._observer)

    def _illegal(self, state: InnerState, step: script.Play, reason: str) -> Faulty:
        message = f"{step.seat.text} cannot play `{self._texts.quote(step.move.span)}`: {reason}"
        if state.is_over:
            return fault(step.span, Code.ILLEGAL_MOVE, message, "remove this step, or look at why the game ended")
        where = f"the decision is at {state.position.site.span}" + (
            f", in phase `{state.phase}`" if state.phase else ""
        )
        name, hint = step.move.name.text, expectations.choices(state)
        actions = {action.name for action in self._game.rules.all_routines if action.word == "action"}
        if name not in actions and (twins := sorted(other for other in actions if other.lower() == name.lower())):
            hint = f"did you mean `{twins[0]}`? Capital and small letters differ."
        return fault(step.span, Code.ILLEGAL_MOVE, message, hint, where)

    def _try(self, state: InnerState, step: script.Play) -> tuple[InnerState, Attempt]:
        """On a copy, so that asking does not end a halt."""
        if self._seat(step.seat):
            self._settle(state)
        trial = state.copy()
        return trial, self._attempt(trial, step, None)

    def _refuse(self, state: InnerState, step: script.Refuse) -> None:
        self._known_action(step.attempt.move.name)
        _, attempt = self._try(state, step.attempt)
        move = self._texts.quote(step.attempt.move.span)
        if attempt.code is not None:
            raise fault(step.span, Code.EXPECTATION, f"`{move}` should be refused, but it is legal")
        if step.reason and _plainly_spaced(step.reason.text) not in _plainly_spaced(attempt.reason):
            message = f"`{move}` is refused, but for another reason"
            raise fault(step.reason.span, Code.EXPECTATION, message, None, f"the reason is: {attempt.reason}")

    def _known_action(self, name: tree.Name) -> None:
        """A misspelt move is always refused, and would prove nothing."""
        rules = self._game.rules
        actions = [
            *dict.fromkeys(r.name for r in rules.all_routines if r.word == "action"),
            *rules.removed_actions,
        ]
        if name.text not in (*actions, *script.BUILT_IN_MOVES):
            raise fault(
                name.span,
                Code.UNKNOWN_NAME,
                f"unknown action `{name.text}`",
                suggestion(name.text, actions, "the actions are"),
            )

    def _autoplay(self, state: InnerState, step: script.Autoplay) -> None:
        """No observer is passed, because rules that a bot happens to reach must not count as covered."""
        bot = step.bot.text
        if bot != "random" and bot not in (names := self._make_bot.names()):
            raise fault(
                step.bot.span, Code.UNKNOWN_NAME, f"unknown bot `{bot}`", suggestion(bot, names, "the bots are")
            )
        until = self._game.notation.query(step.until, self._texts, FLAG) if step.until else None
        for _ in range(limits.DECISIONS + 1):
            state.settle_chance(invariants=True)
            self._check(state)
            if until and not (state.is_over and until.needs_me) and until.ask(state.position)[0]:
                return
            if state.is_over:
                if step.until:
                    raise fault(step.until.span, Code.EXPECTATION, "the game ended before this came true")
                return
            if state.position.is_paused:
                self._resume(state, None)
            else:
                state.take(self._bot_move(state, step.bot))
            if state.position.is_paused:
                return
        message = f"the game is unfinished after the limit of {limits.DECISIONS:,} decisions"
        raise fault(step.span, Code.LIMIT, message, "check that the rules can end the game")

    def _bot_move(self, state: InnerState, name: tree.Name) -> MoveCode:
        """Each seat has a bot of its own, except that `random` draws for all seats from one generator."""
        position = state.position
        if name.text == "random":
            return position.moves[self._picker.pick(len(position.moves))]
        key = name.text, position.seat
        if key not in self._bots:
            try:
                seed = chance.number(~self._scenario.header.seed, position.seat)
                self._bots[key] = self._make_bot(name.text, self._game, seed)
            except ValueError as error:
                raise fault(name.span, Code.SCRIPT, str(error)) from None
        try:
            return self._game.notation.code(position, self._bots[key].move(state))
        except IllegalMove as error:
            raise fault(name.span, Code.ILLEGAL_MOVE, f"the bot `{name.text}` {error}") from None


def _plainly_spaced(text: str) -> str:
    """French editors put in spaces that do not break, and nobody can see the difference."""
    return re.sub(r"\s", " ", text)

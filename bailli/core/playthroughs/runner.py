"""Run the steps of one scenario."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, Protocol

from bailli.core import history
from bailli.core.errors import IllegalMove, PlayError
from bailli.core.history import Given, Moved, Opening
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.moves import Attempt, Move
from bailli.core.playthroughs import expectations
from bailli.core.playthroughs.assumed_moves import assumed, later_fit, left_out, way_to
from bailli.core.playthroughs.labels import with_names
from bailli.core.playthroughs.script import Scenario, Step
from bailli.core.playthroughs.unwritten import Unwritten, with_unwritten
from bailli.core.playthroughs.written_moves import WrittenMoves
from dsl import limits
from dsl.diagnostics import Code, Diagnostic, Faulty, fault, suggestion
from dsl.source import Span
from dsl.syntax import script_tree as script
from dsl.syntax import tree
from dsl.types import FLAG
from interpreter import chance
from interpreter.engine import MoveCode
from interpreter.records import Observer

_ABOUT_THE_TURN = (script.ExpectOver, script.ExpectVerdict, script.ExpectWinners, script.ExpectToMove)


class Autoplayer(Protocol):
    """A bot for `autoplay`. The bots live above the core, so the caller hands in `bots.seated.SeatedBot`."""

    def __init__(self, spec: str, game: InnerGame, seed: int) -> None: ...

    def move(self, state: InnerState) -> Move: ...

    @staticmethod
    def names(game: InnerGame) -> list[str]: ...


class Runner:
    """Chance is rolled only when a step needs it, so that the script can name the outcome first.

    After a failure, `state` is the game as far as it got. `unwritten` has the moves that were made for the script.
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
        self.moves = WrittenMoves(game, scenario.texts)
        self.state: InnerState | None = None
        self.steps: Sequence[Step] = ()  # with names in place of labels
        self.unwritten: list[Unwritten] = []
        self.warnings: list[Diagnostic] = []
        # Until a move was more than optional, skipping on from the last line could pass the whole game.
        self._had_to_choose = False
        self._accounted = 0  # the length of the history that has been gone through

    def run(self) -> InnerState:
        """Raises `Faulty` at the first step that fails."""
        at, step = self._scenario.span, None
        try:
            steps = self.steps = with_names(self._scenario, self._game)
            opening, taken = self._opening(steps)
            at = next((step.span for step in steps[:taken] if isinstance(step, script.StartAt)), at)
            seed = self._scenario.header.seed
            state = self.state = InnerState.begin(
                self._game, seed, manual=True, opening=opening, traced=self._traced, observer=self._observer
            )
            for index, step in enumerate(steps[taken:], taken):
                # Several `given`s may build one position, so invariants wait for the next other step.
                if not isinstance(step, Given):
                    self._check(state)
                at = step.span
                if self._scenario.header.assuming:
                    self._assume_before(state, index)
                self._step(state, step)
                self._account(step)
            step = None
            if not self._scenario.header.manual_chance:
                self._settle(state)
                self._assume_the_end(state)
            self._check(state)
            self._account(None)
        except (Faulty, PlayError) as error:
            self._account(step)
            found = [self._placed(diagnostic, at) for diagnostic in error.diagnostics]
            raise Faulty(
                *self.warnings, *(with_unwritten(d, self.unwritten, self._game, self._scenario) for d in found)
            ) from None
        return state

    def _account(self, step: Step | None) -> None:
        """Note the moves since the last call as made before this step. Those of a bot are its own affair."""
        if self.state and not isinstance(step, script.Autoplay):
            links = takewhile(lambda link: link.length > self._accounted, self.state.history.backwards())
            self.unwritten += [Unwritten(step, link.entry, link) for link in links if isinstance(link.entry, Moved)][
                ::-1
            ]
        self._accounted = self.state.history.length if self.state else 0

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
        return Opening(
            phase, self.moves.seat(start.seat) if start.seat else 0, givens, stops[-1] if stops else None
        ), taken

    def _phase(self, name: tree.Name) -> str:
        phases = [routine.name for routine in self._game.rules.routines.values() if routine.word == "phase"]
        if name.text not in phases:
            hint = suggestion(name.text, phases, "the phases are") or "this game has no phases"
            raise fault(name.span, Code.UNKNOWN_NAME, f"unknown phase `{name.text}`", hint)
        return name.text

    # Steps

    def _step(self, state: InnerState, step: Step) -> None:
        match step:
            case script.Play():
                attempt = self._attempt(state, step, self._observer)
                if attempt.code is None:
                    raise self._illegal(state, step, attempt.reason)
                self._account(step)
                state.take(attempt.code, self._observer)
                self._accounted = state.history.length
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
            case script.ExpectToMove(player=tree.Name() as name) if (
                name.text in self._game.wording.seats[self._game.players :]
            ):
                self._advance(state, self._observer, settle=True, until=self.moves.seat(name))
                expectations.check(state, step, self._texts)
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

    def _advance(self, state: InnerState, observer: Observer | None, *, settle: bool, until: int = 0) -> None:
        """Go on to the next decision, through any halt. `until` is as in `settle_chance`."""
        while state.position.is_paused or (settle and state.waits_for_chance(until)):
            self._resume(state, observer)
            if settle:
                state.settle_chance(observer, invariants=True, until=until)
            state.check_invariants()

    def _attempt(self, state: InnerState, step: script.Play, observer: Observer | None) -> Attempt:
        seat = self.moves.seat(step.seat)
        self._advance(state, observer, settle=seat > 0, until=seat)
        return self.moves.attempt(state.position, step, self._observer)

    def _illegal(self, state: InnerState, step: script.Play, reason: str) -> Faulty:
        message = f"{step.seat.text} cannot play `{self._texts.quote(step.move.span)}`: {reason}"
        if state.is_over:
            return fault(step.span, Code.ILLEGAL_MOVE, message, "remove this step, or look at why the game ended")
        where = f"the decision is at {state.position.site.span}" + (
            f", in phase `{state.phase}`" if state.phase else ""
        )
        return fault(step.span, Code.ILLEGAL_MOVE, message, expectations.choices(state), where)

    def _try(self, state: InnerState, step: script.Play) -> tuple[InnerState, Attempt]:
        """On a copy, so that asking does not end a halt."""
        if seat := self.moves.seat(step.seat):
            state.settle_chance(self._observer, invariants=True, until=seat)
        trial = state.copy()
        return trial, self._attempt(trial, step, None)

    def _refuse(self, state: InnerState, step: script.Refuse) -> None:
        self.moves.check_action(step.attempt.move)
        _, attempt = self._try(state, step.attempt)
        move = self._texts.quote(step.attempt.move.span)
        if attempt.code is not None:
            raise fault(step.span, Code.EXPECTATION, f"`{move}` should be refused, but it is legal")
        if step.reason and _plainly_spaced(step.reason.text) not in _plainly_spaced(attempt.reason):
            message = f"`{move}` is refused, but for another reason"
            raise fault(step.reason.span, Code.EXPECTATION, message, None, f"the reason is: {attempt.reason}")

    # Moves that are left out

    def _assume_before(self, state: InnerState, index: int) -> None:
        """Go on to the decision that the step is about. For an `expect` or a `given`, that of the next written move."""
        step = self.steps[index]
        if isinstance(step, script.StopAfter | script.StartAt | script.Autoplay):
            return
        goal = self._next(index, script.Play | script.Allow | script.Refuse)
        move = goal.attempt if isinstance(goal, script.Allow | script.Refuse) else goal
        seat = self.moves.seat(move.seat) if move else 0
        is_a_player = move is None or seat > 0
        length = move and way_to(
            state,
            move,
            self.moves,
            lambda trial: self._advance(trial, None, settle=is_a_player, until=seat),
            at_first=goal is not move,
        )

        def run_on(real: InnerState) -> None:
            if step is goal:
                self._advance(real, self._observer, settle=is_a_player, until=seat)
            elif is_a_player:
                real.settle_chance(self._observer, invariants=True, until=seat)

        may_skip = move is not None or self._had_to_choose or isinstance(step, _ABOUT_THE_TURN)
        for _ in assumed(state, run_on, self._observer, may_skip=may_skip):
            if (length is not None and state.history.length >= length) or self._is_awaited(state, step):
                break
        if isinstance(step, script.Play):
            self._had_to_choose |= bool(state.position.seat) and not left_out(state.position)
            # What fails in a game that was not played is no concern of this one.
            with suppress(Faulty, PlayError):
                found = later_fit(state, step, self._next(index + 1, script.Play), self.moves)
                self.warnings += (each.quoting(self._texts) for each in found if not each.is_allowed(self._texts))

    def _next(self, index: int, kind: Any) -> Any:
        """The first step of this kind from here on."""
        return next((self.steps[at] for at in range(index, len(self.steps)) if isinstance(self.steps[at], kind)), None)

    def _is_awaited(self, state: InnerState, step: Step) -> bool:
        """Whether this is the decision that an `expect … to move` speaks of. A forced move is no decision."""
        if not isinstance(step, script.ExpectToMove) or len(set(state.position.moves)) < 2:
            return False
        seat = self._game.notation.evaluate(state.position, step.player, self._texts, self._game.rules.player)[0]
        return bool(seat == state.position.seat)

    def _assume_the_end(self, state: InnerState) -> None:
        """Only if no decision is left, so that notes of half a game can be played on."""
        if self._scenario.header.assuming:
            *_, last = assumed(state.copy(), lambda trial: trial.settle_chance(), may_skip=self._had_to_choose)
            for _ in assumed(state, self._settle, self._observer) if last.is_over else ():
                pass

    def _autoplay(self, state: InnerState, step: script.Autoplay) -> None:
        """No observer is passed, because rules that a bot happens to reach must not count as covered."""
        bot = step.bot.text
        if bot != "random" and bot not in (names := self._make_bot.names(self._game)):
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

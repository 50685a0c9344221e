"""Make the forced moves and the skips that a playthrough leaves out, under `assume forced moves and skips`."""

from collections.abc import Callable, Iterator
from itertools import islice

from bailli.core.inner_state import InnerState
from bailli.core.playthroughs.written_moves import WrittenMoves
from dsl import limits
from dsl.diagnostics import Code, Diagnostic
from dsl.syntax import script_tree as script
from interpreter.engine import MoveCode, Position
from interpreter.records import Observer

RunOn = Callable[[InnerState], None]
"""Takes a state past chance and halts, as far as the script allows."""

# In a game where every move is optional, skipping leads to its very end.
_LOOKAHEAD = 100


def assumed(
    state: InnerState, run_on: RunOn, observer: Observer | None = None, *, may_skip: bool = True
) -> Iterator[InnerState]:
    """Give the state at each decision, and then make the move that may be left out there, as long as there is one."""
    for _ in range(limits.DECISIONS):
        run_on(state)
        yield state
        if not (code := left_out(state.position, may_skip=may_skip)):
            return
        state.take(code, observer)
        state.check_invariants()


def left_out(position: Position, *, may_skip: bool = True) -> MoveCode | None:
    """The move that a script need not write here."""
    if position.is_over or position.is_paused:
        return None
    if len(set(position.moves)) == 1:
        return position.moves[0]
    skip = position.site.offers.get("skip")
    return (skip.number,) if may_skip and skip and (skip.number,) in position.moves else None


def way_to(state: InnerState, step: script.Play, moves: WrittenMoves, run_on: RunOn, *, at_first: bool) -> int:
    """The length that the history will have at the decision where this move is made.

    If it fits nowhere, that of the decision which best explains why. With `at_first`, that of the first decision
    where its action is on offer.
    """
    seat, declined = moves.seat(step.seat), set()
    refused_at: int | None = None
    for trial in assumed(state.copy(), run_on):
        position = trial.position
        if position.is_over or position.seat != seat:
            continue
        if position.site in declined:
            break  # an illegal move must not be put off to a round in which it is legal
        if moves.fitting(position, step):
            return trial.history.length
        if moves.is_on_offer(position, step):
            refused_at = trial.history.length if refused_at is None else refused_at
            declined.update([position.site] if len(set(position.moves)) > 1 else [])
            if at_first:
                break
    return (state if at_first else trial).history.length if refused_at is None else refused_at


def later_fit(
    state: InnerState, step: script.Play, following: script.Play | None, moves: WrittenMoves
) -> Iterator[Diagnostic]:
    """A warning if the move could also be meant for a later decision, and the game would then go on otherwise."""
    here = state.position
    codes, skip = moves.fitting(here, step), left_out(here)
    if len(codes) != 1 or not skip or skip == codes[0]:
        return
    ahead = _decisions_after(state, skip)
    # Where nothing ever needs to be written, the same decision comes again in each round.
    is_open_ended = len(ahead) == _LOOKAHEAD or ahead[-1].is_over
    for later in ahead:
        fits = moves.fitting(later.position, step)
        if not fits or (is_open_ended and later.position.site is here.site):
            continue
        then = _decisions_after(later, fits[0])
        can_go_on = following is None or any(moves.fitting(each.position, following) for each in then)
        if can_go_on and then[-1].position.slots != _decisions_after(state, codes[0])[-1].position.slots:
            message = "this move also fits a later decision, where it would have another result"
            notes = (f"it is made at {here.site.span}, and would fit {later.position.site.span} afterwards",)
            hint = (
                f"for the later one, write `{step.seat.text}: skip` above it; if not, add `# allow W0802` to its line"
            )
            yield Diagnostic(step.span, Code.FITS_TWICE, message, hint, notes)
            return


def _decisions_after(state: InnerState, code: MoveCode) -> list[InnerState]:
    def run_on(trial: InnerState) -> None:
        trial.manual = False
        trial.run_on()

    trial = state.copy()
    trial.take(code)
    return [each.copy() for each in islice(assumed(trial, run_on), _LOOKAHEAD)]

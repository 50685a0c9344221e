"""Check the `expect` steps, and show the values behind one that fails."""

from collections.abc import Iterator

from bailli.core.inner_state import InnerState
from bailli.core.playthroughs.script import Step
from dsl import model
from dsl.diagnostics import Code, Faulty, counted, fault, listing
from dsl.source import Texts
from dsl.syntax import script_tree as script
from dsl.syntax import tree
from dsl.types import FLAG, Type
from interpreter.outcome import Outcome

_MOST_MOVES_SHOWN = 40


def choices(state: InnerState) -> str:
    moves = listing([f"`{move}`" for move in state.moves()], "or", _MOST_MOVES_SHOWN)
    return f"{state.game.wording.seat(state.position.mover)} can play {moves}"


def check(state: InnerState, step: Step, texts: Texts) -> None:
    game, position = state.game, state.position
    wording, player = game.wording, game.rules.player
    waiting = (
        "the game is halted by `stop after`" if position.is_paused else f"{wording.seat(position.seat)} is to move"
    )
    waiting = "the game is over" if state.is_over else waiting + (f", in phase `{state.phase}`" if state.phase else "")
    match step:
        case script.Expect():
            if not game.notation.evaluate(position, step.condition, texts, FLAG)[0]:
                notes = dict.fromkeys(_values_behind(step.condition, state, texts))
                raise fault(step.condition.span, Code.EXPECTATION, "this expectation does not hold", None, *notes)
        case script.ExpectOver():
            if not state.is_over:
                raise fault(step.span, Code.EXPECTATION, f"the game should be over, but {waiting}")
        case script.ExpectMoves():
            if len(moves := state.moves()) != step.count:
                message = f"there should be {counted(step.count, 'legal move')}, not {len(moves)}"
                raise fault(step.span, Code.EXPECTATION, message, None, waiting, *([choices(state)] if moves else []))
        case script.ExpectToMove():
            seat = game.notation.evaluate(position, step.player, texts, player)[0]
            if seat not in (position.seat, position.automa):
                raise fault(step.span, Code.EXPECTATION, f"{wording.seat(seat)} should be to move, but {waiting}")
        case script.ExpectWinners():
            seats = {game.notation.evaluate(position, node, texts, player)[0] for node in step.players}
            names = listing([wording.seat(seat) for seat in sorted(seats)])
            if not state.is_over:
                raise fault(step.span, Code.EXPECTATION, f"{names} should have won, but {waiting}")
            _check_winners(state, seats, names, step)
        case script.ExpectVerdict():
            outcome = state.outcome()
            if not state.is_over or not (outcome.is_lost if step.verdict == "lost" else _all_win(outcome)):
                found = _told(state) if state.is_over else waiting
                raise fault(step.span, Code.EXPECTATION, f"everybody should have {step.verdict}, but {found}")


def _all_win(outcome: Outcome) -> bool:
    return len(outcome.winners) == len(outcome.teams) and not outcome.is_tie


def _told(state: InnerState) -> str:
    outcome = state.outcome()
    if not outcome.winners:
        return "everybody has lost" if outcome.is_lost else "the game has ended with only a score"
    names = listing([state.game.wording.seat(seat + 1) for seat in outcome.winners])
    return f"{names} {'have tied' if outcome.is_tie else 'have won' if outcome.winners[1:] else 'has won'}"


def _check_winners(state: InnerState, seats: set[int], names: str, step: Step) -> None:
    outcome, game = state.outcome(), state.game
    if outcome.is_lost or (outcome.is_for_score and game.rules.one_team):
        raise fault(step.span, Code.EXPECTATION, f"{names} should have won, but {_told(state)}")
    first = {seat for seat, rank in enumerate(outcome.ranks, 1) if rank == 1}
    if seats != first:
        results = zip(game.wording.seats, outcome.ranks, outcome.scores, strict=True)
        notes = dict.fromkeys(f"{name} has rank {rank} and score {score}" for name, rank, score in results)
        message = f"{names} should {'share first place, and nobody else' if len(seats) > 1 else 'be first alone'}"
        hint = None
        if seats < first and not outcome.is_tie:
            hint = f"name the whole team: `expect {', '.join(map(game.wording.seat, sorted(first)))} win`"
        raise fault(step.span, Code.EXPECTATION, message, hint, *notes)


def _values_behind(node: tree.Expr, state: InnerState, texts: Texts) -> Iterator[str]:
    """For a false condition: the sides of the comparisons that make it so, and the member that `all` fails on."""
    notation = state.game.notation
    match node:
        case tree.Chain(operators=("and" | "or" as word, *_)):
            for operand in node.operands:
                try:
                    holds = notation.evaluate(state.position, operand, texts, FLAG)[0]
                except Faulty:
                    return  # an earlier operand guarded this one
                if word == "or" or not holds:
                    yield from _values_behind(operand, state, texts)
        case tree.Unary(operand=tree.Compare() as comparison):
            yield from _values_behind(comparison, state, texts)
        case tree.Compare():
            for side in (node.left, node.right):
                yield from _shown(side, state, texts, "`{}` is {}")
        case tree.Call(callee=tree.Name(text="all"), arguments=(tree.Generator(clauses=(clause,)) as generator,)):
            fails = tree.Unary(span=node.span, operator="not", operand=generator.element)
            where = (
                tree.Chain(span=node.span, operands=(clause.where, fails), operators=("and",))
                if clause.where
                else fails
            )
            culprits = tree.Generator(
                span=generator.element.span,
                element=clause.name,
                clauses=(clause.updated({"where": where}),),
            )
            yield from _shown(culprits, state, texts, "`{}` fails for {}")
        case _:
            yield from _shown(node, state, texts, "`{}` is {}")


def _shown(node: tree.Expr, state: InnerState, texts: Texts, form: str) -> Iterator[str]:
    try:
        query = state.game.notation.query(node, texts)
        value: tuple[object, Type] = query.ask(state.position)
    except Faulty:
        return
    written, quoted = state.game.wording.written(*value), texts.quote(node.span)
    if written != quoted and not isinstance(query.value, model.Constant):
        yield form.format(quoted, written if len(written) < 400 else written[:400] + "…")

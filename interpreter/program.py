"""Lower a game, a query or a `given` block, run the passes over it, and hand it to the back end."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from dsl import limits, model
from dsl.diagnostics import Code, Diagnostic, fault
from dsl.source import Span
from interpreter import layout
from interpreter.backends.python import Compiled, compile_functions
from interpreter.codebook import Codebook, Event, EventKind, Fault, Site
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.meter import Meter
from interpreter.ir.optimise import optimise
from interpreter.ir.split import Entries, split
from interpreter.layout import Layout
from interpreter.lowering import decisions
from interpreter.lowering.env import Env
from interpreter.lowering.holders import keep
from interpreter.lowering.lowerer import Lowerer
from interpreter.lowering.reporting import ReportingLowerer
from interpreter.lowering.strategies import Candidates


def _prepare(functions: Iterable[ir.Function], codebook: Codebook) -> None:
    def out_of_steps(span: Span) -> int:
        problem = f"the rules ran for more than the limit of {limits.STEPS_BETWEEN_DECISIONS:,} steps with no decision"
        hint = "if this can go on for ever, give it a way out; if it has too much to go through, split it up"
        return codebook.fault(Fault(span, problem, code=Code.LIMIT, hint=hint))

    functions = list(functions)
    for function in functions:
        optimise(function)
    meter = Meter(out_of_steps)
    for function in functions:
        meter.function(function)


@dataclass(frozen=True)
class Executable:
    start: Compiled
    ending: Compiled
    cases: list[Compiled | None]
    resumes: list[Compiled]
    retries: dict[int, Compiled]


class Program:
    """A whole game in the IR. Only a traced one has a log, `start at`, `stop after` and `given`."""

    def __init__(self, state_layout: Layout, *, traced: bool, reporting: bool = False) -> None:
        """A `reporting` program is a traced one that also reports each expression that it works out."""
        self.layout, self.traced = state_layout, traced
        lower = ReportingLowerer.for_game(state_layout) if reporting else Lowerer(state_layout, traced=traced)
        self.codebook = lower.codebook
        self.start = ir.Function([], lower.code.capture(lambda: _write_start(lower))[0])
        self.ending = ir.Function([], lower.code.capture(lambda: _write_ending(lower))[0])
        lower.routines.write_called()
        lower.finish()
        functions = [self.start, self.ending, *lower.routines.functions.values()]
        _prepare(functions, self.codebook)
        self.entries: Entries = split(functions, self.ending, retries=traced)
        self.warnings: list[Diagnostic] = lower.warnings
        if state_layout.size + self.entries.stack_slots > limits.STATE_SLOTS + 1000:
            message = f"with its call stack, the state is larger than the limit of {limits.STATE_SLOTS:,} slots"
            raise fault(
                lower.rules.stages["play"].span,
                Code.LIMIT,
                message,
                "keep smaller collections across decisions",
            )

    @cached_property
    def executable(self) -> Executable:
        entries = self.entries
        roots = [
            self.start,
            self.ending,
            *entries.cases.values(),
            *entries.resumes,
            *entries.retries.values(),
        ]
        compiled = compile_functions(roots, self.layout.size, observed=self.traced)
        cases = [compiled[entries.cases[n]] if n in entries.cases else None for n in range(len(self.codebook.offers))]
        retries = {site: compiled[function] for site, function in entries.retries.items()}
        return Executable(
            compiled[self.start],
            compiled[self.ending],
            cases,
            [compiled[f] for f in entries.resumes],
            retries,
        )


def _run_stage(lower: Lowerer, name: str) -> None:
    if (stage := lower.rules.stages.get(name)) and lower.code.is_reachable:
        lower.routines.write(stage, Env())


def _write_start(lower: Lowerer) -> None:
    code, play = lower.code, lower.rules.stages["play"]
    _run_stage(lower, "setup")
    code.store(layout.STAGE, layout.PLAY)
    if lower.traced:
        decisions.pause_if_asked(lower, play)
    _run_stage(lower, "play")
    if lower.traced:
        hint = "a loop around it has nothing to walk, or nobody who fits"
        lost = Fault(play.span, "`play` ended without reaching the phase to start at", code=Code.SCRIPT, hint=hint)
        code.when(lower.statements.is_seeking(), lambda: lower.fail(lost))
    code.emit(ir.End())


def _write_ending(lower: Lowerer) -> None:
    code = lower.code

    def score() -> None:
        code.store(layout.STAGE, layout.SCORING)
        if lower.traced and "scoring" in lower.rules.stages:
            lower.report(Event(EventKind.SCORING, lower.rules.span))
        _run_stage(lower, "scoring")

    for slot in (layout.PHASE, layout.DEPTH):
        code.store(slot, 0)
    code.when(x.compare("<", x.load(layout.STAGE, layout.SETUP, layout.OVER), layout.SCORING), score)
    lower.end_game()
    for slot, value in ((layout.STAGE, layout.OVER), (layout.SITE, 0), (layout.TO_MOVE, 0)):
        code.store(slot, value)
    code.emit(ir.Return(game_over=True))


@dataclass(frozen=True)
class Snippet:
    """Code that runs on a state and an observer, and never waits."""

    run: Compiled
    codebook: Codebook
    function: ir.Function


def compile_snippet(state_layout: Layout, function: ir.Function, codebook: Codebook) -> Snippet:
    _prepare([function], codebook)
    return Snippet(compile_functions([function], state_layout.size, observed=True)[function], codebook, function)


def _snippet(state_layout: Layout, traced: bool, write: Callable[[Lowerer, Env], None]) -> Snippet:
    """Its one argument is `me`. It returns something true if it ended the game."""
    with limits.room_to_recurse():
        lower = Lowerer(state_layout, traced=traced)
        me = x.Variable(1, state_layout.binding.players)
        body, _ = lower.code.capture(lambda: write(lower, Env({lower.rules.me: me})))
        lower.routines.write_called()
        main, ending = ir.Function([me], body), ir.Function([], [ir.Return(game_over=True)])
        functions = [main, *lower.routines.functions.values()]
        _prepare(functions, lower.codebook)
        split(functions, ending, retries=False)
        return Snippet(compile_functions([main], state_layout.size, observed=True)[main], lower.codebook, main)


def compile_query(state_layout: Layout, values: Sequence[model.Expr]) -> Snippet:
    def write(lower: Lowerer, env: Env) -> None:
        for value in values:
            lower.report(
                Event(EventKind.VALUE, value.span, (value.type,)),
                keep(lower, lower.value(value, env), value.type, value.span),
            )

    return _snippet(state_layout, False, write)


def compile_invariants(state_layout: Layout) -> Snippet:
    """Fails on the first one that is broken. They hold only once setup is over."""

    def write(lower: Lowerer, env: Env) -> None:
        with lower.code.block() as too_early:
            lower.code.exit(too_early, x.compare("==", x.load(layout.STAGE, layout.SETUP, layout.OVER), layout.SETUP))
            for invariant in lower.rules.invariants:
                with lower.code.block() as holds:
                    lower.expressions.exit_if(invariant.condition, True, holds, env)
                    title = invariant.title.replace("{}", "{ }")
                    lower.fail(Fault(invariant.span, f'the invariant "{title}" is broken', code=Code.INVARIANT))

    return _snippet(state_layout, False, write)


def compile_rank_keys(state_layout: Layout) -> Snippet:
    """Outputs the bare keys of each seat in turn, since every playout ends here. Under `teams by`, the first
    partner of each seat follows them."""

    def write(lower: Lowerer, env: Env) -> None:
        def keys_of(seat: x.Expr) -> None:
            lower.code.output(*[lower.kept(key, env.with_(lower.rules.me, seat)) for key in lower.rules.rank])

        lower.code.each(x.span_of(1, lower.binding.players), lower.rules.span, keys_of)
        if first := lower.rules.first_partner:
            seats, me = x.span_of(1, lower.binding.players), lower.rules.me
            lower.code.each(seats, first.span, lambda seat: lower.code.output(lower.kept(first, env.with_(me, seat))))

    return _snippet(state_layout, False, write)


def compile_narrowing(state_layout: Layout, strategy: model.Strategy, site: Site) -> Snippet:
    """Takes `me` and the two lists of `Candidates`, and outputs the starts of the moves that the strategy leaves."""
    lower, me = Lowerer(state_layout, traced=False), x.Variable(1, state_layout.binding.players)
    moves = Candidates(lower, strategy.span)
    with lower.code.aside() as body:
        moves.narrow(strategy, list(site.offers.values()), me)
        moves.each(lower.code.output)
    return compile_snippet(state_layout, ir.Function([me, moves.words, moves.starts], body), lower.codebook)


def compile_given(state_layout: Layout, given: model.Routine) -> Snippet:
    return _snippet(state_layout, True, lambda lower, env: lower.routines.write(given, env))

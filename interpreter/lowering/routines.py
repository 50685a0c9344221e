"""Lower routines: in place where that is short or happens once, and otherwise as IR functions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from dsl import limits, model
from dsl.check.flow import callees
from dsl.diagnostics import Code
from dsl.operations import StateOp
from dsl.source import Span
from interpreter import layout
from interpreter.codebook import Event, EventKind, Fault, PointKind
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering import decisions, heads
from interpreter.lowering.env import Env
from interpreter.lowering.holders import Holder, is_list, keep
from interpreter.lowering.values import Value, single, words

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer

_MOST_STATEMENTS_COPIED = 6


class Routines:
    def __init__(self, lower: Lowerer) -> None:
        self._lower, self._code = lower, lower.code
        self.functions: dict[model.Routine, ir.Function] = {}
        self.choice_codes: dict[str, int] = {}
        self._unwritten: list[tuple[model.Routine, Env]] = []

    def choice_code(self, action: str) -> int:
        return self.choice_codes.setdefault(action, len(self.choice_codes) + 1)

    def bind(self, routine: model.Routine, arguments: Sequence[Value], env: Env) -> Env:
        for parameter, argument in zip(routine.parameters, arguments, strict=True):
            local = parameter.local
            env = env.with_(local, keep(self._lower, argument, local.type, local.span))
        return env

    # Calls

    def run(self, routine: model.Routine, arguments: Sequence[Value], env: Env) -> None:
        if routine.in_place or self._is_copied(routine):
            self.write(routine, self.bind(routine, arguments, heads.own_env(self._lower, routine, env)))
        else:
            self._call(x.ZERO, {0: routine}, arguments, env)

    def run_named(self, node: model.Do, env: Env) -> None:
        lower = self._lower
        arguments = [keep(lower, lower.value(a, env), a.type, a.span) for a in node.arguments]
        self._check_row(node.routine, arguments, node.span)
        self.run(node.routine, arguments, env)

    def _check_row(self, routine: model.Routine, arguments: Sequence[Value], span: Span) -> None:
        """Here rather than in the table, so that the error names the line that asks."""
        if routine.word == "thresholds" and isinstance(lookup := routine.body[0], model.DoRow):
            self._lower.expressions.within_rows(lookup.table, single(arguments[0]), span)

    def run_value(self, node: model.DoValue, env: Env) -> None:
        lower = self._lower
        which = lower.kept(node.value, env)
        arguments = [keep(lower, lower.value(a, env), a.type, a.span) for a in node.arguments]
        routines = {r.number: r for r in node.candidates if which.low <= r.number <= which.high}
        for number, routine in routines.items():
            if routine.word == "thresholds":
                self._code.when(x.compare("==", which, number), partial(self._check_row, routine, arguments, node.span))
        if routines:
            self._code.when(x.compare("!=", which, 0), partial(self._call, which, routines, arguments, env))

    def _is_copied(self, routine: model.Routine) -> bool:
        if routine.cycle or routine.word == "phase":
            return False
        # A collection's size is known only at the call.
        if routine.uses <= 1 or any(is_list(parameter.local.type) for parameter in routine.parameters):
            return True
        is_short = len(list(model.statements_in(routine.steps))) <= _MOST_STATEMENTS_COPIED
        return is_short and not routine.asks and not any(callees(routine))

    def _call(self, which: x.Expr, routines: dict[int, model.Routine], arguments: Sequence[Value], env: Env) -> None:
        lower = self._lower
        has_me = lower.rules.me in env.values and any(map(self._takes_me, routines.values()))
        given: list[x.Expr] = [single(env[lower.rules.me]) if has_me else x.ZERO]
        for parameter, argument in zip(next(iter(routines.values())).parameters, arguments, strict=True):
            if is_list(parameter.local.type):
                holder = Holder(lower, parameter.local.type, parameter.local.span)
                holder.assign(argument)
                given += holder.variables
            else:
                given += words(argument)
        self._code.emit(ir.Call(which, {number: self._function(r) for number, r in routines.items()}, given))

    def _takes_me(self, routine: model.Routine) -> bool:
        """Where players look at piles, any `remove` asks who acts. That is seat 0 if nobody does."""
        return routine.needs_me or bool(self._lower.rules.looked_at)

    def _function(self, routine: model.Routine) -> ir.Function:
        """Each takes `me` first, so that all the effects of a field can be called alike."""
        if routine not in self.functions:
            lower = self._lower
            me = x.Variable(0 if self._takes_me(routine) and not routine.needs_me else 1, lower.binding.players)
            parameters, env = [me], Env({lower.rules.me: x.settled(me)} if self._takes_me(routine) else {})
            for local in (parameter.local for parameter in routine.parameters):
                holder = Holder(lower, local.type, local.span, anything=True)
                for variable in holder.variables:
                    variable.room = None if variable.span else 0
                parameters += holder.variables
                env = env.with_(local, holder.sealed())
            self.functions[routine] = ir.Function(parameters, span=routine.span, recursive=bool(routine.cycle))
            self._unwritten.append((routine, env))
        return self.functions[routine]

    def write_called(self) -> None:
        while self._unwritten:
            routine, env = self._unwritten.pop()
            self.functions[routine].body, _ = self._code.capture(partial(self.write, routine, env))

    # Bodies

    def write(self, routine: model.Routine, env: Env) -> None:
        """In order: the payment, `before` triggers, the body or its stand-in, `after` triggers."""
        lower, code = self._lower, self._code
        if routine.cycle:
            self._go_deeper(routine)
        if routine.word == "phase":
            outer, env = self._enter_phase(routine, env)
        if not routine.implied:
            lower.mark(routine.word, routine.span, routine)
        if not routine.in_place and _asks_what_was_chosen(routine):
            env = replace(env, chosen=code.variable(0, 0, len(lower.rules.all_routines) + 1))
        arguments = [env[parameter.local] for parameter in routine.parameters]
        env = heads.take_payment(lower, routine, env)
        for trigger in routine.before:
            self._fire(routine, trigger, arguments, env)
        with code.block() as stop:
            for trigger in reversed(routine.instead):
                self._fire(routine, trigger, arguments, env, then_leave=stop)
            if code.is_reachable:
                lower.statements.block(routine.body, replace(env, stop=stop, leave_loop=None))
        for trigger in routine.after:
            self._fire(routine, trigger, arguments, env)
        if not routine.implied and code.is_reachable:
            lower.mark(PointKind.LEAVE, routine.span)
        if routine.word == "phase":
            self._leave_phase(routine, outer)
        if routine.cycle:
            code.store(layout.DEPTH, x.subtract(_depth(), 1))

    def _fire(
        self,
        target: model.Routine,
        trigger: model.Routine,
        arguments: list[Value],
        env: Env,
        then_leave: ir.Label | None = None,
    ) -> None:
        lower, code = self._lower, self._code
        if not code.is_reachable:
            return
        with code.block() as skip:
            if lower.traced and target.phases:
                code.exit(skip, lower.statements.is_seeking())
            lower.expressions.exit_if(trigger.condition, False, skip, self.bind(trigger, arguments, env))
            if code.is_reachable:
                self.run(trigger, arguments, env)
            if then_leave:
                code.exit(then_leave)

    def _go_deeper(self, routine: model.Routine) -> None:
        problem = f"calls are nested deeper than the limit of {limits.CALL_DEPTH}"
        notes = tuple(f"the circle has {member}, at {member.span}" for member in routine.cycle[:8])
        too_deep = Fault(
            routine.span,
            problem,
            code=Code.LIMIT,
            hint="give the circle a way out, or use a loop",
            notes=notes,
        )
        deeper = x.guard(x.add(_depth(), 1), 0, limits.CALL_DEPTH, lambda: self._lower.codebook.fault(too_deep))
        self._code.store(layout.DEPTH, deeper)

    def _enter_phase(self, phase: model.Routine, env: Env) -> tuple[x.Expr, Env]:
        lower, code = self._lower, self._code
        outer = code.keep(x.load(layout.PHASE, 0, len(lower.rules.all_routines)))
        code.store(layout.PHASE, phase.number)
        if lower.traced:
            arrived = code.keep(x.compare("==", lower.statements.goal(), phase.number))
            if phase.needs_me:
                me, wanted = lower.rules.me, x.load(layout.SEEK_SEAT, 0, lower.binding.players)
                seat = x.choice(x.every([arrived, x.compare("!=", wanted, 0)]), x.greatest(1, wanted), single(env[me]))
                env = env.with_(me, code.keep(seat))
            for slot in (layout.SEEK, layout.SEEK_SEAT):
                code.when(arrived, partial(code.store, slot, 0))
            lower.report(Event(EventKind.PHASE, phase.span, name=phase.name))
        return outer, env

    def _leave_phase(self, phase: model.Routine, outer: x.Expr) -> None:
        lower, code = self._lower, self._code
        code.store(layout.PHASE, outer)
        if lower.traced and code.is_reachable:
            lower.report(Event(EventKind.PHASE_END, phase.span))
            decisions.pause_if_asked(lower, phase)


def _depth() -> x.Expr:
    return x.load(layout.DEPTH, 0, limits.CALL_DEPTH)


def _asks_what_was_chosen(routine: model.Routine) -> bool:
    expressions = (e for statement in model.statements_in(routine.steps) for e in statement.expressions())
    return any(model.is_operation(part, StateOp.CHOSE) for e in expressions for part in e.walk())

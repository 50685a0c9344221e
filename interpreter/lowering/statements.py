"""Lower statements.

In a traced build, `start at` sets the SEEK slot. Until that phase is entered, only the `let`s and the
statements that lead to it run, and the tests of `if` and `until` are not asked.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, assert_never

from dsl import model
from dsl.check.flow import phases_run_by
from dsl.types import Collection, element_of, grows
from interpreter import layout
from interpreter.codebook import Event, EventKind, PointKind
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering import bundles, decisions, draws, growth, repetitions, zones
from interpreter.lowering.env import Env
from interpreter.lowering.expressions import is_searching
from interpreter.lowering.held import HeldLocals
from interpreter.lowering.holders import Holder, blank, keep, store
from interpreter.lowering.values import Listed, Value, multiword, single

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer

Block = Sequence[model.Statement]


class Statements:
    def __init__(self, lower: Lowerer) -> None:
        self._lower, self._code, self._held = lower, lower.code, HeldLocals(lower)

    def block(self, block: Block, env: Env) -> None:
        can_seek, last_uses = bool(self._phases(block)), self._held.last_uses(block)
        for index, statement in enumerate(block):
            if not self._code.is_reachable:
                break
            if isinstance(statement, model.Let):
                env = self.let(statement, env)
            else:
                runs = self._leads_to_goal([statement], unsought=1) if can_seek else x.ONE
                written, _ = self._code.capture(
                    partial(self._code.when, runs, partial(self._statement, statement, env))
                )
                self._held.hold(written, block, index, last_uses, env)
                self._code.emit(*written)

    def let(self, node: model.Let, env: Env) -> Env:
        lower, local = self._lower, node.local
        value = lower.value(node.value, env) if node.value else blank(lower, local.type)
        if not local.reassigned:
            return env.with_(local, keep(lower, value, local.type, node.span))
        holder = Holder(lower, local.type, node.span, anything=True)
        holder.assign(value)
        return env.with_(local, holder)

    def _statement(self, node: model.Statement, env: Env) -> None:
        lower, code, span = self._lower, self._code, node.span
        lower.count_expansion(span)
        match node:
            case model.Assign():
                self._assign(node, env)
            case model.Gain():
                bundles.gain(lower, lower.kept(node.player, env), multiword(lower.value(node.bundle, env)), span)
            case model.Lose():
                receiver = lower.kept(node.receiver, env) if node.receiver else None
                seat, lost = lower.kept(node.player, env), multiword(lower.value(node.bundle, env))
                bundles.lose(lower, seat, lost, receiver, span)
            case model.Say():
                self._say(node, env)
            case model.Break() | model.Stop():
                label = env.leave_loop if isinstance(node, model.Break) else env.stop
                assert label
                code.exit(label)
            case model.Choose():
                decisions.choose(lower, node, env)
            case model.Draw():
                draws.draw(lower, node, env)
            case model.LookAt():
                draws.look(lower, node, env)
            case model.Shuffle():
                self._shuffle(node, env)
                lower.mark(PointKind.CHANGE, span)
            case model.Put() | model.TakeOut() | model.Transfer() | model.Clear():
                self._change_zone(node, env)
                lower.mark(PointKind.CHANGE, span)
            case model.Do():
                lower.routines.run_named(node, env)
            case model.DoValue():
                lower.routines.run_value(node, env)
            case model.DoRow():
                self._row(node, env)
            case model.EndGame():
                self._declare_winners(node, env)
                lower.mark(PointKind.ENDING, span)
                code.emit(ir.End())
            case model.If():
                self._if(node, env)
            case model.As():
                self.block(node.body, env.with_(lower.rules.me, lower.kept(node.player, env)))
            case model.AllAtOnce(body=[model.Clear() as clear]):
                zones.pour_all_at_once(lower, clear, node.where, env)
                lower.mark(PointKind.CHANGE, clear.span)
            case model.AllAtOnce():
                decisions.all_at_once(lower, node, env)
            case model.BaseLoop():
                self._loop(node, env)
            case model.Let() | model.Require() | model.Pay():
                raise AssertionError(f"`block` or the head lowers {node}")
            case _:
                assert_never(node)

    def _say(self, node: model.Say, env: Env) -> None:
        """Worked out in every build, so that a fault in a message does not depend on who listens."""
        lower, values = self._lower, [*node.message.values, *filter(None, [node.audience])]
        shown = [keep(lower, lower.value(value, env), value.type, node.span) for value in values]
        if lower.traced:
            kind = EventKind.TELL if node.audience else EventKind.SAY
            lower.report(Event(kind, node.span, tuple(value.type for value in values), node.message), *shown)

    def _declare_winners(self, node: model.EndGame, env: Env) -> None:
        lower, code = self._lower, self._code
        if node.verdict:
            # In a game of one team, any seat stands for them all.
            code.store(layout.WINNER, 1 if node.verdict == "won" else layout.NOBODY_WINS)
        elif node.winner and node.winner.type is lower.rules.player:
            code.store(layout.WINNER, lower.single(node.winner, env))
        elif node.winner:
            winners, flags = lower.collections.listed(node.winner, env).sequence, lower.layout.winners - 1
            code.store(
                layout.WINNER, x.choice(x.compare(">", x.size(winners), 0), layout.SEVERAL_WIN, layout.NOBODY_WINS)
            )
            seats = x.span_of(1, lower.binding.players)
            code.each(seats, node.span, lambda seat: code.store(x.add(flags, seat), x.has(winners, seat)))

    # Changes

    def _assign(self, node: model.Assign, env: Env) -> None:
        lower, place, span = self._lower, node.place, node.span
        value = lower.value(node.value, env)
        if isinstance(place, model.LocalValue):
            holder = env.values[place.local]
            assert isinstance(holder, Holder)
            holder.assign(value if isinstance(value, x.Expr) else keep(lower, value, place.local.type, span))
            return
        if isinstance(place, model.Operation):
            seat, resource = (lower.kept(argument, env) for argument in place.arguments)
            bundles.set_holding(lower, seat, resource, self._code.keep(single(value)), place.span)
        elif isinstance(place, model.Read) and place.storage.is_zone:
            element = element_of(place.type)
            items, target = keep(lower, value, Collection(element), span), zones.zone(lower, place, env)
            zones.clear(lower, target, span)
            zones.fill(lower, items, target, element, place.span)
        elif isinstance(place, model.Read) and grows(place.storage.owner):
            growth.assign(lower, place, value, env)
        else:
            assert isinstance(place, model.Read)
            store(lower, lower.expressions.address(place, env), place.type, value, span)
        lower.mark(PointKind.CHANGE, span)

    def _change_zone(self, node: model.Put | model.TakeOut | model.Transfer | model.Clear, env: Env) -> None:
        lower = self._lower
        # Every zone is named before any changes.
        first = node.source if isinstance(node, model.Transfer) else node.zone
        second = node.target if isinstance(node, model.Transfer | model.Clear) else None
        zone, element = zones.zone(lower, first, env), element_of(first.type)
        target = zones.zone(lower, second, env) if second else zone
        if isinstance(node, model.Clear):
            if second:
                zones.pour(lower, zone, target, element, second.span)
            else:
                zones.clear(lower, zone, node.span)
            return

        def change(value: Value) -> None:
            item = self._code.keep(single(value))
            if isinstance(node, model.Put):
                zones.put(lower, item, zone, element, first.span, node.on_top, node.under)
                return
            me = single(env[lower.rules.me]) if lower.rules.me in env.values else None
            zones.take_out(lower, item, zone, element, first.span, me)
            if second:
                zones.put(lower, item, target, element, second.span)

        if not isinstance(node.item.type, Collection):
            change(lower.value(node.item, env))
            return
        items = keep(lower, lower.value(node.item, env), Collection(element), node.span)
        assert isinstance(items, Listed)
        is_stacked = isinstance(node, model.Put) and node.on_top  # so that the first ends up on top
        (lower.collections.loop_backwards if is_stacked else lower.collections.loop)(items, node.span, change)

    def _shuffle(self, node: model.Shuffle, env: Env) -> None:
        lower = self._lower
        zone = zones.zone(lower, node.zone, env)
        if node.target:
            target = zones.zone(lower, node.target, env)
            zones.add_layer(lower, zone, target, element_of(node.zone.type), node.target.span, node.under)
        else:
            zones.shuffle(lower, zone, node.span)

    # Branches

    def _if(self, node: model.If, env: Env) -> None:
        lower, code = self._lower, self._code

        def take(branch: model.Branch) -> None:
            lower.mark(PointKind.BRANCH, branch.span)
            self.block(branch.body, env)

        first, rest = node.branches[0], node.branches[1:]
        assert first.condition
        can_seek = bool(self._phases([node]))
        if not can_seek and not is_searching(first.condition) and not any(branch.condition for branch in rest):
            code.when(lower.single(first.condition, env), *(partial(take, branch) for branch in node.branches))
            return
        with code.block() as done:
            for branch in node.branches:
                with code.block() as skip:
                    ask = partial(lower.expressions.exit_if, branch.condition, False, skip, env)
                    follow = partial(code.exit, skip, x.negation(self._leads_to_goal(branch.body, unsought=0)))
                    code.when(self.is_seeking() if can_seek else x.ZERO, follow, ask)
                    if code.is_reachable:
                        take(branch)
                    code.exit(done)
                if not code.is_reachable:
                    break

    def _row(self, node: model.DoRow, env: Env) -> None:
        lower, code = self._lower, self._code

        def take(row: model.Row, done: ir.Label) -> None:
            lower.mark(PointKind.ROW, row.span)
            self.block(row.body, env)
            code.exit(done)

        with code.block() as done:
            for test, row in lower.expressions.row_tests(node.table, lower.single(node.value, env), node.span):
                if code.is_reachable:
                    code.when(test, partial(take, row, done))

    # Loops

    def _loop(self, node: model.Loop, env: Env) -> None:
        lower, code = self._lower, self._code
        if env.chosen:
            choices = [s for s in model.statements_in(node.body) if isinstance(s, model.Choose) and s.remembered]
            codes = sorted({lower.routines.choice_code(action.name) for choice in choices for action in choice.actions})
            code.when(x.some(x.compare("==", env.chosen, c) for c in codes), partial(code.set, env.chosen, 0))
        with code.block() as leave:
            inside = replace(env, leave_loop=leave)
            match node:
                case model.ForEach():
                    lower.collections.loop(
                        self._fixed(node.source, env), node.span, partial(self._pass_for, node, inside)
                    )
                case model.TakeTurns():
                    self._take_turns(node, leave, inside)
                case model.RepeatTimes():
                    code.each(
                        x.span_of(1, lower.kept(node.count, env)),
                        node.span,
                        lambda _: self.block(node.body, inside),
                    )
                case model.RepeatUntil():
                    with code.loop(node.span):
                        self._until(node, node.condition, leave, inside)
                        self.block(node.body, inside)
                case _:
                    assert_never(node)

    def _fixed(self, source: model.Expr, env: Env) -> Listed:
        """The collection as it is now. The IR's loop copies a zone by itself."""
        items = self._lower.value(source, env)
        if not isinstance(items, Listed) or items.sequence.op is not x.Op.SLOTS:
            items = keep(self._lower, items, Collection(element_of(source.type)), source.span)
        assert isinstance(items, Listed)
        return items

    def _pass_for(self, node: model.ForEach, env: Env, item: Value) -> None:
        lower, local = self._lower, node.local
        inner = env.with_(local, keep(lower, item, local.type, node.span))
        with self._code.block() as skip:
            if local is lower.rules.me:
                self._skip_other_seats(node, single(item), skip)
            lower.expressions.exit_if(node.where, False, skip, inner)
            self.block(node.body, inner)

    def _take_turns(self, node: model.TakeTurns, leave: ir.Label, env: Env) -> None:
        lower, code = self._lower, self._code
        seats = keep(lower, lower.value(node.source, env), Collection(lower.rules.player), node.span)
        assert isinstance(seats, Listed)
        count = code.keep(x.size(seats.sequence))
        code.exit(leave, x.compare("==", count, 0))
        if not code.is_reachable:
            return
        turn = code.variable(0, 0, max(0, count.high - 1))
        me = x.Variable(seats.sequence.low, seats.sequence.high)
        inner = env.with_(lower.rules.me, x.settled(me))

        def step() -> None:
            code.set(me, x.at(seats.sequence, turn))
            code.set(turn, x.binary("%", x.add(turn, 1), count))

        def try_seat(found: ir.Label, _: x.Expr) -> None:
            step()
            with code.block() as skip:
                self._skip_other_seats(node, me, skip)
                lower.expressions.exit_if(node.where, False, skip, inner)
                code.exit(found)

        with code.loop(node.span):
            if node.where or self._phases([node]):
                with code.block() as found:
                    code.each(
                        x.span_of(1, x.least(count, x.room(seats.sequence) or x.MOST_PASSES)),
                        node.span,
                        partial(try_seat, found),
                    )
                    code.exit(leave)
            else:
                step()
            if lower.rules.repetitions.is_read:
                repetitions.note_turn(lower, me, node.span)
            self._until(node, node.until, leave, inner)
            self.block(node.body, inner)

    # Seeking a phase

    def _phases(self, block: Block) -> frozenset[model.Routine]:
        return frozenset().union(*map(phases_run_by, block)) if self._lower.traced else frozenset()

    def is_seeking(self) -> x.Expr:
        return x.compare("!=", self.goal(), 0)

    def goal(self) -> x.Expr:
        return x.load(layout.SEEK, 0, len(self._lower.rules.all_routines))

    def _leads_to_goal(self, block: Block, unsought: int) -> x.Expr:
        numbers = sorted(phase.number for phase in self._phases(block))
        return x.some(x.compare("==", self.goal(), number) for number in [0] * unsought + numbers)

    def _until(self, loop: model.Statement, condition: model.Expr | None, leave: ir.Label, env: Env) -> None:
        asked = x.negation(self.is_seeking()) if self._phases([loop]) else x.ONE
        self._code.when(asked, partial(self._lower.expressions.exit_if, condition, True, leave, env))

    def _skip_other_seats(self, loop: model.Statement, seat: x.Expr, skip: ir.Label) -> None:
        if self._phases([loop]):
            wanted = x.load(layout.SEEK_SEAT, 0, self._lower.binding.players)
            self._code.exit(skip, x.every([x.compare("!=", wanted, 0), x.compare("!=", wanted, seat)]))

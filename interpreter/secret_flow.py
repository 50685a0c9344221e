"""How secret an expression or a local name may be, from the form of the rules alone. `secrecy` builds on this.

It errs on the side of secrecy, and so ignores `revealed`. The warnings in `dsl/lint/` err the other way.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from enum import Flag, IntEnum, auto
from typing import NamedTuple, assert_never

from dsl import model
from dsl.check.flow import run_by
from dsl.lint.steps import all_steps, is_local
from dsl.operations import BundleOp, ListOp, LogicOp, ScalarOp, StateOp
from dsl.types import Domain, required


class Level(IntEnum):
    PUBLIC = 0
    OWN = 1  # `me` may see it
    UNSEEN = 2


class _Who(Flag):
    """What the form of the rules tells of a player."""

    ME = auto()
    OTHER = auto()
    PARTNER = auto()


_ANYONE, _ME = _Who(0), _Who.ME | _Who.PARTNER
_SEEN_OF = {"private": _Who.ME, "others": _Who.OTHER, "partners": _Who.PARTNER, "hidden": _ANYONE}
_Players = dict[model.Local, _Who]


def level_read(value: model.Expr, rules: model.Rules, seat: int = 0) -> Level:
    """Of the vars, zones and resources that it reads. `seat` is that of `me`, if it is known."""

    def who(player: model.Expr, known: _Players) -> _Who:
        player, found = model.unconverted(player), _ANYONE
        if isinstance(player, model.Constant) and seat and player.type is rules.player:
            found = _ME if player.value == seat else _Who.OTHER
        elif isinstance(player, model.LocalValue):
            found = known.get(player.local, _ANYONE)
        elif model.is_operation(player, ScalarOp.NEXT_PLAYER, ScalarOp.PREVIOUS_PLAYER) and rules.fewest_players > 1:
            found = _Who.OTHER if _Who.ME in who(player.arguments[0], known) else _ANYONE
        return found | _Who.PARTNER if rules.one_team else found

    level, pending, seen = Level.PUBLIC, [(value, {rules.me: _ME})], set[object]()
    while pending and level < Level.UNSEEN:
        part, known = pending.pop()
        operands = part.operands()
        match part:
            case model.Operation(name=ListOp.LENGTH, arguments=[model.Read() as zone]):
                operands = zone.keys  # a zone's size is never a secret
            case model.Read(storage=storage) if storage.secrecy != "public":
                needed = _SEEN_OF[storage.secrecy]
                level = max(level, Level.OWN if needed and needed in who(part.keys[0], known) else Level.UNSEEN)
            case model.Operation(name=StateOp.HOLDING, arguments=[owner, which]) if _may_be_private(which, rules):
                level = max(level, Level.OWN if _Who.ME in who(owner, known) else Level.UNSEEN)
            case model.Operation(name=StateOp.CAN) if (key := (part.detail, known.get(rules.me))) not in seen:
                seen.add(key)
                pending += [(each, known) for each in _legality(part.detail)]
                paid = _of_payments(part.detail, rules)
                level = max(level, paid if known.get(rules.me) == _ME else _for_another(paid))
            case model.Generator() if known.get(rules.me) == _ME:
                known = known | {clause.local: _walked(clause, rules) for clause in part.clauses}
            case model.Use(formula=formula):
                names = [formula.owner.this] if isinstance(formula, model.Field) else formula.parameters
                given = {name: who(each, known) for name, each in zip(names, part.arguments, strict=False) if name}
                inner = {rules.me: known[rules.me]} | given
                if (formula, *inner.values()) not in seen:
                    seen.add((formula, *inner.values()))
                    pending += [(each, inner) for each in formula.expressions()]
        pending += [(operand, known) for operand in operands]
    return level


def _walked(clause: model.Clause, rules: model.Rules) -> _Who:
    """For `p in partners(me)`, and for `where p != me`."""
    found, tests, source = _ANYONE, [clause.where], model.unconverted(clause.source)
    if isinstance(source, model.Generator) and is_local(source.element, source.clauses[0].local):
        same = source.clauses[0].where
        if model.is_operation(same, LogicOp.COMPARE) and same.detail == "==":
            uses = [use for use in same.arguments if isinstance(use, model.Use) and use.formula is rules.team]
            found = (
                _Who.PARTNER if _are([use.arguments[0] for use in uses], source.clauses[0].local, rules.me) else found
            )
    while tests:
        if model.is_operation(test := tests.pop(), LogicOp.AND):
            tests += test.arguments
        elif model.is_operation(test, LogicOp.COMPARE) and test.detail == "!=":
            found |= _Who.OTHER if _are(test.arguments, clause.local, rules.me) else _ANYONE
    return found


def _are(values: Sequence[model.Expr], *names: model.Local) -> bool:
    return all(any(is_local(value, name) for value in values) for name in names)


def _may_be_private(resource: model.Expr, rules: model.Rules) -> bool:
    resource = model.unconverted(resource)
    if isinstance(resource, model.Constant):
        return bool(resource.value) and rules.resources[resource.value - 1].private
    members = group.members if isinstance(group := required(resource.type), Domain) else []
    return any(isinstance(member, model.Resource) and member.private for member in members)


def _head_lines(action: model.Routine) -> Iterator[model.HeadLine]:
    for line in action.head:
        yield line
        if isinstance(line, model.Do):
            yield from _head_lines(line.routine)


def _legality(action: model.Routine) -> list[model.Expr]:
    """What decides whether the action has a legal move, besides what `me` can afford."""
    values = [value for parameter in action.parameters for value in (parameter.source, parameter.where) if value]
    for line in _head_lines(action):
        values += [line.condition] if isinstance(line, model.Require) else line.expressions()
    return values


def _of_payments(action: model.Routine, rules: model.Rules) -> Level:
    def may_be_private(price: model.Expr) -> bool:
        if model.is_operation(price, BundleOp.QUANTITY):
            return _may_be_private(price.arguments[1], rules)
        return any(resource.private for resource in rules.resources)

    prices = (line.bundle for line in _head_lines(action) if isinstance(line, model.Pay))
    return Level.OWN if any(map(may_be_private, prices)) else Level.PUBLIC


class _Context(NamedTuple):
    routine: model.Routine
    actor: object  # what last set `me`: the routine, or a statement
    level: Level  # of the fact that the game has come here
    is_followed: bool  # the game may wait again after this block


class _Exits(NamedTuple):
    """How secret it is whether a block ends in `break`, and whether it ends in `stop`."""

    breaks: Level = Level.PUBLIC
    stops: Level = Level.PUBLIC

    def plus(self, other: _Exits) -> _Exits:
        return _Exits(max(self.breaks, other.breaks), max(self.stops, other.stops))


@functools.lru_cache(maxsize=16)
def flow_of(rules: model.Rules) -> Flow:
    return Flow(rules)


class Flow:
    """The level of each local. A local that is made or set under a secret condition is as secret as that condition."""

    def __init__(self, rules: model.Rules) -> None:
        self._rules = rules
        self._levels: dict[object, Level] = {}  # by local; by routine and by loop, that of running it
        self._followed = set(filter(None, [rules.stages.get("setup")]))
        self._actors: dict[model.Local, object] = {}
        self._reads: dict[model.Expr, Level] = {}
        self._secret_choices = {
            action.name
            for step in all_steps(rules)
            if isinstance(step, model.Choose) and step.secret and step.remembered
            for action in step.actions
        }
        self.picked: set[model.Local] = set()  # by a `pick`, or worked out from such a local
        self.routines: dict[model.Local, model.Routine] = {}
        if (scoring := rules.stages.get("scoring")) and scoring.asks:
            self._followed.add(rules.stages["play"])
        before = None
        while before != (before := (dict(self._levels), len(self._followed), len(self.picked))):
            for routine in (routine for routine in rules.all_routines if not routine.in_place):
                level = self._levels.get(routine, Level.PUBLIC)
                self._routine(routine, _Context(routine, routine, level, routine in self._followed))

    def level(self, local: model.Local) -> Level:
        return self._levels.get(local, Level.PUBLIC) if local in self.routines else Level.UNSEEN

    def _raise(self, key: object, level: Level) -> None:
        if level > self._levels.get(key, Level.PUBLIC):
            self._levels[key] = level

    def _declare(self, local: model.Local, level: Level, at: _Context) -> None:
        self.routines[local], self._actors[local] = at.routine, at.actor
        self._raise(local, max(level, at.level))

    def _trace_pick(self, local: model.Local, value: model.Expr | None) -> None:
        if value is None or not self.picked.isdisjoint(value.free):
            self.picked.add(local)

    def _seen_from(self, local: model.Local, level: Level, at: _Context) -> Level:
        """One player's secret is not another's."""
        return level if self._actors.get(local) is at.actor else _for_another(level)

    def _of(self, values: Sequence[model.Expr | None], at: _Context) -> Level:
        level = Level.PUBLIC
        for value in filter(None, values) if self._rules.has_secrets else ():
            if value not in self._reads:
                chosen = (part.detail for part in value.walk() if model.is_operation(part, StateOp.CHOSE))
                is_open = self._secret_choices.isdisjoint(chosen)
                self._reads[value] = level_read(value, self._rules) if is_open else Level.UNSEEN
            held = (self._seen_from(local, self._levels.get(local, Level.PUBLIC), at) for local in value.free)
            level = max(level, self._reads[value], *held)
        return level

    def _enter(self, routine: model.Routine, arguments: Sequence[Level], at: _Context) -> None:
        self._raise(routine, at.level)
        if at.is_followed:
            self._followed.add(routine)
        for parameter, level in zip(routine.parameters, arguments, strict=False):
            self._raise(parameter.local, level)

    def _routine(self, routine: model.Routine, at: _Context) -> None:
        for parameter in routine.parameters:
            self._declare(parameter.local, Level.PUBLIC, at)
        self._raise(routine, self._of([routine.condition], at))
        arguments = [self.level(parameter.local) for parameter in routine.parameters]
        # Which `instead of` trigger runs, if any, decides whether the others and the body do.
        instead = max((self._levels.get(trigger, at.level) for trigger in routine.instead), default=at.level)
        inside = at._replace(level=max(at.level, instead), is_followed=at.is_followed or bool(routine.after))
        for trigger in routine.triggers:
            self._enter(trigger, arguments, (inside if trigger in routine.instead else at)._replace(is_followed=True))
        self._block(routine.steps, inside)

    def _block(self, block: Sequence[model.Statement], at: _Context) -> _Exits:
        exits = _Exits()
        last = max((index for index, step in enumerate(block) if _can_wait(step)), default=0)
        for index, step in enumerate(block):
            is_followed = at.is_followed or index < last
            level = max(at.level, *exits)
            exits = exits.plus(self._step(step, at._replace(level=level, is_followed=is_followed)))
        return exits

    def _step(self, step: model.Statement, at: _Context) -> _Exits:
        match step:
            case model.Let():
                self._declare(step.local, self._of([step.value], at), at)
                self._trace_pick(step.local, step.value)
            case model.Assign(place=model.LocalValue(local=local)):
                self._trace_pick(local, step.value)
                self._raise(local, self._seen_from(local, max(at.level, self._of([step.value], at)), at))
            case model.Break():
                return _Exits(breaks=at.level)
            case model.Stop():
                return _Exits(stops=at.level)
            case model.Do() | model.DoValue():
                which = self._of([step.value], at) if isinstance(step, model.DoValue) else Level.PUBLIC
                arguments = [self._of([argument], at) for argument in step.arguments]
                for routine in step.routines():
                    self._enter(routine, arguments, at._replace(level=max(at.level, which)))
                    for parameter, argument in zip(routine.parameters, step.arguments, strict=False):
                        self._trace_pick(parameter.local, argument)
            case model.Choose():
                return self._choose(step, at)
            case model.If() | model.DoRow():
                inside = at._replace(level=max(at.level, self._of(step.expressions(), at)))
                return functools.reduce(_Exits.plus, (self._block(block, inside) for block in step.blocks()), _Exits())
            case model.BaseNesting():
                return self._nesting(step, at)
            case model.BaseChange() | model.EndGame() | model.Say() | model.Require() | model.Draw():
                pass
            case _:
                assert_never(step)
        return _Exits()

    def _choose(self, step: model.Choose, at: _Context) -> _Exits:
        made = (Level.OWN if step.player else Level.UNSEEN) if step.secret else Level.PUBLIC
        for action in step.actions:
            if action.in_place:
                self._routine(action, at._replace(level=max(at.level, made)))
            else:
                self._enter(action, [], at._replace(level=made))  # the move itself tells that it runs
        if step.otherwise is None:
            return _Exits()
        payments = (_of_payments(action, self._rules) for action in step.actions)
        legality = self._of([value for action in step.actions for value in _legality(action)], at)
        return self._block(step.otherwise, at._replace(level=max(at.level, legality, *payments)))

    def _nesting(self, step: model.Nesting, at: _Context) -> _Exits:
        actors = step.actors()
        cross = _for_another if actors is not None else _unchanged
        level = cross(max(at.level, self._of(actors or [], at)))
        is_loop = isinstance(step, model.BaseLoop)
        inside = _Context(at.routine, at.actor if actors is None else step, level, at.is_followed or is_loop)
        own = [value for value in step.expressions() if value not in (actors or [])]
        if isinstance(step, model.ForEach) and actors is None:
            self._declare(step.local, self._of([step.source], at), inside._replace(level=self._levels.get(step, level)))
        # If nothing is asked after the loop, everyone sees it end, whatever ends it.
        ends = [step.until] if isinstance(step, model.TakeTurns) else own if isinstance(step, model.RepeatUntil) else []
        deciding = [value for value in own if at.is_followed or value not in ends]
        self._raise(step, max(level, cross(self._of(deciding, inside))))
        exits = self._block(step.body, inside._replace(level=self._levels.get(step, level)))
        exits = _Exits(*map(cross, exits))
        if not is_loop:
            return exits
        if at.is_followed:
            self._raise(step, max(exits))
        return _Exits(stops=exits.stops)


def _for_another(level: Level) -> Level:
    return Level.UNSEEN if level else Level.PUBLIC


def _unchanged(level: Level) -> Level:
    return level


def _can_wait(step: model.Statement) -> bool:
    return any(own.asks or any(routine.asks for routine in run_by(own)) for own in model.statements_in([step]))

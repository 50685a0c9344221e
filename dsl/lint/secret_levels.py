"""How secret the values are that an expression may read, from its form alone.

It errs on the side of secrecy, and so ignores `revealed`. The warnings of `secret_values` err the other way.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Flag, IntEnum, auto

from dsl import model
from dsl.diagnostics import Code, Diagnostic
from dsl.lint.steps import is_local, secret_in_repetitions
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


def level_read(value: model.Expr, rules: model.Rules, seat: int = 0, players: _Players | None = None) -> Level:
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

    level, pending, seen = Level.PUBLIC, [(value, {rules.me: _ME} | (players or {}))], set[object]()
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
                pending += [(each, known) for each in deciding_legality(part.detail)]
                paid = level_of_payments(part.detail, rules)
                level = max(level, paid if known.get(rules.me) == _ME else for_another(paid))
            case model.Operation(name=StateOp.REPETITIONS) if secret_in_repetitions(rules):
                level = Level.UNSEEN
            case model.Generator() if known.get(rules.me) == _ME:
                known = known | {clause.local: _walked(clause, rules) for clause in part.clauses}
            case model.Use(formula=formula) if formula.reads_state:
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


def deciding_legality(action: model.Routine) -> list[model.Expr]:
    """What decides whether the action has a legal move, besides what `me` can afford."""
    values = [value for parameter in action.parameters for value in (parameter.source, parameter.where) if value]
    for line in _head_lines(action):
        values += [line.condition] if isinstance(line, model.Require) else line.expressions()
    return values


def level_of_payments(action: model.Routine, rules: model.Rules) -> Level:
    def may_be_private(price: model.Expr) -> bool:
        if model.is_operation(price, BundleOp.QUANTITY):
            return _may_be_private(price.arguments[1], rules)
        return any(resource.private for resource in rules.resources)

    prices = (line.bundle for line in _head_lines(action) if isinstance(line, model.Pay))
    return Level.OWN if any(map(may_be_private, prices)) else Level.PUBLIC


def for_another(level: Level) -> Level:
    return Level.UNSEEN if level else Level.PUBLIC


def peeking_strategies(rules: model.Rules) -> Iterator[Diagnostic]:
    """These are errors: a bot or an automa that followed such a line would cheat."""
    lines = (line for strategy in rules.strategies.values() for line in strategy.lines)
    for action, test in (pair for line in lines for pair in line.tests.items()):
        players = {
            local: _walked(model.Clause(parameter.local, parameter.source, parameter.where), rules)
            for local, parameter in zip(test.parameters, action.parameters, strict=False)
            if parameter.source
        }
        for value in (v for v in test.expressions() if level_read(v, rules, players=players) is Level.UNSEEN):
            message = "this may read a secret that the strategy's seat may not see"
            hint = "a strategy may use what is public, the size of any zone, and what its seat sees, as in `me.hand`"
            yield Diagnostic(value.span, Code.MISPLACED, message, hint)

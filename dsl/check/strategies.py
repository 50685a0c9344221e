"""Check strategies, and the automas that play them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dsl import limits, model
from dsl.check.conversion import convert
from dsl.check.expressions import check, check_condition, reported
from dsl.check.scope import Context, Scope
from dsl.diagnostics import Code, Diagnostic, Faulty, Report, counted, fault
from dsl.operations import Conversion, ListOp, ScalarOp
from dsl.syntax import tree
from dsl.syntax.script_tree import BUILT_IN_MOVES
from dsl.types import FLAG, NUMBER, Collection, Domain, optional, required


def seat_automas(automas: Sequence[tuple[model.Define, tree.Automa]], context: Context) -> None:
    rules = context.rules
    for index, (seat, node) in enumerate(automas):
        at, seat.type = node.name.span, rules.player
        everyone = model.Every(Collection(rules.player), at, rules.player)
        numbers: list[model.Expr] = [
            model.Operation(NUMBER, at, ListOp.LENGTH, [everyone]),
            model.Constant(NUMBER, at, len(automas) - 1 - index),
        ]
        number = model.Operation(NUMBER, at, ScalarOp.ARITHMETIC, numbers, ("-",))
        found = model.Operation(optional(rules.player), at, ListOp.ITEM, [everyone, number])
        seat.value = model.Operation(rules.player, at, Conversion.PRESENT, [found])
        if strategy := rules.strategies.get(node.strategy.text):
            context.note_use(node.strategy, strategy.span)
            rules.automas.append(model.Automa(seat, strategy))
        else:
            unknown = context.unknown(node.strategy, "strategy", rules.strategies, "the strategies are")
            context.report.extend(unknown.diagnostics)
        if rules.most_players + index == limits.PLAYERS:
            message = f"with this automa, there are more than the limit of {limits.PLAYERS} seats"
            context.report.add(node.span, Code.LIMIT, message, "allow fewer players")


def check_strategies(strategies: Sequence[tuple[model.Strategy, tree.Strategy]], context: Context) -> None:
    """Once every routine is checked, since actions may be written in place."""
    offered: dict[str, dict[model.Routine, None]] = {}
    for routine in context.rules.all_routines if strategies else ():
        for step in model.statements_in(routine.steps):
            for action in step.actions if isinstance(step, model.Choose) and step.player else ():
                offered.setdefault(action.name, {})[action] = None
    for strategy, node in strategies:
        if len(node.lines) > limits.NESTING:
            message = f"this strategy has more lines than the limit of {limits.NESTING}"
            context.report.add(node.lines[limits.NESTING].span, Code.LIMIT, message, "join some lines with `or`")
        for line in node.lines[: limits.NESTING]:
            tests: dict[model.Routine, model.MoveTest] = {}
            for target in (each for each in line.targets if each.name.text not in context.rules.removed_actions):
                try:
                    if target.name.text not in offered:
                        raise _not_offered(target.name, offered, context)
                    tests |= _tests(line, target, list(offered[target.name.text]), context)
                except Faulty as error:
                    context.report.extend(error.diagnostics)
            strategy.lines.append(model.Preference(line.span, line.word, tests))


def _not_offered(name: tree.Name, offered: Iterable[str], context: Context) -> Faulty:
    if name.text not in (*context.rules.routines, *BUILT_IN_MOVES):
        return context.unknown(name, "action", offered, "the players' moves are")
    if context.doubtful != frozenset():
        return Faulty()  # its `choose` may be on a line that did not parse
    return fault(name.span, Code.UNKNOWN_NAME, f"no player is ever offered `{name.text}`", "remove it from this line")


def _tests(
    line: tree.Preference, target: tree.Target, actions: Sequence[model.Routine], context: Context
) -> dict[model.Routine, model.MoveTest]:
    """Several actions may have one name, as every `pick` has. The line is about those that it makes sense for."""
    tests, failures = {}, []
    for action in actions:
        trial = replace(context, report=Report(context.report.texts))
        test = _test(line, target, action, Scope(trial))
        if trial.report.errors:
            failures.append(trial.report.diagnostics)
        else:
            tests[action] = test
    if not tests:
        raise Faulty(*min(failures, key=_how_far_off))
    if named := context.rules.routines.get(target.name.text):
        context.note_use(target.name, named.span)
    return tests


def _how_far_off(found: Sequence[Diagnostic]) -> tuple[bool, int, bool]:
    """The errors to show are those for the action that the line was most likely meant for."""
    return found[0].code is Code.ARGUMENTS, len(found), not found[0].fixes


def _test(line: tree.Preference, target: tree.Target, action: model.Routine, scope: Scope) -> model.MoveTest:
    types = [parameter.local.type for parameter in action.parameters]
    if len(target.names) > len(types):
        message = f"`{action.name}` has {counted(len(types), 'parameter')}, not {len(target.names)}"
        scope.context.report.add(target.span, Code.ARGUMENTS, message, "name only the arguments that it has")
        return model.MoveTest([], None, None)
    parameters = [parameter.local for parameter in scope.named_parameters(target.names, types, target.span)]
    return model.MoveTest(parameters, check_condition(line.where, scope), line.key and _key(line.key, scope))


def _key(node: tree.Expr, scope: Scope) -> model.Expr:
    """Like that of `best`: a number, a flag or a member."""
    key = check(node, scope)
    inner = required(key.type)
    try:
        return convert(key, inner if inner is FLAG or isinstance(inner, Domain) else NUMBER)
    except Faulty as error:
        return reported(error, node.span, scope)

"""Attach triggers to their targets, in the order declared."""

from collections.abc import Sequence

from dsl import model
from dsl.check.expressions import check_condition
from dsl.check.scope import Context, Scope
from dsl.check.statements import check_routine
from dsl.check.symbols import Declared
from dsl.diagnostics import Code, Faulty, counted, fault
from dsl.syntax import tree


def attach(declarations: Sequence[tree.Declaration], declared: Declared, context: Context) -> None:
    copies: dict[int, list[model.Member]] = {}
    for copy, member_node in declared.members:
        copies.setdefault(id(member_node), []).append(copy)
    written: list[tuple[tree.Trigger, model.Member | None]] = []
    for node in declarations:
        if isinstance(node, tree.Trigger):
            written.append((node, None))
        elif isinstance(node, tree.Member):
            own = [part for part in node.parts if isinstance(part, tree.Trigger)]
            written += [(part, this) for part in own for this in copies.get(id(node), [])]
    # A variant's triggers follow its base's, also those that it adds to a member of the base.
    written.sort(key=lambda entry: context.layers.get(entry[0].span.file, 0))
    targets: dict[str, list[model.Routine]] = {}
    for routine in context.rules.all_routines:
        if routine.word in ("phase", "procedure", "action"):
            targets.setdefault(routine.name, []).append(routine)
    for trigger, member in written:
        for target in trigger.targets:
            try:
                for routine in targets.get(target.name.text) or [_stage(target.name, targets, context)]:
                    _attach(trigger, target, routine, Scope(context, this=member))
            except Faulty as error:
                context.report.extend(error.diagnostics)


def _stage(name: tree.Name, targets: dict[str, list[model.Routine]], context: Context) -> model.Routine:
    stages = context.rules.stages
    if name.text == "play":
        hint = "`after setup:` runs at the start of play, and `before scoring:` at its end"
        raise fault(name.span, Code.MISPLACED, "`play` takes no trigger", hint)
    if name.text not in ("setup", "scoring"):
        raise context.unknown(name, "phase, procedure or action", [*targets, "setup", "scoring"])
    if name.text not in stages:
        word: model.RoutineWord = "setup" if name.text == "setup" else "scoring"
        stages[word] = context.register(model.Routine(word, word, name.span))
    return stages[name.text]


def _attach(node: tree.Trigger, target: tree.Target, routine: model.Routine, scope: Scope) -> None:
    scope.context.note_use(target.name, routine.span)
    if routine.all_head:
        message = f"{routine} has a `require` or a `pay`, so it takes no trigger"
        raise fault(target.span, Code.HEAD_PROCEDURE, message, "put the trigger on the action that calls it")
    types = [parameter.local.type for parameter in routine.parameters]
    if len(target.names) > len(types):
        message = f"{routine} has {counted(len(types), 'parameter')}, not {len(target.names)}"
        raise fault(
            target.span,
            Code.ARGUMENTS,
            message,
            "name only the arguments that it has",
            f"it is at {routine.span}",
        )
    trigger = scope.context.register(model.Routine("trigger", f"{node.timing} {routine.name}", target.span))
    trigger.parameters = scope.named_parameters(target.names, types, target.span)
    scope.describe(trigger, node.description)
    check_routine(trigger, node.body, scope)
    trigger.condition = check_condition(node.condition, scope)
    routine.triggers_by_timing[node.timing].append(trigger)
    if isinstance(scope.this, model.Member):
        scope.this.triggers.append((node.timing, routine, trigger))

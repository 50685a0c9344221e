"""Check a whole game: first the declared types, then the values, then the routines."""

from dataclasses import replace
from functools import partial

from dsl import model
from dsl.check import boards, flow, formulas, growth, labels, members, strategies, teams, triggers, typos
from dsl.check.annotations import action_parameters, constant, is_countable, plain_parameters, written_type
from dsl.check.conversion import known, present, unify
from dsl.check.descriptions import check_descriptions
from dsl.check.expressions import check, check_as
from dsl.check.scope import Context, NameRecord, Scope, value_of
from dsl.check.statements import check_routine
from dsl.check.symbols import Declared, Symbols
from dsl.diagnostics import Code, Faulty, Report, fault
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import (
    FLAG,
    NUMBER,
    UNKNOWN,
    Collection,
    Domain,
    Effect,
    Optional,
    Pair,
    Type,
    describe,
    element_of,
    is_multiword,
    is_runnable,
    is_single,
    required,
)
from dsl.variants.merge import Merged
from dsl.variants.originals import LOOKED_UP


def check_game(
    path: str, merged: Merged, layers: dict[str, int], report: Report, whole: bool, record: NameRecord | None = None
) -> model.Rules:
    """Gives a `Rules` even for a faulty game; only one with no errors in the report may be played."""
    declarations = merged.declarations
    start = Span(path)
    player = Domain("player", "player", start)
    rules = model.Rules(
        start,
        report.texts,
        player,
        Domain("resource", "resource", start),
        model.Local("me", player, start, "me"),
    )
    context = Context(rules, report, typos.doubtful_names(declarations) if whole else None, postponed=[])
    context.removed, context.layers, context.record = merged.removed, layers, record
    rules.declarations, rules.removed_actions, rules.layers = declarations, merged.removed_actions, layers
    rules.once_detailed = merged.once_detailed
    declared = Symbols(context).enter(declarations)
    boards.find_bases(declared.kinds, context)
    strategies.seat_automas(declared.automas, context)
    scopes = _declare_types(declared, context)
    context.run_postponed()
    _check_constants(declared, context)
    for formula in rules.formulas:
        context.settle(formula, formula.span)
    members.check_fields(declared, context)
    boards.check_link_ends(context)
    growth.check_growing(declared, context)
    for routine, node in declared.routines:
        if routine.word == "action":
            routine.parameters = action_parameters(node.parameters, scopes[routine])
        scopes[routine].describe(routine, node.description)
        check_routine(routine, node.body, scopes[routine], node.extra_head)
    for table, written in declared.tables:
        if table.routine:
            _check_effect_rows(table, table.routine, written, context)
    _check_companions(declared, context)
    triggers.attach(declarations, declared, context)
    for declaration in declarations:
        _check_other(declaration, Scope(context))
    strategies.check_strategies(declared.strategies, context)
    check_descriptions(context)
    labels.check_labels(declarations, context)
    formulas.find_what_they_read(context)
    teams.check_teams(Scope(context))
    flow.check_flow(context)
    return rules


def _declare_types(declared: Declared, context: Context) -> dict[model.Routine, Scope]:
    scope = Scope(context)
    for option, option_node in declared.options:
        option.type = written_type(option_node.type, scope)
        if isinstance(required(option.type), Collection) or is_runnable(option.type):
            hint = "an option is a number, a flag, a member or a bundle"
            context.report.add(option_node.type.span, Code.TYPE, f"an option cannot be {describe(option.type)}", hint)
    for storage, storage_node in declared.storages:
        _storage_types(storage, storage_node, scope)
    for field, field_node in declared.fields:
        field.type = written_type(field_node.type, scope)
        field.parameters = plain_parameters(field_node.parameters, Scope(context))
        if isinstance(field.type, Effect):
            field.type, field.parameters = Effect(tuple(local.type for local in field.parameters)), []
    for define, define_node in declared.defines:
        own = Scope(context)
        define.parameters = plain_parameters(define_node.parameters, own)
        own.describe(define, define_node.description)
        context.unchecked[define] = partial(_check_define, define, define_node, own)
    if (team := context.rules.team) and declared.team_key:
        context.unchecked[team] = partial(teams.check_key, team, declared.team_key, scope)
    for table, table_node in declared.tables:
        context.unchecked[table] = partial(_check_rows, table, table_node, _row_scope(table, context))
    scopes = {routine: Scope(context) for routine, _ in declared.routines}
    for routine, node in declared.routines:
        if routine.word == "procedure":
            routine.parameters = [model.Parameter(p) for p in plain_parameters(node.parameters, scopes[routine])]
    return scopes


def _storage_types(storage: model.Storage, node: tree.Storage, scope: Scope) -> None:
    report = scope.context.report
    storage.type = written_type(node.type, scope)
    storage.keys = [storage.owner] if storage.owner else []
    for index in node.indexes:
        storage.keys.append(written_type(index, scope))
        if not is_countable(storage.keys[-1]):
            hint = "an index is a kind, a board, an enum, `player`, `flag` or a range such as `1 to 6`"
            report.add(index.span, Code.TYPE, f"an index cannot be {describe(storage.keys[-1])}", hint)
            storage.keys[-1] = UNKNOWN
    if storage.is_zone:
        fits = is_single(storage.type) and not isinstance(storage.type, Optional)
    else:
        fits = is_single(storage.type) or is_multiword(storage.type) or isinstance(required(storage.type), Pair)
    if not fits or is_runnable(storage.type):
        hint = "a var holds a number, a flag, a member, a player or a bundle (`nothing` if empty); a pile is a `zone`"
        if storage.is_zone:
            hint = "a zone holds members, players, numbers or flags, and never `none`"
        report.add(node.type.span, Code.TYPE, f"a {node.word} cannot hold {describe(storage.type)}", hint)
        storage.type = UNKNOWN


def _check_constants(declared: Declared, context: Context) -> None:
    scope = Scope(context)
    for option, option_node in declared.options:
        option.default = constant(option_node.default, scope, option.type, "an option's value")
    for resource, resource_node in declared.resources:
        resource.supply = resource_node.supply and constant(resource_node.supply, scope, NUMBER, "a supply")
    for kind, kind_node in declared.kinds:
        Scope(context, this=kind.this).describe(kind, kind_node.description)
        kind.sizes = [
            constant(size, scope, NUMBER, "a board's size")
            for size in (kind_node.shape.sizes if kind_node.shape else ())
        ]
    for storage, node in declared.storages:
        if storage.is_zone and node.value:
            storage.capacity = constant(node.value, scope, NUMBER, "a zone's size")
        elif storage.is_zone and not is_countable(storage.type):
            message = f"nothing tells how many numbers `{storage.name}` can hold"
            context.report.add(node.span, Code.MISSING, message, "add a size, as in `up to 10`")
        elif node.value:
            this = storage.owner.this if storage.owner else None
            storage.initial = members.first_value(storage, node.value, Scope(context, this=this))


def _check_define(define: model.Define, node: tree.Define, scope: Scope) -> None:
    define.value = check(node.value, replace(scope, parameters=define.parameters))
    define.type = define.value.type


def _row_scope(table: model.Thresholds, context: Context) -> Scope:
    return Scope(context, {LOOKED_UP: table.parameters[0]})


def _check_rows(table: model.Thresholds, node: tree.Thresholds, scope: Scope) -> None:
    for row in node.rows:
        low = constant(row.low, scope, NUMBER, "a threshold")
        table.rows.append(model.Row(row.span, low, row.high and constant(row.high, scope, NUMBER, "a threshold")))
        if (row.value is None) != (table.routine is not None):
            hint = "use `:` and steps in every row, or `->` and a value in every row"
            scope.context.report.add(row.span, Code.TYPE, f"`{table.name}` mixes effects and values", hint)
    if table.routine is None:
        values = [check(row.value, scope) if row.value else model.Unknown(UNKNOWN, row.span) for row in node.rows]
        try:
            table.type, values = unify(values)
        except Faulty as error:
            scope.context.report.extend(error.diagnostics)
        for checked, value in zip(table.rows, values, strict=True):
            checked.value = value


def _check_effect_rows(
    table: model.Thresholds, routine: model.Routine, node: tree.Thresholds, context: Context
) -> None:
    for row, written in zip(table.rows, node.rows, strict=True):
        check_routine(routine, written.body or (), _row_scope(table, context))
        row.body = routine.body
    routine.body = [model.DoRow(table.span, table, value_of(table.parameters[0], table.span))]


def _check_companions(declared: Declared, context: Context) -> None:
    actions = {routine.name for routine in context.rules.all_routines if routine.word == "action"}
    named = actions.union(context.rules.removed_actions)
    for _, node in declared.routines:
        if node.alongside and node.alongside.text not in named:
            context.report.extend(context.unknown(node.alongside, "action", sorted(actions)).diagnostics)


def _check_other(node: tree.Declaration, scope: Scope) -> None:
    rules = scope.rules
    match node:
        case tree.Rank():
            rules.rank = [_rank_key(key, scope) for key in node.keys]
        case tree.Repetitions():
            _check_repetitions(node, scope)
        case tree.Family():
            # Its members are made already. This notes which names it uses, for the warnings and the editor.
            for clause in node.clauses:
                scope.declare(clause.name, element_of(check(clause.source, scope).type), "loop variable")
            for value in filter(None, (node.where, node.copies)):
                check(value, scope)
        case tree.Invariant():
            rules.invariants.append(model.Invariant(node.span, node.title.text, check_as(node.condition, scope, FLAG)))
        case tree.Link():
            spaces = [check(space, scope) for space in node.spaces]
            for start, end, both_ways in zip(spaces, spaces[1:], node.both_ways, strict=False):
                try:
                    rules.links.append(_link(start, end, both_ways, scope))
                except Faulty as error:
                    scope.context.report.extend(error.diagnostics)


def _check_repetitions(node: tree.Repetitions, scope: Scope) -> None:
    rules, context = scope.rules, scope.context
    rules.repetitions.turns = node.turns and constant(node.turns, scope, NUMBER, "a number of turns")
    parts: list[model.Storage | model.Resource] = [*rules.storages, *rules.resources]
    for name in node.names:
        if not (named := [part for part in parts if part.name == name.text]):
            unknown = context.unknown(name, "var, zone or resource", [part.name for part in parts])
            context.report.extend(unknown.diagnostics)
        for part in named:
            context.note_use(name, part.span)
            rules.repetitions.ignored.add(part)


def _rank_key(node: tree.Expr, scope: Scope) -> model.Expr:
    key = check(node, scope)
    wanted: Type = FLAG if key.type is FLAG else NUMBER
    return key if key.type is wanted else check_as(node, scope, wanted)


def _link(start: model.Expr, end: model.Expr, both_ways: bool, scope: Scope) -> model.Link:
    known(start, end)
    for space in (start, end):
        board = required(space.type)
        if not isinstance(board, Domain) or board.shape is None:
            hint = "a link joins two spaces of one `board`"
            raise fault(space.span, Code.LINK, f"this is {describe(board)}, not a space of a board", hint)
        boards.refuse_growing(board, space.span, "links")
        scope.context.must_be_constant.append((space, "the end of a link"))
    if required(start.type) is not required(end.type):
        message = f"this link goes from the board `{required(start.type)}` to the board `{required(end.type)}`"
        raise fault(end.span, Code.LINK, message, "a link joins two spaces of one board")
    return model.Link(start.span.through(end.span), present(start), present(end), both_ways)

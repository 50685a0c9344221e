"""Check the fields of kinds, and what each member puts in them."""

from dsl import model
from dsl.check.expressions import check_as
from dsl.check.scope import Context, Scope
from dsl.check.statements import check_routine
from dsl.check.symbols import Declared
from dsl.diagnostics import Code, Faulty, counted, fault, listing, nearest, suggestion
from dsl.syntax import tree
from dsl.types import UNKNOWN, Domain, Effect, Pair, required


def check_fields(declared: Declared, context: Context) -> None:
    for field, node in declared.fields:
        if node.default:
            field.default = check_as(node.default, _field_scope(field, field.owner.this, context), field.type)
        elif not field.owner.is_listed and not field.owner.grows:
            message = f"the spaces of `{field.owner}` are not written out, so `{field.name}` needs a value here"
            context.report.add(node.span, Code.MISSING, message, "add `= value`, which may use `this`")
    for member, member_node in declared.members:
        _check_member(member, member_node, context)
    for storage, storage_node in declared.storages:
        owners = storage.owner.members if storage.owner else []
        each_has_one = bool(owners) and len(storage.initial_by_member) == len(owners)
        if not storage.is_zone and not storage.initial and isinstance(storage.type, Domain | Pair) and not each_has_one:
            hint = f"add `= value`, or declare it `{storage.type}?` so that it starts as `none`"
            context.report.add(storage_node.span, Code.MISSING, f"`{storage.name}` needs a first value", hint)


def first_value(storage: model.Storage, node: tree.Expr, scope: Scope) -> model.Expr:
    value = check_as(node, scope, storage.type)
    scope.context.first_values.append((storage, value))
    return value


def _field_scope(field: model.Field, this: model.Member | model.Local | None, context: Context) -> Scope:
    return Scope(context, {local.name: local for local in field.parameters}, this=this, parameters=field.parameters)


def _check_member(member: model.Member, node: tree.Member, context: Context) -> None:
    scope = Scope(context, this=member)
    scope.note_at(node)
    scope.describe(member, node.description)
    given: dict[str, tree.Name] = {}
    for part in node.parts:
        if isinstance(part, tree.Trigger):
            continue
        if first := given.get(part.name.text):
            context.duplicate(part.name, first.span)
        given[part.name.text] = part.name
        try:
            _check_part(member, part, node, context)
        except Faulty as error:
            context.report.extend(error.diagnostics)
    fields = member.type.fields
    misspelt = {
        nearest(name, (field for field in fields if field not in given)) for name in given if name not in fields
    }
    missing = [
        f"`{name}`"
        for name, field in fields.items()
        if isinstance(field, model.Field) and not field.default and name not in given and name not in misspelt
    ]
    if missing:
        hint = f"set it here, or give it a default in `{member.type}`"
        context.report.add(node.name.span, Code.MISSING, f"`{member.name}` has no {listing(missing)}", hint)


def _check_part(
    member: model.Member, part: tree.FieldValue | tree.FieldBlock, node: tree.Member, context: Context
) -> None:
    name, kind = part.name, member.type
    target = kind.fields.get(name.text)
    if target is None and name.text in context.removed:
        raise context.still_used(name)
    if target is None and name.text in tree.LINK_ENDS and part.span == name.span and not name.span.in_cell:
        message, hint = (
            f"`{kind}` is not a board of links",
            f"give this member a name, or write `board {kind}: links of …`",
        )
        raise fault(node.name.span, Code.UNKNOWN_FIELD, message, hint)
    if target is None:
        unset = _still_to_set(kind, node, name)
        listed_as = "its fields are" if len(unset) == len(kind.fields) else "its other fields are"
        hint = suggestion(name.text, unset, listed_as) or f"declare it under `kind {kind}:`"
        if any(own.name == name.text for own in kind.own_parts):
            hint = f"each player has their own: set it under `setup:`, as in `me.{name.text}[{member.name}] = …`"
        raise fault(name.span, Code.UNKNOWN_FIELD, f"`{kind}` has no field `{name.text}`", hint)
    context.note_use(name, target.span)
    if isinstance(part, tree.FieldBlock):
        effect = required(target.type)
        if target.type is UNKNOWN:
            return
        if not isinstance(target, model.Field) or not isinstance(effect, Effect):
            raise fault(
                name.span, Code.TYPE, f"`{name.text}` is not an effect", f"a value follows `=`, as in `{name.text} = 2`"
            )
        target.by_member[member.number] = model.Constant(
            target.type, part.span, _effect(member, part, effect, context).number
        )
    elif isinstance(target, model.Field):
        target.by_member[member.number] = check_as(part.value, _field_scope(target, member, context), target.type)
    elif target.is_zone:
        raise fault(name.span, Code.MISPLACED, "a zone always starts empty", "fill it in `setup:`")
    else:
        target.initial_by_member[member.number] = first_value(target, part.value, Scope(context, this=member))


def _still_to_set(kind: Domain, node: tree.Member, unknown: tree.Name) -> list[str]:
    """A variant may set again what another file has set."""
    names = (part.name for part in node.parts if not isinstance(part, tree.Trigger))
    given = {name.text for name in names if name.span.file == unknown.span.file}
    return [field for field in kind.fields if field not in given]


def _effect(member: model.Member, part: tree.FieldBlock, type: Effect, context: Context) -> model.Routine:
    if len(part.names) > len(type.parameters):
        message = f"`{part.name.text}` has {counted(len(type.parameters), 'parameter')}, not {len(part.names)}"
        raise fault(part.name.span, Code.ARGUMENTS, message, f"declare them under `kind {member.type}:`")
    routine = context.register(model.Routine("effect", f"{member.name}.{part.name.text}", part.name.span))
    scope = Scope(context, this=member)
    routine.parameters = scope.named_parameters(part.names, type.parameters, part.span)
    scope.describe(routine, part.description)
    check_routine(routine, part.body, scope)
    return routine

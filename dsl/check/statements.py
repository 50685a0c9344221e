"""Check statements, and the routines made of them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from dsl import model
from dsl.check import calls, functions, prose, teams
from dsl.check.annotations import action_parameters, check_move_argument, written_type
from dsl.check.conversion import convert, join, known, mismatch, present
from dsl.check.expressions import check, check_as, check_collection, check_condition, check_message
from dsl.check.scope import Choices, Scope, value_of
from dsl.diagnostics import Code, Faulty, fault, nearest, suggestion
from dsl.operations import BundleOp, ListOp, LogicOp, ScalarOp, StateOp
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import (
    BUNDLE,
    FLAG,
    NEVER,
    NONE,
    NUMBER,
    UNKNOWN,
    Collection,
    Domain,
    Type,
    Zone,
    as_read,
    describe,
    element_of,
    optional,
    required,
)

Block = list[model.Statement]


def check_routine(
    routine: model.Routine, body: Sequence[tree.Statement], scope: Scope, extra_head: Sequence[tree.Statement] = ()
) -> None:
    """Fill in a routine, whose parameters are already in the scope."""
    choices = Choices()
    assigned = [node.place for statement in body for node in statement.walk() if isinstance(node, tree.Assign)]
    reassigned = frozenset(place.text for place in assigned if isinstance(place, tree.Name))
    parameters = [parameter.local for parameter in routine.parameters]
    _fill(routine, body, replace(scope, choices=choices, reassigned=reassigned, parameters=parameters), extra_head)
    for name in choices.asked:
        if name.text in scope.rules.removed_actions:
            scope.context.report.extend(scope.context.still_used(name).diagnostics)
        elif name.text not in choices.offered and not scope.context.is_doubtful(name.text):
            hint = suggestion(name.text, sorted(choices.offered), "it offers") or "it has no `choose` at all"
            scope.context.report.add(
                name.span, Code.UNKNOWN_NAME, f"no `choose` in {routine} offers `{name.text}`", hint
            )


def _fill(
    routine: model.Routine, body: Sequence[tree.Statement], scope: Scope, extra_head: Sequence[tree.Statement]
) -> None:
    scope = scope.inner(in_loop=False)
    steps = list(calls.one_call_each(body))
    length = 0
    if routine.word == "action" or routine.all_head:
        length = calls.head_length(steps, scope, has_body=not routine.all_head)
    routine.head = _head(steps[:length], scope)
    added = list(calls.one_call_each(extra_head))
    for step in added:
        if not calls.fits_in_head(step, scope):
            message = "`change action` adds only `let`, `require` and `pay` lines"
            hint = f"to add steps, write `after {routine.name}:`"
            scope.context.report.add(step.span, Code.MISPLACED, message, hint)
    routine.head += _head(added, scope.inner())
    rest = steps[length:]
    if routine.all_head and rest and not any(isinstance(step, tree.Require | tree.Pay) for step in rest):
        message = f"{routine} has a `require` or a `pay`, so it can hold only `let`, `require` and `pay` lines"
        hint = "move this line to the action, or to another procedure"
        scope.context.report.add(rest[0].span, Code.HEAD_PROCEDURE, message, hint)
    routine.body = _statements(rest, scope, in_head=False)


def _head(steps: Sequence[tree.Statement], scope: Scope) -> list[model.HeadLine]:
    """Any other line has been reported as misplaced."""
    lines = _statements(steps, scope, in_head=True)
    written = {step.span: step for step in steps}
    for line in lines:
        if isinstance(line, model.DoValue) and (step := written.get(line.span)) and calls.fits_in_head(step, scope):
            hint = "move it into the action's own steps, below the last `require` and `pay`"
            message = "this is never run, because it stands among the conditions and prices of a move"
            scope.context.report.add(line.span, Code.UNREACHABLE, message, hint)
    return [line for line in lines if isinstance(line, model.HeadLine)]


def check_block(body: Sequence[tree.Statement], scope: Scope, *, in_loop: bool | None = None) -> Block:
    return _statements(list(calls.one_call_each(body)), scope.inner(in_loop=in_loop), in_head=False)


def _statements(steps: Sequence[tree.Statement], scope: Scope, in_head: bool) -> Block:
    block: Block = []
    for step in steps:
        scope.note_at(step)
        try:
            block += _statement(step, scope, in_head)
        except Faulty as error:
            scope.context.report.extend(error.diagnostics)
    return block


def _statement(node: tree.Statement, scope: Scope, in_head: bool) -> Block:
    span, player = node.span, scope.rules.player
    match node:
        case tree.Nothing():
            return []
        case tree.Let():
            return [_let(node, scope)]
        case tree.Assign():
            return [_assign(node, scope)]
        case tree.Say():
            return [model.Say(span, check_message(node.text, scope), node.audience and _audience(node.audience, scope))]
        case tree.Gain():
            return [_gain(node, scope)]
        case tree.Lose() | tree.Pay():
            if isinstance(node, tree.Pay):
                _needs_head("pay", span, scope, in_head)
            bundle, receiver = check_as(node.bundle, scope, BUNDLE), node.receiver
            kind = model.Pay if isinstance(node, tree.Pay) else model.Lose
            return [kind(span, scope.me(span), bundle, receiver and check_as(receiver, scope, player))]
        case tree.Require():
            _needs_head("require", span, scope, in_head)
            reason = node.reason and check_message(node.reason, scope)
            return [model.Require(span, check_as(node.condition, scope, FLAG), reason)]
        case tree.Break():
            if not scope.in_loop:
                hint = "`break` never leaves an action, a procedure or an effect; `stop` does"
                raise fault(span, Code.NOTHING_TO_LEAVE, "there is no loop for `break` to leave", hint)
            return [model.Break(span)]
        case tree.Stop():
            return [model.Stop(span)]
        case tree.Choose():
            return [_choose(node, scope)]
        case tree.Pick():
            return _pick(node, scope)
        case tree.Do() if earlier := calls.earlier_steps(node):
            return [_do_original(earlier, scope, in_head)]
        case tree.Do():
            return calls.check_do(node.calls[0], span, scope, in_head)
        case tree.EndGame():
            return [teams.check_ending(node, scope)]
        case tree.Put() | tree.TakeOut() | tree.Transfer() | tree.Clear() | tree.Draw():
            return [_zone_statement(node, scope)]
        case tree.Shuffle():
            return [_shuffle(node, scope)]
        case tree.LookAt():
            return [_look(node, scope)]
        case tree.If():
            return [_if(node, scope)]
        case tree.As():
            return [model.As(span, check_block(node.body, scope), check_as(node.player, scope, player))]
        case tree.ForEach():
            return [_for_each(node, scope)]
        case tree.EachPlayer() | tree.TakeTurns():
            return [_over_players(node, scope)]
        case tree.AllAtOnce():
            return [_all_at_once(node, scope)]
        case tree.RepeatTimes():
            body = check_block(node.body, scope, in_loop=True)
            return [model.RepeatTimes(span, body, check_as(node.count, scope, NUMBER))]
        case tree.RepeatUntil():
            body = check_block(node.body, scope, in_loop=True)
            return [model.RepeatUntil(span, body, check_as(node.condition, scope, FLAG))]
    assert_never(node)


def _do_original(node: tree.EarlierSteps, scope: Scope, in_head: bool) -> model.Statement:
    scope.for_original(node.names, node.span)
    routine = scope.context.register(model.Routine("original", "original", node.span, all_head=in_head))
    own = Scope(scope.context, this=scope.this)
    routine.parameters = own.named_parameters(node.names, [local.type for local in scope.parameters], node.span)
    steps = list(calls.one_call_each(node.body))
    if node.word == "action":
        # The body keeps the names that the head gave, but not its conditions and prices.
        length = calls.head_length(steps, scope)
        steps[:length] = [step for step in steps[:length] if isinstance(step, tree.Let)]
    if node.word != "action":  # an action's description also tells of its head, which is left behind
        own.describe(routine, node.description)
    check_routine(routine, steps, own)
    return model.Do(node.span, routine, [value_of(local, node.span) for local in scope.parameters])


def _needs_head(word: str, span: Span, scope: Scope, in_head: bool) -> None:
    if not in_head:
        instead = "`lose`, which takes what there is" if word == "pay" else "`if`"
        hint = (
            f"an action's head is its opening run of `let`, `require` and `pay`: move the line there, or use {instead}"
        )
        scope.context.report.add(span, Code.OUTSIDE_HEAD, f"`{word}` can stand only in an action's head", hint)


def _audience(node: tree.Expr, scope: Scope) -> model.Expr:
    player = scope.rules.player
    told = check(node, scope, player)
    if isinstance(required(told.type), Collection):
        return convert(told, Collection(player))
    return model.Operation(Collection(player), told.span, ListOp.LIST, [convert(told, player)])


def _if(node: tree.If, scope: Scope) -> model.Statement:
    branches = [
        model.Branch(branch.span, check_as(branch.condition, scope, FLAG), check_block(branch.body, scope))
        for branch in node.branches
    ]
    if node.otherwise:
        branches.append(model.Branch(node.otherwise[0].span, None, check_block(node.otherwise, scope)))
    return model.If(node.span, branches)


def _for_each(node: tree.ForEach, scope: Scope) -> model.Statement:
    source = check_collection(node.source, scope)
    scope = scope.inner()
    local = scope.declare(node.name, element_of(source.type), "loop variable")
    where = check_condition(node.where, scope)
    return model.ForEach(node.span, check_block(node.body, scope, in_loop=True), local, source, where)


def _over_players(node: tree.EachPlayer | tree.TakeTurns, scope: Scope) -> model.Statement:
    span, rules = node.span, scope.rules
    seats: model.Expr = model.Every(Collection(rules.player), span, rules.player)
    seats = check_as(node.source, scope, seats.type) if node.source else seats
    where, body = check_condition(node.where, scope), check_block(node.body, scope, in_loop=True)
    if isinstance(node, tree.EachPlayer):
        return model.ForEach(span, body, rules.me, seats, where)
    if node.among:
        where = _still_among(seats, where, scope)
    return model.TakeTurns(span, body, seats, where, check_condition(node.until, scope), node.among)


def _still_among(seats: model.Expr, where: model.Expr | None, scope: Scope) -> model.Expr:
    scope.context.without_me.append((seats, "`among` reads this at each turn, so it cannot depend on `me`"))
    is_among = model.Operation(FLAG, seats.span, ListOp.CONTAINS, [scope.me(seats.span), seats])
    return model.Operation(FLAG, seats.span.through(where.span), LogicOp.AND, [is_among, where]) if where else is_among


def _all_at_once(node: tree.AllAtOnce, scope: Scope) -> model.Statement:
    step, *others = node.body
    if others or not (isinstance(step, tree.Choose) or (isinstance(step, tree.Clear) and step.target)):
        message = "`all at once` holds one `choose` and nothing else, or one `clear … into`"
        hint = "put the other steps in the actions, or before or after `all at once`"
        raise fault(node.body[-1].span, Code.MISPLACED, message, hint)
    return model.AllAtOnce(node.span, check_block(node.body, scope, in_loop=False), check_condition(node.where, scope))


# Values and places


def _let(node: tree.Let, scope: Scope) -> model.Statement:
    name = node.name.text
    if node.type:
        type = written_type(node.type, scope)
        value = check_as(node.value, scope, type)
    else:
        value = check(node.value, scope)
        type = _copied(value.type)
        inner = required(type)
        if name in scope.reassigned and isinstance(inner, Domain):
            # What it is given later may be `none`, or a resource of another group.
            type = optional(inner.parent or inner)
            value = convert(value, type)
        elif name in scope.reassigned and type in (NONE, Collection(NEVER)):
            example = "player? = none" if type == NONE else "list of player = []"
            hint = f"give its type, as in `let {name}: {example}`"
            scope.context.report.add(node.span, Code.TYPE, f"nothing tells what `{name}` will hold", hint)
            type = UNKNOWN
    return model.Let(node.span, scope.declare(node.name, type, "let"), value)


def _copied(type: Type) -> Type:
    if isinstance(required(type), Zone):
        copy = Collection(element_of(required(type)))
        return copy if type is required(type) else optional(copy)
    return type


def _assign(node: tree.Assign, scope: Scope) -> model.Statement:
    place = check(node.place, scope)
    if place.type is UNKNOWN:
        check(node.value, scope)
        raise Faulty
    declared = _declared_type(place, scope)
    if node.operator == "=":
        return model.Assign(node.span, place, "=", check_as(node.value, scope, declared))
    if place.type is not BUNDLE and required(place.type) is not NUMBER:
        hint = "use `put` and `remove`" if isinstance(place.type, Zone) else "only numbers and bundles add up; use `=`"
        raise fault(node.span, Code.TYPE, f"`{node.operator}` cannot change {describe(place.type)}", hint)
    change = check_as(node.value, scope, required(place.type))
    known(change)
    name = BundleOp.COMBINE if place.type is BUNDLE else ScalarOp.ARITHMETIC
    total = model.Operation(change.type, node.span, name, [present(place), change], (node.operator[0],))
    return model.Assign(node.span, place, node.operator, convert(total, declared))


def _declared_type(place: model.Expr, scope: Scope) -> Type:
    hint = "only a var, a zone, a player's resource or a `let` can be set"
    match place:
        case model.Read(storage=storage):
            return Collection(storage.type) if storage.is_zone else storage.type
        case model.Operation(name=StateOp.HOLDING):
            return NUMBER
        case model.LocalValue(local=local) if local.word == "let":
            local.reassigned = True
            return local.type
        case model.LocalValue(local=local) if local is scope.rules.me:
            hint = "to act as another player, open a block such as `as next(me):`"
        case model.LocalValue(local=local):
            hint = f"`{local.name}` is a {local.word}; copy it with `let` first"
        case model.Use(formula=model.Field() as field):
            hint = f"to let it change, declare it `var {field.name}` in `{field.owner}`"
        case model.Use() | model.OptionValue():
            hint = "a define or an option is never set; declare a `var` instead"
        case model.Constant(type=Domain() as domain) if (domain.parent or domain) is scope.rules.resource:
            hint = f"say whose: `me.{scope.rules.resources[place.value - 1].name}`"
    raise fault(place.span, Code.NOT_A_PLACE, f"`{scope.context.report.texts.quote(place.span)}` cannot be set", hint)


def _zone_statement(
    node: tree.Put | tree.TakeOut | tree.Transfer | tree.Clear | tree.Draw, scope: Scope
) -> model.Statement:
    span = node.span
    if isinstance(node, tree.Clear):
        zone = _zone(node.zone, scope)
        return model.Clear(span, zone, node.target and _fed_by(zone, _zone(node.target, scope)))
    if isinstance(node, tree.Put | tree.TakeOut):
        zone = _zone(node.zone, scope)
        if isinstance(node, tree.TakeOut):
            return model.TakeOut(span, _items(node.item, zone, scope), zone)
        if node.under:
            _needs_layers(span, scope)
        elif node.on_top and not scope.rules.stacks_cards and not scope.rules.layers_piles:
            if scope.context.finished:
                raise fault(span, Code.MISPLACED, "these rules never put anything on top of a zone", "write `put … in`")
            scope.rules.stacks_cards = True
        return model.Put(span, _items(node.item, zone, scope), zone, node.on_top, node.under)
    if isinstance(node, tree.Draw) and not node.from_bottom:
        prose.refuse_top_of(node.source)
    source = _zone(node.source, scope)
    target = _fed_by(source, _zone(node.target, scope))
    if isinstance(node, tree.Draw):
        if isinstance(node.count, tree.Quantity):
            hint = "write the number alone, as in `draw 2 from …`"
            raise fault(node.count.resource.span, Code.TYPE, "the zone already says what is drawn", hint)
        refill = node.refill and _zone(node.refill, scope)
        _fed_by(refill or source, source)
        if node.from_bottom:
            _needs_layers(span, scope)
        return model.Draw(span, check_as(node.count, scope, NUMBER), source, target, refill, node.from_bottom)
    return model.Transfer(span, _items(node.item, source, scope), source, target)


def _items(node: tree.Expr, zone: model.Expr, scope: Scope) -> model.Expr:
    """One item for the zone, or a collection of them."""
    element = element_of(zone.type)
    items = check(node, scope, element)
    if not isinstance(required(items.type), Collection):
        return convert(items, element)
    if isinstance(inner := element_of(required(items.type)), Collection):
        hint = f"choose one first, as in `pick chosen from {scope.context.report.texts.quote(items.span)}`"
        raise fault(items.span, Code.TYPE, f"this is a choice among several lists of `{inner.element}`", hint)
    return convert(items, Collection(element))


def _shuffle(node: tree.Shuffle, scope: Scope) -> model.Statement:
    zone = _zone(node.zone, scope)
    target = node.target and _fed_by(zone, _zone(node.target, scope))
    if target:
        _needs_layers(node.span, scope)
    return model.Shuffle(node.span, zone, target, node.under)


def _look(node: tree.LookAt, scope: Scope) -> model.Statement:
    zone, rules = _zone(node.zone, scope), scope.rules
    if not scope.context.finished:  # a `given` may not look, since that asks chance
        rules.layers_piles = True
        rules.looked_at.update([zone.storage] if isinstance(zone, model.Read) else _all_zones(rules))
    return model.LookAt(node.span, scope.me(node.span), check_as(node.count, scope, NUMBER), zone)


def _all_zones(rules: model.Rules) -> list[model.Storage]:
    return [storage for storage in rules.storages if storage.is_zone]


def _needs_layers(span: Span, scope: Scope) -> None:
    """Layers take room in the state, so only a game that uses them has them."""
    if scope.context.finished and not scope.rules.layers_piles:
        message = "in these rules, no pile has a bottom or layers"
        raise fault(span, Code.MISPLACED, message, "write `put … in` or `clear … into`")
    scope.rules.layers_piles = True


def _fed_by(source: model.Expr, target: model.Expr) -> model.Expr:
    if join(element_of(source.type), element_of(target.type)) != element_of(target.type):
        raise mismatch(target, source.type)
    return target


def _zone(node: tree.Expr, scope: Scope) -> model.Expr:
    zone = present(check(node, scope))
    if not isinstance(zone.type, Zone):
        hint = "only a declared `zone` can change; a `let` holds a copy"
        raise fault(node.span, Code.TYPE, f"expected a zone, but this is {describe(zone.type)}", hint)
    return zone


# Decisions


def _implied(name: str, span: Span, parameters: list[model.Parameter], body: Block) -> model.Routine:
    return model.Routine("action", name, span, parameters=parameters, body=body, in_place=True, implied=True)


def _gain(node: tree.Gain, scope: Scope) -> model.Statement:
    span, bundles = node.span, Collection(BUNDLE)
    choices = [check(choice, scope) for choice in node.choices]
    if len(choices) == 1 and choices[0].type != bundles:
        return model.Gain(span, scope.me(span), convert(choices[0], BUNDLE))
    lists = [
        choice
        if choice.type == bundles
        else model.Operation(bundles, choice.span, ListOp.LIST, [convert(choice, BUNDLE)])
        for choice in choices
    ]
    local = model.Local("bundle", BUNDLE, span, "parameter")
    parameter = model.Parameter(local, model.Operation(bundles, span, ListOp.CONCATENATE, lists))
    action = _implied("gain", span, [parameter], [model.Gain(span, scope.me(span), value_of(local, span))])
    return model.Choose(span, scope.me(span), [action])


def _choose(node: tree.Choose, scope: Scope) -> model.Statement:
    context, removed = scope.context, scope.rules.removed_actions
    actions: list[model.Routine] = []
    names = [offer if isinstance(offer, tree.Name) else offer.name for offer in node.offers]
    for offer, name in zip(node.offers, names, strict=True):
        if name.text not in removed:
            try:
                action = (
                    functions.named_action(offer, scope) if isinstance(offer, tree.Name) else _in_place(offer, scope)
                )
            except Faulty as error:
                context.report.extend(error.diagnostics)
                action = _implied(name.text, name.span, [], [])
                if scope.choices and (meant := nearest(name.text, scope.rules.routines)):
                    scope.choices.offered.add(meant)
            # Moves are told apart by their text alone.
            if any(other.name == action.name for other in actions) or (node.may and action.name == "skip"):
                hint = "`may` adds a move named `skip`" if action.name == "skip" else "rename or remove one of the two"
                context.report.add(name.span, Code.DUPLICATE, f"this `choose` offers `{name.text}` twice", hint)
            actions.append(action)
        _add_companions(name.text, actions, {name.text for name in names}, scope)
    if not actions:
        message = f"`{names[0].text}` is removed at {removed[names[0].text]}, which leaves this `choose` empty"
        raise fault(node.span, Code.STILL_USED, message, "add an action `alongside` it, or replace this too")
    if scope.choices:
        scope.choices.offered.update(action.name for action in actions)
    if node.may:
        actions.append(_implied("skip", node.span, [], []))
        if scope.choices:
            scope.choices.offered.add("skip")
    question, otherwise = node.question and check_message(node.question, scope), _otherwise(node, scope)
    removals = [removed[name.text] for name in names if name.text in removed]
    return model.Choose(node.span, scope.me(node.span), actions, node.secretly, otherwise, True, question, removals)


def _add_companions(name: str, actions: list[model.Routine], taken: set[str], scope: Scope) -> None:
    for action in scope.context.companions.get(name, []):
        if action.name not in taken:
            taken.add(action.name)
            actions.append(action)
            _add_companions(action.name, actions, taken, scope)


def _otherwise(node: tree.Choose | tree.Pick, scope: Scope) -> Block | None:
    return None if node.otherwise is None else check_block(node.otherwise, scope)


def _in_place(node: tree.Routine, scope: Scope) -> model.Routine:
    action = scope.context.register(model.Routine("action", node.name.text, node.name.span, in_place=True))
    scope = scope.inner()
    action.parameters = action_parameters(node.parameters, scope)
    scope.describe(action, node.description)
    _fill(action, node.body, scope, node.extra_head)
    return action


def _pick(node: tree.Pick, scope: Scope) -> Block:
    span = node.span
    source = check_collection(node.source, scope)
    type = as_read(element_of(source.type))
    check_move_argument(type, node.source.span, scope)
    trying = scope.inner()
    tried = trying.declare(node.name, type, "parameter")
    where, otherwise = check_condition(node.where, trying), _otherwise(node, scope)
    question = node.question and check_message(node.question, scope)
    if node.question and node.at_random:
        raise fault(
            node.question.span, Code.MISPLACED, "chance is asked no question", "leave out `asking` and its text"
        )
    may_miss = node.may or otherwise is not None
    picked = scope.declare(node.name, optional(type) if may_miss else type, "picked value")
    picked.reassigned = True
    if node.may and node.at_random:
        raise fault(span, Code.MISPLACED, "chance cannot skip a pick", "leave out `may`")
    keep = model.Assign(span, value_of(picked, span), "=", convert(value_of(tried, span), picked.type))
    actions = [_implied("pick", span, [model.Parameter(tried, source, where)], [keep])]
    actions += [_implied("skip", span, [], [])] if node.may else []
    player = None if node.at_random else scope.me(span)
    decision = model.Choose(span, player, actions, node.secretly, otherwise, question=question)
    return [model.Let(span, picked, None), decision]

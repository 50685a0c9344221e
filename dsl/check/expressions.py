"""Check expressions. A faulty one is reported once and becomes `Unknown`, which fits anywhere."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from dsl import limits, model
from dsl.check import functions, names, pieces, prose
from dsl.check.conversion import convert, fits, half_of, join, known, mismatch, present, resource_named, unify
from dsl.check.scope import Scope, value_of
from dsl.check.signatures import Call, collection
from dsl.diagnostics import Code, Faulty, counted, fault, suggestion
from dsl.fixes import Edit, Fix, Likelihood, end_of, start_of, to_write, with_fixes
from dsl.operations import BoardOp, BundleOp, ListOp, LogicOp, Op, ScalarOp, StateOp
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import (
    BUNDLE,
    FLAG,
    NUMBER,
    UNKNOWN,
    Collection,
    Domain,
    Pair,
    Type,
    Zone,
    as_read,
    describe,
    element_of,
    is_runnable,
    is_single,
    optional,
    required,
)

_BUNDLES = Collection(BUNDLE)
_FOREIGN = dict.fromkeys(("len", "length", "size", "taille", "nombre", "compte"), "count")
_FOREIGN |= {"somme": "sum", "suivant": "next", "précédent": "previous", "premier": "first", "voisins": "neighbours"}
_HABITS = {
    word: to_write(f"write `{name}`", name, otherwise=f"it resembles `{name}`") for word, name in _FOREIGN.items()
}
_HABITS |= {
    "range": "a range reads `1 to 6`",
    "random": "chance is a step of its own: `pick roll from 1 to 6 at random`",
}


def check(node: tree.Expr, scope: Scope, expected: Type | None = None) -> model.Expr:
    """`expected` only guides the reading of a name; `check_as` enforces a type."""
    scope.note_at(node)
    try:
        return _check(node, scope, expected)
    except Faulty as error:
        return reported(error, node.span, scope)


def check_as(node: tree.Expr, scope: Scope, wanted: Type) -> model.Expr:
    return _converted(check(node, scope, wanted), wanted, scope)


def _converted(value: model.Expr, wanted: Type, scope: Scope) -> model.Expr:
    try:
        return convert(value, wanted)
    except Faulty as error:
        return reported(_blaming_a_variant(error, value, scope), value.span, scope)


def _blaming_a_variant(error: Faulty, value: model.Expr, scope: Scope) -> Faulty:
    """The base was sound until a variant replaced one of its defines with a value of another type."""
    layers, define = scope.context.layers, value.formula if isinstance(value, model.Use) else None
    if not isinstance(define, model.Define) or not define.value or value.span.file not in layers:
        return error
    if layers.get(define.span.file, 0) <= layers[value.span.file]:
        return error
    at, note = define.value.span, f"`{define.name}` is used at {value.span}"
    return Faulty(*(replace(found, span=at).noting(note) for found in error.diagnostics))


def check_condition(node: tree.Expr | None, scope: Scope) -> model.Expr | None:
    return node and check_as(node, scope, FLAG)


def check_collection(node: tree.Expr, scope: Scope) -> model.Expr:
    try:
        prose.refuse_as_collection(node, scope)
        return collection(check(node, scope))
    except Faulty as error:
        return reported(error, node.span, scope)


def reported(error: Faulty, span: Span, scope: Scope) -> model.Expr:
    scope.context.report.extend(error.diagnostics)
    return model.Unknown(UNKNOWN, span)


def check_arguments(
    nodes: Sequence[tree.Expr], types: Sequence[Type], scope: Scope, what: str, span: Span
) -> list[model.Expr]:
    if len(nodes) != len(types):
        message = f"{what} takes {counted(len(types), 'argument')}, not {len(nodes)}"
        hint = f"give {', then '.join(describe(type) for type in types)}" if types else "it takes no brackets"
        raise fault(span, Code.ARGUMENTS, message, hint)
    arguments = [check_as(node, scope, type) for node, type in zip(nodes, types, strict=True)]
    known(*arguments)
    return arguments


def check_message(text: tree.Text, scope: Scope) -> model.Message:
    message = model.Message(text.span, text.text, text.pieces, [check(value, scope) for value in text.values])
    for value in message.values:
        if is_runnable(value.type):
            hint = "show its owner instead"
            scope.context.report.add(value.span, Code.TYPE, f"a text cannot show {describe(value.type)}", hint)
    scope.context.messages.append(message)
    return message


def _check(node: tree.Expr, scope: Scope, expected: Type | None) -> model.Expr:
    span = node.span
    match node:
        case tree.Number():
            if not limits.SMALLEST_NUMBER <= node.value <= limits.LARGEST_NUMBER:
                hint = f"numbers go from {limits.SMALLEST_NUMBER} to {limits.LARGEST_NUMBER}"
                raise fault(span, Code.BAD_CONSTANT, "this number is too large", hint)
            return model.Constant(NUMBER, span, node.value)
        case tree.Name() | tree.Attribute():
            return _apply(node, None, scope, span, expected)
        case tree.Call():
            return _call(node, scope)
        case tree.Index():
            return _index(node, scope)
        case tree.Chain():
            return _chain(node, scope, expected)
        case tree.Unary():
            type, op = (FLAG, LogicOp.NOT) if node.operator == "not" else (NUMBER, ScalarOp.NEGATE)
            return _operation(type, span, op, check_as(node.operand, scope, type))
        case tree.Compare():
            return _compare(node, scope)
        case tree.Conditional():
            condition = check_as(node.condition, scope, FLAG)
            common, branches = unify([check(node.then, scope, expected), check(node.otherwise, scope, expected)])
            return _operation(common, span, LogicOp.IF, condition, *branches)
        case tree.Interval():
            prose.refuse_range(node, scope)
            bounds = check_as(node.low, scope, NUMBER), check_as(node.high, scope, NUMBER)
            return _operation(Collection(NUMBER), span, ListOp.INTERVAL, *bounds)
        case tree.Quantity():
            prose.refuse_quantity(node, scope)
            return _quantity(node, scope)
        case tree.Mix():
            prose.refuse_mix(node, scope)
            return _mix(node, scope)
        case tree.ListOf():
            wanted = element_of(required(expected)) if isinstance(expected, Collection) else None
            common, items = unify([check(item, scope, wanted) for item in node.items])
            return _operation(Collection(common), span, ListOp.LIST, *items)
        case tree.PairOf():
            halves = wanted.halves if expected and isinstance(wanted := required(expected), Pair) else (None, None)
            return pieces.pair(check(node.first, scope, halves[0]), check(node.second, scope, halves[1]), span)
        case tree.Picture():
            return pieces.shape(node, scope)
        case tree.PlayersFrom():
            player = scope.rules.player
            return _operation(Collection(player), span, ListOp.PLAYERS_FROM, check_as(node.first, scope, player))
        case tree.EarlierValue():
            return check(node.value, scope.for_original(node.names, span), expected)
        case tree.EarlierSteps():
            raise fault(span, Code.TYPE, "what this replaces is a run of steps, not a value", "write `do original`")
        case tree.Generator():
            return _generator(node, scope)
    assert_never(node)


def _operation(type: Type, span: Span, name: Op, *arguments: model.Expr, detail: object = None) -> model.Expr:
    known(*arguments)
    return model.Operation(type, span, name, list(arguments), detail)


def _quantity(node: tree.Quantity, scope: Scope) -> model.Expr:
    wanted = scope.rules.resource
    amount = check(node.amount, scope, NUMBER)
    if amount.type is UNKNOWN and isinstance(node.amount, tree.Name):
        raise Faulty  # two words of prose, such as `next player`, are one mistake
    resource = check(node.resource, scope, wanted)
    if UNKNOWN not in (amount.type, resource.type) and not fits(amount, NUMBER) and not fits(resource, wanted):
        hint = "put an operator, a comma or a word such as `where` between them"
        raise fault(node.span, Code.TYPE, "two values stand side by side, and make no amount of a resource", hint)
    parts = _converted(amount, NUMBER, scope), _converted(resource, wanted, scope)
    return _operation(BUNDLE, node.span, BundleOp.QUANTITY, *parts)


def _mix(node: tree.Mix, scope: Scope) -> model.Expr:
    """Resources make bundles, in which each may come several times. Anything else is taken as often as it is there."""
    ends = (node.size.low, node.size.high) if isinstance(node.size, tree.Interval) else (node.size,) * 2
    sizes, resources = [check_as(end, scope, NUMBER) for end in ends], Collection(scope.rules.resource)
    source = check(node.source, scope, resources)
    element = required(element_of(required(source.type)))
    if element is UNKNOWN or fits(source, resources):
        return _operation(_BUNDLES, node.span, BundleOp.MIX, *sizes, _converted(source, resources, scope))
    if not is_single(element) or is_runnable(element):
        hint = "`of` takes resources, or a collection of members, players or numbers"
        raise fault(source.span, Code.TYPE, f"`of` cannot take several from {describe(source.type)}", hint)
    subset = Collection(element)
    return _operation(Collection(subset), node.span, ListOp.SUBSETS, *sizes, _converted(source, subset, scope))


def _generator(node: tree.Generator, scope: Scope) -> model.Expr:
    clauses = []
    for clause in node.clauses:
        source = check_collection(clause.source, scope)
        scope = scope.inner()
        local = scope.declare(clause.name, element_of(source.type), "loop variable")
        clauses.append(model.Clause(local, source, check_condition(clause.where, scope)))
    element = check(node.element, scope)
    generator = model.Generator(Collection(element.type), node.span, element, clauses)
    known(*generator.operands())
    return generator


# Operators


def _chain(node: tree.Chain, scope: Scope, expected: Type | None) -> model.Expr:
    if node.operators[0] in ("and", "or"):
        return _operation(FLAG, node.span, LogicOp(node.operators[0]), *_conditions(node, scope))
    operands = [present(value) for value in [check(operand, scope) for operand in node.operands]]
    if not expected or required(expected) is BUNDLE:
        _refuse_loose_amount(node, operands, scope)
    return arithmetic(operands, node.operators, node.span)


def _refuse_loose_amount(node: tree.Chain, operands: list[model.Expr], scope: Scope) -> None:
    """`n + 1 wood` adds a number to `1 wood`."""
    index = next((index for index, operand in enumerate(operands) if operand.type is not NUMBER), 0)
    last, texts = node.operands[index], scope.context.report.texts
    if not index or not isinstance(last, tree.Quantity) or node.operators[0] not in "+-":
        return
    hint, resource = "an amount that is a sum goes in brackets, as in `(n + 1) wood`", last.resource.span
    if all(isinstance(operand, tree.Number) for operand in (*node.operands[:index], last.amount)):
        hint = "give each number its resource, as in `1 wood + 2 stone`"
    elif resource.line == node.span.line and not resource.in_cell:
        end = len(texts.line_at(resource)[: resource.column - 1].rstrip()) + 1
        amount = replace(node.span, end_line=resource.line, end_column=end)
        written = f"({texts.quote(amount)}) {texts.quote(resource)}"
        edits = Edit(start_of(amount), "("), Edit(end_of(amount), ")")
        told = f"put the whole amount in brackets: write `{written}`"
        # `n + 1 wood` may also be `n stone + 1 wood` that has lost a word.
        is_sure = len(scope.rules.resources) == 1 or set(node.operators[:index]) == {"-"}
        fix = Fix(f"Write `{written}`", edits, Likelihood.SURE if is_sure else Likelihood.PLAUSIBLE)
        hint = with_fixes(told if is_sure else f"{told}, or give each term its resource", fix, otherwise=hint)
    message = f"this adds a number to a bundle, since `{texts.quote(resource)}` goes only with the last term"
    raise fault(node.span.through(last.span), Code.TYPE, message, hint)


def _conditions(node: tree.Chain, scope: Scope) -> list[model.Expr]:
    """`1 wood and 1 stone` is one mistake, not one on each side."""
    first, word = node.operands[0], node.operators[0]
    amounts = [operand for operand in node.operands if _is_an_amount(operand)]
    if amounts and (amounts[0] is first or isinstance(first, tree.Name | tree.Attribute)):
        known(check(amounts[0], scope))
        hint = _adding_hint(node, scope)
        if word == "or":
            hint = "only `gain` offers a choice so; for a price, write `action buy(price in [1 wood, 1 stone]):`"
        raise fault(node.span, Code.TYPE, f"`{word}` joins conditions, not amounts", hint)
    values = [check(operand, scope, FLAG) for operand in node.operands]
    bare = next((value for value in values[1:] if isinstance(value, model.Constant) and value.type is not FLAG), None)
    if bare and isinstance(first, tree.Compare):
        left, value = (scope.context.report.texts.quote(span) for span in (first.left.span, bare.span))
        hint = "say again what is compared, as in `n == 1 or n == 2`"
        # `n != 1 or n != 2` would always hold.
        if (word, first.operator) in (("or", "=="), ("and", "!=")):
            again = f"{left} {first.operator} "
            others = [v.span for v in values[1:] if isinstance(v, model.Constant) and v.type is not FLAG]
            fix = Fix(f"Write `{word} {again}{value}`", tuple(Edit(start_of(span), again) for span in others))
            hint = with_fixes(f"say again what is compared: `{word} {again}{value}`", fix, otherwise=hint)
        elif first.operator in ("==", "!="):
            hint = "to compare with several values, list them, as in `n in [1, 2]` or `n not in [1, 2]`"
        raise fault(bare.span, Code.TYPE, f"`{word}` joins conditions, but this is {describe(bare.type)}", hint)
    return [_converted(value, FLAG, scope) for value in values]


def _is_an_amount(node: tree.Expr) -> bool:
    if isinstance(node, tree.Chain) and node.operators[0] in "+-":
        return any(map(_is_an_amount, node.operands))
    return isinstance(node, tree.Quantity)


def _adding_hint(node: tree.Chain, scope: Scope) -> str:
    hint, edits = "to add amounts, write `+`, as in `1 wood + 2 stone`", []
    for operand in node.operands[1:]:
        at = operand.span
        if word := re.search(r"\band(?=[\s(]*$)", scope.context.report.texts.line_at(at)[: at.column - 1]):
            edits.append(Edit(replace(at, column=word.start() + 1, end_line=at.line, end_column=word.end() + 1), "+"))
    if len(edits) < len(node.operators):
        return hint
    return with_fixes(hint, Fix("Write `+`", tuple(edits)), otherwise=hint)


def arithmetic(operands: list[model.Expr], operators: Sequence[str], span: Span) -> model.Expr:
    bundles = [operand for operand in operands if operand.type in (BUNDLE, _BUNDLES)]
    if not bundles or (operators[0] in "+-" and operands[0].type is NUMBER):
        return _operation(NUMBER, span, ScalarOp.ARITHMETIC, *(convert(o, NUMBER) for o in operands), detail=operators)
    if operators[0] in "+-":
        return _bundle_sum(operands, operators, span)
    if set(operators) != {"*"}:
        raise fault(span, Code.TYPE, "a bundle cannot be divided", "divide the amount, as in `(n / 2) wood`")
    factors = [convert(operand, NUMBER) for operand in operands if operand is not bundles[0]]
    factor = _operation(NUMBER, span, ScalarOp.ARITHMETIC, *factors, detail=operators[1:])
    return _operation(BUNDLE, span, BundleOp.SCALE, factor, convert(bundles[0], BUNDLE))


def _bundle_sum(operands: list[model.Expr], operators: Sequence[str], span: Span) -> model.Expr:
    """With a choice of bundles among the terms, the sum is a choice too."""
    clauses, terms = [], []
    for operand in operands:
        if operand.type == _BUNDLES:
            clauses.append(model.Clause(model.Local("each", BUNDLE, operand.span), operand))
            operand = value_of(clauses[-1].local, operand.span)
        terms.append(convert(operand, BUNDLE))
    total = _operation(BUNDLE, span, BundleOp.COMBINE, *terms, detail=operators)
    return model.Generator(_BUNDLES, span, total, clauses) if clauses else total


def _compare(node: tree.Compare, scope: Scope) -> model.Expr:
    span = node.span
    if node.operator in ("in", "not in"):
        within = check_collection(node.right, scope)
        item = check(node.left, scope, optional(element_of(within.type)))
        found = _operation(FLAG, span, ListOp.CONTAINS, *functions.comparable(item, within))
        return found if node.operator == "in" else _operation(FLAG, span, LogicOp.NOT, found)
    left = check(node.left, scope)
    right = check(node.right, scope, optional(left.type))
    known(left, right)
    if node.operator in ("==", "!="):
        if resource_named(left) and right.type is NUMBER:
            raise mismatch(left, NUMBER)
        if join(left.type, right.type) is None and isinstance(node.left, tree.Name):
            left = check(node.left, scope, optional(right.type))
        common, sides = unify([left, right])
        if isinstance(required(common), Collection) and not _has_none(left, right):
            raise fault(span, Code.TYPE, "collections cannot be compared", "compare their sizes or their members")
        return _operation(FLAG, span, LogicOp.COMPARE, *sides, detail=node.operator)
    ordered = required(left.type) if isinstance(required(left.type), Domain) else NUMBER
    ordered = join(ordered, required(right.type)) or ordered
    if isinstance(ordered, Domain) and required(right.type) is NUMBER:
        ordered = NUMBER
    sides = [convert(left, ordered), convert(right, ordered)]
    return _operation(FLAG, span, LogicOp.COMPARE, *sides, detail=node.operator)


def _has_none(*values: model.Expr) -> bool:
    return any(isinstance(value, model.Constant) and value.value is None for value in values)


# Names, fields, calls and indexes


def _resolve(
    node: tree.Expr, scope: Scope, expected: Type | None = None
) -> tuple[names.Meaning | model.Field, list[model.Expr]]:
    """What a name or an attribute stands for, and its owner if it has one."""
    if isinstance(node, tree.Name):
        return names.meaning(node, scope, expected), []
    if not isinstance(node, tree.Attribute):
        return check(node, scope), []
    rules, name = scope.rules, node.name
    owner = present(check(node.owner, scope))
    if isinstance(owner.type, Pair) and name.text in (halves := pieces.half_names(owner.type)):
        return half_of(owner, halves[name.text], node.span), []
    domain = owner.type if isinstance(owner.type, Domain) else None
    if domain and (part := domain.fields.get(name.text)):
        scope.context.note_use(name, part.span)
        if isinstance(part, model.Storage) and len(part.keys) == 1:
            return names.read(part, [owner], node.span), []
        return part, [owner]
    resource = rules.values.get(name.text)
    if domain is rules.player and isinstance(resource, model.Resource):
        scope.context.note_use(name, resource.span)
        which = model.Constant(resource.type, name.span, resource.number)
        return _operation(NUMBER, node.span, StateOp.HOLDING, owner, which), []
    if domain and name.text in _built_in_fields(domain):
        return _operation(NUMBER, node.span, _built_in_fields(domain)[name.text], owner), []
    raise _no_such_field(owner, name, scope)


def field_names(type: Type, rules: model.Rules) -> list[str]:
    """All that may follow a `.` after a value of this type."""
    if not isinstance(type, Domain):
        return list(pieces.half_names(type)) if isinstance(type, Pair) else []
    resources = rules.resources if type is rules.player else []
    return [*type.fields, *_built_in_fields(type), *(resource.name for resource in resources)]


def _built_in_fields(domain: Domain) -> dict[str, Op]:
    if domain.grows:
        return {"column": BoardOp.COLUMN, "row": BoardOp.ROW}
    if domain.is_grid:
        return {"number": ScalarOp.ORDINAL, "column": BoardOp.COLUMN, "row": BoardOp.ROW}
    if domain.word == "player":
        return {"seat": ScalarOp.ORDINAL}
    return {"number": ScalarOp.ORDINAL} if domain.shape else {}


def _no_such_field(owner: model.Expr, name: tree.Name, scope: Scope) -> Faulty:
    if scope.context.is_doubtful(name.text):
        return Faulty()
    if name.text in scope.context.removed:
        return scope.context.still_used(name)
    fields = field_names(owner.type, scope.rules)
    hint = suggestion(name.text, fields, "its fields are") or "only players, members of a kind and spaces have fields"
    if isinstance(owner.type, Collection):
        whole, element = scope.context.report.texts.quote(owner.span), owner.type.element
        if isinstance(element, Domain) and name.text in element.fields:
            hint = f"each of them has its own, as in `sum(x.{name.text} for x in {whole})`"
        else:
            hint = f"`count({whole})` gives its size, and `{whole}[1]` its first"
    if isinstance(owner.type, Domain) and any(part.name == name.text for part in owner.type.own_parts):
        own = f"me.{name.text}[{scope.context.report.texts.quote(owner.span)}]"
        hint = f"each player has their own: say whose, as in `{own}`"
    board = scope.rules.values.get(name.text)
    if owner.type is scope.rules.player and isinstance(board, Domain) and board.own_parts:
        own = f"{scope.context.report.texts.quote(owner.span)}.{board.own_parts[0].name}[space]"
        hint = f"name the var first, then the space, as in `{own}`"
    if owner.type is BUNDLE:
        hint = _as_an_index(owner, name, scope, "one amount of a bundle reads `price[wood]`")
    local = scope.find(name.text)
    if owner.type is scope.rules.player and local and join(required(local.type), scope.rules.resource):
        hint = _as_an_index(owner, name, scope, f"`{name.text}` names a resource, so it goes in square brackets")
    return fault(name.span, Code.UNKNOWN_FIELD, f"{describe(owner.type)} has no field `{name.text}`", hint)


def _as_an_index(owner: model.Expr, name: tree.Name, scope: Scope, reason: str) -> str:
    at = replace(name.span, column=name.span.column - 1)
    if scope.context.report.texts.quote(at) != f".{name.text}":
        return reason
    hint = f"write `{scope.context.report.texts.quote(owner.span)}[{name.text}]`: {reason}"
    return to_write(hint, f"[{name.text}]", at=at, otherwise=reason)


def _call(node: tree.Call, scope: Scope) -> model.Expr:
    callee = node.callee
    if isinstance(callee, tree.Name) and not _takes_arguments(callee, scope):
        if callee.text in functions.ABOUT_ACTIONS:
            return functions.about_action(callee, node, scope)
        if callee.text in functions.BUILT_IN:
            return _built_in_call(callee, node, scope)
        if not names.is_declared(callee, scope) and callee.text not in scope.rules.routines:
            if callee.text in _HABITS and not scope.context.is_doubtful(callee.text):
                raise fault(callee.span, Code.UNKNOWN_NAME, f"unknown function `{callee.text}`", _HABITS[callee.text])
            formulas = [formula.name for formula in scope.rules.formulas if formula.name in scope.rules.values]
            raise scope.context.unknown(callee, "function", [*formulas, *functions.BUILT_IN, *functions.ABOUT_ACTIONS])
    return _apply(callee, node.arguments, scope, node.span)


def _built_in_call(name: tree.Name, node: tree.Call, scope: Scope) -> model.Expr:
    function, last = functions.BUILT_IN[name.text], node.arguments[-1:]
    arguments = [check(argument, scope) for argument in node.arguments[:-1]]
    if function.with_word and arguments and isinstance(last[0], tree.Name):
        known(*arguments)
        if value := function.with_word(Call(function, arguments, node.span, scope), last[0]):
            return value
    arguments += [check(argument, scope) for argument in last]
    try:
        return function.call(arguments, node.span, scope)
    except Faulty:
        # A function takes no name away: `sides()` may be the author's define, and `sides (wood)` an amount.
        is_amount = len(arguments) == 1 and join(required(arguments[0].type), scope.rules.resource)
        if names.is_declared(name, scope) and (is_amount or not arguments):
            return _apply(name, node.arguments, scope, node.span)
        raise


def _takes_arguments(name: tree.Name, scope: Scope) -> bool:
    """The author's function hides a built-in one. A plain value need not: it cannot be called."""
    symbol = scope.rules.values.get(name.text)
    return isinstance(symbol, model.Thresholds) or (isinstance(symbol, model.Define) and bool(symbol.parameters))


def _apply(
    callee: tree.Expr,
    arguments: Sequence[tree.Expr] | None,
    scope: Scope,
    span: Span,
    expected: Type | None = None,
) -> model.Expr:
    target, owner = _resolve(callee, scope, expected)
    if isinstance(target, model.Storage):
        keys = target.keys[len(owner) :]
        hint = f"its form is `{target.name}[{', '.join(map(str, keys))}]`"
        raise fault(span, Code.ARGUMENTS, f"`{target.name}` needs an index in square brackets", hint)
    if isinstance(target, model.Thresholds) and (arguments is None or target.routine):
        if arguments is None:
            return names.table_as_value(target, span)
        raise fault(span, Code.TYPE, f"the rows of `{target.name}` are effects, not values", "run one with `do`")
    if isinstance(target, model.Formula):
        scope.context.settle(target, span)
        types = [parameter.type for parameter in target.parameters]
        own = check_arguments(arguments or () if types else (), types, scope, f"`{target.name}`", span)
        target = model.Use(as_read(target.type), span, target, [*owner, *own], scope.rules.me)
        if types:
            return target
    if arguments is None or (not arguments and isinstance(target, model.Use)):
        return target
    known(target)
    # `2 (if … then wood else stone)` looks like a call.
    if required(target.type) is NUMBER and len(arguments) == 1:
        resource = check(arguments[0], scope)
        if resource.type is UNKNOWN or join(required(resource.type), scope.rules.resource):
            return _operation(BUNDLE, span, BundleOp.QUANTITY, present(target), convert(resource, scope.rules.resource))
    hint = "it takes no brackets"
    if isinstance(target.type, Collection):
        hint = _square_brackets(callee, span, scope)
    elif target.type is NUMBER and len(arguments) == 1:
        multiply, is_sure = "to multiply, write `*` before the bracket", isinstance(callee, tree.Number)
        hint = to_write(multiply, " * ", at=end_of(callee.span), sure=is_sure, otherwise=hint)
    raise fault(callee.span, Code.ARGUMENTS, f"this is {describe(target.type)}, which takes no arguments", hint)


def _square_brackets(callee: tree.Expr, call: Span, scope: Scope) -> str:
    hint, texts = "an index goes in square brackets", scope.context.report.texts
    opening = replace(end_of(callee.span), end_column=callee.span.end_column + 1)
    closing = replace(end_of(call), column=call.end_column - 1)
    if (texts.quote(opening), texts.quote(closing)) != ("(", ")"):
        return hint
    return with_fixes(hint, Fix("Write square brackets", (Edit(opening, "["), Edit(closing, "]"))), otherwise=hint)


def _index(node: tree.Index, scope: Scope) -> model.Expr:
    rules, span = scope.rules, node.span
    target, owner = _resolve(node.base, scope)
    if isinstance(target, model.Storage):
        keys = check_arguments(node.keys, target.keys[len(owner) :], scope, f"`{target.name}`", span)
        return names.read(target, [*owner, *keys], span)
    base = present(target if isinstance(target, model.Expr) else check(node.base, scope))
    if base.type is rules.player or base.type is BUNDLE:
        keys = check_arguments(node.keys, [rules.resource], scope, describe(base.type), span)
        return _operation(NUMBER, span, BundleOp.AMOUNT if base.type is BUNDLE else StateOp.HOLDING, base, *keys)
    if not isinstance(base.type, Collection):
        hint = "only collections, players, bundles and indexed vars take an index"
        hint = "its halves are `.first` and `.second`" if isinstance(base.type, Pair) else hint
        raise fault(node.base.span, Code.TYPE, f"this is {describe(base.type)}, which takes no index", hint)
    element = base.type.element
    if isinstance(base.type, Zone) and isinstance(node.keys[0], tree.Number) and node.keys[0].value == 0:
        hint = "positions count from 1, so the first is `[1]`"
        scope.context.report.add(node.keys[0].span, Code.ALWAYS_FAILS, "the index 0 always gives `none`", hint)
    if isinstance(base, model.Every) and isinstance(element, Domain) and element.is_grid and len(node.keys) > 1:
        keys = check_arguments(node.keys, [NUMBER, NUMBER], scope, f"`{element}`", span)
        return _operation(optional(element), span, BoardOp.CELL, *keys, detail=element)
    keys = check_arguments(node.keys, [NUMBER], scope, "a collection", span)
    return _operation(optional(element), span, ListOp.ITEM, base, *keys)

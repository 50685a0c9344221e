"""What a name stands for in an expression."""

import re
from collections.abc import Iterator

from dsl import model
from dsl.check import boards
from dsl.check.conversion import fits
from dsl.check.scope import Scope, value_of
from dsl.diagnostics import Code, Faulty, fault
from dsl.fixes import to_write
from dsl.operations import Conversion, StateOp
from dsl.source import Span
from dsl.syntax import tree
from dsl.syntax.made_labels import stands_for, value_text
from dsl.types import (
    BUNDLE,
    FLAG,
    NONE,
    NUMBER,
    THRESHOLDS,
    UNKNOWN,
    Collection,
    Domain,
    Effect,
    Type,
    Zone,
    as_read,
    required,
)

Meaning = model.Expr | model.Storage | model.Define | model.Thresholds
"""A value, or something that still wants its indexes or arguments."""

BUILT_IN_VALUES = ("me", "yes", "no", "none", "nothing", "players", "repetitions")
_HABITS = {"true": "yes", "false": "no", "null": "none", "nil": "none", "self": "this", "player": "me"}
_HABITS |= {"vrai": "yes", "oui": "yes", "faux": "no", "non": "no", "aucun": "none", "rien": "nothing", "moi": "me"}
_HABITS |= {"my": "me", "you": "me", "joueur": "me", "joueurs": "players", "next": "next(me)"}
_HABITS |= {"previous": "previous(me)", "opponent": "next(me)", "a": "1", "an": "1", "une": "1", "zero": "0"}
for _words in ("one two three four five six seven eight nine ten", "un deux trois quatre cinq six sept huit neuf dix"):
    _HABITS |= {word: str(number) for number, word in enumerate(_words.split(), 1)}
# These may as well be names that are still to declare, or mean another player.
_DOUBTFUL_HABITS = ("a", "an", "player", "joueur", "you", "opponent", "next", "previous", "self")


def meaning(name: tree.Name, scope: Scope, expected: Type | None = None) -> Meaning:
    """The innermost meaning. A seat, a cell and a built-in value also compete by type, as nobody declared them."""
    found = _meanings(name, scope, expected)
    first = next(found, None)
    if first is None:
        raise _unknown(name, scope, expected)
    if expected and isinstance(first, model.Expr) and not fits(first, expected) and not scope.find(name.text):
        first = next((other for other in found if isinstance(other, model.Expr) and fits(other, expected)), first)
    if isinstance(first, model.Operation) and first.name is Conversion.PRESENT and not scope.context.finished:
        scope.rules.cell_names.append(first)
    return first


def is_declared(name: tree.Name, scope: Scope) -> bool:
    return bool(scope.find(name.text) or _given_by_family(name, scope)) or name.text in scope.rules.values


def _given_by_family(name: tree.Name, scope: Scope) -> model.Expr | None:
    """Inside a member that `for each` has made, each of its names stands for a constant."""
    for given in scope.context.made_of.get(scope.this, ()) if isinstance(scope.this, model.Member) else ():
        if stands_for(name, given):
            scope.context.note_use(name, given.name.span)
            if isinstance(given.value, tree.Number):
                return model.Constant(NUMBER, name.span, given.value.value)
            member = scope.rules.values.get(value_text(given))
            if isinstance(member, model.Member):
                return model.Constant(member.type, name.span, member.number)
    return None


def _meanings(name: tree.Name, scope: Scope, expected: Type | None) -> Iterator[Meaning]:
    rules, context, text, span = scope.rules, scope.context, name.text, name.span
    if local := scope.find(text):
        context.note_use(name, local.span)
        yield value_of(local, span)
    if given := _given_by_family(name, scope):
        yield given
    if text in context.seats:
        yield model.Constant(rules.player, span, context.seats.index(text) + 1)
    if symbol := rules.values.get(text):
        context.note_use(name, symbol.span)
        yield _symbol(symbol, span)
    if built_in := _built_in(name, scope, expected):
        yield built_in
    if re.fullmatch(r"p[1-9][0-9]{0,2}", text) and int(text[1:]) <= len(context.seats):
        yield model.Constant(rules.player, span, int(text[1:]))
    yield from boards.spaces_named(name, rules)


def _symbol(symbol: model.Symbol, span: Span) -> Meaning:
    match symbol:
        case Domain():
            return model.Every(Collection(symbol), span, symbol)
        case model.Member():
            return model.Constant(symbol.type, span, symbol.number)
        case model.Copies(members=copies):
            return model.Constant(Collection(copies[0].type), span, tuple(copy.number for copy in copies))
        case model.Option():
            return model.OptionValue(as_read(symbol.type), span, symbol)
        case model.Storage(keys=[]):
            return read(symbol, [], span)
    return symbol


def read(storage: model.Storage, keys: list[model.Expr], span: Span) -> model.Expr:
    type = as_read(storage.type)
    return model.Read(Zone(type) if storage.is_zone and type is not UNKNOWN else type, span, storage, keys)


def table_as_value(table: model.Thresholds, span: Span) -> model.Expr:
    if table.routine is None:
        hint = f"look up a row, as in `{table.name}(2)`; only a table of effects can be held in a field"
        raise fault(span, Code.TYPE, f"`{table.name}` is a table of values", hint)
    return model.Constant(THRESHOLDS, span, table.routine.number)


def _built_in(name: tree.Name, scope: Scope, expected: Type | None) -> model.Expr | None:
    span = name.span
    match name.text:
        case "me":
            return scope.me(span)
        case "this" if isinstance(scope.this, model.Member):
            return model.Constant(scope.this.type, span, scope.this.number)
        case "this" if isinstance(scope.this, model.Local):
            return value_of(scope.this, span)
        case "yes" | "no":
            return model.Constant(FLAG, span, int(name.text == "yes"))
        case "none":
            return model.Constant(NONE, span, None)
        case "nothing" if expected and (isinstance(required(expected), Effect) or required(expected) is THRESHOLDS):
            return model.Constant(required(expected), span, 0)
        case "nothing":
            return model.Constant(BUNDLE, span, (0,) * len(scope.rules.resources))
        case "repetitions" if "repetitions" not in scope.rules.values:
            return _repetitions(span, scope)
        case "players":
            return model.Every(Collection(scope.rules.player), span, scope.rules.player)
    return None


def _repetitions(span: Span, scope: Scope) -> model.Expr:
    """Counting takes time and room, so only a game that reads the count keeps it."""
    if scope.context.finished and not scope.rules.repetitions.is_read:
        raise fault(span, Code.MISPLACED, "these rules do not count repetitions", "read `repetitions` in a rule first")
    scope.rules.repetitions.read_at = scope.rules.repetitions.read_at or span
    return model.Operation(NUMBER, span, StateOp.REPETITIONS, [])


def _unknown(name: tree.Name, scope: Scope, expected: Type | None) -> Faulty:
    rules, text = scope.rules, name.text
    hint = None
    if text == "this":
        hint = "`this` exists only inside a kind or one of its members"
        if any(domain.own_parts for domain in rules.domains):
            hint += "; on a board for each player, a var starts the same on every space, so set it under `setup:`"
    elif expected is rules.shape and set(text) == {"X"}:
        hint = f'a shape is drawn row by row, in brackets and quotes: `["{text}"]`'
    elif text == "game":
        hint = "to end it, write `end game lost` or `end game won by me`"
    elif text == "original":
        hint = "`original` exists only in a variant's `replace` or `change`, where the game had a value before"
    elif text in rules.player.fields:
        own, general = f"me.{text}", f"each player has their own: say whose, as in `p.{text}`"
        hint = to_write(f"each player has their own: write `{own}`", own, sure=False, otherwise=general)
    elif isinstance(scope.this, model.Member) and text in scope.this.type.fields:
        earlier = "in a variant's `change`, the earlier value is `original`"
        hint = to_write(f"write `this.{text}`; {earlier}", f"this.{text}", sure=False, otherwise=earlier)
    elif owner := next((domain for domain in rules.domains if text in domain.fields), None):
        hint = f"it is a field of `{owner}`: say whose, as in `{'this' if scope.this else 'x'}.{text}`"
    elif text in rules.routines:
        hint = f"{rules.routines[text]} has no value"
    elif re.fullmatch(r"p[1-9]", text) and not scope.context.seats:
        seat, reason = f"players[{text[1]}]", "seats have names only in a playthrough"
        hint = to_write(f"write `{seat}`: {reason}", seat, sure=False, otherwise=reason)
    elif (habit := _HABITS.get(text.lower())) and (expected is NUMBER or not habit.isdigit()):
        is_sure = text.lower() not in _DOUBTFUL_HABITS
        hint = to_write(f"write `{habit}`", habit, sure=is_sure, otherwise=f"it resembles `{habit}`")
    hint = hint or boards.naming_hint(text, rules)
    if hint and not scope.context.is_doubtful(text) and text not in scope.context.removed:
        return fault(name.span, Code.UNKNOWN_NAME, f"unknown name `{text}`", hint)
    names = [*(local.name for local in scope.visible()), *scope.context.seats, *rules.values, *BUILT_IN_VALUES]
    if expected is rules.resource:
        return scope.context.unknown(name, "resource", [r.name for r in rules.resources], "the resources are")
    return scope.context.unknown(name, "name", names)

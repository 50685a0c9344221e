"""Which types may stand for which, with each conversion made explicit."""

from dsl import model
from dsl.check.scope import value_of
from dsl.diagnostics import Code, Faulty, fault
from dsl.fixes import to_write
from dsl.operations import BundleOp, Conversion, ListOp, LogicOp, PieceOp
from dsl.source import Span
from dsl.types import (
    BUNDLE,
    FLAG,
    NEVER,
    NONE,
    NUMBER,
    THRESHOLDS,
    UNKNOWN,
    Bounded,
    Collection,
    Domain,
    Effect,
    Optional,
    Pair,
    Type,
    Zone,
    as_read,
    describe,
    is_single,
    optional,
    required,
)


def known(*values: model.Expr | None) -> None:
    """Give up quietly if one of the values has already been reported."""
    if any(value and value.type is UNKNOWN for value in values):
        raise Faulty


def join(left: Type, right: Type) -> Type | None:
    """The narrowest type that holds both, if there is one."""
    if left == right or right is NEVER:
        return left
    if left is NEVER:
        return right
    if isinstance(left, Optional) or isinstance(right, Optional):
        inner = join(required(left), required(right))
        return inner and optional(inner)
    if isinstance(left, Collection) and isinstance(right, Collection):
        element = join(left.element, right.element)
        return element and Collection(element)
    if isinstance(left, Pair) and isinstance(right, Pair):
        first, second = map(join, left.halves, right.halves)
        return first and second and Pair(first, second)
    if isinstance(left, Domain) and isinstance(right, Domain) and (left.parent or left) is (right.parent or right):
        return left.parent or left
    return None


def unify(values: list[model.Expr]) -> tuple[Type, list[model.Expr]]:
    known(*values)
    common: Type = NEVER
    for value in values:
        joined = join(common, value.type)
        if joined is None:
            raise mismatch(value, common)
        common = joined
    return common, [convert(value, common) for value in values]


def present(value: model.Expr) -> model.Expr:
    """A `T?` where a `T` is wanted."""
    known(value)
    if value.type == NONE:
        raise fault(value.span, Code.TYPE, "this is always `none`", "a value is needed here")
    if isinstance(value.type, Optional):
        return model.Operation(value.type.inner, value.span, Conversion.PRESENT, [value])
    return value


def convert(value: model.Expr, wanted: Type) -> model.Expr:
    known(value)
    if wanted is UNKNOWN:
        raise Faulty
    converted = _converted(value, wanted)
    if converted is None:
        raise mismatch(value, wanted)
    return converted


def fits(value: model.Expr, wanted: Type) -> bool:
    return _converted(value, wanted) is not None


def _converted(value: model.Expr, wanted: Type) -> model.Expr | None:
    given, span = value.type, value.span
    if given == wanted or given is NEVER:
        return value
    if given == NONE:
        return model.Constant(as_read(wanted), span, None) if isinstance(wanted, Optional) else None
    if isinstance(given, Optional) and not isinstance(wanted, Optional):
        return _converted(present(value), wanted)
    if isinstance(wanted, Optional) and not isinstance(given, Optional):
        inner = _converted(value, wanted.inner)
        return inner and model.Operation(as_read(wanted), span, Conversion.WIDEN, [inner])
    source, target = required(given), required(wanted)
    if isinstance(target, Bounded) and source is NUMBER:
        return model.Operation(given, span, Conversion.WITHIN, [value], target)
    if isinstance(target, Domain) and isinstance(source, Domain):
        if source.parent is target:
            return model.Operation(wanted, span, Conversion.WIDEN, [value])
        if target.parent is source and not isinstance(value, model.Constant):
            return model.Operation(wanted, span, Conversion.WITHIN, [value], target)
    if isinstance(target, Pair) and isinstance(source, Pair):
        return _converted_halves(value, target)
    if isinstance(target, Zone):
        return value if given == as_read(wanted) else None
    if isinstance(target, Collection) and isinstance(source, Collection):
        return _converted_elements(value, source, target)
    return None


def half_of(pair: model.Expr, index: int, span: Span) -> model.Expr:
    assert isinstance(pair.type, Pair)
    return model.Operation(pair.type.halves[index], span, PieceOp.HALF, [pair], index)


def _converted_halves(value: model.Expr, target: Pair) -> model.Expr | None:
    span, type = value.span, as_read(target)
    halves = (
        value.arguments
        if model.is_operation(value, PieceOp.PAIR)
        else [half_of(present(value), n, span) for n in (0, 1)]
    )
    first, second = map(_converted, halves, target.halves)
    if not first or not second:
        return None
    pair = model.Operation(type, span, PieceOp.PAIR, [first, second])
    if not isinstance(value.type, Optional):
        return pair
    is_none = model.Operation(FLAG, span, LogicOp.COMPARE, [value, model.Constant(value.type, span, None)], "==")
    arms: list[model.Expr] = [model.Constant(optional(type), span, None), convert(pair, optional(type))]
    return model.Operation(optional(type), span, LogicOp.IF, [is_none, *arms])


def _converted_elements(value: model.Expr, source: Collection, target: Collection) -> model.Expr | None:
    if source.element == target.element:
        return value
    if source.element is NEVER:
        return model.Constant(as_read(target), value.span, ())
    if is_single(source.element) and join(source.element, target.element) == target.element != NONE != source.element:
        return value
    if model.is_operation(value, ListOp.LIST):
        items = [_converted(item, target.element) for item in value.arguments]
        fitting = [item for item in items if item]
        return model.Operation(as_read(target), value.span, ListOp.LIST, fitting) if all(items) else None
    local = model.Local("each", source.element, value.span)
    element = _converted(value_of(local, value.span), target.element)
    if element is None or isinstance(value.type, Optional):
        return None
    return model.Generator(as_read(target), value.span, element, [model.Clause(local, value)])


def mismatch(value: model.Expr, wanted: Type) -> Faulty:
    message = f"expected {describe(required(wanted) if wanted != NONE else wanted)}, but this is {describe(value.type)}"
    hint = _hint(value.type, wanted)
    return fault(value.span, Code.TYPE, message, _exact_hint(value, required(wanted)) or hint)


def resource_named(value: model.Expr) -> str | None:
    value = model.unconverted(value, Conversion.WIDEN)
    if not isinstance(value, model.Constant) or not isinstance(value.type, Domain):
        return None
    group = value.type.parent or value.type
    return group.members[value.value - 1].name if group.word == "resource" else None


def _exact_hint(value: model.Expr, wanted: Type) -> str | None:
    """One in the author's own words."""
    is_number, general = as_read(wanted) is NUMBER, _hint(value.type, wanted)

    def offering(hint: str, text: str, *, sure: bool = False) -> str:
        return to_write(hint, text, sure=sure, otherwise=general)

    if (name := resource_named(value)) and wanted is BUNDLE:
        return offering(f"say how many, as in `1 {name}`", f"1 {name}")
    if name and is_number:
        return offering(f"what a player has of it reads `me.{name}`, and an amount of it `2 {name}`", f"me.{name}")
    if model.is_operation(value, BundleOp.QUANTITY) and (is_number or wanted is FLAG):
        number, name = value.arguments[0], resource_named(value.arguments[1])
        if isinstance(number, model.Constant) and name and is_number:
            hint = f"write `{number.value}` alone: what a player has, such as `me.{name}`, is a plain number"
            return offering(hint, str(number.value))
        if isinstance(number, model.Constant) and name:
            test = f"me.{name} >= {number.value}"
            return offering(f"to test what the player has, write `{test}`", test)
    if isinstance(value, model.Constant) and value.type is NUMBER:
        if wanted is BUNDLE and value.value == 0:
            return offering("write `nothing`", "nothing", sure=True)
        if wanted is FLAG and value.value in (0, 1):
            # In `if 1`, the number may be what is left of a comparison.
            return offering(f"write `{'yes' if value.value else 'no'}`", "yes" if value.value else "no")
        if isinstance(wanted, Domain) and wanted.word == "player":
            return "a player is not a number: the one in the second seat, for example, is `players[2]`"
    return None


def _hint(given: Type, wanted: Type) -> str:
    if given == NONE:
        return f"only a place declared `{wanted}?` can hold `none`"
    given, wanted = required(given), required(wanted)
    if wanted is BUNDLE and isinstance(given, Domain) and (given.parent or given).word == "resource":
        return "say how many, as in `1 wood`"
    if wanted is BUNDLE and given is NUMBER:
        return "say of what, as in `2 wood`"
    if wanted is BUNDLE and given == Collection(BUNDLE):
        return "this is a choice of bundles: make it a parameter of the action, as in `action trade(b in …)`"
    if as_read(wanted) is NUMBER and isinstance(given, Domain) and (given.parent or given).word == "resource":
        return "a resource is a name; a player's amount of it reads `me.wood` or `me[resource]`"
    if as_read(wanted) is NUMBER and isinstance(given, Domain) and given.word == "board":
        return "a space's number reads `space.number`"
    if as_read(wanted) is NUMBER and (isinstance(given, Collection) or given is BUNDLE):
        return f"`count(…)` gives its {'total' if given is BUNDLE else 'size'}"
    if isinstance(wanted, Collection) and given is NUMBER:
        return "to compare its size, put `count(…)` around the collection"
    if wanted is FLAG:
        return "compare it with something, as in `… > 0` or `… != none`"
    if isinstance(wanted, Domain) and wanted.shape == "track" and given is NUMBER:
        return f"a space of this track reads `{wanted}[3]`"
    if isinstance(wanted, Pair):
        return "a pair is two values in brackets, as in `(a, b)`, in the order of its type"
    if isinstance(given, Pair):
        return "take one half of the pair, with `.first` or `.second`"
    if isinstance(given, Domain) and given.word == "shape" and str(wanted) == "shape":
        return "this game's own `shape` hides the type of pictures: give yours another name"
    if isinstance(wanted, Domain) and wanted.word == "shape":
        return 'a shape is drawn row by row, as in `["X.", "XX"]`'
    if isinstance(wanted, Effect):
        return "an effect is written as a block, after the field's name and a colon"
    if wanted is THRESHOLDS:
        return "name a `thresholds` table whose rows are effects"
    if isinstance(wanted, Domain) and wanted.members:
        return f"write one of its members, such as `{wanted.members[0].name}`"
    return f"write {describe(wanted)} here"

"""Plain English that happens to parse as something else. A type error would miss the point, so it is refused first."""

from dataclasses import replace

from dsl import model
from dsl.check.names import is_declared
from dsl.check.scope import Scope
from dsl.diagnostics import Code, did_you_mean, fault, is_a_slip
from dsl.fixes import Edit, Fix, end_of, start_of, to_write, with_fixes
from dsl.syntax import habits, tree


def refuse_as_collection(node: tree.Expr, scope: Scope) -> None:
    match node:
        case tree.Name(text="player") if not is_declared(node, scope):
            raise fault(node.span, Code.UNKNOWN_NAME, "unknown name `player`", to_write("write `players`", "players"))
        case tree.Chain(operands=(tree.Number(), tree.Number()), operators=("-",)):
            raise fault(node.span, Code.TYPE, "this is a subtraction, not a range", as_a_range(node, scope))
        case tree.Interval(high=tree.Quantity(resource=tree.Name(text="randomly" | "random") as word)):
            hint = to_write("write `at random`", "at random", otherwise="only a `pick` can end with `at random`")
            raise fault(word.span, Code.UNKNOWN_NAME, f"`{word.text}` has no meaning here", hint)


def as_a_range(node: tree.Chain, scope: Scope) -> str:
    """The hint for `1-6`."""
    written = " to ".join(scope.context.report.texts.quote(end.span) for end in node.operands)
    return to_write("write `to` in place of `-`", written, otherwise="a range reads `1 to 6`")


def refuse_top_of(source: tree.Expr) -> None:
    """`draw 1 from top of deck` reads as a mix of resources, which is never a zone."""
    if isinstance(source, tree.Mix) and isinstance(source.size, tree.Name) and source.size.text == "top":
        at, reason = source.span.through(start_of(source.source.span)), "`draw` takes from the top"
        hint = to_write(f"remove `top of`: {reason}", "", at=at, otherwise=reason)
        raise fault(source.span, Code.TYPE, "`top of` has no meaning here", hint)


def refuse_range(node: tree.Interval, scope: Scope) -> None:
    match node:
        case tree.Interval(low=tree.Quantity(amount=tree.Name(text="growing"), resource=tree.Name(text="up"))):
            raise fault(
                node.span, Code.TYPE, "a board of this shape cannot grow", "write `grid` or `hex` before `growing`"
            )
        case tree.Interval(low=tree.Quantity()):
            hint = "a gift to another player reads `lose 2 wood to next(me)`, or `as next(me): gain 2 wood`"
        case tree.Interval(high=tree.Name(text="play" | "act") as word) if not is_declared(word, scope):
            hint = "in a playthrough, such a line reads `expect p1 to move`"
        case _:
            return
    raise fault(node.span, Code.TYPE, "`to` makes a range of numbers here", hint)


def refuse_quantity(node: tree.Quantity, scope: Scope) -> None:
    """`pas ready` reads as an amount of `ready`, and `n > 1 alors:` as a comparison with an amount of `alors`."""
    word, last = node.amount, node.resource
    if isinstance(last, tree.Name) and last.text == "alors" and not is_declared(last, scope):
        line = scope.context.report.texts.line_at(last.span)
        at, reason = replace(last.span, column=len(line[: last.span.column - 1].rstrip()) + 1), "the `:` says it"
        hint = to_write(f"remove it: {reason}", "", at=at, otherwise=reason)
        raise fault(last.span, Code.UNKNOWN_NAME, "`alors` has no meaning here", hint)
    if not isinstance(word, tree.Name) or is_declared(word, scope) or scope.context.is_doubtful(word.text):
        return
    is_foreign = "not" in habits.WORDS.get(word.text.lower(), ())
    if is_foreign or (is_a_slip(word.text, "not") and not isinstance(_value_named(node, scope), model.Resource)):
        hint = to_write(did_you_mean(word.text, ["not"]), "not", otherwise="`not` stands before a condition")
        raise fault(word.span, Code.UNKNOWN_NAME, f"`{word.text}` has no meaning here", hint)


def _value_named(node: tree.Quantity, scope: Scope) -> model.Symbol | None:
    return scope.rules.values.get(node.resource.text) if isinstance(node.resource, tree.Name) else None


def refuse_mix(node: tree.Mix, scope: Scope) -> None:
    """`price of king`."""
    name, owners = node.size, (scope.rules.player, *scope.rules.domains)
    if isinstance(name, tree.Name) and not is_declared(name, scope) and any(name.text in o.fields for o in owners):
        written = f"{scope.context.report.texts.quote(node.source.span)}.{name.text}"
        source = node.source.span
        edits = Edit(node.span.through(start_of(source)), ""), Edit(end_of(source), f".{name.text}")
        example = "a field follows its owner, as in `king.price`"
        hint = with_fixes(f"write `{written}`", Fix(f"Write `{written}`", edits), otherwise=example)
        raise fault(node.span, Code.TYPE, f"`{name.text}` is a field, not a number of resources", hint)

"""Plain English that happens to parse as something else. A type error would miss the point, so it is refused first."""

from dsl.check.names import is_declared
from dsl.check.scope import Scope
from dsl.diagnostics import Code, fault
from dsl.syntax import tree


def refuse_as_collection(node: tree.Expr, scope: Scope) -> None:
    match node:
        case tree.Name(text="player") if not is_declared(node, scope):
            raise fault(node.span, Code.UNKNOWN_NAME, "unknown name `player`", "write `players`")
        case tree.Chain(operands=(tree.Number(), tree.Number()), operators=("-",)):
            raise fault(node.span, Code.TYPE, "this is a subtraction, not a range", "write `to` in place of `-`")
        case tree.Interval(high=tree.Quantity(resource=tree.Name(text="randomly" | "random") as word)):
            raise fault(word.span, Code.UNKNOWN_NAME, f"`{word.text}` has no meaning here", "write `at random`")


def refuse_range(node: tree.Interval, scope: Scope) -> None:
    match node:
        case tree.Interval(low=tree.Quantity()):
            hint = "to give to another player, write `lose 2 wood to next(me)`, or `as next(me): gain 2 wood`"
        case tree.Interval(high=tree.Name(text="play" | "act") as word) if not is_declared(word, scope):
            hint = "in a playthrough, write `expect p1 to move`"
        case _:
            return
    raise fault(node.span, Code.TYPE, "`to` makes a range of numbers here", hint)


def refuse_mix(node: tree.Mix, scope: Scope) -> None:
    """`price of king`."""
    name, owners = node.size, (scope.rules.player, *scope.rules.domains)
    if isinstance(name, tree.Name) and not is_declared(name, scope) and any(name.text in o.fields for o in owners):
        hint = f"write `{scope.context.report.texts.quote(node.source.span)}.{name.text}`"
        raise fault(node.span, Code.TYPE, f"`{name.text}` is a field, not a number of resources", hint)

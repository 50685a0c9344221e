"""Put the earlier layer's value or steps in the place of the word `original`."""

from collections.abc import Sequence
from typing import TypeVar

from dsl.syntax import tree

N = TypeVar("N", bound=tree.Node)

LOOKED_UP = "the number looked up"
"""The local that holds the argument of a thresholds table. No author can write this name."""


def _is_word(node: object) -> bool:
    return isinstance(node, tree.Name) and node.text == "original"


def builds_on_original(node: tree.Node) -> bool:
    return any(_is_word(part) for part in node.walk())


def with_value(node: N, value: tree.Expr, names: Sequence[tree.Name] = ()) -> N:
    def substitute(part: tree.Node) -> tree.Node | None:
        return tree.EarlierValue(span=part.span, names=tuple(names), value=value) if _is_word(part) else None

    return node.rewritten(substitute)


def with_steps(
    node: N, word: tree.StepsWord, old: tree.Routine | tree.Trigger | tree.FieldBlock, names: Sequence[tree.Name]
) -> N:
    def substitute(part: tree.Node) -> tree.Node | None:
        if not _is_word(part):
            return None
        return tree.EarlierSteps(
            span=part.span, word=word, names=tuple(names), body=old.body, description=old.description
        )

    return node.rewritten(substitute)


def resolved(new: N, old: tree.Node) -> N:
    """A replacing declaration, with `original` standing for the one that it replaces."""
    if not builds_on_original(new):
        return new
    match old:
        case tree.Define():
            return with_value(new, old.value, [parameter.name for parameter in old.parameters])
        case tree.Routine():
            return with_steps(new, old.word, old, [parameter.name for parameter in old.parameters])
        case tree.Trigger():
            return with_steps(new, "trigger", old, old.targets[0].names)
        case tree.Option(default=value) | tree.Invariant(condition=value) | tree.Storage(value=value) if value:
            return with_value(new, value)
        case tree.Teams(key=value) if value:
            return with_value(new, value)
        case tree.Rank():
            return with_value(new, old.keys[0])
        case tree.Thresholds():
            return _with_table(new, old)
    return new


def _with_table(new: N, old: tree.Thresholds) -> N:
    earlier, depth = old, 1
    while earlier.original:
        earlier, depth = earlier.original, depth + 1
    hidden = f"{old.name.text} (original {depth})"

    def substitute(part: tree.Node) -> tree.Node | None:
        if not _is_word(part):
            return None
        callee, argument = (tree.Name(span=part.span, text=text) for text in (hidden, LOOKED_UP))
        return tree.Call(span=part.span, callee=callee, arguments=(argument,))

    renamed = old.updated({"name": old.name.updated({"text": hidden})})
    return new.rewritten(substitute).updated({"original": renamed})


def resolved_field(new: N, old: tree.Member, declared: tree.Field | tree.Storage | None) -> N:
    """A member's field, with `original` standing for what the member had, or else the kind's default."""
    if declared is None or not builds_on_original(new):
        return new
    own = (p for p in old.parts if not isinstance(p, tree.Trigger) and p.name.text == declared.name.text)
    earlier = next(own, None)
    if isinstance(earlier, tree.FieldBlock):
        return with_steps(new, "effect", earlier, earlier.names)
    value = earlier.value if earlier else declared.default if isinstance(declared, tree.Field) else declared.value
    names = [parameter.name for parameter in declared.parameters] if isinstance(declared, tree.Field) else []
    return with_value(new, value, names) if value else new

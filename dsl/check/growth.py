"""Check what is declared on a growing board."""

from dsl import model
from dsl.check.scope import Context
from dsl.check.symbols import Declared
from dsl.diagnostics import Code
from dsl.syntax import tree
from dsl.types import Domain, Type


def check_growing(declared: Declared, context: Context) -> None:
    """Only the spaces in use have room in the state, and everyone sees which those are."""

    def refuse(node: tree.Node, board: Type | None, what: str, hint: str) -> None:
        context.report.add(node.span, Code.MISPLACED, f"`{board}` grows, so it cannot {what}", hint)

    for board, node in declared.kinds:
        if board.grows and board.is_for_each_player:
            refuse(node.name, board, "be a board for each player", "give it a fixed size, as in `grid 9 by 9`")
    for field, written in declared.fields:
        if field.owner.grows:
            refuse(written.name, field.owner, "have a field", "make it a `var`, or a `define` that takes a space")
    for storage, part in declared.storages:
        for key, index in zip(reversed(storage.keys), reversed(part.indexes), strict=False):
            if isinstance(key, Domain) and key.grows and not key.is_for_each_player:
                refuse(index, key, "be an index", f"declare a var inside `board {key}`")
        if not storage.owner or not storage.owner.grows:
            continue
        if storage.is_zone:
            refuse(part.name, storage.owner, "have a zone", "keep a count or a top piece in a `var`")
        elif storage.secrecy != "public":
            hint = "keep the secret with what lies there, in a var of that kind"
            refuse(part.name, storage.owner, "have a secret var", hint)
        elif part.value and storage.initial and any(_is_this(value) for value in storage.initial.walk()):
            refuse(part.value, storage.owner, "start with another value on each space", "write a value without `this`")


def _is_this(value: model.Expr) -> bool:
    return isinstance(value, model.LocalValue) and value.local.word == "member"

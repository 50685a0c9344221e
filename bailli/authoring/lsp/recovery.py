"""Check what the checker skipped after an error, so that the names in it can still be followed and completed.

`bailli check` stops at a misspelt trigger or a call with too many arguments, so that one mistake gives one error.
"""

from dsl.check.annotations import action_parameters
from dsl.check.expressions import check
from dsl.check.scope import NameRecord, Scope
from dsl.check.statements import check_block
from dsl.syntax import tree
from dsl.types import UNKNOWN


def check_skipped(node: tree.Node, outer: Scope, record: NameRecord) -> None:
    """Add to the record. The context of `outer` must write to that record, and to a report that nobody reads."""
    around = record.scopes.get(node.span, outer)
    scope = Scope(outer.context, dict(around.locals), this=around.this)
    skipped = [child for child in node.children() if not _was_checked(child, record)]
    for name in _untyped_parameters(node):
        if name.span not in record.locals:
            scope.declare(name, UNKNOWN, "parameter")
    for child in skipped:
        scope.note_at(child)
        if isinstance(child, tree.Parameter):
            action_parameters([child], scope)
        # A name on its own need not be a value: it may be a field's or an action's.
        elif isinstance(child, tree.Expr) and not isinstance(child, tree.Name):
            check(child, scope)
    check_block([child for child in skipped if isinstance(child, tree.Statement)], scope)
    for child in node.children():
        check_skipped(child, scope, record)


def _was_checked(node: tree.Node, record: NameRecord) -> bool:
    return any(part.span in places for part in node.walk() for places in (record.scopes, record.uses, record.locals))


def _untyped_parameters(node: tree.Node) -> list[tree.Name]:
    """These take their types from another declaration, which the checker may not have found."""
    if isinstance(node, tree.Trigger):
        return [name for target in node.targets for name in target.names]
    return list(node.names) if isinstance(node, tree.FieldBlock) else []

"""What a piece of the tree says, whatever its place, layout and comments."""

from dsl.syntax import tree


def meaning(node: tree.Node) -> object:
    """Equal for nodes that say the same."""
    match node:
        case tree.Name():
            return node.text
        case tree.FieldValue():
            return meaning(node.value)
        case tree.FieldBlock(body=(tree.Nothing(),), description=()):
            return "nothing"
        case tree.Chain() if _is_plain_bundle(node):
            return sorted(repr(meaning(operand)) for operand in node.operands)
    return type(node).__name__, [_plain(value) for key, value in node.__dict__.items() if key != "span"]


def _is_plain_bundle(node: tree.Chain) -> bool:
    return set(node.operators) == {"+"} and all(isinstance(operand, tree.Quantity) for operand in node.operands)


def _plain(value: object) -> object:
    if isinstance(value, tree.Node):
        return meaning(value)
    return [_plain(item) for item in value] if isinstance(value, tuple) else value

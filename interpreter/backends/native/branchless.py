"""Find the branches that are cheaper to do without: which way a test of the state goes is hard to predict."""

from interpreter.backends.native.expressions import is_cheap
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir

_MOST_STATEMENTS = 40
_FEWEST_TESTS = 3


def straight_tail(block: ir.Block) -> int:
    """Where the cheap tests begin that only decide whether the block's last statement, an offer, runs."""
    body = block.body
    if not body or not isinstance(body[-1], ir.Offer) or not all(map(is_cheap, body[-1].words)):
        return len(body)
    # A search has already branched on what it found, so a test of that costs nothing more.
    searches = [statement for statement in ir.walk(body) if isinstance(statement, ir.For)]
    found = {variable for statement in ir.walk([*searches]) for variable in statement.assigned()}
    start = len(body) - 1
    while (
        start
        and isinstance(test := body[start - 1], ir.If)
        and ir.only_exits(test, block.label)
        and is_cheap(test.value)
        and found.isdisjoint(test.value.variables())
    ):
        start -= 1
    return start


def only_selects(block: ir.Block) -> bool:
    """Whether it is a short row of cheap tests that only picks a value, as an unrolled `first` is."""
    inside = ir.walk([block])
    labels = {statement.label for statement in inside if isinstance(statement, ir.Block)}

    def is_simple(statement: ir.Statement) -> bool:
        if isinstance(statement, ir.Block | ir.Exit):
            return statement.label in labels
        is_list = isinstance(statement, ir.Set) and statement.variable.op is x.Op.LIST
        return isinstance(statement, ir.Set | ir.If) and not is_list and is_cheap(statement.value)

    tests = sum(isinstance(statement, ir.If) for statement in inside)
    return tests >= _FEWEST_TESTS and len(inside) <= _MOST_STATEMENTS and all(map(is_simple, inside))


def only_notes(test: ir.If) -> bool:
    """Whether it only adds to lists, or overwrites the element that it has tested, as a search through a board does."""

    def is_note(statement: ir.Statement) -> bool:
        if isinstance(statement, ir.Overwrite) and x.shape(test.value) != x.shape(
            x.at(statement.list, statement.index)
        ):
            return False
        return isinstance(statement, ir.Append) and is_cheap(statement.value)

    return bool(test.then) and not test.otherwise and all(map(is_note, test.then))

"""The wording of faults that a constant and a running game have in common.

`{}` stands for the offending value, which only the one who evaluates knows.
"""

from dsl import limits, model
from dsl.operations import BoardOp, ListOp
from dsl.types import Bounded, Domain

OVERFLOW = f"gives {{}}, but numbers go from {limits.SMALLEST_NUMBER} to {limits.LARGEST_NUMBER}"
DIVISION = "divides by zero"
IS_NONE = "is `none`, but a value is needed here"
LARGE_REGION = f"reaches more than the limit of {limits.REGION_VALUES:,} values"
LARGE_REGION_HINT = "let each value lead to fewer others"
NEGATIVE_AMOUNT = "gives the amount {}, but an amount is never negative"
NOTHING_TO_COMPARE = "has nothing to compare: its collection is empty"


def is_none(needed: model.Expr) -> str:
    """For a `present` operation. A space that is looked up by its number is `none` only off the board."""
    board, value = needed.type, needed.operands()[0]
    if isinstance(board, Domain) and board.shape and isinstance(value, model.Operation):
        if value.name == BoardOp.CELL:
            return f"is off the board `{board}`"
        if value.name == ListOp.ITEM and isinstance(value.arguments[0], model.Every):
            return f"is beyond the ends of `{board}`"
    return IS_NONE


def outside(type: Bounded | Domain, low: int, high: int) -> str:
    if isinstance(type, Domain):
        return f"is not a member of `{type.name}`"
    return f"gives {{}}, which is outside {low} to {high}"


def below_rows(table: str, lowest: int) -> str:
    return f"looks up {{}}, but the rows of `{table}` start at {lowest}"


def of_literal(problem: str, number: str) -> str:
    """For a plain number, which need not be told what it gives."""
    return problem.replace("gives {}, which", number).replace("{}", number)

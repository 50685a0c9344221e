"""The wording of faults that a constant and a running game have in common.

`{}` stands for the offending value, which only the one who evaluates knows.
"""

from dsl import limits

OVERFLOW = f"gives {{}}, but numbers go from {limits.SMALLEST_NUMBER} to {limits.LARGEST_NUMBER}"
DIVISION = "divides by zero"
IS_NONE = "is `none`, but a value is needed here"
NEGATIVE_AMOUNT = "gives the amount {}, but an amount is never negative"
NOTHING_TO_COMPARE = "has nothing to compare: its collection is empty"


def outside(low: int, high: int) -> str:
    return f"gives {{}}, which is outside {low} to {high}"


def not_in_group(group: str) -> str:
    return f"is not a member of `{group}`"


def below_rows(table: str, lowest: int) -> str:
    return f"looks up {{}}, but the rows of `{table}` start at {lowest}"


def of_literal(problem: str, number: str) -> str:
    """For a plain number, which need not be told what it gives."""
    return problem.replace("gives {}, which", number).replace("{}", number)

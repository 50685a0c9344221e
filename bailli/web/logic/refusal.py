"""How a table says no."""

from enum import Enum, auto


class Problem(Enum):
    INVALID = auto()
    FORBIDDEN = auto()
    NOT_FOUND = auto()
    CONFLICT = auto()
    TOO_MANY = auto()
    DAMAGED = auto()


class Refusal(Exception):
    """`reason` is a sentence for the page to show."""

    def __init__(self, problem: Problem, reason: str) -> None:
        super().__init__(reason)
        self.problem, self.reason = problem, reason

"""The operations of a checked game: operators, conversions, and what the built-in functions come to.

The constant evaluator and the lowering dispatch on the family first, then cover each of its members.
"""

import operator
from collections.abc import Callable
from enum import StrEnum, auto
from typing import Any, Literal

Sign = Literal["+", "-", "*", "/", "%"]
Comparison = Literal["==", "!=", "<", "<=", ">", ">="]

ARITHMETIC: dict[Sign, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}
COMPARISONS: dict[Comparison, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPPOSITES: dict[Comparison, Comparison] = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Conversion(StrEnum):
    """Gives its one argument another type."""

    PRESENT = auto()  # fails on `none`
    WIDEN = auto()
    WITHIN = auto()  # detail: the range or the group outside which it fails


class LogicOp(StrEnum):
    """Evaluates no more of its arguments than it needs."""

    AND = auto()
    OR = auto()
    NOT = auto()
    ANY = auto()
    ALL = auto()
    IF = auto()
    COMPARE = auto()  # detail: a `Comparison`


class ScalarOp(StrEnum):
    """Takes and gives single integers: numbers, players or members."""

    ARITHMETIC = auto()  # detail: the `Sign` before each argument after the first
    NEGATE = auto()
    ABS = auto()
    LEAST = auto()
    GREATEST = auto()
    ORDINAL = auto()
    NEXT = auto()
    PREVIOUS = auto()
    NEXT_PLAYER = auto()
    PREVIOUS_PLAYER = auto()


class ListOp(StrEnum):
    INTERVAL = auto()
    LIST = auto()
    CONCATENATE = auto()
    PLAYERS_FROM = auto()
    REVERSED = auto()
    SORTED = auto()
    SUBSETS = auto()  # `1 to 3 of hand`
    LENGTH = auto()
    ITEM = auto()
    CONTAINS = auto()
    POSITION = auto()
    FIRST = auto()
    BEST = auto()
    SUM = auto()
    MIN = auto()
    MAX = auto()


class BundleOp(StrEnum):
    QUANTITY = auto()  # `2 wood`
    SCALE = auto()
    COMBINE = auto()  # detail: as for ARITHMETIC
    AMOUNT = auto()  # of one resource
    TOTAL = auto()  # of all its resources
    GATHER = auto()  # the sum of a collection of bundles
    MIX = auto()  # `1 to 3 of cube`


class BoardOp(StrEnum):
    """A question that `Board` answers. The first argument is a space, except for CELL."""

    CELL = auto()  # detail: the board
    COLUMN = auto()
    ROW = auto()
    SHIFT = auto()
    RAY = auto()
    LINES = auto()
    NEIGHBOURS = auto()
    TOUCHING = auto()
    DISTANCE = auto()
    ONWARD = auto()
    ACROSS = auto()


class PathOp(StrEnum):
    """A search. The detail is the board of the spaces that it goes through, except for SPREAD."""

    SPREAD = auto()  # a generator, which gives what a value leads to, over a list of one value: the start
    REGION = auto()
    GROUPS = auto()
    CONNECTED = auto()  # two ends, then links or sides
    LONGEST_TRAIL = auto()  # a generator of each space's weight, then where a trail must stop


class BesideOp(StrEnum):
    """Gives the spaces of another board that lie beside a space. Its type tells which board that is."""

    SIDES = auto()
    CORNERS = auto()
    CELLS = auto()
    ENDS = auto()


class PieceOp(StrEnum):
    PAIR = auto()
    HALF = auto()  # detail: 0 or 1
    TURNED = auto()
    AREA = auto()  # of a shape
    PLACEMENTS = auto()  # detail: the board, and a `Manner`


class StateOp(StrEnum):
    """Reads the state, so it is never worked out at load."""

    HOLDING = auto()  # a player's amount of a resource
    CAN = auto()  # detail: the action
    CHOSE = auto()  # detail: the action's name
    REPETITIONS = auto()


Op = Conversion | LogicOp | ScalarOp | ListOp | BundleOp | BoardOp | BesideOp | PathOp | PieceOp | StateOp

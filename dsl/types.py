"""The types of values."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, cast

from dsl.source import Span
from dsl.syntax.tree import LINK_ENDS, ShapeWord

if TYPE_CHECKING:
    from dsl.model import Expr, Field, Local, Member, Storage


class Type:
    pass


@dataclass(frozen=True)
class Simple(Type):
    name: str

    def __str__(self) -> str:
        return self.name


NUMBER = Simple("number")
FLAG = Simple("flag")
BUNDLE = Simple("bundle")
THRESHOLDS = Simple("thresholds")
NEVER = Simple("nothing at all")  # what an empty list holds
UNKNOWN = Simple("unknown")  # after an error; it fits anywhere, so that one mistake gives one diagnostic


@dataclass(eq=False)
class Bounded(Type):
    """`1 to 6`. Only declarations have this type; what is read from them is a number."""

    low: Expr
    high: Expr
    span: Span

    def __str__(self) -> str:
        return "number"


@dataclass(eq=False)
class Domain(Type):
    """A type with listed members, which are numbered from 1: players, an enum, resources, a kind or a board.

    A resource group keeps the numbers that its members have among all resources, its `parent`.
    """

    name: str
    word: Literal["player", "resource", "group", "enum", "kind", "board", "shape"]
    span: Span
    members: list[Member] = field(default_factory=list)
    fields: dict[str, Field | Storage] = field(default_factory=dict)
    parent: Domain | None = None
    shape: ShapeWord | None = None
    sizes: list[Expr] = field(default_factory=list)
    this: Local | None = None
    base: Domain | None = None  # the board whose sides, corners or links these are
    outlines: dict[str, Domain] = field(default_factory=dict)  # the boards of its "sides" and "corners"
    grows: bool = False
    is_for_each_player: bool = False
    own_parts: list[Storage] = field(default_factory=list)  # its vars and zones, if each player has their own

    @property
    def is_grid(self) -> bool:
        return self.shape in ("grid", "hex", "hexagon")

    @property
    def is_outline(self) -> bool:
        return self.shape in ("sides", "corners")

    @property
    def ends(self) -> Domain | None:
        """The board on which its spaces end, if they are links or sides."""
        if self.shape == "sides" and self.base:
            return self.base.outlines.get("corners")
        return self.base if self.shape == "links" else None

    @property
    def end_fields(self) -> list[Field]:
        return [cast("Field", self.fields[name]) for name in LINK_ENDS if self.shape == "links"]

    @property
    def is_listed(self) -> bool:
        """Whether the rules declare its members one by one."""
        return self.this is not None and self.shape in (None, "graph", "links")

    def __str__(self) -> str:
        return self.name

    __repr__ = __str__


@dataclass(frozen=True)
class Optional(Type):
    inner: Type

    def __str__(self) -> str:
        return f"{self.inner}?"


NONE = Optional(NEVER)


@dataclass(frozen=True)
class Collection(Type):
    element: Type

    def __str__(self) -> str:
        return f"list of {self.element}"


@dataclass(frozen=True)
class Zone(Collection):
    def __str__(self) -> str:
        return f"zone of {self.element}"


@dataclass(frozen=True)
class ListArgument(Collection):
    """A list in a move. Its words are its size, its elements, and zeros up to `most` of them."""

    most: int = 0


@dataclass(frozen=True)
class Pair(Type):
    """Two single values, neither of them `none`."""

    first: Type
    second: Type

    @property
    def halves(self) -> tuple[Type, Type]:
        return self.first, self.second

    def __str__(self) -> str:
        return f"({self.first}, {self.second})"


@dataclass(frozen=True)
class Effect(Type):
    parameters: tuple[Type, ...] = ()

    def __str__(self) -> str:
        return "effect"


def optional(type: Type) -> Type:
    return type if isinstance(type, Optional) or type is UNKNOWN else Optional(type)


def required(type: Type) -> Type:
    return type.inner if isinstance(type, Optional) else type


def as_read(type: Type) -> Type:
    """The type of a value read from a place declared with `type`."""
    if isinstance(type, Optional):
        return Optional(as_read(type.inner))
    if isinstance(type, Collection):
        return type.__class__(as_read(type.element))
    if isinstance(type, Pair):
        return Pair(as_read(type.first), as_read(type.second))
    return NUMBER if isinstance(type, Bounded) else type


def is_multiword(type: Type) -> bool:
    """Whether its values are tuples of integers, all of one length. `Layout` knows that length."""
    return type is BUNDLE or isinstance(type, Pair)


def is_single(type: Type) -> bool:
    """Whether one integer holds a value of this type."""
    inner = required(type)
    return not is_multiword(inner) and not isinstance(inner, Collection)


def is_runnable(type: Type) -> bool:
    if isinstance(type, Collection):
        return is_runnable(type.element)
    return required(type) is THRESHOLDS or isinstance(required(type), Effect)


def shape_of(type: Type) -> ShapeWord | None:
    """Of the board, if its values are spaces."""
    inner = required(type)
    return inner.shape if isinstance(inner, Domain) else None


def kind_of(type: Type) -> Domain | None:
    """The kind, if its values are the members of one."""
    inner = required(type)
    return inner if isinstance(inner, Domain) and inner.word == "kind" else None


def grows(type: Type | None) -> bool:
    """Whether its values are the spaces of a growing board."""
    inner = type and required(type)
    return isinstance(inner, Domain) and inner.grows


def item_type(type: Type) -> Type:
    """For a value that may be one thing or a collection of them."""
    return type.element if isinstance(type, Collection) else type


def element_of(type: Type) -> Type:
    return type.element if isinstance(type, Collection) else UNKNOWN


def describe(type: Type) -> str:
    """A type as it reads in a sentence."""
    if type == NONE:
        return "`none`"
    if isinstance(type, Optional):
        return f"{describe(type.inner)} or `none`"
    if isinstance(type, Collection):
        noun = "zone" if isinstance(type, Zone) else "collection"
        return "an empty list" if type.element is NEVER else f"a {noun} of `{type.element}`"
    if isinstance(type, Pair):
        return f"a pair `{type}`"
    if isinstance(type, Domain) and type.word == "board":
        return f"a space of `{type}`"
    if isinstance(type, Domain) and type.word not in ("player", "resource", "shape"):
        return f"a member of `{type}`"
    names: dict[Type, str] = {FLAG: "a condition (yes or no)", THRESHOLDS: "a thresholds table"}
    return names.get(type, "an effect" if isinstance(type, Effect) else f"a {type}")

"""What every node of a syntax tree is: frozen, with named fields and a span."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn, Self, dataclass_transform

from dsl.source import Span

_REQUIRED: Any = object()


# As dataclasses or pydantic models, the hundred classes would take a quarter of a short command's time to define.
@dataclass_transform(kw_only_default=True, frozen_default=True)
class _Record:
    defaults: ClassVar[dict[str, Any]] = {}  # for all the fields, in order

    def __init_subclass__(cls) -> None:
        cls.defaults = cls.defaults | {name: vars(cls).get(name, _REQUIRED) for name in inspect.get_annotations(cls)}

    def __init__(self, **fields: Any) -> None:
        values = self.defaults | fields
        assert len(values) == len(self.defaults) and not any(value is _REQUIRED for value in values.values()), fields
        object.__setattr__(self, "__dict__", values)

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> NoReturn:
            raise AttributeError("a node never changes")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def updated(self, fields: Mapping[str, Any]) -> Self:
        twin = object.__new__(type(self))
        object.__setattr__(twin, "__dict__", {**vars(self), **fields})
        return twin


class Node(_Record):
    span: Span

    if TYPE_CHECKING:
        # Lets mypy see that `node and …` never gives the node.
        def __bool__(self) -> Literal[True]: ...

    def children(self) -> list[Node]:
        found = []
        for value in self.__dict__.values():
            if isinstance(value, Node):
                found.append(value)
            elif value and isinstance(value, tuple):
                found += [item for item in value if isinstance(item, Node)]
        return found

    def walk(self) -> Iterator[Node]:
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children()[::-1]

    def rewritten(self, substitute: Callable[[Node], Node | None]) -> Self:
        """A copy in which each node below that `substitute` answers for is swapped, and not looked into."""

        def visit(value: object) -> object:
            if isinstance(value, Node):
                return substitute(value) or value.rewritten(substitute)
            return tuple(map(visit, value)) if isinstance(value, tuple) else value

        return self.updated({key: visit(value) for key, value in self.__dict__.items()})

    def to_json(self, *, spans: bool = True) -> dict[str, Any]:
        def plain(value: object) -> object:
            if isinstance(value, Node):
                return value.to_json(spans=spans)
            if isinstance(value, Span):
                return [value.file, value.line, value.column, value.end_line, value.end_column]
            return [plain(item) for item in value] if isinstance(value, tuple) else value

        fields = {key: plain(value) for key, value in self.__dict__.items() if spans or key != "span"}
        return {"node": type(self).__name__, **fields}

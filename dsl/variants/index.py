"""What a variant can name: how each declaration is told from the others, and how it is called."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from dsl.syntax import tree

Key = tuple[str, str]
"""A namespace and a name in it."""


def one_name_each(declarations: Iterable[tree.Declaration]) -> Iterator[tree.Declaration]:
    """Split the lines that declare several things, so that a variant can touch one of them."""
    for node in declarations:
        if isinstance(node, tree.Resources) and not node.group:
            yield from (node.updated({"names": (name,)}) for name in node.names)
        elif isinstance(node, tree.PlayerState):
            yield from (tree.PlayerState(span=part.span, parts=(part,)) for part in node.parts)
            yield from node.boards
        elif isinstance(node, tree.Link):
            for index, both_ways in enumerate(node.both_ways):
                yield tree.Link(span=node.span, spaces=node.spaces[index : index + 2], both_ways=(both_ways,))
        elif isinstance(node, tree.Trigger):
            yield from (node.updated({"targets": (target,)}) for target in node.targets)
        elif isinstance(node, tree.Replace):
            yield from (tree.Replace(span=node.span, part=part) for part in one_name_each([node.part]))
        else:
            yield node


def identify(node: tree.Declaration) -> tuple[str, Key] | None:
    """The word that a declaration goes by, and its key. Triggers, links and labels have no key of their own."""
    match node:
        case tree.Routine(word="setup" | "play" | "scoring"):
            return node.word, (node.word, "")
        case tree.Routine():
            return node.word, ("routine", node.name.text)
        case tree.Rank():
            return "rank", ("rank", "")
        case tree.Teams() | tree.Repetitions():
            return (word := type(node).__name__.lower()), (word, "")
        case tree.Players():
            return "players", ("players", "")
        case tree.Invariant():
            return "invariant", ("invariant", node.title.text)
        case tree.PlayerState():
            return node.parts[0].word, ("player", node.parts[0].name.text)
        case tree.Resources():
            return "resource", ("value", (node.group or node.names[0]).text)
        case tree.Storage():
            return node.word, ("value", node.name.text)
        case tree.Kind():
            return "board" if node.shape else "kind", ("value", node.name.text)
        case tree.Member():
            return node.kind.text, ("value", node.name.text)
        case tree.Strategy():
            return "strategy", ("strategy", node.name.text)
        case tree.Automa() | tree.Option() | tree.Enum() | tree.Define() | tree.Thresholds():
            return type(node).__name__.lower(), ("value", node.name.text)
        case tree.Trigger() | tree.Link() | tree.Labels() | tree.Looks():
            return None
        case tree.Header() | tree.Include() | tree.Sheet() | tree.Family() | tree.Broken() | tree.BaseEdit():
            return None
    assert_never(node)


def keys_for(word: str, name: str) -> list[Key]:
    """Where to look for what a variant calls `word name`."""
    if word in ("setup", "play", "scoring", "rank", "players"):
        return [(word, "")]
    if word in ("teams", "repetitions"):
        return [(word, ""), ("value", name)]  # a kind may have that name
    if word == "strategy":
        return [(word, name), ("value", name)]
    if word in ("action", "procedure", "phase"):
        return [("routine", name)]
    if word in ("var", "zone"):
        return [("value", name), ("player", name)]
    return [("invariant" if word == "invariant" else "value", name)]


def names_in(node: tree.Declaration) -> list[str]:
    """All the names that go when a declaration does."""
    found = identify(node)
    names = [found[1][1]] if found else []
    if isinstance(node, tree.Resources | tree.Enum):
        names += [name.text for name in node.names]
    if isinstance(node, tree.Kind):
        names += [part.name.text for part in node.parts]
    return names

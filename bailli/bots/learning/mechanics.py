"""A digest of how a game plays, which no text, look, comment or layout changes. A trained bot is for one digest."""

import functools
import hashlib
import json
from collections.abc import Sequence

from bailli.core.inner_game import InnerGame
from dsl import model
from dsl.syntax import tree

_NO_RULES = (tree.Header, tree.Labels, tree.Looks, tree.Invariant, tree.Include, tree.Sheet)


def mechanics(game: InnerGame) -> str:
    """The options count, and the number of players does not."""
    return _digest([of_rules(game.rules), game.written_options])


def of_strategy(game: InnerGame, name: str) -> str:
    strategies = (node for node in game.rules.declarations if isinstance(node, tree.Strategy))
    return _digest([_plain(node) for node in strategies if node.name.text == name])


@functools.lru_cache(maxsize=32)
def of_rules(rules: model.Rules) -> list[str]:
    """A strategy is a rule only if an automa plays it."""
    played = {automa.strategy.name for automa in rules.automas}
    kept = (
        node
        for node in rules.declarations
        if not isinstance(node, _NO_RULES) and not (isinstance(node, tree.Strategy) and node.name.text not in played)
    )
    return sorted(_digest(_plain(node)) for declaration in kept for node in _one_by_one(declaration))


def _one_by_one(node: tree.Node) -> Sequence[tree.Node]:
    """What one declaration lists could as well be declared in several, and a member's fields in any order."""
    match node:
        case tree.Resources(group=None):
            return [node.updated({"names": (name,)}) for name in node.names]
        case tree.PlayerState():
            parts = [node.updated({"parts": (part,), "boards": ()}) for part in node.parts]
            return parts + [node.updated({"parts": (), "boards": (board,)}) for board in node.boards]
        case tree.Member() | tree.Family():
            in_order = sorted(node.parts, key=lambda part: "" if isinstance(part, tree.Trigger) else part.name.text)
            return [node.updated({"parts": tuple(in_order)})]
    return [node]


def _plain(value: object) -> object:
    """Users' files hold digests of this, so what is empty is left out: a node may then gain a field."""
    match value:
        case tree.Picture():
            return [row.text for row in value.rows]
        case tree.Text() | tree.Say():
            return None
        case tree.Name():
            return value.text
        case tree.Node():
            fields = {key: _plain(own) for key, own in value.__dict__.items() if key != "span"}
            return {"": type(value).__name__} | {key: own for key, own in fields.items() if own}
        case tuple() | list():
            return [own for own in map(_plain, value) if own is not None]
    return value if isinstance(value, int | str | None) else None


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]

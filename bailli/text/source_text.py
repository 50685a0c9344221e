"""Give back the author's own words for a piece of the tree."""

import re
from collections.abc import Iterator, Sequence
from typing import assert_never

from dsl import model
from dsl.source import Span, Texts
from dsl.syntax import tree

_TEXT_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*"|“[^”]*”|«[^»]*»)|#.*')
_CHAINS = {"or": 1, "and": 2, "+": 6, "-": 6, "*": 8, "/": 8, "%": 8}
_TIGHTEST = 10


def block(nodes: Sequence[tree.Node], texts: Texts) -> list[str]:
    """The lines of neighbouring nodes, comments included, moved to the margin."""
    return _at_margin(nodes[0].span.through(nodes[-1].span), texts)


def _at_margin(span: Span, texts: Texts) -> list[str]:
    opening = texts.line_at(span)
    margin = opening[: len(opening) - len(opening.lstrip())]
    return [line.removeprefix(margin).rstrip() for line in texts.lines(span)]


def without_comments(lines: Sequence[str]) -> list[str]:
    bare = (_TEXT_OR_COMMENT.sub(lambda found: found[1] or "", line).rstrip() for line in lines)
    return [line for line in bare if line]


def one_line(node: tree.Node, texts: Texts) -> str:
    text = " ".join(line.strip() for line in without_comments(texts.lines(node.span)))
    # A node's span leaves out the brackets around it, which only a generator needs.
    return f"({text})" if isinstance(node, tree.Generator) else text


def spelt_out(node: tree.Node, texts: Texts) -> str:
    """On one line, with `original` replaced by the value that it stands for, through every layer."""
    if isinstance(node, tree.EarlierValue):
        return spelt_out(node.value, texts)
    values = _earlier_values(node, texts)
    return re.sub(r"\boriginal\b", lambda word: next(values, word[0]), one_line(node, texts))


def _earlier_values(node: tree.Node, texts: Texts) -> Iterator[str]:
    """What each `original` stands for, in brackets where it would otherwise come apart."""
    for place, part in enumerate(node.children()):
        if not isinstance(part, tree.EarlierValue):
            yield from _earlier_values(part, texts)
            continue
        text, inner = spelt_out(part, texts), _tightness(part)
        outer = _tightness(node) if isinstance(node, tree.Expr) else _TIGHTEST
        if outer == _TIGHTEST:
            is_loose = place == 0 and isinstance(node, tree.Attribute | tree.Index | tree.Call) and inner < outer
        else:
            is_loose = inner < outer or (inner == outer and not (place == 0 and isinstance(node, tree.Chain)))
        yield f"({text})" if is_loose else text


def _tightness(node: tree.Expr) -> int:
    """Its level in the grammar, from 0 for the loosest."""
    match node:
        case tree.EarlierValue():
            return _tightness(node.value)
        case tree.Conditional():
            return 0
        case tree.Chain():
            return _CHAINS[node.operators[0]]
        case tree.Unary():
            return 3 if node.operator == "not" else 9
        case tree.Compare():
            return 4
        case tree.Interval() | tree.PlayersFrom():
            return 5
        case tree.Quantity() | tree.Mix():
            return 7
        case tree.Name() | tree.Number() | tree.ListOf() | tree.Generator() | tree.EarlierSteps():
            return _TIGHTEST
        case tree.Attribute() | tree.Index() | tree.Call() | tree.PairOf() | tree.Picture():
            return _TIGHTEST
    assert_never(node)


def steps_spelt_out(node: tree.Node, texts: Texts) -> list[str]:
    """Its lines, with a `do original` of its own replaced by the steps. An action's would bring back a head."""
    earlier = node.calls[0] if isinstance(node, tree.Do) and len(node.calls) == 1 else None
    if isinstance(earlier, tree.EarlierSteps) and earlier.word != "action":
        return [line for step in earlier.body for line in steps_spelt_out(step, texts)]
    return without_comments(block([node], texts))


def members_in_order(rules: model.Rules) -> list[tree.Member]:
    """Kind by kind, in the order of the game, where `before` and `after` have had their say."""
    nodes = {node.name.text: node for node in rules.declarations if isinstance(node, tree.Member)}
    names = dict.fromkeys(member.copy_of or member.name for domain in rules.domains for member in domain.members)
    return [nodes[name] for name in names if name in nodes]

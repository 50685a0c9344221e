"""The small changes that `test --mutate` makes to a game, as edits to its tree."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from bailli.testing import data
from dsl import model
from dsl.sheets.contents import Contents
from dsl.sheets.titles import Own, Titles
from dsl.source import Span, Texts
from dsl.spellings import Spellings
from dsl.syntax import tree
from dsl.types import Bounded, required
from interpreter.lowering.reporting import outermost

_NEIGHBOURS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "in": "not in", "not in": "in"}


class Edit(NamedTuple):
    """New values for the fields of one node."""

    node: type[tree.Node]
    span: Span
    fields: Mapping[str, object]


@dataclass(frozen=True)
class Change:
    """`around` has the spans of what holds it, the nearest first. `fallback` is tried if it makes the rules invalid."""

    span: Span
    words: str
    edits: tuple[Edit, ...]
    text: str = ""
    around: tuple[Span, ...] = ()
    fallback: "Change | None" = None

    def to_json(self) -> dict[str, object]:
        span = self.span
        return {"file": span.file, "line": span.line, "column": span.column, "change": self.words, "text": self.text}


def changes_in(rules: model.Rules) -> Iterator[Change]:
    """One for each number and each comparison that can alter play. Some come more than once."""
    in_play = _spans_in_play(rules)

    def below(node: tree.Node, holders: tuple[tree.Node, ...], counts: bool) -> Iterator[Change]:
        if isinstance(node, tree.Text | tree.Labels | tree.Looks):
            return
        counts = counts or (isinstance(node, tree.BaseExpr) and node.span in in_play)
        for ways in _ways(node, holders[0] if holders else None, counts, rules.texts):
            text, around = rules.texts.line_at(ways[0].span).strip(), tuple(holder.span for holder in holders)
            first, *others = (replace(way, text=text, around=around) for way in ways)
            yield replace(first, fallback=others[0] if others else None)
        for child in node.children():
            yield from below(child, (node, *holders), counts)

    for declaration in rules.declarations:
        yield from below(declaration, (), False)


def _spans_in_play(rules: model.Rules) -> set[Span]:
    """Those of expressions, without what only messages, invariants and the sizes of vars and zones need."""
    steps = [step for routine in rules.all_routines for step in model.statements_in(routine.steps)]
    messages = [step.message for step in steps if isinstance(step, model.Say)]
    messages += filter(None, (step.reason for step in steps if isinstance(step, model.Require)))
    messages += filter(None, (step.question for step in steps if isinstance(step, model.Choose)))
    messages += filter(None, (parameter.reason for routine in rules.all_routines for parameter in routine.parameters))
    left_out = {value for message in messages for value in message.values}
    left_out |= {end for type in rules.bounded for end in (type.low, type.high)}
    left_out |= {storage.capacity for storage in rules.storages if storage.capacity}
    played = [value for value in (*outermost(rules), *data.needed_at_load(rules)) if value not in left_out]
    # The range of a move's argument is a rule.
    ranges = [required(part.of) for value in played for part in value.walk() if isinstance(part, model.Every)]
    played += [end for type in ranges if isinstance(type, Bounded) for end in (type.low, type.high)]
    played += [value for declared in data.declarations_for(rules, played) for value in data.values_of(declared)]
    return {part.span for value in played for part in value.walk()}


def _ways(node: tree.Node, holder: tree.Node | None, counts: bool, texts: Texts) -> Iterator[list[Change]]:
    """For each thing to change in this node, the ways to do it, the best first."""
    match node:
        case tree.Number(value=number) if counts and not _is_an_end(node, holder):
            values = [number - 1, number + 1] if _should_fall(node, holder) else [number + 1, number - 1]
            yield [_set(node, node.span, f"{number} -> {value}", value=value) for value in values if value >= 0]
        case tree.Compare(operator=old) if counts:
            left, new, right = texts.quote(node.left.span), _NEIGHBOURS[old], texts.quote(node.right.span)
            yield [_set(node, node.span, f"`{left} {old} {right}` -> `{left} {new} {right}`", operator=new)]
        case tree.Member(copies=int(copies), made_of=()):
            yield [
                _set(node, _where_copies_are(node, texts), f"times {copies} -> times {copies + 1}", copies=copies + 1)
            ]
        case tree.Thresholds():
            yield from filter(None, itertools.starmap(_moved_border, itertools.pairwise(node.rows)))


def _set(node: tree.Node, at: Span, words: str, **fields: object) -> Change:
    return Change(at, words, (Edit(type(node), node.span, fields),))


def _where_copies_are(member: tree.Member, texts: Texts) -> Span:
    """In a sheet, the cell under the title for a quantity. In a rule file, the name, which `times` follows."""
    at = member.name.span
    if (grid := texts.grids.get(at.file, {}).get(at.tab)) is None:
        return at
    used = {node.span.column for node in member.walk() if (node.span.file, node.span.line) == (at.file, at.line)}
    columns = [n for n, text in grid[at.line].items() if n not in used and text == str(member.copies)]
    titles = Titles(member.kind.text, {}, Spellings([]))
    for cells in grid.values() if len(columns) > 1 else ():
        for column in columns:
            if (title := cells.get(column)) and Own.TIMES in (titles.plain(title), *titles.others(title)):
                return Contents(at.file, at.tab, grid).span(at.line, column)
    return Contents(at.file, at.tab, grid).span(at.line, columns[0]) if len(columns) == 1 else at


def _should_fall(number: tree.Number, holder: tree.Node | None) -> bool:
    """`x >= 3` also becomes `x > 3`, which is the same as `x >= 4`. So its 3 becomes 2, to try the other side."""
    if not isinstance(holder, tree.Compare):
        return False
    return holder.operator in ((">=", "<") if number is holder.right else ("<=", ">"))


def _is_an_end(number: tree.Number, holder: tree.Node | None) -> bool:
    return isinstance(holder, tree.Row) and (number is holder.low or number is holder.high)


def _moved_border(one: tree.Row, other: tree.Row) -> list[Change]:
    """Two rows change together, since one alone would leave a gap or an overlap."""
    if not isinstance(one.low, tree.Number) or not isinstance(other.low, tree.Number):
        return []
    (_, below), (start, above) = sorted([(one.low, one), (other.low, other)], key=lambda pair: pair[0].value)
    if not isinstance(end := below.high, tree.Number) or end.value + 1 != start.value:
        return []

    def moved(step: int) -> Change:
        high, low = (number.updated({"value": number.value + step}) for number in (end, start))
        edits = Edit(tree.Row, below.span, {"high": high}), Edit(tree.Row, above.span, {"low": low})
        return Change(start.span, f"the row starts at {low.value}, not {start.value}", edits)

    return [moved(step) for step, row in ((1, above), (-1, below)) if row.high is not row.low]

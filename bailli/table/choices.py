"""The moves of a decision as things to click, and the rule's reason why another thing is not one."""

import copy
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from bailli.state import State
from bailli.table.palette import Palette
from dsl import model
from dsl.diagnostics import Faulty
from dsl.types import BUNDLE, NUMBER, Domain, Type, as_read, required
from interpreter import layout
from interpreter.catalogue import Offer

_MOST_TRIES = 12


def listed(state: State, palette: Palette) -> list[dict[str, Any]]:
    """`targets` has, for each argument that can be clicked, the things that stand for it."""
    moves = []
    for move in state.moves():
        values = state.game._notation.values(state._position.offer(move._code).types, move._code[1:])
        moves.append(
            {
                "text": str(move),
                "action": palette.title(move.action, palette.wording.phrase(move.action)),
                "arguments": [palette.argument(*value) for value in values],
                "targets": _targets(palette, move.action, values),
            }
        )
    return moves


def _targets(palette: Palette, action: str, values: Sequence[tuple[Any, Type]]) -> list[list[str]]:
    at = palette.hint(action, "at")
    if at and not values:
        return [[f"zone:{at}"]]
    board = palette.rules.values.get(at)
    targets = []
    for value, type in values:
        type = required(as_read(type))
        if type is NUMBER and isinstance(board, Domain) and board.is_grid:
            grid = palette.binding.board(board)
            targets.append([palette.key(space, board) for space in grid.links if grid.column(space) == value])
        elif value is not None and (type is NUMBER or isinstance(type, Domain)):
            targets.append([palette.key(value, type)])
    return targets


def why_not(state: State, palette: Palette, things: Sequence[str]) -> str | None:
    """For things clicked in this order. They are looked up, never read as expressions."""
    machine = copy.copy(state.game._machine)
    machine.wording = palette.wording
    position, reasons = state._position, []
    for offer in position.site.offers.values():
        if offer.explanation is None or _reads_secrets(palette.rules, offer.name):
            continue
        codes = list(itertools.islice(_attempts(palette, offer, things), _MOST_TRIES))
        if any(code in position.moves for code in codes):
            return None
        for code in codes:
            try:
                reasons.append(machine.refusal(position, code))
            except (Faulty, StopIteration):
                continue  # the rules never try this argument, and need not make sense of it
    # A rule's own words say more than a quotation of it.
    return min(reasons, key=lambda reason: "`" in reason, default=None)


def _attempts(palette: Palette, offer: Offer, things: Sequence[str]) -> Iterator[tuple[int, ...]]:
    """Moves that take these things as arguments. A bundle is tried as each bundle printed on them."""
    if not offer.types:
        if list(things) == [f"zone:{palette.hint(offer.name, 'at')}"]:
            yield (offer.number,)
        return
    left, printed = list(things), []
    arguments: list[Sequence[Any]] = []
    for type in offer.types:
        inner = required(as_read(type))
        if isinstance(inner, Domain):
            numbers = palette.numbers(inner)
            domain, _, name = (left[0] if left else "").partition(":")
            if domain == (inner.parent or inner).name and name in numbers:
                left.pop(0)
                arguments.append([numbers[name]])
                printed += [value for _, value, of in palette.constants(numbers[name], inner) if of is BUNDLE]
            else:
                arguments.append(list(numbers.values()))
        elif inner is BUNDLE:
            arguments.append(printed or [None])
        else:
            return
    if not left:
        for values in itertools.product(*arguments):
            typed = zip(values, offer.types, strict=True)
            yield (
                offer.number,
                *(word for pair in typed for word in layout.encode(*pair, len(palette.rules.resources))),
            )


def _reads_secrets(rules: model.Rules, action: str) -> bool:
    """Whether an action's head looks at what the mover may not see. Then even which line refuses could tell it."""
    pending: list[object] = [routine for routine in rules.all_routines if routine.name == action]
    seen: set[object] = set()
    has_private_resources = any(resource.private for resource in rules.resources)
    while pending:
        if (node := pending.pop()) in seen:
            continue
        seen.add(node)
        match node:
            case model.Routine():
                pending += [part for parameter in node.parameters for part in (parameter.source, parameter.where)]
                pending += node.head + (node.body if node.all_head else [])
            case model.Statement():
                pending += [*node.expressions(), *itertools.chain(*node.blocks())]
                pending += [getattr(node, "routine", None), *getattr(node, "candidates", ())]
                if isinstance(node, model.Require) and node.reason:
                    pending += node.reason.values
            case model.Read() if node.storage.secrecy != "public":
                if node.storage.secrecy != "private" or not _is_me(node.keys[0], rules):
                    return True
                pending += node.keys
            case model.Operation(name="holding") if has_private_resources:
                if not any(_is_me(argument, rules) for argument in node.arguments):
                    return True
                pending += node.arguments
            case model.Use():
                pending += [*node.arguments, *node.formula.expressions()]
            case model.Expr():
                pending += node.operands()
                if isinstance(node, model.Operation) and isinstance(node.detail, model.Routine):
                    pending.append(node.detail)
    return False


def _is_me(value: model.Expr, rules: model.Rules) -> bool:
    return isinstance(value, model.LocalValue) and value.local is rules.me

"""The moves of a decision as things to click, and the rule's reason why another thing is not one."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from bailli.core.inner_state import InnerState
from bailli.scene.palette import Palette
from dsl import model
from dsl.diagnostics import Faulty
from dsl.types import BUNDLE, NUMBER, Domain, Type, as_read, required
from interpreter.codebook import Offer
from interpreter.engine import Machine
from interpreter.secrecy import refusal_for_mover

_MOST_TRIES = 12


def listed(state: InnerState, palette: Palette) -> list[dict[str, Any]]:
    """`targets` has, for each argument that can be clicked, the things that stand for it.

    A thing is known by its key, or by `zone/key` if the action takes it from that zone.
    """
    moves = []
    for move, code in zip(state.moves(), state.position.moves, strict=True):
        values = state.game.notation.arguments(state.position, code)
        moves.append(
            {
                "text": str(move),
                "action": palette.title(move.action, palette.wording.verb(move.action)),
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
    for index, (value, type) in enumerate(values):
        type = required(as_read(type))
        if type is NUMBER and isinstance(board, Domain) and board.is_grid:
            grid = palette.binding.board(board)
            targets.append([palette.key(space, board) for space in grid.links if grid.column(space) == value])
        elif type is NUMBER:
            targets.append([f"{zone}/number:{value}" for zone in _zones_tried(palette.rules, action, index)])
        elif value is not None and isinstance(type, Domain):
            key = palette.key(value, type)
            targets.append([*(f"{zone}/{key}" for zone in _zones_tried(palette.rules, action, index)), key])
    return targets


def _zones_tried(rules: model.Rules, action: str, index: int) -> list[str]:
    routine = rules.routines.get(action)
    source = routine.parameters[index].source if routine and index < len(routine.parameters) else None
    reads = [part for part in source.walk() if isinstance(part, model.Read)] if source else []
    return [read.storage.name for read in reads if read.storage.is_zone]


def why_not(state: InnerState, palette: Palette, things: Sequence[str]) -> str | None:
    """For things clicked in this order. They are looked up, never read as expressions."""
    machine = Machine(state.game.engine, state.game.seats, palette.wording.language)
    position, reasons = state.position, []
    offers = [offer for offer in position.site.offers.values() if offer.explanation]
    codes = [code for offer in offers for code in itertools.islice(_attempts(palette, offer, things), _MOST_TRIES)]
    if any(code in position.moves for code in codes):
        return None
    for code in codes:
        try:
            if (reason := refusal_for_mover(machine, position, code)) is None:
                break
        except (Faulty, StopIteration):
            continue  # the rules never try this argument, and need not make sense of it
        reasons.append(reason)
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
            yield (offer.number, *(word for pair in typed for word in palette.game.engine.layout.encode(*pair)))

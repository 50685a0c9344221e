"""The moves of a decision as things to click, and the rule's reason why another thing is not one."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from bailli.core.inner_state import InnerState
from bailli.scene.palette import Palette
from dsl import limits, model
from dsl.diagnostics import Faulty
from dsl.types import BUNDLE, NUMBER, Collection, Domain, Type, as_read, required
from interpreter.codebook import Offer
from interpreter.engine import Machine, MoveCode
from interpreter.secrecy import refusal_for_mover

_MOST_TRIES = 12


def listed(state: InnerState, palette: Palette) -> list[dict[str, Any]]:
    """`targets` has, for each argument or item of a list that can be clicked, the things that stand for it.

    A thing is known by its key, or by `zone/key` if the action takes it from that zone.
    """
    moves = []
    for move, code in zip(state.moves(), state.position.moves, strict=True):
        values = state.game.notation.arguments(state.position, code)
        clicks = list(_clicks(palette, move.action, values))
        moves.append(
            {
                "text": str(move),
                "action": palette.title(move.action, palette.wording.verb(move.action)),
                "arguments": [palette.argument(*value) for value in values],
                "targets": [keys for keys, _ in clicks],
                "items": [item for _, item in clicks],
            }
        )
    return moves


def _clicks(
    palette: Palette, action: str, values: Sequence[tuple[Any, Type]]
) -> Iterator[tuple[list[str], dict[str, Any] | None]]:
    at = palette.hint(action, "at")
    if at and not values:
        yield [f"zone:{at}"], None
    for index, (value, type) in enumerate(values):
        if isinstance(listed := required(type), Collection):
            for item in value or ():
                text = palette.spoken(item, listed.element)
                keys = _keys(palette, action, index, item, listed.element) or []
                yield keys, {"argument": index, "key": f"item:{text}", "text": text}
        elif (found := _keys(palette, action, index, value, type)) is not None:
            yield found, None


def _keys(palette: Palette, action: str, index: int, value: Any, type: Type) -> list[str] | None:
    """None for an argument that nothing on a table could stand for."""
    type, board = required(as_read(type)), palette.rules.values.get(palette.hint(action, "at"))
    if type is NUMBER and isinstance(board, Domain) and board.is_grid and not board.grows:
        grid = palette.binding.board(board)
        return [palette.key(space, board) for space in grid.links if grid.column(space) == value]
    if type is NUMBER:
        return [f"{zone}/number:{value}" for zone in _zones_tried(palette.rules, action, index)]
    if value is not None and isinstance(type, Domain):
        key = palette.key(value, type)
        return [*(f"{zone}/{key}" for zone in _zones_tried(palette.rules, action, index)), key]
    return None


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
    codes += itertools.islice(_lists_with(state, palette, things), _MOST_TRIES)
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


def _lists_with(state: InnerState, palette: Palette, things: Sequence[str]) -> Iterator[MoveCode]:
    """Legal moves that take the earlier things, changed so that their list takes the latest one too."""
    position, notation = state.position, state.game.notation
    if not things:
        return
    *earlier, latest = things
    for code in position.moves:
        offer, arguments = position.offer(code), notation.arguments(position, code)
        for index, (items, type) in enumerate(arguments if offer.explanation else ()):
            if not (isinstance(type, Collection) and isinstance(kind := type.element, Domain)):
                continue
            added = palette.numbers(kind).get(latest.partition(":")[2])
            spare = [item for item in items if palette.key(item, kind) not in earlier]
            if not (added and spare and palette.key(added, kind) == latest and added not in items):
                continue
            if set(earlier) <= {key for keys, _ in _clicks(palette, offer.name, arguments) for key in keys}:
                values = [value for value, _ in arguments]
                values[index] = tuple(sorted(added if item == spare[0] else item for item in items))
                yield from filter(None, [notation.encoded(position, offer, values)])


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
                arguments.append(list(itertools.islice(numbers.values(), limits.SPACES)))
        elif inner is BUNDLE:
            arguments.append(printed or [None])
        else:
            return
    if not left:
        for values in itertools.product(*arguments):
            typed = zip(values, offer.types, strict=True)
            yield (offer.number, *(word for pair in typed for word in palette.game.engine.layout.encode(*pair)))

"""The moves of a decision as things to click, and the rule's reason why another thing is not one."""

from collections.abc import Iterator, Sequence
from typing import Any

from bailli.core.inner_state import InnerState
from bailli.scene.palette import Palette
from bailli.scene.previews import Preview, previews
from bailli.scene.prompts import description
from bailli.text.refusals import ANY, Attempt, Refusals
from bailli.text.vocabulary import capitalised
from dsl import model
from dsl.types import NUMBER, Collection, Domain, Type, as_read, required
from interpreter.codebook import Offer
from interpreter.engine import Position

_MOST_DESCRIBED = 200  # moves that each get their action's description with their own arguments in it


def listed(state: InnerState, palette: Palette, traced: Position) -> list[dict[str, Any]]:
    """`targets` has, for each argument or item of a list that can be clicked, the things that stand for it.

    A thing is known by its key, or by `zone/key` if the action takes it from that zone.
    """
    moves, position = [], state.position
    said = {offer: description(palette, position, offer) for offer in position.site.offers.values()}
    is_few = len(position.moves) <= _MOST_DESCRIBED
    for move, code, preview in zip(state.moves(), position.moves, previews(palette, traced), strict=True):
        values = state.game.notation.arguments(position, code)
        offer = position.offer(code)
        words = description(palette, position, offer, values) if said[offer] and is_few else said[offer]
        clicks = list(_clicks(palette, offer, values))
        moves.append(
            {
                "text": str(move),
                "action": palette.title(move.action, palette.wording.verb(move.action)),
                "description": capitalised(words),
                "arguments": [palette.argument(*value) for value in values],
                "targets": [keys for keys, _ in clicks],
                "items": [item for _, item in clicks],
                "preview": preview and _drawn(preview),
            }
        )
    return moves


def _drawn(preview: Preview) -> dict[str, Any]:
    lines = [capitalised(line) for line in (*preview.deal, *preview.others, *preview.changes)]
    deal: dict[str, Any] = {"pays": preview.pays, "gains": preview.gains, "sequel": capitalised(preview.sequel)}
    deal["catches"] = [*map(capitalised, preview.catches)]
    return {**deal, "lines": lines, "touches": preview.touches, "tile": preview.tile}


def _clicks(
    palette: Palette, offer: Offer, values: Sequence[tuple[Any, Type]]
) -> Iterator[tuple[list[str], dict[str, Any] | None]]:
    at = palette.hint(offer.name, "at")
    if at and not values:
        yield [f"zone:{at}"], None
    for index, (value, type) in enumerate(values):
        if isinstance(listed := required(type), Collection):
            for item in value or ():
                text = palette.spoken(item, listed.element)
                keys = _keys(palette, offer, index, item, listed.element) or []
                yield keys, {"argument": index, "key": f"item:{text}", "text": text}
        elif (found := _keys(palette, offer, index, value, type)) is not None:
            yield found, None


def _keys(palette: Palette, offer: Offer, index: int, value: Any, type: Type) -> list[str] | None:
    """None for an argument that nothing on a table could stand for."""
    type, board = required(as_read(type)), palette.rules.values.get(palette.hint(offer.name, "at"))
    if type is NUMBER and isinstance(board, Domain) and board.is_grid and not board.grows:
        grid = palette.binding.board(board)
        return [palette.key(space, board) for space in grid.links if grid.column(space) == value]
    if type is NUMBER:
        return [f"{zone}/number:{value}" for zone in _zones_tried(offer.action, index)]
    if value is not None and isinstance(type, Domain):
        key = palette.key(value, type)
        return [*(f"{zone}/{key}" for zone in _zones_tried(offer.action, index)), key]
    return None


def _zones_tried(routine: model.Routine | None, index: int) -> list[str]:
    source = routine.parameters[index].source if routine and index < len(routine.parameters) else None
    reads = [part for part in source.walk() if isinstance(part, model.Read)] if source else []
    return [read.storage.name for read in reads if read.storage.is_zone]


def why_not(state: InnerState, palette: Palette, things: Sequence[str]) -> str | None:
    """For things clicked in this order. They are looked up, never read as expressions."""
    offers = [offer for offer in state.position.site.offers.values() if offer.explanation]
    wishes = [wish for offer in offers for wish in _wishes(palette, offer, things)]
    return Refusals(state, palette.vocabulary).nearest([*_lists_with(state, palette, things), *wishes])


def _lists_with(state: InnerState, palette: Palette, things: Sequence[str]) -> Iterator[Attempt]:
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
            if set(earlier) <= {key for keys, _ in _clicks(palette, offer, arguments) for key in keys}:
                values = [value for value, _ in arguments]
                values[index] = tuple(sorted(added if item == spare[0] else item for item in items))
                yield Attempt(offer, values)


def _wishes(palette: Palette, offer: Offer, things: Sequence[str]) -> Iterator[Attempt]:
    """The move that takes these things, each for the first argument that it fits."""
    at = palette.hint(offer.name, "at")
    if not offer.types:
        yield from [Attempt(offer, [])] * (list(things) == [f"zone:{at}"])
        return
    left, arguments, board = list(things), [], palette.rules.values.get(at)
    for type in (required(as_read(each)) for each in offer.types):
        value = _value_of(palette, left[0], type) if left else None
        if left and type is NUMBER and isinstance(board, Domain) and board.is_grid:
            value = (space := _value_of(palette, left[0], board)) and palette.binding.board(board).column(space)
        arguments.append(ANY if value is None else value)
        left = left[value is not None :]
    yield from [Attempt(offer, arguments)] * (not left)


def _value_of(palette: Palette, key: str, type: Type) -> int | None:
    domain, _, name = key.partition(":")
    if isinstance(type, Domain):
        return palette.numbers(type).get(name) if domain == (type.parent or type).name else None
    return int(name) if type is NUMBER and domain == "number" and name.isdecimal() and len(name) < 10 else None

"""What each legal move will cost, give and touch, for its button and for a line of text."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bailli.core.foresight import Foreseen, foreseen
from bailli.scene.palette import Drawing, Palette
from dsl import model
from dsl.types import BUNDLE, NUMBER, Domain, Type, as_read, item_type, required
from interpreter import secrecy
from interpreter.catalogue import translatable
from interpreter.engine import MoveCode, Position

_MOST_MOVES, _MOST_SLOTS = 2000, 3_000_000  # in all the states that are compared for one decision
_MOST_CHANGES = 8
_SEQUELS = translatable(
    {
        "choice": "then you choose",
        "another's choice": "then another player chooses",
        "chance": "then chance decides",
        "secret": "the rest depends on a secret",
        "end": "the game ends",
    }
)


@dataclass
class Preview:
    """`deal` has the lines about the mover's resources, `others` those about the other players', and `changes` those
    about all else that the move's own words do not say. `touches` has the key of each thing that changes. `tile` is the
    one that the move lays, as it is turned."""

    pays: list[Drawing] = field(default_factory=list)
    gains: list[Drawing] = field(default_factory=list)
    deal: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    sequel: str = ""
    touches: list[str] = field(default_factory=list)
    tile: Drawing | None = None
    is_unsure: bool = False  # chance or a secret may yet change the deal
    is_final: bool = False

    @property
    def catches(self) -> list[str]:
        """What would make the mover's own deal misleading, if it stood alone."""
        return [*self.others, *[self.sequel] * (self.is_final or (self.is_unsure and bool(self.deal)))]


def previews(palette: Palette, position: Position) -> list[Preview | None]:
    """For each legal move of a traced position. Past a limit of work, the later ones get none."""
    most = min(_MOST_MOVES, _MOST_SLOTS // len(position.slots))
    found = itertools.islice(foreseen(palette.game.machine, position), most)
    made = [_preview(palette, position, *pair) for pair in zip(position.moves, found, strict=False)]
    return made + [None] * (len(position.moves) - len(made))


def _preview(palette: Palette, position: Position, code: MoveCode, seen: Foreseen | None) -> Preview | None:
    if not seen:
        return None
    words, wording, preview = palette.vocabulary, palette.wording, Preview()
    omitted = [bool(palette.hint(resource.name, "omit")) for resource in palette.rules.resources]
    for seat in sorted({*seen.lost, *seen.gained}, key=lambda seat: (seat != position.seat, seat)):
        lost, gained = (
            [n * (not omit) for n, omit in zip(by.get(seat, ()), omitted, strict=False)]
            for by in (seen.lost, seen.gained)
        )
        if seat == position.seat:
            preview.pays, preview.gains = (palette.bundle(wording.data(b, BUNDLE)) if b else [] for b in (lost, gained))
            preview.deal += [words("pay {}", words.constant(lost, BUNDLE))] if any(lost) else []
            preview.deal += [words("gain {}", words.constant(gained, BUNDLE))] if any(gained) else []
        else:
            who = wording.seat(seat)
            preview.others += [wording.phrase("{} loses {}", who, words.constant(lost, BUNDLE))] if any(lost) else []
            preview.others += (
                [wording.phrase("{} gains {}", who, words.constant(gained, BUNDLE))] if any(gained) else []
            )
            preview.touches.append(palette.key(seat, palette.rules.player))
    arguments = palette.game.notation.arguments(position, code)
    after = list(position.slots)
    for address, value in seen.changed.items():
        after[address] = value
    named = _Named(palette, position, code)
    for change in _changes(palette, position, after, sorted(seen.changed)):
        preview.touches += change.keys
        preview.changes += [change.text] if change.text and not named.says(change) else []
    preview.tile = next(filter(None, (_laid(palette, position, after, *argument) for argument in arguments)), None)
    preview.touches = list(dict.fromkeys(preview.touches))
    if len(preview.changes) > _MOST_CHANGES:
        preview.changes[_MOST_CHANGES - 1 :] = [words("{} more", len(preview.changes) - _MOST_CHANGES + 1)]
    preview.sequel = words(_SEQUELS[seen.sequel]) if seen.sequel else ""
    if seen.winners:
        winners = wording.catalogue.listing([wording.seat(seat + 1) for seat in seen.winners])
        preview.sequel = words("the game ends, with first place for {}", winners)
    preview.is_unsure, preview.is_final = seen.sequel in ("chance", "secret"), seen.sequel == "end"
    return preview


class _Change(NamedTuple):
    """`keys` are those of the things that show it. `new` is a var's value, or by how much a zone grows."""

    storage: model.Storage
    keys: list[str]
    new: Any
    text: str


class _Named:
    """The things that a move names."""

    def __init__(self, palette: Palette, position: Position, code: MoveCode) -> None:
        self._palette, self._seat = palette, position.seat
        self._at = palette.hint(position.offer(code).name, "at")
        self._values = [
            (item, of)
            for value, type in palette.game.notation.arguments(position, code)
            if isinstance(of := item_type(required(type)), Domain)
            for item in (value or () if of is not required(type) else [value])
            if item
        ]
        self._keys = {palette.key(*each) for each in self._values}

    def says(self, change: _Change) -> bool:
        """Whether the change is just that they, or the mover's piece, come or go. Of a zone only the size counts,
        since what it holds may be a secret."""
        storage, type = change.storage, required(change.storage.type)
        if storage.name == self._at or any(storage is tiles.turns for tiles in self._palette.roles.tiles.values()):
            return True
        if storage.is_zone:
            is_the_movers_piece = type is self._palette.rules.player and not self._keys.isdisjoint(change.keys)
            return int(abs(change.new)) <= sum(of is type for _, of in self._values) + is_the_movers_piece
        if not isinstance(type, Domain):
            return False
        places = [key for key in change.keys if key in self._keys and not key.startswith("player:")]
        is_a_step = sum(bool(of.shape) for _, of in self._values) > 1
        is_ours = (change.new, type) in [*self._values, (self._seat, self._palette.rules.player)]
        return (change.new, type) in self._values or (bool(places) and (is_ours or is_a_step))


def _laid(palette: Palette, position: Position, after: list[int], space: Any, board: Type) -> Drawing | None:
    if not (isinstance(board, Domain) and space and (tiles := palette.roles.tiles.get(board))):
        return None
    layout, keys = palette.game.engine.layout, [position.seat, space] if board.is_for_each_player else [space]
    if not all(var is None or secrecy.is_public(var) for var in (tiles.var, tiles.turns)):
        return None

    def read(var: model.Storage | None, slots: Sequence[int]) -> Any:
        return layout.decode(iter([slots[layout.address(var, keys, slots)]]), var.type) if var else 0

    tile = read(tiles.var, after)
    is_new = tile and (tile, read(tiles.turns, after)) != (
        read(tiles.var, position.slots),
        read(tiles.turns, position.slots),
    )
    return palette.face(tile, tiles.kind) | {"turns": read(tiles.turns, after)} if is_new else None


def _changes(palette: Palette, position: Position, after: list[int], addresses: list[int]) -> Iterator[_Change]:
    layout = palette.game.engine.layout
    end = max((region.start + region.size for region in layout.regions.values()), default=0)
    entries = {}
    for address in (address for address in addresses if address < end):
        region = layout.region_at(address)
        entries[address - (address - region.start) % region.width] = region
    for start, region in entries.items():
        storage, keys = region.storage, region.keys_at(start)
        # The vars of a growing board shift as it grows, so their addresses do not tell which space changed.
        if (
            palette.hint(storage.name, "omit")
            or storage in palette.roles.tags
            or (storage.owner and storage.owner.grows)
        ):
            continue
        typed = list(zip(keys, storage.keys, strict=True))
        things = [palette.key(key, type) for key, type in typed if isinstance(type, Domain)]
        if storage.owner is palette.rules.player and keys[0] == position.seat:
            things, typed = things[1:], typed[1:]
        label, where = palette.label(storage.name), ", ".join(palette.spoken(*each) for each in typed)
        subject = f"{label} ({where})" if where else label
        old, new = (slots[start : start + region.width] for slots in (position.slots, after))
        if storage.is_zone:
            growth = new[0] - old[0]
            text = palette.wording.phrase("{}: {}", subject, f"{growth:+}") if growth else ""
            yield _Change(storage, things or [f"zone:{storage.name}"], growth, text)
        else:
            yield _var_change(palette, storage, subject, things, old, new)


def _var_change(
    palette: Palette, storage: model.Storage, subject: str, things: list[str], *words: Sequence[int]
) -> _Change:
    old, new = (palette.game.engine.layout.decode(iter(each), storage.type) for each in words)
    type = required(as_read(storage.type))
    if isinstance(type, Domain) and type.word == "board" and storage.owner in (None, palette.rules.player) and new:
        things = [*things, palette.key(new, type)]
    shown = f"{old} → {new}" if type is NUMBER and None not in (old, new) else palette.spoken(new, storage.type)
    return _Change(storage, things, new, palette.wording.phrase("{}: {}", subject, shown))

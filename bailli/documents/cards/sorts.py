"""Tell which of a game's declarations are decks to cut out, which are boards, and which are only ideas."""

from functools import cached_property

from bailli.scene.palette import Palette
from bailli.scene.roles import constant_fields, ends_of
from dsl import model
from dsl.types import NUMBER, Bounded, Domain, Type, as_read, is_runnable, kind_of, required
from interpreter.secrecy import is_public


def sort_in(storage: model.Storage) -> Type:
    """All numbers are of one sort, whatever their range."""
    return required(as_read(storage.type))


class Sorts:
    def __init__(self, palette: Palette) -> None:
        self._palette, self._rules = palette, palette.rules
        self._zones = [storage for storage in self._rules.storages if storage.is_zone]

    def decks(self, dealt: set[Type]) -> list[Type]:
        """`dealt` has the sorts of thing that lie in some zone when play begins."""
        sorts: list[Type] = [domain for domain in self._rules.domains if domain is not self._rules.player]
        return [sort for sort in dict.fromkeys([*sorts, NUMBER]) if self._is_a_deck(sort, dealt)]

    def _is_a_deck(self, sort: Type, dealt: set[Type]) -> bool:
        hint = self._palette.hint
        if isinstance(sort, Domain) and not sort.grows and (hint(sort.name, "size") or hint(sort.name, "copies")):
            return True
        if sort in self._shuffled or sort in self._on_spaces:
            return not (isinstance(sort, Domain) and sort.grows)
        if not (kind := kind_of(sort)):
            # A zone of spaces that all can see only notes where things are.
            return sort in dealt and not (isinstance(sort, Domain) and sort.shape)
        if ends_of(kind) or kind in self._on_scales:
            return False
        if any(zone.type is kind for zone in self._zones):
            return True
        return not (self._is_laid_out(kind) or kind in self._ideas or kind in self._pieces)

    def is_a_board(self, domain: Domain, decks: list[Type]) -> bool:
        """For one that the table draws. A large or growing grid of tiles stands for the table itself."""
        if domain.word == "board":
            return not domain.grows and not self._palette.roles.is_a_table_top(domain)
        has_state = any(storage.owner is domain for storage in self._rules.storages)
        return domain not in decks and (has_state or self._is_laid_out(domain))

    def is_a_tile(self, sort: Type) -> bool:
        on_boards = (place for place in self.places if place.owner and place.owner.shape and not place.is_zone)
        return any(sort_in(place) is sort for place in on_boards)

    @cached_property
    def places(self) -> list[model.Storage]:
        """The vars and zones in which a card or a tile lies on a space."""
        return [storage for storage in self._rules.storages if self._is_a_place(storage)]

    def _is_a_place(self, storage: model.Storage) -> bool:
        kind, owner, tiles = kind_of(storage.type), storage.owner, self._palette.roles.tiles
        if not kind or not owner or any(self._palette.hint(member.name, "shape") for member in kind.members):
            return False
        if not owner.is_grid:
            return bool(owner.shape) or (owner is not self._rules.player and self._is_laid_out(owner))
        # What only ever stands on a grid is a playing piece.
        return (owner in tiles and tiles[owner].kind is kind) or any(zone.type is kind for zone in self._zones)

    def _is_laid_out(self, kind: Domain) -> bool:
        """Whether `looks` gives its members fixed places, with things to put on them."""
        hint = self._palette.hint
        is_placed = hint(kind.name, "columns") or hint(kind.name, "slots")
        return bool(is_placed) and any(storage.owner is kind for storage in self._rules.storages)

    @cached_property
    def _on_spaces(self) -> set[Type]:
        return set(map(sort_in, self.places))

    @cached_property
    def _shuffled(self) -> set[Type]:
        steps = (step for routine in self._rules.all_routines for step in model.statements_in(routine.steps))
        sources = (model.unconverted(step.source) for step in steps if isinstance(step, model.Draw))
        drawn_from = {source.storage for source in sources if isinstance(source, model.Read)}
        return {sort_in(zone) for zone in self._zones if zone in drawn_from or not is_public(zone)}

    @cached_property
    def _on_scales(self) -> set[Type]:
        scales = (
            s for s in self._rules.storages if isinstance(s.type, Bounded) and self._palette.hint(s.name, "width")
        )
        return {key for scale in scales for key in scale.keys}

    @cached_property
    def _pieces(self) -> set[Type]:
        return {sort_in(storage) for storage in self._rules.storages if storage.owner and storage.owner.is_grid}

    @cached_property
    def _ideas(self) -> set[Type]:
        """The kinds that describe the members of another, as a suit does a card."""
        return {
            required(part.type)
            for domain in self._rules.domains
            for field in constant_fields(domain)
            if not is_runnable(field.type)
            for value in field.expressions()
            for part in value.walk()
            if required(part.type) is not domain
        }

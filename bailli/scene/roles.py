"""What a game uses its declarations for, as far as a table can tell without hints: tiles, routes, a stock, or books."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dsl import model
from dsl.binding import Binding
from dsl.diagnostics import Faulty
from dsl.looks import Looks
from dsl.types import BUNDLE, NUMBER, Bounded, Collection, Domain, Effect, as_read, kind_of, required

_MOST_IN_A_STOCK = 60
_MOST_TILES_ON_A_BOARD = 64


class Tiles(NamedTuple):
    """The var that holds the tile on each space of a grid, and the one that counts its turns, clockwise."""

    var: model.Storage
    kind: Domain
    turns: model.Storage | None
    sides: int


class Edge(NamedTuple):
    """A stretch of a tile's border. `part` is its place among the tile's parts, if the tile numbers them."""

    value: int
    of: Domain
    part: int = 0


class Roles:
    def __init__(self, binding: Binding, looks: Looks) -> None:
        self._binding, self._rules, self._looks = binding, binding.rules, looks

    @cached_property
    def tiles(self) -> dict[Domain, Tiles]:
        return {board: tiles for board in self._rules.domains if (tiles := _tiles_on(board, self._binding))}

    def is_a_table_top(self, board: Domain) -> bool:
        """Whether it is a grid of tiles so large that it only stands for the table on which they are laid."""
        return board in self.tiles and not board.grows and len(self._binding.every(board)) > _MOST_TILES_ON_A_BOARD

    @cached_property
    def borders(self) -> dict[Domain, dict[int, list[Edge]]]:
        return {tiles.kind: _borders(tiles.kind, tiles.sides, self._binding) for tiles in self.tiles.values()}

    @cached_property
    def stocks(self) -> set[Domain]:
        return {kind for kind in self._rules.domains if kind.word == "kind" and _is_a_stock(kind, self._rules)}

    @cached_property
    def tags(self) -> set[model.Storage]:
        """Bookkeeping, like `for_scoring`. Any hint brings a var back into sight."""
        return {storage for storage in _tags(self._rules) if storage.name not in self._looks}

    @cached_property
    def for_scoring(self) -> set[model.Storage]:
        return {storage for storage in _kept_for_scoring(self._rules) if storage.name not in self._looks}

    @cached_property
    def dice(self) -> dict[model.Routine, model.Storage | None]:
        """Each pick at random from fixed numbers, with the var of a kind's members that then shows it, if one does."""
        steps = [step for routine in self._rules.all_routines for step in model.statements_in(routine.steps)]
        faces = {
            value.local: step.place.storage
            for step in steps
            if isinstance(step, model.Assign) and step.operator == "=" and isinstance(step.place, model.Read)
            if isinstance(value := model.unconverted(step.value), model.LocalValue)
            if step.place.storage.owner and step.place.storage.owner.word == "kind"
        }
        found = {}
        for step in (step for step in steps if isinstance(step, model.Choose) and step.player is None):
            match step.actions:
                case [model.Routine(parameters=[tried], body=[model.Assign(place=model.LocalValue() as kept)]) as pick]:
                    if tried.local.type is NUMBER and not any(part.reads_state for part in tried.expressions()):
                        found[pick] = faces.get(kept.local)
        return found

    @cached_property
    def owners(self) -> dict[model.Routine, model.Member]:
        """The member that each effect and trigger is written in."""
        rules = self._rules
        owners = {trigger: each for kind in rules.domains for each in kind.members for *_, trigger in each.triggers}
        for effect in (routine for routine in rules.all_routines if routine.word == "effect"):
            if isinstance(member := rules.values.get(effect.name.partition(".")[0]), model.Member | model.Copies):
                owners[effect] = member.members[0] if isinstance(member, model.Copies) else member
        return owners


def _tiles_on(board: Domain, binding: Binding) -> Tiles | None:
    """If the grid grows, or if its spaces have a var with one value for each side."""
    if not board.is_grid:
        return None
    sides = 4 if board.shape == "grid" else 6
    own = [s for s in board.own_parts or board.fields.values() if isinstance(s, model.Storage) and not s.is_zone]
    plain = [storage for storage in own if len(storage.keys) == 1 + board.is_for_each_player]
    turns = next((s for s in plain if isinstance(s.type, Bounded) and binding.interval(s.type) == (0, sides - 1)), None)
    for storage in plain:
        if (kind := kind_of(storage.type)) and (board.grows or (turns and _borders(kind, sides, binding))):
            return Tiles(storage, kind, turns, sides)
    return None


def _borders(kind: Domain, sides: int, binding: Binding) -> dict[int, list[Edge]]:
    """By member, from a field that lists as many things for each side, or as many places in another such list."""
    lists = dict(_constant_lists(kind, binding))
    named = {field: of for field in lists if isinstance(of := _element(field), Domain)}
    for field, values in lists.items():
        if len(lengths := {len(each) for each in values.values()}) > 1 or not any(lengths) or min(lengths) % sides:
            continue
        if field in named:
            return {member: [Edge(item, named[field]) for item in items] for member, items in values.items()}
        for other, of in named.items() if _element(field) is NUMBER else ():
            if all(1 <= n <= len(lists[other][member]) for member, places in values.items() for n in places):
                return {m: [Edge(lists[other][m][n - 1], of, n) for n in places] for m, places in values.items()}
    return {}


def _element(field: model.Field) -> object:
    return field.type.element if isinstance(field.type, Collection) else None


def _constant_lists(kind: Domain, binding: Binding) -> Iterator[tuple[model.Field, dict[int, tuple[int, ...]]]]:
    for field in constant_fields(kind):
        try:
            if _element(field):
                yield field, {member.number: binding.field(field, member.number) for member in kind.members}
        except Faulty:
            continue  # a field need only make sense for the members that use it


def constant_fields(domain: Domain) -> list[model.Field]:
    fields = (field for field in domain.fields.values() if isinstance(field, model.Field))
    return [field for field in fields if not (field.parameters[1:] or field.reads_state or field.uses_me)]


def ends_of(domain: Domain) -> list[model.Field]:
    """The two fields by which each of its members joins two spaces of a graph, if it has them and can change hands."""
    if domain.shape == "links":
        return domain.end_fields
    ends = [
        field for field in constant_fields(domain) if isinstance(field.type, Domain) and field.type.shape == "graph"
    ]
    has_state = any(isinstance(part, model.Storage) for part in domain.fields.values())
    return ends if domain.word == "kind" and has_state and len(ends) == 2 and ends[0].type is ends[1].type else []


def _is_a_stock(kind: Domain, rules: model.Rules) -> bool:
    """Whether players choose among its members, which have amounts or effects, and no zone ever shows them."""
    actions = (routine for routine in rules.all_routines if routine.word == "action")
    is_chosen = any(kind_of(each.local.type) is kind for action in actions for each in action.parameters)
    is_in_zones = any(storage.is_zone and kind_of(storage.type) is kind for storage in rules.storages)
    types = (required(as_read(field.type)) for field in constant_fields(kind))
    has_terms = any(type in (NUMBER, BUNDLE) or isinstance(type, Effect) for type in types)
    return is_chosen and not is_in_zones and has_terms and len(kind.members) <= _MOST_IN_A_STOCK


# Bookkeeping


def _tags(rules: model.Rules) -> set[model.Storage]:
    """The lists of numbers on spaces that the rules only copy about, to tell which spaces are joined, and the counters
    that they are copied from."""
    writes: dict[model.Storage, list[model.Assign]] = {}
    for step in (step for routine in rules.all_routines for step in model.statements_in(routine.body)):
        if isinstance(step, model.Assign) and isinstance(step.place, model.Read):
            writes.setdefault(step.place.storage, []).append(step)
    lets = (step for routine in rules.all_routines for step in model.statements_in(routine.steps))
    held = {step.local: step.value for step in lets if isinstance(step, model.Let) and step.value}
    found = set()
    for storage, steps in writes.items():
        if storage.type is NUMBER and storage.owner and storage.owner.shape and len(storage.keys) > 1:
            values = [model.unconverted(step.value) for step in steps if step.operator == "="]
            copied = [held.get(value.local) if isinstance(value, model.LocalValue) else value for value in values]
            sources = [value.storage for value in copied if isinstance(value, model.Read)]
            if len(sources) == len(steps) and storage in sources:
                found |= {storage, *(source for source in sources if not source.keys)}
    return found


def _kept_for_scoring(rules: model.Rules) -> set[model.Storage]:
    """What only the final scoring changes."""
    played = (stage for name, stage in rules.stages.items() if name != "scoring")
    effects = (routine for routine in rules.all_routines if routine.word in ("effect", "thresholds"))
    scoring = _changed_by([stage for name, stage in rules.stages.items() if name == "scoring"])
    return {storage for storage in scoring - _changed_by([*played, *effects]) if not storage.initial}


def _changed_by(routines: list[model.Routine]) -> set[model.Storage]:
    met, changed = set(routines), set[model.Storage]()
    for routine in routines:
        steps = list(model.statements_in(routine.steps))
        called = {*routine.triggers, *(other for step in steps for other in step.routines())} - met
        routines += called
        met |= called
        places = (value for step in steps if isinstance(step, model.Change | model.Draw) for value in _places(step))
        changed |= {place.storage for place in places if isinstance(place, model.Read)}
    return changed


def _places(step: model.Change | model.Draw) -> list[model.Expr]:
    if isinstance(step, model.Assign):
        return [step.place]
    return (
        [] if isinstance(step, model.Gain | model.Lose | model.Pay) else [*map(model.unconverted, step.expressions())]
    )

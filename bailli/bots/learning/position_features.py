"""What the network is told of a position, as one seat sees it. What still has its first value goes unsaid."""

import functools
import itertools
import sys
from collections.abc import Iterator

from bailli.bots.learning.describing import Describer, Fact, Zone, is_plain, none_of, parts
from bailli.bots.learning.probes import NOTHING, TOP, ZERO
from dsl import model
from dsl.lint.secret_levels import Level
from dsl.types import NUMBER, Domain, Type, required
from interpreter import layout, secrecy
from interpreter.codebook import SiteKind
from interpreter.ir import expressions as x
from interpreter.ir.split import Frame
from interpreter.layout import Region
from interpreter.lowering.values import single
from interpreter.program import Program
from interpreter.secret_flow import flow_of

_MOST_ENTRIES = 1000  # of one var or zone
_MOST_PAIRS = 4000  # of an entry and its value
_MOST_PLACES = 8
_LINE = 4
_MOST_LINES, _MOST_PLACED_LINES = 500, 100


def write_position(seen: Describer, program: Program) -> int:
    """Gives the place of the code."""
    start, rules = seen.code.begin(), seen.engine.rules
    phases = {routine.number: f"phase={routine.name}" for routine in rules.all_routines if routine.word == "phase"}
    seen.code.show(layout.PHASE, seen.names.table("phase", range(len(rules.all_routines) + 1), phases.get))
    for name in (f"players={seen.binding.players}", f"seat={seen.seat}"):
        seen.code.emit(ZERO, seen.names.flag(name))
    for resource in rules.resources:
        _resource(seen, resource)
    for region in seen.layout.regions.values():
        _storage(seen, region)
    for domain in rules.domains:
        _belongings(seen, domain)
        _lines(seen, domain)
    for zone in seen.zones():
        _contents(seen, zone)
    _locals(seen, program)
    return start


def _resource(seen: Describer, resource: model.Resource) -> None:
    code, address = seen.code, functools.partial(seen.layout.holding, resource.number)
    others = [seat for seat in seen.others if secrecy.sees_holding(seen.seat, resource, seat)]
    for seat in (seen.seat, *others):
        code.show(address(seat), seen.names.values(f"{seen.names.player(seat)}.{resource.name}", NUMBER), unless=0)
    if others:
        most = functools.reduce(code.most, (code.load(address(seat)) for seat in others))
        code.emit(code.sum(code.load(address(seen.seat)), -1, most), seen.names.numbers(f"lead in {resource.name}", 80))


def _entries(seen: Describer, region: Region) -> Iterator[tuple[str, int, int]]:
    """For each entry: its keys in words, its address, and its first key."""
    storage, near = region.storage, (seen.seat, *seen.others)
    keys = [near if key is seen.player else values for key, values in zip(storage.keys, region.keys, strict=True)]
    is_loose = storage.owner is not None and storage.owner.grows  # its first key says nothing of where it is
    for entry in itertools.islice(itertools.product(*keys), _MOST_ENTRIES):
        steps = zip(entry, region.keys, region.strides, strict=True)
        address = region.start + sum((key - values.start) * stride for key, values, stride in steps)
        words = [
            seen.names.word(key, type) if isinstance(type, Domain) else str(key)
            for key, type in list(zip(entry, storage.keys, strict=True))[is_loose:]
        ]
        yield "".join(f"[{word}]" for word in words), address, entry[0] if entry else 0


def _storage(seen: Describer, region: Region) -> None:
    storage = region.storage
    is_on_a_thing = storage.owner not in (None, seen.player)
    for keys, address, owner in _entries(seen, region) if region.size else ():
        if storage.is_zone or seen.sees(storage, owner):  # a zone's size is never a secret
            for name, offset, type in parts(region):
                is_large = isinstance(required(type), Domain) and region.size * len(seen.names.span(type)) > _MOST_PAIRS
                table = seen.names.values(name + keys * (not is_large), type, by_side=is_on_a_thing)
                seen.code.show(address + offset, table, unless=_unsaid(seen, address + offset, type))
        if storage.is_zone and storage.keys not in ([], [seen.player]) and seen.sees(storage, owner):
            zone = Zone(storage.name + keys, storage, address, 0)
            is_large = region.size // region.width * len(seen.names.span(storage.type)) > _MOST_PAIRS
            for _, item in seen.items(zone):
                seen.tell([Fact(storage.name if is_large else zone.name, item, storage.type, 1)])
        if storage.is_zone and storage in seen.engine.rules.looked_at and not seen.sees(storage, owner):
            _looked_at(seen, Zone(storage.name + keys, storage, address, 0))


def _unsaid(seen: Describer, address: int, type: Type) -> int:
    """`none` has no row, so it must be the value that is left out."""
    return seen.engine.first_slots[address] if none_of(type) == NOTHING else none_of(type)


def _looked_at(seen: Describer, zone: Zone) -> None:
    """The top cards of a pile that the seat has seen."""
    code, (offset, bit) = seen.code, seen.layout.seen_row(zone.storage, seen.seat)
    if (seats := seen.binding.players) > _MOST_PLACES:
        return
    has_seen = code.table(("seen by", bit), 0, lambda: [0 if bits & bit else NOTHING for bits in range(2**seats)])
    for place in range(min(seen.binding.capacity(zone.storage), _MOST_PLACES)):
        with code.if_same(code.map(code.load(zone.address + offset + place), has_seen), ZERO):
            code.show(zone.address + 1 + place, seen.names.values(f"{zone.name}[{place + 1}]", zone.storage.type))


def _belongings(seen: Describer, domain: Domain) -> None:
    """Where a space holds both a thing and a player, tell the pair without the space: whose building is whose."""
    regions = [r for s, r in seen.layout.regions.items() if s.keys == [domain] and not s.is_zone and seen.sees(s)]
    players = [region for region in regions if required(region.storage.type) is seen.player]
    things = [r for r in regions if isinstance(required(r.storage.type), Domain) and r not in players]
    code, names, seats = seen.code, seen.names, seen.binding.players
    for thing, player in itertools.product(things, players) if domain is not seen.player else ():
        kind, title = thing.storage.type, f"{thing.storage.name}, {player.storage.name}"
        members = names.span(kind)

        def name(pair: int, kind: Type = kind, title: str = title) -> str:
            return f"{title}={names.word(pair // seats, kind)}, {names.side(pair % seats + 1)}"

        table = names.table((domain, title, seen.seat), range(members.start * seats, members.stop * seats), name)
        if members:
            code.pairs(min(thing.size, _MOST_ENTRIES), thing.start, player.start, table, seats)


def _lines(seen: Describer, grid: Domain) -> None:
    """Where a grid's spaces hold only players, tell each short line of them as one pattern."""
    regions = [region for storage, region in seen.layout.regions.items() if storage.keys == [grid]]
    if not grid.is_grid or grid.grows or len(regions) != 1 or regions[0].size > _MOST_LINES:
        return
    (region,), board, code = regions, seen.binding.board(grid), seen.code
    if region.storage.is_zone or required(region.storage.type) is not seen.player or not seen.sees(region.storage):
        return
    lines = sorted({line for space in range(1, board.size + 1) for line in board.lines(space, _LINE)})[:_MOST_LINES]
    sides = [0, *(2 if seen.names.side(seat) == "rival" else 1 for seat in range(1, seen.binding.players + 1))]
    table = code.table(("sides", seen.seat), 0, sides.copy)
    held = [code.map(code.load(region.start + offset), table) for offset in range(region.size)]
    for line in lines:
        pattern = functools.reduce(lambda low, high: code.sum(high, 3, low), (held[space - 1] for space in line))
        way = f"{board.column(line[1]) - board.column(line[0]):+}{board.row(line[1]) - board.row(line[0]):+}"
        name = (
            region.storage.name + way + f" from {seen.names.word(line[0], grid)}" * (len(lines) <= _MOST_PLACED_LINES)
        )
        code.emit(pattern, seen.names.table(name, range(3**_LINE), functools.partial(_pattern, name)))


def _pattern(name: str, pattern: int) -> str | None:
    return f"{name}={pattern}" if pattern else None


def _contents(seen: Describer, zone: Zone) -> None:
    """A rival's cards go by their names alone. A few cards, or a line of players, are also told by their places."""
    code, type, capacity = seen.code, zone.storage.type, seen.binding.capacity(zone.storage)
    is_short = capacity <= _MOST_PLACES
    if zone.owner not in (0, seen.seat) and not is_short:
        zone = zone._replace(name=f"{seen.names.side(zone.owner)}.{zone.storage.name}")
    for place, item in seen.items(zone):
        facts = seen.facts(Fact(zone.name, item, type), 2 if is_short or zone.owner == seen.seat else 0)
        if required(type) is not seen.player:
            seen.tell([fact for fact in facts if fact.depth < 2])
            seen.tell_with_notes(seen.compare(facts), zone, place)
    for index in range(min(capacity, _MOST_PLACES) if is_short or required(type) is seen.player else 0):
        with code.if_at_most(code.constant(index + 1), code.load(zone.address)):
            table = seen.names.values(f"{zone.name}[{index + 1}]", type)
            code.show(zone.address + 1 + index, table, unless=none_of(type))


def _locals(seen: Describer, program: Program) -> None:
    """Walk down the call stack, as `stack.held_now` does, and tell the single values that the seat may see."""
    code, entries, sites = seen.code, program.entries, program.codebook.sites
    to_site, below = code.jump_ahead(), code.here
    to_call = code.jump_ahead()

    def written(frame: Frame | None) -> int:
        start = code.begin()
        if frame:
            _frame(seen, frame)
        code.jump(ZERO, below)
        return start

    of_sites = [written(entries.site_frames.get(s.number) if s.kind is SiteKind.CHOICE else None) for s in sites]
    of_calls = list(map(written, entries.call_frames))
    to_site()
    code.jump(code.map(code.load(layout.SITE), code.table(("sites", seen.seat), 0, of_sites.copy)))
    to_call()
    with code.if_at_most(code.constant(seen.layout.size + 1), TOP):
        code.jump(code.map(_popped(seen), code.table(("calls", seen.seat), 0, of_calls.copy)))
    code.end()


def _popped(seen: Describer) -> int:
    return seen.code.load(0, seen.code.sum(TOP, plus=-1, into=TOP), range(sys.maxsize))


def _frame(seen: Describer, frame: Frame) -> None:
    code, flow = seen.code, flow_of(seen.engine.rules)
    registers: dict[x.Expr, int] = {frame.seat: code.constant(seen.seat)} if frame.seat else {}
    for variable in reversed(frame.variables):
        registers[variable] = _popped(seen)
        if variable.op is x.Op.LIST:
            code.sum(TOP, -1, registers[variable], into=TOP)

    def loaded(word: x.Expr) -> int:
        return code.constant(word.low) if word.is_constant else registers[word]

    for local, held in frame.held.items():
        if is_plain(local.type) and (level := flow.level_shown(local)) <= Level.OWN:
            owner = loaded(held.owner) if level else code.constant(seen.seat)
            value = code.sum(loaded(single(held.value)))
            with code.if_same(value, code.constant(none_of(local.type))):
                code.sum(ZERO, plus=NOTHING, into=value)
            with code.if_same(owner, code.constant(seen.seat)):
                seen.tell([Fact(f"{flow.routines[local].name}: {local.name}", value, local.type)])

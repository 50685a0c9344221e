"""Find which data an expression reads, by working it out again against the state.

Three things keep a read from counting too easily:

- An item of a collection carries the reads that made it, and they count only when that item is taken.
- A search only *glances* at the members that add nothing to its result, and so does a loop that sorts them into zones.
- The source of a move's argument gives up one item: that argument.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum, auto
from functools import lru_cache, partial
from typing import Any, NamedTuple

from bailli.testing.slot_memo import SlotMemo
from bailli.testing.sorting import goes_through_all, sorting_expressions
from dsl import limits, model
from dsl.constants import Evaluator, Known
from dsl.diagnostics import Faulty
from dsl.operations import BundleOp, Conversion, ListOp, LogicOp, StateOp
from dsl.source import Span
from dsl.types import FLAG, Collection, Domain, Type, as_read, element_of, required
from interpreter.backends.python import Trap
from interpreter.layout import Layout
from interpreter.program import Snippet, compile_query
from interpreter.records import Observer


class DataKind(StrEnum):
    MEMBER = auto()
    FIELD = auto()
    DEFINE = auto()
    OPTION = auto()
    VAR = auto()
    ENTRY = auto()
    VALUE = auto()  # after `then` or `else`
    ROW = auto()


class Read(NamedTuple):
    """`member` is the one whose data this is."""

    kind: DataKind
    span: Span
    member: model.Member | None = None
    is_glance: bool = False


class _Item(NamedTuple):
    value: Any
    reads: frozenset[Read] = frozenset()
    searched: frozenset[model.Member] = frozenset()
    from_kind: frozenset[model.Member] = frozenset()  # those of `searched` that no zone had to hold


class _Items(tuple[Any, ...]):
    """A collection from which nothing has been taken yet."""

    items: list[_Item]

    @staticmethod
    def of(items: Iterable[_Item]) -> "_Items":
        listed = list(items)
        collection = _Items(item.value for item in listed)
        collection.items = listed
        return collection


_BUILDING = (ListOp.LIST, ListOp.CONCATENATE, ListOp.REVERSED, BundleOp.MIX)
_SEARCHING = (LogicOp.ANY, LogicOp.ALL, ListOp.FIRST, ListOp.SUM, ListOp.MIN, ListOp.MAX, ListOp.BEST, ListOp.LENGTH)
_STEPS_WORTH_A_MEMO = 100
_MOST_MEMOS = 1000


def member_of(type: Type, value: Any) -> model.Member | None:
    """The member of a kind, or the named space of a board, that this value is."""
    kind = required(type)
    is_member = isinstance(kind, Domain) and kind.word in ("kind", "board") and kind.members and value
    return kind.members[value - 1] if is_member and isinstance(kind, Domain) else None


def has_no_fields(member: model.Member) -> bool:
    """Such a member has nothing to read, so the rules reach it by handling it at all."""
    return not any(isinstance(field, model.Field) for field in member.type.fields.values())


def _members(locals: set[model.Local], known: Known) -> frozenset[model.Member]:
    return frozenset(filter(None, (member_of(local.type, known[local]) for local in locals & known.keys())))


def _glancing(reads: Iterable[Read], members: frozenset[model.Member]) -> Iterator[Read]:
    return (read._replace(is_glance=True) if read.member in members else read for read in reads)


class ReadFinder(Evaluator):
    """One serves a game at one number of players and with one set of options."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout.binding)
        self._layout, self._rules = layout, layout.binding.rules
        self._reads: set[Read] = set()
        self._slots: list[int] = []
        self._answers: dict[model.Expr, int] = {}
        self._argument: tuple[Type, Any] | None = None  # while it is sought in its source
        self._queries: dict[model.Expr, Snippet] = {}
        self._costly: set[model.Expr] = set()
        self._memo_for = lru_cache(_MOST_MEMOS)(lambda *_: SlotMemo[set[Read]]())
        self._kept: dict[model.Local, _Items] = {}
        self._kept_in: dict[model.Expr, model.Local] = {}
        self._searching: set[model.Local] = set()
        self._loops: dict[model.Expr, model.ForEach] = {}  # by source
        self._ahead: dict[tuple[model.ForEach, Any], deque[_Item]] = {}  # the items still to walk, by value
        self._sorted_by: defaultdict[model.Expr, set[model.Local]] = defaultdict(set)
        for expression, local in sorting_expressions(self._rules):
            self._sorted_by[expression].add(local)
        self._positions: dict[model.Expr, int] = {}  # of each source, among the parameters of its action
        for routine in self._rules.all_routines:
            self._positions |= {p.source: index for index, p in enumerate(routine.parameters) if p.source}
            for step in model.statements_in(routine.steps):
                if isinstance(step, model.Let) and step.value and not step.local.reassigned:
                    self._kept_in[step.value] = step.local
                elif isinstance(step, model.Do):
                    self._kept_in |= zip(step.arguments, (p.local for p in step.routine.parameters), strict=True)
                elif isinstance(step, model.ForEach):
                    self._searching.add(step.local)
                    self._loops[step.source] = step

    def reads(
        self,
        node: model.Expr,
        known: Known,
        slots: list[int],
        answers: dict[model.Expr, int],
        arguments: Sequence[Any] = (),
    ) -> set[Read]:
        """`answers` are the values of its uses of `chose`, and `arguments` those of the latest move."""
        known = {local: self._as_kept(local, value) for local, value in known.items()}
        work = partial(self._worked_out, node, known, answers, arguments)
        # Scenarios share their setup, so they work the same things out. A collection that is kept cannot be skipped.
        if node in self._costly and not any(isinstance(value, _Items) for value in known.values()):
            argument = arguments[self._positions[node]] if node in self._positions else None
            return self._memo_for(node, argument, *known.items(), *answers.items()).result(slots, work)
        found = work(slots)
        is_costly = limits.STEPS_BETWEEN_DECISIONS - self.steps_left > _STEPS_WORTH_A_MEMO
        if is_costly and node not in self._kept_in and node not in self._loops:
            self._costly.add(node)
        return found

    def _worked_out(
        self, node: model.Expr, known: Known, answers: dict[model.Expr, int], arguments: Sequence[Any], slots: list[int]
    ) -> set[Read]:
        self._reads, self._slots, self._answers, self._argument = set(), slots, answers, None
        self.steps_left = limits.STEPS_BETWEEN_DECISIONS
        passed_over = self._sorted_by.get(node, set())
        # The game meets the same fault next, and reports it.
        with suppress(Faulty), limits.room_to_recurse():
            if node in self._positions:
                self._argument = as_read(element_of(node.type)), arguments[self._positions[node]]
                self._find(self._argument[1], self._items(node, known))
            elif node in self._kept_in:
                if isinstance(value := self._untaken(node, known), _Items):
                    self._kept[self._kept_in[node]] = value
            elif node in self._loops:
                self._start(self._loops[node], known)
            elif not self.value(node, known) and node.type is FLAG:
                passed_over = passed_over | self._searching
        return set(_glancing(self._reads, _members(passed_over, known)))

    def _start(self, loop: model.ForEach, known: Known) -> None:
        """The loop may be left early, so the reads behind each item wait for its pass."""
        ahead: defaultdict[tuple[model.ForEach, Any], deque[_Item]] = defaultdict(deque)
        if isinstance(source := self._untaken(loop.source, known), _Items):
            for item in source.items:
                ahead[loop, item.value].append(item)
        self._ahead |= ahead

    def reads_of_pass(self, loop: model.ForEach, value: Any) -> set[Read]:
        """Those behind the item that a loop has come to."""
        if not (ahead := self._ahead.get((loop, value))):
            return set()
        item = ahead.popleft()
        if isinstance(item.value, _Items):
            self._kept[loop.local] = item.value
        sorted_members = _members(self._sorted_by.get(loop.source, set()), {loop.local: value})
        return set(_glancing(item.reads, item.from_kind | sorted_members))

    def _as_kept(self, local: model.Local, value: Any) -> Any:
        """The state holds only the values of a collection, so the reads behind them wait here."""
        return kept if (kept := self._kept.get(local)) is not None and kept == value else value

    # Values

    def value(self, node: model.Expr, known: Known) -> Any:
        return self._taken_whole(self._untaken(node, known))

    def _taken_whole(self, value: Any) -> Any:
        if not isinstance(value, _Items):
            return value
        return tuple(self._taken_whole(self._take_with_all(item)) for item in value.items)

    def _untaken(self, node: model.Expr, known: Known) -> Any:
        match node:
            case model.Use():
                return self._untaken(*self._body(node, known))
            case model.Generator():
                return _Items.of(self._items(node, known))
            case model.Operation():
                return self._operated(node, known)
            case model.Every() if isinstance(board := required(node.of), Domain) and board.grows:
                return (*self._layout.members(board, self._slots), *[None] * (board is not node.of))
            case model.OptionValue(option=option) if option.default and option not in self._binding.settings:
                self._reads.add(Read(DataKind.OPTION, option.default.span))
                return self.value(option.default, {})
        value = self._stored(node, known) if isinstance(node, model.Read) else super().value(node, known)
        if (member := member_of(node.type, value)) and has_no_fields(member):
            self._reads.add(Read(DataKind.MEMBER, member.span, member))
        return value

    def _body(self, node: model.Use, known: Known) -> tuple[model.Expr, Known]:
        """What a define, a field or a table stands for here, with the locals that it sees."""
        formula = node.formula
        arguments = [self._untaken(argument, known) for argument in node.arguments]
        inner = {node.me: known[node.me]} if node.me in known else {}
        if isinstance(formula, model.Field):
            assert formula.owner.this
            owner = inner[formula.owner.this] = arguments.pop(0)
            body = formula.by_member.get(owner, formula.default)
            self._note_part(DataKind.FIELD, body, member_of(formula.owner, owner))
        elif isinstance(formula, model.Thresholds):
            rows = [row for low, row in self._binding.rows(formula) if low <= arguments[0]]
            self._reads.update(Read(DataKind.ROW, row.span) for row in rows[-1:])
            body = rows[-1].value if rows else None
        else:
            self._reads.add(Read(DataKind.DEFINE, formula.span))
            body = formula.value
        if body is None:
            raise Faulty
        return body, inner | dict(zip(formula.parameters, arguments, strict=True))

    def _note_part(self, kind: DataKind, value: model.Expr | None, member: model.Member | None) -> None:
        if member:
            self._reads.add(Read(DataKind.MEMBER, member.span, member))
        if value:
            self._reads.add(Read(kind, value.span, member))

    def _stored(self, node: model.Read, known: Known) -> Any:
        storage, region = node.storage, self._layout.regions[node.storage]
        keys = [self.value(key, known) for key in node.keys]
        address = self._layout.address(storage, keys, self._slots)
        owner = keys[0] if storage.owner else 0
        first = storage.initial_by_member.get(owner, storage.initial)
        kind = DataKind.FIELD if owner in storage.initial_by_member else DataKind.VAR
        self._note_part(kind, first, member_of(storage.owner, owner) if storage.owner else None)
        if first:
            self.value(first, {storage.owner.this or self._rules.me: owner} if storage.owner else {})
        if storage.is_zone:
            return tuple(self._slots[address + 1 : address + 1 + self._slots[address]])
        return self._layout.decode(iter(self._slots[address : address + region.width]), storage.type)

    def _operated(self, node: model.Operation, known: Known) -> Any:
        op, arguments = node.name, node.arguments
        if op in _BUILDING:
            return _Items.of(self._items(node, known))
        if op in _SEARCHING:
            return self._searched(node, known)
        match op:
            case LogicOp.IF:
                return self._untaken(self._arm(node, known), known)
            case Conversion.PRESENT | Conversion.WIDEN if isinstance(required(node.type), Collection):
                if (items := self._untaken(arguments[0], known)) is None and op is Conversion.PRESENT:
                    raise Faulty
                return items
            case ListOp.ITEM:
                wanted, numbered = self.value(arguments[1], known), enumerate(self._items(arguments[0], known), 1)
                return next((self._take(item) for position, item in numbered if position == wanted), None)
            case ListOp.CONTAINS | ListOp.POSITION if not model.is_operation(arguments[1], ListOp.INTERVAL):
                position = self._find(self.value(arguments[0], known), self._items(arguments[1], known))
                return position if op is ListOp.POSITION else int(position > 0)
            case BundleOp.GATHER:
                bundles = [self._take(item, matters=any(item.value)) for item in self._items(arguments[0], known)]
                return self._on_bundles(BundleOp.GATHER, node, bundles)
            case StateOp.HOLDING:
                seat, resource = (self.value(argument, known) for argument in arguments)
                return self._slots[self._layout.holding(resource, seat)]
            case StateOp.REPETITIONS:
                return self._slots[self._layout.repetitions]
            case StateOp.CHOSE:
                return self._answers[node]
            case StateOp.CAN:
                return self._can(node, self.value(arguments[0], known))
        return super().value(node, known)

    def _arm(self, node: model.Operation, known: Known) -> model.Expr:
        arm = node.arguments[1 if self.value(node.arguments[0], known) else 2]
        self._reads.add(Read(DataKind.VALUE, arm.span))
        return arm

    def _can(self, node: model.Operation, seat: int) -> int:
        if node not in self._queries:
            self._queries[node] = compile_query(self._layout, [node])
        output = Observer()
        try:
            self._queries[node].run(self._slots[:], output, seat)
        except Trap:
            raise Faulty from None
        return output[-1]

    # Collections

    def _take(self, item: _Item, *, matters: bool = True) -> Any:
        self._reads.update(item.reads if matters else _glancing(item.reads, item.searched))
        return item.value

    def _take_with_all(self, item: _Item) -> Any:
        """Counting or copying a whole kind proves nothing of one member, but a zone holds only what play put there."""
        self._reads.update(_glancing(item.reads, item.from_kind))
        return item.value

    def _find(self, wanted: Any, items: Iterable[_Item]) -> int:
        for position, item in enumerate(items, 1):
            if item.value == wanted:
                self._taken_whole(self._take(item))
                return position
        return 0

    def _searched(self, node: model.Operation, known: Known) -> Any:
        op, source = node.name, node.arguments[0]
        items = self._items(source, known)
        match op:
            case LogicOp.ANY:
                return int(any(self._take(item, matters=bool(item.value)) for item in items))
            case LogicOp.ALL:
                return int(all(self._take(item, matters=not item.value) for item in items))
            case ListOp.FIRST:
                return next(map(self._take, items), None)
            case ListOp.SUM:
                return sum(self._take(item, matters=bool(item.value)) for item in items)
            case ListOp.LENGTH:
                # The length of a list does not depend on what its entries are.
                counted = [item._replace(reads=frozenset(_without_entries(item.reads))) for item in items]
                return len([self._take_with_all(item) for item in counted])
        if op is ListOp.BEST:
            assert isinstance(source, model.Generator)
            items = self._generated(source, known, with_first=True)
        listed = list(items)
        if not listed and op is not ListOp.BEST:
            raise Faulty
        keys = [item.value[0] if op is ListOp.BEST else item.value for item in listed]
        chosen = keys.index(min(keys) if op is ListOp.MIN else max(keys)) if keys else None
        values = [self._take(item, matters=index == chosen) for index, item in enumerate(listed)]
        return None if chosen is None else values[chosen][1] if op is ListOp.BEST else values[chosen]

    def _apart(self, work: Callable[[], Any]) -> tuple[Any, frozenset[Read]]:
        """The result of some work, and its reads, which do not count yet."""
        outer, self._reads = self._reads, set()
        try:
            return work(), frozenset(self._reads)
        finally:
            self._reads = outer

    def _items(self, node: model.Expr, known: Known) -> Iterator[_Item]:
        """Lazily, as the game does, so that nothing is read beyond the item that ends a search."""
        match node:
            case model.Use():
                yield from self._items(*self._body(node, known))
            case model.Generator():
                yield from self._generated(node, known)
            case model.Operation(name=LogicOp.IF):
                yield from self._items(self._arm(node, known), known)
            case model.Operation(name=ListOp.LIST):
                for entry in node.arguments:
                    value, reads = self._apart(partial(self._untaken, entry, known))
                    yield _Item(value, reads | {Read(DataKind.ENTRY, entry.span)})
            case model.Operation(name=ListOp.CONCATENATE):
                for part in node.arguments:
                    yield from self._items(part, known)
            case model.Operation(name=ListOp.REVERSED):
                yield from reversed(list(self._items(node.arguments[0], known)))
            case model.Operation(name=BundleOp.MIX):
                resources = list(self._items(node.arguments[2], known))
                low, high = (self.value(end, known) for end in node.arguments[:2])
                for bundle in self._mix(node, max(0, low), high, [item.value for item in resources]):
                    yield _Item(bundle, frozenset().union(*(i.reads for i in resources if bundle[i.value - 1])))
            case _:
                items = self._untaken(node, known)
                yield from items.items if isinstance(items, _Items) else map(_Item, items)

    def _generated(self, node: model.Generator, known: Known, *, with_first: bool = False) -> Iterator[_Item]:
        """`with_first` pairs each element with the item of the first clause that it is for."""
        for item in self._passing(node.clauses, _Item(known)):
            value, reads = self._apart(partial(self._untaken, node.element, item.value))
            value = (value, item.value[node.clauses[0].local]) if with_first else value
            yield _Item(value, item.reads | reads, item.searched, item.from_kind)

    def _passing(self, clauses: Sequence[model.Clause], outer: _Item) -> Iterator[_Item]:
        """An item whose value is the locals, for each way through the clauses."""
        if not clauses:
            yield outer
            return
        clause, passes_all = clauses[0], goes_through_all(clauses[0].source)
        items = self._items(clause.source, outer.value)
        while True:
            self._spend(1, clause.source)
            # A later clause's source depends on the outer item, so its reads go with that.
            item, before = self._apart(partial(next, items, None))
            self._reads.update(_glancing(before, outer.searched))
            if item is None:
                return
            known = {**outer.value, clause.local: item.value}
            member = _members({clause.local}, known)
            searched = outer.searched | item.searched | member
            from_kind = outer.from_kind | item.from_kind | (member if passes_all else frozenset())
            holds, tested = self._apart(partial(self.value, clause.where, known)) if clause.where else (1, frozenset())
            if holds:
                reads = outer.reads | before | item.reads | tested
                yield from self._passing(clauses[1:], _Item(known, reads, searched, from_kind))
            elif self._argument is None:
                self._reads.update(_glancing([*_without_entries(item.reads), *tested], searched))
            elif (as_read(clause.local.type), item.value) == self._argument:
                self._reads.update(item.reads | tested)
            else:
                self._reads.update(_glancing(_without_entries(tested), searched))


def _without_entries(reads: Iterable[Read]) -> Iterator[Read]:
    return (read for read in reads if read.kind is not DataKind.ENTRY)

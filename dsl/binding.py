"""A checked game with its players and options set: the constants and boards that follow from them."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from dsl import limits, model, shapes
from dsl.boards import Board, Edges, Growing, Hexagon, column_letters, inverted
from dsl.constants import Evaluator, Known
from dsl.diagnostics import Code, Diagnostic, Faulty, Report, counted, fault
from dsl.source import Span, Texts
from dsl.tilings import Tiling
from dsl.types import BUNDLE, FLAG, NUMBER, Bounded, Domain, Optional, Type, grows, required

T = TypeVar("T")
_WORKING = object()
_FULL_BOARDS = 5
_USUAL_TURNS_REMEMBERED = 200


class Binding:
    """Each constant is worked out on first use. After `validate`, none is left that could fail."""

    def __init__(
        self,
        rules: model.Rules,
        players: int,
        settings: Mapping[model.Option, model.Expr],
        texts: Texts | None = None,
    ) -> None:
        self.rules = rules
        self.texts = texts or rules.texts
        self.people = players
        self.players = players + len(rules.automas)  # all the seats
        self.rows_read: set[model.Row] = set()  # by constants, which no game ever works out again
        self.settings = settings
        self._known: dict[Hashable, Any] = {}
        self._shared: Evaluator | None = None
        self._spaces = 0  # on all the boards built so far
        self._too_many: Span | None = None  # the first board that did not fit

    def evaluate(self, value: model.Expr | None, known: Known | None = None) -> Any:
        if value is None:
            raise Faulty
        evaluator = self._shared or Evaluator(self)
        result = evaluator.value(value, known or {})
        self.rows_read.update(evaluator.rows_read)
        evaluator.rows_read.clear()
        return result

    def _once(self, key: Hashable, name: str, span: Span, work: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = _WORKING
            try:
                self._known[key] = work()
            except Faulty as error:
                self._known[key] = error
            except BaseException:
                del self._known[key]
                raise
        result: T = self._known[key]
        if result is _WORKING:
            raise fault(
                span,
                Code.CIRCULAR,
                f"`{name}` depends on itself",
                "give one step of the circle a plain value",
            )
        if isinstance(result, Faulty):
            raise Faulty(*result.diagnostics)
        return result

    # Constants

    def option(self, option: model.Option) -> Any:
        return self._once(
            option,
            option.name,
            option.span,
            lambda: self.evaluate(self.settings.get(option, option.default)),
        )

    def define(self, define: model.Define) -> Any:
        return self._once(define, define.name, define.span, lambda: self.evaluate(define.value))

    def field(self, field: model.Field, member: int) -> Any:
        value, this = field.by_member.get(member, field.default), field.owner.this
        assert this
        span = value.span if value else field.span
        return self._once((field, member), field.name, span, lambda: self.evaluate(value, {this: member}))

    def supply(self, resource: model.Resource) -> int | None:
        return self._at_least(0, resource.supply, "a supply") if resource.supply else None

    def capacity(self, zone: model.Storage) -> int:
        if zone.capacity:
            return self._at_least(0, zone.capacity, "a zone's size")
        return self.growing(zone.type).most if grows(zone.type) else len(self.every(zone.type))

    def turns_remembered(self) -> int:
        if (turns := self.rules.repetitions.turns) is None:
            return _USUAL_TURNS_REMEMBERED
        if (number := self._at_least(1, turns, "a number of turns")) > limits.TURNS_REMEMBERED:
            message = f"this is more than the limit of {limits.TURNS_REMEMBERED:,} turns"
            raise fault(turns.span, Code.LIMIT, message, "look back over fewer turns")
        return number

    def first_value(self, var: model.Storage, owner: int) -> Any:
        if value := var.initial_by_member.get(owner, var.initial):
            return self.evaluate(value, {var.owner.this or self.rules.me: owner} if var.owner else {})
        if isinstance(var.type, Bounded):
            low, high = self.interval(var.type)
            return min(max(0, low), high)
        return None if isinstance(var.type, Optional) else (0,) * len(self.rules.resources) if var.type is BUNDLE else 0

    def _at_least(self, least: int, value: model.Expr, what: str) -> int:
        number: int = self.evaluate(value)
        if number < least:
            raise fault(value.span, Code.BAD_CONSTANT, f"{what} cannot be {number}", f"make it {least} or more")
        return number

    # Types

    def interval(self, type: Type) -> tuple[int, int]:
        """The least and the greatest integer that stands for a value of this type, `none` aside."""
        type = required(type)
        if isinstance(type, Bounded):
            return self._once(type, "this range", type.span, partial(self._ends, type))
        if type is self.rules.player:
            return 1, self.players
        if isinstance(type, Domain) and (type.sizes or type.is_outline):
            return 1, self.bare(type).size
        if isinstance(type, Domain):
            return (type.members[0].number, type.members[-1].number) if type.members else (1, 0)
        if type is NUMBER:
            return limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER
        return (0, 1) if type is FLAG else (0, len(self.rules.all_routines))

    def _ends(self, type: Bounded) -> tuple[int, int]:
        low, high = self.evaluate(type.low), self.evaluate(type.high)
        if low > high:
            raise fault(
                type.span,
                Code.BAD_CONSTANT,
                f"the range {low} to {high} is empty",
                "put the smaller end first",
            )
        return low, high

    def every(self, type: Type) -> Sequence[int | None]:
        low, high = self.interval(type)
        if isinstance(type, Optional) and isinstance(type.inner, Bounded) and high - low >= limits.MOVES_TRIED:
            message = f"this is more than the limit of {limits.MOVES_TRIED:,} moves"
            raise fault(type.inner.span, Code.LIMIT, message, "narrow the range")
        return (*range(low, high + 1), None) if isinstance(type, Optional) else range(low, high + 1)

    # Boards

    def bare(self, domain: Domain) -> Board:
        """Without the links that the rules add, which may be written in terms of its size."""
        return self._once((domain, "bare"), domain.name, domain.span, partial(self._shaped, domain))

    def _shaped(self, domain: Domain) -> Board:
        sizes = [self._at_least(1, size, "a board's size") for size in domain.sizes] or [len(domain.members)]
        assert domain.shape
        match domain.shape:
            case "grid" | "hex" if domain.grows:
                self._check_size(domain, sizes[0], limits.GROWING_SPACES)
                return Growing(domain.shape, sizes[0])
            case "track" | "graph" | "grid" | "hex":
                board = Board(domain.shape, sizes[0], sizes[-1] if domain.is_grid else 1)
            case "hexagon":
                self._check_size(domain, 3 * sizes[0] * (sizes[0] - 1) + 1)
                board = Hexagon(sizes[0])
            case "links":
                if not domain.base:
                    raise Faulty  # the checker has reported it already
                ends = [self._link_ends(domain, member) for member in domain.members]
                board = Edges(ends, self.interval(domain.base)[1])
            case "sides":
                board = Edges(self.tiling(domain).ends, len(self.tiling(domain).corners.points))
            case "corners":
                board = Board("graph", len(self.tiling(domain).corners.points))
                for start, end in self.tiling(domain).ends:
                    board.link(start, end, both_ways=True)
        self._check_size(domain, board.size)
        return board

    def _check_size(self, board: Domain, spaces: int, limit: int | None = None) -> None:
        if spaces > (limit := limit or limits.SPACES):
            message = f"`{board}` has {spaces:,} spaces, more than the limit of {limit:,}"
            at = board.sizes[0].span if board.sizes else board.span
            raise fault(at, Code.LIMIT, message, "make the board smaller")

    def growing(self, type: Type) -> Growing:
        domain = required(type)
        assert isinstance(domain, Domain)
        board = self.bare(domain)
        assert isinstance(board, Growing)
        return board

    def tiling(self, outline: Domain) -> Tiling:
        """For a board of sides or of corners."""
        if (grid := outline.base) is None:
            raise Faulty  # the checker has reported it already
        return self._once((grid, "tiling"), grid.name, grid.span, lambda: Tiling(self.bare(grid)))

    def _link_ends(self, links: Domain, member: model.Member) -> tuple[int, int]:
        start, end = (self.field(field, member.number) for field in links.end_fields)
        if start == end:
            raise fault(member.span, Code.LINK, "this links a space to itself", "link two spaces")
        return start, end

    def beside(self, board: Domain, other: Domain) -> Sequence[tuple[int, ...]]:
        """For each space of a board, the spaces of the other that it touches."""

        def work() -> Sequence[tuple[int, ...]]:
            if board.is_grid and other.is_outline:
                return self.tiling(other).outline(other.shape).of_cells
            if isinstance(edges := self.bare(board), Edges) and other is board.ends:
                return edges.ends
            return inverted(self.beside(other, board), self.interval(board)[1])

        return self._once((board, other), board.name, board.span, work)

    def board(self, board: Domain) -> Board:
        return self._once(board, board.name, board.span, partial(self._build, board))

    def _build(self, domain: Domain) -> Board:
        board = self.bare(domain)
        self._spaces += board.most
        if self._spaces > _FULL_BOARDS * limits.SPACES:
            self._too_many = self._too_many or domain.span
            message = f"the boards together have more than the limit of {_FULL_BOARDS * limits.SPACES:,} spaces"
            raise fault(self._too_many, Code.LIMIT, message, "use fewer boards, or smaller ones")
        for links in self.rules.domains:
            if links.shape == "links" and links.base is domain:
                self._check_crowding(links)
                for ends in self.beside(links, domain):
                    board.link(ends[0], ends[1], both_ways=True)
        problems: list[Diagnostic] = []
        for link in (link for link in self.rules.links if link.start.type is domain):
            start, end = self.evaluate(link.start), self.evaluate(link.end)
            if start == end:
                problems.append(Diagnostic(link.span, Code.LINK, "this links a space to itself", "link two spaces"))
            elif end in board.forward[start] and (not link.both_ways or start in board.forward[end]):
                problems.append(Diagnostic(link.span, Code.LINK, "these spaces are already linked", "remove this link"))
            board.link(start, end, link.both_ways)
        if problems:
            raise Faulty(*problems)
        return board

    def _check_crowding(self, links: Domain) -> None:
        """Each link is a neighbour of all the others at its ends."""
        assert links.base
        if (most := max(map(len, self.beside(links.base, links)), default=0)) > limits.LINKS_AT_A_SPACE:
            message = f"{most:,} links of `{links}` meet at one space, more than the limit of {limits.LINKS_AT_A_SPACE}"
            raise fault(links.span, Code.LIMIT, message, "keep them as members of a `kind` instead")

    def extent_hint(self, value: model.Expr) -> str | None:
        """How far a board goes, for a space that is not on it."""
        board = required(value.type)
        if not isinstance(board, Domain) or not board.sizes:
            return None
        bare = self.bare(board)
        columns, rows = bare.columns, bare.rows
        if isinstance(bare, Growing):
            return f"the columns and rows of `{board}` go from {bare.low} to {-bare.low}"
        if isinstance(bare, Hexagon):
            middle = (columns + 1) // 2
            first, last = f"{column_letters(middle)}1", f"{column_letters(middle)}{rows}"
            return f"`{board}` goes from {first} to {last}, and its middle row starts at a{middle}"
        if board.is_grid:
            return f"`{board}` goes from a1 to {column_letters(columns)}{rows}"
        return f"`{board}` has {counted(columns, 'space')}, from {board}[1] to {board}[{columns}]"

    # Shapes

    def _orientations(self, shape: int, board: Domain, manner: shapes.Manner) -> list[shapes.Cells]:
        member = self.rules.shape.members[shape - 1]
        assert isinstance(member, model.Shape)
        return shapes.orientations(member.cells, self.bare(board), manner)

    def cells_tried(self, shape: int, board: Domain, manner: shapes.Manner) -> int:
        """What it costs to find the placements."""
        return sum(map(len, self._orientations(shape, board, manner))) * self.bare(board).size

    def placements(self, shape: int, board: Domain, manner: shapes.Manner) -> tuple[tuple[int, ...], ...]:
        def work() -> tuple[tuple[int, ...], ...]:
            return shapes.placements(self._orientations(shape, board, manner), self.bare(board))

        return self._once((shape, board, manner), board.name, board.span, work)

    # Thresholds

    def rows(self, table: model.Thresholds) -> list[tuple[int, model.Row]]:
        """The rows by rising first number; each holds until the next begins."""
        return self._once(table, table.name, table.span, partial(self._check_rows, table))

    def _check_rows(self, table: model.Thresholds) -> list[tuple[int, model.Row]]:
        bounds = [(self.evaluate(row.low), row.high and self.evaluate(row.high), row) for row in table.rows]
        bounds.sort(key=lambda bound: bound[0])
        problems = []
        covered, last = bounds[0][0] - 1, bounds[0][2]
        for low, high, row in bounds:
            at = row.low.span.through((row.high or row.low).span)
            if high is not None and high < low:
                raise fault(at, Code.BAD_CONSTANT, f"the row {low} to {high} is empty", "put the smaller end first")
            if covered is None or low <= covered:
                message, note = f"two rows of `{table.name}` hold {low}", f"the other is at {last.span}"
                problems.append(Diagnostic(at, Code.ROW_OVERLAP, message, "give each number one row", (note,)))
            elif low > covered + 1:
                gap = f"{covered + 1}" if low == covered + 2 else f"{covered + 1} to {low - 1}"
                hint = f"add a row `{gap}{': nothing' if table.routine else ' -> …'}`, or widen a neighbour"
                if last.high and last.high.span != last.low.span and self.evaluate(last.low) == covered:
                    # Nobody means `2 to 2`, so that is the row which falls short.
                    at = last.low.span.through(last.high.span)
                problems.append(Diagnostic(at, Code.ROW_GAP, f"`{table.name}` has no row for {gap}", hint))
            if covered is not None and (high is None or high > covered):
                covered, last = high, row
        if covered is not None:
            message = f"`{table.name}` has no row for more than {covered}"
            hint = f"end with an open row, such as `{covered + 1}+`"
            problems.append(
                Diagnostic(last.low.span.through((last.high or last.low).span), Code.ROW_NOT_OPEN, message, hint)
            )
        if problems:
            raise Faulty(*problems)
        return [(low, row) for low, _, row in bounds]

    # Validation

    def validate(self, report: Report) -> None:
        self._shared = Evaluator(self)
        for check in self._checks(report):
            try:
                check()
            except Faulty as error:
                report.extend(error.diagnostics)
                if self._shared.steps_left < 0:
                    break
        self._shared = None

    def _checks(self, report: Report) -> Iterator[Callable[[], object]]:
        rules = self.rules
        yield from (partial(self.option, option) for option in rules.options)
        yield from (partial(self.interval, type) for type in rules.bounded)
        yield from (partial(self._check_board, board, report) for board in rules.domains if board.shape)
        yield from (partial(self.supply, resource) for resource in rules.resources)
        yield from (partial(self._check_storage, storage) for storage in rules.storages)
        yield from (partial(self._check_cell, name) for name in rules.cell_names)
        yield self.turns_remembered
        for formula in rules.formulas:
            if isinstance(formula, model.Thresholds):
                yield partial(self.rows, formula)
            elif formula.reads_state or formula.uses_me or formula.parameters:
                continue
            elif isinstance(formula, model.Define):
                yield partial(self._check_define, formula)
            elif isinstance(formula, model.Field) and formula.owner.members:
                yield from (partial(self.field, formula, member.number) for member in formula.owner.members)
            elif isinstance(formula, model.Field):
                yield partial(self._check_field, formula)

    def _check_define(self, define: model.Define) -> None:
        """A define is worked out on each use, so its faults wait until then."""
        try:
            self.define(define)
        except Faulty as error:
            if any(diagnostic.code is not Code.BAD_CONSTANT for diagnostic in error.diagnostics):
                raise

    def _check_field(self, field: model.Field) -> None:
        for member in () if field.owner.grows else range(1, self.interval(field.owner)[1] + 1):
            self.field(field, member)

    def _check_cell(self, name: model.Expr) -> None:
        if self.evaluate(name.operands()[0]) is None:
            message = f"`{name.type}` has no space `{self.rules.texts.quote(name.span)}`"
            raise fault(name.span, Code.UNKNOWN_NAME, message, self.extent_hint(name))

    def _check_storage(self, storage: model.Storage) -> None:
        if storage.capacity:
            self.capacity(storage)
        elif not storage.is_zone:
            owners = range(1, self.interval(storage.owner)[1] + 1) if storage.owner else range(1)
            for owner in owners[:1] if grows(storage.owner) else owners:
                self.first_value(storage, owner)

    def _check_board(self, domain: Domain, report: Report) -> None:
        board = self.board(domain)
        if domain.shape == "graph" and any(board.links.values()) and not report.errors:
            for space in board.cut_off():
                member = domain.members[space - 1]
                message = f"no link joins `{member.name}` to the rest of `{domain}`"
                report.add(member.span, Code.UNLINKED, message, f"add a line such as `link … -> {member.name}`")
            # Play may start on the first space, or on one that the rules name; several such are the roots of a tree.
            sources = [domain.members[space - 1] for space in board.only_left() if space > 1]
            if len(sources) == 1 and not self._is_named_outside_links(member := sources[0]):
                hint = f"add a line such as `link … -> {member.name}`, or write `--` for a link that goes both ways"
                report.add(member.span, Code.UNLINKED, f"links lead from `{member.name}`, but none leads to it", hint)

    def _is_named_outside_links(self, member: model.Member) -> bool:
        ends = {end.span for link in self.rules.links for end in (link.start, link.end)}
        return any(use not in ends for use, declared in self.rules.declared_at.items() if declared == member.span)

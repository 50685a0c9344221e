"""Follow all the lanes of a loop through its body, each up to the first statement that must really run."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from interpreter.backends.native.sieves.columns import Unknown
from interpreter.backends.native.sieves.lanes import Lanes, Path, Tables, Values
from interpreter.backends.native.sieves.masks import ALL_LANES, NO_LANES, Compared, Mask, as_bits, both
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.expressions import Op
from interpreter.ir.liveness import Live, Liveness, read_by
from interpreter.layout import Layout

# These bound the time to compile, and the length of the code. An inner loop that passes one is left to run.
_MOST_VISITS = 8000
_MOST_ATOMS = 600
_MOST_INNER_PASSES = 32
# Comparing this many slots takes as long as one pass.
_SLOTS_A_PASS = 16


@dataclass
class Sieve:
    """Running `rest` for the `needed` lanes does all that the loop would, once the steps in `skipped` are counted."""

    lanes: Lanes
    needed: Mask
    rest: ir.Body
    skipped: list[tuple[Mask, int]]


class Sieves:
    """For the loops of one function."""

    def __init__(self, function: ir.Function, layout: Layout, tables: Tables) -> None:
        self._function, self._layout, self._tables = function, layout, tables
        self.of = cache(self._sieve_of)

    @cached_property
    def _live(self) -> Liveness:
        return Liveness(self._function.body)

    @cached_property
    def _definitions(self) -> dict[x.Expr, x.Expr]:
        """The variables that are only a name for an expression, which gives the same wherever they are read."""
        given: dict[x.Variable, set[x.Expr | None]] = defaultdict(set, {p: {None} for p in self._function.parameters})
        for statement in ir.walk(self._function.body):
            for variable in statement.assigned():
                given[variable].add(statement.value if isinstance(statement, ir.Set) else None)
        single = {variable: values.pop() for variable, values in given.items() if len(values) == 1}
        return {variable: value for variable, value in single.items() if value and _is_settled(variable, value)}

    def only_searches(self, loop: ir.For) -> bool:
        """Whether a pass that does not leave the loop has no effect."""
        inside = ir.walk(loop.body)
        if not all(isinstance(statement, ir.Set | ir.If | ir.Block | ir.Exit | ir.For) for statement in inside):
            return False
        return not any(self._live.next_pass[loop].intersection(statement.assigned()) for statement in inside)

    def _sieve_of(self, loop: ir.For) -> Sieve | None:
        if ir.changes_the_state(loop.body):
            return None
        try:
            lanes = Lanes(loop, self._layout, self._definitions, self._tables)
        except Unknown:
            return None
        sieve = _Walk(loop, lanes, self._live).sieve()
        atoms = [lanes.atoms[number] for number in range(1, len(lanes.atoms) + 1)]
        compared = max((atom.region.size for atom in atoms if isinstance(atom, Compared)), default=0)
        is_worthwhile = sieve.needed != lanes.start.mask and compared <= _SLOTS_A_PASS * lanes.most_passes
        return sieve if is_worthwhile and (lanes.are_in_order or _needs_no_order(loop, sieve)) else None


def _is_settled(variable: x.Variable, value: x.Expr) -> bool:
    parts = [variable, *value.parts()]
    changes = any(
        part.op in (Op.LOAD, Op.SLOTS, Op.LIST) or (isinstance(part, x.Variable) and part.changes) for part in parts
    )
    return not changes and not value.traps and variable not in value.variables()


def _needs_no_order(loop: ir.For, sieve: Sieve) -> bool:
    """Whether it only asks if some lane is needed."""
    return not sieve.skipped and len(sieve.rest) == 1 and isinstance(sieve.rest[0], ir.Exit)


class _Walk:
    def __init__(self, loop: ir.For, lanes: Lanes, live: Liveness) -> None:
        self._loop, self._lanes, self._atoms, self._live = loop, lanes, lanes.atoms, live
        self._outlive_a_pass = live.next_pass[loop] - {loop.variable}
        self._counters = _counters(loop.body)
        self._stopped: list[tuple[ir.Statement, Mask]] = []
        self._skipped: list[tuple[Mask, int]] = []
        self._exited: list[tuple[ir.Label, Path]] = []
        self._open: list[ir.Label] = []
        self._visits = self._inner_loops = 0

    def sieve(self) -> Sieve:
        self._block(self._loop.body, self._lanes.start)
        needed, stops = self._atoms.either(mask for _, mask in self._stopped), {stop for stop, _ in self._stopped}
        rest = _from(stop := stops.pop(), self._loop.body, self._live.before[stop]) if len(stops) == 1 else None
        if rest is not None:
            return Sieve(self._lanes, needed, rest, self._skipped)
        # The needed lanes start again from the top, and count their own steps.
        skipped = [(self._atoms.without(mask, needed), steps) for mask, steps in self._skipped]
        return Sieve(self._lanes, needed, self._loop.body, skipped)

    def _stop(self, statement: ir.Statement, mask: Mask) -> None:
        """An inner loop cannot be taken up halfway, unless only to leave."""
        if self._inner_loops and not isinstance(statement, ir.Exit):
            raise Unknown
        self._stopped.append((statement, mask))

    @property
    def _gone(self) -> int:
        return len(self._stopped) + len(self._exited)

    def _block(self, body: ir.Body, start: Path) -> list[Path]:
        paths, whole = [start] if start.mask.lanes else [], start.mask
        for statement in body:
            if paths and isinstance(statement, ir.Spend):
                self._skipped.append((whole, statement.steps))
            elif paths:
                gone = self._gone
                paths = [reached for path in paths for reached in self._statement(statement, path)]
                whole = whole if self._gone == gone else self._atoms.either(path.mask for path in paths)
                paths = self._joined(paths, whole, self._live.after[statement])
        return paths

    def _statement(self, statement: ir.Statement, path: Path) -> list[Path]:
        self._visits += 1
        counts = [len(found) for found in (self._stopped, self._skipped, self._exited, self._open)]
        try:
            return self._follow(statement, path)
        except Unknown:
            del self._stopped[counts[0] :], self._skipped[counts[1] :], self._exited[counts[2] :]
            del self._open[counts[3] :]
            self._stop(statement, path.mask)
            return []

    def _follow(self, statement: ir.Statement, path: Path) -> list[Path]:
        if self._visits > _MOST_VISITS or len(self._atoms) > _MOST_ATOMS:
            raise Unknown
        match statement:
            case ir.Set(variable=variable) if variable.op is Op.VARIABLE and variable not in self._outlive_a_pass:
                return self._set(statement, path)
            case ir.If():
                holds, fails = self._split(statement.value, path, statement)
                then = self._block(statement.then, Path(holds, path.values))
                return then + self._block(statement.otherwise, Path(fails, path.values))
            case ir.Block(label=label):
                self._open.append(label)
                paths = self._block(statement.body, path)
                self._open.pop()
                paths += [left for to, left in self._exited if to is label]
                self._exited = [(to, left) for to, left in self._exited if to is not label]
                return paths
            case ir.Exit() if statement.label in self._open:
                self._exited.append((statement.label, path))
                return []
            case ir.For():
                self._inner_loops += 1
                try:
                    return self._unrolled(statement, path)
                finally:
                    self._inner_loops -= 1
        raise Unknown

    def _set(self, statement: ir.Set, path: Path) -> list[Path]:
        variable, value, mask = statement.variable, statement.value, path.mask
        found: x.Expr | Mask
        if variable in self._counters:
            found = NO_LANES if value.is_constant else ALL_LANES
        elif (variable.low, variable.high) == (0, 1) and (variable.changes or not self._is_plain(value, path)):
            gone = self._gone
            found, fails = self._split(value, path, statement)
            mask = mask if self._gone == gone else self._atoms.either([found, fails])
            found = ALL_LANES if found == mask else found
        else:
            found = self._lanes.worked_out(value, path)
        return [Path(mask, {**path.values, variable: found})] if mask.lanes else []

    def _is_plain(self, value: x.Expr, path: Path) -> bool:
        """Whether it reads no state, so that it can serve in arithmetic too."""
        try:
            return not any(part.op is Op.LOAD for part in self._lanes.worked_out(value, path).parts())
        except Unknown:
            return False

    def _split(self, test: x.Expr, path: Path, statement: ir.Statement) -> tuple[Mask, Mask]:
        """The lanes in which it holds, and those in which it fails. Any others stop at the statement."""
        if not path.mask.lanes:
            return NO_LANES, NO_LANES
        if test.op is Op.NOT:
            return self._split(test.operands[0], path, statement)[::-1]
        if test.op in (Op.AND, Op.OR):
            order, decided, undecided = 1 if test.op is Op.OR else -1, [], path.mask
            for operand in test.operands:
                settled, undecided = self._split(operand, Path(undecided, path.values), statement)[::order]
                decided.append(settled)
            return (self._atoms.either(decided), undecided) if order > 0 else (undecided, self._atoms.either(decided))
        try:
            holds = self._lanes.where(test, path)
        except Unknown:
            self._stop(statement, path.mask)
            return NO_LANES, NO_LANES
        return both(path.mask, holds), self._atoms.without(path.mask, holds)

    def _unrolled(self, loop: ir.For, start: Path) -> list[Path]:
        passes = _passes(self._lanes.by_lane(self._lanes.spelt_out(loop.sequence, start), start.mask))
        paths, finished, live = [start], list[Path](), self._live.next_pass[loop] - {loop.variable}
        variable: x.Expr = loop.variable
        for index, elements in enumerate(passes):
            element, taking = self._lanes.varying(elements), Mask(as_bits(elements))
            going_on = Mask(as_bits(lane for later in passes[index:] for lane in later))
            finished += [Path(self._atoms.without(path.mask, going_on), path.values) for path in paths]
            following = []
            for mask, values in paths:
                gone, mask = self._gone, both(mask, going_on)
                reached = self._block(loop.body, Path(both(mask, taking), {**values, variable: element}))
                reached.append(Path(self._atoms.without(mask, taking), values))
                following += self._joined(reached, mask if self._gone == gone else None, live)
            paths = self._joined(following, None, live)
        return [path for path in (*finished, *paths) if path.mask.lanes]

    def _joined(self, paths: Sequence[Path], whole: Mask | None, live: Live) -> list[Path]:
        """Paths that differ only in flags and counters become one. `whole` is all their lanes, if that is known."""
        groups: dict[Hashable, list[Path]] = defaultdict(list)
        for mask, values in paths:
            if mask.lanes:
                kept: Values = {variable: value for variable, value in values.items() if variable in live}
                groups[frozenset((variable, _key(value)) for variable, value in kept.items())].append(Path(mask, kept))
        joined = []
        for group in groups.values():
            values = dict(group[0].values)
            for variable in (variable for variable, value in values.items() if isinstance(value, Mask)):
                values[variable] = self._flag(variable, group)
            mask = whole if whole and len(groups) == 1 else self._atoms.either(path.mask for path in group)
            joined.append(Path(mask, values))
        return joined

    def _flag(self, variable: x.Expr, paths: Sequence[Path]) -> Mask:
        flags = [(mask, flag) for mask, values in paths if isinstance(flag := values[variable], Mask)]
        others = {flag for _, flag in flags} - {ALL_LANES}
        if len(others) <= 1:
            # Most often, some paths have raised it and the rest have left it as it was.
            return (
                self._atoms.either([*others, *(mask for mask, flag in flags if flag == ALL_LANES)])
                if others
                else ALL_LANES
            )
        return self._atoms.either(both(mask, flag) for mask, flag in flags)


def _key(value: x.Expr | Mask) -> Hashable:
    return None if isinstance(value, Mask) else value.low if value.is_constant else value


def _counters(body: ir.Body) -> set[x.Variable]:
    """The variables that start at zero and only grow."""
    sets = [statement for statement in ir.walk(body) if isinstance(statement, ir.Set)]
    growing = [
        s
        for s in sets
        if s.value.data == "+" and s.value.operands[0] is s.variable and _is_positive(s.value.operands[1])
    ]
    others = {s.variable for s in sets if s not in growing and not (s.value.is_constant and s.value.low == 0)}
    return {statement.variable for statement in growing} - others


def _is_positive(value: x.Expr) -> bool:
    return value.is_constant and value.low > 0


def _passes(rows: Mapping[int, Sequence[int]]) -> list[dict[int, int]]:
    """For each pass of an inner loop, its element by lane. Where it can, a pass looks the same way from every lane."""
    longest = max(map(len, rows.values()))
    if longest > _MOST_INNER_PASSES:
        raise Unknown
    offsets = sorted({element - lane for lane, row in rows.items() for element in row})
    if len(offsets) <= 2 * longest and all([*row] == sorted({*row}) for row in rows.values()):
        return [{lane: lane + offset for lane, row in rows.items() if lane + offset in row} for offset in offsets]
    return [{lane: row[index] for lane, row in rows.items() if index < len(row)} for index in range(longest)]


def _from(stop: ir.Statement, body: ir.Body, needed: Live) -> ir.Body | None:
    """What a pass has left to do at this statement. None if that needs more of what came before than plain `Set`s."""
    before: ir.Body = []
    rest = _cut(stop, body, before)
    for statement in reversed(before):
        if any(needed.intersection(inner.assigned()) for inner in ir.walk([statement])):
            if not isinstance(statement, ir.Set):
                return None
            rest.insert(0, statement)
            needed = needed - {statement.variable} | read_by([statement.value])
    return rest


def _cut(stop: ir.Statement, body: ir.Body, before: ir.Body) -> ir.Body:
    index = next(n for n, statement in enumerate(body) if stop in ir.walk([statement]))
    around = body[index]
    before += body[: index + (isinstance(around, ir.For) and around is not stop)]
    if around is stop or isinstance(around, ir.For):
        rest = [stop]
    else:
        rest = _cut(stop, next(block for block in around.blocks() if stop in ir.walk(block)), before)
        is_left = isinstance(around, ir.Block) and any(
            isinstance(s, ir.Exit) and s.label is around.label for s in ir.walk(rest)
        )
        rest = [ir.Block(rest, around.label)] if isinstance(around, ir.Block) and is_left else rest
    return rest if ir.never_falls_through(rest) else rest + body[index + 1 :]

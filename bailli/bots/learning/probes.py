"""A tiny machine that reads a position or a move, and lists the network's rows for what it finds there.

An instruction is its `Probe`, the register that it sets, two that it reads, and four numbers. Any register may hold
`NOTHING`, which spreads through sums and gives no row.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bailli.bots.learning.compiling import Rows, Words, index, inlined

NOTHING = -(2**31)
NO_ROW = -1
ZERO, TOP = 0, 1  # registers that are set on entry; the second is the size of the state with its call stack
_FIRST_FREE = 2


class Probe(IntEnum):
    """Below, `place` is register `a` less `low`, and is valid from 0 to `size` - 1."""

    SHOW = 0  # a row for each of `step` slots from `a` that does not hold `b`; their tables lie `target` apart
    EMIT = 1  # the row for `place`, from the table at `at`; a place that is too low or too high takes the nearest
    LOAD = 2  # the slot at `at` + `place` * `step`; NOTHING if it holds `b`
    WORD = 3  # likewise, from the move
    MAP = 4  # the entry for `place` in the table at `at`
    SUM = 5  # register `a` + `step` * register `b` + `at`
    MOST = 6  # the greater of the registers
    FIND = 7  # the position of register `a` in the list at the slot `at`, or else 0
    UNLESS_SAME = 8  # jump to `at`
    IF_GREATER = 9  # jump to `at`
    JUMP = 10  # to register `a` + `at`
    PAIRS = 11  # a row for each of `a` pairs of slots, from `b` and from `step`, in which neither is 0
    END = 12


class Probes(NamedTuple):
    """`entries` has a line for each seat: where the code for a position starts, and then that for each offer."""

    code: Words
    tables: Rows
    entries: Words


@inlined
def read(probes: Probes, at: int, slots: Words, move: Words, registers: Words, rows: Rows, count: int) -> int:
    """Run from the instruction `at`. Add to the first `count` rows, as far as they fit, and give their number."""
    code, tables, room = probes.code, probes.tables, len(rows)
    while count < room:
        line, at = code[index(at)], at + 1
        probe, target, a, b = line[0], index(line[1]), index(line[2]), line[3]
        where, step, low, size = line[4], line[5], line[6], line[7]
        if probe == Probe.SHOW.value:
            for slot in range(step):
                value = slots[index(line[2] + slot)]
                if value != b and count < room:
                    row = tables[index(where + slot * line[1] + min(max(value - low, 0), size - 1))]
                    rows[index(count)] = row
                    count += row != NO_ROW
        elif probe == Probe.EMIT.value:
            if registers[a] != NOTHING:
                row = tables[index(where + min(max(registers[a] - low, 0), size - 1))]
                rows[index(count)] = row
                count += row != NO_ROW
        elif probe <= Probe.MAP.value:
            place, value = registers[a] - low, NOTHING
            if place >= 0 and place < size:
                address = index(where + place * step)
                if probe == Probe.MAP.value:
                    value = int(tables[address])
                else:
                    value = slots[address] if probe == Probe.LOAD.value else move[address]
            registers[target] = NOTHING if value == b else value
        elif probe == Probe.PAIRS.value:
            for slot in range(line[2]):
                first, second = slots[index(b + slot)], slots[index(step + slot)]
                if first and second and count < room:
                    row = tables[index(where + (first - low) * size + second - 1)]
                    rows[index(count)] = row
                    count += row != NO_ROW
        elif probe == Probe.SUM.value:
            is_known = registers[a] != NOTHING and registers[index(b)] != NOTHING
            registers[target] = registers[a] + step * registers[index(b)] + where if is_known else NOTHING
        elif probe == Probe.UNLESS_SAME.value:
            at = at if registers[a] == registers[index(b)] and registers[a] != NOTHING else where
        elif probe == Probe.IF_GREATER.value:
            at = where if registers[a] > registers[index(b)] else at
        elif probe == Probe.JUMP.value:
            at = registers[a] + where
        elif probe == Probe.MOST.value:
            registers[target] = max(registers[a], registers[index(b)])
        elif probe == Probe.FIND.value:
            registers[target] = 0
            for position in range(1, slots[where] + 1):
                if slots[where + position] == registers[a]:
                    registers[target] = position
        else:
            break
    return count


class Table(NamedTuple):
    """Where its entries lie, and the value that the first is for."""

    at: int
    low: int
    size: int


class Assembler:
    """Each method that gives a number gives the register that holds its result."""

    def __init__(self) -> None:
        self._code: list[list[int]] = []
        self._entries: list[int] = []
        self._tables: dict[Hashable, Table] = {}
        self._showing: list[int] | None = None
        self._free = self.registers = _FIRST_FREE

    def finished(self, entries: Sequence[Sequence[int]]) -> Probes:
        return Probes(np.array(self._code, np.int64), np.array(self._entries, np.int32), np.array(entries, np.int64))

    @property
    def here(self) -> int:
        self._showing = None  # a jump may land here
        return len(self._code)

    def begin(self) -> int:
        """Start code that shares no register with what came before, and give its place."""
        self._free = _FIRST_FREE
        return self.here

    def end(self) -> None:
        self._write(Probe.END)

    def table(self, key: Hashable, low: int, entries: Callable[[], Sequence[int]]) -> Table:
        if key not in self._tables:
            listed = entries() or [NO_ROW]
            self._tables[key] = Table(len(self._entries), low, len(listed))
            self._entries += listed
        return self._tables[key]

    def _write(
        self, probe: Probe, a: int = ZERO, b: int = ZERO, at: int = 0, step: int = 0, low: int = 0, size: int = 1
    ) -> list[int]:
        self._showing = None
        self._code.append([probe, ZERO, a, b, at, step, low, size])
        return self._code[-1]

    def _result(self, instruction: list[int], into: int | None = None) -> int:
        if into is None:
            into, self._free = self._free, self._free + 1
            self.registers = max(self.registers, self._free)
        instruction[1] = into
        return into

    def show(self, address: int, table: Table, unless: int = NOTHING) -> None:
        """Slots in a row share an instruction, if their tables are evenly spaced."""
        if last := self._showing:
            gap = table.at - last[4] if last[5] == 1 else last[1]
            if last[2:] == [address - last[5], unless, table.at - gap * last[5], last[5], table.low, table.size]:
                last[1], last[5] = gap, last[5] + 1
                return
        self._showing = self._write(Probe.SHOW, address, unless, table.at, 1, table.low, table.size)

    def pairs(self, count: int, firsts: int, seconds: int, table: Table, second_values: int) -> None:
        self._write(Probe.PAIRS, count, firsts, table.at, seconds, table.low // second_values, second_values)

    def emit(self, value: int, table: Table) -> None:
        self._write(Probe.EMIT, value, NOTHING, table.at, 0, table.low, table.size)

    def load(self, at: int, index: int = ZERO, keys: range = range(1), step: int = 1, none: int = NOTHING) -> int:
        return self._result(self._write(Probe.LOAD, index, none, at, step, keys.start, len(keys)))

    def word(self, at: int, index: int = ZERO, keys: range = range(1), none: int = NOTHING) -> int:
        return self._result(self._write(Probe.WORD, index, none, at, 1, keys.start, len(keys)))

    def map(self, value: int, table: Table) -> int:
        return self._result(self._write(Probe.MAP, value, NOTHING, table.at, 1, table.low, table.size))

    def sum(self, first: int, times: int = 0, second: int = ZERO, plus: int = 0, into: int | None = None) -> int:
        return self._result(self._write(Probe.SUM, first, second, plus, times), into)

    def constant(self, value: int) -> int:
        return self.sum(ZERO, plus=value)

    def most(self, first: int, second: int) -> int:
        return self._result(self._write(Probe.MOST, first, second))

    def find(self, value: int, at: int) -> int:
        return self._result(self._write(Probe.FIND, value, at=at))

    def jump(self, value: int, plus: int = 0) -> None:
        self._write(Probe.JUMP, value, at=plus)

    def jump_ahead(self) -> Callable[[], None]:
        """Call the result where the jump is to land."""
        instruction = self._write(Probe.JUMP)
        return lambda: instruction.__setitem__(4, self.here)

    @contextmanager
    def _skipped(self, probe: Probe, first: int, second: int) -> Iterator[None]:
        instruction = self._write(probe, first, second)
        yield
        instruction[4] = self.here

    @contextmanager
    def if_same(self, first: int, second: int) -> Iterator[None]:
        with self._skipped(Probe.UNLESS_SAME, first, second):
            yield

    @contextmanager
    def if_at_most(self, first: int, second: int) -> Iterator[None]:
        with self._skipped(Probe.IF_GREATER, first, second):
            yield

    @contextmanager
    def counting(self, last: int) -> Iterator[int]:
        """Repeat the block with a counter that goes from 1 to that register."""
        counter, top = self.constant(1), self.here
        with self.if_at_most(counter, last):
            yield counter
            self.sum(counter, plus=1, into=counter)
            self.jump(ZERO, top)

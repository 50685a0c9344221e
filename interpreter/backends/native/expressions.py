"""Write IR expressions as LLVM text. Every variable lives in a stack slot, which LLVM turns into a register."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, assert_never

from dsl import limits
from interpreter import layout
from interpreter.backends.native import context
from interpreter.backends.native.comparisons import PREDICATES
from interpreter.backends.native.symbols import Symbols
from interpreter.backends.native.twins import hole
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.expressions import Op

_INSTRUCTIONS = {"+": "add nsw", "-": "sub nsw", "*": "mul nsw"}
# Working out this many operations needlessly costs less than a branch that is guessed wrong.
_CHEAP = 14
_LONGEST_SWITCH = 64
SCOPE = "§"
"""In text that was written apart, it stands for whatever will make the names unique."""


class Items(NamedTuple):
    """A sequence: its size, and either where its elements are or, for a range, its first number."""

    size: str
    start: str
    type: str | None = "i64"


class ExpressionWriter:
    def __init__(self, module: Symbols, *, is_playing: bool) -> None:
        """Only the code that plays can count on the sets of comparisons.py. A query may be asked from outside."""
        self.module, self.is_playing = module, is_playing
        self.slots: list[str] = []
        self.lines: list[str] = []
        self.sets: dict[x.Expr, str] = {}  # the lists that are kept as bits, each with its type
        self._serials: Iterator[object] = itertools.count()
        self._own_slots, self._own_variables = self.slots, set[x.Variable]()
        self._places: dict[tuple[x.Expr, str], str] = {}

    # Instructions

    def op(self, instruction: str) -> str:
        name = f"%v{next(self._serials)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def do(self, *instructions: str) -> None:
        self.lines += instructions

    def label(self) -> str:
        return f"b{next(self._serials)}"

    def slot(self, type: str = "i64", first: str = "0") -> str:
        name = f"%a{next(self._serials)}"
        self._own_slots += [f"{name} = alloca {type}", f"store {type} {first}, ptr {name}"]
        return name

    def place(self, variable: x.Expr, part: str = "value") -> str:
        """A list has three parts: its "items", its "size" and its "room". As a set, it has only its "bits"."""
        if (variable, part) not in self._places:
            type = "ptr" if part == "items" else self.sets[variable] if part == "bits" else "i64"
            # A number starts inside its interval, since code that need not run may still read it.
            first = {"items": "null", "value": hole(int(min(max(0, variable.low), variable.high)))}.get(part, "0")
            if variable in self._own_variables:
                self._places[variable, part] = self.slot(type, first)
            else:
                name = self._places[variable, part] = f"%x{len(self.slots)}"
                self.slots += [f"{name} = alloca {type}", f"store {type} {first}, ptr {name}"]
        return self._places[variable, part]

    @property
    def is_apart(self) -> bool:
        return self._own_slots is not self.slots

    def apart(self, write: Callable[[], None], own: set[x.Variable]) -> str:
        """The text that it writes, which does not depend on what came before. Nothing else uses the `own` variables."""
        outer = self.lines, self._serials, self._own_slots, self._own_variables
        self.lines, self._own_slots, self._own_variables = [], [], own
        self._serials = (f"{SCOPE}{serial}" for serial in itertools.count())
        write()
        for variable, part in itertools.product(own, ("value", "items", "size", "room", "bits")):
            self._places.pop((variable, part), None)
        text = "\n".join([*self._own_slots, *self.lines])
        self.lines, self._serials, self._own_slots, self._own_variables = outer
        return text

    def insert(self, text: str) -> None:
        """What was written apart. Only the slots at the top of a function become registers."""
        for line in text.split("\n"):
            (self._own_slots if " = alloca " in line else self.lines).append(line)

    def load(self, place: str, type: str = "i64") -> str:
        return self.op(f"load {type}, ptr {place}")

    def store(self, place: str, value: str, type: str = "i64") -> None:
        self.do(f"store {type} {value}, ptr {place}")

    def offset(self, array: str, index: str | int, type: str = "i64") -> str:
        return self.op(f"getelementptr inbounds {type}, ptr {array}, i64 {index}")

    def element(self, array: str, index: str, type: str, known: str = "") -> str:
        value = self.op(f"load {type}, ptr {self.offset(array, index, type)}{known}")
        return value if type == "i64" else self.op(f"sext {type} {value} to i64")

    def look_up(self, values: tuple[int, ...], index: str) -> str:
        name, type = self.module.array(values)
        return self.element(name, index, type)

    def branch(self, flag: str, then: Callable[[], object], otherwise: Callable[[], object] = lambda: None) -> None:
        yes, no, after = self.label(), self.label(), self.label()
        self.do(f"br i1 {flag}, label %{yes}, label %{no}", f"{yes}:")
        then()
        self.do(f"br label %{after}", f"{no}:")
        otherwise()
        self.do(f"br label %{after}", f"{after}:")

    def leave(self, instruction: str) -> None:
        """End the block. What follows cannot be reached, but must still stand in one."""
        self.do(instruction, f"{self.label()}:")

    def unless(self, flag: str, give_up: Callable[[], object]) -> None:
        """A check that nearly always holds."""
        self.branch(self.op(f"call i1 @llvm.expect.i1(i1 {flag}, i1 true)"), lambda: None, give_up)

    def full_unless(self, flag: str) -> None:
        self.unless(flag, lambda: self.leave(f"ret i32 {context.FULL}"))

    def fail(self) -> None:
        self.leave(f"ret i32 {context.FAULT}")

    def count(self, size: str, visit: Callable[[str], object]) -> None:
        counter, test, body, after = self.slot(), self.label(), self.label(), self.label()
        self.store(counter, "0")
        self.do(f"br label %{test}", f"{test}:")
        index = self.load(counter)
        self.do(f"br i1 {self.op(f'icmp slt i64 {index}, {size}')}, label %{body}, label %{after}", f"{body}:")
        visit(index)
        self.store(counter, self.op(f"add nsw i64 {index}, 1"))
        self.do(f"br label %{test}", f"{after}:")

    def call_one_of(self, functions: Mapping[int, ir.Function], number: str, arguments: str) -> str:
        """Gives the status of the function that has this number."""
        callees = {own: self.module.function(function) for own, function in functions.items()}
        if len(callees) > _LONGEST_SWITCH:
            filler, callee = next(iter(callees.values())), f"%v{next(self._serials)}"
            names, whiches = zip(*(callees.get(own, filler) for own in range(max(callees) + 1)), strict=True)
            self.do(*self.module.fetch(number, names, callee), *self.module.fetch(number, whiches, f"{callee}.which"))
            return self.op(f"call i32 {callee}(i64 {callee}.which, {arguments})")
        status, after, labels = self.slot("i32"), self.label(), {own: self.label() for own in callees}
        arms = " ".join(f"i64 {own}, label %{label}" for own, label in list(labels.items())[1:])
        self.do(f"switch i64 {number}, label %{next(iter(labels.values()), after)} [{arms}]")
        for own, (name, which) in callees.items():
            self.do(f"{labels[own]}:")
            self.store(status, self.op(f"call i32 {hole(name)}(i64 {hole(which)}, {arguments})"), "i32")
            self.do(f"br label %{after}")
        self.do(f"{after}:")
        return self.load(status, "i32")

    def spend(self, steps: str) -> None:
        spent = self.op(f"add i64 {self.load(self.offset('%s', layout.STEPS))}, {steps}")
        self.unless(self.op(f"icmp ule i64 {spent}, {limits.STEPS_BETWEEN_DECISIONS}"), self.fail)
        self.store(self.offset("%s", layout.STEPS), spent)

    # Sets of bits

    def bits(self, variable: x.Expr) -> str:
        return self.load(self.place(variable, "bits"), self.sets[variable])

    def set_bits(self, variable: x.Expr, bits: str) -> None:
        self.store(self.place(variable, "bits"), bits, self.sets[variable])

    def bit(self, variable: x.Expr, space: x.Expr) -> str:
        """`none` has no bit."""
        type, number = self.sets[variable], self.value(space)
        bit = self.op(f"shl {type} 1, {self.resized(self.op(f'sub i64 {number}, 1'), 'i64', type)}")
        return self.op(f"select i1 {self.op(f'icmp sgt i64 {number}, 0')}, {type} {bit}, {type} 0")

    def count_bits(self, bits: str, type: str) -> str:
        return self.resized(self.op(f"call {type} @llvm.ctpop.{type}({type} {bits})"), type, "i64")

    def resized(self, bits: str, type: str, wanted: str) -> str:
        way = "zext" if int(wanted[1:]) > int(type[1:]) else "trunc"
        return bits if type == wanted else self.op(f"{way} {type} {bits} to {wanted}")

    # Values

    def flag(self, value: x.Expr) -> str:
        operands = value.operands
        match value.op:
            case Op.BINARY if value.data in PREDICATES:
                return self.op(
                    f"icmp {PREDICATES[value.data]} i64 {self.value(operands[0])}, {self.value(operands[1])}"
                )
            case Op.NOT:
                return self.op(f"xor i1 {self.flag(operands[0])}, true")
            case Op.AND | Op.OR:
                result = self.flag(operands[0])
                for operand in operands[1:]:
                    result = self._connect(value.op, result, operand)
                return result
            case Op.HAS | Op.AT if type := self.sets.get(operands[0]):
                common = self.op(f"and {type} {self.bit(*operands)}, {self.bits(operands[0])}")
                return self.op(f"icmp ne {type} {common}, 0")
            case Op.HAS:
                return self.op(f"icmp ne i64 {self._find(value)}, 0")
        return self.op(f"icmp ne i64 {self.value(value)}, 0")

    def _connect(self, op: Op, so_far: str, operand: x.Expr) -> str:
        if is_cheap(operand):
            return self.op(f"{op.name.lower()} i1 {so_far}, {self.flag(operand)}")
        result = self.slot("i1", "false")
        self.store(result, so_far, "i1")
        undecided = so_far if op is Op.AND else self.op(f"xor i1 {so_far}, true")
        self.branch(undecided, lambda: self.store(result, self.flag(operand), "i1"))
        return self.load(result, "i1")

    def value(self, value: x.Expr) -> str:
        operands = value.operands
        match value.op:
            case Op.CONSTANT:
                return hole(int(value.low))
            case Op.VARIABLE:
                assert isinstance(value, x.Variable)
                return self.load(self.place(value))
            case Op.LOAD:
                return self.load(self.offset("%s", self.value(operands[0])))
            case Op.LOOKUP:
                name, type = self.module.array(value.data)
                # With no zero in the table, a test against `none` needs no look-up at all.
                known = f", !range !{{{type} 1, {type} 0}}" * (value.data.bounds(0, len(value.data.entries))[0] > 0)
                return self.element(name, self.value(operands[0]), type, known)
            case Op.BINARY if value.data not in PREDICATES:
                return self._arithmetic(value)
            case Op.CHOICE:
                return self._choice(*operands)
            case Op.GUARD:
                checked = self.value(operands[0])
                above = self.op(f"sub i64 {checked}, {hole(int(value.low))}")
                inside = (
                    self.op(f"icmp ule i64 {above}, {hole(value.high - value.low)}")
                    if value.low <= value.high
                    else "false"
                )
                self.unless(inside, self.fail)
                return checked
            case Op.SIZE if operands[0] in self.sets:
                return self.count_bits(self.bits(operands[0]), self.sets[operands[0]])
            case Op.SIZE:
                return self.items(operands[0]).size
            case Op.AT if operands[0] not in self.sets:
                return self.at(self.items(operands[0]), self.value(operands[1]))
            case Op.FIND:
                return self._find(value)
            case Op.BINARY | Op.NOT | Op.AND | Op.OR | Op.HAS | Op.AT:
                return self.op(f"zext i1 {self.flag(value)} to i64")
            case Op.RANGE | Op.SLOTS | Op.ROW | Op.LIST:
                raise AssertionError("a sequence is read through `items`")
        assert_never(value.op)

    def _arithmetic(self, value: x.Expr) -> str:
        sign, (first, second) = value.data, value.operands
        left, right = self.value(first), self.value(second)
        if sign in _INSTRUCTIONS:
            return self.op(f"{_INSTRUCTIONS[sign]} i64 {left}, {right}")
        if sign in ("min", "max"):
            return self.op(f"call i64 @llvm.s{sign}.i64(i64 {left}, i64 {right})")
        if first.low >= 0 and second.low >= 0:
            return self.op(f"{'udiv' if sign == '/' else 'urem'} i64 {left}, {right}")
        # The machine rounds toward zero, and the language down.
        remainder = self.op(f"srem i64 {left}, {right}")
        signs_differ = self.op(f"icmp slt i64 {self.op(f'xor i64 {remainder}, {right}')}, 0")
        is_off = self.op(f"and i1 {signs_differ}, {self.op(f'icmp ne i64 {remainder}, 0')}")
        rounded = self.op(f"sdiv i64 {left}, {right}") if sign == "/" else remainder
        correction = self.op(f"select i1 {is_off}, i64 {-1 if sign == '/' else right}, i64 0")
        return self.op(f"add i64 {rounded}, {correction}")

    def _choice(self, condition: x.Expr, then: x.Expr, otherwise: x.Expr) -> str:
        flag = self.flag(condition)
        if is_cheap(then) and is_cheap(otherwise):
            return self.op(f"select i1 {flag}, i64 {self.value(then)}, i64 {self.value(otherwise)}")
        result = self.slot()
        self.branch(
            flag, lambda: self.store(result, self.value(then)), lambda: self.store(result, self.value(otherwise))
        )
        return self.load(result)

    # Sequences

    def items(self, sequence: x.Expr, table_type: str | None = None) -> Items:
        operands = sequence.operands
        if isinstance(sequence, x.Variable):
            return Items(self.load(self.place(sequence, "size")), self.load(self.place(sequence, "items"), "ptr"))
        if sequence.op is Op.SLOTS:
            start = self.offset("%s", self.value(operands[0]))
            return Items(self.value(operands[1]), start)
        if sequence.op is Op.RANGE:
            first = self.value(operands[0])
            size = self.op(f"add i64 {self.op(f'sub i64 {self.value(operands[1])}, {first}')}, 1")
            return Items(self.op(f"call i64 @llvm.smax.i64(i64 {size}, i64 0)"), first, None)
        rows, index = sequence.data.entries, self.value(operands[0])
        name, type = self.module.array(tuple(itertools.chain.from_iterable(rows)), table_type)
        if len({len(row) for row in rows}) == 1:
            return Items(str(len(rows[0])), self.offset(name, self.op(f"mul i64 {index}, {len(rows[0])}"), type), type)
        starts, start_type = self.module.array((0, *itertools.accumulate(map(len, rows))))
        start = self.element(starts, index, start_type)
        end = self.element(starts, self.op(f"add i64 {index}, 1"), start_type)
        return Items(self.op(f"sub i64 {end}, {start}"), self.offset(name, start, type), type)

    def at(self, items: Items, index: str) -> str:
        if items.type is None:
            return self.op(f"add nsw i64 {items.start}, {index}")
        return self.element(items.start, index, items.type)

    def _find(self, search: x.Expr) -> str:
        sequence, sought = search.operands
        wanted = self.value(sought) if search.op is Op.HAS else ""  # Python's order, should both fail
        items = self.items(sequence)
        wanted = wanted or self.value(sought)
        if items.type == "i64":
            return self.op(f"call i64 @find(ptr {items.start}, i64 {items.size}, i64 {wanted})")
        position, done = self.slot(), self.label()

        def look(index: str) -> None:
            self.store(position, self.op(f"add i64 {index}, 1"))
            self.branch(
                self.op(f"icmp eq i64 {self.at(items, index)}, {wanted}"), lambda: self.leave(f"br label %{done}")
            )

        self.count(items.size, look)
        self.store(position, "0")
        self.do(f"br label %{done}", f"{done}:")
        return self.load(position)

    def write_out(self, items: Items, target: str) -> None:
        if items.type == "i64":
            self.do(f"call void @copy(ptr {target}, ptr {items.start}, i64 {items.size})")
        else:
            self.count(items.size, lambda index: self.store(self.offset(target, index), self.at(items, index)))


def is_cheap(value: x.Expr) -> bool:
    """Whether to work it out even when it may not be needed."""
    return x.is_safe_anywhere(value) and _cost(value) <= _CHEAP


def _cost(value: x.Expr) -> int:
    is_slow = value.op in (Op.FIND, Op.HAS) or (value.op is Op.BINARY and value.data in ("/", "%"))
    return (_CHEAP + 1 if is_slow else bool(value.operands)) + sum(map(_cost, value.operands))

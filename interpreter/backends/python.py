"""Compile IR functions to Python. Only numbers and generated names enter the code, never a rule file's text.

Every function takes the state `s` first, then the observer `o` if it was compiled with one.
"""

import threading
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from types import FunctionType
from typing import Any, NoReturn, assert_never

from dsl import limits
from interpreter.backends.structure import structure
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.expressions import Op

Compiled = Callable[..., Any]

GAME_OVER: list[Any] = [None]
"""What a function returns in place of moves. It is true, like any list of moves."""

# Python allows 20 nested loops and 100 indents; deeper code moves to an inner function.
_MOST_LOOPS = 16
_MOST_INDENTS = 60
_LONGEST_TUPLE = 64


class Trap(Exception):
    """Compiled code met a fault: its number, and the offending value."""


def _fail(fault: int, value: int) -> NoReturn:
    raise Trap(fault, value)


def _find(sequence: list[int], value: int) -> int:
    return sequence.index(value) + 1 if value in sequence else 0


def compile_functions(roots: Iterable[ir.Function], stack_base: int, *, observed: bool) -> dict[ir.Function, Compiled]:
    """Each is written when it is first called. One game seldom reaches half of a large game's rules."""
    module = _Module(stack_base, observed)
    return {function: module.globals[module.function(function)] for function in roots}


def _unwritten(*arguments: object, write: Callable[[], Compiled]) -> Any:
    return write()(*arguments)


class _Module:
    def __init__(self, stack_base: int, observed: bool) -> None:
        self.stack_base = stack_base
        self.context = ["s", "o"] if observed else ["s"]
        helpers = {"fail": _fail, "find": _find, "OVER": GAME_OVER, "fromkeys": dict.fromkeys}
        self.globals: dict[str, Any] = {"__builtins__": {"len": len, "range": range, "list": list}, **helpers}
        self._names: dict[Hashable, str] = {}
        self._lock = threading.Lock()

    def function(self, function: ir.Function) -> str:
        if function not in self._names:
            stand_in = FunctionType(_unwritten.__code__, self.globals)
            stand_in.__kwdefaults__ = {"write": partial(self._write, function, stand_in)}
            self._name(function, "f", stand_in)
        return self._names[function]

    def _write(self, function: ir.Function, stand_in: FunctionType) -> Compiled:
        """The stand-in takes the new code, so that those who hold it lose no time."""
        with self._lock, limits.room_to_recurse():
            if stand_in.__code__ is _unwritten.__code__:
                source, written = "\n".join(_FunctionWriter(self, function).lines()), dict[str, Any]()
                exec(compile(source, "<rules>", "exec"), self.globals, written)
                stand_in.__code__ = written[self._names[function]].__code__
        return stand_in

    def table(self, table: x.LookupTable) -> str:
        return self._names.get(table) or self._name(table, "T", table.entries)

    def switch(self, functions: dict[int, ir.Function]) -> str:
        if (key := tuple(functions.items())) not in self._names:
            self._name(key, "S", {number: self.globals[self.function(function)] for number, function in key})
        return self._names[key]

    def _name(self, key: Hashable, letter: str, value: object) -> str:
        name = f"{letter}{len(self._names)}"
        self.globals[name], self._names[key] = value, name
        return name


class _FunctionWriter:
    def __init__(self, module: _Module, function: ir.Function) -> None:
        self._module, self._function = module, function
        self._names: dict[x.Variable, str] = {}
        self._temporaries = 0
        self._inner: list[list[str]] = []
        self._lines: list[str] = []
        self._indent, self._loops, self._is_inner = 1, 0, False

    def lines(self) -> list[str]:
        function = self._function
        takes_move = bool(function.body) and isinstance(function.body[0], ir.Unpack)
        parameters = [
            *self._module.context,
            *map(self._name, function.parameters),
            *(["m"] if takes_move else []),
        ]
        self._block(structure(function.body))
        shared = [*self._names.values(), "moves"]
        lines = [f"def {self._module.function(function)}({', '.join(parameters)}):"]
        if self._inner:
            lines.append(f" {' = '.join(name for name in shared if name not in parameters)} = 0")
        for number, body in enumerate(self._inner):
            lines += [f" def inner{number}():", f"  nonlocal {', '.join(shared)}", *body]
        return lines + self._lines

    def _name(self, variable: x.Variable) -> str:
        return self._names.setdefault(variable, f"v{len(self._names)}")

    def _line(self, *lines: str) -> None:
        self._lines += [" " * self._indent + line for line in lines]

    # Statements

    def _block(self, body: ir.Body) -> None:
        start = len(self._lines)
        for statement in body:
            if statement.blocks() and (self._loops >= _MOST_LOOPS or self._indent >= _MOST_INDENTS):
                self._move_inside(statement)
            else:
                self._statement(statement)
        if len(self._lines) == start:
            self._line("pass")

    def _suite(self, opening: str, body: ir.Body, *, is_loop: bool = False) -> None:
        self._line(opening)
        self._indent, self._loops = self._indent + 1, self._loops + is_loop
        self._block(body)
        self._indent, self._loops = self._indent - 1, self._loops - is_loop

    def _move_inside(self, statement: ir.Statement) -> None:
        """An inner function gives None to go on, a word to leap, or a tuple of what to return."""
        outer = self._lines, self._indent, self._loops, self._is_inner
        self._lines, self._indent, self._loops, self._is_inner = [], 2, 0, True
        self._statement(statement)
        self._inner.append(self._lines)
        self._lines, self._indent, self._loops, self._is_inner = outer
        self._line(f"way = inner{len(self._inner) - 1}()")
        if self._loops:
            self._line("if way == 'break': break", "if way == 'continue': continue")
        self._line(f"if way: return way{'' if self._is_inner else '[0]'}")

    def _return(self, value: str) -> str:
        return f"return {value}," if self._is_inner else f"return {value}"

    def _statement(self, statement: ir.Statement) -> None:
        match statement:
            case ir.Set(variable=variable) if variable.op is Op.LIST:
                self._line(f"{self._name(variable)} = {self._copy(statement.value)}")
            case ir.Set():
                self._line(f"{self._name(statement.variable)} = {self._value(statement.value)}")
            case ir.Overwrite():
                self._line(
                    f"{self._name(statement.list)}[{self._value(statement.index)}] = {self._value(statement.value)}"
                )
            case ir.Append():
                self._line(f"{self._name(statement.list)}.append({self._value(statement.value)})")
            case ir.Store() if statement.value.op in x.SEQUENCES:
                self._line(
                    f"t = {self._value(statement.value)}; a = {self._value(statement.address)}",
                    "s[a:a + len(t)] = t",
                )
            case ir.Store():
                self._line(f"s[{self._value(statement.address)}] = {self._value(statement.value)}")
            case ir.If():
                self._if(statement)
            case ir.HostLoop(head=head):
                opening = f"for {self._name(head.variable)} in {self._value(head.sequence)}:" if head else "while True:"
                self._suite(opening, statement.body, is_loop=True)
                if statement.otherwise:
                    self._suite("else:", statement.otherwise)
            case ir.Leap():
                self._line(statement.word if self._loops else f"return '{statement.word}'")
            case ir.Call():
                self._call(statement)
            case ir.Return():
                self._line(self._return("OVER" if statement.game_over else "None"))
            case ir.Fail():
                self._line(f"fail({statement.fault}, {self._value(statement.value)})")
            case ir.Output():
                self._line(f"o.append({self._value(statement.value)})")
            case ir.Mark():
                self._line(f"o.mark({statement.point}, s)")
            case ir.StartMoves():
                self._line("moves = []")
            case ir.Offer():
                self._line(f"moves.append(({', '.join(map(self._value, statement.words))},))")
            case ir.Ask():
                self._suite("if moves:", statement.body)
                if statement.sort:
                    self._line(" moves.sort()")
                self._line(" " + self._return("list(fromkeys(moves))" if statement.merge_equal else "moves"))
            case ir.Unpack():
                if statement.variables:
                    self._line(f"_, {', '.join(map(self._name, statement.variables))} = m")
            case ir.Push():
                for value in statement.values:
                    text = self._value(value)
                    self._line(
                        f"s.extend({text}); s.append(len({text}))" if value.op is Op.LIST else f"s.append({text})"
                    )
            case ir.Pop():
                for popped in reversed(statement.variables):
                    if popped and popped.op is Op.LIST:
                        self._line(f"t = s.pop(); t = len(s) - t; {self._name(popped)} = s[t:]; del s[t:]")
                    else:
                        self._line(f"{self._name(popped)} = s.pop()" if popped else "s.pop()")
            case ir.Unwind():
                self._line(f"del s[{self._module.stack_base}:]")
            case ir.Decide() | ir.End() | ir.Block() | ir.Exit() | ir.Loop():
                raise AssertionError(f"splitting and structuring leave no {statement}")
            case _:
                assert_never(statement)

    def _if(self, statement: ir.If) -> None:
        if not statement.then and statement.otherwise:
            statement = ir.If(x.negation(statement.value), statement.otherwise)
        self._suite(f"if {self._test(statement.value)}:", statement.then)
        if statement.otherwise:
            self._suite("else:", statement.otherwise)

    def _call(self, call: ir.Call) -> None:
        if call.value.is_constant:
            callee = self._module.function(call.functions[call.value.low])
        else:
            callee = f"{self._module.switch(call.functions)}[{self._value(call.value)}]"
        text = f"{callee}({', '.join([*self._module.context, *map(self._value, call.arguments)])})"
        if isinstance(call, ir.Jump):
            self._line(self._return(text))
        elif any(function.suspends or function.ends for function in call.functions.values()):
            self._line(f"if r := {text}: {self._return('r')}")
        else:
            self._line(text)

    # Expressions

    def _copy(self, sequence: x.Expr) -> str:
        if sequence.op is Op.SLOTS:
            return self._value(sequence)
        return "[]" if x.size(sequence).high <= 0 and not sequence.traps else f"[*{self._value(sequence)}]"

    def _once(self, value: x.Expr) -> tuple[str, str]:
        """How to write a value the first time that it is evaluated, and after that."""
        text = self._value(value)
        if not value.operands:
            return text, text
        self._temporaries += 1
        return f"(t{self._temporaries} := {text})", f"t{self._temporaries}"

    def _test(self, value: x.Expr) -> str:
        """Like `_value`, where only truth matters."""
        if (
            value.op is Op.BINARY
            and value.data in ("==", "!=")
            and value.operands[1].data == 0
            and value.operands[1].is_constant
        ):
            return f"{'not ' if value.data == '==' else ''}{self._value(value.operands[0])}"
        if value.op in (Op.AND, Op.OR):
            return f"({f' {value.op.name.lower()} '.join(map(self._test, value.operands))})"
        return self._value(value)

    def _value(self, value: x.Expr) -> str:
        operands = value.operands
        match value.op:
            case Op.CONSTANT:
                return str(value.low) if value.low >= 0 else f"({value.low})"
            case Op.VARIABLE | Op.LIST:
                assert isinstance(value, x.Variable)
                return self._name(value)
            case Op.LOAD:
                return f"s[{self._value(operands[0])}]"
            case Op.ROW if operands[0].is_constant:
                return self._module.table(x.LookupTable(value.data.entries[operands[0].low]))
            case Op.LOOKUP | Op.ROW:
                return f"{self._module.table(value.data)}[{self._value(operands[0])}]"
            case Op.BINARY if value.data in ("min", "max"):
                (left, left_again), (right, right_again) = self._once(operands[0]), self._once(operands[1])
                return f"({left_again} if {left} {'<' if value.data == 'min' else '>'} {right} else {right_again})"
            case Op.BINARY:
                return f"({self._value(operands[0])} {value.data.replace('/', '//')} {self._value(operands[1])})"
            case Op.AND | Op.OR:
                return f"({f' {value.op.name.lower()} '.join(map(self._value, operands))})"
            case Op.NOT:
                return f"(not {self._test(operands[0])})"
            case Op.CHOICE:
                return f"({self._value(operands[1])} if {self._test(operands[0])} else {self._value(operands[2])})"
            case Op.GUARD:
                return self._guard(value, operands[0])
            case Op.SIZE:
                return f"len({self._value(operands[0])})"
            case Op.AT:
                return f"{self._value(operands[0])}[{self._value(operands[1])}]"
            case Op.FIND:
                return f"find({self._value(operands[0])}, {self._value(operands[1])})"
            case Op.HAS:
                return f"({self._value(operands[1])} in {self._value(operands[0])})"
            case Op.RANGE:
                return self._range(*operands)
            case Op.SLOTS:
                first, again = self._once(operands[0])
                return f"s[{first}:{again} + {self._value(operands[1])}]"
        assert_never(value.op)

    def _range(self, first: x.Expr, last: x.Expr) -> str:
        if first.is_constant and last.is_constant and last.low - first.low < _LONGEST_TUPLE:
            return self._module.table(x.LookupTable(tuple(range(first.low, last.low + 1))))
        return f"range({self._value(first)}, {self._value(x.add(last, 1))})"

    def _guard(self, guard: x.Expr, value: x.Expr) -> str:
        if value.low == 0 and guard.low == 1 and value.high <= guard.high:
            return f"({self._value(value)} or fail({guard.data}, 0))"
        first, again = self._once(value)
        test = f"{guard.low} <= " * (value.low < guard.low) + first + f" <= {guard.high}" * (value.high > guard.high)
        return f"({again} if {test} else fail({guard.data}, {again}))"

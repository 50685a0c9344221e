"""Write a whole program as LLVM text. As in Python, only numbers and generated names enter it."""

from pathlib import Path
from string import Template

from dsl import limits
from interpreter import chance, layout
from interpreter.backends.native import context
from interpreter.backends.native.statements import FunctionWriter
from interpreter.ir import statements as ir
from interpreter.program import Program

# Merging equal moves compares each with all before it; Python's hashing takes over beyond this many.
MOST_COMPARED = 1000
_SPARE_STACK = 64


class Module:
    def __init__(self, program: Program, rank_keys: ir.Function | None, invariants: ir.Function) -> None:
        self._program, self._rank_keys, self._invariants = program, rank_keys, invariants
        self.widths = [1 + sum(map(program.layout.width, offer.types)) for offer in program.codebook.offers]
        self.stride = max([2, *self.widths])
        self.stack_base = program.layout.size
        self.capacity = program.layout.size + program.entries.stack_slots + _SPARE_STACK
        self.most_compared = MOST_COMPARED
        self._functions: dict[ir.Function, str] = {}
        self._unwritten: list[ir.Function] = []
        self._arrays: dict[tuple[int, ...], tuple[str, str]] = {}

    def function(self, function: ir.Function) -> str:
        if function not in self._functions:
            self._functions[function] = f"@f{len(self._functions)}"
            self._unwritten.append(function)
        return self._functions[function]

    def array(self, values: tuple[int, ...]) -> tuple[str, str]:
        """A constant array's name, and the narrowest type that holds its elements."""
        if values not in self._arrays:
            widest = max([0, *(value if value >= 0 else ~value for value in values)]).bit_length() + 1
            self._arrays[values] = f"@t{len(self._arrays)}", f"i{next(n for n in (8, 16, 32, 64) if n >= widest)}"
        return self._arrays[values]

    def text(self) -> str:
        entries, rank = self._program.entries, self._rank_keys
        parts = [
            self._runtime(),
            _forward("start", f"{self.function(self._program.start)}(ptr %s, ptr %c)"),
            _forward("rank_keys", f"{self.function(rank)}(ptr %s, ptr %c, i64 1)" if rank else None),
            _forward("invariants", f"{self.function(self._invariants)}(ptr %s, ptr %c, i64 1)"),
            self._switch("apply", "ptr %move", "%which = load i64, ptr %move", entries.cases, ", ptr %move"),
            self._switch("resume", "i64 %which", "", dict(enumerate(entries.resumes)), ""),
        ]
        while self._unwritten:
            parts.append(FunctionWriter(self, self._unwritten.pop()).text())
        for values, (name, type) in [*self._arrays.items(), (tuple(self.widths), ("@widths", "i64"))]:
            items = ", ".join(f"{type} {int(value)}" for value in values)
            parts.append(f"{name} = internal unnamed_addr constant [{len(values)} x {type}] [{items}]")
        return "\n".join(parts)

    def _runtime(self) -> str:
        binding = self._program.layout.binding
        keys = len(binding.rules.rank)
        values = {name: value for source in (context, layout) for name, value in vars(source).items() if name.isupper()}
        values |= {"STRIDE": self.stride, "CAPACITY": self.capacity, "MOST_COMPARED": MOST_COMPARED}
        values |= {"PLAYERS": binding.players, "KEYS": keys, "ALL_KEYS": keys * binding.players}
        values |= {"REFILL_BELOW": chance.REFILL_BELOW, "STEPS_IN_A_GAME": limits.STEPS_IN_A_GAME}
        return Template(Path(__file__).with_name("runtime.ll").read_text(encoding="utf-8")).substitute(values)

    def _switch(self, name: str, parameter: str, first: str, targets: dict[int, ir.Function], passed: str) -> str:
        arms = " ".join(f"i64 {number}, label %to{number}" for number in targets)
        lines = [f"define internal i32 @{name}(ptr noalias %s, ptr noalias %c, {parameter}) {{", first]
        lines += [f"switch i64 %which, label %never [{arms}]", "never:", f"ret i32 {context.FULL}"]
        for number, target in targets.items():
            call = f"%r{number} = call i32 {self.function(target)}(ptr %s, ptr %c{passed})"
            lines += [f"to{number}:", call, f"ret i32 %r{number}"]
        return "\n".join([*lines, "}"])


def _forward(name: str, call: str | None) -> str:
    body = f"%status = call i32 {call}\nret i32 %status" if call else f"ret i32 {context.FINISHED}"
    return f"define internal i32 @{name}(ptr noalias %s, ptr noalias %c) {{\n{body}\n}}"

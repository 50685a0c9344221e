"""Write a whole program as LLVM text. As in Python, only numbers and generated names enter it."""

from pathlib import Path
from string import Template

from dsl import limits
from interpreter import chance, layout
from interpreter.backends.native import context
from interpreter.backends.native.statements import FunctionWriter
from interpreter.backends.native.symbols import MOST_COMPARED, Symbols
from interpreter.ir import statements as ir
from interpreter.program import Program


class Module(Symbols):
    """`narrowings` has the code of one strategy, by the number of each site."""

    def __init__(
        self,
        program: Program,
        rank_keys: ir.Function | None,
        invariants: ir.Function,
        narrowings: dict[int, ir.Function],
    ) -> None:
        super().__init__(program)
        self._program, self._rank_keys, self._invariants, self._narrowings = program, rank_keys, invariants, narrowings

    def text(self) -> str:
        entries, rank = self._program.entries, self._rank_keys
        parts = [
            self._runtime(),
            _forward("rank_keys", f"{self.function(rank)}(ptr %s, ptr %c, i64 1)" if rank else None),
            _forward("invariants", f"{self.function(self._invariants)}(ptr %s, ptr %c, i64 1)"),
            self._switch("apply", "ptr %move", "%which = load i64, ptr %move", entries.cases, ", ptr %move"),
            self._switch("resume", "i64 %which", "", dict(enumerate(entries.resumes)), ""),
            self._switch(
                "narrow",
                "i64 %which, i64 %me, ptr %moves, i64 %words, ptr %starts, i64 %count",
                "",
                self._narrowings,
                ", i64 %me, ptr %moves, i64 %words, i64 %words, ptr %starts, i64 %count, i64 %count",
            ),
        ]
        queries = {rank, self._invariants, *self._narrowings.values()}
        while self._unwritten:
            function = self._unwritten.pop()
            parts.append(FunctionWriter(self, function, is_playing=function not in queries).text())
        parts += self.comparisons.definitions()
        for (values, _), (name, type) in [*self._arrays.items(), ((tuple(self.widths), None), ("@widths", "i64"))]:
            items = ", ".join(f"{type} {int(value)}" for value in values)
            parts.append(f"{name} = internal unnamed_addr constant [{len(values)} x {type}] [{items}]")
        return "\n".join(parts)

    def _runtime(self) -> str:
        binding = self._program.layout.binding
        keys = len(binding.rules.rank)
        values = {name: value for source in (context, layout) for name, value in vars(source).items() if name.isupper()}
        values |= {"STRIDE": self.stride, "CAPACITY": self.capacity, "MOST_COMPARED": MOST_COMPARED}
        values |= {"PLAYERS": binding.players, "KEYS": keys, "ALL_KEYS": (keys + 1) * binding.players}
        values |= {"WINNERS": self._program.layout.winners, "HAS_TEAM_KEY": int(bool(binding.rules.team))}
        values |= {"ONE_TEAM": int(binding.rules.one_team or binding.players == 1)}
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

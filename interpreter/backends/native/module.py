"""Write a whole program as LLVM text. As in Python, only numbers and generated names enter it."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from pathlib import Path
from string import Template

from dsl import limits
from interpreter import chance, layout
from interpreter.backends.native import context, twins
from interpreter.backends.native.expressions import ExpressionWriter
from interpreter.backends.native.sieves.analysis import Sieves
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
        self._texts: list[str] = []
        self._sieves = lru_cache(maxsize=1)(partial(Sieves, layout=program.layout, tables={}))

    def text(self, tick: Callable[[], None]) -> str:
        """`tick` is called often. If it raises, a later call takes the work up again."""
        entries, rank = self._program.entries, self._rank_keys
        parts = [
            self._entry("rank_keys", "", "0", {0: rank} if rank else {}, ", i64 1"),
            self._entry("invariants", "", "0", {0: self._invariants}, ", i64 1"),
            self._entry("apply", ", ptr %move", None, entries.cases, ", ptr %move"),
            self._entry("resume", ", i64 %number", "%number", dict(enumerate(entries.resumes)), ""),
            self._entry(
                "narrow",
                ", i64 %number, i64 %me, ptr %moves, i64 %words, ptr %starts, i64 %count",
                "%number",
                self._narrowings,
                ", i64 %me, ptr %moves, i64 %words, i64 %words, ptr %starts, i64 %count, i64 %count",
            ),
        ]
        queries = {rank, self._invariants, *self._narrowings.values()}
        # The list of functions grows as their calls are written.
        while len(texts := self._texts) < len(self._functions):
            function = self._functions[len(texts)]
            texts.append(
                FunctionWriter(self, function, self._sieves(function), tick, is_playing=function not in queries).text()
            )
        names: dict[str, str] = {}
        for found in twins.families(texts):
            for family in [found] if len(found) >= twins.FEWEST else [[number] for number in found]:
                fetching, text = twins.merged([texts[number] for number in family], "%h", partial(self.fetch, "%which"))
                parameters, body = text.split("\n", 1)
                parts += [f"define internal i32 @f{family[0]}({parameters}) {{", *fetching, body, "}"]
                for which, number in enumerate(family):
                    names |= {f"@f{number}": f"@f{family[0]}", f"#{number}": str(which)}
        arrays = [(table.entries, name, type) for (table, _), (name, type) in self._arrays.items()]
        for values, name, type in [*arrays, (self.widths, "@widths", "i64")]:
            items = ", ".join(f"{type} {value if isinstance(value, str) else int(value)}" for value in values)
            parts.append(f"{name} = internal unnamed_addr constant [{len(values)} x {type}] [{items}]")
        code = re.sub(r"(@f|#)\d+", lambda found: names[found[0]], twins.filled("\n".join(parts)))
        return "\n".join([self._runtime(), code, *self.comparisons.definitions()])

    @cached_property
    def constants(self) -> dict[str, int]:
        """For the `$NAME`s of the .ll files."""
        binding = self._program.layout.binding
        keys = len(binding.rules.rank)
        values = {name: value for source in (context, layout) for name, value in vars(source).items() if name.isupper()}
        values |= {"STRIDE": self.stride, "CAPACITY": self.capacity, "MOST_COMPARED": MOST_COMPARED}
        values |= {"PLAYERS": binding.players, "KEYS": keys, "ALL_KEYS": (keys + 1) * binding.players}
        values |= {"WINNERS": self._program.layout.winners, "HAS_TEAM_KEY": int(bool(binding.rules.team))}
        values |= {"ONE_TEAM": int(binding.rules.one_team or binding.players == 1)}
        values |= {"REFILL_BELOW": chance.REFILL_BELOW, "STEPS_IN_A_GAME": limits.STEPS_IN_A_GAME}
        return values | {"USES_AT": 4 + binding.players}

    def _runtime(self) -> str:
        texts = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("runtime.ll", "uses.ll"))
        return Template("\n".join(texts)).substitute(self.constants)

    def _entry(
        self, name: str, parameters: str, number: str | None, targets: dict[int, ir.Function], passed: str
    ) -> str:
        """It calls the target of that number, or else of the move's."""
        code = ExpressionWriter(self, is_playing=False)
        status = code.call_one_of(targets, number or code.load("%move"), f"ptr %s, ptr %c{passed}")
        opening = f"define internal i32 @{name}(ptr noalias %s, ptr noalias %c{parameters}) {{"
        return "\n".join([opening, *code.slots, *code.lines, f"ret i32 {status}", "}"])

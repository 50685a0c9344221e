"""What the functions of one LLVM module share: their names, the constant arrays, and the sizes of the buffers."""

from interpreter.backends.native.comparisons import WORDS_FOR_SETS, Comparisons
from interpreter.backends.native.twins import hole
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.program import Program

# Merging equal moves compares each with all before it; Python's hashing takes over beyond this many.
MOST_COMPARED = 1000
_SPARE_STACK = 64


class Symbols:
    """Until the twins are known, function n is `@fn`, and `#n` stands for which of its twins it is."""

    def __init__(self, program: Program) -> None:
        self.widths = [1 + sum(map(program.layout.width, offer.types)) for offer in program.codebook.offers]
        self.stride = max([2, *self.widths])
        self.layout, self.stack_base = program.layout, program.layout.size
        self.stack_end = program.layout.size + program.entries.stack_slots + _SPARE_STACK
        self.capacity = self.stack_end + WORDS_FOR_SETS
        self.comparisons = Comparisons(program.layout, self.stack_end)
        self._numbers: dict[ir.Function, int] = {}
        self._functions: list[ir.Function] = []
        self._arrays: dict[tuple[x.LookupTable, str | None], tuple[str, str]] = {}

    def function(self, function: ir.Function) -> tuple[str, str]:
        """Its name, and the first argument that it takes."""
        if function not in self._numbers:
            self._numbers[function] = len(self._functions)
            self._functions.append(function)
        return f"@f{self._numbers[function]}", f"#{self._numbers[function]}"

    def array(self, values: x.LookupTable | tuple[int | str, ...], type: str | None = None) -> tuple[str, str]:
        """A constant array's name and its type: unless that is given, the narrowest that holds its elements."""
        table = x.LookupTable(values) if isinstance(values, tuple) else values
        if (table, type) not in self._arrays:
            self._arrays[table, type] = hole(f"@t{len(self._arrays)}"), type or _narrowest(table.entries)
        return self._arrays[table, type]

    def fetch(self, index: str, values: tuple[str, ...], name: str) -> list[str]:
        """The lines that give a name to one of these numbers or addresses."""
        array, type = self.array(values, "ptr" if values[0].startswith("@") else "i64")
        return [
            f"{name}.at = getelementptr inbounds {type}, ptr {array}, i64 {index}",
            f"{name} = load {type}, ptr {name}.at",
        ]


def _narrowest(values: tuple[int, ...]) -> str:
    widest = max(0, ~min(values, default=0), max(values, default=0)).bit_length() + 1
    return f"i{next(n for n in (8, 16, 32, 64) if n >= widest)}"

"""What the functions of one LLVM module share: their names, the constant arrays, and the sizes of the buffers."""

from interpreter.backends.native.comparisons import WORDS_FOR_SETS, Comparisons
from interpreter.ir import statements as ir
from interpreter.program import Program

# Merging equal moves compares each with all before it; Python's hashing takes over beyond this many.
MOST_COMPARED = 1000
_SPARE_STACK = 64


class Symbols:
    def __init__(self, program: Program) -> None:
        self.widths = [1 + sum(map(program.layout.width, offer.types)) for offer in program.codebook.offers]
        self.stride = max([2, *self.widths])
        self.layout, self.stack_base = program.layout, program.layout.size
        self.stack_end = program.layout.size + program.entries.stack_slots + _SPARE_STACK
        self.capacity = self.stack_end + WORDS_FOR_SETS
        self.comparisons = Comparisons(program.layout, self.stack_end)
        self.most_compared = MOST_COMPARED
        self._functions: dict[ir.Function, str] = {}
        self._unwritten: list[ir.Function] = []
        self._arrays: dict[tuple[tuple[int, ...], str | None], tuple[str, str]] = {}

    def function(self, function: ir.Function) -> str:
        if function not in self._functions:
            self._functions[function] = f"@f{len(self._functions)}"
            self._unwritten.append(function)
        return self._functions[function]

    def array(self, values: tuple[int, ...], type: str | None = None) -> tuple[str, str]:
        """A constant array's name and its type: unless that is given, the narrowest that holds its elements."""
        if (values, type) not in self._arrays:
            widest = max([0, *(value if value >= 0 else ~value for value in values)]).bit_length() + 1
            own = type or f"i{next(n for n in (8, 16, 32, 64) if n >= widest)}"
            self._arrays[values, type] = f"@t{len(self._arrays)}", own
        return self._arrays[values, type]

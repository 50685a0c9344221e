"""What the functions of one LLVM module share: their names, the constant arrays, and the sizes of the buffers."""

from interpreter.ir import statements as ir
from interpreter.program import Program

# Merging equal moves compares each with all before it; Python's hashing takes over beyond this many.
MOST_COMPARED = 1000
_SPARE_STACK = 64


class Symbols:
    def __init__(self, program: Program) -> None:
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

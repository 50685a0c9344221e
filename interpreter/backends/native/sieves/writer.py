"""Write a sieved loop as LLVM text. A mask is one integer, as wide as it needs to be."""

import functools
from collections.abc import Callable

from dsl.operations import Comparison
from interpreter.backends.native import context
from interpreter.backends.native.comparisons import WORD, type_for
from interpreter.backends.native.expressions import ExpressionWriter
from interpreter.backends.native.sieves.analysis import Sieve
from interpreter.backends.native.sieves.masks import Compared, Either, Held, Mask, Tabled
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.layout import Region


class SieveWriter:
    def __init__(self, code: ExpressionWriter, sieve: Sieve) -> None:
        self._code, self._sieve, self._atoms = code, sieve, sieve.lanes.atoms
        self._type = type_for(max(sieve.lanes.elements) + 1)
        self._width = int(self._type[1:])
        self._op = functools.cache(code.op)
        self._term = functools.cache(self._write_term)
        self._compare = functools.cache(self._write_comparison)

    def write(
        self, variable: x.Variable, run: Callable[[ir.Body], None], skip_moves: Callable[[str], None] | None
    ) -> None:
        """With `skip_moves`, each lane offers one move and there are no others, so a rollout needs only one lane."""
        code, sieve, type = self._code, self._sieve, self._type
        needed, skipped = self._mask(sieve.needed), [(self._mask(mask), steps) for mask, steps in sieve.skipped]
        uncounted = code.slot(type)
        code.store(uncounted, "-1", type)

        def count_steps(later: str) -> None:
            lanes, total = code.op(f"xor {type} {later}, {code.load(uncounted, type)}"), "0"
            code.store(uncounted, later, type)
            for mask, steps in skipped:
                count = code.count_bits(code.op(f"and {type} {mask}, {lanes}"), type)
                total = code.op(f"add i64 {total}, {code.op(f'mul i64 {count}, {steps}')}")
            code.spend(total)

        def visit(lane: str) -> None:
            if skipped and _may_leave(sieve.rest):
                count_steps(code.op(f"shl {type} -2, {code.resized(lane, 'i64', type)}"))
            code.store(code.place(variable), self._element(lane))
            run(sieve.rest)

        def pick(skip: Callable[[str], None]) -> None:
            index = code.op(f"urem i64 {pool}, {count}")
            skip(index)
            visit(self._nth_lane(needed, index))
            skip(code.op(f"sub i64 {count}, {code.op(f'add i64 {index}, 1')}"))

        if marks := self._marks_set(variable):
            more = code.resized(needed, type, code.sets[marks])
            code.set_bits(marks, code.op(f"or {code.sets[marks]} {code.bits(marks)}, {more}"))
        elif skip_moves:
            pool, count = code.load(code.offset("%c", context.POOL)), code.count_bits(needed, type)
            picks = code.op(f"and i1 {code.op(f'icmp ne i64 {pool}, 0')}, {code.op(f'icmp ne i64 {count}, 0')}")
            code.branch(picks, lambda: pick(skip_moves), lambda: self._each_lane(needed, visit))
        else:
            self._each_lane(needed, visit)
        if skipped:
            count_steps("0")

    def _marks_set(self, variable: x.Variable) -> x.Expr | None:
        """The set of bits to which the loop only adds its lanes, if it does."""
        match self._sieve.rest:
            case [ir.Overwrite(list=marks, index=index, value=value)] if marks in self._code.sets and index is variable:
                is_in_step = all(space == lane + 1 for lane, space in self._sieve.lanes.elements.items())
                return marks if value.low and is_in_step else None
        return None

    def _each_lane(self, mask: str, visit: Callable[[str], None]) -> None:
        code = self._code
        words = code.slot(f"[{self._width // WORD} x i64]", "zeroinitializer")
        for index in range(self._width // WORD):
            code.store(code.offset(words, index), self._word(mask, index * WORD))

        def in_word(index: str) -> None:
            left, test, body, after = code.slot(), code.label(), code.label(), code.label()
            code.store(left, code.load(code.offset(words, index)))
            code.do(f"br label %{test}", f"{test}:")
            bits = code.load(left)
            code.do(f"br i1 {code.op(f'icmp ne i64 {bits}, 0')}, label %{body}, label %{after}", f"{body}:")
            code.store(left, code.op(f"and i64 {bits}, {code.op(f'add i64 {bits}, -1')}"))
            lowest = code.op(f"call i64 @llvm.cttz.i64(i64 {bits}, i1 true)")
            visit(code.op(f"add nsw i64 {lowest}, {code.op(f'mul nsw i64 {index}, {WORD}')}"))
            code.do(f"br label %{test}", f"{after}:")

        code.count(str(self._width // WORD), in_word)

    def _nth_lane(self, mask: str, index: str) -> str:
        code, word, first, left = self._code, self._word(mask), "0", index
        for start in range(WORD, self._width, WORD):
            before = code.count_bits(code.op(f"and {self._type} {mask}, {2**start - 1}"), self._type)
            choose = f"select i1 {code.op(f'icmp ule i64 {before}, {index}')}, i64"
            word, first = (
                code.op(f"{choose} {self._word(mask, start)}, i64 {word}"),
                code.op(f"{choose} {start}, i64 {first}"),
            )
            left = code.op(f"{choose} {code.op(f'sub i64 {index}, {before}')}, i64 {left}")
        return code.op(f"add i64 {first}, {code.op(f'call i64 @nth_bit(i64 {word}, i64 {left})')}")

    def _word(self, mask: str, start: int = 0) -> str:
        return self._code.resized(self._code.op(f"lshr {self._type} {mask}, {start}"), self._type, "i64")

    def _element(self, lane: str) -> str:
        elements = self._sieve.lanes.elements
        if len(offsets := {element - own for own, element in elements.items()}) == 1:
            return self._code.op(f"add nsw i64 {lane}, {offsets.pop()}")
        return self._code.look_up(tuple(elements.get(own, 0) for own in range(max(elements) + 1)), lane)

    def _mask(self, mask: Mask) -> str:
        """The terms go in the order of their making, so that masks share the work that they have in common."""
        found = "-1"
        for term in sorted(mask.terms, key=abs):
            found = self._op(f"and {self._type} {found}, {self._term(term)}")
        return self._op(f"and {self._type} {found}, {mask.lanes}")

    def _write_term(self, term: int) -> str:
        code, type = self._code, self._type
        if term < 0:
            return code.op(f"xor {type} {self._term(-term)}, -1")
        match self._atoms[term]:
            case Either(masks):
                return functools.reduce(lambda a, b: self._op(f"or {type} {a}, {b}"), map(self._mask, masks))
            case Held(spaces):
                return code.resized(code.bits(spaces), code.sets[spaces], type)
            case Tabled(masks, position):
                return code.load(code.offset(code.module.array(masks, type)[0], code.value(position), type), type)
            case Compared(region, sign, value, shift):
                wide = type_for(max(self._width, region.size))
                bits = code.resized(self._compare(region, sign, value), type_for(region.size), wide)
                return code.resized(
                    code.op(f"{'lshr' if shift >= 0 else 'shl'} {wide} {bits}, {abs(shift)}"), wide, type
                )

    def _write_comparison(self, region: Region, sign: Comparison, value: x.Expr) -> str:
        code = self._code
        return code.op(code.module.comparisons.call(region, sign, code.value(value), may_use_sets=code.is_playing))


def _may_leave(body: ir.Body) -> bool:
    inside = ir.walk(body)
    labels = {statement.label for statement in inside if isinstance(statement, ir.Block)}
    return any(s.label not in labels if isinstance(s, ir.Exit) else isinstance(s, ir.Return | ir.Ask) for s in inside)

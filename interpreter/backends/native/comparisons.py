"""Tell which slots of a var compare so with a value, as one bit for each.

Vector instructions can always do that. But a var with few values is also kept as one set of bits for each, after the
call stack. Each store updates those sets, and each entry from outside makes them afresh, so the state never holds them.
Which vars need that is known only at the end, so the code calls small functions that are written last.
"""

from collections.abc import Iterator

from dsl.operations import Comparison
from dsl.types import grows
from interpreter.ir import expressions as x
from interpreter.layout import Layout, Region

PREDICATES = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
WORD = 64
WORDS_FOR_SETS = 64
_SLOTS_A_VECTOR = 4
_MOST_VALUES = 4


def type_for(bits: int) -> str:
    return f"i{_words(bits) * WORD}"


def _words(bits: int) -> int:
    return -(-bits // WORD)


class Comparisons:
    def __init__(self, layout: Layout, first_free: int) -> None:
        self._layout, self._first_free = layout, first_free
        self._asked: dict[str, tuple[Region, Comparison, bool]] = {}
        self._stored: dict[Region, str] = {}
        self._spoilt: list[range] = []  # the addresses that something may write without a call to `@store`

    def call(self, region: Region, sign: Comparison, value: str, *, may_use_sets: bool) -> str:
        name = f"@{PREDICATES[sign]}{region.start}{'.kept' * may_use_sets}"
        self._asked[name] = region, sign, may_use_sets and sign == "=="
        return f"call {type_for(region.size)} {name}(ptr %s, i64 {value})"

    def store(self, address: x.Expr, words: int) -> str | None:
        """The function to call before writing so many words there, with the address and the value."""
        region = self._layout.region_at(address.low) if self._layout.regions else None
        if words == 1 and region and region.start <= address.low <= address.high < region.start + region.size:
            return self._stored.setdefault(region, f"@store{region.start}") if self._values(region) else None
        self._spoilt.append(range(address.low, address.high + words))
        return None

    def _values(self, region: Region) -> range:
        """Empty unless they are few."""
        if region.width != 1 or region.storage.is_zone or grows(region.storage.owner):
            return range(0)
        ((low, high),) = self._layout.intervals(region.storage.type)
        return range(low, high + 1) if high - low < _MOST_VALUES else range(0)

    def _places(self) -> dict[Region, int]:
        """Where the sets of each var begin, if it has any."""
        places, free = {}, self._first_free
        for region in dict.fromkeys(region for region, _, wants_sets in self._asked.values() if wants_sets):
            words = len(self._values(region)) * _words(region.size)
            is_spoilt = any(s.start < region.start + region.size and region.start < s.stop for s in self._spoilt)
            if words and not is_spoilt and free + words <= self._first_free + WORDS_FOR_SETS:
                places[region], free = free, free + words
        return places

    def definitions(self) -> Iterator[str]:
        places = self._places()
        for name, (region, sign, wants_sets) in self._asked.items():
            lines = self._read(region, places[region]) if wants_sets and region in places else _compared(region, sign)
            yield _function(type_for(region.size), f"{name}(ptr %s, i64 %value)", *lines)
        for region, name in self._stored.items():
            lines = self._update(region, places[region]) if region in places else iter([])
            yield _function("void", f"{name}(ptr %s, i64 %address, i64 %new)", *lines, "ret void")
        making = []
        for region, place in places.items():
            type, name = type_for(region.size), f"@make{region.start}"
            yield _function(type, f"{name}(ptr %s, i64 %value)", *_compared(region, "=="))
            for index, value in enumerate(self._values(region)):
                at = place + index * _words(region.size)
                making += [
                    f"%set{at} = call {type} {name}(ptr %s, i64 {value})",
                    f"%at{at} = getelementptr i64, ptr %s, i64 {at}",
                    f"store {type} %set{at}, ptr %at{at}, align 8",
                ]
        yield _function("void", "@make_sets(ptr %s)", *making, "ret void")

    def _read(self, region: Region, place: int) -> Iterator[str]:
        type, values = type_for(region.size), self._values(region)
        yield f"%index = sub i64 %value, {values.start}"
        yield f"%occurs = icmp ult i64 %index, {len(values)}"
        yield "%safe = select i1 %occurs, i64 %index, i64 0"
        yield f"%sets = getelementptr inbounds i64, ptr %s, i64 {place}"
        yield f"%at = getelementptr inbounds [{_words(region.size)} x i64], ptr %sets, i64 %safe"
        yield f"%set = load {type}, ptr %at, align 8"
        yield f"%found = select i1 %occurs, {type} %set, {type} 0"
        yield f"ret {type} %found"

    def _update(self, region: Region, place: int) -> Iterator[str]:
        words = _words(region.size)
        yield "%old = call i64 @get(ptr %s, i64 %address)"
        yield f"%slot = sub i64 %address, {region.start}"
        yield f"%word = udiv i64 {'%slot' if words > 1 else 0}, {WORD}"
        yield f"%place = urem i64 %slot, {WORD}"
        yield "%bit = shl i64 1, %place"
        yield f"%first = add i64 %word, {place - self._values(region).start * words}"
        for value in ("%old", "%new"):
            yield f"{value}.offset = mul i64 {value}, {words}"
            yield f"{value}.at = add i64 %first, {value}.offset"
            yield f"{value}.before = call i64 @get(ptr %s, i64 {value}.at)"
            yield f"{value}.after = xor i64 {value}.before, %bit"
            yield f"call void @set(ptr %s, i64 {value}.at, i64 {value}.after)"


def _compared(region: Region, sign: Comparison) -> Iterator[str]:
    """It reads a little past the region, where the state always has spare slots."""
    type, vector, found = type_for(region.size), f"<{_SLOTS_A_VECTOR} x i64>", "0"
    yield f"%one = insertelement {vector} poison, i64 %value, i64 0"
    yield f"%values = shufflevector {vector} %one, {vector} poison, <{_SLOTS_A_VECTOR} x i32> zeroinitializer"
    for n in range(0, region.size, _SLOTS_A_VECTOR):
        yield f"%at{n} = getelementptr inbounds i64, ptr %s, i64 {region.start + n}"
        yield f"%slots{n} = load {vector}, ptr %at{n}, align 8"
        yield f"%flags{n} = icmp {PREDICATES[sign]} {vector} %slots{n}, %values"
        yield f"%bits{n} = bitcast <{_SLOTS_A_VECTOR} x i1> %flags{n} to i{_SLOTS_A_VECTOR}"
        yield f"%wide{n} = zext i{_SLOTS_A_VECTOR} %bits{n} to {type}"
        yield f"%moved{n} = shl {type} %wide{n}, {n}"
        yield f"%found{n} = or {type} {found}, %moved{n}"
        found = f"%found{n}"
    yield f"ret {type} {found}"


def _function(result: str, head: str, *lines: str) -> str:
    return "\n".join([f"define internal {result} {head} alwaysinline {{", *lines, "}"])

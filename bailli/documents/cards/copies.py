"""Decide how many of each card to print, and warn where the rules leave that in doubt."""

from collections.abc import Iterator, Sequence

from bailli.documents.cards.census import Census
from bailli.scene.palette import Palette
from dsl import model
from dsl.diagnostics import Code, Diagnostic, listing
from dsl.types import NUMBER, Domain, Type, as_read

COPY_FIELDS = ("copies", "exemplaires")


class Copies:
    def __init__(self, palette: Palette, census: Census) -> None:
        self._palette, self._census = palette, census

    def of(self, sort: Type) -> dict[int, int]:
        """By the member's number, or by the number on the card."""
        at_start, seen = self._census.at_the_start[sort], self._census.when_first_seen[sort]
        if not isinstance(sort, Domain):
            return dict(sorted({**seen, **at_start}.items()))
        counts = {}
        for first, *others in self._alike(sort):
            if (hinted := self._hinted(sort, first)) is not None:
                counts[first] = hinted
                continue
            for n in (first, *others):
                counts[n] = self._supply(sort, n) or at_start[n] or self._field(sort, n) or seen[n] or 1
        return counts

    def doubts(self, sort: Type, printed: dict[int, int]) -> list[Diagnostic]:
        """One warning for a whole deck."""
        if not isinstance(sort, Domain) or not (found := list(self._shortages(sort, printed))):
            return []
        (number, message, wanted), *others = found
        name, texts = self._palette.member_name(number, sort) or sort.name, self._palette.rules.texts
        hint = f"say how many to print, with a line such as `{name}: copies {wanted}` under `looks:`"
        names = [f"`{self._palette.member_name(other, sort) or other}`" for other, _, _ in others]
        notes = (f"the number is also in doubt for {listing(names, most=5)}",) if others else ()
        span = (sort.parent or sort).members[number - 1].span if sort.members else sort.span
        warning = Diagnostic(span, Code.MORE_COPIES, f"`{name}` {message}", hint, notes).quoting(texts)
        return [] if warning.is_allowed(texts) else [warning]

    def _shortages(self, sort: Domain, printed: dict[int, int]) -> Iterator[tuple[int, str, int]]:
        census = self._census
        for alike in (alike for alike in self._alike(sort) if self._hinted(sort, alike[0]) is None):
            count, stated = sum(printed[n] for n in alike), sum(self._field(sort, n) or 0 for n in alike)
            copies = f"gets {count} cop{'y' if count == 1 else 'ies'}"
            if (most := sum(census.at_most[sort][n] for n in alike)) > count:
                yield alike[0], f"{copies}, but a trial game had {most} at once", most
            elif stated > count:
                yield alike[0], f"{copies}, as the rules set out, though its field of copies says {stated}", stated
            elif sort in census.by_chance and count > len(alike) and not self._supply(sort, alike[0]):
                yield alike[0], f"{copies}, but how many the rules set out depends on chance", count

    def _alike(self, sort: Domain) -> list[list[int]]:
        """The copies that `times` makes go together."""
        groups: dict[object, list[int]] = {}
        for number in self._palette.numbers(sort).values():
            groups.setdefault(self._palette.member_name(number, sort) or number, []).append(number)
        return list(groups.values())

    def _hinted(self, sort: Domain, number: int) -> int | None:
        palette = self._palette
        hinted = palette.hint(palette.member_name(number, sort), "copies", palette.hint(sort.name, "copies"))
        return hinted if isinstance(hinted, int | None) else self._field(sort, number, [hinted])

    def _supply(self, sort: Domain, number: int) -> int:
        for var in sort.fields.values():
            if (
                isinstance(var, model.Storage)
                and self._palette.hint(var.name, "supply")
                and as_read(var.type) is NUMBER
            ):
                return max(0, self._palette.binding.first_value(var, number))
        return 0

    def _field(self, sort: Domain, number: int, names: Sequence[str] = COPY_FIELDS) -> int | None:
        constants = self._palette.constants(number, sort)
        return next((max(0, value) for name, value, type in constants if name in names and type is NUMBER), None)

"""Sets of lanes that are known only at run time, as formulas that simplify themselves."""

from collections.abc import Iterable
from typing import NamedTuple

from dsl.operations import Comparison
from interpreter.ir import expressions as x
from interpreter.layout import Region


class Mask(NamedTuple):
    """Those of `lanes` in which all the terms hold. A term is the number of an atom, negative for its opposite."""

    lanes: int
    terms: frozenset[int] = frozenset()


NO_LANES = Mask(0)
ALL_LANES = Mask(-1)


class Compared(NamedTuple):
    """Lane n holds if the region's slot n + `shift` compares so with the value."""

    region: Region
    sign: Comparison
    value: x.Expr
    shift: int


class Tabled(NamedTuple):
    """The lanes at an index that is the same for all of them."""

    masks: tuple[int, ...]
    position: x.Expr


class Held(NamedTuple):
    """The spaces in a list that is kept as bits."""

    spaces: x.Expr


class Either(NamedTuple):
    masks: tuple[Mask, ...]


Atom = Compared | Tabled | Held | Either


class Atoms:
    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._atoms: list[Atom] = []

    def __getitem__(self, term: int) -> Atom:
        return self._atoms[abs(term) - 1]

    def __len__(self) -> int:
        return len(self._atoms)

    def term(self, atom: Atom) -> int:
        key = type(atom), tuple(x.shape(part) if isinstance(part, x.Expr) else part for part in atom)
        if key not in self._numbers:
            self._atoms.append(atom)
            self._numbers[key] = len(self._atoms)
        return self._numbers[key]

    def without(self, mask: Mask, other: Mask) -> Mask:
        if not both(mask, other).lanes:
            return mask
        further = other.terms - mask.terms
        if not further:
            return Mask(mask.lanes & ~other.lanes, mask.terms)
        if len(further) == 1 and not mask.lanes & ~other.lanes:
            return Mask(mask.lanes, mask.terms | {-min(further)})
        return Mask(mask.lanes, mask.terms | {-self.term(Either((Mask(other.lanes, further),)))})

    def either(self, masks: Iterable[Mask]) -> Mask:
        by_terms: dict[frozenset[int], int] = {}
        everywhere = 0
        for lanes, terms in masks:
            if lanes:
                by_terms[terms] = by_terms.get(terms, 0) | lanes
                everywhere |= lanes
        if len(by_terms) < 2:
            return Mask(everywhere, next(iter(by_terms), frozenset()))
        common = frozenset.intersection(*by_terms)
        choices = tuple(Mask(lanes, terms - common) for terms, lanes in by_terms.items())
        return Mask(everywhere, common | {self.term(Either(choices))})


def both(mask: Mask, other: Mask) -> Mask:
    lanes = mask.lanes & other.lanes
    if not lanes or any(-term in mask.terms for term in other.terms):
        return NO_LANES
    return Mask(lanes, mask.terms | other.terms)


def as_bits(lanes: Iterable[int]) -> int:
    return sum(1 << lane for lane in set(lanes))


def members(lanes: int) -> list[int]:
    return [lane for lane in range(lanes.bit_length()) if lanes >> lane & 1]

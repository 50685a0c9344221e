"""The fixed table of action ids. A move is spelled as a sequence of one or more ids.

No move's spelling is the start of another's, so a move is made as soon as the ids so far fit no other.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import Any

from dsl import limits
from dsl.types import BUNDLE, FLAG, Domain, ListArgument, Optional, Pair, Type, grows, required
from interpreter.codebook import Offer, SiteKind
from interpreter.engine import Machine, MoveCode
from interpreter.ir import statements as ir

MOST_WHOLE_MOVES = 256
"""An action with up to so many combinations of arguments has an id for each."""

_MOST_DIRECT = 10  # in a wide range, the amounts that have an id of their own

Interval = tuple[int, int]
Spelling = tuple[int, ...]
_Speller = Callable[[Any], Spelling]


class ActionTable:
    """The ids of the players' moves, or of chance's. They follow from the rules, options and player count."""

    def __init__(self, machine: Machine, *, of_chance: bool) -> None:
        self._machine = machine
        self.names: list[str] = []
        self.spells_in_parts = False
        self._spellers: dict[int, tuple[Sequence[Type], _Speller]] = {}
        self._known: dict[MoveCode, Spelling] = {}
        actions: dict[tuple[str, tuple[Type, ...]], list[Offer]] = {}
        program = machine.engine.program(traced=False)
        for offer in program.codebook.offers:
            is_choice = offer.site.kind is SiteKind.CHOICE
            may_be_chance = not is_choice or bool(machine.rules.automas)
            if offer.number in program.entries.cases and (may_be_chance if of_chance else is_choice):
                actions.setdefault((offer.name, offer.types), []).append(offer)
        for name, types in sorted(actions, key=lambda action: (action[0], str(action[1]))):
            offers = actions[name, types]
            speller = self._action(name, types, self._intervals(offers))
            self._spellers.update({offer.number: (types, speller) for offer in offers})

    def spelling(self, move: MoveCode) -> Spelling:
        if (found := self._known.get(move)) is None:
            types, speller = self._spellers[move[0]]
            words, layout = iter(move[1:]), self._machine.engine.layout
            if len(self._known) > limits.DECISIONS:
                self._known = {}
            found = self._known[move] = speller(tuple(layout.decode(words, type) for type in types))
        return found

    def _add(self, name: str) -> int:
        self.names.append(name)
        return len(self.names) - 1

    def _intervals(self, offers: Iterable[Offer]) -> list[Interval]:
        """For each word of the arguments, the bounds that the compiler has proved."""
        cases = self._machine.engine.program(traced=False).entries.cases
        openings = [cases[offer.number].body[0] for offer in offers]
        arguments = [list(opening.assigned()) for opening in openings if isinstance(opening, ir.Unpack)]
        assert len(arguments) == len(openings)
        return [(min(v.low for v in word), max(v.high for v in word)) for word in zip(*arguments, strict=True)]

    def _action(self, name: str, types: Sequence[Type], intervals: list[Interval]) -> _Speller:
        remaining, layout = iter(intervals), self._machine.engine.layout
        bounds = [[next(remaining) for _ in range(layout.width(type))] for type in types]
        listed = [self._every(type, own) for type, own in zip(types, bounds, strict=True)]
        sizes = [math.inf if values is None else len(values) for values in listed]
        if math.prod(sizes) <= MOST_WHOLE_MOVES or (len(types) == 1 and listed[0] is not None):
            written = self._machine.wording.written
            whole = {
                values: (self._add(f"{name} {', '.join(map(written, values, types))}".rstrip()),)
                for values in product(*(values or () for values in listed))
            }
            return whole.__getitem__
        self.spells_in_parts = True
        spellers = []
        for index, type in enumerate(types):
            pattern = f"{name} {', '.join('{}' if other == index else '_' for other in range(len(types)))}"
            spellers.append(self._argument(pattern.format, type, listed[index], bounds[index]))
        return lambda values: sum((speller(value) for speller, value in zip(spellers, values, strict=True)), ())

    def _every(self, type: Type, bounds: list[Interval]) -> Sequence[int | None] | None:
        """None if there are too many values to give each an id."""
        if grows(type) or isinstance(type, Pair):
            return None
        if isinstance(required(type), Domain) or required(type) is FLAG:
            return self._machine.engine.binding.every(type)
        if required(type) is BUNDLE or isinstance(type, Optional | ListArgument):
            return None
        ((low, high),) = bounds
        return range(low, high + 1) if high - low < MOST_WHOLE_MOVES else None

    def _argument(
        self, label: Callable[[object], str], type: Type, values: Sequence[int | None] | None, bounds: list[Interval]
    ) -> _Speller:
        if values is not None:
            return {
                value: (self._add(label(self._machine.wording.written(value, type))),) for value in values
            }.__getitem__
        if isinstance(type, ListArgument):
            return self._list(label, type.element, bounds[1:] or [(0, 0)])
        none = (self._add(label("none")),) if isinstance(type, Optional) else ()
        if isinstance(inner := required(type), Pair):
            present = self._pair(label, inner, bounds[len(none) :])
        elif isinstance(inner, Domain):
            present = self._coordinates(label, inner)
        else:
            present = self._bundle(label, bounds[len(none) :]) if inner is BUNDLE else self._number(label, *bounds[0])
        return lambda value: none if value is None else present(value)

    def _pair(self, label: Callable[[object], str], pair: Pair, bounds: list[Interval]) -> _Speller:
        def half(pattern: str, type: Type, own: list[Interval]) -> _Speller:
            return self._argument(lambda text: label(pattern.format(text)), type, self._every(type, own), own)

        first, second = half("({}, _)", pair.first, bounds[:1]), half("(_, {})", pair.second, bounds[1:])
        return lambda value: (*first(value[0]), *second(value[1]))

    def _coordinates(self, label: Callable[[object], str], domain: Domain) -> _Speller:
        """Spell a space of a growing board as its column, then its row."""
        board = self._machine.engine.binding.growing(domain)
        numbers = range(board.low, 1 - board.low)
        columns = {n: self._add(label(f"{domain}[{n}, _]")) for n in numbers}
        rows = {n: self._add(label(f"{domain}[_, {n}]")) for n in numbers}
        return lambda space: (columns[board.column(space)], rows[board.row(space)])

    def _list(self, label: Callable[[object], str], element: Type, bounds: list[Interval]) -> _Speller:
        """Spell the items in their order, and then an id that ends the list."""
        widest = [(min(low for low, _ in bounds), max(high for _, high in bounds))]
        item = self._argument(label, element, self._every(element, widest), widest)
        end = self._add(label("nothing more"))
        return lambda items: (*(action for each in items for action in item(each)), end)

    def _bundle(self, label: Callable[[object], str], bounds: list[Interval]) -> _Speller:
        """Spell the amounts that are not zero, in the order of the resources, and then an id that ends the bundle."""

        def amount(resource: str, low: int, high: int) -> _Speller:
            return self._number(lambda number: label(f"{number} {resource}"), low or 1, high)

        amounts = [amount(r.name, *own) for r, own in zip(self._machine.rules.resources, bounds, strict=True)]
        end = self._add(label("nothing more"))
        return lambda bundle: (*(a for spell, n in zip(amounts, bundle, strict=True) if n for a in spell(n)), end)

    def _number(self, label: Callable[[object], str], low: int, high: int) -> _Speller:
        """A small number has its own id. Any other has the id of `?`, then its digits."""
        first = max(low, min(0, high - _MOST_DIRECT))
        direct = {n: (self._add(label(n)),) for n in range(first, min(high, first + _MOST_DIRECT) + 1)}
        if len(direct) > high - low:
            return direct.__getitem__
        other, digits = self._add(label("?")), self._digits
        return lambda number: direct.get(number) or (other, *digits(number))

    @cached_property
    def _digits(self) -> _Speller:
        """Each decimal place has its own ids, so the set of ids taken so far is enough to tell the number."""
        minus = self._add("? is negative")
        parts = [digit * 10**place for place in range(len(str(limits.LARGEST_NUMBER))) for digit in range(1, 10)]
        ids = {part: self._add(f"? has {part}") for part in parts if part <= limits.LARGEST_NUMBER}
        end = self._add("? has nothing more")

        def spell(number: int) -> Spelling:
            own = [int(digit) * 10**place for place, digit in enumerate(reversed(str(abs(number))))]
            return (*[minus] * (number < 0), *(ids[part] for part in reversed(own) if part), end)

        return spell

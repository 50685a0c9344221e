"""Find the rules that count on an order which a pile does not have.

A pile is a secret zone that is drawn from, shuffled or looked at, unless it is a hand: a private zone that players
choose from. Its cards are stored in some order, but only those in fixed places are drawn in that order. This follows
the most cards that can be fixed on top, and warns of an index beyond them.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

from dsl import model
from dsl.diagnostics import Code, Diagnostic
from dsl.lint.steps import all_steps
from dsl.operations import ListOp, LogicOp
from dsl.types import Zone, required

_Fixed = dict[str, float]
"""For a pile, as the rules write it here, the most cards that are fixed on its top."""

# `sous` alone may be money, and `ci-dessous` points down the page.
_BOTTOM = (
    r"\b(bottom(?! (row|line|left|right|corner|edge|half)\b)|(?<!ci-)dessous|underneath|au fond"
    r"|(under|beneath|sous)( the| my| la| le| sa| son| ma| mon)? (deck|pile|pioche|paquet|talon))\b"
)
_BOTTOM_IN_A_NAME = re.compile(rf"{_BOTTOM}| under$", re.IGNORECASE)
_BOTTOM_IN_A_COMMENT = re.compile(rf"#((?!\b(not|never|pas|jamais)\b).)*{_BOTTOM}", re.IGNORECASE)


class PileOrder:
    def __init__(self, rules: model.Rules) -> None:
        self._rules, self._steps = rules, all_steps(rules)
        self._passed: dict[model.Local, list[model.Expr]] = defaultdict(list)
        for local, argument in self._zone_arguments():
            self._passed[local].append(argument)
        self._hands = set(self._chosen_from())
        self._dealt: set[model.Storage] = set()  # drawn from, looked at, or emptied into another
        self._piles: set[model.Storage] = set()
        self._mixed: set[model.Storage] = set()  # may hold several cards in no order
        self._with_bottom: set[model.Storage] = set()
        self._most_fixed: dict[model.Storage, float] = defaultdict(int)
        for step in self._steps:
            self._note(step)
            self._dealt.update(*map(self._storages, _dealt_from(step)))

    def warnings(self) -> Iterator[Diagnostic]:
        for step in self._steps:
            if isinstance(step, model.Shuffle):
                yield from self._idle_shuffle(step)
        if not self._piles:
            return
        for formula in self._rules.formulas:
            yield from self._indexes(formula.expressions(), {}, "before this is read")
        for routine in self._rules.all_routines:
            if not routine.in_place:
                values = [routine.condition, *(value for p in routine.parameters for value in p.expressions())]
                yield from self._indexes([value for value in values if value], {}, "before this is read")
                yield from self._block(routine, routine.head, {}, "before the move is offered")
                yield from self._block(routine, routine.body, {}, "first" if routine.needs_me else None)

    # Which zones are piles

    def _zone_arguments(self) -> Iterator[tuple[model.Local, model.Expr]]:
        values = [value for step in self._steps for value in step.expressions()]
        values += [value for formula in self._rules.formulas for value in formula.expressions()]
        uses = (part for value in values for part in value.walk() if isinstance(part, model.Use))
        calls = [(use.formula.parameters, use.arguments) for use in uses if isinstance(use.formula, model.Define)]
        for step in self._steps:
            if isinstance(step, model.Do | model.DoValue):
                calls += [([p.local for p in routine.parameters], step.arguments) for routine in step.routines()]
        for parameters, arguments in calls:
            pairs = zip(parameters, arguments, strict=False)
            yield from (pair for pair in pairs if isinstance(required(pair[0].type), Zone))

    def _chosen_from(self) -> Iterator[model.Storage]:
        for step in self._steps:
            for action in step.actions if isinstance(step, model.Choose) and step.player else ():
                conditions = [line.condition for line in action.head if isinstance(line, model.Require)]
                values = [value for parameter in action.parameters for value in parameter.expressions()]
                parts = (part for value in (*values, *conditions) for part in value.walk())
                zones = [part.arguments for part in parts if model.is_operation(part, ListOp.CONTAINS)]
                for zone in (*values, *chain.from_iterable(zones)):
                    yield from self._storages(zone)

    def _storages(self, zone: model.Expr) -> set[model.Storage]:
        """The zones that the expression may stand for."""
        found, pending, seen = set(), [zone], set()
        while pending:
            if (value := model.unconverted(pending.pop())) in seen:
                continue
            seen.add(value)
            match value:
                case model.Read(storage=storage) if storage.is_zone:
                    found.add(storage)
                case model.LocalValue():
                    pending += self._passed.get(value.local, [])
                case model.Use() if isinstance(required(value.type), Zone):
                    pending += value.formula.expressions()
                case model.Operation(name=LogicOp.IF):
                    pending += value.arguments[1:]
        return found

    def _note(self, step: model.Statement) -> None:
        match step:
            case model.Draw():
                self._note_pile(step.source)
                if step.refill:
                    self._mixed |= self._storages(step.source)
                if _number(step.count) != 1:
                    self._mixed |= self._storages(step.target)
            case model.LookAt():
                self._note_pile(step.zone)
                self._may_fix(step.zone, _number(step.count) or math.inf)
            case model.Shuffle():
                self._note_pile(step.target or step.zone)
                self._mixed |= self._storages(step.target or step.zone)
            case model.Put(on_top=True):
                self._may_fix(step.zone, math.inf)
            case model.Put(under=True):
                self._with_bottom |= self._storages(step.zone)
            case model.Put(zone=zone) | model.Assign(place=zone) | model.Transfer(target=zone):
                self._mixed |= self._storages(zone)
            case model.Clear(target=target) if target:
                self._mixed |= self._storages(target)

    def _note_pile(self, zone: model.Expr) -> None:
        for storage in self._storages(zone):
            is_own_deck = storage.secrecy in ("private", "partners") and storage not in self._hands
            is_a_pile = storage.secrecy == "hidden" or is_own_deck
            if is_a_pile and (not storage.capacity or _number(storage.capacity) != 1):
                self._piles.add(storage)

    def _may_fix(self, zone: model.Expr, count: float) -> None:
        for storage in self._storages(zone):
            self._most_fixed[storage] = max(self._most_fixed[storage], count)

    def _has_no_order(self, zone: model.Expr) -> bool:
        storages = self._storages(zone)
        return bool(storages) and storages <= self._piles and storages <= self._mixed

    # Indexes

    def _block(
        self, routine: model.Routine, block: Sequence[model.Statement], fixed: _Fixed, when: str | None
    ) -> Iterator[Diagnostic]:
        """`when` tells the author when to look at the pile. It is None if no player acts, since then nobody can."""
        for index, step in enumerate(block):
            if isinstance(step, model.Nesting | model.Choose):
                fixed = {}
            yield from self._indexes(step.expressions(), fixed, when)
            if isinstance(step, model.Put | model.Transfer):
                yield from self._taken_for_the_bottom(routine, step, block, index)
            if isinstance(step, model.ForEach):
                yield from self._dealing_loop(step)
            if not any(map(_tests_for_one_card, step.expressions())):
                sets_me = isinstance(step, model.Nesting) and step.actors() is not None
                for inner in step.blocks():
                    yield from self._block(routine, inner, fixed, "first" if sets_me else when)
            fixed = self._after(step, fixed)

    def _after(self, step: model.Statement, fixed: _Fixed) -> _Fixed:
        """Whatever is not followed here is forgotten, and then counts as fixed if any rule could have fixed it."""
        match step:
            case model.Shuffle(under=False):
                return {self._quote(step.target or step.zone): 0}
            case model.Assign(place=model.Read(storage=model.Storage(is_zone=True))):
                return {self._quote(step.place): 0}
            case model.Assign():  # which may change whose pile a text names
                return {pile: most for pile, most in fixed.items() if self._quote(step.place) not in pile}
            case model.LookAt():
                return {self._quote(step.zone): max(self._fixed(step.zone, fixed), _number(step.count) or math.inf)}
            case model.Draw(from_bottom=False) if self._storages(step.source).isdisjoint(self._with_bottom):
                left = self._fixed(step.source, fixed) - (_number(step.count) or 0)
                return {self._quote(step.source): max(0, left)}
            case model.Let() | model.Say() | model.Require() | model.Gain() | model.Lose() | model.Pay():
                return fixed
        return {}

    def _fixed(self, zone: model.Expr, fixed: _Fixed) -> float:
        most = max((self._most_fixed[storage] for storage in self._storages(zone)), default=math.inf)
        return fixed.get(self._quote(zone), most)

    def _indexes(self, values: Sequence[model.Expr], fixed: _Fixed, when: str | None) -> Iterator[Diagnostic]:
        for value in values:
            if _tests_for_one_card(value) or _asks_if_present(value):
                continue
            if model.is_operation(value, ListOp.ITEM, ListOp.FIRST, ListOp.POSITION):
                yield from self._index(value, fixed, when)
            yield from self._indexes(value.operands(), fixed, when)

    def _index(self, value: model.Operation, fixed: _Fixed, when: str | None) -> Iterator[Diagnostic]:
        zone, is_from_bottom = _indexed(value)
        if not self._has_no_order(zone):
            return
        name, on_top = self._quote(zone), self._fixed(zone, fixed)
        index = value.arguments[1] if value.name is ListOp.ITEM else None
        place = 1 if value.name is ListOp.FIRST else index and _number(index)
        if index and model.is_operation(model.unconverted(index), ListOp.LENGTH):
            is_from_bottom, place = not is_from_bottom, 1
        if (is_from_bottom or not place) and not self._storages(zone).isdisjoint(self._with_bottom):
            return
        if not is_from_bottom and (place or 1) <= on_top:
            return
        count = place or (self._quote(index) if index else f"count({name})")
        source = f"{'bottom of ' * is_from_bottom}{name}"
        hint = f"take the cards with `draw {count} from {source} into …`, and read them there"
        if index and any(local.word == "loop variable" or local.reassigned for local in index.free):
            hint = f"take one card each time round with `draw 1 from {source} into …`, and read it there"
        if when and not is_from_bottom:
            count = count if place or not index or isinstance(index, model.LocalValue) else f"({count})"
            hint = (
                f"write `look at top {count} of {name}` {when}, which fixes the cards and shows them to `me`; or {hint}"
            )
        message = f"`{name}` has no order there, so `{self._quote(value)}` says nothing of what will be drawn"
        yield Diagnostic(value.span, Code.NO_ORDER, message, hint)

    def _dealing_loop(self, loop: model.ForEach) -> Iterator[Diagnostic]:
        """A loop that handles cards until it meets a certain one counts on their order. A mere search does not."""
        zone = model.unconverted(loop.source)
        if not self._has_no_order(zone) or self._fixed(zone, {}) or self._storages(zone) & self._with_bottom:
            return
        if not loop.where and _leaves(loop.body) and _acts_and_goes_on(loop.body):
            name = self._quote(zone)
            message = f"`{name}` has no order, so this loop does not meet its cards as they would be drawn"
            hint = f"write `repeat until count({name}) == 0:`, and in it `draw 1 from {name} into …`"
            yield Diagnostic(loop.source.span, Code.NO_ORDER, message, f"{hint}; read each card there")

    # The bottom

    def _taken_for_the_bottom(
        self, routine: model.Routine, step: model.Put | model.Transfer, block: Sequence[model.Statement], index: int
    ) -> Iterator[Diagnostic]:
        """To put a card in a pile is usual, so this needs some sign that the author meant its bottom."""
        zone = step.zone if isinstance(step, model.Put) else step.target
        if (isinstance(step, model.Put) and (step.on_top or step.under)) or not self._has_no_order(zone):
            return
        name, item = self._quote(zone), self._quote(step.item)
        stays = isinstance(step, model.Transfer) and self._quote(step.source) == name
        is_said = _BOTTOM_IN_A_NAME.search(routine.name.replace("_", " ")) or self._has_bottom_comment(step)
        if not (stays or is_said or (index and self._fills_without(block[index - 1], name, step.item))):
            return
        following = takewhile(lambda later: not isinstance(later, model.Draw | model.Assign), block[index:])
        if any(isinstance(later, model.Shuffle) and self._quote(later.zone) == name for later in following):
            return
        lines, card = [], item
        if isinstance(step, model.Transfer):
            if step.item.reads_state:
                lines, card = [f"let moved = {item}"], "moved"
            lines.append(f"remove {card} from {self._quote(step.source)}")
        hint = ", then ".join(f"`{line}`" for line in [*lines, f"put {card} under {name}"])
        message = f"`{name}` has no order, so this does not put `{item}` at the bottom: it may be drawn next"
        yield Diagnostic(step.span, Code.NO_ORDER, message, f"write {hint}; if it is mixed in, add `shuffle {name}`")

    def _has_bottom_comment(self, step: model.Statement) -> bool:
        """On its line, or alone on the line above."""
        texts, span = self._rules.texts, step.span
        above = "" if span.in_cell else texts.line(span.file, span.line - 1).lstrip()
        return bool(_BOTTOM_IN_A_COMMENT.search(texts.line_at(span)) or _BOTTOM_IN_A_COMMENT.match(above))

    def _fills_without(self, step: model.Statement, name: str, item: model.Expr) -> bool:
        """Whether the step fills the pile, and takes care to leave the item out."""
        item, leaving_out = model.unconverted(item), []
        if not isinstance(item, model.Constant):
            return False
        if isinstance(step, model.Assign) and self._quote(step.place) == name:
            value = model.unconverted(step.value)
            if model.is_operation(value, ListOp.LIST):
                return len(value.arguments) > 1 and not _mentions(value, item)
            leaving_out = [clause.where for clause in value.clauses] if isinstance(value, model.Generator) else []
        elif isinstance(step, model.ForEach) and len(step.body) == 1 and isinstance(put := step.body[0], model.Put):
            leaving_out = [step.where] if self._quote(put.zone) == name and not put.on_top else []
        return any(where and _mentions(where, item) for where in leaving_out)

    def _idle_shuffle(self, step: model.Shuffle) -> Iterator[Diagnostic]:
        zone = step.target or step.zone
        storages, name = self._storages(zone), self._quote(zone)
        if storages and storages.isdisjoint(self._dealt):
            hint = f"for a random order, put the cards in a hidden zone, and `draw` them from there into `{name}`"
            if all(storage.secrecy == "hidden" for storage in storages):
                hint = f"take its cards with `draw 1 from {name} into …`"
            message = f"`shuffle` only changes what is drawn, and nothing is drawn from `{name}`"
            yield Diagnostic(step.span, Code.NO_ORDER, message, hint)

    def _quote(self, value: model.Expr) -> str:
        return self._rules.texts.quote(value.span)


def _dealt_from(step: model.Statement) -> list[model.Expr]:
    match step:
        case model.Draw():
            return [step.source, step.refill or step.source]
        case model.LookAt():
            return [step.zone]
        case model.Clear() | model.Shuffle() if step.target:
            return [step.zone]
        case model.Assign():
            return [step.value]
    return []


def _leaves(block: Sequence[model.Statement]) -> bool:
    """Whether it may leave the loop whose body it is."""
    inner = (inner for step in block if isinstance(step, model.If | model.As) for inner in step.blocks())
    return any(isinstance(step, model.Break | model.Stop) for step in block) or any(map(_leaves, inner))


def _acts_and_goes_on(block: Sequence[model.Statement]) -> bool:
    """Whether it does anything outside the branches that end by leaving."""
    branches = (inner for step in block if isinstance(step, model.If) for inner in step.blocks())
    staying = (branch for branch in branches if branch and not isinstance(branch[-1], model.Exit))
    return any(not isinstance(step, model.If | model.Let) for step in block) or any(map(_acts_and_goes_on, staying))


def _number(value: model.Expr) -> int | None:
    value = model.unconverted(value)
    return value.value if isinstance(value, model.Constant) and isinstance(value.value, int) else None


def _indexed(value: model.Operation) -> tuple[model.Expr, bool]:
    """The collection whose order the operation reads, and whether it counts from its end."""
    zone, is_reversed = model.unconverted(value.arguments[value.name is ListOp.POSITION]), False
    while True:
        if model.is_operation(zone, ListOp.REVERSED):
            zone, is_reversed = model.unconverted(zone.arguments[0]), not is_reversed
        elif isinstance(zone, model.Generator) and len(zone.clauses) == 1 and not zone.clauses[0].where:
            zone = model.unconverted(zone.clauses[0].source)
        else:
            return zone, is_reversed


def _mentions(value: model.Expr, item: model.Constant) -> bool:
    constants = (part for part in value.walk() if isinstance(part, model.Constant))
    return any((part.value, required(part.type)) == (item.value, required(item.type)) for part in constants)


def _compared(value: model.Expr) -> list[model.Expr]:
    return [model.unconverted(side) for side in value.arguments] if model.is_operation(value, LogicOp.COMPARE) else []


def _tests_for_one_card(value: model.Expr) -> bool:
    """As `count(deck) == 1` does, at the start of a condition or of an `if … then`. One card has an order."""
    if model.is_operation(value, LogicOp.IF, LogicOp.AND):
        return _tests_for_one_card(value.arguments[0])
    sides = _compared(value)
    is_size = bool(sides) and model.is_operation(sides[0], ListOp.LENGTH)
    return is_size and model.is_operation(value, LogicOp.COMPARE) and value.detail == "==" and _number(sides[1]) == 1


def _asks_if_present(value: model.Expr) -> bool:
    """As `deck[3] != none` and `position(c, deck) > 0` do, whatever the order."""
    sides = _compared(value)
    if not sides or not isinstance(sides[1], model.Constant):
        return False
    if model.is_operation(sides[0], ListOp.POSITION):
        return bool(sides[1].value == 0)
    return model.is_operation(sides[0], ListOp.ITEM, ListOp.FIRST) and sides[1].value is None

"""Find the loops over a zone that miss a change to it: a loop reads its zone once, when it starts.

It is usual, and draws no warning, for a loop to take out the element that it has reached, or to reorder the zone.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from dsl import model
from dsl.check.flow import run_by
from dsl.diagnostics import Code, Diagnostic
from dsl.lint.steps import all_steps, is_local, storages_read
from dsl.operations import ListOp, LogicOp
from dsl.types import Zone, required

_Term = Hashable
"""Two expressions with equal terms have the same value. None stands for a value that is not followed."""
_Terms = dict[model.Local, _Term]
_CURRENT = "the element that the loop has reached"
_Loop = model.ForEach | model.TakeTurns


class _Change(NamedTuple):
    step: model.Statement
    block: Sequence[model.Statement]
    item: model.Expr | None
    is_current: bool


def changing_loops(rules: model.Rules) -> Iterator[Diagnostic]:
    for step in all_steps(rules):
        if isinstance(step, _Loop):
            zones = (zone for zone in _zones_of(step) if isinstance(required(zone.type), Zone))
            if warning := next(filter(None, (_LoopCheck(rules, step, zone).warning() for zone in zones)), None):
                yield warning


def _zones_of(loop: _Loop) -> list[model.Expr]:
    """What it goes through, perhaps filtered or reversed. If it counts up, what it indexes by its number."""
    zone = model.unconverted(loop.source)
    if isinstance(loop, model.ForEach) and _counts_up(loop):
        values = (value for step in model.statements_in(loop.body) for value in step.expressions())
        items = (part for value in values for part in value.walk() if model.is_operation(part, ListOp.ITEM))
        zones = (model.unconverted(item.arguments[0]) for item in items if is_local(item.arguments[1], loop.local))
        return list({_term(zone, {}): zone for zone in zones if loop.local not in zone.free}.values())
    while True:
        if model.is_operation(zone, ListOp.REVERSED):
            zone = model.unconverted(zone.arguments[0])
        elif isinstance(zone, model.Generator) and is_local(zone.element, zone.clauses[0].local):
            zone = model.unconverted(zone.clauses[0].source)
        else:
            return [zone]


def _counts_up(loop: _Loop) -> bool:
    return model.is_operation(model.unconverted(loop.source), ListOp.INTERVAL)


class _LoopCheck:
    def __init__(self, rules: model.Rules, loop: _Loop, zone: model.Expr) -> None:
        self._rules, self._loop, self._zone = rules, loop, zone
        self._local = loop.local if isinstance(loop, model.ForEach) else rules.me
        self._term = _term(zone, {})
        # Only these are passed on to a routine, so that it is followed in few ways.
        self._followed = {_CURRENT, *(_term(part, {}) for part in zone.walk())}
        self._removals: list[_Change] = []
        self._additions: list[_Change] = []
        self._is_tested = False
        self._pending: list[tuple[model.Routine, _Terms, bool]] = []
        self._seen: set[Hashable] = set()

    def warning(self) -> Diagnostic | None:
        loop = self._loop
        if self._term is None or self._only_counts():
            return None
        terms: _Terms = {self._local: _CURRENT}
        self._note_tests([loop.where], terms)
        self._block(loop.body, terms, in_effect=False, is_own=True)
        while self._pending:
            routine, terms, in_effect = self._pending.pop()
            self._note_tests([routine.condition], terms)
            self._block(routine.steps, terms, in_effect, is_own=False)
        if _counts_up(loop):
            return self._about_shift(self._removals[0]) if self._removals and not self._additions else None
        if change := next(filter(self._is_missed_removal, self._removals), None):
            return self._about_removal(change)
        if change := next(filter(self._is_missed_addition, self._additions), None):
            return self._about_addition(change)
        return None

    def _only_counts(self) -> bool:
        values = (value for step in model.statements_in([self._loop]) for value in step.expressions())
        return self._local is not self._rules.me and not any(self._local in value.free for value in values)

    # What the loop does to its zone

    def _block(self, block: Sequence[model.Statement], terms: _Terms, in_effect: bool, is_own: bool) -> None:
        """`is_own` says that `break` would leave our loop."""
        last = block[-1] if block else None
        if isinstance(last, model.EndGame) or (is_own and isinstance(last, model.Break | model.Stop)):
            return
        for step in block:
            self._note_tests(step.expressions(), terms)
            self._note_change(step, block, terms, in_effect)
            inner = terms
            match step:
                case model.Let(value=value) if value:
                    is_followed = not step.local.reassigned and _term(value, terms) != self._term
                    terms = terms | {step.local: _term(value, terms) if is_followed else None}
                case model.As():
                    inner = terms | {self._rules.me: _term(step.player, terms)}
                case model.BaseNesting() if step.actors() is not None:
                    inner = terms | {self._rules.me: None}
            arguments = [_term(a, terms) for a in step.arguments] if isinstance(step, model.Do | model.DoValue) else []
            for run in run_by(step):
                self._enter(run, arguments, terms, in_effect or isinstance(step, model.DoValue))
            for nested in step.blocks():
                self._block(nested, inner, in_effect, is_own and isinstance(step, model.If | model.As))

    def _enter(self, routine: model.Routine, arguments: list[_Term], terms: _Terms, in_effect: bool) -> None:
        me = self._rules.me
        given = {p.local: term for p, term in zip(routine.parameters, arguments, strict=False)}
        given = {local: t if t in self._followed else None for local, t in (given | {me: terms.get(me, me)}).items()}
        if (key := (routine, in_effect, *given.values())) not in self._seen:
            self._seen.add(key)
            self._pending.append((routine, given, in_effect))
            for trigger in routine.triggers:
                self._enter(trigger, arguments, terms, in_effect)

    def _note_tests(self, values: Sequence[model.Expr | None], terms: _Terms) -> None:
        for part in (part for value in values if value for part in value.walk()):
            if model.is_operation(part, ListOp.CONTAINS):
                self._is_tested |= {_term(argument, terms) for argument in part.arguments} == {_CURRENT, self._term}

    def _note_change(
        self, step: model.Statement, block: Sequence[model.Statement], terms: _Terms, in_effect: bool
    ) -> None:
        source, target = _ends(step)
        leaves, joins = (bool(end and _term(end, terms) == self._term) for end in (source, target))
        if leaves == joins:
            return
        item = model.unconverted(step.item) if isinstance(step, model.Put | model.TakeOut | model.Transfer) else None
        change = _Change(step, block, item, bool(item and self._may_be_current(item, terms)))
        if leaves:
            self._removals.append(change)
        elif not in_effect:  # a card that one card's effect brings in is seldom meant to act at once
            self._additions.append(change)

    def _may_be_current(self, item: model.Expr, terms: _Terms) -> bool:
        is_first = model.is_operation(item, ListOp.FIRST, ListOp.ITEM) and _term(item.arguments[0], terms) == self._term
        return is_first or _term(item, terms) == _CURRENT or self._quote(item) == "this"

    # Which changes it misses

    def _is_missed_removal(self, removal: _Change) -> bool:
        loop = self._loop
        if self._is_tested or (removal.is_current and isinstance(loop, model.ForEach)):
            return False
        if any(self._undoes(removal, addition) for addition in self._additions):
            return False
        conditions = [loop.where]
        if loop.body and isinstance(loop.body[0], model.If):
            conditions += [test for test in loop.body[0].expressions() if not self._only_guards(test, removal)]
        if isinstance(loop, model.TakeTurns) and self._rules.most_players <= 2:
            conditions.append(loop.until)  # which may well stop the loop at the first removal
        # The loop may skip the element by some other mark that it gets as it leaves.
        marks = [step.place if isinstance(step, model.Assign) else _ends(step)[1] for step in removal.block]
        changed = {mark.storage for mark in (self._zone, *marks) if isinstance(mark, model.Read)}
        return changed.isdisjoint(storages_read(conditions))

    def _only_guards(self, test: model.Expr, removal: _Change) -> bool:
        """As in `if x in zone: remove x from zone`, which says nothing of the element that the loop has reached."""
        if removal.item is None or not model.is_operation(test, ListOp.CONTAINS):
            return False
        return {*map(self._quote, test.arguments)} == {self._quote(removal.item), self._quote(self._zone)}

    def _is_missed_addition(self, addition: _Change) -> bool:
        """Where something also leaves, the newcomer replaces it, and is not meant to be visited."""
        forms = model.Put | model.Transfer if isinstance(self._loop, model.TakeTurns) else model.Put
        if any(isinstance(part, model.Generator) for part in self._loop.source.walk()):
            return False  # the newcomer may not pass the filter
        return isinstance(addition.step, forms) and not addition.is_current and not self._removals

    def _undoes(self, removal: _Change, addition: _Change) -> bool:
        """Whether the two together only reorder the zone, or fill it afresh."""
        if removal.item is None:
            return not isinstance(removal.step, model.Assign)
        same_text = bool(addition.item and self._quote(addition.item) == self._quote(removal.item))
        return same_text and addition.block is removal.block

    # Words

    def _about_removal(self, removal: _Change) -> Diagnostic:
        source = self._quote(self._loop.source)
        if isinstance(model.unconverted(self._loop.source), model.Generator):
            source = f"({source})"
        is_over_players = self._local is self._rules.me
        outcome = "a player who leaves it still takes a turn" if is_over_players else "it still visits what is removed"
        if isinstance(self._loop, model.TakeTurns) and self._rules.me not in self._loop.source.free:
            return self._diagnostic(removal, outcome, f"write `among {source}` in place of `in {source}`")
        return self._diagnostic(removal, outcome, f"write `in {source} {self._test()}`")

    def _about_shift(self, removal: _Change) -> Diagnostic:
        zone, source = self._quote(self._zone), self._loop.source
        message = f"each removal moves up the rest of `{zone}`, so `{zone}[{self._local.name}]` skips an element"
        hint = f"count down with `reversed({self._quote(source)})`, or loop over `{zone}` itself"
        return Diagnostic(source.span, Code.LOOP_CHANGE, message, hint, (f"it changes at {removal.step.span}",))

    def _about_addition(self, addition: _Change) -> Diagnostic:
        zone = self._quote(self._zone)
        if isinstance(self._loop, model.TakeTurns):
            hint = f"write `take turns {self._test()}`, which goes round in seat order"
            return self._diagnostic(addition, "a player who joins it gets no turn", hint)
        hint = f"count through it: `let i = 0`, then `repeat until i == count({zone}):` with `i += 1` and `{zone}[i]`"
        return self._diagnostic(addition, "it never visits what is added", hint)

    def _test(self) -> str:
        """The loop's `where`, once it also asks whether the element is in the zone."""
        test, where = f"where {self._local.name} in {self._quote(self._zone)}", self._loop.where
        if isinstance(self._loop, model.TakeTurns) and self._loop.among:
            where = where.arguments[1] if model.is_operation(where, LogicOp.AND) else None
        if where is None:
            return test
        binds_loosely = model.is_operation(where, LogicOp.OR, LogicOp.IF)
        return f"{test} and ({self._quote(where)})" if binds_loosely else f"{test} and {self._quote(where)}"

    def _diagnostic(self, change: _Change, outcome: str, hint: str) -> Diagnostic:
        zone = self._quote(self._zone)
        return Diagnostic(
            self._loop.source.span,
            Code.LOOP_CHANGE,
            f"this loop reads `{zone}` once and will not see it change, so {outcome}",
            f"{hint}; if you mean the zone as it was, loop over a copy made with `let`",
            (f"it changes at {change.step.span}",),
        )

    def _quote(self, value: model.Expr) -> str:
        return self._rules.texts.quote(value.span)


def _term(value: model.Expr, terms: _Terms) -> _Term:
    match model.unconverted(value):
        case model.LocalValue(local=local):
            return terms.get(local, local)
        case model.Constant(value=constant):
            return (value.type, constant)
        case model.Read(storage=storage, keys=keys):
            inner = [_term(key, terms) for key in keys]
            return None if None in inner else (storage, *inner)
    return None


def _ends(step: model.Statement) -> tuple[model.Expr | None, model.Expr | None]:
    """The zone that the step takes from, and the one that it adds to."""
    match step:
        case model.Put():
            return None, step.zone
        case model.TakeOut():
            return step.zone, None
        case model.Clear() | model.Shuffle(target=model.BaseExpr()):
            return step.zone, step.target
        case model.Transfer() | model.Draw():
            return step.source, step.target
        case model.Assign(place=model.Read(storage=model.Storage(is_zone=True))):
            value = model.unconverted(step.value)
            is_filter = isinstance(value, model.Generator) and any(clause.where for clause in value.clauses)
            return (step.place, None) if is_filter else (None, step.place)
    return None, None

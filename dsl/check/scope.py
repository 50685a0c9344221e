"""What the parts of the checker share: the game being built, and the names in sight at one place."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from dsl import model
from dsl.diagnostics import Code, Faulty, Report, fault, suggestion
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import Type, as_read


@dataclass
class NameRecord:
    """What the checker learns about names, kept for the language server. Each key is a place in the source."""

    locals: dict[Span, model.Local] = field(default_factory=dict)  # where each is declared
    uses: dict[Span, Span] = field(default_factory=dict)  # from each use to its declaration
    scopes: dict[Span, Scope] = field(default_factory=dict)  # at the start of each statement, expression and member


@dataclass
class Context:
    rules: model.Rules
    report: Report
    # Words of declarations that did not parse; None when a whole file is missing and any name may exist.
    doubtful: frozenset[str] | None = frozenset()
    seats: Sequence[str] = ()
    removed: dict[str, Span] = field(default_factory=dict)  # by a variant
    layers: dict[str, int] = field(default_factory=dict)  # how high each file lies in the stack of variants
    companions: dict[str, list[model.Routine]] = field(default_factory=dict)  # from `alongside`
    made_of: dict[model.Member, tuple[tree.FieldValue, ...]] = field(default_factory=dict)  # in a family
    # A define's type is found on first use, since declarations come in any order.
    unchecked: dict[model.Formula, Callable[[], None]] = field(default_factory=dict)
    being_checked: list[model.Formula] = field(default_factory=list)
    must_be_constant: list[tuple[model.Expr, str]] = field(default_factory=list)
    without_me: list[tuple[model.Expr, str]] = field(default_factory=list)  # each with its error
    first_values: list[tuple[model.Storage, model.Expr]] = field(default_factory=list)
    postponed: list[Callable[[], None]] | None = None
    messages: list[model.Message] = field(default_factory=list)
    descriptions: list[tuple[model.Described, Sequence[tree.Text], Scope]] = field(default_factory=list)
    finished: bool = False  # true for a playthrough's expressions, which must leave the game as it is
    record: NameRecord | None = None

    def later(self, work: Callable[[], None]) -> None:
        """Do it once every declared type is known."""
        if self.postponed is None:
            work()
        else:
            self.postponed.append(work)

    def run_postponed(self) -> None:
        waiting, self.postponed = self.postponed or [], None
        for work in waiting:
            work()

    def is_doubtful(self, name: str) -> bool:
        return self.doubtful is None or name in self.doubtful

    def unknown(self, name: tree.Name, what: str, known: Iterable[str], listed_as: str | None = None) -> Faulty:
        if self.is_doubtful(name.text):
            return Faulty()
        if name.text in self.removed:
            return self.still_used(name)
        is_in_rules = what == "name" and not self.finished
        how = f"declare it, as in `let {name.text} = 0` or `var {name.text}: number`" if is_in_rules else "declare it"
        hint = suggestion(name.text, known, listed_as) or f"check its spelling, or {how}"
        return fault(name.span, Code.UNKNOWN_NAME, f"unknown {what} `{name.text}`", hint)

    def still_used(self, name: tree.Name) -> Faulty:
        removal = self.removed[name.text]
        message = f"`{name.text}` is removed at {removal}, but is still used here"
        quoted = self.report.texts.line(removal.file, removal.line).strip()
        hint = "keep it, or have the variant replace or remove what uses it"
        return fault(name.span, Code.STILL_USED, message, hint, f"that line reads: {quoted}")

    def duplicate(self, name: tree.Name, first: Span) -> None:
        if self.record:
            self.record.uses[name.span] = first
        message = f"`{name.text}` is declared twice"
        self.report.add(
            name.span, Code.DUPLICATE, message, "rename or remove one of the two", f"the first is at {first}"
        )

    def note_mention(self, name: tree.Name, declared_at: Span) -> None:
        """For the editor alone: being talked about puts nothing to use."""
        if self.record:
            self.record.uses[name.span] = declared_at

    def note_use(self, name: tree.Name, declared_at: Span) -> None:
        self.note_mention(name, declared_at)
        if not self.finished:
            self.rules.declared_at[name.span] = declared_at

    def register(self, routine: model.Routine) -> model.Routine:
        if not self.finished:
            self.rules.all_routines.append(routine)
            routine.number = len(self.rules.all_routines)
        return routine

    def settle(self, formula: model.Formula, used_at: Span) -> None:
        """Make sure that the formula's type is known."""
        if formula in self.being_checked:
            names = [f.name for f in self.being_checked[self.being_checked.index(formula) :]]
            path = " -> ".join([*names, formula.name])
            hint = "a value cannot depend on itself; a procedure may call itself"
            raise fault(used_at, Code.CIRCULAR, f"`{formula.name}` is defined in terms of itself: {path}", hint)
        if check := self.unchecked.pop(formula, None):
            self.being_checked.append(formula)
            try:
                check()
            finally:
                self.being_checked.pop()


@dataclass
class Choices:
    """The actions that one routine offers, and those that its `chose` asks about."""

    offered: set[str] = field(default_factory=set)
    asked: list[tree.Name] = field(default_factory=list)


@dataclass
class Scope:
    context: Context
    locals: dict[str, model.Local] = field(default_factory=dict)
    outer: Scope | None = None
    this: model.Member | model.Local | None = None
    parameters: Sequence[model.Local] = ()  # of the whole declaration, which `original` takes over
    choices: Choices | None = None
    in_loop: bool = False
    reassigned: frozenset[str] = frozenset()

    @property
    def rules(self) -> model.Rules:
        return self.context.rules

    def inner(self, *, in_loop: bool | None = None) -> Scope:
        return replace(self, locals={}, outer=self, in_loop=self.in_loop if in_loop is None else in_loop)

    def declare(self, name: tree.Name, type: Type, word: model.LocalWord) -> model.Local:
        local = self.locals[name.text] = model.Local(name.text, type, name.span, word)
        if self.context.record:
            self.context.record.locals[name.span] = local
        return local

    def note_at(self, node: tree.Node) -> None:
        """Record a copy, since this scope will go on to gain the locals that are declared after the node."""
        if self.context.record:
            self.context.record.scopes[node.span] = Scope(self.context, self.in_sight(), this=self.this)

    def describe(self, rule: model.Described, texts: Sequence[tree.Text]) -> None:
        """They are checked last, since they may name any rule."""
        if texts:
            self.context.descriptions.append((rule, texts, Scope(self.context, self.in_sight(), this=self.this)))

    def named_parameters(self, names: Sequence[tree.Name], types: Sequence[Type], span: Span) -> list[model.Parameter]:
        """Parameters whose types are declared elsewhere. The last ones may go unnamed."""
        named = [self.declare(name, type, "parameter") for name, type in zip(names, types, strict=False)]
        unnamed = [model.Local("argument", type, span, "parameter") for type in types[len(names) :]]
        return [model.Parameter(local) for local in named + unnamed]

    def for_original(self, names: Sequence[tree.Name], span: Span) -> Scope:
        """The replaced declaration sees only the parameters, under the names that it gave them."""
        if len(names) > len(self.parameters):
            message = "`original` takes the same arguments as before, and this declaration has fewer"
            raise fault(span, Code.ARGUMENTS, message, "keep the parameters of what is replaced")
        renamed = {name.text: local for name, local in zip(names, self.parameters, strict=False)}
        return Scope(self.context, renamed, this=self.this, parameters=self.parameters)

    def find(self, name: str) -> model.Local | None:
        scope: Scope | None = self
        while scope and name not in scope.locals:
            scope = scope.outer
        return scope.locals[name] if scope else None

    def visible(self) -> list[model.Local]:
        return [*self.locals.values(), *(self.outer.visible() if self.outer else [])]

    def in_sight(self) -> dict[str, model.Local]:
        """A new dictionary, in the order of declaration, without the locals that inner ones hide."""
        return (self.outer.in_sight() if self.outer else {}) | self.locals

    def me(self, span: Span) -> model.Expr:
        return value_of(self.rules.me, span)


def value_of(local: model.Local, span: Span) -> model.Expr:
    return model.LocalValue(as_read(local.type), span, local)

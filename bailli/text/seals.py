"""All that a rule relies on, by which stale words are recognised, and its seal: a digest of the text of all that.

Comments, spacing, `say` lines and the texts of refusals do not count, since they change no rule. Nor do fields,
thresholds and phases, which an aid always tells in their own place.
"""

import functools
import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from dsl import model
from dsl.binding import Binding
from dsl.operations import StateOp
from dsl.source import Span
from dsl.types import Domain, Effect, is_runnable, required

Rule = model.Described | model.Expr
"""An expression stands for the value that a member gives to a field."""

_SEAL_LETTERS = 6
_WRITES = (model.Assign, model.Clear, model.Put, model.TakeOut, model.Transfer)

# Users' files hold seals that were made from these words, so a word stays as it is when its class is renamed.
STATEMENT_WORDS: dict[type[model.Statement], str] = {
    model.AllAtOnce: "AllAtOnce",
    model.As: "As",
    model.Assign: "Assign",
    model.Break: "Break",
    model.Choose: "Choose",
    model.Clear: "Clear",
    model.Do: "Do",
    model.DoRow: "DoRow",
    model.DoValue: "DoValue",
    model.Draw: "Draw",
    model.EndGame: "EndGame",
    model.ForEach: "ForEach",
    model.Gain: "Gain",
    model.If: "If",
    model.Let: "Let",
    model.LookAt: "LookAt",
    model.Lose: "Lose",
    model.Pay: "Pay",
    model.Put: "Put",
    model.RepeatTimes: "RepeatTimes",
    model.RepeatUntil: "RepeatUntil",
    model.Require: "Require",
    model.Shuffle: "Shuffle",
    model.Stop: "Stop",
    model.TakeOut: "TakeOut",
    model.TakeTurns: "TakeTurns",
    model.Transfer: "Transfer",
}


@dataclass
class Reach:
    """`covered` is what words for the rule vouch for, and `spans` where that is written. `apart` is what the rule
    uses, but must be told separately."""

    seal: str = ""
    covered: set[object] = field(default_factory=set)
    spans: list[Span] = field(default_factory=list)
    apart: dict[model.Routine | model.Formula, None] = field(default_factory=dict)


def reach_of(rule: Rule, named: Collection[object], detailed: Collection[object], binding: Binding) -> Reach:
    """What is `named` in the words, or `detailed` in an entry of its own, is told afresh and may change freely."""
    return _Sealer(named, detailed, binding).sealed(rule)


def upkeep(trigger: model.Routine) -> set[model.Storage]:
    """The vars and zones of a trigger that does nothing but reset them. Empty for any other."""
    steps = list(model.statements_in(trigger.body))
    if trigger.condition or not all(isinstance(step, (*_WRITES, model.ForEach)) for step in steps):
        return set()
    parts = [part for step in steps for value in step.expressions() for part in value.walk()]
    if any(model.is_operation(part, StateOp.HOLDING) for part in parts):
        return set()
    return {part.storage for part in parts if isinstance(part, model.Read)}


@functools.lru_cache(maxsize=16)
def _upkeeps(rules: model.Rules) -> list[tuple[model.Routine, set[model.Storage]]]:
    triggers = (routine for routine in rules.all_routines if routine.word == "trigger")
    return [(trigger, kept) for trigger in triggers if (kept := upkeep(trigger))]


def needs_words(value: model.Expr, kind: Domain) -> bool:
    """Whether a field's value is an effect or a formula, and not a plain fact."""
    return is_runnable(value.type) or value.reads_state or bool(value.free - {kind.this})


def _manner(step: model.Statement) -> str:
    """Users' files hold seals that were made from these words."""
    match step:
        case model.Put(under=True) | model.Shuffle(under=True) | model.Draw(from_bottom=True):
            return "bottom"
        case model.EndGame(verdict=str(verdict)):
            return verdict
        case model.Put():
            return str(step.on_top)
    return ""


class _Sealer:
    def __init__(self, named: Collection[object], detailed: Collection[object], binding: Binding) -> None:
        self._named, self._detailed, self._binding, self._rules = named, detailed, binding, binding.rules
        self._reach = Reach()
        self._waiting: list[Rule] = []
        self._digest = hashlib.sha256()

    def sealed(self, rule: Rule) -> Reach:
        self._reach.covered.add(rule)
        self._waiting.append(rule)
        while self._waiting:
            self._rule(self._waiting.pop())
            if not self._waiting:
                for trigger, kept in _upkeeps(self._rules):
                    if kept <= self._reach.covered:
                        self._follow(trigger)
        self._reach.seal = self._digest.hexdigest()[:_SEAL_LETTERS]
        return self._reach

    def _note(self, *facts: object) -> None:
        self._digest.update(" ".join(map(str, facts)).encode() + b"\n")

    def _follow(self, rule: model.Routine | model.Formula) -> None:
        if rule in self._named or rule in self._reach.covered:
            return
        stands_apart = isinstance(rule, model.Routine) and rule.word in ("thresholds", "phase")
        if stands_apart or isinstance(rule, model.Thresholds) or rule in self._detailed:
            self._reach.apart[rule] = None
            return
        self._reach.covered.add(rule)
        if isinstance(rule, model.Routine | model.Define):
            self._waiting.append(rule)
        elif isinstance(rule, model.Field) and not rule.by_member:
            self._values(rule.expressions())

    def _rule(self, rule: Rule) -> None:
        self._reach.spans.append(rule.span)
        match rule:
            case model.Member():
                fields = (part for part in rule.type.fields.values() if isinstance(part, model.Field))
                values = (part.by_member.get(rule.number, part.default) for part in fields)
                self._values(value for value in values if value and needs_words(value, rule.type))
                self._waiting += (trigger for *_, trigger in rule.triggers)
            case model.Routine():
                self._note("routine", rule.name if rule.word == "trigger" else "")
                for parameter in rule.parameters:
                    self._note(parameter.local.name)
                    self._values(filter(None, (parameter.source, parameter.where)))
                self._block(rule.steps)
            case model.Define():
                self._note("define", *(local.name for local in rule.parameters))
                self._values(rule.expressions())
            case Domain():
                self._note("kind", *(member.name for member in rule.members))
                for part in rule.fields.values():
                    own = part.by_member if isinstance(part, model.Field) else part.initial_by_member
                    self._note(part.name, *own)
                    self._values(part.expressions() if isinstance(part, model.Field) else own.values())
            case _:
                self._values([rule])

    def _block(self, block: Sequence[model.Statement]) -> None:
        for step in (step for step in block if not isinstance(step, model.Say)):
            self._reach.spans += (step.span, *(step.removals if isinstance(step, model.Choose) else ()))
            self._note(
                STATEMENT_WORDS[type(step)],
                step.operator if isinstance(step, model.Assign) else "",
                _manner(step),
                step.secret if isinstance(step, model.Choose) else "",
            )
            if isinstance(step, model.Choose):
                self._note("chance" if step.player is None else "player", step.otherwise is None)
                for action in step.actions:
                    self._note(action.name)
                    self._follow(action)
                self._block(step.otherwise or [])
                continue
            if isinstance(step, model.Do):
                self._note(step.routine.name)
                self._follow(step.routine)
            if isinstance(step, model.Let | model.ForEach):
                self._note(step.local.name)
            if isinstance(step, model.TakeTurns):
                self._note(step.where is None)
            self._values([step.condition] if isinstance(step, model.Require) else step.expressions())
            for inner in step.blocks():
                self._block(inner)
        self._note("end")

    def _values(self, values: Iterable[model.Expr]) -> None:
        for value in values:
            self._note(self._written(value))
            self._reach.spans.append(value.span)
            for part in value.walk():
                match part:
                    case model.Use():
                        self._follow(part.formula)
                    case model.Read():
                        self._reach.covered.add(part.storage)
                    case model.OptionValue(option=option) if option not in self._named:
                        self._note(self._binding.option(option))
                    case model.Operation(name=StateOp.CAN):
                        self._follow(part.detail)
                    case model.Constant(value=int(number)) if number and is_runnable(part.type):
                        self._follow(self._rules.routine(number))

    def _written(self, value: model.Expr) -> str:
        """What the checker supplied has the span of a whole statement, with its messages."""
        if isinstance(value, model.LocalValue):
            return value.local.name
        if isinstance(value, model.Every):
            return str(value.of)
        if isinstance(value, model.Constant) and isinstance(required(value.type), Effect):
            return "effect"
        return "".join("".join(line.partition("#")[0].split()) for line in self._rules.texts.lines(value.span))

"""Find the moves that everyone sees, although all they do is to keep the choice in a secret place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from dsl import model
from dsl.check.flow import run_by
from dsl.diagnostics import Code, Diagnostic
from dsl.lint.secret_values import SecretValues
from dsl.lint.steps import all_steps, asks_a_player, is_local, storages_read, tells_everyone
from dsl.operations import ListOp, LogicOp
from dsl.types import Domain, required


class _Use(Enum):
    """What a step does with the argument of a move."""

    SETS = auto()  # a secret var becomes it
    CHANGES = auto()  # it is added to a secret var, or taken from it
    SELECTS = auto()  # an `if` tests it, only to give secret vars their values
    MARKS = auto()  # it says which secret var is set
    ADDS = auto()  # it is put in a secret zone
    PASSES = auto()  # it goes from one secret zone to another
    TRADES = auto()  # it says which private resource is gained or lost
    SHOWS = auto()  # everyone learns it from the step itself
    OTHER = auto()


_Uses = dict[_Use, model.Statement]


class OpenMoves:
    def __init__(self, rules: model.Rules, secrecy: SecretValues) -> None:
        self._rules, self._secrecy = rules, secrecy
        self._steps = all_steps(rules)
        self._readers: dict[model.Local, list[model.Statement]] = defaultdict(list)
        self._at_once: set[model.Statement] = set()
        self._answered_in: dict[model.Statement, model.As] = {}
        for step in self._steps:
            for local in frozenset().union(*(value.free for value in step.expressions())):
                self._readers[local].append(step)
            if isinstance(step, model.AllAtOnce):
                self._at_once.update(step.body)
            elif isinstance(step, model.As) and any(map(asks_a_player, model.statements_in(step.body))):
                self._answered_in |= dict.fromkeys(model.statements_in(step.body), step)

    def warnings(self) -> Iterator[Diagnostic]:
        for step in self._steps:
            if isinstance(step, model.Choose) and (not step.secret or step in self._at_once):
                found = (self._warning(step, action, p) for action in step.actions for p in action.parameters)
                if warning := next(filter(None, found), None) or self._warning_of_rivals(step):
                    yield warning

    def _warning(self, choice: model.Choose, action: model.Routine, parameter: model.Parameter) -> Diagnostic | None:
        uses = self._uses(action, parameter)
        if _Use.SHOWS in uses:
            return None
        step = next((uses[use] for use in self._telling(choice, action, parameter, uses) if use in uses), None)
        if isinstance(step, model.If):
            step = self._settings([step])[0]
        return self._about(choice, action, step) if step else None

    def _warning_of_rivals(self, choice: model.Choose) -> Diagnostic | None:
        """For moves that do nothing but give one secret var different values."""
        values: dict[str, object] = {}
        for action in choice.actions if choice not in self._at_once else ():
            if action.triggers or not all(isinstance(step, model.Require) for step in action.head):
                continue
            for step in self._settings(action.body):
                place, value = self._rules.texts.quote(step.place.span), model.unconverted(step.value)
                if not isinstance(value, model.Constant) or step not in action.body:
                    continue
                if values.setdefault(place, value.value) != value.value:
                    return self._about(choice, action, step)
        return None

    def _settings(self, block: Sequence[model.Statement]) -> list[model.Assign]:
        """The steps that set a secret var to a known value, if the block does nothing else."""
        found = []
        for step in model.statements_in(block):
            if isinstance(step, model.Assign) and step.operator == "=" and self._secrecy.of_place(step.place):
                if step.value.reads_state or any(map(self._secrecy.is_revealed, step.value.walk())):
                    return []
                found.append(step)
            elif not isinstance(step, model.If) or any(value.reads_state for value in step.expressions()):
                return []
        return found

    def _about(self, choice: model.Choose, action: model.Routine, step: model.Statement) -> Diagnostic | None:
        # What another player is asked about has to be shown to them.
        if self._answered_in.get(step) not in (None, self._answered_in.get(choice)):
            return None
        place = _written_to(step)
        is_hidden = isinstance(place, model.Read) and place.storage.secrecy == "hidden"
        if self._rules.most_players == 1 and (choice.player or not is_hidden):
            return None
        secret = self._secrecy.of_place(place)
        name = secret.name if secret else next(filter(None, self._secrecy.private_resources(place)))
        what = f"the move `{action.name}`" if not action.implied else "this pick"
        hint = f"write `secretly {'pick' if action.implied else 'choose'}`"
        if choice in self._at_once:
            hint = "`all at once` shows the moves once all have chosen: write `each player:` and `secretly choose`"
        return Diagnostic(
            choice.span,
            Code.SECRET_DECIDED,
            f"everyone sees {what}, which decides the secret `{name}`",
            f"{hint}; if all may know, write `revealed(…)` around the value where it is stored",
            (f"it is stored at {step.span}",),
        )

    def _telling(
        self, choice: model.Choose, action: model.Routine, parameter: model.Parameter, uses: _Uses
    ) -> Iterator[_Use]:
        """The uses which tell that the argument was meant to be a secret.

        A card that is bought or asked for by name is public, though it ends in a hand. So is a roll that earns coins.
        """
        if choice not in self._at_once:  # a sealed bid is meant to be opened
            yield _Use.SETS
            if _Use.OTHER not in uses and _Use.TRADES not in uses:
                yield from (_Use.SELECTS, _Use.CHANGES) if choice.player else (_Use.SELECTS,)
        if not choice.player or self._comes_from_a_secret(action, parameter):
            yield from (_Use.PASSES, _Use.ADDS)
        if not choice.player:
            yield _Use.MARKS
            if self._secrecy.of_all([parameter.source, parameter.where], {}):
                yield _Use.TRADES
        elif _Use.OTHER not in uses and isinstance(type := required(parameter.local.type), Domain) and type.shape:
            yield from (_Use.MARKS, _Use.ADDS)

    def _comes_from_a_secret(self, action: model.Routine, parameter: model.Parameter) -> bool:
        sources = [parameter.source]
        conditions = [parameter.where, *(step.condition for step in action.head if isinstance(step, model.Require))]
        while conditions:
            condition = conditions.pop()
            if model.is_operation(condition, LogicOp.AND):
                conditions += condition.arguments
            elif model.is_operation(condition, ListOp.CONTAINS) and parameter.local in condition.free:
                sources.append(condition)
        return bool(self._secrecy.of_all(sources, {}))

    def _uses(self, action: model.Routine, parameter: model.Parameter) -> _Uses:
        """The first step of each sort. It follows the argument through `let`, procedures and triggers."""
        uses: _Uses = {}
        pending = [parameter.local, *_receivers(action.triggers, action.parameters.index(parameter))]
        seen = set(pending)
        while pending:
            local = pending.pop()
            for step in self._readers[local]:
                if any(self._secrecy.reveals(value, local) for value in step.expressions()):
                    uses[_Use.SHOWS] = step
                elif copies := _copies(step, local):
                    pending += [copy for copy in copies if copy not in seen]
                    seen.update(copies)
                elif use := self._use(step, local):
                    uses.setdefault(use, step)
        return uses

    def _use(self, step: model.Statement, local: model.Local) -> _Use | None:
        secrecy = self._secrecy
        match step:
            case model.Require() | model.Choose():
                return None
            case model.Assign(place=model.LocalValue()) if local not in step.value.free:
                return None  # this is where it gets its value
            case model.Say() if tells_everyone(step):
                return _Use.SHOWS
            case model.Assign() if secrecy.is_public(step.place):
                return _Use.SHOWS
            case model.Assign(place=model.Read() as place, operator="=") if not step.value.reads_state:
                return _Use.SETS if local in step.value.free else _Use.MARKS if place.keys else _Use.OTHER
            case model.Assign(place=model.Read() as place) if local in step.value.free:
                if set(storages_read([step.value])) <= {place.storage} and not place.storage.is_zone:
                    return _Use.CHANGES
            case model.If() if self._settings([step]):
                return _Use.SELECTS
            case model.Put() | model.TakeOut() | model.Transfer() if is_local(step.item, local):
                zones = [step.source, step.target] if isinstance(step, model.Transfer) else [step.zone]
                if any(map(secrecy.is_public, zones)):
                    return _Use.SHOWS
                if not isinstance(step, model.TakeOut) and all(map(secrecy.of_place, zones)):
                    return _Use.ADDS if isinstance(step, model.Put) else _Use.PASSES
            case model.Gain() | model.Lose() | model.Pay() if local in step.bundle.free:
                resources = secrecy.private_resources(step.bundle)
                return _Use.TRADES if resources and all(resources) else _Use.SHOWS
        return _Use.OTHER


def _receivers(routines: list[model.Routine], index: int) -> list[model.Local]:
    return [routine.parameters[index].local for routine in routines if index < len(routine.parameters)]


def _copies(step: model.Statement, local: model.Local) -> list[model.Local]:
    """The local names to which the step gives this one's value."""
    match step:
        case model.Let(local=copy, value=value) | model.Assign(place=model.LocalValue(local=copy), value=value):
            return [copy] if value and is_local(value, local) else []
        case model.Do():
            routines = [run for routine in run_by(step) for run in (routine, *routine.triggers)]
            places = [index for index, argument in enumerate(step.arguments) if is_local(argument, local)]
            return [copy for index in places for copy in _receivers(routines, index)]
    return []


def _written_to(step: model.Statement) -> model.Expr:
    if isinstance(step, model.Gain | model.Lose | model.Pay):
        return step.bundle
    assert isinstance(step, model.Assign | model.Put | model.Transfer)
    return step.place if isinstance(step, model.Assign) else step.zone if isinstance(step, model.Put) else step.target

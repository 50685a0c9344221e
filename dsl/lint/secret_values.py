"""Whether a value depends on a secret. A zone's size is never a secret, and nor is what `revealed` gives."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, assert_never

from dsl import model
from dsl.check.functions import REVEALED
from dsl.lint.steps import secret_in_repetitions
from dsl.operations import BundleOp, Conversion, ListOp, StateOp
from dsl.syntax import tree
from dsl.types import Collection, Domain, required


class Secret(NamedTuple):
    name: str
    is_own: bool = False  # `me` may see it
    has_open_size: bool = False  # everyone may know how many items it holds
    is_blind: bool = False  # it is `me`'s, and everyone but `me` sees it
    hides_from_owner: bool = False


Tainted = Mapping[model.Local, Secret]

_ARGUMENT = Secret("", is_own=True, has_open_size=True)
_KEEPS_SIZE = (ListOp.LIST, ListOp.REVERSED, ListOp.SORTED, Conversion.PRESENT, Conversion.WIDEN)


def worst(secrets: Iterable[Secret | None]) -> Secret | None:
    found = [secret for secret in secrets if secret]
    if not found:
        return None
    first = min(found, key=lambda secret: (not secret.is_blind, secret.is_own))
    return first._replace(has_open_size=all(secret.has_open_size for secret in found))


def closed(secret: Secret | None) -> Secret | None:
    return secret and secret._replace(has_open_size=False)


class SecretValues:
    def __init__(self, rules: model.Rules) -> None:
        self._rules = rules
        self._known: dict[object, Secret | None] = {}
        self._revealed = {
            node.arguments[0].span
            for declaration in rules.declarations
            for node in declaration.walk()
            if isinstance(node, tree.Call) and isinstance(node.callee, tree.Name)
            if node.callee.text == REVEALED.name and node.arguments
        }

    def is_revealed(self, value: model.Expr) -> bool:
        return value.span in self._revealed

    def reveals(self, value: model.Expr, local: model.Local) -> bool:
        return any(self.is_revealed(part) and local in part.free for part in value.walk())

    def is_public(self, place: model.Expr) -> bool:
        """A zone that came as a parameter may be either."""
        is_place = isinstance(place, model.Read) or model.is_operation(place, StateOp.HOLDING)
        return is_place and not self.of_place(place)

    def of(self, value: model.Expr | None, tainted: Tainted) -> Secret | None:
        if value is None or self.is_revealed(value):
            return None
        match value:
            case model.LocalValue():
                return tainted.get(value.local)
            case model.Read():
                return worst([self.of_place(value), closed(self.of_all(value.keys, tainted))])
            case model.Use():
                return worst(self._of_use(value, tainted))
            case model.Generator():
                inner, found = dict(tainted), []
                for clause in value.clauses:
                    found.append(self.of_size(clause.source, inner))
                    self.bind(clause.local, clause.source, inner)
                    found.append(closed(self.of(clause.where, inner)))
                element = self.of(value.element, inner)
                if element and not isinstance(required(value.element.type), Collection):
                    element = element._replace(has_open_size=True)
                return worst([element, *found])
            case model.Operation(name=ListOp.LENGTH):
                return self.of_size(value.arguments[0], tainted)
            case model.Operation(name=StateOp() as op):
                return self._of_state(op, value, tainted)
            case model.Operation():
                secret = self.of_all(value.arguments, tainted)
                return secret if value.name in _KEEPS_SIZE else closed(secret)
            case model.Constant() | model.OptionValue() | model.Every() | model.Unknown():
                return None
        assert_never(value)

    def _of_state(self, op: StateOp, value: model.Operation, tainted: Tainted) -> Secret | None:
        match op:
            case StateOp.HOLDING:
                return closed(worst([self.of_place(value), self.of_all(value.arguments, tainted)]))
            case StateOp.CAN:
                return self.of_legality(value.detail, {})
            case StateOp.REPETITIONS:
                return Secret(name) if (name := secret_in_repetitions(self._rules)) else None
            case StateOp.CHOSE:
                return None
        assert_never(op)

    def of_all(self, values: Iterable[model.Expr | None], tainted: Tainted) -> Secret | None:
        return worst([self.of(value, tainted) for value in values])

    def of_size(self, collection: model.Expr | None, tainted: Tainted) -> Secret | None:
        secret = self.of(collection, tainted)
        return None if secret and secret.has_open_size else secret

    def bind(self, local: model.Local, value: model.Expr | None, tainted: dict[model.Local, Secret]) -> None:
        if secret := self.of(value, tainted):
            tainted[local] = secret

    def of_place(self, place: model.Expr) -> Secret | None:
        """Of a var, a zone or a player's resource as such, whatever its indexes."""
        match place:
            case model.Read(storage=storage) if storage.secrecy != "public":
                is_mine = storage.secrecy != "hidden" and self._is_me(place.keys[0])
                if storage.secrecy == "others":
                    return Secret(storage.name, not is_mine, storage.is_zone, is_mine, hides_from_owner=True)
                return Secret(storage.name, is_mine, has_open_size=storage.is_zone)
            case model.Operation(name=StateOp.HOLDING, arguments=[owner, resource]):
                if name := self._private(resource):
                    return Secret(name, self._is_me(owner))
        return None

    def private_resources(self, bundle: model.Expr) -> list[str | None]:
        """For each amount that the bundle spells out, the name of its resource if that is private."""
        amounts = (part for part in bundle.walk() if model.is_operation(part, BundleOp.QUANTITY))
        return [self._private(amount.arguments[1]) for amount in amounts]

    def of_legality(self, action: model.Routine, tainted: Tainted) -> Secret | None:
        """Whether a secret decides that the action has a legal move."""
        key = (action, *(tainted.items() if action.in_place else ()))
        if key not in self._known:
            self._known[key] = closed(worst(self._conditions(action, dict(tainted))))
        return self._known[key]

    def of_moves(self, action: model.Routine, tainted: Tainted) -> Secret | None:
        """Whether a secret decides which moves the action has."""
        sources = self.of_all((parameter.source for parameter in action.parameters), tainted)
        return worst([sources, self.of_legality(action, tainted)])

    def _conditions(self, action: model.Routine, tainted: dict[model.Local, Secret]) -> Iterator[Secret | None]:
        for parameter in action.parameters:
            if not (isinstance(parameter.source, model.Operation) and _starts_at_zero(parameter.source)):
                yield self.of_size(parameter.source, tainted)
            self.bind(parameter.local, parameter.source, tainted)
            yield self.of(parameter.where, tainted)
        for step in action.head:
            match step:
                case model.Let():
                    self.bind(step.local, step.value, tainted)
                case model.Require():
                    yield self.of(step.condition, tainted)
                case model.Pay():
                    yield self.of(step.bundle, tainted)
                    yield from (Secret(name, is_own=True) for name in self.private_resources(step.bundle) if name)
                case model.Do():
                    yield worst([self.of_all(step.arguments, tainted), self.of_legality(step.routine, {})])
                case _:
                    assert_never(step)

    def _of_use(self, use: model.Use, tainted: Tainted) -> Iterator[Secret | None]:
        formula, arguments = use.formula, [self.of(argument, tainted) for argument in use.arguments]
        if own := self._of_formula(formula, None):
            # Whose it is may depend on an argument, and the author gets the benefit of the doubt.
            is_mine = any(map(self._is_me, use.arguments))
            if own.hides_from_owner:
                players = [argument for argument in use.arguments if argument.type is self._rules.player]
                is_blind = own.is_blind or (is_mine and len(players) == 1)
                yield own._replace(is_own=not is_blind, is_blind=is_blind)
            elif formula is self._rules.team:  # there, `me` is the argument
                yield own._replace(is_own=own.is_own and is_mine)
            else:
                yield own._replace(is_own=own.is_own or is_mine)
        if not isinstance(formula, model.Define):
            yield closed(worst(arguments))
            return
        for local, secret in zip(formula.parameters, arguments, strict=True):
            if secret and not secret.has_open_size:
                yield secret
            elif secret and (passed := self._of_formula(formula, local)):
                yield secret._replace(has_open_size=passed.has_open_size)

    def _of_formula(self, formula: model.Formula, secret_parameter: model.Local | None) -> Secret | None:
        key = (formula, secret_parameter)
        if key not in self._known:
            self._known[key] = None
            tainted = {secret_parameter: _ARGUMENT} if secret_parameter else {}
            self._known[key] = self.of_all(formula.expressions(), tainted)
        return self._known[key]

    def _private(self, resource: model.Expr) -> str | None:
        resource = model.unconverted(resource, Conversion.WIDEN, Conversion.PRESENT)
        if isinstance(resource, model.Constant):
            possible: list[model.Member] = [self._rules.resources[resource.value - 1]]
        else:
            possible = group.members if isinstance(group := required(resource.type), Domain) else []
        are_private = all(isinstance(member, model.Resource) and member.private for member in possible)
        return possible[0].name if possible and are_private else None

    def _is_me(self, player: model.Expr) -> bool:
        return isinstance(player, model.LocalValue) and player.local is self._rules.me


def _starts_at_zero(source: model.Operation) -> bool:
    """`0 to me.coins` is never empty."""
    return source.name == ListOp.INTERVAL and isinstance(low := source.arguments[0], model.Constant) and low.value == 0

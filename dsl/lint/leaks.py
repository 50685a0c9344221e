"""Follow secrets from `setup` and `play` to where everyone would learn them.

These tell a secret on purpose, and draw no warning: a move made in public, a piece that leaves its zone for a
public one, `revealed(…)`, and whatever happens after the game's last decision.
"""

from collections.abc import Iterator, Sequence
from typing import assert_never

from dsl import model
from dsl.check.flow import run_by
from dsl.diagnostics import Code, Diagnostic
from dsl.lint.counted_moves import CountedMoves
from dsl.lint.exits import NO_EXIT, Exit, Exits
from dsl.lint.open_moves import OpenMoves
from dsl.lint.secret_values import Secret, SecretValues, worst
from dsl.lint.steps import asks_a_player, routines_reaching, tells_everyone

Tainted = dict[model.Local, Secret]


def leaks(rules: model.Rules, exits: Exits) -> list[Diagnostic]:
    return _LeakFinder(rules, exits).follow() if rules.has_secrets else []


class _LeakFinder:
    def __init__(self, rules: model.Rules, exits: Exits) -> None:
        self._rules, self._exits, self._secrecy = rules, exits, SecretValues(rules)
        self._found: list[Diagnostic] = []
        self._given: dict[model.Routine, Tainted] = {}
        self._pending: list[model.Routine] = []
        self._asking = routines_reaching(rules, asks_a_player)
        self._step_asks: dict[model.Statement, bool] = {}

    def follow(self) -> list[Diagnostic]:
        for word, stage in self._rules.stages.items():
            if word != "scoring" or stage in self._asking:
                self._enter(stage, [])
        scoring_asks = self._rules.stages.get("scoring") in self._asking
        while self._pending:
            routine = self._pending.pop()
            given = self._given[routine]
            self._routine(routine, dict(given), routine.word in ("play", "scoring") and not scoring_asks)
        counted = CountedMoves(self._secrecy, self._asks)
        self._found += (warning for routine in self._given for warning in counted.warnings(routine))
        return [*self._found, *OpenMoves(self._rules, self._secrecy).warnings(), *self._shown_to_partners()]

    def _shown_to_partners(self) -> Iterator[Diagnostic]:
        team = self._rules.team
        secret = self._secrecy.of(team.value, {}) if team else None
        for storage in self._rules.storages:
            if secret and storage.secrecy == "partners":
                message = f"`{storage.name}` shows who is a partner, which the secret `{secret.name}` decides"
                hint = "make it `private`; if partners know each other, write `# allow W0502` on this line"
                yield Diagnostic(storage.span, Code.SECRET_SHOWN, message, hint)

    def _enter(self, routine: model.Routine, arguments: list[Secret | None]) -> None:
        """A routine is followed again only when one more of its parameters turns out to hold a secret."""
        passed = {p.local: secret for p, secret in zip(routine.parameters, arguments, strict=False) if secret}
        if routine not in self._given or passed.keys() - self._given[routine].keys():
            self._given[routine] = passed | self._given.get(routine, {})
            self._pending.append(routine)

    def _routine(self, routine: model.Routine, tainted: Tainted, is_last: bool) -> None:
        if routine in self._asking:
            self._decides([routine.condition], tainted)
        for trigger in routine.triggers:
            self._enter(trigger, [tainted.get(parameter.local) for parameter in routine.parameters])
        self._block(routine.steps, tainted, is_last and not routine.after)

    def _block(self, block: Sequence[model.Statement], tainted: Tainted, is_last: bool) -> None:
        """`is_last` says that nobody decides anything after this block."""
        lasts = []
        for step in reversed(block):
            exits = self._exits.of(step)
            is_last = exits == NO_EXIT or (is_last and exits == Exit.ONWARD)
            lasts.append(is_last)
            is_last = is_last and not self._asks(step)
        laid_open = _laid_open(block, self._secrecy)
        for step, is_last in zip(block, reversed(lasts), strict=True):
            for local in laid_open & tainted.keys():
                del tainted[local]
            if not is_last or self._asks(step):
                self._step(step, tainted, is_last)

    def _step(self, step: model.Statement, tainted: Tainted, is_last: bool) -> None:
        secrecy = self._secrecy
        match step:
            case model.Let():
                secrecy.bind(step.local, step.value, tainted)
            case model.Assign(place=model.LocalValue(local=local)):
                secrecy.bind(local, step.value, tainted)
            case model.Assign() if secrecy.is_public(step.place):
                self._shows([step.value, *step.place.operands()], "is written where everyone sees it", tainted)
            case model.Put() if secrecy.is_public(step.zone):
                self._shows([step.item], "is put where everyone sees it", tainted)
            case model.Gain() | model.Lose() | model.Pay() if None in secrecy.private_resources(step.bundle):
                self._shows([step.bundle], "changes what everyone sees", tainted)
            case model.Say():
                if tells_everyone(step):
                    self._shows(step.message.values, "is shown in a message that everyone reads", tainted)
            case model.Require() if step.reason:
                self._shows(self._not_own(step.reason, tainted), "is shown to the player who is refused", tainted)
            case model.Do() | model.DoValue():
                for routine in run_by(step):
                    self._enter(routine, [secrecy.of(argument, tainted) for argument in step.arguments])
            case model.Choose():
                self._choose(step, tainted, is_last)
            case model.If() | model.DoRow() | model.BaseNesting():
                self._compound(step, tainted, is_last)
            case model.Assign() | model.Put() | model.Gain() | model.Lose() | model.Pay() | model.Require():
                pass  # in a secret place, or with nothing to show
            case model.TakeOut() | model.Transfer() | model.Clear() | model.Draw() | model.BaseExit():
                pass  # what these show, they show on purpose
            case model.Shuffle():
                pass
            case model.LookAt():
                self._shows([step.count], "says how many cards are looked at, which everyone sees", tainted)
            case _:
                assert_never(step)

    def _compound(self, step: model.Statement, tainted: Tainted, is_last: bool) -> None:
        deciding: list[model.Expr | None] = [*step.expressions()]
        if isinstance(step, model.ForEach) and step.local is not self._rules.me:
            self._secrecy.bind(step.local, step.source, tainted)
            if not self._secrecy.of_size(step.source, tainted):
                deciding = [step.where]
        if self._asks(step):
            self._decides(deciding, tainted)
        for block in step.blocks():
            # A branch that lays a piece open leaves it secret in the others.
            inner = dict(tainted)
            self._block(block, inner, is_last and isinstance(step, model.If | model.As))
            tainted.update(inner)

    def _choose(self, step: model.Choose, tainted: Tainted, is_last: bool) -> None:
        if step.question:
            self._shows(self._not_own(step.question, tainted), "is shown to the player who is asked", tainted)
        may_go_unasked = step.otherwise is not None and step.player and not any(map(_is_always_legal, step.actions))
        if may_go_unasked and (secret := worst(self._secrecy.of_legality(action, tainted) for action in step.actions)):
            message = f"`otherwise` runs unasked, which tells everyone something about the secret `{secret.name}`"
            hint = "ask in any case: write `may`, or offer an action that is always legal"
            self._found.append(Diagnostic(step.span, Code.SECRET_ASKS, message, hint))
        for action in step.actions:
            if step.player and (secret := self._secrecy.of_moves(action, tainted)) and secret.is_blind:
                message = f"the legal moves depend on the player's own `{secret.name}`, which only the others may see"
                hint = "choose by place, as in `n in 1 to count(…)`, and test the value in the action's body"
                self._found.append(Diagnostic(action.span, Code.SECRET_SHOWN, message, hint))
            chosen = {p.local: Secret(p.local.name, is_own=True) for p in action.parameters if step.secret}
            if action.in_place:
                tainted.update(chosen)
                self._routine(action, tainted if action.implied else dict(tainted), is_last)
            else:
                self._enter(action, [*chosen.values()])
        self._block(step.otherwise or [], tainted, is_last)

    def _not_own(self, message: model.Message, tainted: Tainted) -> list[model.Expr]:
        return [value for value in message.values if (secret := self._secrecy.of(value, tainted)) and not secret.is_own]

    def _shows(self, values: list[model.Expr], how: str, tainted: Tainted) -> None:
        for value in values:
            if secret := self._secrecy.of(value, tainted):
                hint = "keep it in a `private` or `hidden` place; to tell it on purpose, write `revealed(…)` around it"
                self._found.append(Diagnostic(value.span, Code.SECRET_SHOWN, f"the secret `{secret.name}` {how}", hint))
                return

    def _decides(self, values: list[model.Expr | None], tainted: Tainted) -> None:
        for value in values:
            if value and (secret := self._secrecy.of(value, tainted)):
                message = f"the secret `{secret.name}` decides who is asked, and everyone sees who is"
                hint = "ask in any case, with `may choose`; to tell it on purpose, write `revealed(…)` around it"
                self._found.append(Diagnostic(value.span, Code.SECRET_ASKS, message, hint))
                return

    def _asks(self, step: model.Statement) -> bool:
        if step not in self._step_asks:
            self._step_asks[step] = (
                asks_a_player(step)
                or not self._asking.isdisjoint(run_by(step))
                or any(self._asks(inner) for block in step.blocks() for inner in block)
            )
        return self._step_asks[step]


def _is_always_legal(action: model.Routine) -> bool:
    return not action.parameters and all(isinstance(step, model.Let) for step in action.head)


def _laid_open(block: Sequence[model.Statement], secrecy: SecretValues) -> set[model.Local]:
    """The pieces that these steps carry to a public zone."""
    taken, shown = set(), set()
    for step in block:
        if isinstance(step, model.Transfer | model.TakeOut | model.Put):
            item = model.unconverted(step.item)
            if isinstance(item, model.LocalValue):
                if not isinstance(step, model.Put):
                    taken.add(item.local)
                if secrecy.is_public(step.target if isinstance(step, model.Transfer) else step.zone):
                    shown.add(item.local)
    return taken & shown

"""How secret each local name may be, from the form of the rules alone. `secrecy` builds on this."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple, assert_never

from dsl import model
from dsl.check.flow import run_by
from dsl.lint.secret_levels import Level, deciding_legality, for_another, level_of_payments, level_read
from dsl.lint.steps import all_steps, asks_a_player, routines_reaching
from dsl.operations import StateOp


class _Context(NamedTuple):
    routine: model.Routine
    actor: object  # what last set `me`: the routine, or a statement
    level: Level  # of the fact that the game has come here
    is_followed: bool  # the game may wait again after this block


class _Exits(NamedTuple):
    """How secret it is whether a block ends in `break`, and whether it ends in `stop`."""

    breaks: Level = Level.PUBLIC
    stops: Level = Level.PUBLIC

    def plus(self, other: _Exits) -> _Exits:
        return _Exits(max(self.breaks, other.breaks), max(self.stops, other.stops))


@functools.lru_cache(maxsize=16)
def flow_of(rules: model.Rules) -> Flow:
    return Flow(rules)


class Flow:
    """The level of each local. A local that is made or set under a secret condition is as secret as that condition."""

    def __init__(self, rules: model.Rules) -> None:
        self._rules = rules
        self._levels: dict[object, Level] = {}  # by local; by routine and by loop, that of running it
        self._followed = set(filter(None, [rules.stages.get("setup")]))
        self._actors: dict[model.Local, object] = {}
        self._reads: dict[model.Expr, Level] = {}
        self._secret_choices = {
            action.name
            for step in all_steps(rules)
            if isinstance(step, model.Choose) and step.secret and step.remembered
            for action in step.actions
        }
        self._steered: dict[model.Statement, Level] = {}  # the choices that only some of the ways through a secret make
        self.picked: set[model.Local] = set()  # by a `pick` at random, or worked out from such a local
        self.routines: dict[model.Local, model.Routine] = {}
        if (scoring := rules.stages.get("scoring")) and scoring.asks:
            self._followed.add(rules.stages["play"])
        before = None
        while before != (before := (dict(self._levels), len(self._followed), len(self.picked))):
            for routine in (routine for routine in rules.all_routines if not routine.in_place):
                level = self._levels.get(routine, Level.PUBLIC)
                self._routine(routine, _Context(routine, routine, level, routine in self._followed))

    def level(self, local: model.Local) -> Level:
        return self._levels.get(local, Level.PUBLIC) if local in self.routines else Level.UNSEEN

    def is_steered(self, step: model.Choose) -> bool:
        """Whether a secret may decide that the game comes to this choice."""
        return step in self._steered

    def level_shown(self, local: model.Local) -> Level:
        """A local also tells, by being held, how far the game has come. That is a secret if one decides what is asked.

        A public roll is still safe, until the next such decision: everyone saw where it was made.
        """
        level, steering = self.level(local), self._steering
        if not steering or (level and steering is Level.OWN) or local in self._made_by_a_roll:
            return level
        return Level.UNSEEN

    @functools.cached_property
    def _steering(self) -> Level:
        return max((level for step, level in self._steered.items() if asks_a_player(step)), default=Level.PUBLIC)

    @functools.cached_property
    def _made_by_a_roll(self) -> set[model.Local]:
        """With no wait between a public pick of chance and their `let`, and no steered choice while they are held."""
        found: set[model.Local] = set()
        if any(_is_a_roll(step) for step in self._steered):
            return found
        steered = routines_reaching(self._rules, self._steered.__contains__)
        blocks: list[Sequence[model.Statement]] = [routine.steps for routine in self._rules.all_routines]
        for block in blocks + [block for step in all_steps(self._rules) for block in step.blocks()]:
            made, is_after_roll = set[model.Local](), False
            lasting: set[model.Local] = set()
            for index, step in enumerate(block):
                inner = list(model.statements_in([step]))
                if any(own in self._steered or not steered.isdisjoint(run_by(own)) for own in inner):
                    lasting |= made
                found -= lasting & {local for own in inner for value in own.expressions() for local in value.free}
                if isinstance(step, model.Let) and (is_after_roll if step.value else _is_a_roll(block[index + 1])):
                    made.add(step.local)
                    found.add(step.local)
                elif _can_wait(step):
                    is_after_roll = _is_a_roll(step)
        return found

    def _raise(self, key: object, level: Level) -> None:
        if level > self._levels.get(key, Level.PUBLIC):
            self._levels[key] = level

    def _declare(self, local: model.Local, level: Level, at: _Context) -> None:
        self.routines[local], self._actors[local] = at.routine, at.actor
        self._raise(local, max(level, at.level))

    def _trace_pick(self, local: model.Local, value: model.Expr | None) -> None:
        if value and not self.picked.isdisjoint(value.free):
            self.picked.add(local)

    def _seen_from(self, local: model.Local, level: Level, at: _Context) -> Level:
        """One player's secret is not another's."""
        return level if self._actors.get(local) is at.actor else for_another(level)

    def _of(self, values: Sequence[model.Expr | None], at: _Context) -> Level:
        level = Level.PUBLIC
        for value in filter(None, values) if self._rules.has_secrets else ():
            if value not in self._reads:
                chosen = (part.detail for part in value.walk() if model.is_operation(part, StateOp.CHOSE))
                is_open = self._secret_choices.isdisjoint(chosen)
                self._reads[value] = level_read(value, self._rules) if is_open else Level.UNSEEN
            held = (self._seen_from(local, self._levels.get(local, Level.PUBLIC), at) for local in value.free)
            level = max(level, self._reads[value], *held)
        return level

    def _enter(self, routine: model.Routine, arguments: Sequence[Level], at: _Context) -> None:
        self._raise(routine, at.level)
        if at.is_followed:
            self._followed.add(routine)
        for parameter, level in zip(routine.parameters, arguments, strict=False):
            self._raise(parameter.local, level)

    def _routine(self, routine: model.Routine, at: _Context) -> None:
        for parameter in routine.parameters:
            self._declare(parameter.local, Level.PUBLIC, at)
        self._raise(routine, self._of([routine.condition], at))
        arguments = [self.level(parameter.local) for parameter in routine.parameters]
        # Which `instead of` trigger runs, if any, decides whether the others and the body do.
        instead = max((self._levels.get(trigger, at.level) for trigger in routine.instead), default=at.level)
        inside = at._replace(level=max(at.level, instead), is_followed=at.is_followed or bool(routine.after))
        for trigger in routine.triggers:
            self._enter(trigger, arguments, (inside if trigger in routine.instead else at)._replace(is_followed=True))
        self._block(routine.steps, inside)

    def _block(self, block: Sequence[model.Statement], at: _Context) -> _Exits:
        exits = _Exits()
        last = max((index for index, step in enumerate(block) if _can_wait(step)), default=0)
        for index, step in enumerate(block):
            is_followed = at.is_followed or index < last
            level = max(at.level, *exits)
            exits = exits.plus(self._step(step, at._replace(level=level, is_followed=is_followed)))
        return exits

    def _step(self, step: model.Statement, at: _Context) -> _Exits:
        match step:
            case model.Let():
                self._declare(step.local, self._of([step.value], at), at)
                self._trace_pick(step.local, step.value)
            case model.Assign(place=model.LocalValue(local=local)):
                self._trace_pick(local, step.value)
                self._raise(local, self._seen_from(local, max(at.level, self._of([step.value], at)), at))
            case model.Break():
                return _Exits(breaks=at.level)
            case model.Stop():
                return _Exits(stops=at.level)
            case model.Do() | model.DoValue():
                which = self._of([step.value], at) if isinstance(step, model.DoValue) else Level.PUBLIC
                arguments = [self._of([argument], at) for argument in step.arguments]
                for routine in step.routines():
                    self._enter(routine, arguments, at._replace(level=max(at.level, which)))
                    for parameter, argument in zip(routine.parameters, step.arguments, strict=False):
                        self._trace_pick(parameter.local, argument)
            case model.Choose():
                return self._choose(step, at)
            case model.If() | model.DoRow():
                inside = at._replace(level=max(at.level, self._of(step.expressions(), at)))
                return functools.reduce(_Exits.plus, (self._block(block, inside) for block in step.blocks()), _Exits())
            case model.BaseNesting():
                return self._nesting(step, at)
            case model.BaseChange() | model.EndGame() | model.Say() | model.Require() | model.Draw():
                pass
            case _:
                assert_never(step)
        return _Exits()

    def _choose(self, step: model.Choose, at: _Context) -> _Exits:
        made = (Level.OWN if step.player else Level.UNSEEN) if step.secret else Level.PUBLIC
        if at.level:
            self._steered[step] = at.level
        for action in step.actions:
            if action.in_place:
                self.picked.update(parameter.local for parameter in action.parameters if not step.player)
                self._routine(action, at._replace(level=max(at.level, made)))
            else:
                self._enter(action, [], at._replace(level=made))  # the move itself tells that it runs
        if step.otherwise is None:
            return _Exits()
        payments = (level_of_payments(action, self._rules) for action in step.actions)
        legality = self._of([value for action in step.actions for value in deciding_legality(action)], at)
        if level := max(at.level, legality, *payments):
            self._steered[step] = level
        return self._block(step.otherwise, at._replace(level=level))

    def _nesting(self, step: model.Nesting, at: _Context) -> _Exits:
        actors = step.actors()
        cross = for_another if actors is not None else _unchanged
        level = cross(max(at.level, self._of(actors or [], at)))
        is_loop = isinstance(step, model.BaseLoop)
        inside = _Context(at.routine, at.actor if actors is None else step, level, at.is_followed or is_loop)
        own = [value for value in step.expressions() if value not in (actors or [])]
        if isinstance(step, model.ForEach) and actors is None:
            self._declare(step.local, self._of([step.source], at), inside._replace(level=self._levels.get(step, level)))
        # If nothing is asked after the loop, everyone sees it end, whatever ends it.
        ends = [step.until] if isinstance(step, model.TakeTurns) else own if isinstance(step, model.RepeatUntil) else []
        deciding = [value for value in own if at.is_followed or value not in ends]
        self._raise(step, max(level, cross(self._of(deciding, inside))))
        exits = self._block(step.body, inside._replace(level=self._levels.get(step, level)))
        exits = _Exits(*map(cross, exits))
        if not is_loop:
            return exits
        if at.is_followed:
            self._raise(step, max(exits))
        return _Exits(stops=exits.stops)


def _unchanged(level: Level) -> Level:
    return level


def _is_a_roll(step: model.Statement) -> bool:
    return isinstance(step, model.Choose) and not step.player and not step.secret


def _can_wait(step: model.Statement) -> bool:
    return any(own.asks or any(routine.asks for routine in run_by(own)) for own in model.statements_in([step]))

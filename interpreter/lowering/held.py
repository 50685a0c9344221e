"""Keep local names on the call stack while the game waits, so that a view can show them.

A local is held until the last statement of its block that uses it has finished. That depends on the rules' text alone,
so every build holds the same ones, whatever the optimiser drops.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from dsl import model
from dsl.check.flow import run_by
from dsl.types import NEVER, Collection, Zone, is_runnable, is_single, required
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering.env import Env
from interpreter.lowering.values import Listed, Maybe, Value, parts, single

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer


class Held(NamedTuple):
    value: Value
    owner: x.Expr  # `me` where the local was made, or 0 if there is none or the game has no secrets

    @property
    def variables(self) -> list[x.Variable]:
        return [variable for part in (*parts(self.value), self.owner) for variable in part.variables()]


class HeldLocals:
    def __init__(self, lower: Lowerer) -> None:
        self._lower = lower
        self._facts: dict[model.Statement, tuple[bool, frozenset[model.Local]]] = {}

    def last_uses(self, block: Sequence[model.Statement]) -> dict[model.Local, int]:
        """For each local that the block uses, the index of the last statement that does."""
        return {local: index for index, statement in enumerate(block) for local in self._of(statement)[1]}

    def hold(
        self, code: ir.Body, block: Sequence[model.Statement], index: int, last_uses: dict[model.Local, int], env: Env
    ) -> None:
        """Through the waits of `code`, which is that statement of the block."""
        rules = self._lower.rules
        if not self._of(block[index])[0]:
            return
        used = {local for local in env.values if last_uses.get(local, -1) >= index}
        if index and isinstance(before := block[index - 1], model.Let) and before.value is None:
            used -= {before.local}  # this is the `pick` that will set it
        owner = single(env[rules.me]) if rules.me in env.values and rules.has_secrets else x.ZERO
        held = {local: Held(env[local], owner) for local in env.values if local in used and _is_shown(local, env)}
        for statement in ir.walk(code) if held else ():
            if isinstance(statement, ir.Waiting):
                # An outer block comes later, and has the `me` under which its locals were made.
                statement.held = held | {local: own for local, own in statement.held.items() if local not in held}
                statement.kept = [variable for own in statement.held.values() for variable in own.variables]

    def _of(self, statement: model.Statement) -> tuple[bool, frozenset[model.Local]]:
        """Whether it can wait, and the locals that it uses."""
        if statement not in self._facts:
            inner = [self._of(step) for block in statement.blocks() for step in block]
            waits = statement.asks or any(routine.asks for routine in run_by(statement)) or any(w for w, _ in inner)
            used = [value.free for value in statement.expressions()] + [own for _, own in inner]
            self._facts[statement] = waits, frozenset[model.Local]().union(*used)
        return self._facts[statement]


def _is_shown(local: model.Local, env: Env) -> bool:
    type, value = required(local.type), env[local]
    if local.word in ("me", "member") or is_runnable(type) or isinstance(type, Zone) or type is NEVER:
        return False
    if not isinstance(type, Collection):
        return True
    items = value.value if isinstance(value, Maybe) else value
    is_flat = is_single(type.element) and required(type.element) is not NEVER
    return is_flat and isinstance(items, Listed) and not items.element and items.sequence.op is not x.Op.SLOTS

"""What the lowering knows at one place in the rules."""

from __future__ import annotations

from dataclasses import dataclass, field

from dsl import model
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering.holders import Holder
from interpreter.lowering.values import Value


@dataclass(frozen=True)
class Env:
    """The values of the locals in sight, and where `stop` and `break` lead."""

    values: dict[model.Local, Value | Holder] = field(default_factory=dict)
    stop: ir.Label | None = None
    leave_loop: ir.Label | None = None
    chosen: x.Variable | None = None

    def __getitem__(self, local: model.Local) -> Value:
        value = self.values[local]
        return value.value if isinstance(value, Holder) else value

    def with_(self, local: model.Local, value: Value | Holder) -> Env:
        return Env({**self.values, local: value}, self.stop, self.leave_loop, self.chosen)

    def only(self, local: model.Local) -> Env:
        """What a callee inherits."""
        return Env({local: self.values[local]} if local in self.values else {})

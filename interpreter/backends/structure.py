"""Turn labelled exits into what Python has: `if`, `break`, `continue`, a loop's `else` and, failing those, flags."""

from __future__ import annotations

from typing import NamedTuple

from interpreter.ir import expressions as x
from interpreter.ir import statements as ir

# Each exit that becomes an `if` indents the rest of its block once more.
_MOST_NESTED_EXITS = 10

Labels = frozenset[ir.Label]
_NONE: Labels = frozenset()


class _Ways(NamedTuple):
    """The labels that each way of leaving a block of Python reaches."""

    flags: dict[ir.Label, x.Variable]
    falling: Labels = _NONE
    continuing: Labels = _NONE
    breaking: Labels = _NONE
    returning: Labels = _NONE
    end: str | None = "return"  # what falling off the end amounts to, if it is one of the others
    nested: Labels = _NONE  # only falling reaches these

    @property
    def midway(self) -> _Ways:
        """For a statement that has others after it."""
        return _Ways(self.flags, _NONE, self.continuing, self.breaking, self.returning, None, self.nested)


def structure(body: ir.Body) -> ir.Body:
    return _Structurer().sequence(body, _Ways({}))


class _Structurer:
    def __init__(self) -> None:
        self._exits: dict[ir.Statement, Labels] = {}

    def _leaves(self, statement: ir.Statement) -> Labels:
        if not (blocks := statement.blocks()):
            return frozenset([statement.label] if isinstance(statement, ir.Exit) else ())
        if statement not in self._exits:
            labels = _NONE.union(*[self._leaves(inner) for block in blocks for inner in block])
            self._exits[statement] = labels - {statement.label} if isinstance(statement, ir.Block) else labels
        return self._exits[statement]

    def _nests(self, body: ir.Body, label: ir.Label) -> bool:
        """Whether nested `if`s can stand for every exit to the label."""
        leaving = [index for index, statement in enumerate(body) if label in self._leaves(statement)]
        if len(leaving) > _MOST_NESTED_EXITS:
            return False
        for index in leaving:
            statement, rest = body[index], body[index + 1 :]
            if isinstance(statement, ir.If):
                if not rest or ir.never_falls_through(statement.then):
                    return self._nests(statement.then, label) and self._nests(statement.otherwise + rest, label)
                return False
            if isinstance(statement, ir.Block) and (rest or not self._nests(statement.body, label)):
                return False
        return True

    def sequence(self, body: ir.Body, ways: _Ways) -> ir.Body:
        result: ir.Body = []
        for index, statement in enumerate(body):
            if isinstance(statement, ir.Exit):
                return result + self._exit(statement.label, ways)
            if not statement.blocks():
                result.append(statement)
                continue
            rest = body[index + 1 :]
            if len(rest) == 1 and isinstance(rest[0], ir.Return) and not rest[0].game_over and ways.end == "return":
                rest = []
            takes_rest = not rest or bool(self._leaves(statement) & ways.nested)
            if isinstance(statement, ir.If) and takes_rest:
                then, otherwise = (
                    self.sequence(statement.then, ways),
                    self.sequence(statement.otherwise + rest, ways),
                )
                return [*result, ir.If(statement.value, then, otherwise)]
            if isinstance(statement, ir.Loop):
                if takes_rest:
                    return result + self._loop(statement, statement.body, rest, ways)
                result += self._loop(statement, statement.body, [], ways.midway)
            elif isinstance(statement, ir.Block):
                result += self._block(statement, ways.midway if rest else ways)
                if not rest:
                    return result
            else:
                result.append(statement.rebuilt(lambda block: self.sequence(block, ways.midway)))
        return result

    def _exit(self, label: ir.Label, ways: _Ways) -> ir.Body:
        if label in ways.falling:
            return []
        if label in ways.returning:
            return [ir.Return()]
        if label in ways.continuing:
            return [ir.Leap("continue")]
        if label in ways.breaking:
            return [ir.Leap("break")]
        return [ir.Set(x.ONE, ways.flags.setdefault(label, x.Variable(0, 1))), ir.Leap("break")]

    def _block(self, block: ir.Block, ways: _Ways) -> ir.Body:
        label = {block.label}
        inside = ways._replace(falling=ways.falling | label)
        if ways.end == "return":
            return self.sequence(block.body, inside._replace(returning=ways.returning | label))
        if ways.end == "continue":
            return self.sequence(block.body, inside._replace(continuing=ways.continuing | label))
        if self._nests(block.body, block.label):
            return self.sequence(block.body, inside._replace(nested=ways.nested | label))
        return self._loop(None, [*block.body, ir.Exit(block.label)], [], inside)

    def _loop(self, loop: ir.Loop | None, body: ir.Body, rest: ir.Body, ways: _Ways) -> ir.Body:
        """`break` goes to the end of the enclosing sequence, so what is left of that becomes the loop's `else`."""
        inside = _Ways({}, breaking=ways.falling, returning=ways.returning, end="continue" if loop else None)
        head = loop if isinstance(loop, ir.For) else None
        repeated = self.sequence(body, inside)
        result: ir.Body = [ir.Set(x.ZERO, flag) for flag in inside.flags.values()]
        result.append(ir.HostLoop(head, repeated, self.sequence(rest, ways) if head else []))
        return result + [ir.If(flag, self._exit(label, ways.midway)) for label, flag in inside.flags.items()]

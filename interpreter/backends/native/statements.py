"""Write an IR function as LLVM text."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import assert_never

from interpreter.backends.native import branchless, context, floods, long_rows
from interpreter.backends.native.expressions import ExpressionWriter, Items
from interpreter.backends.native.sieves.analysis import Sieves
from interpreter.backends.native.sieves.writer import SieveWriter
from interpreter.backends.native.symbols import MOST_COMPARED, Symbols
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.expressions import Op

_LIST_PARTS = {"items": "ptr", "size": "i64", "room": "i64"}
_FEWEST_SPARE, _MOST_SPARE = 32, 256  # places in a list
_LONGEST_EVENED = 16


class FunctionWriter(ExpressionWriter):
    def __init__(
        self, module: Symbols, function: ir.Function, sieves: Sieves, tick: Callable[[], None], *, is_playing: bool
    ) -> None:
        super().__init__(module, is_playing=is_playing)
        self._function, self._sieves = function, sieves
        self.sets = floods.sets_in(function, self._sieves)
        self._tick = tick
        self._only_listing: ir.Statement | None = None
        self._exits: dict[ir.Label, str] = {}
        self._next_move, self._moves_end = self.slot("ptr", "null"), self.slot("ptr", "null")

    def text(self) -> str:
        """Its parameters, and on the lines after those its body."""
        function = self._function
        state = f"ptr noalias align 8 dereferenceable({8 * self.module.capacity}) %s"
        parameters = ["i64 %which", state, "ptr noalias %c"]
        for variable in function.parameters:
            for part, type in _parts(variable).items():
                parameters.append(f"{type} %p{len(parameters)}")
                self.store(self.place(variable, part), f"%p{len(parameters) - 1}", type)
        if function.body and isinstance(function.body[0], ir.Unpack):
            parameters.append("ptr %move")
        self._block(function.body)
        return "\n".join([", ".join(parameters), *self.slots, *self.lines, f"ret i32 {context.FINISHED}"])

    def _block(self, body: ir.Body) -> None:
        self._tick()
        for row, is_long in [(body, False)] if self.is_apart else long_rows.rows_in(body):
            if is_long:
                long_rows.write_row(self, row, self._function, self._statement)
            for statement in () if is_long else row:
                if isinstance(statement, ir.StartMoves):
                    self._only_listing = _only_listing(body[body.index(statement) :])
                self._statement(statement)

    def _context(self, entry: int, type: str = "i64") -> str:
        return self.load(self.offset("%c", entry), type)

    def _statement(self, statement: ir.Statement) -> None:
        match statement:
            case ir.Set(variable=changed) | ir.Append(list=changed) if changed in self.sets:
                floods.write_change(self, statement)
            case ir.Flood() if statement.found in self.sets:
                floods.write_flood(self, statement)
            case ir.Set(variable=variable) if variable.op is Op.LIST:
                self._fill(variable, self.items(statement.value, table_type="i64"))
            case ir.Set():
                self.store(self.place(statement.variable), self.value(statement.value))
            case ir.Overwrite():
                value = self.value(statement.value)
                self.store(self.offset(self.items(statement.list).start, self.value(statement.index)), value)
            case ir.Append():
                self._append(statement.list, self.value(statement.value))
            case ir.Store() if statement.value.op in x.SEQUENCES:
                items = self.items(statement.value)
                self.module.comparisons.store(statement.address, 2 + x.size(statement.value).high)
                self.write_out(items, self.offset("%s", self.value(statement.address)))
            case ir.Store():
                value, address = self.value(statement.value), self.value(statement.address)
                if note := self.module.comparisons.store(statement.address, 1):
                    self.do(f"call void {note}(ptr %s, i64 {address}, i64 {value})")
                self.store(self.offset("%s", address), value)
            case ir.If() if branchless.only_notes(statement) and self.sets.keys().isdisjoint(
                statement.then[-1].expressions()
            ):
                self._note_without_branches(statement)
            case ir.If():
                self.branch(self.flag(statement.value), *(partial(self._block, block) for block in statement.blocks()))
            case ir.Block() if branchless.only_selects(statement):
                self._select([statement], "true", {})
            case ir.Block():
                self._labelled(statement)
            case ir.Exit():
                self.leave(f"br label %{self._exits[statement.label]}")
            case ir.For():
                self._for(statement)
            case ir.Loop():
                top = self.label()
                self.do(f"br label %{top}", f"{top}:")
                self._block(statement.body)
                self.leave(f"br label %{top}")
            case ir.Call():
                self._call(statement)
            case ir.Return():
                self.leave(f"ret i32 {context.GAME_OVER if statement.game_over else context.FINISHED}")
            case ir.Fail():
                self.fail()
            case ir.Output():
                value, place = self.value(statement.value), self._context(context.OUTPUT_AT, "ptr")
                self.store(place, value)
                self.store(self.offset("%c", context.OUTPUT_AT), self.offset(place, 1), "ptr")
            case ir.StartMoves():
                self.store(self._next_move, self._context(context.MOVES_AT, "ptr"), "ptr")
                self.store(self._moves_end, self._context(context.MOVES_END, "ptr"), "ptr")
            case ir.Offer():
                self._offer(statement)
            case ir.Ask():
                moves, end = self._context(context.MOVES_AT, "ptr"), self.load(self._next_move, "ptr")
                self.branch(self.op(f"icmp ne ptr {moves}, {end}"), partial(self._ask, statement, moves, end))
            case ir.Unpack():
                for index, variable in enumerate(statement.variables, 1):
                    self.store(self.place(variable), self.load(self.offset("%move", index)))
            case ir.Push():
                for pushed in statement.values:
                    self._push(pushed)
            case ir.Pop():
                for popped in reversed(statement.variables):
                    self._pop(popped)
            case ir.Unwind():
                self.store(self.offset("%c", context.TOP), str(self.module.stack_base))
            case ir.Mark() | ir.Decide() | ir.End() | ir.Leap() | ir.HostLoop():
                raise AssertionError(f"a plain program has no {statement} after the split")
            case _:
                assert_never(statement)

    def _labelled(self, block: ir.Block) -> None:
        outer = self._exits.get(block.label)
        after = self._exits[block.label] = self.label()
        straight = branchless.straight_tail(block)
        self._block(block.body[:straight])
        if straight < len(block.body):
            self._offer_without_branches(block.body[straight:])
        self.do(f"br label %{after}", f"{after}:")
        if outer:
            self._exits[block.label] = outer

    def _select(self, body: ir.Body, is_reached: str, exits: dict[ir.Label, str]) -> str:
        """Work everything out, and keep only what is reached. Gives whether the end is."""
        for statement in body:
            if isinstance(statement, ir.Set):
                place = self.place(statement.variable)
                values = f"i64 {self.value(statement.value)}, i64 {self.load(place)}"
                self.store(place, self.op(f"select i1 {is_reached}, {values}, !unpredictable !{{}}"))
            elif isinstance(statement, ir.If):
                then = self.op(f"and i1 {is_reached}, {self.flag(statement.value)}")
                otherwise = self.op(f"xor i1 {is_reached}, {then}")
                ends = self._select(statement.then, then, exits), self._select(statement.otherwise, otherwise, exits)
                is_reached = self.op(f"or i1 {ends[0]}, {ends[1]}")
            elif isinstance(statement, ir.Block):
                end = self._select(statement.body, is_reached, exits)
                is_reached = self.op(f"or i1 {end}, {exits.pop(statement.label, 'false')}")
            elif isinstance(statement, ir.Exit):
                exits[statement.label] = self.op(f"or i1 {is_reached}, {exits.get(statement.label, 'false')}")
                is_reached = "false"
        return is_reached

    def _for(self, loop: ir.For) -> None:
        if (loop.sequence.op is not Op.LIST or loop.sequence in self.sets) and (sieve := self._sieves.of(loop)):
            offers_one = isinstance(sieve.rest[-1], ir.Offer) and all(isinstance(s, ir.Set) for s in sieve.rest[:-1])
            can_pick = loop is self._only_listing and offers_one and not ir.can_fail(sieve.rest)
            SieveWriter(self, sieve).write(loop.variable, self._block, self._skip_moves if can_pick else None)
            return
        items = self.items(self._evened(loop))
        if loop.sequence.op is Op.SLOTS and ir.changes_the_state(loop.body):
            copy = x.Variable(0, 0, list_from=loop.span)
            self._fill(copy, items)
            items = self.items(copy)

        def visit(index: str) -> None:
            self.store(self.place(loop.variable), self.at(items, index))
            self._block(loop.body)

        self.count(items.size, visit)

    def _evened(self, loop: ir.For) -> x.Expr:
        """A search that repeats its last test is no different, and rows of one length make its end predictable."""
        sequence = loop.sequence
        lengths = {len(row) for row in sequence.data.entries} if sequence.op is Op.ROW else {0}
        if len(lengths) == 1 or not 0 < min(lengths) < max(lengths) <= _LONGEST_EVENED:
            return sequence
        if not self._sieves.only_searches(loop):
            return sequence
        rows = tuple(row + row[-1:] * (max(lengths) - len(row)) for row in sequence.data.entries)
        return x.row(x.LookupTable(rows), sequence.operands[0])

    def _call(self, call: ir.Call) -> None:
        which, arguments = self.value(call.value), ["ptr %s", "ptr %c"]
        for argument in call.arguments:
            if isinstance(argument, x.Variable):
                arguments += [f"{t} {self.load(self.place(argument, part), t)}" for part, t in _parts(argument).items()]
            else:
                arguments.append(f"i64 {self.value(argument)}")
        lists = self._context(context.LISTS_AT, "ptr")
        result = self.call_one_of(call.functions, which, ", ".join(arguments))
        if isinstance(call, ir.Jump):
            self.leave(f"ret i32 {result}")
            return
        self.branch(self.op(f"icmp ne i32 {result}, {context.FINISHED}"), lambda: self.leave(f"ret i32 {result}"))
        self.store(self.offset("%c", context.LISTS_AT), lists, "ptr")

    # Lists

    def _make_room(self, variable: x.Variable, size: str, *, keeping: str | None = None) -> str:
        """Give the list's items, moved to a larger place if they need one."""
        items, spare = self.place(variable, "items"), max(_FEWEST_SPARE, min(variable.room or 0, _MOST_SPARE))

        def grow() -> None:
            room = self.op(f"add i64 {self.op(f'shl i64 {size}, 1')}, {spare}")
            larger = self.op(f"call ptr @allocate(ptr %c, i64 {room})")
            self.full_unless(self.op(f"icmp ne ptr {larger}, null"))
            if keeping:
                self.write_out(Items(keeping, self.load(items, "ptr")), larger)
            self.store(items, larger, "ptr")
            self.store(self.place(variable, "room"), room)

        self.unless(self.op(f"icmp sle i64 {size}, {self.load(self.place(variable, 'room'))}"), grow)
        self.store(self.place(variable, "size"), size)
        return self.load(items, "ptr")

    def _fill(self, variable: x.Variable, items: Items) -> None:
        self.write_out(items, self._make_room(variable, items.size))

    def _append(self, variable: x.Variable, value: str, is_kept: str = "true") -> None:
        size = self.load(self.place(variable, "size"))
        items = self._make_room(variable, self.op(f"add i64 {size}, 1"), keeping=size)
        self.store(self.offset(items, size), value)
        self.store(self.place(variable, "size"), self.op(f"add i64 {size}, {self.op(f'zext i1 {is_kept} to i64')}"))

    def _note_without_branches(self, test: ir.If) -> None:
        holds = self.flag(test.value)
        for statement in test.then:
            assert isinstance(statement, ir.Append)
            value = self.value(statement.value)
            if isinstance(statement, ir.Overwrite):
                place = self.offset(self.items(statement.list).start, self.value(statement.index))
                self.store(place, self.op(f"select i1 {holds}, i64 {value}, i64 {self.load(place)}"))
            else:
                self._append(statement.list, value, holds)

    # Moves and the call stack

    def _offer(self, offer: ir.Offer, is_legal: str = "true") -> None:
        words = [self.value(word) for word in offer.words]
        move = self.load(self._next_move, "ptr")
        self.full_unless(self.op(f"icmp ult ptr {move}, {self.load(self._moves_end, 'ptr')}"))
        for index, word in enumerate(words):
            self.store(self.offset(move, index), word)
        step = self.op(f"select i1 {is_legal}, i64 {self.module.stride}, i64 0")
        self.store(self._next_move, self.offset(move, step), "ptr")

    def _skip_moves(self, count: str) -> None:
        move = self.offset(self.load(self._next_move, "ptr"), count, f"[{self.module.stride} x i64]")
        self.store(self._next_move, move, "ptr")

    def _offer_without_branches(self, body: ir.Body) -> None:
        """Write the move in any case, and keep it only if it is legal: which moves are is hard to predict."""
        is_legal = "true"
        for statement in body:
            if isinstance(statement, ir.If):
                is_legal = self.op(f"and i1 {is_legal}, {self.op(f'xor i1 {self.flag(statement.value)}, true')}")
            elif isinstance(statement, ir.Offer):
                self._offer(statement, is_legal)

    def _ask(self, ask: ir.Ask, moves: str, end: str) -> None:
        first, last = (self.op(f"ptrtoint ptr {address} to i64") for address in (moves, end))
        count = self.op(f"udiv exact i64 {self.op(f'sub i64 {last}, {first}')}, {8 * self.module.stride}")
        self._block(ask.body)
        if ask.sort:
            self.do(f"call void @sort_draws(ptr {moves}, i64 {count})")
        if ask.merge_equal:
            self.full_unless(self.op(f"icmp sle i64 {count}, {MOST_COMPARED}"))
            count = self.op(f"call i64 @merge_equal(ptr {moves}, i64 {count})")
        self.store(self.offset("%c", context.MOVE_COUNT), count)
        self.leave(f"ret i32 {context.ASKS}")

    def _grow_stack(self, slots: str) -> str:
        top = self._context(context.TOP)
        higher = self.op(f"add i64 {top}, {slots}")
        self.full_unless(self.op(f"icmp sle i64 {higher}, {self.module.stack_end}"))
        self.store(self.offset("%c", context.TOP), higher)
        return self.offset("%s", top)

    def _shrink_stack(self, slots: str) -> str:
        lower = self.op(f"sub i64 {self._context(context.TOP)}, {slots}")
        self.store(self.offset("%c", context.TOP), lower)
        return self.offset("%s", lower)

    def _push(self, value: x.Expr) -> None:
        if value.op is Op.LIST:
            items = self.items(value)
            self.write_out(items, self._grow_stack(items.size))
            word = items.size
        else:
            word = self.value(value)
        self.store(self._grow_stack("1"), word)

    def _pop(self, variable: x.Variable | None) -> None:
        word = self.load(self._shrink_stack("1"))
        if variable and variable.op is Op.LIST:
            self._fill(variable, Items(word, self._shrink_stack(word)))
        elif variable:
            self.store(self.place(variable), word)


def _parts(variable: x.Variable) -> dict[str, str]:
    return _LIST_PARTS if variable.op is Op.LIST else {"value": "i64"}


def _only_listing(body: ir.Body) -> ir.Statement | None:
    """The statement that offers all the moves of a decision, if there is one and they are asked just as they come."""
    end, ask = next((index, statement) for index, statement in enumerate(body) if isinstance(statement, ir.Ask))
    offering = [statement for statement in body[:end] if any(isinstance(s, ir.Offer) for s in ir.walk([statement]))]
    return offering[0] if len(offering) == 1 and not ask.sort and not ask.merge_equal else None

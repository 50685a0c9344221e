"""Narrow a decision's legal moves by a strategy. An automa's decision and a bot's question share this code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from dsl import limits, model
from dsl.source import Span
from interpreter.codebook import Offer, PointKind
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering.arguments import from_words
from interpreter.lowering.env import Env
from interpreter.lowering.values import EMPTY

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer

_NO_MATCH = limits.SMALLEST_NUMBER - 1


class Candidates:
    """The moves that are still in the running. `words` has their codes end to end, and `starts` the place of each."""

    def __init__(self, lower: Lowerer, span: Span) -> None:
        self._lower, self._span = lower, span
        self.words = self._list(limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER + 1)
        self.starts = self._list(0, x.MOST_PASSES)

    def _list(self, low: int, high: int) -> x.Variable:
        variable = x.Variable(low, high, changes=True, list_from=self._span)
        variable.room = None
        return variable

    def clear(self) -> None:
        for each in (self.words, self.starts):
            self._lower.code.set(each, EMPTY.sequence)

    def add(self, move: Sequence[x.Expr]) -> None:
        self._lower.code.emit(ir.Append(x.size(self.words), self.starts), *(ir.Append(w, self.words) for w in move))

    def each(self, visit: Callable[[x.Expr], object]) -> None:
        self._lower.code.each(self.starts, self._span, visit)

    def when_of(self, offer: Offer, start: x.Expr, visit: Callable[[list[x.Expr]], object]) -> None:
        """If the move that starts there is of this offer, visit the words of its arguments."""
        code, layout = self._lower.code, self._lower.layout

        def read() -> None:
            given = [x.Variable(*interval) for type in offer.types for interval in layout.intervals(type)]
            for offset, variable in enumerate(given, 1):
                code.set(variable, x.at(self.words, x.add(start, offset)))
            visit(list(map(x.settled, given)))

        code.when(x.compare("==", x.at(self.words, start), offer.number), read)

    def narrow(self, strategy: model.Strategy, offers: Sequence[Offer], me: x.Expr) -> None:
        for line in strategy.lines:
            if tests := {offer: line.tests[offer.action] for offer in offers if offer.action in line.tests}:
                self._apply(line, tests, Env({self._lower.rules.me: me}))

    def _apply(self, line: model.Preference, tests: dict[Offer, model.MoveTest], env: Env) -> None:
        """First each move is marked with its key, or with `_NO_MATCH`. Then the marks say which moves stay."""
        lower, code = self._lower, self._lower.code
        marks, kept = self._list(_NO_MATCH, limits.LARGEST_NUMBER), self._list(0, x.MOST_PASSES)
        best, mark = (code.variable(_NO_MATCH, _NO_MATCH, limits.LARGEST_NUMBER) for _ in range(2))

        def weigh(offer: Offer, test: model.MoveTest, given: list[x.Expr]) -> None:
            arguments = from_words(lower, given, offer.types, line.span)
            inner = Env(env.values | dict(zip(test.parameters, arguments, strict=True)))
            with code.block() as no_match:
                lower.expressions.exit_if(test.where, False, no_match, inner)
                code.set(mark, lower.single(test.key, inner) if test.key else 0)

        def mark_move(start: x.Expr) -> None:
            code.set(mark, _NO_MATCH)
            for offer, test in tests.items():
                self.when_of(offer, start, partial(weigh, offer, test))
            code.emit(ir.Append(mark, marks))
            code.set(best, x.greatest(best, mark))

        def sift(index: x.Expr) -> None:
            own = code.keep(x.at(marks, index))
            is_other, is_best = x.compare("==", own, _NO_MATCH), x.compare("==", own, best)
            only_ranks = all(test.key and not test.where for test in tests.values())
            stays = is_other if line.word == "never" else x.some([is_other, is_best]) if only_ranks else is_best
            code.when(stays, lambda: code.emit(ir.Append(x.at(self.starts, index), kept)))

        def take() -> None:
            lower.mark(PointKind.BRANCH, line.span)
            code.set(self.starts, kept)

        for each in (marks, kept):
            code.set(each, EMPTY.sequence)
        self.each(mark_move)
        code.each(x.span_of(0, code.keep(x.subtract(x.size(marks), 1))), line.span, sift)
        code.when(x.every([x.compare(">", x.size(kept), 0), x.compare("<", x.size(kept), x.size(marks))]), take)


def offer_for_automa(lower: Lowerer, moves: Candidates, offers: Sequence[Offer], seat: x.Expr) -> None:
    """Offer what the strategy of the automa in this seat leaves."""
    code, seats = lower.code, list(enumerate(lower.rules.automas, lower.binding.people + 1))
    for strategy in dict.fromkeys(automa.strategy for _, automa in seats):
        plays_it = x.some(x.compare("==", seat, number) for number, automa in seats if automa.strategy is strategy)
        code.when(plays_it, partial(moves.narrow, strategy, offers, seat))

    def emit(offer: Offer, given: list[x.Expr]) -> None:
        code.emit(ir.Offer([x.constant(offer.number), *given]))

    def offer_move(start: x.Expr) -> None:
        for offer in offers:
            moves.when_of(offer, start, partial(emit, offer))

    moves.each(offer_move)

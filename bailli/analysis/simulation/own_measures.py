"""The designer's own measures: expressions that are worked out at the end of each game."""

from collections.abc import Sequence

from bailli.analysis.simulation.uses import Values
from bailli.core.inner_game import InnerGame
from dsl.diagnostics import Code, fault
from dsl.source import Texts, normalise
from dsl.types import FLAG, NUMBER, as_read, describe
from interpreter import layout
from interpreter.engine import Position


class OwnMeasures:
    """One that uses `me` is summed over the players, and `scales` turns that sum into their mean. Raises `Faulty`."""

    def __init__(self, game: InnerGame, expressions: Sequence[str]) -> None:
        self._game, self._queries = game, {text: game.notation.typed_query(text) for text in expressions}
        self.scales = {text: 1 / game.players if query.needs_me else 1.0 for text, query in self._queries.items()}
        self.flags = {text for text, query in self._queries.items() if query.value.type is FLAG}
        for text, query in self._queries.items():
            if as_read(query.value.type) not in (NUMBER, FLAG):
                message = f"a measure is a number or a condition, but this is {describe(query.value.type)}"
                problem = fault(query.value.span, Code.TYPE, message, "count it, or compare it with something")
                raise problem.quoting(Texts({query.value.span.file: normalise(text)}))

    def at(self, end: Position) -> Values:
        """Raises `Faulty`."""
        values: Values = {}
        for text, query in self._queries.items():
            seats = range(1, 1 + (self._game.players if query.needs_me else 1))
            seen = (self._game.machine.with_slots(end, {layout.TO_MOVE: seat}) for seat in seats)
            values["measure", text] = sum(int(query.ask(position)[0]) for position in seen)
        return values

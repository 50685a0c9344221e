"""How a game's scores came about: each player's points by their source, and the scores after each decision."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from bailli.core import history
from bailli.core.inner_state import InnerState
from bailli.scene.palette import Palette
from bailli.text.vocabulary import capitalised
from dsl import model
from dsl.operations import StateOp
from dsl.source import Span
from dsl.types import Domain
from interpreter.backends.python import Trap
from interpreter.codebook import PointKind
from interpreter.engine import Engine
from interpreter.records import Observer

_STAGES = ("setup", "play", "scoring")
_MOST_SOURCES = 14
# A name may end in a word that leads to its argument, as `reputation_of` does.
_LEADING_ON = re.compile(r" (?:of|to|for|at|on|de|à|sur|vers)$")


class Story(NamedTuple):
    """Each inner list is by seat. The sources add up to the last scores."""

    sources: dict[str, list[int]]
    scores: list[list[int]]


def scores_in(engine: Engine, slots: list[int]) -> list[int] | None:
    """By `rank by`, or else by the game's only resource. None if it has neither, or cannot rank the players yet."""
    if engine.rules.rank:
        with suppress(Trap):
            return engine.outcome(slots).scores
    elif len(engine.rules.resources) == 1:
        return [slots[engine.layout.holding(1, seat)] for seat in range(1, engine.binding.players + 1)]
    return None


def story(palette: Palette, state: InnerState) -> Story | None:
    """It may tell any secret. None for a game without scores."""
    machine, hearing, scores = state.game.machine, _Hearing(palette), []
    if scores_in(machine.engine, state.position.slots) is None:
        return None
    with state.running():
        position = history.begin(machine, state.opening, True, hearing)
        for entry in state.history.entries():
            hearing.settle(position.slots, None)
            scores += [hearing.scores] * bool(isinstance(entry, history.Moved) and entry.seat)
            hearing.clear()
            position = history.apply(machine, position, entry, hearing)
    hearing.settle(position.slots, None)
    sources = sorted((each for each in hearing.sources.items() if any(each[1])), key=lambda s: -sum(map(abs, s[1])))
    if len(sources) > _MOST_SOURCES:
        least = [points for _, points in sources[_MOST_SOURCES - 1 :]]
        title = palette.wording.phrase("{} other sources", len(least))
        sources[_MOST_SOURCES - 1 :] = [(title, [*map(sum, zip(*least, strict=True))])]
    return Story(dict(sources), [*scores, hearing.scores])


class _Hearing(Observer):
    def __init__(self, palette: Palette) -> None:
        self._palette, self._words, self._stack = palette, palette.vocabulary, list[model.Routine]()
        self.scores = [0] * palette.binding.players
        self.sources: dict[str, list[int]] = {}

    def mark(self, point: int, slots: list[int]) -> None:
        found = self.codebook.points[point]
        if found.routine:
            if not self._stack:
                self.settle(slots, None)
            self._stack = [*self._stack * (found.routine.word != "scoring"), found.routine]
        elif found.kind is PointKind.LEAVE:
            del self._stack[-1:]
        elif found.kind is PointKind.CHANGE:
            self.settle(slots, found.span)

    def settle(self, slots: list[int], at: Span | None) -> None:
        scores = scores_in(self._palette.game.engine, slots)
        if scores is not None and scores != self.scores:
            points = self.sources.setdefault(capitalised(_LEADING_ON.sub("", self._source(at))), [0] * len(scores))
            points[:] = [sum_ + new - old for sum_, new, old in zip(points, scores, self.scores, strict=True)]
            self.scores = scores

    def _source(self, at: Span | None) -> str:
        """The innermost rule that a player knows by its name: a card, a move or a table, or else a phase."""
        words, running = self._words, self._stack[::-1]
        for place, routine in enumerate(running):
            if owner := self._palette.roles.owners.get(routine):
                return words.member(owner)
            is_of_a_card = routine.in_place and any(outer in self._palette.roles.owners for outer in running[place:])
            if routine.word in ("action", "thresholds") and not routine.implied and not is_of_a_card:
                return words.action(routine.name)
        named = [routine for routine in running if routine.word in ("procedure", "phase", *_STAGES)]
        if not named:
            return words("At the start")
        inner, outer = named[0], named[-1]
        stage = {"setup": words("Setup"), "play": words("Course of play"), "scoring": words("Final scoring")}
        is_inside = inner is running[0] and inner.word in _STAGES
        subject = self._subject(inner.body, at) if at and is_inside else None
        detail = subject if inner.word in _STAGES else words.name(inner.name)
        if outer.word == "play" and detail:
            return detail
        return words("{}: {}", stage.get(outer.word, ""), detail) if detail else stage.get(outer.word, "")

    def _subject(self, block: Sequence[model.Statement], at: Span) -> str | None:
        """The first thing that is named by the statement at this place, or by one around it."""
        for step in block:
            if any(inner.span == at for inner in model.statements_in([step])):
                within = (self._subject(inner, at) for inner in step.blocks())
                return next(self._named_by(step), None) or next(filter(None, within), None)
        return None

    def _named_by(self, step: model.Statement) -> Iterator[str]:
        # In which order the players are scored says nothing of what for.
        values = [
            v for v in step.expressions() if not (isinstance(step, model.BaseNesting) and v in (step.actors() or ()))
        ]
        parts = sorted((part for value in values for part in value.walk()), key=lambda part: part.span)
        for part in parts:
            if isinstance(part, model.Use | model.Read):
                yield self._words.part((part.formula if isinstance(part, model.Use) else part.storage).name)
            elif model.is_operation(part, StateOp.HOLDING):
                yield from (self._resource(each) for each in part.arguments if isinstance(each, model.Constant))
        kinds = (part.of for part in parts if isinstance(part, model.Every) and isinstance(part.of, Domain))
        yield from (self._words.noun(kind, plural=True) for kind in kinds if kind is not self._palette.rules.player)

    def _resource(self, named: model.Constant) -> str:
        return self._words.name(self._palette.rules.resources[named.value - 1].name, plural=True)

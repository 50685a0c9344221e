"""Replay a finished game to learn its story: its phases, who led when, where the points came from, and how it ended."""

import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from bailli.analysis.simulation.uses import Moves, Uses, Values, spaced
from bailli.core.inner_game import InnerGame
from dsl import model
from dsl.diagnostics import Faulty
from dsl.operations import LogicOp
from dsl.source import Span
from interpreter import layout
from interpreter.backends.python import Trap
from interpreter.codebook import PointKind
from interpreter.engine import Machine
from interpreter.program import compile_query
from interpreter.records import Observer

STAGES = 10
"""The lead is noted after each of this many equal parts of a game's decisions."""
_LONGEST_QUOTE = 60
# Quicker to read so, and a game passes thousands of points.
_CHANGE, _LEAVE, _ENDING = PointKind.CHANGE, PointKind.LEAVE, PointKind.ENDING


class _Frame(NamedTuple):
    """A routine that is running, with the member that it belongs to or that its move names."""

    routine: model.Routine
    member: str


class Narrator:
    def __init__(self, game: InnerGame) -> None:
        # Move by move, a call into machine code costs more than it saves.
        self._game, self._machine, self._rules = game, Machine(game.engine, game.seats), game.rules
        self._scores: dict[tuple[int, ...], list[int]] = {}
        self._uses = Uses(game, occupants=True)
        self._labels: dict[str, str] = {}
        for kind in (domain for domain in game.rules.domains if domain.is_listed):
            for member in kind.members:
                label = game.wording.spoken(member.number, kind)
                self._labels |= dict.fromkeys([member.name, member.copy_of or member.name], label)
        self._conditions = list(_ending_conditions(game.rules))
        self._ending_query = compile_query(game.engine.layout, self._conditions) if self._conditions else None

    def tell(self, moves: Moves) -> Values:
        """As measures. The moves are those of the plain program."""
        plain, hearing = self._machine.start(traced=False), _Hearing(self)
        hearing.is_counting = bool(self._rules.rank)
        position = self._machine.start(traced=True, observer=hearing)
        hearing.settle(position.slots)
        standings, used = [], set[str]()
        for seat, code in moves:
            offer = position.site.offers[plain.offer(code).name]
            if offer.action and not offer.action.implied:
                used.update(members := self._uses.members_in(position, code))
                hearing.expect(offer.action, self._labels[members[0]] if members else "", position.site.secret)
            if self._rules.rank:
                plain = self._machine.play(plain, code)
                hearing.is_counting = self.scores(plain.slots) not in (None, hearing.scores)
            hearing.clear()
            position = self._machine.play(position, (offer.number, *code[1:]), hearing)
            if hearing.is_counting:
                hearing.settle(position.slots)
            if seat:
                standings.append(hearing.scores)
        deciders = [seat for seat, _ in moves if seat]
        values: Values = {("story",): 1, ("turns",): len(list(itertools.groupby(deciders)))}
        values |= {("phase", phase): times for phase, times in hearing.phases.items()}
        values |= {("used", member): 1 for member in used}
        values["ending", hearing.ending or self.ending_at(position.slots)] = 1
        if self._rules.rank:
            total = values["story_score",] = sum(hearing.scores[: self._game.players])
            for source, points in hearing.points.items():
                values["source", *source], values["source_by_score", *source] = points, points * total
            outcome = self._machine.outcome(position)
            values |= _leads(standings, outcome.teams, outcome.winners)
        return values

    def scores(self, slots: list[int]) -> list[int] | None:
        """The rules may be unable to rank the players before the end."""
        engine = self._game.engine
        try:
            keys = engine.keys(slots)
        except Trap:
            return None
        # Most moves change no key. A verdict can change a team's score, and is rare.
        if slots[layout.WINNER] or (known := tuple(keys)) not in self._scores:
            scores = engine.outcome_with(slots, keys).scores
            self._scores = {} if slots[layout.WINNER] else {tuple(keys): scores}
            return scores
        return self._scores[known]

    def sources(self, stack: list[_Frame], at: Span) -> list[tuple[str, str]]:
        """The rule, the phase and the member to which a change of score is credited."""
        routines = [frame.routine for frame in reversed(stack)]
        phase = next((each for each in routines if each.word in ("phase", "setup", "scoring")), None)
        rule = next((each for each in routines if each.word in ("action", "effect", "thresholds")), None)
        member = next((frame.member for frame in reversed(stack) if frame.member), "")
        if rule is None:
            name = spaced(routines[0].name) if routines else "from the start"
            name += f": {self.quote(at)}" if routines and routines[0].word in ("setup", "play", "scoring") else ""
        elif rule.word == "effect":
            name = f"the effect of {member}"
        else:
            # An action that is written in a member's effect, such as "trade", means little without that member.
            outer = stack[: len(stack) - 1 - routines.index(rule)] if rule.in_place else []
            owners = [frame.member for frame in outer if frame.routine.word == "effect"]
            name = spaced(rule.name) + "".join(f" ({owner})" for owner in owners[-1:])
        return [("rule", name), ("phase", spaced(phase.name) if phase else ""), ("member", member)]

    def member_of(self, effect: model.Routine) -> str:
        name = effect.name.partition(".")[0]
        return self._labels.get(name, spaced(name))

    def quote(self, at: Span) -> str:
        text = " ".join(self._rules.texts.quote(at).split())
        return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 1]}…"

    def ending_at(self, slots: list[int]) -> str:
        """Of a game whose `play` has run out: the first of its loop's conditions that holds."""
        with suppress(Faulty):
            records = self._machine.ask(self._ending_query, slots, [1]) if self._ending_query else ()
            for condition, (_, (holds,)) in zip(self._conditions, records, strict=False):
                if holds:
                    return self.quote(condition.span)
        return "play ran to its end"

    def ending_by(self, stack: list[_Frame], at: Span) -> str:
        return f"{self.quote(at)}, in {spaced(stack[-1].routine.name)} (line {at.line})"

    @property
    def people(self) -> int:
        return self._game.players


class _Hearing(Observer):
    """Follows the routines that a traced game enters and leaves. While it `is_counting`, it also ranks the players
    after each change, which is slow: so a move is heard that way only if it is known to change a score."""

    def __init__(self, narrator: Narrator) -> None:
        self._narrator, self._stack = narrator, list[_Frame]()
        self._expected: defaultdict[model.Routine, deque[str]] = defaultdict(deque)
        self.phases: Counter[str] = Counter()
        self.points: Counter[tuple[str, str]] = Counter()
        self.scores, self.ending, self.is_counting = list[int](), "", False

    def expect(self, action: model.Routine, member: str, is_secret: bool) -> None:
        """Secret moves may wait for each other, and then run in turn."""
        if not is_secret:
            self._expected[action].clear()
        self._expected[action].append(member)

    def settle(self, slots: list[int], at: Span | None = None) -> None:
        """Credit any change of score. With no place, it is one that no statement made, such as a starting score."""
        if (scores := self._narrator.scores(slots)) is not None:
            people = self._narrator.people
            if change := sum(scores[:people]) - sum(self.scores[:people]):
                stack = self._stack if at and self.scores else []
                for source in self._narrator.sources(stack, at or Span("")):
                    self.points[source] += change
            self.scores = scores

    def mark(self, point: int, slots: list[int]) -> None:
        found, stack = self.codebook.points[point], self._stack
        if (kind := found.kind) is _CHANGE:
            if self.is_counting:
                self.settle(slots, found.span)
        elif kind is _LEAVE:
            del stack[-1:]
        elif routine := found.routine:
            if self.is_counting and not self.scores:
                self.settle(slots)
            if routine.word == "scoring":
                stack.clear()
                self.ending = self.ending or self._narrator.ending_at(slots)
            elif routine.word == "phase":
                self.phases[routine.name] += 1
            waiting = self._expected.get(routine)
            member = (
                self._narrator.member_of(routine) if routine.word == "effect" else waiting.popleft() if waiting else ""
            )
            stack.append(_Frame(routine, member))
        elif kind is _ENDING and slots[layout.STAGE] != layout.SCORING:
            self.ending = self._narrator.ending_by(stack, found.span)


def _ending_conditions(rules: model.Rules) -> Iterator[model.Expr]:
    """The alternatives in the `until` of the last loop of `play`, even if a define holds them."""
    loops = [step for step in rules.stages["play"].body if isinstance(step, model.RepeatUntil | model.TakeTurns)]
    until = loops and (loops[-1].until if isinstance(loops[-1], model.TakeTurns) else loops[-1].condition)
    waiting = [until] if until else []
    while waiting:
        value = waiting.pop(0)
        is_define = isinstance(value, model.Use) and isinstance(value.formula, model.Define) and not value.arguments
        inner = value.formula.expressions()[0] if isinstance(value, model.Use) and is_define else value
        if model.is_operation(inner, LogicOp.OR):
            waiting[:0] = inner.arguments
        elif not inner.free:
            yield inner


def _leads(standings: list[list[int]], teams: list[int], winners: list[int]) -> Values:
    """Whether one team was ahead at each stage, or behind, and whether it went on to win."""
    values: Values = {}
    leaders = []
    for stage in range(1, STAGES) if len(set(teams)) > 1 and standings else ():
        scores = standings[len(standings) * stage // STAGES]
        for word, extreme in (("ahead", max), ("behind", min)) if scores else ():
            seats = [seat for seat, score in enumerate(scores) if score == extreme(scores)]
            if len({teams[seat] for seat in seats}) == 1:
                values[word, stage] = int(seats[0] in winners)
                leaders += [teams[seats[0]]] * (word == "ahead")
    leaders += [teams[seat] for seat in winners[:1]]
    return values | {("lead_changes",): max(0, len(list(itertools.groupby(leaders))) - 1)}

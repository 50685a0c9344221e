"""Run a bound game: from one waiting position to the next, and the questions asked of a position.

Positions are never changed, so a move that fails leaves the game as it was and a copy is free.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from dsl import faults, limits, model
from dsl.binding import Binding
from dsl.diagnostics import Code, Diagnostic, Faulty, fault
from dsl.source import Texts
from interpreter import layout, program
from interpreter.backends.python import GAME_OVER, Compiled, Trap
from interpreter.codebook import Codebook, EventKind, Offer, Site, SiteKind
from interpreter.compilation import Compilation
from interpreter.layout import Layout
from interpreter.outcome import Outcome, outcome_of
from interpreter.program import Program, Snippet
from interpreter.records import Observer, Record
from interpreter.wording import Wording

if TYPE_CHECKING:
    from interpreter.backends.native.driver import Native
    from interpreter.backends.native.module import Module

T = TypeVar("T")
_MOST_REMEMBERED = 1000

MoveCode = tuple[int, ...]
"""A move: the number of an offer, then its arguments. Chance lists a move once for each way to get it."""


class Position(NamedTuple):
    program: Program
    slots: list[int]
    moves: list[MoveCode]
    steps: int = 0

    @property
    def is_over(self) -> bool:
        return self.slots[layout.STAGE] == layout.OVER

    @property
    def site(self) -> Site:
        return self.program.codebook.sites[self.slots[layout.SITE]]

    @property
    def seat(self) -> int:
        return self.slots[layout.TO_MOVE]

    @property
    def is_paused(self) -> bool:
        return self.program.traced and not self.is_over and self.site.kind is SiteKind.PAUSE

    @property
    def waits_for_chance(self) -> bool:
        return not self.slots[layout.TO_MOVE] and not self.is_over and not self.is_paused

    @property
    def automa(self) -> int:
        """The seat of the automa for which chance now chooses, or 0."""
        state_layout = self.program.layout
        is_asked = state_layout.binding.rules.automas and self.waits_for_chance and self.site.kind is SiteKind.CHOICE
        return self.slots[state_layout.automa] if is_asked else 0

    @property
    def mover(self) -> int:
        """The seat that is to move, even if it is an automa's; 0 for plain chance."""
        return self.seat or self.automa

    def offer(self, move: MoveCode) -> Offer:
        return self.program.codebook.offers[move[0]]


class Engine:
    """What one game shares, at one number of players and with one set of options."""

    def __init__(self, binding: Binding) -> None:
        self.binding, self.rules = binding, binding.rules
        self.layout = Layout(binding)
        self.first_slots = self.layout.first_state()
        self.seconds_imagining = 0.0  # that bots have spent in Python, where machine code would have served
        self._built: dict[object, Any] = {}
        self._recent: dict[Hashable, object] = {}
        self._lock = threading.RLock()

    def _once(self, key: object, build: Callable[[], T]) -> T:
        if key not in self._built:
            with self._lock, limits.room_to_recurse():
                if key not in self._built:
                    try:
                        self._built[key] = build()
                    except Faulty as error:
                        raise error.quoting(self.rules.texts) from None
                    except RecursionError:
                        raise fault(self.rules.span, Code.LIMIT, "the rules are nested too deeply to compile") from None
        built: T = self._built[key]
        return built

    def program(self, *, traced: bool) -> Program:
        return self._once(traced, lambda: Program(self.layout, traced=traced))

    def reporting_program(self) -> Program:
        return self._once("reporting", lambda: Program(self.layout, traced=True, reporting=True))

    def native(self, strategy: model.Strategy | None = None) -> Native:
        """The plain program as machine code, with the strategy's if there is one. It needs the extra `native`."""
        return self._once(strategy or "native", lambda: self._compilation(strategy).native())

    def _compilation(self, strategy: model.Strategy | None = None) -> Compilation:
        def new_module() -> Module:
            from interpreter.backends.native.module import Module  # noqa: PLC0415 - only large jobs need it

            plain = self.program(traced=False)
            ranks = self.rank_keys().function if self.rules.rank or self.rules.team else None
            choices = (site for site in plain.codebook.sites if site.kind is SiteKind.CHOICE)
            narrowings = {site.number: self.narrowing(strategy, site).function for site in choices} if strategy else {}
            return Module(plain, ranks, self.invariants().function, narrowings)

        return self._once((Compilation, strategy), lambda: Compilation(new_module))

    @property
    def has_native_code(self) -> bool:
        return "native" in self._built

    def compiles_in_less_than(self, seconds: float) -> bool:
        if self.has_native_code:
            return True
        with self._lock, limits.room_to_recurse():
            return self._compilation().takes_less_than(seconds)

    def rank_keys(self) -> Snippet:
        return self._once("rank", lambda: program.compile_rank_keys(self.layout))

    def invariants(self) -> Snippet:
        return self._once("invariants", lambda: program.compile_invariants(self.layout))

    def explanation(self, offer: Offer) -> Snippet:
        explain = offer.explanation
        assert explain
        return self._once(offer, lambda: program.compile_snippet(self.layout, *explain()))

    def choices(self, offer: Offer, index: int) -> Snippet:
        write = offer.choices
        assert write
        return self._once((offer, index), lambda: program.compile_snippet(self.layout, *write(index)))

    def question(self, site: Site) -> Snippet:
        write = site.question
        assert write
        return self._once(site, lambda: program.compile_snippet(self.layout, *write()))

    def narrowing(self, strategy: model.Strategy, site: Site) -> Snippet:
        return self._once((strategy, site), lambda: program.compile_narrowing(self.layout, strategy, site))

    def remembered(self, key: Hashable, build: Callable[[], T]) -> T:
        """For what playthroughs compile. Many start from one position or expect the same, and replays meet it again."""
        if (built := self._recent.get(key)) is None:
            if len(self._recent) >= _MOST_REMEMBERED:
                self._recent = {}
            with limits.room_to_recurse():
                built = self._recent[key] = build()
        return cast(T, built)

    def teams(self, slots: list[int]) -> list[int]:
        """As `Outcome.teams`. It may raise `Trap`."""
        if not self.rules.team:
            return [0] * self.binding.players if self.rules.one_team else list(range(self.binding.players))
        return [seat - 1 for seat in self.keys(slots)[-self.binding.players :]]

    def outcome(self, slots: list[int]) -> Outcome:
        """It may raise `Trap`."""
        return self.outcome_with(slots, self.keys(slots))

    def outcome_with(self, slots: Sequence[int], keys: list[int]) -> Outcome:
        teams = [seat - 1 for seat in keys[-self.binding.players :]] if self.rules.team else self.teams([])
        return outcome_of(self.layout, slots, keys, teams)

    def keys(self, slots: list[int]) -> list[int]:
        """What `rank_keys` gives. It may raise `Trap`."""
        words: list[int] = []
        if self.rules.rank or self.rules.team:
            self.rank_keys().run(slots[:], words, 1)
        return words


class Machine:
    """An engine with the names of its seats, which its errors use."""

    def __init__(self, engine: Engine, seats: Sequence[str], language: str = "en", *, is_native: bool = False) -> None:
        self.is_native = is_native
        self.is_reporting = False  # for the coverage of data
        self.engine, self.rules = engine, engine.rules
        self.wording = Wording(engine.binding, seats, language)

    # Advancing

    def start(
        self, *, traced: bool, observer: Observer | None = None, stop_after: model.Routine | None = None
    ) -> Position:
        reports = traced and self.is_reporting
        running = self.engine.reporting_program() if reports else self.engine.program(traced=traced)
        slots = self.engine.first_slots[:]
        slots[layout.STOP_AFTER] = stop_after.number if stop_after else 0
        return self._run(Position(running, slots, []), running.executable.start, observer)

    def play(self, position: Position, move: MoveCode, observer: Observer | None = None) -> Position:
        if self.is_native and (reached := self._run_natively(position, move)):
            return reached
        case = position.program.executable.cases[move[0]]
        assert case
        return self._run(position, case, observer, move)

    def scored(self, position: Position) -> Position:
        """As if play ended here: after the final scoring, or as much of it as needs no decision."""
        unwound = position._replace(slots=position.slots[: self.engine.layout.size])
        return self._run(unwound, position.program.executable.ending, None)

    def _run(self, position: Position, entry: Compiled, observer: Observer | None, *arguments: object) -> Position:
        running, slots = position.program, position.slots[:]
        context: tuple[object, ...] = (
            (slots, self._observing(observer, running.codebook)) if running.traced else (slots,)
        )
        try:
            moves = entry(*context, *arguments)
            while not moves:
                moves = running.executable.resumes[slots.pop()](*context)
        except Trap as trap:
            raise self.faulty(trap, running.codebook, slots) from None
        return self._reached(position, slots, [] if moves is GAME_OVER else moves)

    def _run_natively(self, position: Position, move: MoveCode) -> Position | None:
        """None if Python must do it: a traced program, a move that fails, or one too large for the buffers."""
        if position.program.traced:
            return None
        slots = position.slots[:]
        moves = self.engine.native().advance(slots, move)
        return None if moves is None else self._reached(position, slots, moves)

    def _reached(self, position: Position, slots: list[int], moves: list[MoveCode]) -> Position:
        steps, slots[layout.STEPS] = position.steps + slots[layout.STEPS], 0
        reached = Position(position.program, slots, moves, steps)
        if steps > limits.STEPS_IN_A_GAME:
            message = f"the game has run for more than the limit of {limits.STEPS_IN_A_GAME:,} steps"
            raise Faulty(Diagnostic(reached.site.span, Code.LIMIT, message).quoting(self.rules.texts))
        return reached

    @staticmethod
    def _observing(observer: Observer | None, codebook: Codebook) -> Observer:
        observer = Observer() if observer is None else observer
        observer.codebook = codebook
        return observer

    # What only a playthrough does, on a traced position

    def with_slots(self, position: Position, values: dict[int, int]) -> Position:
        slots = position.slots[:]
        for slot, value in values.items():
            slots[slot] = value
        return position._replace(slots=slots)

    def give(self, position: Position, given: Snippet, texts: Texts, observer: Observer | None = None) -> Position:
        """Change the state from outside, then ask the waiting decision afresh."""
        slots = position.slots[:]
        ended = self._call(given, slots, observer, [position.seat or 1], texts)
        if observer is not None:
            observer.clear()  # the numbers of its events mean nothing to the game's own codebook
        slots[layout.STEPS] = 0
        position, code = position._replace(slots=slots), position.program.executable
        if ended:
            return self._run(position, code.ending, observer)
        if position.is_over or position.is_paused:
            return position
        return self.ask_again(position, observer)

    def ask_again(self, position: Position, observer: Observer | None = None) -> Position:
        """List the moves afresh, after the slots were changed from outside."""
        return self._run(position, position.program.executable.retries[position.site.number], observer)

    # Questions

    def _call(
        self,
        snippet: Snippet,
        slots: list[int],
        observer: Observer | None,
        arguments: Sequence[int | list[int]],
        texts: Texts | None = None,
    ) -> Any:
        try:
            return snippet.run(slots, self._observing(observer, snippet.codebook), *arguments)
        except Trap as trap:
            raise self.faulty(trap, snippet.codebook, slots, texts) from None

    def ask(
        self,
        snippet: Snippet,
        slots: list[int],
        arguments: Sequence[int],
        texts: Texts | None = None,
        observer: Observer | None = None,
    ) -> Iterator[Record]:
        observer = Observer() if observer is None else observer
        observer.clear()
        self._call(snippet, slots[:], observer, arguments, texts)
        return observer.records(self.engine.layout)

    def outcome(self, position: Position) -> Outcome:
        try:
            return self.engine.outcome(position.slots)
        except Trap as trap:
            raise self.faulty(trap, self.engine.rank_keys().codebook, position.slots) from None

    def narrowed(self, position: Position, strategy: model.Strategy) -> list[MoveCode]:
        """The legal moves that the strategy leaves to the player to move: at least one, and in their usual order."""
        moves, snippet, kept = position.moves, self.engine.narrowing(strategy, position.site), Observer()
        by_start = dict(zip(accumulate(map(len, moves), initial=0), moves, strict=False))
        self._call(snippet, position.slots[:], kept, [position.seat, [*chain(*moves)], [*by_start]])
        return [by_start[start] for start in kept]

    def check_invariants(self, position: Position) -> None:
        if self.rules.invariants and not position.is_paused:
            self._call(self.engine.invariants(), position.slots[:], None, [1])

    def check_chance_run(self, position: Position, length: int) -> None:
        """Each chance move renews the budget of steps, so a run of them needs a limit of its own."""
        if length >= limits.DECISIONS:
            message = f"chance has made more than the limit of {limits.DECISIONS:,} moves in a row"
            raise fault(
                position.site.span, Code.LIMIT, message, "this may never end: check the loop around it"
            ).quoting(self.rules.texts)

    def explained(self, position: Position, move: MoveCode, observer: Observer | None = None) -> Iterator[Record]:
        """Each test of its head that the move passes, and then the one that it fails, if any."""
        records = self.ask(self.engine.explanation(position.offer(move)), position.slots, move[1:], observer=observer)
        return (each for each in records if each[0].kind not in (EventKind.REFUSED, EventKind.EVALUATION))

    def refusal(self, position: Position, move: MoveCode, observer: Observer | None = None) -> str:
        """Why a move that its site offers, but does not list, is refused, in the author's terms."""
        offer, wording = position.offer(move), self.wording
        if offer.explanation is None:
            return wording.phrase("there is no {} to draw", wording.spoken(move[1], offer.types[0]))
        told = (each for each in self.explained(position, move, observer) if each[0].kind is not EventKind.PASSED)
        if not (found := next(told, None)):
            if position.automa:
                return wording.phrase("{} follows a strategy that rules it out", wording.seat(position.automa))
            return wording.phrase("several moves have these things in other orders")
        event, values = found
        shown = [wording.spoken(value, type) for value, type in zip(values, event.types, strict=True)]
        quoted = self.rules.texts.quote(event.span)
        if event.message:
            return wording.message(event.message, values)
        if event.kind is EventKind.PRICE:
            return wording.phrase("{} cannot pay {}", *shown)
        if event.kind is EventKind.ARGUMENT:
            return wording.phrase("{} is not one of the choices in `{}`", shown[0], quoted)
        if shown:
            return wording.phrase("{} does not meet `{}`", shown[0], quoted)
        return wording.phrase("the rules require `{}`", quoted)

    # Faults

    def faulty(self, trap: Trap, codebook: Codebook, slots: list[int], texts: Texts | None = None) -> Faulty:
        texts = texts or self.rules.texts
        number, value = trap.args
        found = codebook.faults[number]
        message = found.problem.replace("{}", self.wording.written(value, found.shown) if found.shown else str(value))
        if found.subject and texts.quote(found.subject) == str(value) and ", which" in found.problem:
            message = faults.of_literal(found.problem, str(value))
        elif found.subject:
            message = f"`{texts.quote(found.subject)}` {message}"
        notes = (*found.notes, *self._whereabouts(slots))
        return Faulty(Diagnostic(found.span, found.code, message, found.hint, notes).quoting(texts))

    def _whereabouts(self, slots: list[int]) -> list[str]:
        if phase := slots[layout.PHASE]:
            return [f"this is during {self.rules.routine(phase)}"]
        return [f"this is during `{name}`" for name in ("setup", "play", "scoring")[slots[layout.STAGE] :][:1]]

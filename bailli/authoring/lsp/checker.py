"""Check a game or run a playthrough in another process, which can be ended if the rules take too long."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from bailli.authoring.lsp.buffers import Buffers
from bailli.authoring.lsp.glosses import stale_glosses
from bailli.core.artwork import ARTWORK
from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.playthroughs.script import Scenario, read_script
from bailli.testing.suites import outcome
from dsl.diagnostics import Code, Diagnostic, Faulty, counted
from dsl.fix_trials import Draft, with_tried_hints
from dsl.formatter import is_script
from dsl.front_end import bind, read_rules
from dsl.source import Span

SECONDS = 20.0
_SECONDS_TO_READ = 120.0
# A step that is no longer wanted may finish, since a new process would have to load the game again.
_SECONDS_OF_GRACE = 3.0
_POLL_SECONDS = 0.1


@dataclass
class Findings:
    """`consulted` are the files that they depend on. `next` is the scenario that is still to run, if any."""

    diagnostics: list[Diagnostic] = field(default_factory=list)
    consulted: set[str] = field(default_factory=set)
    next: Span | None = None


class Checker:
    """For one thread at a time."""

    def __init__(self) -> None:
        self.seconds = SECONDS
        self._worker: tuple[BaseProcess, Connection] | None = None

    def check(self, path: str, buffers: Buffers, is_wanted: Callable[[], bool] = lambda: True) -> Findings:
        found = Findings(next=Span(path))
        request: object = (path, buffers.texts)
        seconds = max(self.seconds, _SECONDS_TO_READ)
        while found.next and is_wanted():
            step = self._ask(request, seconds, is_wanted)
            if step is None:
                message = f"this did not finish within {seconds:g} s, so the editor checks no further in this file"
                hint = f"run `bailli {'test' if is_script(path) else 'check'}` on it"
                step = Findings([Diagnostic(found.next, Code.LIMIT, message, hint)])
            found = Findings(found.diagnostics + step.diagnostics, found.consulted | step.consulted, step.next)
            request, seconds = None, self.seconds
        return found

    def _ask(self, request: object, seconds: float, is_wanted: Callable[[], bool]) -> Findings | None:
        _, pipe = self._worker = self._worker or _started()
        deadline = time.monotonic() + seconds
        try:
            pipe.send(request)
            while not pipe.poll(_POLL_SECONDS):
                if not is_wanted():
                    deadline = min(deadline, time.monotonic() + _SECONDS_OF_GRACE)
                if time.monotonic() > deadline:
                    raise TimeoutError
            answer: Findings | Exception = pipe.recv()
        except (OSError, EOFError):
            self.close()
            return None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker[0].kill()
            worker[0].join()


def _started() -> tuple[BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(theirs,), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _work(pipe: Connection) -> None:
    """A request starts on a file, and `None` asks for its next step."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    games = _Games()
    steps: Iterator[Findings] = iter(())
    while True:
        try:
            request = pipe.recv()
        except EOFError:
            return
        if request:
            path, texts = request
            steps = games.play(path, texts) if is_script(path) else _check_rules(path, Buffers(texts))
        try:
            pipe.send(next(steps))
        except Exception as error:
            pipe.send(RuntimeError(f"checking {path} failed: {error!r}"))


def _end_with_the_server() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _check_rules(path: str, buffers: Buffers) -> Iterator[Findings]:
    try:
        rules = read_rules([path], buffers.finder, ARTWORK)
    except Faulty as error:
        yield Findings(with_tried_hints(error.diagnostics, Draft([path], buffers.finder, ARTWORK)), buffers.consulted)
        return
    counts = range(rules.fewest_players, rules.most_players + 1)
    found: dict[object, tuple[Diagnostic, list[int]]] = {}
    for count in counts:
        try:
            diagnostics = bind(rules, count, ())[1]
        except Faulty as error:
            diagnostics = error.diagnostics
        for diagnostic in diagnostics:
            found.setdefault((diagnostic.span, diagnostic.code), (diagnostic, []))[1].append(count)
    noted = [
        diagnostic if len(seen) == len(counts) else diagnostic.noting(f"this is with {counted(seen[0], 'player')}")
        for diagnostic, seen in found.values()
    ]
    yield Findings([*noted, *stale_glosses(rules)], buffers.consulted)


class _Games:
    """Compiled games last for as long as their files stay the same."""

    def __init__(self) -> None:
        self._buffers = Buffers({})
        self._loader = ScenarioLoader(finder=self._buffers.finder)
        self._versions: dict[str, object] = {}

    def play(self, path: str, texts: dict[str, str]) -> Iterator[Findings]:
        self._buffers.texts = texts
        if self._versions != self._buffers.versions(set(self._versions)):
            self._loader.rulebooks.clear()
            self._buffers.consulted.clear()
            self._versions = {}
        try:
            scenarios = read_script(path, Buffers(texts))
        except Faulty as error:
            yield Findings(error.diagnostics)
            return
        diagnostics: list[Diagnostic] = []
        for scenario in scenarios:
            yield Findings(diagnostics, set(self._versions), _first_line(scenario))
            diagnostics = [_in_script(d, scenario) for d in outcome(scenario, self._loader).diagnostics]
            self._versions = self._buffers.versions(self._buffers.consulted) | self._versions
        yield Findings(diagnostics, set(self._versions))


def _first_line(scenario: Scenario) -> Span:
    span = scenario.span
    return replace(span, end_line=span.line, end_column=len(scenario.texts.line_at(span)) + 1)


def _in_script(diagnostic: Diagnostic, scenario: Scenario) -> Diagnostic:
    """A fault in the rules is shown on the step that meets it, or else on the line that names the game."""
    if diagnostic.file == scenario.span.file:
        return diagnostic
    steps = (s.span for s in scenario.steps if any(n.startswith(f"it follows {s.span}:") for n in diagnostic.notes))
    at = next(steps, scenario.header.game.span if scenario.header.game else scenario.span)
    place = f"{os.path.basename(diagnostic.file)}:{diagnostic.line}"
    notes = tuple(note for note in diagnostic.notes if not note.startswith("it follows "))
    return Diagnostic(at, diagnostic.code, f"{place}: {diagnostic.message}", diagnostic.hint, notes)

"""Rewrite a playthrough in full: with names for labels, whole moves, and every move that it leaves out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bailli.bots.seated import SeatedBot
from bailli.core.history import Entry, Given, Moved
from bailli.core.inner_game import InnerGame
from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.playthroughs.runner import Runner
from bailli.core.playthroughs.script import Scenario, place_of, read_script
from dsl.diagnostics import Code, Faulty, fault
from dsl.source import Memory, Span
from dsl.spellings import edited, respelt
from dsl.syntax import script_tree as script


@dataclass
class _Line:
    """What becomes of one line."""

    edits: set[tuple[Span, str]] = field(default_factory=set)
    above: list[str] = field(default_factory=list)
    is_kept: bool = True


def spelt_out(text: str, file: str, loader: ScenarioLoader) -> str:
    """Each scenario is run, and must pass with no warning. The result is run too, and must give the same games."""
    lines = text.removesuffix("\n").split("\n")
    changes: dict[int, _Line] = {}
    below: dict[int, list[str]] = {}
    games = []
    for scenario in read_script(file, Memory({file: text})):
        game = loader.game(scenario)
        runner = Runner(game, scenario, SeatedBot)
        games.append(_moves(runner.run().history.entries()))
        if runner.warnings:
            raise Faulty(*runner.warnings)
        for number, change in _changes(runner, scenario, game).items():
            if changes.setdefault(number, change) != change:
                message = "this line stands for other moves in one scenario than in another"
                raise fault(Span(file, number), Code.SCRIPT, message, "copy it into each").quoting(scenario.texts)
        last = scenario.span.end_line if scenario.title else len(lines)
        margin = _margin(lines, scenario) if scenario.title else ""
        below[last] = [margin + _written(move, game) for step, move, _ in runner.unwritten if step is None]
    result = "".join(f"{line}\n" for line in _rewritten(lines, changes, below))
    _check(result, file, loader, games)
    return result


def _moves(entries: Sequence[Entry]) -> list[tuple[int, str]]:
    return [(entry.seat, entry.text) for entry in entries if isinstance(entry, Moved)]


def _written(move: Moved, game: InnerGame) -> str:
    return f"{game.wording.seat(move.seat)}: {move.text}"


def _margin(lines: Sequence[str], scenario: Scenario) -> str:
    """That of the scenario's own steps."""
    inside = (line for line in lines[scenario.span.line : scenario.span.end_line] if line.strip()[:1] not in ("", "#"))
    return next((line[: len(line) - len(line.lstrip())] for line in inside), "  ")


def _changes(runner: Runner, scenario: Scenario, game: InnerGame) -> dict[int, _Line]:
    """Every line of its steps is there, even if it stays as it is, so that two scenarios can be seen to disagree."""
    changes = {place_of(step).line: _Line() for step in runner.steps}
    for span, text in _edits(runner, scenario, game):
        changes.setdefault(span.line, _Line()).edits.add((span, text))
    for before, move, _ in runner.unwritten:
        if at := before and place_of(before):
            changes[at.line].above.append(scenario.texts.line_at(at)[: at.column - 1] + _written(move, game))
    if assuming := scenario.header.assuming:
        changes[assuming.span.line] = _Line(is_kept=False)
    return changes


def _edits(runner: Runner, scenario: Scenario, game: InnerGame) -> Iterator[tuple[Span, str]]:
    yield from runner.moves.in_full.items()
    for step in runner.steps:
        play = step.attempt if isinstance(step, script.Allow | script.Refuse) else step
        if not isinstance(play, script.Play):
            yield from respelt(step.body if isinstance(step, Given) else [step], scenario.texts)
        elif play.seat.text not in (*game.seats, f"p{(seat := runner.moves.seat(play.seat))}"):
            yield play.seat.span, game.wording.seat(seat)


def _rewritten(lines: Sequence[str], changes: dict[int, _Line], below: dict[int, list[str]]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        change = changes.get(number, _Line())
        yield from change.above
        yield from edited([line], change.edits, number) if change.is_kept else ()
        yield from below.get(number, ())


def _check(text: str, file: str, loader: ScenarioLoader, games: Sequence[object]) -> None:
    try:
        scenarios = read_script(file, Memory({file: text}))
        again = [_moves(Runner(loader.game(s), s, SeatedBot).run().history.entries()) for s in scenarios]
    except Faulty:
        again = []
    if again != games:
        hint = "put each step on a line of its own, inside the scenario that it belongs to"
        raise fault(Span(file), Code.SCRIPT, "spelt out, this playthrough would not give the same games", hint)

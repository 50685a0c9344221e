"""The commands that run `.play` files: `run` and `test`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from bailli.cli.common import (
    Json,
    Options,
    Players,
    Variants,
    as_json,
    print_json,
    reporting,
    say,
    settings,
    show,
)
from bailli.history import Moved
from bailli.narration import narrate
from bailli.playthroughs.library import Library, check_same_rules
from bailli.playthroughs.runner import Runner
from bailli.playthroughs.script import Scenario, read_script
from bailli.shipped import shipped_games
from bailli.state import State
from dsl.diagnostics import Code, Diagnostic, Faulty, fault, listing
from dsl.source import Span
from interpreter.views import REFEREE
from interpreter.wording import Wording

_STYLES = {"phase": "bold cyan", "move": "bold", "change": "dim"}


def run(
    file: Annotated[str, typer.Argument(metavar="FILE.play", help="A playthrough or a saved game.")],
    title: Annotated[
        str | None,
        typer.Option("--scenario", metavar="TEXT", help="Only scenarios whose title has this text."),
    ] = None,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="Tell it with the game's labels for this language.")
    ] = "en",
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Play a playthrough, and tell it move by move."""
    with reporting(wants_json):
        library = Library(players, settings(options), variants or ())
        scenarios = _chosen(read_script(file, library.finder.provider), title)
        results = [_run(scenario, library, language, wants_json) for scenario in scenarios]
    if wants_json:
        print_json(results[-1] | ({"scenarios": results} if results[1:] else {}))


def _chosen(scenarios: list[Scenario], title: str | None) -> list[Scenario]:
    chosen = [scenario for scenario in scenarios if title is None or title in (scenario.title or "")]
    if not chosen:
        titles = [f'"{scenario.title}"' for scenario in scenarios if scenario.title]
        hint = f"the titles are {listing(titles)}" if titles else "this file has no titled scenarios"
        raise fault(Span(scenarios[0].span.file), Code.SCRIPT, f'no scenario has "{title}" in its title', hint)
    return chosen


def _run(scenario: Scenario, library: Library, language: str, wants_json: bool) -> dict[str, object]:
    game = library.game(scenario)
    check_same_rules(game, scenario)
    languages = sorted({"en", *game._rulebook.rules.translations})
    if language not in languages:
        raise typer.BadParameter(f"{game.name} has labels for {listing(languages)}", param_hint="--language")
    runner = Runner(game, scenario)
    try:
        state = runner.run()
    finally:
        if runner.state and not wants_json:
            _tell(runner.state, scenario, language)
    scores, ranks = state.scores(), state.ranks()
    if not wants_json:
        _tell_result(state, language)
    moves = sum(isinstance(entry, Moved) for entry in state._history.entries())
    return {
        "title": scenario.title,
        "over": state.is_over,
        "scores": scores,
        "ranks": ranks,
        "moves": moves,
        "players": game.seats,
    }


def _tell(state: State, scenario: Scenario, language: str) -> None:
    game = state.game
    title = Wording(game._machine.engine.binding, game.seats, language).label(game.name, game.title)
    say(
        f"{title} ({', '.join(game.seats)})" + (f": {scenario.title}" if scenario.title else ""),
        "bold underline",
    )
    depth = 0
    for line in narrate(state, REFEREE, language):
        opens = line.depth == 0 and (line.kind == "phase" or depth > 0)
        if opens:
            say()
        indent = line.depth + (line.kind in ("say", "change") and not opens)
        say(
            "  " * indent + line.text,
            "bold yellow" if opens and line.kind == "say" else _STYLES.get(line.kind),
        )
        depth = line.depth


def _tell_result(state: State, language: str) -> None:
    seats = state.game.seats
    wording = Wording(state.game._machine.engine.binding, seats, language)
    say()
    say(wording.phrase("The game is over." if state.is_over else "The game is not over."))
    results = sorted(zip(state.ranks(), seats, state.scores(), strict=True), key=lambda result: result[0])
    for rank, name, score in results:
        say(f"  {rank}. {name:{max(map(len, seats))}}  {score:3}")
    if state.is_over:
        *others, last = [name for rank, name, _ in results if rank == 1]
        names = ", ".join(others) + wording.phrase(" and ") + last if others else last
        say(wording.phrase("{} share first place." if others else "{} wins.", names), "bold green")
    say()


def test(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help=".play files, folders, or shipped games' names.")
    ],
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Run every scenario, and show the ones that fail."""
    with reporting(wants_json):
        library = Library(players, settings(options), variants or ())
    passed, failures = 0, []
    shown: set[Diagnostic] = set()
    for file, title, diagnostics in _outcomes(paths, library):
        passed += not diagnostics
        if diagnostics:
            failures.append({"file": file, "scenario": title, "diagnostics": as_json(diagnostics)})
        if diagnostics and not wants_json:
            say(f"FAILED {file}" + (f': "{title}"' if title else ""), "bold red")
            # A fault in the rules fails every scenario, but is worth reading only once.
            show([diagnostic for diagnostic in diagnostics if diagnostic not in shown])
            shown.update(diagnostics)
    if wants_json:
        print_json({"passed": passed, "failed": len(failures), "failures": failures})
    else:
        say(f"{passed} passed, {len(failures)} failed", "bold red" if failures else "bold green")
    raise typer.Exit(int(bool(failures)))


def _outcomes(paths: Sequence[str], library: Library) -> Iterator[tuple[str, str | None, list[Diagnostic]]]:
    for file in dict.fromkeys(file for path in paths for file in _play_files(path)):
        try:
            if os.path.isdir(file):
                raise fault(
                    Span(file),
                    Code.SCRIPT,
                    "there is no .play file in this folder",
                    "a scenario is written in a .play file",
                )
            scenarios = read_script(file, library.finder.provider)
        except Faulty as error:
            yield file, None, error.diagnostics
            continue
        for scenario in scenarios:
            try:
                game = library.game(scenario)
                check_same_rules(game, scenario)
                Runner(game, scenario).run()
            except Faulty as error:
                yield file, scenario.title, error.diagnostics
            else:
                yield file, scenario.title, []


def _play_files(path: str) -> list[str]:
    if not os.path.exists(path) and path in shipped_games():
        path = os.path.dirname(shipped_games()[path])
    if not os.path.isdir(path):
        return [path]
    found = (
        file for file in Path(path).rglob("*.play") if not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    return sorted(map(str, found)) or [path]

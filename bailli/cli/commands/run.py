"""`bailli run`."""

import sys
from typing import Annotated

import typer

from bailli.bots.seated import SeatedBot
from bailli.cli.common import (
    OLDER_RULES,
    CurrentRules,
    Json,
    Options,
    Players,
    Variants,
    as_json,
    print_json,
    repeat,
    reporting,
    settings,
)
from bailli.core import value_changes
from bailli.core.history import Moved
from bailli.core.log import labelled_languages
from bailli.core.playthroughs.loader import ScenarioLoader, rules_changed
from bailli.core.playthroughs.runner import Runner
from bailli.core.playthroughs.script import Scenario, read_script
from bailli.terminal.console import say, show
from bailli.terminal.playthrough_printer import PlaythroughPrinter
from dsl.diagnostics import Code, Faulty, fault, listing
from dsl.source import Span
from interpreter import catalogue


def command(
    file: Annotated[str, typer.Argument(metavar="FILE.play", help="A playthrough or a saved game.")],
    title: Annotated[
        str | None, typer.Option("--scenario", metavar="TEXT", help="Only scenarios whose title has this text.")
    ] = None,
    language: Annotated[str, typer.Option(metavar="CODE", help="Show the game in this language.")] = "en",
    step: Annotated[
        bool, typer.Option("--step", help="Wait before each move; type an expression to see its value.")
    ] = False,
    explain: Annotated[
        str | None, typer.Option(metavar="VALUE", help="List each change to a value, such as p1.coins, with its cause.")
    ] = None,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    current_rules: CurrentRules = False,
    wants_json: Json = False,
) -> None:
    """Play a playthrough, and show it move by move."""
    if step and (wants_json or explain):
        raise typer.BadParameter("it cannot go with --json or --explain", param_hint="--step")
    with reporting(wants_json):
        loader = ScenarioLoader(players, settings(options), variants or (), current_rules)
        scenarios = _chosen(read_script(file, loader.finder.provider), title)
        printer = None if wants_json else PlaythroughPrinter(language, step)
        try:
            results = [_run(scenario, loader, language, printer, explain) for scenario in scenarios]
        finally:
            repeat([*scenarios[0].doubts, *loader.doubts])
    if wants_json:
        print_json(results[-1] | ({"scenarios": results} if results[1:] else {}))


def _chosen(scenarios: list[Scenario], title: str | None) -> list[Scenario]:
    chosen = [scenario for scenario in scenarios if title is None or title in (scenario.title or "")]
    if not chosen:
        titles = [f'"{scenario.title}"' for scenario in scenarios if scenario.title]
        hint = f"the titles are {listing(titles)}" if titles else "this file has no titled scenarios"
        raise fault(Span(scenarios[0].span.file), Code.SCRIPT, f'no scenario has "{title}" in its title', hint)
    return chosen


def _run(
    scenario: Scenario, loader: ScenarioLoader, language: str, printer: PlaythroughPrinter | None, explain: str | None
) -> dict[str, object]:
    game = loader.game(scenario)
    if language not in (*catalogue.languages(), *labelled_languages(game)):
        labelled = listing(labelled_languages(game))
        raise typer.BadParameter(f"{game.name} has labels for {labelled}", param_hint="--language")
    warnings, runner = rules_changed(game, scenario), Runner(game, scenario, SeatedBot)
    failure = None
    try:
        runner.run()
        warnings += runner.warnings
    except Faulty as error:
        failure = Faulty(*warnings, *error.diagnostics)
    state, result = runner.state, dict[str, object](title=scenario.title, diagnostics=as_json(warnings))
    if state and explain:
        changes = value_changes.changes(state, explain)
        result["changes"] = [_change_as_json(change) for change in changes]
        if printer:
            printer.changes(state, scenario, explain, changes)
    elif state and printer:
        printer.game(state, scenario)
    if printer and loader.has_older_rules(scenario):
        sys.stdout.flush()
        say(OLDER_RULES, "yellow", sys.stderr)
    if failure or not state:
        raise failure or Faulty()
    if printer:
        sys.stdout.flush()
        show(warnings, sys.stderr)
        if not explain:
            printer.result(state)
    moves = sum(isinstance(entry, Moved) for entry in state.history.entries())
    outcome = state.outcome()
    summary: dict[str, object] = {
        "over": state.is_over,
        "scores": outcome.scores,
        "ranks": outcome.ranks,
        "moves": moves,
    }
    winners = [game.wording.seats[seat] for seat in outcome.winners if state.is_over]
    summary |= {"winners": winners, "lost": state.is_over and outcome.is_lost, "players": game.wording.seats}
    return summary | result


def _change_as_json(change: value_changes.Change) -> dict[str, object]:
    cause = {"move": change.move or None, "number": change.number, "file": change.span.file, "line": change.span.line}
    return {"before": change.before, "after": change.after, **cause, "rule": change.rule}

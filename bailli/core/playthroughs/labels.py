"""Put names in place of the labels in a scenario's steps. Moves aside, since those are read at their position."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from bailli.core.history import Given
from bailli.core.inner_game import InnerGame
from bailli.core.playthroughs.script import Scenario, Step
from dsl.diagnostics import Diagnostic, Faulty, Report
from dsl.queries import check_given
from dsl.source import Span, Texts
from dsl.spellings import Spellings, ambiguous
from dsl.syntax import script_tree as script
from dsl.syntax import tree
from dsl.syntax.parser import parse_script

_MOVES = (script.Play, script.Allow, script.Refuse)


def with_names(scenario: Scenario, game: InnerGame) -> tuple[Step, ...]:
    """Raises `Faulty` for a label of several names, and for words that passed for a label but are none."""
    return tuple(step if isinstance(step, _MOVES) else _named(step, scenario, game) for step in scenario.steps)


def _named(step: Step, scenario: Scenario, game: InnerGame) -> Step:
    spellings = game.rulebook.spellings
    node = script.Given(span=step.span, body=step.body) if isinstance(step, Given) else step
    if not any(_unknown(node, game)):
        return step
    nodes, errors = _read_again(scenario.texts.files[step.span.file], step.span.file, spellings)
    if (again := nodes.get((step.span.line, step.span.column))) is None:
        raise Faulty(*(e for e in errors if _spoils(e, step.span, scenario.span) or not scenario.title))
    if isinstance(again, script.StartAt | script.StopAfter):
        return again.updated({"phase": _phase(again.phase, game)})
    named = game.with_names(again, functools.partial(_check, texts=scenario.texts, game=game))
    if isinstance(step, Given) and isinstance(named, script.Given | script.Position):
        return replace(step, body=named.body)
    assert isinstance(named, script.Step)
    return named.updated({"bot": step.bot}) if isinstance(step, script.Autoplay) else named


def _unknown(node: tree.Node, game: InnerGame) -> Iterator[tree.Name]:
    bot = node.bot if isinstance(node, script.Autoplay) else None
    return (name for name, _ in game.rulebook.spellings.unknown_in(node, game.seats) if name is not bot)


def _spoils(error: Diagnostic, step: Span, scenario: Span) -> bool:
    return any(span.line <= error.line <= span.end_line for span in (step, scenario))


@functools.lru_cache(maxsize=4)
def _read_again(
    text: str, file: str, spellings: Spellings
) -> tuple[dict[tuple[int, int], tree.Node], list[Diagnostic]]:
    """The steps and positions by where they start, now that the labels of several words are known."""
    report = Report(Texts({file: text}))
    parts = parse_script(text, file, report, spellings.phrases).parts
    nodes = [node for part in parts for node in (part.parts if isinstance(part, script.Scenario) else [part])]
    return {(node.span.line, node.span.column): node for node in nodes}, report.diagnostics


def _phase(name: tree.Name, game: InnerGame) -> tree.Name:
    spellings, routines = game.rulebook.spellings, game.rules.routines
    found = (
        []
        if name.text in routines
        else spellings.names(name.text, [n for n, r in routines.items() if r.word == "phase"])
    )
    if len(found) > 1:
        raise ambiguous(name.text, found, name.span)
    return tree.Name(span=name.span, text=found[0]) if found else name


def _check(node: tree.Node, texts: Texts, game: InnerGame) -> None:
    if isinstance(node, script.Given | script.Position):
        check_given(node.body, node.span, game.rules, game.seats, texts, somebody_acts=True)
        return
    for value in node.children():
        if isinstance(value, tree.Expr) and not (isinstance(node, script.Autoplay) and value is node.bot):
            game.notation.query(value, texts)

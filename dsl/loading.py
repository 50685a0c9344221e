"""The whole front end: files to checked rules, and rules with settings to a binding."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dsl import limits, model, sheets
from dsl.binding import Binding
from dsl.check.declarations import check_game
from dsl.diagnostics import Code, Diagnostic, Faulty, Report, counted, fault, suggestion
from dsl.files import Reader, fingerprint
from dsl.finding import Finder
from dsl.queries import check_query
from dsl.source import Span, Texts
from dsl.syntax import tree
from dsl.variants.merging import Merger
from dsl.variants.stacking import Stack


def read_rules(paths: Sequence[str], finder: Finder, wanted_at: Span | None = None) -> model.Rules:
    """Raises `Faulty` with every error found, those of the constants among them."""
    report = Report(Texts())
    try:
        with limits.room_to_recurse():
            rules = _read(paths, finder, wanted_at, report)
            if report.errors:
                Binding(rules, rules.fewest_players, {}).validate(report)
    except RecursionError:
        raise fault(Span(paths[0]), Code.LIMIT, "the definitions are nested too deeply to check") from None
    except Faulty as error:
        report.extend(error.diagnostics)
        raise Faulty(*report.diagnostics) from None
    report.stop_on_errors()
    rules.warnings = report.diagnostics
    return rules


def _read(paths: Sequence[str], finder: Finder, wanted_at: Span | None, report: Report) -> model.Rules:
    reader = Reader(finder.provider, report)
    game, *variants = stack = Stack(reader, finder).build(paths, wanted_at)
    sheets.expand(game.layer, (), reader)
    merger = Merger(game, report)
    for variant in variants:
        sheets.expand(variant.layer, merger.declarations, reader)
        merger.overlay(variant)
    heights = {node.span.file: height for height, stacked in enumerate(stack) for node in stacked.layer.declarations}
    whole = all(stacked.layer.whole for stacked in stack)
    rules = check_game(stack[-1].layer.path, merger.finish(), heights, report, whole)
    rules.fingerprint = fingerprint([digest for stacked in stack for digest in stacked.layer.digests])
    rules.own_files = {file for file, height in heights.items() if stack[height].asked_for}
    asked = [stacked.layer.header for stacked in variants if stacked.asked_for and stacked.layer.header]
    if len(asked) > 1:
        rules.title = " + ".join((header.title or header.name).text for header in asked)
    return rules


@dataclass(frozen=True)
class Setting:
    """An option's value, as it was written, and the text that it stands in."""

    name: tree.Name
    value: tree.Expr
    texts: Texts


def bind(
    rules: model.Rules, players: int, settings: Sequence[Setting], players_at: Span | None = None
) -> tuple[Binding, list[Diagnostic]]:
    """Gives the binding and its warnings."""
    report = Report(rules.texts)
    if not rules.fewest_players <= players <= rules.most_players:
        fewest, most = rules.fewest_players, rules.most_players
        takes = counted(most, "player") if fewest == most else f"{fewest} to {most} players"
        message = f"{rules.name} takes {takes}, not {players}"
        report.add(players_at or rules.players_span or rules.span, Code.BAD_SETTING, message, f"ask for {takes}")
    values: dict[model.Option, model.Expr] = {}
    for setting in settings:
        report.texts = report.texts.plus(setting.texts)
        try:
            values |= _checked_setting(setting, rules)
        except Faulty as error:
            report.extend(error.diagnostics)
    report.stop_on_errors()
    binding = Binding(rules, players, values, report.texts)
    with limits.room_to_recurse():
        binding.validate(report)
    report.stop_on_errors()
    report.extend(rules.warnings)
    return binding, report.diagnostics


def _checked_setting(setting: Setting, rules: model.Rules) -> Mapping[model.Option, model.Expr]:
    name, option = setting.name, rules.values.get(setting.name.text)
    if not isinstance(option, model.Option):
        hint = suggestion(name.text, [option.name for option in rules.options], "its options are") or "it has none"
        raise fault(name.span, Code.BAD_SETTING, f"{rules.name} has no option `{name.text}`", hint)
    value = check_query(setting.value, option.type, rules, (), setting.texts)
    if value.reads_state or value.free:
        raise fault(value.span, Code.NOT_CONSTANT, "an option's value must be known before the game starts")
    return {option: value}

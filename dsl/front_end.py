"""The whole front end: files to checked rules, and rules with settings to a binding."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from dsl import limits, lint, model
from dsl.binding import Binding
from dsl.check.declarations import check_game
from dsl.check.typos import blame_declarations, without_echoes
from dsl.diagnostics import Code, Diagnostic, Faulty, Report, counted, fault, suggestion
from dsl.files import Reader, fingerprint
from dsl.finder import Finder
from dsl.label_hints import with_label_hints
from dsl.layers import Layers
from dsl.lint.secret_levels import peeking_strategies
from dsl.looks import Artwork, check_looks
from dsl.queries import check_query
from dsl.sheets.fallback import columns_to_pass_over
from dsl.sizes import check_copies, check_sizes
from dsl.source import Span, Texts
from dsl.syntax import tree
from dsl.variants.stack import Stack


def read_rules(
    paths: Sequence[str],
    finder: Finder,
    artwork: Artwork,
    wanted_at: Span | None = None,
    *,
    plain_sheets: bool = False,
) -> model.Rules:
    """Raises `Faulty` with every error found, those of the constants among them. `plain_sheets` is as in `Reader`."""

    def read(reader: Reader) -> model.Rules:
        return _checked(paths, finder, artwork, wanted_at, reader)

    first = Reader(finder.provider, Report(Texts()), plain_sheets=plain_sheets)
    try:
        return read(first)
    except Faulty as error:
        for unread in columns_to_pass_over(error.diagnostics, first.other_titles) if first.other_titles else ():
            with suppress(Faulty):
                again = Reader(finder.provider, Report(Texts()))
                again.unread_columns = unread
                rules = read(again)
                # A sheet that has never loaded gets its errors.
                read(Reader(finder.provider, Report(Texts()), plain_sheets=True))
                return rules
        raise


def _checked(
    paths: Sequence[str], finder: Finder, artwork: Artwork, wanted_at: Span | None, reader: Reader
) -> model.Rules:
    report = reader.report
    merged: list[tree.Declaration] = []
    try:
        with limits.room_to_recurse():
            rules = _read(paths, finder, wanted_at, reader, merged)
            if not report.errors:
                check_looks(rules, artwork, report)
            if report.errors:
                Binding(rules, rules.fewest_players, {}).validate(report)
                report.stop_on_errors()
    except RecursionError:
        message, hint = "the definitions are nested too deeply to check", "write some of the inner ones out in place"
        raise fault(Span(paths[0]), Code.LIMIT, message, hint) from None
    except Faulty as error:
        found = with_label_hints(without_echoes(_with_all(error, report)), merged, report.texts)
        raise Faulty(*blame_declarations(found, merged, report.texts)) from None
    rules.warnings = report.diagnostics
    return rules


def _with_all(error: Faulty, report: Report) -> list[Diagnostic]:
    try:
        report.extend(error.diagnostics)
    except Faulty as at_the_limit:
        return at_the_limit.diagnostics
    return report.diagnostics


def _read(
    paths: Sequence[str], finder: Finder, wanted_at: Span | None, reader: Reader, merged: list[tree.Declaration]
) -> model.Rules:
    """`merged` receives the declarations, which the caller needs even if checking them stops."""
    report = reader.report
    _, *variants = stack = Stack(reader, finder).build(paths, wanted_at)
    layers = Layers(reader)
    for stacked in stack:
        game = layers.add(stacked)
    heights = {node.span.file: height for height, stacked in enumerate(stack) for node in stacked.layer.declarations}
    whole = all(stacked.layer.whole for stacked in stack)
    merged += game.declarations
    check_copies(merged)
    rules = check_game(stack[-1].layer.path, game, heights, report, whole)
    if not report.errors:
        # A variant that the top one knows nothing of may leave the top one's own rules idle too.
        knows_all = len(stack[-1].below) == len(stack) - 1
        top_files = {file for file, height in heights.items() if knows_all and height == len(stack) - 1}
        report.extend([*peeking_strategies(rules), *lint.warnings(rules, top_files)])
    if not report.errors:
        check_sizes(rules)
    rules.fingerprint = fingerprint([digest for stacked in stack for digest in stacked.layer.digests])
    headers = [stacked.layer.header for stacked in stack if stacked.layer.header]
    rules.lineage = [header.name.text for header in headers]
    rules.base_title = next(((header.title or header.name).text for header in headers), "")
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

    @property
    def written(self) -> str:
        return self.texts.quote(self.value.span)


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
        found = Diagnostic(name.span, Code.BAD_SETTING, f"{rules.name} has no option `{name.text}`", hint)
        if name.span == Span(name.span.file):
            # It was typed outside any file, so the text at hand is only its value.
            at = Span(name.span.file, end_column=len(name.text) + 1)
            found = replace(found, span=at, excerpt=f"{name.text}={setting.texts.quote(setting.value.span)}")
        raise Faulty(found)
    value = check_query(setting.value, option.type, rules, (), setting.texts)
    if value.reads_state or value.free:
        message = "an option's value must be known before the game starts"
        raise fault(value.span, Code.NOT_CONSTANT, message, "write a number, `yes`, `no`, a member or a bundle")
    return {option: value}

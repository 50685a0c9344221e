"""Check descriptions: the author's own words for a rule, with values and other rules in braces."""

from collections.abc import Sequence

from dsl import model
from dsl.check.expressions import check
from dsl.check.scope import Context, Scope
from dsl.diagnostics import Code, Report
from dsl.syntax import tree
from dsl.types import Domain, describe, is_runnable


def check_descriptions(context: Context) -> None:
    """A variant may take away what a description under it names. That line or description then goes, silently."""
    report, top = context.report, max(context.layers.values(), default=0)
    for rule, texts, scope in context.descriptions:
        context.messages += (model.Message(text.span, text.text, text.pieces, []) for text in texts)
        if context.layers.get(texts[0].span.file, 0) < top:
            context.report = Report(report.texts)
            texts = [text for text in texts if not _is_only_a_removed_action(text, context)]
        lines = [model.DescriptionLine(t.span, t.text, [_blank(v, scope) for v in t.values]) for t in texts]
        if lines and not context.report.errors and not report.errors:
            context.rules.descriptions[rule] = lines
        context.report = report


def _is_only_a_removed_action(text: tree.Text, context: Context) -> bool:
    names: Sequence[tree.Expr] = text.values if not "".join(text.pieces).strip("- .") else ()
    return any(isinstance(name, tree.Name) and name.text in context.rules.removed_actions for name in names)


def _blank(node: tree.Expr, scope: Scope) -> model.Blank:
    rules, context = scope.rules, scope.context
    match node:
        case tree.Quantity(resource=tree.Name(text=noun) as name) if _is_only_a_noun(noun, scope):
            named = rules.values.get(noun) or rules.routines[noun]
            context.note_mention(name, named.span)
            return model.Blank(_blank(node.amount, scope).meaning, noun)
        case tree.Name(text=text) if not scope.find(text):
            symbol = rules.values.get(text)
            if isinstance(symbol, model.Define | model.Option | model.Thresholds) or (
                isinstance(symbol, Domain) and text not in rules.routines
            ):
                context.note_use(node, symbol.span)
                return model.Blank(symbol)
            # A member may share its name with the action that makes it.
            if (routine := rules.routines.get(text)) and not isinstance(symbol, model.Storage):
                context.note_mention(node, routine.span)
                return model.Blank(routine)
    value = check(node, scope)
    if is_runnable(value.type):
        context.report.add(
            value.span, Code.TYPE, f"a text cannot show {describe(value.type)}", "show its owner instead"
        )
    return model.Blank(value)


def _is_only_a_noun(name: str, scope: Scope) -> bool:
    """As in `{3 card}`, where `{3 wood}` is a bundle."""
    symbol = scope.rules.values.get(name)
    if scope.find(name) or isinstance(symbol, model.Resource | model.Define | model.Option):
        return False
    return symbol is not None or name in scope.rules.routines

"""Check translations: each names something that the game has."""

from collections.abc import Sequence

from dsl import model
from dsl.check.scope import Context
from dsl.diagnostics import Code, Faulty, fault, nearest
from dsl.looks import worded
from dsl.syntax import tree
from dsl.syntax.made_labels import made_labels
from dsl.syntax.texts import placeholders


def check_labels(declarations: Sequence[tree.Declaration], context: Context) -> None:
    rules = context.rules
    names = dict.fromkeys(
        [rules.name, "scoring", *rules.values, *rules.stages, *rules.strategies, *(r.name for r in rules.all_routines)]
    )
    names |= dict.fromkeys(name for domain in (rules.player, *rules.domains) for name in domain.fields)
    steps = (step for routine in rules.all_routines for step in model.statements_in(routine.steps))
    offered = (action for step in steps if isinstance(step, model.Choose) for action in step.actions)
    names |= dict.fromkeys(parameter.local.name for action in offered for parameter in action.parameters)
    messages = dict.fromkeys([*(m.text for m in context.messages), *(i.title for i in rules.invariants)])
    messages |= dict.fromkeys(worded(declarations))
    messages |= dict.fromkeys(node.label.text for node in declarations if isinstance(node, tree.Family) and node.label)
    # A message may have been lost with a faulty line.
    faultless = not context.report.errors
    for node in declarations:
        if not isinstance(node, tree.Labels):
            continue
        translation = rules.translations.setdefault(node.language.text, model.Translation())
        # A variant may have taken away what the layers under it translate.
        is_top = context.layers.get(node.span.file, 0) == max(context.layers.values(), default=0)
        seen: dict[tuple[type, str], tree.Label] = {}
        for label in node.labels:
            key = label.key
            if (first := seen.setdefault((type(key), key.text), label)) is not label:
                context.duplicate(tree.Name(span=key.span, text=key.text), first.span)
            try:
                if isinstance(key, tree.Name):
                    if key.text not in names and is_top and key.text not in context.removed:
                        raise context.unknown(key, "name", names)
                    translation.names[key.text] = (label.text.text, (label.plural or label.text).text)
                elif key.text in messages:
                    _check_message(label)
                    translation.messages[key.text] = label.text.text
                elif faultless and is_top:
                    near = nearest(key.text, messages)
                    hint = f'did you mean "{near}"?' if near else "copy the message exactly as the rules write it"
                    # A variant must still load after its base has been reworded.
                    code = Code.LABEL_MISSING if context.layers.get(node.span.file) else Code.UNKNOWN_NAME
                    raise fault(key.span, code, "the rules have no such message", hint)
            except Faulty as error:
                context.report.extend(error.diagnostics)
    for language, made in made_labels(declarations).items():
        for member in context.made_of if language == "en" else ():
            member.label = made.get(member.copy_of or member.name, member.label)
        if translation_of := rules.translations.get(language):
            translation_of.names |= {name: (text, text) for name, text in made.items()}


def _check_message(label: tree.Label) -> None:
    if label.plural:
        raise fault(label.plural.span, Code.MISPLACED, "only a name has a plural", "remove the second text")
    for shown in placeholders(label.text.text):
        if shown not in placeholders(label.key.text):
            hint = "a translation shows the values of its message, written the same way, in any order"
            raise fault(label.text.span, Code.TEXT, f"the message does not show `{{{shown}}}`", hint)

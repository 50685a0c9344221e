"""The labels of a family's members, made in each language from those of their values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from dsl.source import Span
from dsl.syntax import tree
from dsl.syntax.texts import fill, placeholders

N = TypeVar("N", bound=tree.Node)


def value_text(given: tree.FieldValue) -> str:
    """The name or the number that a clause gave to a member."""
    assert isinstance(given.value, tree.Name | tree.Number)
    return given.value.text if isinstance(given.value, tree.Name) else str(given.value.value)


def stands_for(name: tree.Name, given: tree.FieldValue) -> bool:
    """Only in the family's own lines. A variant that changes the member may have a name of its own like it."""
    return name.text == given.name.text and name.span.file == given.span.file


def given_value(member: tree.Member, part: tree.Node) -> str | None:
    """For a field that only takes over a clause's value, as `suit = s` does: that value."""
    if not isinstance(part, tree.FieldValue) or not isinstance(name := part.value, tree.Name):
        return None
    return next((value_text(given) for given in member.made_of if stands_for(name, given)), None)


def as_if_written_out(member: tree.Member, part: N, declared_at: Mapping[Span, Span]) -> N:
    """A part of a member, with values in place of the names after `for each`."""
    values = {given.name.span: given.value for given in member.made_of}
    return part.rewritten(lambda node: values.get(declared_at.get(node.span, node.span))) if values else part


def with_given_values(member: tree.Member, part: tree.Node, text: str) -> str:
    """The text of a part, for a reader: with values in place of the names after `for each`."""
    values = {given.name.text: value_text(given) for given in member.made_of if given.span.file == part.span.file}
    return re.sub(r"(?<![\w.])\w+", lambda word: values.get(word[0], word[0]), text) if values else text


def label_of(member: tree.Member, labels: Mapping[str, str] = {}, texts: Mapping[str, str] = {}) -> str | None:
    """With the `labels` of its values, and the translation of its own text among `texts`."""
    if not member.label or not member.made_of:
        return member.label and member.label.text
    values = {member.kind.text: member.kind.text} | {given.name.text: value_text(given) for given in member.made_of}
    shown = {name: labels.get(value, value.replace("_", " ")) for name, value in values.items()}
    text = texts.get(member.label.text, member.label.text)
    return fill(text, shown) if shown.keys() >= {*placeholders(text)} else text


def made_labels(declarations: Sequence[tree.Declaration]) -> dict[str, dict[str, str]]:
    """By language, then by member. A member that `labels` names is left out."""
    members = [node for node in declarations if isinstance(node, tree.Member)]
    made = [member for member in members if member.made_of and member.label]
    blocks = [node for node in declarations if isinstance(node, tree.Labels)] if made else []
    own = {member.name.text: text for member in members if (text := label_of(member))} if made else {}
    found = {}
    for language in dict.fromkeys(["en", *(block.language.text for block in blocks)] if made else ()):
        written = [label for block in blocks if block.language.text == language for label in block.labels]
        names, texts = _keyed(written, tree.Name), _keyed(written, tree.Text)
        labels = own | names
        found[language] = {m.name.text: label_of(m, labels, texts) or "" for m in made if m.name.text not in names}
    return found


def _keyed(labels: Iterable[tree.Label], key: type) -> dict[str, str]:
    return {label.key.text: label.text.text for label in labels if isinstance(label.key, key)}

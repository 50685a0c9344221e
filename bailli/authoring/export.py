"""Lay out a kind's members as the rows of a sheet. Each cell is read back, so none can mean something else."""

import re
from collections.abc import Sequence

from bailli.text.source_text import block, members_in_order, without_comments
from dsl import model
from dsl.diagnostics import Code, Diagnostic, Faulty, fault, suggestion
from dsl.sheets import cells
from dsl.sheets.titles import Own, Part, Titles
from dsl.sheets.tree_keys import meaning
from dsl.source import Span, printable
from dsl.spellings import Spellings, edited
from dsl.syntax import tree
from dsl.syntax.made_labels import label_of, value_text

Row = dict[str, str]

_LONGEST_CELL = 32_767  # in Excel


def sheet_rows(rules: model.Rules, name: str) -> list[list[str]]:
    """The header, then a row for each member. Raises `Faulty` with everything that a sheet cannot hold."""
    kind = _kind(rules, name)
    titles = Titles(name, {part.name.text: part for part in kind.all_parts})
    spellings = Spellings(rules.declarations)
    rows: list[Row] = []
    losses: list[Diagnostic] = []
    for member in members_in_order(rules):
        if member.kind.text == name:
            try:
                rows.append(_row(member, titles, rules, spellings))
            except Faulty as error:
                losses += error.quoting(rules.texts).diagnostics
    if losses:
        raise Faulty(*losses)
    columns: list[Part | Own] = [Own.NAME, Own.LABEL, Own.TIMES, *kind.all_parts, Own.EXTRA]
    filled = {title for row in rows for title in row}
    header = [
        titles.of(column)
        for column in columns
        if titles.of(column) in filled or column in (Own.NAME, Own.LABEL) or isinstance(column, tree.Field)
    ]
    return [header, *([row.get(title, "") for title in header] for row in rows)]


def _kind(rules: model.Rules, name: str) -> tree.Kind:
    kinds = {node.name.text: node for node in rules.declarations if isinstance(node, tree.Kind)}
    listed = {name: kind for name, kind in kinds.items() if not kind.shape or kind.shape.word in ("graph", "links")}
    if name in listed:
        return listed[name]
    hint = suggestion(name, listed, "its kinds are") or "it declares no `kind`"
    if name in rules.values:
        raise fault(rules.values[name].span, Code.SHEET, f"`{name}` is not a kind with members written out", hint)
    raise fault(Span(rules.span.file), Code.UNKNOWN_NAME, f"{rules.name} has no kind `{name}`", hint)


def _row(member: tree.Member, titles: Titles, rules: model.Rules, spellings: Spellings) -> Row:
    row = {titles.of(Own.NAME): member.name.text}
    if member.label:
        label = label_of(member)
        if not label or label != label.strip():
            raise _cannot_hold(member.label.span, "a label that is empty, or has a space at an end", "trim the label")
        row[titles.of(Own.LABEL)] = _fitting([label], member.label.span)
    if member.copies:
        row[titles.of(Own.TIMES)] = str(member.copies)
    extra = [
        line
        for text in member.description
        for line in _with_given_values(text, member, rules) or block([text], rules.texts)
    ]
    for part in member.parts:
        _check_self_contained(part, rules)
        lines = _with_given_values(part, member, rules)
        if isinstance(part, tree.FieldValue) and len(lines) == 1:
            row[part.name.text] = _fitting([without_comments(lines)[0].partition("=")[2].strip()], part.span)
        elif lines:
            extra += lines
        elif not isinstance(part, tree.Trigger) and (
            text := _own_cell(part, titles.parts[part.name.text], rules, spellings)
        ):
            row[part.name.text] = _fitting([text], part.span)
        else:
            extra += block([part], rules.texts)
    if extra:
        row[titles.of(Own.EXTRA)] = _fitting(extra, member.span)
    return row


def _with_given_values(part: tree.Node, member: tree.Member, rules: model.Rules) -> list[str]:
    """Its lines with values in place of the names after `for each`, or none if it uses no such name."""
    values = {given.name.span: value_text(given) for given in member.made_of}
    uses = [(n.span, values[at]) for n in part.walk() if (at := rules.declared_at.get(n.span)) and at in values]
    span = part.span
    whole = [rules.texts.line(span.file, number) for number in range(span.line, span.end_line + 1)] if uses else []
    lines = edited(whole, uses, span.line)
    margin = re.sub(r"\S.*", "", whole[0]) if whole else ""
    return [line.removeprefix(margin) if index else line[span.column - 1 :] for index, line in enumerate(lines)]


def _own_cell(
    part: tree.FieldValue | tree.FieldBlock, column: Part, rules: model.Rules, spellings: Spellings
) -> str | None:
    """None if only the member's whole line can say it, such as an effect with its own names for its parameters."""
    if isinstance(part, tree.FieldBlock):
        text = "\n".join(block([*part.description, *part.body], rules.texts))
    else:
        text = "\n".join(block([part], rules.texts))
        # In a sheet, the part is its value alone. Elsewhere the value's own span would lack its brackets.
        text = text if part.span == part.name.span else text.partition("=")[2].strip()
    try:
        read = cells.field_from(cells.in_the_language(text, column, part.span), column, part.span, spellings)
    except Faulty:
        return None
    return text if meaning(read) == meaning(part) else None


def _check_self_contained(part: tree.Node, rules: model.Rules) -> None:
    hint = "export the base game, or write this field out in full in the variant"
    for node in part.walk():
        if isinstance(node, tree.EarlierValue | tree.EarlierSteps):
            raise _cannot_hold(node.span, "`original`, which stands for a rule of the base game", hint)
        if isinstance(node, tree.Routine) and node.extra_head:
            raise _cannot_hold(node.extra_head[0].span, f"a line that a variant adds to `{node.name.text}`", hint)
        if isinstance(node, tree.Routine) and (removal := rules.removed_actions.get(node.name.text)):
            raise _cannot_hold(removal, f"the removal of `{node.name.text}` from a member's effect", hint)


def _fitting(lines: Sequence[str], at: Span) -> str:
    text = "\n".join(lines)
    if len(text) > _LONGEST_CELL:
        raise _cannot_hold(at, f"more than {_LONGEST_CELL:,} characters in a cell", "move steps to a procedure")
    if any(printable(line) != line or {"\ufffe", "\uffff"} & set(line) for line in text.split("\n")):
        raise _cannot_hold(at, "control characters", "take them out of this text")
    return text


def _cannot_hold(at: Span, what: str, hint: str) -> Faulty:
    return fault(at, Code.SHEET, f"a sheet cannot hold {what}", hint)

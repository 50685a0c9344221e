"""The hints of `looks:` blocks, which tell a table how to draw things. They change no rule."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from dsl import model
from dsl.diagnostics import Code, Diagnostic, Report, listing, suggestion
from dsl.syntax import tree

SHAPES = ("disc", "ring", "block", "figure", "hut", "pillar", "banner", "patch", "star")


class Form(NamedTuple):
    """What a hint takes: from `fewest` to `most` values of one sort. A number goes from 1 to `largest`."""

    sort: str
    fewest: int
    most: int
    example: str
    largest: int = 100


HINTS = {
    "colour": Form("colour", 1, 1, 'colour "#a63"'),
    "symbol": Form("symbol", 1, 1, 'symbol "▲"'),
    "shape": Form("shape", 1, 1, "shape disc"),
    "tint": Form("name", 1, 1, "tint owner"),
    "place": Form("number", 2, 2, "place 1 2"),
    "columns": Form("number", 1, 1, "columns 7"),
    "width": Form("number", 1, 1, "width 6", 12),
    "slots": Form("amount", 1, 1, "slots 5"),
    "show": Form("name", 0, 8, "show cost"),
    "says": Form("text", 1, 2, 'says "Market" "Marché"'),
    "captions": Form("text", 1, 100, 'captions "I" "II"'),
    "at": Form("name", 1, 1, "at discards"),
    "edges": Form("text", 0, 0, "edges"),
    "supply": Form("text", 0, 0, "supply"),
    "omit": Form("text", 0, 0, "omit"),
}
_WANTED = {
    "colour": "a colour is `#` and 3 or 6 hexadecimal digits, in quotes",
    "symbol": "a symbol is 1 to 3 characters, in quotes",
    "text": "this must be a text, in quotes",
    "name": "this must be a name",
    "shape": f"the shapes are {listing([f'`{shape}`' for shape in SHAPES])}",
}

Looks = dict[str, dict[str, tuple[Any, ...]]]


def read_looks(rules: model.Rules) -> Looks:
    """By name, in the order first named, the values of each hint. A later hint wins; a faulty one is left out."""
    looks: Looks = {}
    for look in _lines(rules):
        for hint in look.hints:
            if not _problem(hint):
                values = tuple(value if isinstance(value, int) else value.text for value in hint.values)
                for subject in look.subjects:
                    looks.setdefault(subject.text, {})[hint.name.text] = values
    return looks


def check_looks(rules: model.Rules, report: Report) -> None:
    names = dict.fromkeys([*rules.values, *(routine.name for routine in rules.all_routines)])
    names |= dict.fromkeys(name for domain in (rules.player, *rules.domains) for name in domain.fields)
    # A variant may have taken away what the layers under it draw.
    top = rules.span.file
    is_variant = bool(re.search(r"^variant\s", rules.texts.files.get(top, ""), re.MULTILINE))
    for look in _lines(rules):
        used = list(look.subjects)
        for hint in look.hints:
            if problem := _problem(hint):
                report.extend([problem])
            elif hint.name.text != "shape":
                used += [value for value in hint.values if isinstance(value, tree.Name)]
        if not is_variant or look.span.file == top:
            report.extend(_unknown(name, names) for name in used if name.text not in names)


def _lines(rules: model.Rules) -> Iterator[tree.Look]:
    return (look for node in rules.declarations if isinstance(node, tree.Looks) for look in node.looks)


def _unknown(name: tree.Name, names: Collection[str]) -> Diagnostic:
    hint = suggestion(name.text, names) or "name a resource, board, kind, member, var, zone or action of the game"
    return Diagnostic(name.span, Code.UNKNOWN_NAME, f"unknown name `{name.text}`", hint)


def _problem(hint: tree.Hint) -> Diagnostic | None:
    name = hint.name.text
    if (form := HINTS.get(name)) is None:
        near = suggestion(name, HINTS, "the hints are")
        return Diagnostic(hint.name.span, Code.UNKNOWN_NAME, f"unknown hint `{name}`", near)
    example = f"for example, `{form.example}`"
    if not form.fewest <= len(hint.values) <= form.most:
        amount = "many" if len(hint.values) > form.most else "few"
        return Diagnostic(hint.span, Code.ARGUMENTS, f"`{name}` has too {amount} values", example)
    for value in hint.values:
        if not _fits(value, form):
            wanted = _WANTED.get(form.sort, f"`{name}` takes a number from 1 to {form.largest}")
            return Diagnostic(hint.span if isinstance(value, int) else value.span, Code.TYPE, wanted, example)
    return None


def _fits(value: tree.Text | tree.Name | int, form: Form) -> bool:
    if isinstance(value, int):
        return form.sort in ("number", "amount") and 1 <= value <= form.largest
    if isinstance(value, tree.Name):
        return form.sort in ("name", "amount") or (form.sort == "shape" and value.text in SHAPES)
    if form.sort == "colour":
        return bool(re.fullmatch(r"#(?:[0-9a-fA-F]{3}){1,2}", value.text))
    return form.sort == "text" or (form.sort == "symbol" and 1 <= len(value.text) <= 3)

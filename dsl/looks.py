"""The hints of `looks:` blocks, which tell a table how to draw things. They change no rule."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeGuard

from dsl import model, pictures
from dsl.diagnostics import Code, Diagnostic, Report, suggestion
from dsl.syntax import tree
from dsl.types import NUMBER, Domain, as_read, required, shape_of

Artwork = Mapping[str, Sequence[str]]
"""The names that the hints `shape`, `picture` and `size` may take. Only a table knows what it can draw."""


class Form(NamedTuple):
    """What a hint takes: from `fewest` to `most` values of one sort. A number goes from `smallest` to `largest`."""

    sort: str
    fewest: int
    most: int
    example: str
    subjects: str  # what it may be given to
    largest: int = 100
    smallest: int = 1


HINTS = {
    "colour": Form("colour", 1, 1, 'colour "#a63"', "resource member board kind var zone field"),
    "symbol": Form("symbol", 1, 1, 'symbol "▲"', "resource member var field"),
    "shape": Form("shape", 1, 1, "shape disc", "resource member var zone field"),
    "picture": Form("picture", 1, 1, "picture mill", "member var zone"),
    "tint": Form("field", 1, 1, "tint owner", "var"),
    "title": Form("text", 1, 1, 'title "Market"', "board kind var zone"),
    "says": Form("text", 1, 1, 'says "Draw a card"', "member"),
    "show": Form("figure", 0, 8, "show cost", "board kind member"),
    "captions": Form("caption", 1, 100, 'captions "I" "II"', "var member"),
    "marks": Form("caption", 2, 20, 'marks "★" bonus_spaces', "var"),
    "width": Form("number", 1, 1, "width 6", "board kind var zone", 12),
    "columns": Form("number", 1, 1, "columns 7", "board kind"),
    "place": Form("number", 2, 2, "place 1 2", "member"),
    "slots": Form("amount", 1, 1, "slots 5", "board kind zone"),
    "at": Form("panel", 1, 1, "at discards", "action"),
    "edges": Form("text", 0, 0, "edges", "board"),
    "supply": Form("text", 0, 0, "supply", "var"),
    "size": Form("size", 1, 1, "size mini", "kind enum board"),
    "copies": Form("amount", 1, 1, "copies 8", "kind enum board member", 1000, 0),
    "omit": Form("text", 0, 0, "omit", "resource member board kind var zone field"),
}
_NAMED = {
    "field": "var field",
    "figure": "var field measure",
    "amount": "field",
    "panel": "board var zone",
    "caption": "constant",
}
_WANTED = {
    "colour": "a colour is `#` and 3 or 6 hexadecimal digits, in quotes",
    "symbol": "a symbol is 1 to 3 characters, in quotes",
    "text": "this must be a text, in quotes",
    "caption": "a caption is a text in quotes, or the name of a `define`",
    "picture": "this must be the name of a picture, or the path of a file, in quotes",
    **dict.fromkeys(("field", "figure", "panel", "shape", "size"), "this must be a name"),
}

Looks = dict[str, dict[str, tuple[Any, ...]]]


class Named(str):
    """A hint's value that is a name, and not a text in quotes."""


def read_looks(rules: model.Rules) -> Looks:
    """By name, in the order first named, the values of each hint. A later hint wins."""
    looks: Looks = {}
    for look in _lines(rules.declarations):
        for hint in look.hints:
            values = tuple(_plain(value, hint) for value in hint.values)
            for subject in look.subjects:
                looks.setdefault(subject.text, {})[hint.name.text] = values
    return looks


def layers_of_words(rules: model.Rules) -> dict[tuple[str, str], int]:
    """By name and hint, how high in the stack of variants it lies, if it is all the author's words."""
    return {
        (subject.text, hint.name.text): rules.layers.get(look.span.file, 0)
        for look in _lines(rules.declarations)
        for hint in look.hints
        if hint.name.text in ("says", "captions") and all(isinstance(value, tree.Text) for value in hint.values)
        for subject in look.subjects
    }


def _plain(value: tree.Text | tree.Name | int, hint: tree.Hint) -> str | int:
    if isinstance(value, tree.Text) and hint.name.text == "picture":
        return pictures.path_of(value)
    return value if isinstance(value, int) else Named(value.text) if isinstance(value, tree.Name) else value.text


def is_constant(symbol: object) -> bool:
    """Whether it is a define that has one value for the whole game."""
    return isinstance(symbol, model.Define) and not (symbol.parameters or symbol.reads_state or symbol.uses_me)


def is_a_measure(symbol: object) -> TypeGuard[model.Define]:
    """Whether it is a define that gives a number for a space."""
    if not isinstance(symbol, model.Define) or symbol.uses_me or required(as_read(symbol.type)) is not NUMBER:
        return False
    return len(symbol.parameters) == 1 and bool(shape_of(symbol.parameters[0].type))


def worded(declarations: Iterable[tree.Declaration]) -> Iterator[str]:
    """The texts of hints that `labels` may translate, as they do messages."""
    hints = (hint for look in _lines(declarations) for hint in look.hints)
    worded_hints = (hint for hint in hints if hint.name.text in ("title", "says", "captions"))
    return (value.text for hint in worded_hints for value in hint.values if isinstance(value, tree.Text))


def check_looks(rules: model.Rules, artwork: Artwork, report: Report) -> None:
    natures = _natures(rules)
    top = rules.span.file
    is_variant = bool(re.search(r"^variant\s", rules.texts.files.get(top, ""), re.MULTILINE))
    for look in _lines(rules.declarations):
        report.extend(filter(None, (_problem(hint, artwork) for hint in look.hints)))
        # A variant may have taken away what the layers under it draw.
        if not is_variant or look.span.file == top:
            report.extend(_misnamed(look, natures, artwork))


def _lines(declarations: Iterable[tree.Declaration]) -> Iterator[tree.Look]:
    return (look for node in declarations if isinstance(node, tree.Looks) for look in node.looks)


def _natures(rules: model.Rules) -> dict[str, set[str]]:
    """What each name stands for. It may be several things, such as a resource and a field."""
    natures: dict[str, set[str]] = {}
    fields = [field for domain in (rules.player, *rules.domains) for field in domain.fields.items()]
    for name, symbol in [*rules.values.items(), *fields, *((routine.name, routine) for routine in rules.all_routines)]:
        natures.setdefault(name, set()).add(_nature(symbol))
    return natures


def _nature(symbol: object) -> str:
    match symbol:
        case model.Resource():
            return "resource"
        case model.Member() | model.Copies():
            return "member"
        case model.Storage():
            return "zone" if symbol.is_zone else "var"
        case model.Field():
            return "field"
        case Domain() | model.Routine():
            return symbol.word
        case model.Define() if is_constant(symbol):
            return "constant"
    return "measure" if is_a_measure(symbol) else "other"


def _misnamed(look: tree.Look, natures: dict[str, set[str]], artwork: Artwork) -> Iterator[Diagnostic]:
    """A hint that could do nothing is a fault: it would otherwise fail in silence."""
    hints = [(hint, HINTS[hint.name.text]) for hint in look.hints if not _problem(hint, artwork)]
    named = [
        (value, f"`{hint.name.text}` names", _NAMED[form.sort])
        for hint, form in hints
        for value in hint.values
        if isinstance(value, tree.Name) and form.sort in _NAMED
    ]
    for name in [*look.subjects, *(name for name, _, _ in named)]:
        if name.text not in natures:
            near = suggestion(name.text, natures) or "name a resource, board, kind, member, var, zone or action"
            yield Diagnostic(name.span, Code.UNKNOWN_NAME, f"unknown name `{name.text}`", near)
    given = [(name, f"`{hint.name.text}` is for", form.subjects) for name in look.subjects for hint, form in hints]
    for name, claim, wanted in [*given, *named]:
        if name.text in natures and natures[name.text].isdisjoint(wanted.split()):
            sorts = ", ".join(wanted.split()).replace(f", {wanted.split()[-1]}", f" or {wanted.split()[-1]}")
            sorts = sorts.replace("measure", "define that gives a number for a space")
            message = f"{claim} {'an' if sorts == 'action' else 'a'} {sorts}, and `{name.text}` is not one"
            yield Diagnostic(name.span, Code.TYPE, message, "take the hint away, or give it another name")


def _problem(hint: tree.Hint, artwork: Artwork) -> Diagnostic | None:
    name = hint.name.text
    if (form := HINTS.get(name)) is None:
        near = suggestion(name, HINTS, "the hints are")
        return Diagnostic(hint.name.span, Code.UNKNOWN_NAME, f"unknown hint `{name}`", near)
    example = f"for example, `{form.example}`"
    if not form.fewest <= len(hint.values) <= form.most:
        amount = "many" if len(hint.values) > form.most else "few"
        return Diagnostic(hint.span, Code.ARGUMENTS, f"`{name}` has too {amount} values", example)
    for value in hint.values:
        if not _fits(value, form, artwork):
            wanted = _WANTED.get(form.sort, f"`{name}` takes a number from {form.smallest} to {form.largest}")
            if isinstance(value, tree.Name) and form.sort in artwork:
                near = suggestion(value.text, artwork[form.sort], f"the {form.sort}s are")
                return Diagnostic(value.span, Code.UNKNOWN_NAME, f"unknown {form.sort} `{value.text}`", near)
            return Diagnostic(hint.span if isinstance(value, int) else value.span, Code.TYPE, wanted, example)
    return None


def _fits(value: tree.Text | tree.Name | int, form: Form, artwork: Artwork) -> bool:
    if isinstance(value, int):
        return form.sort in ("number", "amount") and form.smallest <= value <= form.largest
    if isinstance(value, tree.Name):
        return form.sort in _NAMED or value.text in artwork.get(form.sort, ())
    if form.sort == "colour":
        return bool(re.fullmatch(r"#(?:[0-9a-fA-F]{3}){1,2}", value.text))
    return form.sort in ("text", "caption", "picture") or (form.sort == "symbol" and 1 <= len(value.text) <= 3)

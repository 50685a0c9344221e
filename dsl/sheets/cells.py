"""Parse the text of a cell with the grammar of rule files. Every span then names the cell and a place in it."""

import functools
from dataclasses import replace
from typing import Any, Literal

from dsl.diagnostics import Code, Diagnostic, Faulty, Report, fault
from dsl.sheets import numbers
from dsl.sheets.titles import Part
from dsl.source import Span, Texts
from dsl.spellings import Spellings
from dsl.syntax import tree
from dsl.syntax.forms import STEPS
from dsl.syntax.lines import chunks
from dsl.syntax.parser import parse_expression, parse_rules
from dsl.syntax.phrases import Phrases

Form = Literal["value", "steps", "parts"]

# A spreadsheet writes a flag in the language of its menus.
_FLAGS = dict.fromkeys("yes true oui vrai wahr verdadero vero waar 1".split(), "yes")
_FLAGS |= dict.fromkeys("no false non faux falsch falso onwaar 0".split(), "no")
_NO_VALUE = ("n/a", "n.a.", "?", "tbd")
_CONTENTS = {
    "number": "a whole number, such as `2`, with no unit",
    "flag": "`yes` or `no`",
    "shape": 'a picture, row by row, such as `["X.", "XX"]`',
    "bundle": "amounts, such as `1 wood + 2 stone`",
    "effect": "steps in the language, such as `gain 2 wood`; put prose in a column of notes",
}


def type_name(part: Part) -> str | None:
    return part.type.written.text if isinstance(part.type.written, tree.Name) else None


def in_the_language(text: str, part: Part | None, at: Span) -> str:
    """A number or a flag as a spreadsheet writes it, as the language does."""
    if part and type_name(part) == "flag" and text.casefold() in _FLAGS:
        return _FLAGS[text.casefold()]
    if part and type_name(part) == "bundle" and text == "0":
        return "nothing"
    if part and text.casefold() in _NO_VALUE:
        raise fault(at, Code.SHEET, f"`{text}` is not a value", "to keep the default, leave the cell empty")
    if whole := numbers.whole(text):
        return whole
    if numbers.is_another_number(text):
        hint = "write it with digits alone: no decimals, and no mark between thousands"
        raise fault(at, Code.SHEET, f"`{text[:40]}` is not a plain whole number", hint)
    if text.startswith("="):
        raise fault(at, Code.SHEET, "this formula has no stored value", "type the value, without `=`")
    return text


def field_from(
    text: str, part: Part, at: Span, spellings: Spellings | None = None
) -> tree.FieldValue | tree.FieldBlock:
    """With `spellings`, the cell may write labels for names."""
    try:
        return _field_from(text, part, at, spellings)
    except Faulty as error:
        contents = _CONTENTS.get(type_name(part) or "")
        first, *others = error.diagnostics
        # Whoever fills in a sheet may never have seen the language.
        is_far = type_name(part) != "effect" or text.split()[0] not in STEPS
        if contents and first.code is Code.SYNTAX and is_far and "\n" not in text and not _is_mended(first):
            first = replace(first, hint=f"the column `{part.name.text}` holds {contents}")
        raise Faulty(first, *others) from None


def _is_mended(found: Diagnostic) -> bool:
    return (found.hint or "").startswith(("write `", "did you mean"))


def _field_from(text: str, part: Part, at: Span, spellings: Spellings | None) -> tree.FieldValue | tree.FieldBlock:
    name = tree.Name(span=at, text=part.name.text)
    local = tuple(parameter.name.text for parameter in part.parameters) if isinstance(part, tree.Field) else ()
    if not isinstance(part, tree.Field) or type_name(part) != "effect":
        likely = spellings.members.get(type_name(part) or "", ()) if spellings else ()
        # A whole label may hold any sign.
        is_a_label = spellings and not spellings.is_a_name(text) and spellings.is_a_label(text, likely)
        value = tree.Name(span=at, text=text) if is_a_label else parsed(text, "value", at, spellings, local)
        field = tree.FieldValue(span=at, name=name, value=value)
        return spellings.with_names(field, local, likely) if spellings else field
    steps: tree.Routine = parsed(text, "steps", at, spellings, local)
    block = tree.FieldBlock(span=at, name=name, names=(), body=steps.body)
    body = (spellings.with_names(block, local) if spellings else block).body
    # An effect knows its parameters by the names that the kind gives them.
    names = [tree.Name(span=at, text=parameter) for parameter in local]
    while names and names[-1].text not in _names_in(body):
        names.pop()
    return tree.FieldBlock(span=at, name=name, names=tuple(names), body=body, description=steps.description)


def _names_in(body: tree.Block) -> set[str]:
    return {node.text for statement in body for node in statement.walk() if isinstance(node, tree.Name)}


def parts_from(text: str, at: Span, spellings: Spellings | None) -> list[Any]:
    """What may stand under a member in a rule file: the lines of a description, and then its parts."""
    member: tree.Member = parsed(text, "parts", at, spellings)
    return [*member.description, *(spellings.with_names(part) if spellings else part for part in member.parts)]


def parsed(text: str, form: Form, at: Span, spellings: Spellings | None = None, local: tuple[str, ...] = ()) -> Any:
    """An expression, a routine with these steps, or a member with these parts. `local` are more names in sight."""
    shift = int(form != "value")
    try:
        return _moved(_parse(text, form, spellings and spellings.phrases, local), at, shift)
    except Faulty as error:
        raise Faulty(*(replace(d, span=_moved(d.span, at, shift), excerpt="") for d in error.diagnostics)) from None


@functools.lru_cache(maxsize=1024)
def _parse(text: str, form: Form, phrases: Phrases | None, local: tuple[str, ...]) -> Any:
    join = functools.partial(phrases.join, local=local) if phrases else None
    if form == "value":
        return parse_expression(text, "", join)
    # Indented, no line of the cell can open a declaration of its own.
    opening = "setup:" if form == "steps" else "_ _:"
    report = Report(Texts())
    node = parse_rules("\n ".join([opening, *text.split("\n")]), "", report, join).declarations[0]
    report.stop_on_errors()
    assert isinstance(node, tree.Routine | tree.Member)
    return node


def _moved(value: Any, cell: Span, shift: int) -> Any:
    """`shift` is the number of lines above the cell's text, and of spaces before each of its lines."""
    if isinstance(value, Span):
        inside = tuple(max(1, number - shift) for number in value.stretch)
        return Span(cell.file, cell.line, cell.column, cell.end_line, cell.end_column, cell.tab, inside)
    if isinstance(value, tree.Node):
        return value.updated({key: _moved(item, cell, shift) for key, item in value.__dict__.items()})
    return tuple(_moved(item, cell, shift) for item in value) if isinstance(value, tuple) else value


@functools.lru_cache(maxsize=1024)
def words(text: str) -> str:
    """A cell without its comments and spacing, for the fingerprint. Empty if it says nothing."""
    lines = (line for chunk in chunks(text, "", []) for line in chunk.lines)
    return " ".join(token.value or token.type for line in lines for token in line)

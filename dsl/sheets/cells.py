"""Parse the text of a cell with the grammar of rule files. Every span then names the cell and a place in it."""

import functools
import re
from dataclasses import replace
from decimal import Decimal
from typing import Any, Literal

from dsl.diagnostics import Code, Diagnostic, Faulty, Report, fault
from dsl.sheets.header import Part
from dsl.source import Span, Texts
from dsl.syntax import tree
from dsl.syntax.forms import STEPS
from dsl.syntax.lines import chunks
from dsl.syntax.parser import parse_expression, parse_rules

Form = Literal["value", "steps", "parts"]

# A spreadsheet writes a flag in the language of its menus.
_FLAGS = dict.fromkeys("yes true oui vrai wahr verdadero vero waar 1".split(), "yes")
_FLAGS |= dict.fromkeys("no false non faux falsch falso onwaar 0".split(), "no")
_NO_VALUE = ("n/a", "n.a.", "?", "tbd")
_CONTENTS = {
    "number": "a whole number, such as `2`, with no unit",
    "flag": "`yes` or `no`",
    "bundle": "amounts, such as `1 wood + 2 stone`",
    "effect": "steps in the language, such as `gain 2 wood`; put prose in a column of notes",
}
# Three zeros may be thousands.
_WHOLE = re.compile(r"(?:\+|([-\u2212]))?([0-9]+)(?:[.,](?:0{1,2}|0{4,}))?")
_OTHER_NUMBER = re.compile(r"[-+\u2212]?[0-9]*(?:[.,'\u2019 \xa0\u202f][0-9]+)+%?|[0-9]+%")
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,][0-9]{1,20})?[eE][-+]?[0-9]{1,3}")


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
    if whole := _WHOLE.fullmatch(text):
        return f"-{whole[2]}" if whole[1] else whole[2]
    if _SCIENTIFIC.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        # In 1.23E+09, the last digits are lost.
        if number == int(number) and int(number.as_tuple().exponent) <= 0:
            return str(int(number))
    if _SCIENTIFIC.fullmatch(text) or _OTHER_NUMBER.fullmatch(text):
        hint = "write it with digits alone: no decimals, and no mark between thousands"
        raise fault(at, Code.SHEET, f"`{text[:40]}` is not a plain whole number", hint)
    if text.startswith("="):
        raise fault(at, Code.SHEET, "this formula has no stored value", "type the value, without `=`")
    return text


def field_from(text: str, part: Part, at: Span) -> tree.FieldValue | tree.FieldBlock:
    try:
        return _field_from(text, part, at)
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


def _field_from(text: str, part: Part, at: Span) -> tree.FieldValue | tree.FieldBlock:
    name = tree.Name(span=at, text=part.name.text)
    if not isinstance(part, tree.Field) or type_name(part) != "effect":
        return tree.FieldValue(span=at, name=name, value=parsed(text, "value", at))
    body: tree.Block = parsed(text, "steps", at)
    # An effect knows its parameters by the names that the kind gives them.
    names = [tree.Name(span=at, text=parameter.name.text) for parameter in part.parameters]
    while names and names[-1].text not in _names_in(body):
        names.pop()
    return tree.FieldBlock(span=at, name=name, names=tuple(names), body=body)


def _names_in(body: tree.Block) -> set[str]:
    return {node.text for statement in body for node in statement.walk() if isinstance(node, tree.Name)}


def parsed(text: str, form: Form, at: Span) -> Any:
    """An expression, a block of statements, or the parts of a member."""
    shift = int(form != "value")
    try:
        return _moved(_parse(text, form), at, shift)
    except Faulty as error:
        raise Faulty(*(replace(d, span=_moved(d.span, at, shift), excerpt="") for d in error.diagnostics)) from None


@functools.lru_cache(maxsize=1024)
def _parse(text: str, form: Form) -> Any:
    if form == "value":
        return parse_expression(text, "")
    # Indented, no line of the cell can open a declaration of its own.
    opening = "setup:" if form == "steps" else "some member:"
    report = Report(Texts())
    node = parse_rules("\n ".join([opening, *text.split("\n")]), "", report).declarations[0]
    report.stop_on_errors()
    assert isinstance(node, tree.Routine | tree.Member)
    return node.body if isinstance(node, tree.Routine) else node.parts


def _moved(value: Any, cell: Span, shift: int) -> Any:
    """`shift` is the number of lines above the cell's text, and of spaces before each of its lines."""
    if isinstance(value, Span):
        inside = tuple(max(1, number - shift) for number in value.stretch)
        return Span(cell.file, cell.line, cell.column, cell.end_line, cell.end_column, cell.tab, inside)
    if isinstance(value, tree.Node):
        return value.model_copy(update={key: _moved(item, cell, shift) for key, item in value.__dict__.items()})
    return tuple(_moved(item, cell, shift) for item in value) if isinstance(value, tuple) else value


@functools.lru_cache(maxsize=1024)
def words(text: str) -> str:
    """A cell without its comments and spacing, for the fingerprint. Empty if it says nothing."""
    lines = (line for chunk in chunks(text, "", []) for line in chunk.lines)
    return " ".join(token.value or token.type for line in lines for token in line)

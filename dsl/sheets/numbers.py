"""Numbers as a spreadsheet writes them, and what only looks like one."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal

from dsl.diagnostics import Code, Diagnostic, fault
from dsl.source import Span, without_accents

DATE = (
    "this cell holds a date or a time",
    "type the number that you mean; a spreadsheet takes `1-2` or `3/10` for a date",
)

# Three zeros may be thousands.
_WHOLE = re.compile(r"(?:\+|([-\u2212]))?([0-9]+)(?:[.,](?:0{1,2}|0{4,}))?")
_OTHER_NUMBER = re.compile(r"[-+\u2212]?[0-9]*(?:[.,'\u2019 \xa0\u202f][0-9]+)+%?|[0-9]+%")
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,][0-9]{1,20})?[eE][-+]?[0-9]{1,3}")
_TIME = r"\d{1,2}:\d\d(?::\d\d)?"
_DATE = re.compile(rf"(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d|\d{{4}}))(?:[ T]{_TIME}.*)?|{_TIME}")
_MONTHS = """january february march april may june july august september october november december janvier fevrier mars
    avril mai juin juillet aout septembre octobre novembre decembre""".split()
_DATE_IN_WORDS = re.compile(r"\d\d?[-/]([a-z]{3,9})\.?(?:[-/]\d{2,4})?|([a-z]{3,9})\.?[-/]\d{2,4}")
_PAIR = re.compile(r"(\d{1,10}) ?([-/]) ?(\d{1,10})((?:[-/]\d+)*)(?: \w+)?")
_BRACKETED = re.compile(r"\( ?(\d{1,10}) ?\)")


def whole(text: str) -> str | None:
    """As the language writes it; None if it is not surely a whole number."""
    if found := _WHOLE.fullmatch(text):
        return f"-{found[2]}" if found[1] else found[2]
    if _SCIENTIFIC.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        # In 1.23E+09, the last digits are lost.
        if number == int(number) and int(number.as_tuple().exponent) <= 0:
            return str(int(number))
    return None


def is_another_number(text: str) -> bool:
    return bool(_SCIENTIFIC.fullmatch(text) or _OTHER_NUMBER.fullmatch(text))


def doubts(text: str, at: Span, is_a_name: Callable[[str], bool]) -> Iterator[Diagnostic]:
    """Warn of what is valid arithmetic, but means something else in a spreadsheet. Raises `Faulty` for a date."""
    in_words = _DATE_IN_WORDS.fullmatch(without_accents(text.lower())) if len(text) < 30 else None
    month = (in_words[1] or in_words[2]) if in_words else ""
    is_a_month = month and any(name.startswith(month) for name in _MONTHS)
    if _DATE.fullmatch(text) or (is_a_month and not any(map(is_a_name, re.findall(r"[^\W\d]\w*", text)))):
        raise fault(at, Code.SHEET, *DATE)
    if found := _BRACKETED.fullmatch(text):
        message = f"`{text}` is read as {int(found[1])}, but brackets often mark a negative number"
        yield Diagnostic(at, Code.DOUBTFUL_CELL, message, f"write `-{found[1]}` or `{found[1]}`")
    elif (found := _PAIR.fullmatch(text)) and not found[4] and (found[2] == "-" or int(found[3])):
        left, right = int(found[1]), int(found[3])
        read, often = (left - right, "a range") if found[2] == "-" else (left // right, "a fraction")
        how = "a subtraction" if found[2] == "-" else "a division, rounded down"
        message = f"`{found[0][: found.end(3)]}` is read as {read}, by {how}, but looks like {often} or a date"
        yield Diagnostic(at, Code.DOUBTFUL_CELL, message, "write the one whole number that you mean")
    elif found and found[4]:
        message = f"`{text[:40]}` is read as arithmetic, but looks like a list of numbers or a date"
        yield Diagnostic(at, Code.DOUBTFUL_CELL, message, "write the one whole number that you mean")

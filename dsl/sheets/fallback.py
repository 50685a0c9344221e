"""The first release passed over any column whose title was not a name, so such a column may hold anything.

A game that loaded then must still load. If reading such a column now gives an error, it stays unread, with a warning.
"""

from collections.abc import Iterator, Mapping, Sequence

from dsl.diagnostics import Code, Diagnostic
from dsl.source import Span


def columns_to_pass_over(errors: Sequence[Diagnostic], titles: Mapping[Span, bool]) -> Iterator[dict[Span, Diagnostic]]:
    """Ever larger sets of these titles, each with its warning. `titles` tells those that count copies."""
    errors = [found for found in errors if found.severity == "error"]
    own = {title: next((e for e in errors if _is_under(title, e.span)), None) for title in titles}
    faulty = {title: _warning(title, error) for title, error in own.items() if error}
    # Copies make a member's name stand for several, which can break any rule that names it.
    elsewhere = next((e for e in errors if not any(_is_under(title, e.span) for title in titles)), errors[0])
    counting = {title: _warning(title, elsewhere) for title, counts in titles.items() if counts} | faulty
    every = {title: _warning(title, elsewhere) for title in titles} | faulty
    yield from {len(chosen): chosen for chosen in (faulty, counting, every) if chosen}.values()


def _is_under(title: Span, at: Span) -> bool:
    return bool(at.in_cell) and (at.file, at.tab, at.column) == (title.file, title.tab, title.column)


def _warning(title: Span, error: Diagnostic) -> Diagnostic:
    place = f"in cell {error.span.cell}" if _is_under(title, error.span) else f"at {error.span}"
    notes = (f"the error is {place}: {error.message}", *([f"its hint is: {error.hint}"] if error.hint else []))
    hint = "mend that, or put `#` before the title to mark the column as notes"
    return Diagnostic(title, Code.UNREAD_COLUMN, "this column is not read, as reading it gives an error", hint, notes)

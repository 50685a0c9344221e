"""The first release passed over any column whose title was not a name, so such a column may hold anything.

A game that loaded then must still load. If reading such a column now gives an error, it stays unread, with a warning.
"""

from collections.abc import Iterator, Mapping, Sequence

from dsl.diagnostics import Code, Diagnostic, listing
from dsl.source import Span


def columns_to_pass_over(errors: Sequence[Diagnostic], titles: Mapping[Span, bool]) -> Iterator[dict[Span, Diagnostic]]:
    """Which of these columns to try without: the faulty ones, then also those that count copies, then all.

    Each comes with its warning. In `titles`, a column that counts copies is true.
    """
    errors = [found for found in errors if found.severity == "error"]
    own = {title: [error for error in errors if _is_under(title, error.span)] for title in titles}
    faulty = {title: _warning(title, *found) for title, found in own.items() if found}
    # Copies make a member's name stand for several, which can break any rule that names it.
    elsewhere = next((e for e in errors if not any(_is_under(title, e.span) for title in titles)), errors[0])
    counting = {title: _warning(title, elsewhere) for title, counts in titles.items() if counts} | faulty
    every = {title: _warning(title, elsewhere) for title in titles} | faulty
    yield from {len(chosen): chosen for chosen in (faulty, counting, every) if chosen}.values()


def _is_under(title: Span, at: Span) -> bool:
    return bool(at.in_cell) and (at.file, at.tab, at.column) == (title.file, title.tab, title.column)


def _warning(title: Span, first: Diagnostic, *others: Diagnostic) -> Diagnostic:
    place = f"in cell {first.span.cell}" if _is_under(title, first.span) else f"at {first.span}"
    notes = (
        f"the error is {place}: {first.message}",
        *([f"its hint is: {first.hint}"] if first.hint else []),
        *([f"there are more in {listing([*dict.fromkeys(e.span.cell for e in others)])}"] if others else []),
    )
    hint = "mend that, or put `#` before the title to mark the column as notes"
    return Diagnostic(
        title, Code.UNREAD_COLUMN, "none of this column is read, as reading it gives an error", hint, notes
    )

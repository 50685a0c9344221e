"""A player aid as one HTML file, with no script and nothing to fetch."""

import html
import re
from collections.abc import Iterator
from importlib import resources
from itertools import groupby

from bailli.documents.aid.document import MARK, Aid, Entry, Item, MemberTable, Section
from dsl.source import printable

_LONGEST_UNBROKEN = 24  # letters
_MOST_UNBROKEN_ROWS = 10


def as_html(aid: Aid) -> str:
    style = resources.files(__package__).joinpath("aid.css").read_text(encoding="utf-8")
    lines = [
        "<!doctype html>",
        f'<html lang="{_text(aid.language)}"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_text(aid.title)}</title><style>\n{style}</style></head><body>",
        f"<header><h1>{_text(aid.title)}</h1><p>{_text(aid.subtitle)}</p></header>",
        *([f'<p class="changes">{_text(aid.changes)}</p>'] if aid.changes else []),
        '<div class="columns">',
        *(line for section in aid.sections if not section.is_wide for line in _section(section)),
        "</div>",
        *(line for section in aid.sections if section.is_wide for line in _section(section)),
        f'<p class="note closing">{_text(" ".join(aid.notes))}</p>',
        "</body></html>",
    ]
    return "\n".join(lines) + "\n"


def _text(text: str, changed: bool = False) -> str:
    # A line must not break after a number, nor at the spaces that French puts beside some signs.
    safe = re.sub(
        r"(?<=«) | (?=[:;»])|(?<=\b\d) (?=\w)|(?<=\b\d\.) ", "\N{NO-BREAK SPACE}", html.escape(printable(text))
    )
    return f"<mark>{MARK} {safe}</mark>" if changed else safe


def _section(section: Section) -> Iterator[str]:
    yield f"<section><h2>{_text(section.title)}</h2>"

    def shares_a_row(block: Entry | MemberTable) -> bool:
        return isinstance(block, MemberTable) and (not block.is_wide if section.is_wide else not block.has_headings)

    for is_small, blocks in groupby(section.blocks, key=shares_a_row):
        yield from ['<div class="small-tables">'] * is_small
        for block in blocks:
            yield from _entry(block) if isinstance(block, Entry) else _table(block)
        yield from ["</div>"] * is_small
    yield "</section>"


def _entry(entry: Entry) -> Iterator[str]:
    if entry.is_minor:
        yield f'<p class="minor"><b>{_text(entry.title, entry.changed)}</b> — {_text(entry.items[0].text)}</p>'
        return
    if entry.title or entry.changed:
        yield f"<h3>{_text(entry.title, entry.changed)}</h3>"
    yield from _items(entry.items, is_choice=False)


def _items(items: list[Item], *, is_choice: bool) -> Iterator[str]:
    yield '<ul class="choice">' if is_choice else "<ul>"
    for item in items:
        if item.parts:
            yield f'<li><span class="heading">{_text(item.text, item.changed)}</span>'
            yield from _items(item.parts, is_choice=item.is_choice)
            yield "</li>"
        else:
            yield f"<li>{_text(item.text, item.changed)}</li>"
    yield "</ul>"


def _table(table: MemberTable) -> Iterator[str]:
    title = _text(table.title, table.changed)
    if table.has_headings:
        headings = "".join(f'<th class="short">{_text(column)}</th>' for column in table.columns[1:])
        look = ' class="whole"' if len(table.rows) <= _MOST_UNBROKEN_ROWS else ""
        yield f'<table{look}><thead><tr><th class="title">{title}</th>{headings}</tr></thead><tbody>'
    else:
        yield f'<table class="steps"><caption>{title}</caption><tbody>'
    for row in table.rows:
        yield "<tr>"
        for index, column in enumerate(table.columns):
            tag, text = "td" if index else "th", row.cells[column]
            look = ' class="short"' if len(text) <= _LONGEST_UNBROKEN else ""
            yield f"<{tag}{look}>{_text(text, column in row.changed)}</{tag}>"
        yield "</tr>"
    yield "</tbody></table>"
    if table.notes:
        yield f'<p class="note">{_text(" ".join(table.notes))}</p>'

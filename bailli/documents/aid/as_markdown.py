"""A player aid as Markdown."""

import re
from collections.abc import Iterator

from bailli.documents.aid.document import MARK, Aid, Entry, Item, MemberTable
from dsl.source import printable

# The second line is what opens a list, and the third what a reader would turn into a link.
_MARKUP = re.compile(
    r"[\\`*_\[\]<>|#&~$!]"
    r"|^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)]"
    r"|:(?=//)|(?<=www)\.|@"
)


def as_markdown(aid: Aid) -> str:
    paragraphs = [f"# {_text(aid.title)}", _text(aid.subtitle), _text(aid.changes)]
    for section in aid.sections:
        paragraphs.append(f"## {_text(section.title)}")
        for block in section.blocks:
            paragraphs += _entry(block) if isinstance(block, Entry) else _table(block)
    return "\n\n".join(filter(None, [*paragraphs, "---", *map(_text, aid.notes)])) + "\n"


def _text(text: str, changed: bool = False) -> str:
    safe = _MARKUP.sub(r"\\\g<0>", printable(text).strip())
    return f"{MARK} {safe}".rstrip() if changed else safe


def _entry(entry: Entry) -> Iterator[str]:
    title = _text(entry.title, entry.changed)
    if entry.is_minor:
        yield f"**{title}** — {_text(entry.items[0].text)}"
    else:
        yield f"### {title}" if title else ""
        yield "\n".join(_items(entry.items, ""))


def _items(items: list[Item], indent: str) -> Iterator[str]:
    for item in items:
        yield f"{indent}- {_text(item.text, item.changed)}"
        yield from _items(item.parts, indent + "  ")


def _table(table: MemberTable) -> Iterator[str]:
    yield f"### {_text(table.title, table.changed)}"
    lines = [[_text(column) for column in table.columns], ["---"] * len(table.columns)]
    for row in table.rows:
        lines.append([_text(row.cells[column], column in row.changed) for column in table.columns])
    yield "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    yield from map(_text, table.notes)

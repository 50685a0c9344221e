"""A player aid as Markdown."""

import base64
import re
from collections.abc import Iterator

from bailli.core import templates
from bailli.documents.aid.document import MARK, Aid, Entry, Item, MemberTable, Picture
from bailli.text.code import CODE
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
        paragraphs += [_image(section.picture)] if section.picture else []
    return "\n\n".join(filter(None, [*paragraphs, "---", *map(_text, aid.notes)])) + "\n"


def _image(picture: Picture) -> str:
    """Inside the file itself, so that there is only one to send."""
    svg = templates.render(__package__, "picture.svg.jinja", picture=picture)
    return f"![{_text(picture.caption)}](data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()})"


def _text(text: str, changed: bool = False) -> str:
    parts = CODE.split(printable(text).strip())
    safe = "".join(_code(part) if n % 2 else _MARKUP.sub(r"\\\g<0>", part) for n, part in enumerate(parts))
    return f"{MARK} {safe}".rstrip() if changed else safe


def _code(text: str) -> str:
    """No rule has a backtick or a bar, but a label may imitate the marks of one."""
    return f"`{re.sub('[`|]', ' ', text)}`"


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

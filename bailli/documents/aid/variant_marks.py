"""Mark where a variant's aid differs from that of the game under it."""

from bailli.documents.aid.document import MARK, Aid, Entry, Item, MemberTable, Row
from bailli.text.vocabulary import Vocabulary


def mark_changes(aid: Aid, base: Aid, words: Vocabulary) -> None:
    before = {block.key: block for section in base.sections for block in section.blocks}
    gone: list[str] = []
    for block in (block for section in aid.sections for block in section.blocks):
        old = before.pop(block.key, None)
        if isinstance(block, Entry):
            if isinstance(old, Entry) and old.title == block.title:
                is_reordered = _mark_items(block.items, old.items, words)
                block.changed = is_reordered or (block.is_minor and block.items[0].changed)
            else:
                block.changed = True
        elif isinstance(old, MemberTable):
            gone += _mark_rows(block, old, words)
        else:
            block.changed = True
    gone += [block.title for block in before.values() if block.title]
    aid.changes = words("{} marks what differs from {}.", MARK, base.title)
    if gone:
        aid.changes += " " + words("No longer here in that form: {}.", " • ".join(gone))


def _mark_items(items: list[Item], before: list[Item], words: Vocabulary) -> bool:
    """Gives whether the lines that stay have changed places. A line that only went is told as gone."""
    waiting, kept = list(before), []
    for item in items:
        old = next((old for old in waiting if old.text.rstrip(" :") == item.text.rstrip(" :")), None)
        item.changed = old is None
        if old:
            waiting.remove(old)
            kept.append(old)
            item.changed = _mark_items(item.parts, old.parts, words)
    fresh = [item for item in items if all(item.text.rstrip(" :") != old.text.rstrip(" :") for old in kept)]
    if len(fresh) == len(waiting):
        for item, old in zip(fresh, waiting, strict=True):
            if old.parts:
                _mark_items(item.parts, old.parts, words)
    elif len(fresh) < len(waiting):
        items += [Item(words("No longer: {}", old.text.rstrip(" :")), changed=True) for old in waiting]
    return kept != [old for old in before if old in kept]


def _mark_rows(table: MemberTable, old: MemberTable, words: Vocabulary) -> list[str]:
    """Gives the names of the rows that went."""
    before = {row.key: row for row in old.rows}
    order = [row.key for row in table.rows if row.key in before]
    table.changed = order != [key for key in before if key in set(order)]
    for row in table.rows:
        if was := before.pop(row.key, None):
            _mark_cells(row, was, table.columns, words)
        else:
            row.changed = {column for column in table.columns if row.cells[column]}
    return [f"{old.title}, {row.cells[old.columns[0]]}" for row in before.values()]


def _mark_cells(row: Row, was: Row, columns: list[str], words: Vocabulary) -> None:
    now, before = row.facts or row.cells, was.facts or was.cells
    if next(iter(row.cells.values())) != next(iter(was.cells.values())):
        row.changed.add(columns[0])
    for title in (title for title in {**before, **now} if now.get(title) != before.get(title)):
        column = title if title in columns else columns[-1]
        row.changed.add(column)
        if title not in now:
            gone = words("No longer: {}", f"{title} ({before[title]})")
            row.cells[column] = " • ".join(filter(None, [row.cells[column], gone]))

"""Mark where a variant's aid differs from that of the game under it."""

from bailli.aid.document import MARK, Aid, Entry, Item, Table
from bailli.describing.vocabulary import Vocabulary


def mark_changes(aid: Aid, base: Aid, words: Vocabulary) -> None:
    before = {block.key: block for section in base.sections for block in section.blocks}
    gone: list[str] = []
    for block in (block for section in aid.sections for block in section.blocks):
        old = before.pop(block.key, None)
        if isinstance(block, Entry):
            block.changed = _mark_items(block.items, old.items if isinstance(old, Entry) else [])
            block.changed |= old is None or old.title != block.title
            block.changed &= bool(block.title) or not any(item.changed for item in block.items)
        elif isinstance(old, Table):
            gone += _mark_rows(block, old)
        else:
            block.changed = True
    gone += [block.title for block in before.values() if block.title]
    aid.changes = words("{} marks what differs from {}.", MARK, base.title)
    if gone:
        aid.changes += " " + words("No longer here in that form: {}.", " • ".join(gone))


def _mark_items(items: list[Item], before: list[Item]) -> bool:
    """Whether anything differs, a lost line or the order included."""
    differs = [item.text for item in items] != [item.text for item in before]
    waiting = list(before)
    for item in items:
        old = next((old for old in waiting if old.text == item.text), None)
        item.changed = old is None
        if old:
            waiting.remove(old)
            differs |= _mark_items(item.parts, old.parts)
    return differs


def _mark_rows(table: Table, old: Table) -> list[str]:
    """Gives the names of the rows that went."""
    before = {row.key: row for row in old.rows}
    order = [row.key for row in table.rows if row.key in before]
    table.changed = table.notes != old.notes or order != [key for key in before if key in set(order)]
    for row in table.rows:
        was = before.pop(row.key, None)
        row.changed = {column for column, text in row.cells.items() if not was or was.cells.get(column, "") != text}
        if was and was.group != row.group:
            row.changed.add(table.columns[0])
    return [f"{old.title}, {row.cells[old.columns[0]]}" for row in before.values()]

"""Mark where a variant's aid differs from that of the game under it, or keep only that."""

from collections.abc import Iterator
from dataclasses import replace

from bailli.documents.aid.document import MARK, Aid, Entry, Item, MemberTable, Row, Section
from bailli.text.vocabulary import Vocabulary

Block = Entry | MemberTable


def mark_changes(aid: Aid, base: Aid, words: Vocabulary) -> list[str]:
    """Gives what has gone: each line that is now nowhere in the aid, under the title of its entry."""
    before = {block.key: block for section in base.sections for block in section.blocks}
    blocks = [block for section in aid.sections for block in section.blocks]
    kept = {_plain(text) for block in blocks for text in (block.title, *_lines(block))}
    # Lines that have only moved to an entry of their own are no change.
    said = {_plain(text) for block in before.values() if isinstance(block, Entry) for text in _lines(block)}
    gone: list[str] = []
    for block in blocks:
        old = before.pop(block.key, None)
        if isinstance(block, Entry) and isinstance(old, Entry) and old.title == block.title:
            lost: list[Item] = []
            is_reordered = _mark_items(block.items, old.items, lost)
            block.changed = is_reordered or (block.is_minor and block.items[0].changed)
            gone += (_under(old, item.text, words) for item in lost if _plain(item.text) not in kept)
        elif isinstance(block, MemberTable) and isinstance(old, MemberTable):
            gone += (_under(old, text, words) for text in _mark_rows(block, old, words))
        else:
            block.changed = not (isinstance(block, Entry) and said >= {*map(_plain, (block.title, *_lines(block)))})
    aid.changes = words("{} marks what differs from {}.", MARK, base.title)
    return gone + [
        block.title for block in before.values() if block.title and not kept >= {*map(_plain, _lines(block))}
    ]


def only_changes(aid: Aid, gone: list[str], base: Aid, words: Vocabulary) -> Aid:
    sections = [replace(each, blocks=[*filter(None, map(_changed_part, each.blocks))]) for each in aid.sections]
    sections.append(Section(words("No longer"), [Entry("gone", "", list(map(Item, gone)))] * bool(gone)))
    sections = [section for section in sections if section.blocks]
    if not sections:
        return replace(aid, sections=[], changes=words("Nothing differs from {}.", base.title), notes=[])
    return replace(
        aid, sections=sections, changes=words("Only what differs from {} is here, marked {}.", base.title, MARK)
    )


def _changed_part(block: Block) -> Block | None:
    if block.changed:
        return block
    if isinstance(block, Entry):
        return replace(block, items=items) if (items := _changed_items(block.items)) else None
    return replace(block, rows=rows) if (rows := [row for row in block.rows if row.changed]) else None


def _changed_items(items: list[Item]) -> list[Item]:
    narrowed = (item if item.changed else replace(item, parts=_changed_items(item.parts)) for item in items)
    return [item for item in narrowed if item.changed or item.parts]


def _plain(text: str) -> str:
    return text.rstrip(" :").casefold()


def _lines(block: Block | Item) -> Iterator[str]:
    if isinstance(block, MemberTable):
        yield from (" ".join(row.cells.values()) for row in block.rows)
        return
    for item in block.items if isinstance(block, Entry) else block.parts:
        yield item.text
        yield from _lines(item)


def _under(block: Block, text: str, words: Vocabulary) -> str:
    return words("{}: {}", block.title, text.rstrip(" :")) if block.title else text.rstrip(" :")


def _mark_items(items: list[Item], before: list[Item], lost: list[Item]) -> bool:
    """Gives whether the lines that stay have changed places. `lost` gains those that went for good."""
    waiting, kept, fresh = list(before), [], []
    for item in items:
        if old := next((old for old in waiting if _plain(old.text) == _plain(item.text)), None):
            waiting.remove(old)
            kept.append(old)
            item.changed = _mark_items(item.parts, old.parts, lost)
        else:
            item.changed = True
            fresh.append(item)
    if len(fresh) == len(waiting):
        for item, old in zip(fresh, waiting, strict=True):
            if old.parts:
                _mark_items(item.parts, old.parts, lost)
    elif len(fresh) < len(waiting):
        lost += waiting
    return kept != [old for old in before if old in kept]


def _mark_rows(table: MemberTable, old: MemberTable, words: Vocabulary) -> Iterator[str]:
    """Gives the names of the rows that went, and what others have lost."""
    before = {row.key: row for row in old.rows}
    order = dict.fromkeys(row.key for row in table.rows if row.key in before)
    table.changed = list(order) != [key for key in before if key in order]
    for row in table.rows:
        if was := before.pop(row.key, None):
            name = row.cells[table.columns[0]]
            yield from (f"{name}, {words('{}: {}', *fact)}" for fact in _mark_cells(row, was, table.columns))
        else:
            row.changed = {column for column in table.columns if row.cells[column]}
    yield from (row.cells[old.columns[0]] for row in before.values())


def _mark_cells(row: Row, was: Row, columns: list[str]) -> Iterator[tuple[str, str]]:
    """Gives each fact that went, with its title. The row's name bears the mark of one that has no column now."""
    now, before = row.facts or row.cells, was.facts or was.cells
    if next(iter(row.cells.values())) != next(iter(was.cells.values())):
        row.changed.add(columns[0])
    for title in (title for title in {**before, **now} if now.get(title) != before.get(title)):
        row.changed.add(title if title in columns else columns[-1 if title in now else 0])
        if title not in now:
            yield title, before[title]

"""`replace KIND from "file"`: the steps by which a variant makes a kind's members those of a sheet."""

from collections.abc import Sequence

from dsl.sheets.tree_keys import meaning
from dsl.syntax import tree


def replacements(
    sheet: tree.Sheet, rows: Sequence[tree.Member | tree.Broken], inherited: Sequence[tree.Declaration]
) -> list[tree.Declaration]:
    """Members that stay as they were are left untouched, so that other variants can still change them."""
    old = {n.name.text: n for n in inherited if isinstance(n, tree.Member) and n.kind.text == sheet.kind.text}
    members = [row for row in rows if isinstance(row, tree.Member)]
    steps: list[tree.Declaration] = [row for row in rows if isinstance(row, tree.Broken)]
    kept = [member.name.text for member in members if member.name.text in old]
    names = set(kept)
    in_order = kept == [name for name in old if name in names] and not any(m.placing for m in old.values())
    # A faulty row may have been any member's, so none is known to be gone.
    gone = [name for name in old if (not steps if name not in names else not in_order)]
    steps += [
        tree.Remove(span=sheet.span, word=sheet.kind, name=tree.Name(span=sheet.span, text=name), title=None)
        for name in gone
    ]
    if not in_order:
        return [*steps, *members]
    following = 0
    for member in members:
        if earlier := old.get(member.name.text):
            following += 1
            steps += [] if _content(earlier) == _content(member) else [tree.Replace(span=member.span, part=member)]
        elif following < len(kept):
            neighbour = tree.Name(span=member.span, text=kept[following])
            placing = tree.Placing(span=member.span, side="before", neighbour=neighbour)
            steps.append(member.updated({"placing": placing}))
        else:
            steps.append(member)
    return steps


def _content(member: tree.Member) -> object:
    fields = {part.name.text: meaning(part) for part in member.parts if not isinstance(part, tree.Trigger)}
    triggers = [meaning(part) for part in member.parts if isinstance(part, tree.Trigger)]
    return member.label and member.label.text, member.copies, fields, triggers, [t.text for t in member.description]

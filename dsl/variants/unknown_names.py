"""Report what a variant names and the game under it does not have."""

import re
from collections.abc import Iterator, Sequence

from dsl.diagnostics import Code, Faulty, did_you_mean, fault, is_a_slip, nearest, suggestion
from dsl.fixes import to_write
from dsl.source import Span, Texts
from dsl.syntax import habits, tree
from dsl.variants.index import identify

_TIMINGS = ("before", "after", "instead of")
_MOST_OFFERED = 8


def unknown_name(word: str, name: tree.Name | tree.Text, base: Sequence[tree.Declaration], texts: Texts) -> Faulty:
    """`word` is the sort of thing that the variant says it is, a trigger's timing, or empty if it names no sort."""
    if any(isinstance(node, tree.Broken) and name.text in node.words for node in base):
        return Faulty()
    named = [entry for node in base for entry in _nameable(node)]
    alike = list(dict.fromkeys(text for sort, text in named if word in (sort, "")))
    called = f"`{word or name.text}`" if word in ("", name.text) else f"{word} `{name.text}`"
    longer = _longer_names(name.text, alike) if isinstance(name, tree.Name) else None
    hint = longer or suggestion(name.text, alike, "it has")
    hint = hint or "to add something new, declare it with no word before it"
    if " -- " in (written := texts.quote(name.span)) and "_".join(reversed(ends := written.split(" -- "))) in alike:
        hint = f"the game names its ends in the other order: `{ends[1]} -- {ends[0]}`"
    elif word in _TIMINGS:
        called = f"trigger `{word} {name.text}`"
        hint = suggestion(name.text, alike) or "check its timing and its target"
    elif not word:
        hint = f"name its sort too, as in `remove {_example(name.text, named)}`"
    elif not alike and (meant := [sort for sort, text in named if text == name.text and _stands_for(word, sort)]):
        hint = _other_word(word, name, meant[0], texts)
    elif not alike and (near := nearest(word, {sort for sort, _ in named})):
        hint = f"it has no `{word}` at all, but it has `{near}`"
    return fault(name.span, Code.NOT_IN_BASE, f"the game under this variant has no {called}", hint)


def _longer_names(name: str, known: Sequence[str]) -> str | None:
    """The hint for `farm`, where the game has `food_farm` and `stone_farm`."""
    longer = [other for other in known if f"_{name.lower()}_" in f"_{other.lower()}_" and other != name]
    if not longer or any(is_a_slip(name, other) for other in known):
        return None
    longer = longer[:_MOST_OFFERED]
    return to_write(did_you_mean(name, longer), *longer, sure=False, otherwise="check its name and its sort")


def sorts_named(name: str, base: Sequence[tree.Declaration]) -> list[str]:
    """The words that can stand between `remove` and this name."""
    named = (entry for node in base if not isinstance(node, tree.Trigger) for entry in _nameable(node))
    sorts = [sort for sort, text in named if text == name]
    # A member of a group goes by the group's name too, which is the same reading.
    sorts = [sort for sort in ("resource", "enum") if sort in sorts] or sorts
    triggers = (node for node in base if isinstance(node, tree.Trigger))
    timings = (node.timing for node in triggers for target in node.targets if target.name.text == name)
    return list(dict.fromkeys([*sorts, *timings]))


def of_another_sort(word: str, name: tree.Name | tree.Text, sort: str, declared_at: Span, texts: Texts) -> Faulty:
    message = f"there is no {word} `{name.text}`: that name is declared with `{sort}`, at {declared_at}"
    return fault(name.span, Code.NOT_IN_BASE, message, _other_word(word, name, sort, texts))


def _stands_for(word: str, sort: str) -> bool:
    return is_a_slip(word, sort) or sort in habits.WORDS.get(word.lower(), ())


def _other_word(word: str, name: tree.Name | tree.Text, sort: str, texts: Texts) -> str:
    """The hint to write `sort` in place of the word before the name."""
    at, hint = name.span, f"write `{sort} {name.text}`"
    before = texts.line_at(at)[: at.column - 1]
    if at.in_cell or not (written := re.search(rf"\b{re.escape(word)}(?=\s+$)", before)):
        return hint
    place = Span(at.file, at.line, written.start() + 1, at.line, written.end() + 1)
    # The sort may be right and the name wrong, and nothing would show that the wrong thing was changed.
    return to_write(hint, sort, at=place, sure=_stands_for(word, sort), otherwise="check its name and its sort")


def _example(name: str, named: Sequence[tuple[str, str]]) -> str:
    sorts = {text: sort for sort, text in named if sort not in _TIMINGS}
    return f"{sorts[near]} {near}" if (near := nearest(name, sorts)) else "action rest"


def _nameable(node: tree.Declaration) -> Iterator[tuple[str, str]]:
    """Each sort and name by which a variant can reach this declaration or a part of it."""
    if (found := identify(node)) and found[1][1]:
        yield found[0], found[1][1]
    if isinstance(node, tree.Trigger):
        yield node.timing, node.targets[0].name.text
    if isinstance(node, tree.Enum):
        yield from ((sort, name.text) for name in node.names for sort in ("enum", node.name.text))
    if isinstance(node, tree.Resources) and node.group:
        yield from ((sort, name.text) for name in node.names for sort in ("resource", node.group.text))
    in_place = (part for part in node.walk() if isinstance(part, tree.Routine) and part is not node)
    yield from ((part.word, part.name.text) for part in in_place)

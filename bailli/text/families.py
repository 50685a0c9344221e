"""A kind whose members are only combinations, such as a deck of suits and ranks, in one line."""

from math import prod

from bailli.text.vocabulary import Vocabulary
from dsl import model
from dsl.syntax import tree
from dsl.syntax.made_labels import given_value, value_text
from dsl.types import Domain


def combinations_in_words(words: Vocabulary, kind: Domain) -> str | None:
    """None if a table would say more: there are other members, other fields, or gaps."""
    members = [n for n in words.rules.declarations if isinstance(n, tree.Member) and n.kind.text == kind.name]
    if not members or not all(m.made_of and m.span == members[0].span for m in members):
        return None
    fields = {name for name, part in kind.fields.items() if isinstance(part, model.Field)}
    for member in members:
        own = {
            part.name.text for part in member.parts if isinstance(part, tree.FieldValue) and given_value(member, part)
        }
        if len(own) < len(member.parts) or not fields <= own:
            return None
    copies = {tuple(map(value_text, member.made_of)): member.copies or 1 for member in members}
    columns = [list(dict.fromkeys(column)) for column in zip(*copies, strict=True)]
    counted = next((at for at in reversed(range(len(columns))) if _decides(at, copies, columns[at])), None)
    if counted is None or prod(map(len, columns)) != len(members):
        return None
    times = {values[counted]: n for values, n in copies.items()} if len({*copies.values()}) > 1 else {}

    def told(value: str, at: int) -> str:
        name = words.name(value) if value.isidentifier() else value
        return words("{} (\N{MULTIPLICATION SIGN}{})", name, times[value]) if times and at == counted else name

    lists = [words.listing([told(value, at) for value in column]) for at, column in enumerate(columns)]
    return words("{} in all, combining {}", len(kind.members), words("; with ").join(lists))


def _decides(at: int, copies: dict[tuple[str, ...], int], values: list[str]) -> bool:
    """Whether the value of this clause tells how many copies a member has."""
    return len({(key[at], n) for key, n in copies.items()}) == len(values)

"""The tables of a kind's members."""

from collections import Counter
from itertools import groupby

from bailli.documents.aid.document import MemberTable, Row
from bailli.text.members import Note, field_in_words, field_title, fields_of, notes_on
from bailli.text.steps import Steps
from bailli.text.vocabulary import Vocabulary, capitalised
from dsl import model
from dsl.graphs import edges
from dsl.source import Span
from dsl.types import FLAG, NUMBER, Domain, Effect, required

_MOST_COLUMNS = 4  # between the name and the last one
_LONGEST_SHARED_ROW = 60  # letters in the names of members that read the same

Part = model.Field | model.Storage
Told = dict[Part, dict[model.Member, str]]


def member_tables(steps: Steps, domain: Domain) -> list[MemberTable]:
    """One table, or one for each sort if an enum sorts the members, so that each has only the columns it needs."""
    words = steps.words
    members = list({member.copy_of or member.name: member for member in reversed(domain.members)}.values())[::-1]
    told: Told = {field: {m: field_in_words(steps, field, m) for m in members} for field in fields_of(domain)}
    for storage in domain.fields.values():
        if isinstance(storage, model.Storage) and storage.initial_by_member:
            first = {member: storage.initial_by_member.get(member.number, storage.initial) for member in members}
            told[storage] = {member: steps.values.text(value, {}) if value else "" for member, value in first.items()}
    notes = {member: notes_on(steps, member) for member in members}
    is_named_by_ends = all(map(words.wording.by_ends, members))
    told = {
        p: texts
        for p, texts in told.items()
        if any(texts.values()) and not (is_named_by_ends and p in domain.end_fields)
    }
    exits = _exits(words, domain)
    if not told and not exits and not any(notes.values()):
        return []
    title = capitalised(words.name(domain.name) if domain.shape else words.noun(domain, plural=True))
    sorts, copies = {title: members}, Counter(member.copy_of for member in domain.members)
    if sorting := next((part for part in told if _sorts(part, list(told[part].values()))), None):
        names, sorts = told.pop(sorting), {}
        values = sorting.type.members if isinstance(sorting.type, Domain) else []
        plurals = {words.member(value): words.label(value.name, words.member(value), plural=True) for value in values}
        for member in members:
            sorts.setdefault(capitalised(plurals.get(names[member], names[member])) or title, []).append(member)
    tables = [_table(words, domain, name, some, told, notes, copies) for name, some in sorts.items()]
    for table in tables if exits else ():
        table.columns.insert(1, words("Leads to"))
        for row in table.rows:
            row.cells[words("Leads to")] = row.facts[words("Leads to")] = exits[row.key]
    return tables


def _exits(words: Vocabulary, domain: Domain) -> dict[str, str]:
    """Where each space of a graph leads. None are needed if each only leads to the one declared after it."""
    links = words.binding.board(domain).links if domain.shape == "graph" else None
    if links is None or all(end == start + 1 for start, end in edges(links)):
        return {}
    return {
        m.copy_of or m.name: ", ".join(words.constant(end, domain) for end in links[m.number]) for m in domain.members
    }


def field_remarks(steps: Steps, domain: Domain) -> list[str]:
    """The comments beside those of its fields that no gloss explains."""
    unexplained = (field for field in fields_of(domain) if field not in steps.values.filler.covered)
    remarks = {field_title(steps.words, field): remark(steps.words, field.span) for field in unexplained}
    return [f"{title}: {text}." for title, text in remarks.items() if text]


def _table(
    words: Vocabulary,
    domain: Domain,
    title: str,
    members: list[model.Member],
    told: Told,
    notes_by_member: dict[model.Member, list[Note]],
    copies: Counter[str | None],
) -> MemberTable:
    """A field that few members set gets no column: it goes in the last one, and its usual value goes in a note."""
    parts = [part for part in told if any(told[part][member] for member in members)]
    setters = {part: sum(member.number in _own_values(part) for member in members) for part in parts}
    # A default may be a formula that gives each member its own value.
    setters |= {
        p: len(members) for p in parts if not setters[p] and len({told[p][m] for m in members}) > 1 and p.type is NUMBER
    }
    effects = [part for part in parts if isinstance(required(part.type), Effect)]
    main = max(effects, key=setters.__getitem__, default=None)
    is_common = {
        part: n * 3 > len(members) or (part.type is NUMBER and 1 < n >= len(members) / 5) for part, n in setters.items()
    }
    common = [part for part in parts if part is not main and is_common[part]]
    own = [part for part in common if part in sorted(common, key=setters.__getitem__, reverse=True)[:_MOST_COLUMNS]]
    usual = {part: _usual(part, told[part], members) for part in parts if part not in own and part is not main}
    effect, also = field_title(words, main) if main else words("Effect"), words("Also")
    rows = []
    for member in members:
        name = capitalised(words.member(member)) + (f" ({copies[member.copy_of]})" if member.copy_of else "")
        unusual = [
            words("{}: {}", field_title(words, part), told[part][member] or _blank(words, part))
            for part in usual
            if told[part][member] != usual[part]
        ]
        # Only a kind's one effect can share its column with words for a whole member.
        is_alone = sum(isinstance(field.type, Effect) for field in fields_of(domain)) == 1 or not main
        described = [note.text for note in notes_by_member[member] if note.is_own and is_alone]
        others = [note.text for note in notes_by_member[member] if note.text not in described]
        cells = {title: name} | {field_title(words, part): told[part][member] for part in own}
        cells[effect] = " • ".join(filter(None, [cells.get(effect), told[main][member] if main else "", *described]))
        facts = {field_title(words, part): told[part][member] for part in parts}
        facts |= {effect: cells[effect], also: " • ".join(others)}
        cells[also] = " • ".join([*others, *unusual])
        rows.append(Row(member.copy_of or member.name, cells, {key: text for key, text in facts.items() if text}))
    columns = [column for column in rows[0].cells if any(row.cells[column] for row in rows)]
    # That a thing comes once goes without saying, until another comes twice.
    noted = [part for part, text in usual.items() if text and (text != "1" or setters[part])]
    defaults = [words("{}: {}", field_title(words, part), usual[part]) for part in noted]
    notes = [words("Unless noted: {}.", " • ".join(defaults))] if defaults else []
    if len(effects) > 1 and set(effects) <= {main, *own}:
        columns.sort(
            key=lambda column: [title, *(field_title(words, part) for part in parts), effect, also].index(column)
        )
    return MemberTable(
        f"members {domain.name} {title}", title, columns, rows if domain.shape else _shared(rows, title), notes
    )


def _shared(rows: list[Row], name: str) -> list[Row]:
    """Three or more neighbours that read the same share a row."""
    merged = []
    for _, alike in groupby(rows, key=lambda row: [text for column, text in row.cells.items() if column != name]):
        run = list(alike)
        names = ", ".join(row.cells[name] for row in run)
        is_shared = len(run) > 2 and len(names) <= _LONGEST_SHARED_ROW
        merged += [Row(run[0].key, run[0].cells | {name: names}, run[0].facts)] if is_shared else run
    return merged


def _own_values(part: Part) -> dict[int, model.Expr]:
    return part.by_member if isinstance(part, model.Field) else part.initial_by_member


def _blank(words: Vocabulary, part: Part) -> str:
    return "0" if part.type is NUMBER else words("no" if part.type is FLAG else "nothing")


def _usual(part: Part, told: dict[model.Member, str], members: list[model.Member]) -> str:
    """Its default, if that reads the same for all who keep it."""
    texts = {told[member] for member in members if member.number not in _own_values(part)}
    return texts.pop() if len(texts) == 1 else ""


def _sorts(part: Part, texts: list[str]) -> bool:
    return isinstance(part.type, Domain) and part.type.word == "enum" and 1 < len(set(texts)) <= len(texts) / 3


def remark(words: Vocabulary, span: Span) -> str:
    """The comment beside a declaration. Nothing translates it, so only the English aid has it."""
    line = words.rules.texts.line_at(span)
    text = line.partition("#")[2].strip().replace("`", "")
    return text if words.language == "en" and '"' not in line and not text.startswith("allow ") else ""

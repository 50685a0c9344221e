"""The table of a kind's members."""

from collections import Counter

from bailli.aid.document import Row, Table
from bailli.describing.members import field_in_words, field_title, fields_of
from bailli.describing.steps import Steps
from bailli.describing.vocabulary import Vocabulary, capitalised
from dsl import model
from dsl.source import Span
from dsl.types import FLAG, NUMBER, Domain, Effect, required

_MOST_COLUMNS = 5


def member_table(steps: Steps, domain: Domain) -> Table | None:
    """A field that few members set gets no column: it goes under "Also", and its usual value goes in a note."""
    words, fields = steps.words, fields_of(domain)
    members = list({member.copy_of or member.name: member for member in reversed(domain.members)}.values())[::-1]
    if not fields or not members:
        return None
    told = {field: {member: field_in_words(steps, field, member) for member in members} for field in fields}
    fields = [field for field in fields if any(told[field].values())]
    grouping = next((field for field in fields if _groups(field, list(told[field].values()))), None)
    effects = [field for field in fields if isinstance(required(field.type), Effect)]
    main = max(effects, key=lambda field: len(field.by_member), default=None)
    rest = [field for field in fields if field not in (grouping, main)]
    common = [field for field in rest if len(field.by_member) * 3 > len(members) and field not in effects]
    own = common[: _MOST_COLUMNS - 1]
    usual = {field: _usual(field, told[field]) for field in rest if field not in own}
    name, last = capitalised(words.name(domain.name)), field_title(words, main) if main else ""
    copies = Counter(member.copy_of for member in domain.members)
    rows = []
    for member in members:
        title = capitalised(words.member(member)) + (f" ({copies[member.copy_of]})" if member.copy_of else "")
        cells = {name: title} | {field_title(words, field): told[field][member] for field in own}
        unusual = {
            field: words("{}: {}", field_title(words, field), told[field][member] or words(_blank(field)))
            for field in usual
            if told[field][member] != usual[field]
        }
        cells[words("Also")] = " • ".join(text for field, text in unusual.items() if field not in effects)
        deeds = [told[main][member] if main else "", *(text for field, text in unusual.items() if field in effects)]
        cells[last] = " • ".join(filter(None, deeds))
        rows.append(Row(member.copy_of or member.name, cells, capitalised(told[grouping][member]) if grouping else ""))
    columns = [column for column in rows[0].cells if any(row.cells[column] for row in rows)]
    defaults = [words("{}: {}", field_title(words, field), text) for field, text in usual.items() if text]
    notes = [words("Unless noted: {}.", " • ".join(defaults))] if defaults else []
    if remarks := [f"{field_title(words, f)}: {text}" for f in fields if (text := remark(words, f.span))]:
        notes.append(words("From the comments in the rules: {}.", " • ".join(remarks)))
    return Table(f"members {domain.name}", capitalised(words.name(domain.name, plural=True)), columns, rows, notes)


def _blank(field: model.Field) -> str:
    return "0" if field.type is NUMBER else "no" if field.type is FLAG else "nothing"


def _usual(field: model.Field, told: dict[model.Member, str]) -> str:
    """Its default, if that reads the same for all who keep it."""
    texts = {text for member, text in told.items() if member.number not in field.by_member}
    return texts.pop() if len(texts) == 1 else ""


def _groups(field: model.Field, texts: list[str]) -> bool:
    """Whether the members come in runs of it, which can then be headings."""
    runs = sum(index == 0 or text != texts[index - 1] for index, text in enumerate(texts))
    return isinstance(field.type, Domain) and field.type.word == "enum" and 1 < runs <= len(texts) / 3


def remark(words: Vocabulary, span: Span) -> str:
    """The comment beside a declaration. Nothing translates it, so only the English aid has it."""
    line = words.rules.texts.line_at(span)
    text = line.partition("#")[2].strip()
    return text if words.language == "en" and '"' not in line and not text.startswith("allow ") else ""

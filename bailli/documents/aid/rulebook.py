"""Make a rulebook of an aid: add what is in the box, a picture of the table, and worked examples."""

from collections.abc import Iterator
from dataclasses import replace

from bailli.core.inner_game import InnerGame
from bailli.documents.aid.document import Aid, Entry, Item, Section
from bailli.documents.aid.examples import worked_examples
from bailli.documents.aid.table_picture import table_picture
from bailli.scene.palette import Palette
from bailli.text.vocabulary import Vocabulary, capitalised
from dsl import model
from dsl.types import Domain, kind_of, required, shape_of

_MOST_NAMED = 12


def as_rulebook(aid: Aid, game: InnerGame) -> Aid:
    palette = Palette(game, aid.language)
    words = palette.vocabulary
    setup = words.label("setup", words("Setup"))
    box = Section(words("What you need"), [Entry("box", "", [Item(capitalised(line)) for line in _box(palette)])])
    sections = aid.sections if aid.sections[0].title == setup else [Section(setup, []), *aid.sections]
    examples = Section(words("Examples"), [*worked_examples(palette)])
    first = replace(sections[0], picture=table_picture(palette))
    in_order = [box, first, *(s for s in sections[1:] if not s.is_wide), examples, *(s for s in sections if s.is_wide)]
    return replace(
        aid,
        subtitle=words("Rules · {}", aid.subtitle.rpartition(" · ")[2]),
        sections=[section for section in in_order if section.picture or any(map(_is_filled, section.blocks))],
        is_full=True,
    )


def _is_filled(block: object) -> bool:
    return not isinstance(block, Entry) or bool(block.items)


def _box(palette: Palette) -> Iterator[str]:
    """Only what lies somewhere on the table: a kind may also be a mere idea, such as a condition."""
    words, rules = palette.vocabulary, palette.rules
    shown = [storage for storage in rules.storages if storage.is_zone or not palette.hint(storage.name, "omit")]
    for board in (domain for domain in rules.domains if domain.word == "board"):
        size = palette.binding.board(board).most
        spaces = words.catalogue.plural_phrase("{} space", "{} spaces", size, size)
        if not board.grows and not palette.hint(board.name, "omit"):
            is_named = board.members and size <= _MOST_NAMED
            text = words("{}: {}", words.name(board.name), _members(words, board) if is_named else spaces)
            yield words("{}, one for each player", text) if board.is_for_each_player else text
    held = {required(storage.type) for storage in shown if storage.is_zone or storage.owner}
    for kind in rules.domains:
        is_in_zones = any(storage.is_zone and storage.type is kind for storage in shown)
        is_used = kind in held or kind in palette.roles.stocks or any(storage.owner is kind for storage in shown)
        if (kind_of(kind) and is_used) or (kind.word == "enum" and is_in_zones):
            yield words("{}: {}", words.noun(kind, plural=True), _members(words, kind))
    if None in palette.roles.dice.values():
        yield words("a way to pick numbers at random, such as dice")
    if resources := [_resource(words, each) for each in rules.resources if not palette.hint(each.name, "omit")]:
        yield words("{}: {}", words("tokens"), words.listing(resources))
    pieces = [s for s in shown if not s.is_zone and s.owner and s.owner.shape and required(s.type) is rules.player]
    pieces += [s for s in shown if not s.is_zone and s.owner is rules.player and shape_of(s.type)]
    if pieces:
        yield words("pieces in each player's colour")
    if markers := [s for s in shown if not s.is_zone and not s.keys and shape_of(s.type)]:
        yield words("{}: {}", words("markers"), words.listing([words.part(marker.name) for marker in markers]))


def _members(words: Vocabulary, kind: Domain) -> str:
    """A field may say that one comes in several copies, so the count is of those that differ."""
    names = list({member.copy_of or member.name: words.member(member) for member in kind.members}.values())
    text = words.listing(names) if len(names) <= _MOST_NAMED else words("{} different ones", len(names))
    return text if len(names) == len(kind.members) else words("{}, {} in all", text, len(kind.members))


def _resource(words: Vocabulary, resource: model.Resource) -> str:
    supply, name = words.binding.supply(resource), words.name(resource.name, plural=True)
    return name if supply is None else f"{name} ({supply})"

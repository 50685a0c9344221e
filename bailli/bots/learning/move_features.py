"""What the network is told of a move: its action, its arguments, and what the position says of those."""

from collections.abc import Iterator, Sequence

from bailli.bots.learning.describing import Describer, Fact, Zone, is_plain, none_of
from bailli.bots.learning.probes import ZERO
from bailli.bots.learning.vocabulary import Vocabulary
from bailli.core.move_words import holders
from dsl import model
from dsl.types import BUNDLE, NUMBER, Bounded, Domain, ListArgument, Optional, Pair, Type, item_type, kind_of, required
from interpreter.codebook import Offer

_MOST_TRAITS = 2  # such as a card's suit and its value


def write_move(seen: Describer, vocabulary: Vocabulary, offer: Offer) -> int:
    """Gives the place of the code. The first row that it lists is always the action's own."""
    code, start = seen.code, seen.code.begin()
    code.emit(ZERO, seen.names.flag(offer.name))
    vocabulary.choices.add(vocabulary.row(offer.name))
    facts: list[Fact] = []
    at = 1
    for index, type in enumerate(offer.types, 1):
        name = f"{offer.name}({index})"
        if isinstance(type, ListArgument):
            seen.tell([Fact(f"count({name})", size := code.word(at), NUMBER)])
            with code.counting(size) as place:
                item = Fact(name, code.word(at + 1, place, range(1, type.most + 1)), type.element)
                _tell(seen, vocabulary, offer, seen.facts(item, 1))
        for argument in _arguments(seen, name, at, type, _declared(offer, index)):
            facts += (own := seen.facts(argument, 2))
            _tell(seen, vocabulary, offer, own)
            seen.tell(list(seen.around(argument)))
        at += seen.layout.width(type)
    seen.compare(facts, seen.markers(facts))
    _matches_in_zones(seen, [fact for fact in facts if fact.depth < 2])
    code.end()
    return start


def _declared(offer: Offer, index: int) -> Type | None:
    """The range of a parameter that was declared with one."""
    parameters = offer.action.parameters if offer.action else []
    source = parameters[index - 1].source if index <= len(parameters) else None
    return of if isinstance(of := getattr(source, "of", None), Bounded) else None


def _arguments(seen: Describer, name: str, at: int, type: Type, declared: Type | None) -> Iterator[Fact]:
    """The single values of an argument. A bundle's amounts are told here, since they lead nowhere."""
    code, first = seen.code, at + isinstance(type, Optional)
    if is_plain(type):
        yield Fact(name, code.word(at, none=none_of(type)), declared or type)
    elif isinstance(pair := required(type), Pair):
        for index, half in enumerate(pair.halves):
            yield Fact(f"{name}.{index}", code.word(first + index, none=none_of(Optional(half))), half)
    elif required(type) is BUNDLE:
        for index, resource in enumerate(seen.engine.rules.resources):
            amount = code.word(first + index, none=0)
            with code.if_same(amount, amount):
                held = code.load(seen.layout.holding(resource.number, seen.seat))
                code.emit(amount, seen.names.numbers(f"{name}.{resource.name}", 20))
                code.emit(held, seen.names.numbers(f"{name}.{resource.name} held", 20))


def _tell(seen: Describer, vocabulary: Vocabulary, offer: Offer, facts: Sequence[Fact]) -> None:
    """Also note which rows mean that a member is used. A place is not used itself, but what stands there may be."""
    seen.tell(facts)
    argument, *reached = facts
    held = {f"{argument.name}.{storage.name}" for storage in _holders(argument.type)}
    used = [fact for fact in reached if fact.name in held] if held else [argument]
    for fact in used if not held or _uses_its_place(offer, required(argument.type)) else ():
        for member in seen.names.span(fact.type) if (kind := kind_of(fact.type)) else ():
            word = seen.names.word(member, fact.type)
            vocabulary.choices.add(row := vocabulary.row(f"{fact.name}={word}"))
            vocabulary.uses[row] = str(kind), word, offer.name


def _holders(type: Type) -> list[model.Storage]:
    return [storage for storage in holders(type) if kind_of(storage.type)]


def _uses_its_place(offer: Offer, place: Type) -> bool:
    """Not if the move names a member itself, or if it never looks at a place's vars, as when it moves a marker."""
    if any(kind_of(item_type(type)) and not _holders(item_type(type)) for type in offer.types) or not offer.action:
        return False
    reached: list[model.Routine | model.Formula] = [offer.action]
    for rule in reached:
        steps = list(model.statements_in(rule.steps)) if isinstance(rule, model.Routine) else []
        values = (
            [v for step in steps for v in step.expressions()] if isinstance(rule, model.Routine) else rule.expressions()
        )
        parts = [part for value in values for part in value.walk()]
        if any(isinstance(part, model.Read) and part.storage.owner is place for part in parts):
            return True
        further = [
            *(each for step in steps for each in step.routines()),
            *(p.formula for p in parts if isinstance(p, model.Use)),
        ]
        reached += [each for each in dict.fromkeys(further) if each not in reached]
    return False


def _matches_in_zones(seen: Describer, facts: Sequence[Fact]) -> None:
    """Tell of the cards in sight that share something with the move, such as a suit, and how else they differ.

    If the move names a player, only that player's cards count among the others'.
    """
    named = next((fact.register for fact in facts if not fact.depth and required(fact.type) is seen.player), None)
    keys = [fact for fact in facts if _is_trait(fact.type) and not (fact.depth and isinstance(fact.type, Bounded))]
    for zone in seen.zones() if keys else ():
        kind = kind_of(zone.storage.type)
        scales = {seen.scale(field.type) for field in kind.fields.values()} if kind else set()
        for key in [key for key in keys if seen.scale(key.type) in scales][:_MOST_TRAITS]:
            _matches(seen, zone, key, [fact for fact in facts if fact is not key and fact.depth], named)


def _matches(seen: Describer, zone: Zone, key: Fact, rest: Sequence[Fact], named: int | None) -> None:
    code, is_named = seen.code, named is not None and zone.owner not in (0, seen.seat)
    name = f"{key.name} in {f'their {zone.storage.name}' if is_named else zone.name}"
    with code.if_same(named or ZERO, code.constant(zone.owner)) if is_named else code.if_same(ZERO, ZERO):
        for place, item in seen.items(zone):
            own = seen.facts(Fact(name, item, zone.storage.type), 2)[1:]
            links = [fact for fact in own if fact.depth == 1 and seen.scale(fact.type) == seen.scale(key.type)]
            for link in links[:1]:
                with code.if_same(link.register, key.register):
                    code.emit(place, seen.names.numbers(f"{name} at", 8))
                    seen.tell_with_notes(seen.compare(own, rest), zone, place)


def _is_trait(type: Type) -> bool:
    type = required(type)
    return isinstance(type, Bounded) or (isinstance(type, Domain) and type.word == "enum")

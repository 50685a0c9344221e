"""Gather a game's player aid from its checked rules."""

from collections.abc import Iterator, Sequence

from bailli.core.inner_game import InnerGame
from bailli.documents.aid.document import Aid, Entry, Item, MemberTable, Row, Section
from bailli.documents.aid.member_tables import field_remarks, member_tables, remark
from bailli.text.code import CODE, has_code
from bailli.text.constants import OPEN, Terms, bare, is_local
from bailli.text.families import combinations_in_words
from bailli.text.members import is_told_as_a_whole, moment
from bailli.text.seals import upkeep
from bailli.text.step import Step
from bailli.text.steps import Steps
from bailli.text.strategies import strategy_in_words
from bailli.text.threshold_headings import headings
from bailli.text.vocabulary import Vocabulary, capitalised, is_blank
from dsl import model
from dsl.operations import StateOp
from dsl.source import Span
from dsl.syntax.tree import Timing
from dsl.types import FLAG, NUMBER, Domain, as_read, shape_of
from interpreter.outcome import endings

_LONGEST_LINE = 100


def gather(game: InnerGame, language: str, *, any_count: bool) -> Aid:
    """With `any_count` it holds for every number of players, and otherwise for the game's."""
    return _Gatherer(game, language, any_count).aid()


def phases_in(steps: Sequence[Step]) -> Iterator[model.Routine]:
    for step in steps:
        yield from [step.phase] if step.phase else phases_in(step.parts)


def _texts(block: Entry | MemberTable | Item) -> Iterator[str]:
    if isinstance(block, MemberTable):
        yield from (text for row in block.rows for text in row.cells.values())
    else:
        yield block.title if isinstance(block, Entry) else block.text
        yield from (
            text for item in (block.items if isinstance(block, Entry) else block.parts) for text in _texts(item)
        )


def _has_long_choices(step: Step) -> bool:
    return any(part.parts if step.is_choice else _has_long_choices(part) for part in step.parts)


def _has_brackets(line: str) -> bool:
    return "[" in CODE.sub("", line)


def _is_a_start(storage: model.Storage) -> bool:
    is_space = bool(shape_of(storage.type))
    return is_space or (storage.initial is not None and not storage.initial.free and as_read(storage.type) is NUMBER)


class _Gatherer:
    def __init__(self, game: InnerGame, language: str, any_count: bool) -> None:
        self._words = words = Vocabulary(game, language)
        self._rules, self._game = words.rules, game
        self._any_count = any_count and self._rules.fewest_players < self._rules.most_players
        self._steps = Steps(words, any_count=self._any_count)
        self._values = self._steps.values
        self._told: set[object] = set()
        self._numbers: dict[model.Routine, int] = {}

    def aid(self) -> Aid:
        words, rules = self._words, self._rules
        setup, play, scoring = (list(self._stage(name)) for name in ("setup", "play", "scoring"))
        ranking = list(self._ranking())
        automas = list(self._automas())
        kinds = {domain: list(self._members(domain)) for domain in rules.domains}
        named = list(self._named())
        triggers = list(self._triggers())
        named += self._named()
        givens = list(self._givens())
        named += self._named()
        for domain, blocks in kinds.items():
            if blocks and isinstance(blocks[-1], MemberTable):
                blocks[-1].notes += field_remarks(self._steps, domain)
        wide = [blocks for blocks in kinds.values() if any(isinstance(b, MemberTable) and b.is_wide for b in blocks)]
        tables = [block for blocks in kinds.values() if blocks not in wide for block in blocks]
        boards = [block for board in rules.domains if board.sizes for block in kinds[board] if isinstance(block, Entry)]
        tables = [block for block in tables if not any(block is board for board in boards)]
        details = sorted((block for block in named if isinstance(block, Entry)), key=lambda block: block.title)
        sections = [
            Section(words.label("setup", words("Setup")), [*setup, *boards, *givens]),
            Section(words("Course of play"), [*play]),
            Section(words("Whenever"), [*triggers]),
            Section(words("Played by the rules"), [*automas]),
            Section(words("In detail"), [*details]),
            Section(words.label("scoring", words("Final scoring")), [*scoring, *ranking]),
            Section(words("Tables"), [*tables, *(block for block in named if isinstance(block, MemberTable))]),
            Section(words("Components"), [block for blocks in wide for block in blocks], is_wide=True),
        ]
        fewest, most = rules.fewest_players, rules.most_players
        count = words("{} to {}", fewest, most) if self._any_count else str(self._game.players)
        highest = most if self._any_count else self._game.players
        subtitle = words.catalogue.plural_phrase("Player aid · {} player", "Player aid · {} players", highest, count)
        filled = [section for section in sections if section.blocks]
        title = rules.title if " + " in rules.title else words.label(rules.name, rules.title)
        everything = " ".join(text for section in filled for block in section.blocks for text in _texts(block))
        return Aid(title, subtitle, words.language, filled, self._notes(everything), self._undescribed(everything))

    def _undescribed(self, text: str) -> list[Span]:
        printed = {found[0] for found in CODE.finditer(text)}
        return [span for span, code in self._values.code.shown.items() if code in printed]

    def _notes(self, text: str) -> list[str]:
        """How to read the aid. A sign is explained only if the text has it."""
        words = self._words
        signs = {
            words("“"): words("A name in quotation marks is a move, or has its own entry."),
            " [": words("Square brackets hold the steps that belong together."),
            "÷": words("÷ rounds down."),
        }
        return [
            words("Written from the rule files. “You” is whoever acts. You pay in full, but lose only what you have."),
            *(note for sign, note in signs.items() if sign in CODE.sub("", text)),
            *[words("Words in a typewriter's letters are a rule as its author wrote it.")] * has_code(text),
        ]

    def _item(self, step: Step) -> Item:
        if step.phase in self._numbers:
            return Item(f"{self._numbers[step.phase]}. {capitalised(step.text)}")
        line = self._steps.line([step])
        is_plain = len(line) <= _LONGEST_LINE and not _has_brackets(line) and not any(phases_in([step]))
        if not step.parts or (is_plain and not step.is_glossed and not _has_long_choices(step)):
            return Item(capitalised(line))
        if len(step.parts) == 1 and step.parts[0].parts and not step.is_glossed:
            inner = self._item(step.parts[0])
            # The inner heading may itself have taken in the one below it.
            text = self._words("{}: {}", capitalised(step.text), step.parts[0].text[:1] + inner.text[1:])
            if inner.parts and len(text) <= _LONGEST_LINE:
                return Item(text, inner.parts, inner.is_choice)
        is_said = step.text.startswith((self._words("choose one"), self._words("you may choose one")))
        title = step.text + self._words(", one of") * (step.is_choice and not step.parts[0].parts and not is_said)
        heading = self._words("{}: {}", capitalised(title), "").rstrip()
        return Item(heading, self._items(step.parts), step.is_choice)

    def _items(self, steps: Sequence[Step]) -> list[Item]:
        """Phases that follow each other share a line."""
        items: list[Item] = []
        for index, step in enumerate(steps):
            item = self._item(step)
            if index and step.phase and steps[index - 1].phase:
                items[-1].text += f" → {item.text}"
            else:
                items.append(item)
        return items

    def _stage(self, name: str) -> Iterator[Entry]:
        if stage := self._rules.stages.get(name):
            yield from self._with_phases(stage, is_numbered=name == "play")

    def _with_phases(self, routine: model.Routine, *, is_numbered: bool) -> Iterator[Entry]:
        self._told.add(routine)
        step = self._steps.routine(routine, {}, whole=True)
        phases = [phase for phase in dict.fromkeys(phases_in(step.parts)) if phase not in self._told]
        self._told.update(phases)
        for phase in phases if is_numbered and (self._numbers or len(phases) > 1) else ():
            self._numbers[phase] = len(self._numbers) + 1
        title = capitalised(step.text) if routine.word == "phase" else ""
        if routine in self._numbers:
            title = f"{self._numbers[routine]}. {title}"
        if title or [part.phase for part in step.parts] != phases:
            yield Entry(f"steps {routine.name}", title, self._items(step.parts or self._nothing()))
        for phase in phases:
            yield from self._with_phases(phase, is_numbered=is_numbered)

    def _nothing(self) -> list[Step]:
        return [Step(self._words("nothing"))]

    def _members(self, domain: Domain) -> Iterator[Entry | MemberTable]:
        words, gloss = self._words, self._values.filler.gloss(domain)
        told = self._steps.glossed(gloss, {}) if gloss else []
        is_all = gloss and (is_told_as_a_whole(words, domain) or domain in words.glossary.sealed.by_rule)
        combinations = None if is_all else combinations_in_words(words, domain)
        if steps := [*told, Step(combinations)] if combinations else told:
            yield self._entry(f"members {domain.name}", words.noun(domain, plural=True), steps)
        if not is_all and not combinations:
            yield from member_tables(self._steps, domain)
            self._told.update(trigger for member in domain.members for *_, trigger in member.triggers)

    def _is_explained(self, storage: model.Storage) -> bool:
        """Whether it comes up only behind glosses, so that a player never meets its name."""
        return storage in self._values.filler.covered and storage not in self._values.touched

    def _givens(self) -> Iterator[Entry]:
        words, rules = self._words, self._rules
        met = [storage for storage in rules.storages if not self._is_explained(storage)]
        # Where a marker starts is part of no rule, so no gloss vouches for it.
        placed = [s for s in rules.storages if s in met or (s.initial and _is_a_start(s))]
        secrets = {
            word: [self._secret_name(storage) for storage in rules.storages if storage.secrecy == word]
            for word in ("private", "others", "partners", "hidden")
        }
        facts = {
            words("Options"): [self._option(option) for option in rules.options],
            words("Boards"): [self._board(domain) for domain in rules.domains if domain.sizes or domain.is_outline],
            words("At the start"): [text for storage in placed for text in self._first_value(storage)],
            words("Limited supply"): [self._fact(r.name, r.supply, {}) for r in rules.resources if r.supply],
            words("Upper limits"): [self._fact(self._full_name(s), s.capacity, {}) for s in met if s.capacity],
            words("May go below zero"): [words.name(r.name, plural=True) for r in rules.resources if r.signed],
            words("Seen by its owner only"): [
                *(words.name(resource.name, plural=True) for resource in rules.resources if resource.private),
                *secrets["private"],
            ],
            words("Seen by all but its owner"): secrets["others"],
            words("Seen by its owner's team"): secrets["partners"],
            words("Seen by nobody"): secrets["hidden"],
            words("Terms"): [f"{words.part(s.name)}: {text}" for s in met if (text := remark(words, s.span))],
        }
        titled = {title: texts for title, texts in facts.items() if texts}
        for group in (domain for domain in rules.domains if domain.parent):
            titled[capitalised(words.noun(group, plural=True))] = [words.listing([*map(words.member, group.members)])]
        for title, texts in titled.items():
            yield Entry(f"fact {title}", title, [Item(" • ".join(texts))], is_minor=True)

    def _full_name(self, storage: model.Storage) -> str:
        name = self._words.part(storage.name)
        return f"{name} ({self._words.noun(storage.owner)})" if storage.owner else name

    def _secret_name(self, storage: model.Storage) -> str:
        """The title above it speaks of its owner already."""
        return self._full_name(storage) if storage.secrecy == "hidden" else self._words.part(storage.name)

    def _fact(self, name: str, value: model.Expr, terms: Terms) -> str:
        return f"{self._words.name(name)} = {self._values.text(value, terms)}"

    def _option(self, option: model.Option) -> str:
        self._told.add(option)
        value, is_default = self._words.binding.option(option), option not in self._words.binding.settings
        if option.default and is_default and self._values.constants.counts_players(option.default):
            return self._fact(option.name, option.default, {})
        return f"{self._words.name(option.name)} = {self._words.constant(value, option.type)}"

    def _board(self, board: Domain) -> str:
        phrase = {
            "track": "{}, a track of {} spaces",
            "grid": "{}, a grid of {} by {}",
            "hex": "{}, {} by {} hexagons",
            "hexagon": "{}, a hexagon with {} hexagons to a side",
            "sides": "{}, the sides of each {}",
            "corners": "{}, the corners of each {}",
        }
        sizes = [self._words.noun(board.base)] if board.base else [self._values.tight(n, {}) for n in board.sizes]
        if board.grows:
            phrase = {"grid": "{}, a grid that grows up to {} spaces", "hex": "{}, which grows up to {} hexagons"}
        text = self._words(phrase[board.shape or ""], self._words.name(board.name), sizes[0], sizes[-1])
        return self._words("{}, one for each player", text) if board.is_for_each_player else text

    def _first_value(self, storage: model.Storage) -> Iterator[str]:
        """Those that members set for themselves are in their table."""
        this = storage.owner and storage.owner.this
        if storage.initial and not storage.initial_by_member:
            value = self._values.constants.value(storage.initial, {})
            if value is OPEN or not is_blank(value, storage.type):
                yield self._fact(
                    self._full_name(storage), storage.initial, self._values.declare_all([this] if this else [])
                )

    def _automas(self) -> Iterator[Entry]:
        words = self._words
        how = words("Go down this list, passing over a line that would leave no move, then pick at random")
        for automa in self._rules.automas:
            lines = [Item(capitalised(step.text)) for step in strategy_in_words(self._values, automa.strategy)]
            name = automa.player.name
            yield Entry(
                f"automa {name}", capitalised(words.name(name)), [Item(words("{}: {}", how, "").rstrip(), lines)]
            )

    def _ranking(self) -> Iterator[Entry]:
        words, items = self._words, []
        rules, ends = self._rules, endings(self._rules)
        if rules.one_team:
            items.append(Item(words("You all win or lose together")))
            items += [Item(words("Your score is {}", self._values.text(key, {}))) for key in rules.rank[:1]]
            yield Entry("ranking", words("Who wins"), items)
            return
        if rules.team and rules.team.value:
            shared = self._values.text(rules.team.value, {})
            items.append(Item(words("Your partners are those who have the same value for this: {}", shared)))
            items.append(Item(words("Partners win together, with the result of the best of them")))
        if any(step.verdict == "lost" for step in ends):
            items.append(Item(words("If a rule says that everybody loses, nobody wins")))
        if any(step.winner for step in ends):
            items.append(Item(words("Whoever a rule names as the winner comes first")))
        for index, key in enumerate(rules.rank):
            items.append(Item(words("On a tie, {}" if index else "The player with {}", self._best(key))))
        if rules.rank:
            items.append(Item(words("Players who are still tied share their place")))
        elif not any(step.verdict == "won" for step in ends):
            items.append(Item(words("Otherwise it is a draw" if items else "Every game is a draw")))
        yield Entry("ranking", words("Who wins"), items)

    def _best(self, key: model.Expr) -> str:
        words, values = self._words, self._values
        match bare(key):
            case model.Use() as use if glossed := values.glossed(use, {}):
                return words("the most {}", glossed.text)
            case model.Read(storage=storage, keys=[owner]) if is_local(owner, self._rules.me) and storage.owner:
                values.touched.add(storage)
                return words("the highest {}", words.part(storage.name))
            case model.Operation(name=StateOp.HOLDING, arguments=[owner, resource]) if is_local(owner, self._rules.me):
                if (which := values.constants.value(resource, {})) is not OPEN:
                    return words("the most {}", words.name(self._rules.resources[which - 1].name, plural=True))
        text = values.text(key, {})
        counted = text.removeprefix("the number of ")
        return (
            words("the most {}", counted)
            if counted != text and ")" not in text
            else words("the highest value of {}", text)
        )

    def _triggers(self) -> Iterator[Entry]:
        """One line of the rules may hang the same steps on several things."""
        alike: dict[tuple[Timing, str, tuple[Step, ...]], list[model.Routine]] = {}
        for routine in self._rules.all_routines:
            for timing, triggers in routine.triggers_by_timing.items():
                for trigger in triggers:
                    is_covered = trigger in self._values.filler.covered and all(
                        map(self._is_explained, upkeep(trigger))
                    )
                    if (
                        trigger not in self._told
                        and not is_covered
                        and (step := self._steps.routine(trigger, {})).parts
                    ):
                        given = step.text.removeprefix(self._words.name(trigger.name))
                        alike.setdefault((timing, given, step.parts), []).append(routine)
        for (timing, given, steps), targets in alike.items():
            title = moment(self._steps, timing, targets) + given
            yield self._entry(f"{title} {self._steps.line(steps)}", title, steps)

    def _entry(self, key: str, title: str, steps: Sequence[Step]) -> Entry:
        """It runs on from its title, unless it needs a list to be clear."""
        line = self._steps.line(steps)
        if _has_brackets(line) or (len(steps) > 1 and len(line) > _LONGEST_LINE):
            return Entry(key, capitalised(title), self._items(steps))
        return Entry(key, capitalised(title), [Item(line)], is_minor=True)

    def _named(self) -> Iterator[Entry | MemberTable]:
        """All that has only been named so far, and all that this names in turn."""
        tables = {f.routine: f for f in self._rules.formulas if isinstance(f, model.Thresholds) and f.routine}
        while waiting := [rule for rule in self._values.mentioned if rule not in self._told]:
            self._told.update(waiting)
            for rule in (rule for rule in waiting if rule not in self._steps.told_in_full):
                if isinstance(rule, model.Routine) and rule in tables:
                    yield self._thresholds(tables[rule])
                elif isinstance(rule, model.Thresholds):
                    yield self._thresholds(rule)
                elif isinstance(rule, model.Routine):
                    step = self._steps.routine(rule, {}, whole=True)
                    parts = [Step(self._words("one of"), step.parts, True)] if step.is_choice else step.parts
                    yield self._entry(f"{rule.word} {rule.name}", step.text, parts)
                elif isinstance(rule, model.Formula):
                    yield from self._formula(rule)

    def _formula(self, formula: model.Formula) -> Iterator[Entry]:
        locals_ = list(formula.parameters)
        if isinstance(formula, model.Field):
            if formula.owner.members:
                return
            locals_[:0] = [formula.owner.this] if formula.owner.this else []
        terms = self._values.declare_all(locals_)
        if isinstance(formula, model.Define) and (gloss := self._values.filler.gloss(formula)):
            steps = self._steps.glossed(gloss, terms, start=len(gloss.lines) > 1)
            yield self._entry(f"value {formula.name}", self._words.name(formula.name), steps)
            return
        title = self._words.name(formula.name) + (f" ({', '.join(t.text for t in terms.values())})" if terms else "")
        for value in formula.expressions():
            term = self._values.condition(value, terms) if value.type is FLAG else self._values.term(value, terms)
            yield self._entry(f"value {formula.name}", title, [Step(term.text)])

    def _thresholds(self, table: model.Thresholds) -> MemberTable:
        reach, result = map(capitalised, headings(self._words, table))
        result = self._words("Result") if result == reach else result
        rows = [
            Row(step.text, {reach: step.text, result: self._steps.line(step.parts)})
            for step in self._steps.rows(table, {})
        ]
        title = capitalised(self._words.name(table.name))
        return MemberTable(f"thresholds {table.name}", title, [reach, result], rows, has_a_caption=True)

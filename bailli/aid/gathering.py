"""Gather a game's player aid from its checked rules."""

from collections.abc import Iterator, Sequence

from bailli.aid.document import Aid, Entry, Item, Row, Section, Table
from bailli.aid.tables import member_table, remark
from bailli.describing.folding import OPEN, Terms
from bailli.describing.steps import Step, Steps
from bailli.describing.vocabulary import Vocabulary, capitalised, is_blank
from bailli.game import Game
from dsl import model
from dsl.types import FLAG, Domain

_LONGEST_LINE = 100
_WIDEST_IN_A_COLUMN = 48
_TIMINGS = {"before": "Before “{}”", "instead": "Instead of “{}”", "after": "After “{}”"}
_NOTES = (
    "Written from the rule files. “You” is whoever acts. A name in quotation marks has its own entry.",
    "Square brackets hold the steps that belong together, and ÷ rounds down.",
    "You must have all that you pay. If you cannot lose or give it all, you part with what you have.",
    "Abridged: this aid leaves out the game's messages, its consistency checks and the links of its boards.",
)


def gather(game: Game, language: str, *, any_count: bool) -> Aid:
    """With `any_count` it holds for every number of players, and otherwise for the game's."""
    return _Gatherer(game, language, any_count).aid()


def phases_in(steps: Sequence[Step]) -> Iterator[model.Routine]:
    for step in steps:
        yield from [step.phase] if step.phase else phases_in(step.parts)


class _Gatherer:
    def __init__(self, game: Game, language: str, any_count: bool) -> None:
        self._words = words = Vocabulary(game, language)
        self._rules, self._game = words.rules, game
        self._any_count = any_count and self._rules.fewest_players < self._rules.most_players
        self._steps = Steps(words, any_count=self._any_count)
        self._values = self._steps.values
        self._told: set[object] = set()
        self._numbers: dict[model.Routine, int] = {}

    def aid(self) -> Aid:
        words, rules = self._words, self._rules
        sections = [
            Section(words.label("setup", words("Setup")), [*self._stage("setup"), *self._givens()]),
            Section(words("Course of play"), [*self._stage("play")]),
            Section(words.label("scoring", words("Final scoring")), [*self._stage("scoring"), *self._ranking()]),
        ]
        self._told.update(self._steps.told_in_full)
        tables = [table for domain in rules.domains if (table := member_table(self._steps, domain))]
        triggers = list(self._triggers())
        named = list(self._named())
        narrow = [table for table in tables if table.width <= _WIDEST_IN_A_COLUMN]
        sections += [
            Section(words("Tables"), [*narrow, *(block for block in named if isinstance(block, Table))]),
            Section(words("Whenever"), [*triggers]),
            Section(words("Named rules"), sorted((b for b in named if isinstance(b, Entry)), key=lambda b: b.title)),
            Section(words("Components"), [table for table in tables if table not in narrow], is_wide=True),
        ]
        fewest, most = rules.fewest_players, rules.most_players
        count = words("{} to {}", fewest, most) if self._any_count else str(self._game.players)
        subtitle = words("Player aid · {} player" if count == "1" else "Player aid · {} players", count)
        filled = [section for section in sections if section.blocks]
        title = rules.title if " + " in rules.title else words.label(rules.name, rules.title)
        return Aid(title, subtitle, words.language, filled, [words(note) for note in _NOTES])

    def _item(self, step: Step) -> Item:
        if step.phase in self._numbers:
            return Item(f"{self._numbers[step.phase]}. {capitalised(step.text)}")
        line = self._steps.line([step])
        if not step.parts or (len(line) <= _LONGEST_LINE and "[" not in line and not any(phases_in([step]))):
            return Item(capitalised(line))
        if len(step.parts) == 1 and step.parts[0].parts:
            inner = self._item(step.parts[0])
            text = self._words("{}: {}", capitalised(step.text), step.parts[0].text)
            if inner.parts and not step.parts[0].parts[0].parts and len(text) < _LONGEST_LINE:
                return Item(self._words("{}: {}", text, "").rstrip(), inner.parts, inner.is_choice)
        title = step.text + (self._words(", one of") if step.is_choice and len(step.parts[0].parts) == 0 else "")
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
        for phase in phases if is_numbered else ():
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

    def _givens(self) -> Iterator[Entry]:
        words, rules = self._words, self._rules
        facts = {
            "Options": [self._option(option) for option in rules.options],
            "Boards": [self._board(domain) for domain in rules.domains if domain.sizes],
            "At the start": [text for storage in rules.storages for text in self._first_values(storage)],
            "Limited supply": [self._fact(r.name, r.supply, {}) for r in rules.resources if r.supply],
            "Upper limits": [self._fact(self._full_name(s), s.capacity, {}) for s in rules.storages if s.capacity],
            "May go below zero": [words.name(r.name, plural=True) for r in rules.resources if r.signed],
            "Seen by its owner only": [
                *(words.name(resource.name, plural=True) for resource in rules.resources if resource.private),
                *(self._full_name(storage) for storage in rules.storages if storage.secrecy == "private"),
            ],
            "Seen by nobody": [self._full_name(storage) for storage in rules.storages if storage.secrecy == "hidden"],
        }
        titled = {words(title): texts for title, texts in facts.items() if texts}
        for group in (domain for domain in rules.domains if domain.parent):
            titled[capitalised(words.name(group.name))] = [
                words.listing([words.member(m) for m in group.members], "or")
            ]
        remarks = {self._words.part(s.name): remark(words, s.span) for s in rules.storages}
        titled["From the comments in the rules"] = [f"{name}: {text}" for name, text in remarks.items() if text]
        for title, texts in titled.items():
            if texts:
                yield Entry(f"fact {title}", title, [Item(" • ".join(texts))], is_minor=True)

    def _full_name(self, storage: model.Storage) -> str:
        name = self._words.part(storage.name)
        return f"{name} ({self._words.noun(storage.owner)})" if storage.owner else name

    def _fact(self, name: str, value: model.Expr, terms: Terms) -> str:
        return f"{self._words.name(name)} = {self._values.text(value, terms)}"

    def _option(self, option: model.Option) -> str:
        self._told.add(option)
        value, is_default = self._words.binding.option(option), option not in self._words.binding._settings
        if option.default and is_default and self._values.folder.counts_players(option.default):
            return self._fact(option.name, option.default, {})
        return f"{self._words.name(option.name)} = {self._words.constant(value, option.type)}"

    def _board(self, board: Domain) -> str:
        phrase = {"track": "{}, a track of {} spaces", "grid": "{}, a grid of {} by {}", "hex": "{}, {} by {} hexagons"}
        sizes = [self._values.tight(size, {}) for size in board.sizes]
        return self._words(phrase[board.shape or ""], self._words.name(board.name), sizes[0], sizes[-1])

    def _first_values(self, storage: model.Storage) -> Iterator[str]:
        this = storage.owner and storage.owner.this
        terms = self._values.declare(this, {}) if this else {}
        if storage.initial:
            value = self._values.folder.value(storage.initial, {})
            if value is OPEN or not is_blank(value, storage.type):
                yield self._fact(self._full_name(storage), storage.initial, terms)
        for number, own in storage.initial_by_member.items():
            assert storage.owner
            owner = self._words.constant(number, storage.owner)
            yield self._fact(f"{self._words.name(storage.name)} ({owner})", own, terms)

    def _ranking(self) -> Iterator[Entry]:
        words = self._words
        keys = [self._values.text(key, {}) for key in self._rules.rank]
        items = [
            Item(words("On a tie, the highest of: {}" if i else "The highest of: {}", k)) for i, k in enumerate(keys)
        ]
        statements = (step for routine in self._rules.all_routines for step in model.statements_in(routine.body))
        if any(isinstance(step, model.EndGame) and step.winner for step in statements):
            items.insert(0, Item(words("Whoever a rule names as the winner comes first")))
        items.append(Item(words("Players who are still tied share their place")))
        yield Entry("ranking", words("Who wins"), items)

    def _triggers(self) -> Iterator[Entry]:
        """One line of the rules may hang the same steps on several things."""
        alike: dict[tuple[str, str, tuple[Step, ...]], list[str]] = {}
        for routine in self._rules.all_routines:
            for timing in _TIMINGS:
                for trigger in getattr(routine, timing):
                    step = self._steps.routine(trigger, {})
                    given = step.text.removeprefix(self._words.name(trigger.name))
                    alike.setdefault((timing, given, step.parts), []).append(self._words.name(routine.name))
                    if routine.word == "procedure":
                        self._values.mentioned[routine] = None
        for (timing, given, steps), targets in alike.items():
            if steps:
                title = self._words(_TIMINGS[timing], " / ".join(dict.fromkeys(targets))) + given
                yield self._minor(f"{title} {self._steps.line(steps)}", title, steps)

    def _minor(self, key: str, title: str, steps: Sequence[Step]) -> Entry:
        return Entry(key, capitalised(title), [Item(self._steps.line(steps))], is_minor=True)

    def _named(self) -> Iterator[Entry | Table]:
        """All that has only been named so far, and all that this names in turn."""
        tables = {f.routine: f for f in self._rules.formulas if isinstance(f, model.Thresholds) and f.routine}
        while waiting := [rule for rule in self._values.mentioned if rule not in self._told]:
            self._told.update(waiting)
            for rule in waiting:
                if isinstance(rule, model.Routine) and rule in tables:
                    yield self._thresholds(tables[rule])
                elif isinstance(rule, model.Thresholds):
                    yield self._thresholds(rule)
                elif isinstance(rule, model.Routine):
                    step = self._steps.routine(rule, {}, whole=True)
                    parts = [Step(self._words("one of"), step.parts, True)] if step.is_choice else step.parts
                    yield self._minor(f"{rule.word} {rule.name}", step.text, parts)
                elif isinstance(rule, model.Formula):
                    yield from self._formula(rule)

    def _formula(self, formula: model.Formula) -> Iterator[Entry]:
        locals_ = list(formula.parameters)
        if isinstance(formula, model.Field):
            if formula.owner.members:
                return
            locals_[:0] = [formula.owner.this] if formula.owner.this else []
        terms: Terms = {}
        for local in locals_:
            terms = self._values.declare(local, terms)
        title = self._words.name(formula.name) + (f" ({', '.join(t.text for t in terms.values())})" if terms else "")
        for value in formula.expressions():
            term = self._values.condition(value, terms) if value.type is FLAG else self._values.term(value, terms)
            yield self._minor(f"value {formula.name}", title, [Step(term.text)])

    def _thresholds(self, table: model.Thresholds) -> Table:
        reach, result = self._words("Count"), self._words("Result")
        rows = [
            Row(step.text, {reach: step.text, result: self._steps.line(step.parts)})
            for step in self._steps.rows(table, {})
        ]
        return Table(
            f"thresholds {table.name}",
            capitalised(self._words.name(table.name)),
            [reach, result],
            rows,
            has_headings=False,
        )

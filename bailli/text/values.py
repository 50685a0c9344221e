"""Expressions in words."""

import re
from collections.abc import Callable
from dataclasses import replace
from string import ascii_uppercase
from typing import assert_never

from bailli.text.amounts import Amounts
from bailli.text.blanks import Filler
from bailli.text.code import Code
from bailli.text.conditions import Conditions
from bailli.text.constants import OPEN, ConstantFolder, Term, Terms, bare, is_local, is_on_track, operation
from bailli.text.vocabulary import Vocabulary
from dsl import model
from dsl.operations import BesideOp, BoardOp, BundleOp, ListOp, LogicOp, Op, PathOp, PieceOp, ScalarOp, StateOp
from dsl.types import (
    FLAG,
    NUMBER,
    THRESHOLDS,
    Collection,
    Domain,
    Effect,
    Pair,
    as_read,
    element_of,
    required,
    shape_of,
)
from interpreter.catalogue import translatable

_LONGEST_LIST = 6
_LARGEST_SPELT_OUT = 12  # nodes of a define; a larger one keeps its name
_LONGEST_SPELT_OUT = 70  # letters
_DEEPEST = 3

_SIGNS = {"*": "\N{MULTIPLICATION SIGN}", "/": "÷", "%": "mod", "-": "\N{MINUS SIGN}"}
# A local with such a name is not a noun by itself: "the rolled die", and not "the rolled".
_NO_NOUN = re.compile(r"\w+[^e]ed|given|taken|chosen|kept|held|from|to|near|what|best|last|new|old|other")
_PLACEMENTS = translatable(
    {
        "fixed": "the ways to lay {} on the {}, without turning it",
        "turning": "the ways to lay {} on the {}, turned at will",
        "flipping": "the ways to lay {} on the {}, turned or flipped at will",
    }
)
_ENDS = {"from": "starting", "to": "target"}
_FUNCTIONS: dict[Op, str] = translatable(
    {
        ScalarOp.ABS: "{} without its sign",
        BoardOp.ACROSS: "the space across side {1} of {0}",
        PieceOp.AREA: "the number of cells in {}",
        BundleOp.AMOUNT: "the amount of {1} in {0}",
        BoardOp.CELL: "the space at column {}, row {}",
        BesideOp.CELLS: "the cells beside {}",
        BesideOp.CORNERS: "the corners of {}",
        BesideOp.ENDS: "the ends of {}",
        BesideOp.SIDES: "the sides at {}",
        BoardOp.COLUMN: "the column of {}",
        BoardOp.DISTANCE: "the distance from {} to {}",
        ListOp.FIRST: "the first of {}",
        BundleOp.GATHER: "the total of {}",
        PathOp.GROUPS: "the connected groups among {}",
        ListOp.INTERVAL: "{} to {}",
        ListOp.ITEM: "number {1} of {0}",
        ListOp.LENGTH: "the length of {}",
        BoardOp.LINES: "the lines of {1} through {0}",
        ListOp.MAX: "the highest of {}",
        ListOp.MIN: "the lowest of {}",
        ScalarOp.NEGATE: "minus {}",
        BoardOp.NEIGHBOURS: "the neighbours of {}",
        ScalarOp.NEXT: "the one after {}",
        ScalarOp.NEXT_PLAYER: "the player after {}",
        BoardOp.ONWARD: "the spaces from {} onward",
        ScalarOp.ORDINAL: "the position of {}",
        ListOp.PLAYERS_FROM: "the players, starting with {}",
        ListOp.POSITION: "the place of {} in {}",
        ScalarOp.PREVIOUS: "the one before {}",
        ScalarOp.PREVIOUS_PLAYER: "the player before {}",
        BoardOp.RAY: "the spaces beyond {} by steps of {} columns and {} rows",
        PathOp.REGION: "the spaces joined to {} through {}",
        ListOp.REVERSED: "{} in reverse",
        StateOp.REPETITIONS: "the number of times that this position has come up",
        BoardOp.ROW: "the row of {}",
        BundleOp.SCALE: "{} times {}",
        BoardOp.SHIFT: "the space {1} columns and {2} rows from {0}",
        ListOp.SUM: "the total of {}",
        BundleOp.TOTAL: "the size of {}",
        BoardOp.TOUCHING: "the spaces touching {}",
    }
)


def _step_along(node: model.Operation) -> tuple[model.Expr, model.Expr] | None:
    """The space and the count in `track[space.number + count]`."""
    match bare(node.arguments[0]), bare(node.arguments[1]):
        case model.Every(of=track), model.Operation(
            name=ScalarOp.ARITHMETIC,
            detail=["+"],
            arguments=[model.Operation(name=ScalarOp.ORDINAL, arguments=[space]), count],
        ) if is_on_track(space) and required(space.type) is track:
            return space, count
    return None


def _is_sifting(node: model.Generator) -> bool:
    return len(node.clauses) == 1 and is_local(node.element, node.clauses[0].local)


def sieve_of(formula: model.Formula) -> model.Clause | None:
    """The clause of a define that only picks out some members, as in `(x for x in kind where …)`."""
    match formula:
        case model.Define(value=model.Generator(element=element, clauses=[clause])):
            return clause if is_local(element, clause.local) and isinstance(clause.source, model.Every) else None
    return None


class Values:
    """`mentioned` gathers what was only named, for whoever wants to explain it elsewhere.

    `touched` has the vars and zones that have appeared in the words.
    """

    def __init__(self, words: Vocabulary, *, any_count: bool) -> None:
        self.words, self._rules = words, words.rules
        self.constants = ConstantFolder(words.binding, any_count=any_count)
        self.mentioned: dict[model.Routine | model.Formula | model.Option, None] = {}
        self.touched: set[model.Storage] = set()
        self.amounts, self.conditions, self.filler = Amounts(self), Conditions(self), Filler(self)
        self.code = Code(self)
        self._depth = 0
        self._said: dict[object, tuple[Term, Terms]] = {}  # holding the terms keeps their id taken

    def text(self, node: model.Expr, terms: Terms) -> str:
        return self.term(node, terms).text

    def tight(self, node: model.Expr, terms: Terms) -> str:
        return self.term(node, terms).tight

    def known(self, value: object, node: model.Expr | model.Local) -> Term:
        type = required(node.type)
        if value is not None and (isinstance(type, Effect) or type is THRESHOLDS):
            assert isinstance(value, int)
            if not value:
                return Term(self.words("nothing"), value)
            self.mentioned[self._rules.routine(value)] = None
            return Term(self.words("“{}”", self.words.name(self._rules.routine(value).name)), value)
        return Term(self.words.constant(value, type), value)

    def declare(self, local: model.Local, terms: Terms) -> dict[model.Local, Term]:
        """A one-letter name says less than its type, unless another value already goes by that."""
        words, type = self.words, required(local.type)
        has_label = words.has_label(local.name) and local.name not in words.action_names
        names = [words.name(local.name) if has_label else local.name.replace("_", " ")]
        # In another language the type at least has a label. But a graph is named as a whole, not for its spaces.
        is_foreign = words.language != "en" and shape_of(type) != "graph"
        if isinstance(type, Domain) and not has_label:
            if _NO_NOUN.fullmatch(local.name) and not is_foreign:
                end = _ENDS.get(local.name)
                names = [f"{end} {words.noun(type)}"] if end else [words.noun(type), f"{names[0]} {words.noun(type)}"]
            elif len(local.name) < 3 or local.name == "this" or is_foreign:
                names.insert(0, words.noun(type))
        # A letter is written as a capital, or "a" would read as a word. "The other" would say that the two differ.
        letter = local.name.upper() if len(local.name) < 3 else ascii_uppercase[len(terms) % len(ascii_uppercase)]
        nouns = [name for name in names if len(name) > 2 or name != local.name]
        found = [Term(words("the {}", name), noun=name) for name in nouns]
        if nouns:
            lettered = f"{nouns[0]} {letter}"
            found.append(Term(lettered if words.language == "en" else words("“{}”", lettered), noun=lettered))
        else:
            noun = f"{words('number')} {letter}" if as_read(type) is NUMBER else letter
            found.append(Term(letter, noun=noun, code=local.name))
        taken, numbered = {term.text for term in terms.values()}, f"{names[0]} #{len(terms) + 1}"
        term = next((term for term in found if term.text not in taken), Term(words("the {}", numbered), noun=numbered))
        return {**terms, local: replace(term, code=term.code or re.sub(r"\W+", "_", term.noun))}

    def declare_all(self, locals_: list[model.Local]) -> Terms:
        terms: Terms = {}
        for local in locals_:
            terms = self.declare(local, terms)
        return terms

    def term(self, node: model.Expr, terms: Terms) -> Term:
        """Remembered, since a phrase may be tried in two ways at each level of a deep expression."""
        key = (node, id(terms), self._depth, self.code.is_inside)
        if key not in self._said:
            self._said[key] = self.code.unless_plain(node, terms, lambda: self._term(node, terms)), terms
        return self._said[key][0]

    def _term(self, node: model.Expr, terms: Terms) -> Term:
        words, node = self.words, bare(node)
        if isinstance(node, model.LocalValue):
            if node.local is self._rules.me:
                return Term(words("you"))
            return terms.get(node.local) or self.declare(node.local, terms)[node.local]
        value = self.constants.value(node, terms)
        if isinstance(node, model.Every):
            if node.of is self._rules.player:
                return Term(words("the players"), value)
            if isinstance(kind := required(node.of), Domain):
                every = words("all the {}", words.noun(kind, plural=True))
                return Term(every if kind is node.of else words.listing([every, words("none")], "or"), value)
        is_long = isinstance(node.type, Collection) and isinstance(value, tuple) and len(value) > _LONGEST_LIST
        is_mix = model.is_operation(node, BundleOp.MIX, ListOp.SUBSETS)
        if value is not OPEN and not is_long and not is_mix:
            return self.known(value, node)
        term = self._spelt_out(node, terms)
        return term if value is OPEN else replace(term, value=value)

    def _spelt_out(self, node: model.Expr, terms: Terms) -> Term:
        match node:
            case model.Read():
                return self._read(node, terms)
            case model.Use():
                return self._use(node, terms)
            case model.Generator():
                return self._generator(node, terms)
            case model.Operation() if node.type is FLAG:
                return Term(self.words("whether {}", self.condition(node, terms).tight), is_compound=True)
            case model.Operation():
                return self.operation(node, terms)
            case model.OptionValue():
                self.mentioned[node.option] = None
                return Term(self.words.name(node.option.name))
            case model.Constant() | model.Every() | model.LocalValue() | model.Unknown():
                return self.code.term(node, terms)
        assert_never(node)

    def _part_of(self, owner: model.Expr, part: str, terms: Terms) -> str:
        whose = self.term(owner, terms)
        if whose.text == self.words("you"):
            return self.words("your {}", part)
        is_long = " of " in whose.text or whose.text.endswith(("s", ")"))
        return self.words("{1} of {0}" if is_long else "{}'s {}", whose.tight, part)

    def _read(self, node: model.Read, terms: Terms) -> Term:
        storage, keys = node.storage, list(node.keys)
        name = self.words.part(storage.name)
        self.touched.add(storage)
        owner = keys.pop(0) if storage.owner else None
        if owner and len(keys) == 1 and is_local(keys[0], self._rules.me):
            return Term(self.words("your {} in {}", name, self.tight(owner, terms)))
        text = self._part_of(owner, name, terms) if owner else self.words("the {}", name) if len(name) > 2 else name
        return Term(self.called(text, keys, terms))

    def opened(self, node: model.Use, terms: Terms, tell: Callable[[model.Expr, Terms], Term]) -> Term | None:
        """A small define says more than its name."""
        define = node.formula
        if not isinstance(define, model.Define) or not define.value or self._depth >= _DEEPEST:
            return None
        parts = [part for part in define.value.walk() if bare(part) is part]
        if len(parts) > _LARGEST_SPELT_OUT and define.name != "original":
            return None
        self._depth += 1
        term = tell(define.value, self.passed(define.parameters, node.arguments, terms))
        self._depth -= 1
        return term if len(term.text) <= _LONGEST_SPELT_OUT or define.name == "original" else None

    def glossed(self, node: model.Use, terms: Terms) -> Term | None:
        define = node.formula
        if not isinstance(define, model.Define) or define not in self.words.glossary.by_rule:
            return None
        return Term(self.filler.call(define, node.arguments, terms))

    def named(self, node: model.Expr, terms: Terms) -> Term:
        """A value that a local name is about to stand for."""
        return replace(self.term(node, terms), code=self.code.operand(node, terms))

    def passed(self, parameters: list[model.Local], arguments: list[model.Expr], terms: Terms) -> Terms:
        given = {local: self.named(argument, terms) for local, argument in zip(parameters, arguments, strict=True)}
        return {**terms, **given}

    def _use(self, node: model.Use, terms: Terms) -> Term:
        if any(node.formula is automa.player for automa in self._rules.automas):
            return Term(self.words.name(node.formula.name))
        if node.formula is self._rules.team:
            return Term(self._part_of(node.arguments[0], self.words("team"), terms))
        return self.glossed(node, terms) or self.opened(node, terms, self.term) or self.by_name(node, terms)

    def by_name(self, node: model.Use, terms: Terms) -> Term:
        formula, arguments = node.formula, list(node.arguments)
        self.mentioned[formula] = None
        name = self.words.part(formula.name)
        if isinstance(formula, model.Field):
            return Term(self.called(self._part_of(arguments.pop(0), name, terms), arguments, terms))
        return Term(self.called(self.words("“{}”", name), arguments, terms))

    def called(self, name: str, arguments: list[model.Expr], terms: Terms) -> str:
        return f"{name} ({', '.join(self.text(value, terms) for value in arguments)})" if arguments else name

    def ranging(
        self,
        local: model.Local,
        source: model.Expr,
        where: model.Expr | None,
        terms: Terms,
        *,
        plural: bool = False,
        is_loop: bool = False,
    ) -> tuple[str, Terms]:
        """As in "building in the stock that has…", with the terms that hold inside."""
        words, inner, whole = self.words, self.declare(local, terms), bare(source)
        tests = [self.condition(where, inner)] if where else []
        if isinstance(whole, model.Use) and (glossed := self.glossed(whole, terms)):
            return self._narrowed(glossed.text, inner[local].text, tests, plural), inner
        # A loop's collection is fixed when it starts, but its `where` is tested on the way.
        is_steady = not (is_loop and whole.reads_state)
        if isinstance(whole, model.Use) and is_steady and (sieve := sieve_of(whole.formula)) and sieve.where:
            given = {**self.passed(whole.formula.parameters, whole.arguments, inner), sieve.local: inner[local]}
            tests.insert(0, self.condition(sieve.where, given))
            whole = bare(sieve.source)
        text, kind = inner[local].noun, required(local.type)
        if plural and isinstance(kind, Domain):
            text = words.noun(kind, plural=True) if text.endswith(words.noun(kind)) else f"{text}s"
        listed = self.constants.value(whole, terms)
        if isinstance(whole, model.Every) and isinstance(whole.of, Domain):
            if whole.of.shape and whole.of.name not in text:
                text = words("{} of the {}", text, words.name(whole.of.name))
        elif model.is_operation(whole, BundleOp.MIX, ListOp.SUBSETS):
            text = words("{}, being {}", text, self.text(whole, terms))
        elif kind is NUMBER or listed is not OPEN:
            is_range = kind is NUMBER and (listed is OPEN or (isinstance(listed, range) and len(listed) > 2))
            text = words("{} from {}" if is_range else "{} among {}", text, self.text(whole, terms))
        else:
            text = words("{} in {}", text, self.tight(whole, terms))
        return self._narrowed(text, inner[local].text, tests, plural), inner

    def _narrowed(self, text: str, subject: str, tests: list[Term], plural: bool) -> str:
        tests = [test for test in tests if test.value is not True]
        if not tests:
            return text
        test = self.conditions.joined(tests, needs_all=True).text
        clauses = re.split(r"(?<= and )(?!is |has )|(?<= or )(?!is |has )", test)
        opening = re.compile(rf"{re.escape(subject)}(?:('s)|(?= is | has ))")
        if self.words.language != "en" or not all(map(opening.match, clauses)) or test.count(subject) > len(clauses):
            return self.words("{} where {}", text, test)
        test = opening.sub(lambda found: "whose" if found[1] else "that", test)
        return f"{text} {test.replace('that is', 'that are').replace('that has', 'that have') if plural else test}"

    def clauses(self, node: model.Generator, terms: Terms) -> tuple[str, Terms]:
        texts = []
        for clause in node.clauses:
            text, terms = self.ranging(clause.local, clause.source, clause.where, terms)
            texts.append(text)
        return self.words.listing(texts), terms

    def _generator(self, node: model.Generator, terms: Terms) -> Term:
        if all(clause.local.name == "each" and not clause.where for clause in node.clauses):
            choices = {clause.local: self.term(clause.source, terms) for clause in node.clauses}
            return self.term(node.element, {**terms, **{k: replace(t, value=OPEN) for k, t in choices.items()}})
        over, inner = self.clauses(node, terms)
        if _is_sifting(node):
            return Term(self.words("each {}", over), is_compound=True)
        return Term(self.words("{} for each {}", self.tight(node.element, inner), over), is_compound=True)

    def operation(self, node: model.Operation, terms: Terms) -> Term:
        words, parts = self.words, node.arguments
        first = bare(parts[0]) if parts else node
        match node.name:
            case StateOp.HOLDING:
                which = self.term(parts[1], terms)
                if which.value is OPEN:
                    return Term(self._part_of(parts[0], words("stock of {}", which.tight), terms))
                name = words.name(self._rules.resources[which.value - 1].name, plural=True)
                return Term(self._part_of(parts[0], name, terms))
            case BundleOp.QUANTITY:
                return self.amounts.quantity(parts[0], parts[1], terms)
            case BundleOp.MIX:
                low, high = self.tight(parts[0], terms), self.tight(parts[1], terms)
                return Term(self.amounts.mix(low if low == high else words("{} to {}", low, high), parts[2], terms))
            case ScalarOp.ARITHMETIC | BundleOp.COMBINE:
                text = self.tight(parts[0], terms)
                for sign, part in zip(node.detail, parts[1:], strict=True):
                    text += f" {_SIGNS.get(sign, sign)} {self.tight(part, terms)}"
                return Term(text, is_compound=len(parts) > 1, joined_by="arithmetic")
            case LogicOp.IF:
                holds = self.condition(parts[0], terms)
                if holds.value is not OPEN:
                    return self.term(parts[1 if holds.value else 2], terms)
                then, otherwise = self.tight(parts[1], terms), self.text(parts[2], terms)
                return Term(words("{} if {}, else {}", then, holds.text, otherwise), is_compound=True)
            case ListOp.SUBSETS:
                low, high = (self.text(end, terms) for end in parts[:2])
                size = low if low == high else words("{} to {}", low, high)
                return Term(words("any {} of {}", size, self.tight(parts[2], terms)), is_compound=True)
            case ListOp.LIST | ListOp.CONCATENATE:
                return Term(words.listing([self.tight(part, terms) for part in parts]), is_compound=len(parts) > 1)
            case ScalarOp.LEAST | ScalarOp.GREATEST:
                among = words.listing([self.tight(part, terms) for part in parts])
                phrase = _FUNCTIONS[ListOp.MIN if node.name is ScalarOp.LEAST else ListOp.MAX]
                return Term(words(phrase, among), is_compound=True)
            case ListOp.LENGTH if isinstance(first, model.Every) and first.of is self._rules.player:
                return Term(words("the number of players"))
            case ListOp.LENGTH if isinstance(kind := required(element_of(required(first.type))), Domain):
                return Term(words("the number of {} in {}", words.noun(kind, plural=True), self.tight(first, terms)))
            case ListOp.FIRST if isinstance(first, model.Generator) and _is_sifting(first):
                return Term(words("the first {}", self.clauses(first, terms)[0]), is_compound=True)
            case ListOp.SUM if group := self.amounts.group_held(node):
                return Term(words("the number of your {}", words.noun(group, plural=True)))
            case BundleOp.AMOUNT if (which := self.constants.value(parts[1], terms)) is not OPEN:
                name = words.unit(self._rules.resources[which - 1].name, plural=True)
                return Term(words("the {} in {}", name, self.tight(first, terms)))
            case ListOp.PLAYERS_FROM if (after := operation(first, ScalarOp.NEXT_PLAYER)) and is_local(
                after[0], self._rules.me
            ):
                return Term(words("the players, ending with you"), is_compound=True)
            case ScalarOp.NEXT_PLAYER if is_local(first, self._rules.me):
                return Term(words("your opponent" if self._rules.most_players == 2 else "the next player"))
            case ScalarOp.ORDINAL if is_local(first, self._rules.me):
                return Term(words("your seat number"))
            case ListOp.POSITION if is_local(first, self._rules.me):
                return Term(words("your place in {}", self.tight(parts[1], terms)))
            case ListOp.ITEM if step := _step_along(node):
                return Term(words("the space {} after {}", self.tight(step[1], terms), self.tight(step[0], terms)))
            case ListOp.ITEM if self.constants.value(parts[1], terms) == 1:
                return Term(words(_FUNCTIONS[ListOp.FIRST], self.tight(parts[0], terms)))
            case ListOp.BEST | ListOp.SORTED if isinstance(scored := parts[0], model.Generator):
                over, inner = self.clauses(scored, terms)
                phrase = "the first {} with the highest {}" if node.name == ListOp.BEST else "each {}, by rising {}"
                return Term(words(phrase, over, f"({self.text(scored.element, inner)})"), is_compound=True)
            case ListOp.SUM if isinstance(first, model.Generator) and element_of(first.type) is FLAG:
                clause, *others = first.clauses
                if not others and not clause.where:
                    over, _ = self.ranging(clause.local, clause.source, first.element, terms, plural=True)
                    return Term(words("the number of {}", over), is_compound=True)
                over, inner = self.clauses(first, terms)
                text = words("1 for each {} if {}", over, self.condition(first.element, inner).tight)
                return Term(text, is_compound=True)
            case ListOp.SUM if isinstance(first, model.Generator):
                over, inner = self.clauses(first, terms)
                text = words("{}, added up for each {}", self.tight(first.element, inner), over)
                return Term(text, is_compound=True)
            case ListOp.SUM if (flags := operation(first, ListOp.LIST)) and element_of(first.type) is FLAG:
                ones = [words("1 if {}", self.condition(flag, terms).tight) for flag in flags]
                return Term(words(", plus ").join(ones), is_compound=True)
            case PieceOp.TURNED:
                return Term(words("{} turned by {}", *(self.tight(part, terms) for part in parts)), is_compound=True)
            case ListOp.LENGTH if spaces := operation(first, PathOp.GROUPS):
                return Term(words("the number of connected groups among {}", self.tight(spaces[0], terms)))
            case PieceOp.PAIR:
                return Term(f"({', '.join(self.text(part, terms) for part in parts)})")
            case PieceOp.HALF if isinstance(pair := parts[0].type, Pair):
                if isinstance(node.type, Domain) and pair.first is not pair.second:
                    return Term(self._part_of(parts[0], words.noun(node.type), terms))
                return Term(words("the second of {}" if node.detail else "the first of {}", self.tight(first, terms)))
            case PieceOp.PLACEMENTS:
                board, manner = node.detail
                return Term(
                    words(_PLACEMENTS[manner], self.tight(first, terms), words.name(board.name)), is_compound=True
                )
            case PathOp.SPREAD if isinstance(onward := parts[0], model.Generator):
                clause = onward.clauses[0]
                inner = self.declare(clause.local, terms)
                steps = inner[clause.local].text, self.tight(onward.element, inner)
                text = words(
                    "{} and all that it leads to, where {} leads to {}", self.text(clause.source, terms), *steps
                )
                return Term(text, is_compound=True)
            case PathOp.LONGEST_TRAIL if isinstance(weighed := parts[0], model.Generator):
                return self._trail(weighed, parts[1], terms)
        if node.name not in _FUNCTIONS:
            return self.code.term(node, terms)
        return Term(words(_FUNCTIONS[node.name], *(self.tight(part, terms) for part in parts)))

    def _trail(self, weighed: model.Generator, stops: model.Expr, terms: Terms) -> Term:
        words, (over, inner) = self.words, self.clauses(weighed, terms)
        text = words("the longest trail, counting {} for each {}", self.tight(weighed.element, inner), over)
        if self.constants.value(stops, terms) != ():
            text = words("{}, and never passing through {}", text, self.tight(stops, terms))
        return Term(text, is_compound=True)

    def condition(self, node: model.Expr, terms: Terms, *, holds: bool = True) -> Term:
        if model.is_operation(bare(node), LogicOp.AND, LogicOp.OR, LogicOp.NOT) and not self.code.is_inside:
            return self.conditions.told(node, terms, holds)
        return self.code.unless_plain(node, terms, lambda: self.conditions.told(node, terms, holds), holds=holds)

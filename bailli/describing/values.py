"""Expressions in words."""

from dataclasses import replace

from bailli.describing.folding import OPEN, Folder, Term, Terms, bare, is_local
from bailli.describing.vocabulary import Vocabulary
from dsl import model
from dsl.types import BUNDLE, FLAG, NUMBER, THRESHOLDS, Collection, Domain, Effect, element_of, required

_LONGEST_LIST = 6
_LARGEST_SPELT_OUT = 9  # nodes of a define; a larger one keeps its name
_LONGEST_SPELT_OUT = 90  # letters
_DEEPEST = 3

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = str.maketrans("<>", "><")
_SIGNS = {
    "==": "=",
    "!=": "≠",
    "<=": "≤",
    ">=": "≥",
    "*": "\N{MULTIPLICATION SIGN}",
    "/": "÷",
    "%": "mod",
    "-": "\N{MINUS SIGN}",
}
_ALONG = {"<": "{} is before {}", "<=": "{} is not beyond {}", ">": "{} is beyond {}", ">=": "{} is at or beyond {}"}
_FUNCTIONS = {
    "abs": "{} without its sign",
    "amount": "the amount of {1} in {0}",
    "cell": "the space at column {}, row {}",
    "column": "the column of {}",
    "distance": "the distance from {} to {}",
    "first": "the first of {}",
    "gather": "the total of {}",
    "interval": "{} to {}",
    "item": "number {1} of {0}",
    "length": "the count of {}",
    "lines": "the lines of {1} through {0}",
    "max": "the highest of {}",
    "min": "the lowest of {}",
    "negate": "minus {}",
    "neighbours": "the neighbours of {}",
    "next": "the one after {}",
    "next_player": "the player after {}",
    "onward": "the spaces from {} onward",
    "ordinal": "the number of {}",
    "players_from": "the players, starting with {}",
    "position": "the place of {} in {}",
    "previous": "the one before {}",
    "previous_player": "the player before {}",
    "ray": "the spaces beyond {} by steps of {} columns and {} rows",
    "region": "the spaces joined to {} through {}",
    "reversed": "{} in reverse",
    "row": "the row of {}",
    "scale": "{} times {}",
    "shift": "the space {1} columns and {2} rows from {0}",
    "sum": "the total of {}",
    "total": "the size of {}",
    "touching": "the spaces touching {}",
}


def is_on_track(node: model.Expr) -> bool:
    return getattr(required(node.type), "shape", None) == "track"


def _step_along(node: model.Operation) -> tuple[model.Expr, model.Expr] | None:
    """The space and the count in `track[space.number + count]`."""
    match bare(node.arguments[0]), bare(node.arguments[1]):
        case model.Every(of=track), model.Operation(
            name="arithmetic", detail=["+"], arguments=[model.Operation(name="ordinal", arguments=[space]), count]
        ) if is_on_track(space) and required(space.type) is track:
            return space, count
    return None


def _sieve(formula: model.Formula) -> model.Clause | None:
    """The clause of a define that only picks out some members, as in `(x for x in kind where …)`."""
    match formula:
        case model.Define(reads_state=False, value=model.Generator(element=element, clauses=[clause])):
            return clause if is_local(element, clause.local) and isinstance(clause.source, model.Every) else None
    return None


class Values:
    """`mentioned` gathers what was only named, for whoever wants to explain it elsewhere."""

    def __init__(self, words: Vocabulary, *, any_count: bool) -> None:
        self._words, self._rules = words, words.rules
        self.folder = Folder(words.binding, any_count=any_count)
        self.mentioned: dict[model.Routine | model.Formula | model.Option, None] = {}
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
                return Term(self._words("nothing"), value)
            self.mentioned[self._rules.routine(value)] = None
            return Term(self._words("“{}”", self._words.name(self._rules.routine(value).name)), value)
        return Term(self._words.constant(value, type), value)

    def declare(self, local: model.Local, terms: Terms) -> dict[model.Local, Term]:
        """A one-letter name says less than its type, unless another value already goes by that."""
        words, type = self._words, required(local.type)
        names = [words.name(local.name)]
        # In another language the type at least has a label. But a graph is named as a whole, not for its spaces.
        is_foreign = words.language != "en" and getattr(type, "shape", None) != "graph"
        if isinstance(type, Domain) and (len(local.name) < 3 or local.name == "this" or is_foreign):
            names.insert(0, words.noun(type))
        texts = [words("the {}", name) if len(name) > 2 else name for name in names]
        texts.append(words("the other {}", names[0]))
        taken = {term.text for term in terms.values()}
        text = next((text for text in texts if text not in taken), f"{texts[0]} #{len(terms) + 1}")
        return {**terms, local: Term(text)}

    def term(self, node: model.Expr, terms: Terms) -> Term:
        """Remembered, since a phrase may be tried in two ways at each level of a deep expression."""
        key = (node, id(terms), self._depth)
        if key not in self._said:
            self._said[key] = self._term(node, terms), terms
        return self._said[key][0]

    def _term(self, node: model.Expr, terms: Terms) -> Term:
        words, node = self._words, bare(node)
        if isinstance(node, model.LocalValue):
            if node.local is self._rules.me:
                return Term(words("you"))
            return terms.get(node.local) or self.declare(node.local, terms)[node.local]
        value = self.folder.value(node, terms)
        if isinstance(node, model.Every):
            if node.of is self._rules.player:
                return Term(words("the players"), value)
            if isinstance(node.of, Domain):
                return Term(words("all of “{}”", words.name(node.of.name)), value)
        is_long = isinstance(node.type, Collection) and isinstance(value, tuple) and len(value) > _LONGEST_LIST
        is_mix = isinstance(node, model.Operation) and node.name == "mix"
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
                return Term(self._words("whether {}", self.condition(node, terms).tight), is_compound=True)
            case model.Operation():
                return self._operation(node, terms)
            case model.OptionValue():
                self.mentioned[node.option] = None
                return Term(self._words.name(node.option.name))
        return Term(self._rules.texts.quote(node.span), is_compound=True)

    def _part_of(self, owner: model.Expr, part: str, terms: Terms) -> str:
        whose = self.term(owner, terms)
        if whose.text == self._words("you"):
            return self._words("your {}", part)
        is_long = " of " in whose.text or whose.text.endswith(("s", ")"))
        return self._words("{1} of {0}" if is_long else "{}'s {}", whose.tight, part)

    def _read(self, node: model.Read, terms: Terms) -> Term:
        storage, keys = node.storage, list(node.keys)
        name = self._words.part(storage.name)
        text = self._part_of(keys.pop(0), name, terms) if storage.owner else name
        return Term(self._words("{} for {}", text, ", ".join(self.tight(key, terms) for key in keys)) if keys else text)

    def _opened(self, node: model.Use, terms: Terms) -> tuple[model.Expr, Terms] | None:
        """A small define says more than its name."""
        define = node.formula
        if not isinstance(define, model.Define) or not define.value or self._depth >= _DEEPEST:
            return None
        parts = [part for part in define.value.walk() if bare(part) is part]
        if len(parts) > _LARGEST_SPELT_OUT or any(isinstance(part, model.Generator) for part in parts):
            return None
        return define.value, self.passed(define.parameters, node.arguments, terms)

    def passed(self, parameters: list[model.Local], arguments: list[model.Expr], terms: Terms) -> Terms:
        given = {local: self.term(argument, terms) for local, argument in zip(parameters, arguments, strict=True)}
        return {**terms, **given}

    def _use(self, node: model.Use, terms: Terms) -> Term:
        if opened := self._opened(node, terms):
            self._depth += 1
            term = self.term(*opened)
            self._depth -= 1
            if len(term.text) <= _LONGEST_SPELT_OUT:
                return term
        return self._by_name(node, terms)

    def _by_name(self, node: model.Use, terms: Terms) -> Term:
        formula, arguments = node.formula, list(node.arguments)
        self.mentioned[formula] = None
        name = self._words.part(formula.name)
        if isinstance(formula, model.Field):
            return Term(self.called(self._part_of(arguments.pop(0), name, terms), arguments, terms))
        return Term(self.called(self._words("“{}”", name), arguments, terms))

    def called(self, name: str, arguments: list[model.Expr], terms: Terms) -> str:
        return f"{name} ({', '.join(self.text(value, terms) for value in arguments)})" if arguments else name

    def ranging(
        self, local: model.Local, source: model.Expr, where: model.Expr | None, terms: Terms
    ) -> tuple[str, Terms]:
        """As in "building in the stock where…", with the terms that hold inside."""
        words, inner, whole = self._words, self.declare(local, terms), bare(source)
        conditions = [self.condition(where, inner).tight] if where else []
        if isinstance(whole, model.Use) and (sieve := _sieve(whole.formula)) and sieve.where:
            given = {**self.passed(whole.formula.parameters, whole.arguments, inner), sieve.local: inner[local]}
            conditions.insert(0, self.condition(sieve.where, given).tight)
            whole = bare(sieve.source)
        text, its = inner[local].text.removeprefix(words("the {}", "")), f"{inner[local].text}'s "
        if not isinstance(whole, model.Every) or not isinstance(whole.of, Domain):
            text = words("{} in {}", text, self.tight(whole, terms))
        elif text != words.noun(whole.of) or (whole.of.shape == "track" and text != whole.of.name):
            text = words("{} in {}", text, words.name(whole.of.name))
        elif conditions and all(holds.startswith(its) for holds in conditions):
            return f"{text} whose {' and whose '.join(holds.removeprefix(its) for holds in conditions)}", inner
        return words("{} where {}", text, words.listing(conditions)) if conditions else text, inner

    def _clauses(self, node: model.Generator, terms: Terms) -> tuple[str, Terms]:
        texts = []
        for clause in node.clauses:
            text, terms = self.ranging(clause.local, clause.source, clause.where, terms)
            texts.append(text)
        return self._words.listing(texts), terms

    def _generator(self, node: model.Generator, terms: Terms) -> Term:
        if all(clause.local.name == "each" and not clause.where for clause in node.clauses):
            choices = {clause.local: self.term(clause.source, terms) for clause in node.clauses}
            return self.term(node.element, {**terms, **{k: replace(t, value=OPEN) for k, t in choices.items()}})
        over, inner = self._clauses(node, terms)
        if len(node.clauses) == 1 and is_local(node.element, node.clauses[0].local):
            return Term(self._words("each {}", over), is_compound=True)
        return Term(self._words("{} for each {}", self.tight(node.element, inner), over), is_compound=True)

    def _operation(self, node: model.Operation, terms: Terms) -> Term:
        words, parts = self._words, node.arguments
        first = bare(parts[0]) if parts else node
        match node.name:
            case "holding":
                which = self.term(parts[1], terms)
                if which.value is OPEN:
                    return Term(self._part_of(parts[0], words("stock of {}", which.tight), terms))
                name = words.name(self._rules.resources[which.value - 1].name, plural=True)
                return Term(self._part_of(parts[0], name, terms))
            case "quantity":
                amount, which = self.term(parts[0], terms), self.term(parts[1], terms)
                if which.value is OPEN:
                    return Term(f"{amount.tight} {which.tight.removeprefix(words('the {}', ''))}")
                name = words.name(self._rules.resources[which.value - 1].name, plural=amount.value != 1)
                return Term(f"{amount.text} {name}" if amount.value is not OPEN else f"({amount.text}) {name}")
            case "mix":
                low, high = self.tight(parts[0], terms), self.tight(parts[1], terms)
                return Term(self.mix(low if low == high else words("{} to {}", low, high), parts[2], terms))
            case "arithmetic" | "combine":
                text = self.tight(parts[0], terms)
                for sign, part in zip(node.detail, parts[1:], strict=True):
                    text += f" {_SIGNS.get(sign, sign)} {self.tight(part, terms)}"
                return Term(text, is_compound=len(parts) > 1)
            case "if":
                holds = self.condition(parts[0], terms)
                if holds.value is not OPEN:
                    return self.term(parts[1 if holds.value else 2], terms)
                then, otherwise = self.tight(parts[1], terms), self.text(parts[2], terms)
                return Term(words("{} if {}, else {}", then, holds.text, otherwise), is_compound=True)
            case "list" | "concatenate":
                return Term(" / ".join(self.tight(part, terms) for part in parts), is_compound=len(parts) > 1)
            case "least" | "greatest":
                among = words.listing([self.tight(part, terms) for part in parts])
                return Term(words(_FUNCTIONS["min" if node.name == "least" else "max"], among), is_compound=True)
            case "length" if isinstance(first, model.Every) and first.of is self._rules.player:
                return Term(words("the number of players"))
            case "ordinal" if is_local(first, self._rules.me):
                return Term(words("your seat number"))
            case "position" if is_local(first, self._rules.me):
                return Term(words("your place in {}", self.tight(parts[1], terms)))
            case "item" if step := _step_along(node):
                return Term(words("the space {} after {}", self.tight(step[1], terms), self.tight(step[0], terms)))
            case "item" if self.folder.value(parts[1], terms) == 1:
                return Term(words(_FUNCTIONS["first"], self.tight(parts[0], terms)))
            case "best" | "sorted" if isinstance(scored := parts[0], model.Generator):
                over, inner = self._clauses(scored, terms)
                phrase = "the first {} with the highest {}" if node.name == "best" else "each {}, by rising {}"
                return Term(words(phrase, over, f"({self.text(scored.element, inner)})"), is_compound=True)
            case "sum" if isinstance(first, model.Generator) and element_of(first.type) is FLAG:
                over, inner = self._clauses(first, terms)
                text = words("1 for each {} if {}", over, self.condition(first.element, inner).tight)
                return Term(text, is_compound=True)
        if node.name not in _FUNCTIONS:
            return Term(self._rules.texts.quote(node.span), is_compound=True)
        return Term(words(_FUNCTIONS[node.name], *(self.tight(part, terms) for part in parts)))

    def mix(self, size: str, source: model.Expr, terms: Terms) -> str:
        group = bare(source)
        if isinstance(group, model.Every) and isinstance(group.of, Domain):
            size = size if size[:1].isdigit() or size.startswith("(") else f"({size})"
            return self._words("any {} {}", size, self._words.name(group.of.name, plural=size != "1"))
        return self._words("any {} of {}", size, self.tight(source, terms))

    # Conditions

    def condition(self, node: model.Expr, terms: Terms, *, holds: bool = True) -> Term:
        """A clause that says that it holds, or that it does not."""
        words, node = self._words, bare(node)
        if (value := self.folder.value(node, terms)) is not OPEN:
            return self._settled(bool(value) == holds)
        if isinstance(node, model.Use) and (opened := self._opened(node, terms)):
            self._depth += 1
            term = self.condition(*opened, holds=holds)
            self._depth -= 1
            if len(term.text) <= _LONGEST_SPELT_OUT:
                return term
        if isinstance(node, model.Read) and node.storage.owner and len(node.keys) == 1:
            owner, mark = self.tight(node.keys[0], terms), words.part(node.storage.name)
            if owner != words("you"):
                return Term(words("{} is marked {}" if holds else "{} is not marked {}", owner, mark))
        if isinstance(node, model.Operation) and (clause := self._clause(node, terms, holds)):
            return clause
        if isinstance(node, model.Read | model.LocalValue):
            return Term(words("{} is {}", self.tight(node, terms), words("yes" if holds else "no")))
        subject = self._operation(node, terms) if isinstance(node, model.Operation) else self.term(node, terms)
        subject = self._by_name(node, terms) if isinstance(node, model.Use) else subject
        return Term(words("{} holds" if holds else "{} does not hold", subject.tight))

    def _settled(self, holds: bool) -> Term:
        return Term(self._words("always" if holds else "never"), holds)

    def _clause(self, node: model.Operation, terms: Terms, holds: bool) -> Term | None:
        words, parts = self._words, node.arguments
        match node.name:
            case "not":
                return self.condition(parts[0], terms, holds=not holds)
            case "and" | "or":
                needs_all = (node.name == "and") == holds
                clauses = [self.condition(part, terms, holds=holds) for part in parts]
                if any(clause.value is not OPEN and clause.value != needs_all for clause in clauses):
                    return self._settled(not needs_all)
                clauses = [clause for clause in clauses if clause.value is OPEN]
                if len(clauses) < 2:
                    return clauses[0] if clauses else self._settled(needs_all)
                return Term(f" {words('and' if needs_all else 'or')} ".join(c.tight for c in clauses), is_compound=True)
            case "compare":
                return self._comparison(parts[0], node.detail if holds else _OPPOSITES[node.detail], parts[1], terms)
            case "contains" if is_local(parts[0], self._rules.me):
                return Term(words("you are in {}" if holds else "you are not in {}", self.tight(parts[1], terms)))
            case "contains":
                item, within = self.tight(parts[0], terms), self.tight(parts[1], terms)
                return Term(words("{} is among {}" if holds else "{} is not among {}", item, within))
            case "chose":
                name = words.label(node.detail, words("skip")) if node.detail == "skip" else words.name(node.detail)
                return Term(words("the choice was “{}”" if holds else "the choice was not “{}”", name))
            case "can":
                self.mentioned[node.detail] = None
                return Term(words("you can “{}”" if holds else "you cannot “{}”", words.name(node.detail.name)))
            case "any" | "all" if isinstance(each := parts[0], model.Generator):
                over, inner = self._clauses(each, terms)
                phrase = "for some {}, {}" if (node.name == "any") == holds else "for every {}, {}"
                text = words(phrase, over, self.condition(each.element, inner, holds=holds).tight)
                return Term(text, is_compound=True)
            case "any" | "all":
                phrase = "one of {} is {}" if (node.name == "any") == holds else "each of {} is {}"
                return Term(words(phrase, self.tight(parts[0], terms), words("true" if holds else "false")))
        return None

    def _comparison(self, left: model.Expr, sign: str, right: model.Expr, terms: Terms) -> Term:
        words, subject = self._words, bare(left)
        one, other = self.term(left, terms), self.term(right, terms)
        is_equality = sign in ("==", "!=")
        if one.value is not OPEN and other.value is OPEN:
            return self._comparison(right, sign.translate(_MIRRORED), left, terms)
        if is_equality and other.value is None:
            if one.text == words("you"):
                return self._settled(sign == "!=")
            if isinstance(subject, model.Read) and subject.storage.owner and len(subject.keys) == 1:
                owner, part = self.tight(subject.keys[0], terms), words.name(subject.storage.name)
                if owner != words("you"):
                    has = "{} has an {}" if part[:1] in "aeio" else "{} has a {}"
                    return Term(words("{} has no {}" if sign == "==" else has, owner, part))
            return Term(words("{} is none" if sign == "==" else "{} exists", one.tight))
        if is_equality and other.value == 0 and isinstance(subject, model.Operation) and subject.name == "length":
            within = self.tight(subject.arguments[0], terms)
            return Term(words("{} is empty" if sign == "==" else "{} is not empty", within))
        if not is_equality and is_on_track(left):
            return Term(words(_ALONG[sign], one.tight, other.tight))
        if required(left.type) not in (NUMBER, BUNDLE) and is_equality:
            one, other = (other, one) if one.text == words("you") else (one, other)
            return Term(words("{} is {}" if sign == "==" else "{} is not {}", one.tight, other.tight))
        return Term(f"{one.tight} {_SIGNS.get(sign, sign)} {other.tight}")

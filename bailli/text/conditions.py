"""Conditions in words."""

import re
from typing import TYPE_CHECKING

from bailli.text.constants import OPEN, Term, Terms, bare, is_local, is_on_track, operation
from dsl import model
from dsl.operations import OPPOSITES, BundleOp, ListOp, LogicOp, PathOp, StateOp
from dsl.types import BUNDLE, NUMBER, Domain, element_of, required
from interpreter.catalogue import translatable

if TYPE_CHECKING:
    from bailli.text.values import Values

_MIRRORED = str.maketrans("<>", "><")
_SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
_ALONG = translatable(
    {"<": "{} is before {}", "<=": "{} is not beyond {}", ">": "{} is beyond {}", ">=": "{} is at or beyond {}"}
)
_BOUNDS = translatable({"==": "exactly {}", "<": "fewer than {}", "<=": "at most {}", ">=": "at least {}"})
_VERB = re.compile(r"(is|has|can) (.+)")
_SUBJECT = re.compile(r"the [\w' ]+? (?=is |has )")
_MOST_LISTED = 6


class Conditions:
    def __init__(self, values: "Values") -> None:
        self._values, self._words = values, values.words

    def told(self, node: model.Expr, terms: Terms, holds: bool) -> Term:
        """A clause that says that it holds, or that it does not."""
        words, values, node = self._words, self._values, bare(node)
        if (value := values.constants.value(node, terms)) is not OPEN:
            return self._settled(bool(value) == holds)
        match node:
            case model.Use():
                return self._use(node, terms, holds)
            case model.Read(storage=model.Storage(owner=Domain()), keys=[owner]):
                values.touched.add(node.storage)
                return self._mark(values.tight(owner, terms), words.part(node.storage.name), holds)
            case model.Read(keys=[]):
                values.touched.add(node.storage)
                return self.named(words("“{}”", words.part(node.storage.name)), holds)
            case model.Operation():
                return self._clause(node, terms, holds) or self.named(values.operation(node, terms).tight, holds)
        return self.named(values.tight(node, terms), holds)

    def named(self, name: str, holds: bool) -> Term:
        return Term(self._words("{} holds" if holds else "{} does not hold", name))

    def _settled(self, holds: bool) -> Term:
        return Term(self._words("always" if holds else "never"), holds)

    def _mark(self, owner: str, mark: str, holds: bool, quoted: str = "{}") -> Term:
        """A flag that belongs to something. A name such as `is_open` brings its own verb."""
        words, is_you = self._words, owner == self._words("you")
        if words.language == "en" and (parts := _VERB.fullmatch(mark)):
            verb = {"is": "are", "has": "have"}.get(parts[1], parts[1]) if is_you else parts[1]
            denial = "" if holds else " no" if parts[1] == "has" and not parts[2].endswith("ed") else " not"
            return Term(f"{owner} {verb}{denial} {quoted.format(parts[2])}".replace(" can not ", " cannot "))
        if is_you:
            return Term(words("you are marked “{}”" if holds else "you are not marked “{}”", mark))
        return Term(words("{} is marked “{}”" if holds else "{} is not marked “{}”", owner, mark))

    def _use(self, node: model.Use, terms: Terms, holds: bool) -> Term:
        words, values, formula = self._words, self._values, node.formula
        if glossed := values.glossed(node, terms):
            return Term(glossed.text if holds else words("it is not so that {}", glossed.text), is_compound=not holds)
        if opened := values.opened(node, terms, lambda value, inner: self.told(value, inner, holds)):
            return opened
        name, is_field = words.part(formula.name), isinstance(formula, model.Field)
        if len(node.arguments) == 1 and (is_field or (words.language == "en" and _VERB.fullmatch(name))):
            values.mentioned[formula] = None
            return self._mark(values.tight(node.arguments[0], terms), name, holds, "{}" if is_field else "“{}”")
        return self.named(values.by_name(node, terms).tight, holds)

    def _clause(self, node: model.Operation, terms: Terms, holds: bool) -> Term | None:
        words, values, parts = self._words, self._values, node.arguments
        match node.name:
            case LogicOp.NOT:
                return values.condition(parts[0], terms, holds=not holds)
            case LogicOp.AND | LogicOp.OR:
                needs_all = (node.name == LogicOp.AND) == holds
                clauses = [values.condition(part, terms, holds=holds) for part in parts]
                if any(clause.value is not OPEN and clause.value != needs_all for clause in clauses):
                    return self._settled(not needs_all)
                return self.joined([clause for clause in clauses if clause.value is OPEN], needs_all=needs_all)
            case LogicOp.COMPARE:
                return self._comparison(parts[0], node.detail if holds else OPPOSITES[node.detail], parts[1], terms)
            case LogicOp.IF:
                test, then, otherwise = (
                    self.told(parts[0], terms, True),
                    *(self.told(p, terms, holds) for p in parts[1:]),
                )
                if test.value is not OPEN:
                    return then if test.value else otherwise
                return Term(words("{} if {}, else {}", then.tight, test.text, otherwise.text), is_compound=True)
            case ListOp.CONTAINS:
                return self._membership(parts[0], parts[1], terms, holds)
            case PathOp.CONNECTED:
                phrase = "{} is joined to {} by {}" if holds else "{} is not joined to {} by {}"
                return Term(words(phrase, *(values.tight(part, terms) for part in parts)))
            case StateOp.CHOSE:
                name = words.label(node.detail, words("skip")) if node.detail == "skip" else words.name(node.detail)
                return Term(words("the choice was “{}”" if holds else "the choice was not “{}”", name))
            case StateOp.CAN:
                if (brief := values.filler.brief(node.detail, {})) is None:
                    values.mentioned[node.detail] = None
                    brief = words("“{}”", words.name(node.detail.name))
                return Term(words("you can {}" if holds else "you cannot {}", brief))
            case LogicOp.ANY | LogicOp.ALL if isinstance(each := parts[0], model.Generator):
                over, inner = values.clauses(each, terms)
                phrase = "for some {}, {}" if (node.name == LogicOp.ANY) == holds else "for every {}, {}"
                return Term(words(phrase, over, self.told(each.element, inner, holds).tight), is_compound=True)
            case LogicOp.ANY | LogicOp.ALL:
                phrase = "one of {} is {}" if (node.name == LogicOp.ANY) == holds else "each of {} is {}"
                return Term(words(phrase, values.tight(parts[0], terms), words("true" if holds else "false")))
        return None

    def joined(self, clauses: list[Term], *, needs_all: bool) -> Term:
        if len(clauses) < 2:
            return clauses[0] if clauses else self._settled(needs_all)
        word = "and" if needs_all else "or"
        texts = [clause.text if clause.joined_by == word else clause.tight for clause in clauses]
        # "The site has a tile and has no worker".
        for index in range(len(texts) - 1, 0, -1):
            before, after = _SUBJECT.match(texts[index - 1]), _SUBJECT.match(texts[index])
            if (
                before
                and after
                and before[0] == after[0]
                and not any(c.is_compound for c in clauses[index - 1 : index + 1])
            ):
                texts[index] = texts[index][after.end() :]
        conjunction = self._words("and" if needs_all else "or")
        return Term(f" {conjunction} ".join(texts), is_compound=True, joined_by=word)

    def _membership(self, item: model.Expr, within: model.Expr, terms: Terms, holds: bool) -> Term:
        words, values = self._words, self._values
        if is_local(item, words.rules.me):
            return Term(words("you are in {}" if holds else "you are not in {}", values.tight(within, terms)))
        subject, listed = values.tight(item, terms), values.constants.value(within, terms)
        if listed is not OPEN and 0 < len(listed) <= _MOST_LISTED:
            choices = words.constant(listed, within.type, "or")
            return Term(words("{} is {}" if holds else "{} is not {}", subject, choices))
        return Term(words("{} is in {}" if holds else "{} is not in {}", subject, values.tight(within, terms)))

    def _comparison(self, left: model.Expr, sign: str, right: model.Expr, terms: Terms) -> Term:
        words, values = self._words, self._values
        one, other = values.term(left, terms), values.term(right, terms)
        is_equality = sign in ("==", "!=")
        if one.value is not OPEN and other.value is OPEN:
            return self._comparison(right, sign.translate(_MIRRORED), left, terms)
        if is_equality and other.value is None:
            return self._presence(bare(left), one, terms, is_there=sign == "!=")
        if type(other.value) is int and (tally := self._tally(bare(left), sign, other.value, terms)):
            return tally
        if not is_equality and is_on_track(left):
            return Term(words(_ALONG[sign], one.tight, other.tight))
        if is_equality and required(left.type) not in (NUMBER, BUNDLE):
            one, other = (other, one) if one.text == words("you") else (one, other)
            return Term(words("{} is {}" if sign == "==" else "{} is not {}", one.tight, other.tight))
        sides = [term.text if term.joined_by == "arithmetic" else term.tight for term in (one, other)]
        return Term(f"{sides[0]} {_SIGNS.get(sign, sign)} {sides[1]}")

    def _presence(self, subject: model.Expr, term: Term, terms: Terms, *, is_there: bool) -> Term:
        words = self._words
        if term.text == words("you"):
            return self._settled(is_there)
        match subject:
            case (
                model.Read(storage=model.Storage(owner=Domain(), name=name), keys=[owner])
                | model.Use(formula=model.Field(name=name), arguments=[owner])
            ):
                whose, part = self._values.tight(owner, terms), words.name(name)
                if whose == words("you"):
                    return Term(_with_an(words("you have a {}" if is_there else "you have no {}", part)))
                return Term(_with_an(words("{} has a {}" if is_there else "{} has no {}", whose, part)))
        if (found := term.text.removeprefix("the first ")) != term.text and not found.startswith("of "):
            return Term(_with_an(words("there is a {}" if is_there else "there is no {}", found)), is_compound=True)
        noun = term.text.removeprefix("the ")
        if term.is_compound or words.language != "en" or " of " in noun or "'s " in noun or "(" in noun:
            return Term(words("{} exists" if is_there else "{} does not exist", term.tight))
        return Term(_with_an(words("there is a {}" if is_there else "there is no {}", noun)))

    def _tally(self, subject: model.Expr, sign: str, count: int, terms: Terms) -> Term | None:
        """A count of things against a number, as in "you have at least 2 coins"."""
        words, values = self._words, self._values
        if count == 0 and sign == "!=":
            sign = ">"
        if sign == ">":
            sign, count = ">=", count + 1
        is_none = (sign, count) in (("==", 0), ("<=", 0), ("<", 1))
        if sign == "!=" or count < 0:
            return None

        bound = words(_BOUNDS[sign], count)
        if held := operation(subject, StateOp.HOLDING):
            owner, which = values.tight(held[0], terms), values.constants.value(held[1], terms)
            # A signed resource that is not above zero may be below it.
            if which is OPEN or (is_none and words.rules.resources[which - 1].signed):
                return None
            unit, is_you = words.unit(words.rules.resources[which - 1].name, plural=count != 1), owner == words("you")
            if is_none:
                return Term(words("you have no {}", unit) if is_you else words("{} has no {}", owner, unit))
            return Term(words("you have {} {}", bound, unit) if is_you else words("{} has {} {}", owner, bound, unit))
        if (share := operation(subject, BundleOp.AMOUNT)) and (
            which := values.constants.value(share[1], terms)
        ) is not OPEN:
            bundle, unit = (
                values.tight(share[0], terms),
                words.unit(words.rules.resources[which - 1].name, plural=count != 1),
            )
            return Term(words("{} has no {}", bundle, unit) if is_none else words("{} has {} {}", bundle, bound, unit))
        counted = operation(subject, ListOp.LENGTH)
        if not counted or not isinstance(kind := required(element_of(counted[0].type)), Domain):
            return None
        if is_none:
            return Term(words("there is no {} in {}", words.noun(kind), values.tight(counted[0], terms)))
        text = f"{bound} {words.noun(kind, plural=count != 1)}"
        if not isinstance(bare(counted[0]), model.Every):
            text = words("{} in {}", text, values.tight(counted[0], terms))
        return Term(words("there is {}" if count == 1 else "there are {}", text))


def _with_an(text: str) -> str:
    return re.sub(r"\b(has|have|is) a (?=“?[aeio])", r"\1 an ", text)

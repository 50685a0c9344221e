"""Amounts of resources in words."""

from typing import TYPE_CHECKING

from bailli.text.constants import OPEN, Term, Terms, bare, is_local, operation
from dsl import model
from dsl.operations import ListOp, ScalarOp, StateOp
from dsl.types import Domain, element_of, required

if TYPE_CHECKING:
    from bailli.text.values import Values


class Amounts:
    def __init__(self, values: "Values") -> None:
        self._values, self.words, self._rules = values, values.words, values.words.rules

    def quantity(self, amount: model.Expr, resource: model.Expr, terms: Terms) -> Term:
        words, count, which = self.words, self._values.term(amount, terms), self._values.term(resource, terms)
        if which.value is OPEN:
            noun = which.noun or which.tight
            kind = required(bare(resource).type)
            if not isinstance(kind, Domain) or noun != words.noun(kind):
                phrase = "{} of {}" if count.value is not OPEN else "as many of {1} as {0}"
                return Term(words(phrase, count.tight, which.tight), is_compound=count.value is OPEN)
            noun = noun if count.value == 1 else words("{} of one kind", words.noun(kind, plural=True))
            return Term(
                f"{count.tight if count.value is not OPEN or len(count.text) < 3 else f'({count.text})'} {noun}"
            )
        name = self._rules.resources[which.value - 1].name
        total = bare(amount)
        is_sum = model.is_operation(total, ScalarOp.ARITHMETIC) and set(total.detail) == {"+"}
        rates = [self._rate(part, name, terms) for part in (total.operands() if is_sum else [total])]
        text = " + ".join(filter(None, rates)) if all(rates) else self.counted(count, name)
        return Term(text, is_compound=not text.endswith(words.unit(name, plural=count.value != 1)))

    def _rate(self, amount: model.Expr, name: str, terms: Terms) -> str | None:
        """`3 * me.gold points` reads as "3 points per gold that you have"."""
        words = self.words
        match bare(amount):
            case model.Operation(name=ScalarOp.ARITHMETIC, detail=[sign], arguments=[left, right]):
                one, other = self._values.term(left, terms), self._values.term(right, terms)
                if sign == "*" and other.value is not OPEN:
                    left, right, one, other = right, left, other, one
                if sign == "*" and one.value is not OPEN and (held := self._held(right, terms, plural=False)):
                    return words("{} per {}", self.counted(one, name), held)
                if sign == "/" and other.value is not OPEN and (held := self._held(left, terms, plural=True)):
                    return words("{} per {}", self.counted(Term("1", 1), name), f"{other.text} {held}")
        return None

    def _held(self, node: model.Expr, terms: Terms, *, plural: bool) -> str | None:
        """For an amount of something that you have, what it counts."""
        words, node = self.words, bare(node)
        held, kind = operation(node, StateOp.HOLDING), self.group_held(node)
        if kind:
            return words("{} that you have", words.noun(kind, plural=plural))
        if (
            held
            and is_local(held[0], self._rules.me)
            and (which := self._values.constants.value(held[1], terms)) is not OPEN
        ):
            return words("{} that you have", words.unit(self._rules.resources[which - 1].name, plural=plural))
        return None

    def group_held(self, node: model.Expr) -> Domain | None:
        """The group in `sum(me[r] for r in group)`."""
        match operation(node, ListOp.SUM):
            case [model.Generator(element=element, clauses=[model.Clause(local=local, source=source, where=None)])]:
                held, group = operation(element, StateOp.HOLDING), bare(source)
                if held and is_local(held[0], self._rules.me) and is_local(held[1], local):
                    return group.of if isinstance(group, model.Every) and isinstance(group.of, Domain) else None
        return None

    def counted(self, count: Term, name: str) -> str:
        unit = self.words.unit(name, plural=count.value != 1)
        if count.value is not OPEN or len(count.text) == 1:
            return f"{count.text} {unit}"
        if count.is_compound or count.text.endswith((")", "”", "»")):
            return f"({count.text}) {unit}"
        return self.words("as many {} as {}", unit, count.text)

    def mix(self, size: str, source: model.Expr, terms: Terms) -> str:
        words, group = self.words, required(element_of(source.type))
        size = size if size[:1].isdigit() or size.startswith("(") else f"({size})"
        offered = self._values.constants.value(source, terms)
        if offered is OPEN or not isinstance(group, Domain) or not offered:
            return words("any {} of {}", size, self._values.tight(source, terms))
        if len(offered) == 1:
            return f"{size} {words.unit(self._rules.resources[offered[0] - 1].name, plural=size != '1')}"
        for domain in (group, *(domain for domain in self.words.domains if domain.parent is group)):
            every = [number for number in words.binding.every(domain) if number]
            left_out = [number for number in every if number not in offered]
            if set(offered) <= set(every) and len(left_out) <= 1 < len(offered) - len(left_out):
                text = words("any {} {}", size, words.noun(domain, plural=size != "1"))
                return words("{} (not {})", text, words.constant(left_out[0], domain)) if left_out else text
        return words("any {} of {}", size, words.constant(offered, source.type))

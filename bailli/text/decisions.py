"""Decisions and their actions in words."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bailli.text.code import has_code
from bailli.text.constants import OPEN, Term, Terms, bare, is_local, uses_beyond_size
from bailli.text.step import Step
from dsl import model
from dsl.operations import BundleOp
from dsl.types import BUNDLE, NUMBER, Domain, as_read, required

if TYPE_CHECKING:
    from bailli.text.steps import Steps

_STEM = 4  # letters by which a verb is known in another of its forms
_MOST_CASES = 5


def _moves_just(step: model.Statement, local: model.Local) -> bool:
    """Whether it pays or gains that very bundle, or 1 of that resource."""
    match bare(step.bundle) if isinstance(step, model.Gain | model.Pay | model.Lose) else None:
        case model.Operation(name=BundleOp.QUANTITY, arguments=[model.Constant(value=1), value]) | (
            model.LocalValue() as value
        ):
            return is_local(value, local)
    return False


class Decisions:
    def __init__(self, steps: "Steps") -> None:
        self._steps, self.words, self.values = steps, steps.words, steps.values

    def choose(self, node: model.Choose, terms: Terms, whole: bool) -> list[Step]:
        words = self.words
        offered = [action for action in node.actions if not (action.implied and action.name == "skip")]
        may = len(offered) < len(node.actions)
        options = [self.offer(action, terms, whole, is_alone=len(offered) == 1) for action in offered]
        if len(offered) > 1:
            options = [*map(self._named, offered, options)]
        if options and options[0].is_pick:
            phrase = "pick one {}" if node.player else "pick at random one {}"
            options = [Step(words(phrase, options[0].text))]
        manner = words(" in secret") if node.secret else ""
        if len(options) == 1:
            only = self._as_exchange(options[0])
            step = replace(only, text=(words("you may {}", only.text) if may else only.text) + manner)
        else:
            step = Step(words("you may choose one" if may else "choose one") + manner, tuple(options), is_choice=True)
        otherwise = self._steps.block(node.otherwise or [], terms, whole)
        if node.otherwise is not None and not otherwise:
            return [replace(step, text=words("{}, if you can", step.text))]
        return [step, self._steps.over("if you cannot", otherwise)] if otherwise else [step]

    def _named(self, action: model.Routine, offer: Step) -> Step:
        """Among other moves, a player looks one up by the name that it has at the table."""
        name = self.words.name(action.name)
        is_missing = action in self.words.glossary.by_rule and name[:_STEM].casefold() not in offer.text.casefold()
        return replace(offer, text=self.words("{}: {}", name, offer.text)) if is_missing else offer

    def _as_exchange(self, offer: Step) -> Step:
        """An action that only pays or gains needs no name: "pay 2 coins for 1 gem, or 5 coins for 3 gems"."""
        if offer.parts and (offer.is_choice or len(offer.parts) == 1) and not any(part.parts for part in offer.parts):
            for verb in (self.words("pay {}", ""), self.words("gain {}", "")):
                if all(part.text.startswith(verb) for part in offer.parts):
                    *others, last = (part.text.removeprefix(verb) for part in offer.parts)
                    return Step(verb + (", ".join(others) + self.words(", or ") if others else "") + last)
        return offer

    def offer(self, action: model.Routine, terms: Terms, whole: bool, *, is_alone: bool) -> Step:
        words, values = self.words, self.values
        if action.implied:
            (parameter,), (kept,) = action.parameters, action.body
            assert parameter.source
            if isinstance(kept, model.Assign):
                picked = bare(kept.place)
                assert isinstance(picked, model.LocalValue)
                others = {local: term for local, term in terms.items() if local is not picked.local}
                return Step(values.ranging(parameter.local, parameter.source, parameter.where, others)[0], is_pick=True)
            choices = [self._choices(part, terms) for part in bare(parameter.source).operands()]
            return Step(words("gain {}", words.listing(choices, "or")))
        is_told = action in self._steps.told_in_full
        if gloss := values.filler.gloss(action):
            if not whole or is_told:
                return Step(values.filler.brief(action, terms) or words.name(action.name), is_glossed=True)
            self._steps.told_in_full.add(action)
            with self._steps.inside(action):
                return self._steps.headed(gloss, terms)
        if action.in_place:
            return self.action(action, terms, whole)
        # A phase's own actions are what players look up most, so they are told on the spot.
        is_wanted = not self._steps.following and (whole or (is_alone and not action.triggers))
        if (is_told and whole) or (not is_wanted and not self._steps.can_follow(action, whole)):
            values.mentioned[action] = None
            return Step(words("“{}”", words.name(action.name)))
        if whole:
            self._steps.told_in_full.add(action)
        with self._steps.inside(action):
            return self.action(action, terms, whole)

    def _choices(self, node: model.Expr, terms: Terms) -> str:
        node = bare(node)
        if model.is_operation(node, BundleOp.MIX) and self.values.constants.value(node, terms) is not OPEN:
            sizes = self._sizes(node, terms)
            if sizes and len(sizes) <= _MOST_CASES:
                return self.words.listing([size.text for size in sizes], "or")
        return self.values.tight(node, terms)

    def action(self, action: model.Routine, terms: Terms, whole: bool) -> Step:
        words, name = self.words, self.words.name(action.name)
        if cases := self._cases(action, terms):
            told = [self._deal(action, {**terms, action.parameters[0].local: case}, whole) for case in cases]
            deals = [deal for deal in told if not any(s.condition and s.condition.value is False for s in deal)]
            if len(deals) == 1:
                return Step(name, tuple(deals[0]))
            if deals:
                return Step(name, tuple(map(self._case, deals)), is_choice=True)
        asked, limits = [], []
        for parameter in action.parameters:
            assert parameter.source
            text, terms = self.values.ranging(parameter.local, parameter.source, parameter.where, terms)
            asked.append(text)
            limits += [self._steps.limit(parameter.reason, terms)] if parameter.reason and has_code(text) else []
        title = words("{} (choose one {})", name, words(", and one ").join(asked)) if asked else name
        return Step(title, (*limits, *self._deal(action, terms, whole)))

    def _case(self, deal: list[Step]) -> Step:
        if len(deal) == 2 and (deal[0].condition or deal[0].refusal or deal[0].is_glossed) and not deal[1].parts:
            return Step(f"{deal[1].text} ({deal[0].text})")
        return deal[0] if len(deal) == 1 else Step(f"[{self._steps.line(deal)}]")

    def _deal(self, action: model.Routine, terms: Terms, whole: bool) -> list[Step]:
        """An action's steps, with its conditions on one line, and a plain exchange as one step."""
        words = self.words
        steps = self._steps.block(action.steps, terms, whole)
        pay, gain = words("pay {}", ""), words("gain {}", "")
        conditions = [step.condition for step in steps if step.condition]
        if len(conditions) > 1 and all(condition.value is OPEN for condition in conditions):
            head = steps[: max(index for index, step in enumerate(steps) if step.condition) + 1]
            joined = Step(words("only if {}", self.values.conditions.joined(conditions, needs_all=True).text))
            payments = [step for step in head if not step.condition and not step.is_naming]
            steps = [*(step for step in head if step.is_naming), joined, *payments, *steps[len(head) :]]
        if len(limits := [step for step in steps if step.refusal]) > 1:
            together = Step(words("limits"), tuple(Step(text) for text in dict.fromkeys(s.refusal for s in limits)))
            steps = [together if step is limits[0] else step for step in steps if step is limits[0] or not step.refusal]
        if len(steps) == 2 and steps[0].text.startswith(pay) and steps[1].text.startswith(gain) and not steps[1].parts:
            return [Step(words("{} for {}", steps[0].text, steps[1].text.removeprefix(gain)))]
        return steps

    def _cases(self, action: model.Routine, terms: Terms) -> list[Term]:
        """The few things that its one parameter may stand for, if they can be told one by one."""
        if len(action.parameters) != 1 or action.parameters[0].where or not action.parameters[0].source:
            return []
        local, source = action.parameters[0].local, bare(action.parameters[0].source)
        steps = [s for s in model.statements_in(action.steps) if not isinstance(s, model.Say)]
        uses = sum(uses_beyond_size(value, local) for step in steps for value in step.expressions())
        is_one_payment = uses == 1 and any(_moves_just(step, local) for step in action.steps)
        choices = self.values.constants.value(source, terms)
        type = required(local.type)
        if isinstance(source, model.Every) and isinstance(type, Domain) and type.parent and is_one_payment:
            return [Term(self.words.noun(type))]
        is_price_list = as_read(type) is NUMBER and all(
            isinstance(s, model.Pay | model.Gain | model.Require) for s in steps
        )
        if choices is OPEN or not (type is BUNDLE or is_price_list):
            return []
        if model.is_operation(source, BundleOp.MIX) and is_one_payment:
            sizes = self._sizes(source, terms)
            return sizes if len(sizes) <= _MOST_CASES else []
        return [self.values.known(choice, local) for choice in choices] if len(choices) <= _MOST_CASES else []

    def _sizes(self, mix: model.Operation, terms: Terms) -> list[Term]:
        by_size: dict[int, list[tuple[int, ...]]] = {}
        for bundle in self.values.constants.value(mix, terms):
            by_size.setdefault(sum(bundle), []).append(bundle)
        return [
            Term(self.values.amounts.mix(str(size), mix.arguments[2], terms), bundles[0], size_only=True)
            if len(bundles) > 1
            else Term(self.words.constant(bundles[0], BUNDLE), bundles[0])
            for size, bundles in by_size.items()
        ]

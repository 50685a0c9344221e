"""The statements that change the state or leave a block, in words."""

from dataclasses import replace
from typing import assert_never

from bailli.text.constants import OPEN, Terms, bare, is_local, operation
from bailli.text.step import Step
from bailli.text.values import Values
from dsl import model
from dsl.operations import LogicOp, StateOp
from dsl.types import FLAG, Domain, required, shape_of


class SimpleSteps:
    def __init__(self, values: Values) -> None:
        self.values, self.words, self._rules = values, values.words, values.words.rules

    def payment(self, node: model.Gain | model.Pay | model.Lose, terms: Terms) -> list[Step]:
        match bare(node.bundle):
            case model.Operation(name=LogicOp.IF, arguments=[exempt, free, otherwise]):
                waived = self.values.constants.value(free, terms)
                if waived is not OPEN and not any(waived) and self.values.constants.value(exempt, terms) is OPEN:
                    unless = self.words("unless {}", self.values.condition(exempt, terms).text)
                    return [Step(unless, (step,)) for step in self.payment(replace(node, bundle=otherwise), terms)]
        amount = self.values.term(node.bundle, terms)
        if amount.value is not OPEN and not any(amount.value):
            return []
        if isinstance(node, model.Gain):
            return [Step(self.words("gain {}", amount.text))]
        if node.receiver:
            phrase = "pay {} to {}" if isinstance(node, model.Pay) else "give {} to {}"
            return [Step(self.words(phrase, amount.tight, self.values.text(node.receiver, terms)))]
        return [Step(self.words("pay {}" if isinstance(node, model.Pay) else "lose {}", amount.text))]

    def simple(self, node: model.Change | model.Exit | model.Draw, terms: Terms) -> str:
        def say(phrase: str, *parts: model.Expr) -> str:
            return self.words(phrase, *(self.values.text(part, terms) for part in parts))

        match node:
            case model.Assign(operator="=") if self.values.constants.value(node.value, terms) is None:
                return say("clear {}", node.place)
            case model.Assign(operator="=", place=model.Read() as place) if shape_of(place.type):
                return say("move {} to {}", place, node.value)
            case model.Assign(operator="=", place=model.Read() as place) if (
                place.type is FLAG and (flag := self.values.constants.value(node.value, terms)) is not OPEN
            ):
                return self.words("from now on, {}", self.values.condition(place, terms, holds=bool(flag)).text)
            case model.Assign(operator="=", place=model.Read(storage=storage, keys=[owner])) if (
                storage.owner
                and storage.owner.shape
                and isinstance(kind := required(storage.type), Domain)
                and kind.word == "kind"
            ):
                self.values.touched.add(storage)
                return say("put {} on {}", node.value, owner)
            case model.Assign(operator="=", place=model.Read(storage=model.Storage(is_zone=True))):
                return say("fill {} with {}", node.place, node.value)
            case model.Assign(operator="=") if is_local(node.value, self._rules.me):
                return say("you become {}", node.place)
            case model.Assign(operator="="):
                return say("set {} to {}", node.place, node.value)
            case model.Assign():
                total = bare(node.value)
                assert isinstance(total, model.Operation)
                held = operation(node.place, StateOp.HOLDING)
                which = self.values.constants.value(held[1], terms) if held else OPEN
                if held and which is not OPEN and is_local(held[0], self._rules.me):
                    count, name = self.values.term(total.arguments[1], terms), self._rules.resources[which - 1].name
                    return self.words(
                        "gain {}" if node.operator == "+=" else "give up {}", self.values.amounts.counted(count, name)
                    )
                return say(
                    "add {} to {}" if node.operator == "+=" else "take {} from {}", total.arguments[1], node.place
                )
            case model.Put(under=True):
                return say("put {} under {}", node.item, node.zone)
            case model.Put() if is_local(node.item, self._rules.me) and not node.on_top:
                return say("join {}", node.zone)
            case model.Put():
                return say("put {} on top of {}" if node.on_top else "put {} in {}", node.item, node.zone)
            case model.TakeOut():
                return say("remove {} from {}", node.item, node.zone)
            case model.Transfer() if say("{}", node.source) == say("{}", node.target):
                return say("send {} to the end of {}", node.item, node.target)
            case model.Transfer():
                return say("move {} from {} to {}", node.item, node.source, node.target)
            case model.Clear():
                return say("empty {} into {}", node.zone, node.target) if node.target else say("empty {}", node.zone)
            case model.Draw():
                parts = node.count, node.source, node.target
                text = say(
                    "draw {} from the bottom of {} into {}" if node.from_bottom else "draw {} from {} into {}", *parts
                )
                return text + (say(", refilling it from {}", node.refill) if node.refill else "")
            case model.Shuffle():
                if not node.target:
                    return say("shuffle {}", node.zone)
                if node.under:
                    return say("shuffle {}, and put them under {}", node.zone, node.target)
                return say("shuffle {}, and put them on top of {}", node.zone, node.target)
            case model.LookAt():
                return say("secretly look at the top {} of {}", node.count, node.zone)
            case model.EndGame(verdict="won" | "lost"):
                return say(
                    "the game ends, and everybody wins"
                    if node.verdict == "won"
                    else "the game ends, and everybody loses"
                )
            case model.EndGame():
                return say("the game ends, won by {}", node.winner) if node.winner else say("the game ends")
            case model.Break():
                return say("stop repeating")
            case model.Stop():
                return say("stop here")
            case model.Gain() | model.Pay() | model.Lose():
                raise AssertionError("`payment` tells these")
        assert_never(node)

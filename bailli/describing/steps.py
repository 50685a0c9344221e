"""Statements in words. Short procedures are followed, with their arguments filled in; the others are named."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bailli.describing.folding import OPEN, Term, Terms, bare, is_local, is_on_track, operation, uses_beyond_size
from bailli.describing.glosses import BLANK, Gloss
from bailli.describing.values import Values
from bailli.describing.vocabulary import Vocabulary
from dsl import model
from dsl.types import BUNDLE, NUMBER, THRESHOLDS, Domain, as_read, required

_MOST_FOLLOWED_STEPS = 3
_MOST_CASES = 5
_DEEPEST = 5
_LONGEST_FILLED_IN = 120  # letters
_LONGEST_REPEATED = 30
_MOST_FOLLOWED = 60  # in one description, since procedures that call each other twice would double at each level


@dataclass(frozen=True)
class Step:
    """`parts` are the steps under it, or with `is_choice` the alternatives. `phase` is one that it runs."""

    text: str
    parts: tuple["Step", ...] = ()
    is_choice: bool = False
    phase: model.Routine | None = None
    condition: Term | None = None  # of a step that only states one
    is_naming: bool = False
    is_pick: bool = False  # its text is what is picked
    is_glossed: bool = False  # in the author's words, whose lines are kept apart


def _moves_just(step: model.Statement, local: model.Local) -> bool:
    """Whether it pays or gains that very bundle, or 1 of that resource."""
    match bare(step.bundle) if isinstance(step, model.Gain | model.Pay | model.Lose) else None:
        case model.Operation(name="quantity", arguments=[model.Constant(value=1), value]) | (
            model.LocalValue() as value
        ):
            return is_local(value, local)
    return False


def _uses(block: Sequence[model.Statement], local: model.Local) -> int:
    steps = (step for step in model.statements_in(list(block)) if not isinstance(step, model.Say))
    return sum(local in value.free for step in steps for value in step.expressions())


def _is_used_before_any_change(local: model.Local, rest: Sequence[model.Statement]) -> bool:
    """Only then can a name give way to what it stands for."""
    harmless = model.Let | model.Require | model.Pay | model.Say
    changing = next((index for index, step in enumerate(rest) if not isinstance(step, harmless)), len(rest))
    is_simple = changing < len(rest) and isinstance(rest[changing], model.Assign | model.Gain | model.Lose | model.Put)
    has_paid = any(isinstance(step, model.Pay) for step in rest[:changing])
    return not _uses(rest[changing + (is_simple and not has_paid) :], local)


class Steps:
    """With `whole`, an action or a procedure that only one place uses is told there, however long it is."""

    def __init__(self, words: Vocabulary, *, any_count: bool = False) -> None:
        self.words, self._rules = words, words.rules
        self.values = Values(words, any_count=any_count)
        self._following: list[model.Routine] = []
        self._followed = 0
        self.told_in_full: set[model.Routine] = set()

    def line(self, steps: Sequence[Step]) -> str:
        """On one line, with brackets wherever the reach of a step would be in doubt."""
        texts = [self._flat(step, is_alone=len(steps) == 1) for step in steps]
        return self.words("; ").join(texts) or self.words("nothing")

    def _flat(self, step: Step, *, is_alone: bool) -> str:
        if not step.parts:
            return step.text
        if step.is_choice:
            options = [
                self._flat(part, is_alone=len(part.parts) == 1 and not part.parts[0].parts) for part in step.parts
            ]
            inside = self.words(", or ").join(options)
        else:
            inside = self.line(step.parts)
        return self.words("{}: {}", step.text, inside) if is_alone else f"{step.text} [{inside}]"

    def routine(self, routine: model.Routine, terms: Terms, *, whole: bool = False) -> Step:
        """Its name and parameters, over its steps."""
        self._followed = 0
        if gloss := self.values.filler.gloss(routine):
            # A procedure's first line stands where it is called, and its entry has the details.
            is_called = routine.word in ("action", "procedure") and len(gloss.lines) > 1
            return Step(self.words.name(routine.name), tuple(self.glossed(gloss, terms, start=is_called)))
        if routine.word == "action":
            return self._action(routine, terms, whole)
        # A trigger need not name the arguments of its target.
        shown = [p for p in routine.parameters if routine.word != "trigger" or p.local.name != "argument"]
        for parameter in shown:
            terms = self.values.declare(parameter.local, terms)
        names = ", ".join(terms[parameter.local].text for parameter in shown)
        title = self.words.name(routine.name) + (f" ({names})" if names else "")
        steps = self.block([*routine.head, *routine.body], terms, whole)
        if routine.condition and steps:
            steps = [self._over("if {}", steps, self.values.condition(routine.condition, terms).text)]
        return Step(title, tuple(steps))

    def glossed(self, gloss: Gloss, terms: Terms, *, start: int = 0) -> list[Step]:
        """A line that opens with "- " goes under the one before. One that only names a routine tells all of it."""
        steps: list[Step] = []
        is_dropped = False
        for written in gloss.lines[start:]:
            line = written.removeprefix("- ")
            named = gloss.named[blank[1]] if (blank := BLANK.fullmatch(line)) and not blank[2] else None
            if isinstance(named, model.Routine):
                told = self._in_full(named)
            else:
                told = [Step(text, is_glossed=True)] if (text := self.values.filler.line(gloss, line, terms)) else []
            if line == written or not (steps or is_dropped):
                steps += told
                is_dropped = not told
            elif not is_dropped:
                steps[-1] = replace(steps[-1], parts=(*steps[-1].parts, *told))
        phases = (rule for rule in gloss.reach.apart if isinstance(rule, model.Routine) and rule.word == "phase")
        return steps + [step for phase in phases for step in self._in_full(phase)]

    def _in_full(self, routine: model.Routine) -> list[Step]:
        if routine.word == "phase":
            return self._do(routine, [], {}, True)
        if routine in self._following or len(self._following) >= _DEEPEST or self._followed >= _MOST_FOLLOWED:
            self.values.mentioned[routine] = None
            return [Step(self.words("“{}”", self.words.name(routine.name)))]
        if routine.word == "action":
            return [self._offer(routine, {}, True, is_alone=False)]
        self.told_in_full.add(routine)
        terms = self.values.declare_all([parameter.local for parameter in routine.parameters])
        with self._inside(routine):
            gloss = self.values.filler.gloss(routine)
            return [self._headed(gloss, terms)] if gloss else self.block([*routine.head, *routine.body], terms, True)

    def _headed(self, gloss: Gloss, terms: Terms) -> Step:
        heading = self.values.filler.line(gloss, gloss.lines[0], terms)
        details = self.glossed(gloss, terms, start=1)
        if details and details[0].text.startswith(self.words("only if {}", "")):
            heading = f"{heading}, {details.pop(0).text}"
        return Step(heading, tuple(details), is_glossed=True)

    @contextmanager
    def _inside(self, routine: model.Routine) -> Iterator[None]:
        self._following.append(routine)
        self._followed += 1
        yield
        self._following.pop()

    def block(self, block: Sequence[model.Statement], terms: Terms, whole: bool = False) -> list[Step]:
        steps: list[Step] = []
        terms = dict(terms)
        for index, statement in enumerate(block):
            if isinstance(statement, model.Let):
                steps += self._let(statement, terms, block[index + 1 :])
            else:
                steps += self._statement(statement, terms, whole)
        return steps

    def _over(self, phrase: str, parts: Sequence[Step], *values: str) -> Step:
        return Step(self.words(phrase, *values), tuple(parts) or (Step(self.words("nothing")),))

    def _let(self, node: model.Let, terms: dict[model.Local, Term], rest: Sequence[model.Statement]) -> Iterator[Step]:
        value = node.value and self.values.term(node.value, terms)
        if value and not node.local.reassigned:
            is_short = len(value.text) <= (_LONGEST_FILLED_IN if _uses(rest, node.local) <= 1 else _LONGEST_REPEATED)
            if value.value is not OPEN or (is_short and _is_used_before_any_change(node.local, rest)):
                terms[node.local] = value
                return
        terms.update(self.values.declare(node.local, terms))
        if value:
            phrase = "{} starts as {}" if node.local.reassigned else "{} here means {}"
            yield Step(self.words(phrase, terms[node.local].text, value.text), is_naming=True)

    def _statement(self, node: model.Statement, terms: Terms, whole: bool) -> list[Step]:
        values = self.values
        match node:
            case model.Say():
                return []
            case model.If():
                return self._branches(node, terms, whole)
            case model.Choose():
                return self._choose(node, terms, whole)
            case model.Do():
                return self._do(node.routine, node.arguments, terms, whole)
            case model.DoValue():
                number = values.folder.value(node.value, terms)
                if number is not OPEN and required(node.value.type) is THRESHOLDS:
                    return self._do(self._rules.routine(number), node.arguments, terms, whole)
                effect = values.text(node.value, terms)
                if len(node.arguments) == 1:
                    return [Step(self.words("resolve {} for {}", effect, values.text(node.arguments[0], terms)))]
                return [Step(self.words("resolve {}", values.called(effect, node.arguments, terms)))]
            case model.DoRow():
                return self.rows(node.table, terms)
            case model.Nesting():
                return self._nesting(node, terms, whole)
            case model.Require():
                holds = values.condition(node.condition, terms)
                return [] if holds.value is True else [Step(self.words("only if {}", holds.text), condition=holds)]
            case model.Gain() | model.Pay() | model.Lose():
                return self._payment(node, terms)
        return [Step(self._simple(node, terms))]

    def _payment(self, node: model.Gain | model.Pay | model.Lose, terms: Terms) -> list[Step]:
        match bare(node.bundle):
            case model.Operation(name="if", arguments=[exempt, free, otherwise]):
                waived = self.values.folder.value(free, terms)
                if waived is not OPEN and not any(waived) and self.values.folder.value(exempt, terms) is OPEN:
                    unless = self.words("unless {}", self.values.condition(exempt, terms).text)
                    return [Step(unless, (step,)) for step in self._payment(replace(node, bundle=otherwise), terms)]
        amount = self.values.term(node.bundle, terms)
        if amount.value is not OPEN and not any(amount.value):
            return []
        if isinstance(node, model.Gain):
            return [Step(self.words("gain {}", amount.text))]
        if node.receiver:
            phrase = "pay {} to {}" if isinstance(node, model.Pay) else "give {} to {}"
            return [Step(self.words(phrase, amount.tight, self.values.text(node.receiver, terms)))]
        return [Step(self.words("pay {}" if isinstance(node, model.Pay) else "lose {}", amount.text))]

    def _simple(self, node: model.Statement, terms: Terms) -> str:
        def say(phrase: str, *parts: model.Expr) -> str:
            return self.words(phrase, *(self.values.text(part, terms) for part in parts))

        match node:
            case model.Assign(operator="=") if self.values.folder.value(node.value, terms) is None:
                return say("clear {}", node.place)
            case model.Assign(operator="=") if is_on_track(node.place) and isinstance(node.place, model.Read):
                return say("move {} to {}", node.place, node.value)
            case model.Assign(operator="=", place=model.Read(keys=[]) as place) if (
                type(flag := self.values.folder.value(node.value, terms)) is bool
            ):
                return self.words("from now on, {}", self.values.condition(place, terms, holds=flag).text)
            case model.Assign(operator="=", place=model.Read(storage=storage, keys=[owner])) if (
                storage.owner and self.values.folder.value(node.value, terms) is True
            ):
                self.values.touched.add(storage)
                return self.words("mark {} “{}”", self.values.text(owner, terms), self.words.part(storage.name))
            case model.Assign(operator="=", place=model.Read(storage=storage, keys=[owner])) if (
                storage.owner and storage.owner.shape and getattr(required(storage.type), "word", "") == "kind"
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
                held = operation(node.place, "holding")
                which = self.values.folder.value(held[1], terms) if held else OPEN
                if held and which is not OPEN and is_local(held[0], self._rules.me):
                    count, name = self.values.term(total.arguments[1], terms), self._rules.resources[which - 1].name
                    return self.words(
                        "gain {}" if node.operator == "+=" else "give up {}", self.values.counted(count, name)
                    )
                return say(
                    "add {} to {}" if node.operator == "+=" else "take {} from {}", total.arguments[1], node.place
                )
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
                text = say("draw {} from {} into {}", node.count, node.source, node.target)
                return text + (say(", refilling it from {}", node.refill) if node.refill else "")
            case model.EndGame():
                return say("the game ends, won by {}", node.winner) if node.winner else say("the game ends")
            case model.Break():
                return say("stop repeating")
            case model.Stop():
                return say("stop here")
        return self._rules.texts.quote(node.span)

    def _branches(self, node: model.If, terms: Terms, whole: bool) -> list[Step]:
        branches: list[tuple[Term | None, list[Step]]] = []
        for branch in node.branches:
            holds = self.values.condition(branch.condition, terms) if branch.condition else None
            if holds and holds.value is False:
                continue
            is_last = holds is None or holds.value is True
            branches.append((None if is_last else holds, self.block(branch.body, terms, whole)))
            if is_last:
                break
        while branches and not branches[-1][1]:
            branches.pop()
        if branches and branches[0][0] is None:
            return branches[0][1]
        return [
            self._over("else if {}" if index else "if {}", body, holds.text) if holds else self._over("else", body)
            for index, (holds, body) in enumerate(branches)
        ]

    def _nesting(self, node: model.Nesting, terms: Terms, whole: bool) -> list[Step]:
        times = self.values.folder.value(node.count, terms) if isinstance(node, model.RepeatTimes) else OPEN
        if times == 0:
            return []
        if times == 1 and not any(isinstance(inner, model.Break) for inner in model.statements_in(node.body)):
            return self.block(node.body, terms, whole)
        text, inner = self.heading(node, terms)
        body = self.block(node.body, inner, whole)
        match node, [step for step in node.body if not isinstance(step, model.Say)]:
            case model.As(player=player), [model.Gain(bundle=bundle)] if body and self._rules.me not in bundle.free:
                who, what = self.values.text(player, terms), self.values.text(bundle, terms)
                return [Step(self.words("{} gains {}", who, what))]
            case model.RepeatUntil(condition=model.Operation(name="chose", detail="skip")), _:
                text = self.words("again and again, until you stop")
        return [Step(text, tuple(body))] if body else []

    def heading(self, node: model.Nesting, terms: Terms) -> tuple[str, Terms]:
        """What opens a loop or a block, with the terms that hold inside."""
        words, values = self.words, self.values
        match node:
            case model.ForEach() if node.local is not self._rules.me:
                over, terms = values.ranging(node.local, node.source, node.where, terms, is_loop=True)
                text = words("for each {}", over)
            case model.ForEach() | model.TakeTurns():
                text = words("each player" if isinstance(node, model.ForEach) else "take turns")
                if not isinstance(bare(node.source), model.Every):
                    text = words("{} in {}", text, values.tight(node.source, terms))
                if node.where:
                    phrase = ", if {}" if isinstance(node, model.ForEach) else ", as long as {}"
                    text += words(phrase, values.condition(node.where, terms).text)
                if isinstance(node, model.TakeTurns) and node.until:
                    text += words(", until {}", values.condition(node.until, terms).text)
            case model.AllAtOnce():
                text = words("all at once, in secret")
                text += words(", if {}", values.condition(node.where, terms).text) if node.where else ""
            case model.As():
                text = words("{} acts", values.text(node.player, terms))
            case model.RepeatTimes():
                times = values.term(node.count, terms)
                text = words("{} times" if times.value is not OPEN else "as many times as {}", times.text)
            case model.RepeatUntil():
                text = words("repeat until {}", values.condition(node.condition, terms).text)
        return text, terms

    def rows(self, table: model.Thresholds, terms: Terms) -> list[Step]:
        steps = []
        for _, row in self.words.binding.rows(table):
            low, high = self.values.text(row.low, terms), row.high and self.values.text(row.high, terms)
            reach = f"{low}+" if high is None else low if low == high else self.words("{} to {}", low, high)
            result = [Step(self.values.text(row.value, terms))] if row.value else self.block(row.body, terms)
            steps.append(self._over("{}", result, reach))
        return steps

    # Procedures

    def _can_follow(self, routine: model.Routine, whole: bool) -> bool:
        if routine.triggers or routine.cycle or routine in self._following:
            return False
        if len(self._following) >= _DEEPEST or self._followed >= _MOST_FOLLOWED:
            return False
        steps = [s for s in model.statements_in([*routine.head, *routine.body]) if not isinstance(s, model.Say)]
        if routine.word != "action" and any(isinstance(step, model.Stop) for step in steps):
            return False
        is_offer = len(routine.body) == 1 and isinstance(routine.body[0], model.Choose)
        is_short = len(steps) + len(routine.parameters) * (routine.word == "action") <= _MOST_FOLLOWED_STEPS
        return routine.all_head or is_short or (is_offer and len(steps) < 8) or (whole and routine.uses <= 1)

    def _do(self, routine: model.Routine, arguments: list[model.Expr], terms: Terms, whole: bool) -> list[Step]:
        name, me = self.words.name(routine.name), self._rules.me
        if routine.word == "phase":
            self.values.mentioned[routine] = None
            return [Step(self.values.called(name, arguments, terms), phase=routine)]
        if gloss := self.values.filler.gloss(routine):
            if whole and routine.uses <= 1 and not arguments and routine not in self._following:
                self.told_in_full.add(routine)
                with self._inside(routine):
                    step = self._headed(gloss, terms)
            else:
                step = Step(self.values.filler.call(routine, arguments, terms), is_glossed=True)
            return [step] if step.text else list(step.parts)
        # "You" must not come to mean someone else on the way.
        given = [self.values.text(argument, terms) for argument in arguments]
        passes_me = any(me in argument.free for argument in arguments) or any(
            self.words("you") in text for text in given
        )
        changes_me = any(
            isinstance(step, model.As | model.TakeTurns | model.AllAtOnce) or getattr(step, "local", None) is me
            for step in model.statements_in(routine.body)
        )
        # Nor may one step change what an argument's words stand for in the next.
        deeds = [step for step in model.statements_in(routine.body) if not isinstance(step, model.Say)]
        may_drift = len(deeds) > 1 and any(argument.reads_state for argument in arguments)
        is_unsafe = may_drift or (passes_me and changes_me) or any(len(text) > _LONGEST_FILLED_IN for text in given)
        if routine.word == "thresholds" or is_unsafe or not self._can_follow(routine, whole):
            self.values.mentioned[routine] = None
            return [Step(self.values.called(self.words("“{}”", name), arguments, terms))]
        inner = self.values.passed([parameter.local for parameter in routine.parameters], arguments, terms)
        with self._inside(routine):
            return self.block([*routine.head, *routine.body], inner, whole)

    # Decisions

    def _choose(self, node: model.Choose, terms: Terms, whole: bool) -> list[Step]:
        words = self.words
        offered = [action for action in node.actions if not (action.implied and action.name == "skip")]
        may = len(offered) < len(node.actions)
        options = [self._offer(action, terms, whole, is_alone=len(offered) == 1) for action in offered]
        if options and options[0].is_pick:
            phrase = "pick one {}" if node.player else "pick at random one {}"
            options = [Step(words(phrase, options[0].text))]
        manner = words(" in secret") if node.secret else ""
        if len(options) == 1:
            only = self._as_exchange(options[0])
            step = replace(only, text=(words("you may {}", only.text) if may else only.text) + manner)
        else:
            step = Step(words("you may choose one" if may else "choose one") + manner, tuple(options), is_choice=True)
        otherwise = self.block(node.otherwise or [], terms, whole)
        if node.otherwise is not None and not otherwise:
            return [replace(step, text=words("{}, if you can", step.text))]
        return [step, self._over("if you cannot", otherwise)] if otherwise else [step]

    def _as_exchange(self, offer: Step) -> Step:
        """An action that only pays or gains needs no name: "pay 2 coins for 1 gem, or 5 coins for 3 gems"."""
        if offer.parts and (offer.is_choice or len(offer.parts) == 1) and not any(part.parts for part in offer.parts):
            for verb in (self.words("pay {}", ""), self.words("gain {}", "")):
                if all(part.text.startswith(verb) for part in offer.parts):
                    *others, last = (part.text.removeprefix(verb) for part in offer.parts)
                    return Step(verb + (", ".join(others) + self.words(", or ") if others else "") + last)
        return offer

    def _offer(self, action: model.Routine, terms: Terms, whole: bool, *, is_alone: bool) -> Step:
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
        is_told = action in self.told_in_full
        if gloss := values.filler.gloss(action):
            if not whole or is_told:
                return Step(values.filler.brief(action, terms) or words.name(action.name), is_glossed=True)
            self.told_in_full.add(action)
            with self._inside(action):
                return self._headed(gloss, terms)
        if action.in_place:
            return self._action(action, terms, whole)
        # A phase's own actions are what players look up most, so they are told on the spot.
        is_wanted = not self._following and (whole or (is_alone and not action.triggers))
        if (is_told and whole) or (not is_wanted and not self._can_follow(action, whole)):
            values.mentioned[action] = None
            return Step(words("“{}”", words.name(action.name)))
        if whole:
            self.told_in_full.add(action)
        with self._inside(action):
            return self._action(action, terms, whole)

    def _choices(self, node: model.Expr, terms: Terms) -> str:
        node = bare(node)
        if (
            isinstance(node, model.Operation)
            and node.name == "mix"
            and self.values.folder.value(node, terms) is not OPEN
        ):
            sizes = self._sizes(node, terms)
            if sizes and len(sizes) <= _MOST_CASES:
                return self.words.listing([size.text for size in sizes], "or")
        return self.values.tight(node, terms)

    def _action(self, action: model.Routine, terms: Terms, whole: bool) -> Step:
        words, name = self.words, self.words.name(action.name)
        if cases := self._cases(action, terms):
            told = [self._deal(action, {**terms, action.parameters[0].local: case}, whole) for case in cases]
            deals = [deal for deal in told if not any(s.condition and s.condition.value is False for s in deal)]
            if len(deals) == 1:
                return Step(name, tuple(deals[0]))
            if deals:
                return Step(name, tuple(map(self._case, deals)), is_choice=True)
        asked = []
        for parameter in action.parameters:
            assert parameter.source
            text, terms = self.values.ranging(parameter.local, parameter.source, parameter.where, terms)
            asked.append(text)
        title = words("{} (choose one {})", name, words(", and one ").join(asked)) if asked else name
        return Step(title, tuple(self._deal(action, terms, whole)))

    def _case(self, deal: list[Step]) -> Step:
        if len(deal) == 2 and (deal[0].condition or deal[0].is_glossed) and not deal[1].parts:
            return Step(f"{deal[1].text} ({deal[0].text})")
        return deal[0] if len(deal) == 1 else Step(f"[{self.line(deal)}]")

    def _deal(self, action: model.Routine, terms: Terms, whole: bool) -> list[Step]:
        """An action's steps, with its conditions on one line, and a plain exchange as one step."""
        words = self.words
        steps = self.block([*action.head, *action.body], terms, whole)
        pay, gain = words("pay {}", ""), words("gain {}", "")
        conditions = [step.condition for step in steps if step.condition]
        if len(conditions) > 1 and all(condition.value is OPEN for condition in conditions):
            head = steps[: max(index for index, step in enumerate(steps) if step.condition) + 1]
            joined = Step(words("only if {}", self.values.conditions.joined(conditions, needs_all=True).text))
            payments = [step for step in head if not step.condition and not step.is_naming]
            steps = [*(step for step in head if step.is_naming), joined, *payments, *steps[len(head) :]]
        if len(steps) == 2 and steps[0].text.startswith(pay) and steps[1].text.startswith(gain) and not steps[1].parts:
            return [Step(words("{} for {}", steps[0].text, steps[1].text.removeprefix(gain)))]
        return steps

    def _cases(self, action: model.Routine, terms: Terms) -> list[Term]:
        """The few things that its one parameter may stand for, if they can be told one by one."""
        if len(action.parameters) != 1 or action.parameters[0].where or not action.parameters[0].source:
            return []
        local, source = action.parameters[0].local, bare(action.parameters[0].source)
        steps = [s for s in model.statements_in([*action.head, *action.body]) if not isinstance(s, model.Say)]
        uses = sum(uses_beyond_size(value, local) for step in steps for value in step.expressions())
        is_one_payment = uses == 1 and any(_moves_just(step, local) for step in [*action.head, *action.body])
        choices = self.values.folder.value(source, terms)
        type = required(local.type)
        if isinstance(source, model.Every) and isinstance(type, Domain) and type.parent and is_one_payment:
            return [Term(self.words.noun(type))]
        is_price_list = as_read(type) is NUMBER and all(
            isinstance(s, model.Pay | model.Gain | model.Require) for s in steps
        )
        if choices is OPEN or not (type is BUNDLE or is_price_list):
            return []
        if isinstance(source, model.Operation) and source.name == "mix" and is_one_payment:
            sizes = self._sizes(source, terms)
            return sizes if len(sizes) <= _MOST_CASES else []
        return [self.values.known(choice, local) for choice in choices] if len(choices) <= _MOST_CASES else []

    def _sizes(self, mix: model.Operation, terms: Terms) -> list[Term]:
        by_size: dict[int, list[tuple[int, ...]]] = {}
        for bundle in self.values.folder.value(mix, terms):
            by_size.setdefault(sum(bundle), []).append(bundle)
        return [
            Term(self.values.mix(str(size), mix.arguments[2], terms), bundles[0], size_only=True)
            if len(bundles) > 1
            else Term(self.words.constant(bundles[0], BUNDLE), bundles[0])
            for size, bundles in by_size.items()
        ]

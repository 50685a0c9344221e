"""Statements in words. Short procedures are followed, with their arguments filled in; the others are named."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import assert_never

from bailli.text.code import has_code
from bailli.text.constants import OPEN, Term, Terms, bare
from bailli.text.decisions import Decisions
from bailli.text.glosses import BLANK, Gloss
from bailli.text.messages import quoted
from bailli.text.simple_steps import SimpleSteps
from bailli.text.step import Step
from bailli.text.values import Values
from bailli.text.vocabulary import Vocabulary
from dsl import model
from dsl.operations import StateOp
from dsl.types import THRESHOLDS, required

_MOST_FOLLOWED_STEPS = 3
_DEEPEST = 5
_LONGEST_FILLED_IN = 120  # letters
_LONGEST_REPEATED = 30
_MOST_FOLLOWED = 60  # in one description, since procedures that call each other twice would double at each level


def _uses(block: Sequence[model.Statement], local: model.Local) -> int:
    steps = (step for step in model.statements_in(block) if not isinstance(step, model.Say))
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
        self.following: list[model.Routine] = []
        self._followed = 0
        self._decisions, self._simple = Decisions(self), SimpleSteps(self.values)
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
            for parameter in routine.parameters:
                terms = terms if parameter.local in terms else self.values.declare(parameter.local, terms)
            # A procedure's first line stands where it is called, and its entry has the details.
            is_called = routine.word in ("action", "procedure") and len(gloss.lines) > 1
            title = self.words.name(routine.name)
            if is_called and (routine.word == "action" or not self.words.has_label(routine.name)):
                title = self.values.filler.line(gloss, gloss.lines[0], terms) or title
            return Step(title, tuple(self.glossed(gloss, terms, start=is_called)), is_glossed=True)
        if routine.word == "action":
            return self._decisions.action(routine, terms, whole)
        # A trigger need not name the arguments of its target.
        shown = [p for p in routine.parameters if routine.word != "trigger" or p.local.name != "argument"]
        for parameter in shown:
            terms = self.values.declare(parameter.local, terms)
        names = ", ".join(terms[parameter.local].text for parameter in shown)
        title = self.words.name(routine.name) + (f" ({names})" if names else "")
        steps = self.block(routine.steps, terms, whole)
        if routine.condition and steps:
            steps = [self.over("if {}", steps, self.values.condition(routine.condition, terms).text)]
        return Step(title, tuple(steps))

    def glossed(self, gloss: Gloss, terms: Terms, *, start: int = 0) -> list[Step]:
        """A line that opens with "- " goes under the one before. One that only names a routine tells all of it."""
        steps: list[Step] = []
        is_dropped = False
        for written in gloss.lines[start:]:
            line = written.removeprefix("- ")
            named = gloss.blanks_in(line)[0].meaning if BLANK.fullmatch(line) else None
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
        if routine in self.following or len(self.following) >= _DEEPEST or self._followed >= _MOST_FOLLOWED:
            self.values.mentioned[routine] = None
            return [Step(self.words("“{}”", self.words.name(routine.name)))]
        if routine.word == "action":
            return [self._decisions.offer(routine, {}, True, is_alone=False)]
        self.told_in_full.add(routine)
        terms = self.values.declare_all([parameter.local for parameter in routine.parameters])
        with self.inside(routine):
            gloss = self.values.filler.gloss(routine)
            return [self.headed(gloss, terms)] if gloss else self.block(routine.steps, terms, True)

    def headed(self, gloss: Gloss, terms: Terms) -> Step:
        heading = self.values.filler.line(gloss, gloss.lines[0], terms)
        details = self.glossed(gloss, terms, start=1)
        if details and details[0].text.startswith(self.words("only if {}", "")):
            heading = f"{heading}, {details.pop(0).text}"
        return Step(heading, tuple(details), is_glossed=True)

    @contextmanager
    def inside(self, routine: model.Routine) -> Iterator[None]:
        self.following.append(routine)
        self._followed += 1
        yield
        self.following.pop()

    def block(self, block: Sequence[model.Statement], terms: Terms, whole: bool = False) -> list[Step]:
        steps: list[Step] = []
        terms = dict(terms)
        for index, statement in enumerate(block):
            told = len(steps)
            if isinstance(statement, model.Let):
                steps += self._let(statement, terms, block[index + 1 :])
            else:
                steps += self._statement(statement, terms, whole)
            if steps[told:] and has_code(steps[told].text) and not steps[told].parts:
                steps[told] = self._with_message(steps[told], block[index + 1 : index + 2], terms)
        return steps

    def _with_message(self, step: Step, following: Sequence[model.Statement], terms: Terms) -> Step:
        """What the rules say next may be the only plain account of a step."""
        match following:
            case [model.Say(message=message)]:
                return replace(step, text=self.words("{} ({})", step.text, quoted(self.values, message, terms)))
        return step

    def over(self, phrase: str, parts: Sequence[Step], *values: str) -> Step:
        return Step(self.words(phrase, *values), tuple(parts) or (Step(self.words("nothing")),))

    def _let(self, node: model.Let, terms: dict[model.Local, Term], rest: Sequence[model.Statement]) -> Iterator[Step]:
        value = node.value and self.values.named(node.value, terms)
        if value and not node.local.reassigned:
            is_short = not has_code(value.text) and len(value.text) <= (
                _LONGEST_FILLED_IN if _uses(rest, node.local) <= 1 else _LONGEST_REPEATED
            )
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
            case model.Say(audience=audience) if audience:
                # What only some are told is a rule, and no mere account of the game.
                told = self.words("a secret for {}", values.tight(audience, terms))
                return [Step(self.words("{}: {}", told, quoted(values, node.message, terms)))]
            case model.Say():
                return []
            case model.If():
                return self._branches(node, terms, whole)
            case model.Choose():
                return self._decisions.choose(node, terms, whole)
            case model.Do():
                return self._do(node.routine, node.arguments, terms, whole)
            case model.DoValue():
                number = values.constants.value(node.value, terms)
                if number is not OPEN and required(node.value.type) is THRESHOLDS:
                    return self._do(self._rules.routine(number), node.arguments, terms, whole)
                effect = values.text(node.value, terms)
                if len(node.arguments) == 1:
                    return [Step(self.words("resolve {} for {}", effect, values.text(node.arguments[0], terms)))]
                return [Step(self.words("resolve {}", values.called(effect, node.arguments, terms)))]
            case model.DoRow():
                return self.rows(node.table, terms)
            case model.BaseNesting():
                return self._nesting(node, terms, whole)
            case model.Require():
                if node.reason and values.constants.value(node.condition, terms) is OPEN:
                    return [self.limit(node.reason, terms)]
                holds = values.condition(node.condition, terms)
                return [] if holds.value is True else [Step(self.words("only if {}", holds.text), condition=holds)]
            case model.Gain() | model.Pay() | model.Lose():
                return self._simple.payment(node, terms)
            case model.Let():
                raise AssertionError("`block` tells a `let`")
            case model.BaseChange() | model.BaseExit() | model.Draw():
                return [Step(self._simple.simple(node, terms))]
        assert_never(node)

    def limit(self, refusal: model.Message, terms: Terms) -> Step:
        text = quoted(self.values, refusal, terms)
        return Step(self.words("limit: {}", text), refusal=text)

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
            self.over("else if {}" if index else "if {}", body, holds.text) if holds else self.over("else", body)
            for index, (holds, body) in enumerate(branches)
        ]

    def _nesting(self, node: model.Nesting, terms: Terms, whole: bool) -> list[Step]:
        times = self.values.constants.value(node.count, terms) if isinstance(node, model.RepeatTimes) else OPEN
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
            case model.RepeatUntil(condition=model.Operation(name=StateOp.CHOSE, detail="skip")), _:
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
                text = words("all at once, in secret" if isinstance(node.body[0], model.Choose) else "all at once")
                text += words(", if {}", values.condition(node.where, terms).text) if node.where else ""
            case model.As():
                text = words("{} acts", values.text(node.player, terms))
            case model.RepeatTimes():
                times = values.term(node.count, terms)
                text = words("{} times" if times.value is not OPEN else "as many times as {}", times.text)
            case model.RepeatUntil():
                text = words("repeat until {}", values.condition(node.condition, terms).text)
            case _:
                assert_never(node)
        return text, terms

    def rows(self, table: model.Thresholds, terms: Terms) -> list[Step]:
        steps = []
        for _, row in self.words.binding.rows(table):
            low, high = self.values.text(row.low, terms), row.high and self.values.text(row.high, terms)
            reach = f"{low}+" if high is None else low if low == high else self.words("{} to {}", low, high)
            result = [Step(self.values.text(row.value, terms))] if row.value else self.block(row.body, terms)
            steps.append(self.over("{}", result, reach))
        return steps

    # Procedures

    def can_follow(self, routine: model.Routine, whole: bool) -> bool:
        if routine.triggers or routine.cycle or routine in self.following:
            return False
        if len(self.following) >= _DEEPEST or self._followed >= _MOST_FOLLOWED:
            return False
        steps = [s for s in model.statements_in(routine.steps) if not isinstance(s, model.Say)]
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
            if whole and routine.uses <= 1 and not arguments and routine not in self.following:
                self.told_in_full.add(routine)
                with self.inside(routine):
                    step = self.headed(gloss, terms)
            else:
                step = Step(self.values.filler.call(routine, arguments, terms), is_glossed=True)
            return [step] if step.text else list(step.parts)
        # "You" must not come to mean someone else on the way.
        given = [self.values.text(argument, terms) for argument in arguments]
        passes_me = any(me in argument.free for argument in arguments) or any(
            self.words("you") in text for text in given
        )
        changes_me = any(
            isinstance(step, model.Nesting) and step.actors() is not None for step in model.statements_in(routine.body)
        )
        # Nor may one step change what an argument's words stand for in the next.
        deeds = [step for step in model.statements_in(routine.body) if not isinstance(step, model.Say)]
        may_drift = len(deeds) > 1 and any(argument.reads_state for argument in arguments)
        is_unsafe = may_drift or (passes_me and changes_me) or any(len(text) > _LONGEST_FILLED_IN for text in given)
        if routine.word == "thresholds" or is_unsafe or not self.can_follow(routine, whole):
            self.values.mentioned[routine] = None
            return [Step(self.values.called(self.words("“{}”", name), arguments, terms))]
        inner = self.values.passed([parameter.local for parameter in routine.parameters], arguments, terms)
        with self.inside(routine):
            return self.block(routine.steps, inner, whole)

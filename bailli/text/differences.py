"""Tell what differs between the outlines of two games."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from bailli.text.outline import Aspect, Rule

_LONGEST_PHRASE = 160


@dataclass(frozen=True)
class Detail:
    """One aspect of a rule, before and after. An aspect that is absent has no lines."""

    aspect: str
    before: Sequence[str]
    after: Sequence[str]

    def phrase(self, *, alone: bool) -> str | None:
        """None if it takes several lines. `alone` says that the whole rule came or went."""
        lines = [*self.before, *self.after]
        if max(len(self.before), len(self.after)) > 1 or sum(map(len, lines)) > _LONGEST_PHRASE:
            return None
        verb = "" if alone or len(lines) == 2 else "adds" if self.after else "drops"
        # A field's own line names it.
        aspect = "" if self.aspect.startswith("field ") else self.aspect.removeprefix("its ")
        return " ".join(filter(None, (verb, aspect, " -> ".join(lines))))

    def listing(self) -> Iterator[str]:
        if self.aspect:
            yield f"{self.aspect.removeprefix('its ').removesuffix(':')}:"
        indent = "  " if self.aspect else ""
        old, new = ([tuple(line.split()) for line in side] for side in (self.before, self.after))
        matcher = difflib.SequenceMatcher(None, old, new)
        # Lines that differ only in their indentation are shown whole.
        groups = list(matcher.get_grouped_opcodes(1)) or [[("replace", 0, len(self.before), 0, len(self.after))]]
        for index, group in enumerate(groups):
            if index:
                yield f"{indent}  ..."
            for tag, old_start, old_end, new_start, new_end in group:
                if tag != "equal":
                    yield from (f"{indent}- {line}" for line in self.before[old_start:old_end])
                yield from (
                    f"{indent}{' ' if tag == 'equal' else '+'} {line}" for line in self.after[new_start:new_end]
                )


@dataclass
class Change:
    """`rule` is from the second game, unless it was removed."""

    verb: Literal["added", "removed", "changed"]
    rule: Rule
    details: list[Detail] = field(default_factory=list)

    def lines(self) -> list[str]:
        phrases = [detail.phrase(alone=self.verb != "changed") for detail in self.details]
        short = "; ".join(filter(None, phrases))
        opening = f"{self.verb} {self.rule}"
        if len(short) > _LONGEST_PHRASE:
            lines = [opening + ":", *(f"  {phrase}" for phrase in phrases if phrase)]
        else:
            lines = [f"{opening}: {short}" if short else opening + (":" if self.details else "")]
        for detail, phrase in zip(self.details, phrases, strict=True):
            lines += [] if phrase else [f"  {line}" for line in detail.listing()]
        return lines

    def to_json(self) -> dict[str, object]:
        return {
            "change": self.verb,
            "kind": self.rule.word,
            "name": self.rule.name,
            "file": self.rule.span.file,
            "line": self.rule.span.line,
            "text": "\n".join(self.lines()),
            "details": [
                {"aspect": d.aspect, "before": "\n".join(d.before) or None, "after": "\n".join(d.after) or None}
                for d in self.details
            ],
        }


def differences(before: Sequence[Rule], after: Sequence[Rule]) -> list[Change]:
    """In the order of the second game, then what it lacks."""
    earlier = _paired(before, after)
    moves = _moves(before, after, earlier)
    changes = []
    for rule in after:
        if rule not in earlier:
            changes.append(Change("added", rule, _details({}, rule.aspects)))
        elif details := [*_details(earlier[rule].aspects, rule.aspects), *moves.get(rule, ())]:
            changes.append(Change("changed", rule, details))
    kept = set(earlier.values())
    changes += [Change("removed", rule) for rule in before if rule not in kept]
    return _joined(changes)


def _paired(before: Sequence[Rule], after: Sequence[Rule]) -> dict[Rule, Rule]:
    """Each rule's counterpart in the first game. Triggers may share a name, so equal ones are paired first."""
    waiting: dict[str, list[Rule]] = defaultdict(list)
    for rule in before:
        waiting[str(rule)].append(rule)
    pairs: dict[Rule, Rule] = {}
    for exact in (True, False):
        for rule in (rule for rule in after if rule not in pairs):
            namesakes = waiting[str(rule)]
            if match := next((other for other in namesakes if not exact or other.aspects == rule.aspects), None):
                namesakes.remove(match)
                pairs[rule] = match
    return pairs


def _details(before: dict[str, Aspect], after: dict[str, Aspect]) -> list[Detail]:
    details = []
    for name in before | after:
        old, new = before.get(name), after.get(name)
        present = [aspect for aspect in (old, new) if aspect]
        if old != new and (len(present) == 2 or not present[0].is_default):
            details.append(Detail(name, old.lines if old else (), new.lines if new else ()))
    # A variant can change a text's meaning from afar; another detail then tells how.
    return [detail for detail in details if detail.before != detail.after] or details


def _moves(before: Sequence[Rule], after: Sequence[Rule], earlier: dict[Rule, Rule]) -> dict[Rule, list[Detail]]:
    """The members and triggers that changed places among those that both games have."""
    moves: dict[Rule, list[Detail]] = {}
    old_queues, kept = _queues(before), set(earlier.values())
    for name, queue in _queues(after).items():
        new = [rule for rule in queue if rule in earlier]
        old = [rule for rule in old_queues[name] if rule in kept]
        matcher = difflib.SequenceMatcher(None, old, [earlier[rule] for rule in new], autojunk=False)
        stayed = {
            new[index] for _, start, size in matcher.get_matching_blocks() for index in range(start, start + size)
        }
        old_places, new_places = _places(old_queues[name]), _places(queue)
        for rule in (rule for rule in new if rule not in stayed):
            moves[rule] = [Detail("its place", [old_places[earlier[rule]]], [new_places[rule]])]
    return moves


def _queues(rules: Sequence[Rule]) -> dict[str, list[Rule]]:
    queues: dict[str, list[Rule]] = defaultdict(list)
    for rule in rules:
        for name in rule.queues:
            queues[name].append(rule)
    return queues


def _places(queue: Sequence[Rule]) -> dict[Rule, str]:
    return {rule: f"{place} of {len(queue)}" for place, rule in enumerate(queue, 1)}


def _joined(changes: Sequence[Change]) -> list[Change]:
    """One line may declare several links, resources or triggers. They are compared apart, but count as one."""
    joined: list[Change] = []
    for change in changes:
        rule, last = change.rule, joined[-1] if joined else None
        if last and (last.verb, last.rule.span, last.details) == (change.verb, rule.span, change.details):
            last.rule = replace(rule, name=f"{last.rule.name}, {rule.name}")
        else:
            joined.append(change)
    return joined

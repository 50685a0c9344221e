"""Draw the flow of a game: its phases and decisions from top to bottom, inside their loops and conditions."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import assert_never

from bailli.documents.graph.svg import LETTER_WIDTH, Drawing
from bailli.text.constants import Terms
from bailli.text.steps import Steps
from bailli.text.vocabulary import capitalised
from dsl import model

_WIDTH = 400
_INDENT = 14
_LINE = 15
_GAP = 16
_DEEPEST = 6


@dataclass
class Node:
    """A "phase" or a "plain" box, or a "loop" or a "frame" around other nodes."""

    look: str
    title: str
    aside: str = ""
    inside: list["Node"] = field(default_factory=list)


def flow(steps: Steps) -> list[Node]:
    words, outline = steps.words, _Outline(steps)
    titles = {"setup": words("Setup"), "play": words("Course of play"), "scoring": words("Final scoring")}
    stages = words.rules.stages
    return [outline.routine(stages[name], words.label(name, title)) for name, title in titles.items() if name in stages]


class _Outline:
    def __init__(self, steps: Steps) -> None:
        self._steps, self._words = steps, steps.words
        self._opened: set[model.Routine] = set()

    def routine(self, routine: model.Routine, title: str, depth: int = 0) -> Node:
        """A phase is opened only if it has phases of its own, and only where it first comes."""
        reached = list(self._reached(routine.body, set()))
        has_phases = any(inner.word == "phase" for inner in reached)
        if (has_phases or routine.word == "play") and routine not in self._opened and depth < _DEEPEST:
            self._opened.add(routine)
            if inside := self._block(routine.body, {}, depth + 1):
                return Node("frame", title, inside=inside)
        return Node("phase", title, self._moves(reached))

    def _moves(self, reached: Sequence[model.Routine]) -> str:
        actions = (routine for routine in reached if routine.word == "action" and not routine.implied)
        return ", ".join(dict.fromkeys(self._words.name(action.name) for action in actions))

    def _reached(self, block: list[model.Statement], seen: set[model.Routine]) -> Iterator[model.Routine]:
        for statement in model.statements_in(block):
            for routine in (routine for routine in statement.routines() if routine not in seen):
                seen.add(routine)
                yield routine
                if routine.word not in ("action", "phase"):
                    yield from self._reached(routine.body, seen)

    def _block(self, block: list[model.Statement], terms: Terms, depth: int) -> list[Node]:
        return [node for statement in block for node in self._statement(statement, terms, depth)]

    def _statement(self, statement: model.Statement, terms: Terms, depth: int) -> Iterator[Node]:
        words = self._words
        match statement:
            case model.Do(routine=routine) if routine.word == "phase" or routine.asks or depth <= 2:
                node = self.routine(routine, capitalised(words.name(routine.name)), depth)
                node.look = "plain" if routine.word != "phase" and not node.inside else node.look
                yield node
            case model.Choose():
                title = words("Chance" if statement.player is None else "Decision")
                yield Node("plain", title, self._moves(statement.actions))
            case model.EndGame():
                yield Node("plain", capitalised(words("the game ends")))
            case model.Break() | model.Stop():
                yield Node("plain", capitalised(self._steps.line(self._steps.block([statement], terms))))
            case model.If() | model.BaseNesting() if depth >= _DEEPEST:
                yield Node("plain", "…", self._moves(list(self._reached([statement], set()))))
            case model.If():
                insides = [self._block(branch.body, terms, depth + 1) for branch in statement.branches]
                for index, (branch, inside) in enumerate(zip(statement.branches, insides, strict=True)):
                    holds = branch.condition and self._steps.values.condition(branch.condition, terms).text
                    title = words("else if {}" if index else "if {}", holds) if holds else words("else")
                    if any(insides[index:]):
                        yield Node("frame", capitalised(title), inside=inside or [Node("plain", "…")])
            case model.BaseNesting():
                title, terms = self._steps.heading(statement, terms)
                if inside := self._block(statement.body, terms, depth + 1):
                    yield Node(
                        "loop" if isinstance(statement, model.Loop) else "frame", capitalised(title), inside=inside
                    )
            case model.BaseChange() | model.Let() | model.Say() | model.Require() | model.Draw():
                pass  # too small for the picture
            case model.Do() | model.DoValue() | model.DoRow():
                pass
            case _:
                assert_never(statement)


def draw_flow(drawing: Drawing, nodes: list[Node], left: float, top: float, width: float = _WIDTH) -> float:
    """Gives the height of its bottom edge."""
    y = top
    for index, node in enumerate(nodes):
        if index:
            drawing.arrow((left + width / 2, y), (left + width / 2, y + _GAP))
            y += _GAP
        y = _draw_node(drawing, node, left, y, width)
    return y


def _draw_node(drawing: Drawing, node: Node, left: float, top: float, width: float) -> float:
    letters = int((width - 16) / (LETTER_WIDTH - 0.6))
    lines = [(line, "name") for line in textwrap.wrap(node.title, letters)]
    lines += [(line, "aside") for line in textwrap.wrap(node.aside, letters)]
    bottom = top + len(lines) * _LINE + 10
    if not node.inside:
        drawing.box(left, top, width, bottom - top, node.look)
    for index, (line, look) in enumerate(lines, 1):
        x, look = (left + 8, look) if node.inside else (left + width / 2, f"{look} middle")
        drawing.text(x, top + index * _LINE + 1, line, look)
    if not node.inside:
        return bottom
    room = 16 if node.look == "loop" else 0
    inner_width = width - 2 * _INDENT - room
    end = draw_flow(drawing, node.inside, left + _INDENT, bottom, inner_width)
    if room:
        edge = left + _INDENT + inner_width
        drawing.arrow((edge, end - 7), (edge + room + 2, end - 7), (edge + room + 2, bottom + 7), (edge, bottom + 7))
    drawing.box(left, top, width, end + 10 - top, "frame")
    return end + 10

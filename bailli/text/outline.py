"""Cut a game into the rules that a designer would name, each with aspects that can be compared."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import assert_never

from bailli.text.source_text import members_in_order, one_line, spelt_out, steps_spelt_out
from dsl import model
from dsl.front_end import Setting
from dsl.sheets.tree_keys import meaning
from dsl.source import Span, Texts
from dsl.syntax import tree
from dsl.syntax.made_labels import as_if_written_out, label_of, with_given_values
from dsl.syntax.texts import quoted


@dataclass(frozen=True)
class Aspect:
    """Aspects are equal when they mean the same, however they are worded."""

    meaning: object
    lines: Sequence[str] = field(compare=False)
    is_default: bool = field(default=False, compare=False)


@dataclass(eq=False)
class Rule:
    """An aspect named "" is the rule's main text. `queues` names the sequences in which its place matters."""

    word: str
    name: str
    span: Span
    aspects: dict[str, Aspect]
    queues: tuple[str, ...] = ()
    title: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.word, self.name, self.title)))


def outline(rules: model.Rules, settings: Sequence[Setting] = ()) -> list[Rule]:
    return list(_Outliner(rules, settings).rules())


def _words(text: str, *, is_default: bool = False) -> Aspect:
    return Aspect(text, [text], is_default)


def _names(names: Iterable[tree.Name]) -> str:
    return ", ".join(name.text for name in names)


class _Outliner:
    def __init__(self, rules: model.Rules, settings: Sequence[Setting]) -> None:
        self._rules, self._texts = rules, rules.texts
        self._settings = {setting.name.text: setting for setting in settings}
        self._defaults = {
            kind.name.text: dict(self._defaults_of(kind)) for kind in rules.declarations if isinstance(kind, tree.Kind)
        }

    def rules(self) -> Iterator[Rule]:
        labels: dict[str, list[tree.Labels]] = defaultdict(list)
        members = iter(members_in_order(self._rules))
        for declared in self._rules.declarations:
            node = next(members) if isinstance(declared, tree.Member) else declared
            if isinstance(node, tree.Labels):
                labels[node.language.text].append(node)
                continue
            for rule in self._rules_of(node):
                rule.aspects |= self._from_variants(node) | _description(node)
                yield rule
        for language, blocks in labels.items():
            aspects = dict(self._label(label) for node in blocks for label in node.labels)
            for gloss in (gloss for node in blocks for gloss in node.glosses):
                lines = [quoted(line.text) for line in gloss.lines]
                aspects[f"gloss of {gloss.name.text}"] = Aspect(lines, lines)
            yield Rule("labels", language, blocks[-1].span, aspects)

    def _rules_of(self, node: tree.Declaration) -> Iterator[Rule]:
        at = node.span
        match node:
            case tree.Header():
                pass
            case tree.Players():
                count = f"{node.fewest} to {node.most}" if node.fewest < node.most else str(node.most)
                yield Rule("players", "", at, {"": _words(count)})
            case tree.Option():
                chosen = self._settings.get(node.name.text)
                value = self._value(chosen.value, chosen.texts) if chosen else self._value(node.default)
                yield Rule("option", node.name.text, at, {"": value, "type": self._value(node.type)})
            case tree.Resources():
                yield from self._resources(node)
            case tree.Enum():
                yield Rule("enum", node.name.text, at, {"": _words(_names(node.names))})
            case tree.Storage():
                yield Rule(node.word, node.name.text, at, {"": self._value(node)})
            case tree.PlayerState():
                for part in node.parts:
                    yield Rule(f"player {part.word}", part.name.text, part.span, {"": self._value(part)})
            case tree.Kind():
                aspects = {"": self._value(node.shape)} if node.shape else {}
                aspects |= {"one board": _words("for each player")} if node.for_each_player else {}
                aspects |= {f"field {part.name.text}": self._value(part) for part in node.parts}
                yield Rule("board" if node.shape else "kind", node.name.text, at, aspects)
            case tree.Member():
                yield Rule(node.kind.text, node.name.text, at, self._member(node), (node.kind.text,))
            case tree.Link():
                for start, end, both_ways in zip(node.spaces, node.spaces[1:], node.both_ways, strict=False):
                    ends = [one_line(space, self._texts) for space in (start, end)]
                    yield Rule("link", " -- ".join(sorted(ends)) if both_ways else " -> ".join(ends), at, {})
            case tree.Thresholds():
                yield Rule("thresholds", node.name.text, at, dict(map(self._row, node.rows)))
            case tree.Define():
                aspects = {"": self._value(node.value), "parameters": self._parameters(node.parameters)}
                yield Rule("define", node.name.text, at, aspects)
            case tree.Routine():
                name = "" if node.name.text == node.word else node.name.text
                yield Rule(node.word, name, at, self._routine(node))
            case tree.Trigger():
                queues = tuple(f"{node.timing} {target.name.text}" for target in node.targets)
                name, title = _names(target.name for target in node.targets), node.title and quoted(node.title.text)
                yield Rule(node.timing, name, at, {"": self._whole(node)}, queues, title or "")
            case tree.Rank():
                keys = ", ".join(spelt_out(key, self._texts) for key in node.keys)
                yield Rule("rank by", "", at, {"": Aspect(meaning(node), [keys])})
            case tree.Strategy():
                yield Rule("strategy", node.name.text, at, {"": self._steps(node.lines)})
            case tree.Automa():
                yield Rule("automa", node.name.text, at, {"": _words(node.strategy.text)})
            case tree.Repetitions():
                yield Rule("repetitions", "", at, {"": self._value(node)})
            case tree.Teams():
                yield Rule("teams", "", at, {"": self._value(node.key) if node.key else _words("one team")})
            case tree.Invariant():
                yield Rule("invariant", quoted(node.title.text), at, {"": self._value(node.condition)})
            case tree.Looks():
                for look in node.looks:
                    hints = ", ".join(one_line(hint, self._texts) for hint in look.hints)
                    aspect = Aspect([meaning(hint) for hint in look.hints], [hints])
                    yield Rule("look", _names(look.subjects), look.span, {"": aspect})
            case tree.Family():
                pass  # its members follow it
            case tree.Labels() | tree.Include() | tree.Sheet() | tree.Broken() | tree.BaseEdit():
                pass  # `rules` gathers the labels, and checked rules have none of the others
            case _:
                assert_never(node)

    def _resources(self, node: tree.Resources) -> Iterator[Rule]:
        traits = [word for word, holds in (("private", node.private), ("signed", node.signed)) if holds]
        aspects = {"its traits": _words(" ".join(traits) or "plain", is_default=not traits)}
        if node.supply:
            aspects["supply"] = self._value(node.supply)
        if node.group:
            yield Rule("resource", node.group.text, node.span, {"": _words(_names(node.names)), **aspects})
        else:
            yield from (Rule("resource", name.text, node.span, dict(aspects)) for name in node.names)

    def _defaults_of(self, kind: tree.Kind) -> Iterator[tuple[str, Aspect]]:
        for part in kind.parts:
            value = part.default if isinstance(part, tree.Field) else part.value if part.word == "var" else None
            if value:
                yield part.name.text, Aspect(meaning(value), [one_line(value, self._texts)], is_default=True)

    def _member(self, node: tree.Member) -> dict[str, Aspect]:
        label = label_of(node) or node.name.text
        aspects = {"its label": _words(quoted(label), is_default=not node.label)}
        if node.copies:
            aspects["its times"] = _words(str(node.copies))
        aspects |= self._defaults.get(node.kind.text, {})
        reactions = [part for part in node.parts if isinstance(part, tree.Trigger)]
        for part in node.parts:
            if isinstance(part, tree.FieldValue):
                value = self._value(part.value)
            elif isinstance(part, tree.FieldBlock):
                names = [f"({_names(part.names)}):"] if part.names else []
                described = [quoted(text.text) for text in part.description]
                value = Aspect(meaning(part), [*names, *described, *self._steps(part.body).lines])
            else:
                continue
            if node.made_of:
                lines = [with_given_values(node, part, line) for line in value.lines]
                value = Aspect(meaning(as_if_written_out(node, part, self._rules.declared_at)), lines)
            # Writing out the default changes nothing, also beside a game whose kind lacks the field.
            if value != aspects.get(part.name.text):
                aspects[part.name.text] = value
        if reactions:
            lines = [line for reaction in reactions for line in self._whole(reaction).lines]
            aspects["its triggers"] = Aspect(
                [meaning(as_if_written_out(node, each, self._rules.declared_at)) for each in reactions], lines
            )
        return aspects

    def _row(self, row: tree.Row) -> tuple[str, Aspect]:
        low, high = one_line(row.low, self._texts), row.high and one_line(row.high, self._texts)
        bounds = f"{low}+" if high is None else low if high == low else f"{low} to {high}"
        return f"row {bounds}:", self._value(row.value) if row.value else self._steps(row.body or ())

    def _routine(self, node: tree.Routine) -> dict[str, Aspect]:
        aspects = {"parameters": self._parameters(node.parameters), "": self._steps(node.body)}
        if node.alongside:
            aspects["alongside"] = _words(node.alongside.text)
        return aspects

    def _label(self, label: tree.Label) -> tuple[str, Aspect]:
        key = label.key.text if isinstance(label.key, tree.Name) else quoted(label.key.text)
        return key, _words(", ".join(quoted(text.text) for text in (label.text, label.plural) if text))

    def _from_variants(self, declaration: tree.Declaration) -> dict[str, Aspect]:
        """What variants have done to a declaration that its own text does not show."""
        aspects = {}
        heads: dict[str, list[tree.Statement]] = defaultdict(list)
        earlier: list[tree.Node] = []
        for node in declaration.walk():
            if isinstance(node, tree.Routine) and node is declaration:
                heads["to its head"] += node.extra_head
            elif isinstance(node, tree.Routine):
                heads[f"to the head of {node.name.text}"] += node.extra_head
                is_kept = node.name.text not in self._rules.removed_actions
                aspects[f"action {node.name.text}"] = _words("offered" if is_kept else "removed", is_default=True)
            elif isinstance(node, tree.EarlierValue):
                earlier.append(node.value)
            elif isinstance(node, tree.EarlierSteps):
                earlier += node.body
            elif isinstance(node, tree.Thresholds) and node.original:
                earlier += node.original.rows
        if earlier:
            aspects["`original`"] = replace(self._steps(earlier), is_default=True)
        return aspects | {name: self._steps(lines) for name, lines in heads.items() if lines}

    def _parameters(self, parameters: Sequence[tree.Parameter]) -> Aspect:
        text = ", ".join(one_line(parameter, self._texts) for parameter in parameters)
        return Aspect([meaning(parameter) for parameter in parameters], [f"({text})"], is_default=not parameters)

    def _value(self, node: tree.Node, texts: Texts | None = None) -> Aspect:
        return Aspect(meaning(node), [spelt_out(node, texts or self._texts)])

    def _steps(self, nodes: Sequence[tree.Node]) -> Aspect:
        """One by one, since variants may have brought them from several files."""
        return Aspect([meaning(node) for node in nodes], [line for node in nodes for line in self._whole(node).lines])

    def _whole(self, node: tree.Node) -> Aspect:
        return Aspect(meaning(node), steps_spelt_out(node, self._texts))


def _description(node: tree.Declaration) -> dict[str, Aspect]:
    """A trigger's is among its lines."""
    texts = node.description if isinstance(node, tree.Routine | tree.Define | tree.Member | tree.Kind) else ()
    lines = [quoted(text.text) for text in texts]
    return {"its description": Aspect(lines, lines)} if lines else {}

"""Turn Lark's parse tree into our own nodes."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import lark
from lark import Token

from dsl import limits
from dsl.diagnostics import Code, fault
from dsl.source import Span
from dsl.syntax import script_tree as script
from dsl.syntax import tree
from dsl.syntax.lines import span_of
from dsl.syntax.texts import plain_text, text_with_values

Maker = Callable[..., Any]
"""Takes the span and the children of one grammar rule."""

_SHOWS_VALUES = {"asking", "description", "say", "require", "typed_parameter", "drawn_parameter"}
_LONGEST_NUMBER = 20
_AUDIENCES = ("others", "partners")
# The grammar gives None for these when they are left out.
_EMPTY_IF_ABSENT = {"arguments", "items", "names", "parameters", "spellings"}


class TreeBuilder:
    def __init__(self, file: str, parse_value: Callable[[str, Span], tree.Expr]) -> None:
        self._file = file
        self._parse_value = parse_value

    def build(self, root: lark.Tree[Token]) -> Any:
        """Works from the leaves up without recursion, so that depth is measured before it can hurt."""
        built: dict[int, tuple[Any, int]] = {}
        for branch in root.iter_subtrees():
            rule, meta = str(branch.data), branch.meta
            span = Span(self._file)
            if not meta.empty:
                span = Span(self._file, meta.line, meta.column, meta.end_line, meta.end_column)
            children, depth = [], 0
            for child in branch.children:
                if isinstance(child, lark.Tree):
                    value, below = built[id(child)]
                    children.append(value)
                    depth = max(depth, below)
                else:
                    children.append(child and self._leaf(child, rule))
            node = MAKERS[rule](span, *children)
            if isinstance(node, tree.Expr):
                depth += not isinstance(node, tree.Name | tree.Number)
            if depth > limits.NESTING:
                message = f"this expression is nested deeper than the limit of {limits.NESTING}"
                raise fault(span, Code.LIMIT, message, "name its parts with `let` or `define`")
            built[id(branch)] = (node, depth)
        return built[id(root)][0]

    def _leaf(self, token: Token, rule: str) -> object:
        span = span_of(token, self._file)
        if token.type == "NAME":
            return tree.Name(span=span, text=str(token))
        if token.type == "NUMBER":
            if len(token) > _LONGEST_NUMBER:
                raise fault(
                    span,
                    Code.BAD_CONSTANT,
                    "this number is too large",
                    "numbers have up to 10 digits, and seeds up to 20",
                )
            return int(token)
        if token.type == "STRING":
            if rule in _SHOWS_VALUES:
                return text_with_values(token, span, self._parse_value)
            return plain_text(token, span)
        return str(token)


def _node(node: type[tree.Node], fields: str = "", **fixed: object) -> Maker:
    """For a rule whose children are the named `fields` of a node, or else its fields in order."""
    names = fields.split() or list(node.defaults)[1:]

    def make(span: Span, *children: object) -> tree.Node:
        given = zip(names, children, strict=False)
        return node(span=span, **fixed, **{n: c or () if n in _EMPTY_IF_ABSENT else c for n, c in given})

    return make


class _Body(NamedTuple):
    description: tuple[tree.Text, ...]
    lines: tuple[Any, ...]


def _body(_: Span, *parts: Any) -> _Body:
    """A block's first part is its description, or None. A body on one line has neither."""
    if parts and not isinstance(parts[0], tree.Node):
        return _Body(parts[0] or (), parts[1:])
    return _Body((), parts)


def _described(maker: Maker) -> Maker:
    """For a rule that ends in a `_Body`."""

    def make(span: Span, *children: Any) -> Any:
        *heading, body = children
        node = maker(span, *heading, body.lines)
        return node.updated({"description": body.description}) if body.description else node

    return make


# Expressions


def _chain(span: Span, *parts: Any) -> tree.Expr:
    return tree.Chain(span=span, operands=parts[::2], operators=parts[1::2])


def _connected(word: Any, span: Span, *operands: tree.Expr) -> tree.Expr:
    return tree.Chain(span=span, operands=operands, operators=(word,) * (len(operands) - 1))


def _minus(span: Span, operand: tree.Expr) -> tree.Expr:
    if isinstance(operand, tree.Number):
        return tree.Number(span=span, value=-operand.value)
    return tree.Unary(span=span, operator="-", operand=operand)


def _interval(span: Span, low: tree.Expr, high: tree.Expr) -> tree.Expr:
    """`1 to 3 of cube` binds like an amount, which shows only once `of` has been read."""
    *before, smallest = _terms(low)
    mix, *after = _terms(high)
    if not isinstance(mix, tree.Mix):
        return tree.Interval(span=span, low=low, high=high)
    size = tree.Interval(span=smallest.span.through(mix.size.span), low=smallest, high=mix.size)
    mix = tree.Mix(span=smallest.span.through(mix.span), size=size, source=mix.source)
    if not before and not after:
        return mix
    return _chain(span, *before, mix, *after)


def _generator(span: Span, element: tree.Expr, *clauses: tree.Clause) -> tree.Expr:
    if len(clauses) > limits.NESTING:
        raise fault(span, Code.LIMIT, f"this expression is nested deeper than the limit of {limits.NESTING}")
    return tree.Generator(span=span, element=element, clauses=clauses)


def _terms(value: tree.Expr) -> list[Any]:
    """The operands of a sum, with the operators between them."""
    if not isinstance(value, tree.Chain) or value.operators[0] not in "+-":
        return [value]
    rest = zip(value.operators, value.operands[1:], strict=True)
    return [value.operands[0], *(part for pair in rest for part in pair)]


# Statements


def _gain(span: Span, value: tree.Expr) -> tree.Statement:
    if isinstance(value, tree.Chain) and value.operators[0] == "or":
        return tree.Gain(span=span, choices=value.operands)
    return tree.Gain(span=span, choices=(value,))


def _payment(node: type[tree.Lose | tree.Pay], span: Span, value: tree.Expr) -> tree.Statement:
    bundle, receiver = _split_receiver(value)
    return node(span=span, bundle=bundle, receiver=receiver)


def _split_receiver(value: tree.Expr) -> tuple[tree.Expr, tree.Expr | None]:
    """The grammar reads `B to P` as an interval."""
    if isinstance(value, tree.Interval):
        return value.low, value.high
    if isinstance(value, tree.Conditional):
        otherwise, receiver = _split_receiver(value.otherwise)
        return value.updated({"otherwise": otherwise}), receiver
    return value, None


def _choose(span: Span, manner: str | None, offers: Any, question: Any, otherwise: Any) -> tree.Statement:
    return tree.Choose(span=span, offers=offers, question=question, otherwise=otherwise, **_manner(manner))


def _pick(span: Span, manner: str | None, *parts: Any) -> tree.Statement:
    name, source, where, at_random, question, otherwise = parts
    fields = {"name": name, "source": source, "where": where, "question": question, "otherwise": otherwise}
    return tree.Pick(span=span, at_random=bool(at_random), **fields, **_manner(manner))


def _manner(words: str | None) -> dict[str, Any]:
    return {"may": "may" in (words or ""), "secretly": "secretly" in (words or "")}


# Declarations


def _players(span: Span, fewest: int, most: int | None) -> tree.Node:
    return tree.Players(span=span, fewest=fewest, most=fewest if most is None else most)


def _resources(span: Span, traits: str | None, group: Any, names: Any, supply: Any) -> tree.Node:
    private, signed = "private" in (traits or ""), "signed" in (traits or "")
    return tree.Resources(span=span, group=group, names=names, private=private, signed=signed, supply=supply)


def _storage(word: Any, span: Span, secrecy: Any, name: tree.Name, indexes: Any, *parts: Any) -> tree.Node:
    type, value, audience = parts
    if audience and audience.text not in _AUDIENCES:
        hint = "write `seen by others` or `seen by partners`; a `private` one is seen by its owner alone"
        raise fault(audience.span, Code.SYNTAX, f"`seen by` cannot take `{audience.text}`", hint)
    if audience and secrecy:
        message = f"`{secrecy}` and `seen by` both say who sees `{name.text}`"
        raise fault(audience.span, Code.SYNTAX, message, f"leave out `{secrecy}`")
    secrecy = audience.text if audience else secrecy or "public"
    return tree.Storage(span=span, word=word, secrecy=secrecy, name=name, indexes=indexes or (), type=type, value=value)


def _player_state(span: Span, parts: tuple[tree.Storage | tree.Kind, ...]) -> tree.Node:
    boards = tuple(part.updated({"for_each_player": True}) for part in parts if isinstance(part, tree.Kind))
    return tree.PlayerState(span=span, parts=tuple(p for p in parts if isinstance(p, tree.Storage)), boards=boards)


def _labels(span: Span, language: tree.Name, lines: tuple[tree.Node, ...]) -> tree.Node:
    labels = tuple(line for line in lines if isinstance(line, tree.Label))
    glosses = tuple(line for line in lines if isinstance(line, tree.Gloss))
    return tree.Labels(span=span, language=language, labels=labels, glosses=glosses)


def _remove_instead(span: Span, name: tree.Name, title: tree.Text | None) -> tree.Node:
    return tree.Remove(span=span, word=tree.Name(span=span, text="instead"), name=name, title=title)


def _link(span: Span, *parts: Any) -> tree.Node:
    return tree.Link(span=span, spaces=parts[::2], both_ways=tuple(arrow != "->" for arrow in parts[1::2]))


def _link_name(ends: tuple[tree.Name, tree.Name]) -> tree.Name:
    return tree.Name(span=ends[0].span.through(ends[1].span), text="_".join(end.text for end in ends))


def _link_member(
    span: Span, kind: tree.Name, ends: Any, label: Any, copies: Any, placing: Any, parts: Any
) -> tree.Node:
    """`route a -- b` is short for a member `a_b` that sets both ends."""
    own = [
        tree.FieldValue(span=end.span, name=tree.Name(span=end.span, text=field), value=end)
        for field, end in zip(tree.LINK_ENDS, ends, strict=True)
    ]
    fields = {"label": label, "copies": copies, "placing": placing, "parts": (*own, *parts)}
    return tree.Member(span=span, kind=kind, name=_link_name(ends), **fields)


def _row_range(span: Span, low: tree.Expr, *rest: Any) -> dict[str, Any]:
    return {"low": low, "high": low if not rest else rest[1] if rest[0] == "to" else None}


def _stage(span: Span, word: Any, body: tree.Block) -> tree.Node:
    at = Span(span.file, span.line, span.column, span.line, span.column + len(word))
    return tree.Routine(span=span, word=word, name=tree.Name(span=at, text=word), body=body)


# Playthroughs


def _set_players(span: Span, seats: int | tuple[tree.Name, ...]) -> tree.Node:
    if isinstance(seats, int):
        return script.SetPlayers(span=span, count=seats, names=())
    return script.SetPlayers(span=span, count=len(seats), names=seats)


def _expect(span: Span, value: tree.Expr) -> tree.Node:
    match value:
        case tree.Interval(low=player, high=tree.Name(text="move")):
            return script.ExpectToMove(span=span, player=player)
    return script.Expect(span=span, condition=value)


_SEQUENCES = "arguments block description indexes items link_ends names otherwise references spellings suite targets"
_WORDS = "additive arrow assign_operator comparator manner multiplicative resource_trait secrecy stage_word timing"
_FIRST_CHILD = "asking expression lone_move name parameter_names seen_by"

MAKERS: dict[str, Maker] = {
    **dict.fromkeys(_SEQUENCES.split(), lambda _, *children: children),
    **dict.fromkeys(_WORDS.split(), lambda _, *words: " ".join(words)),
    **dict.fromkeys(_FIRST_CHILD.split(), lambda _, child: child),
    "act_as": _node(tree.As),
    "action": _described(_node(tree.Routine, "name parameters alongside body", word="action")),
    "action_in_place": _described(_node(tree.Routine, "name parameters body", word="action")),
    "all_at_once": _node(tree.AllAtOnce),
    "allow": _node(script.Allow),
    "assign": _node(tree.Assign),
    "at_random": lambda _: True,
    "attribute": _node(tree.Attribute),
    "automa": _node(tree.Automa),
    "autoplay": _node(script.Autoplay),
    "board": _described(_node(tree.Kind)),
    "body": _body,
    "branch": _node(tree.Branch),
    "break_loop": _node(tree.Break),
    "call": _node(tree.Call),
    "call_on_generator": lambda span, callee, each: tree.Call(span=span, callee=callee, arguments=(each,)),
    "carried_file": _node(script.CarriedFile),
    "change": _node(tree.Change),
    "change_group": _node(tree.ChangeGroup),
    "change_option": _node(tree.ChangeOption),
    "choose": _choose,
    "choose_in_place": lambda span, manner, question, offers, other: _choose(span, manner, offers, question, other),
    "clause": _node(tree.Clause),
    "clear": _node(tree.Clear),
    "compare": _node(tree.Compare),
    "conditional": _node(tree.Conditional),
    "conjunction": partial(_connected, "and"),
    "define": _node(tree.Define),
    "described_define": _node(tree.Define, "name parameters description value"),
    "disjunction": partial(_connected, "or"),
    "do": _node(tree.Do),
    "draw": _node(tree.Draw),
    "draw_from_bottom": _node(tree.Draw, from_bottom=True),
    "drawn_parameter": _node(tree.Parameter, "name source where reason"),
    "each_player": _node(tree.EachPlayer),
    "effect_row": lambda span, bounds, body: tree.Row(span=span, body=body, value=None, **bounds),
    "end_game": _node(tree.EndGame),
    "end_game_for_all": _node(tree.EndGame, "verdict", winner=None),
    "enum": _node(tree.Enum),
    "expect": _expect,
    "expect_moves": _node(script.ExpectMoves),
    "expect_over": _node(script.ExpectOver),
    "expect_verdict": _node(script.ExpectVerdict),
    "expect_winner": lambda span, player: script.ExpectWinners(span=span, players=(player,)),
    "expect_winners": _node(script.ExpectWinners),
    "family": _described(_node(tree.Family)),
    "family_clause": _node(tree.Clause, "name source", where=None),
    "family_clauses": lambda _, *clauses: clauses,
    "field": _node(tree.Field),
    "field_block": _described(_node(tree.FieldBlock)),
    "field_value": _node(tree.FieldValue),
    "for_each": _node(tree.ForEach),
    "gain": _gain,
    "generator": _generator,
    "given": _node(script.Given),
    "given_position": _node(script.GivenPosition),
    "gloss": _node(tree.Gloss),
    "growing_shape": lambda span, word, *parts: tree.Shape(span=span, word=word, sizes=parts[-1:], grows=True),
    "header": _node(tree.Header),
    "hint": lambda span, name, *values: tree.Hint(span=span, name=name, values=values),
    "if_chain": lambda span, *parts: tree.If(span=span, branches=parts[:-1], otherwise=parts[-1]),
    "include": _node(tree.Include),
    "index": _node(tree.Index),
    "interval": _interval,
    "invariant": _node(tree.Invariant),
    "kind": _described(_node(tree.Kind, "name parts", shape=None)),
    "label": _node(tree.Label),
    "labels": _labels,
    "let": _node(tree.Let),
    "link": _link,
    "link_member": _described(_link_member),
    "list": _node(tree.ListOf),
    "look": lambda span, subjects, *hints: tree.Look(span=span, subjects=subjects, hints=hints),
    "look_at": _node(tree.LookAt),
    "looks": _node(tree.Looks),
    "lose": partial(_payment, tree.Lose),
    "member": _described(_node(tree.Member)),
    "minus": _minus,
    "mix": _node(tree.Mix),
    "move": _node(script.Move),
    "move_step": _node(script.Play),
    "negate": _node(tree.Unary, "operand", operator="not"),
    "never": _node(tree.Preference, "targets where", word="never"),
    "nothing": _node(tree.Nothing),
    "number": _node(tree.Number),
    "offers": lambda _, *lines: tuple(o for line in lines for o in (line if isinstance(line, tuple) else (line,))),
    "option": _node(tree.Option),
    "parameters": lambda _, *parameters: tuple(filter(None, parameters)),
    "pair": _node(tree.PairOf),
    "pay": partial(_payment, tree.Pay),
    "phase": _described(_node(tree.Routine, "name body", word="phase")),
    "pick": _pick,
    "picture": lambda span, *rows: tree.Picture(span=span, rows=rows),
    "placing": _node(tree.Placing),
    "player_state": _player_state,
    "players": _players,
    "players_from": _node(tree.PlayersFrom),
    "position": _node(script.Position),
    "prefer": _node(tree.Preference, "targets where key", word="prefer"),
    "procedure": _described(_node(tree.Routine, "name parameters body", word="procedure")),
    "product": _chain,
    "places": _chain,
    "put": _node(tree.Put),
    "put_on_top": _node(tree.Put, on_top=True),
    "put_under": _node(tree.Put, under=True),
    "quantity": _node(tree.Quantity),
    "rank": _node(tree.Rank),
    "refuse": _node(script.Refuse),
    "remove": _node(tree.Remove),
    "remove_instead": _remove_instead,
    "remove_link": _node(tree.RemoveLink),
    "remove_link_member": lambda span, kind, ends: tree.Remove(span=span, word=kind, name=_link_name(ends), title=None),
    "repeat_times": _node(tree.RepeatTimes),
    "repeat_until": _node(tree.RepeatUntil),
    "repetitions": _node(tree.Repetitions),
    "replace": _node(tree.Replace),
    "require": _node(tree.Require),
    "resources": _resources,
    "row_range": _row_range,
    "say": _node(tree.Say),
    "shuffle": _node(tree.Shuffle),
    "shuffle_under": _node(tree.Shuffle, under=True),
    "scenario": _node(script.Scenario),
    "set_assuming": _node(script.SetAssuming),
    "set_fingerprint": lambda span, digest: script.SetFingerprint(span=span, digest=digest.text),
    "set_format": _node(script.SetFormat),
    "set_game": _node(script.SetGame),
    "set_manual_chance": _node(script.SetManualChance),
    "set_option": _node(script.SetOption),
    "set_players": _set_players,
    "set_seed": _node(script.SetSeed),
    "shape": lambda span, word, *parts: tree.Shape(span=span, word=word, sizes=parts[::2]),
    "shape_of": lambda span, word, _, board: tree.Shape(span=span, word=word, sizes=(), of=board),
    "sheet": _node(tree.Sheet),
    "stage": _described(_stage),
    "start_at": _node(script.StartAt),
    "steps": _body,
    "stop": _node(tree.Stop),
    "stop_after": _node(script.StopAfter),
    "strategy": _node(tree.Strategy),
    "sum": _chain,
    "take_out": _node(tree.TakeOut),
    "take_turns": _node(tree.TakeTurns),
    "take_turns_among": _node(tree.TakeTurns, among=True),
    "target": _node(tree.Target),
    "teams": _node(tree.Teams),
    "thresholds": _node(tree.Thresholds),
    "transfer": _node(tree.Transfer),
    "trigger": _described(_node(tree.Trigger)),
    "type": lambda span, written, mark: tree.Type(span=span, written=written, optional=bool(mark)),
    "typed_parameter": _node(tree.Parameter, "name type where reason"),
    "value_row": lambda span, bounds, value: tree.Row(span=span, body=None, value=value, **bounds),
    "var": partial(_storage, "var"),
    "variant": _node(tree.Header),
    "verdict": lambda _, word: word,
    "zone": partial(_storage, "zone"),
}
"""By the name of each rule of grammar.lark."""

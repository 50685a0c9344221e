"""Turn Lark's parse tree into our own nodes. Each method is named after its grammar rule."""

from collections.abc import Callable
from typing import Any

import lark
from lark import Token

from dsl import limits
from dsl.diagnostics import Code, fault
from dsl.source import Span
from dsl.syntax import script_tree as script
from dsl.syntax import tree
from dsl.syntax.lines import span_of
from dsl.syntax.texts import plain_text, text_with_values

# Rules whose children are, in order, the fields of a node.
_DIRECT: dict[str, type[tree.Node]] = {
    "all_at_once": tree.AllAtOnce,
    "allow": script.Allow,
    "assign": tree.Assign,
    "act_as": tree.As,
    "attribute": tree.Attribute,
    "autoplay": script.Autoplay,
    "branch": tree.Branch,
    "break_loop": tree.Break,
    "change": tree.Change,
    "change_group": tree.ChangeGroup,
    "change_option": tree.ChangeOption,
    "clause": tree.Clause,
    "clear": tree.Clear,
    "compare": tree.Compare,
    "conditional": tree.Conditional,
    "do": tree.Do,
    "draw": tree.Draw,
    "each_player": tree.EachPlayer,
    "end_game": tree.EndGame,
    "enum": tree.Enum,
    "expect_moves": script.ExpectMoves,
    "expect_over": script.ExpectOver,
    "expect_winners": script.ExpectWinners,
    "field_value": tree.FieldValue,
    "for_each": tree.ForEach,
    "given": script.Given,
    "given_position": script.GivenPosition,
    "gloss": tree.Gloss,
    "header": tree.Header,
    "include": tree.Include,
    "index": tree.Index,
    "invariant": tree.Invariant,
    "label": tree.Label,
    "let": tree.Let,
    "looks": tree.Looks,
    "move_step": script.Play,
    "nothing": tree.Nothing,
    "option": tree.Option,
    "player_state": tree.PlayerState,
    "players_from": tree.PlayersFrom,
    "position": script.Position,
    "put": tree.Put,
    "quantity": tree.Quantity,
    "mix": tree.Mix,
    "rank": tree.Rank,
    "refuse": script.Refuse,
    "remove": tree.Remove,
    "remove_link": tree.RemoveLink,
    "repeat_times": tree.RepeatTimes,
    "repeat_until": tree.RepeatUntil,
    "replace": tree.Replace,
    "require": tree.Require,
    "say": tree.Say,
    "scenario": script.Scenario,
    "set_game": script.SetGame,
    "set_manual_chance": script.SetManualChance,
    "set_option": script.SetOption,
    "sheet": tree.Sheet,
    "start_at": script.StartAt,
    "stop": tree.Stop,
    "stop_after": script.StopAfter,
    "take_out": tree.TakeOut,
    "take_turns": tree.TakeTurns,
    "thresholds": tree.Thresholds,
    "transfer": tree.Transfer,
    "trigger": tree.Trigger,
    "variant": tree.Header,
}
_SEQUENCES = {"arguments", "block", "indexes", "items", "names", "no_body", "otherwise", "references"}
_SEQUENCES |= {"suite", "targets"}
_WORDS = {"additive", "arrow", "assign_operator", "at_random", "comparator", "manner", "multiplicative"}
_WORDS |= {"resource_trait", "secrecy", "stage_word", "timing"}
_FIRST_CHILD = {"expression", "lone_move", "name", "parameter_names"}
_SHOWS_VALUES = {"say", "require", "typed_parameter", "drawn_parameter"}
_LONGEST_NUMBER = 20


class Builder:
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
            node = self._node(rule, span, children)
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

    def _node(self, rule: str, span: Span, children: list[Any]) -> Any:
        if node := _DIRECT.get(rule):
            return node(span=span, **dict(zip(list(node.model_fields)[1:], children, strict=False)))
        if rule in _SEQUENCES:
            return tuple(children)
        if rule in _WORDS:
            return " ".join(children) or rule
        if rule in _FIRST_CHILD:
            return children[0]
        return getattr(self, f"_{rule}")(span, *children)

    # Expressions

    def _number(self, span: Span, value: int) -> tree.Expr:
        return tree.Number(span=span, value=value)

    def _minus(self, span: Span, operand: tree.Expr) -> tree.Expr:
        if isinstance(operand, tree.Number):
            return tree.Number(span=span, value=-operand.value)
        return tree.Unary(span=span, operator="-", operand=operand)

    def _negate(self, span: Span, operand: tree.Expr) -> tree.Expr:
        return tree.Unary(span=span, operator="not", operand=operand)

    def _disjunction(self, span: Span, *operands: tree.Expr) -> tree.Expr:
        return tree.Chain(span=span, operands=operands, operators=("or",) * (len(operands) - 1))

    def _conjunction(self, span: Span, *operands: tree.Expr) -> tree.Expr:
        return tree.Chain(span=span, operands=operands, operators=("and",) * (len(operands) - 1))

    def _sum(self, span: Span, *parts: Any) -> tree.Expr:
        return tree.Chain(span=span, operands=parts[::2], operators=parts[1::2])

    _product = _sum

    def _interval(self, span: Span, low: tree.Expr, high: tree.Expr) -> tree.Expr:
        """`1 to 3 of cube` binds like an amount, which shows only once `of` has been read."""
        *before, smallest = _terms(low)
        mix, *after = _terms(high)
        if not isinstance(mix, tree.Mix):
            return tree.Interval(span=span, low=low, high=high)
        size = tree.Interval(span=smallest.span.through(mix.size.span), low=smallest, high=mix.size)
        mix = tree.Mix(span=smallest.span.through(mix.span), size=size, source=mix.source)
        if not before and not after:
            return mix
        return self._sum(span, *before, mix, *after)

    def _call(self, span: Span, callee: tree.Expr, arguments: tuple[tree.Expr, ...] | None) -> tree.Expr:
        return tree.Call(span=span, callee=callee, arguments=arguments or ())

    def _call_on_generator(self, span: Span, callee: tree.Expr, generator: tree.Expr) -> tree.Expr:
        return tree.Call(span=span, callee=callee, arguments=(generator,))

    def _list(self, span: Span, items: tuple[tree.Expr, ...] | None) -> tree.Expr:
        return tree.ListOf(span=span, items=items or ())

    def _generator(self, span: Span, element: tree.Expr, *clauses: tree.Clause) -> tree.Expr:
        if len(clauses) > limits.NESTING:
            raise fault(span, Code.LIMIT, f"this expression is nested deeper than the limit of {limits.NESTING}")
        return tree.Generator(span=span, element=element, clauses=clauses)

    def _type(self, span: Span, written: tree.Expr, optional: str | None) -> tree.Type:
        return tree.Type(span=span, written=written, optional=bool(optional))

    def _parameters(self, span: Span, *parameters: tree.Parameter | None) -> tuple[tree.Parameter, ...]:
        return tuple(parameter for parameter in parameters if parameter)

    def _typed_parameter(self, span: Span, name: tree.Name, type: tree.Type, where: Any, reason: Any) -> tree.Node:
        return tree.Parameter(span=span, name=name, type=type, where=where, reason=reason)

    def _drawn_parameter(self, span: Span, name: tree.Name, source: tree.Expr, where: Any, reason: Any) -> tree.Node:
        return tree.Parameter(span=span, name=name, source=source, where=where, reason=reason)

    # Statements

    def _gain(self, span: Span, value: tree.Expr) -> tree.Statement:
        if isinstance(value, tree.Chain) and value.operators[0] == "or":
            return tree.Gain(span=span, choices=value.operands)
        return tree.Gain(span=span, choices=(value,))

    def _lose(self, span: Span, value: tree.Expr) -> tree.Statement:
        bundle, receiver = _split_receiver(value)
        return tree.Lose(span=span, bundle=bundle, receiver=receiver)

    def _pay(self, span: Span, value: tree.Expr) -> tree.Statement:
        bundle, receiver = _split_receiver(value)
        return tree.Pay(span=span, bundle=bundle, receiver=receiver)

    def _put_on_top(self, span: Span, item: tree.Expr, zone: tree.Expr) -> tree.Statement:
        return tree.Put(span=span, item=item, zone=zone, on_top=True)

    def _choose(self, span: Span, manner: str | None, offers: Any, otherwise: Any) -> tree.Statement:
        return tree.Choose(span=span, offers=offers, otherwise=otherwise, **_manner(manner))

    _choose_in_place = _choose

    def _offers(self, span: Span, *lines: Any) -> tuple[tree.Node, ...]:
        return tuple(offer for line in lines for offer in (line if isinstance(line, tuple) else (line,)))

    def _action_in_place(self, span: Span, name: tree.Name, parameters: Any, body: tree.Block) -> tree.Node:
        return self._action(span, name, parameters, None, body)

    def _pick(self, span: Span, manner: str | None, *parts: Any) -> tree.Statement:
        name, source, where, at_random, otherwise = parts
        fields = {"name": name, "source": source, "where": where, "otherwise": otherwise}
        return tree.Pick(span=span, at_random=bool(at_random), **fields, **_manner(manner))

    def _if_chain(self, span: Span, *parts: Any) -> tree.Statement:
        return tree.If(span=span, branches=parts[:-1], otherwise=parts[-1])

    # Declarations

    def _players(self, span: Span, fewest: int, most: int | None) -> tree.Node:
        return tree.Players(span=span, fewest=fewest, most=fewest if most is None else most)

    def _resources(self, span: Span, traits: str | None, group: Any, names: Any, supply: Any) -> tree.Node:
        private, signed = "private" in (traits or ""), "signed" in (traits or "")
        return tree.Resources(span=span, group=group, names=names, private=private, signed=signed, supply=supply)

    def _var(self, span: Span, *parts: Any) -> tree.Node:
        return _storage(span, "var", *parts)

    def _zone(self, span: Span, *parts: Any) -> tree.Node:
        return _storage(span, "zone", *parts)

    def _kind(self, span: Span, name: tree.Name, parts: Any) -> tree.Node:
        return tree.Kind(span=span, name=name, shape=None, parts=parts)

    def _board(self, span: Span, name: tree.Name, shape: tree.Shape, parts: Any) -> tree.Node:
        return tree.Kind(span=span, name=name, shape=shape, parts=parts)

    def _shape(self, span: Span, word: Any, *parts: Any) -> tree.Node:
        return tree.Shape(span=span, word=word, sizes=parts[::2])

    def _field(self, span: Span, name: tree.Name, parameters: Any, type: tree.Type, default: Any) -> tree.Node:
        return tree.Field(span=span, name=name, parameters=parameters or (), type=type, default=default)

    def _member(self, span: Span, *parts: Any) -> tree.Node:
        names = ("kind", "name", "label", "copies", "placing", "parts")
        return tree.Member(span=span, **dict(zip(names, parts, strict=True)))

    def _labels(self, span: Span, language: tree.Name, lines: tuple[tree.Node, ...]) -> tree.Node:
        labels = tuple(line for line in lines if isinstance(line, tree.Label))
        glosses = tuple(line for line in lines if isinstance(line, tree.Gloss))
        return tree.Labels(span=span, language=language, labels=labels, glosses=glosses)

    def _remove_instead(self, span: Span, name: tree.Name, title: tree.Text | None) -> tree.Node:
        return tree.Remove(span=span, word=tree.Name(span=span, text="instead"), name=name, title=title)

    def _placing(self, span: Span, side: Any, neighbour: tree.Name) -> tree.Node:
        return tree.Placing(span=span, side=side, neighbour=neighbour)

    def _field_block(self, span: Span, name: tree.Name, names: Any, body: tree.Block) -> tree.Node:
        return tree.FieldBlock(span=span, name=name, names=names or (), body=body)

    def _link(self, span: Span, *parts: Any) -> tree.Node:
        return tree.Link(span=span, spaces=parts[::2], both_ways=tuple(arrow != "->" for arrow in parts[1::2]))

    def _row_range(self, span: Span, low: tree.Expr, *rest: Any) -> dict[str, Any]:
        return {"low": low, "high": low if not rest else rest[1] if rest[0] == "to" else None}

    def _effect_row(self, span: Span, bounds: dict[str, Any], body: tree.Block) -> tree.Node:
        return tree.Row(span=span, body=body, value=None, **bounds)

    def _value_row(self, span: Span, bounds: dict[str, Any], value: tree.Expr) -> tree.Node:
        return tree.Row(span=span, body=None, value=value, **bounds)

    def _define(self, span: Span, name: tree.Name, parameters: Any, value: tree.Expr) -> tree.Node:
        return tree.Define(span=span, name=name, parameters=parameters or (), value=value)

    def _procedure(self, span: Span, name: tree.Name, parameters: Any, body: tree.Block) -> tree.Node:
        return tree.Routine(span=span, word="procedure", name=name, parameters=parameters or (), body=body)

    def _phase(self, span: Span, name: tree.Name, body: tree.Block) -> tree.Node:
        return tree.Routine(span=span, word="phase", name=name, body=body)

    def _action(self, span: Span, name: tree.Name, parameters: Any, alongside: Any, body: tree.Block) -> tree.Node:
        fields = {"name": name, "parameters": parameters or (), "alongside": alongside}
        return tree.Routine(span=span, word="action", body=body, **fields)

    def _stage(self, span: Span, word: Any, body: tree.Block) -> tree.Node:
        at = Span(span.file, span.line, span.column, span.line, span.column + len(word))
        return tree.Routine(span=span, word=word, name=tree.Name(span=at, text=word), body=body)

    def _look(self, span: Span, subjects: Any, *hints: tree.Hint) -> tree.Node:
        return tree.Look(span=span, subjects=subjects, hints=hints)

    def _hint(self, span: Span, name: tree.Name, *values: Any) -> tree.Node:
        return tree.Hint(span=span, name=name, values=values)

    def _target(self, span: Span, name: tree.Name, names: Any) -> tree.Node:
        return tree.Target(span=span, name=name, names=names or ())

    # Playthroughs

    def _move(self, span: Span, name: tree.Name, arguments: Any) -> tree.Node:
        return script.Move(span=span, name=name, arguments=arguments or ())

    def _set_format(self, span: Span, version: int) -> tree.Node:
        return script.SetFormat(span=span, version=version)

    def _set_fingerprint(self, span: Span, digest: tree.Text) -> tree.Node:
        return script.SetFingerprint(span=span, digest=digest.text)

    def _carried_file(self, span: Span, name: tree.Text) -> tree.Node:
        return script.CarriedFile(span=span, name=name)

    def _set_seed(self, span: Span, seed: int) -> tree.Node:
        return script.SetSeed(span=span, seed=seed)

    def _set_players(self, span: Span, seats: int | tuple[tree.Name, ...]) -> tree.Node:
        if isinstance(seats, int):
            return script.SetPlayers(span=span, count=seats, names=())
        return script.SetPlayers(span=span, count=len(seats), names=seats)

    def _expect_winner(self, span: Span, player: tree.Expr) -> tree.Node:
        return script.ExpectWinners(span=span, players=(player,))

    def _expect(self, span: Span, value: tree.Expr) -> tree.Node:
        match value:
            case tree.Interval(low=player, high=tree.Name(text="move")):
                return script.ExpectToMove(span=span, player=player)
        return script.Expect(span=span, condition=value)


def _terms(value: tree.Expr) -> list[Any]:
    """The operands of a sum, with the operators between them."""
    if not isinstance(value, tree.Chain) or value.operators[0] not in "+-":
        return [value]
    rest = zip(value.operators, value.operands[1:], strict=True)
    return [value.operands[0], *(part for pair in rest for part in pair)]


def _split_receiver(value: tree.Expr) -> tuple[tree.Expr, tree.Expr | None]:
    """The grammar reads `B to P` as an interval."""
    if isinstance(value, tree.Interval):
        return value.low, value.high
    if isinstance(value, tree.Conditional):
        otherwise, receiver = _split_receiver(value.otherwise)
        return value.model_copy(update={"otherwise": otherwise}), receiver
    return value, None


def _manner(words: str | None) -> dict[str, Any]:
    return {"may": "may" in (words or ""), "secretly": "secretly" in (words or "")}


def _storage(span: Span, word: Any, secrecy: Any, name: tree.Name, indexes: Any, type: Any, value: Any) -> tree.Node:
    fields = {"secrecy": secrecy or "public", "indexes": indexes or (), "type": type, "value": value}
    return tree.Storage(span=span, word=word, name=name, **fields)

"""Lower the places where the game waits: choices, and the pauses that playthroughs ask for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from dsl import limits, model
from dsl.diagnostics import Code
from dsl.operations import StateOp
from interpreter import layout
from interpreter.codebook import Event, EventKind, Fault, Offer, PointKind, Site, SiteKind, Written
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering import heads
from interpreter.lowering.arguments import as_words, from_words, move_types
from interpreter.lowering.env import Env
from interpreter.lowering.strategies import Candidates, offer_for_automa
from interpreter.lowering.values import EMPTY, Value, as_choices, parts

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer


def choose(lower: Lowerer, node: model.Choose, env: Env) -> None:
    seat = lower.kept(node.player, env) if node.player else x.ZERO
    _ask(
        lower,
        node,
        seat,
        env,
        False,
        partial(_take, lower, node, env),
        partial(_otherwise, lower, node, seat, env),
    )


def _ask(
    lower: Lowerer,
    node: model.Choose,
    seat: x.Expr,
    env: Env,
    is_sealed: bool,
    take: Callable[[model.Routine, Sequence[x.Expr]], None],
    otherwise: Callable[[], None],
) -> None:
    code = lower.code
    site = lower.codebook.site(node.span, SiteKind.CHOICE if node.player else SiteKind.CHANCE, node.secret or is_sealed)
    site.step, site.is_sealed = node, is_sealed
    site.question = partial(_question, lower, node.question, site, env) if node.question else None
    offered: dict[model.Routine, list[x.Variable]] = {}
    is_automa, noted = x.compare(">", seat, lower.binding.people), Candidates(lower, node.span)

    def found(move: list[x.Expr]) -> None:
        """An automa's moves are only noted at first, for its strategy to narrow."""
        code.when(is_automa, partial(noted.add, move), lambda: code.emit(ir.Offer(move)))

    if lower.rules.automas and node.player:
        code.store(lower.layout.automa, x.choice(is_automa, seat, 0))
    with code.aside() as trying:
        if is_automa.high:
            noted.clear()
        listing = heads.Listing(lower, node.span, keeps_repeats=not node.player)
        for action in node.actions:
            offer = lower.codebook.offer(site, action.name, move_types(lower, action))
            offer.action, offer.explanation = action, partial(_explanation, lower, action, site, env)
            offer.choices = partial(_choices, lower, action, site, env)
            listing.each_legal(action, env, partial(_offer, lower, offer, offered, found))
        code.when(is_automa, partial(offer_for_automa, lower, noted, [site.offers[a.name] for a in offered], seat))
    site.secret |= any(_tells_a_private_gain(lower, action, amounts) for action, amounts in offered.items())
    site.merges_equal_moves = listing.may_repeat and bool(node.player)
    cases = [
        ir.Case(site.offers[action.name].number, arguments, code.capture(partial(take, action, arguments))[0])
        for action, arguments in offered.items()
    ]
    mover = code.keep(x.choice(is_automa, 0, seat))
    code.emit(ir.Decide(mover, site, trying, cases, code.capture(otherwise)[0], [seat, *_read_by_heads(node, env)]))


def _tells_a_private_gain(lower: Lowerer, action: model.Routine, amounts: list[x.Variable]) -> bool:
    """`gain A or B` has no `secretly`, so it keeps by itself the secret that a plain `gain` keeps."""
    if not action.implied or action.name != "gain":
        return False
    return any(r.private and amount.high > 0 for r, amount in zip(lower.rules.resources, amounts, strict=True))


def all_at_once(lower: Lowerer, node: model.AllAtOnce, env: Env) -> None:
    """First each seat's move is only noted, as a row of one list; then the rows are played in public."""
    code, (choice,), me = lower.code, node.body, lower.rules.me
    assert isinstance(choice, model.Choose)
    shapes = {action: _shape(lower, action) for action in choice.actions}
    width = 2 + max(map(len, shapes.values()))
    noted = x.Variable(limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER + 1, list_from=node.span)
    noted.room = width * lower.binding.players
    code.set(noted, EMPTY.sequence)

    def note(seat: x.Expr, action: model.Routine | None, arguments: Sequence[x.Expr] = ()) -> None:
        row = [seat, x.constant(choice.actions.index(action) if action else -1), *arguments]
        code.emit(*(ir.Append(word, noted) for word in [*row, *[x.ZERO] * (width - len(row))]))

    def ask(seat: x.Expr) -> None:
        own = env.with_(me, seat)
        stuck = partial(_otherwise, lower, choice, seat, own) if choice.otherwise is None else partial(note, seat, None)
        with code.block() as skip:
            lower.expressions.exit_if(node.where, False, skip, own)
            if code.is_reachable:
                _ask(lower, choice, seat, own, True, partial(note, seat), stuck)

    def read(row: x.Expr, offset: int, low: int, high: int) -> x.Expr:
        variable = x.Variable(low, high)
        code.set(variable, x.at(noted, x.add(x.binary("*", row, width), offset)))
        return x.settled(variable)

    def make(action: model.Routine, row: x.Expr, seat: x.Expr) -> None:
        given = [read(row, 2 + offset, *interval) for offset, interval in enumerate(shapes[action])]
        arguments, own = _arguments(lower, action, given), env.with_(me, seat)
        types = (lower.rules.player, *(parameter.local.type for parameter in action.parameters))
        with code.block() as done:
            with code.block() as refused:
                heads.verify(heads.Head(lower, refused), action, arguments, own)
                if lower.traced:
                    lower.report(Event(EventKind.REVEAL, node.span, types, name=action.name), seat, *arguments)
                if code.is_reachable:
                    _take(lower, choice, own, action, given)
                code.exit(done)
            if lower.traced:
                lower.report(Event(EventKind.DROP, node.span, types, name=action.name), seat, *arguments)

    def play(row: x.Expr) -> None:
        seat, which = read(row, 0, 1, lower.binding.players), read(row, 1, -1, len(choice.actions))
        for index, action in enumerate(choice.actions):
            code.when(x.compare("==", which, index), partial(make, action, row, seat))
        if choice.otherwise is not None:
            code.when(x.compare("<", which, 0), partial(_otherwise, lower, choice, seat, env.with_(me, seat)))

    code.each(x.span_of(1, lower.binding.players), node.span, ask)
    rows = x.least(lower.binding.players, x.binary("/", x.size(noted), width))
    code.each(x.span_of(0, code.keep(x.subtract(rows, 1))), node.span, play)


def _offer(
    lower: Lowerer,
    offer: Offer,
    offered: dict[model.Routine, list[x.Variable]],
    found: Callable[[list[x.Expr]], None],
    arguments: list[Value],
) -> None:
    """The case's variables fit what is offered, so that it skips the resources that no move has."""
    action = offer.action
    assert action
    given = as_words(lower, arguments, offer.types, action.span)
    for variable, word in zip(offered.setdefault(action, [x.Variable(1, 0) for _ in given]), given, strict=True):
        variable.admit(word)
    found([x.constant(offer.number), *given])


def _arguments(lower: Lowerer, action: model.Routine, variables: Sequence[x.Expr]) -> list[Value]:
    return from_words(lower, variables, move_types(lower, action), action.span)


def _shape(lower: Lowerer, action: model.Routine) -> list[layout.Interval]:
    """For each word of the action's arguments, all that it can be."""
    return [interval for type in move_types(lower, action) for interval in lower.layout.intervals(type)]


def _take(lower: Lowerer, node: model.Choose, env: Env, action: model.Routine, variables: Sequence[x.Expr]) -> None:
    if lower.traced:
        lower.report(Event(EventKind.MOVE_START, node.span))
    lower.routines.run(action, _arguments(lower, action, variables), env)
    if lower.traced:
        lower.report(Event(EventKind.MOVE_END, node.span))
        lower.mark(PointKind.MADE, node.span)
    # After the action, which may hold a `choose` of its own.
    if node.remembered and env.chosen:
        lower.code.set(env.chosen, lower.routines.choice_code(action.name))


def _otherwise(lower: Lowerer, node: model.Choose, seat: x.Expr, env: Env) -> None:
    if node.otherwise is None:
        hint = "say what happens then, with `otherwise` or `may`"
        problem = "dead end: {} has no legal move" if node.player else "dead end: there is nothing to pick from"
        lower.fail(Fault(node.span, problem, shown=lower.rules.player, code=Code.DEAD_END, hint=hint), seat)
        return
    if node.remembered and env.chosen:
        lower.code.set(env.chosen, 0)
    lower.mark(PointKind.OTHERWISE, node.span)
    lower.statements.block(node.otherwise, env)


def _read_by_heads(node: model.Choose, env: Env) -> list[x.Expr]:
    own = [statement for action in node.actions if action.in_place for statement in action.head]
    expressions = [expression for statement in (node, *own) for expression in statement.expressions()]
    needed = {local for expression in expressions for local in expression.free}
    kept = [part for local in env.values if local in needed for part in parts(env[local])]
    asks_chosen = any(model.is_operation(p, StateOp.CHOSE) for e in expressions for p in e.walk())
    return [
        *(v for part in kept for v in part.variables()),
        *([env.chosen] if env.chosen and asks_chosen else []),
    ]


def _at_the_site(parent: Lowerer, site: Site, variables: list[x.Variable], write: Callable[[Lowerer], None]) -> Written:
    """A function that has the local names of the waiting decision."""
    lower = type(parent)(parent.layout, traced=parent.traced)
    lower.routines.choice_codes = parent.routines.choice_codes
    with lower.code.aside() as body:
        write(lower)
    return ir.Function(variables, [*site.restore, *body]), lower.codebook


def _explanation(parent: Lowerer, action: model.Routine, site: Site, env: Env) -> Written:
    variables = [x.Variable(*interval) for interval in _shape(parent, action)]

    def write(lower: Lowerer) -> None:
        with lower.code.block() as refused:
            heads.verify(heads.Head(lower, refused, explains=True), action, _arguments(lower, action, variables), env)

    return _at_the_site(parent, site, variables, write)


def _choices(parent: Lowerer, action: model.Routine, site: Site, env: Env, index: int) -> Written:
    types, local, source = (
        move_types(parent, action)[:index],
        action.parameters[index].local,
        action.parameters[index].source,
    )
    assert source
    variables = [x.Variable(*interval) for type in types for interval in parent.layout.intervals(type)]

    def write(lower: Lowerer) -> None:
        own, event = heads.own_env(lower, action, env), Event(EventKind.VALUE, source.span, (local.type,))
        for parameter, argument in zip(
            action.parameters, from_words(lower, variables, types, action.span), strict=False
        ):
            own = own.with_(parameter.local, argument)
        lower.collections.each(
            as_choices(lower.value(source, own)), local.type, source.span, partial(lower.report, event)
        )

    return _at_the_site(parent, site, variables, write)


def _question(parent: Lowerer, question: model.Message, site: Site, env: Env) -> Written:
    return _at_the_site(parent, site, [], lambda lower: heads.give_reason(lower, question, env))


def pause_if_asked(lower: Lowerer, routine: model.Routine) -> None:
    """Wait here if the STOP_AFTER slot names this routine."""
    code = lower.code
    site = lower.codebook.site(routine.span, SiteKind.PAUSE)
    number = lower.codebook.offer(site, "resume", ()).number
    with code.block() as go_on:
        code.exit(
            go_on,
            x.compare("!=", x.load(layout.STOP_AFTER, 0, len(lower.rules.all_routines)), routine.number),
        )
        code.store(layout.STOP_AFTER, 0)
        code.emit(ir.Decide(x.ZERO, site, [ir.Offer([x.constant(number)])], [ir.Case(number, [], [])], [], []))

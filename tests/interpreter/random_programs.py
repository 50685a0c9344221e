"""A Hypothesis strategy for well-typed games, each made together with a plain Python model of it.

An expression is its text and a function of the names in scope. A statement is its lines and a generator
function, which yields at each decision. The model shares nothing with the compiler.

Each expression and statement is drawn as a strategy of its own, and each choice lists its simplest option first.
That lets Hypothesis shrink a failing game, by dropping a statement or by putting a part in the place of the whole.

Every run tries the same few games. To try many new ones, under both back ends:

    BAILLI_GAMES=2000 python -m pytest tests/interpreter -k generated_games
"""

import operator
import os
from collections import ChainMap
from typing import Any, NamedTuple

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

DECLARATIONS = """
players 3
resource cube: wood, stone
var a: number = 3
var b: number = -2
var die: 1 to 6 = 2
var lit: flag = yes
var maybe: number? = none
var purse: bundle = 1 wood
zone pile: number up to 6
var digest: number
setup: pile = [4, 1]
procedure note(n: number): digest = (digest * 31 + n % 1000) % 1000003
"""
GLOBALS = {"a": "number", "b": "number", "die": "number", "lit": "flag", "maybe": "optional", "purse": "bundle"}
WRITTEN_TYPES = {"number": "number", "flag": "flag", "optional": "number?", "bundle": "bundle"}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "%": operator.mod}
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Failure(Exception):
    """The rules must stop with a run-time error."""


class Unsettled(Failure):
    """An item of a collection fails, and the language does not say whether an item that is not needed is worked out."""


class Break(Exception):
    pass


class Stop(Exception):
    pass


class Piece(NamedTuple):
    text: Any
    run: Any


class Program:
    """`start` takes a state, and gives the model's generator."""

    def __init__(self, text, start):
        self.text, self.start = text, start

    def __repr__(self):
        return f'"""{self.text}"""'


class Scope(NamedTuple):
    types: dict
    settable: tuple
    procedures: tuple = ()
    in_loop: bool = False

    @property
    def new_name(self):
        return f"x_{len(self.types) - len(GLOBALS)}"

    def plus(self, name, type, settable=False):
        return self._replace(types=self.types | {name: type}, settable=self.settable + (name,) * settable)


def trying(games):
    """The settings of a test that tries so many games, unless BAILLI_GAMES asks for new ones."""
    asked = os.environ.get("BAILLI_GAMES")
    return settings(
        max_examples=int(asked or games),
        derandomize=not asked,
        phases=[Phase.generate, Phase.shrink],
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def first_state():
    values = {"a": 3, "b": -2, "die": 2, "lit": True, "maybe": None, "purse": (1, 0), "pile": [4, 1], "digest": 0}
    return values | {"stock": dict.fromkeys((1, 2, 3), (0, 0))}


def ensure(condition, value=None):
    if not condition:
        raise Failure
    return value


def fit(number):
    return ensure(-(2**31) <= number < 2**31, number)


def present(value):
    return ensure(value is not None, value)


def amounts(*numbers):
    return tuple(ensure(n >= 0, fit(n)) for n in numbers)


def calculate(sign, left, right):
    ensure(right or sign not in "/%")
    return fit(ARITHMETIC[sign](left, right))


def total(numbers):
    result = 0
    for number in numbers:
        result = fit(result + number)
    return result


def extreme(function, numbers):
    return function(present(list(numbers) or None))


def assign(names, name, value):
    ensure(name != "die" or 1 <= value <= 6)
    ensure(name != "pile" or len(value) <= 6)
    next(level for level in names.maps if name in level)[name] = value


def operand(piece, type):
    def run(names):
        try:
            return piece.run(names)
        except Failure:
            raise Unsettled from None

    return Piece(piece.text, run) if type == "list" else piece


def position(item, items):
    return items.index(item) + 1 if item in items else 0


def one_of(draw, options):
    """Shrinks towards the first."""
    # A range from 0 would make Hypothesis redraw each option at random before it drops anything, which is slow.
    return options[draw(st.integers(1, len(options))) - 1]


def happens(draw, percent):
    """Shrinks towards false."""
    return draw(st.integers(1, 100)) > 100 - percent


@st.composite
def programs(draw, depth=2):
    scope, declarations = Scope(GLOBALS | {"pile": "list"}, (*GLOBALS, "pile")), []
    for _ in range(2):
        lines, scope = draw(procedures(scope, depth - 1))
        declarations += lines
    # Few games but long ones: past the first ten, Hypothesis spends many of its tries on near copies.
    body = draw(blocks(scope, depth, most=12))
    lines = [DECLARATIONS, *declarations, "play:", "  as players[1]:", *indented(indented(body.text))]
    return Program("\n".join(lines), lambda state: routine(body, ChainMap({"me": 1}, state)))


@st.composite
def procedures(draw, scope, depth):
    """The lines of one procedure or of none, and the scope after them. It may call itself, on less fuel."""
    if not happens(draw, 50):
        return [], scope
    name, parameter, type = f"work_{len(scope.procedures) + 1}", scope.new_name, one_of(draw, list(WRITTEN_TYPES))
    entry = {"name": name, "parameter": parameter, "type": type}
    scope = scope._replace(procedures=(*scope.procedures, entry))
    entry["body"] = draw(blocks(scope.plus(parameter, type).plus("fuel", "number"), depth))
    header = f"procedure {name}(fuel: number, {parameter}: {WRITTEN_TYPES[type]}):"
    return [header, "  if fuel == 0: stop", *indented(entry["body"].text)], scope


# Expressions


@st.composite
def expressions(draw, type, scope, depth):
    # Drawn at every depth, so that a part's draws mean the same when shrinking moves it up.
    shape = one_of(draw, ["leaf"] * 3 + ["form"] * 15 + ["conditional"] * 2)
    if shape == "leaf" or depth <= 0:
        return leaf(draw, type, scope)
    if shape == "conditional":
        test, yes, no = (draw(expressions(t, scope, depth - 1)) for t in ("flag", type, type))
        text = f"(if {test.text} then {yes.text} else {no.text})"
        return Piece(text, lambda names: yes.run(names) if test.run(names) else no.run(names))
    template, types, function = one_of(draw, forms(type))
    if types[0] == "each":
        each = generator(draw, types[1], scope, depth - 1)
        return Piece(template.format(each.text), lambda names: function(each.run(names)))
    parts = [operand(draw(expressions(t, scope, depth - 1)), t) for t in types]
    text = template.format(*(part.text for part in parts))
    if function in (all, any):
        return Piece(text, lambda names: function(part.run(names) for part in parts))
    return Piece(text, lambda names: function(*(part.run(names) for part in parts)))


def leaf(draw, type, scope):
    sort = one_of(draw, ["name"] * 11 + ["literal"] * 6 + ["me.seat", "me.seat", "me.wood"])
    if type == "number" and sort == "me.seat":
        return Piece(sort, lambda names: names["me"])
    if type == "number" and sort == "me.wood":
        return Piece(sort, lambda names: names["stock"][names["me"]][0])
    if type in ("number", "flag") and sort == "literal":
        number = one_of(draw, [0, 1, 2, 3, 4, 7, -1, -3] * 8 + [65536, 2**31 - 1])
        if type == "flag":
            return Piece("yes" if number > 1 else "no", lambda names: number > 1)
        return Piece(f"({number})", lambda names: number)
    name = one_of(draw, [name for name, held in scope.types.items() if held == type])
    return Piece(name, lambda names: names[name])


def generator(draw, type, scope, depth):
    """Gives (member, value) pairs, lazily."""
    name, source = scope.new_name, operand(draw(expressions("list", scope, depth)), "list")
    inner = scope.plus(name, "number")
    value, test = draw(expressions(type, inner, depth)), condition(draw, inner, depth)

    def run(names):
        for member in source.run(names):
            if test.run(here := names.new_child({name: member})):
                yield member, value.run(here)

    return Piece(f"{value.text} for {name} in {source.text}{test.text}", run)


def condition(draw, scope, depth):
    if not happens(draw, 50):
        return Piece("", lambda names: True)
    test = draw(expressions("flag", scope, depth))
    return Piece(f" where {test.text}", test.run)


def forms(type):
    two = ("number", "number")
    match type:
        case "number":
            return [
                *((f"({{}} {s} {{}})", two, lambda x, y, s=s: calculate(s, x, y)) for s in "++--**/%"),
                ("({} / 2)", ("number",), lambda x: x // 2),
                ("({} % 3)", ("number",), lambda x: x % 3),
                ("({} % -3)", ("number",), lambda x: x % -3),
                ("(-{})", ("number",), lambda x: fit(-x)),
                ("abs({})", ("number",), lambda x: fit(abs(x))),
                ("min({}, {})", two, min),
                ("max({}, {})", two, max),
                ("count({})", ("list",), len),
                ("position({}, {})", ("number", "list"), position),
                ("{}[wood]", ("bundle",), lambda bundle: bundle[0]),
                ("count({})", ("bundle",), total),
                ("(if {0} == none then 9 else {0} + 0)", ("optional",), lambda x: 9 if x is None else x),
                ("sum({})", ("each", "number"), lambda pairs: total(v for _, v in pairs)),
                ("count({})", ("each", "flag"), lambda pairs: sum(v for _, v in pairs)),
                ("max({})", ("each", "number"), lambda pairs: extreme(max, (v for _, v in pairs))),
            ]
        case "flag":
            return [
                *((f"({{}} {sign} {{}})", two, function) for sign, function in COMPARISONS.items()),
                ("({} and {})", ("flag", "flag"), all),
                ("({} or {})", ("flag", "flag"), any),
                ("(not {})", ("flag",), operator.not_),
                ("({} == {})", ("flag", "flag"), operator.eq),
                ("({} == {})", ("optional", "optional"), operator.eq),
                ("({} != {})", ("optional", "number"), operator.ne),
                ("({} == {})", ("bundle", "bundle"), operator.eq),
                ("({} in {})", ("number", "list"), lambda x, items: x in items),
                ("({} not in {})", ("optional", "list"), lambda x, items: x not in items),
                ("any({})", ("each", "flag"), lambda pairs: any(v for _, v in pairs)),
                ("all({})", ("each", "flag"), lambda pairs: all(v for _, v in pairs)),
            ]
        case "optional":
            return [
                ("{}[{}]", ("list", "number"), lambda items, i: items[i - 1] if 1 <= i <= len(items) else None),
                ("first({})", ("each", "number"), lambda pairs: next(pairs, (None, None))[1]),
                ("best({})", ("each", "number"), lambda pairs: max(pairs, key=lambda p: p[1], default=[None])[0]),
            ]
        case "bundle":
            return [
                ("(({} % 4) wood)", ("number",), lambda x: (x % 4, 0)),
                ("(abs({}) stone)", ("number",), lambda x: amounts(0, abs(x))),
                ("(1 cube[1 + {} % 2])", ("number",), lambda x: (1 - x % 2, x % 2)),
                ("({} + {})", ("bundle", "bundle"), lambda x, y: amounts(x[0] + y[0], x[1] + y[1])),
                ("({} - {})", ("bundle", "bundle"), lambda x, y: (max(0, x[0] - y[0]), max(0, x[1] - y[1]))),
                ("(({} % 3) * {})", ("number", "bundle"), lambda n, x: amounts(n % 3 * x[0], n % 3 * x[1])),
            ]
    return [
        ("[{}, {}]", two, lambda *items: list(items)),
        ("[{}, {}, {}]", (*two, "number"), lambda *items: list(items)),
        ("({} % 3 to {} % 5)", two, lambda x, y: list(range(x % 3, y % 5 + 1))),
        ("({})", ("each", "number"), lambda pairs: [v for _, v in pairs]),
    ]


# Statements


@st.composite
def blocks(draw, scope, depth, most=3):
    steps = []
    while found := draw(next_statements(scope, depth, len(steps), most)):
        step, scope = found
        steps.append(step)

    def run(names):
        names = names.new_child()
        for step in steps:
            yield from step.run(names) or ()

    return Piece([line for step in steps for line in step.text] or ["nothing"], run)


@st.composite
def next_statements(draw, scope, depth, written, most):
    """A block's next statement and the scope after it, or None at its end. A block is seldom empty."""
    if not happens(draw, 100 - 100 // (most - written + 1) if written else 98):
        return None
    simple = [assignment, note, put, transfer, call, let, pick, assignment, note, let]
    compound = [leave, if_chain, repeat, for_each, turns, choose] * 2 + [let, pick, let, pick, pick, choose]
    write = one_of(draw, simple + compound * (depth > 0))
    return write(draw, scope) if write in (let, pick) else (write(draw, scope, depth - 1), scope)


def let(draw, scope):
    name, type = scope.new_name, one_of(draw, [*WRITTEN_TYPES, "list"])
    value = draw(expressions(type, scope, 2))
    written = f": {WRITTEN_TYPES[type]}" if type == "optional" else ""
    piece = Piece([f"let {name}{written} = {value.text}"], lambda names: names.update({name: value.run(names)}))
    return piece, scope.plus(name, type, settable=type != "list")


def pick(draw, scope):
    name, other = scope.new_name, draw(expressions("number", scope, 1))

    def run(names):
        choices = list(dict.fromkeys([2, other.run(names), 0]))
        names[name] = choices[(yield names["me"], [f"pick {choice}" for choice in choices])]

    return Piece([f"pick {name} from [2, {other.text}, 0]"], run), scope.plus(name, "number")


def assignment(draw, scope, depth):
    name = one_of(draw, scope.settable)
    value = draw(expressions(scope.types[name], scope, 3))
    if name == "die" and happens(draw, 80):
        return Piece([f"die = 1 + {value.text} % 6"], lambda names: assign(names, name, 1 + value.run(names) % 6))
    if scope.types[name] == "number" and (sign := one_of(draw, ["", "+", "-"])):
        return Piece(
            [f"{name} {sign}= {value.text}"],
            lambda names: assign(names, name, calculate(sign, names[name], value.run(names))),
        )
    return Piece([f"{name} = {value.text}"], lambda names: assign(names, name, value.run(names)))


def note(draw, scope, depth):
    value = draw(expressions("number", scope, 2))
    return Piece(
        [f"do note({value.text})"],
        lambda names: assign(names, "digest", (names["digest"] * 31 + value.run(names) % 1000) % 1000003),
    )


def put(draw, scope, depth):
    value = draw(expressions("number", scope, 1))

    def run(names):
        if len(names["pile"]) == 6:
            assign(names, "pile", names["pile"][1:])
        assign(names, "pile", [*names["pile"], value.run(names)])

    return Piece(["if count(pile) == 6: remove pile[1] from pile", f"put {value.text} in pile"], run)


def transfer(draw, scope, depth):
    verb, value = one_of(draw, ["gain", "lose"]), draw(expressions("bundle", scope, 2))

    def run(names):
        sign, stock = 1 if verb == "gain" else -1, names["stock"]
        changes = zip(stock[names["me"]], value.run(names), strict=True)
        stock[names["me"]] = tuple(fit(max(0, held + sign * change)) for held, change in changes)

    return Piece([f"{verb} {value.text}"], run)


def call(draw, scope, depth):
    if not scope.procedures:
        return note(draw, scope, depth)
    entry = one_of(draw, scope.procedures)
    value, inside = draw(expressions(entry["type"], scope, 1)), "fuel" in scope.types

    def run(names):
        fuel, argument = names["fuel"] - 1 if inside else 2, value.run(names)
        frame = {"me": names["me"], "fuel": fuel, entry["parameter"]: argument}
        return fuel and routine(entry["body"], ChainMap(frame, names.maps[-1]))

    return Piece([f"do {entry['name']}({'fuel - 1' if inside else 2}, {value.text})"], run)


def leave(draw, scope, depth):
    word = "break" if scope.in_loop and happens(draw, 80) else "stop"
    test = draw(expressions("flag", scope, 2))

    def run(names):
        if test.run(names):
            raise Break if word == "break" else Stop

    return Piece([f"if {test.text}: {word}"], run)


def if_chain(draw, scope, depth):
    tests = [draw(expressions("flag", scope, 2)) for _ in range(one_of(draw, [1, 2, 3]))]
    headers = [f"{'else ' * bool(n)}if {test.text}:" for n, test in enumerate(tests)]
    if happens(draw, 50):
        tests, headers = [*tests, Piece("", lambda names: True)], [*headers, "else:"]
    bodies = [draw(blocks(scope, depth, most=2)) for _ in tests]
    return Piece(
        [line for header, body in zip(headers, bodies, strict=True) for line in (header, *indented(body.text))],
        lambda names: next((b.run(names) for t, b in zip(tests, bodies, strict=True) if t.run(names)), None),
    )


def loop(draw, header, scope, depth, passes):
    """`passes` gives the names that each pass sees."""
    body = draw(blocks(scope._replace(in_loop=True), depth))

    def run(names):
        try:
            for here in passes(names):
                yield from body.run(here)
        except Break:
            pass

    return Piece([header, *indented(body.text)], run)


def for_each(draw, scope, depth):
    name, source = scope.new_name, draw(expressions("list", scope, 2))
    inner = scope.plus(name, "number")
    test = condition(draw, inner, 1)
    return loop(
        draw,
        f"for each {name} in {source.text}{test.text}:",
        inner,
        depth,
        lambda names: filter(test.run, [names.new_child({name: n}) for n in source.run(names)]),
    )


def repeat(draw, scope, depth):
    count = draw(expressions("number", scope, 1))
    header = f"repeat {count.text} % 4 times:"
    return loop(draw, header, scope, depth, lambda names: [names] * (count.run(names) % 4))


def turns(draw, scope, depth):
    test = condition(draw, scope, 1)
    return loop(
        draw,
        f"each player{test.text}:",
        scope,
        depth,
        lambda names: filter(test.run, [names.new_child({"me": seat}) for seat in (1, 2, 3)]),
    )


def choose(draw, scope, depth):
    name, outside = scope.new_name, scope._replace(in_loop=False)
    inner = outside.plus(name, "number")
    test, body = draw(expressions("flag", inner, 1)), draw(blocks(inner, depth))
    # A `let` that opened the body would belong to the head.
    head = [f"require {test.text}", f"pay {name} wood", "nothing"]
    otherwise = draw(blocks(scope, depth, most=1))

    def run(names):
        stock, me = names["stock"], names["me"]
        legal = [n for n in range(3) if test.run(names.new_child({name: n})) and n <= stock[me][0]]
        if not legal:
            return (yield from otherwise.run(names))
        n = legal[(yield me, [f"act {n}" for n in legal])]
        stock[me] = (stock[me][0] - n, stock[me][1])
        return (yield from routine(body, names.new_child({name: n})))

    action = [f"act({name}: 0 to 2):", *indented(head + body.text)]
    return Piece(["choose:", *indented(action), "otherwise:", *indented(otherwise.text)], run)


def routine(body, names):
    try:
        yield from body.run(names)
    except Stop:
        return


def indented(lines):
    return [f"  {line}" for line in lines]

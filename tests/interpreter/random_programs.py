"""Random well-typed programs, each made together with a plain Python model of it.

An expression is its text and a function of the names in scope. A statement is its lines and a generator
function, which yields at each decision. The model shares nothing with the compiler.
"""

import itertools
import operator
from collections import ChainMap
from typing import Any, NamedTuple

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


class Scope(NamedTuple):
    types: dict
    settable: tuple
    in_loop: bool = False

    def plus(self, name, type, settable=False):
        return Scope(self.types | {name: type}, self.settable + (name,) * settable, self.in_loop)


def first_state():
    values = {"a": 3, "b": -2, "die": 2, "lit": True, "maybe": None, "purse": (1, 0), "pile": [], "digest": 0}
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


class Author:
    def __init__(self, random):
        self.random = random
        self.fresh = (f"x_{n}" for n in itertools.count())
        self.procedures = {}
        self.declarations = []

    def program(self, depth):
        """The text of a game, and a function that starts its model on a state."""
        scope = Scope(GLOBALS | {"pile": "list"}, (*GLOBALS, "pile"))
        for _ in range(self.random.randint(0, 2)):
            self.procedure(scope, depth - 1)
        body = self.block(scope, depth, most=6)
        lines = [DECLARATIONS, *self.declarations, "play:", "  as players[1]:", *indented(indented(body.text))]
        return "\n".join(lines), lambda state: routine(body, ChainMap({"me": 1}, state))

    def procedure(self, scope, depth):
        """It may call itself, on less fuel."""
        name, parameter = next(self.fresh), next(self.fresh)
        type = self.random.choice(list(WRITTEN_TYPES))
        entry = self.procedures[name] = {"parameter": parameter, "type": type}
        entry["body"] = self.block(scope.plus(parameter, type).plus("fuel", "number"), depth)
        header = f"procedure {name}(fuel: number, {parameter}: {WRITTEN_TYPES[type]}):"
        self.declarations += [header, "  if fuel == 0: stop", *indented(entry["body"].text)]

    # Expressions

    def expression(self, type, scope, depth):
        if depth <= 0 or self.random.random() < 0.15:
            return self.leaf(type, scope)
        if self.random.random() < 0.1:
            test, yes, no = (self.expression(t, scope, depth - 1) for t in ("flag", type, type))
            text = f"(if {test.text} then {yes.text} else {no.text})"
            return Piece(text, lambda names: yes.run(names) if test.run(names) else no.run(names))
        template, types, function = self.random.choice(self.forms(type))
        if types[0] == "each":
            each = self.generator(types[1], scope, depth - 1)
            return Piece(template.format(each.text), lambda names: function(each.run(names)))
        parts = [operand(self.expression(t, scope, depth - 1), t) for t in types]
        text = template.format(*(part.text for part in parts))
        if function in (all, any):
            return Piece(text, lambda names: function(part.run(names) for part in parts))
        return Piece(text, lambda names: function(*(part.run(names) for part in parts)))

    def leaf(self, type, scope):
        if type == "number" and self.random.random() < 0.15:
            return self.random.choice(
                [
                    Piece("me.seat", lambda names: names["me"]),
                    Piece("me.wood", lambda names: names["stock"][names["me"]][0]),
                ]
            )
        if type in ("number", "flag") and self.random.random() < 0.35:
            number = self.random.choice([-3, -1, 0, 1, 2, 3, 4, 7] * 8 + [65536, 2**31 - 1])
            if type == "flag":
                return Piece("yes" if number > 1 else "no", lambda names: number > 1)
            return Piece(f"({number})", lambda names: number)
        name = self.random.choice([name for name, held in scope.types.items() if held == type])
        return Piece(name, lambda names: names[name])

    def generator(self, type, scope, depth):
        """Gives (member, value) pairs, lazily."""
        name, source = next(self.fresh), operand(self.expression("list", scope, depth), "list")
        inner = scope.plus(name, "number")
        value, test = self.expression(type, inner, depth), self.condition(inner, depth)

        def run(names):
            for member in source.run(names):
                if test.run(here := names.new_child({name: member})):
                    yield member, value.run(here)

        return Piece(f"{value.text} for {name} in {source.text}{test.text}", run)

    def condition(self, scope, depth):
        if self.random.random() < 0.5:
            return Piece("", lambda names: True)
        test = self.expression("flag", scope, depth)
        return Piece(f" where {test.text}", test.run)

    def forms(self, type):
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

    def block(self, scope, depth, most=3):
        statements = []
        for _ in range(self.random.randint(1, most)):
            statement, scope = self.statement(scope, depth)
            statements.append(statement)

        def run(names):
            names = names.new_child()
            for statement in statements:
                yield from statement.run(names) or ()

        return Piece([line for statement in statements for line in statement.text], run)

    def statement(self, scope, depth):
        if self.random.random() < 0.3:
            return self.random.choice([self.let, self.let, self.pick])(scope)
        simple = [self.assignment, self.assignment, self.note, self.note, self.put, self.transfer, self.call]
        compound = [self.if_chain, self.for_each, self.repeat, self.turns, self.choose, self.leave]
        return self.random.choice(simple + compound * 2 * (depth > 0))(scope, depth - 1), scope

    def let(self, scope):
        name, type = next(self.fresh), self.random.choice([*WRITTEN_TYPES, "list"])
        value = self.expression(type, scope, 2)
        written = f": {WRITTEN_TYPES[type]}" if type == "optional" else ""
        piece = Piece([f"let {name}{written} = {value.text}"], lambda names: names.update({name: value.run(names)}))
        return piece, scope.plus(name, type, settable=type != "list")

    def pick(self, scope):
        name, other = next(self.fresh), self.expression("number", scope, 1)

        def run(names):
            choices = list(dict.fromkeys([2, other.run(names), 0]))
            names[name] = choices[(yield names["me"], [f"pick {choice}" for choice in choices])]

        return Piece([f"pick {name} from [2, {other.text}, 0]"], run), scope.plus(name, "number")

    def assignment(self, scope, depth):
        name = self.random.choice(scope.settable)
        value = self.expression(scope.types[name], scope, 3)
        if name == "die" and self.random.random() < 0.8:
            return Piece([f"die = 1 + {value.text} % 6"], lambda names: assign(names, name, 1 + value.run(names) % 6))
        if scope.types[name] == "number" and (sign := self.random.choice(["", "+", "-"])):
            return Piece(
                [f"{name} {sign}= {value.text}"],
                lambda names: assign(names, name, calculate(sign, names[name], value.run(names))),
            )
        return Piece([f"{name} = {value.text}"], lambda names: assign(names, name, value.run(names)))

    def note(self, scope, depth):
        value = self.expression("number", scope, 2)
        return Piece(
            [f"do note({value.text})"],
            lambda names: assign(names, "digest", (names["digest"] * 31 + value.run(names) % 1000) % 1000003),
        )

    def put(self, scope, depth):
        value = self.expression("number", scope, 1)

        def run(names):
            if len(names["pile"]) == 6:
                assign(names, "pile", names["pile"][1:])
            assign(names, "pile", [*names["pile"], value.run(names)])

        return Piece(["if count(pile) == 6: remove pile[1] from pile", f"put {value.text} in pile"], run)

    def transfer(self, scope, depth):
        verb, value = self.random.choice(["gain", "lose"]), self.expression("bundle", scope, 2)

        def run(names):
            sign, stock = 1 if verb == "gain" else -1, names["stock"]
            changes = zip(stock[names["me"]], value.run(names), strict=True)
            stock[names["me"]] = tuple(fit(max(0, held + sign * change)) for held, change in changes)

        return Piece([f"{verb} {value.text}"], run)

    def call(self, scope, depth):
        if not self.procedures:
            return self.note(scope, depth)
        name, entry = self.random.choice(list(self.procedures.items()))
        value, inside = self.expression(entry["type"], scope, 1), "fuel" in scope.types

        def run(names):
            fuel, argument = names["fuel"] - 1 if inside else 2, value.run(names)
            frame = {"me": names["me"], "fuel": fuel, entry["parameter"]: argument}
            return fuel and routine(entry["body"], ChainMap(frame, names.maps[-1]))

        return Piece([f"do {name}({'fuel - 1' if inside else 2}, {value.text})"], run)

    def leave(self, scope, depth):
        word = "break" if scope.in_loop and self.random.random() < 0.8 else "stop"
        test = self.expression("flag", scope, 2)

        def run(names):
            if test.run(names):
                raise Break if word == "break" else Stop

        return Piece([f"if {test.text}: {word}"], run)

    def if_chain(self, scope, depth):
        tests = [self.expression("flag", scope, 2) for _ in range(self.random.randint(1, 3))]
        headers = [f"{'else ' * bool(n)}if {test.text}:" for n, test in enumerate(tests)]
        if self.random.random() < 0.5:
            tests, headers = [*tests, Piece("", lambda names: True)], [*headers, "else:"]
        bodies = [self.block(scope, depth, most=2) for _ in tests]
        return Piece(
            [line for header, body in zip(headers, bodies, strict=True) for line in (header, *indented(body.text))],
            lambda names: next((b.run(names) for t, b in zip(tests, bodies, strict=True) if t.run(names)), None),
        )

    def loop(self, header, scope, depth, passes):
        """`passes` gives the names that each pass sees."""
        body = self.block(scope._replace(in_loop=True), depth)

        def run(names):
            try:
                for here in passes(names):
                    yield from body.run(here)
            except Break:
                pass

        return Piece([header, *indented(body.text)], run)

    def for_each(self, scope, depth):
        name, source = next(self.fresh), self.expression("list", scope, 2)
        inner = scope.plus(name, "number")
        test = self.condition(inner, 1)
        return self.loop(
            f"for each {name} in {source.text}{test.text}:",
            inner,
            depth,
            lambda names: filter(test.run, [names.new_child({name: n}) for n in source.run(names)]),
        )

    def repeat(self, scope, depth):
        count = self.expression("number", scope, 1)
        header = f"repeat {count.text} % 4 times:"
        return self.loop(header, scope, depth, lambda names: [names] * (count.run(names) % 4))

    def turns(self, scope, depth):
        test = self.condition(scope, 1)
        return self.loop(
            f"each player{test.text}:",
            scope,
            depth,
            lambda names: filter(test.run, [names.new_child({"me": seat}) for seat in (1, 2, 3)]),
        )

    def choose(self, scope, depth):
        name, outside = next(self.fresh), scope._replace(in_loop=False)
        inner = outside.plus(name, "number")
        test, body = self.expression("flag", inner, 1), self.block(inner, depth)
        # A `let` that opened the body would belong to the head.
        head = [f"require {test.text}", f"pay {name} wood", "nothing"]
        otherwise = self.block(scope, depth, most=1)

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

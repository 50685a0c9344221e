"""Write games whose rules ask all sorts of questions about the spaces of a board."""

BOARDS = ("grid 3 by 3", "grid 7 by 6", "grid 8 by 8", "grid 13 by 11", "hex 5", "hex 9", "grid 5 by 14")
RULES = """players 2
board cell: {board}:
  var owner: player?
  var lit: flag
  var height: 0 to 6
var focus: cell = a1
var level: 0 to 6
var digest: number
define run_end(line: list of cell) = first(s for s in line where s.owner != next(me))
setup:
  for each c in cell:
    let n = (c.column * {mix} + c.row * c.row * 5 + c.column * c.row) % 11
    c.owner = if n < 4 then players[1] else if n < 7 then players[2] else none
    c.lit = n % 3 == 0
    c.height = n % 7
action place(c: cell where {test}):
  do change(c)
{others}
procedure change(c: cell):
  c.owner = if c.owner == me then none else me
  c.lit = not c.lit
  c.height = (c.height + c.row) % 7
  focus = c
  level = (level + c.column) % 7
{notes}
play:
  take turns: choose {choices} otherwise do change(cell[1 + level % 3, 1 + digest % 3])
"""


class Writer:
    def __init__(self, picker):
        self._pick, self._names = picker.choice, iter(f"s{n}" for n in range(10_000))

    def _one_of(self, *ways):
        return self._pick(ways)()

    def spaces(self, at, depth):
        step = self._pick(["1, 0", "0, -1", "1, 1", "-1, 1"])
        name = next(self._names)
        ways = [lambda: f"neighbours({at})", lambda: f"touching({at})", lambda: f"ray({at}, {step})"]
        if at in ("c", "focus") and depth > 0:
            ways += [lambda: "cell", lambda: f"region({at}, ({name} for {name} in cell where {self.test(name, 0)}))"]
        return self._one_of(*ways)

    def test(self, at, depth):
        sign, name = self._pick(["==", "!=", "<", ">=", ">", "<="]), next(self._names)
        ways = [
            lambda: f"{at}.owner {self._pick(['==', '!='])} {self._pick(['me', 'none', 'next(me)', 'focus.owner'])}",
            lambda: f"{at}.owner {self._pick(['==', '!='])} me",
            lambda: f"{at}.lit",
            lambda: f"{at}.height {sign} {self._pick(['2', 'level', 'me.seat', f'{at}.row'])}",
            lambda: f"{at}.{self._pick(['row', 'column'])} {sign} {self._pick(['3', 'level', 'focus.row'])}",
            lambda: self._pick([f"level {sign} 3", f"{at} != focus", f"6 / (1 + {at}.height) > 1"]),
        ]
        if depth > 0:
            ways = [
                *ways[:2],
                *[lambda: f"({self.test(at, depth - 1)} {self._pick(['and', 'or'])} {self.test(at, depth - 1)})"] * 3,
                lambda: f"not ({self.test(at, depth - 1)})",
                *[lambda: f"{self._pick(['any', 'all'])}({self._tests(at, name, depth)})"] * 3,
                lambda: f"count({self._tests(at, name, depth)}) {sign} {self._pick([0, 0, 1, 2])}",
                lambda: f"any(all({self.test(name, 0)} for {name} in l{name}) for l{name} in lines({at}, 3))",
                lambda: self._about_the_first(at, name, depth),
                lambda: f"{at} in {self.spaces('focus', 1)}",
            ]
        return self._one_of(*ways)

    def _tests(self, at, name, depth):
        return f"{self.test(name, depth - 1)} for {name} in {self.spaces(at, depth - 1)}"

    def _about_the_first(self, at, name, depth):
        first = self._one_of(
            lambda: f"first({name} for {name} in {self.spaces(at, 0)} where {self.test(name, depth - 1)})",
            lambda: f"run_end(ray({at}, 1, 1))",
        )
        guarded = f"({first} != none and {first}.owner == me)"
        return self._pick([guarded, guarded, f"{first} == none", f"(level == 6 and {at} == focus and {first}.lit)"])

    def number(self):
        name = next(self._names)
        spaces = f"for {name} in {self._pick(['cell', self.spaces('c', 1), self.spaces('c', 1)])}"
        return self._one_of(
            lambda: f"(if {self.test('c', 3)} then 1 else 0)",
            lambda: f"(if any({self.test(name, 2)} {spaces}) then 1 else 0)",
            lambda: f"count({self.test(name, 2)} {spaces})",
            lambda: f"sum({name}.row {spaces} where {self.test(name, 1)})",
            lambda: f"position(first({name} {spaces} where {self.test(name, 2)}), cell)",
            lambda: f"count({self.spaces('c', 1)})",
        )


def board_game(picker):
    writer, has_steps = Writer(picker), picker.random() < 0.4
    step = f"action step(c: cell where c.owner == me, to in touching(c) where {writer.test('to', 1)}): do change(to)"
    return RULES.format(
        board=picker.choice(BOARDS),
        mix=picker.randrange(1, 11),
        test=writer.test("c", 2),
        others=step * has_steps,
        choices="place" + ", step" * has_steps,
        notes="\n".join(f"  digest = (digest * 7 + {writer.number()}) % 1000003" for _ in range(5)),
    )

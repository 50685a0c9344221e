"""payloads.d.ts, against which tsc checks the page, says exactly what the server takes and sends."""

import itertools
import random
import re
import secrets
from pathlib import Path

import pytest

import bailli.web
from bailli.web.routes import create_app
from tests.bailli.web.declarations import Declarations, Mismatch
from tests.support import ROOT

STATIC = Path(bailli.web.__file__).with_name("static")
GAMES = ("allotments", "fens", "ferries", "goofspiel", "hex", "kuhn_poker", "pig", "tic_tac_toe")
PLAYTHROUGHS = ("caylus_game.play", "charterstone_game.play", "princes_game.play")
# For what no shipped game sends.
ODDITIES = """
    game oddities
    players 2
    resource points
    var level: 0 to 5 = 0
    enum mood: calm, wild
    option weather: mood = calm
    kind die:
      var face: 1 to 6
    die bone
    setup:
      pick rolled from 1 to 6 at random
      bone.face = rolled
    board land: grid 1 by 1
    board spot: corners of land
    board way: sides of land
    each player has:
      var is_awake: flag = yes
    action farm: gain 3 points
    action fish(baits in 1 of [2, 3]): gain sum(baits) points
    action divide: gain (1 / level) points
    play:
      repeat 3 times:
        each player: choose divide, farm, fish
    rank by me.points
    strategy careful:
      never divide
    looks:
      level: width 6
      is_awake: shape ring
    """


def accepted_values(schema, models):
    """Examples of a JSON Schema: one of each alternative, and each optional field both with and without."""
    match schema:
        case {"$ref": reference}:
            return accepted_values(models[reference.rpartition("/")[2]], models)
        case {"anyOf": alternatives}:
            return [value for alternative in alternatives for value in accepted_values(alternative, models)]
        case {"enum": values}:
            return values
        case {"items": item}:
            return [accepted_values(item, models)]
        case {"properties": properties}:
            each = {name: accepted_values(inner, models) for name, inner in properties.items()}
            whole = [dict(zip(each, values, strict=True)) for values in itertools.product(*each.values())]
            return [*whole, {name: whole[0][name] for name in schema.get("required", ())}]
        case {"additionalProperties": item}:
            return [{"key": value} for value in accepted_values(item, models)]
    return [{"string": "", "integer": 0, "number": 0.5, "boolean": True, "null": None}[schema["type"]]]


def accepted_inputs(app):
    """By route, examples of the query and the body that FastAPI validates."""
    api, inputs = app.openapi(), {}
    for path, methods in api["paths"].items():
        for method, operation in methods.items():
            parts = {}
            if query := [parameter for parameter in operation.get("parameters", ()) if parameter["in"] == "query"]:
                parts["query"] = {
                    "properties": {parameter["name"]: parameter["schema"] for parameter in query},
                    "required": [parameter["name"] for parameter in query if parameter["required"]],
                }
            if body := operation.get("requestBody"):
                parts["body"] = body["content"]["application/json"]["schema"]
            schema = {"properties": parts, "required": list(parts)}
            inputs[f"{method.upper()} {path.removeprefix('/api/')}"] = accepted_values(
                schema, api["components"]["schemas"]
            )
    return inputs


class Visitor:
    """Uses a server as the page does, and checks each answer against the declarations."""

    def __init__(self, client, declarations):
        self.client, self.declarations = client, declarations
        self.name = self.token = ""

    def ask(self, route, body=None, **query):
        method, path = route.split()
        headers = {"Authorization": f"Bearer {self.token or 'none'}"}
        url = f"api/{path.format(name=self.name)}"
        response = self.client.request(method, url, params=query, json=body, headers=headers)
        declared = ("Routes", route, "answer") if response.is_success else ("Refusal",)
        self.declarations.check(response.json(), *declared)
        return response.json()

    def join(self, invitation):
        self.name, self.token = invitation["table"], invitation["links"][0]["token"]

    def start(self, game):
        self.name = game
        self.ask("GET games/{name}")
        self.join(self.ask("POST tables", {"game": game, "seats": [{"name": "ann"}, {"name": "bob"}]}))

    def view(self, **query):
        return self.ask("GET tables/{name}", **query)

    def play(self, choose):
        view = self.view()
        if view["to_move"] is not None:
            view = self.view(seat=view["to_move"])
            self.ask("POST tables/{name}/move", {"stamp": view["stamp"], "move": choose(view["moves"])["text"]})

    def wait_for(self, field):
        for _ in range(4):
            if (view := self.view())[field]:
                return
            self.ask("GET tables/{name}/wait", stamp=view["stamp"])
        pytest.fail(f"the table never got a {field}")


def visit_shipped_games(visitor):
    dice = random.Random(1)
    visitor.ask("GET ping")
    visitor.ask("GET games")
    visitor.ask("GET phrases", preferred="fr")
    for game in GAMES:
        visitor.start(game)
        for _ in range(4):
            visitor.play(dice.choice)
            for cell in ("cell:a1", "cell:b2"):
                visitor.ask("GET tables/{name}/why", thing=cell)
        visitor.ask("POST tables/{name}/save")
        visitor.ask("GET tables/{name}/summary")
        visitor.ask("POST tables/{name}/undo", {"stamp": visitor.view()["stamp"]})
    while not visitor.view()["outcome"]:
        visitor.play(lambda moves: moves[0])
    for route in ("GET tables/{name}/links", "POST tables/{name}/scenario", "POST tables/{name}/remove"):
        visitor.ask(route)
    for name in PLAYTHROUGHS:
        text = (ROOT / "examples" / name).read_text(encoding="utf-8")
        visitor.join(visitor.ask("POST load", {"text": text}))
        steps = visitor.view(language="fr")["steps"]
        for step in (0, steps // 2):
            visitor.view(step=step)
        visitor.ask("GET tables/{name}/story")
        visitor.ask("GET tables/{name}/summary")
    visitor.ask("POST load", {"text": 'game pig\nscenario "one":\n  p1: roll\nscenario "two":\n  p1: roll\n'})
    visitor.start("caylus")
    for _ in range(30):
        visitor.play(dice.choice)


def visit_edited_rules(visitor, write):
    visitor.client.registry.players, visitor.client.registry.options = 2, {"colour": "red"}
    visitor.name = "oddities"
    visitor.ask("GET games/{name}")
    visitor.client.registry.options = {}
    visitor.start("oddities")
    visitor.play(lambda moves: moves[1])
    write("oddities.rules", ODDITIES.replace("divide, farm, fish", "divide, fish"))
    visitor.wait_for("fork")
    visitor.ask("POST tables/{name}/seats", {"bots": [None, "first"]})
    visitor.wait_for("failure")


def test_the_declarations_and_the_server_agree(serve, write, monkeypatch):
    monkeypatch.setattr(secrets, "choice", random.Random(1).choice)  # the server's chance moves
    declarations = Declarations((STATIC / "payloads.d.ts").read_text(encoding="utf-8"))
    client = serve()
    inputs = accepted_inputs(create_app(client.registry))
    assert sorted(inputs) == sorted(declarations.field_names("Routes"))
    for route, examples in inputs.items():
        assert {*examples[0], "answer"} == set(declarations.field_names("Routes", route)), route
        for example in examples:
            for part, value in example.items():
                declarations.check(value, "Routes", route, part)
    visit_shipped_games(Visitor(client, declarations))
    visit_edited_rules(Visitor(serve(write("oddities.rules", ODDITIES)), declarations), write)
    unseen = list(declarations.unseen())
    assert not unseen, "\n".join(["Remove these from payloads.d.ts, or make this test meet them:", *unseen])


SAMPLE = """
    export interface Base { kind: "a" | "b"; size?: number }
    export interface Card extends Base { at: [number, string | null]; names: Record<string, boolean[]> }
    """
CARD = {"kind": "a", "size": 1, "at": [1, None], "names": {"x": [True]}}


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (CARD | {"more": 1}, "Card.more is not declared"),
        ({"kind": "a", "at": [1, None]}, "Card.names is missing"),
        (CARD | {"kind": "c"}, "Card.kind is 'c'"),
        (CARD | {"size": True}, "Card.size is True, not `number`"),
        (CARD | {"size": None}, "Card.size is None, not `number`"),
        (CARD | {"at": [1]}, "Card.at is [1]"),
        (CARD | {"names": {"x": [0]}}, "Card.names.x[0] is 0, not `boolean`"),
    ],
)
def test_a_value_that_is_not_declared_is_refused(value, said):
    with pytest.raises(Mismatch, match=re.escape(said)):
        Declarations(SAMPLE).check(value, "Card")


def test_a_declaration_that_no_value_meets_is_listed():
    declarations = Declarations(SAMPLE)
    declarations.check(CARD, "Card")
    assert list(declarations.unseen()) == [
        'line 2: `"b"` is never seen',
        "line 2: `size?: number` is never absent",
        "line 3: `string` is never seen",
    ]


def test_no_script_turns_the_checks_off():
    scripts = {path.name: path.read_text(encoding="utf-8") for path in STATIC.glob("*.[jt]s")}
    escape = r"@ts-|biome-ignore|@\w+ \{[^\n]*\b(any|Function|Object)\b[^\n]*\}|\{[*?]\}"
    assert "table.js" in scripts
    assert [name for name, text in scripts.items() if re.search(escape, text)] == []

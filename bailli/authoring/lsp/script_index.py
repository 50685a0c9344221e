"""What each name in a playthrough stands for. Its expressions are checked against the game, and nothing is played."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from bailli.authoring.lsp.buffers import Buffers
from bailli.authoring.lsp.index import ROUTINE, VALUE, Index
from bailli.authoring.lsp.parsed_files import Errors, parsed_script
from dsl import model
from dsl.check.expressions import check
from dsl.check.scope import Context, Scope
from dsl.check.statements import check_routine
from dsl.diagnostics import Code
from dsl.source import Span, Texts
from dsl.spellings import Spellings
from dsl.syntax import script_tree as script
from dsl.syntax import tree
from dsl.syntax.phrases import key_of


@dataclass
class Scene:
    """The parts of a playthrough that are read with the same game and the same seats."""

    game: script.SetGame | None
    players: script.SetPlayers | None
    parts: list[tree.Node]

    def seats(self, rules: model.Rules) -> list[str]:
        count = min(self.players.count, rules.most_players) if self.players else rules.fewest_players
        named = [name.text for name in self.players.names] if self.players else []
        return named or [f"p{seat}" for seat in range(1, count + 1)]


@dataclass
class ScriptIndex(Index):
    """The game's index, with the names of one scene in the place of the game's own."""

    game: Index | None = None
    reasons: list[tree.Text] = field(default_factory=list)


def scenes(parts: Sequence[tree.Node]) -> list[Scene]:
    """The first scene has the header, and the scenarios that keep to it. A position goes where it is given."""
    opening = [part for part in parts if not isinstance(part, script.Scenario | script.Position)]
    found = [_scene(opening, Scene(None, None, []))]
    shared = [part for part in opening if isinstance(part, script.Step | script.SetOption)]
    for scenario in (part for part in parts if isinstance(part, script.Scenario)):
        own = _scene(scenario.parts, found[0])
        if own.game is found[0].game and own.players is found[0].players:
            found[0].parts.append(scenario)
        else:
            found.append(replace(own, parts=[scenario, *shared]))
    given = [
        {node.title.text for part in scene.parts for node in part.walk() if isinstance(node, script.GivenPosition)}
        for scene in found
    ]
    for position in (part for part in parts if isinstance(part, script.Position)):
        users = [scene for scene, titles in zip(found, given, strict=True) if position.title.text in titles]
        for scene in users or found[:1]:
            scene.parts.append(position)
    return found


def _scene(parts: Sequence[tree.Node], outer: Scene) -> Scene:
    game = next((part for part in parts if isinstance(part, script.SetGame)), outer.game)
    return Scene(game, next((p for p in parts if isinstance(p, script.SetPlayers)), outer.players), list(parts))


def index_script(path: str, buffers: Buffers, game_index: Callable[[tuple[str, ...]], Index]) -> Iterator[ScriptIndex]:
    text = buffers.text(path)
    parsed, syntax_errors = parsed_script(text, path)
    for scene in scenes(parsed.parts):
        named = Index(Texts({path: text}))
        named.link(scene.game.references if scene.game else (), buffers)
        game = game_index(tuple(named.files.values())) if named.files and not named.errors else named
        index = ScriptIndex(game.texts.plus(Texts({path: text})), game.rules, [*syntax_errors, *game.errors])
        index.add(scene.parts)
        index.meanings, index.labelled, index.files = dict(game.meanings), game.labelled, named.files
        index.game, index.declared = game, dict(game.declared)
        _resolve(scene, index, path)
        yield index


def _resolve(scene: Scene, index: ScriptIndex, path: str) -> None:
    nodes = [node for part in scene.parts for node in part.walk()]
    for name in scene.players.names if scene.players else ():
        index.declare(name, "seat", path)
    if not index.rules:
        return
    index.seats = scene.seats(index.rules)
    report = Errors(index.texts)
    context = Context(index.rules, report, seats=index.seats, finished=True, record=index.record)
    for node in nodes:
        _check_step(node, index, Scope(context))
    if report.errors:
        index.recover(replace(context, report=Errors(index.texts)))
    index.made = index.game.made if index.game else set()
    index.read_record({})
    fields = {node.name.span for node in nodes if isinstance(node, tree.Attribute)}
    for span, name in index.names.items():
        if span not in index.meanings and span not in fields and span not in index.files:
            index.use(name, ("seat", path))
    # Only a move's place in the game tells the types of its arguments, so other errors here prove nothing.
    unknown = [error for error in report.found if error.code in (Code.UNKNOWN_NAME, Code.UNKNOWN_FIELD)]
    spellings = Spellings(index.rules.declarations if unknown else ())
    index.errors += (error for error in unknown if not _is_in_a_label(error.span, spellings, index.texts))


def _is_in_a_label(at: Span, spellings: Spellings, texts: Texts) -> bool:
    """A label follows its name through a rename, so it hides no use of one."""
    word, line = " ".join(key_of(texts.quote(at))), " ".join(key_of(texts.line_at(at)))
    labels = (" ".join(key_of(text)) for text, _ in spellings.labels)
    return any(
        f" {label} " in f" {line} " and (f" {word} " in f" {label} " or f" {label} " in f" {word} ") for label in labels
    )


def _check_step(node: tree.Node, index: ScriptIndex, scope: Scope) -> None:
    values: Sequence[tree.Expr] = ()
    match node:
        case script.Given() | script.Position():
            check_routine(model.Routine("given", "given", node.span), node.body, scope)
        case script.SetOption():
            index.use(node.name, VALUE)
            values = [node.value]
        case script.Move():
            index.use(node.name, ROUTINE)
            values = node.arguments
        case script.StartAt() | script.StopAfter():
            index.use(node.phase, ROUTINE)
        case script.Refuse(reason=tree.Text() as reason):
            index.reasons.append(reason)
        case script.ExpectWinners():
            values = node.players
        case script.Expect(condition=value) | script.ExpectToMove(player=value):
            values = [value]
        case script.Autoplay(until=value) if value:
            values = [value]
    for value in values:
        check(value, scope)

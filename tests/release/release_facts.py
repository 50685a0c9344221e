"""What must stay true of a game or a position, as JSON data. The recorder and the tests take it in the same way."""

import hashlib
import json
import random
from pathlib import Path

import bailli
from dsl import model
from dsl.types import Domain, is_runnable

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/games.json"))
MOST_DECISIONS = 3000


def recorded(name):
    """Each entry of this file in every release, as (the release's folder, key, value)."""
    files = ((release, json.loads((release / name).read_text(encoding="utf-8"))) for release in RELEASES)
    return [(release, key, value) for release, entries in files for key, value in entries.items()]


def digest(data):
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


def position(state):
    view = state.view(0)
    return {
        "to_move": state.to_move,
        "scores": state.scores(),
        "ranks": state.ranks(),
        "moves": digest([str(move) for move in state.moves()]),
        "view": digest([view["players"], view["state"], view["kinds"]]),
    }


def played(game, seed, decisions=MOST_DECISIONS):
    """A random game, and all the legal moves that it offered, in their order."""
    state, generator, offered = game.start(seed), random.Random(seed), []
    while not state.is_over and len(offered) < decisions:
        moves = state.moves()
        offered.append([str(move) for move in moves])
        state.play(moves[int(generator.random() * len(moves))])
    return state, offered


def seeded_games(game):
    games = (played(game, seed) for seed in (1, 2))
    return [{"decisions": len(offered), "offered": digest(offered), **position(state)} for state, offered in games]


def names(game):
    """Every name that a variant can use, or might have taken, with its type."""
    rules = _rules(game)
    found = [f"players {rules.fewest_players} to {rules.most_players}"]
    found += [f"option {name} = {value}" for name, value in game.options.items()]
    for name, symbol in rules.values.items():
        if isinstance(symbol, Domain):
            found.append(f"{symbol.word} {name}: {' '.join(member.name for member in symbol.members)}")
            found += [f"{name}.{_declared(part)}" for part in symbol.fields.values()]
        elif isinstance(symbol, model.Storage | model.Formula):
            found.append(_declared(symbol))
        elif isinstance(symbol, model.Copies):
            found.append(f"copies {name}")
    found += [f"player.{_declared(part)}" for part in rules.player.fields.values()]
    found += [f"resource {resource.name}" for resource in rules.resources]
    for routine in rules.all_routines:
        if routine.word != "effect" and not routine.implied:
            parameters = ", ".join(f"{p.local.name}: {p.local.type}" for p in routine.parameters)
            found.append(f"{routine.word} {routine.name}({parameters})")
    found += [f"invariant {invariant.title}" for invariant in rules.invariants]
    return sorted(set(found))


def _declared(part):
    if isinstance(part, model.Storage):
        word = f"{part.secrecy} {'zone' if part.is_zone else 'var'}"
        return f"{part.name}{''.join(f'[{key}]' for key in part.keys)}: {word} of {part.type}"
    return f"{part.name}({', '.join(f'{p.name}: {p.type}' for p in part.parameters)}): {part.type}"


def questions(game):
    """Expressions for each plain define and each field, since random games do not read them all."""
    rules = _rules(game)
    found = [f.name for f in rules.values.values() if isinstance(f, model.Define) and not f.parameters]
    for kind in rules.domains:
        fields = (part for part in kind.fields.values() if isinstance(part, model.Field) and not is_runnable(part.type))
        found += [f"(each_one.{part.name} for each_one in {kind.name})" for part in fields]
    return found


def answers(game, expressions):
    """In the middle of a game. A define may make no sense there, and that is an answer too."""
    state, found = played(game, 1, len(played(game, 1)[1]) // 2)[0], {}
    for expression in expressions:
        try:
            found[expression] = digest(state.evaluate(expression))
        except bailli.RulesError as error:
            found[expression] = error.diagnostics[0].code
    return found


def targets(game, folder):
    """All that a variant can put a trigger on. The checker says which routines take none."""
    routines = _rules(game).all_routines
    found = sorted({r.name for r in routines if r.word in ("action", "phase", "procedure") and not r.implied})
    try:
        watched(game.name, found, game.players, folder)
    except bailli.RulesError as error:
        return [name for name in found if not any(f"before {name}:" in str(fault) for fault in error.diagnostics)]
    return found


def watched(name, routines, players, folder):
    """The game under a variant that notes when each routine runs, which any user's trigger relies on."""
    lines = [f"variant watcher of {name}", "var trail_of_runs: number = 0"]
    for number, routine in enumerate(routines, 1):
        lines.append(f"before {routine}: trail_of_runs = (31 * trail_of_runs + {number}) % 1000003")
    path = folder / "watcher.rules"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return bailli.load(path, players, backend="python")


def _rules(game):
    """This file also runs against releases, and the first had no inner game."""
    return game._inner.rules if hasattr(game, "_inner") else game._rulebook.rules

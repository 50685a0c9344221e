"""Worked examples: for each action, one move from a scenario that passes under these very rules."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, takewhile
from pathlib import Path

from bailli.bots.seated import SeatedBot
from bailli.core.history import Moved
from bailli.core.inner_state import InnerState
from bailli.core.playthroughs.loader import seated
from bailli.core.playthroughs.runner import Runner
from bailli.core.playthroughs.script import Scenario, read_script
from bailli.core.rulebook import typed_setting
from bailli.documents.aid.document import Entry, Item
from bailli.scene.narration import PlayersNarrator
from bailli.scene.palette import Palette
from bailli.scene.previews import previews
from bailli.text.vocabulary import capitalised
from dsl.diagnostics import Faulty
from dsl.finder import SUFFIX
from dsl.source import Disk
from dsl.syntax import script_tree as script
from dsl.types import BUNDLE
from interpreter import secrecy
from interpreter.engine import Position

_MOST_EXAMPLES = 14
_TRIES = 4  # scenarios for each action
_MOST_STEPS = 40
_MOST_LINES = 7


def worked_examples(palette: Palette) -> list[Entry]:
    """Of the moves tried, the one that does the most."""
    scenarios = _scenarios(palette)
    played = {id(each): {s.move.name.text for s in each.steps if isinstance(s, script.Play)} for each in scenarios}
    uses = Counter(name for names in played.values() for name in names)
    actions = [name for name, routine in palette.rules.routines.items() if name in uses and routine.word == "action"]
    chosen = sorted(actions, key=uses.__getitem__, reverse=True)[:_MOST_EXAMPLES]
    examples, palettes = [], dict[tuple[str, ...], Palette]()
    for action in (action for action in actions if action in chosen):
        tried = [each for each in scenarios if action in played[id(each)]]
        states = filter(None, (_run(palette, each) for each in tried[:: max(1, len(tried) // _TRIES)][:_TRIES]))
        told = [lines for state in states for lines in _moves(_for(state, palette, palettes), state, action)]
        if told:
            fullest = max(told, key=len)
            move, *lines = map(capitalised, fullest)
            examples.append(Entry(f"example {action}", move, [*map(Item, lines)]))
    return examples


def _for(state: InnerState, palette: Palette, known: dict[tuple[str, ...], Palette]) -> Palette:
    """A scenario has its own names for the seats."""
    if state.game.seats not in known:
        known[state.game.seats] = Palette(state.game, palette.wording.language)
    return known[state.game.seats]


def _scenarios(palette: Palette) -> list[Scenario]:
    """The short ones beside the rule files, for the number of players that most of them have: each takes a compile."""
    folders = {Path(file).parent / "scenarios" for file in palette.rules.texts.files if file.endswith(SUFFIX)}
    found: list[Scenario] = []
    for path in sorted(path for folder in folders for path in folder.glob("*.play")):
        with suppress(Faulty):
            found += read_script(str(path), Disk())
    found = [each for each in found if _is_plain(each, palette)]
    counts = Counter(each.header.players and each.header.players.count for each in found)
    usual = max(counts, key=counts.__getitem__, default=None)
    return [each for each in found if (each.header.players and each.header.players.count) == usual]


def _is_plain(scenario: Scenario, palette: Palette) -> bool:
    named = scenario.header.game.references if scenario.header.game else ()
    is_ours = {Path(each.text).stem for each in named} <= {
        *palette.rules.lineage,
        *(Path(p).stem for p in palette.game.rulebook.paths),
    }
    is_short = len(scenario.steps) <= _MOST_STEPS and not any(isinstance(s, script.Autoplay) for s in scenario.steps)
    return is_ours and is_short and not scenario.header.settings


def _run(palette: Palette, scenario: Scenario) -> InnerState | None:
    game = palette.game
    settings = [typed_setting(option.name, game.written_options[option.name]) for option in palette.binding.settings]
    with suppress(Faulty):
        return Runner(
            seated(game.rulebook, scenario.header, game.players, settings, "python"), scenario, SeatedBot
        ).run()
    return None


def _moves(palette: Palette, state: InnerState, action: str) -> Iterator[list[str]]:
    """Each move of this action that does something, then its player's holdings before, then what follows from it."""
    narrator = PlayersNarrator(state, secrecy.REFEREE, palette)
    _, position = narrator.opening()
    for entry in state.history.entries():
        before, (lines, position) = position, narrator.step(position, entry)
        if isinstance(entry, Moved) and entry.action == action and before.seat:
            move, *others = dropwhile(lambda line: line.kind != "move", lines)
            effects = [line.text for line in takewhile(lambda line: line.follows, others)]
            if not effects and (preview := previews(palette, before)[before.moves.index(entry.code(before))]):
                effects = preview.changes
            if 0 < len(effects) < _MOST_LINES:
                yield [move.text, *_holdings(palette, before), *(line.removesuffix(".") for line in effects)]


def _holdings(palette: Palette, position: Position) -> list[str]:
    layout, resources = palette.game.engine.layout, palette.rules.resources
    held = [
        position.slots[layout.holding(r.number, position.seat)] * (not palette.hint(r.name, "omit")) for r in resources
    ]
    who = palette.wording.seat(position.seat)
    return (
        [palette.wording.phrase("Before this move, {} has {}", who, palette.spoken(held, BUNDLE))] if any(held) else []
    )

"""Turn the text of a playthrough back into a state."""

from dataclasses import replace

from bailli.core.errors import as_text
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.playthroughs.loader import rules_changed, seated
from bailli.core.playthroughs.runner import Autoplayer, Runner
from bailli.core.playthroughs.saved_rules import played_with
from bailli.core.playthroughs.script import Scenario, read_script
from bailli.core.rulebook import Rulebook, typed_setting
from dsl.diagnostics import Code, Faulty, fault
from dsl.source import Memory, Provider
from dsl.syntax import tree

_FILE = "<saved game>"


def read_text(text: str) -> Scenario:
    return read_save(_FILE, Memory({_FILE: as_text(text, "a saved game")}))


def read_save(path: str, provider: Provider) -> Scenario:
    first, *others = read_script(path, provider)
    if others:
        message = "a saved game is one scenario, and this is a second"
        raise fault(others[0].span, Code.SCRIPT, message).quoting(first.texts)
    if first.header.game is None:
        message = "this is not a saved game: it names no game"
        raise fault(first.span, Code.MISSING, message, "pass what `dump()` gave").quoting(first.texts)
    return first


def rules_for(saved: Scenario, given: Rulebook, *, current_rules: bool) -> Rulebook:
    """The rules that the save was played with, unless they are lost or the `given` ones are asked for.

    Raises `Faulty` if it is a save of another game.
    """
    assert saved.header.game
    named = saved.header.game.references[-1]
    book = given if current_rules else played_with(saved, given) or given
    name = named.text if isinstance(named, tree.Name) else book.rules.name
    is_renamed = isinstance(named, tree.Text) and named.text == given.absolute_paths[-1]
    if name != given.rules.name and not is_renamed:
        message = f"this is a game of {name}, not of {given.rules.name}"
        raise fault(named.span, Code.RULES_CHANGED, message, f"load {name}").quoting(saved.texts)
    return book


def resumed(saved: Scenario, game: InnerGame, bots: type[Autoplayer], *, current_rules: bool = False) -> InnerState:
    game = _set_up(saved, rules_for(saved, game.rulebook, current_rules=current_rules), game)
    changed = rules_changed(game, saved)
    try:
        state = Runner(game, saved, bots, traced=False).run()
    except Faulty as error:
        raise Faulty(*(replace(d, code=Code.RULES_CHANGED) for d in changed), *error.diagnostics) from None
    if changed and not current_rules:
        hint = "its moves are all still legal: pass `allow_changed_rules=True` to go on under the present rules"
        raise Faulty(replace(changed[0], code=Code.RULES_CHANGED, hint=hint))
    state.manual = saved.header.manual_chance
    state.run_on()
    return state


def _set_up(saved: Scenario, book: Rulebook, game: InnerGame) -> InnerGame:
    """The game with the save's players and options. What the save leaves out is taken from `game`."""
    header, own = saved.header, game.written_options
    written = {name: saved.texts.quote(setting.value.span) for name, setting in header.settings.items()}
    seats = header.players and (tuple(name.text for name in header.players.names) or header.players.count)
    if book is game.rulebook and seats in (None, game.seats) and own | written == own:
        return game
    unset = {option.name for option in book.rules.options} - written.keys()
    kept = [typed_setting(name, value) for name, value in own.items() if name in unset]
    try:
        return seated(book, header, game.seats, [*kept, *header.settings.values()], game.backend)
    except Faulty as error:
        raise error.quoting(saved.texts) from None

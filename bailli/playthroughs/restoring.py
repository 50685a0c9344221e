"""Turn the text of a playthrough back into a state."""

from dataclasses import replace

from bailli.game import Game
from bailli.loading import typed_setting
from bailli.playthroughs.library import rules_changed, seated
from bailli.playthroughs.runner import Runner
from bailli.playthroughs.script import read_script
from bailli.state import State
from dsl.diagnostics import Code, Faulty, fault
from dsl.source import Memory
from dsl.syntax import tree

_FILE = "<saved game>"


def restore(game: Game, text: str, allow_changed_rules: bool) -> State:
    first, *others = read_script(_FILE, Memory({_FILE: text}))
    header = first.header
    try:
        if others:
            raise fault(others[0].span, Code.SCRIPT, "a saved game is one scenario, and this is a second")
        if header.game is None:
            raise fault(
                first.span,
                Code.MISSING,
                "this is not a saved game: it names no game",
                "pass what `dump()` gave",
            )
        named = header.game.references[-1]
        if isinstance(named, tree.Name) and named.text != game.name:
            raise fault(
                named.span,
                Code.RULES_CHANGED,
                f"this is a game of {named.text}, not of {game.name}",
                f"load {named.text}",
            )
        own = dict(game._written_options())
        saved = {name: first.texts.quote(setting.value.span) for name, setting in header.settings.items()}
        seats = header.players and (tuple(name.text for name in header.players.names) or header.players.count)
        if seats not in (None, game.seats) or own | saved != own:
            kept = [typed_setting(name, value) for name, value in own.items() if name not in saved]
            game = seated(game._rulebook, header, game.seats, [*kept, *header.settings.values()], game._backend)
    except Faulty as error:
        raise error.quoting(first.texts) from None
    changed = rules_changed(game, first)
    try:
        state = Runner(game, first, traced=False).run()
    except Faulty as error:
        raise Faulty(*(replace(d, code=Code.RULES_CHANGED) for d in changed), *error.diagnostics) from None
    if changed and not allow_changed_rules:
        hint = "its moves are all still legal: pass `allow_changed_rules=True` to go on under the present rules"
        raise Faulty(replace(changed[0], code=Code.RULES_CHANGED, hint=hint))
    state._manual = header.manual_chance
    state._run_on()
    return state

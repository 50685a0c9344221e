"""The start of a table: from the lobby's form, or from a playthrough."""

import secrets
from collections.abc import Collection, Mapping, Sequence

from bailli.bots import specs
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.playthroughs.loader import seated
from bailli.core.playthroughs.script import Scenario
from bailli.core.rulebook import Rulebook, typed_setting
from bailli.web.logic import replay
from bailli.web.logic.records import BACKEND, Key, Setup, people
from bailli.web.logic.refusal import Problem, Refusal
from dsl.diagnostics import Faulty


def check_bots(bots: Sequence[str | None], strategies: Collection[str]) -> None:
    """Only a plain name: the full form of a bot can import any module."""
    if not set(filter(None, bots)) <= {*specs.names(), *specs.with_strategies(strategies)}:
        raise Refusal(Problem.INVALID, "There is no such bot.")


def from_form(
    book: Rulebook,
    names: Sequence[str],
    bots: Sequence[str | None],
    options: Mapping[str, str],
    *,
    shared: bool,
    pace: float,
) -> tuple[Setup, InnerState]:
    game = InnerGame(book, names, [typed_setting(*item) for item in options.items()], backend=BACKEND)
    seats = people(bots)
    keys = [Key(seats=seats if shared else seats[:1], is_host=True), Key(seats=[])]
    keys += [] if shared else [Key(seats=[seat]) for seat in seats[1:]]
    setup = Setup(names=list(game.seats), bots=list(bots), options=dict(options), keys=_tokens(keys), pace=pace)
    return setup, InnerState.begin(game, manual=True)


def from_scenario(book: Rulebook, scenario: Scenario) -> tuple[Setup, InnerState, list[str]]:
    """Everyone in it becomes a person at one screen. Also gives the faults that stopped it."""
    header = scenario.header
    try:
        game = seated(book, header, None, list(header.settings.values()), BACKEND)
    except Faulty as error:
        raise error.quoting(scenario.texts) from None
    state, problems = replay.run(game, scenario)
    keys = _tokens([Key(seats=list(range(game.players)), is_host=True), Key(seats=[])])
    options = {name: value for name, value in game.written_options.items() if name in header.settings}
    setup = Setup(names=list(game.seats), bots=[None] * game.players, options=options, keys=keys)
    return setup, state, [str(problem) for problem in problems]


def _tokens(keys: Sequence[Key]) -> dict[str, Key]:
    return {secrets.token_urlsafe(24): key for key in keys}

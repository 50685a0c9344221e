"""The file in which a game is kept as it goes, and the way back from it."""

import os
import re
from collections.abc import Collection, Sequence

from bailli.bots.seated import SeatedBot
from bailli.bots.specs import BUILT_IN
from bailli.core.files import write_new, write_whole, writing
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.playthroughs import restore
from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.playthroughs.script import Scenario
from bailli.core.rulebook import Rulebook, read_rulebook
from dsl.diagnostics import Faulty

HUMAN = "human"

_HEADING = "# Kept by `bailli play`. Seats: "
_PLAIN_SPEC = re.compile(r"(\w+)(:\w+=[\w.]+|\+\w+)*")


class Autosave:
    """Writes the game to one file, and never over another. With no path, it takes the first free name."""

    def __init__(self, path: str | None = None, *, is_own: bool = False) -> None:
        self.path, self._is_own = path or None, is_own
        self._written = b""

    def keep(self, state: InnerState, seats: Sequence[str], *, folder: str = "") -> str:
        """Gives the file's name. Raises `Faulty` if it cannot be written."""
        data = f"{_HEADING}{','.join(seats)}\n{state.dump()}".encode()
        # The file holds every secret and the chance to come, so it is for its owner alone.
        if self.path is None:
            stem = os.path.join(folder, state.game.name)
            with writing(f"{stem}-1.play"):
                self.path = write_new(lambda number: f"{stem}-{number}.play", data, private=True)
        elif data != self._written or not os.path.exists(self.path):
            write_whole(self.path, data, overwrite=self._is_own, private=True)
        self._is_own, self._written = True, data
        return self.path


def is_kept(text: str) -> bool:
    return text.startswith(_HEADING)


def seats_in(text: str, strategies: Collection[str]) -> str | None:
    """The seats that a save names, if all are people, built-in bots or strategies. Others could import code."""
    written = text.partition("\n")[0].removeprefix(_HEADING).strip()
    specs = [_PLAIN_SPEC.fullmatch(spec) for spec in written.split(",")]
    known = (HUMAN, *BUILT_IN, *strategies)
    return written if is_kept(text) and all(spec and spec[1] in known for spec in specs) else None


def rules_to_resume(
    saved: Scenario, game: str | None, variants: Sequence[str], current_rules: bool
) -> tuple[Rulebook, bool]:
    """The rules to go on under, and whether they are older than the files. `game` is the one named, if any."""
    loader = ScenarioLoader(variants=() if game else variants, current_rules=current_rules)
    if game is None:
        return loader.rulebook(saved), loader.has_older_rules(saved)
    try:
        given = read_rulebook(game, variants)
    except Faulty:
        if current_rules or not saved.header.files:
            raise
        return loader.rulebook(saved), False
    book = restore.rules_for(saved, given, current_rules=current_rules)
    return book, bool(saved.header.files) and book is not given


def resumed(saved: Scenario, game: InnerGame) -> InnerState:
    """Under this game's rules, and with chance moving by itself."""
    state = restore.resumed(saved, game, SeatedBot, current_rules=True)
    state.manual = False
    with state.running():
        state.run_on()
    return state

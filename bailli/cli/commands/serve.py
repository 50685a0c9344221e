"""`bailli serve`."""

import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, NoReturn

import platformdirs
import typer

from bailli.cli.common import OLDER_RULES, CurrentRules, Options, Players, Variants, repeat, reporting, settings
from bailli.core.errors import needs_extra
from bailli.core.inner_game import InnerGame
from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.playthroughs.script import read_script
from bailli.core.shipped import disk_finder
from bailli.documents.aid.as_html import aid_page
from bailli.terminal.console import say
from bailli.web import table_file
from bailli.web.logic.refusal import Refusal
from bailli.web.registry import Registry
from dsl.pictures import unusable

_WEB_IS_MISSING = needs_extra("the table", "web")
_TABLES_LISTED = 5


def _stop(message: str) -> NoReturn:
    say(message, stream=sys.stderr)
    raise typer.Exit(1)


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="A game, or a .play file. By default, every shipped game.")
    ] = None,
    port: Annotated[int, typer.Option(metavar="P", min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    folder: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the tables are kept.")] = None,
    players: Players = None,
    option: Options = None,
    variants: Variants = None,
    current_rules: CurrentRules = False,
) -> None:
    """Play in the browser."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        _stop(_WEB_IS_MISSING)
    if game is None and (players is not None or option or variants):
        raise typer.BadParameter("--players, --option and --with need a GAME")

    from bailli.web import server  # noqa: PLC0415 (FastAPI is an extra)

    folder = (folder or platformdirs.user_data_path("bailli") / "tables").absolute()
    finder, scenario, older = disk_finder(), None, None
    try:
        listener = server.listen(host, port)
    except (OSError, UnicodeError, TypeError) as error:
        _stop(f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}; try --port 0")
    with listener, reporting(False):
        chosen = settings(option)
        if game and game.endswith(".play"):
            scenario = read_script(game, finder.provider)[0]
            loader = ScenarioLoader(players, chosen, variants or (), current_rules)
            played, current = loader.game(scenario).rulebook, loader.current(scenario)
            paths, older = current.paths if current else (), None if played is current else played
            if loader.has_older_rules(scenario):
                say(OLDER_RULES, "yellow", sys.stderr)
        else:
            paths = tuple(finder.typed(name) for name in ([game, *(variants or ())] if game else ()))
        try:
            options = {setting.name.text: setting.written for setting in chosen}
            registry = Registry(folder, paths, players, options, write_aid=aid_page)
            book = registry.rule_files.current(registry.served) if paths else None
            if book:
                repeat([*(scenario.doubts if scenario else ()), *book.doubts, *unusable(book.rules, in_sheets=True)])
                InnerGame(book, players, chosen)
            claim = server.claim(registry)
            if scenario:
                registry.load(scenario, older or book)
        except OSError as error:
            _stop(f"cannot keep tables in {folder}: {error.strerror}")
        except Refusal as refusal:
            _stop(refusal.reason)
        _welcome(registry, server.address(host, listener))
        # A thinking bot hands the interpreter to a waiting request sooner.
        sys.setswitchinterval(0.001)
        with claim, suppress(KeyboardInterrupt):
            server.Server(registry, host).run([listener])


def _welcome(registry: Registry, address: str) -> None:
    say(f"The table is at {address}", "bold")
    say(f"Games are kept in {registry.folder}. Ctrl-C stops the server and loses nothing.")
    for path in sorted(registry.files(), key=os.path.getmtime, reverse=True)[:_TABLES_LISTED]:
        with suppress(OSError, ValueError, KeyError, TypeError):
            header = table_file.header(path)
            setup, name = header["setup"], Path(header["rules"]["paths"][-1]).stem
            say(f"  {name} ({', '.join(setup['names'])}): {address}#{path.stem}/{next(iter(setup['keys']))}")
    sys.stdout.flush()

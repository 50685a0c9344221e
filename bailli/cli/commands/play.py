"""`bailli play`."""

import secrets
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from bailli.bots.levels import bot_at
from bailli.cli.common import (
    OLDER_RULES,
    Backend,
    CurrentRules,
    Force,
    Language,
    Options,
    Players,
    Variants,
    check_language,
    chosen_rules,
    repeat,
    reporting,
    settings,
)
from bailli.core.errors import IllegalMove
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.platforms import shell_argument
from bailli.core.playthroughs import restore
from bailli.core.playthroughs.loader import rules_changed
from bailli.terminal.autosave import Autosave, is_kept, resumed, rules_to_resume, seats_in
from bailli.terminal.console import say
from bailli.terminal.game_loop import GameLoop
from dsl.limits import room_to_recurse
from dsl.source import Disk, printable


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="A shipped game's name, or a path. --resume needs none.")
    ] = None,
    bots: Annotated[
        str | None,
        typer.Option(
            "--bots",
            metavar="A,B",
            help="For each seat: human, a level (beginner, easy, medium, hard, expert) or a bot. "
            "The last takes any seats left.",
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option("--seed", metavar="S", min=0, max=2**63, help="The same seed gives the same rolls and draws."),
    ] = None,
    resume: Annotated[str | None, typer.Option("--resume", metavar="FILE", help="Go on with a saved game.")] = None,
    save: Annotated[str | None, typer.Option("--save", metavar="FILE", help="Where to keep the game.")] = None,
    language: Language = "en",
    force: Force = False,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    current_rules: CurrentRules = False,
    backend: Backend = "auto",
) -> None:
    """Play in the terminal, by default against a random bot. The game is kept in a file as it goes."""
    if resume is not None and (players is not None or seed is not None or options):
        raise typer.BadParameter("a saved game has its own players, options and seed", param_hint="--resume")
    if game is None and resume is None:
        raise typer.BadParameter("name a game, or give --resume a saved one", param_hint="GAME")
    with reporting(False), room_to_recurse():
        autosave = Autosave(save, is_own=force)
        if resume is None:
            chosen, book = settings(options), chosen_rules(game or "", variants)
            if players is None and bots:
                players = max(bots.count(",") + 1, book.rules.fewest_players)
            state = InnerState.begin(
                InnerGame(book, players, chosen, backend=backend), secrets.randbits(62) if seed is None else seed
            )
        else:
            saved = restore.read_save(resume, Disk())
            book, is_older = rules_to_resume(saved, game, variants or (), current_rules)
            repeat([*saved.doubts, *book.doubts])
            if is_older:
                say(OLDER_RULES, "yellow")
            text = saved.texts.files[resume]
            state = resumed(saved, InnerGame(book, None, (), backend=backend))
            bots = bots or seats_in(text, book.rules.strategies)
            if rules_changed(state.game, saved):
                say(f"The rules have changed since {resume} was saved, but its moves are still legal.", "yellow")
            elif is_kept(text) and save in (None, resume):
                autosave = Autosave(resume, is_own=True)
        check_language(language, state.game)
        seats = [bot_at(seat, state.game) for seat in _seats(bots, state.game.players)]
        try:
            game_loop = GameLoop(state, seats, autosave, language)
        except ValueError as error:
            raise typer.BadParameter(printable(str(error)), param_hint="--bots") from None
        if save is not None:
            autosave.keep(state, seats)
        try:
            game_loop.run()
        except IllegalMove as error:
            say(f"A bot went wrong: {error}", "red", sys.stderr)
            raise typer.Exit(1) from None
        finally:
            if game_loop.kept:
                _say_where(game_loop.kept, game, variants or (), is_over=game_loop.state.is_over)


def _seats(bots: str | None, players: int) -> list[str]:
    named = [spec.strip() for spec in bots.split(",")] if bots else ["human", "random"][:players]
    if len(named) > players:
        raise typer.BadParameter(f"that is {len(named)} seats, and the game has {players}", param_hint="--bots")
    return named + named[-1:] * (players - len(named))


def _say_where(path: str, game: str | None, variants: Sequence[str], *, is_over: bool) -> None:
    layers, file = "".join(f" --with {shell_argument(variant)}" for variant in variants), shell_argument(path)
    rules = f"{shell_argument(game)}{layers} " if game else ""
    command = f"run {file}" if is_over else f"play {rules}--resume {file}"
    say(f"Kept in {path}. To {'read it' if is_over else 'go on'}: bailli {command}", "green")

"""The commands `play`, `aid` and `graph`."""

import os
import secrets
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from bailli.cli.common import (
    OLDER_RULES,
    Backend,
    CurrentRules,
    GameArgument,
    Json,
    Options,
    Players,
    Variants,
    print_json,
    reporting,
    say,
    settings,
    show,
)
from bailli.core.errors import IllegalMove
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.log import languages
from bailli.core.platforms import shell_argument
from bailli.core.playthroughs import restore
from bailli.core.playthroughs.loader import ScenarioLoader, rules_changed
from bailli.core.playthroughs.script import Scenario
from bailli.core.rulebook import Rulebook, read_rulebook
from dsl.diagnostics import Faulty, listing
from dsl.limits import room_to_recurse
from dsl.source import Disk, printable

Language = Annotated[
    str, typer.Option("--language", metavar="CODE", help="en, fr, or one that the game has labels for.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")]


def register(app: typer.Typer) -> None:
    for command in (play, aid, graph):
        app.command()(command)


def _check_language(language: str, game: InnerGame) -> None:
    known = sorted({"fr", *languages(game)})
    if language not in known:
        raise typer.BadParameter(f"choose {listing(known, 'or')}", param_hint="--language")


def _suffix(output: str, allowed: Sequence[str]) -> str:
    suffix = os.path.splitext(output)[1].lower()
    if suffix not in allowed:
        raise typer.BadParameter(f"its name must end in {listing(allowed, 'or')}", param_hint="--output")
    return suffix


def _deliver(text: str, output: str | None, force: bool, wants_json: bool) -> None:
    from bailli.core.files import write_whole

    if output is not None:
        write_whole(output, text.encode(), overwrite=force)
    if wants_json:
        print_json({"file": output, "text": text})
    elif output is not None:
        say(f"Wrote {output}.", "green")
    else:
        # As bytes, since the terminal's encoding may lack some letters.
        typer.echo(text.encode(), nl=False)


def aid(
    game: GameArgument,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="An .html or .md file.")] = None,
    language: Language = "en",
    force: Force = False,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Write the player aid from the rules: Markdown on standard output, or a file to print."""
    from bailli.documents.aid.as_html import as_html
    from bailli.documents.aid.as_markdown import as_markdown
    from bailli.documents.aid.build import make_aid, unused_glosses

    is_html = output is not None and _suffix(output, (".html", ".md")) == ".html"
    with reporting(wants_json), room_to_recurse():
        chosen = settings(options)
        loaded = InnerGame(read_rulebook(game, variants), players, chosen, backend="python")
        _check_language(language, loaded)
        show(unused_glosses(loaded, language), sys.stderr)
        made = make_aid(loaded, language, any_count=players is None)
        _deliver(as_html(made) if is_html else as_markdown(made), output, force, wants_json)


def graph(
    game: GameArgument,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="An .svg file.")] = None,
    language: Language = "en",
    force: Force = False,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Draw the boards and the flow of play as SVG, on standard output or in a file."""
    from bailli.documents.graph.build import graph_as_svg

    if output is not None:
        _suffix(output, (".svg",))
    with reporting(wants_json), room_to_recurse():
        chosen = settings(options)
        loaded = InnerGame(read_rulebook(game, variants), players, chosen, backend="python")
        _check_language(language, loaded)
        _deliver(graph_as_svg(loaded, language), output, force, wants_json)


def play(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="A shipped game's name, or a path. --resume needs none.")
    ] = None,
    bots: Annotated[
        str | None,
        typer.Option("--bots", metavar="A,B", help="`human` or a bot for each seat; the last fills the rest."),
    ] = None,
    seed: Annotated[int | None, typer.Option("--seed", metavar="S", min=0, max=2**63, help="Fix the chance.")] = None,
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
    from bailli.terminal.autosave import Autosave, is_kept, resumed, seats_in
    from bailli.terminal.game_loop import GameLoop

    if resume is not None and (players is not None or seed is not None or options):
        raise typer.BadParameter("a saved game has its own players, options and seed", param_hint="--resume")
    if game is None and resume is None:
        raise typer.BadParameter("name a game, or give --resume a saved one", param_hint="GAME")
    with reporting(False), room_to_recurse():
        autosave = Autosave(save, is_own=force)
        if resume is None:
            chosen, book = settings(options), read_rulebook(game or "", variants)
            if players is None and bots:
                players = max(bots.count(",") + 1, book.rules.fewest_players)
            state = InnerState.begin(
                InnerGame(book, players, chosen, backend=backend), secrets.randbits(62) if seed is None else seed
            )
        else:
            saved = restore.read_save(resume, Disk())
            book, text = _rules_to_resume(saved, game, variants or (), current_rules), saved.texts.files[resume]
            state, bots = resumed(saved, InnerGame(book, None, (), backend=backend)), bots or seats_in(text)
            if rules_changed(state.game, saved):
                say(f"The rules have changed since {resume} was saved, but its moves are still legal.", "yellow")
            elif is_kept(text) and save in (None, resume):
                autosave = Autosave(resume, is_own=True)
        _check_language(language, state.game)
        seats = _seats(bots, state.game.players)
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


def _rules_to_resume(saved: Scenario, game: str | None, variants: Sequence[str], current_rules: bool) -> Rulebook:
    loader = ScenarioLoader(variants=() if game else variants, current_rules=current_rules)
    if game is None:
        book, is_older = loader.rulebook(saved), loader.has_older_rules(saved)
    else:
        try:
            given = read_rulebook(game, variants)
        except Faulty:
            if current_rules or not saved.header.files:
                raise
            return loader.rulebook(saved)
        book = restore.rules_for(saved, given, current_rules=current_rules)
        is_older = bool(saved.header.files) and book is not given
    if is_older:
        say(OLDER_RULES, "yellow")
    return book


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

"""Play a game in the terminal: show the position, read a move, and let the bots answer."""

import shutil
import sys
import tempfile
import textwrap
from collections.abc import Callable, Sequence
from itertools import zip_longest

from bailli.bots.levels import strongest
from bailli.bots.seated import SeatedBot
from bailli.core import log
from bailli.core.errors import IllegalMove, PlayError
from bailli.core.history import Moved
from bailli.core.inner_state import InnerState
from bailli.core.moves import Move
from bailli.core.partners import public_partners
from bailli.core.verdict import names, places, verdict
from bailli.scene.palette import Palette
from bailli.scene.previews import previews
from bailli.scene.prompts import prompt
from bailli.terminal import keyboard
from bailli.terminal.autosave import HUMAN, Autosave
from bailli.terminal.console import say, show
from bailli.terminal.move_text import MoveText
from bailli.terminal.position_text import PositionText, in_columns
from bailli.text import member_in_words
from bailli.text.vocabulary import capitalised
from dsl import limits
from dsl.diagnostics import Diagnostic, Faulty, nearest
from interpreter import secrecy
from interpreter.catalogue import translatable
from interpreter.wording import Wording

_MOST_LISTED = 40
_MOST_TOLD = 80
_MOST_CHANGES = 4
_MOST_REDRAWN = 24  # lines of a picture that is drawn again though nobody else has moved
_HINT_SECONDS = 1
_HELP = translatable(
    {
        "moves [TEXT]": "every legal move, or those with TEXT in them",
        "look [NAME]": "the board again, or what a tile or a card does",
        "log": "the whole game so far",
        "hint": "the move that a bot would make",
        "undo": "take back your last move",
        "save [FILE]": "keep the game in FILE from now on",
        "quit": "stop, and keep the game; so do Ctrl-C and Ctrl-D",
        "help": "this list",
    }
)


class GameLoop:
    """`seats` has "human" or a bot for each seat. Raises `ValueError` for a bot that cannot be made."""

    def __init__(self, state: InnerState, seats: Sequence[str], autosave: Autosave, language: str) -> None:
        self.state, self._seats, self._autosave, self._game = state, seats, autosave, state.game
        self._palette = Palette(self._game, language)
        self._words = self._palette.vocabulary
        self._wording = Wording(self._game.engine.binding, self._game.seats, language)
        self._bots = {
            seat: SeatedBot(spec, self._game, state.seed + seat) for seat, spec in enumerate(seats) if spec != HUMAN
        }
        self._people = [seat for seat in range(len(seats)) if seat not in self._bots]
        self._has_secrets = secrecy.has_secrets(self._game.engine)
        self._hides_screen = self._has_secrets and len(self._people) > 1
        self._at_keyboard: int | None = None
        self._told: dict[int | None, int] = {}
        self._first_history = state.history
        self._has_warned = False
        self._withheld: dict[Diagnostic, None] = {}
        self._has_seen: tuple[int, str | None] | None = None  # the seat and the phase of the latest picture
        self.kept: str | None = None
        self._commands: dict[str, Callable[[str], bool]] = {
            "moves": self._list_moves,
            "look": self._look,
            "log": self._log,
            "hint": self._hint,
            "undo": self._undo,
            "save": self._save,
            "quit": self._quit,
            "help": self._help,
        }

    def run(self) -> None:
        """Play until the game ends or someone stops it. However that happens, `kept` then names the game's file."""
        try:
            self._play()
        except (KeyboardInterrupt, EOFError):
            say()
        finally:
            if self._hides_screen and not self.state.is_over:
                keyboard.wipe()
            show(list(self._withheld), sys.stderr)
            self.kept = self._keep_at_last()

    def _play(self) -> None:
        seated = zip_longest(names(self._wording), self._seats, fillvalue=self._words("automa"))
        who = ", ".join(f"{name} ({self._words('human') if spec == HUMAN else spec})" for name, spec in seated)
        say(self._words("{}: {}", self._wording.label(self._game.name, self._game.title), who), "bold")
        if self._people:
            say(self._words("Type a move or its number. Tab completes, and `help` lists the commands."), "dim")
        bot_moves = 0
        while (seat := self.state.to_move) is not None:
            if seat in self._bots:
                if (bot_moves := bot_moves + 1) > limits.DECISIONS:
                    say(self._words("The bots stop here, after {} moves in a row.", limits.DECISIONS))
                    return
                self.state.play(self._bots[seat].move(self.state))
                self._has_seen = None
            else:
                bot_moves = 0
                self._turn(seat)
        self._end()

    # Showing

    @property
    def _viewer(self) -> int | None:
        """Without secrets, people share one account of the game."""
        if len(self._people) == 1:
            return self._people[0]
        return self._at_keyboard if self._hides_screen else None

    def _width(self) -> int:
        return shutil.get_terminal_size().columns - 1

    def _picture(self) -> PositionText:
        partners = public_partners(self.state, self._wording)
        return PositionText(self._game, self._words, self.state.view(self._viewer), self._width(), partners)

    def _move_text(self) -> MoveText:
        return MoveText(self.state, self._words, self._picture().occupant)

    def _story(self) -> list[log.Line]:
        with self.state.running():
            return log.narrate(self.state, self.state.viewer(self._viewer), self._words.language)

    def _tell(self, lines: Sequence[log.Line]) -> None:
        for line in lines:
            if line.kind == "phase":
                say(f"— {line.text} —", "cyan")
            else:
                say(("  " if line.follows else "") + line.text, None if line.kind == "move" else "dim")

    def _tell_news(self) -> None:
        story = self._story()
        news = story[self._told.get(self._viewer, 0) :]
        if len(news) > _MOST_TOLD and self._people:
            say(self._words("(`log` shows what came before.)"), "dim")
            news = news[-_MOST_TOLD:]
        self._tell(news)
        self._told[self._viewer] = len(story)

    def _draw(self, *, briefly: bool = False) -> None:
        picture = self._picture()
        lines = list(picture.lines())
        say()
        for text, style in picture.players() if briefly and len(lines) > _MOST_REDRAWN else lines:
            say(text, style)
        say()

    def _show_choices(self) -> None:
        question, about = prompt(self._palette, self.state)
        facts = ", ".join(f"{label} {value}".strip() for label, value in about)
        say(f"{question} ({facts})" if facts else question, "bold")
        summaries = self._move_text().summaries()
        if numbered := [(n, move) for n, move in enumerate(self.state.moves(), 1) if move.action not in summaries]:
            self._show_moves(numbered)
        for summary in summaries.values():
            for line in textwrap.wrap(summary, max(self._width(), 20), subsequent_indent="  "):
                say(line)

    def _show_moves(self, numbered: Sequence[tuple[int, Move]], most: int | None = _MOST_LISTED) -> None:
        move_text, effects = self._move_text(), self._effects()
        cells = [f"{number:>2}. {move_text.shown(move)}{effects[number - 1]}" for number, move in numbered[:most]]
        for line in in_columns(cells, self._width()):
            say(line)
        if len(numbered) > len(cells):
            actions = ", ".join(
                dict.fromkeys(self._words.label(move.action, move.action) for _, move in numbered[len(cells) :])
            )
            say(self._words("… and {} more ({}): `moves` lists them all.", len(numbered) - len(cells), actions), "dim")

    def _effects(self) -> list[str]:
        """For each legal move, what it costs and gives, or else what it changes."""
        with self.state.running():
            *_, (_, traced) = log.Narrator(self.state, secrecy.SPECTATOR, self._words.language).steps()
        told = (
            each and [*(each.deal or each.changes[:_MOST_CHANGES]), *each.catches]
            for each in previews(self._palette, traced)
        )
        return [f" — {self._words('; ').join(lines)}" if lines else "" for lines in told]

    def _end(self) -> None:
        if self._hides_screen:
            keyboard.wipe()
            self._at_keyboard = None
        self._tell_news()
        self._draw()
        say(self._words("The game is over."), "bold")
        winners, wording = self.state.outcome().winners, self._wording
        for place, seat, score in places(self.state):
            say(f"{place}{wording.seat(seat + 1)}  {score}", "green" if seat in winners else None)
        say(verdict(self.state, wording), "bold")

    # A person's turn

    def _turn(self, seat: int) -> None:
        self._keep()
        name = self._game.seats[seat]
        if self._hides_screen and seat != self._at_keyboard:
            keyboard.wipe()
            keyboard.ask(self._words("Pass the keyboard to {}, who presses Enter. ", name), forgets=True)
        self._at_keyboard = seat
        self._tell_news()
        self._draw(briefly=self._has_seen == (seat, self.state.phase))
        self._has_seen = seat, self.state.phase
        self._show_choices()
        phase = f" ({self._words.name(self.state.phase)})" if self.state.phase else ""
        choices = [*map(self._move_text().spoken, self.state.moves()), *self._commands]
        choices += [
            f"look {member.name}" for kind in self._words.rules.domains if kind.fields for member in kind.members
        ]
        while not self._obey(keyboard.ask(f"{name}{phase}> ", choices, forgets=self._hides_screen)):
            pass
        self._keep()

    def _obey(self, typed: str) -> bool:
        """Whether the game has changed. A move goes before a command of the same name, unless "/" comes first."""
        moves = self.state.moves()
        word, _, rest = typed.partition(" ")
        if word.removeprefix("/") in self._commands and all(move.action != word for move in moves):
            return self._commands[word.removeprefix("/")](rest.strip())
        if not typed or typed == "?":
            return self._help("")
        if typed.isdecimal():
            if len(typed) < 10 and 1 <= int(typed) <= len(moves):
                return self._try(moves[int(typed) - 1])
            say(self._words("The moves go from 1 to {}.", len(moves)), "red")
            return False
        move_text = self._move_text()
        if typed in map(str, moves):
            return self._try(typed)
        # Half a move is shown and not played, since it may have been typed to see the choices.
        meant, is_whole = move_text.meant(typed)
        if is_whole:
            return self._try(meant[0])
        started = (
            move for move in moves if not rest and any(t.startswith(typed) for t in (str(move), move_text.spoken(move)))
        )
        if candidates := set(meant or started):
            self._show_moves([(number, move) for number, move in enumerate(moves, 1) if move in candidates])
            return False
        return self._try(move_text.with_names(typed))

    def _try(self, move: Move | str) -> bool:
        try:
            self.state.play(move)
        except IllegalMove:
            say(self._words("Refused: {}", self._move_text().reason(str(move))), "red")
        except PlayError as error:
            self._show_faults(error.diagnostics)
            say(self._words("The rules failed, so that move was not made."), "red")
        else:
            return True
        return False

    def _show_faults(self, faults: Sequence[Diagnostic]) -> None:
        if not secrecy.has_secrets_in_play(self._game.engine, self.state.position):
            show(faults, sys.stderr)
            return
        self._withheld |= dict.fromkeys(faults)
        for fault in faults:
            text = self._words(
                "{}: the details could give a secret away, so they come when you quit.",
                secrecy.fault_without_values(fault),
            )
            say(text, "red", sys.stderr)

    # Commands, which say whether the game has changed

    def _list_moves(self, text: str) -> bool:
        move_text, wanted = self._move_text(), text.casefold()
        moves = enumerate(self.state.moves(), 1)
        numbered = [(number, move) for number, move in moves if wanted in f"{move} {move_text.shown(move)}".casefold()]
        self._show_moves(numbered, most=None)
        if not numbered:
            say(self._words("No legal move has “{}” in it.", text))
        return False

    def _look(self, name: str) -> bool:
        if not name:
            self._draw()
            self._show_choices()
            return False
        members = [member for domain in self._words.rules.domains if domain.fields for member in domain.members]
        known = {text.casefold(): member for member in members for text in (self._words.member(member), member.name)}
        if not (member := known.get(name.casefold())):
            near = nearest(name.casefold(), known)
            say(self._words("Nothing is called “{}”.", name) + (self._words(" Try “{}”.", near) if near else ""), "red")
            return False
        say(capitalised(self._words.member(member)), "bold")
        for text in member_in_words(self._game, member.copy_of or member.name, self._words.language):
            for line in textwrap.wrap(text, max(self._width(), 20), initial_indent="  ", subsequent_indent="    "):
                say(line)
        return False

    def _log(self, _: str) -> bool:
        self._tell(self._story())
        return False

    def _hint(self, _: str) -> bool:
        adviser = SeatedBot(f"{strongest(self._game)}:seconds={_HINT_SECONDS}", self._game)
        say(self._words("Thinking…"), "dim")
        try:
            move = adviser.move(self.state)
        except KeyboardInterrupt:
            say()
            return False
        number = self.state.moves().index(move) + 1
        say(self._words("A bot would play {}: {}", number, self._move_text().shown(move)), "green")
        return False

    def _undo(self, _: str) -> bool:
        if self._hides_screen:
            say(self._words("There is no undo where people keep secrets from each other."), "red")
            return False
        if not any(isinstance(e, Moved) and e.seat - 1 in self._people for e in self.state.history.entries()):
            say(self._words("There is no move to undo."), "red")
            return False
        earlier = self.state.copy()
        earlier.undo()
        while earlier.to_move not in self._people:
            earlier.undo()
        self.state, self._has_seen = earlier, None
        self._told = {self._viewer: len(self._story())}
        say(self._words("Taken back."), "green")
        return True

    def _save(self, path: str) -> bool:
        autosave = Autosave(path) if path and path != self._autosave.path else self._autosave
        try:
            say(self._words("The game is kept in {}.", autosave.keep(self.state, self._seats)), "green")
            self._autosave = autosave
        except Faulty as error:
            say(error.diagnostics[0].message, "red")
        except ValueError:
            say(self._words("That is not a file's name."), "red")
        return False

    def _quit(self, _: str) -> bool:
        raise EOFError

    def _help(self, _: str) -> bool:
        for usage, meaning in _HELP.items():
            say(f"  {usage:14}{self._words(meaning)}")
        return False

    # Keeping

    def _is_worth_keeping(self) -> bool:
        return self._autosave.path is not None or (bool(self._people) and self.state.history is not self._first_history)

    def _keep(self) -> None:
        try:
            if self._is_worth_keeping():
                self._autosave.keep(self.state, self._seats)
        except Faulty as error:
            if not self._has_warned:
                say(self._words("{}. Try `save FILE`.", capitalised(error.diagnostics[0].message)), "red")
            self._has_warned = True

    def _keep_at_last(self) -> str | None:
        is_cut_short = not self.state.is_over and self.state.history is not self._first_history
        if not self._is_worth_keeping() and not is_cut_short:
            return None
        try:
            return self._autosave.keep(self.state, self._seats)
        except Faulty as error:
            say(error.diagnostics[0].message, "red", sys.stderr)
            return Autosave().keep(self.state, self._seats, folder=tempfile.mkdtemp(prefix="bailli-"))

"""Find the move that a line of a playthrough means."""

import functools
from contextlib import suppress

from bailli.core.inner_game import InnerGame
from bailli.core.loose_moves import LooseMoves
from bailli.core.moves import Attempt
from dsl.diagnostics import Code, Faulty, fault, listing, suggestion
from dsl.source import Span, Texts
from dsl.syntax import script_tree as script
from dsl.syntax import tree
from interpreter.engine import MoveCode, Position
from interpreter.records import Observer

_MOST_READINGS_SHOWN = 20


def _is_to_move(seat: int, position: Position) -> bool:
    """An automa's move may be written as its own, or as chance's."""
    return seat in (position.seat, position.mover)


class WrittenMoves:
    """`in_full` has each move so far that was written loosely, by its place, as a save would write it."""

    def __init__(self, game: InnerGame, texts: Texts) -> None:
        self._game, self._texts = game, texts
        actions = (routine.name for routine in game.rules.all_routines if routine.word == "action")
        # A move that starts with one of these and parses is never read in another way.
        self._actions = dict.fromkeys([*actions, *game.rules.removed_actions, *script.BUILT_IN_MOVES])
        self.in_full: dict[Span, str] = {}

    @functools.cached_property
    def _reader(self) -> LooseMoves:
        return LooseMoves(self._game)

    def seat(self, name: tree.Name) -> int:
        seats = self._game.wording.seats
        for names in (["chance", *seats], ["chance", *(f"p{number}" for number in range(1, len(seats) + 1))]):
            if name.text in names:
                return names.index(name.text)
        if len(found := self._game.seats_spelt(name.text) or [0] * (name.text.lower() == "chance")) == 1:
            return found[0]
        hint = suggestion(name.text, seats, "the seats are")
        raise fault(name.span, Code.UNKNOWN_NAME, f"unknown seat `{name.text}`", hint)

    def check_action(self, move: script.Move) -> None:
        """A misspelt move is always refused, and would prove nothing."""
        name = move.name
        if name.text not in self._actions and not self._reader.actions(self._text(move)):
            actions = [action for action in self._actions if action not in script.BUILT_IN_MOVES]
            word = name.text.split()[0]
            hint = suggestion(word, actions, "the actions are")
            raise fault(name.span, Code.UNKNOWN_NAME, f"unknown action `{word}`", hint)

    def _text(self, move: script.Move) -> str:
        return self._texts.quote(move.span)

    def attempt(self, position: Position, step: script.Play, observer: Observer | None) -> Attempt:
        """Raises `Faulty` if its words make no sense here, or fit several moves."""
        seat, wording, move = self.seat(step.seat), self._game.wording, step.move
        if not position.is_over and not _is_to_move(seat, position):
            return Attempt(None, f"it is {wording.seat(position.mover)}'s turn, not {wording.seat(seat)}'s")
        as_written: Attempt | Faulty
        try:
            as_written = self._game.notation.attempt(position, move, self._texts, observer)
            if as_written.code or position.is_over or move.name.text in self._actions:
                return as_written
        except Faulty as error:
            as_written = error
        if attempt := self._loosely(position, move, observer):
            return attempt
        if isinstance(as_written, Faulty):
            raise as_written
        return as_written

    def _loosely(self, position: Position, move: script.Move, observer: Observer | None) -> Attempt | None:
        text, notation = self._text(move), self._game.notation
        found = self._reader.read(position, text)
        if len(found.legal) > 1:
            moves = [f"`{notation.move(position, code)}`" for code in found.legal]
            hint = f"write {listing(moves, 'or', _MOST_READINGS_SHOWN)}"
            raise fault(move.span, Code.ARGUMENTS, f"`{text}` fits {len(moves)} moves", hint)
        if code := next(iter(found.legal), found.illegal):
            self.in_full[move.span] = str(notation.move(position, code))
        if found.legal:
            return Attempt(found.legal[0])
        if found.illegal:
            return Attempt(None, self._game.machine.refusal(position, found.illegal, observer))
        if found.is_understood:
            return Attempt(None, "no legal move fits it")
        if found.absent:
            return Attempt(None, f"no space holds `{found.absent}`")
        if move.name.text in found.actions:
            return None
        offered = [name for name in found.actions if name in position.site.offers]
        if offered:
            message = f"`{text}` starts as a move of `{offered[0]}`, but the rest of it fits none"
            raise fault(move.span, Code.ARGUMENTS, message, notation.examples(position, offered[0]))
        return Attempt(None, notation.not_on_offer(found.actions[0], position)) if found.actions else None

    def fitting(self, position: Position, step: script.Play) -> list[MoveCode]:
        """The legal moves that the line may mean."""
        if position.is_over or not _is_to_move(self.seat(step.seat), position):
            return []
        with suppress(Faulty):
            attempt = self._game.notation.attempt(position, step.move, self._texts)
            if attempt.code or step.move.name.text in self._actions:
                return [attempt.code] if attempt.code else []
        return self._reader.read(position, self._text(step.move)).legal

    def is_on_offer(self, position: Position, step: script.Play) -> bool:
        return not position.site.offers.keys().isdisjoint(self._reader.actions(self._text(step.move)))

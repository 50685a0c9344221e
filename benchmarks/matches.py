"""Play the classic games move by move against OpenSpiel, with seeded random moves.

At each step both engines must have the same player to move, the same legal moves and the same odds for chance. At the
end they must have the same result. The exit status is 1 if they differ.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from math import isclose
from string import ascii_lowercase
from typing import Any, NamedTuple

import pyspiel

import bailli
from benchmarks.classics import CLASSICS, PIECES, chess_from, payoffs

Peer = Any  # a state of OpenSpiel's
Actions = tuple[int, ...]

SUITS = ["club", "diamond", "heart", "spade"]
VALUES = "two three four five six seven eight nine ten jack queen king ace".split()
COLOURS = ["red", "yellow", "green", "white", "blue"]
_CARELESS = 0.1
_SCORE_OFFSETS = {"hearts": 26, "euchre": 0, "hanabi": 0}  # OpenSpiel's return, less our score


class Match(NamedTuple):
    """With no options, both sides use their defaults. The tests play `quick` games."""

    name: str
    players: int
    options: dict[str, int]
    peer: str
    quick: int
    fen: str = ""

    def __str__(self) -> str:
        return f"{self.peer} {self.fen}".strip()


def _in_turn(game: str) -> str:
    return f"turn_based_simultaneous_game(game={game})"


MATCHES = [
    Match("tic_tac_toe", 2, {}, "tic_tac_toe", 60),
    Match("connect_four", 2, {}, "connect_four", 40),
    Match("connect_four", 2, {"rows": 4, "columns": 5}, "connect_four(rows=4,columns=5)", 40),
    Match("connect_four", 2, {"rows": 1, "columns": 1}, "connect_four(rows=1,columns=1)", 1),
    Match("breakthrough", 2, {}, "breakthrough", 15),
    Match("breakthrough", 2, {"rows": 6, "columns": 3}, "breakthrough(rows=6,columns=3)", 20),
    Match("breakthrough", 2, {"rows": 5, "columns": 2}, "breakthrough(rows=5,columns=2)", 40),
    Match("breakthrough", 2, {"rows": 2, "columns": 2}, "breakthrough(rows=2,columns=2)", 5),
    Match("othello", 2, {}, "othello", 25),
    Match("hex", 2, {}, "hex", 4),
    Match("hex", 2, {"size": 4}, "hex(board_size=4)", 40),
    Match("hex", 2, {"size": 2}, "hex(board_size=2)", 20),
    Match("kuhn_poker", 2, {}, "kuhn_poker", 100),
    Match("pig", 2, {}, "pig", 10),
    Match("pig", 2, {"target": 10, "horizon": 12}, "pig(winscore=10,horizon=12)", 100),
    Match("pig", 3, {"target": 20}, "pig(players=3,winscore=20)", 20),
    Match("pig", 2, {"target": 1, "horizon": 1}, "pig(winscore=1,horizon=1)", 5),
    Match("goofspiel", 2, {}, _in_turn("goofspiel()"), 20),
    Match("goofspiel", 4, {"cards": 5}, _in_turn("goofspiel(players=4,num_cards=5)"), 30),
    Match("goofspiel", 2, {"cards": 2}, _in_turn("goofspiel(num_cards=2)"), 20),
    Match("dots_and_boxes", 2, {}, "dots_and_boxes", 30),
    Match("dots_and_boxes", 2, {"rows": 3, "columns": 5}, "dots_and_boxes(num_rows=3,num_cols=5)", 10),
    Match("hearts", 4, {}, "hearts", 12),
    Match("euchre", 4, {}, "euchre", 60),
    Match("hanabi", 2, {}, "hanabi", 8),
    *(Match("hanabi", players, {}, f"hanabi(players={players})", 2) for players in (3, 4, 5)),
    Match("chess", 2, {}, "chess", 1),
    *(Match("chess", 2, {}, "chess", 0, case["fen"]) for case in CLASSICS if "fen" in case),
]


def play(match: Match, games: int, seed: int = 0) -> list[Peer]:
    """OpenSpiel's last state of each game. Raises AssertionError, with the game so far, where the engines differ."""
    game = chess_from(match.fen) if match.fen else bailli.load(match.name, match.players, match.options)
    peer, generator, ended = pyspiel.load_game(match.peer), random.Random(seed), []
    for _ in range(games):
        ours = game.start(chance="manual")
        theirs = peer.new_initial_state(match.fen) if match.fen else peer.new_initial_state()
        try:
            while not theirs.is_terminal():
                _step(match, ours, theirs, generator)
            _compare_results(match, ours, theirs)
        except AssertionError as error:
            error.add_note(ours.dump())
            raise
        ended.append(theirs)
    return ended


def _step(match: Match, ours: bailli.State, theirs: Peer, generator: random.Random) -> None:
    seat = theirs.current_player()
    if match.name == "chess" and seat >= 0:
        seat = 1 - seat  # OpenSpiel's White is its second player
    assert ours.to_move == (bailli.CHANCE if theirs.is_chance_node() else seat), "the player to move differs"
    actions, moves = _as_our_moves(match, ours, theirs), {_text(move): move for move in ours.moves()}
    assert moves.keys() == actions.keys(), f"only one engine has {sorted(moves.keys() ^ actions.keys())}"
    if theirs.is_chance_node():
        weights: Counter[Actions] = Counter()
        for text, move in moves.items():
            weights[actions[text]] += move.weight
        for action, odds in theirs.chance_outcomes():
            assert isclose(weights[action,] / weights.total(), odds), f"the odds of action {action} differ"
    text = generator.choice(_careful(theirs, actions, generator) if match.name == "hanabi" else list(moves))
    ours.play(moves[text])
    for action in actions[text]:
        theirs.apply_action(action)


def _careful(theirs: Peer, actions: dict[str, Actions], generator: random.Random) -> list[str]:
    """Random players of Hanabi lose within a few turns. These ones mostly peek, so that the whole deck is played."""
    if theirs.is_chance_node() or generator.random() < _CARELESS:
        return list(actions)
    plays = [text for text in actions if text.startswith("play")]
    scoring = [text for text in plays if theirs.child(*actions[text]).returns()[0] > theirs.returns()[0]]
    return scoring or [text for text in actions if text not in plays] or plays


def _compare_results(match: Match, ours: bailli.State, theirs: Peer) -> None:
    assert ours.is_over, "only OpenSpiel's game is over"
    returns = theirs.returns()[:: -1 if match.name == "chess" else 1]
    if match.name in _SCORE_OFFSETS:
        assert [score + _SCORE_OFFSETS[match.name] for score in ours.scores()] == returns, "the scores differ"
    if match.name == "hanabi":
        return
    assert [rank == 1 for rank in ours.ranks()] == [value == max(returns) for value in returns], "the winners differ"
    if match.players == 2:
        assert payoffs(ours) == returns, "the payoffs differ"


def _text(move: bailli.Move) -> str:
    """The cards of a pass may come in any order."""
    return f"pass {sorted(move.arguments[0])}" if move.action == "pass" and move.arguments else str(move)


def _as_our_moves(match: Match, ours: bailli.State, theirs: Peer) -> dict[str, Actions]:
    """OpenSpiel's legal moves, as we write them."""
    legal = theirs.legal_actions()
    if match.name == "hanabi" and theirs.is_chance_node():
        # We tell the copies of a card apart, so several of our draws are one of OpenSpiel's.
        cards = {f"{COLOURS[action // 5]}_{action % 5 + 1}": action for action in legal}
        return {f"draw {copy}": (cards.get(copy.partition("[")[0], -1),) for copy in ours.evaluate("deck")}
    if match.name == "hearts" and _is_passing(theirs):
        return {f"pass {sorted(_card(action, 13) for action in three)}": three for three in combinations(legal, 3)}
    return {_our_move(match.name, ours.game.options, theirs, action): (action,) for action in legal}


def _is_passing(theirs: Peer) -> bool:
    """After the direction and 52 cards come 12 actions that each pass one card, unless the direction is 0."""
    history = theirs.history()
    return 53 <= len(history) < 65 and history[0] != 0


def _card(action: int, values: int) -> str:
    return f"{SUITS[action % 4]}_{VALUES[-values:][action // 4]}"


def _euchre_move(theirs: Peer, action: int) -> str:
    """The first 22 actions choose the dealer and deal. Action 24 passes, and 25 to 28 choose trumps."""
    history = theirs.history()
    if theirs.is_chance_node():
        return f"draw {_card(action, 6)}" if history else f"pick p{action + 1}"
    if action < 24:
        return f"{'play' if 29 in history or 30 in history else 'discard'} {_card(action, 6)}"
    if 25 <= action <= 28:
        return "order_up" if len(history) < 22 + 4 else f"name {SUITS[action - 25]}"
    return {24: "pass", 29: "go_alone", 30: "play_together"}[action]


def _hanabi_move(theirs: Peer, action: int) -> str:
    match theirs.action_to_string(action).strip("()").lower().split():
        case [verb, place]:
            return f"{verb} {int(place) + 1}"
        case [_, _, offset, sort, told]:
            listener = f"p{(theirs.current_player() + int(offset)) % theirs.num_players() + 1}"
            if sort == "rank":
                return f"tell_value {listener}, {told}"
            return f"tell_colour {listener}, {next(colour for colour in COLOURS if colour.startswith(told))}"
    raise ValueError(f"there is no translation for action {action}")


def _cell(number: int, columns: int) -> str:
    return f"{ascii_lowercase[number % columns]}{number // columns + 1}"


def _line(way: str, column: int, row: int) -> str:
    """The line that goes right ("h") or down from a dot. Dots count from 0, at the bottom left."""
    if way == "h":
        return f"{ascii_lowercase[column]}{max(row, 1)}_{'north' if row else 'south'}"
    return f"{ascii_lowercase[max(column - 1, 0)]}{row}_{'east' if column else 'west'}"


def _chess_move(theirs: Peer, action: int) -> str:
    move = pyspiel.chess.action_to_move(action, theirs.board())
    text = move.to_lan()
    start, end, new = text[:2], text[2:4], text[4:]
    if move.is_castling():
        return f"castle {'h' if end > start else 'a'}{start[1]}"
    return f"promote {start}, {end}, {PIECES[new]}" if new else f"move {start}, {end}"


def _our_move(name: str, options: Mapping[str, Any], theirs: Peer, action: int) -> str:
    match name:
        case "chess":
            return _chess_move(theirs, action)
        case "dots_and_boxes":
            # It names a line after the dot at its left or top end. Its first row is at the top, and ours at the bottom.
            way, row, column = theirs.action_to_string(action)[3:-1].split(",")
            return f"draw {_line(way, int(column), options['rows'] - int(row))}"
        case "euchre":
            return _euchre_move(theirs, action)
        case "hanabi":
            return _hanabi_move(theirs, action)
        case "hearts" if not theirs.history():
            return f"pick {['nowhere', 'left', 'across', 'right'][action]}"
        case "hearts":
            return f"{'draw' if theirs.is_chance_node() else 'play'} {_card(action, 13)}"
        case "tic_tac_toe":
            return f"mark {_cell(action, 3)}"
        case "connect_four":
            return f"drop {action + 1}"
        case "breakthrough":
            # Its first player starts at the top, and ours at the bottom.
            text = theirs.action_to_string(action)
            start, end = (f"{text[at]}{options['rows'] + 1 - int(text[at + 1])}" for at in (0, 2))
            return f"step {start}, {end}"
        case "othello":
            text = theirs.action_to_string(action)
            return text if text == "pass" else f"place {text}"
        case "hex":
            return f"place {_cell(action, options['size'])}"
        case "kuhn_poker" if theirs.is_chance_node():
            return f"draw {['jack', 'queen', 'king'][action]}"
        case "kuhn_poker":
            return (["fold", "call"] if 1 in theirs.history()[2:] else ["check", "bet"])[action]
        case _ if theirs.is_chance_node():
            return f"pick {action + 1}"
        case "pig":
            return ["roll", "hold"][action]
        case "goofspiel":
            return f"bid {action + 1}"
    raise ValueError(f"there is no translation for {name}")


def main() -> int:
    known = list(dict.fromkeys(match.name for match in MATCHES))
    parser = argparse.ArgumentParser("python -m benchmarks.matches", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GAME", help=f"of {', '.join(known)}; by default, all")
    parser.add_argument("--games", type=int, default=100, help="for each setting of a game (default: 100)")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"there is no match for {unknown[0]!r}: choose from {', '.join(known)}")
    if arguments.games < 1:
        parser.error("--games must be 1 or more")
    outcomes = []
    for match in (match for match in MATCHES if match.name in (arguments.names or known)):
        try:
            ended = play(match, arguments.games, arguments.seed)
        except AssertionError as error:
            print(f"{match}: FAILED, {error}", *error.__notes__, sep="\n", flush=True)
            outcomes.append(False)
        else:
            actions = sum(len(state.history()) for state in ended)
            print(f"{match}: agrees over {len(ended):,} games, {actions:,} actions", flush=True)
            outcomes.append(True)
    print(f"{sum(outcomes)} passed, {len(outcomes) - sum(outcomes)} failed")
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())

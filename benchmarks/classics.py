"""Check the deep move counts and whole game trees of the classics and of Princes (a reconstruction).

The figures are in tests/data/. The exit status is 1 if any differs.
"""

import argparse
import json
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import bailli

ROOT = Path(__file__).resolve().parent.parent
CLASSICS = json.loads((ROOT / "tests/data/classics.json").read_text(encoding="utf-8"))["cases"]
PRINCES = json.loads((ROOT / "tests/data/princes.json").read_text(encoding="utf-8"))

_WITH_SECRETS = ("kuhn_poker", "goofspiel")
PIECES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}
_CORNERS = {"Q": "a1", "K": "h1", "q": "a8", "k": "h8"}

Case = dict[str, Any]


def title(case: Case) -> str:
    words = [case.get("game", "princes"), case.get("position"), case.get("fen")]
    words += [f"{name}={value}" for name, value in case["options"].items()]
    return " ".join(filter(None, words))


def perft(case: Case, depth: int) -> list[int]:
    if case.get("game") == "chess":
        return chess_from(case.get("fen"), "native" if depth == case["depth"] else "python").perft(depth)
    game = bailli.load(case.get("game", "princes"), options=case["options"])
    if not case.get("position"):
        return game.perft(depth)
    counts = [0] * depth

    def count(state: bailli.State, level: int) -> None:
        moves = state.moves()
        counts[level] += len(moves)
        for move in moves if level + 1 < depth else ():
            count(_after(state, move), level + 1)

    count(game.restore((ROOT / f"games/princes/scenarios/{case['position']}.play").read_text(encoding="utf-8")), 0)
    return counts


def chess_from(fen: str | None, backend: str = "auto") -> bailli.Game:
    """Chess from a position in Forsyth-Edwards notation, with White to move and no capture en passant."""
    if not fen:
        return bailli.load("chess", backend=backend)
    ranks, _, castling, _, quiet_moves, _ = fen.split()
    letters = re.sub(r"\d", lambda gap: "." * int(gap[0]), "".join(reversed(ranks.split("/"))))
    lines = ["variant position of chess", "after setup:", "  for each s in square: do fill(s, none, none)"]
    for at, letter in enumerate(letters):
        if letter != ".":
            owner = 1 if letter.isupper() else 2
            lines.append(f"  do fill(square[{at % 8 + 1}, {at // 8 + 1}], {PIECES[letter.lower()]}, players[{owner}])")
    lines.append(f"  castling_rooks = [{', '.join(at for letter, at in _CORNERS.items() if letter in castling)}]")
    lines.append(f"  quiet_moves = {quiet_moves}")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "position.rules")
        file.write_text("\n".join(lines), encoding="utf-8")
        return bailli.load(file, backend=backend)


def whole_tree(case: Case) -> dict[str, Any]:
    """The outcomes of all games, each seat's information states, and the first seat's value under random play.

    With nothing hidden, every sequence of moves is an information state of its own. Equal positions then
    share one subtree, which makes millions of games quick to count.
    """
    game = bailli.load(case["game"], options=case["options"])
    has_secrets = game.name in _WITH_SECRETS
    told_apart: list[set[Hashable]] = [set(), set()]
    subtrees: dict[str, tuple[Counter[str | int], Fraction]] = {}

    def shared(state: bailli.State, mover: int) -> tuple[Counter[str | int], Fraction]:
        if has_secrets:
            return walk(state)
        # A view does not say who has won, nor for whom a die is being thrown.
        key = json.dumps([state.view(), state.ranks(), mover])
        if key not in subtrees:
            subtrees[key] = walk(state)
        return subtrees[key]

    def walk(state: bailli.State) -> tuple[Counter[str | int], Fraction]:
        """Counts the games by outcome and the decisions by seat."""
        seat = state.to_move
        if seat is None:
            payoff = payoffs(state)[0]
            return Counter(["wins" if payoff > 0 else "losses" if payoff < 0 else "draws", "games"]), Fraction(payoff)
        if has_secrets and seat != bailli.CHANCE:
            told_apart[seat].add(state.information(seat))
        tally: Counter[str | int] = Counter([seat])
        moves, total = state.moves(), Fraction()
        for move in moves:
            below, value = shared(_after(state, move), seat)
            tally += below
            total += move.weight * value
        return tally, total / sum(move.weight for move in moves)

    tally, value = walk(game.start(chance="manual"))
    return {
        **{outcome: tally[outcome] for outcome in ("games", "wins", "losses", "draws")},
        "information_states": [len(told_apart[seat]) if has_secrets else tally[seat] for seat in (0, 1)],
        "random_value": str(value),
    }


def payoffs(state: bailli.State) -> list[int]:
    """Of a finished game for two: chips in Kuhn poker, and otherwise 1, 0 or -1."""
    first, second = state.ranks()
    return state.scores() if state.game.name == "kuhn_poker" else [second - first, first - second]


def _after(state: bailli.State, move: bailli.Move) -> bailli.State:
    state = state.copy()
    state.play(move)
    return state


def _checks(names: list[str]) -> Iterator[tuple[str, Callable[[], object], object]]:
    for case in (*CLASSICS, *PRINCES):
        if case.get("game", "princes") in names:
            depth = len(case["perft"])
            yield f"{title(case)}, to depth {depth}", partial(perft, case, depth), case["perft"]
            if "tree" in case:
                yield f"{title(case)}, whole tree", partial(whole_tree, case), case["tree"]


def main() -> int:
    games = [*dict.fromkeys(case["game"] for case in CLASSICS), "princes"]
    parser = argparse.ArgumentParser("python -m benchmarks.classics", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GAME", help=f"of {', '.join(games)}; by default, all")
    names = parser.parse_args().names
    if unknown := [name for name in names if name not in games]:
        parser.error(f"there are no figures for {unknown[0]!r}: choose from {', '.join(games)}")
    outcomes = []
    for label, measure, expected in _checks(names or games):
        start, found = time.process_time(), measure()
        outcomes.append(found == expected)
        verdict = "agrees" if found == expected else f"FAILED: expected {expected}, but found {found}"
        print(f"{label}: {verdict} ({time.process_time() - start:.1f} s)", flush=True)
    print(f"{sum(outcomes)} passed, {len(outcomes) - sum(outcomes)} failed")
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())

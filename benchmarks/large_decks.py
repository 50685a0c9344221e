"""Write the aid and the PDF of a deck of 5,000 cards, and compare with one of 500.

`python -m benchmarks.large_decks`. The exit status is 1 if either takes more than twelve times as long.
"""

import gc
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from typer.testing import CliRunner

from bailli.cli.app import make_app
from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import read_rulebook
from bailli.documents.aid.as_html import as_html
from bailli.documents.aid.build import make_aid
from dsl.limits import room_to_recurse

SIZES = (500, 5000)
TARGET = 12
RULES = """game deck
players 2
resource coins, fame
enum suit: red, green, blue
kind card:
  suit: suit
  cost: bundle
  use: effect
card from "cards.csv"
hidden zone pile: card
zone row: card up to 5
action buy(c in row):
  pay c.cost
  remove c from row
  do c.use
procedure tip(reward: number):
  may choose:
    give:
      pay 1 coins
      gain reward fame
setup:
  pile = card
  each player: gain 30 coins
play:
  repeat 5 times:
    each player:
      draw 5 - count(row) from pile into row
      may choose buy
rank by me.fame
"""
# The effects and the extra rules that the cards take in turn.
CARDS = (
    ("gain {m} fame or 2 coins", ""),
    ("gain (me.coins / {m}) fame", '"""Lucky number {n}."""'),
    ("gain {m} fame", "after buy(c) if c == card_{n}: gain 1 fame"),
    ("do tip({m})", ""),
    ("if count(c.suit == red for c in row) > {m}: lose 1 fame", ""),
    ('"may choose:\n  trade:\n    pay {m} coins\n    gain 2 fame"', ""),
)


def write_deck(folder: Path, cards: int) -> Path:
    """Gives a variant of it."""
    rows = ["name,suit,cost,use,extra rules"]
    for n in range(cards):
        use, extra = (text.format(n=n, m=n % 9 + 1) for text in CARDS[n % len(CARDS)])
        rows.append(f"card_{n},{('red', 'green', 'blue')[n % 3]},{n % 6} coins,{use},{extra}")
    (folder / "cards.csv").write_text("\n".join(rows), encoding="utf-8")
    (folder / "deck.rules").write_text(RULES, encoding="utf-8")
    variant = folder / "dear.rules"
    variant.write_text('variant dear of "deck.rules"\nchange card card_7: cost = 9 coins\n', encoding="utf-8")
    return variant


def write_aid(path: Path) -> None:
    with room_to_recurse():
        as_html(make_aid(InnerGame(read_rulebook(path), backend="python"), "en", any_count=True))


def write_pdf(path: Path) -> None:
    result = CliRunner().invoke(make_app(["print", "aid"]), ["print", str(path), "-o", str(path.with_suffix(".pdf"))])
    assert result.exit_code == 0, result.output


def cpu_seconds(work: Callable[[Path], None], path: Path) -> float:
    gc.collect()
    began = time.process_time()
    work(path)
    return time.process_time() - began


def main() -> int:
    missed = False
    jobs = [("an aid", write_aid, "deck"), ("a variant's aid", write_aid, "dear"), ("the cards", write_pdf, "deck")]
    for title, work, name in jobs:
        times = []
        for cards in (9, *SIZES):  # the first run loads the parser and the fonts
            with tempfile.TemporaryDirectory() as folder:
                times.append(cpu_seconds(work, write_deck(Path(folder), cards).with_stem(name)))
        _, small, large = times
        missed |= large > TARGET * small
        print(f"{title:16} {small:6.2f} s {large:6.2f} s {large / small:5.1f}x")
    print(f"target: at most {TARGET}x: {'MISSED' if missed else 'met'}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

"""A designer's own game, with dice, a sheet, pictures and scenarios."""

import io

import pytest
from PIL import Image

RULES = """game dig "The <dig>"
players 2 to 3

resource gold
kind tool:
  bonus: number
tool from "tools.csv"

board pit: track 6:
  var digger: player? = none

action dig(p: pit, t: tool):
  require p.digger == none else "{p} is taken"
  p.digger = me
  pick roll from 1 to 6 at random
  gain (roll + t.bonus) gold

play:
  take turns until all(p.digger != none for p in pit): choose dig

rank by me.gold

looks:
  spade: picture "art/spade.png"
  trowel: picture "art/trowel.svg"
"""
FILES = {
    "dig.rules": RULES,
    "tools.csv": "name,bonus,notes\nspade,2,my private remark\ntrowel,1,\n",
    "art/trowel.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><script>alert(1)</script></svg>',
    "scenarios/first.play": (
        'game dig\nplayers ann, bob\nchance manual\n\nscenario "a spade adds two":\n'
        "  ann: dig pit[1], spade\n  chance: pick 3\n  expect ann.gold == 5\n"
    ),
    "scenarios/other.play": "game pig\nplayers 2\n",
}


@pytest.fixture(scope="module")
def dig(tmp_path_factory):
    folder = tmp_path_factory.mktemp("designer")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    Image.new("RGB", (4, 4), "red").save(picture := io.BytesIO(), "PNG")
    (folder / "art" / "spade.png").write_bytes(picture.getvalue())
    return folder / "dig.rules"

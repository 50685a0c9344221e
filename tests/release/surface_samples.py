"""The user's files on which the surface is taken. Shipped games would not do, since their looks and wording change."""

# Small, and without chance, but with one of each thing that the table draws.
_FAIR = """\
game fair "The fair"
players 2 to 3

option rounds: 1 to 3 = 2

resource coins, wood

kind stall:
  cost: bundle = 1 coins
  points: number = 1
  var keeper: player? = none

stall bakery: points = 2
stall forge: cost = 2 coins
stall kiosk: points = 0

board lane: track 3:
  var site: stall? = none
  var visitor: player? = none

board town: graph:
  var crowd: number = 1  # allow W0201

town gate
town square
town well

link gate -> square
link gate -> well

board field: grid 2 by 2:  # allow W0201
  var tent: player? = none

var round: number = 0
var mayor: town = gate  # allow W0201
zone market: stall
zone queue: player

each player has:
  var fame: 0 to 9 = 0
  var visits: number = 0
  zone deeds: stall

setup:
  for each s in stall: put s in market
  lane[1].site = bakery
  lane[3].site = forge
  each player:
    gain 4 coins
    put me in queue

play:
  repeat rounds times:
    round += 1
    do trading

phase trading:
  each player: choose buy, visit, trade, rest

action buy(s: stall):
  require s in market else "{s} is sold"
  pay s.cost
  move s from market to me.deeds
  s.keeper = me
  me.fame += s.points

action visit(place: lane):
  require place.site != none else "nothing stands there"
  place.visitor = me
  me.visits += 1

action trade: gain 1 wood or 1 coins

action rest:
  if me.coins > 50: gain 1 wood

rank by me.fame, me.coins

looks:
  coins: shape disc, colour "#fc0", symbol "c"
  stall: show cost points
  bakery: picture mill, colour "#a63", symbol "b", shape hut
  fame: width 6
  market: width 6, slots 2, colour "#eee", picture stall

labels fr:
  fair = "La foire"
"""

_FAIR_PLAY = """\
game "fair.rules"

scenario "a purchase":
  p1: buy bakery
  expect p1.fame == 2

scenario "a whole game":
  autoplay first
  expect game over
"""

_LONG_FAIR = """\
variant long_fair of "fair.rules"

change option rounds = 3

change stall bakery:
  points = 3

stall dairy: points = 1

remove stall kiosk
"""

_SOLO = """\
game solo
players 1
resource coins
action work: gain 1 coins
action rest: nothing
play:
  each player: choose work, rest
rank by me.coins
"""

# It fails only when it is played.
_CRASH = """\
game crash
players 2
var share: number = 0
action divide: share = 1 / share
play:
  each player: choose divide
"""

_TYPO = """\
game typo
players 2
resource wood
play:
  each player: gain 1 wod
"""

_IDLE = """\
game idle
players 2
var unused: number = 0
play: nothing
"""

_BOTS = """\
import os


class Eager:
    def __init__(self, game, seed, **settings):
        self.given = [game, seed, settings]

    def choose(self, turn):
        self.turn = turn
        return str(turn.moves[0])


class Interrupted(Eager):
    def choose(self, turn):
        raise KeyboardInterrupt


class Dying(Eager):
    def choose(self, turn):
        os._exit(1)
"""

FILES = {
    "fair.rules": _FAIR,
    "fair.play": _FAIR_PLAY,
    "long_fair.rules": _LONG_FAIR,
    "solo.rules": _SOLO,
    "crash.rules": _CRASH,
    "typo.rules": _TYPO,
    "idle.rules": _IDLE,
    "untidy.rules": "game   untidy\nplayers 2\nplay:   nothing\n",
    "garbled.rules": "game garbled\nplay play play (\n",
    "wrong.play": 'game "fair.rules"\n\nscenario "a false hope":\n  expect p1.fame == 9\n',
    "own_bots.py": _BOTS,
}

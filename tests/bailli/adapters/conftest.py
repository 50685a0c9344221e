import pytest

import bailli

# Every kind of argument that is spelled in parts, for players and for chance.
MARKET = """
    game market "Market"
    players 2
    resource wood, stone
    board field: grid 20 by 20
    var limit: number = 120
    var last: number? = none
    play:
      repeat 2 times:
        each player: choose haul, bid, trip, rest, maybe
        pick gift from [1 wood, 1 wood, 1 wood + 2 stone, 30 stone] at random
        each player: gain gift
    action haul(load in [nothing, 1 wood, 1 wood + 1 stone, 2 wood, limit * (1 stone)]): gain load
    action bid(n in [0, 3, limit, limit + 5, 20 - limit, 1000000 * limit]): last = n
    action trip(start in [a1, b2], end in neighbours(start)): nothing
    action rest: nothing
    action maybe(n in [last, 7]): nothing
    rank by me.wood
    """

VAULT = """
    game vault "Vault"
    players 3
    private resource gold
    kind card
    card ace
    card two
    card three
    hidden var code: 0 to 3 = 0
    hidden zone deck: card
    each player has:
      private var plan: card? = none
      private zone hand: card
      hidden zone blind: card
    setup:
      for each c in card: put c in deck
    play:
      repeat 3 times:
        each player: choose mine, scheme, lock, take, bury, meet, probe, hoard
    action mine:
      secretly pick n from 1 to 3
      gain n gold
    action scheme:
      secretly pick c from card
      me.plan = c
    action lock:
      secretly pick n from 1 to 3 at random
      code = n
    action take: draw 1 from deck into me.hand
    action bury: draw 1 from deck into me.blind
    action meet:
      all at once:
        choose:
          vote(n: 1 to 2): gain n gold
    action probe:
      if code == 1:
        pick n from 1 to 2
      else:
        pick n from 1 to 2
    action hoard:
      secretly choose:
        stash(a: 1 to 20, b: 1 to 20): gain (a + b) gold
    """


@pytest.fixture
def market(write):
    return bailli.load(write("market.rules", MARKET), backend="python")


@pytest.fixture
def vault(write):
    return bailli.load(write("vault.rules", VAULT), backend="python")

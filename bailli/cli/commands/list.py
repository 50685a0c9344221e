"""`bailli list`."""

from bailli.cli.common import Json, print_json
from bailli.core.shipped import listing_of, shipped_games
from bailli.terminal.console import say
from dsl.diagnostics import counted


def command(wants_json: Json = False) -> None:
    """List the shipped games and variants."""
    found = [listing_of(name) for name in shipped_games()]
    if wants_json:
        print_json([{"name": r.name, "title": r.title, "players": [r.fewest_players, r.most_players]} for r in found])
        return
    names, titles = max(len(r.name) for r in found), max(len(r.title) for r in found)
    for rules in found:
        fewest = f"{rules.fewest_players} to " if rules.fewest_players < rules.most_players else ""
        say(f"{rules.name:{names}}  {rules.title:{titles}}  {fewest}{counted(rules.most_players, 'player')}")

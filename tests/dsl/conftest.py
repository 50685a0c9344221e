import json
import re
import textwrap

import pytest


@pytest.fixture
def check(cli, write):
    """What `bailli check` finds in these lines, once whatever every game needs is added after them."""

    def diagnostics(text):
        text = textwrap.dedent(text).removeprefix("\n")
        usual = {"game ": "game demo", "players ": "players 2 to 3", "play:": "play: nothing"}
        lines = [text, *(line for start, line in usual.items() if not re.search(f"(?im)^{start}", text)), ""]
        return json.loads(cli("check", write("demo.rules", "\n".join(lines)), "--json").out)["diagnostics"]

    return diagnostics

"""Follow docs/tutorial.md from top to bottom in an empty folder, as its reader would.

The words after a block's fence say what to do with it:

- `rules FILE` and `play FILE` replace that file, or with `append` add to its end.
- `diff FILE` turns the line marked `-` into the line marked `+`.
- `console` runs each `$` line and compares what it prints, where `...` stands for anything.
"""

import doctest
import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from tests.support import ROOT, app

TUTORIAL = ROOT / "docs" / "tutorial.md"
BLOCK = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


def edit(language, text, file, append=None):
    path = Path(file)
    old = path.read_text(encoding="utf-8")
    if language == "diff":
        removed, added = (line[1:] for line in text.splitlines(keepends=True))
        assert old.count(removed) == 1
        text = old.replace(removed, added)
    path.write_text(f"{old}\n{text}" if append else text, encoding="utf-8")


def run(text):
    before, *commands = re.split(r"^\$ ", text, flags=re.MULTILINE)
    assert commands and not before
    for command, _, shown in (command.partition("\n") for command in commands):
        program, *arguments = shlex.split(command)
        assert program == "bailli"
        result = CliRunner().invoke(app, arguments, prog_name="bailli", catch_exceptions=False)
        wanted, printed = (re.sub(r" +$", "", side, flags=re.MULTILINE).strip() for side in (shown, result.output))
        assert doctest.OutputChecker().check_output(wanted, printed, doctest.ELLIPSIS), f"$ {command}\n{printed}"
        assert result.exit_code == int("error[" in shown)


def test_the_tutorial_runs_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = TUTORIAL.read_text(encoding="utf-8")
    for block in BLOCK.finditer(page):
        language, *words = block[1].split()
        if language == "console":
            run(block[2])
            continue
        # A reader does not see the words on the fence, so the sentence above must say the same.
        instruction = " ".join(page[: block.start()].strip().rpartition("\n\n")[2].split())
        assert f"`{words[0]}`" in instruction
        assert ("to the end of" in instruction) == ("append" in words)
        edit(language, block[2], *words)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["jetty", "orchards"]


def test_a_tile_that_no_scenario_builds_keeps_the_variant_from_100(cli, write):
    blocks = {}
    for block in BLOCK.finditer(TUTORIAL.read_text(encoding="utf-8")):
        blocks.setdefault(tuple(block[1].split()[1:2]), []).append(block[2])
    rules, _, house_rule = blocks["orchards/orchards.rules",]
    opening, others, _ = blocks["orchards/orchards.play",]
    write("orchards.rules", rules.replace("fod", "food") + house_rule)
    write("orchards.play", opening.partition("scenario")[0] + others.replace("food == 3", "food == 5"))
    assert cli("test", ".", "--fail-under", 100).status == 0
    outcome = cli("test", ".", "--data", "--fail-under", 100)
    assert re.findall(r"`(.*)` not reached", outcome.out) == ["orchard.cost", "orchard.points"]
    assert outcome.status == 1

"""Run every example of the README and docs/, each page from top to bottom in a folder of its own.

A fenced block's first word says how it runs:

- `rules [FILE]` is saved under the name in its header, or as FILE. With neither it continues the latest game.
  At the end of the page every game must pass `bailli check` without a warning.
- `rules faulty` skips that check: the page then shows the fault in a `console` block.
- `play FILE` is saved, and must pass `bailli test`, or fail it if the word `faulty` follows.
- `console` runs each `$` line and compares what it prints, where `...` stands for anything.
- `pycon` is a doctest. The blocks of a page share their variables.
- `sh` installs or takes minutes, so only the make targets and modules that it names are checked.
- `bat` is for Windows. test_packaging.py compares it with the README's first `sh` block, and runs that.
- `text` is a diagram.
"""

import doctest
import importlib.util
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

import bailli
from bailli.core.shipped import shipped_games
from dsl import limits
from dsl.diagnostics import Code
from tests.support import ROOT, app

TESTED_ELSEWHERE = ("sheets.md", "tutorial.md")
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [
    ROOT / "README.md",
    ROOT / "examples" / "README.md",
    *(page for page in DOCS if page.name not in TESTED_ELSEWHERE),
]
FENCE = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
HEADER = re.compile(r"^(?:game|variant) (\w+)", re.MULTILINE)
PROGRAM = typer.main.get_command(app)


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def short_name(path):
    return path.relative_to(ROOT).as_posix()


def run(command):
    program, *arguments = shlex.split(command, comments=True)
    if program == "bailli":
        result = CliRunner().invoke(app, arguments, prog_name="bailli", catch_exceptions=False)
        status, output = result.exit_code, result.output
    else:
        module = {"python": [], "pytest": ["-m", "pytest"]}[program]
        done = subprocess.run([sys.executable, *module, *arguments], capture_output=True, encoding="utf-8")
        status, output = done.returncode, done.stdout + done.stderr
    return status, output.replace(f"{ROOT}/", "")


class Reader:
    """Does what a reader of one page would."""

    def __init__(self):
        self.games, self.latest, self.variables = [], None, {}

    def rules(self, text, *words):
        header = HEADER.search(text)
        named = [word for word in words if word != "faulty"]
        if not header and not named:
            self.latest.write_text(self.latest.read_text(encoding="utf-8") + "\n" + text, encoding="utf-8")
            return
        path = Path(named[0] if named else f"{header[1]}.rules")
        path.write_text(text, encoding="utf-8")
        if header:
            self.latest = path
            self.games += [] if "faulty" in words else [path]

    def play(self, text, file, faulty=""):
        Path(file).write_text(text, encoding="utf-8")
        status, output = run(f"bailli test {file}")
        assert status == bool(faulty), output

    def console(self, text):
        before, *commands = re.split(r"^\$ ", text, flags=re.MULTILINE)
        assert commands and not before
        for command, _, shown in (command.partition("\n") for command in commands):
            status, output = run(command)
            if not shown.strip():
                assert status == 0, output
                continue
            wanted, printed = (re.sub(r" +$", "", side, flags=re.MULTILINE).strip() for side in (shown, output))
            assert doctest.OutputChecker().check_output(wanted, printed, doctest.ELLIPSIS), f"$ {command}\n{output}"

    def pycon(self, text):
        test = doctest.DocTestParser().get_doctest(text, self.variables, "the block", None, 0)
        report = []
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        results = runner.run(test, out=report.append, clear_globs=False)
        assert results.attempted and not results.failed, "".join(report)
        self.variables = test.globs

    def sh(self, text):
        for line in text.splitlines():
            match shlex.split(line, comments=True):
                case ["make", target]:
                    assert f"\n{target}:" in read("Makefile")
                case [".venv/bin/python", "-m", module, *_]:
                    assert importlib.util.find_spec(module)
                case ["python3", "-m", "venv", ".venv"] | ["python", "-m", "http.server", *_]:
                    pass
                case [".venv/bin/bailli" | "bailli" as program, command, *_] if program != "bailli" or command in (
                    "serve",
                    "publish",
                ):
                    assert command in PROGRAM.commands
                case words:
                    assert words[0] in ("pip", "source"), f"`{line}` could run: put it in a console block"

    def bat(self, text):
        assert text in read("README.md"), "only the README's is tested"

    def text(self, text):
        assert not HEADER.search(text) and "$ " not in text, "an example belongs in a block that runs"

    def finish(self):
        for game in self.games:
            assert run(f"bailli check {game}") == (0, f"{game}: no problems found\n")


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "games").symlink_to(ROOT / "games")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if "```" in read(page)], ids=short_name)
def test_examples_run_as_shown(page, clone):
    reader, text = Reader(), read(page)
    for block in FENCE.finditer(text):
        try:
            language, *words = block[1].split()
            getattr(reader, language)(block[2], *words)
        except Exception as error:
            line = text.count("\n", 0, block.start()) + 1
            error.add_note(f"in the block at {short_name(page)}:{line}")
            raise
    reader.finish()


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=short_name)
def test_script_prints_what_its_docstring_shows(script, clone, capsys):
    shown = runpy.run_path(str(script), run_name="__main__")["__doc__"].partition("It prints:\n\n")[2]
    wanted = re.sub(r"^    ", "", shown, flags=re.MULTILINE)
    printed = capsys.readouterr().out
    assert wanted and doctest.OutputChecker().check_output(wanted, printed, doctest.ELLIPSIS), printed


def test_links_lead_somewhere():
    broken = []
    for page in {*PAGES, *DOCS, *ROOT.glob("games/*/*.md")}:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", FENCE.sub("", read(page))):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{short_name(page)}: {file}#{anchor}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", read(page)), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def missing(names, page):
    text = read(page)
    return [name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]


def test_readme_lists_every_page_and_game():
    assert missing([*map(short_name, DOCS), *shipped_games()], "README.md") == []


def test_every_example_is_listed():
    names = [path.name for path in (ROOT / "examples").iterdir() if path.name[0].islower()]
    assert missing(names, "examples/README.md") == []


def test_every_diagnostic_code_is_listed():
    assert re.findall(r"^\| ([EW]\d+) ", read("docs/diagnostics.md"), re.MULTILINE) == sorted(Code)


def test_every_command_is_listed():
    assert sorted(re.findall(r"^\| `bailli (\w+)", read("docs/cli.md"), re.MULTILINE)) == sorted(PROGRAM.commands)


def test_help_describes_every_option():
    """The docs leave the list of options to `--help`."""
    options = [(name, option) for name, command in PROGRAM.commands.items() for option in command.params]
    assert [(name, option.name) for name, option in options if not option.help] == []


def options_of(*commands):
    return {"--help"} | {flag for command in commands for p in command.params for flag in p.opts + p.secondary_opts}


def code_in(page):
    """The page's inline code, and the lines of its `sh` blocks. Its `console` blocks are run instead."""
    text = read(page)
    yield from re.findall(r"`([^`]+)`", FENCE.sub("", text))
    yield from (line for language, block in FENCE.findall(text) if language == "sh" for line in block.splitlines())


@pytest.mark.parametrize("page", sorted({*PAGES, *DOCS}), ids=short_name)
def test_every_option_that_a_page_names_exists(page):
    unknown = []
    for code in code_in(page):
        command = re.match(r"(?:.*\bbailli\s+)?(\S*)", code)[1]
        if command in PROGRAM.commands:
            known = options_of(PROGRAM.commands[command])
        elif command.startswith("--"):
            known = options_of(PROGRAM, *PROGRAM.commands.values())
        else:
            continue
        unknown += [f"{option} in `{code}`" for option in re.findall(r"--[a-z][\w-]*", code) if option not in known]
    assert unknown == []


def test_every_public_name_is_described():
    members = [name for owner in (bailli.Game, bailli.State, bailli.Move) for name in vars(owner) if name[0] != "_"]
    assert missing([*bailli.__all__, *members], "docs/api.md") == []


def test_limits_are_stated_as_they_are():
    table = read("docs/language.md").partition("## Limits")[2]
    stated = {name: int(n.replace(",", "")) for n, name in re.findall(r"\| (-?[\d,]+) \| `(\w+)` \|", table)}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper() and name[0] != "_"}

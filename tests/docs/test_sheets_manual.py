"""Follow docs/sheets.md from top to bottom."""

import re

from tests.support import ROOT

PAGE = ROOT / "docs" / "sheets.md"


def test_examples_run_as_shown(cli, write):
    blocks = re.findall(r"^```(\w+) ?(.*)\n((?:.*\n)*?)```$", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert {language for language, _, _ in blocks} == {"csv", "rules", "console"}
    for language, word, text in blocks:
        if language == "csv":
            write(word, text)
        elif language == "rules":
            assert cli("check", write(f"{text.split()[1]}.rules", text)).status == int(word == "faulty")
        else:
            command, _, shown = text.removeprefix("$ bailli ").partition("\n")
            outcome = cli(*command.split())
            assert outcome.out == shown if shown else outcome.status == 0

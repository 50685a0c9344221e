"""Every code has an explanation, whose wrong example gives that code and whose right one gives nothing."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

import bailli
from bailli.authoring.codes import explanations
from dsl.diagnostics import Code


def run(example, shared, cli, write):
    """The exit status, the codes that are reported, and all that is printed."""
    for name, text in (shared | example.files).items():
        Path(write(name, text)).write_text(text, encoding=example.encoding)
    program, *arguments = shlex.split(example.command)
    if program == "bailli":
        status, out, err = cli(*arguments)
    else:
        try:
            runpy.run_path(*arguments)
            status, out, err = 0, "", ""
        except bailli.RulesError as error:
            status, out, err = 1, "", str(error)
    return status, set(re.findall(r"(?:error|warning)\[(\w+)\]", out + err)), out + err


def test_every_code_is_explained(cli):
    assert re.findall(r"^\w+", cli("explain").out, re.MULTILINE) == sorted(Code)


@pytest.mark.parametrize("code", explanations(), ids=str)
def test_the_wrong_example_gives_its_code_and_a_hint(code, cli, write):
    entry = explanations()[code]
    status, codes, printed = run(entry.wrong, entry.shared, cli, write)
    assert (status, codes) == (int(code[0] == "E"), {code}), printed
    # A failed expectation shows its values instead.
    assert "hint: " in printed or code == Code.EXPECTATION, printed


@pytest.mark.parametrize("code", explanations(), ids=str)
def test_the_right_example_gives_nothing(code, cli, write):
    entry = explanations()[code]
    status, codes, printed = run(entry.right, entry.shared, cli, write)
    assert (status, codes) == (0, set()), printed


def test_both_examples_are_printed_whole(cli):
    status, out, _ = cli("explain", "e0301")
    wrong, right = out.partition("Wrong:")[2].split("Right:")
    assert status == 0
    assert "    game demo\n" in wrong and "gain wood\n" in wrong and "$ bailli check demo.rules" in wrong
    assert "gain 1 wood\n" in right


def test_an_unknown_code_is_wrong_usage(cli):
    status, _, err = cli("explain", "E9999")
    assert status == 2
    assert "no code 'E9999'" in err

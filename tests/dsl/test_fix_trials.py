"""Following the hint of a planted fault gives back the game that it was planted in."""

import pytest

from benchmarks.planted_faults import KINDS, Garden

# The original is still there to be read in these. A lost word or a wrong value can only be guessed at.
RECOVERABLE = [kind for kind in KINDS if kind not in ("dropped token", "wrong type", "thresholds gap")]


@pytest.fixture(scope="module")
def outcomes():
    garden = Garden()
    return [(fault, set(garden.outcomes(fault))) for fault in garden.faults(7 * len(KINDS), seed=13)]


def told(fault):
    return f"{fault.new!r} for {fault.old!r} at {fault.file}:{fault.line}"


def test_every_fix_removes_its_error(outcomes):
    assert [told(fault) for fault, found in outcomes if "has a fix" in found and "error gone" not in found] == []


def test_no_fix_with_one_reading_changes_the_meaning(outcomes):
    assert [told(fault) for fault, found in outcomes if "misread" in found] == []


@pytest.mark.parametrize("kind", RECOVERABLE)
def test_a_fix_gives_back_the_original(kind, outcomes):
    fixable = [(fault, found) for fault, found in outcomes if fault.kind == kind and "has a fix" in found]
    assert len(fixable) >= 3
    assert [told(fault) for fault, found in fixable if "one is right" not in found] == []

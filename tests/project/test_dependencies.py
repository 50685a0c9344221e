"""What pip would install on each system."""

import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
INTEL_MAC = ("darwin", "x86_64")
WITH_OPENSPIEL = [("linux", "x86_64"), ("linux", "aarch64"), ("darwin", "arm64"), ("win32", "AMD64")]
SYSTEMS = [*WITH_OPENSPIEL, INTEL_MAC, ("win32", "ARM64"), ("linux", "armv7l")]


def needs(extra=None, system=("linux", "x86_64"), python="3.13"):
    lines = PROJECT["optional-dependencies"][extra] if extra else PROJECT["dependencies"]
    environment = {"sys_platform": system[0], "platform_machine": system[1], "python_version": python}
    wanted = (need for need in map(Requirement, lines) if not need.marker or need.marker.evaluate(environment))
    return {need.name.lower(): need.specifier for need in wanted}


@pytest.mark.parametrize("system", SYSTEMS, ids="-".join)
def test_pettingzoo_comes_without_openspiel_where_that_has_no_wheel(system):
    assert list(needs("rl", system)) == ["pettingzoo", *(["open_spiel"] if system in WITH_OPENSPIEL else [])]
    assert (list(needs("pettingzoo", system)), list(needs("openspiel", system))) == (["pettingzoo"], ["open_spiel"])


@pytest.mark.parametrize("system", SYSTEMS, ids="-".join)
def test_only_an_intel_mac_is_held_to_the_last_llvmlite_with_a_wheel_for_it(system):
    allowed = needs("native", system)["llvmlite"]
    assert ("0.45.1" in allowed, "0.46.0" in allowed) == (True, system != INTEL_MAC)
    assert bool(needs("native", system, python="3.14")) == (system != INTEL_MAC)


def test_every_library_that_users_get_is_bounded_from_below():
    extras = PROJECT["optional-dependencies"].keys() - {"dev", "bench"}
    wanted = {name: allowed for extra in (None, *extras) for name, allowed in needs(extra).items()}
    assert "pygments" in needs()
    assert [name for name, allowed in wanted.items() if "0.0.1" in allowed] == []


@pytest.mark.parametrize("name", ["lark", "openpyxl"])
def test_a_library_whose_private_parts_are_used_gets_no_untested_release(name):
    major, minor, patch = Version(metadata.version(name)).release
    assert list(needs()[name].filter([f"{major}.{minor}.{patch + 1}", f"{major}.{minor + 1}"])) == []

"""A wheel, and an install from a git URL, each run Caylus far from the checkout."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from tests.support import ROOT

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A commit of the checkout as it stands, without what git ignores. The checkout itself need not be a repository."""
    folder = tmp_path_factory.mktemp("repository")
    # A hook that runs the tests sets GIT_DIR and its like, which would lead back to the real repository.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    run("git", "init", "--quiet", folder, env=environment)
    git = ["git", "--git-dir", folder / ".git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "--work-tree", ROOT, "add", ".", cwd=ROOT, env=environment)
    run(*git, "-c", "commit.gpgsign=false", "commit", "--no-verify", "-m", "all", cwd=folder, env=environment)
    run(*git, "checkout", "--", ".", cwd=folder, env=environment)
    return folder


def check_install(source, folder):
    """The dependencies and the build back end are this interpreter's own, so that nothing is fetched."""
    target, elsewhere = folder / "site", folder / "elsewhere"
    run(*PIP, "install", "--no-deps", "--no-build-isolation", "--no-compile", "--target", target, source)
    elsewhere.mkdir()
    (elsewhere / "game.play").write_text("game caylus\nplayers 4\nautoplay random\nexpect game over\n")
    command = shutil.which("bailli", path=target / "bin")
    played = run(command, "run", "game.play", "--json", cwd=elsewhere, env=os.environ | {"PYTHONPATH": str(target)})
    assert json.loads(played)["over"] is True

    # Were one of these missing, an editable install of the checkout would have stood in for it.
    assert all((target / part).is_dir() for part in ("bailli/games/caylus", "interpreter", "dsl"))
    (distribution,) = metadata.distributions(path=[str(target)])
    needed = [need for need in map(Requirement, distribution.requires) if not need.marker]
    assert needed
    assert all(metadata.version(need.name) in need.specifier for need in needed)


def test_a_wheel_runs_caylus_from_another_directory(repository, tmp_path):
    run(*PIP, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, repository)
    (wheel,) = tmp_path.glob("bailli-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    games = {f"bailli/{f.relative_to(repository).as_posix()}" for f in repository.glob("games/**/*") if f.is_file()}
    assert games | {"bailli/py.typed", "bailli/games/caylus/caylus.rules"} <= names
    data = [file for pattern in ("**/*.jinja", "**/*.css", "**/*.po", "**/*.typ") for file in repository.glob(pattern)]
    assert data and {file.relative_to(repository).as_posix() for file in data} <= names
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"bailli", "dsl", "interpreter"}
    check_install(wheel, tmp_path)


def test_an_install_from_a_git_url_runs_caylus_from_another_directory(repository, tmp_path):
    check_install(f"git+{repository.as_uri()}", tmp_path)


def way_in(language):
    """The README's first block in that language."""
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_readme_s_way_in_needs_no_make(repository, tmp_path):
    clone = shutil.copytree(repository, tmp_path / "clone")
    create, install, play = map(shlex.split, way_in("sh").splitlines())
    assert create[0] == "python3"
    run(sys.executable, *create[1:], cwd=clone)
    # The dependencies are lent by this interpreter, so that they need not be fetched.
    (site,) = clone.glob(".venv/lib/*/site-packages")
    (site / "lent.pth").write_text(sysconfig.get_path("purelib"))
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run(*install, cwd=clone, env=environment | {"PIP_COMPILE": "0"})
    (distribution,) = metadata.distributions(name="bailli", path=[str(site)])
    assert Requirement("bailli" + install[-1].removeprefix(".")).extras <= set(
        distribution.metadata.get_all("Provides-Extra")
    )
    assert "wins" in run(*play, cwd=clone, env=environment)


def test_the_readme_s_way_in_is_the_same_on_windows():
    assert way_in("bat") == way_in("sh").replace("python3", "py").replace("/bin/", "/Scripts/").replace("/", "\\")

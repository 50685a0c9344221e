"""What the checkout of the importable bailli declares. An editable install's metadata may be stale, or another's."""

import tomllib
from importlib import metadata
from pathlib import Path

import bailli

ROOT = next(folder for folder in Path(bailli.__file__).parents if (folder / "pyproject.toml").is_file())
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def entry_points(group):
    """By name, loaded."""
    declared = PROJECT["scripts"] if group == "console_scripts" else PROJECT["entry-points"].get(group, {})
    return {name: metadata.EntryPoint(name, target, group).load() for name, target in declared.items()}

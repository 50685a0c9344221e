"""Keep the shipped games as they are now in bailli/core/editions/latest.zip. Run it after editing one."""

import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
EDITIONS = ROOT / "bailli" / "core" / "editions"


def keep(games, archive):
    """With no dates in it, so that the same rules give the same file."""
    with zipfile.ZipFile(archive, "w") as edition:
        for path in sorted(games.glob("*/*")):
            if path.suffix in (".rules", ".csv"):
                entry = zipfile.ZipInfo(path.relative_to(games).as_posix())
                edition.writestr(entry, path.read_text(encoding="utf-8"), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    keep(ROOT / "games", EDITIONS / "latest.zip")

"""Keep the shipped games as they are now, in bailli/core/editions/latest.zip and labels.json. Run it after an edit."""

import json
import zipfile
from pathlib import Path

from bailli.core.rulebook import read_rulebook
from bailli.core.shipped import shipped_games

ROOT = Path(__file__).parents[2]
EDITIONS = ROOT / "bailli" / "core" / "editions"
LABELS = Path(__file__).with_name("labels.json")


def keep(games, archive):
    """With no dates in it, so that the same rules give the same file."""
    with zipfile.ZipFile(archive, "w") as edition:
        for path in sorted(games.glob("*/*")):
            if path.suffix in (".rules", ".csv"):
                entry = zipfile.ZipInfo(path.relative_to(games).as_posix())
                edition.writestr(entry, path.read_text(encoding="utf-8"), zipfile.ZIP_DEFLATED)


def meant(spellings, label):
    return sorted(spellings.names(label, spellings.values, spellings.fields, spellings.routines))


def labels():
    """For each game, what its labels stand for. A variant has only those that differ from an earlier game's."""
    found, in_folder = {}, {}
    for game, path in sorted(shipped_games().items()):
        spellings, earlier = read_rulebook(game).spellings, in_folder.setdefault(Path(path).parent, {})
        names = spellings.values | spellings.fields | spellings.routines
        own = {label: meant(spellings, label) for name in names for label in spellings.labels_of(name)}
        found[game] = {label: " ".join(names) for label, names in sorted(own.items()) if earlier.get(label) != names}
        earlier.update(own)
    return {game: own for game, own in found.items() if own}


def keep_labels():
    """It only adds, so that a label which has gone or changed still fails its test."""
    kept = json.loads(LABELS.read_text(encoding="utf-8")) if LABELS.exists() else {}
    for game, own in labels().items():
        kept[game] = dict(sorted((own | kept.get(game, {})).items()))
    LABELS.write_text(json.dumps(kept, ensure_ascii=False, indent=0, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    keep(ROOT / "games", EDITIONS / "latest.zip")
    keep_labels()

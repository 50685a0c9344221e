"""`python -m interpreter.locales CODE` starts a language's catalogue, or adds the new phrases to one that exists."""

import io
import sys

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from dsl.atomic_write import write_atomically
from interpreter import catalogue
from interpreter.catalogue import as_tuple, keeps_blanks

# The tests keep this one complete, so it serves as the list of phrases.
_COMPLETE = "fr"


def update(language: str) -> list[str]:
    """Writes the file, and gives a report for the translator."""
    path = catalogue.FOLDER / f"{language}.po"
    old = _read(language) if path.exists() else Catalog(Locale.parse(language), header_comment="", fuzzy=False)
    new = Catalog(old.locale, header_comment=old.header_comment, fuzzy=False)
    new.mime_headers = old.mime_headers
    missing, faults = 0, []
    for model in filter(lambda entry: entry.id, _read(_COMPLETE)):
        empty = ("",) * new.num_plurals if model.pluralizable else ""
        entry = old.get(model.id, model.context) or new.add(model.id, empty, context=model.context)
        entry.auto_comments = model.auto_comments
        new[entry.id] = entry
        english, forms = as_tuple(entry.id)[0], as_tuple(entry.string)
        if entry.fuzzy or not all(forms):
            missing += 1
        elif not keeps_blanks(english, forms):
            faults.append(f"Ignored, since its blanks differ from the English: {english!r}")
    contents = io.BytesIO()
    write_po(contents, new, width=120)
    write_atomically(path, contents.getvalue())
    return [f"Wrote {path}. Still to translate: {missing} of {len(new)}.", *faults]


def _read(language: str) -> Catalog:
    with (catalogue.FOLDER / f"{language}.po").open("rb") as file:
        return read_po(file)


if __name__ == "__main__":
    try:
        (code,) = sys.argv[1:]
        if code != str(Locale.parse(code)) or code == catalogue.ENGLISH:
            raise ValueError(code)
    except (ValueError, UnknownLocaleError):
        sys.exit("Give the code of one language other than English, such as de or pt_BR.")
    print(*update(code), sep="\n")

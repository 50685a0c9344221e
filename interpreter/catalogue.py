"""bailli's own phrases in the reader's language, from the gettext files in `locales/`.

A phrase is written in the source in English, with a `{}` for each value. If a language has no file, or its file lacks
the phrase, the phrase stays English. docs/translating.md says how to mark a phrase and how to add a language.
"""

import functools
import gettext
import re
from collections.abc import Sequence
from pathlib import Path
from string import Formatter
from typing import TypeVar

T = TypeVar("T")

ENGLISH = "en"
FOLDER = Path(__file__).with_name("locales")


def translatable(phrases: T) -> T:
    """Marks a phrase, or a table of them, for the catalogues. Whoever shows it later translates it."""
    return phrases


def languages() -> list[str]:
    return sorted({ENGLISH, *(path.stem for path in FOLDER.glob("*.po"))})


def nearest_language(preferred: str) -> str:
    """For a browser's setting: "fr-CA" gives "fr_CA" if that has a catalogue, or else "fr", or else English."""
    code = preferred.replace("-", "_")
    return next((wanted for wanted in (code, code.partition("_")[0]) if wanted in languages()), ENGLISH)


class Catalogue:
    def __init__(self, path: Path | None = None) -> None:
        self._forms: dict[tuple[str | None, str], tuple[str, ...]] = {}  # by context and English text
        plural_rule = "n != 1"
        if path:
            from babel.messages.pofile import read_po  # noqa: PLC0415 - slow to import, and English needs none of it

            with path.open("rb") as file:
                entries = read_po(file)
            plural_rule = entries.plural_expr
            for entry in entries:
                english, forms = as_tuple(entry.id)[0], as_tuple(entry.string)
                if english and all(forms) and not entry.fuzzy and keeps_blanks(english, forms):
                    self._forms[entry.context, english] = forms
        self._form_for = gettext.c2py(plural_rule)
        (rules,) = self._forms.get(("grammar", "contractions"), ("",))
        self._contractions = [(re.compile(old), new) for old, new in re.findall("(.+) => (.*)", rules)]
        (faults,) = self._forms.get(("grammar", "faults"), ("",))
        self._faults = [re.compile(pattern) for pattern in faults.splitlines()]

    def phrase(self, english: str, *values: object, context: str | None = None) -> str:
        """A `context` tells apart the meanings of one English text."""
        return self._forms.get((context, english), (english,))[0].format(*values)

    def plural_phrase(self, singular: str, plural: str, count: int, *values: object) -> str:
        """`count` only chooses the form. To show it, give it among the values too."""
        forms = self._forms.get((None, singular))
        return (forms[self._form_for(count)] if forms else singular if count == 1 else plural).format(*values)

    def translates(self, english: str) -> bool:
        return (None, english) in self._forms

    def translations(self) -> dict[str, str]:
        """The phrases that have no context and one form, by their English."""
        return {english: text for (context, english), (text, *more) in self._forms.items() if not (context or more)}

    def is_plural(self, count: int) -> bool:
        """Which of a label's two forms follows this number."""
        return count > 1 and self._form_for(count) != self._form_for(1)

    def listing(self, items: Sequence[str], conjunction: str = "and", most: int | None = None) -> str:
        if most is not None and len(items) > most:
            items = [*items[:most], self.phrase("{} more", len(items) - most)]
        if len(items) < 2:
            return "".join(items)
        firsts = self.phrase(", ").join(items[:-1])
        return self.phrase("{} and {}" if conjunction == "and" else "{} or {}", firsts, items[-1])

    def is_faulty(self, text: str) -> bool:
        """Whether phrases that were put together have made something that the language does not allow."""
        return any(pattern.search(text) for pattern in self._faults)

    def contracted(self, text: str) -> str:
        """Words may merge once a blank is filled: in French, "de or" becomes "d'or"."""
        for pattern, replacement in self._contractions:
            text = pattern.sub(replacement, text)
        return text


def catalogue_for(language: str) -> Catalogue:
    return _read(FOLDER, language)


@functools.cache
def _read(folder: Path, language: str) -> Catalogue:
    return Catalogue(folder / f"{language}.po" if language != ENGLISH and language in languages() else None)


def as_tuple(texts: str | Sequence[str] | None) -> tuple[str, ...]:
    """Babel gives an entry's text as a string, or as several if it has plural forms."""
    return (texts or "",) if isinstance(texts, str | None) else tuple(texts)


def keeps_blanks(english: str, forms: Sequence[str]) -> bool:
    """Whether each form shows the same values as the English, in any order."""
    try:
        return all(_blanks(form) == _blanks(english) for form in forms)
    except ValueError:
        return False


def _blanks(text: str) -> set[str]:
    names = [name + (spec or "") for _, name, spec, _ in Formatter().parse(text) if name is not None]
    return set(names) if any(names) else set(map(str, range(len(names))))

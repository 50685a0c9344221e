"""A made-up language for the tests: English in capitals, filed as Polish for the sake of its three plural forms."""

from babel.messages.pofile import read_po, write_po

from interpreter import catalogue
from interpreter.locales.__main__ import update


def fill(language, translate):
    path = catalogue.FOLDER / f"{language}.po"
    with path.open("rb") as file:
        messages = read_po(file)
    for entry in messages:
        if entry.id and entry.context != "grammar":
            entry.string = translate(entry)
    with path.open("wb") as file:
        write_po(file, messages)


def add_capitals():
    """As a translator would: start the file, then fill it in."""

    def shout(entry):
        return [f"{entry.id[0].upper()} #{form}" for form in range(3)] if entry.pluralizable else entry.id.upper()

    update("pl")
    fill("pl", shout)

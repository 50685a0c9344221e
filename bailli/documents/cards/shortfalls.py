"""Warn of whatever did not reach the paper as it was written."""

from collections.abc import Iterator

from bailli.documents.cards.components import Components
from bailli.documents.cards.typesetter import Typesetter
from dsl import model, pictures
from dsl.diagnostics import Code, Diagnostic, Report, listing


def shortfalls(typesetter: Typesetter, components: Components, rules: model.Rules) -> list[Diagnostic]:
    report = Report(rules.texts)
    report.extend(_damaged_pictures(typesetter, rules))
    if letters := typesetter.missing_letters():
        message = f"no font on this computer has {listing([f'`{letter}`' for letter in letters], 'or', most=10)}"
        faces = (face for deck in components.decks for face in deck.cards if letters[0] in face.name + face.text)
        place = next((components.places.get(face.name, rules.span) for face in faces), rules.span)
        report.add(place, Code.NO_ROOM, f"{message}: a box is printed instead", "install a font that does")
    names = list(dict.fromkeys(face.name or face.text for face in typesetter.unfit))
    hint = "shorten its name or its description, or choose a larger `--size`"
    for name in (name for name in names if name in components.places):
        message = f'the text of "{name}" does not fit even in the smallest type, and is cut off'
        report.add(components.places[name], Code.NO_ROOM, message, hint)
    if others := [f'"{name}"' for name in names if name not in components.places]:
        message = f"the text of {listing(others, most=10)} does not fit even in the smallest type, and is cut off"
        return [*report.diagnostics, Diagnostic(rules.span, Code.NO_ROOM, message, hint).quoting(rules.texts)]
    return report.diagnostics


def _damaged_pictures(typesetter: Typesetter, rules: model.Rules) -> Iterator[Diagnostic]:
    for named in pictures.named_in(rules):
        if pictures.path_of(named) in typesetter.damaged:
            message = f'the picture "{named.text}" is not shown: its file is damaged, or needs another'
            yield Diagnostic(
                named.span, Code.NO_PICTURE, message, "save it again, and embed any picture that it links to"
            )

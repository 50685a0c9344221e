"""Tell what a column holds from its title."""

import difflib
import re
from collections import Counter
from collections.abc import Collection, Mapping
from enum import Enum

from dsl.diagnostics import is_a_slip, listing
from dsl.source import without_accents
from dsl.spellings import Spellings
from dsl.syntax import tree
from dsl.syntax.phrases import key_of

Part = tree.Field | tree.Storage


class Own(Enum):
    """The columns that are not fields."""

    NAME = "name"
    LABEL = "label"
    TIMES = "times"
    EXTRA = "extra rules"


_IN_FRENCH = {"nom": Own.NAME, "libellé": Own.LABEL, "exemplaires": Own.TIMES}

# The words below are written as `key_of` gives them.
_NOTES = frozenset("note notes comment comments remark remarks description todo".split())
_NOTES |= frozenset("commentaire commentaires remarque remarques".split())
_CARD_FACE = frozenset("text texts texte textes flavor flavour ambiance lore quote citation".split())
_CARD_FACE |= frozenset("art artwork artist artiste image images img picture illustration illustrateur".split())
_CARD_FACE |= frozenset("illustrator icon icone photo visuel template gabarit background back dos verso".split())
_NOT_THE_PICTURE = frozenset("icon icone template gabarit background fond back dos verso frame cadre".split())
_FILLERS = frozenset("the of per in de du des d la le l par dans card cards carte cartes tile tiles".split())
_FILLERS |= frozenset("tuile tuiles deck paquet".split())
_QUANTITY = frozenset("qty qte quantity quantite count copies exemplaire exemplaires nombre nb nbr nbre".split())
# The best first. No word at all stands for a title such as "Card".
_NAMING = [{"name"}, {"nom"}, {"title"}, {"titre"}, set(), {"intitule"}, {"label"}, {"libelle"}, {"id"}]


def _key(title: str) -> str:
    return " ".join(re.findall(r"[^\s_\-:*?]+", title.casefold()))


class Titles:
    """The titles that the columns of a kind may have.

    The *plain* ones are names. The others are labels and usual words, and only `spellings` lets them be read.
    """

    def __init__(
        self, kind: str, parts: Mapping[str, Part], spellings: Spellings | None = None, *, are_links: bool = False
    ) -> None:
        self.kind, self.parts, self._spellings = kind, parts, spellings
        self.ends = [parts[end] for end in tree.LINK_ENDS if are_links]  # which name a link that has no name
        self._by_key: dict[str, Part | Own] = {key: own for own in Own for key in (own.value, f"member {own.value}")}
        self._by_key |= _IN_FRENCH | {_key(name): part for name, part in parts.items()}
        # Capitals are often typed without their accents, which is clear unless two titles differ only in those.
        alike = Counter(map(without_accents, self._by_key))
        self._by_letters = {bare: c for key, c in self._by_key.items() if alike[bare := without_accents(key)] == 1}
        names = [kind, f"{kind}s", *(spellings.labels_of(kind) if spellings else ())]
        self._fillers = _FILLERS.union(*map(key_of, names))

    def of(self, column: Part | Own) -> str:
        """A field may be called `name` or `label`; the member's own then gives way."""
        if not isinstance(column, Own):
            return column.name.text
        return column.value if self._by_key[column.value] is column else f"member {column.value}"

    def plain(self, title: str) -> Part | Own | None:
        key = _key(title)
        return self.parts.get(title) or self._by_key.get(key) or self._by_letters.get(without_accents(key))

    def others(self, title: str) -> list[Part | Own]:
        """What a title that is not plain may stand for, the name aside."""
        if not self._spellings or (title.startswith("#") and not title.startswith("# of ")):
            return []
        if labelled := self._spellings.names(title, self.parts):
            return [self.parts[name] for name in labelled]
        words = set(key_of(title)) - self._fillers
        is_number_of = key_of(title)[:2] == ("number", "of") or title.startswith("#")
        return (
            [Own.TIMES]
            if (words or is_number_of) and words <= _QUANTITY | ({"number"} if is_number_of else set())
            else []
        )

    def naming(self, title: str) -> int:
        """How well its column would name the members, in a sheet with no `name`; 0 if not at all."""
        if (
            not self._spellings
            or title.startswith("#")
            or self.others(title)
            or self.plain(title) not in (None, Own.LABEL)
        ):
            return 0
        words = set(key_of(title)) - self._fillers
        return len(_NAMING) - _NAMING.index(words) if words in _NAMING and len(title) > 1 and key_of(title) else 0

    @staticmethod
    def is_for_notes(title: str, *, are_numbers: bool) -> bool:
        """Notes, or what is printed on a card. A column of numbers is no card's text or picture."""
        words = _NOTES if are_numbers else _NOTES | _CARD_FACE
        return title.startswith("#") or not words.isdisjoint(key_of(title))

    @staticmethod
    def may_hold_pictures(title: str) -> bool:
        return not title.startswith("#") and (_NOTES | _NOT_THE_PICTURE).isdisjoint(key_of(title))

    def misspelt(self, title: str, seen: Collection[str]) -> str | None:
        """The plain title that this one is very like. `seen` are those that have a column."""
        key = _key(title)
        names = [*self.parts, *(name for name in map(self.of, (Own.NAME, Own.LABEL, Own.EXTRA)) if name not in seen)]
        known = {_key(name): name for name in names}
        # Stricter than a hint for a name, since a likeness here makes an error: "set" is not "use".
        if near := difflib.get_close_matches(key[:60], known, n=1, cutoff=0.7):
            return known[near[0]]
        words = " ".join(re.findall(r"\w+", key))
        for other, name in known.items():
            # A slip leaves a short name little likeness. "cost (in coins)" means `cost`, if that has no column.
            if (len(key) == len(other) > 2 and is_a_slip(key, other)) or (
                name in self.parts and name not in seen and f" {other} " in f" {words} "
            ):
                return name
        return None

    def named_in(self, title: str, seen: Collection[str]) -> str | None:
        """A column that is missing, and whose name or label is in this title or one slip away from it."""
        if title.startswith("#") and title.lower() != "# copies":
            return None
        words = " ".join(key_of(title))
        for name in (name for name in self.parts if name not in seen):
            for label in [name, *(self._spellings.labels_of(name) if self._spellings else ())]:
                other = " ".join(key_of(label))
                if other and (is_a_slip(words, other) or f" {other} " in f" {words} "):
                    return name
        counts_copies = self.of(Own.TIMES) not in seen and not (_QUANTITY - {"count", "nombre"}).isdisjoint(
            key_of(title)
        )
        return self.of(Own.TIMES) if counts_copies else None

    def example(self) -> str:
        titles = [f"`{title}`" for title in (self.of(Own.NAME), *self.parts)]
        return f"above the members, a row gives the titles {listing(titles)}"

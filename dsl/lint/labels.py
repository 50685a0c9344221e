"""Labels that one language has and another lacks. A single translation may be as partial as its author likes."""

from collections.abc import Iterator

from dsl import model
from dsl.diagnostics import Code, Diagnostic, listing
from dsl.syntax import tree

_SHARE_OF_REPEATS = 0.5


def missing(rules: model.Rules) -> Iterator[Diagnostic]:
    if len(rules.translations) < 2:
        return
    names = {rules.name, *rules.values, *rules.stages, *(routine.name for routine in rules.all_routines)}
    names.update(name for owner in (rules.player, *rules.domains) for name in owner.fields)
    written: dict[str, tuple[str, tree.Name | tree.Text]] = {}
    for node in rules.declarations:
        if isinstance(node, tree.Labels):
            messages = rules.translations[node.language.text].messages
            for key in (label.key for label in node.labels):
                # A variant may have removed what its base translates.
                if key.text in (names if isinstance(key, tree.Name) else messages):
                    written.setdefault(_shown(key), (node.language.text, key))
    own = _language_of_the_rules(rules)
    for language, translation in rules.translations.items():
        absent = [
            (other, key)
            for other, key in written.values()
            if key.text not in (translation.names if isinstance(key, tree.Name) else translation.messages)
        ]
        if absent and (language != own or translation.messages):
            (other, key), *rest = absent
            message = f"{_shown(key)} has a label in `{other}`, but none in `{language}`"
            notes = (f"`{language}` also lacks {listing([_shown(key) for _, key in rest])}",) if rest else ()
            yield Diagnostic(key.span, Code.LABEL_MISSING, message, f"add it under `labels {language}:`", notes)


def _language_of_the_rules(rules: model.Rules) -> str:
    """Its labels only add plurals and capitals to the names, so they need not be complete."""

    def repeats(language: str) -> float:
        names = rules.translations[language].names
        same = sum(name.replace("_", " ").casefold() in map(str.casefold, forms) for name, forms in names.items())
        return same / max(1, len(names))

    likeliest = max(rules.translations, key=lambda language: (repeats(language), language == "en"))
    return likeliest if repeats(likeliest) >= _SHARE_OF_REPEATS else "en"


def _shown(key: tree.Name | tree.Text) -> str:
    return f"`{key.text}`" if isinstance(key, tree.Name) else f'"{key.text}"'

"""What is shown when the pointer rests on a name."""

from bailli.authoring.lsp.index import Index, Symbol
from bailli.authoring.lsp.positions import holds
from bailli.authoring.lsp.project import symbols_at
from bailli.authoring.lsp.script_index import ScriptIndex
from dsl import model
from dsl.check.functions import BUILT_IN
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import UNKNOWN, as_read

_MOST_LINES = 12


def hover(index: Index, at: Span) -> tuple[Span, str] | None:
    """The name's place, and the lines of rules to show for it."""
    if found := symbols_at(index, at):
        span, (symbol, *_) = found
        if isinstance(index, ScriptIndex) and index.game and symbol in index.game.declared:
            index = index.game
        return span, "\n".join([*_declaration(symbol, index), *_type(symbol, index), *_labels(symbol, index)])
    for span, name in index.names.items():
        if span.file == at.file and holds(span, at) and name.text in BUILT_IN:
            return span, f"{BUILT_IN[name.text].usage}\n# built in"
    return None


def _declaration(symbol: Symbol, index: Index) -> list[str]:
    """As the topmost variant has it, under its comment."""
    at, texts = index.declared[symbol][-1], index.texts
    if at.in_cell:
        return [f"# row {at.line}: {texts.line(at.file, at.line)}"]
    first = last = at.line
    while texts.line(at.file, first - 1).lstrip().startswith("#") and at.line - first < _MOST_LINES:
        first -= 1
    *_, node, _ = [None, None, *index.path_to(at)]
    if isinstance(node, tree.Declaration):
        last = node.span.end_line
    lines = [texts.line(at.file, number) for number in range(first, min(last, at.line + _MOST_LINES) + 1)]
    margin = len(lines[at.line - first]) - len(lines[at.line - first].lstrip())
    lines = [line[:margin].lstrip() + line[margin:] for line in lines]
    return [*lines, "  …"] if last > at.line + _MOST_LINES else lines


def _type(symbol: Symbol, index: Index) -> list[str]:
    """Only where the declaration may leave it unsaid."""
    if not index.rules:
        return []
    if symbol.space == "field":
        return [f"# a field of {symbol.owner}"]
    found: object = index.rules.values.get(symbol.name) if symbol.space == "value" else None
    if isinstance(symbol.owner, Span):
        found = index.record.locals.get(symbol.owner)
    if isinstance(found, model.Local | model.Define) and found.type is not UNKNOWN:
        return [f"# {symbol.name}: {as_read(found.type)}"]
    return []


def _labels(symbol: Symbol, index: Index) -> list[str]:
    translations = index.rules.translations if index.rules and symbol.space not in ("local", "seat") else {}
    return [f'# {code}: "{t.names[symbol.name][0]}"' for code, t in translations.items() if symbol.name in t.names]

"""Members of a kind, read from a spreadsheet.

`expand` turns each `KIND from "file"` into the member nodes that a rule file would give, so later passes know
nothing of sheets. The spans of those nodes name a row and a column, and `Texts` keeps the cells for excerpts.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dsl import limits
from dsl.diagnostics import Code, Faulty, fault, suggestion
from dsl.files import Layer, Reader
from dsl.sheets.header import read_header
from dsl.sheets.replacement import replacements
from dsl.sheets.rows import Rows
from dsl.sheets.sheet_file import open_table
from dsl.sheets.titles import Own, Titles
from dsl.source import extract_name
from dsl.spellings import Spellings
from dsl.syntax import tree
from dsl.variants.index import one_name_each


def expand(layer: Layer, inherited: Sequence[tree.Declaration], reader: Reader) -> None:
    """Replace each sheet in the layer by its members. `inherited` is what lies under a variant."""
    sheets = {
        index: sheet
        for index, node in enumerate(layer.declarations)
        if isinstance(sheet := node.part if isinstance(node, tree.Replace) else node, tree.Sheet)
    }
    if len(sheets) > limits.SHEETS:
        message, at = f"this is more than the limit of {limits.SHEETS} sheets", [*sheets][limits.SHEETS]
        raise fault(
            layer.declarations[at].span, Code.LIMIT, message, "put the members of one kind together in one sheet"
        )
    if not sheets:
        return
    declarations = [*inherited, *layer.declarations]
    spellings = None if reader.plain_sheets else Spellings(declarations)
    # Every sheet is opened before any cell is parsed, since a cell may name a member of a later one.
    opened: dict[int, tuple[Rows, str]] = {}
    for index, sheet in sheets.items():
        with _reporting(layer, reader):
            opened[index] = _open(sheet, layer.declarations[index], layer, inherited, spellings, reader)
    spellings = spellings and Spellings(declarations, (name for rows, _ in opened.values() for name in rows.names()))
    members: dict[int, Sequence[tree.Declaration]] = dict.fromkeys(sheets, ())
    for index, (rows, extract) in opened.items():
        with _reporting(layer, reader):
            found, sheet = rows.members(spellings, reader.report), sheets[index]
            steps = found if sheet is layer.declarations[index] else replacements(sheet, found, inherited)
            members[index] = [*steps, *rows.looks(found)]
            layer.digests.append(rows.digest)
            reader.report.texts.extracts[extract] = rows.extract
    layer.declarations[:] = [new for index, node in enumerate(layer.declarations) for new in members.get(index, [node])]


@contextmanager
def _reporting(layer: Layer, reader: Reader) -> Iterator[None]:
    try:
        yield
    except Faulty as error:
        reader.report.extend(error.diagnostics)
        layer.whole = False


def _open(
    sheet: tree.Sheet,
    node: tree.Declaration,
    layer: Layer,
    inherited: Sequence[tree.Declaration],
    spellings: Spellings | None,
    reader: Reader,
) -> tuple[Rows, str]:
    """Its rows, and the name under which a save keeps them. `node` is the sheet, or the `replace` around it."""
    if node is not sheet and not inherited:
        raise fault(node.span, Code.MISPLACED, "only a variant can replace", "take away the word `replace`")
    kind = _kind(sheet.kind, [*inherited, *layer.declarations])
    parts = {part.name.text: part for part in kind.all_parts}
    titles = Titles(sheet.kind.text, parts, spellings, are_links=len(kind.all_parts) > len(kind.parts))
    path = reader.locate(sheet.path, layer)
    extract = extract_name(path, sheet.kind.text, sheet.tab.text if sheet.tab else None)
    table = open_table(sheet, path, extract, titles, reader)
    header = read_header(titles, table, reader.unread_columns)
    for number, columns in header.by_other_titles.items():
        reader.other_titles[table.span(header.row, number)] = columns == [Own.TIMES]
    if header.errors:
        raise Faulty(*header.errors)
    reader.report.extend(header.warnings)
    old = (member for member in inherited if isinstance(member, tree.Member) and member.kind.text == sheet.kind.text)
    rows = Rows(
        sheet.kind, table, titles, header, spellings, {} if node is sheet else {m.name.text: m.label for m in old}
    )
    reader.spend(rows.size, sheet.path.span)
    return rows, extract


def _kind(kind: tree.Name, declarations: Sequence[tree.Declaration]) -> tree.Kind:
    """With the fields that variants add to it."""
    kinds: dict[str, tree.Kind] = {}
    for node in sorted(one_name_each(declarations), key=lambda node: isinstance(node, tree.Change)):
        match node:
            case (tree.Kind() as declared) | tree.Replace(part=tree.Kind() as declared):
                kinds[declared.name.text] = declared
            case tree.Change(part=tree.Kind() as declared) if old := kinds.get(declared.name.text):
                kinds[declared.name.text] = old.updated({"parts": old.parts + declared.parts})
    if kind.text in kinds:
        return kinds[kind.text]
    if any(isinstance(node, tree.Broken) and kind.text in node.words for node in declarations):
        raise Faulty
    hint = suggestion(kind.text, kinds, "the kinds are") or f"declare its fields under `kind {kind.text}:`"
    raise fault(kind.span, Code.UNKNOWN_NAME, f"unknown kind `{kind.text}`", hint)

"""Members of a kind, read from a spreadsheet.

`expand` turns each `KIND from "file"` into the member nodes that a rule file would give, so later passes know
nothing of sheets. The spans of those nodes name a row and a column, and `Texts` keeps the cells for excerpts.
"""

from collections.abc import Sequence

from dsl import limits
from dsl.diagnostics import Code, Faulty, fault, suggestion
from dsl.files import Layer, Reader
from dsl.sheets.header import Part, Titles
from dsl.sheets.replacement import replacements
from dsl.sheets.rows import Rows
from dsl.sheets.sheet_file import open_table
from dsl.source import extract_name
from dsl.syntax import tree


def expand(layer: Layer, inherited: Sequence[tree.Declaration], reader: Reader) -> None:
    """Replace each sheet in the layer by its members. `inherited` is what lies under a variant."""
    expanded: list[tree.Declaration] = []
    sheets = 0
    for node in layer.declarations:
        sheet = node.part if isinstance(node, tree.Replace) else node
        if not isinstance(sheet, tree.Sheet):
            expanded.append(node)
            continue
        if (sheets := sheets + 1) > limits.SHEETS:
            message = f"this is more than the limit of {limits.SHEETS} sheets"
            raise fault(node.span, Code.LIMIT, message, "put the members of one kind together in one sheet")
        try:
            if sheet is not node and not inherited:
                raise fault(node.span, Code.MISPLACED, "only a variant can replace", "take away the word `replace`")
            members = _members(sheet, _titles(sheet.kind, layer, inherited), layer, reader)
            expanded += members if sheet is node else replacements(sheet, members, inherited)
        except Faulty as error:
            reader.report.extend(error.diagnostics)
            layer.whole = False
    layer.declarations[:] = expanded


def _members(sheet: tree.Sheet, titles: Titles, layer: Layer, reader: Reader) -> list[tree.Member | tree.Broken]:
    path = reader.locate(sheet.path, layer)
    extract = extract_name(path, sheet.kind.text, sheet.tab.text if sheet.tab else None)
    table = open_table(sheet, path, extract, titles, reader)
    header = titles.header(table)
    reader.report.extend(header.warnings)
    rows = Rows(sheet.kind, table, titles, header)
    reader.spend(rows.size, sheet.path.span)
    members = rows.members(reader.report)
    layer.digests.append(rows.digest)
    reader.report.texts.extracts[extract] = rows.extract
    return members


def _titles(kind: tree.Name, layer: Layer, inherited: Sequence[tree.Declaration]) -> Titles:
    parts: dict[str, dict[str, Part]] = {}
    for node in sorted([*inherited, *layer.declarations], key=lambda node: isinstance(node, tree.Change)):
        match node:
            case (tree.Kind() as declared) | tree.Replace(part=tree.Kind() as declared):
                parts[declared.name.text] = {part.name.text: part for part in declared.parts}
            case tree.Change(part=tree.Kind() as declared) if declared.name.text in parts:
                parts[declared.name.text] |= {part.name.text: part for part in declared.parts}
    if kind.text in parts:
        return Titles(kind.text, parts[kind.text])
    if any(isinstance(node, tree.Broken) and kind.text in node.words for node in (*inherited, *layer.declarations)):
        raise Faulty
    hint = suggestion(kind.text, parts, "the kinds are") or f"declare its fields under `kind {kind.text}:`"
    raise fault(kind.span, Code.UNKNOWN_NAME, f"unknown kind `{kind.text}`", hint)

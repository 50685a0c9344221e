"""What may be typed at the cursor. A line that is half written is mended first, so that its locals are known."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lsprotocol.types import CompletionItem
from lsprotocol.types import CompletionItemKind as Kind

from bailli.authoring.lsp.index import Index
from bailli.authoring.lsp.parsed_files import Errors, mended
from bailli.authoring.lsp.project import Project
from bailli.bots import specs
from bailli.core.shipped import shipped_games
from dsl import model
from dsl.check.annotations import PLAIN_TYPES
from dsl.check.expressions import check, field_names
from dsl.check.functions import ABOUT_ACTIONS, BUILT_IN
from dsl.check.names import BUILT_IN_VALUES
from dsl.check.scope import Scope
from dsl.diagnostics import Faulty
from dsl.formatter import is_script
from dsl.source import Span, Texts
from dsl.syntax import script_tree as script
from dsl.syntax import tree
from dsl.syntax.grammar import keywords, opening_words, rule_keywords
from dsl.syntax.parser import parse_expression, parse_rules, parse_script
from dsl.syntax.script_tree import BUILT_IN_MOVES
from dsl.types import UNKNOWN, Domain, as_read, required

_HOLE = "_"
_TEXT = re.compile(r'"(?:[^"\\]|\\.)*"|“[^”]*”|«[^»]*»')
_AT_THE_MARGIN = re.compile(r"[^\s#)\]]")
_OWNER = re.compile(r"\w+(?:\.\w+|\[[^\[\]]*\]|\([^()]*\))*(?=\.$)")
_LIST = r"\s+(?:\w+(?:\([^()]*\))?\s*,\s*)*$"
_ONLY_IN_SAVED_GAMES = {"file", "format", "rules"}


def completions(project: Project, at: Span) -> list[CompletionItem]:
    lines = project.buffers.text(at.file).split("\n")
    if at.line > len(lines):
        return []
    line = lines[at.line - 1]
    before = re.sub(r"\w+$", "", line[: at.column - 1])
    after = re.sub(r"^\w+", "", line[at.column - 1 :])
    code = _TEXT.sub('""', before)
    opened = re.search(r'#|["“«]', code.replace('""', "  "))
    if opened and (opened[0] == "#" or not re.search(r"\{[^{}]*$", code[opened.end() :])):
        return []
    text, column = _with_hole(lines, at, before, after)
    hole = replace(at, column=column, end_column=column)
    index = project.edited({at.file: text}).mended().index_at(hole)
    items: dict[str, CompletionItem] = {}
    for item in _candidates(index, hole, code):
        item.sort_text = f"{len(items):05}"
        items.setdefault(item.label, item)
    return list(items.values())


def _with_hole(lines: list[str], at: Span, before: str, after: str) -> tuple[str, int]:
    """The text with a name in the place of the word being typed, and that name's column."""
    start = end = at.line
    while start > 1 and not _AT_THE_MARGIN.match(before + _HOLE if start == at.line else lines[start - 1]):
        start -= 1
    while end < len(lines) and not _AT_THE_MARGIN.match(lines[end]):
        end += 1
    closers: list[str] = []
    for sign in _TEXT.sub("", before + after):
        closers = [{"(": ")", "[": "]"}[sign], *closers] if sign in "([" else closers[sign in ")]" :]
    margin = before[: len(before) - len(before.lstrip())]
    endings = ("", ":", ": nothing", " = 0")
    attempts = [(before, after), *((before, after + "".join(closers) + ending) for ending in endings)]
    attempts += [(margin + opening, ending) for opening in ("", "expect ") for ending in (" = 0", ": nothing", "")]
    attempts.append((margin + "if ", ":"))
    parse = parse_script if is_script(at.file) else parse_rules
    # Second time round, another line of the declaration may be faulty too.
    for with_others, (left, right) in itertools.product((False, True), attempts):
        line = left + _HOLE + right
        declaration = "\n".join([*lines[start - 1 : at.line - 1], line, *lines[at.line : end]])
        declaration = mended(declaration, at.file) if with_others else declaration
        report = Errors(Texts())
        parse(declaration, at.file, report)
        if not report.errors and declaration.split("\n")[at.line - start] == line:
            return "\n".join([*lines[: start - 1], declaration, *lines[end:]]), len(left) + 1
    return "\n".join([*lines[: at.line - 1], "", *lines[at.line :]]), 1


def _candidates(index: Index, at: Span, before: str) -> Iterator[CompletionItem]:
    """The most specific come first."""
    rules, in_script = index.rules, is_script(at.file)
    if re.match(rf"\s*game{_LIST}" if in_script else rf"variant\b.*\bof{_LIST}", before):
        yield from _words(shipped_games(), Kind.Module)
        return
    if rules is None:
        yield from _words(_first_words(in_script))
        return
    scope, path = index.scope_at(at, rules), index.path_to(at)
    if before.endswith("."):
        yield from _fields(_owner(path, before, at), scope)
    elif in_script and not any(isinstance(node, script.Given | script.Position) for node in path):
        yield from _in_step(before, scope)
    elif not before:
        yield from _words(_first_words(in_script))
        yield from _words([domain.name for domain in rules.domains if domain.this], Kind.Class)
    elif re.search(rf"\b(choose|alongside){_LIST}|\b(can|chose)\($|^(change|remove|replace) action\s+$", before):
        # `chose` may also name an action that is written in place.
        offered = _routines(rules, "action")
        yield from (item for item in offered if item.label in rules.routines or before.endswith("chose("))
    elif re.match(rf"\s*(remove\s+|replace\s+)?(before|after|instead of){_LIST}", before):
        yield from _routines(rules, "phase", "procedure", "action")
        yield from _words(["setup", "scoring"])
    elif not before.strip() and (kind := _kind_being_filled(path, rules)):
        yield from _parts(kind)
    else:
        runs = re.search(rf"\bdo{_LIST}|^(remove|replace) (phase|procedure)\s+$", before)
        yield from _routines(rules, "phase", "procedure") if runs else ()
        if re.search(r"\b(gain|pay|lose)\b.*[\d)]\s+$", before):
            yield from (_value(resource.name, resource) for resource in rules.resources)
        yield from _values(scope)
        yield from _words([*PLAIN_TYPES, "player", "resource"], Kind.Class) if re.search(r":\s*$", before) else ()
        yield from _words(sorted(rule_keywords())) if not runs else ()


def _first_words(in_script: bool) -> list[str]:
    return sorted(opening_words("script_part") - _ONLY_IN_SAVED_GAMES if in_script else opening_words("declaration"))


def _in_step(before: str, scope: Scope) -> Iterator[CompletionItem]:
    rules, step = scope.rules, " ".join(before.split())
    if step in ("", "refuse", "allow"):
        yield from _words([*scope.context.seats, "chance"], Kind.Variable)
        yield from _words(_first_words(in_script=True) if not step else [])
    elif step in ("start at", "stop after"):
        yield from _routines(rules, "phase")
    elif step == "option":
        yield from _words([option.name for option in rules.options], Kind.Constant)
    elif step == "autoplay":
        yield from _words(specs.names(rules.strategies), Kind.Constant)
    elif re.fullmatch(r"((refuse|allow) )?\w+ ?:", step):
        yield from _routines(rules, "action")
        yield from _words(BUILT_IN_MOVES)
    else:
        yield from _values(scope)
        own_words = keywords() - rule_keywords() - opening_words("script_part")
        yield from _words([*"and or not in to move game because until".split(), *sorted(own_words)])


def _owner(path: list[tree.Node], before: str, at: Span) -> tree.Expr | None:
    if len(path) > 1 and isinstance(path[-2], tree.Attribute):
        return path[-2].owner
    try:
        written = _OWNER.search(before[-200:])
        return parse_expression(written[0], at.file) if written else None
    except Faulty:
        return None


def _fields(owner: tree.Expr | None, scope: Scope) -> Iterator[CompletionItem]:
    domain = required(check(owner, scope).type) if owner else None
    if not isinstance(domain, Domain):
        return
    yield from _parts(domain)
    if domain is scope.rules.player:
        yield from (CompletionItem(r.name, kind=Kind.Field, detail="resource") for r in scope.rules.resources)
    yield from _words(field_names(domain, scope.rules), Kind.Field)


def _kind_being_filled(path: list[tree.Node], rules: model.Rules) -> Domain | None:
    match path:
        case [*_, tree.Member(kind=name) | tree.Family(kind=name), tree.FieldValue() | tree.FieldBlock(), tree.Name()]:
            kind = rules.values.get(name.text)
            return kind if isinstance(kind, Domain) else None
    return None


def _parts(domain: Domain) -> Iterator[CompletionItem]:
    return (CompletionItem(name, kind=Kind.Field, detail=str(part.type)) for name, part in domain.fields.items())


def _routines(rules: model.Rules, *words: str) -> Iterator[CompletionItem]:
    routines = (routine for routine in rules.all_routines if routine.word in words and not routine.implied)
    return (CompletionItem(r.name, kind=Kind.Function, detail=r.word) for r in routines if r.name != _HOLE)


def _values(scope: Scope) -> Iterator[CompletionItem]:
    for name, local in scope.in_sight().items():
        if name.isidentifier() and name != _HOLE:
            detail = None if local.type is UNKNOWN else str(as_read(local.type))
            yield CompletionItem(name, kind=Kind.Variable, detail=detail)
    yield from _words([*scope.context.seats, *(["this"] if scope.this else [])], Kind.Variable)
    for name, symbol in scope.rules.values.items():
        if name.isidentifier() and name != _HOLE:
            yield _value(name, symbol)
    yield from _words(BUILT_IN_VALUES, Kind.Constant)
    yield from (CompletionItem(name, kind=Kind.Function, detail=f.usage) for name, f in BUILT_IN.items())
    yield from _words(ABOUT_ACTIONS, Kind.Function)


def _value(name: str, symbol: model.Symbol) -> CompletionItem:
    match symbol:
        case Domain():
            return CompletionItem(name, kind=Kind.Class, detail=symbol.word)
        case model.Copies():
            return CompletionItem(name, kind=Kind.EnumMember, detail=f"list of {symbol.members[0].type}")
        case model.Member():
            return CompletionItem(name, kind=Kind.EnumMember, detail=str(symbol.type))
    kind = Kind.Function if isinstance(symbol, model.Formula) else Kind.Variable
    return CompletionItem(name, kind=kind, detail=str(symbol.type))


def _words(words: Iterable[str], kind: Kind = Kind.Keyword) -> Iterator[CompletionItem]:
    return (CompletionItem(word, kind=kind) for word in words)

"""One typo gives one error, even in a declaration, where it makes every use of the name unknown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import PurePath

from dsl.diagnostics import Code, Diagnostic, counted, did_you_mean, is_surely_a_slip, nearest
from dsl.fixes import Edit, Fix, Likelihood, replacement, unsure, with_fixes
from dsl.source import Span, Texts
from dsl.syntax import habits, tree
from dsl.syntax.grammar import DECLARATION_WORDS
from dsl.syntax.lines import is_too_deep

_NAMED = (tree.Option, tree.Enum, tree.Storage, tree.Kind, tree.Field, tree.Member, tree.Thresholds, tree.Define)
_LOCAL = (tree.Parameter, tree.Let, tree.Pick, tree.ForEach, tree.Clause)
_UNKNOWN = (Code.UNKNOWN_NAME, Code.UNKNOWN_FIELD)
_NAMING_WORDS = frozenset("action board define enum kind option phase procedure resource thresholds var zone".split())
_LONGEST_NAME = 60
_MOST_CANDIDATES = 5000


def doubtful_names(declarations: Sequence[tree.Declaration]) -> frozenset[str] | None:
    """The names that a declaration which did not parse may have declared; None if that could be any name."""
    has_header = any(isinstance(node, tree.Header) for node in declarations)
    if not has_header and declarations and isinstance(declarations[0], tree.Broken) and "of" in declarations[0].words:
        return None  # it was to name the base
    names: set[str] = set()
    for words in (node.words for node in declarations if isinstance(node, tree.Broken)):
        if is_too_deep(words):
            return None
        names.update(words)
        names.update(filter(None, [habits.declaration_word(words[0])]))
        if words[0] == "scenario":
            return None  # the file is a playthrough
        if words[0] not in DECLARATION_WORDS and (len(words) < 3 or words[1] == ":" or not words[0].isidentifier()):
            names.update(("game", "players", "play"))
        for word, name in pairwise(words):
            if word in _NAMING_WORDS and name in ("", ":", "(", "[", "=") and (word is words[0] or word == "var"):
                return None
            if word in _NAMING_WORDS:
                # It may have run into the next word.
                names.update(name[:length] for length in range(1, min(len(name), _LONGEST_NAME)))
    return frozenset(names)


def without_echoes(found: Sequence[Diagnostic]) -> list[Diagnostic]:
    """A variant with a faulty line leaves in place some of what it meant to replace or remove."""
    if any(diagnostic.code in (Code.SYNTAX, Code.NOT_IN_BASE) for diagnostic in found):
        return [diagnostic for diagnostic in found if diagnostic.code is not Code.STILL_USED]
    return list(found)


def blame_declarations(
    found: Sequence[Diagnostic], declarations: Sequence[tree.Declaration], texts: Texts
) -> list[Diagnostic]:
    """A declaration is blamed when nothing uses it, and its near twin is used twice, or is the name of the file.

    A word that is a local name elsewhere may be meant as it stands, so no fix for it is sure.
    """
    if not any(diagnostic.code in _UNKNOWN for diagnostic in found):
        return list(found)
    written = (node for node in declarations if not (isinstance(node, tree.Member) and node.made_of))
    nodes = [node for declaration in written for node in declaration.walk()]
    local = {node.name.text for node in nodes if isinstance(node, _LOCAL)}
    found = [_doubted(d) if d.code in _UNKNOWN and texts.quote(d.span) in local else d for d in found]
    unknown: dict[str, list[Diagnostic]] = {}
    for diagnostic in found:
        if diagnostic.code in _UNKNOWN:
            unknown.setdefault(texts.quote(diagnostic.span), []).append(diagnostic)
    stems = {PurePath(file).stem for file in texts.files}
    # Looks are checked later, so a use in them has no diagnostic yet.
    drawn = {name.text for node in nodes if isinstance(node, tree.Look) for name in node.subjects}
    unknown = {name: uses for name, uses in unknown.items() if len(uses) > 1 or name in stems or name in drawn}
    if not unknown:
        return list(found)
    mentions = Counter(text for text, _ in {(node.text, node.span) for node in nodes if isinstance(node, tree.Name)})
    lonely = {name.text: name.span for node in nodes for name in _declared_by(node) if mentions[name.text] == 1}
    swapped: dict[Diagnostic, Diagnostic | None] = {}
    for used, uses in unknown.items():
        twins = (name for name in islice(lonely, _MOST_CANDIDATES) if _differ_by_one_slip(name, used))
        if declared := nearest(used, twins) or _idle_local(uses, declarations, lonely):
            swapped |= dict.fromkeys(uses)
            blamed = _blamed(declared, lonely[declared], used, uses, mentions[used]).quoting(texts)
            swapped[uses[0]] = _doubted(blamed) if used in local else blamed
    return list(filter(None, (swapped.get(diagnostic, diagnostic) for diagnostic in found)))


def _doubted(diagnostic: Diagnostic) -> Diagnostic:
    return replace(diagnostic, fixes=tuple(map(unsure, diagnostic.fixes)))


def _differ_by_one_slip(name: str, other: str) -> bool:
    if abs(len(name) - len(other)) > 1:
        return False
    shared = Counter(name.lower()) & Counter(other.lower())
    return max(len(name), len(other)) - shared.total() <= 1


def _idle_local(
    uses: list[Diagnostic], declarations: Sequence[tree.Declaration], lonely: dict[str, Span]
) -> str | None:
    """Short names are never near each other, but the only unused one above all the uses must be what they mean."""
    first, last = uses[0].span, uses[-1].span
    for node in declarations if uses[1:] and first.file == last.file else ():
        if node.span.file == first.file and node.span.line <= first.line and last.line <= node.span.end_line:
            names = [part.name for part in node.walk() if isinstance(part, _LOCAL)]
            idle = [name.text for name in names if name.text in lonely and name.span.line <= first.line]
            return idle[0] if len(idle) == 1 else None
    return None


def _blamed(declared: str, at: Span, used: str, uses: list[Diagnostic], mentions: int) -> Diagnostic:
    """Either spelling may be the wrong one. Two uses against one declaration do not settle it."""
    message = f"this declares `{declared}`, but the rules use `{used}`"
    note = f"`{used}` is unknown in {counted(len(uses), 'place')}, the first at {uses[0].span}"
    is_sure = is_surely_a_slip(declared, used) and mentions > 2
    here = replacement(at, used, Likelihood.SURE if is_sure else Likelihood.PLAUSIBLE)
    there = Fix(
        f"Write `{declared}` wherever the rules have `{used}`",
        tuple(Edit(use.span, declared) for use in uses),
        Likelihood.REMOTE if is_sure else Likelihood.PLAUSIBLE,
    )
    hint = with_fixes(
        did_you_mean(declared, [used]), here, there, otherwise="spell the two alike, or declare the other"
    )
    return Diagnostic(at, uses[0].code, message, hint, (note,))


def _declared_by(node: tree.Node) -> Iterator[tree.Name]:
    if isinstance(node, (*_NAMED, *_LOCAL, tree.Routine, tree.Header)):
        yield node.name
    if isinstance(node, tree.Resources | tree.Enum | tree.ChangeGroup | tree.Target | tree.FieldBlock):
        yield from node.names
    if isinstance(node, tree.Resources) and node.group:
        yield node.group

"""A rule file must use names. Where it has a label instead, the error's hint gives the name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dsl.diagnostics import Code, Diagnostic, listing
from dsl.fixes import to_write
from dsl.source import Span, Texts
from dsl.spellings import Spellings
from dsl.syntax import tree
from dsl.syntax.lines import chunks
from dsl.syntax.phrases import key_of

_ABOUT_A_NAME = (Code.UNKNOWN_NAME, Code.UNKNOWN_FIELD, Code.NOT_IN_BASE)


def with_label_hints(
    found: Sequence[Diagnostic], declarations: Sequence[tree.Declaration], texts: Texts
) -> list[Diagnostic]:
    """The errors for the several words of one label become one."""
    spellings, hinted = Spellings(declarations), dict[object, Diagnostic]()
    for diagnostic in found:
        is_concerned = diagnostic.code in (*_ABOUT_A_NAME, Code.SYNTAX) and not diagnostic.span.in_cell
        better = next(_hinted(diagnostic, spellings, texts), None) if is_concerned else None
        hinted.setdefault(better.span if better else diagnostic, better or diagnostic)
    return list(hinted.values())


def _hinted(found: Diagnostic, spellings: Spellings, texts: Texts) -> Iterator[Diagnostic]:
    line = texts.line_at(found.span)
    chunk = next(chunks(line, found.file, []), None) if len(line) < 1000 else None
    if chunk is None:
        return
    single = {id(token) for token in chunk.words}
    spellings.phrases.join(chunk, line)
    for token in chunk.words:
        at = Span(found.file, found.line, token.column or 1, found.line, token.end_column or 1)
        is_joined = id(token) not in single
        is_there = is_joined if found.code is Code.SYNTAX else at.column <= found.column < at.end_column
        if not is_there or token.type != "NAME" or spellings.is_a_name(token) or "--" in token:
            continue
        names = spellings.names(token, spellings.values, spellings.fields, spellings.routines)
        # A name in other letters, such as `Wood`, has a hint of its own.
        if names and (is_joined or any(key_of(name) != key_of(token) for name in names)):
            quoted = [f"`{name}`" for name in names]
            is_labelled = any(key_of(label) == key_of(token) for name in names for label in spellings.labels_of(name))
            cause = f"`{token}` is the label of {listing(quoted)}, and rules use names: " if is_labelled else ""
            hint = to_write(f"{cause}write {listing(quoted, 'or')}", *names, at=at, otherwise=found.hint)
            if is_joined:
                yield Diagnostic(at, found.code, f"`{token}` is not a name", hint, excerpt=line)
            else:
                yield replace(found, hint=hint)

"""Give a file on disk the canonical layout."""

import os
from dataclasses import replace

from bailli.authoring.spelling_out import spelt_out
from bailli.core.files import write_whole
from bailli.core.playthroughs.loader import ScenarioLoader
from dsl import limits
from dsl.diagnostics import Code, Diagnostic, fault
from dsl.files import encoding_warnings
from dsl.formatter import formatted, is_script
from dsl.formatter.folders import SUFFIXES
from dsl.source import Disk, Span, Texts, TooLarge, Unreadable, decode


def format_file(file: str, *, write: bool, spell_out: bool = False) -> tuple[bool, list[Diagnostic]]:
    """Whether the file was not canonical, and its warnings. With `spell_out`, a playthrough is also written in full."""
    if os.path.isdir(file):
        raise fault(Span(file), Code.UNREADABLE, "there is no .rules or .play file in this folder")
    loader = ScenarioLoader()
    most = limits.SCRIPT_BYTES if is_script(file) else limits.RULES_BYTES
    try:
        if os.path.exists(file) and not file.lower().endswith(SUFFIXES):
            raise Unreadable("its name must end in .rules or .play")
        before = Disk().read_bytes(file, most)
        text = decode(before)
        after = formatted(spelt_out(text, file, loader) if spell_out and is_script(file) else text, file).encode()
    except TooLarge:
        raise fault(Span(file), Code.LIMIT, f"this file is larger than the limit of {most // 10**6} MB") from None
    except Unreadable as reason:
        raise fault(Span(file), Code.UNREADABLE, f"cannot read {file}: {reason}", "check the file's name") from None
    if write and after != before:
        # Swapping in a new file would get round a read-only mark.
        if not os.access(file, os.W_OK):
            raise fault(Span(file), Code.UNWRITABLE, f"cannot write {file}: it is read-only")
        write_whole(file, after, overwrite=True)
    hint = "as UTF-8, its letters are fixed as they are shown here: check them"
    own = [replace(found, hint=hint).quoting(Texts({file: text})) for found in encoding_warnings(text, file)]
    return after != before, [*own, *loader.doubts]

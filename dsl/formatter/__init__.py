"""The canonical layout of rule files and playthroughs. It keeps the author's words, line breaks and comments."""

from dsl import limits
from dsl.diagnostics import Code, Faulty, Report, fault
from dsl.formatter.layout import laid_out
from dsl.source import Span, Texts, normalise
from dsl.syntax.parser import parse_rules, parse_script
from dsl.syntax.script_tree import ScriptFile
from dsl.syntax.tree import RuleFile


def is_script(file: str) -> bool:
    return file.lower().endswith(".play")


def formatted(text: str, file: str) -> str:
    """The file's name tells which kind of text it is. Raises `Faulty` with its syntax errors."""
    text = normalise(text)
    with limits.room_to_recurse():
        result = laid_out(text, file, "script_part" if is_script(file) else "declaration")
        # Building a tree takes most of the time, and a text that stays as it is needs none.
        if result == text:
            return text
        before = _parsed(text, file)
        if result is None or not _means(result, before):
            raise fault(Span(file), Code.SYNTAX, "the canonical layout would change the meaning of this file")
    return result


def _parsed(text: str, file: str) -> RuleFile | ScriptFile:
    report = Report(Texts({file: text}))
    parsed = parse_script(text, file, report) if is_script(file) else parse_rules(text, file, report)
    report.stop_on_errors()
    return parsed


def _means(text: str, original: RuleFile | ScriptFile) -> bool:
    """The result replaces someone's work, so it is read back rather than trusted."""
    try:
        return _meaning(_parsed(text, original.span.file)) == _meaning(original)
    except Faulty:
        return False


def _meaning(parsed: RuleFile | ScriptFile) -> object:
    return parsed.to_json(spans=False) | {"comments": [comment.text.rstrip() for comment in parsed.comments]}

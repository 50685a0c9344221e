"""From what the user asks to compare, such as variants or a sweep, to the versions that a study plays."""

import os
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from bailli.analysis.simulation.plan import Plan, Version
from bailli.bots.specs import learner_settings
from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import Rulebook, read_rulebook, typed_setting
from dsl import model
from dsl.diagnostics import Code, fault, suggestion
from dsl.finder import Finder
from dsl.front_end import Setting
from dsl.source import Span, Stored, printable
from dsl.syntax.texts import quoted

_MOST_VERSIONS = 30
_RANGE = re.compile(r"(-?\d{1,10}) *\.\. *(-?\d{1,10})(?: *: *([1-9]\d{0,9}))?", re.ASCII)
Wanted = tuple[str, Sequence[str], tuple[str, str] | None]
"""A game, the variants to lay on it, and the swept option or field with its value."""


def load_versions(
    wanted: Sequence[Wanted], players: int | None, shared: Sequence[Setting], backend: str
) -> list[Version]:
    keys = [(game, *variants) for game, variants, _ in wanted]
    books = {key: read_rulebook(key[0], key[1:]) for key in dict.fromkeys(keys)}
    players = max(book.rules.fewest_players for book in books.values()) if players is None else players
    versions: list[Version] = []
    for key, (_, _, swept) in zip(keys, wanted, strict=True):
        book, own = books[key], [typed_setting(*swept)] if swept and "." not in swept[0] else []
        book = _with_field(book, *swept) if swept and not own else book
        game = InnerGame(book, players, [*shared, *own], backend=backend)
        name = "=".join(swept) if swept else "+".join(PurePath(part).stem or game.name for part in key)
        if any(version.name == name for version in versions):
            name = f"{name} ({len(versions) + 1})"
        base = InnerGame(books[key], players, shared, backend=backend) if book is not books[key] else None
        versions.append(Version(name, game, base=base))
    return versions


def swept_member(book: Rulebook, name: str) -> model.Member:
    """The member in `library.points`; of several copies, the first. Raises `Faulty`."""
    (member, _, field), at = (part.strip() for part in name.partition(".")), Span("<sweep>")
    members = {
        each.copy_of or each.name: each
        for kind in reversed(book.rules.domains)
        if kind.is_listed
        for each in kind.members[::-1]
    }
    if member not in members:
        raise fault(at, Code.BAD_SETTING, f"{book.rules.name} has no member `{member}`", suggestion(member, members))
    if field not in (fields := members[member].type.fields):
        raise fault(
            at, Code.BAD_SETTING, f"`{member}` has no field `{field}`", suggestion(field, fields, "its fields are")
        )
    return members[member]


def _with_field(book: Rulebook, name: str, value: str) -> Rulebook:
    """The rules under a variant of two lines, which the user might have written."""
    member, field = swept_member(book, name), name.partition(".")[2].strip()
    path, own = f"{os.path.splitext(book.paths[-1])[0]}-sweep.rules", member.copy_of or member.name
    # Each value has its own name, or its bot would start from the bot for the value before.
    mark = zlib.crc32(f"{name}={value}".encode(errors="replace"))
    header = f"variant {book.rules.name}_{mark:x} {quoted(book.rules.title)} of {book.rules.name}"
    text = f"{header}\nchange {member.type} {own}: {field} = {' '.join(value.split())}\n"
    finder = Finder(Stored({**book.rules.texts.files, path: text}), book.shipped)
    return Rulebook.read([*book.paths, path], finder, plain_sheets=book.plain_sheets)


def with_trained_bots(plan: Plan, jobs: int | None) -> Plan:
    """Each version gets the bots that it needs, trained now if need be. Raises `ValueError`."""
    settings = [own for spec in plan.bots if (own := learner_settings(spec, plan.strategies)) is not None]
    if not (files := list(dict.fromkeys(str(own.get("file", "")) for own in settings))):
        return plan
    from bailli.bots.learning import supply  # noqa: PLC0415 (NumPy and numba are slow to import)

    def supplied(version: Version) -> Version:
        if version.base and "" in files and not supply.found(version.game):
            supply.obtain(version.base, "", jobs)
        trained = {
            file: supply.obtain(version.game, file, jobs, version.name if "=" in version.name else "") for file in files
        }
        if version.strategy:
            trained = {file: supply.adapted(version.game, bot, version.strategy, jobs) for file, bot in trained.items()}
        return replace(version, trained=tuple(trained.items()))

    first, *others = map(supplied, plan.versions)
    if plan.tests_a_strategy:
        first = replace(first, trained=others[0].trained)  # so that free play has had as much training
    return replace(plan, versions=(first, *others))


def swept_values(sweep: str) -> tuple[str, list[str]]:
    """The name and the values in `rounds=2..6`, `rounds=10..50:10` or `rounds=2,4`. Raises `ValueError`."""
    name, _, written = (part.strip() for part in sweep.partition("="))
    values: Sequence[object] = [value.strip() for value in written.split(",")]
    if ends := _RANGE.fullmatch(written):
        values = range(int(ends[1]), int(ends[2]) + 1, int(ends[3] or 1))
    if len(values) > _MOST_VERSIONS:
        raise ValueError(f"a sweep takes at most {_MOST_VERSIONS} values: give a step, as in 10..500:50")
    if not name or len(values) < 2 or "" in values:
        example = "such as rounds=2..6 or rounds=2,4"
        raise ValueError(f"{printable(sweep)!r} is not a name with two values or more, {example}")
    return name, list(map(str, values))

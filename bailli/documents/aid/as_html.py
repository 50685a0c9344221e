"""A player aid as one HTML file, with no script and nothing to fetch."""

from collections.abc import Iterator
from itertools import groupby

from bailli.core import templates
from bailli.core.inner_game import InnerGame
from bailli.documents.aid.contents import gather
from bailli.documents.aid.document import MARK, Aid, Entry, MemberTable, Section
from bailli.text.code import CODE
from bailli.text.vocabulary import unbroken
from dsl.limits import room_to_recurse


def aid_page(game: InnerGame, language: str) -> str:
    """For a game in play: with its own options and number of players, from the rules that it holds."""
    with room_to_recurse():
        return as_html(gather(game, language, any_count=False))


def as_html(aid: Aid) -> str:
    return templates.render(__package__, "aid.html.jinja", aid=aid, runs=_runs, unbroken=unbroken, CODE=CODE, MARK=MARK)


def _runs(section: Section) -> Iterator[tuple[bool, Iterator[Entry | MemberTable]]]:
    """Its blocks in runs, each with whether it is of tables that are small enough to stand side by side."""

    def is_small(block: Entry | MemberTable) -> bool:
        return isinstance(block, MemberTable) and (not block.is_wide if section.is_wide else block.has_a_caption)

    return groupby(section.blocks, key=is_small)

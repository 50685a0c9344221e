"""Show a game in progress under the user's rule files as they are edited. Nothing here is stored."""

import secrets
from collections.abc import Callable
from dataclasses import replace

from bailli.core.errors import RulesError
from bailli.core.rulebook import Rulebook
from bailli.text.differences import differences
from bailli.text.outline import outline
from bailli.web.logic import replay
from bailli.web.logic.table import Reload, Table
from dsl.diagnostics import Faulty
from dsl.limits import room_to_recurse

_MOST_CHANGED_LINES = 40


def follow(table: Table, edited: Callable[[Rulebook], Rulebook | None]) -> None:
    """`edited` gives the rules that have taken the place of some others, if any have. It may raise `Faulty`."""
    stored = table.stored
    try:
        book = None if stored.is_over or table.setup.fork else edited(stored.game.rulebook)
    except Faulty as error:
        table.tried = None
        _show_faults(table, error)
        return
    # A bot's move would make the edit permanent, so the edit waits for a person's turn.
    if table.state is stored and table.waiting_bot():
        table.tried = None
        return
    if table.tried == (tried := (book, stored, table.setup)):
        return
    table.tried = tried
    try:
        # Compiling takes seconds, so it does not hold the table's lock.
        reload = book and _reload(table, book)
    except Faulty as error:
        _show_faults(table, error)
        return
    with table.lock:
        if table.stored is stored and reload:
            _replay(table, reload)
        elif table.stored is stored:
            table.show(stored, None, [])


def _show_faults(table: Table, error: Faulty) -> None:
    """The last good game stays, but a fork under rules that are gone is no longer offered."""
    with table.lock:
        reload = None if table.state is table.stored else table.reload
        table.show(table.state, reload, [str(diagnostic) for diagnostic in error.diagnostics])


def _reload(table: Table, book: Rulebook) -> Reload:
    if table.reload and table.reload.game.rulebook is book:
        return table.reload
    game = table.setup.game(book)
    game.engine.program(traced=False)
    with room_to_recurse():
        changes = differences(outline(table.stored.game.rules), outline(book.rules))
    lines = []
    for change in changes:
        lines += change.lines()
        if change.rule.word == "option" and (value := table.setup.options.get(change.rule.name)):
            lines.append(f"  but this game keeps its own value, {value}")
    return Reload(game, lines[:_MOST_CHANGED_LINES] + ["…"] * (len(lines) > _MOST_CHANGED_LINES))


def _replay(table: Table, reload: Reload) -> None:
    stored = table.stored
    try:
        state, problems = replay.again(stored, reload.game)
    except (Faulty, RulesError) as error:
        table.show(stored, None, table.shown(error.diagnostics))
        return
    # A bot would move at once, and undoing the edit could then not bring the game back.
    wakes_a_bot = state.to_move not in (None, stored.to_move) and table.setup.bots[state.to_move or 0]
    if problems or wakes_a_bot:
        table.show(stored, replace(reload, fork=reload.fork or secrets.token_hex(8)), table.shown(problems))
    else:
        table.show(state, replace(reload, fork=None), [])

"""Answer the page's requests inside the browser, as the routes of `bailli serve` do from a server."""

import json
import traceback
from dataclasses import replace
from typing import Any

from bailli.bots.learning import shelf
from bailli.core.errors import RulesError
from bailli.core.inner_game import InnerGame
from bailli.core.playthroughs.loader import rules_changed
from bailli.core.playthroughs.restore import rules_for
from bailli.site import links
from bailli.site.edition import Edition
from bailli.site.tables import Tables, VisitorsTable
from bailli.web.logic import lobby, opening, pages, replay
from bailli.web.logic.records import BACKEND, people
from bailli.web.logic.refusal import Problem, Refusal
from dsl.diagnostics import Faulty
from interpreter import secrecy

Answer = dict[str, Any]

LINK = "link"
"""In an address, it stands where a table's name does."""


class Answers:
    """Its methods take and give JSON, since JavaScript calls them."""

    def __init__(self, edition: str) -> None:
        self._tables = Tables(Edition.model_validate_json(edition))

    def answer(self, request: str) -> str:
        """Gives a `body`, or a `status` and a `reason`. The `unstored` entries must be stored before it is shown."""
        try:
            reply: Answer = {"body": self._at_large(**json.loads(request))}
        except Refusal as refusal:
            reply = {"status": 403 if refusal.problem is Problem.FORBIDDEN else 422, "reason": refusal.reason}
        except (Faulty, RulesError) as error:
            reply = {"status": 422, "reason": "\n\n".join(map(str, error.diagnostics))}
        except Exception as error:  # a fault of ours must not end the engine
            traceback.print_exc()
            reply = {"status": 500, "reason": f"bailli failed: {error!r}"}
        unstored, self._tables.unstored = self._tables.unstored, []
        return json.dumps(reply | {"unstored": unstored})

    def note(self, entries: str, are_stored: bool, are_ours: bool) -> None:
        """Entries that are not ours come from another tab, or from an earlier visit."""
        if are_stored:
            self._tables.absorb(json.loads(entries))
        if not (are_stored and are_ours):
            self._tables.forget(json.loads(entries))

    def take_trained_bot(self, data: bytes) -> None:
        shelf.folder().mkdir(parents=True, exist_ok=True)
        shelf.place_for([InnerGame(self._tables.rulebook)]).write_bytes(data)

    def _at_large(self, route: str, name: str, query: Answer, body: Answer) -> Answer:
        tables, language = self._tables, query.get("language", "en")
        edition = tables.edition
        match route:
            case "GET games":
                return {"games": {edition.name: pages.title(self._game(), language)}, "bots": lobby.untrained_bots()}
            case "GET games/{name}":
                game = self._game()
                game.engine.program(traced=False)  # while the visitor fills in the form
                given = {"players": edition.players and game.players, "options": edition.options}
                return lobby.settings(game, tables.trained_bots, language) | given
            case "POST tables":
                return self._create(body, language)
            case "POST load":
                return self._load(body["text"], body.get("scenario"))
            case "POST link":
                return _invitation(*tables.receive(body["text"]))
            case "POST edits":
                tables.edits = body["files"]
                return {}
            case "POST tables/{name}/remove":
                tables.remove(name)
                return {}
        return _at_a_table(route.removeprefix("GET ").removeprefix("POST "), name, tables.admit(name), query, body)

    def _game(self) -> InnerGame:
        book, players = self._tables.rulebook, self._tables.edition.players
        fits = players and book.rules.fewest_players <= players <= book.rules.most_players
        return InnerGame(book, players if fits else None, backend=BACKEND)

    def _create(self, form: Answer, language: str) -> Answer:
        names, bots = ([seat[part] for seat in form["seats"]] for part in ("name", "bot"))
        book = self._tables.rulebook
        opening.check_bots(bots, book.rules.strategies)
        lobby.check_form(book, names, form["options"], language)
        setup, state = opening.from_form(book, names, bots, form["options"], shared=form["shared"], pace=form["pace"])
        if not form["shared"] and secrecy.has_secrets(state.game.engine):
            raise _no_links()
        if seed := form.get("seed"):
            if not (seed.isdecimal() and len(seed) < 19):
                raise Refusal(Problem.INVALID, "The seed in this page's address is not a whole number.")
            setup = setup.model_copy(update={"seed": int(seed)})
        return _invitation(*self._tables.begin(setup, state))

    def _load(self, text: str, chosen: int | None) -> Answer:
        found = replay.scenarios(text)
        if chosen is None and len(found) > 1:
            return {"scenarios": [scenario.title for scenario in found]}
        scenario, current = found[chosen or 0], self._tables.rulebook
        if not scenario.header.game:
            raise Refusal(Problem.INVALID, "This file is not a saved game: it names no game.")
        book = rules_for(scenario, current, current_rules=False)
        setup, state, failure = opening.from_scenario(book, scenario)
        name, table = self._tables.begin(setup, state, follows_edits=book is current)
        table.failure, table.has_lost_its_rules = failure, bool(rules_changed(state.game, scenario))
        table.has_older_rules = book is not current
        return _invitation(name, table)


def _at_a_table(path: str, name: str, table: VisitorsTable, query: Answer, body: Answer) -> Answer:
    key, language = table.key, query.get("language", "en")
    match path.removeprefix("tables/{name}"):
        case "":
            page = pages.page(table, key, language, query["seat"], query["step"], whole_log=query["whole_log"])
            handover = _handover(table) if page["step"] == page["steps"] else None
            return page | {"has_aid": True, "handover": handover}
        case "/move":
            table.play(key, body["stamp"], body["move"])
        case "/undo":
            table.undo(key, body["stamp"])
        case "/seats":
            opening.check_bots(body["bots"], table.state.game.rules.strategies)
            table.reseat(key, body["bots"])
        case "/bot":
            table.move_bot()
        case "/story":
            return pages.story_of(table.state, language)
        case "/why":
            return {"reason": pages.reason(table, key, language, query["thing"])}
        case "/summary":
            return pages.summary(table, key, language)
        case "/aid":
            from bailli.documents.aid.as_html import aid_page  # noqa: PLC0415 (slow to import)

            return {"html": aid_page(table.state.game, language)}
        case "/links":
            return _links(table)
        case "/save":
            state = replace(table.state, seed=table.setup.seed or 0, manual=False)
            text = state.dump(path_of=state.game.rulebook.names.__getitem__)
            return {"name": f"{state.game.name}_{name[:6]}.play", "text": text}
    waiting = table.waiting_bot()
    return {"stamp": table.stamp, "bot": waiting and waiting[1], "pace": table.setup.pace}


def _invitation(name: str, table: VisitorsTable) -> Answer:
    keys = [{"token": token, "seats": []} for token in table.setup.keys]
    return {"table": name, "title": table.state.game.title, "links": keys}


def _no_links() -> Refusal:
    return Refusal(
        Problem.FORBIDDEN,
        "This game has secrets, and a link would give them all away. To play from several places, use “bailli serve”.",
    )


def _links(table: VisitorsTable) -> Answer:
    if table.has_secrets:
        raise _no_links()
    if not (link := links.link_to(table.state, table.setup)):
        raise Refusal(Problem.INVALID, "A game that starts from a set position cannot go in a link: save it instead.")
    players = [] if table.state.is_over else [[seat] for seat in people(table.setup.bots)]
    rows = [
        {"token": link.model_copy(update={"seats": seats}).text, "seats": [table.setup.names[seat] for seat in seats]}
        for seats in (*players, [])
    ]
    return {"table": LINK, "title": table.state.game.title, "links": rows}


def _handover(table: VisitorsTable) -> Answer | None:
    """For the person to move, or at the end for anyone, if they play at another screen."""
    others = [seat for seat in people(table.setup.bots) if seat not in table.key.seats]
    mover = table.state.to_move
    if not table.key.seats or table.has_secrets or not (others if mover is None else mover in others):
        return None
    if not (link := links.link_to(table.state, table.setup)):
        return None
    return {"table": LINK, "token": link.model_copy(update={"seats": [] if mover is None else [mover]}).text}

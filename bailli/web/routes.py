"""The routes. A token travels in a header, and in links after the `#`, so that it reaches no log."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import AfterValidator, BaseModel, Field

from bailli.bots import levels
from bailli.core import saves
from bailli.core.errors import RulesError
from bailli.core.files import write_new
from bailli.core.inner_game import InnerGame
from bailli.core.platforms import relative_path
from bailli.core.shipped import title_of
from bailli.web.guard import INERT, Guard
from bailli.web.hosted_table import HostedTable
from bailli.web.logic import lobby, opening, pages, replay
from bailli.web.logic.records import Key
from bailli.web.logic.refusal import Problem, Refusal
from bailli.web.logic.table import log
from bailli.web.registry import Registry
from bailli.web.static_files import PageFiles
from dsl.diagnostics import Faulty
from interpreter.catalogue import catalogue_for, languages, nearest_language, translatable

_LONGEST_WAIT = 25  # seconds
_NEWS_DELAY = 0.02
_LONGEST_BURST = 15  # in such delays
_STATUS = {
    Problem.FORBIDDEN: 403,
    Problem.NOT_FOUND: 404,
    Problem.CONFLICT: 409,
    Problem.INVALID: 422,
    Problem.TOO_MANY: 429,
    Problem.DAMAGED: 500,
}


def _known_language(code: str) -> str:
    if code not in languages():
        raise ValueError("no catalogue has this code")
    return code


Language = Annotated[str, AfterValidator(_known_language)]


class Seat(BaseModel):
    name: str = Field(max_length=24)
    bot: str | None = None


class NewTable(BaseModel):
    game: str
    seats: list[Seat] = Field(max_length=100)
    options: dict[str, str] = {}
    shared: bool = True
    pace: float = Field(0, ge=0, le=5)


class Playthrough(BaseModel):
    text: str
    scenario: int | None = Field(None, ge=0)


class Seating(BaseModel):
    bots: list[str | None]


class Click(BaseModel):
    stamp: str
    move: str = ""


def invitation(table: HostedTable) -> dict[str, Any]:
    """Only the host is ever sent a table's tokens. The first is the host's own."""
    names = table.setup.names
    links = [{"token": token, "seats": [names[seat] for seat in key.seats]} for token, key in table.setup.keys.items()]
    return {"table": table.path.stem, "title": table.state.game.title, "links": links}


def _refused(_: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return JSONResponse({"reason": error.reason}, _STATUS[error.problem])
    if isinstance(error, Faulty | RulesError):
        reason = "\n\n".join(map(str, error.diagnostics))
        return JSONResponse({"reason": reason.encode(errors="replace").decode()}, 422)
    if isinstance(error, OSError):
        log.error("cannot write: %s", error)
        reason = translatable("The server cannot write to its disk, so nothing has changed.")
        return JSONResponse({"reason": reason}, 507)
    return JSONResponse({"reason": translatable("This request is malformed.")}, 422)


def _keep(folder: Path, stem: str, text: str) -> str:
    folder.mkdir(exist_ok=True)
    return write_new(lambda number: folder / f"{stem}_{number}.play", text.encode(), private=True)


def create_app(registry: Registry, host: str = "127.0.0.1") -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        threading.Thread(target=registry.watch, daemon=True).start()
        yield
        registry.close()

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_middleware(Guard, host=host)
    for kind in (Refusal, Faulty, RulesError, OSError, RequestValidationError):
        app.add_exception_handler(kind, _refused)
    _table_routes(app, registry)
    _keeping_routes(app, registry)
    _lobby_routes(app, registry)
    _document_routes(app, registry)
    app.mount("/", PageFiles())
    return app


def _document_routes(app: FastAPI, registry: Registry) -> None:
    @app.get("/aid/{name}", include_in_schema=False)
    def aid(name: str, language: Language = "en") -> Response:
        return HTMLResponse(registry.aid(name, language), headers=INERT)

    @app.get("/own/{key}", include_in_schema=False)
    def picture(key: str) -> Response:
        data, media_type = registry.picture(key)
        return Response(data, media_type=media_type, headers=INERT)


def _lobby_routes(app: FastAPI, registry: Registry) -> None:
    @app.get("/api/ping")
    async def ping() -> Response:
        return JSONResponse({})

    @app.get("/api/phrases")
    def phrases(preferred: str = "en") -> Response:
        code = nearest_language(preferred)
        return JSONResponse({"language": code, "languages": languages(), "phrases": catalogue_for(code).translations()})

    @app.get("/api/games")
    def games(language: Language = "en") -> Response:
        titles = {name: name if registry.served else title_of(name, language) for name in registry.offered}
        return JSONResponse({"games": titles, "bots": lobby.untrained_bots()})

    @app.get("/api/games/{name}")
    def game(name: str, language: Language = "en") -> Response:
        loaded = InnerGame(registry.rulebook(name), registry.players)
        given = {"players": registry.players, "options": registry.options}
        return JSONResponse(lobby.settings(loaded, levels.trained_for(loaded), language) | given)

    @app.post("/api/tables")
    def create(new: NewTable, language: Language = "en") -> Response:
        names, bots = [seat.name for seat in new.seats], [seat.bot for seat in new.seats]
        book = registry.rulebook(new.game)
        opening.check_bots(bots, book.rules.strategies)
        lobby.check_form(book, names, new.options, language)
        table = registry.create(book, names, bots, new.options, shared=new.shared, pace=new.pace)
        return JSONResponse(invitation(table))

    @app.post("/api/load")
    def load(file: Playthrough) -> Response:
        found = replay.scenarios(file.text)
        if (file.scenario is None and len(found) > 1) or (file.scenario or 0) >= len(found):
            return JSONResponse({"scenarios": [scenario.title for scenario in found]})
        return JSONResponse(invitation(registry.load(found[file.scenario or 0])))


def _admitted(registry: Registry, request: Request) -> tuple[HostedTable, Key]:
    return registry.admit(request.path_params["name"], request.headers.get("authorization", "").removeprefix("Bearer "))


def _table_routes(app: FastAPI, registry: Registry) -> None:
    admit = partial(_admitted, registry)

    @app.post("/api/tables/{name}/move")
    async def move(request: Request, click: Click) -> Response:
        def play() -> str:
            table, key = admit(request)
            with table.lock:
                return table.play(key, click.stamp, click.move)

        return JSONResponse({"stamp": await run_in_threadpool(play)})

    @app.post("/api/tables/{name}/undo")
    def undo(request: Request, click: Click) -> Response:
        table, key = admit(request)
        with table.lock:
            return JSONResponse({"stamp": table.undo(key, click.stamp)})

    @app.post("/api/tables/{name}/seats")
    def reseat(request: Request, seating: Seating) -> Response:
        table, key = admit(request)
        opening.check_bots(seating.bots, table.state.game.rules.strategies)
        with table.lock:
            return JSONResponse({"stamp": table.reseat(key, seating.bots)})

    @app.get("/api/tables/{name}")
    def view(
        request: Request,
        language: Language = "en",
        seat: int | None = None,
        step: int | None = None,
        whole_log: bool = False,
    ) -> Response:
        table, key = admit(request)
        with table.lock:
            page = pages.page(table, key, language, seat, step, whole_log=whole_log)
        return JSONResponse(page | {"has_aid": bool(registry.write_aid)})

    @app.get("/api/tables/{name}/story")
    def story(request: Request, language: Language = "en") -> Response:
        return JSONResponse(pages.story_of(admit(request)[0].state, language))

    @app.get("/api/tables/{name}/why")
    def why(request: Request, thing: Annotated[list[str], Query(max_length=8)], language: Language = "en") -> Response:
        return JSONResponse({"reason": pages.reason(*admit(request), language, thing)})

    @app.get("/api/tables/{name}/wait")
    async def wait(request: Request, stamp: str) -> Response:
        table = (await run_in_threadpool(admit, request))[0]
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def listener() -> None:
            # Whoever moved is answered first.
            loop.call_soon_threadsafe(loop.call_later, _NEWS_DELAY, changed.set)

        table.listeners.add(listener)
        try:
            if table.stamp == stamp:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _LONGEST_WAIT)
        finally:
            table.listeners.discard(listener)
        for _ in range(_LONGEST_BURST if stamp else 0):
            if not table.is_in_a_burst:
                break
            await asyncio.sleep(_NEWS_DELAY)
        return JSONResponse({"stamp": table.stamp})


def _keeping_routes(app: FastAPI, registry: Registry) -> None:
    admit = partial(_admitted, registry)

    @app.get("/api/tables/{name}/summary")
    def summary(request: Request, language: Language = "en") -> Response:
        table, key = admit(request)
        with table.lock:
            return JSONResponse(pages.summary(table, key, language))

    @app.get("/api/tables/{name}/links")
    def links(request: Request) -> Response:
        table, key = admit(request)
        if not key.is_host:
            raise Refusal(Problem.FORBIDDEN, "Only the host can see the links.")
        return JSONResponse(invitation(table))

    @app.post("/api/tables/{name}/remove")
    def remove(request: Request) -> Response:
        table, key = admit(request)
        if not key.is_host:
            raise Refusal(Problem.FORBIDDEN, "Only the host can remove a table.")
        registry.remove(table)
        return JSONResponse({})

    @app.post("/api/tables/{name}/save")
    def save(request: Request) -> Response:
        table, key = admit(request)
        with table.lock:
            state, name = table.state, table.state.game.name
            if not table.has_secrets:
                # A save that leaves the server says nothing of its folders.
                text = state.dump(path_of=state.game.rulebook.names.__getitem__)
                return JSONResponse({"name": f"{name}.play", "text": text})
        if not key.is_host:
            raise Refusal(Problem.FORBIDDEN, "A save holds every secret: wait for the end of the game.")
        return JSONResponse({"path": _keep(registry.folder / "saves", name, state.dump())})

    @app.post("/api/tables/{name}/scenario")
    def scenario(request: Request) -> Response:
        table, key = admit(request)
        if not key.is_host:
            raise Refusal(Problem.FORBIDDEN, "Only the host can keep a scenario.")
        with table.lock:
            state, expectations = table.state, table.expectations()
        book = state.game.rulebook
        own = [Path(path) for path in book.paths if path not in book.shipped.values()]
        follows_files = all(path.is_absolute() and path.exists() for path in own) and registry.rule_files.still_hold(
            book
        )
        if follows_files:
            folder = (own[-1].parent if own else registry.folder) / "scenarios"
            text = saves.as_scenario(state.dump(path_of=lambda path: relative_path(path, folder)))
        else:
            # No rule file holds the rules that it was played with, so it must carry them.
            folder, text = registry.folder / "scenarios", state.dump()
        path = _keep(folder, state.game.name, text + expectations)
        return JSONResponse({"path": path, "has_own_rules": not follows_files})

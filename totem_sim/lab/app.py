"""The routes: those that answer at once, those that stream, and those that change the project."""

import base64
import mimetypes
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, Body, Depends, FastAPI, Header, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import Base64Bytes
from starlette.types import ASGIApp, Scope

from totem_sim.errors import InputError, TotemError
from totem_sim.game.board import load_board
from totem_sim.lab import balance, forms, play, searches
from totem_sim.lab.browser_storage import Stored, bring_in
from totem_sim.lab.design import Blueprint, Count, Json, Message, Sketch, Text
from totem_sim.lab.guard import guarded
from totem_sim.lab.journal import Version
from totem_sim.lab.project import Project
from totem_sim.lab.runs import Run, RunQueue, Streamed
from totem_sim.lab.state import Extras, State
from totem_sim.lab.uploads import check_size, named_board, uploaded
from totem_sim.output import web
from totem_sim.runner.game import Game

_Value = TypeVar("_Value")
Given = Annotated[_Value, Body(embed=True)]  # one field of a request


class _PageFiles(StaticFiles):
    """The scripts and styles of a folder that also has Python in it."""

    def get_path(self, scope: Scope) -> str:
        path = super().get_path(scope)
        return path if path.endswith((".js", ".css")) else "."


def create_app(project: Project, port: int) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    for router in (_answers(project, port), _streams(project), _changes(project)):
        app.include_router(router, prefix="/api")

    @app.exception_handler(TotemError)
    def refuse(_: Request, error: TotemError) -> Response:
        """The page gives up a request that is refused, and repeats one that may succeed later."""
        return _error(str(error), 400 if isinstance(error, InputError) else 503)

    @app.exception_handler(OSError)
    def fail(_: Request, error: OSError) -> Response:
        return _error(f"{error.filename or project.folder}: {error.strerror}", 507)

    @app.exception_handler(RequestValidationError)
    def refuse_request(_: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
            return _error(str(cause), 400)
        place = ".".join(map(str, fault["loc"][1:4]))[:80] or "the request"
        return _error(f"{place}: {fault['msg']}", 400)

    mimetypes.add_type("text/javascript", ".js")  # Windows may have been told that it is plain text
    app.mount("/web", _PageFiles(directory=web.FOLDER))
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return guarded(app)


def _error(message: str, status: int) -> Response:
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)


def _answers(project: Project, port: int) -> APIRouter:
    router = APIRouter()

    @router.post("/about")
    def about() -> Json:
        return forms.about(project, port)

    @router.post("/reading")
    def reading(
        design: Blueprint, baseline: Blueprint | None = None, count: Given[Count | None] = None
    ) -> Json:
        return forms.reading(design, baseline, count)

    @router.post("/board")
    def board(name: Given[Text]) -> Sketch:
        return Sketch.of(named_board(name))

    @router.post("/upload")
    def upload(
        design: Blueprint, kind: Given[Literal["board", "rules"]], content: Given[Base64Bytes]
    ) -> Blueprint:
        if kind == "rules":
            return uploaded(content, lambda path: design.under([path]))
        return design.edited(board=Sketch.of(uploaded(content, load_board)))

    @router.post("/kit")
    def kit(design: Blueprint, language: Given[Text], paper: Given[Text]) -> str:
        from totem_sim.kit.write import kit_pdf  # slow to import

        setup = design.table(max(design.playable_tables(), default=2))
        return base64.b64encode(kit_pdf(setup, design.people, language, paper)).decode()

    @router.post("/open-game")
    def open_game(name: Given[Text]) -> Json:
        return play.opened(Game.load(project.shelf.path_of(name)), name)

    @router.post("/upload-game")
    def upload_game(content: Given[Base64Bytes]) -> Json:
        check_size(content, "totem-sim replay --saved")
        return play.opened(uploaded(content, Game.load))

    return router


def _streams(project: Project) -> APIRouter:
    router, runs = APIRouter(), RunQueue()

    def add(
        name: str, request: type[Message], work: Callable[[Any, Run], Iterable[object]]
    ) -> None:
        @router.post(f"/{name}")
        def route(asked: request) -> Response:  # type: ignore[valid-type]
            return Streamed(runs.stream(partial(work, asked)))

    add("scorecard", balance.Scoring, balance.scorecards)
    add("report", balance.Scoring, balance.report)
    add("map", balance.Surveying, balance.maps)
    add("study", balance.Studying, balance.studies)
    add("search", searches.Searching, partial(searches.search, project.folder))
    add("table", play.Playing, play.table)
    add("hint", play.Playing, play.hint)
    add("review", play.Playing, play.review)
    return router


def _changes(project: Project) -> APIRouter:
    """Each answers with the project as it then is."""

    def check_project(x_project: Annotated[str | None, Header()] = None) -> None:
        """A page may outlive its lab, and must not save into the next one's project."""
        if x_project not in (None, project.id):
            raise TotemError("the lab at this address now has another project open; reload")

    router = APIRouter(dependencies=[Depends(check_project)])

    @router.post("/project")
    def look(seen: Given[Text | None] = None) -> Json | None:
        return project.view(seen)

    @router.post("/change")
    def change(
        step: Given[Text],
        before: Blueprint,
        after: Blueprint,
        abandoned: Given[tuple[Text, ...]] = (),  # the steps that this tab could have redone
    ) -> Json:
        def edit(state: State) -> None:
            state.change(step, before, after)
            state.future = [undone for undone in state.future if undone.id not in abandoned]

        return project.update(edit)

    @router.post("/undo")
    def undo(step: Given[Text]) -> Json:
        return project.update(lambda state: state.undo(step))

    @router.post("/redo")
    def redo(step: Given[Text]) -> Json:
        return project.update(lambda state: state.redo(step))

    @router.post("/replace")
    def replace(before: Extras, after: Extras) -> Json:
        return project.update(lambda state: state.replace(before, after))

    @router.post("/set-aside")
    def set_aside() -> Json:
        return project.set_aside()

    @router.post("/bring-in")
    def bring(stored: Stored) -> Json:
        return bring_in(project, stored)

    @router.post("/journal")
    def journal() -> list[Version]:
        return project.journal.versions()

    @router.post("/add-version")
    def add_version(design: Blueprint, name: Given[Text], note: Given[Text] = "") -> Json:
        return project.update(lambda _: project.journal.add(name, note, design))

    @router.post("/remove-version")
    def remove_version(name: Given[Text]) -> Json:
        return project.update(lambda _: project.journal.remove(name))

    @router.post("/save-game")
    def save_game(asked: play.Playing) -> Json:
        game, names = asked.game(Run()), []
        view = project.update(lambda _: names.append(project.shelf.add(game)))
        return view | {"saved_as": names[0]}

    @router.post("/remove-game")
    def remove_game(name: Given[Text]) -> Json:
        return project.update(lambda _: project.shelf.remove(name))

    return router

"""The routes."""

import base64
import mimetypes
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import Base64Bytes
from starlette.types import ASGIApp, Scope

from totem_sim.errors import InputError, TotemError
from totem_sim.game.board import load_board
from totem_sim.lab import balance, forms, play, saving, searches
from totem_sim.lab.design import Blueprint, Message, Sketch, Text
from totem_sim.lab.guard import guarded
from totem_sim.lab.project import Project
from totem_sim.lab.runs import Run, Runs, Streamed, Work
from totem_sim.lab.uploads import check_size, named_board, uploaded
from totem_sim.output import web
from totem_sim.runner.game import Game
from totem_sim.study.scorecard import first_setup


class NewCard(saving.Naming):
    moves: Text
    design: Blueprint


class Upload(Message):
    kind: Literal["board", "rules"]
    content: Base64Bytes
    design: Blueprint


class KitOrder(Message):
    design: Blueprint
    language: Text
    paper: Text


class ReportOrder(Message):
    design: Blueprint
    seen: int = 0  # the games behind the scorecard, so that the report can say if it has fewer


class GameFile(Message):
    content: Base64Bytes


class _PageFiles(StaticFiles):
    """The scripts and styles of a folder that also has Python in it."""

    def get_path(self, scope: Scope) -> str:
        path = super().get_path(scope)
        return path if path.endswith((".js", ".css")) else "."


def create_app(project: Project, port: int) -> ASGIApp:
    app, runs = FastAPI(openapi_url=None), Runs()
    app.include_router(saving.routes(project))

    def streamed(work: Work) -> Response:
        return Streamed(runs.stream(work))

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

    @app.post("/api/about")
    def about() -> Response:
        return JSONResponse(forms.about(project, port))

    @app.post("/api/reading")
    def reading(asked: forms.Reading) -> Response:
        return JSONResponse(forms.reading(asked))

    @app.post("/api/card")
    def card(asked: NewCard) -> Response:
        return JSONResponse(forms.new_card(asked.design, asked.name, asked.moves))

    @app.post("/api/board")
    def board(asked: saving.Naming) -> Sketch:
        return Sketch.of(named_board(asked.name))

    @app.post("/api/upload")
    def upload(asked: Upload) -> Blueprint:
        if asked.kind == "rules":
            return uploaded(asked.content, lambda path: asked.design.under([path]))
        return asked.design.edited(board=Sketch.of(uploaded(asked.content, load_board)))

    @app.post("/api/scorecard")
    def scorecard(asked: balance.Scoring) -> Response:
        return streamed(partial(balance.scorecards, asked))

    @app.post("/api/map")
    def survey(asked: balance.Surveying) -> Response:
        return streamed(partial(balance.maps, asked))

    @app.post("/api/search")
    def search(asked: searches.Searching) -> Response:
        return streamed(partial(searches.search, project.folder, asked))

    @app.post("/api/study")
    def rank(asked: balance.Studying) -> Response:
        return streamed(partial(balance.studies, asked))

    @app.post("/api/report")
    def report(asked: ReportOrder) -> Response:
        return streamed(partial(_report, asked))

    @app.post("/api/kit")
    def kit(asked: KitOrder) -> Response:
        from totem_sim.kit.write import kit_pdf  # slow to import

        setup = asked.design.table(max(asked.design.playable_tables(), default=2))
        pdf = kit_pdf(setup, asked.design.people, asked.language, asked.paper)
        return JSONResponse({"pdf": base64.b64encode(pdf).decode()})

    @app.post("/api/table")
    def table(asked: play.Playing) -> Response:
        return streamed(partial(play.table, asked))

    @app.post("/api/open-game")
    def open_game(asked: saving.Naming) -> Response:
        return JSONResponse(play.opened(Game.load(project.shelf.path_of(asked.name)), asked.name))

    @app.post("/api/upload-game")
    def upload_game(asked: GameFile) -> Response:
        check_size(asked.content, "totem-sim replay --saved")
        return JSONResponse(play.opened(uploaded(asked.content, Game.load)))

    @app.post("/api/hint")
    def hint(asked: play.Playing) -> Response:
        return streamed(partial(play.hint, asked))

    @app.post("/api/review")
    def review(asked: play.Playing) -> Response:
        return streamed(partial(play.review, asked))

    mimetypes.add_type("text/javascript", ".js")  # Windows may have been told that it is plain text
    app.mount("/web", _PageFiles(directory=web.FOLDER))
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return guarded(app)


def _error(message: str, status: int) -> Response:
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)


def _report(asked: ReportOrder, run: Run) -> Iterator[str]:
    from totem_sim.report.write import report_page  # slow to import

    yield report_page(run, first_setup(asked.design.tables().values()), seen=asked.seen).decode()

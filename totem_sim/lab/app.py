"""The routes."""

import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import Base64Bytes
from starlette.types import ASGIApp

from totem_sim.analysis.common.counts import first_setup
from totem_sim.errors import InputError
from totem_sim.game.board import load_board
from totem_sim.game.rules import load_rules
from totem_sim.lab import balance, forms, play
from totem_sim.lab.design import Design, Message, Sketch, Text
from totem_sim.lab.guard import Guard
from totem_sim.lab.runs import Run, Runs, Streamed, Work
from totem_sim.lab.uploads import named_board, uploaded
from totem_sim.present import web

_MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_DRAWING = threading.Lock()  # matplotlib's settings are global


class Naming(Message):
    name: Text


class NewCard(Naming):
    moves: Text
    design: Design


class Upload(Message):
    kind: Literal["board", "rules"]
    content: Base64Bytes
    design: Design


def create_app(opening: Design | None, port: int) -> ASGIApp:
    app, runs = FastAPI(openapi_url=None), Runs()
    # Read once, so that a request chooses among these and never reaches the disk.
    folders = {"": Path(__file__).parent / "static", "web/": web.FOLDER}
    files = {
        prefix + path.relative_to(folder).as_posix(): (path.read_bytes(), _MEDIA[path.suffix])
        for prefix, folder in folders.items()
        for path in folder.rglob("*")
        if path.suffix in _MEDIA
    }

    def streamed(work: Work) -> Response:
        return Streamed(runs.stream(work))

    @app.exception_handler(InputError)
    def refuse_input(_: Request, error: InputError) -> Response:
        return JSONResponse({"error": str(error)}, 400)

    @app.exception_handler(RequestValidationError)
    def refuse_request(_: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"][1:4]))[:80] or "the request"
        return JSONResponse({"error": f"{place}: {fault['msg']}"}, 400)

    @app.post("/api/about")
    def about() -> Response:
        return JSONResponse(forms.about(opening))

    @app.post("/api/reading")
    def reading(design: Design) -> Response:
        return JSONResponse(forms.reading(design))

    @app.post("/api/card")
    def card(asked: NewCard) -> Response:
        return JSONResponse(forms.new_card(asked.design, asked.name, asked.moves))

    @app.post("/api/board")
    def board(asked: Naming) -> Sketch:
        return Sketch.of(named_board(asked.name))

    @app.post("/api/upload")
    def upload(asked: Upload) -> Design:
        if asked.kind == "rules":
            return asked.design.under(uploaded(asked.content, load_rules))
        sketch = Sketch.of(uploaded(asked.content, load_board))
        return asked.design.model_copy(update={"board": sketch})

    @app.post("/api/scorecard")
    def scorecard(asked: balance.Scoring) -> Response:
        return streamed(partial(balance.scorecards, asked))

    @app.post("/api/map")
    def survey(asked: balance.Surveying) -> Response:
        return streamed(partial(balance.maps, asked))

    @app.post("/api/report")
    def report(design: Design) -> Response:
        return streamed(partial(_report, design))

    @app.post("/api/table")
    def table(asked: play.Playing) -> Response:
        return streamed(partial(play.table, asked))

    @app.post("/api/hint")
    def hint(asked: play.Playing) -> Response:
        return streamed(partial(play.hint, asked))

    @app.post("/api/review")
    def review(asked: play.Playing) -> Response:
        return streamed(partial(play.review, asked))

    @app.get("/{name:path}")
    def static(name: str) -> Response:
        if found := files.get(name or "index.html"):
            return Response(found[0], media_type=found[1])
        return JSONResponse({"error": "the lab has no such page"}, 404)

    return Guard(app, port)


def _report(design: Design, run: Run) -> Iterator[str]:
    from totem_sim.report.write import report_page  # matplotlib is slow to import

    with _DRAWING:
        page = report_page(run, first_setup(design.tables().values()))
    yield page.decode()

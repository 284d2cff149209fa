"""Bringing in what an earlier release of the lab kept in the browser."""

from itertools import pairwise
from uuid import uuid4

from pydantic import BaseModel, Field

from totem_sim.game.board import MAX_NAME
from totem_sim.lab.design import Blueprint, Json
from totem_sim.lab.play import Playing
from totem_sim.lab.project import Project
from totem_sim.lab.runs import Run
from totem_sim.lab.state import Dealt, GameInProgress, State

_TITLE = "From the browser"
_RECONSTRUCTED = ("Reconstruction, not the published board", "Drawn in the lab from ")


class _StoredGame(Dealt):
    dealt_from: Blueprint = Field(alias="from")
    is_reviewed: bool = Field(alias="isReviewed")


class Stored(BaseModel):
    """The value of `totem-lab-1`. Its other keys said only what was on the screen."""

    design: Blueprint
    past: list[Blueprint] = []
    future: list[Blueprint] = []
    baseline: Blueprint | None = None
    game: _StoredGame | None = None
    measures: list[str] = []


def bring_in(project: Project, stored: Stored) -> Json:
    """Nothing is replaced: what has no room goes to the journal, or among the saved games."""
    design = _checked(stored.design)
    baseline = stored.baseline and _checked(stored.baseline)
    if stored.game:
        stored.game.design = _checked(stored.game.design)
        stored.game.dealt_from = _checked(stored.game.dealt_from)
    game = GameInProgress(**dict(stored.game)) if stored.game else None
    notes = []

    def merge(state: State) -> None:
        if state.design == Blueprint() and not state.past and not state.future:
            _retrace(state, stored)
            state.measures = stored.measures or state.measures
            notes.append("The design that this browser had kept is now in the project's folder.")
        elif design not in (state.design, Blueprint()):
            name = project.journal.ensure(design, _TITLE)
            notes.append(f"The design that this browser had kept is in the journal, as “{name}”.")
        if baseline and state.baseline not in (None, baseline):
            project.journal.ensure(baseline, f"{_TITLE}: its baseline")
        if game and state.game not in (None, game):
            played = Playing(**game.model_dump(include=set(Dealt.model_fields)))
            notes.append(f"Its game is saved as {project.shelf.add(played.game(Run()))}.")
        state.baseline, state.game = state.baseline or baseline, state.game or game

    view = project.update(merge)
    return view | {"notes": view["notes"] + notes}


def _retrace(state: State, stored: Stored) -> None:
    """Make each change again, and undo those that had been undone."""
    designs = [_checked(d) for d in (*stored.past, stored.design, *reversed(stored.future))]
    ids = [uuid4().hex for _ in designs[1:]]
    state.design = designs[0]
    for step_id, (before, after) in zip(ids, pairwise(designs), strict=True):
        state.change(step_id, before, after)
    for step_id in reversed(ids[len(stored.past) :]):
        state.undo(step_id)


def _checked(design: Blueprint) -> Blueprint:
    """That page took names that no file can hold, and marked a reconstruction only in words."""
    board = design.board
    board.name = "".join(filter(str.isprintable, board.name)).strip()[:MAX_NAME] or "my board"
    board.reconstruction = board.description.startswith(_RECONSTRUCTED)
    return design.checked()

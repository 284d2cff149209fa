"""The routes that read and change the project. Each answers with the project as it then is."""

from typing import Annotated

from fastapi import APIRouter, Depends, Header

from totem_sim.errors import TotemError
from totem_sim.lab.browser_storage import Stored, bring_in
from totem_sim.lab.design import Blueprint, Json, Message, Text
from totem_sim.lab.journal import Version
from totem_sim.lab.play import Playing
from totem_sim.lab.project import Project
from totem_sim.lab.runs import Run
from totem_sim.lab.state import Extras, State


class Looking(Message):
    seen: Text | None = None  # a revision


class Stepping(Message):
    step: Text


class Changing(Stepping):
    before: Blueprint
    after: Blueprint
    abandoned: list[Text] = []  # the steps that this tab could have redone


class Replacing(Message):
    before: Extras
    after: Extras


class Naming(Message):
    name: Text


class NewVersion(Naming):
    note: Text = ""
    design: Blueprint


def routes(project: Project) -> APIRouter:
    def check_project(x_project: Annotated[str | None, Header()] = None) -> None:
        """A page may outlive its lab, and must not save into the next one's project."""
        if x_project not in (None, project.id):
            raise TotemError(
                "the lab at this address now has another project open; reload to see it"
            )

    router = APIRouter(prefix="/api", dependencies=[Depends(check_project)])

    @router.post("/project")
    def look(asked: Looking) -> Json | None:
        return project.view(asked.seen)

    @router.post("/change")
    def change(asked: Changing) -> Json:
        def edit(state: State) -> None:
            state.change(asked.step, asked.before, asked.after)
            state.future = [step for step in state.future if step.id not in asked.abandoned]

        return project.update(edit)

    @router.post("/undo")
    def undo(asked: Stepping) -> Json:
        return project.update(lambda state: state.undo(asked.step))

    @router.post("/redo")
    def redo(asked: Stepping) -> Json:
        return project.update(lambda state: state.redo(asked.step))

    @router.post("/replace")
    def replace(asked: Replacing) -> Json:
        return project.update(lambda state: state.replace(asked.before, asked.after))

    @router.post("/set-aside")
    def set_aside() -> Json:
        return project.set_aside()

    @router.post("/bring-in")
    def bring(stored: Stored) -> Json:
        return bring_in(project, stored)

    @router.post("/journal")
    def journal(_: Looking) -> list[Version]:
        return project.journal.versions()

    @router.post("/add-version")
    def add_version(asked: NewVersion) -> Json:
        return project.update(lambda _: project.journal.add(asked.name, asked.note, asked.design))

    @router.post("/remove-version")
    def remove_version(asked: Naming) -> Json:
        return project.update(lambda _: project.journal.remove(asked.name))

    @router.post("/save-game")
    def save_game(asked: Playing) -> Json:
        game, names = asked.game(Run()), []
        view = project.update(lambda _: names.append(project.shelf.add(game)))
        return view | {"saved_as": names[0]}

    @router.post("/remove-game")
    def remove_game(asked: Naming) -> Json:
        return project.update(lambda _: project.shelf.remove(asked.name))

    return router

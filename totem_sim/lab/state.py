"""What a project remembers beside its journal, and how edits from several places are merged.

A change names the parts of the design that it touches, each with its old and its new value. It
applies wherever those parts are still as it found them, so tabs that edit different things never
meet, and Undo takes back one step alone.
"""

import json

from pydantic import Field

from totem_sim.errors import InputError
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.lab.design import Blueprint, Json, Message, Sketch, Text
from totem_sim.runner.setup import MAX_GAMES
from totem_sim.study.measures.catalogue import HEADLINES

FORMAT = 2
MAX_STEPS = 100
_BOARD = "board."

Changes = dict[str, tuple[str | None, str | None]]  # by part: its old and its new value


class Step(Message):
    """One thing to undo. A page begins the ids of its own with its tab's name and a dot."""

    id: Text
    changes: Changes


class Dealt(Message):
    """A game is its design, its number and its people's actions."""

    design: Blueprint
    humans: list[bool] = Field(min_length=2, max_length=MAX_PLAYERS)  # for each player
    number: int = Field(ge=0, lt=MAX_GAMES)
    actions: list[tuple[Text, Text | None]] = []
    # The file that it was opened from, which then decides the deal and the turns that it has.
    record: Json | None = None


class GameInProgress(Dealt):
    dealt_from: Blueprint  # the project's design then, before the players were chosen
    is_reviewed: bool = False
    saved_as: Text | None = None  # until it moves on


class Extras(Message):
    """What is remembered beside the design. Each is replaced whole."""

    baseline: Blueprint | None = None
    game: GameInProgress | None = None
    measures: list[Text] = list(HEADLINES)


class State(Extras):
    format: int = FORMAT
    design: Blueprint = Field(default_factory=Blueprint)
    past: list[Step] = []
    future: list[Step] = []
    outdated: list[str] = []  # during a save: the digests of the files that it has yet to replace

    def change(self, step_id: str, before: Blueprint, after: Blueprint) -> None:
        """Do to the design what was done to `before`. Changes with one id are one step."""
        self._apply(changes_between(before.checked(), after.checked()), step_id)

    def undo(self, step_id: str) -> None:
        if step := _latest(self.past, step_id):
            self._apply({part: (new, old) for part, (old, new) in step.changes.items()})
            self.past.remove(step)
            self.future = [*self.future, step][-MAX_STEPS:]

    def redo(self, step_id: str) -> None:
        if step := _latest(self.future, step_id):
            self._apply(step.changes, step_id)
            self.future.remove(step)

    def replace(self, before: Extras, after: Extras) -> None:
        """Set the fields that `after` was given, unless they have changed since `before`."""
        for name in after.model_fields_set:
            if getattr(self, name) not in (getattr(before, name), getattr(after, name)):
                raise InputError(f"another tab has changed the {name} meanwhile")
            setattr(self, name, getattr(after, name))

    def _apply(self, changes: Changes, step_id: str | None = None) -> None:
        parts = _parts(self.design)
        for part, (old, new) in changes.items():
            if parts.get(part) not in (old, new):
                raise InputError("another tab or program has changed the same thing meanwhile")
            parts[part] = new
        before, self.design = self.design, _design(parts)
        if step_id:
            self._record(Step(id=step_id, changes=changes_between(before, self.design)))

    def _record(self, step: Step) -> None:
        if earlier := _latest(self.past, step.id):
            self.past.remove(earlier)
            for part, (old, new) in earlier.changes.items():
                step.changes[part] = (old, step.changes.get(part, (old, new))[1])
        step.changes = {part: (old, new) for part, (old, new) in step.changes.items() if old != new}
        if step.changes:
            self.past = [*self.past, step][-MAX_STEPS:]


def changes_between(before: Blueprint, after: Blueprint) -> Changes:
    old, new = _parts(before), _parts(after)
    return {
        part: (old.get(part), new.get(part)) for part in old | new if old.get(part) != new.get(part)
    }


def _latest(steps: list[Step], step_id: str) -> Step | None:
    return next((step for step in reversed(steps) if step.id == step_id), None)


def _parts(design: Blueprint) -> dict[str, str | None]:
    board = {_BOARD + key: json.dumps(value) for key, value in design.board.model_dump().items()}
    return {**board, "people": json.dumps(design.people), **design.set_keys()}


def _design(parts: dict[str, str | None]) -> Blueprint:
    board, keys, people = {}, {}, json.loads(parts.pop("people") or "[]")
    for part, value in parts.items():
        if value is not None and part.startswith(_BOARD):
            board[part.removeprefix(_BOARD)] = json.loads(value)
        elif value is not None:
            keys[part] = value
    return Blueprint.from_set_keys(Sketch.model_validate(board), keys, people)

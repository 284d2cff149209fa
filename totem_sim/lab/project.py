"""A project's folder. Nothing is held in memory, so that other labs and editors may share it.

`board.toml` and `rules.toml` say what the design is. `lab.json` has all else, and a copy of the
design, by which an edit from outside is known and can be undone.
"""

import hashlib
import json
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import platformdirs
from pydantic import BaseModel, ValidationError

from totem_sim.errors import InputError, TotemError
from totem_sim.files import (
    StrPath,
    check_new_folder,
    locked,
    read_text,
    unused_path,
    write_files,
)
from totem_sim.game.board import Board
from totem_sim.lab.design import LINE_UP_COMMENT, Blueprint, Json, Sketch
from totem_sim.lab.journal import Journal
from totem_sim.lab.shelf import Shelf
from totem_sim.lab.state import FORMAT, State

BOARD, RULES, STATE = "board.toml", "rules.toml", "lab.json"
_MAX_STATE_BYTES = 128 * 2**20  # every step to undo might hold two descriptions of a file's size


class NewerFormatError(InputError):
    """A later release wrote this project."""


class _Person(BaseModel):
    name: str


class _Format1(BaseModel, extra="allow"):
    people: list[_Person] = []


def default_folder() -> Path:
    return platformdirs.user_data_path("totem-sim", appauthor=False) / "project"


@dataclass
class _Reading:
    """The folder, as one request found it."""

    state: State
    revision: str
    # By file: why it cannot be read; or else what it holds, as the lab would write that.
    faults: dict[str, str] = field(default_factory=dict)
    holds: dict[str, str] = field(default_factory=dict)
    earlier_people: list[str] = field(default_factory=list)  # of format 1


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.journal = Journal(self.folder)
        self.shelf = Shelf(self.folder)
        self.id = _digest(os.fsencode(self.folder))  # tells it from another at the same address
        self._turn = threading.Lock()  # the folder's own lock is slow to wait for

    def open(self, board: Board | None, rules: Sequence[StrPath]) -> list[str]:
        """Make or complete the folder, and start from this board and these rules. Returns notes."""
        notes: list[str] = []

        def start(state: State) -> None:
            design = state.design.under(rules) if rules else state.design
            if board:
                design = design.edited(board=Sketch.of(board))
            if design == state.design:
                return
            if any((self.folder / name).exists() for name in (BOARD, RULES, STATE)):
                name = self.journal.ensure(state.design, "Before the lab opened another design")
                notes.append(f"The project's design was first saved in its journal, as “{name}”.")
            state.change(uuid4().hex, state.design, design)

        if not self.folder.is_dir():
            check_new_folder(self.folder, "a project")
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._held():
            reading = self._read()
        if board or rules:
            if reading.faults:
                raise InputError(f"{self.folder}{os.sep}{next(iter(reading.faults.values()))}")
            notes += self.update(start)["notes"]
        elif not reading.faults and not reading.earlier_people:  # those wait for a change
            self._complete(notes)
        return [*notes, *reading.faults.values()]

    def view(self, seen: str | None = None) -> Json | None:
        """What a page shows, unless it has seen this revision."""
        if seen == self._revision():
            return None
        with self._held():
            return self._view(self._read())

    def update(self, edit: Callable[[State], object]) -> Json:
        """Change what is in the folder now, wholly or not at all, and give the view after that."""
        with self._held():
            reading = self._read()
            before = reading.state.model_copy(deep=True)
            edit(reading.state)
            notes = self._write(reading, before)
            return self._view(self._read()) | {"was": reading.revision, "notes": notes}

    def set_aside(self) -> Json:
        """Rename the files that cannot be read, and go on from the last design that could."""
        notes = []
        with self._held():
            for name in self._read().faults:
                notes.append(f"{name} is now {self._spare(name, 'unreadable', Path.rename)}.")
        return self.update(lambda _: None) | {"notes": notes}

    def _complete(self, notes: list[str]) -> None:
        try:
            self.update(lambda _: None)
        except OSError as error:  # on a full disk, what is there can still be looked at
            if not (self.folder / STATE).exists():
                raise
            notes.append(f"{error.filename}: {error.strerror}")

    @contextmanager
    def _held(self) -> Iterator[None]:
        if not self.folder.is_dir():  # starting afresh would look like the loss of everything
            raise TotemError(f"the project's folder, {self.folder}, has been moved or deleted")
        with self._turn, locked(self.folder, wait=True):
            yield

    def _revision(self) -> str:
        digests = [self._file_digest(name) for name in (BOARD, RULES, STATE)]
        return _digest(json.dumps([digests, self.journal.stamp(), self.shelf.listing()]).encode())

    def _view(self, reading: _Reading) -> Json:
        state = reading.state
        return state.model_dump(exclude={"past", "future", "format", "outdated"}) | {
            "past": [step.id for step in state.past],
            "future": [step.id for step in state.future],
            "faults": list(reading.faults.values()),
            "journal": _digest(self.journal.stamp().encode()),
            "games": self.shelf.listing(),
            "revision": reading.revision,
            "was": reading.revision,
            "notes": [],
        }

    def _read(self) -> _Reading:
        reading = _Reading(State(), self._revision())
        with self._noting_fault(reading, STATE):
            if (self.folder / STATE).exists():
                reading.state, reading.earlier_people = _load_state(self.folder / STATE)
                reading.holds[STATE] = _state_text(reading.state)
        state, design = reading.state, reading.state.design
        outdated, state.outdated = state.outdated, []
        for name, expected in _design_texts(design).items():
            path = self.folder / name
            if not path.exists() or self._file_digest(name) in outdated:
                continue
            with self._noting_fault(reading, name):
                if read_text(path, path.stem) != expected:
                    design = _with_file(design, path)
                    expected = _design_texts(design)[name]
                reading.holds[name] = expected
        if STATE not in reading.holds:
            state.design = design
        elif design != state.design:
            state.change(f"outside-{reading.revision}", state.design, design)
        if reading.earlier_people and not design.people and not reading.faults:
            state.design = design.edited(people=reading.earlier_people)
        return reading

    @contextmanager
    def _noting_fault(self, reading: _Reading, name: str) -> Iterator[None]:
        try:
            yield
        except NewerFormatError:
            raise
        except InputError as error:
            cause = str(error).removeprefix(f"{self.folder / name}: ")
            reading.faults[name] = f"{name} cannot be read: {cause}"

    def _write(self, reading: _Reading, before: State) -> list[str]:
        new = _texts(reading.state)
        for name in reading.faults:
            if new[name] != _texts(before)[name]:
                raise InputError(f"{name} cannot be read, so it is left as it is")
        due = [n for n in new if n not in reading.faults and new[n] != reading.holds.get(n)]
        files, notes = [name for name in due if name != STATE], []
        for name in files:
            if name in reading.holds and self._has_comments(name, reading):
                copy = self._spare(name, "kept", _copy)
                notes.append(f"The lab writes no comments, so your {name} is kept as {copy}.")
        # Each file is replaced alone, so that none is ever missing. The state goes first, and says
        # which are yet to follow, so that a save that is cut short can be completed.
        writes = [(name, new[name]) for name in files]
        if files and STATE not in reading.faults:
            outdated = list(map(self._file_digest, files))
            midway = _state_text(reading.state.model_copy(update={"outdated": outdated}))
            writes = [(STATE, midway), *writes, (STATE, new[STATE])]
        elif STATE in due:
            writes = [(STATE, new[STATE])]
        for name, text in writes:
            write_files({self.folder / name: text.encode()})
        return notes

    def _has_comments(self, name: str, reading: _Reading) -> bool:
        """Whether a line with a # in it is not one that the lab would write."""
        written = reading.holds[name] + _design_texts(Blueprint())[name]
        ours = {"".join(line.split()) for line in written.splitlines()}
        for line in read_text(self.folder / name).splitlines():
            is_ours = "".join(line.split()) in ours or line.startswith(LINE_UP_COMMENT)
            if "#" in line and not is_ours:
                return True
        return False

    def _spare(self, name: str, ending: str, move: Callable[[Path, Path], object]) -> str:
        path = self.folder / name
        spare = unused_path(path.with_stem(f"{path.stem}.{ending}"))
        move(path, spare)
        return spare.name

    def _file_digest(self, name: str) -> str:
        path = self.folder / name
        try:
            text = read_text(path, limit=_MAX_STATE_BYTES) if path.is_file() else ""
        except InputError as error:
            text = str(error)
        return _digest(f"{name} {text}".encode(errors="replace"))


def _load_state(path: Path) -> tuple[State, list[str]]:
    """With the names that format 1 kept beside the design."""
    text = read_text(path, limit=_MAX_STATE_BYTES)
    try:
        stored = json.loads(text)
        if isinstance(stored, dict) and stored.get("format", FORMAT) not in (1, FORMAT):
            raise NewerFormatError(f"{path}: a later release of totem-sim wrote it; upgrade")
        earlier = _Format1.model_validate(stored)
        state = State.model_validate((earlier.model_extra or {}) | {"format": FORMAT})
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, fault['loc']))[:80]}: {fault['msg']}") from None
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    state.design = state.design.checked()
    state.baseline = state.baseline and state.baseline.checked()
    return state, [person.name for person in earlier.people]


def _with_file(design: Blueprint, path: Path) -> Blueprint:
    if path.name == RULES:
        return design.edited(people=[]).under([path])
    return design.edited(board=Sketch.load(path))


def _design_texts(design: Blueprint) -> dict[str, str]:
    return {f"{kind}.toml": text for kind, text in design.files().items()}


def _texts(state: State) -> dict[str, str]:
    return {STATE: _state_text(state), **_design_texts(state.design)}


def _state_text(state: State) -> str:
    return state.model_dump_json(indent=1) + "\n"


def _copy(path: Path, copy: Path) -> None:
    write_files({copy: path.read_bytes()})


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]

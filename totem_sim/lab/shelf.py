"""A project's saved games, as the files that `Game` and `replay --saved` open."""

import json
import re
from contextlib import suppress
from pathlib import Path

from totem_sim.errors import InputError, quoted
from totem_sim.files import write_files
from totem_sim.lab.design import Json
from totem_sim.runner.game import Game


class Shelf:
    """A request chooses among the names that are listed. Writers must hold the project's lock."""

    def __init__(self, project: Path) -> None:
        self._folder = project / "games"

    def listing(self) -> list[Json]:
        """Latest first."""
        games: list[Json] = []
        for name, path in self._paths().items():
            with suppress(FileNotFoundError):  # another lab has just removed it
                games.append({"name": name, "saved": path.stat().st_mtime})
        return sorted(games, key=lambda game: -game["saved"])

    def add(self, game: Game) -> str:
        """The name of its file. No file is replaced, and no game is saved twice."""
        content, paths = (json.dumps(game.to_dict(), indent=1) + "\n").encode(), self._paths()
        for name, path in paths.items():
            if path.stat().st_size == len(content) and path.read_bytes() == content:
                return name
        taken = (re.match(r"game-(\d+)", path.name.lower()) for path in self._folder.glob("*"))
        number = 1 + max((int(match[1]) for match in taken if match), default=0)
        board = re.findall(r"\w+", game.setup.board.name[:30])
        stage = f"{game.winner}-wins" if game.winner else f"turn-{len(game.turns)}"
        name = "-".join(["game", str(number), *board, stage])
        self._folder.mkdir(exist_ok=True)
        write_files({self._folder / f"{name}.json": content})
        return name

    def path_of(self, name: str) -> Path:
        if not (path := self._paths().get(name)):
            raise InputError(f"the project has no saved game {quoted(name)}")
        return path

    def remove(self, name: str) -> None:
        if path := self._paths().get(name):
            path.unlink()

    def _paths(self) -> dict[str, Path]:
        paths = sorted(self._folder.glob("[!.]*.json"))
        return {p.stem: p for p in paths if p.stem.isprintable() and p.is_file()}

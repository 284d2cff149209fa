"""Writing a balance report, whole or not at all."""

import importlib.metadata
import json
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup
from totem_sim.errors import InputError
from totem_sim.files import DRAFT_SUFFIX, StrPath, undisturbed, write_files
from totem_sim.game import values
from totem_sim.game.board import RECONSTRUCTION
from totem_sim.present.export import csv_bytes
from totem_sim.report import pages
from totem_sim.report.sections import Section, sections
from totem_sim.report.study import BOARD_FILE, Study, command
from totem_sim.runner.setup import Variant
from totem_sim.stats.estimate import ALPHA, normal_quantile
from totem_sim.version import RULES_VERSION, VERSION

_NUMBERS = "report.json"
_KIND = "totem-sim report"
_LIBRARIES = ("numba", "numpy", "scipy", "matplotlib")
_OWN_FILE = re.compile(r"[\w-]+\.(csv|svg)")
_TITLES = {
    "typical": "A typical game",
    "shortest": "The shortest",
    "longest": "The longest",
    "comeback": "The biggest comeback",
    "unfinished": "An unfinished game",
}


def write_report(
    out: StrPath,
    *,
    effort: str = "default",
    variants: Sequence[Variant] = (),
    **options: Unpack[Options],
) -> dict[str, str]:
    """Write a balance report into the folder `out`, and return its answers by question.

    `effort` is "quick", "default" or "thorough"; `games` sets the games of a typical run instead.
    """
    folder, setup = Path(out), read_setup(options)
    asked = Effort.read(
        options, defaults.REPORT_GAMES[values.choice("effort", effort, list(defaults.REPORT_GAMES))]
    )
    games = (
        math.ceil((50 * normal_quantile(ALPHA) / asked.precision) ** 2)
        if asked.precision
        else asked.games
    )
    earlier = _earlier_files(folder)
    with open_pool(options) as pool:
        study = Study(pool, setup, games, variants)
    parts = sections(study)
    _replace(folder, _files(study, parts), earlier)
    answers = {part.question: part.headline for part in parts if part.headline}
    return answers | (
        {"Is this the real board?": RECONSTRUCTION} if setup.board.is_reconstruction else {}
    )


def _files(study: Study, parts: list[Section]) -> dict[str, bytes]:
    setup = study.setup
    versions = {"totem-sim": VERSION, "rules": str(RULES_VERSION)}
    versions |= {name: importlib.metadata.version(name) for name in _LIBRARIES}
    replays = {_TITLES[name]: replay for name, replay in study.replays.items()}
    commands = {
        title: command("replay", setup, "--game", str(r.game)) for title, r in replays.items()
    }
    page: dict[str, Any] = {
        "board": setup.board,
        "notice": RECONSTRUCTION if setup.board.is_reconstruction else "",
        "rules": setup.rules_text(),
        "players": wording.line_up(setup),
        "seed": setup.seed,
        "versions": versions,
        "sections": parts,
        "replays": {title: (replay.answer, commands[title]) for title, replay in replays.items()},
        "viewer": pages.viewer_data(replays, commands, pages.MOST_TURNS_SHOWN) if replays else None,
    }
    files = {f"{part.key}.svg": part.svg for part in parts if part.svg}
    files |= {f"{name}.csv": csv_bytes(result) for name, result in study.results.items()}
    files[BOARD_FILE] = setup.board.to_toml().encode()
    files |= {
        "report.md": pages.rendered("report.md", **page),
        "index.html": pages.rendered("report.html", **page),
    }
    numbers = {
        "kind": _KIND,
        "versions": versions,
        "answers": {part.key: part.headline for part in parts if part.headline},
        "files": sorted(files),
        "commands": study.commands,
        "results": {name: result.nested() for name, result in study.results.items()},
    }
    return files | {_NUMBERS: (json.dumps(numbers, indent=1, allow_nan=False) + "\n").encode()}


def _earlier_files(folder: Path) -> list[str]:
    """The figures and tables of the report that a folder holds. Anything else there is refused."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; a report needs a folder")
    visible = sorted(path.name for path in folder.glob("[!.]*"))
    if not visible:
        return []
    try:
        numbers = json.loads((folder / _NUMBERS).read_bytes())
        if numbers["kind"] == _KIND:
            return [name for name in numbers["files"] if _OWN_FILE.fullmatch(name)]
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise InputError(
        f"{folder} holds something other than a report ({visible[0]}); choose another folder"
    )


def _replace(folder: Path, files: dict[str, bytes], earlier: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with undisturbed():
        for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
            draft.unlink()
        write_files({folder / name: content for name, content in files.items()})
        for name in set(earlier) - files.keys():
            (folder / name).unlink(missing_ok=True)

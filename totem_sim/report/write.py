"""Writing a balance report, whole or not at all."""

import importlib.metadata
import json
import math
from typing import Any, Unpack

from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup
from totem_sim.analysis.common.result import rounded
from totem_sim.files import StrPath, sparing_inputs, user_path
from totem_sim.game import values
from totem_sim.game.board import RECONSTRUCTION
from totem_sim.output.names import line_up
from totem_sim.output.numbers import counted
from totem_sim.output.rules_words import changes_words, game_words, player_words, rules_words
from totem_sim.output.web.data import cards_data
from totem_sim.present.export import csv_bytes
from totem_sim.present.figures import plotting
from totem_sim.present.figures.exhibits import page as figure_page
from totem_sim.present.viewer import viewer_data
from totem_sim.report import pages
from totem_sim.report.folder import BOARD_FILE, KIND, NUMBERS, claim, replace_report
from totem_sim.report.parts import Section
from totem_sim.report.runs import Runs, command
from totem_sim.report.sections import sections
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import ALPHA, normal_quantile
from totem_sim.study import defaults
from totem_sim.version import RULES_VERSION, VERSION

_LIBRARIES = ("numba", "numpy", "scipy", "matplotlib")
_MOST_TURNS_SHOWN = 5000  # of a game, so that the page's size does not follow max_rounds
_TITLES = {
    "typical": "A typical game",
    "shortest": "The shortest",
    "longest": "The longest",
    "comeback": "The biggest comeback",
    "unfinished": "An unfinished game",
}


@sparing_inputs()
def write_report(
    out: StrPath,
    *,
    effort: str = "default",
    variants: Any = (),
    **options: Unpack[Options],
) -> dict[str, str]:
    """Write a balance report into the folder `out`, and return its answers by question.

    `effort` is "quick", "default" or "thorough"; `games` sets the games of a typical run instead.
    """
    folder, setup = user_path(out), read_setup(options)
    asked = Effort.read(
        options, defaults.REPORT_GAMES[values.choice("effort", effort, list(defaults.REPORT_GAMES))]
    )
    games = (
        math.ceil((50 * normal_quantile(ALPHA) / asked.precision) ** 2)
        if asked.precision
        else asked.games
    )
    claim(folder)
    with open_pool(options) as pool:
        runs = Runs(pool, setup, games, variants)
    parts = sections(runs)
    replace_report(folder, _files(runs, parts))
    answers = {part.question: part.headline for part in parts if part.headline}
    return answers | (
        {"Is this the real board?": RECONSTRUCTION} if setup.board.is_reconstruction else {}
    )


def report_page(pool: Pool, setup: Setup, games: int | None = None) -> bytes:
    """The report as its one HTML file, by default a quick one. It touches no folder."""
    runs = Runs(pool, setup, games or defaults.REPORT_GAMES["quick"])
    return pages.rendered("report.html", **_page(runs, sections(runs)))


def _page(runs: Runs, parts: list[Section]) -> dict[str, Any]:
    """What the two templates are given."""
    setup = runs.setup
    versions = {"totem-sim": VERSION, "rules": str(RULES_VERSION)}
    versions |= {name: importlib.metadata.version(name) for name in _LIBRARIES}
    replays = {_TITLES[name]: replay for name, replay in runs.replays.items()}
    commands = {
        title: command("replay", setup, "--game", str(r.game)) for title, r in replays.items()
    }
    cast = {p.name: p for result in reversed(runs.results.values()) for p in result.setup.players}
    return {
        "board": setup.board,
        "title": _title(runs),
        "players": line_up(setup.labels),
        "notice": RECONSTRUCTION if setup.board.is_reconstruction else "",
        "rules": rules_words(setup),
        "goal": game_words(setup),
        "cards": [card for card in cards_data(setup.rules).values() if card["copies"]],
        "player": player_words(setup.players[0]),
        "cast": [player_words(player) for player in cast.values()],
        "games": counted(runs.games, "game"),
        "seed": setup.seed,
        "versions": versions,
        "sections": parts,
        "replays": {title: (replay.answer, commands[title]) for title, replay in replays.items()},
        "viewer": viewer_data(replays, commands, _MOST_TURNS_SHOWN) if replays else None,
    }


def _title(runs: Runs) -> str:
    """What tells this report from another."""
    given = runs.given
    parts = [given.board.name, line_up(given.labels), changes_words(given.differences())]
    parts.append(counted(len(runs.given_variants), "variant") if runs.given_variants else "")
    return "; ".join(filter(None, parts))


def _files(runs: Runs, parts: list[Section]) -> dict[str, bytes]:
    page = _page(runs, parts)
    files = dict(runs.files)
    with plotting.styled():
        for part in (part for part in parts if part.charts or part.pictures):
            board = f"Board {runs.setup.board.name}. {page['notice']}"
            footer = f"Thin lines are 95% intervals. {part.source} {board}"
            figure = figure_page(part.question, part.exhibits, footer)
            files[f"{part.key}.svg"] = plotting.saved(figure, "svg")
    files |= {f"{name}.csv": csv_bytes(result) for name, result in runs.results.items()}
    files[BOARD_FILE] = runs.setup.board.to_toml().encode()
    files |= {
        "report.md": pages.rendered("report.md", **page),
        "index.html": pages.rendered("report.html", **page),
    }
    numbers = {
        "kind": KIND,
        "versions": page["versions"],
        "answers": {part.key: part.headline for part in parts if part.headline},
        "recommendation": rounded(runs.recommendation.to_dict()),
        "config": runs.given.to_dict(),
        "files": sorted(files),
        "commands": runs.commands,
        "results": {name: result.nested() for name, result in runs.results.items()},
    }
    return files | {NUMBERS: (json.dumps(numbers, indent=1, allow_nan=False) + "\n").encode()}

"""Writing a balance report, whole or not at all."""

import importlib.metadata
import json
import math
from collections.abc import Sequence
from typing import Any

from totem_sim.errors import printable, unknown
from totem_sim.files import StrPath, sparing_inputs, user_path
from totem_sim.game import values
from totem_sim.game.board import RECONSTRUCTION
from totem_sim.output import teller
from totem_sim.output.exhibits import Chart, Curves, Picture
from totem_sim.output.names import line_up
from totem_sim.output.numbers import counted
from totem_sim.output.web.data import cards_data
from totem_sim.questions.flow import Flow
from totem_sim.questions.replay.record import Replay
from totem_sim.questions.replay.viewer import viewer_data
from totem_sim.report.folder import BOARD_FILE, KIND, NUMBERS, claim, replace_report
from totem_sim.report.pages import rendered
from totem_sim.report.runs import Runs, command
from totem_sim.report.sections import ASIDES, Section, plural, sections
from totem_sim.report.summary import summary
from totem_sim.runner.game import Game
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import ALPHA, normal_quantile
from totem_sim.study import defaults
from totem_sim.study.result import plain
from totem_sim.study.sampler import OPTIONS, Sampler
from totem_sim.version import RULES_VERSION, VERSION

_LIBRARIES = ("numba", "numpy", "scipy", "matplotlib")
_MOST_TURNS_SHOWN = 5000  # of a game, so that the page's size does not follow max_rounds
_WHO = (
    "The players are programs, so this shows what the rules reward, and not what a family will do. "
    "A careful adult is planner."
)
_METHOD = (
    "Brackets, ± and the thin lines on bars give the range in which the true figure lies 19 times "
    "in 20. A point is one game in a hundred. Run these commands in the report's folder, where a "
    "CSV file of each name has the long tables."
)
_TITLES = {
    "typical": "A typical game",
    "shortest": "The shortest",
    "longest": "The longest",
    "comeback": "The biggest comeback",
    "unfinished": "An unfinished game",
}


@sparing_inputs()
def write_report(
    out: StrPath, *, effort: str = "default", variants: Any = (), **options: Any
) -> dict[str, str]:
    """Write a balance report into the folder `out`, and return its answers by question.

    `effort` is "quick", "default" or "thorough"; `games` sets the games of a typical run instead.
    """
    for name in options.keys() - set(OPTIONS):
        raise unknown("option", name, ["effort", "variants", *OPTIONS])
    usual = defaults.REPORT_GAMES[values.choice("effort", effort, list(defaults.REPORT_GAMES))]
    with Sampler(options, usual) as sampler:
        folder, setup = user_path(out), sampler.unchecked(range(1, 5)).changed({})
        games, precision = sampler.effort.games, sampler.effort.precision
        if precision:
            games = math.ceil((50 * normal_quantile(ALPHA) / precision) ** 2)
        claim(folder)
        runs = Runs(sampler, setup, games, variants)
        parts = sections(runs)
    replace_report(folder, _files(runs, parts))
    answers = {part.question: part.answer for part in parts if part.key not in ASIDES}
    if setup.board.is_reconstruction:
        answers["Is this the real board?"] = RECONSTRUCTION
    return answers


def report_page(pool: Pool, setup: Setup, games: int | None = None, seen: int = 0) -> bytes:
    """The report as its one HTML file, by default a quick one. It touches no folder.

    Its reader has `seen` figures from so many games. If those are more, the page says so.
    """
    runs = Runs(Sampler(pool=pool), setup, games or defaults.REPORT_GAMES["quick"])
    page = _page(runs, sections(runs))
    if seen > runs.games:
        page["scope"] += f" The lab's scorecard had more, {seen:,}: trust it on close calls."
    return rendered("report.html", **page)


def _page(runs: Runs, parts: Sequence[Section]) -> dict[str, Any]:
    """What the two templates are given."""
    setup, given = runs.setup, runs.given
    versions = {"totem-sim": VERSION, "rules": str(RULES_VERSION)}
    versions |= {name: importlib.metadata.version(name) for name in _LIBRARIES}
    rules = teller.differences(setup, counts=runs.counts)
    changed = f"{counted(len(rules), 'rule')} changed" if rules else "the rulebook's rules"
    games = counted(runs.games, "simulated game")
    table = f"{len(setup.players)} {plural(setup.labels[0])}"
    cast = {p.name: p for result in reversed(runs.results.values()) for p in result.setup.players}
    return {
        "title": f"{given.board.name}, {line_up([player.name for player in given.players])}",
        "scope": f"Mostly from {games} between {table}, with {changed}.",
        "notice": RECONSTRUCTION if setup.board.is_reconstruction else "",
        "summary": summary(runs, parts),
        "sections": parts,
        "game": f"{teller.game_words(setup)} {setup.board.description}",
        "rules": rules,
        "board": Picture("The board", setup.board),
        "who": _WHO,
        "cards": [card for card in cards_data(setup.rules).values() if card["copies"]],
        "cast": [teller.player_words(player) for player in cast.values()],
        "viewer": _viewer(runs),
        "method": _METHOD,
        "commands": runs.commands,
        "versions": versions,
    }


def _viewer(runs: Runs) -> dict[str, Any] | None:
    flow = runs.results.get("flow")
    if not isinstance(flow, Flow):
        return None
    games = {_TITLES[name]: game for name, game in flow.notable_games.items()}
    replays = {title: Replay.of(Game.of(runs.setup, game)) for title, game in games.items()}
    commands = {title: command("replay", runs.setup, game=game) for title, game in games.items()}
    return viewer_data(replays, commands, _MOST_TURNS_SHOWN)


def _files(runs: Runs, parts: Sequence[Section]) -> dict[str, bytes]:
    page = _page(runs, parts)
    files = runs.files | {
        BOARD_FILE: runs.setup.board.to_toml().encode(),
        "report.md": rendered("report.md", **page),
        "index.html": rendered("report.html", **page),
    }
    for part in parts:
        for number, exhibit in enumerate(part.exhibits, 1):
            if isinstance(exhibit, Chart | Curves):
                # No SVG viewer accepts a control character.
                figure = printable(rendered("figure.svg", exhibit=exhibit).decode())
                files[f"{part.key}-figure-{number}.svg"] = figure.encode()
    numbers = {
        "kind": KIND,
        "versions": page["versions"],
        "answers": {part.key: part.answer for part in parts if part.key not in ASIDES},
        "recommendation": plain(runs.results["advice"].document()),
        "config": runs.given.to_dict(),
        "files": sorted(files),
        "commands": runs.commands,
        "results": runs.numbers,
    }
    return files | {NUMBERS: (json.dumps(numbers, indent=1, allow_nan=False) + "\n").encode()}

"""A Monte Carlo strategy analyser for the board game TOTEM.

The names here, with the attributes that docs/python.md lists, are the public interface. They are
imported on first use, so that importing the package loads neither numba nor pandas.
"""

import importlib
from typing import TYPE_CHECKING, Any

from totem_sim.version import VERSION as __version__

if TYPE_CHECKING:
    from totem_sim.analysis.advise import Advice, advise
    from totem_sim.analysis.calibrate.calibration import Calibration
    from totem_sim.analysis.calibrate.fitting import calibrate
    from totem_sim.analysis.common.result import Result
    from totem_sim.analysis.common.stored import load
    from totem_sim.analysis.common.summary import Simulation
    from totem_sim.analysis.compare import Comparison, compare
    from totem_sim.analysis.flow import Flow, flow
    from totem_sim.analysis.habits import Habits, habits
    from totem_sim.analysis.handicap import Handicapping, handicap
    from totem_sim.analysis.luck import Luck, luck
    from totem_sim.analysis.par import Par, par
    from totem_sim.analysis.placement import Placement, placement
    from totem_sim.analysis.replay import Replay, replay
    from totem_sim.analysis.robustness import Robustness, robustness
    from totem_sim.analysis.seats import Seats, seats
    from totem_sim.analysis.simulate import simulate
    from totem_sim.analysis.sweep import Sweep, sweep
    from totem_sim.analysis.tournament import Tournament, tournament
    from totem_sim.analysis.tune.search import tune
    from totem_sim.analysis.tune.tuning import Tuning
    from totem_sim.analysis.young import Young, young
    from totem_sim.errors import InputError, Interrupted, PlayerError, TotemError
    from totem_sim.game.cards import Card
    from totem_sim.players.own.view import Action, Cell, View
    from totem_sim.present.export import save_csv, save_plot
    from totem_sim.report.write import write_report
    from totem_sim.runner.game import Game
    from totem_sim.stats.estimate import Estimate

__all__ = [
    "Action",
    "Advice",
    "Calibration",
    "Card",
    "Cell",
    "Comparison",
    "Estimate",
    "Flow",
    "Game",
    "Habits",
    "Handicapping",
    "InputError",
    "Interrupted",
    "Luck",
    "Par",
    "Placement",
    "PlayerError",
    "Replay",
    "Result",
    "Robustness",
    "Seats",
    "Simulation",
    "Sweep",
    "TotemError",
    "Tournament",
    "Tuning",
    "View",
    "Young",
    "__version__",
    "advise",
    "calibrate",
    "compare",
    "flow",
    "habits",
    "handicap",
    "load",
    "luck",
    "par",
    "placement",
    "replay",
    "robustness",
    "save_csv",
    "save_plot",
    "seats",
    "simulate",
    "sweep",
    "tournament",
    "tune",
    "write_report",
    "young",
]

_HOMES = {
    "analysis.advise": ("advise", "Advice"),
    "analysis.calibrate.calibration": ("Calibration",),
    "analysis.calibrate.fitting": ("calibrate",),
    "analysis.compare": ("compare", "Comparison"),
    "analysis.flow": ("flow", "Flow"),
    "analysis.handicap": ("handicap", "Handicapping"),
    "analysis.habits": ("habits", "Habits"),
    "analysis.luck": ("luck", "Luck"),
    "analysis.par": ("par", "Par"),
    "analysis.placement": ("placement", "Placement"),
    "analysis.replay": ("replay", "Replay"),
    "analysis.common.result": ("Result",),
    "analysis.robustness": ("robustness", "Robustness"),
    "analysis.seats": ("seats", "Seats"),
    "analysis.simulate": ("simulate",),
    "analysis.common.stored": ("load",),
    "analysis.common.summary": ("Simulation",),
    "analysis.sweep": ("sweep", "Sweep"),
    "analysis.tournament": ("tournament", "Tournament"),
    "analysis.tune.search": ("tune",),
    "analysis.tune.tuning": ("Tuning",),
    "analysis.young": ("young", "Young"),
    "errors": ("InputError", "Interrupted", "PlayerError", "TotemError"),
    "game.cards": ("Card",),
    "players.own.view": ("Action", "Cell", "View"),
    "present.export": ("save_csv", "save_plot"),
    "report.write": ("write_report",),
    "runner.game": ("Game",),
    "stats.estimate": ("Estimate",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"totem_sim.{module}"), name)
    raise AttributeError(f"module 'totem_sim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

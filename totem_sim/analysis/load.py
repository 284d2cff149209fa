"""Reading back whatever was stored."""

from typing import Any

from totem_sim.analysis.common.result import Result
from totem_sim.analysis.common.stored import load_run
from totem_sim.analysis.compare import run_comparison
from totem_sim.analysis.studies.folder import holds_study, load_study
from totem_sim.analysis.studies.plan import Runner
from totem_sim.analysis.sweep import run_sweep
from totem_sim.files import StrPath, user_path


def load(folder: StrPath) -> Any:
    """The result of a stored run or study, without playing. Memory does not grow with its games."""
    path = user_path(folder)
    runners: dict[str, Runner[Result]] = {"compare": run_comparison, "sweep": run_sweep}
    return load_study(path, runners) if holds_study(path) else load_run(path)

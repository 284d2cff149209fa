"""load: read back whatever was stored."""

from typing import Any

from totem_sim.files import StrPath, user_path
from totem_sim.questions import sweep
from totem_sim.questions.compare import playing
from totem_sim.questions.simulate import Simulation
from totem_sim.study.store.runs import load_run
from totem_sim.study.store.studies import load_study
from totem_sim.study.store.study_manifest import StudyManifest


def load(folder: StrPath) -> Any:
    """The result of a stored run or study, without playing. Memory does not grow with its games."""
    path = user_path(folder)
    if not StudyManifest.is_in(path):
        return load_run(path, Simulation)
    command = StudyManifest.read(path).command
    return load_study(path, command, {}, sweep.run if command == "sweep" else playing.run)

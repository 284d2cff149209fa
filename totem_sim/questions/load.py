"""load: read back whatever was stored."""

from typing import Any

from totem_sim.files import StrPath, user_path
from totem_sim.questions import sweep
from totem_sim.questions.simulate import Simulation
from totem_sim.study.request import Asked
from totem_sim.study.store.runs import load_run
from totem_sim.study.store.studies import load_study
from totem_sim.study.store.study_manifest import StudyManifest


def load(folder: StrPath) -> Any:
    """The result of a stored run or study, without playing. Memory does not grow with its games."""
    path = user_path(folder)
    if not StudyManifest.is_in(path):
        return load_run(path, Simulation)
    if StudyManifest.read(path).command == "sweep":
        return load_study(path, Asked("sweep"), sweep.run)
    from totem_sim.questions.compare import playing

    return load_study(path, Asked("compare"), playing.run)

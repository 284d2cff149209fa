import pytest

from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import tally_chunk
from totem_sim.runner.task import Scenario, Task
from totem_sim.runner.threads import Threads
from totem_sim.solver import stages as solver_stages
from totem_sim.solver.stopping import StoppedError


def test_an_abandoned_solve_ends_at_its_next_stage(monkeypatch):
    workers, stages, settle = Threads(1), [], solver_stages._settle

    def abandoning(*arguments):
        stages.append(workers.abandon())
        return settle(*arguments)

    monkeypatch.setattr(solver_stages, "_settle", abandoning)
    setup = Setup().changed({"players": "master,master", "deck.ell": 59, "deck.pass": 37})
    with pytest.raises(StoppedError):
        workers.start(Task([Scenario(setup)], tally_chunk))
    assert len(stages) == 1

"""Play many games and count who wins; store them, or read them back."""

from typing import Unpack

from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup, sample
from totem_sim.analysis.common.result import timed
from totem_sim.analysis.common.simulation import Simulation
from totem_sim.errors import InputError
from totem_sim.files import StrPath, user_path
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally, tally_chunk
from totem_sim.runner.task import Scenario, Task
from totem_sim.study import defaults


def simulate(
    *, out: StrPath | None = None, resume: bool = False, **options: Unpack[Options]
) -> Simulation:
    """Play games and count who wins by turn order, colour and player, and how long games last.

    With `out`, each game is also stored as a row in that folder. `resume` continues the run in
    that folder; options that are left out are then the stored run's.
    """
    if out is not None:
        from totem_sim.analysis.common.stored import simulate_into  # pyarrow is slow to import

        return simulate_into(user_path(out), resume, options)
    if resume:
        raise InputError("--resume needs --out, the folder of the run to continue")
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["simulate"])
    with open_pool(options) as pool:
        return timed(run_simulation(pool, setup, effort), pool)


def run_simulation(pool: Pool, setup: Setup, effort: Effort) -> Simulation:
    task = Task([Scenario(setup)], tally_chunk)
    return sample(pool, task, effort, Tally.all_rates, lambda t: Simulation(setup=setup, tally=t))

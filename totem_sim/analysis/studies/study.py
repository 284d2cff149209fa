"""Answering a study: by playing it, by playing on in its folder, or from that folder alone."""

from collections.abc import Mapping
from typing import Any

from totem_sim.analysis.common.options import open_pool
from totem_sim.analysis.common.result import AnyResult, timed
from totem_sim.analysis.studies.plan import Command, Planner, Runner
from totem_sim.errors import InputError
from totem_sim.files import StrPath, user_path


def study(
    command: Command,
    planner: Planner,
    runner: Runner[AnyResult],
    has_variants: bool,
    options: Mapping[str, Any],
    out: StrPath | None,
    resume: bool,
    stored: StrPath | None,
) -> AnyResult:
    if resume and out is None:
        raise InputError("--resume needs --out, the folder of the study to continue")
    if out is None and stored is None:
        plan = planner(None)
    else:
        from totem_sim.analysis.studies import folder  # pydantic is slow to import

        if stored and not has_variants and folder.is_just_read(stored, options, out):
            return folder.load_study(user_path(stored), {command: runner}, planner)
        start = None if stored is None else folder.stored_start(stored)
        if out is not None:
            return folder.play_into(user_path(out), planner, runner, options, resume, start)
        plan = folder.with_code(planner(start))
    with open_pool(options) as pool:
        return timed(runner(pool, plan, {}), pool)

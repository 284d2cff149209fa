"""Runs and studies that are kept in a folder. The folder only ever saves playing."""

from collections.abc import Callable
from typing import Any

from totem_sim.errors import InputError
from totem_sim.study.baseline import Baseline
from totem_sim.study.counting import Counts
from totem_sim.study.request import Command, Request
from totem_sim.study.result import AnyResult
from totem_sim.study.sampler import Sampler

# It plays what the counts lack. Without a sampler, its result is of what they hold.
Run = Callable[[Sampler | None, Request, Counts], AnyResult]


def study(sampler: Sampler, command: Command, variants: Any, run: Run[AnyResult]) -> AnyResult:
    """Answer by playing, by playing on in a folder, or from a folder alone.

    `variants` are a comparison's, as a list, or a sweep's `vary`.
    """
    options = sampler.options | ({"variants": variants} if variants else {})
    if options.get("resume") and "out" not in options:
        raise InputError("--resume needs --out, the folder of the study to continue")
    start = Request(command, Baseline(sampler.start))
    if "out" in options or "stored" in options:
        from totem_sim.study.store.studies import with_folders  # pydantic is slow to import

        return with_folders(sampler, options, start, run)
    request = start.with_options(options).checked(options)
    sampler.effort = request.effort
    return run(sampler, request, {})

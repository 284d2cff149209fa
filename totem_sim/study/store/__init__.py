"""Runs and studies that are kept in a folder. The folder only ever saves playing."""

from collections.abc import Callable

from totem_sim.errors import InputError
from totem_sim.study.baseline import Baseline
from totem_sim.study.counting import Counts
from totem_sim.study.request import Asked, Request, checked
from totem_sim.study.result import AnyResult
from totem_sim.study.sampler import Sampler


def study(
    sampler: Sampler, asked: Asked, run: Callable[[Sampler | None, Request, Counts], AnyResult]
) -> AnyResult:
    """Answer by playing, by playing on in a folder, or from a folder alone.

    `run` plays what the counts lack. Without a sampler, its result is of what they hold.
    """
    if asked.resume and asked.out is None:
        raise InputError("--resume needs --out, the folder of the study to continue")
    start = Request(asked.command, Baseline(sampler.start))
    if asked.out is not None or asked.stored is not None:
        from totem_sim.study.store.studies import with_folders  # pydantic is slow to import

        return with_folders(sampler, asked, start, run)
    request = checked(asked.request(sampler.options, start), sampler.options)
    sampler.effort = request.effort
    return run(sampler, request, {})

"""The options of `handicap`, and which of its searches they ask for."""

from collections.abc import Sequence

from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.game import values
from totem_sim.questions.handicap.even import even_for_log, even_table
from totem_sim.questions.handicap.one import Handicapping, help_one
from totem_sim.questions.handicap.table import EvenTable
from totem_sim.runner.setup import Setup
from totem_sim.sheets.playtests import TITLE, load_playtests
from totem_sim.study import defaults
from totem_sim.study.sampler import Sampler, question


@question(players=defaults.FAMILY)
def handicap(
    sampler: Sampler,
    *,
    target: float | None = None,
    within: float | None = None,
    even: bool = False,
    log: StrPath | None = None,
    people: str | Sequence[str] = (),
    title: str = TITLE,
) -> Handicapping | EvenTable:
    """Find the simplest help with which the first listed player wins about `target` percent.

    By default that is a fair share, and the players are a child and a planner. That gives a
    `Handicapping`. With `even`, every player may be helped, and the result is an `EvenTable`. A
    playtest `log` then gives the players: its `people`, or those who most often play together.
    """
    even, names = even or log is not None, values.items("people", people)
    usual = defaults.EVEN_WITHIN if even else defaults.WITHIN
    within = usual if within is None else values.number("within", within, 0.1, 50)
    if even and target is not None:
        raise InputError("an even game aims at a fair share for everybody, so it takes no target")
    if log is not None:
        sampler.start = Setup()  # people are fitted as planners, and not as children
        return even_for_log(sampler, load_playtests(log, title), names, within)
    if names:
        raise InputError("--people needs --log, the playtest log that names them")
    if even:
        return even_table(sampler, within=within)
    if target is not None:
        target = values.number("target, in percent,", str(target).removesuffix("%"), 1, 99)
    return help_one(sampler, target, within)

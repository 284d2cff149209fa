"""Par: the expected turns for a colour that plays alone and perfectly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from totem_sim.analysis.common.options import RuleOptions, check_names, edited_setup
from totem_sim.analysis.common.result import Result
from totem_sim.errors import InputError
from totem_sim.findings.evidence import Caveat, Finding, Note
from totem_sim.findings.placement import ParFinding
from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.game.layout import Arrangement, Layout, Seat
from totem_sim.game.squares import square_name
from totem_sim.players.registry import read_player
from totem_sim.players.support.roster import DEFAULT_PLAYER
from totem_sim.runner.task import interruptibly
from totem_sim.solver import solitaire
from totem_sim.solver.solitaire import TooLargeError

Pars = dict[Arrangement, float | None]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Par(Result):
    """Exact expected turns, for independent draws. None means that it may never finish."""

    colour: str
    pars: Pars

    @property
    def par(self) -> float | None:
        known = [par for par in self.pars.values() if par is not None]
        return math.fsum(known) / len(known) if len(known) == len(self.pars) else None

    def ranked(self) -> list[tuple[Arrangement, float | None]]:
        return sorted(self.pars.items(), key=lambda item: round(item[1] or math.inf, 4))

    def conclude(self) -> Sequence[Finding]:
        return [ParFinding(self.colour, self.par, self.ranked()[0][1], self.ranked()[-1][1])]

    def rows(self) -> list[dict[str, Any]]:
        return [
            named(arrangement, joined=True) | {"par": par} for arrangement, par in self.ranked()
        ]

    def json_keys(self) -> dict[str, Any]:
        listed = [named(arrangement) | {"par": par} for arrangement, par in self.ranked()]
        return {"colour": self.colour, "par": self.par, "arrangements": listed}

    def config(self) -> dict[str, Any]:
        whole = self.setup.to_dict()
        return {key: whole[key] for key in ("settings", "board", "rules_version")}


def par(*, colour: str = "red", **options: Unpack[RuleOptions]) -> Par:
    """Solve the game played alone, for each arrangement of a colour's pieces."""
    check_names(options, RuleOptions)
    colour = values.choice("colour", colour, COLOURS)
    setup = edited_setup(options)
    # A rules file's options for the other players have no part in the first one's game alone.
    own_options = tuple(pair for pair in setup.place_options if pair[0].startswith("player1."))
    setup = replace(setup, place_options=own_options)
    setup = setup.changed({"players": setup.players[:1], "colours": colour, "first": "random"})
    layout = setup.layout.with_handicap(setup.handicaps[0])
    try:
        pars = pars_of(layout, layout.seats[0], setup.handicaps[0].young)
    except TooLargeError as error:
        raise InputError(
            f"par cannot be solved: {error}; simulate --players planner estimates it"
        ) from None
    notes = [Note(Caveat.PAR_WITHOUT_EXTRA_CARDS)] if any(setup.rules.extra_cards) else []
    if setup.rules.effects:
        notes.append(Note(Caveat.PAR_WITHOUT_EFFECTS))
    if setup.handicaps[0] != read_player(DEFAULT_PLAYER).handicap(setup.rules):
        notes.append(Note(Caveat.PAR_OF_PLAYER, (setup.labels[0],)))
    return Par(setup=setup, colour=colour, pars=pars, notes=tuple(notes))


def pars_of(layout: Layout, seat: Seat, young: bool) -> Pars:
    return interruptibly(lambda: solitaire.pars(layout, seat, young))


def named(arrangement: Arrangement, joined: bool = False) -> dict[str, Any]:
    heads, feet = ([square_name(square) for square in squares] for squares in arrangement)
    return (
        {"heads": " ".join(heads), "feet": " ".join(feet)}
        if joined
        else {"heads": heads, "feet": feet}
    )

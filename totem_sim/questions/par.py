"""par: the expected turns for a colour that plays alone and perfectly."""

import math
from typing import Any

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.game.layout import Arrangement, Layout, Seat
from totem_sim.game.squares import square_name
from totem_sim.output.exhibits import Exhibit, Table, both_ends
from totem_sim.players.registry import read_player
from totem_sim.players.support.roster import DEFAULT_PLAYER
from totem_sim.runner.task import interruptibly
from totem_sim.solver import solitaire
from totem_sim.solver.solitaire import TooLargeError
from totem_sim.study.result import Result, Row
from totem_sim.study.sampler import RULE_OPTIONS, Sampler, question

Pars = dict[Arrangement, float | None]


class Par(Result):
    """Exact expected turns, for independent draws. None means that it may never finish."""

    colour: str
    pars: Pars

    keys = ("colour", "par", "arrangements")
    is_exact = True

    @property
    def par(self) -> float | None:
        known = [par for par in self.pars.values() if par is not None]
        return math.fsum(known) / len(known) if len(known) == len(self.pars) else None

    @property
    def arrangements(self) -> list[Row]:
        """Best first."""
        ranked = sorted(self.pars.items(), key=lambda item: round(item[1] or math.inf, 4))
        return [named(arrangement) | {"par": par} for arrangement, par in ranked]

    def headline(self) -> str:
        if self.par is None:
            return f"There is no par: with some arrangements, {self.colour} may never finish."
        best, worst = (f"{self.arrangements[end]['par']:.1f}" for end in (0, -1))
        needs = f"Alone and playing perfectly, {self.colour} needs {self.par:.1f} turns on average"
        if best == worst:
            return f"{needs}, whatever its arrangement."
        return f"{needs}. Its best arrangement takes {best}, and its worst {worst}."

    def exhibits(self) -> list[Exhibit]:
        rows = [[row["heads"], row["feet"], par_cell(row["par"])] for row in self.rows()]
        note = (
            f"The first head is on {square_name(self.setup.layout.seats[0].first_head)}. Par is "
            "exact if every card is drawn independently; a real deck is a little kinder."
        )
        headers, hint = ["Other heads", "Feet", "Par"], "--csv lists them all."
        return [Table("Par by arrangement", headers, both_ends(rows), note, labels=2, hint=hint)]

    def rows(self) -> list[Row]:
        return list(map(joined, self.arrangements))

    def config(self) -> dict[str, Any]:
        whole = self.setup.to_dict()
        return {key: whole[key] for key in ("settings", "board", "rules_version")}

    @property
    def source(self) -> str:
        return f"Board {self.setup.board.name}; {self.rules_text()}."


@question(RULE_OPTIONS)
def par(sampler: Sampler, *, colour: str = "red") -> Par:
    """Solve the game played alone, for each arrangement of a colour's pieces."""
    colour = values.choice("colour", colour, COLOURS)
    setup = sampler.unchecked([1]).table_of(1).changed({"colours": colour, "first": "random"})
    (handicap,) = setup.handicaps
    layout = setup.layout.with_handicap(handicap)
    try:
        pars = pars_of(layout, layout.seats[0], handicap.young)
    except TooLargeError as error:
        raise InputError(
            f"par cannot be solved: {error}; simulate --players planner estimates it"
        ) from None
    notes = []
    if any(setup.rules.extra_cards):
        notes.append("Par leaves extra_cards out.")
    if setup.rules.effects:
        notes.append("Par counts the cards played, and ignores their effects.")
    if handicap != read_player(DEFAULT_PLAYER).handicap(setup.rules):
        notes.append(f"This is the par of the first player, {setup.labels[0]}.")
    return Par(setup=setup, colour=colour, pars=pars, notes=tuple(notes))


def pars_of(layout: Layout, seat: Seat, young: bool) -> Pars:
    return interruptibly(lambda: solitaire.pars(layout, seat, young))


def named(arrangement: Arrangement) -> Row:
    heads, feet = ([square_name(square) for square in squares] for squares in arrangement)
    return {"heads": heads, "feet": feet}


def joined(row: Row) -> Row:
    """With the heads in one cell, and the feet in another."""
    return row | {kind: " ".join(row[kind]) for kind in ("heads", "feet")}


def par_cell(par: float | None) -> str:
    return "n/a" if par is None else f"{par:.2f}"

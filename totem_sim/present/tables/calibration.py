"""The tables of a `Calibration`."""

from totem_sim.analysis.calibrate.calibration import Calibration
from totem_sim.findings.playtests import Person
from totem_sim.output.exhibits import Table
from totem_sim.output.numbers import counted, percent
from totem_sim.present.tables.cells import MOST_ROWS, cell, tables_of
from totem_sim.stats.estimate import Estimate


@tables_of.register
def _calibration(result: Calibration) -> list[Table]:
    if not result.people or result.outside:
        return [_by_count(result)]
    persons = sorted(result.people, key=lambda person: -person.games)
    rows = [
        [p.name, p.player or "", f"{p.games:,}", f"{p.wins:,}", _slips(p)]
        for p in persons[:MOST_ROWS]
    ]
    hint = f"--csv and --json list all {len(persons):,}. " * (len(persons) > MOST_ROWS)
    if result.usual_table:
        hint += "For an even game, give this log to handicap --even --log, with --people. "
    headers = ["Name", "For --players", "Games", "Wins", "Turns with a slip"]
    chances = [[r.stronger, r.weaker, percent(r.chance)] for r in result.rivals]
    pairs = Table("One against one", ["Name", "Against", "Wins"], chances, "", 2)
    return [
        Table("The people", headers, rows, labels=2, hint=f"{hint}--details shows more."),
        *[pairs] * bool(chances),
        _by_count(result),
    ]


def _slips(person: Person) -> str:
    if person.more_games:
        return f"needs {counted(person.more_games, 'more game')}"
    return "needs turns" if person.mistakes.value is None else percent(person.mistakes)


def _by_count(result: Calibration, is_detail: bool) -> Table:
    def figure(estimate: Estimate, is_fraction: bool) -> str:
        return "not logged" if estimate.value is None else cell(estimate, is_fraction)

    rows = [
        [
            str(entry["players"]),
            f"{entry['games']:,}",
            *(figure(entry[name], False) for name in ("turns", "simulated_turns")),
            *(figure(entry[name], True) for name in ("first_player", "simulated_first_player")),
        ]
        for entry in result.by_count()
    ]
    headers = ["Players", "Games", "Turns", "Simulated", "First player wins", "Simulated"]
    note = "The checks of the fit use wider intervals, which all hold at once."
    title = "The log beside the simulation"
    return Table(title, headers, rows, note * bool(result.fit.checks))

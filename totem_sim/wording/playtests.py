"""What a playtest log shows. A sentence that ends in an option has no full stop, to be copied."""

from totem_sim.errors import quoted
from totem_sim.findings.playtests import (
    Chances,
    Check,
    LeftOutOfLog,
    LogFit,
    LogRead,
    MinutesAlone,
    OutsideRange,
    Pace,
    PeopleSkill,
    RulesUnseen,
    SeatEdge,
    TableSkill,
    UnknownPeople,
    UseLineUp,
    UsePace,
    WinnersAlone,
)
from totem_sim.output.numbers import counted, figure, listed, percent, points, round_up
from totem_sim.shell import command_line
from totem_sim.stats.estimate import scaled
from totem_sim.wording.base import sentence

_MOST_NAMED = 4


@sentence.register
def _people_skill(finding: PeopleSkill) -> str:
    shares = [f"{p.name} on {percent(p.mistakes)}" for p in finding.persons]
    text = (
        f"Each person plays like a {finding.player} who slips, and moves at random, on some turns: "
        f"{listed(shares, most=2 * _MOST_NAMED)}."
    )
    if winless := [person.name for person in finding.persons if not person.wins]:
        text += (
            f" With no win yet for {listed(winless, most=_MOST_NAMED)}, the low end is all that is "
            "sure; games with some help would show more."
        )
    return text


@sentence.register
def _winners_alone(finding: WinnersAlone) -> str:
    return (
        "Winners alone show who is stronger, but not how well anybody plays. So the players for "
        f"{listed(finding.names, most=_MOST_NAMED)} are stand-ins, who beat each other as often; "
        "count the turns of five games to know more."
    )


@sentence.register
def _chances(finding: Chances) -> str:
    clear = sorted((p for p in finding.pairs if p.is_clear), key=lambda p: -(p.chance.value or 0))
    clauses = [
        f"{pair.stronger} beats {pair.weaker} in {percent(pair.chance)} of games"
        for pair in clear or finding.pairs[:1]
    ]
    if not clear:
        return f"Nobody is clearly stronger yet. One against one, {clauses[0]}."
    rest = len(clauses) - _MOST_NAMED + 1
    if rest > 1:
        clauses[_MOST_NAMED - 1 :] = [f"{rest} more pairs are clearly unequal"]
    return f"One against one and with no help, {listed(clauses)}."


@sentence.register
def _unknown_people(finding: UnknownPeople) -> str:
    who = listed((person.name for person in finding.persons), most=_MOST_NAMED)
    needs = listed(
        (f"{counted(p.more_games, 'more game')} for {p.name}" for p in finding.persons),
        most=_MOST_NAMED,
    )
    figures = "the turns and the winner" if finding.log_has_turns else "the winner"
    return f"The skill of {who} is unknown: it would take {needs}, with {figures} written down."


@sentence.register
def _table_skill(finding: TableSkill) -> str:
    text = (
        f"Going by {counted(finding.games, 'game')}, your tables take as many turns as equal "
        f"{finding.player} players who play at random on {percent(finding.mistakes)} of turns."
    )
    if finding.end:
        text += f" That is the end of the range: they took {finding.end} turns, but not clearly."
    return text


@sentence.register
def _outside(finding: OutsideRange) -> str:
    than = f"{finding.player} players who make no mistakes"
    hint = "turns counts every player's turns, and not rounds"
    if finding.side == "slower":
        than = "the slowest simulated players who finish"
        than = "random play" if finding.reaches_random_play else than
        hint = "turns holds the cards played in one game"
    return (
        "The log is outside the range, so no mistakes fit it: its games are clearly "
        f"{finding.side} than {than}. With {counted(finding.players, 'player')}, they took "
        f"{figure(finding.logged, ' turns')} against {figure(finding.simulated)}. Check that "
        f"{hint}, and that the board and the rules are those that were played."
    )


@sentence.register
def _pace(finding: Pace) -> str:
    if finding.seconds_per_turn.value is None:
        return "No game has both turns and minutes, so the pace is not known."
    return f"A turn takes {figure(finding.seconds_per_turn, ' seconds')}."


@sentence.register
def _minutes_alone(finding: MinutesAlone) -> str:
    ways = (f"{pace:.0f} seconds a turn with mistakes={level:g}" for level, pace in finding.ways)
    return (
        "A log with minutes alone cannot separate skill from pace, so neither is fitted. These "
        f"games would take as long at about {listed(ways)}. Count the turns of a few games too."
    )


@sentence.register
def _use_line_up(finding: UseLineUp) -> str:
    who = listed(finding.people) or "players who are about equally good"
    use = "as a rough guide only, use" if finding.is_rough else "use"
    return f"For {who}, {use} {command_line(['--players', finding.players])}"


@sentence.register
def _use_pace(finding: UsePace) -> str:
    return f"Where a command gives minutes, add --seconds-per-turn {finding.seconds_per_turn:.3g}"


def _check_clause(check: Check) -> str:
    if check.name == "spread":
        return f"its lengths vary {figure(check.ratio, ' times')} as much as simulated ones"
    if check.name == "player_counts":
        need = "fit the same skill" if check.passed else "need different levels of skill"
        return f"its tables of {listed(map(str, check.counts))} {need}"
    wins, games, expected = check.starts
    return (
        f"the first player won {wins:,} of {counted(games, 'game')}, where the simulation expects "
        f"{expected:,.0f}"
    )


@sentence.register
def _fit(finding: LogFit) -> str:
    clauses = "; ".join(_check_clause(c) for c in finding.checks if c.passed == finding.fits)
    text = {
        None: "The log holds too little to check it against the simulation.",
        False: f"The log does not fit the simulation: {clauses}.",
        True: f"What could be checked agrees with the simulation: {clauses}.",
    }[finding.fits]
    if finding.assumes_equals:
        text += (
            " Whether the players are equally good was not checked, and a parent with a child "
            "looks much the same. That takes five games of each, with names, turns and winners."
        )
    return text


@sentence.register
def _seat_edge(finding: SeatEdge) -> str:
    count = finding.players
    edge = points(scaled(finding.rate, 1, -1 / count), signed=True)
    opening = f"In the simulation, the first of {count} players is {edge} from a fair share."
    about = "about" if finding.is_clear and finding.is_skill_known else "at least"
    enough = f"{about} {round_up(finding.needed):,} games with {count} players"
    if finding.can_be_tested:
        return (
            f"{opening} The log's {finding.logged:,} winners can test that, as it takes {enough}."
        )
    these = counted(finding.logged, "game") if finding.logged else "A log without winners"
    return f"{opening} {these} cannot confirm a seat advantage: that would take {enough}."


@sentence.register
def _rules_unseen(finding: RulesUnseen) -> str:
    return (
        "Most differences of rules cannot be seen in a log: they, and another board, change its "
        "lengths much as skill does. So use a fit only with the board and rules that it was made "
        "with."
    )


def _heading(text: str) -> str:
    return quoted(" ".join(text.split()))


@sentence.register
def _log_read(finding: LogRead) -> str:
    games = counted(finding.games, "game")
    used = [
        column if heading.lower() == column else f"{_heading(heading)} as {column}"
        for column, heading in finding.columns.items()
    ]
    text = f"The export has {games} of {finding.title}."
    if used:
        text = f"The log has {games}, read from the columns {listed(used)}."
    unused = [_heading(name) + f" ({why})" * bool(why) for name, why in finding.unused.items()]
    if unused:
        text += f" Not used: {listed(unused, most=2 * _MOST_NAMED)}."
    if finding.untimed:
        rows = f"{'row' if used else 'play'}{'s' * (len(finding.untimed) > 1)}"
        text += f" There is no time for {rows} {listed(map(str, finding.untimed), most=5)}."
    return text


@sentence.register
def _left_out(finding: LeftOutOfLog) -> str:
    place = "play" if finding.is_export else "row"
    return f"Left out of {place} {finding.entry.row}: {finding.entry.reason}."

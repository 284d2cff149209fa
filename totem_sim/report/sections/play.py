"""What playing is like: length, luck, skill, good habits, and the course of a game."""

from dataclasses import replace

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.habits import HABITS
from totem_sim.analysis.luck import REDRAWS, Luck
from totem_sim.game.squares import square_name
from totem_sim.present.figures.choosing import figure_of
from totem_sim.present.figures.luck import luck_chart
from totem_sim.present.figures.simulation import length_chart
from totem_sim.present.tables import tables
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table
from totem_sim.present.words import card_title, reworded
from totem_sim.report.parts import (
    NUMBER_WORDS,
    Advice,
    Answer,
    Bar,
    Chart,
    Listing,
    Picture,
    Section,
    capital,
    in_percent,
    not_measured,
    notes_of,
    plain,
    played,
    unanswered,
)
from totem_sim.report.study import Study
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate, sign

_LENGTH, _LUCK = "How long is a game?", "Skill or luck?"
_HABITS = "How does one play well?"
_LADDER_GAMES = (
    "Each pair played the same deals from both sides. These are not the games of the young rule’s "
    "section, so a child’s rate may differ a little from the one there."
)
_SHORT, _LONG = 20, 60  # minutes
_OFTEN_UNFINISHED = 0.01
_SKILL_PAYS = 0.6  # the better player's share, from which a family would notice


def length(study: Study) -> Section:
    runs = {len(run.setup.players): run for run in study.seats if not run.doubt}
    pace = f"an assumed {defaults.SECONDS_PER_TURN:g} seconds a turn"
    own = runs.get(len(study.setup.players))
    said = [f"A turn is one card from one player. Minutes are counted at {pace}."]
    said.append(" ".join(map(_length_in_words, study.seats)))
    shown: dict[str, Simulation] = {"Finished games": own or study.seats[0]}
    if young := study.young:
        shown = {"Standard rules": young.baseline, "Young rule": young.variants[0].result}
    section = Section(
        "length",
        _LENGTH,
        said,
        [unanswered(_LENGTH, " ".join(said[1:]))],
        commands=study.commands_of(*study.seats),
        figure=lambda: length_chart(shown),
    )
    if not own:
        return section
    who = played(own.games, f"{own.setup.labels[0]} players", "player count")
    bars = [Bar(f"{count} players", _minutes(run)) for count, run in runs.items()]
    chart = Chart("An average game, in minutes", who, bars, "")
    rows = [
        [
            f"{count} players",
            *map(cell, (run.turns, run.length_at(50), run.length_at(95))),
            f"{run.unfinished:,}",
        ]
        for count, run in runs.items()
    ]
    headers = ["Table", "Average, turns", "Half end within", "19 in 20 end within"]
    table = Table("The length of a game", [*headers, "Unfinished games"], rows)
    minutes = _minutes(own)
    size = (
        "short" if sign(minutes, _SHORT) < 0 else "long" if sign(minutes, _LONG) > 0 else "medium"
    )
    verdict = f"It is a {size} game".replace("medium", "medium-length")
    advice = Advice("Time a few real games.", "Until then, the pace is a guess.")
    if any((run.unfinished_rate.value or 0) > _OFTEN_UNFINISHED for run in study.seats):
        verdict = "Some games do not finish"
        advice = Advice("Find out why, before all else.", "The other answers leave them out.")
    meaning = f"for {NUMBER_WORDS[len(own.setup.players)]} players, at {pace}."
    answer = Answer(_LENGTH, verdict, minutes, " min", meaning, chart, advice)
    return replace(section, answers=[answer], charts=[chart], listings=[Listing(table, who)])


def _minutes(run: Simulation) -> Estimate:
    """The pace is assumed, so tenths of a minute, or an interval, would claim too much."""
    minutes = max(round((run.turns.value or 0) * defaults.SECONDS_PER_TURN / 60), 1)
    return Estimate(minutes, minutes, minutes)


def _length_in_words(run: Simulation) -> str:
    lead = f"With {NUMBER_WORDS[len(run.setup.players)]} players"
    if run.doubt:
        return wording.led_by(lead, run.doubt)
    said = (
        f"{lead}, a game takes {wording.figure(run.turns, ' turns')} on average, and 19 in 20 end "
        f"within {run.turns.p95}."
    )
    if run.unfinished:
        said += f" Left out are the {wording.percent(run.unfinished_rate)} that do not finish."
    return said


def luck(study: Study) -> Section:
    if not study.luck:
        return not_measured("luck", _LUCK, study.left_out["luck"])
    runs, first = [run for run in study.luck if not run.doubt], study.luck[0]
    section = Section(
        "luck",
        _LUCK,
        [first.doubt],
        [unanswered(_LUCK, first.doubt)],
        commands=study.commands_of(*study.luck),
        figure=lambda: luck_chart(study.luck),
    )
    if first.doubt:
        return section
    said = [
        "Take a finished game, change one stroke of chance, and let the same players play it "
        "again. The more often the winner changes, the more that kind of luck decides.",
        " ".join([f"Take {first.played_by()}.", *first.said()[:2]]),
    ]
    rows = [
        [capital(action), *(cell(run.winner_changes[name], True) for run in runs)]
        for name, action in REDRAWS.items()
    ]
    table = Table("How often the winner changes", ["", *(run.played_by() for run in runs)], rows)
    charts = list(map(_luck_chart, runs))
    return replace(
        section,
        paragraphs=[*said, *notes_of(*runs)],
        answers=[_luck_answer(study, first, charts[0])],
        charts=charts,
        listings=[Listing(table, played(first.games, "its heading says who played", "column"))],
    )


def _luck_chart(run: Luck) -> Chart:
    bars = [Bar(capital(REDRAWS[name]), in_percent(e)) for name, e in run.winner_changes.items()]
    who = "equal" if run.setup.equal_players else "unequal"
    line = (100 - 100 / len(run.setup.players), "pure chance")
    title = f"Games of 100 in which the winner changes, between {who} players"
    return Chart(title, played(run.games, run.played_by()), bars, "", line)


def _luck_answer(study: Study, run: Luck, chart: Chart) -> Answer:
    verdict, advice = "Between equals, luck", Advice()
    if found := study.ladder:
        labels = found.setup.labels
        player = study.setup.players[0]  # without its options, as a handicap is not skill
        own = labels.index(player.name if player.name in labels else player.label)
        rival = labels.index(study.rival)
        if (found.rate(own, rival).value or 0) < 0.5:
            own, rival = rival, own
        rate = found.rate(own, rival)
        beats = f"A step up in skill wins {plain(in_percent(rate), '%')} of games."
        if sign(rate, _SKILL_PAYS) > 0:
            verdict, advice = "Both matter", Advice("Leave it.", beats)
        elif sign(rate, _SKILL_PAYS) < 0:
            verdict = "Mostly luck"
            advice = Advice("Give more choice, if skill should count.", beats)
    changes = run.winner_changes
    bars = [Bar(name, in_percent(changes[name])) for name in ("cards", "placement")]
    meaning = "games get another winner if the cards alone are dealt again."
    number = in_percent(changes["cards"])
    return Answer(_LUCK, verdict, number, " in 100", meaning, chart.only(bars), advice)


def ladder(study: Study) -> Section | None:
    if not (found := study.ladder):
        return None
    labels, who = found.setup.labels, played(found.games, "two players a game", "pair")
    own = labels.index(study.setup.labels[0])
    rivals = [place for place, _, _ in found.ladder if place != own and not found.doubt]
    bars = [Bar(labels[place], in_percent(found.rate(place, own))) for place in rivals]
    chart = Chart(f"How often each player beats “{labels[own]}”", who, bars, line=(50, "even"))
    return Section(
        "ladder",
        "How much does skill pay?",
        [_LADDER_GAMES, found.answer, *notes_of(found)],
        charts=[chart] if bars else [],
        listings=[Listing(replace(table, note=""), who) for table in tables(found)[:1]],
        commands=study.commands_of(found),
        figure=lambda: figure_of(found),
    )


def habits(study: Study) -> Section:
    if not (found := study.habits):
        return not_measured("habits", _HABITS, study.left_out["habits"])
    section = Section(
        "habits",
        _HABITS,
        [found.doubt],
        [unanswered(_HABITS, found.doubt)],
        commands=study.commands_of(found),
        figure=lambda: figure_of(found),
    )
    if found.doubt:
        return section
    who = played(found.games, found.played_by(), "habit and card")
    bars = [
        Bar(capital(HABITS[habit.habit].name), habit.worth, "" if habit.is_clear else "muted")
        for habit in found.habits
    ]
    cards = [Bar(card_title(card.card), card.worth) for card in found.cards]
    charts = [
        Chart("What each habit is worth, in wins of 100 games", who, bars, ""),
        Chart("What each card is worth beside an average one, in wins of 100", who, cards, ""),
    ]
    answer = Answer(_HABITS, "No habit clearly pays", advice=Advice("Nothing."))
    if tips := [habit for habit in found.habits if habit.is_clear and sign(habit.worth) > 0]:
        top = [Bar(f"tip {n}", habit.worth) for n, habit in enumerate(tips[:3], 1)]
        answer = Answer(
            _HABITS,
            f"By {HABITS[tips[0].habit].name}",
            tips[0].worth,
            " in 100",
            "more games are lost by a player who lacks only that habit.",
            charts[0].only(top),
            Advice("Put it in the rulebook as a tip:", f"“{tips[0].tip}.”"),
        )
    titles = _card_titles(found.setup)
    said = ["A habit’s worth is what a player loses without it, against rivals who have it."]
    said += [reworded(sentence, titles) for sentence in found.said()]
    listings = []
    for table in tables(found):
        rows = [[titles.get(row[0], row[0]).strip("“”"), *row[1:]] for row in table.rows]
        listings.append(Listing(replace(table, rows=rows), who))
    return replace(
        section,
        paragraphs=[*said, *notes_of(found)],
        answers=[answer],
        charts=charts,
        listings=listings,
    )


def _card_titles(setup: Setup) -> dict[str, str]:
    """For the cards whose names are not words already."""
    return {name: f"“{card_title(name)}”" for name in setup.rules.cards if card_title(name) != name}


def flow(study: Study) -> Section | None:
    if not (found := study.flow):
        return None
    who, visits = played(found.games, found.played_by()), found.squares()
    most = max(estimate.value or 0 for estimate in visits.values())
    heat = {square_name(s): round((e.value or 0) / (most or 1), 2) for s, e in visits.items()}
    scene = {"grid": found.setup.board.grid, "marks": False, "heat": heat}
    picture = Picture("Where moves end: the stronger the colour, the more often", who, scene)
    titles = _card_titles(found.setup)
    return Section(
        "flow",
        "How do games go?",
        [*(reworded(sentence, titles) for sentence in found.said()), *notes_of(found)],
        pictures=[] if found.doubt else [picture],
        listings=[Listing(table, who) for table in tables(found)[:1]],
        commands=study.commands_of(found),
        figure=lambda: figure_of(found),
    )

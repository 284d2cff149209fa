"""Doubts and warnings."""

from totem_sim.findings.evidence import (
    About,
    AboutGame,
    Caveat,
    NoGameFinished,
    Note,
    TooFewGames,
    Unfinished,
    Unplayable,
)
from totem_sim.output.numbers import counted, led_by, percent, round_up, with_players
from totem_sim.stats.estimate import Estimate
from totem_sim.study.scorecard import BASELINE
from totem_sim.wording.base import headline, sentence

# A fact that is an estimate is a share of games.
_CAVEATS = {
    Caveat.FINISHED_ONLY: "These figures cover finished games only, and {} did not finish.",
    Caveat.WON_BY_NOBODY: "Of the games played out, {} did not finish, and count as won by nobody.",
    Caveat.PRECISION_MISSED: "The precision of {:g} points was not reached. A run stops at {:,} "
    "games, or at {:,} if none of them finishes.",
    Caveat.STILL_UNDECIDED: "Still undecided at the cap of {:,} games; --games raises it.",
    Caveat.ONE_STARTER: "One colour always starts, so turn order and colour cannot be told apart.",
    Caveat.UNLIKE_FINISHING: "The share of unfinished games changes. The other figures cover each "
    "side's finished games, which are then not alike.",
    Caveat.UNLIKE_COUNTS: "The number of players, and so a fair share, is not the baseline's.",
    Caveat.SEATS_FIXED: "The players' pieces differ, so seats are fixed: {} is {}.",
    Caveat.RIVALS_MIRRORED: "Here the rivals always have the same arrangement.",
    Caveat.RIVALS_SPITED: "For {}'s arrangements, spite is overruled. For its rivals', it is not.",
    Caveat.PLANNERS_STOOD_IN: "Habits are a planner's, so planners stood in for the line-up.",
    Caveat.PEOPLE_PLAYED_OUT: "The chances suppose that a person goes on to play as {} does.",
    Caveat.PAR_WITHOUT_EFFECTS: "Par counts the cards played, and ignores their effects.",
    Caveat.PAR_WITHOUT_EXTRA_CARDS: "Par leaves extra_cards out.",
    Caveat.PAR_OF_PLAYER: "This is the par of the first player, {}.",
    Caveat.RATING_IS_A_BOUND: "A player who never lost or never won has only a bound for a rating, "
    "which shifts the others too: read the differences between them.",
    Caveat.MIXES_REFUSED: "{} mixes cannot be played; the first, as {}.",
    Caveat.FIRST_PLAYER_FITTED: "The first listed player is copied, with the fitted mistakes for "
    "its own.",
    Caveat.GAMES_WITHOUT_TURNS: "Skill and pace are fitted without the {:,} of {:,} games whose "
    "turns are missing.",
    Caveat.NEVER_WON: "The log has no win for {}, who may need more help than this. Log some games "
    "with it, and ask again.",
    Caveat.LEADERS_UNCONFIRMED: "The best of many flatters itself, and these leaders have played "
    "no fresh games. With this folder as --out, --resume plays them.",
    Caveat.MORE_NOTES: "There are {:,} more such notes.",
}


def design_name(name: str) -> str:
    """A name with a comma in it is quoted, or a list of names could not be read."""
    if ", " in name and not name.startswith('"'):
        return f'"{name}"'
    return "the baseline" if name == BASELINE else name


@sentence.register
def _too_few(finding: TooFewGames) -> str:
    return f"Too few games to say: it would take about {round_up(finding.needed):,}."


@headline.register
def _too_few_headline(finding: TooFewGames) -> str:
    return "Too few games to say"


@sentence.register
def _none_finished(finding: NoGameFinished) -> str:
    limit = counted(finding.rounds, "round")
    return f"No game finished. {finding.games:,} stopped at the limit of {limit}."


@sentence.register
def _unfinished(finding: Unfinished) -> str:
    return (
        f"Games do not finish: {with_players([finding.players])}, {percent(finding.share)} reach "
        "the limit of rounds, and the rest give no verdict."
    )


@headline.register
def _unfinished_headline(finding: Unfinished) -> str:
    return "Games do not finish"


@sentence.register
def _unplayable(finding: Unplayable) -> str:
    return f"It cannot be played: {finding.reason}."


@sentence.register
def _about(finding: About) -> str:
    where = [design_name(finding.design)] if finding.design else []
    where += [counted(finding.players, "player")] if finding.players else []
    return led_by(f"with {' and '.join(where)}", sentence(finding.finding))


@headline.register
def _about_headline(finding: About) -> str:
    return headline(finding.finding)


@sentence.register
def _about_game(finding: AboutGame) -> str:
    return str(finding.note)


@sentence.register
def _note(finding: Note) -> str:
    facts = (percent(fact) if isinstance(fact, Estimate) else fact for fact in finding.facts)
    return _CAVEATS[finding.caveat].format(*facts)

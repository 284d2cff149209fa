"""Every measure. An entry here is all that compare, sweep, tune and the report need."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.players.registry import weaker_than
from totem_sim.runner.seatings import seatings
from totem_sim.runner.setup import Setup
from totem_sim.stats.counts import mean_and_sd, quantile
from totem_sim.stats.estimate import Estimate, exactly, not_applicable
from totem_sim.study.measures.hostility import HOSTILITY
from totem_sim.study.measures.measure import ARRANGEMENTS, GameSource, Measure


def among(newcomer: object, setup: Setup) -> list[Setup]:
    """One other player, listed first, among copies of the first."""
    return [setup.table_of(len(setup.players)).changed({"player1": newcomer})]


def _among_weaker(setup: Setup) -> list[Setup]:
    first, rivals = setup.players[0].without_grudge(), len(setup.players) - 1
    line_up = [first, *[weaker_than(first)] * rivals]
    table = setup.table_of(1 + rivals).changed({"players": line_up})
    if table.equal_players:
        raise InputError(f"no player is clearly weaker than {first.label}")
    return [table]


def _needs_rivals(setup: Setup) -> Estimate | None:
    return not_applicable("it needs a rival") if len(setup.players) == 1 else None


def _sure_alone(setup: Setup) -> Estimate | None:
    return exactly(100, "one alone wins every finished game") if len(setup.players) == 1 else None


def _no_lots(setup: Setup) -> Estimate | None:
    if setup.rules.equal_turns and len(setup.players) > 1:
        return None
    return exactly(0, "a tie takes equal_turns and a rival")


def _player(n: int) -> Measure:
    def known(setup: Setup) -> Estimate | None:
        is_absent = n > len(setup.players)
        return not_applicable(f"there is no player {n}") if is_absent else _sure_alone(setup)

    return Measure(
        f"player{n}", f"win rate of player {n}", "%", 1,
        f"Finished games won by player {n} of the line-up.",
        lambda games: games.won("player", n - 1), is_win_rate=True, known=known,
    )  # fmt: skip


def _gap(by: str, name: str) -> Measure:
    return Measure(
        f"{by}_gap", f"gap by {name}", "points", 1,
        f"The largest distance of a win rate from a fair share, by {name}.",
        gap=by, better=-1, known=_needs_rivals,
    )  # fmt: skip


_TURNS = Measure(
    "turns", "mean length", "turns", 2, "The mean length of the finished games.",
    lambda games: games.turns * games.finished,
    estimate=lambda tally, alpha: mean_and_sd(tally.lengths, alpha)[0], short="turns",
)  # fmt: skip

MEASURES = {measure.key: measure for measure in [
    _TURNS,
    replace(
        _TURNS, key="minutes", title="playing time", unit="minutes", counted_as="turns",
        short="minutes",
        meaning="The mean length, at --seconds-per-turn.",
    ),
    Measure(
        "p95", "95th percentile of length", "turns", 2, "95% of finished games end within this.",
        estimate=lambda tally, alpha: quantile(tally.lengths, 95, alpha),
    ),
    Measure(
        "unfinished", "share of unfinished games", "fraction", 0.01,
        "Games that reach max_rounds without a winner.",
        lambda games: ~games.finished, lambda games: games.each, better=-1, short="% unfinished",
    ),
    Measure(
        "first_player", "win rate of the starter", "%", 1, "Finished games won by whoever starts.",
        lambda games: games.won("order", 0), is_win_rate=True, known=_sure_alone,
    ),
    *(_player(n + 1) for n in range(MAX_PLAYERS)),
    replace(_gap("order", "turn order"), short="order"),
    _gap("colour", "colour"),
    replace(
        _gap("colour", "colour"), key="seating_gap", title="gap by where you sit",
        meaning="The largest colour_gap, over every choice of colours that a table may make.",
        short="seat",
        source=GameSource("seatings", lambda setup: [seating.setup for seating in seatings(setup)]),
    ),
    _gap("player", "player"),
    Measure(
        "placement_gap", "weight of placement", "points", 2,
        "The first colour's win rate with its best arrangement, minus that with its worst.",
        source=ARRANGEMENTS, better=-1, short="placement",
    ),
    Measure(
        "ties", "share of games decided by lots", "%", 2,
        "Finished games in which several totems arrive.",
        lambda games: games.arrivals > 1, better=-1, known=_no_lots, short="% ties",
    ),
    Measure(
        "skill", "reward for skill", "points", 2,
        "What one of the first player wins above a fair share, among clearly weaker ones.",
        lambda games: games.won("player", 0),
        source=GameSource("weaker rivals", _among_weaker, 1 / 4),
        better=1, above_fair=True, known=_needs_rivals, short="skill",
    ),
    Measure(
        "child_rate", "win rate of a child", "%", 2,
        "Finished games won by one child among copies of the first player.",
        lambda games: games.won("player", 0),
        source=GameSource("a child", partial(among, "child"), 1 / 2),
        is_win_rate=True, known=_needs_rivals,
    ),
    Measure(
        "lead_changes", "number of lead changes", "a game", 0.1,
        "Times that another totem becomes the only tallest, looking after each round.",
        lambda games: games.stories["lead_changes"] * games.finished,
        reviewed=True, better=1, known=_needs_rivals,
    ),
    Measure(
        "comeback", "share of comebacks", "%", 2,
        "Of the games that were not level at half-way, those won from behind.",
        lambda games: games.stories["comeback"], lambda games: games.stories["uneven"],
        reviewed=True, better=1, known=_needs_rivals,
    ),
    Measure(
        "close_finish", "share of close finishes", "%", 2,
        "Finished games in which a rival's totem was complete too.",
        lambda games: games.finished & (games.margin == 0), better=1, known=_needs_rivals,
    ),
    Measure(
        "margin", "winning margin", "pieces", 0.1, "The pieces that the runner-up still lacked.",
        lambda games: games.finished * games.margin, known=_needs_rivals,
    ),
    Measure(
        "real_choice", "share of turns with a real choice", "%", 2,
        "Turns with two ways to collect or, where there is none, two ways to get nearer.",
        lambda games: games.stories["choices"], lambda games: games.turns, reviewed=True, better=1,
    ),
    Measure(
        "blocked", "share of blocked turns", "%", 0.5,
        "Turns on which only something in the way prevented a pickup or the finish.",
        lambda games: games.stories["blocked"], lambda games: games.turns, reviewed=True,
    ),
    Measure(
        "interaction", "share of turns that touch a rival", "%", 0.5,
        "Turns that are blocked, or whose card's effect hits a rival.",
        lambda games: games.stories["interactions"], lambda games: games.turns,
        reviewed=True, better=1,
    ),
    Measure(
        "no_move", "share of turns without a move", "%", 2, "Turns that are a pass or a discard.",
        lambda games: games.stories["still"], lambda games: games.turns, reviewed=True, better=-1,
    ),
    *HOSTILITY,
]}  # fmt: skip

PLAYER_RATES = tuple(f"player{n + 1}" for n in range(MAX_PLAYERS))
HEADLINES = ("turns", "order_gap", "colour_gap", "seating_gap", "ties", "skill")


def default_measures(setups: Iterable[Setup]) -> list[str]:
    """What a scorecard shows unless told otherwise: more, with effects or unequal players."""
    designs, keys = list(setups), list(HEADLINES)
    if any(setup.rules.effects for setup in designs):
        keys.append("interaction")
    unequal = max((len(setup.players) for setup in designs if not setup.equal_players), default=0)
    return [*keys, *PLAYER_RATES[:unequal]]


def cost_measures(setups: Sequence[Setup]) -> list[str]:
    """What a design is checked for before it is advised. `setups` are it and its baseline."""
    usual = [key for key in default_measures(setups) if key != "colour_gap"]  # seating_gap has it
    if any(setup.rules.has_hits for setup in setups):
        usual += ["ganging_up", "complete_hits"]
    return [*usual, "placement_gap", "blocked", "unfinished"]


def read_measures(names: str | Iterable[str], seconds_per_turn: object) -> list[Measure]:
    """The measures of these names, each once, with minutes counted at that pace."""
    turn = values.number("seconds-per-turn", seconds_per_turn, 0.1, 3600) / 60
    given = values.items("measure", names if isinstance(names, str) else ",".join(map(str, names)))
    keys = dict.fromkeys(values.choice("measure", name, list(MEASURES)) for name in given)
    return [
        replace(m, factor=turn, noticeable=m.noticeable * turn) if m.unit == "minutes" else m
        for m in map(MEASURES.__getitem__, keys)
    ]

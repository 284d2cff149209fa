"""What the questions about one game share: finding that game, and speaking of its chances."""

import math

from totem_sim.errors import InputError
from totem_sim.files import StrPath, user_path
from totem_sim.game import values
from totem_sim.output.numbers import percent, spoken
from totem_sim.players.support.roster import DEFAULT_PLAYER
from totem_sim.runner.game import Game
from totem_sim.runner.setup import MAX_GAMES
from totem_sim.stats.estimate import Estimate, half_width
from totem_sim.stats.rates import wilson
from totem_sim.study.evidence import WORTH_A_NOTE
from totem_sim.study.sampler import GAME_OPTIONS, Sampler

_REMOTE = 0.005  # a chance


def one_game(
    sampler: Sampler, number: object, stored: StrPath | None, saved: StrPath | None
) -> Game:
    """A saved game, or else a run's game of that number, by default its first."""
    if saved is not None:
        others = {"game": number, "from": stored}
        others |= {name: sampler.options.get(name) for name in GAME_OPTIONS}
        for name, value in others.items():
            if value is not None:
                flag = "set" if name == "settings" else name
                raise InputError(
                    f"a saved game has its own deal, players and rules, so --{flag} cannot go "
                    "with it"
                )
        return Game.load(saved)
    game = values.integer("game", 0 if number is None else number, 0, MAX_GAMES - 1)
    if stored is None:
        return Game.of(sampler.setup, game)
    from totem_sim.study.store.runs import stored_setup  # pyarrow is slow to import

    return Game.of(stored_setup(user_path(stored), sampler.options, game), game)


def games_asked(sampler: Sampler, most: int) -> int | None:
    """None, if the number to play out is left to the position."""
    games = sampler.options.get("games")
    return None if games is None else values.integer("games", games, 1, most)


def game_notes(game: Game) -> tuple[str, ...]:
    """What to know about chances that are played out from a game."""
    if not game.humans:
        return game.warnings
    note = f"The chances suppose that a person goes on to play as {DEFAULT_PLAYER} does."
    return *game.warnings, note


def stalled_notes(games: int, unfinished: int) -> tuple[str, ...]:
    """Games that stall are not left out, or a move that stalls would look good."""
    if unfinished <= WORTH_A_NOTE * games:
        return ()
    share = spoken(wilson(unfinished, games))
    return (f"Of the games played out, {share} did not finish, and count as won by nobody.",)


def chance_cell(chance: Estimate) -> str:
    """With its interval. Of a chance that is all but certain, the interval's end says it all."""
    if not half_width(chance):
        return spoken(chance)
    if (chance.value or 0) < _REMOTE:
        return f"under {math.ceil(100 * (chance.high or 0))}%"
    if (chance.value or 0) > 1 - _REMOTE:
        return f"over {math.floor(100 * (chance.low or 0))}%"
    return percent(chance)

"""One game, turn by turn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Unpack

from totem_sim.analysis.common.one_game import one_game
from totem_sim.analysis.common.options import GameOptions, check_names, open_pool
from totem_sim.analysis.common.playouts import BudgetOptions, game_notes, read_budget
from totem_sim.analysis.common.result import Result, columns, rounded, timed
from totem_sim.files import StrPath
from totem_sim.findings.evidence import Caveat, Doubt, Finding, TooFewGames
from totem_sim.findings.replay import Ending, TurnPlayed, turns_played
from totem_sim.findings.review import Review
from totem_sim.output.names import line_up
from totem_sim.output.rules_words import rules_in_force
from totem_sim.runner.game import Game
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.transcript import Scene, Transcript
from totem_sim.stats.estimate import Estimate
from totem_sim.study import defaults
from totem_sim.study.measures.rollouts import usual_games
from totem_sim.study.measures.turns import judge_game
from totem_sim.wording import sentence

MOST_GAMES = 10**7  # for each turn of a review
_FEWEST = 200  # for each turn, so that each of its samples has 30
_USUAL_TURNS = 60


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Replay(Result):
    """The record of one game. `deal` and `turns` are as `setup` and `turns` in the JSON."""

    game: int
    deal: dict[str, dict[str, Any]]
    turns: list[dict[str, Any]]
    transcript: Transcript
    winner: str | None
    complete_at: dict[str, int]  # by colour: the height of its complete totem
    review: Review | None = None
    games_a_turn: int = 0  # of the review

    unfinished_caveat = Caveat.WON_BY_NOBODY

    @classmethod
    def of(cls, game: Game) -> "Replay":
        setup, seats = game.setup, game.position.seats
        heights = [setup.handicaps[standing.player].pieces for standing in seats]
        return cls(
            setup=setup,
            game=game.game,
            deal=game.deal,
            turns=game.turns,
            transcript=game.transcript,
            winner=game.winner,
            complete_at=dict(zip(setup.layout.colours, heights, strict=True)),
        )

    def scenes(self) -> Iterator[Scene]:
        return self.transcript.scenes()

    @cached_property
    def played(self) -> list[TurnPlayed]:
        return list(turns_played(self.transcript, self.complete_at))

    @property
    def outcome(self) -> Ending:
        *_, last = self.scenes()
        player = self.deal[self.winner]["player"] if self.winner else ""
        tied = tuple(colour for colour in last.arrived if colour != self.winner)
        turns = len(self.turns)
        return Ending(self.game, self.setup.seed, turns, self.winner, player, tied, last.to_move)

    @property
    def ending(self) -> str:
        return sentence(self.outcome)

    @property
    def colours_by_place(self) -> list[str]:
        """The colour that each of the line-up plays."""
        places = [standing.player for standing in self.transcript.opening.seats]
        return [colour for _, colour in sorted(zip(places, self.deal, strict=True))]

    def played_by(self) -> str:
        return line_up([self.deal[colour]["player"] for colour in self.colours_by_place])

    def rules_text(self) -> str:
        return rules_in_force(self.setup, self.colours_by_place)

    def reviewed_turns(self) -> list[dict[str, Any]]:
        """`turns` in the JSON: with a review, each has its figures."""
        if not self.review:
            return list(self.turns)
        review = self.review
        return [turn | rounded(_turn_keys(review, n)) for n, turn in enumerate(self.turns, 1)]

    def left_out(self) -> tuple[int, int]:
        judged = self.review.turns if self.review else []
        return sum(turn.unfinished for turn in judged), sum(turn.games for turn in judged)

    @property
    def doubt(self) -> Doubt | None:
        unfinished, games = self.left_out()
        if self.review and self.games_a_turn < _FEWEST and not 0 < games == unfinished:
            return TooFewGames(_FEWEST)
        return super().doubt

    def conclude(self) -> list[Finding]:
        return [self.outcome, *(self.review.findings() if self.review else [])]

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for number, turn in enumerate(self.turns, 1):
            effect = turn["effect"] or {}
            row = {"turn": number} | {key: turn[key] for key in ("colour", "card", "to", "drew")}
            row |= {"effect": effect.get("name")}
            row |= {f"effect_{key}": effect.get(key) for key in ("colour", "to")}
            rows.append(row | (_turn_columns(self.review, number) if self.review else {}))
        return rows

    def json_keys(self) -> dict[str, Any]:
        turns = self.reviewed_turns()
        keys = {"game": self.game, "setup": self.deal, "turns": turns, "winner": self.winner}
        if review := self.review:
            unfinished, games = self.left_out()
            keys["review"] = {
                "opening": review.chances_after(0),
                "turning_point": review.turning_point and review.turning_point.turn.number,
                "mistakes": list(review.mistakes),
                "mistakes_in_good_play": list(review.mistakes_in_good_play),
                "losses": review.losses(),
                "losses_in_good_play": review.losses(in_good_play=True),
                "account": review.account or None,
                "games": games,
                "unfinished": unfinished,
            }
        return keys

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() if self.review else self.nested()


def replay(
    game: int | None = None,
    *,
    stored: StrPath | None = None,
    saved: StrPath | None = None,
    review: bool = False,
    **options: Unpack[BudgetOptions],
) -> Replay:
    """Play game number `game` again, given the options of its run or the folder that stores it.

    Or open a `saved` game. A `review` plays about `games` more from each of its turns.
    """
    check_names(options, BudgetOptions if review else GameOptions)
    budget = read_budget(options, MOST_GAMES)
    played = one_game(game, stored, saved, options)
    if not review:
        return Replay.of(played)
    with open_pool(options) as pool:
        return timed(run_review(pool, played, budget), pool)


def run_replay(setup: Setup, game: int) -> Replay:
    return Replay.of(Game.of(setup, game))


def run_review(pool: Pool, game: Game, games: int | None = None) -> Replay:
    """The turns played in a `Game`, judged. Its humans are played out by the default player."""
    record, setup = Replay.of(game), game.setup
    # A very long game gets fewer for each turn.
    usual = defaults.GAMES["review"] * _USUAL_TURNS // max(len(record.turns), _USUAL_TURNS)
    games = games or max(usual_games(setup, usual), _FEWEST)
    with pool.stage("judging each turn", 1):
        opening, turns = judge_game(pool, game, games)
    colours = setup.layout.colours
    winner = None if record.winner is None else colours.index(record.winner)
    review = Review(colours, opening, turns, record.played, winner, setup.equal_players)
    return replace(record, review=review, games_a_turn=games, notes=game_notes(game))


def _turn_keys(review: Review, number: int) -> dict[str, Any]:
    turn, mistake = review.turns[number - 1], review.mistakes.get(number)
    in_good_play = review.mistakes_in_good_play.get(number)
    return {
        "chances": review.chances_after(number),
        "loss": turn.loss,
        "luck": turn.luck[turn.mover],
        "better": mistake and mistake.better.move._asdict(),
        "loss_in_good_play": turn.loss_in_good_play,
        "better_in_good_play": in_good_play and in_good_play.move._asdict(),
    }


def _turn_columns(review: Review, number: int) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in _turn_keys(review, number).items():
        if key == "chances":
            for colour, chance in value.items():
                row |= columns(f"{colour}_chance", chance)
        elif isinstance(value, Estimate):
            row |= columns(key, value)
        else:
            row |= {f"{key}_{part}": value and value[part] for part in ("card", "to")}
    return row

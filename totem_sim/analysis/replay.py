"""One game, turn by turn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Unpack

from totem_sim.analysis.common import defaults
from totem_sim.analysis.common.one_game import numbered_game
from totem_sim.analysis.common.options import GameOptions, check_names, open_pool
from totem_sim.analysis.common.playouts import BudgetOptions, position_notes, read_budget
from totem_sim.analysis.common.result import Result, rounded, timed
from totem_sim.analysis.common.review import Review
from totem_sim.files import StrPath
from totem_sim.findings.evidence import Caveat, Doubt, Finding, TooFewGames
from totem_sim.game.squares import square_name
from totem_sim.measures.rollouts import Move, usual_games
from totem_sim.measures.turns import judge_game
from totem_sim.runner.game import Game
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.transcript import Scene, Transcript
from totem_sim.wording import numbers as wording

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

    def narration(self) -> Iterator[str]:
        """Each turn in words."""
        for turn, before in zip(self.turns, self.scenes(), strict=False):
            colour, card, to = str(turn["colour"]), turn["card"], turn["to"]
            if to is None:
                done = "passes" if card == "pass" else f"discards {card}"
            else:
                done = f"plays {card} from {before.totems[colour]} to {to}"
                if to in before.loose:
                    height = f"{before.heights[colour] + 1} of {self.complete_at[colour]}"
                    done += f", collects a {before.loose[to][1]} ({height})"
                elif to in map(square_name, self.setup.board.centre):
                    done += ", reaches the centre"
            yield f"{colour} {done}" + (f", draws {turn['drew']}" if turn["drew"] else "")

    def reviewed_turns(self) -> list[dict[str, Any]]:
        """`turns` in the JSON: with a review, each has its figures."""
        if not self.review:
            return list(self.turns)
        figures = map(self.review.turn_figures, range(1, len(self.turns) + 1))
        return [turn | rounded(found) for turn, found in zip(self.turns, figures, strict=True)]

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
        return []

    @property
    def ending(self) -> str:
        game = f"game {self.game} of seed {self.setup.seed}"
        turns = wording.counted(len(self.turns), "turn")
        if self.winner is None:
            return f"Nobody wins {game}: it is unfinished after {turns}."
        player = self.deal[self.winner]["player"]
        centre = set(map(square_name, self.setup.board.centre))
        tied = [turn["colour"] for turn in self.turns if turn["to"] in centre]
        rivals = wording.listed([str(colour) for colour in tied if colour != self.winner])
        how = f", by drawing lots after a tie with {rivals}" if rivals else ""
        return f"{self.winner.capitalize()} ({player}) wins {game} after {turns}{how}."

    def sentences(self) -> list[str]:
        if self.doubt:
            return super().sentences()
        return [self.ending, *(self.review.sentences() if self.review else [])]

    def rows(self) -> list[dict[str, Any]]:
        rows = [{"turn": number, **turn} for number, turn in enumerate(self.turns, 1)]
        if not self.review:
            return rows
        return [row | self.review.turn_columns(n) for n, row in enumerate(rows, 1)]

    def json_keys(self) -> dict[str, Any]:
        turns = self.reviewed_turns()
        found = {"game": self.game, "setup": self.deal, "turns": turns, "winner": self.winner}
        if self.review:
            unfinished, games = self.left_out()
            found["review"] = self.review.json_keys() | {"games": games, "unfinished": unfinished}
        return found

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() if self.review else self.nested()


def replay(
    game: int = 0,
    *,
    stored: StrPath | None = None,
    review: bool = False,
    **options: Unpack[BudgetOptions],
) -> Replay:
    """Play game number `game` again, given the options of its run or the folder that stores it.

    A `review` plays about `games` more from each of its turns.
    """
    check_names(options, BudgetOptions if review else GameOptions)
    budget = read_budget(options, MOST_GAMES)
    played = numbered_game(game, stored, options)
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
    review = Review(
        colours,
        opening,
        turns,
        [Move(str(turn["card"]), turn["to"]) for turn in record.turns],
        None if record.winner is None else colours.index(record.winner),
        setup.equal_players,
    )
    return replace(record, review=review, games_a_turn=games, notes=position_notes(game.warnings))

"""The record of one game, perhaps with its review."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.output.exhibits import Exhibit, Table
from totem_sim.output.names import line_up
from totem_sim.output.numbers import capital, counted, listed, spoken
from totem_sim.questions.replay.review import Review, lead_of
from totem_sim.questions.replay.review_exhibits import review_exhibits, turns_table
from totem_sim.questions.replay.turns import PlayedTurn, turns_played
from totem_sim.runner.game import Game
from totem_sim.runner.transcript import Scene, Transcript
from totem_sim.study import defaults
from totem_sim.study.evidence import Doubt, doubt_of, too_few
from totem_sim.study.measures.rollouts import usual_games
from totem_sim.study.measures.turns import judge_game
from totem_sim.study.one_game import game_notes, games_asked, one_game, stalled_notes
from totem_sim.study.result import Result, Row
from totem_sim.study.sampler import FIXED_OPTIONS, GAME_OPTIONS, Sampler, question

MOST_GAMES = 10**7  # for each turn of a review
_FEWEST = 200  # for each turn, so that each of its samples has 30
_USUAL_TURNS = 60


class Replay(Result):
    """The record of one game. `deal` and `turns` are as `setup` and `turns` in the JSON."""

    game: int
    deal: dict[str, dict[str, Any]]
    turns: list[dict[str, Any]]
    transcript: Transcript
    winner: str | None
    review: Review | None = None
    games_a_turn: int = 0  # of the review

    @classmethod
    def of(cls, game: Game) -> "Replay":
        return cls(
            setup=game.setup,
            game=game.game,
            deal=game.deal,
            turns=game.turns,
            transcript=game.transcript,
            winner=game.winner,
        )

    def scenes(self) -> Iterator[Scene]:
        return self.transcript.scenes()

    @cached_property
    def complete_at(self) -> dict[str, int]:
        """By colour, the height of its complete totem."""
        seats = zip(self.deal, self.transcript.opening.seats, strict=True)
        return {colour: self.setup.handicaps[seat.player].pieces for colour, seat in seats}

    @cached_property
    def played_turns(self) -> list[PlayedTurn]:
        return list(turns_played(self.transcript, self.complete_at))

    @property
    def colours_by_place(self) -> list[str]:
        """The colour that each of the line-up plays."""
        places = [standing.player for standing in self.transcript.opening.seats]
        return [colour for _, colour in sorted(zip(places, self.deal, strict=True))]

    def played_by(self) -> str:
        return line_up([self.deal[colour]["player"] for colour in self.colours_by_place])

    @property
    def ending(self) -> str:
        game = f"game {self.game} of seed {self.setup.seed}"
        turns = counted(len(self.turns), "turn")
        if mover := self.transcript.to_move:
            return f"{capital(game)} is not over: after {turns}, {mover} is to move."
        if not self.winner:
            return f"Nobody wins {game}: it is unfinished after {turns}."
        victory = f"{capital(self.winner)} ({self.deal[self.winner]['player']}) wins {game}"
        if tied := [c for c in self.played_turns[-1].after.arrived if c != self.winner]:
            return f"{victory} after {turns}, by drawing lots after a tie with {listed(tied)}."
        return f"{victory} after {turns}."

    def played(self) -> tuple[int, int]:
        judged = self.review.turns if self.review else []
        return sum(turn.games for turn in judged), sum(turn.unfinished for turn in judged)

    @cached_property
    def doubt(self) -> Doubt | None:
        if not self.review:
            return None
        games, unfinished = self.played()
        doubt = doubt_of(self.setup, games, unfinished, fewest=0) if games else None
        return doubt or (too_few(_FEWEST) if self.games_a_turn < _FEWEST else None)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.notes + stalled_notes(*self.played())

    def headline(self) -> str:
        return " ".join(sentence for sentence, _ in self.summary()) or self.ending

    def summary(self) -> list[tuple[str, int | None]]:
        """The sentences of a review, each with the turn that it is about."""
        review = self.review
        if not review or self.doubt:
            return []
        sentences: list[tuple[str, int | None]] = [(self._outcome(review), None)]
        if point := review.turning_point:
            sentences.append((point.told(), point.turn.number))
        elif self.winner:
            sentences.append(("No one turn clearly decides it.", None))
        if worst := next(iter(review.mistakes.values()), None):
            culprit = f"{worst.turn.colour}'s at turn {worst.turn.number}"
            sentences.append((f"The worst mistake is {culprit}: {worst.why()}.", worst.turn.number))
        elif self.turns:
            sentences.append(("No move is clearly a mistake that matters.", None))
        return sentences

    def _outcome(self, review: Review) -> str:
        turns = counted(len(self.turns), "turn")
        if self.winner:
            lead = lead_of(review.account["luck"], review.account["skill"])
            how = f"mostly by {lead}" if lead else "though whether by luck or skill is unclear"
            if review.account["lots"].value:
                how = "by drawing lots after a tie"
            return f"{capital(self.winner)} wins after {turns}, {how}."
        if not self.transcript.to_move:
            return self.ending
        chances = review.chances_after(len(self.turns))
        leader = max(chances, key=lambda colour: chances[colour].value or 0)
        chance = spoken(chances[leader])
        return f"The game is not over: after {turns}, {leader} would win {chance} from here."

    def exhibits(self) -> list[Exhibit]:
        if self.review:
            return review_exhibits(self.review)
        rows = [[str(turn.number), turn.told()] for turn in self.played_turns]
        return [Table("The turns", ["Turn", ""], rows, labels=2)]

    def details(self) -> list[Exhibit]:
        return [turns_table(self.review)] if self.review else []

    def _turns_with_figures(self) -> list[Row]:
        if not self.review:
            return list(self.turns)
        return [turn | _figures(self.review, n) for n, turn in enumerate(self.turns, 1)]

    def rows(self) -> list[Row]:
        return [{"turn": n} | _spread(turn) for n, turn in enumerate(self._turns_with_figures(), 1)]

    def document(self) -> dict[str, Any]:
        turns = self._turns_with_figures()
        keys = {"game": self.game, "setup": self.deal, "turns": turns, "winner": self.winner}
        if review := self.review:
            games, unfinished = self.played()
            keys["review"] = {
                "opening": review.chances_after(0),
                "turning_point": review.turning_point and review.turning_point.turn.number,
                "mistakes": list(review.clear_losses),
                "mistakes_in_good_play": list(review.clear_losses_in_good_play),
                "losses": review.losses(),
                "losses_in_good_play": review.losses(in_good_play=True),
                "account": review.account or None,
                "games": games,
                "unfinished": unfinished,
            }
        return keys

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() if self.review else self.nested()


@question(FIXED_OPTIONS)
def replay(
    sampler: Sampler,
    game: int | None = None,
    *,
    stored: StrPath | None = None,
    saved: StrPath | None = None,
    review: bool = False,
) -> Replay:
    """Play game number `game` again, given the options of its run or the folder that stores it.

    Or open a `saved` game. A `review` plays about `games` more from each of its turns.
    """
    needless = [name for name in sampler.options if name not in GAME_OPTIONS]
    if needless and not review:
        raise InputError(f"replay takes {needless[0]} only with review")
    played = one_game(sampler, game, stored, saved)
    return reviewed(sampler, played) if review else Replay.of(played)


def reviewed(sampler: Sampler, game: Game) -> Replay:
    """The turns played in a `Game`, judged. Its humans are played out by the default player."""
    record, setup = Replay.of(game), game.setup
    # A very long game gets fewer for each turn.
    usual = defaults.GAMES["review"] * _USUAL_TURNS // max(len(record.turns), _USUAL_TURNS)
    games = games_asked(sampler, MOST_GAMES) or max(usual_games(setup, usual), _FEWEST)
    with sampler.stage("judging each turn", 1):
        opening, turns = judge_game(sampler.pool, game, games)
    colours = setup.layout.colours
    winner = None if record.winner is None else colours.index(record.winner)
    review = Review(colours, opening, turns, record.played_turns, winner, setup.equal_players)
    return replace(record, review=review, games_a_turn=games, notes=game_notes(game))


def _figures(review: Review, number: int) -> Row:
    turn, better = review.turns[number - 1], review.clear_losses.get(number)
    in_good_play = review.clear_losses_in_good_play.get(number)
    return {
        "chances": review.chances_after(number),
        "loss": turn.loss,
        "luck": turn.luck[turn.mover],
        "better": better and better.move._asdict(),
        "loss_in_good_play": turn.loss_in_good_play,
        "better_in_good_play": in_good_play and in_good_play.move._asdict(),
    }


def _spread(turn: Row) -> Row:
    """A turn of the JSON, with a column for each part."""
    row: Row = {}
    for key, value in turn.items():
        parts = value or {}
        if key == "effect":
            row["effect"] = parts.get("name")
            row |= {"effect_colour": parts.get("colour"), "effect_to": parts.get("to")}
        elif key == "chances":
            row |= {f"{colour}_chance": chance for colour, chance in parts.items()}
        elif key.startswith("better"):
            row |= {f"{key}_card": parts.get("card"), f"{key}_to": parts.get("to")}
        else:
            row[key] = value
    return row

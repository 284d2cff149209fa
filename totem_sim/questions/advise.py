"""advise: what is the best move? Every legal action is played out, on the same redealt cards."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.game.position import Position, PositionFile
from totem_sim.game.squares import square_name
from totem_sim.output.exhibits import MUTED, Bar, Chart, Exhibit, Picture, Table
from totem_sim.output.names import hand_words, move_words
from totem_sim.output.numbers import capital, cell, spoken
from totem_sim.players.own.view import Action
from totem_sim.runner.game import Game, legal_actions, seated
from totem_sim.runner.setup import Setup
from totem_sim.stats.combining import below_highest
from totem_sim.stats.estimate import ALPHA, Estimate, exactly, reason_of, scaled, sign
from totem_sim.stats.rates import wilson
from totem_sim.study import defaults
from totem_sim.study.evidence import Doubt, doubt_of
from totem_sim.study.measures.rollouts import NamedAction, Trial, rates_of, try_out, usual_games
from totem_sim.study.one_game import chance_cell, game_notes, games_asked, one_game, stalled_notes
from totem_sim.study.result import Result, Row
from totem_sim.study.sampler import FIXED_OPTIONS, GAME_OPTIONS, Sampler, question

MOST_GAMES = 10**8
# The shares of the games that find the contenders, and that all actions get alike.
_SCOUTING, _EVEN = 0.15, 0.45
_GAMES_AN_ACTION = 5000  # the least by default: enough to rank any two that are 2 points apart
_FEWEST_AN_ACTION = 70  # so that each is measured by some 30
_MOST_SHOWN = 9  # actions, unless the details are asked for


@dataclass(frozen=True)
class Choice:
    """One legal action. `to` is None for a pass or a discard."""

    card: str
    to: str | None
    win: Estimate
    loss: Estimate  # against the truly best action, which may not be the one listed first
    games: int

    @property
    def move(self) -> NamedAction:
        return NamedAction(self.card, self.to)

    @property
    def hint(self) -> str:
        """Such as "Pass: wins 58%"."""
        return f"{_label(self)}: wins {spoken(self.win)}"

    def __str__(self) -> str:
        return str(self.move)


class Advice(Result):
    """The legal actions of a position, best first."""

    position: Position  # as the player to move sees it
    actions: list[Choice]
    games: int
    unfinished: int
    stalls: float  # the share of the best action's games that did not finish

    main_column = "win"

    @property
    def to_move(self) -> str:
        return self.setup.layout.colours[self.position.to_move]

    @property
    def contenders(self) -> list[Choice]:
        """The actions that may be the best."""
        if reason_of(self.actions[0].win):
            return self.actions[:1]
        return [choice for choice in self.actions if sign(choice.loss) <= 0]

    @property
    def too_close(self) -> bool:
        return len(self.contenders) > 1

    @cached_property
    def doubt(self) -> Doubt | None:
        """A worse move may well lead to games that do not finish."""
        fewest = _FEWEST_AN_ACTION * len(self.actions)
        return doubt_of(self.setup, self.games, round(self.stalls * self.games), fewest)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.notes + stalled_notes(self.games, self.unfinished)

    def headline(self) -> str:
        best, *others = self.actions
        mover, move, chance = capital(self.to_move), move_words(best.move), spoken(best.win)
        if reason_of(best.win):
            return f"{mover} wins at once, with {move}."
        if not others:
            return f"{mover} has no choice but {move}, and then wins {chance} of games."
        if self.too_close:
            return (
                f"{mover}'s best move is too close to call. Try {move}, which wins {chance} of "
                f"games; {move_words(self.contenders[1].move)} may be as good."
            )
        return (
            f"{mover}'s best move is {move}, which wins {chance} of games. The next best, "
            f"{move_words(others[0].move)}, wins {spoken(others[0].win)}."
        )

    def exhibits(self) -> list[Exhibit]:
        bars = [
            Bar(f"{rank}. {_label(c)}", scaled(c.win, 100), "" if c in self.contenders else MUTED)
            for rank, c in enumerate(self.actions[:_MOST_SHOWN], 1)
        ]
        return [self._table(0, _MOST_SHOWN), self._picture(), Chart("Chance to win", bars)]

    def details(self) -> list[Exhibit]:
        return [self._table(_MOST_SHOWN, len(self.actions))] if self.actions[_MOST_SHOWN:] else []

    def _table(self, start: int, stop: int) -> Table:
        close = self.contenders if self.too_close else []
        rows = [
            [
                str(rank),
                f"{_label(choice)} ?" if choice in close else _label(choice),
                chance_cell(choice.win),
                _loss_cell(choice.loss),
                f"{choice.games:,}",
            ]
            for rank, choice in enumerate(self.actions[start:stop], start + 1)
        ]
        note = "These players play on, with the unseen cards dealt at random."
        if close:
            note = f"? may be the best. {note}"
        hint = f"--details lists all {len(self.actions)}." if self.actions[stop:] else ""
        headers = ["", "Move", "Wins", "Points below the best", "Games"]
        return Table(f"{capital(self.to_move)}'s moves", headers, rows, note, labels=2, hint=hint)

    def _picture(self) -> Picture:
        setup, totems = self.setup, []
        loose: dict[str, list[str]] = {}
        for colour, seat in zip(setup.layout.colours, self.position.seats, strict=True):
            loose |= {square_name(square): [colour, "head"] for square in seat.heads}
            loose |= {square_name(square): [colour, "foot"] for square in seat.feet}
            if seat.totem is not None:
                height = setup.handicaps[seat.player].pieces - len(seat.heads + seat.feet)
                totems.append(
                    {"colour": colour, "square": square_name(seat.totem), "height": height}
                )
        labels: dict[str, str] = {}
        for rank, choice in enumerate(self.actions[:_MOST_SHOWN], 1):
            if choice.to:
                labels.setdefault(choice.to, str(rank))
        hand = [setup.rules.cards[c] for c in self.position.seats[self.position.to_move].hand or ()]
        title = f"{capital(self.to_move)} holds {hand_words(hand)}"
        shown = {"loose": loose, "totems": totems, "labels": labels}
        return Picture(title, setup.board, shown, "A number is where that move ends.")

    def rows(self) -> list[Row]:
        return [dict(vars(choice)) for choice in self.actions]

    def document(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "unfinished": self.unfinished,
            "to_move": self.to_move,
            "too_close": self.too_close,
            "actions": self.rows(),
            "position": self.position.to_toml(self.setup.layout),
        }


@question(FIXED_OPTIONS)
def advise(
    sampler: Sampler,
    position: StrPath | Game | None = None,
    *,
    game: int | None = None,
    turn: int | None = None,
    stored: StrPath | None = None,
    saved: StrPath | None = None,
) -> Advice:
    """Rank the actions of a position file, of a game's turn, or of a game as it stands.

    The last is a `Game`, or one that was `saved`.
    """
    if position is None:
        if turn is None and saved is None:
            raise InputError("advise needs a position file, or a turn, as in --game 0 --turn 12")
        played = one_game(sampler, game, stored, saved)
        if turn is None and played.over:
            raise InputError(f"{saved}: the game is over, so name one of its turns with --turn")
        now = played.position if turn is None else played.before(turn)
        return advice_on(sampler, played.setup, now, game_notes(played))
    if (game, turn, stored, saved) != (None, None, None, None):
        raise InputError("give a position, or a turn of a game with --game and --turn, not both")
    if isinstance(position, Game):
        if given := [name for name in GAME_OPTIONS if name in sampler.options]:
            raise InputError(f"a Game has its own {given[0]}, so none can be given with it")
        if position.over:
            raise InputError("the game is over, so there is no move to advise")
        return advice_on(sampler, position.setup, position.position, game_notes(position))
    file = PositionFile.open(position)
    table = sampler.start.edited({"players": len(file.colours)}).with_options(sampler.options)
    setup, now, changes = seated(table, file)
    return advice_on(sampler, setup, now, tuple(map(str, changes)))


def advice_on(
    sampler: Sampler, setup: Setup, position: Position, notes: tuple[str, ...] = ()
) -> Advice:
    seen = position.as_seen()
    actions = legal_actions(setup, seen)
    usual = max(defaults.GAMES["advise"], _GAMES_AN_ACTION * len(actions))
    games = games_asked(sampler, MOST_GAMES) or usual_games(setup, usual)
    scouting, even = (max(int(games * share) // len(actions), 1) for share in (_SCOUTING, _EVEN))
    scouts = {action: Trial() for action in actions}
    trials = {action: Trial() for action in actions}

    def result() -> Advice:
        played = [*scouts.values(), *trials.values()]
        best = max(trials.values(), key=lambda trial: trial.merit)
        return Advice(
            setup=setup,
            position=seen,
            actions=_ranked(setup, seen, trials),
            games=sum(trial.games for trial in played),
            unfinished=sum(trial.unfinished for trial in played),
            stalls=best.unfinished / best.games,
            notes=notes,
        )

    sampler.so_far = lambda: result() if all(trial.games for trial in trials.values()) else None
    with sampler.stage("finding the contenders", _SCOUTING):
        try_out(sampler.pool, setup, seen, scouts, dict.fromkeys(actions, range(scouting)))
    contenders = _contenders(scouts)
    extra, odd = divmod(max(games - (scouting + even) * len(actions), 0), len(contenders))
    counts = dict.fromkeys(actions, even)
    for place, action in enumerate(contenders):
        counts[action] += extra + (place < odd)
    asked = {action: range(scouting, scouting + count) for action, count in counts.items()}
    with sampler.stage("playing every action out", 1 - _SCOUTING):
        try_out(sampler.pool, setup, seen, trials, asked)
    return result()


def _contenders(scouts: dict[Action, Trial]) -> list[Action]:
    """Those that may be the best, and always the runner-up, as its loss is the verdict."""
    actions = list(scouts)
    close = [actions[index] for index in rates_of(list(scouts.values())).contenders()]
    leaders = sorted(actions, key=lambda action: scouts[action].merit, reverse=True)[:2]
    return list(dict.fromkeys(leaders + close))


def _ranked(setup: Setup, seen: Position, trials: dict[Action, Trial]) -> list[Choice]:
    ranked = sorted(trials.items(), key=lambda item: item[1].merit, reverse=True)
    rates = rates_of([trial for _, trial in ranked])
    close, losses = rates.contenders(), below_highest(rates)
    choices = []
    for index, (action, trial) in enumerate(ranked):
        # Whichever of the close ones is listed first was lucky, so their intervals hold together.
        win = wilson(trial.wins, trial.games, ALPHA / len(close) if index in close else ALPHA)
        loss = losses[index]
        if action.to in setup.board.centre and not setup.rules.equal_turns:
            win, loss = exactly(1, "it wins at once"), exactly(0, "it wins at once")
        choices.append(Choice(*NamedAction.of(setup, seen, action), win, loss, trial.games))
    return choices


def _label(choice: Choice) -> str:
    return "Pass" if choice.card == "pass" else capital(move_words(choice.move))


def _loss_cell(loss: Estimate) -> str:
    if not loss.high:
        return "0"
    return "under 0.1" if loss.high < 0.001 else cell(scaled(loss, 100))

"""The best move in a position: every legal action is played out, on the same redealt cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.common.one_game import one_game
from totem_sim.analysis.common.options import GameOptions, check_names, edited_setup, open_pool
from totem_sim.analysis.common.playouts import BudgetOptions, game_notes, read_budget
from totem_sim.analysis.common.result import Result, columns, on_interrupt, timed
from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.findings.evidence import AboutGame, Caveat, Finding
from totem_sim.findings.strategy import BestMove, Choice
from totem_sim.game.position import Position, PositionFile
from totem_sim.players.own.view import Action
from totem_sim.runner.game import Game, legal_actions, seated
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.combining import below_highest
from totem_sim.stats.estimate import ALPHA, exactly
from totem_sim.stats.rates import wilson
from totem_sim.study import defaults
from totem_sim.study.measures.rollouts import Move, Trial, rates_of, try_out, usual_games

MOST_GAMES = 10**8
# The shares of the games that find the contenders, and that all actions get alike.
_SCOUTING, _EVEN = 0.15, 0.45
_GAMES_AN_ACTION = 5000  # the least by default: enough to rank any two that are 2 points apart
_FEWEST_AN_ACTION = 70  # so that each is measured by some 30


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Advice(Result):
    """The legal actions of a position, best first."""

    position: Position  # as the player to move sees it
    actions: list[Choice]
    games: int
    unfinished: int

    unfinished_caveat = Caveat.WON_BY_NOBODY  # or a move that stalls would look good

    @property
    def hand(self) -> list[str]:
        held = self.position.seats[self.position.to_move].hand or ()
        return [self.setup.rules.cards[card] for card in held]

    @property
    def to_move(self) -> str:
        return self.setup.layout.colours[self.position.to_move]

    @property
    def contenders(self) -> list[Choice]:
        """The actions that may be the best."""
        return BestMove(self.to_move, tuple(self.actions)).contenders

    @property
    def too_close(self) -> bool:
        return len(self.contenders) > 1

    def fewest(self) -> int:
        return _FEWEST_AN_ACTION * len(self.actions)

    def left_out(self) -> tuple[int, int]:
        return self.unfinished, self.games

    def conclude(self) -> Sequence[Finding]:
        return [BestMove(self.to_move, tuple(self.actions))]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"card": choice.card, "to": choice.to}
            | columns("win", choice.win, "")
            | columns("loss", choice.loss)
            | {"games": choice.games}
            for choice in self.actions
        ]

    def json_keys(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "unfinished": self.unfinished,
            "to_move": self.to_move,
            "too_close": self.too_close,
            "actions": [vars(choice) for choice in self.actions],
            "position": self.position.to_toml(self.setup.layout),
        }


def advise(
    position: StrPath | Game | None = None,
    *,
    game: int | None = None,
    turn: int | None = None,
    stored: StrPath | None = None,
    saved: StrPath | None = None,
    **options: Unpack[BudgetOptions],
) -> Advice:
    """Rank the actions of a position file, of a game's turn, or of a game as it stands.

    The last is a `Game`, or one that was `saved`.
    """
    check_names(options, BudgetOptions)
    budget = read_budget(options, MOST_GAMES)
    if position is None:
        if turn is None and saved is None:
            raise InputError("advise needs a position file, or a turn, as in --game 0 --turn 12")
        played = one_game(game, stored, saved, options)
        if turn is None and played.over:
            raise InputError(f"{saved}: the game is over, so name one of its turns with --turn")
        setup, now = played.setup, played.position if turn is None else played.before(turn)
        notes = game_notes(played)
    elif (game, turn, stored, saved) != (None, None, None, None):
        raise InputError("give a position, or a turn of a game with --game and --turn, not both")
    elif isinstance(position, Game):
        for name in options.keys() & GameOptions.__annotations__.keys():
            raise InputError(f"a Game has its own {name}, so none can be given with it")
        if position.over:
            raise InputError("the game is over, so there is no move to advise")
        setup, now, notes = position.setup, position.position, game_notes(position)
    else:
        file = PositionFile.open(position)
        table = Setup().edited({"players": len(file.colours)})
        setup, now, changes = seated(edited_setup(options, table), file)
        notes = tuple(map(AboutGame, changes))
    with open_pool(options) as pool:
        return timed(run_advice(pool, setup, now, budget, notes), pool)


def run_advice(
    pool: Pool,
    setup: Setup,
    position: Position,
    games: int | None = None,
    notes: tuple[Finding, ...] = (),
) -> Advice:
    seen = position.as_seen()
    actions = legal_actions(setup, seen)
    usual = max(defaults.GAMES["advise"], _GAMES_AN_ACTION * len(actions))
    games = games or usual_games(setup, usual)
    scouting, even = (max(int(games * share) // len(actions), 1) for share in (_SCOUTING, _EVEN))
    scouts, trials = ({action: Trial() for action in actions} for _ in range(2))

    def result() -> Advice:
        played = [*scouts.values(), *trials.values()]
        return Advice(
            setup=setup,
            position=seen,
            actions=_ranked(setup, seen, trials),
            games=sum(trial.games for trial in played),
            unfinished=sum(trial.unfinished for trial in played),
            notes=notes,
        )

    with on_interrupt(pool, lambda: result() if all(t.games for t in trials.values()) else None):
        with pool.stage("finding the contenders", _SCOUTING):
            try_out(pool, setup, seen, scouts, dict.fromkeys(actions, range(scouting)))
        contenders = _contenders(scouts)
        extra, odd = divmod(max(games - (scouting + even) * len(actions), 0), len(contenders))
        counts = dict.fromkeys(actions, even)
        for place, action in enumerate(contenders):
            counts[action] += extra + (place < odd)
        asked = {action: range(scouting, scouting + count) for action, count in counts.items()}
        with pool.stage("playing every action out", 1 - _SCOUTING):
            try_out(pool, setup, seen, trials, asked)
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
        choices.append(Choice(*Move.of(setup, seen, action), win, loss, trial.games))
    return choices

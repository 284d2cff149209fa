"""One game, stepped from outside. It runs the same loop as every other game."""

import copy
import operator
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

from totem_sim.engine import state
from totem_sim.engine.lanes import CARD_OF
from totem_sim.engine.records import Array, address, new
from totem_sim.engine.resume import START, Start
from totem_sim.engine.streams import Draws
from totem_sim.errors import InputError, quoted
from totem_sim.files import StrPath
from totem_sim.game import values
from totem_sim.game.picture import drawn
from totem_sim.game.position import Position, PositionFile
from totem_sim.game.squares import parse_square, square_name
from totem_sim.players.own.view import Action, View
from totem_sim.players.registry import LineUp
from totem_sim.players.support.roster import DEFAULT_PLAYER
from totem_sim.runner.match import Match, Played
from totem_sim.runner.setup import MAX_GAMES, Setup
from totem_sim.runner.starts import position_of, start_at
from totem_sim.runner.task import interruptibly
from totem_sim.solver import solitaire

HUMAN = "human"
_HUMAN_ENTRY = re.compile(rf"\s*{HUMAN}\s*(?=:|$)", re.IGNORECASE)


@dataclass(frozen=True)
class _Step:
    """The game where play paused or ended, and the turns that led there from the step before."""

    game: state.Game
    log: Array
    actions: dict[Action, int]


class Game:
    """One game that a program steps. Seats other than `human` ones move by themselves.

    >>> game = Game(players="human,greedy", first="player1")
    >>> game.push(game.legal_actions()[0])
    >>> len(game.turns), game.over
    (2, False)
    >>> game.undo()
    >>> len(game.turns)
    0
    """

    def __init__(
        self,
        game: int = 0,
        *,
        position: StrPath | None = None,
        players: LineUp | None = None,
        board: StrPath | None = None,
        rules: StrPath | None = None,
        settings: Mapping[str, object] | None = None,
        seats: str | None = None,
        first: str | None = None,
        seed: int | None = None,
    ) -> None:
        """Deal game number `game` as `simulate` does, or start from a position file.

        The number and the seed then decide the cards that the file does not give. By default every
        seat is human.
        """
        file = None if position is None else PositionFile(position)
        if players is None:
            players = [HUMAN] * (len(file.colours) if file else 2)
        entries, humans = values.items("players", players), set()
        for place, entry in enumerate(entries):
            if isinstance(entry, str) and _HUMAN_ENTRY.match(entry):
                entries[place] = _HUMAN_ENTRY.sub(DEFAULT_PLAYER, entry, count=1)
                humans.add(place)
        options = {"players": entries, "board": board, "rules": rules, "settings": settings}
        setup = Setup().with_options(options | {"seats": seats, "first": first, "seed": seed})
        game = values.integer("game", game, 0, MAX_GAMES - 1)
        if file:
            setup, start, self.warnings = seated(setup, file)
            self._begin(setup, game, humans, start)
        else:
            self._begin(setup.changed({}), game, humans, None)

    @classmethod
    def of(cls, setup: Setup, game: int, humans: Collection[int] = ()) -> Self:
        """Game number `game` of a set-up, with humans at these places of its line-up."""
        made = cls.__new__(cls)
        made._begin(setup, game, humans, None)
        return made

    warnings: tuple[str, ...] = ()  # about what a typed position overruled

    @property
    def over(self) -> bool:
        return not self._steps[-1].actions

    @property
    def to_move(self) -> str | None:
        """The colour of the human who is to move."""
        return None if self.over else self.setup.layout.colours[self.position.to_move]

    @property
    def winner(self) -> str | None:
        """None until the game is over, and if it ends unfinished."""
        seat = self._steps[-1].game["outcome"]["winner"] if self.over else state.NOBODY
        return None if seat == state.NOBODY else self.setup.layout.colours[seat]

    @property
    def position(self) -> Position:
        """With every hand."""
        return position_of(self._steps[-1].game, len(self.setup.players))

    @property
    def deal(self) -> dict[str, dict[str, Any]]:
        """By colour, how the game began, as `replay` gives it."""
        opening, deal = position_of(self._opening.game, len(self.setup.players)), {}
        for seat, standing in zip(self.setup.layout.seats, opening.seats, strict=True):
            label = self.setup.labels[standing.player]
            if standing.player in self._humans:
                label = HUMAN + label.removeprefix(self.setup.players[standing.player].name)
            heads = sorted(standing.heads, key=lambda square: square != seat.first_head)
            totem = self.setup.board.centre[0] if standing.totem is None else standing.totem
            deal[seat.name] = {
                "player": label,
                "totem": square_name(totem),
                "heads": list(map(square_name, heads)),
                "feet": list(map(square_name, standing.feet)),
                "hand": [self.setup.rules.cards[card] for card in standing.hand or ()],
            }
        return deal

    @property
    def turns(self) -> list[dict[str, str | None]]:
        """The turns played here, as `replay` gives them."""
        colours, cards = self.setup.layout.colours, self.setup.rules.cards
        destination, turns = self._match.tables.record["destination"], []
        for step in self._steps:
            fields = (step.log[name].tolist() for name in ("seat", "origin", "action", "drew"))
            for seat, origin, action, drew in zip(*fields, strict=True):
                to = destination[origin, action]
                turns.append(
                    {
                        "colour": colours[seat],
                        "card": cards[CARD_OF[action]],
                        "to": None if to == origin else square_name(to),
                        "drew": None if drew < 0 else cards[drew],
                    }
                )
        return turns

    def legal_actions(self) -> list[Action]:
        """As in `View.actions`; none once the game is over."""
        return list(self._steps[-1].actions)

    def push(self, action: Action | tuple[str, str | None]) -> None:
        """Play an action, which may be given by names, as in ("ell", "c3") or ("pass", None)."""
        if self.over:
            raise InputError("the game is over")
        now, read = self._steps[-1], self._read(action)
        if read is None or read not in now.actions:
            raise InputError(f"{quoted(action)} is not one of {self.to_move}'s legal actions")
        self._steps.append(
            self._step(self._match, new(START, game=now.game, action=now.actions[read]))
        )

    def undo(self) -> None:
        """Take back the latest `push`, and the replies to it."""
        if len(self._steps) == 1:
            raise InputError("there is no action to undo")
        self._steps.pop()

    def copy(self) -> Self:
        """A game that goes on alike, without changing this one."""
        twin = copy.copy(self)
        twin._steps = list(self._steps)
        return twin

    def view(self) -> View:
        """What the human to move sees."""
        from totem_sim.players.own.viewing import ground_of, narrower, view_at

        if self.over:
            raise InputError("the game is over, so nobody has a view")
        start = new(START, game=self._steps[-1].game, action=state.NO_ACTION)
        workspace, ground = (
            self._match.paused().step(self.game, start).workspace,
            ground_of(self.setup.board),
        )
        records = (
            self._match.tables.record,
            workspace["game"]["position"],
            workspace["turn"],
            ground,
        )
        view = narrower(len(self.setup.rules.cards))(view_at(*map(address, records)))
        return view._replace(stream=view.stream.copy())  # the workspace does not outlive this call

    def position_toml(self) -> str:
        """A position file, with what the human to move knows."""
        if self.over:
            raise InputError("the game is over, so it has no position to write")
        return self.position.to_toml(self.setup.layout)

    def history(self) -> Iterator[tuple[Position, list[Action], Action]]:
        """Each turn played here: the position before it, the legal actions, and the one taken."""
        paused, now = self._match.paused(), self._opening
        for number in (n for step in self._steps for n in step.log["action"].tolist()):
            taken = next(action for action, known in now.actions.items() if known == number)
            yield position_of(now.game, len(self.setup.players)), list(now.actions), taken
            now = _step_of(paused, paused.step(self.game, new(START, game=now.game, action=number)))

    def before(self, turn: object) -> Position:
        """The position before one of the turns played here, which count from 1."""
        number = values.integer(f"turn, in game {self.game},", turn, 1, len(self.turns))
        return next(islice(self.history(), number - 1, None))[0]

    def __str__(self) -> str:
        """The board: R3 is red's totem, 3 pieces tall, rh a red head and rf a red foot."""
        marks: dict[int, str] = {}
        for colour, seat in zip(self.setup.layout.colours, self.position.seats, strict=True):
            marks |= dict.fromkeys(seat.heads, f"{colour[0]}h")
            marks |= dict.fromkeys(seat.feet, f"{colour[0]}f")
            if seat.totem is not None:
                height = self.setup.handicaps[seat.player].pieces - len(seat.heads + seat.feet)
                marks[seat.totem] = f"{colour[0].upper()}{height}"
        return "".join(text for text, _ in drawn(self.setup.board, marks))

    def _begin(
        self, setup: Setup, game: int, humans: Collection[int], position: Position | None
    ) -> None:
        self.setup, self.game, self._humans = setup, game, humans
        self._match = interruptibly(lambda: Match(setup, Draws(), humans))
        start = None if position is None else start_at(setup, position)
        self._opening = self._step(self._match.paused(), start)
        self._steps = [self._step(self._match, start)]

    def _step(self, match: Match, start: Start | None) -> _Step:
        try:
            return _step_of(match, interruptibly(lambda: match.step(self.game, start)))
        except KeyboardInterrupt:
            match.stop()
            self._match = Match(self.setup, Draws(), self._humans)
            raise

    def _read(self, action: Any) -> Action | None:
        try:
            card, to = action
            if isinstance(card, str):
                card = self.setup.rules.cards.index(values.plain(card))
            if to is None:
                to = self.position.seats[self.position.to_move].totem
            elif isinstance(to, str):
                to = parse_square("to", to)
            return Action(operator.index(card), operator.index(to))
        except (TypeError, ValueError):
            return None


def seated(setup: Setup, file: PositionFile) -> tuple[Setup, Position, tuple[str, ...]]:
    """A set-up that can play a typed position, that position, and what had to be changed."""
    if len(setup.players) != len(file.colours):
        raise InputError(
            f"the position has {', '.join(file.colours)}, so it needs {len(file.colours)} "
            f"players, not {len(setup.players)}"
        )
    notes = []
    if setup.first != "random":
        notes.append(f"The position says who moves, so first={setup.first} is not used.")
    if setup.rules.colours and list(setup.rules.colours) != file.colours:
        unused = values.as_text(setup.rules.colours)
        notes.append(f"The position says which colours play, so colours={unused} is not used.")
    setup = setup.changed({"colours": file.colours, "seats": "fixed", "first": "random"})
    layout, players = setup.layout, list(setup.players)
    position = file.position(layout, setup.handicaps)
    for seat, standing, handicap in zip(layout.seats, position.seats, setup.handicaps, strict=True):
        player, left = players[standing.player], (standing.heads, standing.feet)
        if player.is_own or player.options.get("values", player.name) not in ("expert", "master"):
            continue
        if not solitaire.covers(layout.with_handicap(handicap), seat, handicap.young, left):
            players[standing.player] = (
                player.with_option("values", DEFAULT_PLAYER)
                if "values" in player.options
                else replace(player, name=DEFAULT_PLAYER)
            )
            notes.append(
                f"{player.label} has no values for {seat.name}'s pieces as they lie, so "
                f"{players[standing.player].label} plays {seat.name}."
            )
    squares = {square for standing in position.seats for square in standing.heads + standing.feet}
    strays = squares.difference(*map(layout.sites, layout.seats))
    setup = replace(setup, strays=tuple(sorted(strays))).changed({"players": players})
    return setup, position, tuple(notes)


def legal_actions(setup: Setup, position: Position) -> list[Action]:
    def listed() -> list[Action]:
        match = Match(setup, Draws(), humans=range(len(setup.players)))
        return list(match.actions(match.step(0, start_at(setup, position)).workspace))

    return interruptibly(listed)


def _step_of(match: Match, played: Played) -> _Step:
    actions = {} if len(played.outcomes) else match.actions(played.workspace)
    return _Step(played.workspace["game"], played.log.copy(), actions)

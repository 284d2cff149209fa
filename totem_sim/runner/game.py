"""One game, stepped from outside. It runs the same loop as every other game."""

import bisect
import copy
import json
import operator
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from totem_sim.engine import state
from totem_sim.engine.records import Array, address, new
from totem_sim.engine.resume import START, Start, take_up
from totem_sim.engine.streams import CHOICES, Draws
from totem_sim.errors import InputError, quoted
from totem_sim.files import StrPath, write_output
from totem_sim.game import values
from totem_sim.game.cards import Card
from totem_sim.game.flaws import flaws
from totem_sim.game.layout import MAX_PLAYERS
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
from totem_sim.runner.transcript import Scene, Transcript
from totem_sim.solver import solitaire

if TYPE_CHECKING:
    from totem_sim.runner.saved import SavedGame, SavedTurn

HUMAN = "human"
_HUMAN_ENTRY = re.compile(rf"\s*{HUMAN}\s*(?=:|$)", re.IGNORECASE)


@dataclass(frozen=True)
class _Step:
    """The game where play paused or ended, and the turns that led there from the step before."""

    game: state.GameState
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

    _steps: tuple[_Step, ...]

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
        file = None if position is None else PositionFile.open(position)
        if players is None:
            players = [HUMAN] * (len(file.colours) if file else 2)
        options, humans = _without_humans(players, settings)
        options |= {"board": board, "rules": rules, "seats": seats, "first": first, "seed": seed}
        game = values.integer("game", game, 0, MAX_GAMES - 1)
        self._deal(Setup().with_options(options), game, humans, file)
        self._steps = (self._play_on(self._opening.game),)

    @classmethod
    def of(cls, setup: Setup, game: int, humans: Collection[int] = ()) -> Self:
        """Game number `game` of a set-up, with humans at these places of its line-up."""
        made = cls.__new__(cls)
        made._deal(setup, game, humans, None)
        made._steps = (made._play_on(made._opening.game),)
        return made

    @classmethod
    def load(cls, path: StrPath, players: LineUp | None = None) -> Self:
        """A game from its file, which runs no code. Other `players` may take it over."""
        from totem_sim.runner.saved import read_json  # pydantic is slow to import

        content = read_json(path)
        try:
            return cls.from_dict(content, players)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    @classmethod
    def from_dict(cls, content: object, players: LineUp | None = None) -> Self:
        """As `load`, from what `to_dict` gave."""
        from totem_sim.runner.saved import saved_game

        made = cls.__new__(cls)
        made._restore(saved_game(content), players)
        return made

    def save(self, path: StrPath) -> None:
        """Write the game so far, with its board and its rules."""
        write_output(path, (json.dumps(self.to_dict(), indent=1) + "\n").encode(), "game")

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes. It shows every hand."""
        from totem_sim.runner.saved import SavedGame

        streams = self.transcript.log["stream"].tolist()
        turns = zip(self.turns, streams, strict=True)
        return SavedGame.model_validate(
            {
                "config": self.setup.to_dict(),
                "humans": [place in self.humans for place in range(len(self.setup.players))],
                "game": self.game,
                "position": self._typed and self._typed.to_toml(self.setup.layout),
                "deal": self.deal,
                "turns": [turn | {"stream": f"{stream:016x}"} for turn, stream in turns],
            }
        ).to_dict()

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
    def last_round(self) -> bool:
        """Whether a totem has arrived, and the round is being played out."""
        return not self.over and bool(self._steps[-1].game["position"]["arrived"])

    @property
    def tied(self) -> list[str]:
        """The colours that drew lots for the win, if any did."""
        arrived = self.transcript.colours_in(self._steps[-1].game["position"]["arrived"])
        return arrived if self.over and len(arrived) > 1 else []

    @property
    def missed(self) -> list[str]:
        """The colours that have missed a turn since the latest `push`, while the game goes on."""
        seats = np.bitwise_or.reduce(self._steps[-1].log["missed"])
        return [] if self.over else self.transcript.colours_in(seats)

    @property
    def stuck(self) -> bool:
        """Whether no card in the mover's hand can move its totem. A forced pass is not that."""
        if self.over:
            return False
        mover = self.position.seats[self.position.to_move]
        must_pass = self.setup.rules.pass_card == "forced" and Card.PASS in (mover.hand or ())
        return not must_pass and all(action.to == mover.totem for action in self.legal_actions())

    @property
    def position(self) -> Position:
        """With every hand."""
        return position_of(self._steps[-1].game, len(self.setup.players))

    @property
    def deal(self) -> dict[str, dict[str, Any]]:
        """By colour, how the game began, as `replay` gives it."""
        opening, deal = position_of(self._opening.game, len(self.setup.players)), {}
        for seat, standing in zip(self.setup.layout.seats, opening.seats, strict=True):
            heads = sorted(standing.heads, key=lambda square: square != seat.first_head)
            totem = self.setup.board.centre[0] if standing.totem is None else standing.totem
            deal[seat.name] = {
                "player": self._labels[standing.player],
                "totem": square_name(totem),
                "heads": list(map(square_name, heads)),
                "feet": list(map(square_name, standing.feet)),
                "hand": [self.setup.rules.cards[card] for card in standing.hand or ()],
            }
        return deal

    @property
    def transcript(self) -> Transcript:
        opening = position_of(self._opening.game, len(self.setup.players))
        log = np.concatenate([step.log for step in self._steps])
        return Transcript(self.setup, opening, log, self.to_move)

    @property
    def turns(self) -> list[dict[str, Any]]:
        """The turns played here, as `replay` gives them."""
        return self.transcript.turns()

    def scenes(self) -> Iterator[Scene]:
        """The table after the deal, and after each turn."""
        return self.transcript.scenes()

    def legal_actions(self) -> list[Action]:
        """As in `View.actions`; none once the game is over."""
        return list(self._steps[-1].actions)

    def push(self, action: Action | tuple[str, str | None]) -> None:
        """Play an action, which may be given by names, as in ("ell", "c3") or ("pass", None)."""
        if self.over:
            raise InputError("the game is over")
        now = self._steps[-1]
        read = self._read(action, now)
        if read is None or read not in now.actions:
            raise InputError(f"{quoted(action)} is not one of {self.to_move}'s legal actions")
        self._steps += (self._play_on(now.game, now.actions[read]),)

    def undo(self) -> None:
        """Take back the latest `push`, and the replies to it."""
        if len(self._steps) == 1:
            raise InputError("there is no action to undo")
        self._steps = self._steps[:-1]

    def rewind(self, turns: int) -> None:
        """Go back to after so many turns. A computer that is then to move plays as it did."""
        played = list(accumulate(len(step.log) for step in self._steps))
        turns = values.integer("turns", turns, 0, played[-1])
        self._steps = self._steps[: bisect.bisect_left(played, turns) + 1]

    def copy(self) -> Self:
        """A game that goes on alike, without changing this one."""
        return copy.copy(self)

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        if "_match" in vars(self):
            twin._match = self._match.apart()
        return twin

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()  # what the two share never changes

    def __getstate__(self) -> dict[str, Any]:
        """Without the matches, which hold addresses and are made again when needed."""
        return {name: held for name, held in vars(self).items() if not isinstance(held, Match)}

    def view(self) -> View:
        """What the human to move sees."""
        from totem_sim.players.own.viewing import ground_of, narrower, view_at

        if self.over:
            raise InputError("the game is over, so nobody has a view")
        start = new(START, game=self._steps[-1].game, action=state.NO_ACTION)
        paused, ground = self._paused.step(self.game, start).workspace, ground_of(self.setup.board)
        records = (self._paused.tables.record, paused["game"]["position"], paused["turn"], ground)
        view = narrower(len(self.setup.rules.cards))(view_at(*map(address, records)))
        return view._replace(stream=view.stream.copy())  # the workspace does not outlive this call

    def position_toml(self) -> str:
        """A position file, with what the human to move knows."""
        if self.over:
            raise InputError("the game is over, so it has no position to write")
        return self.position.to_toml(self.setup.layout)

    def history(self) -> Iterator[tuple[Position, list[Action], Action]]:
        """Each turn played here: the position before it, the legal actions, and the one taken."""
        now = self._opening
        for number in self.transcript.log["action"].tolist():
            taken = next(action for action, known in now.actions.items() if known == number)
            yield position_of(now.game, len(self.setup.players)), list(now.actions), taken
            now = self._one_turn(new(START, game=now.game, action=number))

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

    @cached_property
    def _match(self) -> Match:
        return interruptibly(lambda: Match(self.setup, Draws(), self.humans))

    @cached_property
    def _paused(self) -> Match:
        """With a human in every seat, so that it plays one turn at a time."""
        return _paused_match(self.setup)

    def _deal(
        self, setup: Setup, game: int, humans: Collection[int], file: PositionFile | None
    ) -> None:
        self._typed: Position | None = None
        self.warnings: tuple[str, ...] = ()
        if file:
            setup, self._typed, self.warnings = seated(setup, file)
        self.warnings += tuple(map(str, flaws(setup.layout)))
        self.setup, self.game, self.humans = setup, game, frozenset(humans)
        self._labels = [
            HUMAN + player.label.removeprefix(player.name) if place in humans else player.label
            for place, player in enumerate(setup.players)
        ]
        self._opening = self._one_turn(start_at(setup, self._typed) if self._typed else None)

    def _one_turn(self, start: Start | None) -> _Step:
        return _step_of(self._paused, self._paused.step(self.game, start))

    def _play_on(self, game: state.GameState, action: int = state.NO_ACTION) -> _Step:
        """Until the game ends, or a human is to move."""
        match, start = self._match, new(START, game=game, action=action)
        try:
            return _step_of(match, interruptibly(lambda: match.step(self.game, start)))
        except KeyboardInterrupt:
            self._match = match.apart()
            match.stop()
            raise

    def _restore(self, saved: "SavedGame", players: LineUp | None) -> None:
        notes: tuple[str, ...]
        setup, notes = saved.setup()
        humans = {place for place, is_human in enumerate(saved.humans) if is_human}
        if players is not None:
            options, humans = _without_humans(players, None)
            setup, notes = _taken_over(setup, setup.with_options(options))
        file = None if saved.position is None else PositionFile("position", saved.position)
        self._deal(setup, saved.game, humans, file)
        self.warnings += notes
        deal = {colour: dealt.model_dump() for colour, dealt in saved.deal.items()}
        if _without_players(deal) != _without_players(self.deal):
            raise InputError("the deal is not the one that this board, rules and line-up give")
        if players is None:
            seating = self._opening.game["outcome"]["seating"]
            for seat, colour in enumerate(self.setup.layout.colours):
                self._labels[seating[seat]] = deal[colour]["player"]
        self._follow(saved.turns)

    def _follow(self, turns: Sequence["SavedTurn"]) -> None:
        """Play saved turns as they were, without asking the computer players again."""
        now, steps, logs = self._opening, [], [self._opening.log]
        for number, turn in enumerate(turns, 1):
            seat = now.game["position"]["to_move"]
            action = self._read((turn.card, turn.to), now)
            if action not in now.actions:
                played = quoted((turn.card, turn.to))
                raise InputError(f"turn {number}: {played} is not a legal action")
            if self._is_human_to_move(now):
                steps.append(replace(now, log=np.concatenate(logs)))
                logs = []
            start = new(START, game=now.game, action=now.actions[action])
            start["game"]["secrets"]["streams"][CHOICES + seat] = int(turn.stream, 16)
            now = self._one_turn(start)
            logs.append(now.log)
        if now.actions and not self._is_human_to_move(now):
            now = self._play_on(now.game)
            logs.append(now.log)
        self._steps = (*steps, replace(now, log=np.concatenate(logs)))
        for number, (turn, replayed) in enumerate(zip(turns, self.turns, strict=False), 1):
            if turn.model_dump(exclude={"stream"}) != replayed:
                raise InputError(f"turn {number} is not what the rules and the seed give")

    def _is_human_to_move(self, now: _Step) -> bool:
        return now.game["outcome"]["seating"][now.game["position"]["to_move"]] in self.humans

    def _read(self, action: Any, now: _Step) -> Action | None:
        try:
            card, to = action
            if isinstance(card, str):
                card = self.setup.rules.cards.index(values.plain(card))
            if to is None:
                to = now.game["position"]["totem"][now.game["position"]["to_move"]]
            elif isinstance(to, str):
                to = parse_square("to", to)
            return Action(operator.index(card), operator.index(to))
        except (TypeError, ValueError):
            return None


def _without_humans(
    players: LineUp, settings: Mapping[str, object] | None
) -> tuple[dict[str, Any], set[int]]:
    """These two options with the default player for each human, and the humans' places."""
    humans: set[int] = set()

    def stand_in(place: int, entry: object) -> object:
        humans.discard(place)
        if isinstance(entry, str) and _HUMAN_ENTRY.match(entry):
            humans.add(place)
            return _HUMAN_ENTRY.sub(DEFAULT_PLAYER, entry, count=1)
        return entry

    if not isinstance(settings, Mapping | None):
        raise InputError(f"settings must be a dict, not {quoted(settings)}")
    changes = values.flattened(settings or {})
    listed = values.items("players", changes.pop("players", players))
    entries = [stand_in(place, entry) for place, entry in enumerate(listed)]
    for place in range(MAX_PLAYERS):
        if (key := f"player{place + 1}") in changes:
            changes[key] = stand_in(place, changes[key])
    return {"players": entries, "settings": changes}, humans


def _taken_over(saved: Setup, asked: Setup) -> tuple[Setup, tuple[str, ...]]:
    """Each place keeps its limit of hits, on which the turns already played depend."""
    players, notes = list(asked.players), []
    for place, (before, player) in enumerate(zip(saved.players, asked.players, strict=False)):
        players[place] = player.without("hit_limit")
        if before.options["hit_limit"] is not None:
            players[place] = players[place].with_option("hit_limit", before.options["hit_limit"])
        is_overruled = players[place].handicap(saved.rules) != player.handicap(saved.rules)
        if is_overruled and player.options["hit_limit"] is not None:
            notes.append(
                f"Player {place + 1} keeps the saved game's limit of hits, so "
                f"hit_limit={player.options['hit_limit']} is not used."
            )
    return asked.with_players(players), tuple(notes)


def _without_players(deal: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {colour: dealt | {"player": None} for colour, dealt in deal.items()}


def seated(setup: Setup, file: PositionFile) -> tuple[Setup, Position, tuple[str, ...]]:
    """A set-up that can play a typed position, that position, and what had to be changed."""
    if len(setup.players) != len(file.colours):
        raise InputError(
            f"the position has {', '.join(file.colours)}, so it needs {len(file.colours)} "
            f"players, not {len(setup.players)}"
        )
    notes: list[str] = []
    if setup.first != "random":
        notes.append(f"The position says who moves, so first={setup.first} is not used.")
    if setup.rules.colours and list(setup.rules.colours) != file.colours:
        colours = values.as_text(setup.rules.colours)
        notes.append(f"The position says which colours play, so colours={colours} is not used.")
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
    match = _paused_match(setup)
    return list(match.actions(match.step(0, start_at(setup, position)).workspace))


def _paused_match(setup: Setup) -> Match:
    def compiled() -> Match:
        take_up.load()
        return Match(setup, Draws(), humans=range(len(setup.players)))

    return interruptibly(compiled)


def _step_of(match: Match, played: Played) -> _Step:
    actions = {} if len(played.outcomes) else match.actions(played.workspace)
    return _Step(played.workspace["game"], played.log.copy(), actions)

"""A game at the screen. It is its design, its number and its humans' actions, dealt anew each time.

What the page is sent is listed here field by field, and no hand is among it but the mover's own.
"""

from collections.abc import Iterator, Sequence

from totem_sim.errors import InputError
from totem_sim.game.layout import is_head_due
from totem_sim.lab.design import Blueprint, Json, Sketch, Text, help_of
from totem_sim.lab.runs import Run
from totem_sim.lab.state import Dealt, GameInProgress
from totem_sim.output import teller
from totem_sim.output.web.data import cards_data
from totem_sim.questions.advise import advise
from totem_sim.questions.replay.record import Replay, reviewed
from totem_sim.questions.replay.viewer import turn_arrows, viewer_data
from totem_sim.runner.game import Game
from totem_sim.runner.transcript import Scene
from totem_sim.study.measures.rollouts import NamedAction
from totem_sim.study.sampler import Sampler

MAX_ACTIONS = 1000
_HINTS = 3
_DONE_BY_THE_PAGE = ("setup", "cards")  # parts of the rules


class Playing(Dealt):
    at_screen: Text | None = None  # where several people play: the colour who has asked to look

    def game(self, run: Run) -> Game:
        _check_playable(self.humans, self.actions)
        places = [place for place, is_human in enumerate(self.humans) if is_human]
        if self.record:
            game = Game.from_dict(self.record)
        else:
            game = Game.of(self.design.table(len(self.humans)), self.number, places)
        run.preparing = False
        made = _people_actions(game)
        while made != self.actions[: len(made)]:
            made.pop()
            game.undo()
        for action in self.actions[len(made) :]:
            run.check()
            game.push(action)
        return game

    def may_look(self, game: Game) -> bool:
        return not game.over and (len(game.humans) == 1 or self.at_screen == game.to_move)


def opened(game: Game, name: str | None = None) -> Json:
    """A saved game as a project holds it, and notes on it."""
    humans = [place in game.humans for place in range(len(game.setup.players))]
    actions = _people_actions(game)
    _check_playable(humans, actions)
    design = Blueprint(board=Sketch.of(game.setup.board)).seating(game.setup).checked()
    held = GameInProgress(
        design=design,
        dealt_from=design,
        humans=humans,
        number=game.game,
        actions=actions,
        record=game.to_dict(),
        saved_as=name,
    )
    return {"game": held.model_dump(), "notes": game.warnings}


def table(asked: Playing, run: Run) -> Iterator[Json]:
    """What everybody at the table knows, and the mover's hand if the mover is at the screen."""
    game = asked.game(run)
    record, setup, position = Replay.of(game), game.setup, game.position
    scenes = [_public(scene, setup.rules.has_hits) for scene in record.scenes()]
    people, seats = asked.design.people, []
    for colour, seat in zip(setup.layout.colours, position.seats, strict=True):
        pieces, is_young = setup.handicaps[seat.player].pieces, setup.handicaps[seat.player].young
        left = len(seat.heads + seat.feet)
        piece = "a piece" if is_young else "a head" if is_head_due(pieces, left) else "a foot"
        seats.append(
            {
                "colour": colour,
                "player": setup.players[seat.player].name,
                "person": dict(enumerate(people)).get(seat.player),
                "handicap": help_of(setup.players[seat.player]),
                "is_human": seat.player in game.humans,
                "pieces": pieces,
                "needs": piece if left else "the centre",
            }
        )
    rules, mover = teller.how_to_play(setup, people), None
    if asked.may_look(game):
        mover = {
            "hand": [setup.rules.cards[c] for c in position.seats[position.to_move].hand or ()],
            "actions": [NamedAction.of(setup, position, action) for action in game.legal_actions()],
            "is_stuck": game.stuck,
        }
    yield {
        "cards": cards_data(setup.rules),
        "rules": [part for name, part in rules.items() if name not in _DONE_BY_THE_PAGE],
        "seats": seats,
        "scenes": scenes,
        "turns": [
            {
                "colour": turn.colour,
                "card": turn.move.card,
                "text": turn.told(with_draw=False),
                "moves": turn_arrows(setup, turn),
            }
            for turn in record.played_turns
        ],
        "to_move": game.to_move,
        "winner": game.winner,
        "tied": game.tied,
        "rotates": setup.rules.turn_order == "rotating",
        "mover": mover,
    }


def hint(asked: Playing, run: Run) -> Iterator[Json]:
    game = asked.game(run)
    if not asked.may_look(game):
        raise InputError("a hint is only for the player to move")
    advice = advise.ask(Sampler(pool=run), game)
    if advice.doubt:
        yield {"said": advice.answer, "choices": []}
        return
    choices = [{"card": c.card, "to": c.to, "text": c.hint} for c in advice.actions[:_HINTS]]
    close = ["The best move is too close to call."] if advice.too_close else []
    yield {"said": " ".join([*close, *advice.warnings]), "choices": choices}


def review(asked: Playing, run: Run) -> Iterator[Json]:
    game = asked.game(run)
    if not game.over:
        raise InputError("a review shows every hand, so it must wait for the end of the game")
    replay = reviewed(Sampler(pool=run), game)
    yield {"warnings": replay.warnings, "viewer": viewer_data({"This game": replay})}


def _check_playable(humans: Sequence[bool], actions: Sequence[object]) -> None:
    if not any(humans) or len(humans) == 1:
        raise InputError(
            "a game here needs a person and a rival; `totem-sim replay` shows the others"
        )
    if len(actions) > MAX_ACTIONS:
        raise InputError(f"a game here takes at most {MAX_ACTIONS:,} moves by people")


def _people_actions(game: Game) -> list[tuple[str, str | None]]:
    seats = zip(game.setup.layout.colours, game.position.seats, strict=True)
    people = {colour for colour, seat in seats if seat.player in game.humans}
    return [(turn["card"], turn["to"]) for turn in game.turns if turn["colour"] in people]


def _public(scene: Scene, has_hits: bool) -> Json:
    safe = scene.safe if has_hits else []
    totems = [
        {
            "colour": colour,
            "square": square,
            "height": scene.heights[colour],
            "safe": colour in safe,
        }
        for colour, square in scene.totems.items()
    ]
    return {
        "totems": totems,
        "loose": scene.loose,
        "arrived": scene.arrived,
        "skipped": scene.skipped,
        "round": scene.round,
        "to_move": scene.to_move,
    }

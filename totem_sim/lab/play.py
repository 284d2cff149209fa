"""A game at the screen. It is its design, its number and its humans' actions, dealt anew each time.

What the page is sent is listed here field by field, and no hand is among it but the mover's own.
"""

from collections.abc import Iterator

from totem_sim.analysis.advise import run_advice
from totem_sim.analysis.replay import Replay, run_review
from totem_sim.errors import InputError
from totem_sim.game.layout import is_head_due
from totem_sim.lab.design import Json, Text, handicap_words
from totem_sim.lab.runs import Run
from totem_sim.lab.state import Dealt
from totem_sim.measures.rollouts import Move
from totem_sim.present.web.data import cards_data, move_data
from totem_sim.present.web.viewer import viewer_data
from totem_sim.runner.game import Game
from totem_sim.runner.transcript import Scene
from totem_sim.wording import numbers as wording
from totem_sim.wording.names import game_words, rules_words

MAX_ACTIONS = 1000
_HINTS = 3


class Playing(Dealt):
    at_screen: Text | None = None  # where several people play: the colour who has asked to look

    def game(self, run: Run) -> Game:
        if not any(self.humans):
            raise InputError("a game here needs a person; `totem-sim replay` shows the others")
        if len(self.actions) > MAX_ACTIONS:
            raise InputError(f"a game here takes at most {MAX_ACTIONS:,} moves by people")
        places = [place for place, is_human in enumerate(self.humans) if is_human]
        game = Game.of(self.design.table(len(self.humans)), self.number, places)
        run.preparing = False
        for action in self.actions:
            run.check()
            game.push(action)
        return game

    def may_look(self, game: Game) -> bool:
        return not game.over and (sum(self.humans) == 1 or self.at_screen == game.to_move)


def table(asked: Playing, run: Run) -> Iterator[Json]:
    """What everybody at the table knows, and the mover's hand if the mover is at the screen."""
    game = asked.game(run)
    record, setup, position = Replay.of(game), game.setup, game.position
    scenes = [_public(scene) for scene in record.scenes()]
    seats = []
    for colour, seat in zip(setup.layout.colours, position.seats, strict=True):
        pieces, _, is_young = setup.handicaps[seat.player]
        left = len(seat.heads + seat.feet)
        piece = "a piece" if is_young else "a head" if is_head_due(pieces, left) else "a foot"
        seats.append(
            {
                "colour": colour,
                "player": setup.players[seat.player].name,
                "handicap": handicap_words(setup.players[seat.player]),
                "is_human": asked.humans[seat.player],
                "pieces": pieces,
                "needs": piece if left else "the centre",
            }
        )
    mover = None
    if asked.may_look(game):
        mover = {
            "hand": [setup.rules.cards[c] for c in position.seats[position.to_move].hand or ()],
            "actions": [Move.of(setup, position, action) for action in game.legal_actions()],
            "is_stuck": game.stuck,
        }
    yield {
        "cards": cards_data(setup.rules),
        "goal": f"{game_words(setup)} {rules_words(setup)}",
        "seats": seats,
        "scenes": scenes,
        "turns": list(_turns(record, scenes)),
        "to_move": game.to_move,
        "winner": game.winner,
        "tied": game.tied,
        "mover": mover,
    }


def hint(asked: Playing, run: Run) -> Iterator[Json]:
    game = asked.game(run)
    if not asked.may_look(game):
        raise InputError("a hint is only for the player to move")
    advice = run_advice(run, game.setup, game.position)
    choices = [
        {"card": choice.card, "to": choice.to, "wins": wording.percent(choice.win)}
        for choice in advice.actions[:_HINTS]
        if not advice.doubt
    ]
    yield {"said": [advice.answer, *advice.warnings], "choices": choices}


def review(asked: Playing, run: Run) -> Iterator[Json]:
    game = asked.game(run)
    if not game.over:
        raise InputError("a review shows every hand, so it must wait for the end of the game")
    reviewed = run_review(run, game)
    yield {
        "ending": reviewed.ending,
        "warnings": reviewed.warnings,
        "viewer": viewer_data({"This game": reviewed}),
    }


def _public(scene: Scene) -> Json:
    totems = [
        {"colour": colour, "square": square, "height": scene.heights[colour]}
        for colour, square in scene.totems.items()
    ]
    return {
        "totems": totems,
        "loose": scene.loose,
        "arrived": scene.arrived,
        "missed": scene.missed,
    }


def _turns(record: Replay, scenes: list[Json]) -> Iterator[Json]:
    """Without the card that each turn drew."""
    board, rules = record.setup.board, record.setup.rules
    for turn, before in zip(record.turns, scenes, strict=False):
        colour, card, to = str(turn["colour"]), str(turn["card"]), turn["to"]
        totems = {totem["colour"]: totem["square"] for totem in before["totems"]}
        occupied = {*totems.values(), *before["loose"]}
        yield {
            "colour": colour,
            "card": card,
            "to": to,
            "collects": before["loose"][to][1] if to in before["loose"] else None,
            "move": move_data(board, rules, card, totems[colour], to, occupied) if to else None,
        }

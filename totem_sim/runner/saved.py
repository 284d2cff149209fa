"""A saved game's file. Reading it runs no code."""

import json
from dataclasses import replace
from typing import Annotated, Any

import pydantic

from totem_sim.errors import InputError
from totem_sim.files import StrPath, read_text
from totem_sim.players.registry import Player
from totem_sim.players.support.roster import DEFAULT_PLAYER
from totem_sim.runner.config import Config
from totem_sim.runner.setup import MAX_GAMES, Setup

FORMAT = 1
MAX_BYTES = 100 << 20  # the longest game that the settings allow takes less
_KIND = "totem-sim game"


class SavedDeal(pydantic.BaseModel):
    player: str
    totem: str
    heads: list[str]
    feet: list[str]
    hand: list[str]


class SavedTurn(pydantic.BaseModel):
    colour: str
    card: str
    to: str | None
    drew: str | None
    effect: dict[str, str | None] | None
    # Where the mover's random numbers had got to, so that a computer plays on as it would have.
    stream: Annotated[str, pydantic.Field(pattern="^[0-9a-f]{16}$")]


class SavedGame(pydantic.BaseModel):
    kind: str = _KIND
    format: pydantic.PositiveInt = FORMAT
    config: Config
    humans: list[bool]  # for each player
    game: int = pydantic.Field(ge=0, lt=MAX_GAMES)
    position: str | None  # the position file that it began from, in place of a deal
    deal: dict[str, SavedDeal]
    turns: list[SavedTurn]

    def to_dict(self) -> dict[str, Any]:
        content = self.model_dump()
        content["config"]["seed"] = str(self.config.seed)  # JavaScript would round a large number
        return content

    def setup(self) -> tuple[Setup, tuple[str, ...]]:
        """With the default player in the place of each of the user's own, and notes on those."""
        setup, players, notes = self.config.setup(), [], []
        if not len(self.humans) == len(self.config.players) == len(setup.players):
            raise InputError("players, player_versions and humans must be lists of one length")
        for player in setup.players:
            players.append(Player(DEFAULT_PLAYER if player.is_own else player.name, player.given))
            if player.is_own:
                notes.append(
                    f"A saved game runs no code, so {DEFAULT_PLAYER} plays on for {player.name}."
                )
        return replace(setup, line_up=tuple(players)), tuple(notes)


def read_json(path: StrPath) -> object:
    text = read_text(path, "game", MAX_BYTES)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not a saved game, which is JSON: {error}") from None


def saved_game(content: object) -> SavedGame:
    if not isinstance(content, dict) or content.get("kind") != _KIND:
        raise InputError(f'not a saved game, which has "kind": "{_KIND}"')
    if isinstance(content.get("format"), int) and content["format"] > FORMAT:
        raise InputError(
            f"this saved game has the newer format {content['format']}, and this totem-sim reads "
            f"format {FORMAT}: upgrade totem-sim"
        )
    try:
        return SavedGame.model_validate(content)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None

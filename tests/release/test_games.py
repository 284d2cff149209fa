"""Released set-ups keep their seeded games. Never record these signatures again."""

import json

import pytest

from tests.release.games import FIRST, SECOND, SETUPS, signature

RELEASED = json.loads((FIRST / "games.json").read_text())
RELEASED |= json.loads((SECOND / "games.json").read_text())


@pytest.mark.parametrize("setup", SETUPS)
def test_every_player_plays_its_released_games(setup):
    assert {player: signature(player, setup) for player in RELEASED[setup]} == RELEASED[setup]

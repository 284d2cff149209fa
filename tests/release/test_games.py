"""Released set-ups keep their seeded games. Never record these signatures again."""

import json

import pytest

from tests.release.games import FIRST, SECOND, SETUPS, THIRD, signature

RELEASED = {}
for release in (FIRST, SECOND, THIRD):
    RELEASED |= json.loads((release / "games.json").read_text())


@pytest.mark.parametrize("setup", SETUPS)
def test_every_player_plays_its_released_games(setup):
    assert {player: signature(player, setup) for player in RELEASED[setup]} == RELEASED[setup]

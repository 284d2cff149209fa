import numpy as np

import totem_sim
from tests.helpers import GREEDY


def test_flow_knows_a_good_card_from_a_bad_one_and_finds_the_notable_games():
    options = {"players": GREEDY, "settings": {"max_rounds": 40}}
    found = totem_sim.flow(games=20_000, **options)
    cards = {card["card"]: card for card in found.cards}
    assert cards["pass"]["opening_worth"].high < 0 < cards["straight_any"]["opening_worth"].low
    games = {name: totem_sim.replay(game, **options) for name, game in found.notable_games.items()}
    lengths = np.flatnonzero(found.stories.tally.lengths)
    assert [len(games[name].turns) for name in ("shortest", "longest")] == [lengths[0], lengths[-1]]
    assert games["unfinished"].winner is None


def test_interaction_is_measured_only_where_a_card_has_an_effect():
    plain, skipping = (totem_sim.flow(games=300, settings=s) for s in ({}, {"effect.pass": "skip"}))
    assert "interaction" not in plain.measures
    assert skipping.measures["interaction"].low > skipping.measures["blocked"].high + 0.1

import pytest

import totem_sim
from totem_sim.questions import recommend as advising
from totem_sim.study.sampler import Sampler

SHORT = {"players": "greedy", "settings": {"pieces": 4}}


def recommended(games=12_000, counts=(2, 3, 4), **options):
    with Sampler(SHORT | options, games) as sampler:
        return advising.recommend(sampler, counts)


def test_the_advice_is_one_file_that_plays_at_every_count_as_it_was_confirmed(tmp_path):
    result = recommended()
    (tmp_path / "advised.toml").write_text(result.rules_toml())
    assert [cure.players for cure in result.cures if cure.settings] == [2, 3, 4]
    for cure in result.cures:
        options = {"players": ["greedy"] * cure.players, "games": 12_000, "seed": 2}
        again = totem_sim.simulate(rules=tmp_path / "advised.toml", **options)
        assert again.tally.wins("colour") == cure.after.tally.wins("colour")
        assert cure.after.value("order_gap").high < cure.before.value("order_gap").low
        assert cure.is_for_this_board == bool({"colours", "first"} & cure.settings.keys())
    document = result.to_dict()
    own = {entry["players"]: entry["settings"] for entry in document["by_count"]}
    for cure in result.cures:
        assert document["settings"] | own.get(cure.players, {}) == cure.settings
    assert len(result.answer.split()) <= 60


def test_what_stays_unfair_on_a_lopsided_board_is_said():
    result = recommended(3000, [4], board="random:1:lopsided")
    assert result.left_unfair == [4] and "design" in result.answer
    assert not result.settings and result.cures[0].words == "no house rule mends it"


def test_a_game_with_no_unfair_seat_gets_no_advice_and_no_fresh_games():
    result = recommended(counts=[4], settings={"pieces": 4, "turn_order": "rotating"}, games=12_000)
    assert not result.settings and not result.confirmation
    assert result.cures[0].verdict != "unfair"


def test_advice_that_backfires_on_fresh_games_is_withdrawn(monkeypatch):
    monkeypatch.setattr(advising, "_cheapest_cure", lambda race, _: _start_with_red(race))
    result = recommended(3000, [2], settings={"pieces": 4, "turn_order": "rotating"})
    assert not result.settings


def _start_with_red(race):
    race.measure([race.enter({})], 3000)
    return {"turn_order": "fixed", "first": "red"}


@pytest.mark.parametrize(
    ("options", "kind"),
    [({"games": 100}, "too few games"), ({"settings": {"max_rounds": 15}}, "games do not finish")],
)
def test_thin_games_give_no_advice(options, kind):
    result = recommended(counts=[2], **{"games": 1000} | options)
    assert result.doubt.kind == kind and not result.settings

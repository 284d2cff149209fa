import re

import pytest

from totem_sim import Estimate
from totem_sim.findings.evidence import Caveat, Finding
from totem_sim.game.cards import EFFECTS
from totem_sim.game.repairs import all_jumping
from totem_sim.game.rules import SETTINGS, Rules
from totem_sim.output.numbers import bare, percent, whole_percent
from totem_sim.output.rules_words import changes_words, game_words
from totem_sim.runner.setup import Setup
from totem_sim.stats.rates import wilson
from totem_sim.wording import evidence, sentence
from totem_sim.wording.seats import chairs


def test_every_finding_and_caveat_has_words():
    kinds = Finding.__subclasses__()
    assert len(kinds) > 30
    assert [kind for kind in kinds if sentence.dispatch(kind) is sentence.dispatch(object)] == []
    assert evidence._CAVEATS.keys() == set(Caveat)


@pytest.mark.parametrize(
    ("estimate", "shown"),
    [((53.66, 53.4, 53.9), "53.7"), ((53.66, 53, 54.3), "54"), ((3.2, 1, 5), "3"), ((), "n/a")],
)
def test_digits_match_the_precision(estimate, shown):
    assert bare(Estimate(*estimate)) == shown


@pytest.mark.parametrize("games", [300, 3000, 10**5, 10**9])
def test_a_rate_never_reads_0_or_100_unless_it_is(games):
    def shown(wins):
        return float(percent(wilson(wins, games)).partition("%")[0])

    assert shown(0) == 0 < shown(1) < shown(games - 1) < 100 == shown(games)


def test_colours_are_named_by_the_empty_chair():
    assert chairs(["red", "green", "yellow"]) == {
        "yellow": "whoever follows the empty chair",
        "red": "whoever faces the empty chair",
        "green": "whoever plays before the empty chair",
    }
    assert chairs(["red", "blue"]) == {}


def test_every_choice_of_every_setting_has_words():
    for key, setting in SETTINGS.items():
        if re.fullmatch(r"[a-z-]+(, [a-z-]+)+", setting.allowed) and "." not in key:
            for value in setting.allowed.split(", "):
                words = changes_words({key: value})
                assert words != f"{key.replace('_', ' ')} {value}" and not set(words) & set("=_")
    changes = all_jumping(Rules()) | {"card.camel": "ell:3x1:jump", "player2.pieces": 6}
    assert changes_words(changes) == (
        'a new card "camel" going 3 by 1 in an L in a jump, a totem of 6 pieces for player 2 and '
        "totems that jump over anything"
    )


def test_effects_and_the_start_are_told_in_a_designers_terms():
    for effect in EFFECTS:
        assert '"L"' in changes_words({"effect.ell": effect})
    assert changes_words({"effect.ell": "Bump"}) == 'the card "L" sending a rival back to its start'
    changes = {"effect.ell": "again", "effect.pass": "again", "turn_order": "rotating"}
    words = game_words(Setup().changed(changes | {"effect.straight1": "skip", "deck.straight1": 0}))
    assert 'The card "L" or "pass" gives its player another turn.' in words
    assert "the start passes to the left" in words and "miss a turn" not in words
    assert "start" not in game_words(Setup())


@pytest.mark.parametrize(("wins", "shown"), [(0, "<1"), (1, "<1"), (999, ">99"), (1000, ">99")])
def test_a_whole_percentage_is_not_rounded_onto_the_ends(wins, shown):
    assert whole_percent(wilson(wins, 1000)) == shown


def test_only_a_certainty_is_0_or_100():
    assert [whole_percent(Estimate(rate, rate, rate)) for rate in (0, 1)] == ["0", "100"]

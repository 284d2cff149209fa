"""The teller has words for every rule, in every language, and says each once."""

import re

import pytest

from totem_sim.game.rules import SETTINGS, Rules, all_jumping
from totem_sim.output import teller
from totem_sim.output.teller.language import LANGUAGES, entries
from totem_sim.players.support.roster import ANY_PLAYER, BUILT_IN
from totem_sim.runner.setup import Setup

COUNTS = (2, 3, 4)
HITTING = Setup().changed({"effect.diagonal1": "bump"})  # under which every setting matters
# Other values for the keys that do not list theirs.
SAMPLES = {
    "colours": ["red,green"],
    "hand_size": [1, 5],
    "max_rounds": [1, 40],
    "extra_cards": ["0,1", "0,1,2,3"],
    "pieces": [2, 5],
    "hit_limit": [0, 1, 2],
    "card": ["straight:2-3:jump+ell:3x1"],
    "deck": [0, 1, 9],
    "heads": ["c1,c2,c3"],
    "feet": ["c1,c2,c3"],
    "young": [True],
    "spite": [True],
}


def one_key_changes():
    for key, setting in SETTINGS.items():
        for value in SAMPLES.get(key.partition(".")[0]) or setting.allowed.split(", "):
            if setting.read(key, value) != HITTING.rules.value(key):
                yield key, value
    for option in ANY_PLAYER:
        if option != "mistakes":  # which is skill, and no rule
            yield from ((f"player2.{option}", value) for value in SAMPLES[option])
    yield from [("seats", "fixed"), ("first", "blue"), ("first", "player2")]


def text_of(setup, **options):
    parts = teller.how_to_play(setup, **options).values()
    return "\n".join(line for part in parts for line in part.lines)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_setting_that_changes_play_has_a_sentence_and_a_phrase(language):
    options = {"language": language, "counts": COUNTS}
    told = {text_of(HITTING, **options): "no change"}
    for key, value in one_key_changes():
        setup = HITTING.edited({key: value})
        rules = text_of(setup, **options)
        assert rules not in told or key == "extra_cards", (key, value, told[rules])
        told[rules] = key, value
        there, back = (
            teller.differences(*pair, **options) for pair in [(setup, HITTING), (HITTING, setup)]
        )
        assert len(there) == len(back) == 1 and there != back, (key, value)
        phrase = teller.changes_words({key: value}, HITTING.rules, language=language)
        assert phrase.lower() == there[0].lower()
        assert not re.search(r"[=_{}@]|\b(true|false|None)\b", " ".join([rules, *there, *back]))
    assert len(told) > 100


def test_the_languages_have_the_same_entries_with_the_same_blanks():
    def blanks(table, prefix=""):
        for key, entry in table.items():
            if isinstance(entry, dict) and "other" not in entry:
                yield from blanks(entry, f"{prefix}{key}.")
            else:  # cases by number are each language's own affair
                text = entry["other"] if isinstance(entry, dict) else entry
                yield prefix + key, bool(text), frozenset(re.findall(r"{(\w+)}", text))

    assert set(blanks(entries("en"))) == set(blanks(entries("fr")))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_option_of_a_simulated_player_has_a_phrase(language):
    options = {key: option for s in BUILT_IN.values() for key, option in s.options.items()}
    for key, option in options.items():
        assert "{" not in teller.changes_words({key: option.default}, language=language)


def test_what_many_cards_do_alike_is_said_once():
    edition = Setup().changed({"rules": "edition"})
    for text in (text_of(edition), teller.rules_words(edition), teller.game_words(edition)):
        assert len(re.findall(r"\bhome\b", text)) == 1 and "any move" in text.lower()
    two = teller.changes_words({"effect.ell": "Bump", "effect.straight1": "bump"})
    assert '"L" and "straight 1"' in two and two.count("home") == 1
    assert "card" not in teller.changes_words(all_jumping(Rules()))


def test_only_the_design_at_hand_is_told():
    standard = text_of(Setup())
    assert not re.search(r"\b(hit|safe|jump|hole|extra)\b", standard)
    assert teller.differences(Setup(), counts=COUNTS) == []
    idle = {"hit_limit": 1, "effect.ell": "skip", "deck.ell": 0, "deck.pass": 0}
    assert not re.search(r'safe|miss|"pass"|\bL\b', text_of(Setup().changed(idle)))


def test_no_line_says_that_a_jump_is_blocked_or_that_a_pass_may_lose_its_effect():
    family, standard = (teller.how_to_play(Setup().changed(c)) for c in ({"rules": "family"}, {}))
    for parts, jumps in ((family, True), (standard, False)):
        (blocking,) = (line for line in parts["moving"].lines if "not pass over" in line)
        assert ("jump" in blocking) == jumps
    assert len(family["effects"].lines) == 1


def test_rules_for_one_count_name_it():
    setup = Setup().edited({"pieces": 6, "pieces@4": 4, "first@3": "green", "hand_size": 4})
    assert teller.differences(setup, counts=COUNTS) == [
        "A hand of 4 cards",
        "With 2 or 3 players, a totem of 6 pieces",
        "With 3 players, the first turn for green",
        "With 4 players, a totem of 4 pieces",
    ]
    assert teller.differences(setup) == ["A hand of 4 cards", "A totem of 6 pieces"]
    assert "With 3 players, green starts." in text_of(setup, counts=COUNTS)
    assert teller.changes_words({"pieces@4": 6}) == "a totem of 6 pieces when 4 play"


def test_people_go_by_their_names_which_stay_text():
    names = ["Ann", "{value} : Zoé"]
    setup = Setup().changed({"players": "planner,child:pieces=5:mistakes=0.1", "first": "player1"})
    assert teller.differences(setup, names=names) == [
        "The first turn for Ann",
        "A totem of 5 pieces for {value} : Zoé",
    ]
    assert "{value} : Zoé joue avec 3 pieds et 2 têtes" in text_of(
        setup, names=names, language="fr"
    )
    changes = teller.differences(setup, Setup(), names)
    assert "10% of turns played at random for {value} : Zoé" in changes
    assert teller.help_words([("first", "player1"), ("player1.young", True)]) == (
        "the first turn and the young rule"
    )


def test_a_card_that_leaves_the_deck_is_a_difference():
    queen = Setup().changed({"card.queen": "straight:any+diagonal:any"})
    assert teller.differences(Setup(), queen) == ['No "queen" card']


def test_french_has_its_own_spaces():
    text = text_of(Setup().changed({"rules": "edition"}), language="fr", counts=COUNTS)
    assert "«\N{NO-BREAK SPACE}passe\N{NO-BREAK SPACE}»" in text
    assert not re.search(r"[^\N{NO-BREAK SPACE}][:;?!»]|['\"]", text)

"""What a report plays and says, apart from its pages."""

import json
import re
import shlex
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st

import totem_sim
from tests.helpers import GREEDY
from totem_sim import cli
from totem_sim.game.rules import SETTINGS, Rules
from totem_sim.present.words import all_jumping, changes_words
from totem_sim.report.parts import plain
from totem_sim.report.sections import fairness, sections
from totem_sim.report.study import Study, as_flag, command
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate

LINES = [
    "colours = []",
    "extra_cards = []",
    "extra_cards = [0, 1]",
    'heads.red = ["e1", "h2", "f3"]',
    'first = "player2"',
    "player1.young = true",
    "deck.pass = 0",
    "[deck]",
]
KEYS = {"extra_cards": [1, 0], "colours": "green,red", "player2.young": True, "seats": "fixed"}


@settings(max_examples=25)
@example("a=b.toml", ["colours = []"], [])
@given(
    st.sampled_from(["r.toml", "a=b.toml", "it's mine.toml", "-x.toml"]),
    st.lists(st.sampled_from(LINES), min_size=1, max_size=3, unique_by=lambda line: line[:4]),
    st.lists(st.sampled_from(sorted(KEYS)), unique=True),
)
def test_a_printed_command_gives_its_numbers_without_the_variants_file(
    tmp_path_factory, name, lines, keys
):
    file = tmp_path_factory.mktemp("rules") / name
    file.write_text("\n".join(sorted(lines, reverse=True)))
    options = {"players": GREEDY, "settings": {key: KEYS[key] for key in keys}, "games": 20}
    try:
        found = totem_sim.compare(str(file), **options)
    except totem_sim.InputError:
        return  # red is not in play
    printed = command("compare", found.setup, "--games", "20", "--variant", as_flag(str(file)))
    file.unlink()
    again = CliRunner().invoke(cli.commands, [*shlex.split(printed)[1:], "--json"])
    assert again.exit_code == 0, printed
    (variant,) = json.loads(again.stdout)["variants"]
    assert variant | {"name": str(file)} == found.nested()["variants"][0], printed


def studied(games, variants=(), **changes):
    with Pool() as pool:
        study = Study(pool, Setup().changed({"players": GREEDY} | changes), games, variants)
    return study, {part.key: part for part in sections(study)}


def test_a_report_finds_nothing_in_too_few_games():
    _, parts = studied(1, ["hand_size=2"])
    said = " ".join(text for p in parts.values() for text in (p.headline, *p.paragraphs))
    assert not re.search(r"\b(nan|None(?! is)|unknown)\b|no clear difference", said)
    answers = [answer for part in parts.values() for answer in part.answers]
    assert {answer.verdict for answer in answers} == {"No answer"} and len(answers) == 8


def test_a_handicap_file_is_judged_as_a_table_and_hides_no_seat(tmp_path, run):
    file = tmp_path / "help.toml"
    file.write_text('first = "player1"\npieces = 4\nplayer1.pieces = 2\ncard.hop = "ell:3x1:jump"')
    changes = {"rules": file, "players": "child,child,child", "board": "random:7", "max_rounds": 14}
    study, parts = studied(200, ["player1.mistakes=0"], **changes)
    assert parts["table"].answers[0].verdict == "No: player 1 is ahead"
    assert study.setup.labels == ["child"] * 3 and study.setup.first == "random"
    assert "do not finish" in parts["length"].headline
    for name in ("table", "repairs", "young"):
        assert "--board random:7" in study.commands[name]
        found = json.loads(run(*shlex.split(study.commands[name])[1:], "--json")[1])
        del found["run"]
        assert found == study.results[name].nested()


def seat_answers(*repairs, **settings):
    """The seats' answers alone, from enough games for a verdict."""
    options = {"games": 30_000, "settings": settings}
    study = SimpleNamespace(
        setup=Setup(),
        seats=[totem_sim.seats(players=["greedy"] * n, margin=1.5, **options) for n in (2, 3)],
        repairs=totem_sim.compare(repairs, players=GREEDY, **options) if repairs else None,
        changes={repair: dict([repair.split("=")]) for repair in repairs},
        left_out={},
        commands_of=lambda *_: [],
    )
    return fairness.seats(study).answers


def test_the_first_answer_is_a_verdict_with_its_cure_and_its_cost():
    order, colour = seat_answers("extra_cards=0,1,2,3", "equal_turns=true", hand_size=5)
    assert (order.verdict, colour.verdict) == (
        "Yes: starting is an advantage",
        "Yes, with three players",
    )
    assert order.advice.action == "Play the last round out."
    assert re.match(r"lots decide \d+% of games", order.advice.cost)
    assert colour.advice.effect == "No house rule tried here clearly helps."
    assert seat_answers(equal_turns=True)[0].verdict == "No: turn order is fair"


@pytest.mark.parametrize(
    ("estimate", "shown"),
    [((53.66, 53.4, 53.9), "53.7"), ((53.66, 53, 54.3), "54"), ((3.2, 1, 5), "3"), ((), "–")],
)
def test_digits_match_the_precision(estimate, shown):
    assert plain(Estimate(*estimate)) == shown


def test_every_choice_of_every_setting_has_words():
    for key, setting in SETTINGS.items():
        if re.fullmatch(r"[a-z-]+(, [a-z-]+)+", setting.allowed):
            for value in setting.allowed.split(", "):
                words = changes_words({key: value})
                assert words != f"{key.replace('_', ' ')} {value}" and not set(words) & set("=_")
    changes = all_jumping(Rules()) | {"card.camel": "ell:3x1:jump", "player2.pieces": 6}
    assert changes_words(changes) == (
        "a new card “camel” going 3 by 1 in an L in a jump, a totem of 6 pieces for player 2 and "
        "totems that jump over anything"
    )

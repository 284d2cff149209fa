"""What a report plays and says, apart from its pages."""

import json
import re
import shlex

import pytest
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st

import totem_sim
from tests.helpers import GREEDY
from totem_sim import cli
from totem_sim.report.sections import sections
from totem_sim.report.study import Study, as_flag, command
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup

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


@pytest.mark.parametrize(("games", "rounds"), [(1, 1000), (60, 22)])
def test_a_report_finds_nothing_in_too_few_games(games, rounds):
    setup = Setup().changed({"players": GREEDY, "max_rounds": rounds})
    with Pool() as pool:
        parts = sections(Study(pool, setup, games, ["hand_size=2"]))
    said = " ".join(text for part in parts for text in (part.headline, *part.paragraphs))
    assert not re.search(r"\b(nan|None(?! is)|unknown)\b|about\s+minutes", said)
    for part in parts:
        if part.key in ("placement", "luck", "flow", "robustness"):
            assert re.search("too few games|no game finished", part.paragraphs[0], re.I), part.key
    assert games > 1 or "no clear difference" not in said

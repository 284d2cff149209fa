"""What a report plays and says, apart from its pages."""

import json
import re
import shlex

import pytest

from tests.helpers import GREEDY
from totem_sim.analysis.recommend import recommend
from totem_sim.findings.advice import Consequences, NothingAdvised
from totem_sim.findings.evidence import TooFewGames, Unfinished
from totem_sim.game.board import load_board
from totem_sim.report.runs import Runs
from totem_sim.report.sections import sections
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup


def studied(games, variants=(), **changes):
    with Pool() as pool:
        runs = Runs(pool, Setup().changed({"players": GREEDY} | changes), games, variants)
    return runs, {part.key: part for part in sections(runs)}


def repeated(run, runs, name):
    document = json.loads(run(*shlex.split(runs.commands[name])[1:], "--json")[1])
    del document["run"]
    return document


def advised(counts, games, evens_placement=False, **changes):
    tables = {n: Setup().changed({"players": ["greedy"] * n} | changes) for n in counts}
    with Pool() as pool:
        return recommend(pool, tables, games, {}, evens_placement)


def test_a_report_finds_nothing_in_too_few_games():
    _, parts = studied(1, ["hand_size=2"])
    text = " ".join(text for p in parts.values() for text in (p.headline, *p.paragraphs))
    assert not re.search(r"\b(nan|None(?! is)|unknown)\b|no clear difference", text)
    verdicts = [answer.verdict for part in parts.values() for answer in part.answers]
    assert set(verdicts) == {"Too few games to say"} and len(verdicts) == 9


def test_a_handicap_file_is_judged_as_a_table_and_hides_no_seat(tmp_path, run):
    file = tmp_path / "help.toml"
    file.write_text('first = "player1"\npieces = 4\nplayer1.pieces = 2\ncard.hop = "ell:3x1:jump"')
    runs, parts = studied(200, rules=file, players="child,greedy,greedy", board="random:7")
    assert next(iter(parts)) == "table"
    assert parts["table"].answers[0].verdict == "No: child:pieces=2 is ahead"
    assert runs.setup.labels == ["greedy"] * 3 and runs.setup.first == "random"
    for name in ("table", "young"):
        assert "--board random:7" in runs.commands[name]
        assert repeated(run, runs, name) == runs.results[name].nested()


def test_the_folder_holds_each_variants_files_and_its_starter_applies(tmp_path, run, monkeypatch):
    (tmp_path / "board.toml").write_text(load_board("small").to_toml().replace("small", "mine"))
    (tmp_path / "it's mine.toml").write_text("extra_cards = []\ndeck.pass = 0")
    variants = [{"board": tmp_path / "board.toml"}, tmp_path / "it's mine.toml"]
    settings = {"players": ["greedy"] * 3, "first": "green", "extra_cards": [1, 0], "pieces": 4}
    runs, parts = studied(60, variants, max_rounds=12, **settings)
    assert next(iter(parts)) == "finishing"
    assert [(len(s.setup.players), s.setup.first) for s in runs.seats] == [
        (3, "green"), (2, "random"), (4, "green"),
    ]  # fmt: skip
    for name, text in runs.files.items():
        (tmp_path / name).write_bytes(text)
    for name in ("board.toml", "it's mine.toml"):
        (tmp_path / name).unlink()
    monkeypatch.chdir(tmp_path)
    assert repeated(run, runs, "compare-1") == runs.results["compare-1"].nested()


def test_the_cheapest_cure_is_advised_and_confirmed_with_its_costs():
    advice = advised([3, 2], 40_000)
    assert advice.by_count[3] == {"colours": ["red", "green", "blue"], "first": "green"}
    assert advice.by_count[2] == {"colours": ["red", "green"], "first": "green"}
    assert advice.to_dict()["settings"] == {}
    assert [entry["players"] for entry in advice.to_dict()["by_count"]] == [2, 3]
    assert all(comparison.setup.seed == 2 for comparison in advice.comparisons.values())
    assert {"placement_gap", "blocked"} <= set(advice.comparisons[3].keys)
    three, two, consequences = advice.findings
    assert three.after.high < three.before.low and two.after.value < 1
    assert isinstance(consequences, Consequences) and consequences.mended
    assert [count for count, _ in consequences.placement_left] == [3, 2]


@pytest.mark.parametrize(
    ("games", "changes", "why"),
    [
        (300, {"colours": "red,blue"}, TooFewGames),
        (300, {"max_rounds": 25}, Unfinished),
        (30_000, {"colours": "red,blue", "equal_turns": True}, NothingAdvised),
    ],
)
def test_it_is_said_why_nothing_is_advised(games, changes, why):
    advice = advised([2], games, **changes)
    assert [type(finding) for finding in advice.findings] == [why]
    assert advice.to_dict() == {"settings": {}, "by_count": []}


def test_no_advice_makes_the_seats_worse_on_a_lopsided_board():
    advice = advised([4], 20_000, evens_placement=True, board="random:3:lopsided")
    assert advice.findings == [NothingAdvised(is_needed=True)] and len(advice.tried) == 5

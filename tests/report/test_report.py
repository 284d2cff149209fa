"""A written report: its files, and its numbers."""

import errno
import json
import os
import re
import shlex
import shutil
import zipfile
from xml.etree import ElementTree

import pandas as pd
import pytest

import totem_sim
from tests.helpers import GREEDY, ROOT, snapshot
from tests.report.conftest import NAME
from totem_sim.report.folder import replace_report
from totem_sim.report.write import report_page
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.study import defaults


def comparable(run):
    """Without the rules for other counts, which a command has no need of."""
    return json.loads(json.dumps(run), object_hook=lambda keys: keys | {"for_players": None})


def numbers_of(folder):
    return json.loads((folder / "report.json").read_text(encoding="utf-8"))


@pytest.fixture
def repeated(run, monkeypatch):
    def repeated(folder, name):
        monkeypatch.chdir(folder)
        command = numbers_of(folder)["commands"][name]
        assert command in (folder / "report.md").read_text(encoding="utf-8")
        found = json.loads(run(*shlex.split(command)[1:], "--json")[1])
        del found["run"]
        return comparable(found), comparable(numbers_of(folder)["results"][name])

    return repeated


def test_runs_that_measure_one_quantity_agree_exactly(report):
    results = numbers_of(report)["results"]
    young = results["young"]["by_count"][0]
    scored = {
        entry["measure"]: entry["estimate"]["value"]
        for entry in results["compare-1"]["scorecard"]
        if (entry["variant"], entry["players"]) == ("baseline", 2)
    }
    turns = results["seats-2"]["turns"]["value"]
    assert scored["turns"] == turns == young["turns"]["standard"]["value"]
    gap = results["placement"]["best_minus_worst"]["value"]
    assert young["placement_gap"]["standard"]["value"] == pytest.approx(gap)


def test_a_counts_own_rule_is_played_and_a_handicap_only_at_its_table(report):
    configs = {name: run.get("config") for name, run in numbers_of(report)["results"].items()}
    assert [configs[f"seats-{n}"]["settings"]["pieces"] for n in (2, 3, 4)] == [8, 8, 5]
    assert configs["table"]["players"] == ["greedy", "greedy:young=true"]
    assert configs["seats-2"]["players"] == GREEDY


def test_a_boards_name_stays_text(report):
    assert set(pd.read_csv(report / "seats-2.csv").played_on) == {f"'{NAME}"}
    text = (report / "report.md").read_text(encoding="utf-8")
    assert "\\<script\\>alert(1)\\</script\\> \\$x^\\$ \\[b\\]" in text


def test_the_folder_has_just_the_figures_that_the_markdown_shows(report):
    shown = re.findall(r"]\((\S+\.svg)\)", (report / "report.md").read_text(encoding="utf-8"))
    assert shown and sorted(shown) == sorted(path.name for path in report.glob("*.svg"))
    assert all(ElementTree.parse(report / name).findall(".//{*}line") for name in shown)


@pytest.mark.parametrize(
    "name", ["table", "seats-4", "tournament", "luck-beside", "bullies", "compare-2"]
)
def test_a_command_gives_its_numbers_exactly(report, repeated, name):
    numbers = numbers_of(report)
    assert numbers["commands"].keys() == numbers["results"].keys()
    again, reported = repeated(report, name)
    assert again == reported


@pytest.mark.parametrize("name", ["advice", "advice-costs"])
def test_compare_repeats_the_figures_of_the_advice(report, repeated, name):
    def figures(run):
        return [(e["variant"], e["players"], e["measure"], e["estimate"]) for e in run["scorecard"]]

    again, reported = map(figures, repeated(report, name))
    assert again == reported


def test_one_rules_file_holds_the_whole_advice(report):
    advice, board = numbers_of(report)["recommendation"], report / "board.toml"
    own = {entry["players"]: entry["settings"] for entry in advice["by_count"]}
    assert own
    for count in defaults.COUNTS:
        table = Setup().changed({"board": board, "players": count})
        rules = {"pieces": 5 if count == 4 else 8, "effect.ell": "bump"}
        advised = table.changed(rules | advice["settings"] | own.get(count, {}))
        assert table.changed({"rules": report / "advised.toml"}).plays_like(advised)


def test_too_few_games_give_no_verdict_and_the_same_files_again(tmp_path, monkeypatch):
    monkeypatch.setitem(defaults.REPORT_GAMES, "default", 1)  # so that nothing is left out
    options = {"players": GREEDY, "settings": {"pieces": 3}, "variants": "hand_size=2"}
    answers = totem_sim.write_report(tmp_path / "a", **options)
    assert list(answers) == [
        "What should change?", "What do the variants change?", "Is any seat favoured?",
        "How much does placement decide?", "What does the young variant change?", "Skill or luck?",
        "How long is a game?", "How does one play well?", "Is it true on other boards?",
        "Is this the real board?",
    ]  # fmt: skip
    assert all("oo few games" in answer for answer in list(answers.values())[:-1])
    assert numbers_of(tmp_path / "a")["results"].keys() >= {"robustness", "handicap"}
    assert not re.search(
        r"\b(nan|None(?! is| clear))\b", (tmp_path / "a" / "report.md").read_text("utf-8")
    )
    totem_sim.write_report(tmp_path / "b", jobs=3, **options)
    assert snapshot(tmp_path / "a") == snapshot(tmp_path / "b")


def test_a_released_report_is_a_baseline_and_is_replaced_in_place(tmp_path, repeated):
    with zipfile.ZipFile(ROOT / "tests/fixtures/release-3/report.zip") as released:
        released.extractall(tmp_path)
    assert totem_sim.compare(stored=tmp_path, games=10).setup.board.name == "random:5"
    settings = {"first": "green", "pieces": 4, "max_rounds": 12}
    totem_sim.write_report(tmp_path, players=["greedy"] * 3, settings=settings, games=60)
    numbers = numbers_of(tmp_path)
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"report.json", *numbers["files"]}
    assert next(iter(numbers["answers"])) == "finishing"
    starters = [numbers["results"][f"seats-{n}"]["config"]["first"] for n in (2, 3, 4)]
    assert starters == ["random", "green", "green"]
    again, reported = repeated(tmp_path, "young")
    assert again == reported
    assert totem_sim.compare(stored=tmp_path, games=10).setup.first == "green"


def test_the_labs_report_says_when_it_played_fewer_games():
    setup = Setup().changed({"players": GREEDY, "pieces": 3})
    with Pool() as pool:
        pages = [report_page(pool, setup, 2, seen).decode() for seen in (2, 100_000)]
    assert ["scorecard had more, 100,000" in page for page in pages] == [False, True]


def test_a_failed_or_interrupted_report_leaves_the_previous_one_whole(
    report, options, tmp_path, monkeypatch
):
    folder, writes = shutil.copytree(report, tmp_path / "report"), []

    def interrupt(done, total):
        if total > 500:
            raise KeyboardInterrupt

    def filling(file):
        writes.append(file)
        if len(writes) > 5:
            raise OSError(errno.ENOSPC, "No space")

    with pytest.raises(KeyboardInterrupt):
        totem_sim.write_report(folder, **options | {"seed": 2, "progress": interrupt})
    monkeypatch.setattr(os, "fsync", filling)
    with pytest.raises(OSError, match="No space"):
        replace_report(folder, dict.fromkeys(snapshot(folder).keys() - {".lock"}, b"new"))
    assert snapshot(folder) == snapshot(report)


def test_a_folder_that_holds_something_else_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(totem_sim.InputError, match="something other than a report"):
        totem_sim.write_report(tmp_path)
    assert snapshot(tmp_path) == {"index.html": b"mine"}

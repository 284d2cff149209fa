"""A written report: its files, and its numbers."""

import errno
import json
import os
import shlex
import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest

import totem_sim
from tests.helpers import snapshot
from tests.report.conftest import NAME
from totem_sim.findings.designs import disagreements
from totem_sim.report.folder import replace_report


def test_runs_that_measure_one_quantity_agree_exactly(report):
    results = json.loads((report / "report.json").read_text())["results"]
    young = results["young"]["by_count"][0]
    scored = {
        entry["measure"]: entry["estimate"]["value"]
        for entry in results["compare-1"]["scorecard"]
        if (entry["variant"], entry["players"]) == ("baseline", 2)
    }
    turns = results["seats-2"]["turns"]["value"]
    assert scored["turns"] == turns == young["turns"]["standard"]["value"]
    first = results["seats-2"]["by_order"][0]["rate"]["value"]
    assert young["first_player"]["standard"]["value"] == pytest.approx(first)
    gap = results["placement"]["best_minus_worst"]["value"]
    assert young["placement_gap"]["standard"]["value"] == pytest.approx(gap)
    assert scored["placement_gap"] == pytest.approx(100 * gap)


def test_a_boards_name_stays_text(report):
    figure = ElementTree.parse(report / "luck.svg")
    assert NAME in " ".join(" ".join(figure.getroot().itertext()).split())
    assert set(pd.read_csv(report / "seats-2.csv").played_on) == {f"'{NAME}"}
    assert (
        "\\<script\\>alert(1)\\</script\\> \\$x^\\$ \\[b\\]" in (report / "report.md").read_text()
    )


def test_each_command_gives_its_numbers_exactly(report, run, monkeypatch):
    monkeypatch.chdir(report)
    numbers = json.loads((report / "report.json").read_text())
    assert numbers["commands"].keys() == numbers["results"].keys() > {"seats-3", "compare-2"}
    for name, command in numbers["commands"].items():
        assert command in (report / "report.md").read_text(encoding="utf-8")
        found = json.loads(run(*shlex.split(command)[1:], "--json")[1])
        del found["run"]
        assert found == numbers["results"][name], command


def test_the_same_seed_gives_the_same_files(report, options, tmp_path):
    totem_sim.write_report(tmp_path, jobs=3, **options)
    assert snapshot(tmp_path) == snapshot(report)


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


def test_it_is_said_when_two_levels_of_skill_disagree():
    variants = ["pass_card=forced", "young"]
    levels = [
        totem_sim.compare(variants, players=[p] * 2, games=10_000) for p in ("greedy", "expert")
    ]
    clashes = disagreements([level.card for level in levels], 2, ["turns"])
    assert [clash.name for clash in clashes] == ["pass_card=forced"]

"""A report's folder holds one whole report, old or new, whatever happens."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.helpers import ROOT
from totem_sim import InputError
from totem_sim.report import folder as folders
from totem_sim.report.folder import KIND, NUMBERS, claim, replace_report

MINE = {"notes.txt": b"mine", "drafts/a.csv": b"mine too"}


def report(name):
    files = dict.fromkeys(["index.html", "luck.csv", f"{name}.svg"], name.encode())
    return files | {NUMBERS: json.dumps({"kind": KIND, "files": sorted(files)}).encode()}


def held(folder):
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def folder(tmp_path):
    replace_report(tmp_path / "out", report("old"))
    (tmp_path / "out" / "drafts").mkdir()
    for name, content in MINE.items():
        (tmp_path / "out" / name).write_bytes(content)
    return tmp_path / "out"


@pytest.mark.parametrize("can_exchange", [True, False])
def test_a_shell_in_the_folder_sees_the_new_report(folder, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(folders, "_exchange", lambda *_: False)
    monkeypatch.chdir(folder)
    replace_report(Path(), report("new"))
    assert held(Path()) == held(folder) == report("new") | MINE
    assert list(folder.parent.iterdir()) == [folder]


def test_reports_at_once_leave_one_of_them(tmp_path):
    reports = [report(name) for name in "abcd"]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(replace_report, [tmp_path / "out"] * 4, reports))
    assert held(tmp_path / "out") in reports


KILLED = """
import os, sys
from tests.report.test_folder import *
import filelock
folder = Path(sys.argv[1])
for last in range(1, 1000):
    replace_report(folder, report("old"))
    if not os.fork():
        steps = iter(range(1, 1000))
        watched = ("open", "os.rename", "os.remove", "os.link", "os.mkdir", "os.rmdir")
        sys.addaudithook(lambda event, _: event in watched and next(steps) == last and os._exit(9))
        replace_report(folder, report("new"))
        os._exit(0)
    status = os.wait()[1]
    print([report("old") | MINE, report("new") | MINE].index(held(folder)))
    if not status:
        break
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux exchanges two folders")
def test_a_kill_at_any_step_leaves_a_whole_report(folder):
    found = subprocess.check_output([sys.executable, "-c", KILLED, folder], cwd=ROOT).split()
    assert found == sorted(found) and min(found.count(b"0"), found.count(b"1")) > 5
    assert list(folder.parent.iterdir()) == [folder]


def test_a_folder_in_the_place_of_a_file_is_refused_at_the_start(folder):
    (folder / "luck.csv").unlink()
    (folder / "luck.csv").mkdir()
    with pytest.raises(InputError, match=r"luck\.csv is a folder"):
        claim(folder)


def test_a_file_whose_name_the_new_report_needs_is_kept(folder, caplog):
    (folder / "new.svg").write_bytes(b"drawn by hand")
    replace_report(folder, report("new"))
    assert held(folder) == report("new") | MINE | {"new.kept.svg": b"drawn by hand"}
    assert "new.kept.svg" in caplog.text


def test_a_place_that_can_hold_no_folder_is_refused_at_the_start(folder):
    with pytest.raises(InputError, match=r"notes\.txt is not a writable folder"):
        claim(folder / "notes.txt" / "below")

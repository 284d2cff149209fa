"""A report's folder holds one whole report, old or new, whatever happens."""

import errno
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.helpers import ROOT
from totem_sim import InputError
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


def test_a_shell_in_the_folder_sees_the_new_report(folder, monkeypatch):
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
        watched = ("os.rename", "os.remove")
        sys.addaudithook(lambda event, _: event in watched and next(steps) == last and os._exit(9))
        replace_report(folder, report("new"))
        os._exit(0)
    status = os.wait()[1]
    pages = {content for name, content in held(folder).items() if name not in (NUMBERS, *MINE)}
    assert len(pages) <= 1, "old and new are mixed"
    replace_report(folder, report("new"))
    assert held(folder) == report("new") | MINE and not list(folder.glob(".*.draft"))
    if not status:
        break
print(last)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the kills are made by fork")
def test_the_next_report_mends_a_kill_at_any_step(folder):
    assert int(subprocess.check_output([sys.executable, "-c", KILLED, folder], cwd=ROOT)) > 10


@pytest.mark.parametrize("name", ["index.html", "luck.csv", "old.svg", "new.svg", NUMBERS])
def test_a_file_that_excel_holds_leaves_the_old_report_whole(folder, monkeypatch, name):
    replace = os.replace

    def on_windows(source, target):
        if name in (Path(source).name, Path(target).name):
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    (folder / "luck.csv").write_bytes(b"edited")
    before = held(folder)
    monkeypatch.setattr(os, "replace", on_windows)
    with pytest.raises(PermissionError, match=f"open in another program.*{name}"):
        replace_report(folder, report("new"))
    assert held(folder) == before and not list(folder.glob(".*.draft"))


def test_an_edited_file_is_kept_even_where_no_cache_knows_the_report(folder, monkeypatch, tmp_path):
    monkeypatch.setenv("TOTEM_SIM_CACHE", str(tmp_path / "another machine"))
    edits = {"index.kept.html": b"my notes", "old.kept.svg": b"my drawing"}
    for name, content in edits.items():
        (folder / name.replace(".kept", "")).write_bytes(content)
    replace_report(folder, report("new"))
    assert held(folder) == report("new") | MINE | edits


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

"""What other systems and libraries may do to files, signals and waits."""

import errno
import os
import signal
import tempfile
import threading
from concurrent.futures import Future
from types import SimpleNamespace

import pytest

import totem_sim
from tests.helpers import GREEDY, snapshot
from totem_sim.files import cache_folder, undisturbed, write_output
from totem_sim.runner.task import awaited


def test_a_file_managers_litter_does_not_make_a_folder_full(tmp_path):
    for name in (".DS_Store", "._.DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"):
        (tmp_path / name).touch()
    assert totem_sim.simulate(players=GREEDY, games=5, out=tmp_path).games == 5
    assert (tmp_path / "Thumbs.db").exists()


@pytest.mark.parametrize("fault", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_gets_a_warning(tmp_path, monkeypatch, caplog, fault):
    def refuse(*_):
        raise OSError(fault, os.strerror(fault))

    (tmp_path / ".lock").touch()  # as in a run that was copied there
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    assert totem_sim.simulate(players=GREEDY, games=5, out=tmp_path).games == 5
    assert "without locks" in caplog.text


def test_a_cache_that_refuses_files_is_asked_once_and_done_without(tmp_path, monkeypatch):
    asked = []

    def refuse(path, *_):
        asked.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setenv("TOTEM_SIM_CACHE", str(tmp_path))
    assert cache_folder("shelf") == tmp_path / "shelf" and not any(tmp_path.glob("*/*"))
    with monkeypatch.context() as windows:
        # There a folder looks writable whatever its access list says, and tempfile tries again.
        windows.setattr(os, "open", refuse)
        windows.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
        windows.setattr(tempfile, "TMP_MAX", 50)
        assert cache_folder("shelf") is None
    assert len(asked) == 1


@pytest.mark.parametrize("holds", ["rules", "board", "game", None])
def test_an_earlier_design_is_kept_where_another_output_is_replaced(tmp_path, holds):
    for content in (b"first", b"first", b"second"):
        write_output(tmp_path / "out.toml", content, holds)
    kept = {"out.kept.toml": b"first"} if holds in ("rules", "board") else {}
    assert snapshot(tmp_path) == {"out.toml": b"second", **kept}


def test_a_handler_that_python_did_not_set_is_left_alone(monkeypatch):
    before, getsignal = signal.getsignal(signal.SIGTERM), signal.getsignal
    monkeypatch.setattr(signal, "getsignal", lambda _: None)
    with undisturbed():
        assert getsignal(signal.SIGTERM) is before


def test_a_wait_is_timed_and_passes_on_the_works_own_timeout():
    waits = []

    class Watched(Future):
        def result(self, timeout=None):
            if not self.done():
                waits.append(timeout)
                if len(waits) == 2:
                    threading.Thread(target=self.set_exception, args=[TimeoutError("own")]).start()
            return super().result(timeout)

    with pytest.raises(TimeoutError, match="own"):
        awaited(Watched())
    assert len(waits) >= 2 and all(waits)

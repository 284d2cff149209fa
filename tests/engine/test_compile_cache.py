import json
import shutil

from tests.helpers import ROOT, finish, start
from totem_sim import cache


def test_an_edit_to_a_callee_in_another_file_is_never_missed(tmp_path):
    shutil.copytree(ROOT / "totem_sim", tmp_path / "totem_sim")

    def play():
        words = ("simulate", "--players", "greedy,greedy", "--games", 300, "--json")
        status, out, err = finish(
            start(*words, cwd=tmp_path, env={"TOTEM_SIM_CACHE": str(tmp_path / "c")})
        )
        assert status == 0, err
        return json.loads(out)["turns"]["value"], "Compiling" in err

    turns, announced = play()
    assert announced
    assert play() == (turns, False)
    streams = tmp_path / "totem_sim" / "engine" / "streams.py"
    streams.write_text(
        streams.read_text(encoding="utf-8").replace("unsigned(27)", "unsigned(26)"),
        encoding="utf-8",
    )
    assert play()[0] != turns


def test_an_edit_made_while_running_is_noticed(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "totem_sim" / "engine", tmp_path / "engine")
    monkeypatch.setattr(cache, "PACKAGE", tmp_path)
    assert cache.is_unedited("engine")
    (tmp_path / "engine" / "legal.py").write_text("")
    assert not cache.is_unedited("engine")

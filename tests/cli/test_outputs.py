"""Where outputs go, what they replace, and what they may hold."""

import csv
import io
import os
import shlex
import stat
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import totem_sim
from tests.helpers import GREEDY, finish, snapshot, start
from totem_sim import InputError
from totem_sim.files import stored_name
from totem_sim.game.board import load_board
from totem_sim.shell import command_line, windows_line

QUICK = ("--players", "greedy,greedy", "--games", "40")
HEADER = "by,name,wins"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("simulate --players greedy,greedy --games 40 --csv", "log.csv"),
        ("simulate --players greedy,greedy --games 40 --plot", "art.svg"),
        ("replay --players greedy,greedy --html", "page.html"),
        ("handicap --players child,greedy --games 40 --out", "rules.toml"),
        ("show board --out", "board.toml"),
    ],
)
def test_only_our_own_unedited_output_is_simply_replaced(run, caplog, words, name):
    path, kept = Path(name), Path(name).with_stem(f"{Path(name).stem}.kept")
    path.write_text("an evening's work")
    path.chmod(0o600)
    assert run(*words.split(), name)[0] == 0
    assert kept.read_text() == "an evening's work" and f"kept as {kept}" in caplog.text
    assert {stat.S_IMODE(file.stat().st_mode) for file in (path, kept)} == {0o600}

    first = path.read_bytes()
    assert run(*words.split(), name, *(["small"] if "show" in words else ["--seed", 2]))[0] == 0
    assert path.read_bytes() != first
    if path.suffix == ".toml":  # a design is kept even if it is ours
        earlier = kept.with_stem(f"{kept.stem}-2")
        assert earlier.read_bytes() == first
        earlier.unlink()
    assert snapshot(".").keys() == {name, kept.name}

    edited = path.read_bytes() + b"a remark"
    path.write_bytes(edited)
    run(*words.split(), name)
    assert kept.with_stem(f"{kept.stem}-2").read_bytes() == edited and path.read_bytes() == first


def test_python_refuses_to_save_over_a_file_that_the_run_read():
    Path("b.toml").write_text(load_board("small").to_toml())
    Path("b.svg").symlink_to("b.toml")
    result, before = totem_sim.simulate(players=GREEDY, games=5, board="b.toml"), snapshot(".")
    for save, name in ((totem_sim.save_csv, "b.toml"), (totem_sim.save_plot, "b.svg")):
        with pytest.raises(InputError, match="this run reads"):
            save(result, name)
    assert snapshot(".") == before


def test_a_stored_run_takes_only_files_that_pandas_skips():
    result = totem_sim.simulate(players=GREEDY, games=5, out="run")
    totem_sim.save_csv(result, "run/_summary.csv")
    for name in ("summary.csv", "_manifest.json"):
        with pytest.raises(InputError, match="stored run's folder"):
            totem_sim.save_csv(result, f"run/{name}")
    assert totem_sim.load("run").games == 5 and Path("run/_summary.csv").exists()


def test_an_output_goes_through_a_link(run):
    Path("link.csv").symlink_to("real.csv")
    run("simulate", *QUICK, "--csv", "link.csv")
    assert Path("real.csv").read_text().startswith(HEADER) and Path("link.csv").is_symlink()


def test_a_dash_is_standard_output_and_then_holds_nothing_else(run):
    status, out, err = run("simulate", *QUICK, "--csv", "-")
    assert status == 0 and not snapshot(".") and "reconstruction" in err
    assert out.startswith(HEADER) and len({len(row) for row in csv.reader(io.StringIO(out))}) == 1
    out = run("handicap", "--players", "child,greedy", "--games", 40, "--out", "-")[1]
    assert "player1." in out and not snapshot(".")


def test_standard_output_is_added_to_and_never_emptied():
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        assert finish(start("show", "board", "--out", "/dev/stdout", stdout=log))[0] == 0
    assert Path("log").read_text() == "earlier\n" + load_board("standard").to_toml()


@pytest.mark.parametrize(
    ("words", "status"),
    [("handicap --players child,greedy --games 40 --out r.toml --csv k.csv", 0), ("show nil", 2)],
)
def test_a_closed_pipe_costs_only_the_messages(words, status):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(*words.split(), stdout=writer, stderr=subprocess.STDOUT)
    os.close(writer)
    assert finish(process)[0] == status
    assert snapshot(".").keys() == (set() if status else {"r.toml", "k.csv"})


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no full disk to hand")
def test_an_answer_that_cannot_be_written_is_a_failure():
    with Path("/dev/full").open("w") as full:
        status, _, err = finish(start("show", "players", stdout=full))
    assert (status, err) == (1, "Error: No space left on device\n")


def test_a_tilde_is_the_home_folder_wherever_a_path_is_given(run, monkeypatch, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    run("show", "board", "--out=~/b.toml")
    run("show", "rules", "--out=~/r.toml")
    files = ("--board=~/b.toml", "--rules=~/r.toml")
    assert run("simulate", *QUICK, *files, "--out=~/run", "--csv=~/t.csv")[0] == 0
    totem_sim.simulate(out="~/run", resume=True, games=50)
    totem_sim.replay(stored="~/run")
    totem_sim.save_csv(totem_sim.load("~/run"), "~/u.csv")
    assert {path.name for path in home.glob("[!.]*")} == {
        "b.toml",
        "r.toml",
        "run",
        "t.csv",
        "u.csv",
    }
    assert list(tmp_path.iterdir()) == [home]


def test_a_stored_name_is_never_absolute(monkeypatch, tmp_path):
    assert stored_name("bots/mine.py") == stored_name(tmp_path / "bots/mine.py") == "bots/mine.py"
    assert stored_name("/elsewhere/ann/r.toml") == "r.toml"
    assert stored_name("a\x1b[2J\udcff.toml") == r"a\x1b[2J\udcff.toml"
    monkeypatch.setenv("HOME", str(tmp_path / "ann"))
    assert stored_name("~/secret/r.toml") == "r.toml"


def test_a_files_name_cannot_drive_the_terminal_or_spoil_a_figure(run):
    name = "a\x1b[2Jb.toml"
    assert "\x1b" not in run("simulate", "--rules", name)[2]
    Path(name).write_text("hand_size = 4")
    status, out, err = run("compare", *QUICK, "--variant", name, "--plot", "p.svg", "--csv", "t")
    assert status == 0 and "\x1b" not in out + err + Path("t").read_text()
    assert ElementTree.parse("p.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize("name", ["=1+1", "a;=1+1", 'a;"@b', "a; -1", "a,+1"])
def test_no_cell_is_a_formula_whatever_separates_cells(name):
    text = load_board("small").to_toml().replace('"small"', f"'{name}'")
    Path("b.toml").write_text(text)
    totem_sim.save_csv(totem_sim.simulate(players=GREEDY, games=5, board="b.toml"), "t.csv")
    for separator in ",;\t":
        rows = csv.reader(Path("t.csv").read_text().splitlines(), delimiter=separator)
        assert not [cell for row in rows for cell in row if cell.lstrip(' "')[:1] in set("=+-@")]


@given(st.lists(st.text(), min_size=1))
def test_a_posix_shell_reads_a_command_as_its_words(words):
    assert shlex.split(command_line(words)) == words


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["t", "--set", "card.ell=ell:3x1", r"C:\b.toml"], r"t --set card.ell=ell:3x1 C:\b.toml"),
        (["t", "a,b", "gap<=1", "@x", "it's", "a&b c"], 't "a,b" "gap<=1" "@x" "it\'s" "a&b c"'),
        (["t", "$(x)", 'a"&b', "", "c d\\"], 't "`$(x)" "a""&b" "" "c d\\\\"'),
        ([r"C:\Program Files\py.exe", "-m", "-a.b"], r'C:\Program" "Files\py.exe -m "-a.b"'),
    ],
)
def test_a_windows_command_suits_powershell_and_cmd(words, line):
    assert windows_line(words) == line


@pytest.mark.parametrize(
    "words",
    [
        "simulate --players {bot},greedy --out run",
        "replay --players {bot},greedy --html page.html",
        "young --players greedy,greedy --weaker {bot}",
        "sweep --players greedy,greedy --vary player1=greedy,{bot}",
        "handicap --players {bot},greedy --out help.toml",
        "advise {home}/position.toml --players greedy,greedy",
    ],
)
def test_no_output_holds_an_absolute_path(run, words, tmp_path_factory):
    home = tmp_path_factory.getbasetemp() / "ann"  # the same each time, to load the player once
    home.mkdir(exist_ok=True)
    (home / "board.toml").write_text(load_board("standard").to_toml())
    (home / "rules.toml").write_text("max_rounds = 3")
    (home / "bot.py").write_text("def play(view):\n    return view.actions[id(0) * 0]")
    (home / "position.toml").write_text(totem_sim.Game().position_toml())
    words += " --board {home}/board.toml --rules {home}/rules.toml --games 8 --json --csv t.csv"
    status, out, err = run(*words.format(home=home, bot=f"{home}/bot.py:play").split())
    assert status == 0, err
    stored = b"".join(path.read_bytes() for path in Path().rglob("*") if path.is_file())
    assert str(home).encode() not in stored + out.encode()

import io
import json
import re
import signal
import subprocess
import sys

import httpx
import pytest
from rich.console import Console

import totem_sim
from tests.helpers import GREEDY, ROOT, finish, start, wait_until
from totem_sim import cli
from totem_sim.game.board import load_board
from totem_sim.output.terminal import print_table

QUICK = ("--players", "greedy,greedy", "--games", "1k")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("simulate --players gready,greedy", "did you mean greedy"),
        ("simulate --players 5", "from 1 to 4"),
        ("simulate --players greedy,greedy,greedy,greedy,greedy", "1 to 4 players"),
        ("simulate --players child:mistakes=2", "from 0 to 1"),
        ("simulate --players child:mistakes=nan", "from 0 to 1"),
        ("simulate --players greedy:yung=true", "did you mean young"),
        ("simulate --players mine.py:f", "mine.py: No such file"),
        ("simulate --board standrd", "did you mean standard"),
        ("simulate --board none.toml", "none.toml: No such file"),
        ("simulate --rules yung", "did you mean young"),
        ("simulate --set hand_sise=3", "did you mean hand_size"),
        ("simulate --set hand_size", "expected KEY=VALUE"),
        ("simulate --set deck.ell=61", "from 0 to 60"),
        ("simulate --set colours=red", "one colour for each player"),
        ("simulate --set colours=red,red", "twice"),
        ("simulate --set heads.red=e1,f3", "three squares"),
        ("simulate --set heads.red=e1,f3,e5", "e5 is a centre square"),
        ("simulate --set heads.red=e1,f3,k1", "k1 is not on the board"),
        ("simulate --set heads.red=e1,f3,i9", "i9 is blue's first head"),
        ("simulate --set heads.red=e1,f3,h2 --set feet.blue=e1,c3,d3", "already used by heads.red"),
        ("simulate --set heads.blue=e1,f3,h2", "leave red 3 free marked squares for 6"),
        ("simulate --set placement=mirrored --set feet.red=c3,d3,e3", "fixed pieces"),
        (
            "simulate --players 4 --set hand_size=8 --set extra_cards=3,3,3,3 --set deck.ell=0",
            "44 are dealt",
        ),
        ("simulate --first green", "colours in play are red, blue"),
        ("simulate --first player3", "the line-up has 2"),
        ("simulate --games 0", "from 1 to 1,000,000,000,000"),
        ("simulate --games 1e99", "from 1 to 1,000,000,000,000"),
        ("simulate --games 1.5", "whole number"),
        ("simulate --games 5 --precision 1", "not both"),
        ("simulate --seed -1", "seed must be"),
        ("simulate --seed 18446744073709551616", "seed must be"),
        ("simulate --jobs 100000", "from 1 to 512"),
        ("simulate --resume", "needs --out"),
        ("simulate --from nowhere", "no such folder"),
        ("simulate --from nowhere --seed 2", "--seed cannot go with it"),
        ("simulate --csv nowhere/t.csv", "no folder nowhere"),
        ("simulate --plot p.bmp", "must end in"),
        ("simulate --csv p.png --plot p.png", "two different outputs"),
        ("simulate --csv - --json", "only one output"),
        ("simulate --out -", "needs a folder"),
        ("show settings", "No such command"),
        ("replay --step --json", "--step is for the terminal"),
        ("simulate --gmes 5", "--games"),
        ("replay --game -1", "game must be"),
        ("compare", "needs a --variant"),
        ("compare --variant player3.young=true", "variant 'player3.young=true': player3"),
        ("tune --vary hand_size=2,3 --goal fair", "a goal is written"),
        ("report --out r --effort quik", "did you mean quick"),
        ("show board tiny", "choose from standard"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(run, words, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, err = run(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("games", "number"), [("1_000", 1000), ("1e3", 1000), ("1.5K", 1500), (".002M", 2000)]
)
def test_game_counts_as_people_write_them(run, games, number):
    assert json.loads(run("simulate", *QUICK, "--games", games, "--json")[1])["games"] == number


def test_json_has_nine_digits_and_all_that_varies_is_in_run(run):
    first, second = (json.loads(run("simulate", *QUICK, "--json")[1]) for _ in range(2))
    assert first.pop("run").keys() == second.pop("run").keys() == {"seconds", "jobs"}
    assert first == second and first["turns"]["sd"] == float(f"{first['turns']['sd']:.9g}")


def test_the_files_that_show_prints_change_nothing(run, tmp_path):
    for what in ("board", "rules"):
        assert run("show", what, "--out", tmp_path / f"{what}.toml")[:2] == (0, "")
        assert run("show", what, "--toml")[1] == (tmp_path / f"{what}.toml").read_text()
    found = totem_sim.simulate(
        players=GREEDY, games=99, board=tmp_path / "board.toml", rules=tmp_path / "rules.toml"
    )
    assert found.nested() == totem_sim.simulate(players=GREEDY, games=99).nested()


def test_show_and_replay_draw_for_people(run):
    assert "red     a1     b2" in run("show", "board")[1]
    assert "hand_size=3" in run("show", "rules")[1] and "mistakes=0.25" in run("show", "players")[1]
    out = run("replay", "--players", "greedy,greedy")[1]
    assert out.count("\nTurn ") == len(totem_sim.replay(players=GREEDY).turns)
    assert "reaches the centre" in out and "reconstruction" in out


def test_a_missing_extra_gives_the_command_that_installs_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = run("simulate", "--cluster", "local")
    assert status == 2 and 'pip install ".[' in err


def test_every_command_takes_h_for_help(run):
    for words in (*([name] for name in cli.commands.commands), ["show", "board"], []):
        assert run(*words, "-h") == run(*words, "--help") and run(*words, "-h")[0] == 0


def test_importing_and_help_load_no_heavy_library():
    code = (
        "import sys, totem_sim.cli; totem_sim.cli.run(['simulate', '--help']); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "click" in loaded and not loaded & {"numba", "numpy", "pandas", "matplotlib", "rich"}


def test_output_is_clean_without_unicode(tmp_path):
    board = tmp_path / "board.toml"
    board.write_text(
        load_board("standard").to_toml().replace('"standard"', '"café [red]"'), encoding="utf-8"
    )
    status, out, _ = finish(
        start("simulate", *QUICK, "--board", board, env={"PYTHONIOENCODING": "ascii"})
    )
    assert status == 0 and "caf? [red]" in out and out.count("?") == 1 and "\x1b" not in out


def test_the_lab_serves_every_file_of_its_page_until_it_is_stopped(tmp_path):
    static, shared = ROOT / "totem_sim/lab/static", ROOT / "totem_sim/output/web"
    pages = {path.relative_to(static).as_posix(): path for path in static.rglob("*.*")}
    pages |= {f"web/{path.name}": path for path in shared.glob("*.*s")}
    assert {"index.html", "web/board.js"} <= pages.keys()
    lab = start("lab", "--no-browser", "--port", 0, "--project", tmp_path / "project")
    try:
        address = re.search(r"http://\S+/", lab.stdout.readline())[0]
        with httpx.Client(base_url=address, trust_env=False) as browser:
            for page, path in pages.items():
                assert browser.get(page).content == path.read_bytes(), page
    finally:
        lab.terminate()
    assert finish(lab)[0] == 130


def test_ctrl_c_prints_what_was_measured_as_partial(tmp_path):
    player = tmp_path / "slow.py"
    player.write_text(
        "import itertools, pathlib, time\nturns = itertools.count()\n"
        "def hang(view):\n    if next(turns) == 500:\n"
        f"        pathlib.Path({str(tmp_path / 'hung')!r}).touch()\n        time.sleep(1000)\n"
        "    return view.actions[0]"
    )
    process = start("simulate", "--players", f"{player}:hang,greedy", "--jobs", 1, "--json")
    try:
        wait_until((tmp_path / "hung").exists, process)
    finally:
        process.send_signal(signal.SIGINT)
    status, out, err = finish(process)
    assert status == 130 and "Traceback" not in err
    assert re.search(r"game \d+, turn \d+: .*slow.py:hang, playing \w+, had not yet answered", err)
    assert json.loads(out)["partial"] and json.loads(out)["games"] > 0


@pytest.mark.parametrize("width", [40, 60, 80])
def test_a_narrow_terminal_never_cuts_a_figure_or_a_word(width):
    console = Console(width=width, file=io.StringIO())
    (table, *_) = totem_sim.young(players=GREEDY, games=50).shown()
    print_table(console, table)
    printed = console.file.getvalue()
    assert all(word in printed for row in table.rows for word in row[0].split())
    assert all(cell[cell.find("(") :] in printed for row in table.rows for cell in row[1:])
    assert max(map(len, printed.splitlines())) <= width

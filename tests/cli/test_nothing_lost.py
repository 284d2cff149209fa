"""No output replaces an input, and no option is dropped without a word."""

import json
import shutil
from pathlib import Path

import click
import pytest

import totem_sim
from totem_sim import cli
from totem_sim.files import read_text, write_output
from totem_sim.game.board import load_board
from totem_sim.runner.pool import Pool

QUICK = ("--players", "greedy,greedy", "--games", "20")


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("b.toml").write_text("# typed in\n" + load_board("small").to_toml())
    Path("r.toml").write_text("hand_size = 4\nmax_rounds = 50")
    Path("s.toml").write_text("hand_size = 2")
    Path("p.py").write_text("import aid\ndef play(view): return view.actions[0]")
    Path("aid.py").write_text("")
    Path("soft.png").symlink_to("b.toml")
    Path("hard.csv").hardlink_to("b.toml")
    Path("old").mkdir()
    listed = ["board.toml", "luck.csv"]
    Path("old/report.json").write_text(json.dumps({"kind": "totem-sim report", "files": listed}))
    for name in listed:
        shutil.copy("r.toml", Path("old", name))
    totem_sim.simulate(players="greedy,greedy", games=5, out="run")


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "words",
    [
        "simulate --board b.toml --csv b.toml",
        "simulate --board b.toml --csv run/../b.toml",
        "simulate --board b.toml --plot soft.png",
        "simulate --board soft.png --csv b.toml",
        "simulate --board b.toml --csv hard.csv",
        "simulate --set board=b.toml --csv b.toml",
        "simulate --rules r.toml --rules young --csv r.toml",
        "simulate --players p.py:play,greedy --csv p.py",
        "simulate --set player2=p.py:play --csv aid.py",
        "compare --variant r.toml --csv r.toml",
        "compare --variant board=b.toml --csv b.toml",
        "sweep --vary board=small,b.toml --csv b.toml",
        "par --board b.toml --csv b.toml",
        "replay --board b.toml --html b.toml",
        "replay --from run --html run/_manifest.json",
        "simulate --from run --csv run/summary.csv",
        "simulate --csv run/summary.csv",
        "simulate --out run/inner",
        "report --out run/balance",
        "show board --out run/board.toml",
        "simulate --out run --resume --csv run/part-0000000000005.parquet",
        "simulate --out new --csv new",
        "tune --board b.toml --vary hand_size=2,3 --out b.toml",
        "tune --rules r.toml --vary marks --out-board r.toml",
        "report --out old --rules old/board.toml",
        "report --out old --variant old/luck.csv",
    ],
)
def test_an_output_that_is_an_input_is_refused_before_playing(inputs, run, monkeypatch, words):
    before = everything()
    monkeypatch.setattr(Pool, "ready", lambda *_: pytest.fail("it played"))
    status, out, err = run(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and "cannot be written" in err
    assert everything() == before


def test_a_rules_file_that_a_log_names_is_never_replaced(inputs, run):
    Path("helped.csv").write_text('players,turns,winner,rules_file\n"Ann, Bo",40,Ann,r.toml\n')
    before = everything()
    status, _, err = run("handicap", "--even", "--log", "helped.csv", "--out", "r.toml")
    assert status == 2 and "r.toml cannot be written" in err and everything() == before


def test_rules_may_replace_rules_and_a_board_a_board(inputs, run):
    files = ["--rules", "r.toml", "--out", "r.toml", "--board", "b.toml", "--out-board", "b.toml"]
    status, _, err = run("tune", *QUICK, "--vary", "hand_size=2,3", *files)
    assert status == 0, err
    assert "typed in" not in Path("b.toml").read_text()
    assert "typed in" in Path("b.kept.toml").read_text()
    assert Path("r.kept.toml").read_text() == "hand_size = 4\nmax_rounds = 50"


@pytest.fixture
def added(monkeypatch):
    return lambda command: monkeypatch.setitem(cli.commands.commands, "new", command)


def test_a_command_that_claims_no_output_still_spares_its_input(inputs, run, added):
    added(click.command()(lambda: write_output("hard.csv", read_text(Path("b.toml")).encode())))
    assert run("new")[0] == 2


def test_an_early_end_of_a_file_is_no_interruption(run, added):
    added(click.command()(lambda: __import__("pickle").loads(b"")))
    status, _, err = run("new")
    assert (status, err.count("\n")) == (1, 1) and "ended too soon" in err


@pytest.mark.parametrize(
    "words",
    [
        "--rules young --rules r.toml --rules s.toml",
        "--set rules=young --set rules=r.toml --set RULES=s.toml",
        "--rules young --rules r.toml --set rules=s.toml",
    ],
)
def test_rules_apply_in_order(inputs, run, caplog, words):
    found = json.loads(run("simulate", *QUICK, *words.split(), "--json")[1])["config"]["settings"]
    assert (found["alternate"], found["max_rounds"], found["hand_size"]) == (False, 50, 2)
    assert "Note" not in caplog.text


@pytest.mark.parametrize(
    ("words", "note"),
    [
        ("--seed 1 --seed=2", "--seed is given more than once"),
        ("--set hand_size=2 --set Hand_Size=4", "--set hand_size is given more than once"),
        ("--set player1=child:mistakes=0:mistakes=1", "child:mistakes is given more than once"),
        ("--board small --set board=large", "--set board overrides --board"),
    ],
)
def test_an_option_that_loses_to_another_is_noted(run, caplog, words, note):
    assert run("simulate", *QUICK, *words.split())[0] == 0
    assert caplog.text.count(note) == caplog.text.count("Note:") == 1


def test_every_command_notes_every_repeated_option(run, caplog):
    for name, command in cli.commands.commands.items():
        for option in command.params:
            if isinstance(option, click.Option) and option.expose_value and not option.is_flag:
                caplog.clear()
                run(name, *[option.opts[0], "1"] * 2, "--help")
                assert (f"{option.opts[0]} is given" in caplog.text) != option.multiple

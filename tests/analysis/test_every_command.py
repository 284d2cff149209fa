"""What holds for every command that plays games and answers. New ones are found here too."""

import copy
import json
import pickle
import re
import threading
from itertools import pairwise

import pytest

import totem_sim
from totem_sim import cli
from totem_sim.cli import progress
from totem_sim.runner.progress import Meter

COMMANDS = sorted(
    name
    for name, command in cli.commands.commands.items()
    if {"games", "csv"} <= {option.name for option in command.params} and name != "check"
)
# What a command cannot do without.
NEEDS = {
    "advise": "--turn 1 --set pieces=6",
    "replay": "--review",
    "calibrate": "log.csv",
    "compare": "--variant young --measure turns,ties,skill,placement_gap,comeback,order_gap",
    "sweep": "--vary hand_size=2,3 --measure placement_gap --measure comeback",
    "tune": "--vary hand_size=2,3",
    "design": "--trials 1 --goal turns<=99",
}
NONSENSE = re.compile(r"\b(nan|inf|None|unknown)\b|\(\s*to\b|\bto\s*\)|about\s+minutes")
FEW = re.compile(r"Too few games to say: it would take about ([\d,]+)\.")


@pytest.fixture
def answer(run, tmp_path, monkeypatch):
    """A command's text, which must make sense, and its JSON."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text("players,turns,winner\n2,58,1\n2,66,2\n")

    def answer(name, *words):
        words = (name, "--players", "greedy,child", *NEEDS.get(name, "").split(), *words)
        draws = any(option.name == "plot" for option in cli.commands.commands[name].params)
        status, out, err = run(*words, "--csv", "t.csv", *(["--plot", "p.svg"] if draws else []))
        assert status == 0, err
        assert not NONSENSE.search(out.replace("None is", "")) and "reconstruction" in out
        assert max(map(len, out.splitlines())) <= 100
        document = json.loads(run(*words, "--json")[1])
        assert " ".join(out.split()).startswith(document["answer"])
        return document["answer"]

    return answer


@pytest.mark.parametrize("name", COMMANDS)
def test_nothing_is_found_where_no_game_finishes(name, answer):
    said = answer(name, "--games", 40, "--set", "max_rounds=1")
    assert re.fullmatch(r"No game finished\. [^.%]*\.", said)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_tiny_run_says_how_many_games_it_would_take_and_so_many_do(name, answer):
    found = FEW.fullmatch(answer(name, "--games", 1))
    assert found and not FEW.fullmatch(answer(name, "--games", found[1].replace(",", "")))


@pytest.mark.parametrize("name", COMMANDS)
def test_few_finished_games_are_too_few_however_many_were_played(name, answer):
    said = answer(name, "--games", 150, "--set", "max_rounds=18")
    assert "too few games" in said.lower()


ANALYSES = {
    "simulate": {},
    "seats": {},
    "luck": {},
    "compare": {"variants": "young", "for_players": "2,3"},
    "young": {},
    "sweep": {"vary": "hand_size=2,3", "measure": "skill"},
    "robustness": {},
    "tune": {"vary": "hand_size=2,3"},
    "design": {"trials": 3, "for_players": 2},
}


@pytest.mark.parametrize("name", ANALYSES)
def test_the_share_done_is_of_the_whole_and_ctrl_c_keeps_what_there_is(name):
    shares, limit = [], 2

    def note(done, total):
        shares.append(meter.share)
        if meter.share > limit:
            raise KeyboardInterrupt

    options = ANALYSES[name] | {"players": "greedy,greedy", "games": 600, "jobs": 1}
    whole = getattr(totem_sim, name)(progress=(meter := Meter(note)), **options)
    assert shares[0] < 0.1 and 0.8 < shares[-1] < 1.001
    assert all(later > share - 0.01 for share, later in pairwise(shares))
    limit = 0.7
    with pytest.raises(KeyboardInterrupt) as cut:
        getattr(totem_sim, name)(progress=(meter := Meter(note)), **options)
    if name == "tune":
        assert not isinstance(cut.value, totem_sim.Interrupted)
    else:
        assert type(cut.value.result) is type(whole) and cut.value.result.to_dict()["partial"]


@pytest.mark.parametrize("name", [*ANALYSES, "placement", "flow", "tournament", "check"])
def test_a_result_can_be_pickled_and_copied(name):
    options = ANALYSES.get(name, {}) | {"players": "greedy,greedy", "games": 40}
    result = getattr(totem_sim, name)(**options)
    assert pickle.loads(pickle.dumps(result)).nested() == result.nested()
    assert copy.deepcopy(result).nested() == result.nested()


def test_a_jobs_log_gets_the_share_done_and_the_time_left(monkeypatch):
    lines, written = [], threading.Event()
    monkeypatch.setattr(progress, "LOG_SECONDS", 0.01)
    monkeypatch.setattr(
        progress,
        "print",
        lambda line, **_: (lines.append(line), "left" in line and written.set()),
        raising=False,
    )
    with progress.working() as meter, meter.stage("playing with three", 0.5):
        meter(1, 10)
        meter(5, 10)
        assert written.wait(60)
        (line, *_) = (line for line in lines if "left" in line)
    assert re.fullmatch(r"25\.0% done, about 0:00:\d\d left\. Playing with three\.", line)
